"""The rules that call a draw on account of the past, and what can be proved without them.

Such a rule only cuts play short, so whoever cannot force a win without it cannot with it. The
reverse holds for a win that is over before the rule could act.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.game import Begin, Form, Rule
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.walk import walk
from ruleboard.interpreter.engine import Game, State
from ruleboard.interpreter.native.planning.clocks import clocks, counters, in_play, unread

_Range = tuple[float, float]
"""The least and the most that a number can be. A condition is 0 or 1."""
_ANYTHING = -math.inf, math.inf


class DrawLimits:
    def __init__(self, game: core.Game) -> None:
        past = clocks(game)
        self.rules = [rule for rule in game.rules if _is_limit(rule, past)]
        if not self.rules:
            return
        free = evolve(game, rules=tuple(r for r in game.rules if not _is_limit(r, past)))
        self._forgets = not any(isinstance(node, x.Recall) for node in in_play(free))
        if self._forgets:
            free = evolve(free, program=tuple(map(_forgetting, free.program)))
        self._free = Game(evolve(free, setup=()))
        self._counters = counters(game) if _each_turn_has_a_move(game) else set()
        # Then positions that the rules take for the same are the same in every way that matters.
        self._repeats_exactly = (
            self._forgets and game.in_order and unread(free) == past and _only_judges(free)
        )

    def lifted(self, state: State) -> State:
        """The same position in the game that has no limits."""
        snapshot = state.snapshot()
        return self._free.restore(evolve(snapshot, history=()) if self._forgets else snapshot)

    def out_of_reach(self, state: State, moves: float) -> bool:
        """Whether no limit can act during the quickest win, if that takes at most so many moves.

        That win gets nearer with each move, so it meets no position twice. A position can thus be
        found in the history no more often than the commonest one is now.
        """
        snapshot, variables = state.snapshot(), state.game.core.variables
        now = {n: snapshot.variables.get((n, ()), variables[n].initial) for n in self._counters}
        known = {n: (-math.inf, max(0, count) + moves) for n, count in now.items()}
        repeats = max(Counter(snapshot.history).values(), default=0)
        recall = 0, repeats if self._repeats_exactly else math.inf
        return all(_range(r.clauses[0].condition, known, recall)[1] == 0 for r in self.rules)


def _is_limit(rule: Rule, past: set[int]) -> bool:
    match rule.form, rule.clauses:
        case Form.AFTER_TURN, (core.Clause(effects=(e.Finish(x.Const(value=0)),)) as clause,):
            return any(
                isinstance(node, x.Recall) or (isinstance(node, x.Read) and node.variable in past)
                for node in walk(clause.condition)
            )
    return False


def _forgetting(step: core.Instruction) -> core.Instruction:
    if isinstance(step, Begin):
        return Begin(tuple(each for each in step.memory if not isinstance(each, e.Remember)))
    return step


def _clauses(game: core.Game, form: Form) -> list[core.Clause]:
    return [clause for rule in game.rules if rule.form is form for clause in rule.clauses]


def _ends(clause: core.Clause) -> bool:
    return any(isinstance(effect, e.Finish | e.Lose) for effect in clause.effects[:1])


def _each_turn_has_a_move(game: core.Game) -> bool:
    return game.in_order and all(map(_ends, _clauses(game, Form.STUCK)))


def _only_judges(game: core.Game) -> bool:
    """Whether the rules after a turn go by the position alone, and do nothing but end the game."""
    return _each_turn_has_a_move(game) and all(
        _ends(clause)
        and not any(Part.PAST in n.reads for n in walk(clause.condition, *clause.effects))
        for clause in _clauses(game, Form.AFTER_TURN)
    )


def _range(node: x.Expr, known: Mapping[int, _Range], recall: _Range) -> _Range:
    """Any number might also be none, so no comparison is ever sure to hold."""

    def of(inner: x.Expr) -> _Range:
        return _range(inner, known, recall)

    match node:
        case x.Const(value=int(value)):
            return value, value
        case x.Read() if node.variable in known:
            return known[node.variable]
        case x.Recall(extent="position"):
            return recall
        case x.Choose():
            lows, highs = zip(of(node.then), of(node.otherwise), strict=True)
            return min(lows), max(highs)
        case x.Arithmetic(op="+" | "max" | "min"):
            join = {"+": sum, "max": max, "min": min}[node.op]
            low, high = map(join, zip(of(node.left), of(node.right), strict=True))  # type: ignore[call-overload]
            return low, high
        case x.Compare():
            (low, high), (other_low, other_high) = of(node.left), of(node.right)
            if node.op == "==":
                return 0, low <= other_high and other_low <= high
            return 0, low < other_high if node.op == "<" else low <= other_high
        case x.Logic():
            return 0, (all if node.op == "and" else any)(of(each)[1] for each in node.operands)
    return _ANYTHING
