"""Sets at run time: bit masks, and on an open board frozensets of points and their complements."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from attrs import define

from ruleboard.dsl.core.board import Board, Layer, OpenBoard, Way
from ruleboard.interpreter.engine.frame import RuleFault

Shifter = Callable[[Any], Any]
NARROW = 256
"""Masks of up to this many bits are small enough for their members to be remembered."""

_ROW = OpenBoard.offset(Way.HALF, 0)
_PARITY = _ROW | 1
_CLASSES: dict[Layer, tuple[int, ...]] = {"cells": (0,), "sides": (1, _ROW), "corners": (_PARITY,)}
_FAR = 4 * _ROW + 4


def wide_members(mask: int) -> tuple[int, ...]:
    """The members of a mask, lowest first."""
    found = []
    while mask:
        top = mask.bit_length() - 1
        found.append(top)
        mask ^= 1 << top
    return tuple(found[::-1])


narrow_members = lru_cache(maxsize=8192)(wide_members)


@define(unsafe_hash=True)
class Unbounded:
    """An endless set of points: whole classes of them, bar a few that are `flipped` in or out.

    A class is the cells, the corners, or the sides that run one way.
    """

    classes: frozenset[int]
    flipped: frozenset[int]

    @classmethod
    def of(cls, layers: Iterable[Layer]) -> Sparse:
        return _sparse(frozenset(c for layer in layers for c in _CLASSES[layer]), frozenset())

    def __contains__(self, point: int) -> bool:
        return (point & _PARITY in self.classes) != (point in self.flipped)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        """What it costs to work with, not how many members it has."""
        return len(self.flipped)

    def __and__(self, other: Sparse) -> Sparse:
        if isinstance(other, Unbounded):
            return _combine(operator.and_, self, other)
        classes = self.classes
        inside = frozenset([point for point in other if point & _PARITY in classes])
        return inside ^ (self.flipped & other)

    def __or__(self, other: Sparse) -> Sparse:
        return _combine(operator.or_, self, other)

    def __sub__(self, other: Sparse) -> Sparse:
        if isinstance(other, Unbounded) or self.flipped:
            return _combine(operator.sub, self, other)
        inside = self & other
        assert isinstance(inside, frozenset)
        return Unbounded(self.classes, inside)

    def __rsub__(self, other: frozenset[int]) -> frozenset[int]:
        return frozenset([point for point in other if point not in self])

    __rand__ = __and__
    __ror__ = __or__


Sparse = frozenset[int] | Unbounded


def _parts(points: Sparse) -> tuple[frozenset[int], frozenset[int]]:
    if isinstance(points, Unbounded):
        return points.classes, points.flipped
    return frozenset(), points


def _sparse(classes: frozenset[int], flipped: frozenset[int]) -> Sparse:
    return Unbounded(classes, flipped) if classes else flipped


def _combine(op: Callable[[Any, Any], Any], a: Sparse, b: Sparse) -> Sparse:
    (a_classes, a_flipped), (b_classes, b_flipped) = _parts(a), _parts(b)
    classes, odd = op(a_classes, b_classes), a_flipped | b_flipped
    inside = op(a & odd, b & odd)
    return _sparse(classes, inside ^ {point for point in odd if point & _PARITY in classes})


def finite(points: Sparse) -> frozenset[int]:
    if isinstance(points, Unbounded):
        raise RuleFault(
            "endless",
            "lists or counts an endless set of points",
            "on an open board, keep to the points near those that are occupied",
        )
    return points


def _sparse_shifter(board: OpenBoard, way: Way, direction: int) -> Callable[[Sparse], Sparse]:
    offset = board.offset(way, direction)
    able = frozenset(
        start
        for start in (0, 1, _ROW, _PARITY)
        if board.step(_FAR + start, way, direction) is not None
    )

    def shift(points: Sparse) -> Sparse:
        if isinstance(points, Unbounded):
            classes = frozenset((_FAR + c + offset) & _PARITY for c in points.classes & able)
            return _sparse(classes, finite(shift(points.flipped)))
        return frozenset([point + offset for point in points if point & _PARITY in able])

    return shift


def shifter(board: Board, way: Way, direction: int) -> Shifter:
    """What one step does to a set of points."""
    if isinstance(board, OpenBoard):
        return _sparse_shifter(board, way, direction)
    shifts, step = board.shifts(way, direction), board.steps[way][direction]
    if len(shifts) == 1:
        ((offset, mask),) = shifts
        down = -offset
        return (lambda s: (s & mask) << offset) if offset > 0 else (lambda s: (s & mask) >> down)

    def shift(points: int) -> int:
        found = 0
        if points.bit_count() < len(shifts):
            for point in wide_members(points):
                if point in step:
                    found |= 1 << step[point]
            return found
        for offset, mask in shifts:
            found |= (points & mask) << offset if offset > 0 else (points & mask) >> -offset
        return found

    return shift
