"""Turns a test of one member at a time into shifts and masks of whole sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.static import NotStatic
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Type, Value, members
from ruleboard.dsl.core.walk import children
from ruleboard.interpreter.native.facts import MOVER, Slide, set_of
from ruleboard.interpreter.native.simplify import (
    Simplifier,
    combine,
    conjuncts,
    logic,
    negate,
    replace,
)

_OFFSETS = 16
"""The most offsets into which a relation between points is split."""
_CASES = 9
_NODES = 500
_EFFORT = 20_000


def moved(point: x.Expr, offset: int, among: int) -> x.Expr:
    """`point` plus an offset, for a point of the set `among`."""
    table = x.LookupTable("moved", {(member,): member + offset for member in members(among)})
    return x.Lookup(POINT, table, (point,))


class Optimiser(Simplifier):
    """A simplifier that also takes loops apart."""

    _effort = _EFFORT

    def _loop(self, node: x.Fold | x.Filter) -> x.Expr:
        if self.facts.affordable(node):
            return node
        local = node.local
        if isinstance(node, x.Filter):
            result = self.narrow(local, node.set, node.condition)
            return super()._loop(result) if self._loops_over(result, local) else result  # type: ignore[arg-type]
        if node.op == "union":
            return self._union(node) or super()._loop(node)
        found = self.narrow(local, node.set, node.body if node.op == "some" else negate(node.body))
        if isinstance(found, x.Filter) and self._loops_over(found, local):
            some = super()._loop(x.Fold(BOOL, "some", local, found.set, found.condition))
        else:
            some = self.simplify(x.Some(BOOL, found))
        return some if node.op == "some" else negate(some)

    def _loops_over(self, node: x.Expr, local: x.Local) -> bool:
        return isinstance(node, x.Filter) and node.local == local

    def narrow(self, local: x.Local, source: x.Expr, condition: x.Expr) -> x.Expr:
        """The members of `source` that meet a condition, looping only over what it must."""
        within = self.limit(source)
        parts, rest = [source], []
        for test in conjuncts(condition):
            found = self.exact(local, test, within)
            if found is None or self.facts.of(found).size > _NODES:
                rest.append(test)
            else:
                parts.append(found)
        whole = self.meet(source.type, parts)
        if not rest or whole == x.Const(whole.type, 0):
            return whole
        rest.sort(key=lambda test: self.facts.of(test).costly)
        return x.Filter(source.type, local, whole, logic("and", rest))

    def meet(self, type_: Type, parts: Iterable[x.Expr]) -> x.Expr:
        """An intersection, with the parts that depend on the mover alone in one table."""
        whole = combine(type_, "&", parts)
        if not isinstance(whole, x.Combine) or whole.op != "&":
            return whole
        fixed = [p for p in whole.operands if self.facts.of(p).by_mover]
        if len(fixed) in (0, 1, len(whole.operands)):
            return whole
        rest = (part for part in whole.operands if not self.facts.of(part).by_mover)
        return x.Combine(type_, "&", (*rest, x.Combine(type_, "&", tuple(fixed))))

    def limit(self, set_: x.Expr) -> int:
        """A constant that holds every member that a set can ever have."""
        bound = self.ceiling(set_, frozenset({MOVER}))
        everything = self.facts.universe(set_.type)
        found = 0
        try:
            for mover in (*self.facts.span(self.facts.game.players), None):
                found |= self.facts.static.value(bound, {MOVER: mover}) or 0
        except NotStatic:
            return everything
        return found & everything

    def ceiling(self, node: x.Expr, slots: frozenset[int]) -> x.Expr:
        """A static set, in terms of these slots, that always holds all of `node`."""
        traits = self.facts.of(node)
        if traits.static and slots.issuperset(traits.free):
            return node
        everything = x.Const(node.type, self.facts.universe(node.type))

        def over(inner: x.Expr) -> x.Expr:
            return self.ceiling(inner, slots)

        match node:
            case x.Combine(op="|" | "&" as op):
                return combine(node.type, op, map(over, node.operands))
            case x.Combine():
                return over(node.operands[0])
            case x.Filter():
                return over(node.set)
            case x.Let():
                return over(node.body)
            case x.Choose():
                return combine(node.type, "|", (over(node.then), over(node.otherwise)))
            case x.Shift():
                return x.Shift(POINTS, node.way, over(node.points), over(node.directions))
            case x.Rays():
                points, directions = over(node.points), over(node.directions)
                return x.Rays(POINTS, node.way, points, directions, everything)
        return everything

    def offsets(self, local: x.Local, within: int, related: x.Expr) -> dict[int, int] | None:
        """How far a point, or a member of a set of points, can be from `local`: each offset, with
        the values of `local` that can have it. None when there are too many."""
        if related.type == POINTS:
            related = self.ceiling(related, frozenset({local.slot, MOVER}))
        if local.type != POINT or not self.facts.affordable(related):
            return None
        found: dict[int, int] = {}
        with suppress(NotStatic):
            for start, value in self.facts.cases(related, local, within):
                ends = value if related.type == POINTS else 0 if value is None else 1 << value
                for end in members(ends or 0):
                    found[end - start] = found.get(end - start, 0) | 1 << start
                if len(found) > _OFFSETS:
                    return None
            return found
        return None

    def exact(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        """A set, made without a loop, that holds a member of `within` just when it passes."""
        self._effort -= 1
        facts, type_ = self.facts, set_of(local.type)
        everything = x.Const(type_, within)
        if not facts.uses(test, local):
            return self.simplify(x.Choose(type_, test, everything, x.Const(type_, 0)))
        if isinstance(test, x.Member) and test.item == local and not facts.uses(test.set, local):
            return test.set
        if facts.affordable(test):
            return self._mask(local, test, within)
        if self._effort < 0:
            return None
        match test:
            case x.Not():
                found = self.exact(local, test.operand, within)
                return found and self.simplify(x.Combine(type_, "-", (everything, found)))
            case x.Logic():
                parts = []
                for operand in test.operands:
                    if (found := self.exact(local, operand, within)) is None:
                        return None
                    parts.append(found)
                return self.meet(type_, parts) if test.op == "and" else combine(type_, "|", parts)
            case x.Let() if not facts.uses(test.value, local):
                found = self.exact(local, test.body, within)
                return found and x.Let(type_, test.local, test.value, found)
            case x.Was():
                found = self.exact(local, test.operand, within)
                return found and x.Was(type_, found)
            case x.Compare(op="==") if test.left.type == POINT:
                for a, b in ((test.left, test.right), (test.right, test.left)):
                    if not facts.uses(b, local):
                        return self.exact(local, x.Member(BOOL, a, x.Gather(POINTS, (b,))), within)
            case x.Member() if test.item.type == POINT and not facts.uses(test.set, local):
                if (offsets := self.offsets(local, within, test.item)) is not None:
                    return self._pull_back(local, test, offsets)
        plainer = self._expand(local, test, within) or self._split(local, test, within)
        return plainer and self.exact(local, self.simplify(plainer), within)

    def _mask(self, local: x.Local, test: x.Expr, within: int) -> x.Expr:
        type_ = set_of(local.type)
        return self._fold(x.Filter(type_, local, x.Const(type_, within), test))

    def _pull_back(self, local: x.Local, test: x.Member, offsets: dict[int, int]) -> x.Expr:
        parts = []
        for offset, starts in offsets.items():
            mask: x.Expr = x.Const(POINTS, starts)
            if len(self.facts.of(test.item).free) > 1:
                same = x.Compare(BOOL, "==", test.item, moved(local, offset, starts))
                mask = self._mask(local, same, starts)
            slid = self.simplify(Slide(POINTS, test.set, -offset))
            parts.append(combine(POINTS, "&", (slid, mask)))
        return combine(POINTS, "|", parts)

    def _expand(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        """`test` in terms of smaller tests."""
        uses = self.facts.uses
        match test:
            case x.Let() if self.movable(test.value, test.body):
                return self.simplify(test.body, {test.local.slot: test.value})
            case x.Choose():
                yes = logic("and", (test.condition, test.then))
                return logic("or", (yes, logic("and", (negate(test.condition), test.otherwise))))
            case x.Member(set=x.Combine(op=op, operands=operands)) if uses(test.set, local):
                head, *rest = (x.Member(BOOL, test.item, operand) for operand in operands)
                others = map(negate, rest) if op == "-" else rest
                return logic("or" if op == "|" else "and", (head, *others))
            case x.Member(set=x.Choose() as source) if uses(source, local):
                sides = (x.Member(BOOL, test.item, s) for s in (source.then, source.otherwise))
                return x.Choose(BOOL, source.condition, *sides)
            case x.Member(set=x.Shift(directions=x.Const(value=ways)) as source) if (
                uses(source, local) and not self.facts.of(source).static
            ):
                steps = self.facts.board.steps[source.way]
                tables = (
                    x.LookupTable("back", {(end,): start for start, end in steps[way].items()})
                    for way in members(ways or 0)
                )
                behind = (x.Lookup(POINT, table, (test.item,)) for table in tables)
                return logic("or", (x.Member(BOOL, point, source.points) for point in behind))
            case x.Some(set=source) | x.Fold(op="some", set=source) if source.type == POINTS:
                if (offsets := self.offsets(local, within, source)) is None:
                    return None
                tests = []
                for offset, starts in offsets.items():
                    point = moved(local, offset, starts)
                    found: x.Expr = x.Member(BOOL, point, source)
                    if isinstance(test, x.Fold):
                        found = logic("and", (found, x.Let(BOOL, test.local, point, test.body)))
                    tests.append(found)
                return logic("or", tests)
        return None

    def _split(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        """`test` as one case for each value of a part of it that has few."""
        outside = self.facts.of(test).free.keys()
        for part in self._parts(local, test):
            if not self.facts.of(part).free.keys() <= outside:
                continue
            if (values := self._few_values(local, part, within)) is None:
                continue
            cases = [x.Const(part.type, value) for value in values if value is not None]
            known: list[x.Expr] = [x.Compare(BOOL, "==", part, case) for case in cases]
            if None in values:
                cases.append(x.Const(part.type, None))
                known.append(negate(logic("or", known)))
            results = (replace(test, part, case) for case in cases)
            return logic("or", (logic("and", pair) for pair in zip(known, results, strict=True)))
        return None

    def _parts(self, local: x.Local, node: x.Expr | x.Offer | x.Gate) -> Iterator[x.Expr]:
        """The largest parts that are static in `local`, or that read a piece's field."""
        for child in children(node):
            assert isinstance(child, x.Expr | x.Offer | x.Gate)
            if not self.facts.uses(child, local):
                continue
            if not isinstance(child, x.Expr):
                return
            if self.facts.affordable(child) or self.point_read(child) is not None:
                if child.type not in (POINT, POINTS):
                    yield child
            elif not isinstance(child, x.Was):
                yield from self._parts(local, child)

    def _few_values(self, local: x.Local, part: x.Expr, within: int) -> list[Value] | None:
        if isinstance(part, x.FieldOf) and self.point_read(part) is not None:
            values = {None, *(piece[part.field] for piece in self.facts.game.pieces.values)}
        else:
            try:
                values = {value for _, value in self.facts.cases(part, local, within)}
            except NotStatic:
                return None
        return sorted(values, key=lambda v: (v is None, v)) if len(values) <= _CASES else None

    def _union(self, node: x.Fold) -> x.Expr | None:
        """The union of a set's neighbourhoods, as shifts."""
        if node.type != POINTS or self.facts.board.size > 256:
            return None
        if (offsets := self.offsets(node.local, self.limit(node.set), node.body)) is None:
            return None
        parts = []
        for offset, starts in offsets.items():
            test = self.simplify(x.Member(BOOL, moved(node.local, offset, starts), node.body))
            if (found := self.exact(node.local, test, starts)) is None:
                return None
            sources = self.meet(POINTS, (node.set, found, x.Const(POINTS, starts)))
            parts.append(Slide(POINTS, sources, offset))
        whole = self.simplify(combine(POINTS, "|", parts))
        return whole if self.facts.of(whole).size <= _NODES else None
