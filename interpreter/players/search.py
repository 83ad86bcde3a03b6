"""Monte Carlo tree search on the engine, made to get the most from few simulations.

A node's moves are all tried when it opens, so a win or loss in one is seen at once, and results
that are certain are passed up the tree. A line on which the rules go wrong counts as lost for all.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import Move, State
from ruleboard.interpreter.players.advice import Advice, Proven, ranked
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.estimate import Rewards, estimator_of
from ruleboard.interpreter.players.luck import roll

_EXPLORATION = 0.4
_PRIOR_VISITS = 2
"""How many simulations a first impression is worth."""
_LISTING = 1 / 8
"""The effort of listing one move, beside that of making one."""
_SHORT_ROLLOUT = 16
"""The effort after which a rollout stops, if by then the position favours someone."""
_LONGEST_ROLLOUT = 2_000
_MOST_NODES = 100_000
_SECOND_LOOKS = 8

Trait = tuple[int, int, int, int | None]


class Habits:
    """How each player has fared after each action and each value of its choices, wherever in a
    simulation they came. So one simulation teaches something about many moves."""

    def __init__(self) -> None:
        self._totals: dict[Trait, list[float]] = {}
        self._overall: dict[int, list[float]] = {}

    @staticmethod
    def _traits(seat: int, move: Move) -> Iterator[Trait]:
        yield seat, move.index, -1, None
        for place, value in enumerate(move.values):
            yield seat, move.index, place, value

    def learn(self, played: list[tuple[int, Move]], seat: int, reward: float) -> None:
        overall = self._overall.setdefault(seat, [0.0, 0.0])
        overall[0] += reward
        overall[1] += 1
        for trait in {t for who, move in played if who == seat for t in self._traits(seat, move)}:
            total = self._totals.setdefault(trait, [0.0, 0.0])
            total[0] += reward
            total[1] += 1

    def edge(self, seat: int, move: Move) -> float:
        """How much better than usual things have gone after such a move."""
        total, count = self._overall.get(seat, (0.0, 1.0))
        seen = [self._totals.get(trait, (0.0, 0.0)) for trait in self._traits(seat, move)]
        return sum((gain - n * total / count) / (n + 4) for gain, n in seen) / len(seen)


class _Node:
    """`first` is what the position seemed to be worth, and `total` what its visits gave."""

    __slots__ = ("children", "first", "move", "proof", "state", "total", "visits")

    def __init__(self, move: Move, state: State, first: Rewards, proof: Rewards | None) -> None:
        self.move, self.state, self.first, self.proof = move, state, first, proof
        self.children: list[_Node] = []
        self.visits, self.total = 0, 0.0


class EngineSearch:
    def __init__(self, state: State, budget: SearchBudget, rng: Random, habits: Habits) -> None:
        self.budget, self.rng, self.habits = budget, rng, habits
        self.estimator = estimator_of(state.game)
        self.seats = {name: seat for seat, name in enumerate(state.game.players)}
        self.root = _Node(state.moves[0], state, self.estimator.estimate(state), None)
        self.seat = self.seats[state.mover or ""]
        self.broken: Rewards = (0.0,) * len(self.seats)
        self.nodes = 0

    def advise(self) -> list[Advice]:
        self._open(self.root)
        while self.root.proof is None and not self.budget.spent:
            self._simulate()
        children = {child.move: child for child in self.root.children}
        for _ in range(_SECOND_LOOKS):
            best = children[self._advice()[0].move]
            if best.children or best.proof is not None or self.budget.late:
                break
            self._open(best)
        untried = [move for move in self.root.state.moves if move not in children]
        return self._advice() + [Advice(move, 0, 0.0) for move in untried]

    def _advice(self) -> list[Advice]:
        advice = ranked(
            Advice(c.move, c.visits, min(1.0, max(0.0, self._value(c, self.seat))), self._proven(c))
            for c in self.root.children
        )
        if self.estimator.payoff and self.root.proof is not None:
            certain = {c.move for c in self.root.children if c.proof is not None}
            advice.sort(key=lambda a: (a.move not in certain, -a.value))
        return advice

    def _proven(self, node: _Node) -> Proven | None:
        # A payoff that is certain is still a number, not a win or a loss.
        if node.proof is None or self.estimator.payoff:
            return None
        reward = node.proof[self.seat]
        return "win" if reward == 1 else "draw" if reward else "loss"

    def _value(self, node: _Node, seat: int) -> float:
        if node.proof is not None:
            return node.proof[seat]
        first = node.first[seat] + self.habits.edge(seat, node.move)
        return (node.total + _PRIOR_VISITS * first) / (node.visits + _PRIOR_VISITS)

    def _child(self, state: State, move: Move) -> _Node:
        self.budget.effort -= 1
        self.nodes += 1
        try:
            after = state.play(move)
        except RuleboardError:
            return _Node(move, state, self.broken, self.broken)
        if after.outcome is None:
            return _Node(move, after, self.estimator.estimate(after), None)
        result = self.estimator.result(after)
        return _Node(move, after, result, result)

    def _open(self, node: _Node) -> None:
        try:
            moves = list(node.state.moves)
        except RuleboardError:
            node.proof = self.broken
            return
        seat = self.seats.get(node.state.mover or "")
        self.rng.shuffle(moves)
        for move in moves:
            child = self._child(node.state, move)
            node.children.append(child)
            if seat is not None and child.proof is not None and child.proof[seat] == 1:
                node.proof = child.proof
                return
            if self.budget.late and child.proof is None:
                return
        self._prove(node)

    def _prove(self, node: _Node) -> None:
        """A player needs one win, or every move proven; chance needs every move proven alike."""
        proofs = [child.proof for child in node.children if child.proof is not None]
        seat = self.seats.get(node.state.mover or "")
        if not proofs:
            return
        complete = len(proofs) == len(node.state.moves)
        if seat is None:
            node.proof = proofs[0] if complete and len(set(proofs)) == 1 else None
            return
        best = max(proofs, key=lambda proof: proof[seat])
        node.proof = best if complete or best[seat] == 1 else None

    def _select(self, node: _Node, seat: int | None) -> _Node:
        if seat is None:
            weights = [float(child.move.probability or 0) for child in node.children]
            return self.rng.choices(node.children, weights)[0]
        urge = _EXPLORATION * math.sqrt(math.log(node.visits + 2))
        return max(
            node.children,
            key=lambda child: (
                self._value(child, seat)
                + (0 if child.proof else urge / math.sqrt(child.visits + _PRIOR_VISITS))
            ),
        )

    def _ripe(self, node: _Node) -> bool:
        """Opening a node costs a move for each child, so a wide one has to earn it."""
        if not node.visits or self.nodes >= _MOST_NODES:
            return False
        return node.visits * _SHORT_ROLLOUT >= len(node.state.moves)

    def _simulate(self) -> None:
        self.budget.simulations -= 1
        self.budget.effort -= 1
        node, path, played = self.root, [], []
        while node.proof is None:
            if not node.children and self._ripe(node):
                self._open(node)
            if node.proof is not None or not node.children:
                break
            seat = self.seats.get(node.state.mover or "")
            parent, node = node, self._select(node, seat)
            path.append((parent, seat, node))
            if seat is not None:
                played.append((seat, node.move))
        rewards = node.proof or self._roll_out(node, played)
        if rewards is None:
            return
        self.root.visits += 1
        for parent, seat, child in reversed(path):
            child.visits += 1
            child.total += 0 if seat is None else rewards[seat]
            if child.proof is not None:
                self._prove(parent)
        self.habits.learn(played, self.seat, rewards[self.seat])

    def _roll_out(self, node: _Node, played: list[tuple[int, Move]]) -> Rewards | None:
        """Plays on at random, to the end or to a position that can be judged. None if time ran
        out on the way."""
        state, effort, look = node.state, 0.0, _SHORT_ROLLOUT
        try:
            for _ in range(_LONGEST_ROLLOUT):
                if state.outcome is not None:
                    return self.estimator.final(state)
                if self.budget.late:
                    return None
                if effort >= look:
                    if len(set(guess := self.estimator.estimate(state))) > 1:
                        return guess
                    look += _SHORT_ROLLOUT
                effort += 1 + _LISTING * len(state.moves)
                move = roll(state, self.rng)
                if state.mover in self.seats:
                    played.append((self.seats[state.mover], move))
                state = state.play(move)
            return self.estimator.estimate(state)
        except RuleboardError:
            if state is node.state:
                self._open(node)
            return self.broken
        finally:
            self.budget.effort -= effort
