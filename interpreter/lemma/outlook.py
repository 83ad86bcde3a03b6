"""How a position looks to the computer: who is near a win, and how much room is left."""

from __future__ import annotations

from functools import cached_property

import attrs

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import Int
from ruleboard.dsl.core.walk import substitute, walk
from ruleboard.interpreter import Game, Move, RuleError, State
from ruleboard.interpreter.lemma.answers import decides, with_every_action
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.standing import carried, seats_in

FAR = 6
"""A win that is this many disks away, or more, is as good as none."""


def legal(state: State) -> tuple[Move, ...]:
    try:
        return () if state.stuck else state.moves
    except RuleError:
        return ()


def played(state: State, move: Move) -> State:
    """The position after a move, with any follow-up that may be declined left out."""
    try:
        after = state.play(move)
        more = legal(after) if after.turn == state.turn else ()
        return after.play(more[-1]) if more and more[-1].index < 0 else after
    except RuleError:
        return state


def has_won(state: State, player: str | None) -> bool:
    return state.outcome is not None and state.outcome.winners == (player,)


def has_lost(state: State, player: str | None) -> bool:
    if state.outcome:
        return not has_won(state, player)
    return player not in [state.game.players[seat] for seat in seats_in(state)]


class Outlook:
    """Judges positions under the rules of one book."""

    def __init__(self, book: Book) -> None:
        self._book, core = book, book.core
        self.decisive = any(decides(core, rule) for rule in core.rules)
        """Whether any rule can win or lose the game."""
        goals = [
            clause.condition
            for rule in core.rules
            for clause in rule.clauses
            if clause.action is None and any(isinstance(n, e.Finish) for n in walk(*clause.effects))
        ]
        self._goals = {
            name: [
                substitute(goal, {x.Mover(core.players): x.Const(core.players, seat)})
                for goal in goals
            ]
            for seat, name in enumerate(core.players.labels)
        }

    @cached_property
    def _open_game(self) -> Game:
        return with_every_action(self._book, self._book.core.rules)

    def opened(self, state: State) -> State:
        """The position with all the moves that a new permission could add."""
        return carried(state, self._open_game)

    def distance(self, state: State, player: str) -> int:
        """Roughly how many disks a player is short of the nearest win."""
        try:
            return min([FAR, *(_shortfall(state, goal) for goal in self._goals[player])])
        except RuleError:
            return FAR

    def lead(self, state: State, player: str) -> float:
        """Above nothing for the player who is nearer a win than the rest, and the more so the
        nearer it is."""
        others = (state.game.players[seat] for seat in seats_in(state))
        rival = min((self.distance(state, p) for p in others if p != player), default=FAR)
        return ((FAR - self.distance(state, player)) ** 2 - (FAR - rival) ** 2) / FAR

    def wins(self, state: State) -> list[Move]:
        """The moves with which the mover would win at once."""
        moves = legal(state) if self.decisive else ()
        return [move for move in moves if has_won(played(state, move), state.mover)]

    def threats(self, state: State, player: str) -> list[Move]:
        """The moves with which a player would win, if the turn were theirs."""
        if not self.decisive:
            return []
        now = state.snapshot()
        variables = {**now.variables, (g.SEAT, ()): state.game.players.index(player)}
        return self.wins(state.game.restore(attrs.evolve(now, variables=variables, pending=())))

    def room(self, state: State) -> int:
        """How many moves the mover has that do not lose at once."""
        moves = legal(state)
        if not self.decisive:
            return len(moves)
        return sum(not has_lost(played(state, move), state.mover) for move in moves)


def _shortfall(state: State, goal: x.Expr) -> int:
    """A count can be near its target. Any other test that fails is taken to be a long way off."""
    if state.evaluate(goal):
        return 0
    match goal:
        case x.Logic(op=op):
            parts = [_shortfall(state, part) for part in goal.operands]
            return sum(parts) if op == "and" else min(parts)
        case x.Not(operand=x.Compare() as test) | (x.Compare() as test):
            if isinstance(test.left.type, Int):
                left, right = state.evaluate(test.left), state.evaluate(test.right)
                strict = test.op == ("<" if test is goal else "<=")
                return FAR if None in (left, right) else max(1, abs(left - right) + strict)
    return FAR
