"""Finds a game's faults in three ways: by reading it, by random play, and by proof."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.rulebook import Rulebook, open_rulebook
from ruleboard.interpreter.check.faults import Doubt, Fault, Options, Survey
from ruleboard.interpreter.check.leaks import leaks
from ruleboard.interpreter.check.proofs import Proofs
from ruleboard.interpreter.check.random_play import RandomPlay
from ruleboard.interpreter.prover import OutOfTime, time_limit

_READING_SECONDS = 30
"""Stops the reading that the caller's time does not cover from going on for ever."""
_LEAST_FOR_EXAMPLES = 1
_SHARE_FOR_LEAKS = 0.1
_SHARE_FOR_PROOFS, _LEAST_FOR_PLAY = 0.75, 0.2


@frozen
class Checkup:
    faults: Sequence[Fault]
    doubts: Sequence[Doubt] = ()
    games: int = 0
    """How many random games were played."""


def _is_note(fault: Fault) -> bool:
    return fault.diagnostic.severity == "note"


@limits.deep_trees
def check(game: str, fixed: Options, seconds: float, seed: int) -> Checkup:
    """Checks a bundled game or a file, under each value of the options that are not `fixed`."""
    try:
        book = open_rulebook(game)
    except GameFileError as error:
        return Checkup([Fault(diagnostic) for diagnostic in error.diagnostics])
    return check_rulebook(book, fixed, seconds, seed)


@limits.deep_trees
def check_rulebook(
    book: Rulebook,
    fixed: Options,
    seconds: float,
    seed: int,
    doing: Callable[[str], object] = lambda _: None,
) -> Checkup:
    """`doing` is told of each stage as it begins."""
    doing("Running the examples")
    survey, doubts = Survey(book, fixed), []
    steps, begun = survey.steps(), time.monotonic()
    try:
        # However short the time, a file with an error in its text must not pass.
        with time_limit(begun + max(seconds, _READING_SECONDS)):
            next(steps)
        begun = time.monotonic()
        with time_limit(begun + max(seconds or _READING_SECONDS, _LEAST_FOR_EXAMPLES)):
            deque(steps)
    except OutOfTime:
        doubts.append(Doubt("time ran out before every example and option was tried"))
    if not survey.versions:
        return Checkup(survey.faults, doubts)
    core = survey.versions[0].game.core
    if core.ruleless:
        return Checkup(survey.faults, [*doubts, Doubt("it has no rules yet, so it was not played")])
    if not seconds:
        return Checkup(survey.faults, [*doubts, Doubt("no time was given for proofs or play")])
    start, proofs, play = time.monotonic(), Proofs(survey, seed), RandomPlay(survey.versions, seed)
    left = max(0, begun + seconds - start)
    doing("Proving that the rules agree")
    proved = proofs.run(start + left * _SHARE_FOR_PROOFS)
    doing("Playing at random")
    shown = leaks(book, survey.versions[0], seed, time.monotonic() + seconds * _SHARE_FOR_LEAKS)
    failures = play.run(max(start + left, time.monotonic() + left * _LEAST_FOR_PLAY))
    faults = sorted([*survey.faults, *proved, *failures, *shown], key=_is_note)
    return Checkup(faults, [*doubts, *proofs.doubts, *play.doubts], play.games)
