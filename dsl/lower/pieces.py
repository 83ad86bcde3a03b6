"""The built-in effects, which put, move and remove pieces."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import Way
from ruleboard.dsl.core.pieces import OWNER
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, SetOf
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, convert, functions, past
from ruleboard.dsl.lower.context import Scope, lacking
from ruleboard.dsl.lower.registry import EFFECT, builtin
from ruleboard.dsl.lower.terms import arguments, term, typed


@builtin("put(piece, place)", EFFECT)
def _put(scope: Scope, call: s.Call) -> e.Block:
    game = scope.game
    what, where = arguments(call)
    given = term(scope, what, game.kinds)
    if not game.kinds.labels:
        raise lacking("pieces", "piece disk", what.span)
    owner = given if isinstance(given, x.Expr) and given.type == game.players else None
    if owner and not convert.new_piece(game, owner):
        hint = f"say which, as in '{what.span.text} {game.kinds.labels[0]}'"
        raise fault("a player can own several kinds of piece here", what.span, hint, "type")
    piece = convert.demand(game, given, game.pieces.type, what.span)
    ownerless = isinstance(given, x.Expr) and given.type not in (game.pieces.type, game.players)
    if ownerless and scope.moment not in ("setup", "position"):
        fixed = piece.value if isinstance(piece, x.Const) else None
        kinds = game.pieces.kinds
        if fixed is not None:
            kinds = (kinds[game.pieces.values[fixed][0] or 0],)
        if any(OWNER in kind.fields for kind in kinds):
            piece = x.WithField(game.pieces.type, piece, OWNER, x.Mover(game.players))
    if ownerless and game.shapes:
        piece = _in_shape(scope, piece, where)
    place = functions.place(scope, where)
    anywhere = build.some(game, place) if place.type == POINTS else YES
    return (*past.mark(scope, "put", anywhere), e.Put(piece, place))


def _in_shape(scope: Scope, piece: x.Expr, where: s.Expr) -> x.Expr:
    """A piece that is put on a placing takes its shape, if it has such an attribute."""
    game, place = scope.game, term(scope, where, POINTS)
    assert game.shapes is not None
    field = convert.field_of(game, game.shapes.type)
    if field is None or not isinstance(place, x.Expr) or place.type != game.shapes.placing_type:
        return piece
    shape = convert.demand(game, place, game.shapes.type, where.span)
    return build.fold(game, x.WithField(game.pieces.type, piece, field, shape))


def _source(scope: Scope, node: s.Expr) -> tuple[x.Expr, x.Expr | None]:
    """Where a piece is taken from, and which piece if it was chosen from a pile."""
    game, found = scope.game, term(scope, node, POINTS)
    if isinstance(found, x.Local) and found.slot in game.storage.homes:
        return game.storage.homes[found.slot], found
    if isinstance(found, x.Expr) and found.type == game.pieces.type:
        hint = "name its pile too: move(piece, pile, place), or remove(piece, pile)"
        raise fault("it is not known where this piece lies", node.span, hint, "type")
    return functions.place(scope, node), None


def _taken(
    scope: Scope, event: str, source: x.Expr, target: x.Expr | None, piece: x.Expr | None
) -> e.Block:
    game = scope.game
    if convert.is_pile(game, source):
        among = piece and build.gather(game, game.pieces.type, [piece])
        held: x.Expr = x.Compare(BOOL, "<", build.number(0), x.Tally(build.MANY, source, among))
    elif source.type == POINT:
        held = x.Member(BOOL, source, x.Occupied(POINTS))
    else:
        held = build.some(game, build.combine(game, "&", [source, x.Occupied(POINTS)]))
    return (*past.mark(scope, event, held), e.Transfer(source, target, piece))


def _from_pile(scope: Scope, piece: s.Expr, pile: s.Expr) -> tuple[x.Expr, x.Expr | None]:
    """A bare kind means one of that kind: the mover's own if the pile has any."""
    game, among = scope.game, SetOf(scope.game.pieces.type)
    source, given = typed(scope, pile, game.pile_type), term(scope, piece, game.kinds)
    if not isinstance(given, x.Expr) or given.type != game.kinds:
        return source, convert.demand(game, given, game.pieces.type, piece.span)
    kind, own = (
        convert.demand(game, one, among, piece.span) for one in (given, x.Mover(game.players))
    )

    def preferred(held: x.Expr) -> x.Expr:
        mine = build.combine(game, "&", [held, own])
        return build.first(game, build.choose(build.some(game, mine), mine, held))

    held = build.combine(game, "&", [x.Contents(among, source), kind])
    return source, build.share(game, held, preferred)


@builtin("move(from, to)", EFFECT)
def _move(scope: Scope, call: s.Call) -> e.Block:
    if any(argument.name and argument.name.key == "by" for argument in call.arguments):
        return _move_by(scope, call)
    if len(call.arguments) == 3:
        what, pile, target = arguments(call, "piece", "from", "to")
        source, piece = _from_pile(scope, what, pile)
    else:
        start, target = arguments(call)
        source, piece = _source(scope, start)
    place = functions.place(scope, target)
    if place.type == POINTS:
        raise convert.mismatch(place, POINT, target.span)
    return (*past.mark_moved(scope, source), *_taken(scope, "move", source, place, piece))


def _move_by(scope: Scope, call: s.Call) -> e.Block:
    """`move(points, by: rotate)`, or `by:` a direction: whole stacks, all at once."""
    game = scope.game
    points, by = arguments(call, "from", "by")
    each = game.local("each", POINT)
    if isinstance(by, s.Name) and any(
        isinstance(meaning, s.Def) and meaning.parameters for meaning in game.names.meanings(by)
    ):
        argument = s.Argument(by.span, None, s.Name(by.span, " each"))
        target = typed(scope.bind(" each", each), s.Call(by.span, by, (argument,)), POINT)
    else:
        target = x.Step(POINT, Way.GRID, each, typed(scope, by, game.board.directions))
    carried = build.combine(game, "&", [typed(scope, points, POINTS), x.Occupied(POINTS)])
    noted = past.mark(scope, "move", build.some(game, carried))
    return (*past.mark_moved(scope, carried), *noted, e.Carry(each, carried, target))


@builtin("move_stack(from, to)", EFFECT)
def _move_stack(scope: Scope, call: s.Call) -> e.Block:
    game = scope.game
    start, end = (typed(scope, node, POINT) for node in arguments(call))
    carry = e.Carry(game.local("each", POINT), build.gather(game, POINT, [start]), end)
    noted = past.mark(scope, "move", x.Member(BOOL, start, x.Occupied(POINTS)))
    return (*past.mark_moved(scope, start), *noted, carry)


@builtin("remove(place)", EFFECT)
def _remove(scope: Scope, call: s.Call) -> e.Block:
    if len(call.arguments) == 2:
        source, piece = _from_pile(scope, *arguments(call, "piece", "from"))
    else:
        source, piece = _source(scope, arguments(call)[0])
    return _taken(scope, "remove", source, None, piece)
