"""The first meta-rule: whether a legal turn is an example of its rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import ne

import attrs

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.prose import listing
from ruleboard.interpreter import Game, Move, MoveError, RuleError, State
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.lemma.book import Book

Step = tuple[State, Move, State]
"""A move, between the positions before and after it."""
_RESULTS = (e.Finish, e.Lose)
_AFTER = (g.Form.AFTER, g.Form.AFTER_TURN, g.Form.DECLINED)
_LIMITS = (g.Form.NEVER, g.Form.MUST, g.Form.ALWAYS)


class Showing:
    """Compares turns from `start` with what would have been, had `book` lacked its last rule."""

    def __init__(self, book: Book, start: State, rule: s.Rule, match: bool) -> None:
        self.book, self.start, self.rule, self._match = book, start, rule, match
        self._core = start.game.core

    def fault(self, steps: Sequence[Step]) -> str:
        """Why the turn is no example; nothing if it is one."""
        form = self._core.rules[-1].form
        if any(self._sets_off_result(*step) for step in steps):
            return "an example may not set off its own win, lose or draw"
        about = [(before, move) for before, move, _ in steps if self.concerns(before, move)]
        if self.rule.form in ("may", "must") and not about:
            return "the example has no move that the rule describes"
        if form is g.Form.NEVER and not about:
            names = [self._core.actions[index].name for index in self._bound]
            names = [name for name in names if name in self.book.introduced] or names
            return f"the example has to be a move that the rule binds: {listing(names, 'or')}"
        acts = form in _AFTER or (self._match and form not in (*_LIMITS, g.Form.MAY))
        if acts and not self._results and not any(self._changes(*step) for step in steps):
            return "in the example the rule changes nothing"
        if self._match and form in _LIMITS and not any(self._bites(b, m) for b, m, _ in steps):
            return (
                "in a match the example has to bite: changing one of its choices must give a move "
                "that this rule forbids and the others allow"
            )
        if self._match and form is g.Form.MAY and all(m in self._freer(b) for b, m in about):
            return (
                "in a match the example has to bite: it must be a move that needs this permission"
            )
        return ""

    def _bites(self, before: State, move: Move) -> bool:
        ruled_out = self._ruled_out if before is self.start else self._lost(before)
        return any(
            other.index == move.index and sum(map(ne, other.values, move.values)) == 1
            for other in ruled_out
        )

    def _lost(self, state: State) -> set[Move]:
        """The moves here that only the rule stands in the way of."""
        return self._freer(state) - set(state.moves)

    @cached_property
    def _ruled_out(self) -> set[Move]:
        return self._lost(self.start)

    def _freer(self, state: State) -> set[Move]:
        """The legal moves here, were it not for the rule."""
        return self._at_first if state is self.start else self._listed(state)

    @cached_property
    def _at_first(self) -> set[Move]:
        return self._listed(self.start)

    def _listed(self, state: State) -> set[Move]:
        other = self._without.restore(state.snapshot())
        return set() if other.stuck else set(other.moves)

    @cached_property
    def _bound(self) -> list[int]:
        """The actions that the rule is about. `any` leaves out those without the choices named."""
        return [c.action for c in self._core.rules[-1].clauses if c.action is not None]

    def concerns(self, state: State, move: Move) -> bool:
        """Whether the rule is about this move; for a `may` or `must`, whether it describes it."""
        if move.index not in self._bound:
            return False
        if self.rule.form not in ("may", "must"):
            return True
        action = self._core.actions[move.index]
        slots = [choice.local.slot for choice in action.choices]
        bound: dict[int, Value] = dict(zip(slots, move.values, strict=True))
        for local, value in action.lets:
            bound[local.slot] = state.evaluate(value, bound)
        clauses = self._core.rules[-1].clauses
        return any(c.action == move.index and state.evaluate(c.condition, bound) for c in clauses)

    @cached_property
    def _results(self) -> bool:
        return any(has_result(clause.effects) for clause in self._core.rules[-1].clauses)

    @cached_property
    def _without(self) -> Game:
        return Game(attrs.evolve(self._core, rules=self._core.rules[:-1]))

    def _otherwise(self, before: State, move: Move) -> State | None:
        """Where the move would have led without the rule."""
        try:
            return self._without.restore(before.snapshot()).play(str(move))
        except (MoveError, RuleError):
            return None

    def _changes(self, before: State, move: Move, after: State) -> bool:
        other = self._otherwise(before, move)
        return other is None or self._visible(other) != self._visible(after)

    def _visible(self, state: State) -> object:
        now, variables = state.snapshot(), self._core.variables
        kept = {key: v for key, v in now.variables.items() if variables[key[0]].origin != "past"}
        return now.stacks, now.piles, now.pending, kept

    def _sets_off_result(self, before: State, move: Move, after: State) -> bool:
        if _standings(before) == _standings(after):
            return False
        if self.rule.form == "may":
            return self.concerns(before, move) and has_result(self._core.actions[move.index].body)
        if not self._results:
            return False
        name, other = self._core.rules[-1].name, self._otherwise(before, move)
        ran = any(effect.name == name for effect in explain(before, move).effects)
        plain = any(isinstance(statement, s.GameEnd) for statement in self.rule.body)
        return ran and (plain or other is None or _standings(other) != _standings(after))


def has_result(effects: Sequence[e.Effect]) -> bool:
    return any(isinstance(node, _RESULTS) for node in walk(*effects))


def _standings(state: State) -> object:
    return state.outcome, state.snapshot().variables.get((g.PLAYING, ()))
