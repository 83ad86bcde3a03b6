"""Makes sets, and tells from how one is written what it is sure to hold."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Literal

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import POINTS, Enum, Int, Point, SetOf, Type

OCCUPIED = x.Occupied(POINTS)


def set_of(type_: Type) -> SetOf:
    assert isinstance(type_, Int | Enum | Point)
    return SetOf(type_)


def only(node: x.Expr) -> x.Expr | None:
    """The item of a set that is written as one item."""
    return node.items[0] if isinstance(node, x.Gather) and len(node.items) == 1 else None


def combine(type_: Type, op: Literal["|", "&"], operands: Iterable[x.Expr]) -> x.Expr:
    """A union or intersection with no nesting, no operand twice, and its constants as one."""
    flat: list[x.Expr] = []
    for operand in operands:
        nested = isinstance(operand, x.Combine) and operand.op == op and operand.operands
        flat += nested or (operand,)
    masks = [item.value or 0 for item in flat if isinstance(item, x.Const)]
    kept = [item for item in dict.fromkeys(flat) if not isinstance(item, x.Const)]
    if op == "&" and any(surely(item, full=True) for item in kept if item != OCCUPIED):
        kept = [item for item in kept if item != OCCUPIED]
    mask = reduce(operator.or_ if op == "|" else operator.and_, masks) if masks else None
    if not kept or (op == "&" and mask == 0):
        return x.Const(type_, mask or 0)
    if mask:
        kept.append(x.Const(type_, mask))
    return kept[0] if len(kept) == 1 else x.Combine(type_, op, tuple(kept))


def surely(points: x.Expr, *, full: bool) -> bool:
    """Whether every point of a set is sure to be occupied or, if not `full`, to be empty."""
    match points:
        case x.Occupied() | x.Having():
            return full
        case x.Gather(items=()) | x.Const(value=0):
            return True
        case x.Filter():
            return surely(points.set, full=full)
        case x.Choose():
            return surely(points.then, full=full) and surely(points.otherwise, full=full)
        case x.Combine(op="-", operands=(first, *others)):
            return (not full and OCCUPIED in others) or surely(first, full=full)
        case x.Combine():
            parts = (surely(operand, full=full) for operand in points.operands)
            return any(parts) if points.op == "&" else all(parts)
    return False
