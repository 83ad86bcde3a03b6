"""Works out expressions that do not depend on the position."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import Board, FixedBoard, Way
from ruleboard.dsl.core.pieces import Pieces
from ruleboard.dsl.core.types import POINTS, Value, blank, members

ARITHMETIC: dict[str, Callable[[int, int], int | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if b else None,
    "%": lambda a, b: a % b if b else None,
    "min": min,
    "max": max,
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
}
_COMBINATIONS: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "&": operator.and_,
    "-": lambda a, b: a & ~b,
}


class NotStatic(Exception):
    """The expression needs the position, an unbound local, an open board's sets, or too long."""


class Static:
    """Evaluates against one board and list of pieces, within one budget of steps for all calls."""

    def __init__(self, board: Board | None, pieces: Pieces | None, steps: int = limits.STEPS):
        self.board, self.pieces, self.steps = board, pieces, steps
        self._bound: dict[int, Value] = {}

    def value(self, node: x.Expr, bound: dict[int, Value] | None = None) -> Value:
        """The value of `node`, given values for its free locals by slot."""
        self._bound = dict(bound or {})
        result: Value = self._of(node)
        return result

    def _spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise NotStatic

    def _each(self, local: x.Local, source: x.Expr) -> Iterator[int]:
        for member in members(self._of(source)):
            self._bound[local.slot] = member
            yield member

    def _of(self, node: x.Expr) -> Any:
        self._spend(1)
        if node.type == POINTS and not isinstance(self.board, FixedBoard):
            raise NotStatic
        of = self._of
        match node:
            case x.Const():
                return node.value
            case x.Local() | x.Mover() if node.slot in self._bound:
                return self._bound[node.slot]
            case x.Let():
                self._bound[node.local.slot] = of(node.value)
                return of(node.body)
            case x.Lookup():
                return node.table.entries.get(tuple(map(of, node.keys)), blank(node.type))
            case x.Not():
                return not of(node.operand)
            case x.Logic():
                return (all if node.op == "and" else any)(map(of, node.operands))
            case x.Choose():
                return of(node.then if of(node.condition) else node.otherwise)
            case x.Compare():
                a, b = of(node.left), of(node.right)
                return a is not None and b is not None and COMPARISONS[node.op](a, b)
            case x.IsNone():
                return of(node.operand) is None
            case x.Arithmetic():
                a, b = of(node.left), of(node.right)
                return None if a is None or b is None else ARITHMETIC[node.op](a, b)
            case x.FieldOf() if self.pieces:
                return self.pieces.read(of(node.piece), node.field)
            case x.WithField() if self.pieces:
                return self.pieces.changed(of(node.piece), node.field, of(node.value))
        return self._of_sets(node)

    def _of_sets(self, node: x.Expr) -> Any:
        of = self._of
        match node:
            case x.Gather():
                return sum({1 << item for item in map(of, node.items) if item is not None})
            case x.Combine():
                return reduce(_COMBINATIONS[node.op], map(of, node.operands))
            case x.Member():
                item = of(node.item)
                return item is not None and item >= 0 and bool(of(node.set) >> item & 1)
            case x.Some():
                return bool(of(node.set))
            case x.Count():
                return of(node.set).bit_count()
            case x.First():
                mask, start = of(node.set), (of(node.start) if node.start else 0) or 0
                return next(members(mask >> start << start or mask), None)
            case x.Filter():
                return sum(1 << m for m in self._each(node.local, node.set) if of(node.condition))
            case x.Fold():
                values = (of(node.body) for _ in self._each(node.local, node.set))
                if node.op in ("some", "every"):
                    return (any if node.op == "some" else all)(values)
                known = [value for value in values if value is not None]
                if node.op in ("min", "max"):
                    return (min if node.op == "min" else max)(known, default=None)
                return sum(known) if node.op == "sum" else reduce(operator.or_, known, 0)
        return self._of_board(node)

    def _of_board(self, node: x.Expr) -> Any:
        of, board = self._of, self.board
        if board is None:
            raise NotStatic
        match node:
            case x.Step():
                a, b = of(node.point), of(node.direction)
                return None if a is None or b is None else board.step(a, node.way, b)
            case x.Between():
                a, b = of(node.start), of(node.end)
                self._spend(board.size // 50 if isinstance(board, FixedBoard) else 0)
                return None if a is None or b is None else getattr(board, node.op)(a, b)
            case x.Coordinate():
                a = of(node.point)
                return None if a is None else board.coordinate(a)[node.axis]
            case x.At():
                a, b = of(node.x), of(node.y)
                return None if a is None or b is None else board.at(a, b)
            case x.Shift():
                points, ways = of(node.points), members(of(node.directions))
                return reduce(operator.or_, (self._shift(points, node.way, d) for d in ways), 0)
            case x.Rays():
                points, through, found = of(node.points), of(node.through), 0
                for direction in members(of(node.directions)):
                    front, seen = points, 0
                    while front := self._shift(front, node.way, direction) & ~seen:
                        seen |= front
                        front &= through
                    found |= seen
                return found
            case x.Spread():
                gates = [(gate.direction, of(gate.open)) for gate in node.gates]
                found, before = of(node.start), 0
                while found != before:
                    before = found
                    for direction, open_ in gates:
                        found |= self._shift(found & open_, node.way, direction)
                return found
        raise NotStatic

    def _shift(self, points: int, way: Way, direction: int) -> int:
        assert isinstance(self.board, FixedBoard)
        shifts = self.board.shifts(way, direction)
        self._spend(1 + len(shifts))
        found = 0
        for offset, mask in shifts:
            found |= (points & mask) << offset if offset > 0 else (points & mask) >> -offset
        return found
