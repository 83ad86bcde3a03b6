"""A player's view as an array of numbers, or as text."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.types import Bool, Enum, Int, SetOf, Type, Value, members
from ruleboard.interpreter.adapters.places import Places
from ruleboard.interpreter.engine import View
from ruleboard.interpreter.engine.backs import showing
from ruleboard.interpreter.engine.frame import OnDemand

Array = NDArray[np.float32]
Marks = Iterator[tuple[int, float]]

_LARGEST_PART = 2**20
"""A part that would be larger wraps round."""
_MOST_IN_A_PILE = 2**24
_WIDE_RANGE = 1_000


class Observing:
    """`parts` gives the name and shape of each stretch of the flat array, in order."""

    def __init__(self, game: core.Game, places: Places) -> None:
        self._game, self._places = game, places
        self._looks = OnDemand[int, list[tuple[int, float]]](
            lambda piece: list(self._look(showing(game.pieces, piece)))
        )
        self._features = sum(self._width(field.type) for field in game.pieces.fields)
        self._variables = dict(enumerate(game.variables))
        self._names = {i: f"variable {i}: {v.name}" for i, v in self._variables.items()}
        sheets, *grid = places.shape
        shapes = {
            "board": (game.height * self._features * sheets, *grid),
            "observer": (len(game.players.labels),),
            "mover": (len(game.players.labels),),
            "offered": (len(game.actions) + 1,),
            "stage": (len(game.program) + 1,),
            "pile_sizes": (len(game.piles),),
            "piles": (len(game.piles), len(game.pieces.values)),
        }
        for index, variable in self._variables.items():
            sizes = (*map(self._count, variable.keys), self._width(variable.type))
            shapes[self._names[index]] = sizes
        self.parts = {
            name: shape if math.prod(shape) <= _LARGEST_PART else (_LARGEST_PART,)
            for name, shape in shapes.items()
            if math.prod(shape)
        }
        self._spans: dict[str, range] = {}
        self.size = 0
        for name, shape in self.parts.items():
            self._spans[name] = range(self.size, self.size + math.prod(shape))
            self.size += math.prod(shape)
        self._initial = np.zeros(self.size, np.float32)
        for index, variable in self._variables.items():
            if variable.initial is not None:
                span = self._spans[self._names[index]]
                width = self._width(variable.type)
                for place, amount in self._marks(variable.type, variable.initial):
                    self._initial[span.start + place : span.stop : width] = amount

    def _count(self, type_: Type) -> int:
        """How many values a single type has."""
        if isinstance(type_, Int):
            return type_.high - type_.low + 1
        return len(type_.labels) if isinstance(type_, Enum) else self._places.size

    def _place(self, type_: Type, value: int) -> int:
        if isinstance(type_, Int):
            return value - type_.low
        return value if isinstance(type_, Enum) else self._places.index(value)

    def _width(self, type_: Type) -> int:
        if isinstance(type_, Bool | Int):
            return 1
        return max(1, self._count(type_.member if isinstance(type_, SetOf) else type_))

    def _marks(self, type_: Type, value: Value | frozenset[int]) -> Marks:
        """A value's entries that are not 0. A number lies above 0 and up to 1, and none is 0."""
        if value is None:
            return
        if isinstance(type_, SetOf):
            held = value if isinstance(value, frozenset) else members(value)
            yield from ((self._place(type_.member, member), 1.0) for member in held)
        elif isinstance(value, frozenset):
            return
        elif isinstance(type_, Int):
            rank, count = value - type_.low + 1, self._count(type_)
            yield 0, rank / count if count <= _WIDE_RANGE else math.log1p(rank) / math.log1p(count)
        else:
            yield (0, float(value)) if isinstance(type_, Bool) else (self._place(type_, value), 1.0)

    def _look(self, values: Sequence[Value]) -> Marks:
        start = 0
        for field, value in zip(self._game.pieces.fields, values, strict=True):
            yield from ((start + at, amount) for at, amount in self._marks(field.type, value))
            start += self._width(field.type)

    def split(self, array: Array) -> dict[str, Array]:
        """The parts of a flat array, sharing its memory."""
        return {
            name: array[span.start : span.stop].reshape(self.parts[name])
            for name, span in self._spans.items()
        }

    def ceiling(self) -> Array:
        """The greatest value of each entry. Only the counts of pieces in piles pass 1."""
        array = np.ones(self.size, np.float32)
        for name, part in self.split(array).items():
            part *= _MOST_IN_A_PILE if name.startswith("pile") else 1
        return array

    def array(self, view: View) -> Array:
        game, array = self._game, self._initial.copy()
        seat, snapshot = view.game.players.index(view.player), view.known

        def mark(name: str, place: int, amount: float = 1.0) -> None:
            span = self._spans[name]
            array[span[place % len(span)]] = amount

        for point, stack in snapshot.stacks.items():
            place = self._places.index(point)
            for depth, piece in enumerate(reversed(stack)):
                for feature, amount in self._looks[piece]:
                    plane = depth * self._features + feature
                    mark("board", plane * self._places.size + place, amount)
        mark("observer", seat)
        if view.mover in view.game.players:
            mark("mover", view.game.players.index(view.mover))
        for decision in snapshot.pending[:1]:
            for action, _ in decision.offers:
                mark("offered", action)
            mark("offered", len(game.actions), decision.mode == "may")
        mark("stage", snapshot.pc or 0)
        for pile, held in enumerate(snapshot.piles):
            mark("pile_sizes", pile, len(held))
            for piece in {piece for piece in held if piece >= 0}:
                mark("piles", pile * len(game.pieces.values) + piece, held.count(piece))
        for (index, keys), value in snapshot.variables.items():
            if variable := self._variables.get(index):
                entry, name = 0, self._names[index]
                for type_, key in zip(variable.keys, keys, strict=True):
                    entry = entry * self._count(type_) + self._place(type_, key)
                start = entry * self._width(variable.type)
                for place, _ in self._marks(variable.type, variable.initial):
                    mark(name, start + place, 0.0)
                for place, amount in self._marks(variable.type, value):
                    mark(name, start + place, amount)
        return array

    def text(self, view: View) -> str:
        """The same knowledge, as lines of text."""
        snapshot = view.known
        lines = [f"{view.player} sees {view.mover or 'nobody'} to move, at stage {snapshot.pc}"]
        for place, pieces in (*view.board.items(), *view.piles.items()):
            lines.append(f"{place}: {' '.join(piece.label if piece else '?' for piece in pieces)}")
        for (index, keys), value in sorted(snapshot.variables.items()):
            if variable := self._variables.get(index):
                shown = sorted(value) if isinstance(value, frozenset) else value
                lines.append(f"{variable.name}{list(keys) or ''} = {shown}")
        for decision in snapshot.pending[:1]:
            offered = (self._game.actions[action].name for action, _ in decision.offers)
            lines.append(f"offered: {', '.join(offered)}{', stop' * (decision.mode == 'may')}")
        return "\n".join(lines)
