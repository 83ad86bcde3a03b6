"""Decides whether a game can be solved, and what is to work on it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as core
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import CHANCE, State
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.native import Declined
from ruleboard.interpreter.native.planning.clocks import clocks, in_play
from ruleboard.interpreter.native.runtime.solving import TranspositionTable
from ruleboard.interpreter.players.backend import Backend, select
from ruleboard.interpreter.players.solving.graph import GraphInvestigator
from ruleboard.interpreter.players.solving.limits import DrawLimits
from ruleboard.interpreter.players.solving.machine import MachineInvestigator
from ruleboard.interpreter.players.solving.questions import (
    CHANCE_PLAYS,
    Bounds,
    Investigator,
    Question,
    UnsolvableError,
)

_HEAD_START = 250
"""The yields for which a game is tried as it stands, before it is compiled without its limits."""
_TURN = 16
_limits: WeakKeyDictionary[core.Game, DrawLimits] = WeakKeyDictionary()


def check_solvable(state: State) -> None:
    game = state.game.core
    if (count := len(game.players.labels)) > 2:
        raise UnsolvableError(f"it has {count} players, and two of them could join against another")
    if has_secrets(game):
        raise UnsolvableError("it has secrets, and best play may then have to be random")
    # Chance that only deals the start is no hindrance once it is done.
    if state.mover == CHANCE or any(map(_calls_on_chance, in_play(game))):
        raise UnsolvableError(CHANCE_PLAYS)
    if state.outcome:
        raise UnsolvableError(f"it is already over: {state.outcome.reason}")


def _calls_on_chance(node: object) -> bool:
    match node:
        case e.Then(player=x.Const(value=None)) | e.Assign(core.SEAT, _, x.Const(value=None)):
            return True
    return False


def _in_turn(investigators: list[Investigator], question: Question) -> Iterator[None]:
    for each in investigators:
        if not question.answered:
            yield from each.inquire(question)


class Methods:
    """An `Investigator` that works in machine code where it can, and else on the engine.

    A rule such as "a draw after 100 turns" makes a position new each time that it comes round. So a
    question is also put to the game without such rules, which is far quicker to search.
    """

    def __init__(self, state: State, size: int, backend: Backend, *, optimise: bool) -> None:
        self._start, self._backend, self._optimise = state, backend, optimise
        game = state.game.core
        if game not in _limits:
            _limits[game] = DrawLimits(game)
        self._limits = _limits[game]
        self._size = size // 2 if self._limits.rules else size
        self._started: list[Investigator] = []
        self._exact, self.on_engine = self._investigators(state)
        """Why the engine does the work, if it does."""
        self._patience = 0 if self.on_engine else _HEAD_START

    def _investigators(self, state: State) -> tuple[list[Investigator], str | None]:
        """In the order to ask them; and why machine code is not among them, if it is not."""
        # The searches have their own copy of the rules, so this one need not be fast.
        native, why = select(state.game, self._backend, optimise=False)
        found: list[Investigator] = []
        # On an open board, the engine takes over any question that leads out of the window.
        windowed = bool(native and native.layout.window)
        size = self._size // 2 if windowed else self._size
        try:
            if native:
                start = native.position(state)
                table = TranspositionTable(native, start, size, optimise=self._optimise)
                found.append(MachineInvestigator(table))
        except Declined as error:
            if self._backend == "native":
                raise
            why = str(error)
        compiled = bool(found)
        if windowed or not compiled:
            found.append(GraphInvestigator(state.game, size))
        self._started += found
        return found, None if compiled else why

    @cached_property
    def _relaxed(self) -> list[Investigator]:
        return self._investigators(self._limits.lifted(self._start))[0]

    @property
    def positions(self) -> int:
        return sum(each.positions for each in self._started)

    def identity(self, state: State) -> Hashable:
        """Equal for positions that look alike, whatever the turn."""
        snapshot, past = state.snapshot(), clocks(state.game.core)
        values = frozenset(item for item in snapshot.variables.items() if item[0][0] not in past)
        return frozenset(snapshot.stacks.items()), snapshot.piles, snapshot.pending, values

    def inquire(self, question: Question) -> Iterator[None]:
        if question.answered:
            return
        running = [_in_turn(self._exact, question)]
        if self._limits.rules:
            while self._patience and next(running[0], True) is None:
                self._patience -= 1
                yield
            running.insert(0, self._without_limits(question))
        while running and not question.answered:
            work = running.pop(0)
            for number, _ in enumerate(islice(work, _TURN), 1):
                yield
                if number == _TURN:
                    running.append(work)

    def _without_limits(self, question: Question) -> Iterator[None]:
        state, within = question.state, question.within
        easier = Question(
            state=self._limits.lifted(state), attacker=question.attacker, within=within
        )
        # Play beyond the limits may meet faults that the real game never does.
        with suppress(RuleboardError):
            for _ in _in_turn(self._relaxed, easier):
                if not easier.answered:
                    question.safe = max(question.safe, easier.safe)
                yield
            while easier.wins(within) and not self._limits.out_of_reach(state, easier.won):
                if easier.won == 1 or not self._limits.out_of_reach(state, 1):
                    return
                # A quicker win may come in time.
                easier = evolve(easier, within=easier.won - 1)
                yield from _in_turn(self._relaxed, easier)
                yield
                if not easier.wins(easier.within):
                    return
            if easier.wins(within) or easier.fails(within):
                moves = {(move.index, move.values): move for move in state.moves}
                most = easier.won - 1 if easier.wins(within) else -1
                branches = {
                    moves[m.index, m.values]: Bounds(b.won if b.won <= most else math.inf, b.safe)
                    for m, b in easier.branches.items()
                }
                question.learn(Bounds(most + 1 or math.inf, easier.safe), branches)
