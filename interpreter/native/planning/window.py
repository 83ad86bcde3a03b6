"""A window on an open board: a finite board round 0,0, whose points keep their order."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from attrs import frozen

from ruleboard.dsl.core.board import LAYERS, VECTORS, FixedBoard, OpenBoard, Way

_GRIDS = {"sides": (15, 31, 1), "corners": (22, 45, 2), "cells": (30, 31, 2)}
"""By the densest layer: the widest radius that fits 1,024 indices; the width of a row; and what
indices are divided by, to close the gaps. Each step then adds a constant, as on any grid."""


@frozen(eq=False)
class Window:
    """Lengths are in half squares, across or up, whichever is more."""

    whole: OpenBoard
    board: FixedBoard
    radius: int
    halves: Mapping[int, tuple[int, int]]
    outward: Mapping[int, int]
    """For each point of the window, the same point of the open board."""
    inward: Mapping[int, int]

    def within(self, margin: int) -> int:
        """The set of points that are at least this far from the edge."""
        reach = self.radius - margin
        return sum(1 << at for at, xy in self.halves.items() if max(map(abs, xy)) <= reach)


@cache
def window_on(whole: OpenBoard) -> Window:
    radius, width, packed = next(grid for layer, grid in _GRIDS.items() if layer in whole.kept)
    origin = whole.at(0, 0)
    assert origin is not None
    north, halves, outward = whole.offset(Way.HALF, 0), {}, {}
    for y in range(-radius, radius + 1):
        for x in range(-radius, radius + 1):
            if whole.layer(point := origin + y * north + x) in whole.kept:
                at = ((y + radius) * width + x + radius) // packed
                halves[at], outward[at] = (x, y), point
    inward = {point: at for at, point in outward.items()}

    def steps(way: Way, direction: int) -> dict[int, int]:
        ends = ((at, whole.step(point, way, direction)) for at, point in outward.items())
        return {at: inward[end] for at, end in ends if end is not None and end in inward}

    layers = dict.fromkeys(LAYERS, 0)
    for at, point in outward.items():
        layers[whole.layer(point)] |= 1 << at
    board = FixedBoard(
        "square",
        whole.directions,
        {at: whole.name(point) for at, point in outward.items()},
        {at: whole.coordinate(point) for at, point in outward.items()},
        {at: whole.spot(point) for at, point in outward.items()},
        layers,
        {way: tuple(steps(way, d) for d in range(len(VECTORS))) for way in Way},
    )
    return Window(whole, board, radius, halves, outward, inward)
