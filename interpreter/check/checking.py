"""Finds a game's faults in three ways: by reading it, by random play, and by proof."""

from __future__ import annotations

import time
from collections.abc import Sequence

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter.check.faults import Doubt, Fault, Options, Survey
from ruleboard.interpreter.check.random_play import RandomPlay

_READING_SECONDS = 30
"""Reading is not counted in the caller's time, and this keeps it from going on for ever."""
_SHARE_FOR_PROOFS = 0.7


@frozen
class Checkup:
    faults: Sequence[Fault]
    doubts: Sequence[Doubt] = ()
    games: int = 0
    """How many random games were played."""


@limits.deep_trees
def check(game: str, fixed: Options, seconds: float, seed: int) -> Checkup:
    """Checks a bundled game or a file, under each value of the options that are not `fixed`."""
    try:
        book = open_rulebook(game)
    except GameFileError as error:
        return Checkup([Fault(diagnostic) for diagnostic in error.diagnostics])
    survey, doubts = Survey(book, fixed), []
    deadline = time.monotonic() + max(seconds, _READING_SECONDS)
    if any(time.monotonic() > deadline for _ in survey.steps()):
        doubts.append(Doubt("time ran out before every example and option was read"))
    versions = survey.versions
    if not versions:
        return Checkup(survey.faults, doubts)
    if not versions[0].game.core.rules:
        return Checkup(survey.faults, [*doubts, Doubt("it has no rules yet, so it was not played")])
    if not seconds:
        return Checkup(survey.faults, [*doubts, Doubt("no time was given for proofs or play")])
    from ruleboard.interpreter.check.proofs import prove

    start, play = time.monotonic(), RandomPlay(versions, seed)
    clashes, unproved = prove(book, versions, start + seconds * _SHARE_FOR_PROOFS)
    failures = play.run(max(start + seconds, time.monotonic() + seconds * (1 - _SHARE_FOR_PROOFS)))
    faults = [*survey.faults, *clashes, *failures]
    return Checkup(faults, [*doubts, *unproved, *play.doubts], play.games)
