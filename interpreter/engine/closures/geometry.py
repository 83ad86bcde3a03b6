"""The board's shape: steps, shifts, rays and spreading."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, OpenBoard, Way
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles
from ruleboard.interpreter.engine.frame import METER, Code, Frame
from ruleboard.interpreter.engine.sets import Shifter, finite, narrow_members

_FEW_OFFSETS = 8


def _weigher(compiler: UnitCompiler, way: Way) -> Callable[[Any], int]:
    """The steps that shifting a set counts as."""
    board = compiler.core.board
    if isinstance(board, OpenBoard):
        return lambda points: 1 + (len(points) >> 3)
    wide = 1 + board.size // 2048
    if board.lattice.regular:
        return lambda points: wide
    most = max(len(board.shifts(way, d)) for d in range(len(board.steps[way])))
    return lambda points: wide * (1 + min(most, points.bit_count()) // _FEW_OFFSETS)


def _shifters(
    compiler: UnitCompiler, way: Way, directions: x.Expr
) -> Callable[[Frame], list[Shifter]]:
    shifters = compiler.judge.shifters
    if isinstance(directions, x.Const):
        known = [shifters[way, d] for d in narrow_members(directions.value or 0)]
        return lambda f: known
    code = compiler.code(directions)
    each = [shifters[way, d] for d in range(len(compiler.core.board.directions.labels))]
    return lambda f: [each[d] for d in narrow_members(code(f))]


@compiles(x.Step)
def _step(compiler: UnitCompiler, node: x.Step) -> Code:
    board, way = compiler.core.board, node.way
    point, direction = compiler.code(node.point), compiler.code(node.direction)
    if isinstance(board, FixedBoard):
        steps = board.steps[way]
        return lambda f: None if (d := direction(f)) is None else steps[d].get(point(f))
    step = board.step
    return lambda f: (
        None if (p := point(f)) is None or (d := direction(f)) is None else step(p, way, d)
    )


@compiles(x.Shift)
def _shift(compiler: UnitCompiler, node: x.Shift) -> Code:
    source, shifters = compiler.code(node.points), _shifters(compiler, node.way, node.directions)
    board, nowhere = compiler.core.board, compiler.layout.nowhere
    weigh = _weigher(compiler, node.way)
    metered = not isinstance(board, FixedBoard) or not board.lattice.regular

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
def _rays(compiler: UnitCompiler, node: x.Rays) -> Code:
    source, through = compiler.code(node.points), compiler.code(node.through)
    shifters, weigh = _shifters(compiler, node.way, node.directions), _weigher(compiler, node.way)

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

    return sparse_rays if compiler.layout.sparse else rays


@compiles(x.Spread)
def _spread(compiler: UnitCompiler, node: x.Spread) -> Code:
    board, start, way = compiler.core.board, compiler.code(node.start), node.way
    gates = [(gate.direction, compiler.code(gate.open)) for gate in node.gates]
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
def _between(compiler: UnitCompiler, node: x.Between) -> Code:
    start, end = compiler.code(node.start), compiler.code(node.end)
    measure, cost = getattr(compiler.core.board, node.op), compiler.layout.width // 200

    def between(f: Frame) -> Any:
        if (a := start(f)) is None or (b := end(f)) is None:
            return None
        f[METER].spend(cost)
        return measure(a, b)

    return between


@compiles(x.Coordinate)
def _coordinate(compiler: UnitCompiler, node: x.Coordinate) -> Code:
    point, coordinate, axis = compiler.code(node.point), compiler.core.board.coordinate, node.axis
    return lambda f: None if (p := point(f)) is None else coordinate(p)[axis]


@compiles(x.At)
def _at(compiler: UnitCompiler, node: x.At) -> Code:
    column, row, at = compiler.code(node.x), compiler.code(node.y), compiler.core.board.at
    return lambda f: None if (a := column(f)) is None or (b := row(f)) is None else at(a, b)
