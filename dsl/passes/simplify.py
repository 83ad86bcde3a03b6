"""Rewrites an expression as one that means the same, and is cheaper or easier to narrow.

It works out constants, writes small `let`s out, and turns questions about the piece on a point into
questions about sets of points. It looks at one node at a time, so it finds nothing that takes two
conditions together, such as a contradiction. A node that it does not know keeps its place, with
its operands simplified. Rewrites that copy an operand are capped, as copies of copies would
otherwise let a short file grow without end.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, cast

from attrs import evolve

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.static import NotStatic
from ruleboard.dsl.core.truth import NO, YES, conjuncts, logic, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int
from ruleboard.dsl.core.walk import N, rebuild, walk
from ruleboard.dsl.passes.facts import Facts
from ruleboard.dsl.passes.sets import OCCUPIED, combine, only

_SMALL_VALUE = 60
"""The most nodes in the value of a `let` that is written out."""


def present(node: N) -> N:
    """`node` as it reads while moves are being chosen, when there is no move to look back over."""
    return cast(N, present(node.operand)) if isinstance(node, x.Was) else rebuild(node, present)


def point_read(node: x.Expr) -> x.Expr | None:
    """The point, if `node` is a field of a point's top piece."""
    match node:
        case x.FieldOf(piece=x.Top(place=place)) if place.type == POINT:
            return place
    return None


def _distinct(op: Literal["and", "or"], operands: Iterable[x.Expr]) -> x.Expr:
    whole = logic(op, operands)
    joined = isinstance(whole, x.Logic) and whole.op == op and whole.operands
    return logic(op, dict.fromkeys(joined)) if joined else whole


class Simplifier:
    growth: int
    """The most nodes that a rewrite which copies may give. Each back end has its own."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._done: dict[int, Node] = {}

    def simplify(self, node: N, values: Mapping[int, x.Expr] | None = None) -> N:
        """`node` made simpler, with simplified expressions put in place of some slots."""
        values = values or {}
        result: Any = node
        if isinstance(node, (x.Local, x.Mover)):
            return cast(N, values.get(node.slot, node))
        if id(node) in self._done and values.keys().isdisjoint(self.facts.of(node).free):
            return node
        if isinstance(node, e.Bind) and (test := self._as_test(node)):
            result = self.simplify(test, values)
        elif isinstance(node, x.Let):
            result = self.let(node.local, self.simplify(node.value, values), node.body, values)
        elif not isinstance(node, x.Const):
            result = rebuild(node, lambda child: self.simplify(child, values))
            if isinstance(result, x.Expr) and not self.facts.of(result).pinned:
                result = self.fold(self._rewrite(result))
        if self.facts.origins:
            self.facts.origins.carry(node, result)
        self._done[id(result)] = result
        return cast(N, result)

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
        """A `Let` of a simplified value, written out where that makes little extra work."""
        if self.movable(value, body) and self._worth_copying(local, value, body):
            return self.simplify(body, {**values, local.slot: value})
        body = self.simplify(body, values)
        return x.Let(body.type, local, value, body) if self.facts.uses(body, local) else body

    def _worth_copying(self, local: x.Local, value: x.Expr, body: x.Expr) -> bool:
        traits, room = self.facts.of(value), self.growth - self.facts.of(body).size
        if traits.size == 1:
            return True
        if room < 0 or traits.costly or traits.size > _SMALL_VALUE:
            return False
        return traits.size * sum(node == local for node in walk(body)) <= room

    def movable(self, value: x.Expr, body: x.Expr) -> bool:
        """Whether `value` means the same anywhere inside `body`."""
        inside = self.facts.of(body)
        return not inside.pinned and (self.facts.of(value).static or Part.PAST not in inside.reads)

    def fold(self, node: x.Expr) -> x.Expr:
        """`node`, or its value if it has only one and the budget for constants runs to it."""
        traits = self.facts.of(node)
        if traits.static and not traits.free and not isinstance(node, x.Const):
            with suppress(NotStatic):
                return x.Const(node.type, self.facts.static.value(node))
        return node

    def _rewrite(self, node: x.Expr) -> x.Expr:
        """One node made simpler, given that its operands already are."""
        match node:
            case x.Not():
                return logic("and", conjuncts(negate(node.operand)))
            case x.Logic():
                return _distinct(node.op, node.operands)
            case x.Choose(condition=x.Const(value=holds)):
                return node.then if holds else node.otherwise
            case x.Combine(op="|" | "&" as op):
                return combine(node.type, op, node.operands)
            case x.Combine(operands=(x.Const(value=0) as empty, *_)):
                return empty
            case x.Was() if self.facts.of(node.operand).static:
                return node.operand
            case x.Shift(directions=x.Const(value=0)) | x.Shift(points=x.Const(value=0)):
                return x.Const(POINTS, 0)
            case x.Shift() | x.Rays() if guarded := self._of_one(node, "points"):
                return guarded
            case x.Having(value=x.Const(value=value)):
                shown = {piece[node.field] for piece in self.facts.game.pieces.values}
                if value is None or value not in shown:
                    return x.Const(POINTS, 0)
                return OCCUPIED if len(shown) == 1 else node
            case x.IsNone(operand=x.Top(place=place)) if place.type == POINT:
                return x.Not(BOOL, x.Member(BOOL, place, OCCUPIED))
            case x.FieldOf() if node.type == BOOL and (point := point_read(node)):
                return x.Member(BOOL, point, x.Having(POINTS, node.field, YES))
            case x.Compare(op="==") if node.left.type != BOOL:
                for a, b in ((node.left, node.right), (node.right, node.left)):
                    if isinstance(a, x.FieldOf) and (point := point_read(a)) and not point_read(b):
                        return self.simplify(x.Member(BOOL, point, x.Having(POINTS, a.field, b)))
            case x.Member():
                return self._member(node)
            case x.Some(set=x.Combine(op="&", operands=parts)):
                for part in parts:
                    if (item := only(part)) is not None:
                        rest = combine(part.type, "&", (p for p in parts if p is not part))
                        return self.simplify(x.Member(BOOL, item, rest))
            case x.Some(set=x.Filter() as source) if self.facts.of(source).costly:
                # A search stops at the first member that passes.
                return x.Fold(BOOL, "some", source.local, source.set, source.condition)
        return node

    def _of_one(self, node: x.Shift | x.Rays | x.Fold, operand: str) -> x.Expr | None:
        """Where one point leads if it is in a set, with that test made first.

        A definition that says how all of some pieces move is often asked about one. Each of its
        cases then starts from a single point, and so is a look-up or is skipped.
        """
        points = getattr(node, operand)
        if not isinstance(points, x.Combine) or points.op != "&":
            return None
        for part in points.operands:
            if isinstance(item := only(part), x.Local):
                rest = combine(POINTS, "&", (p for p in points.operands if p is not part))
                led = evolve(node, **{operand: cast(Any, part)})
                test = x.Member(BOOL, item, rest)
                return self.simplify(x.Choose(POINTS, test, led, x.Gather(POINTS, ())))
        return None

    def _member(self, node: x.Member) -> x.Expr:
        """Asks about the one item, so that the set need not be built."""
        item, copies = node.item, self.growth // self.facts.of(node.item).size
        # Two numbers can be equal though no set can hold them.
        fits = not isinstance(item.type, Int) or (
            item.type.low >= 0 and item.type.high < limits.SET_MEMBERS
        )
        match node:
            case x.Member(item=x.Const(value=None)) | x.Member(set=x.Const(value=0)):
                return NO
            case x.Member(set=x.Gather(items=items)) if fits and len(items) <= copies:
                tests = (self.simplify(x.Compare(BOOL, "==", item, other)) for other in items)
                return _distinct("or", tests)
            case x.Member(set=x.Filter() as source) if copies > 1 and self.facts.of(source).costly:
                passes = self.let(source.local, item, source.condition, {})
                return _distinct("and", (self.simplify(x.Member(BOOL, item, source.set)), passes))
        return node
