"""Finds a game's faults in three ways: by reading it, by random play, and by proof."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter.check.faults import Doubt, Fault, Options, Survey
from ruleboard.interpreter.check.proofs import Proofs
from ruleboard.interpreter.check.random_play import RandomPlay
from ruleboard.interpreter.prover import OutOfTime, time_limit

_READING_SECONDS = 30
"""Reading is not counted in the caller's time, and this keeps it from going on for ever."""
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
    survey, doubts = Survey(book, fixed), []
    try:
        with time_limit(time.monotonic() + max(seconds, _READING_SECONDS)):
            deque(survey.steps())
    except OutOfTime:
        doubts.append(Doubt("time ran out before every example and option was read"))
    if not survey.versions:
        return Checkup(survey.faults, doubts)
    core = survey.versions[0].game.core
    if not core.rules and core.in_order:
        return Checkup(survey.faults, [*doubts, Doubt("it has no rules yet, so it was not played")])
    if not seconds:
        return Checkup(survey.faults, [*doubts, Doubt("no time was given for proofs or play")])
    start, proofs, play = time.monotonic(), Proofs(survey, seed), RandomPlay(survey.versions, seed)
    proved = proofs.run(start + seconds * _SHARE_FOR_PROOFS)
    failures = play.run(max(start + seconds, time.monotonic() + seconds * _LEAST_FOR_PLAY))
    faults = sorted([*survey.faults, *proved, *failures], key=_is_note)
    return Checkup(faults, [*doubts, *proofs.doubts, *play.doubts], play.games)
