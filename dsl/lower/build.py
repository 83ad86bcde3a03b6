"""Makes core expressions, working out at once whatever is constant."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, cast

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.static import ARITHMETIC, NotStatic
from ruleboard.dsl.core.truth import NO
from ruleboard.dsl.core.types import BOOL, POINTS, Enum, Int, Point, SetOf, Type, Value, blank
from ruleboard.dsl.core.walk import children
from ruleboard.dsl.errors import Diagnostic, Span, fault
from ruleboard.dsl.lower.context import Context, GaveUp

MANY = Int(0, limits.POINTS * limits.STACK_HEIGHT)
_BINDERS = (x.Let, x.Filter, x.Fold)


def number(value: int) -> x.Const:
    return x.Const(Int(value, value), value)


def everything(member: Int | Enum) -> x.Const:
    if isinstance(member, Enum):
        return x.Const(SetOf(member), (1 << len(member.labels)) - 1)
    return x.Const(SetOf(member), (1 << member.high + 1) - (1 << member.low))


def member_type(set_: x.Expr) -> Int | Enum | Point:
    assert isinstance(set_.type, SetOf)
    return set_.type.member


def bounds(expr: x.Expr) -> Int:
    assert isinstance(expr.type, Int)
    return expr.type


def constant(game: Context, type_: Type, value: Value) -> x.Expr:
    if type_ == POINTS and not isinstance(game.board, FixedBoard):
        assert not value
        return x.Gather(POINTS, ())
    if isinstance(type_, Int) and value is not None:
        return number(value)
    return x.Const(type_, value)


def nothing(game: Context, type_: Type) -> x.Expr:
    """No, none or the empty set."""
    return constant(game, type_, blank(type_))


def fold(game: Context, node: x.Expr) -> x.Expr:
    """`node`, or its value if it has only one."""
    if node.reads:
        return node
    if isinstance(node, _BINDERS):
        hopeful = isinstance(node.value if isinstance(node, x.Let) else node.set, x.Const)
    else:
        parts = (part.open if isinstance(part, x.Gate) else part for part in children(node))
        hopeful = all(isinstance(part, x.Const) for part in parts)
    return worked_out(game, node) if hopeful else node


def worked_out(game: Context, node: x.Expr, bound: dict[int, Value] | None = None) -> x.Expr:
    with suppress(NotStatic):
        return constant(game, node.type, game.static.value(node, bound))
    if game.static.steps < 0:
        message = f"working out this game's constants passes the limit of {limits.STEPS:,} steps"
        game.faults.append(Diagnostic(message, game.reached, "loop over fewer values", "limit"))
        raise GaveUp
    return node


def share(game: Context, value: x.Expr, use: Callable[[x.Expr], x.Expr]) -> x.Expr:
    """`use(value)`, with a `value` of any size written only once."""
    if is_plain(value):
        return use(value)
    local = game.local("it", value.type)
    return let(local, value, use(local))


def is_plain(value: x.Expr) -> bool:
    return isinstance(value, (x.Const, x.Local, x.Mover, x.Occupied, x.Endless)) or (
        isinstance(value, x.Having) and is_plain(value.value)
    )


def let(local: x.Local, value: x.Expr, body: x.Expr) -> x.Expr:
    if isinstance(body, x.Const):
        return body
    return value if body == local else x.Let(body.type, local, value, body)


def join(types: Sequence[Type]) -> Type:
    """The type that covers some types of one kind, which differ only in their ranges."""
    first = types[0]
    if isinstance(first, Int):
        ranges = cast("Sequence[Int]", types)
        return Int(min(r.low for r in ranges), max(r.high for r in ranges))
    if isinstance(first, SetOf) and isinstance(first.member, Int):
        return SetOf(cast("Int", join([cast("SetOf", t).member for t in types])))
    return first


def choose(condition: x.Expr, then: x.Expr, otherwise: x.Expr) -> x.Expr:
    if isinstance(condition, x.Const):
        return then if condition.value else otherwise
    return x.Choose(join([then.type, otherwise.type]), condition, then, otherwise)


def compare(game: Context, op: Literal["==", "<", "<="], left: x.Expr, right: x.Expr) -> x.Expr:
    if any(isinstance(side, x.Const) and side.value is None for side in (left, right)):
        return NO
    return fold(game, x.Compare(BOOL, op, left, right))


def arithmetic(game: Context, op: str, left: x.Expr, right: x.Expr, span: Span) -> x.Expr:
    a, b = bounds(left), bounds(right)
    if op == "%":
        ends = [min(0, b.low + 1), max(0, b.high - 1)]
    else:
        seconds = {b.low, b.high} | {n for n in (-1, 1) if op == "/" and b.low <= n <= b.high}
        results = (ARITHMETIC[op](p, q) for p in (a.low, a.high) for q in seconds)
        ends = [result for result in results if result is not None] or [0]
    if max(map(abs, ends)) >= limits.INTEGER:
        hint = "numbers stay below 2 to the power of 62"
        raise fault("this number could grow too large", span, hint, "limit")
    return fold(game, x.Arithmetic(Int(min(ends), max(ends)), op, left, right))  # type: ignore[arg-type]


def balanced(game: Context, op: str, terms: Sequence[x.Expr], span: Span) -> x.Expr:
    """`op` over the terms, in a tree that stays shallow however many there are."""
    if len(terms) == 1:
        return terms[0]
    half = (len(terms) + 1) // 2
    left, right = balanced(game, op, terms[:half], span), balanced(game, op, terms[half:], span)
    return arithmetic(game, op, left, right, span)


def is_empty(set_: x.Expr) -> bool:
    return (isinstance(set_, x.Const) and not set_.value) or (
        isinstance(set_, x.Gather) and not set_.items
    )


def gather(game: Context, member: Int | Enum | Point, items: Sequence[x.Expr]) -> x.Expr:
    return fold(game, x.Gather(SetOf(member), tuple(items)))


def combine(game: Context, op: x.SetOp, operands: Sequence[x.Expr]) -> x.Expr:
    type_ = join([operand.type for operand in operands])
    flat: list[x.Expr] = []
    for at, operand in enumerate(operands):
        if isinstance(operand, x.Combine) and operand.op == op and (op != "-" or at == 0):
            flat += operand.operands
        else:
            flat.append(operand)
    if (op == "-" and is_empty(flat[0])) or (op == "&" and any(map(is_empty, flat))):
        return constant(game, type_, 0)
    flat = [operand for operand in flat if not is_empty(operand)]
    if op == "&" and type_ == POINTS:
        flat = [operand for operand in flat if operand != game.names.given["board"]] or flat[:1]
    known = [operand for operand in flat if isinstance(operand, x.Const)]
    if op != "-" and 1 < len(known) < len(flat):
        rest = [operand for operand in flat if not isinstance(operand, x.Const)]
        flat = [*rest, fold(game, x.Combine(type_, op, tuple(known)))]
    if len(flat) < 2:
        return flat[0] if flat else constant(game, type_, 0)
    return fold(game, x.Combine(type_, op, tuple(flat)))


def member(game: Context, item: x.Expr, set_: x.Expr) -> x.Expr:
    if is_empty(set_) or (isinstance(item, x.Const) and item.value is None):
        return NO
    return fold(game, x.Member(BOOL, item, set_))


def some(game: Context, set_: x.Expr) -> x.Expr:
    return NO if is_empty(set_) else fold(game, x.Some(BOOL, set_))


def first(game: Context, set_: x.Expr, start: x.Expr | None = None) -> x.Expr:
    return fold(game, x.First(member_type(set_), set_, start))


def size(game: Context, type_: Int | Enum | Point) -> int:
    """The most members that a set of this type can have."""
    if isinstance(type_, Point):
        return len(game.board.names) if isinstance(game.board, FixedBoard) else MANY.high
    return len(type_.labels) if isinstance(type_, Enum) else type_.high - type_.low + 1


def lookup(
    game: Context,
    name: str,
    type_: Type,
    keys: Sequence[x.Expr],
    entries: Callable[[], Mapping[tuple[int, ...], Value]],
) -> x.Expr:
    """A look-up in the table of this name and type, which is filled the first time."""
    if any(isinstance(key, x.Const) and key.value is None for key in keys):
        return nothing(game, type_)
    kinds = tuple(key.type for key in keys if not isinstance(key.type, Int))
    table = game.once(("table", name, type_, kinds), lambda: x.LookupTable(name, entries()))
    return fold(game, x.Lookup(type_, table, tuple(keys)))


def mapped(
    game: Context, name: str, type_: Type, key: x.Expr, value: Callable[[int], Value]
) -> x.Expr:
    """`value` of an enum, as a look-up."""
    assert isinstance(key.type, Enum)
    count = len(key.type.labels)
    return lookup(game, name, type_, [key], lambda: {(k,): value(k) for k in range(count)})


def union(game: Context, set_: x.Expr, image: Callable[[x.Expr], x.Expr]) -> x.Expr:
    """The union of `image` over the members of a set."""
    local = game.local("each", member_type(set_))
    body = image(local)
    if is_empty(set_):
        return constant(game, body.type, 0)
    return fold(game, x.Fold(body.type, "union", local, set_, body))
