"""Expressions that go through a set: quantifiers, subsets, sums, and `first`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.truth import YES, logic, negate
from ruleboard.dsl.core.types import POINTS, Int, SetOf, Type, members
from ruleboard.dsl.errors import Span, fault
from ruleboard.dsl.lower import build, convert, operators
from ruleboard.dsl.lower.context import Bag, Context, Scope, Term
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.registry import builtin
from ruleboard.dsl.lower.terms import condition, deeper, form, term, typed, value

_FEW = 8
_MOST_COPIES = 256


@attrs.frozen
class Bound:
    """A binder, lowered: `scope` knows its name."""

    scope: Scope
    local: x.Local
    set: x.Expr
    bag: Bag | None


def source(scope: Scope, node: s.Expr) -> tuple[x.Expr, Bag | None]:
    found = term(scope, node)
    return convert.as_set(scope.game, found, node.span), convert.as_bag(scope.game, found)


def bind(scope: Scope, binder: s.Binder, lowered: tuple[x.Expr, Bag | None] | None = None) -> Bound:
    game = scope.game
    set_, bag = lowered or source(scope, binder.source)
    local = game.local(binder.name.key, build.member_type(set_))
    if bag and len(bag.parts) == 1 and convert.is_pile(game, bag.parts[0][0]):
        game.storage.homes[local.slot] = bag.parts[0][0]
    return Bound(scope.bind(binder.name.key, local), local, set_, bag)


def each_constant(scope: Scope, binder: s.Binder, set_: x.Expr) -> list[tuple[int, Scope]]:
    """A scope for each member of a constant set."""
    assert isinstance(set_, x.Const)
    values = list(members(set_.value or 0))
    scope = attrs.evolve(scope, copies=scope.copies * len(values))
    type_ = build.member_type(set_)
    return [(v, scope.bind(binder.name.key, build.constant(scope.game, type_, v))) for v in values]


def _fold(
    scope: Scope, op: Any, binders: Sequence[s.Binder], body: Callable[[Scope], x.Expr]
) -> x.Expr:
    """A loop over a few constants is written out, so that back ends see plain shifts and masks."""
    if not binders:
        return body(scope)
    game, binder = scope.game, binders[0]
    scope = deeper(scope, binder)
    lowered = set_, bag = source(scope, binder.source)
    count = (set_.value or 0).bit_count() if isinstance(set_, x.Const) else 0
    most = limits.DIRECTIONS if op == "union" and convert.same(set_.type, SetOf(NUMBER)) else _FEW
    few = 0 < count <= most and scope.copies * count <= _MOST_COPIES and set_.type != POINTS
    if op == "intersection":
        if not 0 < count <= limits.DIRECTIONS:
            hint = f"it needs from 1 to {limits.DIRECTIONS} values that are known before play"
            raise fault("'intersection' cannot go through this", binder.source.span, hint, "type")
    elif not few or op in ("sum", "min", "max"):
        bound = bind(scope, binder, lowered)
        inner = _fold(bound.scope, op, binders[1:], body)
        if op == "sum" and bag:
            copies = convert.tally(game, bag, binder.span, bound.local)
            inner = build.arithmetic(game, "*", inner, copies, binder.span)
        type_ = _total(game, inner, set_, binder.span) if op == "sum" else inner.type
        return build.fold(game, x.Fold(type_, op, bound.local, set_, inner))
    parts = [_fold(one, op, binders[1:], body) for _, one in each_constant(scope, binder, set_)]
    if op in ("some", "every"):
        return logic("or" if op == "some" else "and", parts)
    return build.combine(game, "|" if op == "union" else "&", parts)


def _total(game: Context, body: x.Expr, set_: x.Expr, span: Span) -> Type:
    count = x.Local(Int(0, build.size(game, build.member_type(set_))), -1, "count")
    return build.arithmetic(game, "*", x.Local(body.type, -1, "each"), count, span).type


@form(s.Quantifier)
def _quantifier(scope: Scope, node: s.Quantifier, hint: Type | None) -> Term:
    op = "every" if node.word == "every" else "some"
    found = _fold(scope, op, node.binders, lambda inner: condition(inner, node.body))
    return negate(found) if node.word == "no" else found


def _filter(game: Context, bound: Bound, test: x.Expr) -> x.Expr:
    if test == YES:
        return bound.set
    return build.fold(game, x.Filter(bound.set.type, bound.local, bound.set, test))


@form(s.Subset)
def _subset(scope: Scope, node: s.Subset, hint: Type | None) -> Term:
    game, bound = scope.game, bind(scope, node.binder)
    found = _filter(game, bound, condition(bound.scope, node.condition))
    if bound.bag is None:
        return found
    return Bag(tuple((place, found) for place, _ in bound.bag.parts))


def _gathered(scope: Scope, node: s.Generator, op: str, hint: Type | None, flat: bool) -> x.Expr:
    game = scope.game

    def body(inner: Scope) -> x.Expr:
        item = value(inner, node.body, hint)
        if flat:
            item = convert.as_set(game, item, node.body.span)
        elif not isinstance(item.type, SetOf):
            item = operators.singleton(game, item, node.body.span)
        test = condition(inner, node.condition)
        return build.choose(test, item, build.constant(game, item.type, 0))

    return _fold(scope, op, node.binders, body)


@form(s.Generator)
def _generator(scope: Scope, node: s.Generator, hint: Type | None) -> Term:
    return _gathered(scope, node, "union", hint.member if isinstance(hint, SetOf) else None, False)


def sole_generator(call: s.Call) -> s.Generator | None:
    given = [argument.value for argument in call.arguments]
    return given[0] if len(given) == 1 and isinstance(given[0], s.Generator) else None


@builtin("union(values)", "", "everything in {values}")
@builtin("intersection(values)", "", "what is common to {values}")
def _union(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    if not (generator := sole_generator(call)):
        usage = f"write {call.name.key}(SET for name in VALUES)"
        raise fault(f"'{call.name.key}' goes through some values", call.span, usage, "arguments")
    if call.name.key == "intersection" and generator.condition:
        usage = "write {name in VALUES where ...} after 'in'"
        raise fault("'intersection' takes no 'where'", generator.condition.span, usage, "arguments")
    return _gathered(scope, generator, call.name.key, hint, True)


@builtin("sum(values)", "number", "the sum of {values}")
@builtin("min(values)", "number", "the least of {values}")
@builtin("max(values)", "number", "the greatest of {values}")
def _extreme(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, op = scope.game, call.name.key
    if generator := sole_generator(call):

        def body(inner: Scope) -> x.Expr:
            item = typed(inner, generator.body, NUMBER)
            test = condition(inner, generator.condition)
            return build.choose(test, item, x.Const(item.type, None))

        return _fold(scope, op, generator.binders, body)
    if len(call.arguments) < 2 or any(argument.name for argument in call.arguments):
        usage = f"write {op}(a, b) or {op}(NUMBER for name in SET)"
        raise fault(f"'{op}' needs several numbers", call.span, usage, "arguments")
    numbers = [typed(scope, argument.value, NUMBER) for argument in call.arguments]
    return build.balanced(game, "+" if op == "sum" else op, numbers, call.span)


def best(scope: Scope, name: str, among: x.Expr, rank: s.Rank) -> x.Expr:
    """The members of a set for which the rank's value is greatest, or least."""
    game = scope.game

    def narrowed(set_: x.Expr) -> x.Expr:
        one, other = (game.local(name, build.member_type(set_)) for _ in range(2))
        score = typed(scope.bind(name, one), rank.value, NUMBER)
        op: Any = "max" if rank.word == "most" else "min"
        top = build.fold(game, x.Fold(score.type, op, one, set_, score))

        def reaching(goal: x.Expr) -> x.Expr:
            own = typed(scope.bind(name, other), rank.value, NUMBER)
            test = build.compare(game, "==", own, goal)
            return build.fold(game, x.Filter(set_.type, other, set_, test))

        return build.share(game, top, reaching)

    return build.share(game, among, narrowed)


@form(s.Pick)
def _pick(scope: Scope, node: s.Pick, hint: Type | None) -> Term:
    bound = bind(scope, node.binder)
    among = _filter(scope.game, bound, condition(bound.scope, node.condition))
    for rank in node.ranks:
        scope = deeper(scope, rank)
        among = best(scope, node.binder.name.key, among, rank)
    return build.first(scope.game, among)
