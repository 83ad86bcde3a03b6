"""Partial evaluation: rewrites an expression as one that means the same and costs less."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from typing import Literal

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.static import NotStatic
from ruleboard.dsl.core.truth import NO, YES
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, SetOf, Type, blank, members
from ruleboard.dsl.core.walk import N, rebuild, walk
from ruleboard.interpreter.native.facts import Facts, Slide, slot

OCCUPIED = x.Occupied(POINTS)
_UNROLLED_MEMBERS, _UNROLLED_NODES, _INLINED_NODES = 8, 600, 60


def conjuncts(condition: x.Expr) -> tuple[x.Expr, ...]:
    if isinstance(condition, x.Logic) and condition.op == "and":
        return condition.operands
    return () if condition == YES else (condition,)


def negate(condition: x.Expr) -> x.Expr:
    match condition:
        case x.Const():
            return NO if condition.value else YES
        case x.Not():
            return condition.operand
        case x.Logic(op="or"):
            return logic("and", map(negate, condition.operands))
    return x.Not(BOOL, condition)


def logic(op: Literal["and", "or"], operands: Iterable[x.Expr]) -> x.Expr:
    kept: list[x.Expr] = []
    for operand in operands:
        nested = operand.operands if isinstance(operand, x.Logic) and operand.op == op else None
        for item in nested or (operand,):
            if isinstance(item, x.Const):
                if bool(item.value) == (op == "or"):
                    return item
            elif item not in kept:
                kept.append(item)
    if len(kept) > 1:
        return x.Logic(BOOL, op, tuple(kept))
    return kept[0] if kept else YES if op == "and" else NO


def replace(node: N, old: x.Expr, new: x.Expr) -> N:
    if node == old:
        return new  # type: ignore[return-value]
    return rebuild(node, lambda child: replace(child, old, new))


def has_pieces(points: x.Expr) -> bool:
    """Whether every point of a set is sure to be occupied."""
    if isinstance(points, x.Combine) and points.op != "|":
        return any(map(has_pieces, points.operands[: 1 if points.op == "-" else None]))
    return isinstance(points, x.Having | x.Occupied)


def combine(type_: Type, op: Literal["|", "&"], operands: Iterable[x.Expr]) -> x.Expr:
    kept: list[x.Expr] = []
    masks: list[int] = []
    for operand in operands:
        nested = operand.operands if isinstance(operand, x.Combine) and operand.op == op else None
        for item in nested or (operand,):
            if isinstance(item, x.Const):
                masks.append(item.value or 0)
            elif item not in kept:
                kept.append(item)
    if op == "&" and any(has_pieces(item) for item in kept if item != OCCUPIED):
        kept = [item for item in kept if item != OCCUPIED]
    mask = reduce(operator.or_ if op == "|" else operator.and_, masks) if masks else None
    if not kept or (op == "&" and mask == 0):
        return x.Const(type_, mask or 0)
    if mask:
        kept.append(x.Const(type_, mask))
    return kept[0] if len(kept) == 1 else x.Combine(type_, op, tuple(kept))


def only(node: x.Expr) -> x.Expr | None:
    """The item of a set that is written as one item."""
    return node.items[0] if isinstance(node, x.Gather) and len(node.items) == 1 else None


class Simplifier:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._done: dict[int, object] = {}

    def simplify(self, node: N, values: Mapping[int, x.Expr] | None = None) -> N:
        """`node` made simpler, with simplified expressions put in place of some slots."""
        values = values or {}
        if isinstance(node, x.Local | x.Mover):
            return values.get(slot(node), node)  # type: ignore[return-value]
        if id(node) in self._done and values.keys().isdisjoint(self.facts.of(node).free):
            return node
        if isinstance(node, e.Bind) and (test := self._as_test(node)):
            return self.simplify(test, values)  # type: ignore[return-value]
        if isinstance(node, x.Let):
            result = self.let(node.local, self.simplify(node.value, values), node.body, values)
        else:
            result = rebuild(node, lambda child: self.simplify(child, values))  # type: ignore[assignment]
            if isinstance(result, x.Expr):
                result = self._fold(self._rewrite(result))
        self._done[id(result)] = result
        return result  # type: ignore[return-value]

    def _as_test(self, bind: e.Bind) -> e.If | None:
        """A `let` that only one condition uses, moved into that condition."""
        match bind.body:
            case (e.If() as test,):
                if not any(self.facts.uses(n, bind.local) for n in test.then + test.otherwise):
                    condition = x.Let(BOOL, bind.local, bind.value, test.condition)
                    return e.If(condition, test.then, test.otherwise)
        return None

    def let(
        self, local: x.Local, value: x.Expr, body: x.Expr, values: Mapping[int, x.Expr]
    ) -> x.Expr:
        traits = self.facts.of(value)
        cheap = traits.size <= _INLINED_NODES and not traits.costly
        if (cheap or self._only_touched(local, value, body)) and self.movable(value, body):
            return self.simplify(body, {**values, local.slot: value})
        body = self.simplify(body, values)
        return x.Let(body.type, local, value, body) if self.facts.uses(body, local) else body

    def _only_touched(self, local: x.Local, value: x.Expr, body: x.Expr) -> bool:
        """Whether `value` is a flood, of which `body` asks only whether it meets other sets."""
        if not isinstance(value, x.Spread):
            return False
        tests = (node.set for node in walk(body) if isinstance(node, x.Some))
        asked = sum(test.operands.count(local) for test in tests if isinstance(test, x.Combine))
        return asked == sum(node == local for node in walk(body))

    def movable(self, value: x.Expr, body: x.Expr) -> bool:
        """Whether `value` means the same anywhere inside `body`."""
        return self.facts.of(value).static or x.Was not in self.facts.of(body).kinds

    def _fold(self, node: x.Expr) -> x.Expr:
        traits = self.facts.of(node)
        if traits.static and not traits.free and not isinstance(node, x.Const):
            with suppress(NotStatic):
                return x.Const(node.type, self.facts.static.value(node))
        return node

    def _rewrite(self, node: x.Expr) -> x.Expr:
        again = self.simplify
        match node:
            case x.Not():
                return negate(node.operand)
            case x.Logic():
                return logic(node.op, node.operands)
            case x.Choose(condition=x.Const(value=holds)):
                return node.then if holds else node.otherwise
            case x.Combine(op="|" | "&" as op):
                return combine(node.type, op, node.operands)
            case x.Combine(operands=(x.Const(value=0) as empty, *_)):
                return empty
            case x.Was() if self.facts.of(node.operand).static:
                return node.operand
            case Slide(offset=0):
                return node.set
            case x.Shift(directions=x.Const(value=0)) | x.Shift(points=x.Const(value=0)):
                return x.Const(POINTS, 0)
            case x.Having(value=x.Const(value=value)):
                shown = {piece[node.field] for piece in self.facts.game.pieces.values}
                if value is None or value not in shown:
                    return x.Const(POINTS, 0)
                return OCCUPIED if len(shown) == 1 else node
            case x.IsNone(operand=x.Top(place=place)) if place.type == POINT:
                return x.Not(BOOL, x.Member(BOOL, place, OCCUPIED))
            case x.FieldOf(piece=x.Top(place=place)) if (place.type, node.type) == (POINT, BOOL):
                return x.Member(BOOL, place, x.Having(POINTS, node.field, YES))
            case x.Compare(op="==") if node.left.type != BOOL:
                for a, b in ((node.left, node.right), (node.right, node.left)):
                    if (point := self.point_read(a)) is not None and self.point_read(b) is None:
                        assert isinstance(a, x.FieldOf)
                        return again(x.Member(BOOL, point, x.Having(POINTS, a.field, b)))
            case x.Member(item=x.Const(value=None)) | x.Member(set=x.Const(value=0)):
                return NO
            case x.Member(set=x.Gather(items=items)):
                return logic("or", (again(x.Compare(BOOL, "==", node.item, i)) for i in items))
            case x.Member(set=x.Filter() as source) if self.facts.of(source).costly:
                holds_ = self.let(source.local, node.item, source.condition, {})
                return logic("and", (again(x.Member(BOOL, node.item, source.set)), holds_))
            case x.Some(set=x.Combine(op="&", operands=parts)):
                for part in parts:
                    if (item := only(part)) is not None:
                        rest = combine(part.type, "&", (p for p in parts if p is not part))
                        return again(x.Member(BOOL, item, rest))
            case x.Some(set=x.Filter() as source) if self.facts.of(source).costly:
                return x.Fold(BOOL, "some", source.local, source.set, source.condition)
            case x.Fold(op="some" | "every" | "union") | x.Filter():
                return self._loop(node)
        return node

    def point_read(self, node: x.Expr) -> x.Expr | None:
        """The point, if `node` is a field of a point's top piece."""
        match node:
            case x.FieldOf(piece=x.Top(place=place)) if place.type == POINT:
                return place
        return None

    def _loop(self, node: x.Fold | x.Filter) -> x.Expr:
        """Writes out a loop over a few known values."""
        body = node.body if isinstance(node, x.Fold) else node.condition
        if not isinstance(node.set, x.Const) or self.facts.of(node).static:
            return node
        known = [x.Const(node.local.type, member) for member in members(node.set.value or 0)]
        nodes = len(known) * self.facts.of(body).size
        if len(known) > _UNROLLED_MEMBERS or nodes > _UNROLLED_NODES:
            return node
        parts = [self.simplify(body, {node.local.slot: member}) for member in known]
        if isinstance(node, x.Filter):
            empty = x.Const(node.type, blank(node.type))
            parts = [
                self.simplify(x.Choose(node.type, part, x.Gather(node.type, (member,)), empty))
                for part, member in zip(parts, known, strict=True)
            ]
        if isinstance(node.type, SetOf):
            return combine(node.type, "|", parts)
        assert isinstance(node, x.Fold)
        return logic("or" if node.op == "some" else "and", parts)
