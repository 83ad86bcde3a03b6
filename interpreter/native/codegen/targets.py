"""Machine code that asks whether one point is reached, by looking outward from that point.

`some prize & (rays(hunters) | next(others))` would follow every line of every hunter. But the prize
is often a single point, and every step can be taken backward. So one look-up says whether any
hunter is even in line with it, and only then is a ray followed.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, opposite
from ruleboard.dsl.core.types import POINTS, members
from ruleboard.interpreter.native.codegen import bitsets, floods, geometry
from ruleboard.interpreter.native.codegen.ir import BIT, Val, bits

SetWriter = Callable[[x.Expr], Val]
_MOST_POINTS = 256
"""Beyond this, the tables would take longer to make than they save."""


def _terms(node: x.Expr) -> tuple[x.Expr, ...]:
    return node.operands if isinstance(node, x.Combine) and node.op == "|" else (node,)


def meets(board: FixedBoard, node: x.Expr, write: SetWriter) -> Val | None:
    """Whether an intersection has a member, if one of its parts is a union that has rays in it."""
    parts = list(floods.factors(node))
    unions = [p for p in parts if _terms(p)[1:] and any(isinstance(t, x.Rays) for t in _terms(p))]
    if node.type != POINTS or len(unions) != 1 or len(parts) < 2 or board.size > _MOST_POINTS:
        return None
    targets = reduce(operator.and_, (write(part) for part in parts if part is not unions[0]))
    f, found = targets.f, targets.f.cell(targets.f.const(0, BIT))
    alone = bitsets.count(targets).eq(1) & bitsets.some(targets & board.points)
    with f.when(alone):
        point = bitsets.first(targets)
        tests = (_reaches(board, term, point, targets, write) for term in _terms(unions[0]))
        found.set(reduce(operator.or_, tests))
    with f.when(~alone):
        found.set(bitsets.some(targets & write(unions[0])))
    return found.get()


def _reaches(board: FixedBoard, node: x.Expr, point: Val, target: Val, write: SetWriter) -> Val:
    if not isinstance(node, x.Shift | x.Rays) or not isinstance(node.directions, x.Const):
        return bitsets.some(target & write(node))
    f, way, size = point.f, node.way, bits(target.type) // 8
    back = [opposite(direction) for direction in members(node.directions.value or 0)]

    def in_line(start: int) -> set[int | None]:
        if isinstance(node, x.Shift):
            return {board.step(start, way, direction) for direction in back}
        # A ray round a ring comes back to its own start.
        return {start, *(end for direction in back for end in board.ray(start, way, direction))}

    masks = [sum(1 << p for p in in_line(start) if p is not None) for start in range(board.size)]
    near = f.table(masks, size).at(point * size).load(target.type) & write(node.points)
    if isinstance(node, x.Shift):
        return bitsets.some(near)
    found, ways = f.cell(f.const(0, BIT)), dict.fromkeys(back, f.const(1, BIT))
    with f.when(bitsets.some(near)):
        seen = geometry.rays_from(board, way, ways, point, write(node.through))
        found.set(bitsets.some(seen & near))
    return found.get()
