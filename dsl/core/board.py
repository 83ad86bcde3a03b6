"""Boards: points, and the steps that lead from one to another."""

from __future__ import annotations

import enum
import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from attrs import frozen

from ruleboard.dsl.core.distances import Distances
from ruleboard.dsl.core.types import Enum

COMPASS = {
    "north": (0, 1),
    "northeast": (1, 1),
    "east": (1, 0),
    "southeast": (1, -1),
    "south": (0, -1),
    "southwest": (-1, -1),
    "west": (-1, 0),
    "northwest": (-1, 1),
}
"""The first eight directions of every board. A listed board may add unnamed ones."""
VECTORS = tuple(COMPASS.values())

Layer = Literal["cells", "sides", "corners"]
LAYERS: tuple[Layer, ...] = ("cells", "sides", "corners")


class Way(enum.Enum):
    """How one step in a direction is taken."""

    LINE = "line"
    """Along a drawn line to the next point."""
    GRID = "grid"
    """To the next point of the same layer of the grid, drawn line or not."""
    HALF = "half"
    """Half a square: between a cell, its sides and its corners."""


def opposite(direction: int) -> int:
    return (direction + 4) % 8 if direction < 8 else direction ^ 1


class Lattice(NamedTuple):
    """How a board's cells fit together, and the outline of each."""

    sides: int
    """A cell is a regular polygon, with one side facing east. With no sides it is a bare point."""
    vectors: tuple[tuple[int, int] | None, ...] = ()
    """The columns and rows that a step in each compass direction crosses, if one can be taken."""
    lean: float = 0
    """How far each row lies to the east of the row below."""
    rise: float = 1
    """How far each row lies above the row below."""

    @property
    def regular(self) -> bool:
        """Whether steps are alike everywhere. Otherwise points and lines are listed one by one."""
        return bool(self.vectors)

    @property
    def square(self) -> bool:
        return self.sides == 4

    def spot(self, column: float, row: float) -> tuple[float, float]:
        return column + row * self.lean, row * self.rise

    @property
    def radius(self) -> float:
        """From the middle of a cell to a corner of its outline."""
        return 0.5 / math.cos(math.pi / self.sides)


SQUARES = Lattice(4, VECTORS)
_HEX_VECTORS = (None, (0, 1), (1, 0), (1, -1), None, (0, -1), (-1, 0), (-1, 1))
LATTICES = {"square": SQUARES, "hex": Lattice(6, _HEX_VECTORS, 0.5, 0.75**0.5), "graph": Lattice(0)}


@frozen(slots=False, eq=False)
class FixedBoard:
    """A finite board. Indices may have gaps, so that on a grid each step adds a constant."""

    shape: str
    """Its name in `LATTICES`. That is for the fingerprint: everything else asks `lattice`."""
    directions: Enum
    names: Mapping[int, str]
    coordinates: Mapping[int, tuple[int, int]]
    """Column and row. A side or corner has those of the cell below and left of it."""
    spots: Mapping[int, tuple[float, float]]
    """Where each point is drawn, y upward, with neighbouring cells one unit apart."""
    layers: Mapping[Layer, int]
    steps: Mapping[Way, tuple[Mapping[int, int], ...]]
    """For each way and direction, a one-to-one map from points to the next point."""
    wraps: tuple[int, int] = (0, 0)
    """After how many columns, and rows, the board comes round again; 0 where it has an edge."""

    @property
    def lattice(self) -> Lattice:
        return LATTICES[self.shape]

    @cached_property
    def points(self) -> int:
        return self.layers["cells"] | self.layers["sides"] | self.layers["corners"]

    @property
    def size(self) -> int:
        """One more than the highest index."""
        return self.points.bit_length()

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: point for point, name in self.names.items()}

    @cached_property
    def _by_coordinates(self) -> dict[tuple[int, int], int]:
        cells = self.layers["cells"]
        return {xy: point for point, xy in self.coordinates.items() if cells >> point & 1}

    def _round(self, x: int, y: int) -> tuple[int, int]:
        columns, rows = self.wraps
        return x % columns if columns else x, y % rows if rows else y

    @cached_property
    def _all_round(self) -> dict[tuple[int, int], int]:
        return {self._round(*xy): point for xy, point in self._by_coordinates.items()}

    @cached_property
    def _distances(self) -> Distances:
        return Distances(self.steps[Way.LINE])

    @cached_property
    def _shifts(self) -> dict[tuple[Way, int], tuple[tuple[int, int], ...]]:
        return {}

    def name(self, point: int) -> str:
        return self.names[point]

    def find(self, name: str) -> int | None:
        return self._by_name.get(name)

    def coordinate(self, point: int) -> tuple[int, int]:
        return self.coordinates[point]

    def spot(self, point: int) -> tuple[float, float]:
        return self.spots[point]

    def layer(self, point: int) -> Layer:
        return next(layer for layer in LAYERS if self.layers[layer] >> point & 1)

    def at(self, x: int, y: int) -> int | None:
        return self._by_coordinates.get((x, y))

    def leap(self, cell: int, across: int, up: int) -> int | None:
        """The cell at an offset, whatever gaps or seams lie between."""
        x, y = self.coordinates[cell]
        return self._all_round.get(self._round(x + across, y + up))

    def step(self, point: int, way: Way, direction: int) -> int | None:
        return self.steps[way][direction].get(point)

    def shifts(self, way: Way, direction: int) -> tuple[tuple[int, int], ...]:
        """A step as (offset, mask) pairs: the points of each mask move up by its offset."""
        if (way, direction) not in self._shifts:
            masks: dict[int, int] = {}
            for start, end in self.steps[way][direction].items():
                masks[end - start] = masks.get(end - start, 0) | 1 << start
            self._shifts[way, direction] = tuple(sorted(masks.items()))
        return self._shifts[way, direction]

    def ray(self, point: int, way: Way, direction: int) -> Iterator[int]:
        """The points met going on from `point`, until the line ends or comes round again."""
        step = self.steps[way][direction]
        here = step.get(point)
        while here is not None and here != point:
            yield here
            here = step.get(here)

    def heading(self, start: int, end: int) -> int | None:
        """The direction from one point to another: along a line if one leads there, else straight
        across the grid. Where several do, the shortest."""
        if self.lattice.regular and not any(self.wraps):
            (x, y), (to_x, to_y) = self.spots[start], self.spots[end]
            guess = _BY_VECTOR.get((_sign(to_x - x), _sign(to_y - y)))
            if guess is None:
                return None
            return guess if end in self.ray(start, Way.GRID, guess) else None
        found = [
            (count, direction)
            for direction in range(len(self.directions.labels))
            for count, point in enumerate(self.ray(start, Way.GRID, direction))
            if point == end
        ]
        return min(found)[1] if found else None

    def distance(self, start: int, end: int) -> int | None:
        """The fewest lines that lead from one point to another."""
        return self._distances.between(start, end)


_BY_VECTOR = {vector: direction for direction, vector in enumerate(VECTORS)}
_SUFFIXES = {(0, 0): "", (1, 0): "e", (0, 1): "n", (1, 1): "ne"}
_OPEN_NAME = re.compile(r"(-?[0-9]{1,6}),(-?[0-9]{1,6})(ne|n|e|)")
_STRIDE = 1 << 24
_ORIGIN = 1 << 23


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


@frozen
class OpenBoard:
    """A square grid without edges. Indices count half squares, row by row from the bottom."""

    directions: Enum
    lines: int
    """The set of directions in which lines join cells."""
    kept: frozenset[Layer]

    lattice = SQUARES
    REACH = 999_999
    """No coordinate is further from zero than this."""

    @staticmethod
    def _halves(point: int) -> tuple[int, int]:
        y, x = divmod(point, _STRIDE)
        return x - _ORIGIN, y - _ORIGIN

    @staticmethod
    def offset(way: Way, direction: int) -> int:
        """What one step adds to an index."""
        x, y = VECTORS[direction]
        return (y * _STRIDE + x) * (1 if way is Way.HALF else 2)

    def name(self, point: int) -> str:
        x, y = self._halves(point)
        return f"{x // 2},{y // 2}{_SUFFIXES[x % 2, y % 2]}"

    def find(self, name: str) -> int | None:
        match = _OPEN_NAME.fullmatch(name)
        cell = self.at(int(match[1]), int(match[2])) if match else None
        if match is None or cell is None:
            return None
        point = cell + ("e" in match[3]) + ("n" in match[3]) * _STRIDE
        return point if self.layer(point) in self.kept else None

    def coordinate(self, point: int) -> tuple[int, int]:
        x, y = self._halves(point)
        return x // 2, y // 2

    def spot(self, point: int) -> tuple[float, float]:
        x, y = self._halves(point)
        return x / 2, y / 2

    def layer(self, point: int) -> Layer:
        return LAYERS[(point & 1) + (point >> 24 & 1)]

    def at(self, x: int, y: int) -> int | None:
        if max(abs(x), abs(y)) > self.REACH:
            return None
        return (2 * y + _ORIGIN) * _STRIDE + 2 * x + _ORIGIN

    def step(self, point: int, way: Way, direction: int) -> int | None:
        if way is Way.LINE and not (self.lines >> direction & 1 and self.layer(point) == "cells"):
            return None
        point += self.offset(way, direction)
        return point if way is not Way.HALF or self.layer(point) in self.kept else None

    def heading(self, start: int, end: int) -> int | None:
        (x, y), (to_x, to_y) = self._halves(start), self._halves(end)
        x, y = to_x - x, to_y - y
        if x % 2 or y % 2 or (x and y and abs(x) != abs(y)):
            return None
        return _BY_VECTOR.get((_sign(x), _sign(y)))

    def distance(self, start: int, end: int) -> int | None:
        if start == end:
            return 0
        if self.layer(start) != "cells" or self.layer(end) != "cells":
            return None
        (x, y), (to_x, to_y) = self.coordinate(start), self.coordinate(end)
        x, y = abs(to_x - x), abs(to_y - y)
        straight, slanted = self.lines & 0b01010101, self.lines & 0b10101010
        if straight:
            return max(x, y) if slanted else x + y
        return max(x, y) if slanted and (x + y) % 2 == 0 else None


Board = FixedBoard | OpenBoard
