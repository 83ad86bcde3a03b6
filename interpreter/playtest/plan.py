"""Which games a playtest plays, and how hard its players think."""

from __future__ import annotations

import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from random import Random

from attrs import frozen

from ruleboard.interpreter.engine import Game, RuleError
from ruleboard.interpreter.players import roll
from ruleboard.interpreter.players.backend import Backend, select
from ruleboard.interpreter.playtest.proving import SolvingTask
from ruleboard.interpreter.playtest.trial import Fixture

MOVE_LIMIT = 2_000
TRACED = 50
"""How many games have their rules traced, which takes longer than playing them."""
_WORTH_COMPILING = 200
"""The games times simulations from which `auto` compiles."""
_NATIVE_MOVES = 1_500_000
"""Roughly twice the moves that one game's searches should simulate, when compiled."""
_GAMES_TO_A_MATCH = 4
_SOLVING_SHARE = 0.25
_ENGINE_SIMULATIONS, _ENGINE_GAMES, _NATIVE_GAMES = 12, 40, 200


@frozen
class Subject:
    """One column of the report."""

    label: str
    game: Game
    backend: Backend
    backend_reason: str


@frozen
class Plan:
    subjects: tuple[Subject, ...]
    games: int
    simulations: int
    seed: int
    move_limit: int
    solves: bool = True
    ranks: bool = False
    """Whether the columns are settings of one game, to be put in order of fairness."""

    @property
    def rungs(self) -> list[tuple[int, int]]:
        """The matches between unequal players: the simulations of the weaker and the stronger."""
        levels = {self.simulations // part for part in (1, 4, 16)} - {1}
        return list(pairwise(sorted({0, self.simulations, *levels})))

    @property
    def size(self) -> int:
        match = len(range(0, self.games, _GAMES_TO_A_MATCH))
        return len(self.subjects) * (self.games + len(self.rungs) * match)

    def attempts(self, seconds: float | None) -> Iterator[SolvingTask]:
        """Under a time limit, they leave most of it for playing."""
        each = seconds and seconds * _SOLVING_SHARE / len(self.subjects)
        for index, subject in enumerate(self.subjects if self.solves else ()):
            # The solver may decline a game that compiles, and the engine can then still try.
            backend: Backend = "auto" if subject.backend == "native" else "python"
            yield SolvingTask(index, pickle.dumps(subject.game), backend, each)

    def trials(self) -> Iterator[Fixture]:
        """Mixed, so that a run cut short has something to say of everything."""
        packed = [pickle.dumps(subject.game) for subject in self.subjects]
        for number in range(self.games):
            for index, subject in enumerate(self.subjects):
                seats = range(len(subject.game.players))
                given = packed[index], subject.backend, self.seed
                equal = (self.simulations,) * len(seats)
                yield Fixture(index, number, *given, equal, self.move_limit, None, number < TRACED)
                round_, between = divmod(number, _GAMES_TO_A_MATCH)
                for rung, pair in enumerate(() if between else self.rungs):
                    unequal = tuple(pair[seat == round_ % len(seats)] for seat in seats)
                    yield Fixture(index, round_, *given, unequal, self.move_limit, rung)


def plan(
    games: Sequence[tuple[str, Game]],
    *,
    count: int | None = None,
    simulations: int | None = None,
    seed: int = 0,
    backend: Backend = "auto",
    move_limit: int = MOVE_LIMIT,
    solves: bool = True,
    ranks: bool = False,
) -> Plan:
    """What is left out is chosen from the games' length and backend, never from the clock."""
    repays = (count or _NATIVE_GAMES) * (simulations or _WORTH_COMPILING) >= _WORTH_COMPILING
    subjects = []
    for label, game in games:
        game.start()
        native, note = select(game, backend, repays=repays)
        subjects.append(Subject(label, game, "native" if native else "python", note))
    compiled = all(subject.backend == "native" for subject in subjects)
    if simulations is None and compiled:
        length = max(_typical_length(game, move_limit) for _, game in games)
        simulations = int(float(f"{min(400, max(50, _NATIVE_MOVES // length**2)):.1g}"))
    count = count or (_NATIVE_GAMES if compiled else _ENGINE_GAMES)
    simulations = simulations or _ENGINE_SIMULATIONS
    return Plan(tuple(subjects), count, simulations, seed, move_limit, solves, ranks)


def _typical_length(game: Game, move_limit: int) -> int:
    rng, moves, games = Random(0), 0, 0
    while games < 10 and moves < 500:
        state, games, limit = game.start(), games + 1, moves + move_limit
        with suppress(RuleError):
            while state.mover is not None and moves < limit:
                state, moves = state.play(roll(state, rng)), moves + 1
    return max(1, moves // games)
