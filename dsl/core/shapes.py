"""Shapes that cover several cells, and every way to lay them on a board.

Play needs none of this, since lowering turns it into tables. It is kept for drawing a shape, and
for offering its placings one pose at a time.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import frozen

from ruleboard.dsl.core.board import FixedBoard, Lattice
from ruleboard.dsl.core.types import Enum, Type, members

Pose = tuple[tuple[int, int], ...]
"""The columns and rows of a shape's cells, turned one way: in order, and counted from 0."""

PLACING = "placing"


class Placing(NamedTuple):
    shape: int
    pose: int
    anchor: int
    """The point under the pose's most central cell, by which a pointer holds it."""
    points: int


@frozen(eq=False)
class ShapeSet:
    type: Enum
    poses: tuple[tuple[Pose, ...], ...]
    """For each shape its different poses, starting with the one that was drawn."""
    placing_type: Enum
    """A placing's label is its shape and then its points: `domino:a1:b1`."""
    placings: tuple[Placing, ...]

    def laid(self, shape: int) -> int:
        """The set of a shape's placings, which are numbered one after another."""
        low, high = (bisect_left(self.placings, (n,)) for n in (shape, shape + 1))
        return (1 << high) - (1 << low)


def is_placing(type_: Type) -> bool:
    """An author's own enum may have the same name, but never a colon in a label."""
    return isinstance(type_, Enum) and type_.name == PLACING and ":" in "".join(type_.labels[:1])


def pose_of(cells: Iterable[tuple[int, int]]) -> Pose:
    listed = list(cells)
    left, bottom = (min(along) for along in zip(*listed, strict=True))
    return tuple(sorted((x - left, y - bottom) for x, y in listed))


def poses(drawn: Pose, lattice: Lattice, *, rotations: bool, reflections: bool) -> tuple[Pose, ...]:
    """Each different pose once, however symmetrical the shape."""
    lean = int(not lattice.square)  # A row of hexagons lies half a cell right of the one below.
    faces = [drawn, *[pose_of((-x - lean * y, y) for x, y in drawn)] * reflections]
    found = []
    for pose in faces:
        for _ in range(lattice.sides if rotations else 1):
            found.append(pose)
            pose = pose_of((y + lean * x, -x) for x, y in pose)
    return tuple(dict.fromkeys(found))


def placings(board: FixedBoard, shape: int, posed: Iterable[Pose]) -> Iterator[Placing]:
    """Wherever each pose lies wholly on the board's cells, across any edges that are joined."""
    found: set[int] = set()
    for number, pose in enumerate(posed):
        spots = {cell: board.lattice.spot(*cell) for cell in pose}
        mid_x, mid_y = (sum(along) / len(pose) for along in zip(*spots.values(), strict=True))
        held = min(pose, key=lambda c: (spots[c][0] - mid_x) ** 2 + (spots[c][1] - mid_y) ** 2)
        for anchor in members(board.layers["cells"]):
            covered = 0
            for x, y in pose:
                if (point := board.leap(anchor, x - held[0], y - held[1])) is None:
                    break
                covered |= 1 << point
            else:
                # Round a narrow board a shape can meet itself, or lie the same from two anchors.
                if covered.bit_count() == len(pose) and covered not in found:
                    found.add(covered)
                    yield Placing(shape, number, anchor, covered)
