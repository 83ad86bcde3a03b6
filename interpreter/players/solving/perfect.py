"""Solving as a player does it: for a part of one move's time, and only as far as the next move."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from ruleboard.interpreter.engine import Move, State
from ruleboard.interpreter.native.planning.clocks import only_fills
from ruleboard.interpreter.native.runtime.solving import TranspositionTable
from ruleboard.interpreter.players.advice import Proven
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.solving.graph import GraphInvestigator
from ruleboard.interpreter.players.solving.machine import MachineInvestigator
from ruleboard.interpreter.players.solving.questions import Investigator, Question
from ruleboard.interpreter.players.solving.solver import deciding, result_of, sides_after

if TYPE_CHECKING:
    from ruleboard.interpreter.native import NativeGame

_BYTES = 1 << 27
_SIMULATIONS_TO_A_YIELD, _EFFORT_TO_A_YIELD = 50, 0.5
_TIDYING = 40
"""The yields for making a win quicker, where any win is sure to come to an end."""


class MoveProofs:
    """What can be proved of one position's moves. `looking` shares the code of look-ahead."""

    def __init__(self, state: State, native: NativeGame | None, *, looking: bool) -> None:
        self._state, self._compiled = state, native is not None
        self._investigator: Investigator
        if native:
            table = TranspositionTable(native, native.position(state), _BYTES, looking=looking)
            self._investigator = MachineInvestigator(table)
        else:
            self._investigator = GraphInvestigator(state.game, _BYTES)
        seat = state.game.players.index(state.mover or "")
        self._win, self._loss = (Question(state=state, attacker=n) for n in (seat, 1 - seat))
        self._drawing: dict[Move, Proven] = {}

    @property
    def result(self) -> Proven | None:
        return result_of(self._win, self._loss)

    @property
    def moves(self) -> dict[Move, Proven]:
        """The moves whose results are known. Of those that win, the quickest comes first."""
        if self.result == "win":
            wins = {move: after.won for move, after in self._win.branches.items() if after.wins()}
            return dict.fromkeys(sorted(wins, key=wins.__getitem__), "win")
        if self.result == "loss":
            return dict.fromkeys(self._state.moves, "loss")
        return self._drawing

    def _spend(self, work: Iterable[None], budget: SearchBudget) -> None:
        yields = budget.simulations / _SIMULATIONS_TO_A_YIELD
        yields = yields if self._compiled else budget.effort / _EFFORT_TO_A_YIELD
        for done, _ in enumerate(work, 1):
            if done >= yields or budget.late:
                return

    def attempt(self, budget: SearchBudget) -> None:
        self._spend(deciding(self._investigator, self._win, self._loss), budget)

    def confirm(self, within: int, budget: SearchBudget, *, won: bool) -> None:
        """Tries to prove a win or a loss in so many moves, which look-ahead has only foreseen."""
        question = self._win if won else self._loss
        question.within = within
        self._spend(self._investigator.inquire(question), budget)
        question.within = math.inf

    def follow_up(self, budget: SearchBudget) -> None:
        """Once there is a result, finds the quickest win, or all the moves that keep the draw."""
        if self.result == "win":
            if only_fills(self._state.game.core):
                budget.simulations = min(budget.simulations, _TIDYING * _SIMULATIONS_TO_A_YIELD)
            self._spend(self._quicken(), budget)
        elif self.result == "draw":
            safe = (move for move, after in self._loss.branches.items() if after.fails())
            self._drawing = dict.fromkeys(safe, "draw")
            self._spend(self._value_moves(), budget)

    def _quicken(self) -> Iterator[None]:
        """A player who took just any winning move each time might go round in circles."""
        while self._win.safe + 1 < self._win.won:
            shorter = evolve(self._win, within=(self._win.safe + self._win.won) // 2)
            yield from self._investigator.inquire(shorter)
            if not shorter.answered:
                return
            self._win.safe = shorter.safe
            if shorter.wins(shorter.within):
                self._win = evolve(shorter, within=math.inf)
            yield

    def _value_moves(self) -> Iterator[None]:
        for move in self._state.moves:
            if move not in self._drawing:
                win, loss = sides_after(self._win, self._loss, move)
                yield from deciding(self._investigator, win, loss)
                if result := result_of(win, loss):
                    self._drawing[move] = result
                yield
