"""Turns a test of one member at a time into operations on whole sets.

`{p in mine where next(p, north) in empty}` becomes `mine & next(empty, south)`, with no loop. That
works only where the test can be solved for its member. What cannot be, such as a count or a search
that starts from the member, stays in a loop over the members that are left; so does any node that
this pass does not know. Nothing here lists the points of the board, so it serves open boards too,
where narrowing an endless set is often what makes a rule playable at all.

Whether a table is worth filling depends on the back end, so each adds its own ways to solve a test.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import get_args

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, Layer, Way, opposite
from ruleboard.dsl.core.truth import YES, conjuncts, logic, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Enum, SetOf, Type, Value, members
from ruleboard.dsl.passes.facts import ENDLESS
from ruleboard.dsl.passes.sets import combine, only, set_of
from ruleboard.dsl.passes.simplify import Simplifier, point_read

MOST_ADDED = 500
"""A set that is larger than its test by more nodes than this is no better than the loop."""


def filtered(local: x.Local, source: x.Expr, test: x.Expr) -> x.Expr:
    return source if test == YES else x.Filter(source.type, local, source, test)


def _constant(type_: Type, mask: int) -> x.Expr:
    return x.Endless(type_, frozenset(get_args(Layer))) if mask == ENDLESS else x.Const(type_, mask)


class Narrower(Simplifier):
    """A simplifier that also takes loops apart."""

    effort: int
    """How many more tests may be tried before it stops restating those that it cannot solve."""

    def tabulates(self, local: x.Local, test: x.Expr) -> bool:
        """Whether the back end would sooner keep a table of a test's answers than solve it."""
        raise NotImplementedError

    def repays(self, found: x.Expr, test: x.Expr) -> bool:
        """Whether a set that solves a test is better than testing the members that are left."""
        return self.facts.of(found).size <= self.facts.of(test).size + MOST_ADDED

    def limit(self, source: x.Expr) -> int:
        """A mask that holds every member that a set can ever have."""
        return self.facts.universe(source.type)

    def _rewrite(self, node: x.Expr) -> x.Expr:
        loop = isinstance(node, (x.Filter, x.Fold))
        return self._loop(node) if loop else super()._rewrite(node)  # type: ignore[arg-type]

    def _loop(self, node: x.Filter | x.Fold) -> x.Expr:
        local = node.local
        if isinstance(node, x.Filter):
            return filtered(local, *self.narrow(local, node.set, node.condition))
        if node.op not in ("some", "every"):
            return node
        sought = node.body if node.op == "some" else negate(node.body)
        source, rest = self.narrow(local, node.set, sought)
        found: x.Expr = x.Fold(BOOL, "some", local, source, rest)
        if rest == YES:
            found = self.simplify(x.Some(BOOL, source))
        return found if node.op == "some" else negate(found)

    def narrow(self, local: x.Local, source: x.Expr, condition: x.Expr) -> tuple[x.Expr, x.Expr]:
        """A smaller set and what is left of the condition, which together pick the same members."""
        within, traits = self.limit(source), self.facts.of
        parts, rest = [source], []
        for test in conjuncts(condition):
            found = self.solve(local, test, within)
            if found is None or not self.repays(found, test):
                rest.append(test)
            else:
                parts.append(found)
                if self.facts.origins:
                    self.facts.origins.carry(test, found)
        whole = self.meet(source.type, parts)
        if whole == x.Const(whole.type, 0):
            return whole, YES
        return whole, logic("and", sorted(rest, key=lambda test: traits(test).costly))

    def meet(self, type_: Type, parts: Iterable[x.Expr]) -> x.Expr:
        """An intersection. The parts that depend on the mover alone go together, as one table."""
        whole = combine(type_, "&", parts)
        if not isinstance(whole, x.Combine) or whole.op != "&":
            return whole
        fixed = [part for part in whole.operands if self.facts.of(part).by_mover]
        if len(fixed) in (0, 1, len(whole.operands)):
            return whole
        rest = (part for part in whole.operands if not self.facts.of(part).by_mover)
        return x.Combine(type_, "&", (*rest, x.Combine(type_, "&", tuple(fixed))))

    def solve(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        """A set, made without a loop, that holds a member of `within` just when it passes."""
        self.effort -= 1
        type_, uses = set_of(local.type), self.facts.uses
        everything = _constant(type_, within)
        if not uses(test, local):
            return self.simplify(x.Choose(type_, test, everything, x.Const(type_, 0)))
        if isinstance(test, x.Member) and test.item == local and not uses(test.set, local):
            return test.set
        if self.tabulates(local, test):
            return self.fold(x.Filter(type_, local, everything, test))
        match test:
            case x.Not():
                found = self.solve(local, test.operand, within)
                return found and self.simplify(x.Combine(type_, "-", (everything, found)))
            case x.Logic():
                parts = []
                for operand in test.operands:
                    if (found := self.solve(local, operand, within)) is None:
                        return None
                    parts.append(found)
                return self.meet(type_, parts) if test.op == "and" else combine(type_, "|", parts)
            case x.Let() if not uses(test.value, local):
                found = self.solve(local, test.body, within)
                return found and x.Let(type_, test.local, test.value, found)
            case x.Was():
                found = self.solve(local, test.operand, within)
                return found and x.Was(type_, found)
            case x.Compare(op="==") if test.left.type != BOOL:
                for a, b in ((test.left, test.right), (test.right, test.left)):
                    if (among := None if uses(b, local) else self._equal(local, a, b)) is not None:
                        return self.solve(local, among, within)
        if found := self._stepped_back(local, test) or self._looked_up(local, test):
            return found
        hopeful = self.effort > 0 and self.facts.of(test).size <= self.growth
        return self._solve_otherwise(local, test, within) if hopeful else None

    def _equal(self, local: x.Local, varying: x.Expr, steady: x.Expr) -> x.Member | None:
        """That two values are equal, as membership of a set that does not depend on `local`."""
        if varying == local or varying.type == POINT:
            return x.Member(BOOL, varying, x.Gather(set_of(varying.type), (steady,)))
        if isinstance(varying, x.FieldOf) and (point := point_read(varying)):
            return x.Member(BOOL, point, x.Having(POINTS, varying.field, steady))
        return None

    def _stepped_back(self, local: x.Local, test: x.Expr) -> x.Expr | None:
        """Solves a test of whether one step from `local` ends in some set."""
        match test:
            case x.Member(item=x.Step(direction=x.Const(value=int(direction))) as step):
                start, way, forth, ends = step.point, step.way, 1 << direction, test.set
            case x.Some(set=x.Combine(op="&", operands=parts)):
                near = next((part for part in parts if self.facts.uses(part, local)), None)
                if not isinstance(near, x.Shift) or not isinstance(near.directions, x.Const):
                    return None
                start, way = only(near.points) or near, near.way
                forth = near.directions.value or 0
                ends = combine(POINTS, "&", (part for part in parts if part is not near))
            case _:
                return None
        ways = list(members(forth))
        if start != local or self.facts.uses(ends, local) or not self._reversible(way, ways):
            return None
        back = sum(1 << opposite(direction) for direction in ways)
        return x.Shift(POINTS, way, ends, x.Const(SetOf(self.facts.game.board.directions), back))

    def _looked_up(self, local: x.Local, test: x.Expr) -> x.Expr | None:
        """Solves a test of whether the points that a long table gives for `local` meet some set. It
        goes through that set instead, with the table turned round."""
        if not isinstance(test, x.Some) or not isinstance(local.type, Enum):
            return None
        parts = test.set.operands if isinstance(test.set, x.Combine) and test.set.op == "&" else ()
        board, uses = self.facts.game.board, self.facts.uses
        match [part for part in parts if uses(part, local)]:
            case [x.Lookup(keys=(key,)) as area] if key == local and area.type == POINTS:
                if not isinstance(board, FixedBoard) or len(area.table.entries) <= board.size:
                    return None
            case _:
                return None
        over: dict[tuple[int, ...], Value] = {}
        for (member,), points in area.table.entries.items():
            for point in members(points or 0):
                over[point,] = (over.get((point,)) or 0) | 1 << member
        each, type_ = self.facts.fresh(POINT), set_of(local.type)
        rest = combine(POINTS, "&", (part for part in parts if part is not area))
        return x.Fold(
            type_, "union", each, rest, x.Lookup(type_, x.LookupTable("over", over), (each,))
        )

    def _reversible(self, way: Way, directions: list[int]) -> bool:
        """Whether a step in each of these directions is undone by one in its opposite."""
        board = self.facts.game.board
        if not isinstance(board, FixedBoard):
            paired = (board.lines >> d & 1 == board.lines >> opposite(d) & 1 for d in directions)
            return way is not Way.HALF and all(paired)
        steps = board.steps[way]
        return all(
            opposite(d) < len(steps) and {b: a for a, b in steps[d].items()} == steps[opposite(d)]
            for d in directions
        )

    def _solve_otherwise(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        plainer = self._restated(local, test, within)
        return plainer and self.solve(local, self.simplify(plainer), within)

    def _restated(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        """`test` in terms of smaller tests, which may be easier to solve."""
        match test:
            case x.Let() if self.movable(test.value, test.body):
                return self.simplify(test.body, {test.local.slot: test.value})
            case x.Choose():
                yes = logic("and", (test.condition, test.then))
                return logic("or", (yes, logic("and", (negate(test.condition), test.otherwise))))
            case x.Member(set=x.Combine(op=op) as source) if self.facts.uses(source, local):
                head, *rest = (x.Member(BOOL, test.item, part) for part in source.operands)
                others = map(negate, rest) if op == "-" else rest
                return logic("or" if op == "|" else "and", (head, *others))
            case x.Member(set=x.Choose() as source) if self.facts.uses(source, local):
                sides = (x.Member(BOOL, test.item, s) for s in (source.then, source.otherwise))
                return x.Choose(BOOL, source.condition, *sides)
        return None
