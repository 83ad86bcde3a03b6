"""Sets, and loops over them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import Int, SetOf
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles
from ruleboard.interpreter.engine.closures.values import memo_table
from ruleboard.interpreter.engine.frame import METER, Code, Frame, overrun
from ruleboard.interpreter.engine.planning.narrow import Preimage
from ruleboard.interpreter.engine.planning.reuse import Memo
from ruleboard.interpreter.engine.sets import Unbounded, finite

_SPARSE = {"|": operator.or_, "&": operator.and_, "-": operator.sub}


@compiles(x.Endless)
def _endless(compiler: UnitCompiler, node: x.Endless) -> Code:
    points = Unbounded.of(node.layers)
    return lambda f: points


@compiles(x.Gather)
def _gather(compiler: UnitCompiler, node: x.Gather) -> Code:
    items = [compiler.code(item) for item in node.items]
    if compiler.is_sparse(node.type):
        return lambda f: frozenset([value for item in items if (value := item(f)) is not None])
    assert isinstance(node.type, SetOf)
    if len(items) == 1 and not isinstance(node.type.member, Int):
        (only,) = items
        return lambda f: 0 if (value := only(f)) is None else 1 << value
    top = limits.SET_MEMBERS if isinstance(node.type.member, Int) else compiler.width(node.type)

    def gather(f: Frame) -> int:
        mask = 0
        for item in items:
            if (value := item(f)) is not None and 0 <= value < top:
                mask |= 1 << value
        return mask

    return gather


@compiles(x.Combine)
def _combine(compiler: UnitCompiler, node: x.Combine) -> Code:
    if compiler.is_sparse(node.type):
        return _combine_sparse(compiler, node)
    if len(node.operands) > 2:
        half = len(node.operands) // 2
        left = _joined(node, node.op, node.operands[:half])
        right = _joined(node, "|" if node.op == "-" else node.op, node.operands[half:])
    else:
        left, right = node.operands
    if node.op != "-" and compiler.place(left) is not None:
        left, right = right, left
    i, j = compiler.place(left), compiler.place(right)
    if node.op == "&" and j is not None and isinstance(left, Memo) and len(left.keys) == 1:
        (table, fill), key = memo_table(compiler, left), compiler.place(left.keys[0])
        get = table.get
        assert key is not None
        return lambda f: (fill(f) if (known := get(f[key])) is None else known) & f[j]
    a = compiler.code(left)
    if j is None:
        b = compiler.code(right)
        if node.op == "|":
            return lambda f: a(f) | b(f)
        if node.op == "&":
            return lambda f: (first := a(f)) and first & b(f)
        return lambda f: (first := a(f)) and first & ~b(f)
    if i is None:
        if node.op == "|":
            return lambda f: a(f) | f[j]
        return (lambda f: a(f) & f[j]) if node.op == "&" else (lambda f: a(f) & ~f[j])
    if node.op == "|":
        return lambda f: f[i] | f[j]
    return (lambda f: f[i] & f[j]) if node.op == "&" else (lambda f: f[i] & ~f[j])


def _joined(node: x.Combine, op: Any, operands: tuple[x.Expr, ...]) -> x.Expr:
    return operands[0] if len(operands) == 1 else x.Combine(node.type, op, operands)


def _combine_sparse(compiler: UnitCompiler, node: x.Combine) -> Code:
    first, *others = node.operands
    steps = [(node.op, operand) for operand in others]
    if node.op == "&":
        # S & (A - B) is (S & A) - B, which never builds a large A - B such as the empty points.
        parts = sorted(node.operands, key=lambda part: isinstance(part, x.Combine))
        first, steps = parts[0], []
        for part in parts[1:]:
            if isinstance(part, x.Combine) and part.op == "-":
                steps += [("&", part.operands[0]), *(("-", less) for less in part.operands[1:])]
            else:
                steps.append(("&", part))
    start = compiler.code(first)
    codes = [(op == "|", _SPARSE[op], compiler.code(operand)) for op, operand in steps]

    def combine(f: Frame) -> Any:
        points = start(f)
        for grows, op, code in codes:
            if points or grows:
                other = code(f)
                if (size := len(points) + (len(other) if grows else 0)) > 16:
                    f[METER].spend(size >> 4)
                points = op(points, other)
        return points

    return combine


def _member_test(compiler: UnitCompiler, points: x.Expr) -> Callable[[Frame, int], Any]:
    """Tests a point against a sparse set without building more of the set than it must."""
    if not isinstance(points, x.Combine):
        code = compiler.code(points)
        return lambda f, point: point in code(f)
    first, *others = (_member_test(compiler, operand) for operand in points.operands)
    # One operand can settle it: a union by holding the point, and the others by ruling it out.
    settled, settling = points.op == "|", points.op != "&"

    def combined(f: Frame, point: int) -> Any:
        if first(f, point) is settled:
            return settled
        for test in others:
            if test(f, point) is settling:
                return settled
        return not settled

    return combined


@compiles(x.Member)
def _member(compiler: UnitCompiler, node: x.Member) -> Code:
    item = compiler.code(node.item)
    if compiler.is_sparse(node.set.type):
        test = _member_test(compiler, node.set)
        return lambda f: (v := item(f)) is not None and test(f, v)
    at = compiler.place(node.set)
    if at is not None and not isinstance(node.item.type, Int):
        return lambda f: (v := item(f)) is not None and f[at] >> v & 1 == 1
    mask = compiler.code(node.set)
    return lambda f: (v := item(f)) is not None and v >= 0 and mask(f) >> v & 1 == 1


@compiles(x.Some)
def _some(compiler: UnitCompiler, node: x.Some) -> Code:
    members = compiler.code(node.set)
    return lambda f: bool(members(f))


@compiles(x.Count)
def _count(compiler: UnitCompiler, node: x.Count) -> Code:
    members = compiler.code(node.set)
    if compiler.is_sparse(node.set.type):
        return lambda f: len(finite(members(f)))
    return lambda f: members(f).bit_count()


@compiles(x.First)
def _first(compiler: UnitCompiler, node: x.First) -> Code:
    source = compiler.code(node.set)
    start: Code = (lambda f: None) if node.start is None else compiler.code(node.start)

    def first_point(f: Frame) -> int | None:
        points, low = finite(source(f)), start(f) or 0
        f[METER].spend(len(points) >> 3)
        return min([point for point in points if point >= low] or points, default=None)

    def first(f: Frame) -> int | None:
        mask: int = source(f)
        if (low := start(f)) and low > 0 and (above := mask >> low):
            mask = above << low
        return (mask & -mask).bit_length() - 1 if mask else None

    return first_point if compiler.is_sparse(node.set.type) else first


@compiles(x.Filter)
def _filter(compiler: UnitCompiler, node: x.Filter) -> Code:
    at, source = compiler.register(node.local), compiler.code(node.set)
    members = compiler.members(node.type)
    test, cost = compiler.code(node.condition), compiler.cost(node.condition)

    def points(f: Frame) -> frozenset[int]:
        listed, kept = members(source(f)), []
        f[METER].spend(cost * len(listed))
        for f[at] in listed:
            if test(f):
                kept.append(f[at])
        return frozenset(kept)

    def mask(f: Frame) -> int:
        if not (whole := source(f)):
            return 0
        listed, kept, meter = members(whole), 0, f[METER]
        meter.steps -= cost * len(listed)
        if meter.steps < 0:
            raise overrun()
        for f[at] in listed:
            if test(f):
                kept |= 1 << f[at]
        return kept

    return points if compiler.is_sparse(node.type) else mask


@compiles(Preimage)
def _preimage(compiler: UnitCompiler, node: Preimage) -> Code:
    domain, among, key = map(compiler.code, (node.domain, node.set, node.key))
    mapping, members = node.mapping, compiler.members(node.type)
    inner = UnitCompiler(compiler.judge, (mapping.other, mapping.local))
    item, blank = inner.unit(inner.code(mapping.item)), compiler.layout.empty
    cost = compiler.cost(mapping.item)
    tables: dict[int | None, tuple[int, dict[int, int]]] = {}

    def fill(f: Frame, other: int | None, wanted: int) -> tuple[int, dict[int, int]]:
        """Extends the table of each member's value, as a bit, to the members that are wanted."""
        done, bits = tables.get(other, (0, {}))
        listed, bits = members(wanted & ~done), dict(bits)
        f[METER].spend(cost * len(listed))
        for member in listed:
            value = item.value(blank, None, f[METER], (other, member))
            bits[1 << member] = 0 if value is None else 1 << value
        known = tables[other] = done | wanted, bits
        return known

    def preimage(f: Frame) -> int:
        if not (left := domain(f)):
            return 0
        known = tables.get(other := key(f))
        if known is None or left & ~known[0]:
            known = fill(f, other, left)
        bits, targets, kept = known[1], among(f), 0
        while left:
            low = left & -left
            left ^= low
            if bits[low] & targets:
                kept |= low
        return kept

    return preimage


@compiles(x.Fold)
def _fold(compiler: UnitCompiler, node: x.Fold) -> Code:
    at, source = compiler.register(node.local), compiler.code(node.set)
    members, cost = compiler.members(node.set.type), compiler.cost(node.body)
    if node.op in ("some", "every"):
        some = node.op == "some"
        test = compiler.code(node.body if some else x.Not(node.type, node.body))

        def search(f: Frame) -> bool:
            listed, meter = members(source(f)), f[METER]
            meter.steps -= cost * len(listed)
            if meter.steps < 0:
                raise overrun()
            for f[at] in listed:
                if test(f):
                    # The rounds not run are given back, bar a share for listing the members.
                    meter.steps += cost * (len(listed) - listed.index(f[at]) - 1) * 7 // 8
                    return some
            return not some

        return search
    body, total = compiler.code(node.body), _total(compiler, node)

    def fold(f: Frame) -> Any:
        listed, values = members(source(f)), []
        f[METER].spend(cost * len(listed))
        for f[at] in listed:
            if (value := body(f)) is not None:
                values.append(value)
        return total(f, values)

    return fold


def _total(compiler: UnitCompiler, node: x.Fold) -> Callable[[Frame, list[Any]], Any]:
    def sparse_union(f: Frame, parts: list[Any]) -> Any:
        f[METER].spend(sum(map(len, parts)) >> 4)
        found: Any = frozenset().union(*[part for part in parts if isinstance(part, frozenset)])
        for part in parts:
            if isinstance(part, Unbounded):
                f[METER].spend(len(found))
                found |= part
        return found

    if node.op == "union":
        sparse = compiler.is_sparse(node.type)
        return sparse_union if sparse else lambda f, masks: reduce(operator.or_, masks, 0)
    if node.op == "sum":
        return lambda f, values: sum(values)
    best = min if node.op == "min" else max
    return lambda f, values: best(values, default=None)
