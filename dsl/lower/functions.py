"""The built-in functions of sets, pieces, players and enums."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import POINT, POINTS, Enum, Int, SetOf, Type
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, convert, references
from ruleboard.dsl.lower.context import Bag, Scope, Term
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.terms import arguments, function, term, typed, value


@function("count")
def _count(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    [node] = arguments(call, "set")
    counted = term(scope, node)
    if bag := convert.as_bag(game, counted):
        return convert.tally(game, bag, call.span)
    set_ = convert.as_set(game, counted, node.span)
    return build.fold(game, x.Count(Int(0, build.size(game, build.member_type(set_))), set_))


def place(scope: Scope, node: s.Expr) -> x.Expr:
    """A pile, a point or a set of points."""
    game, found = scope.game, term(scope, node, POINTS)
    if isinstance(found, x.Expr) and convert.is_pile(game, found):
        return found
    return convert.convert(game, found, POINT) or convert.demand(game, found, POINTS, node.span)


@function("pieces")
def _pieces(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    return Bag(((place(scope, arguments(call, "place")[0]), None),))


@function("height")
def _height(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    point = typed(scope, arguments(call, "point")[0], POINT)
    return x.Tally(Int(0, scope.game.height), point)


@function("top")
def _top(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    [node] = arguments(call, "place")
    return references.piece_at(scope.game, term(scope, node, POINT), node.span)


@function("number")
def _number(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    [node] = arguments(call, "value")
    item = value(scope, node)
    if not isinstance(item.type, Enum):
        message = f"only a named value has a number, and this is {convert.describe(item)}"
        raise fault(message, node.span, "give it a player, a kind or an enum value", "type")
    return build.mapped(scope.game, "number", Int(1, len(item.type.labels)), item, lambda v: v + 1)


@function("seat")
def _seat(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, count = scope.game, len(scope.game.players.labels)
    place_ = typed(scope, arguments(call, "number")[0], NUMBER)
    wrapped = build.arithmetic(game, "%", place_, build.number(count), call.span)
    return build.lookup(
        game, "seat", game.players, [wrapped], lambda: {(n,): (n - 1) % count for n in range(count)}
    )


@function("facing")
def _facing(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    player = typed(scope, arguments(call, "player")[0], game.players)
    return build.mapped(game, "facing", game.board.directions, player, game.facing.__getitem__)


@function("following")
def _following(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    return following(scope, typed(scope, arguments(call, "player")[0], game.players))


def following(scope: Scope, player: x.Expr) -> x.Expr:
    """The next player round the table who is still in."""
    game, count = scope.game, len(scope.game.players.labels)
    beside = build.mapped(game, "beside", game.players, player, lambda p: (p + 1) % count)
    return x.First(game.players, game.given["players"], beside)


@function("only")
def _only(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    [node] = arguments(call, "set")
    given = convert.as_set(game, term(scope, node, hint and convert.set_of(hint)), node.span)

    def sole(set_: x.Expr) -> x.Expr:
        assert isinstance(set_.type, SetOf)
        count = build.fold(game, x.Count(Int(0, build.size(game, set_.type.member)), set_))
        alone = build.compare(game, "==", count, build.number(1))
        return build.choose(alone, build.first(game, set_), x.Const(set_.type.member, None))

    return build.share(game, given, sole)
