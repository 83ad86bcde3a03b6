"""What a position is worth to each player: exactly at the end, and before it by a guess.

The guess comes from the rules alone. It weighs the scores that would decide the game, how near each
player's pieces are to points that a rule rewards with a win, and how many pieces each owns. The
start is taken to be fair.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.board import FixedBoard, Way
from ruleboard.dsl.core.effects import Finish
from ruleboard.dsl.core.pieces import OWNER
from ruleboard.dsl.core.static import NotStatic, Static
from ruleboard.dsl.core.types import POINTS, members
from ruleboard.dsl.core.walk import Node, free_locals, substitute, walk
from ruleboard.interpreter.engine import Game, RuleError, State

Rewards = tuple[float, ...]
"""One for each seat: 1 for a win, 0 for a loss, and for a draw one over the number of players.
Where the game declares payoffs, 0 is the least there can be and 1 the most."""

_MATERIAL = 6.0
_NEARNESS = 2.0
_SCORE = 3.0
_MARGIN = 0.4
"""How much of a simulation's reward goes by the final score, which luck sways less than winning."""
_estimators: WeakKeyDictionary[core.Game, Estimator] = WeakKeyDictionary()


def estimator_of(game: Game) -> Estimator:
    if game.core not in _estimators:
        _estimators[game.core] = Estimator(game.core, game.start())
    return _estimators[game.core]


class Estimator:
    @limits.deep_trees
    def __init__(self, game: core.Game, start: State) -> None:
        self._names = game.players.labels
        self._seats = range(len(self._names))
        self._draw = 1 / max(2, len(self._names))
        self._playing = x.Read(game.variables[core.PLAYING].type, core.PLAYING)
        self._owners = [values[OWNER] for values in game.pieces.values]
        self._scores, self._sign = _scoring(game)
        self._goals = [_distances(game, _goal(game, seat)) for seat in self._seats]
        self._shedding = rewards_being_stuck(game)
        self.payoff = game.payoff
        self._par = self._standing(start)

    def result(self, state: State) -> Rewards:
        """Of a finished game. Players who are out have no share in a draw."""
        outcome = state.outcome
        assert outcome
        if self.payoff:
            return tuple(map(self.payoff.worth, outcome.payoffs.values()))
        return tuple(
            1.0 if name in outcome.winners else 0.0 if name in outcome.losers else self._draw
            for name in self._names
        )

    def final(self, state: State) -> Rewards:
        """`result`, shaded by the margin where there are scores."""
        result, scores = self.result(state), state.outcome and state.outcome.scores
        if self.payoff or not scores:
            return result
        points = [self._sign * (scores.get(name) or 0) for name in self._names]
        low, spread = min(points), max(points) - min(points)
        return tuple(
            (1 - _MARGIN) * reward + _MARGIN * (own - low) / spread if spread else reward
            for reward, own in zip(result, points, strict=True)
        )

    def estimate(self, state: State) -> Rewards:
        """Of a game in progress. It is the same for all players when nothing tells them apart."""
        playing = _number(state, self._playing)
        gains = [now - par for now, par in zip(self._standing(state), self._par, strict=True)]
        odds = [math.exp(gains[seat]) * (playing >> seat & 1) for seat in self._seats]
        total = sum(odds) + (len(odds) == 1) or 1.0
        return tuple(share / total for share in odds)

    def _standing(self, state: State) -> list[float]:
        standing = [0.0] * len(self._names)
        held: list[list[int]] = [[] for _ in self._seats]
        for point, stack in state.snapshot().stacks.items():
            if (owner := self._owners[stack[-1]]) is not None:
                held[owner].append(point)
        pieces = sum(map(len, held)) + 4
        for seat, (points, goal) in enumerate(zip(held, self._goals, strict=True)):
            standing[seat] += (-_MATERIAL if self._shedding else _MATERIAL) * len(points) / pieces
            if steps := [goal[point] for point in points if point in goal]:
                away = (min(steps) + sum(steps) / len(steps)) / 2
                standing[seat] += _NEARNESS * (1 - away / max(1, *goal.values()))
        with suppress(RuleError):
            scores = [self._sign * _number(state, score) for score in self._scores]
            scale = max(map(abs, scores), default=0) + 4
            for seat, score in enumerate(scores):
                standing[seat] += _SCORE * score / scale
        return standing


def _number(state: State, expression: x.Expr) -> int:
    value = state.evaluate(expression)
    return value if isinstance(value, int) else 0


def effects_of(game: core.Game) -> Iterator[Node]:
    """Everything in the effects that the game can run."""
    blocks = [game.setup, *(action.body for action in game.actions)]
    blocks += [clause.effects for rule in game.rules for clause in rule.clauses]
    blocks += [step.effects for step in game.program if isinstance(step, core.Run)]
    return walk(*(effect for block in blocks for effect in block))


def _scoring(game: core.Game) -> tuple[tuple[x.Expr, ...], int]:
    """Each seat's score, and 1 if the most wins or -1 if the least does."""
    if stated := game.advantage:
        players = (x.Const(game.players, seat) for seat in range(len(game.players.labels)))
        return tuple(substitute(stated, {x.Mover(game.players): each}) for each in players), 1
    if game.payoff:
        at, seats = game.payoff.variable, range(len(game.players.labels))
        keys = ((x.Const(game.players, seat),) for seat in seats)
        return tuple(x.Read(game.variables[at].type, at, key) for key in keys), 1
    for node in effects_of(game):
        if isinstance(node, Finish) and node.scores:
            folds = [n.op for n in walk(node.winners) if isinstance(n, x.Fold) and n.op[0] == "m"]
            own = [n for n in walk(node.scores[0]) if isinstance(n, x.Fold) and n.op == "min"]
            sign = -1 if folds.count("min") > 2 * len(own) else 1
            return () if any(map(free_locals, node.scores)) else node.scores, sign
    return (), 1


def _wins(game: core.Game, seat: int) -> Iterator[tuple[core.Form, x.Expr]]:
    """The conditions under which a rule declares this seat the winner."""
    mover: dict[x.Expr, x.Expr] = {x.Mover(game.players): x.Const(game.players, seat)}
    static = Static(game.board, game.pieces)
    for rule in game.rules:
        for clause in rule.clauses:
            for effect in clause.effects:
                with suppress(NotStatic):
                    won = isinstance(effect, Finish) and substitute(effect.winners, mover)
                    if won and static.value(won) == 1 << seat:
                        yield rule.form, substitute(clause.condition, mover)


def rewards_being_stuck(game: core.Game) -> bool:
    seats = range(len(game.players.labels))
    return all(any(form is core.Form.STUCK for form, _ in _wins(game, seat)) for seat in seats)


def _destinations(condition: x.Expr) -> Iterator[x.Expr]:
    """The sets that a condition wants something to be in."""
    if isinstance(condition, x.Logic):
        for operand in condition.operands:
            yield from _destinations(operand)
    elif isinstance(condition, x.Member):
        yield condition.set
    elif isinstance(condition, x.Some) and isinstance(condition.set, x.Combine):
        yield from condition.set.operands if condition.set.op == "&" else ()


def _goal(game: core.Game, seat: int) -> int:
    goal, static = 0, Static(game.board, game.pieces)
    for _, condition in _wins(game, seat):
        for points in _destinations(condition):
            with suppress(NotStatic):
                goal |= (static.value(points) or 0) if points.type == POINTS else 0
    return goal


def _distances(game: core.Game, goal: int) -> dict[int, int]:
    if not isinstance(game.board, FixedBoard):
        return {}
    found = dict.fromkeys(members(goal), 0)
    queue = list(found)
    for point in queue:
        for step in game.board.steps[Way.LINE]:
            if (near := step.get(point)) is not None and near not in found:
                found[near] = found[point] + 1
                queue.append(near)
    return found
