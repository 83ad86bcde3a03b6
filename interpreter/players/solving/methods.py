"""Decides whether a game can be solved, and what is to work on it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import CHANCE, Game, State
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.native import Declined
from ruleboard.interpreter.native.layout import parts
from ruleboard.interpreter.native.planning.clocks import without_limits
from ruleboard.interpreter.players.backend import Backend, select
from ruleboard.interpreter.players.solving.graph import GraphInvestigator
from ruleboard.interpreter.players.solving.machine import MachineInvestigator
from ruleboard.interpreter.players.solving.questions import (
    CHANCE_PLAYS,
    Bounds,
    Investigator,
    Question,
    UnsolvableError,
)

_HEAD_START = 2_000
"""The yields for which a game is tried as it stands, before it is compiled without its limits."""
_unlimited: WeakKeyDictionary[core.Game, Game | None] = WeakKeyDictionary()


def check_solvable(state: State) -> None:
    game = state.game.core
    if (count := len(game.players.labels)) > 2:
        raise UnsolvableError(f"it has {count} players, and two of them could join against another")
    if has_secrets(game):
        raise UnsolvableError("it has secrets, and best play may then have to be random")
    # Chance that only deals the start is no hindrance once it is done.
    nodes = (node for _, roots in parts(evolve(game, setup=())) for node in walk(*roots))
    if state.mover == CHANCE or any(map(_calls_on_chance, nodes)):
        raise UnsolvableError(CHANCE_PLAYS)
    if state.outcome:
        raise UnsolvableError(f"it is already over: {state.outcome.reason}")


def _calls_on_chance(node: object) -> bool:
    match node:
        case e.Then(player=x.Const(value=None)) | e.Assign(core.SEAT, _, x.Const(value=None)):
            return True
    return False


class Methods:
    """An `Investigator` that works in machine code where it can, and else on the engine.

    A rule such as "a draw after 100 turns" makes a position new each time that it comes round. So a
    question is also put to the game without such rules, where only the answer no is believed.
    """

    def __init__(self, state: State, size: int, backend: Backend, *, optimise: bool) -> None:
        self._start, self._backend, self._optimise = state, backend, optimise
        game = state.game.core
        if game not in _unlimited:
            rules = without_limits(game)
            _unlimited[game] = Game(rules) if rules else None
        self._unlimited = _unlimited[game]
        self._size = size // 2 if self._unlimited else size
        self._started: list[Investigator] = []
        self._exact, self.on_engine = self._investigator(state)
        """Why the engine does the work, if it does."""
        self._patience = 0 if self.on_engine else _HEAD_START

    def _investigator(self, state: State) -> tuple[Investigator, str | None]:
        native, why = select(state.game, self._backend, optimise=self._optimise)
        try:
            if native:
                found = MachineInvestigator(native, state, self._size, optimise=self._optimise)
                self._started.append(found)
                return found, None
        except Declined as error:
            if self._backend == "native":
                raise
            why = str(error)
        self._started.append(GraphInvestigator(state.game, self._size))
        return self._started[-1], why

    @cached_property
    def _relaxed(self) -> Investigator:
        return self._investigator(self._without_limits(self._start))[0]

    def _without_limits(self, state: State) -> State:
        assert self._unlimited
        return self._unlimited.restore(state.snapshot())

    @property
    def positions(self) -> int:
        return sum(each.positions for each in self._started)

    def identity(self, state: State) -> Hashable:
        """Equal for positions that look alike, whatever the turn."""
        snapshot = state.snapshot()
        return frozenset(snapshot.stacks.items()), snapshot.piles, snapshot.pending, state.mover

    def inquire(self, question: Question) -> Iterator[None]:
        if question.answered:
            return
        running = [self._exact.inquire(question)]
        if self._unlimited and question.within == float("inf"):
            while self._patience and next(running[0], True) is None:
                self._patience -= 1
                yield
            running.insert(0, self._refute(question))
        while running and not question.answered:
            work = running.pop(0)
            for number, _ in enumerate(islice(work, 16), 1):
                yield
                if number == 16:
                    running.append(work)

    def _refute(self, question: Question) -> Iterator[None]:
        # Play beyond the limits may meet faults that the real game never does.
        with suppress(RuleboardError):
            easier = Question(
                state=self._without_limits(question.state), attacker=question.attacker
            )
            yield from self._relaxed.inquire(easier)
            if easier.fails():
                moves = {(move.index, move.values): move for move in question.state.moves}
                branches = {
                    moves[move.index, move.values]: Bounds(safe=bounds.safe)
                    for move, bounds in easier.branches.items()
                }
                question.learn(Bounds(safe=easier.safe), branches)
