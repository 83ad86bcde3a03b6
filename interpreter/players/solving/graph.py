"""Answers questions on the engine, for small games that are not compiled.

It lays out the graph of positions breadth first, and works back from its ends. Doing so twice,
with the positions not yet opened taken as won and as not won, gives the two bounds.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Hashable, Iterator

from attrs import define, evolve, field

from ruleboard.interpreter.engine import CHANCE, Game, State
from ruleboard.interpreter.native.planning.clocks import ceilings, unread
from ruleboard.interpreter.players.solving.questions import (
    CHANCE_PLAYS,
    Bounds,
    Question,
    UnsolvableError,
    at_the_end,
)

_POSITION_BYTES, _PIECE_BYTES, _MOVE_BYTES, _DIGEST_BYTES = 3_000, 150, 200, 16
"""Generous guesses at what the graph takes in memory."""
_STRIDE = 256


@define(eq=False)
class _Vertex:
    state: State
    children: list[_Vertex] | None = None
    parents: list[_Vertex] = field(factory=list)


_Distances = dict[_Vertex, int]


class GraphInvestigator:
    def __init__(self, game: Game, size: int) -> None:
        self._game, self._room, self._unread = game, size, unread(game.core)
        self._ceilings = {(n, ()): most for n, most in ceilings(game.core).items()}
        self._vertices: dict[Hashable, _Vertex] = {}
        self._unopened: deque[_Vertex] = deque()
        self._known: dict[int, tuple[int, _Distances, _Distances]] = {}
        """By attacker: how many positions there were, and the distances at most and at least."""

    @property
    def positions(self) -> int:
        return len(self._vertices)

    def _vertex(self, state: State) -> _Vertex:
        # Restoring also cuts the state loose from the moves that led to it.
        snapshot = state.snapshot()
        kept = {key: v for key, v in snapshot.variables.items() if key[0] not in self._unread}
        for key, most in self._ceilings.items():
            if isinstance(count := kept.get(key), int):
                kept[key] = min(count, most)
        plain = self._game.restore(evolve(snapshot, variables=kept))
        if (vertex := self._vertices.get(plain)) is None:
            vertex = self._vertices[plain] = _Vertex(plain)
            self._room -= _POSITION_BYTES + _PIECE_BYTES * len(snapshot.stacks)
            self._room -= _DIGEST_BYTES * len(snapshot.history)
            if plain.outcome is None:
                self._unopened.append(vertex)
        return vertex

    def _open(self, vertex: _Vertex) -> Iterator[None]:
        if vertex.state.mover == CHANCE:
            raise UnsolvableError(CHANCE_PLAYS)
        children = []
        for number, move in enumerate(vertex.state.moves):
            children.append(self._vertex(vertex.state.play(move)))
            self._room -= _MOVE_BYTES
            if number % 16 == 0:
                yield
        if vertex.children is None:
            vertex.children = children
            for child in children:
                child.parents.append(vertex)

    def inquire(self, question: Question) -> Iterator[None]:
        root = self._vertex(question.state)
        if root.children is None:
            yield from self._open(root)
        # Distances worked out before the root was opened would take its children for safe.
        if self._known.get(question.attacker, (0,))[0] < len(self._vertices):
            self._known.pop(question.attacker, None)
        while True:
            if question.attacker not in self._known:
                size = len(self._vertices)
                most = yield from self._distances(question.attacker, hopeful=False)
                least = yield from self._distances(question.attacker, hopeful=True)
                self._known[question.attacker] = size, most, least
            size, most, least = self._known[question.attacker]
            after = zip(root.state.moves, root.children or (), strict=True)
            branches = {move: _bounds(child, most, least) for move, child in after}
            question.learn(_bounds(root, most, least), branches)
            if question.answered or self._room <= 0:
                return
            # Doubling the graph between looks keeps their cost in proportion.
            while self._unopened and self._room > 0 and len(self._vertices) < 2 * size:
                if self._unopened[0].children is None:
                    yield from self._open(self._unopened[0])
                else:
                    self._unopened.popleft()
            self._known.pop(question.attacker, None)

    def _distances(self, attacker: int, *, hopeful: bool) -> Generator[None, None, _Distances]:
        """The moves in which the attacker wins from each position where that can be forced."""
        players, found = self._game.players, {}
        # The other question may open more positions during a yield, so this one works on a copy.
        waiting = {v: len(v.children) for v in self._vertices.values() if v.children is not None}
        for number, vertex in enumerate([v for v in self._vertices.values() if v not in waiting]):
            outcome = vertex.state.outcome
            if at_the_end(outcome, players, attacker).wins() if outcome else hopeful:
                found[vertex] = 0 if outcome else 1
            if number % _STRIDE == 0:
                yield
        layers = [[v for v in found if found[v] == distance] for distance in (0, 1)]
        for distance, layer in enumerate(layers):
            if layer and distance + 1 == len(layers):
                layers.append([])
            for number, vertex in enumerate(layer):
                for parent in vertex.parents:
                    if parent in waiting and parent not in found:
                        waiting[parent] -= 1
                        if not waiting[parent] or players.index(parent.state.mover) == attacker:
                            found[parent] = distance + 1
                            layers[distance + 1].append(parent)
                if number % _STRIDE == 0:
                    yield
        return found


def _bounds(vertex: _Vertex, most: _Distances, least: _Distances) -> Bounds:
    return Bounds(most.get(vertex, math.inf), least.get(vertex, math.inf) - 1)
