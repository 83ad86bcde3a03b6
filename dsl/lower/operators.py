"""Literals, logic, arithmetic, comparisons and the operators on sets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.truth import logic, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Bool, Enum, Int, SetOf, Type
from ruleboard.dsl.errors import Span, fault
from ruleboard.dsl.lower import build, convert
from ruleboard.dsl.lower.context import NOTHING, Bag, Context, Deferred, Scope, Term
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.terms import condition, form, term, typed, value
from ruleboard.dsl.parse.tokens import too_deep


@form(s.Numeral)
def _number(scope: Scope, node: s.Numeral, hint: Type | None) -> Term:
    return build.number(node.value)


@form(s.Unary)
def _unary(scope: Scope, node: s.Unary, hint: Type | None) -> Term:
    game = scope.game
    if node.op == "not":
        return negate(condition(scope, node.operand))
    if node.op == "-":
        operand = typed(scope, node.operand, NUMBER)
        return build.arithmetic(game, "-", build.number(0), operand, node.span)
    found = build.some(game, convert.as_set(game, term(scope, node.operand), node.operand.span))
    return found if node.op == "some" else negate(found)


@form(s.Conditional)
def _conditional(scope: Scope, node: s.Conditional, hint: Type | None) -> Term:
    test = condition(scope, node.condition)
    return build.choose(test, *alike(scope, (node.then, node.otherwise), hint))


def _is_none(node: s.Expr) -> bool:
    return isinstance(node, s.Name) and node.key in ("none", "chance")


def is_flexible(scope: Scope, node: s.Expr) -> bool:
    """Whether what `node` means is better settled by what stands beside it."""
    if isinstance(node, s.Listed):
        return all(is_flexible(scope, item) for item in node.items)
    if not isinstance(node, s.Name):
        return False
    if node.key in scope.names:
        return isinstance(scope.names[node.key], Deferred)
    return _is_none(node) or len(list(scope.game.names.meanings(node))) > 1


def _shared_type(scope: Scope, nodes: Sequence[s.Expr]) -> Type | None:
    """For bare names, the likeliest type of which each of them names a value."""
    shared: list[Type] | None = None
    for node in nodes:
        if not isinstance(node, s.Name) or node.key in scope.names:
            return None
        meanings = scope.game.names.meanings(node)
        types = [m.type for m in meanings if isinstance(m, x.Const) and m.value is not None]
        shared = types if shared is None else [type_ for type_ in shared if type_ in types]
    return shared[0] if shared and isinstance(shared[0], Enum) else None


def _in_company(scope: Scope, nodes: Sequence[s.Expr], hint: Type | None) -> list[Term]:
    """Lowers some operands, the surest first, so that it can settle the others."""
    found: dict[int, Term] = {}
    hint = hint or _shared_type(scope, nodes)
    for at in sorted(range(len(nodes)), key=lambda at: is_flexible(scope, nodes[at])):
        found[at] = lowered = term(scope, nodes[at], hint)
        if hint is None and isinstance(lowered, x.Expr) and lowered.type != NOTHING:
            hint = lowered.type
    return [found[at] for at in range(len(nodes))]


def _unify(
    game: Context, terms: Sequence[Term], nodes: Sequence[s.Expr], types: Sequence[Type | None]
) -> list[x.Expr]:
    """The terms as the first of `types` that they can all be."""
    tried = [t for t in dict.fromkeys(types) if t and t not in (NOTHING, SetOf(NOTHING))]
    for want in tried:
        converted = [convert.convert(game, one, want) for one in terms]
        if None not in converted:
            return [one for one in converted if one is not None]
    want = tried[0] if tried else NOTHING
    return [convert.demand(game, one, want, n.span) for one, n in zip(terms, nodes, strict=True)]


def alike(scope: Scope, nodes: Sequence[s.Expr], hint: Type | None) -> list[x.Expr]:
    """Lowers expressions that must come to one type."""
    terms = _in_company(scope, nodes, hint)
    types = [one.type for one in terms if isinstance(one, x.Expr)]
    if hint is not None and all(t in (NOTHING, SetOf(NOTHING)) for t in types):
        types = [hint]
    if len(set(types)) == 1 and len(types) == len(terms) and types[0] != hint:
        return [one for one in terms if isinstance(one, x.Expr)]
    sets = map(convert.set_of, types) if SetOf(NOTHING) in types else ()
    return _unify(scope.game, terms, nodes, [*types, hint, *sets])


def _settable(type_: Type, span: Span) -> SetOf:
    found = convert.set_of(type_)
    if found is None:
        raise fault("a set cannot hold conditions", span, "join them with 'and' or 'or'", "type")
    if isinstance(type_, Int) and not 0 <= type_.low <= type_.high < limits.SET_MEMBERS:
        message = f"a set holds only the numbers 0 to {limits.SET_MEMBERS - 1:,}"
        raise fault(message, span, "compare with '<' and '>' instead", "limit")
    return found


def singleton(game: Context, item: x.Expr, span: Span) -> x.Expr:
    return convert.demand(game, item, _settable(item.type, span), span)


@form(s.Listed)
def _listed(scope: Scope, node: s.Listed, hint: Type | None) -> Term:
    if not node.items:
        return x.Const(SetOf(NOTHING), 0)
    items = alike(scope, node.items, hint.member if isinstance(hint, SetOf) else hint)
    type_ = _settable(build.join([item.type for item in items]), node.span)
    if isinstance(items[0].type, SetOf):
        return build.combine(scope.game, "|", items)
    return build.gather(scope.game, type_.member, items)


@form(s.Range)
def _range(scope: Scope, node: s.Range, hint: Type | None) -> Term:
    game = scope.game
    low, high = typed(scope, node.low, NUMBER), typed(scope, node.high, NUMBER)
    start, stop = build.bounds(low).low, build.bounds(high).high
    if not isinstance(low, x.Const):
        start = max(start, 0)
    if not isinstance(high, x.Const):
        stop = min(stop, limits.SET_MEMBERS - 1)
    type_ = Int(start, max(start, stop))
    _settable(type_, node.span)
    if isinstance(low, x.Const) and isinstance(high, x.Const):
        empty = stop < start or None in (low.value, high.value)
        return x.Const(SetOf(type_), 0) if empty else build.everything(type_)
    each = game.local("each", type_)
    return x.Filter(SetOf(type_), each, build.everything(type_), _within(game, each, low, high))


def _within(game: Context, item: x.Expr, low: x.Expr, high: x.Expr) -> x.Expr:
    sides = [build.compare(game, "<=", low, item), build.compare(game, "<=", item, high)]
    return logic("and", sides)


@form(s.Chain)
def _chain(scope: Scope, node: s.Chain, hint: Type | None) -> Term:
    game, op, operands = scope.game, node.ops[0], node.operands
    if op in ("and", "or"):
        return logic("and" if op == "and" else "or", [condition(scope, one) for one in operands])
    if op in "*/%":
        if len(operands) > limits.NESTING:
            raise too_deep(node.span)
        result = typed(scope, operands[0], NUMBER)
        for op, operand in zip(node.ops, operands[1:], strict=True):
            result = build.arithmetic(game, op, result, typed(scope, operand, NUMBER), node.span)
        return result
    terms = _in_company(scope, operands, NUMBER if "+" in node.ops and not hint else hint)
    numbers = [isinstance(one, x.Expr) and isinstance(one.type, Int) for one in terms]
    if (op in "+-" and numbers[0]) or "+" in node.ops:
        return _sum(game, node, terms)
    return _sets(scope, node, terms, hint)


def _sum(game: Context, node: s.Chain, terms: Sequence[Term]) -> x.Expr:
    signed: dict[str, list[x.Expr]] = {"+": [], "-": []}
    for op, one, operand in zip(("+", *node.ops), terms, node.operands, strict=True):
        if isinstance(one, x.Expr) and isinstance(one.type, SetOf) and op == "+":
            hint = "join sets with '|', or count one with count(...)"
            raise fault("'+' adds numbers, but this is a set", operand.span, hint, "type")
        signed[op].append(convert.demand(game, one, NUMBER, operand.span))
    total = build.balanced(game, "+", signed["+"], node.span)
    if not signed["-"]:
        return total
    less = build.balanced(game, "+", signed["-"], node.span)
    return build.arithmetic(game, "-", total, less, node.span)


def _sets(scope: Scope, node: s.Chain, terms: Sequence[Term], hint: Type | None) -> Term:
    game = scope.game
    op: Any = node.ops[0]
    bags = [convert.as_bag(game, one) for one in terms]
    if op == "|" and all(bags):
        return Bag(tuple(part for bag in bags if bag for part in bag.parts))
    if op != "|" and (bag := bags[0] or (op == "&" and next(filter(None, bags), None))):
        want = SetOf(game.pieces.type)
        others = [n for n, one in zip(node.operands, bags, strict=True) if one is not bag]
        filters = [typed(scope, other, want) for other in others]
        whole = build.everything(game.pieces.type)
        parts = ((p, build.combine(game, op, [kept or whole, *filters])) for p, kept in bag.parts)
        return Bag(tuple(parts))
    types = [one.type for one in terms if isinstance(one, x.Expr)]
    for type_, operand in zip(types, node.operands, strict=False):
        if isinstance(type_, Bool):
            word = {"&": "and", "|": "or", "-": "and not"}[op]
            message = f"'{op}' joins sets, but this is a condition"
            raise fault(message, operand.span, f"write '{word}'", "type")
    wanted: list[Type | None] = [hint if isinstance(hint, SetOf) else None]
    if not any(isinstance(type_, (SetOf, Int)) for type_ in types):
        wanted.append(POINTS)
    wanted += [type_ for type_ in types if isinstance(type_, SetOf)]
    wanted += [*map(convert.set_of, types), POINTS]
    if len({t for t in types if isinstance(t, SetOf)}) == 1 and POINTS not in types:
        # Sets of kinds or players are combined as they are, and only then stand for points.
        wanted.insert(0, next(t for t in types if isinstance(t, SetOf)))
    return build.combine(game, op, _unify(game, terms, node.operands, wanted))


@form(s.Compare)
def _compare(scope: Scope, node: s.Compare, hint: Type | None) -> Term:
    game, op = scope.game, node.op
    if op in ("<", "<=", ">", ">="):
        sides = [typed(scope, node.left, NUMBER), typed(scope, node.right, NUMBER)]
        left, right = sides if "<" in op else sides[::-1]
        return build.compare(game, "<=" if "=" in op else "<", left, right)
    found = _equal(scope, node) if op in ("==", "!=") else _test(scope, node)
    return negate(found) if "not" in op or op == "!=" else found


def _equal(scope: Scope, node: s.Compare) -> x.Expr:
    if any(map(_is_none, (node.left, node.right))):
        return _test(scope, node)
    terms = _in_company(scope, (node.left, node.right), None)
    types = [one.type for one in terms if isinstance(one, x.Expr)]
    if len(types) < 2 or any(isinstance(type_, SetOf) for type_ in types):
        sets: list[Type | None] = [type_ for type_ in types if isinstance(type_, SetOf)]
        sets += [POINTS, SetOf(scope.game.pieces.type)] if hasattr(scope.game, "pieces") else []
        sides = _unify(scope.game, terms, (node.left, node.right), sets)
        return build.compare(scope.game, "==", *sides)
    if any(isinstance(type_, Int) for type_ in types) and POINT not in types:
        sides = _unify(scope.game, terms, (node.left, node.right), [NUMBER])
        return build.compare(scope.game, "==", *sides)
    left, right = terms
    return _holds(scope.game, left, right, node.left.span, node.right.span)


def _test(scope: Scope, node: s.Compare) -> x.Expr:
    """`is` and `in`."""
    game, other = scope.game, node.right
    if is_flexible(scope, node.left) and not is_flexible(scope, other):
        right = term(scope, other)
        about = right.type if isinstance(right, x.Expr) else game.pieces.type
        left = term(scope, node.left, about.member if isinstance(about, SetOf) else about)
        return _holds(game, left, right, node.left.span, other.span)
    item = value(scope, node.left)
    if isinstance(other, s.Range) and isinstance(item.type, Int):
        low, high = typed(scope, other.low, NUMBER), typed(scope, other.high, NUMBER)
        return build.share(game, item, lambda it: _within(game, it, low, high))
    if isinstance(other, s.Listed) and not isinstance(item.type, SetOf):
        listed = other.items
        if any(map(_is_none, listed)) or isinstance(item.type, Int):
            return build.share(
                game, item,
                lambda it: logic("or", [
                    _holds(game, it, term(scope, one, it.type), node.left.span, one.span)
                    for one in listed
                ]),
            )  # fmt: skip
    among = SetOf(game.pieces.type) if convert.is_pile(game, item) else convert.set_of(item.type)
    return _holds(game, item, term(scope, other, among or BOOL), node.left.span, other.span)


def _holds(game: Context, left: Term, right: Term, left_span: Span, span: Span) -> x.Expr:
    item = left if isinstance(left, x.Expr) else convert.contents(game, left)
    have = item.type
    other = right.type if isinstance(right, x.Expr) else None
    if have == NOTHING and other not in (NOTHING, None):
        return _holds(game, right, left, span, left_span)
    if other == NOTHING and have != BOOL:
        if isinstance(have, SetOf):
            return negate(build.some(game, item))
        return build.fold(game, x.IsNone(BOOL, item))
    if have in game.areas and other in (POINT, POINTS, game.players, game.kinds):
        # Like the set that it stands for, a placing is in some points when all of it is.
        inside = _holds(game, convert.demand(game, item, POINTS, left_span), right, left_span, span)
        return logic("and", [negate(build.fold(game, x.IsNone(BOOL, item))), inside])
    if isinstance(have, SetOf):
        for want in (have, (other and convert.set_of(other)) or have, POINTS):
            sides = [convert.convert(game, one, want) for one in (item, right)]
            if sides[0] and sides[1]:
                outside = build.combine(game, "-", [sides[0], sides[1]])
                return negate(build.some(game, outside))
        raise convert.mismatch(right, have, span)
    if convert.is_pile(game, item) and other not in (have, SetOf(game.pile_type)):
        return _holds(game, x.Top(game.pieces.type, item), right, left_span, span)
    if isinstance(right, x.Expr) and convert.same(right.type, have):
        return build.compare(game, "==", item, right)
    if isinstance(have, Bool):
        raise convert.mismatch(right, BOOL, span)
    if hasattr(game, "pieces") and have == game.pieces.type and isinstance(right, x.Expr):
        field = convert.field_of(game, other.member if isinstance(other, SetOf) else right.type)
        if field is not None:
            read = build.fold(game, x.FieldOf(game.pieces.fields[field].type, item, field))
            return _holds(game, read, right, left_span, span)
    if isinstance(have, Enum) and isinstance(other, Enum):
        single = convert.convert(game, right, have)
        if single is not None:
            return build.compare(game, "==", item, single)
    if (set_ := convert.convert(game, right, SetOf(have))) is not None:
        return build.member(game, item, set_)
    if isinstance(have, Int) and (point := convert.convert(game, item, POINT)) is not None:
        return _holds(game, point, right, left_span, span)
    if other == POINTS and isinstance(item, x.Local) and have == game.kinds:
        name, where = left_span.text, span.text
        hint = f"test a point, as in 'to in {where}', or write 'some {name} & {where}'"
        raise fault(f"'{name}' is a kind of piece, and has no place", left_span, hint, "type")
    if other in (POINT, POINTS) and (points := convert.convert(game, item, POINTS)) is not None:
        there = convert.demand(game, right, POINTS, span)
        return build.some(game, build.combine(game, "&", [points, there]))
    hint = f"put {convert.describe(have)} or a set of them here"
    if isinstance(have, Enum):
        hint = f"'{left_span.text}' can be {', '.join(have.labels[:12])}"
    message = f"{convert.describe(item)} can never be {convert.describe(right)}"
    raise fault(message, span, hint, "type")
