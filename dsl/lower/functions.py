"""The built-in functions of sets, pieces, players and enums."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import POINT, POINTS, Enum, Int, SetOf, Type
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, convert, references
from ruleboard.dsl.lower.context import Bag, Scope, Term
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.registry import builtin
from ruleboard.dsl.lower.terms import arguments, term, typed, value


@builtin("count(set)", "number")
def _count(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    [node] = arguments(call)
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


@builtin("pieces(place)")
def _pieces(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    return Bag(((place(scope, arguments(call)[0]), None),))


@builtin("height(point)", "number", "the height of the stack on {point}")
def _height(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    point = typed(scope, arguments(call)[0], POINT)
    return x.Tally(Int(0, scope.game.height), point)


@builtin("top(place)")
def _top(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    [node] = arguments(call)
    return references.piece_at(scope.game, term(scope, node, POINT), node.span)


@builtin("number(value)", "number", "the list position of {value}")
def _number(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    [node] = arguments(call)
    item = value(scope, node)
    if not isinstance(item.type, Enum):
        message = f"only a named value has a number, and this is {convert.describe(item)}"
        raise fault(message, node.span, "give it a player, a kind or an enum value", "type")
    return build.mapped(scope.game, "number", Int(1, len(item.type.labels)), item, lambda v: v + 1)


@builtin("seat(number)", "player", "the player in seat {number}")
def _seat(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, count = scope.game, len(scope.game.players.labels)
    place_ = typed(scope, arguments(call)[0], NUMBER)
    wrapped = build.arithmetic(game, "%", place_, build.number(count), call.span)
    return build.lookup(
        game, "seat", game.players, [wrapped], lambda: {(n,): (n - 1) % count for n in range(count)}
    )


@builtin("facing(player)", "direction", "the direction that {player} faces")
def _facing(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    player = typed(scope, arguments(call)[0], game.players)
    return build.mapped(game, "facing", game.board.directions, player, game.facing.__getitem__)


@builtin("following(player)", "player", "the next player after {player}")
def _following(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    return following(scope, typed(scope, arguments(call)[0], scope.game.players))


def following(scope: Scope, player: x.Expr) -> x.Expr:
    """The next player round the table who is still in."""
    game, count = scope.game, len(scope.game.players.labels)
    beside = build.mapped(game, "beside", game.players, player, lambda p: (p + 1) % count)
    return x.First(game.players, game.names.given["players"], beside)


@builtin("only(set)")
def _only(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    [node] = arguments(call)
    given = convert.as_set(game, term(scope, node, hint and convert.set_of(hint)), node.span)

    def sole(set_: x.Expr) -> x.Expr:
        assert isinstance(set_.type, SetOf)
        count = build.fold(game, x.Count(Int(0, build.size(game, set_.type.member)), set_))
        alone = build.compare(game, "==", count, build.number(1))
        return build.choose(alone, build.first(game, set_), x.Const(set_.type.member, None))

    return build.share(game, given, sole)
