"""Turns questions about forced wins into a result, a best line and the rest of a solution."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from attrs import evolve

from ruleboard.interpreter.engine import Move, State
from ruleboard.interpreter.players.advice import Proven
from ruleboard.interpreter.players.backend import Backend
from ruleboard.interpreter.players.solving.methods import Methods, check_solvable
from ruleboard.interpreter.players.solving.questions import (
    Bounds,
    Investigator,
    Question,
    at_the_end,
)
from ruleboard.interpreter.players.solving.solution import MEGABYTES, Solution

_HOPE = 5
"""While both are open, whether the mover wins gets this many times the work of the reverse."""
_POLISH = 50
"""The yields for a first try at shortening a win, beyond a twentieth of those that proved it."""
_MOMENT = 1_200
_LONGEST_DRAW = 200
_AFTERMATH = 5


class _Unanswered(Exception):
    """The time or the room has run out."""


class PositionSolver:
    """Solves one position. `solution` is true at every moment, so a run may be interrupted."""

    def __init__(
        self,
        state: State,
        *,
        size: int = MEGABYTES << 20,
        backend: Backend = "auto",
        optimise: bool = True,
    ) -> None:
        self._began = time.perf_counter()
        check_solvable(state)
        self._state, self._players = state, state.game.players
        self._seat, self._found = self._players.index(state.mover), Solution()
        self.methods = Methods(state, size, backend, optimise=optimise)
        self._win, self._loss = (Question(state=state, attacker=n) for n in self._sides)
        self._yields, self._allowed, self._deadline = 0, math.inf, math.inf
        self._progress: Callable[[], object] = lambda: None

    @property
    def _sides(self) -> tuple[int, int]:
        return self._seat, 1 - self._seat

    @property
    def solution(self) -> Solution:
        win, loss = self._win, self._loss
        return evolve(
            self._found,
            result=result_of(win, loss),
            no_win_within=math.inf if loss.wins() else win.safe,
            no_loss_within=math.inf if win.wins() else loss.safe,
            positions=self.methods.positions,
            seconds=time.perf_counter() - self._began,
        )

    def run(
        self,
        seconds: float | None = None,
        *,
        values: bool = False,
        solutions: int = 0,
        polish: float = 0,
        yields: float = math.inf,
        progress: Callable[[], object] = lambda: None,
    ) -> Solution:
        """With `values`, also solves each move. Lists up to `solutions` of a puzzle's shortest.

        `polish` is the most yields for further tries at shortening a win. Unless it is infinite,
        they take little longer than the proof did. `yields` limits the work as `seconds` does, but
        alike on every machine. What follows the result gets a part as much again.
        """
        self._deadline = math.inf if seconds is None else self._began + seconds
        self._progress, self._allowed = progress, yields
        if values:
            self._found = evolve(self._found, values=dict.fromkeys(self._state.moves))
        with suppress(_Unanswered):
            self._decide(self._win, self._loss)
            self._allowed = self._yields + yields / _AFTERMATH
            decisive = next((side for side in (self._win, self._loss) if side.wins()), None)
            if decisive:
                self._follow_win(decisive, polish)
            else:
                self._follow_draw()
            if values:
                self._value_moves()
            if solutions and decisive is self._win and len(self._players) == 1:
                self._list_solutions(solutions)
            self._found = evolve(self._found, complete=True)
        return self.solution

    def _spend(self, work: Iterable[None]) -> None:
        for _ in work:
            self._yields += 1
            self._progress()
            if time.perf_counter() >= self._deadline or self._yields > self._allowed:
                raise _Unanswered

    def _ask(self, state: State, attacker: int, within: float = math.inf) -> Question:
        question = Question(state=state, attacker=attacker, within=within)
        self._spend(self.methods.inquire(question))
        self._spend([None])
        if not question.answered:
            raise _Unanswered
        return question

    def _decide(self, win: Question, loss: Question) -> None:
        self._spend(deciding(self.methods, win, loss))
        if result_of(win, loss) is None:
            raise _Unanswered

    def _shorten(self, question: Question, yields: float, *, downward: bool) -> Question:
        """The same win, with one bound brought as near the other as the work allows."""
        allowed = self._yields + yields
        while question.safe + 1 < question.won:
            attempt = evolve(question, within=question.won - 1 if downward else question.safe + 1)
            for _ in self.methods.inquire(attempt):
                self._spend([None])
                if self._yields > allowed:
                    return question
            if not attempt.answered:
                return question
            question.safe = attempt.safe
            if attempt.wins(attempt.within):
                question = attempt
        return question

    def _follow_win(self, question: Question, polish: float) -> None:
        # Some line comes first, so that there is one to show if time runs out on the best.
        for line in self._winning_lines(question, shortest=False):
            self._found = evolve(self._found, line=line)
        more = polish if math.isinf(polish) else min(polish, self._yields + _MOMENT)
        enough = self._yields + more
        # A puzzle gets all the work that it needs.
        yields = math.inf if len(self._players) == 1 else self._yields // 20 + _POLISH
        upward = yields
        # The tries grow longer, and each leaves its line behind in case the next is cut short.
        while yields > 0:
            question, began = self._shorten(question, upward, downward=False), self._yields
            question = self._shorten(question, yields, downward=True)
            gave_up, shortest = self._yields <= began + yields, question.safe + 1 >= question.won
            if shortest or question.won < len(self._found.line):
                *_, line = self._winning_lines(question, shortest=shortest)
                self._found = evolve(self._found, line=line, shortest=shortest)
            yields = 0 if shortest or gave_up else min(2 * yields, enough - self._yields)
            upward = yields / 8

    def _winning_lines(self, question: Question, *, shortest: bool) -> Iterator[tuple[Move, ...]]:
        """A line that is won, as it grows. Fewer moves are left at each step, so it has to end."""
        state, attacker, line = self._state, question.attacker, tuple[Move, ...]()
        seen = {self.methods.identity(state): (state, line)}
        while True:
            move = _winning_move(question)
            left = question.branches[move].won
            if shortest and left and self._players.index(state.mover) != attacker:
                move = _holding_move(self._ask(state, attacker, left))
            state, line = state.play(move), (*line, move)
            yield line
            if state.outcome:
                return
            # A win that is not the quickest may go round in a circle, which is best cut out.
            first, start = seen.setdefault(self.methods.identity(state), (state, line))
            if start != line and not shortest and line[: len(start)] == start:
                question = self._ask(first, attacker, left)
                if question.wins(left):
                    state, line = first, start
                    continue
            question = self._ask(state, attacker, left)

    def _follow_draw(self) -> None:
        state, seen = self._state, set()
        while state.outcome is None and len(self._found.line) < _LONGEST_DRAW:
            if (position := self.methods.identity(state)) in seen:
                return
            seen.add(position)
            other = 1 - self._players.index(state.mover)
            question = self._ask(state, other) if self._found.line else self._loss
            move = _holding_move(question)
            state, self._found = (
                state.play(move),
                evolve(self._found, line=(*self._found.line, move)),
            )

    def _value_moves(self) -> None:
        for move in self._state.moves:
            win, loss = sides_after(self._win, self._loss, move)
            self._decide(win, loss)
            values = {**self._found.values, move: result_of(win, loss)}
            self._found = evolve(self._found, values=values)

    def _list_solutions(self, most: int) -> None:
        if not self._found.shortest:
            raise _Unanswered
        found: list[tuple[Move, ...]] = []
        stack: list[tuple[State, tuple[Move, ...]]] = [(self._state, ())]
        try:
            while stack:
                state, line = stack.pop()
                left = len(self._found.line) - len(line)
                if state.outcome and state.outcome.winners:
                    if len(found) == most:
                        raise _Unanswered
                    found.append(line)
                elif left and not state.outcome and self._ask(state, 0, left).wins(left):
                    stack += [(state.play(move), (*line, move)) for move in reversed(state.moves)]
        finally:
            self._found = evolve(self._found, solutions=tuple(found))


def deciding(investigator: Investigator, win: Question, loss: Question) -> Iterator[None]:
    """Works on both sides' hopes by turns, until there is a result or no room to find one."""
    running = [investigator.inquire(win)] * _HOPE + [investigator.inquire(loss)]
    while running and result_of(win, loss) is None:
        work = running.pop(0)
        if next(work, True) is None:
            running.append(work)
            yield


def sides_after(won: Question, lost: Question, move: Move) -> tuple[Question, Question]:
    """The two questions about a solved position, asked again after a move."""
    after = won.state.play(move)
    win, loss = (Question(state=after, attacker=side.attacker) for side in (won, lost))
    if outcome := after.outcome:
        for side in (win, loss):
            side.learn(at_the_end(outcome, after.game.players, side.attacker), {})
    else:
        # No move is worth more than the position.
        win.safe, loss.won = 0 if won.wins() else math.inf, lost.won
    return win, loss


def result_of(win: Bounds, loss: Bounds) -> Proven | None:
    if win.wins() or loss.wins():
        return "win" if win.wins() else "loss"
    return "draw" if win.fails() and loss.fails() else None


def _winning_move(question: Question) -> Move:
    """In a position that is won, the attacker's quickest known move or the defender's slowest."""
    attacks = question.state.game.players.index(question.state.mover) == question.attacker
    return (min if attacks else max)(question.branches, key=lambda m: question.branches[m].won)


def _holding_move(question: Question) -> Move:
    return max(question.branches, key=lambda move: question.branches[move].safe)
