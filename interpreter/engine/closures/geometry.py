"""The board's shape: steps, shifts, rays and spreading."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import Board, FixedBoard, OpenBoard, Way
from ruleboard.interpreter.engine.closures.scope import Scope, compiles
from ruleboard.interpreter.engine.frame import METER, Code, Frame
from ruleboard.interpreter.engine.sets import (
    finite,
    narrow_members,
    sparse_shifter,
    wide_members,
)

Shifter = Callable[[Any], Any]
_FEW_OFFSETS = 8


class Shifters(dict[tuple[Way, int], Shifter]):
    """For each way and direction, what one step does to a set of points."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def __missing__(self, key: tuple[Way, int]) -> Shifter:
        board = self.board
        shifter = self[key] = (
            sparse_shifter(board, *key) if isinstance(board, OpenBoard) else _shifter(board, *key)
        )
        return shifter


def _shifter(board: FixedBoard, way: Way, direction: int) -> Shifter:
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


def _weigher(scope: Scope, way: Way) -> Callable[[Any], int]:
    """The steps that shifting a set counts as."""
    board = scope.core.board
    if isinstance(board, OpenBoard):
        return lambda points: 1 + (len(points) >> 3)
    wide = 1 + board.size // 2048
    if board.shape != "graph":
        return lambda points: wide
    most = max(len(board.shifts(way, d)) for d in range(len(board.steps[way])))
    return lambda points: wide * (1 + min(most, points.bit_count()) // _FEW_OFFSETS)


def _shifters(scope: Scope, way: Way, directions: x.Expr) -> Callable[[Frame], list[Shifter]]:
    shifters = scope.referee.shifters
    if isinstance(directions, x.Const):
        known = [shifters[way, d] for d in narrow_members(directions.value or 0)]
        return lambda f: known
    code = scope.code(directions)
    each = [shifters[way, d] for d in range(len(scope.core.board.directions.labels))]
    return lambda f: [each[d] for d in narrow_members(code(f))]


@compiles(x.Step)
def _step(scope: Scope, node: x.Step) -> Code:
    board, way = scope.core.board, node.way
    point, direction = scope.code(node.point), scope.code(node.direction)
    if isinstance(board, FixedBoard):
        steps = board.steps[way]
        return lambda f: None if (d := direction(f)) is None else steps[d].get(point(f))
    step = board.step
    return lambda f: (
        None if (p := point(f)) is None or (d := direction(f)) is None else step(p, way, d)
    )


@compiles(x.Shift)
def _shift(scope: Scope, node: x.Shift) -> Code:
    source, shifters = scope.code(node.points), _shifters(scope, node.way, node.directions)
    nowhere, weigh, board = scope.layout.nowhere, _weigher(scope, node.way), scope.core.board
    metered = not isinstance(board, FixedBoard) or board.shape == "graph"

    def shift(f: Frame) -> Any:
        found = nowhere
        if points := source(f):
            for shifter in shifters(f):
                found |= shifter(points)
                if metered:
                    f[METER].spend(weigh(points))
        return found

    return shift


@compiles(x.Rays)
def _rays(scope: Scope, node: x.Rays) -> Code:
    source, through = scope.code(node.points), scope.code(node.through)
    shifters, weigh = _shifters(scope, node.way, node.directions), _weigher(scope, node.way)

    def rays(f: Frame) -> int:
        points, open_, found, rounds = source(f), through(f), 0, 0
        for shifter in shifters(f):
            front, seen = points, 0
            while front := shifter(front) & ~seen:
                seen |= front
                front &= open_
                rounds += 1
            found |= seen
        f[METER].spend(weigh(points) * rounds >> 1)
        return found

    def sparse_rays(f: Frame) -> frozenset[int]:
        points, open_, found = finite(source(f)), through(f), set[int]()
        for shifter in shifters(f):
            front, seen = points, set[int]()
            while front := shifter(front) - seen:
                f[METER].spend(8 + len(front))
                seen |= front
                front &= open_
            found |= seen
        return frozenset(found)

    return sparse_rays if scope.layout.sparse else rays


@compiles(x.Spread)
def _spread(scope: Scope, node: x.Spread) -> Code:
    board, start, way = scope.core.board, scope.code(node.start), node.way
    gates = [(gate.direction, scope.code(gate.open)) for gate in node.gates]
    if isinstance(board, OpenBoard):
        step = board.step

        def walk(f: Frame) -> frozenset[int]:
            queue = list(finite(start(f)))
            found, opens = set(queue), [(direction, code(f)) for direction, code in gates]
            for point in queue:
                f[METER].spend(1 + len(opens))
                for direction, open_ in opens:
                    near = step(point, way, direction) if point in open_ else None
                    if near is not None and near not in found:
                        found.add(near)
                        queue.append(near)
            return frozenset(found)

        return walk
    shifts = [(board.shifts(way, direction), code) for direction, code in gates]
    cost = (1 + sum(len(pairs) for pairs, _ in shifts) // 4) * (1 + board.size // 2048)

    def spread(f: Frame) -> int:
        found: int = start(f)
        if not found:
            return 0
        up, down, before, meter = [], [], 0, f[METER]
        for pairs, code in shifts:
            open_ = code(f)
            for offset, mask in pairs:
                if offset > 0:
                    up.append((offset, mask & open_))
                else:
                    down.append((-offset, mask & open_))
        rounds = meter.steps // cost
        while found != before and rounds >= 0:
            before = found
            for offset, mask in up:
                found |= (found & mask) << offset
            for offset, mask in down:
                found |= (found & mask) >> offset
            rounds -= 1
        meter.spend(meter.steps - rounds * cost)
        return found

    return spread


@compiles(x.Between)
def _between(scope: Scope, node: x.Between) -> Code:
    start, end = scope.code(node.start), scope.code(node.end)
    measure, cost = getattr(scope.core.board, node.op), scope.layout.width // 200

    def between(f: Frame) -> Any:
        if (a := start(f)) is None or (b := end(f)) is None:
            return None
        f[METER].spend(cost)
        return measure(a, b)

    return between


@compiles(x.Coordinate)
def _coordinate(scope: Scope, node: x.Coordinate) -> Code:
    point, coordinate, axis = scope.code(node.point), scope.core.board.coordinate, node.axis
    return lambda f: None if (p := point(f)) is None else coordinate(p)[axis]


@compiles(x.At)
def _at(scope: Scope, node: x.At) -> Code:
    column, row, at = scope.code(node.x), scope.code(node.y), scope.core.board.at
    return lambda f: None if (a := column(f)) is None or (b := row(f)) is None else at(a, b)
