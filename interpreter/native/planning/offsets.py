"""Narrowing as it suits machine code, where a shift and a mask cost next to nothing.

A step on a grid adds a constant to a point. So a relation between points, however it is written, is
tabulated and split by offset: for each, the points that have it, and one `Slide` of a whole set.
That gives up when there are many offsets, as on a graph or for a mirror image, or when the table
would take too long to fill. The test then stays in a loop, which is written out if it is short.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.static import NotStatic
from ruleboard.dsl.core.truth import logic, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Enum, Int, SetOf, Value, members
from ruleboard.dsl.core.walk import children, replace, walk
from ruleboard.dsl.passes.narrowing import MOST_ADDED, Narrower
from ruleboard.dsl.passes.sets import combine
from ruleboard.dsl.passes.simplify import point_read
from ruleboard.interpreter.native.planning.tabulating import Slide, Tabulator

_OFFSETS = 16
"""The most offsets into which a relation between points is split."""
_CASES = 9
_UNROLLED_MEMBERS, _UNROLLED_NODES = 8, 600


def moved(point: x.Expr, offset: int, among: int) -> x.Expr:
    """`point` plus an offset, for a point of the set `among`."""
    table = x.LookupTable("moved", {(member,): member + offset for member in members(among)})
    return x.Lookup(POINT, table, (point,))


class OffsetNarrower(Narrower):
    facts: Tabulator
    growth, effort = 5_000, 20_000

    def tabulates(self, local: x.Local, test: x.Expr) -> bool:
        return self.facts.affordable(test)

    def repays(self, found: x.Expr, test: x.Expr) -> bool:
        # A table that there turns out to be no time to fill is left as a loop over the whole board.
        return super().repays(found, test) and self.facts.can_fill_all(found, test)

    def _worth_copying(self, local: x.Local, value: x.Expr, body: x.Expr) -> bool:
        # A flood of which it is only asked what it meets is never made: see `codegen/floods.py`.
        if not isinstance(value, x.Spread):
            return super()._worth_copying(local, value, body)
        tests = (node.set for node in walk(body) if isinstance(node, x.Some))
        asked = sum(test.operands.count(local) for test in tests if isinstance(test, x.Combine))
        only_asked = asked == sum(node == local for node in walk(body))
        return only_asked or super()._worth_copying(local, value, body)

    def _loop(self, node: x.Fold | x.Filter) -> x.Expr:
        if self.facts.affordable(node):
            return node
        if isinstance(node, x.Fold) and node.op == "union":
            on_board = node.type == node.set.type == POINTS
            found = self._of_one(node, "set") if on_board else None
            return found or self._union(node) or self._unrolled(node, node.local)
        found = super()._loop(node)
        if isinstance(found, x.Not):
            return self.simplify(negate(self._unrolled(found.operand, node.local)))
        return self._unrolled(found, node.local)

    def _unrolled(self, node: x.Expr, local: x.Local) -> x.Expr:
        """`node` written out, if it is a loop of `local` over a few known values."""
        match node:
            case x.Filter(condition=body) | x.Fold(op="some" | "union", body=body) if (
                node.local == local and not self.facts.of(node).static
            ):
                mask = node.set.value if isinstance(node.set, x.Const) else None
            case _:
                return node
        known = [x.Const(local.type, member) for member in members(mask or 0)]
        nodes = len(known) * self.facts.of(body).size
        if mask is None or len(known) > _UNROLLED_MEMBERS or nodes > _UNROLLED_NODES:
            return node
        parts = [self.simplify(body, {local.slot: member}) for member in known]
        if isinstance(node, x.Filter):
            empty = x.Const(node.type, 0)
            parts = [
                self.simplify(x.Choose(node.type, part, x.Gather(node.type, (member,)), empty))
                for part, member in zip(parts, known, strict=True)
            ]
        return (
            combine(node.type, "|", parts) if isinstance(node.type, SetOf) else logic("or", parts)
        )

    def limit(self, source: x.Expr) -> int:
        """A constant that holds every member that a set can ever have."""
        bound = self._ceiling(source, frozenset({x.Mover.slot}))
        everything = self.facts.universe(source.type)
        found = 0
        try:
            for mover in (*self.facts.span(self.facts.game.players), None):
                found |= self.facts.static.value(bound, {x.Mover.slot: mover}) or 0
        except NotStatic:
            return everything
        return found & everything

    def _ceiling(self, node: x.Expr, slots: frozenset[int]) -> x.Expr:
        """A static set, in terms of these slots, that always holds all of `node`."""
        traits = self.facts.of(node)
        if traits.static and slots.issuperset(traits.free):
            return node
        everything = x.Const(node.type, self.facts.universe(node.type))

        def over(inner: x.Expr) -> x.Expr:
            return self._ceiling(inner, slots)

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

    def leading(self, local: x.Local, starts: x.Expr, ends: x.Expr) -> x.Expr:
        """`starts`, without the points from which `ends` is empty in every position."""
        reach = x.Some(BOOL, self._ceiling(ends, frozenset({local.slot, x.Mover.slot})))
        if local.type != POINT or not self.facts.affordable(reach):
            return starts
        board = x.Const(POINTS, self.facts.board.points)
        return combine(POINTS, "&", (starts, self.fold(x.Filter(POINTS, local, board, reach))))

    def offsets(self, local: x.Local, within: int, related: x.Expr) -> dict[int, int] | None:
        """How far a point, or a member of a set of points, can be from `local`: each offset, with
        the values of `local` that can have it. None when there are too many."""
        if related.type == POINTS:
            related = self._ceiling(related, frozenset({local.slot, x.Mover.slot}))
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

    def _solve_otherwise(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        match test:
            case x.Member() if test.item.type == POINT and not self.facts.uses(test.set, local):
                if (offsets := self.offsets(local, within, test.item)) is not None:
                    return self._pull_back(local, test, offsets)
            case x.Compare(op="==") if isinstance(test.left.type, Enum | Int):
                for varying, steady in ((test.left, test.right), (test.right, test.left)):
                    if len(self.facts.of(varying).free) < 2 or self.facts.uses(steady, local):
                        continue
                    if found := self.facts.inverse(varying, local, within, steady):
                        return found
        return super()._solve_otherwise(local, test, within)

    def _pull_back(self, local: x.Local, test: x.Member, offsets: dict[int, int]) -> x.Expr:
        """Slides the set back by each offset, on to the points whose item has that offset."""
        parts = []
        for offset, starts in offsets.items():
            mask: x.Expr = x.Const(POINTS, starts)
            # The offset can also depend on another local, as `forward` does on the mover.
            if len(self.facts.of(test.item).free) > 1:
                same = x.Compare(BOOL, "==", test.item, moved(local, offset, starts))
                mask = self.fold(x.Filter(POINTS, local, mask, same))
            parts.append(combine(POINTS, "&", (self._slide(test.set, -offset), mask)))
        return combine(POINTS, "|", parts)

    def _slide(self, points: x.Expr, offset: int) -> x.Expr:
        return self.simplify(Slide(POINTS, points, offset) if offset else points)

    def _restated(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        plainer = super()._restated(local, test, within) or self._by_offset(local, test, within)
        return plainer or self._by_case(local, test, within)

    def _by_offset(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        """A question about a set near `local`, as one about each point that could be in it."""
        match test:
            case x.Member(set=x.Shift(directions=x.Const(value=ways)) as source) if (
                self.facts.uses(source, local) and not self.facts.of(source).static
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

    def _by_case(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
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

    def _parts(self, local: x.Local, node: Node) -> Iterator[x.Expr]:
        """The largest parts that are static in `local`, or that read a piece's field."""
        for child in children(node):
            if not self.facts.uses(child, local):
                continue
            if not isinstance(child, x.Expr):
                return
            if self.facts.affordable(child) or point_read(child) is not None:
                if child.type not in (POINT, POINTS):
                    yield child
            elif not isinstance(child, x.Was):
                yield from self._parts(local, child)

    def _few_values(self, local: x.Local, part: x.Expr, within: int) -> list[Value] | None:
        if isinstance(part, x.FieldOf) and point_read(part) is not None:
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
            if (found := self.solve(node.local, test, starts)) is None:
                return None
            sources = self.meet(POINTS, (node.set, found, x.Const(POINTS, starts)))
            parts.append(self._slide(sources, offset))
        whole = self.simplify(combine(POINTS, "|", parts))
        return whole if self.facts.of(whole).size <= MOST_ADDED else None
