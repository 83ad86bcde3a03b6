"""The built-in functions of the board's shape."""

from __future__ import annotations

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import VECTORS, FixedBoard, OpenBoard, Way, opposite
from ruleboard.dsl.core.types import POINT, POINTS, Int, SetOf, Type
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, convert, loops
from ruleboard.dsl.lower.context import Context, Scope, Term
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.registry import builtin
from ruleboard.dsl.lower.terms import (
    arguments,
    condition,
    known,
    named_arguments,
    term,
    typed,
    whole_number,
)

_WAYS = {"next": Way.LINE, "shift": Way.GRID, "touching": Way.HALF}


def _usable(game: Context, way: Way, directions: x.Expr) -> x.Expr:
    """A set of directions, without those in which this board has no such step."""
    board = game.board
    if not isinstance(directions, x.Const):
        return directions
    if isinstance(board, FixedBoard):
        mask = sum(1 << d for d, steps in enumerate(board.steps[way]) if steps)
    else:
        mask = board.lines if way is Way.LINE else 0xFF
    return x.Const(directions.type, (directions.value or 0) & mask)


def _directions(scope: Scope, way: Way, node: s.Expr | None) -> x.Expr:
    every = build.everything(scope.game.board.directions)
    return _usable(scope.game, way, typed(scope, node, every.type) if node else every)


@builtin("next(points, directions?, steps?)", "point")
@builtin("shift(points, directions?, steps?)", "point")
@builtin("touching(points, directions?, steps?)", "point")
def _step(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, way = scope.game, _WAYS[call.name.key]
    given = named_arguments(call)
    count = given.get("steps")
    steps = whole_number(scope, count, 0, limits.DIRECTIONS, "steps") if count else 1
    start = term(scope, given["points"], POINTS)
    every = build.everything(game.board.directions)
    heading = term(scope, given["directions"], every.type) if "directions" in given else every
    point = convert.convert(game, start, POINT)
    if point is not None and (direction := convert.convert(game, heading, game.board.directions)):
        return _repeated(game, x.Step, way, point, direction, steps)
    points = convert.demand(game, start, POINTS, given["points"].span)
    span = given.get("directions", call).span
    directions = _usable(game, way, convert.demand(game, heading, every.type, span))
    if steps and (build.is_empty(directions) or build.is_empty(points)):
        return build.constant(game, POINTS, 0)
    if steps > 1 and any(bound.bit_count() > 1 for bound in _bounds(directions)):
        game.names.turning[call] = None
    return _repeated(game, x.Shift, way, points, directions, steps)


def _bounds(set_: x.Expr) -> list[int]:
    """Sets of directions of which, in any position, one holds all of these."""
    match set_:
        case x.Const():
            return [set_.value or 0]
        case x.Lookup():
            return [value or 0 for value in set_.table.entries.values()]
        case x.Gather(items=[_]):
            return [1 << n for n in range(limits.DIRECTIONS)]
        case x.Combine(op="&", operands=[first, *_, last]):
            return [*{a & b for a in _bounds(first) for b in _bounds(last)}]
        case x.Combine(op="-", operands=[first, x.Const() as taken]):
            return [bound & ~(taken.value or 0) for bound in _bounds(first)]
        case x.Choose():
            return [*_bounds(set_.then), *_bounds(set_.otherwise)]
    return [(1 << limits.DIRECTIONS) - 1]


def _repeated(
    game: Context, one: type[x.Step | x.Shift], way: Way, start: x.Expr, toward: x.Expr, steps: int
) -> x.Expr:
    def taken(toward: x.Expr) -> x.Expr:
        found = start
        for _ in range(steps):
            found = build.fold(game, one(start.type, way, found, toward))
        return found

    return build.share(game, toward, taken) if steps > 1 else taken(toward)


@builtin("rays(points, directions?, through?)", "point")
@builtin("sight(points, directions?, through?)", "point")
def _rays(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, way = scope.game, Way.LINE if call.name.key == "rays" else Way.GRID
    given = named_arguments(call)
    points = typed(scope, given["points"], POINTS)
    directions = _directions(scope, way, given.get("directions"))
    if "through" in given:
        through = typed(scope, given["through"], POINTS)
    else:
        through = build.combine(game, "-", [game.names.given["board"], x.Occupied(POINTS)])
    if build.is_empty(directions):
        return build.constant(game, POINTS, 0)
    return build.fold(game, x.Rays(POINTS, way, points, directions, through))


@builtin("spread(start, gates, across?)", "point")
def _spread(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    given = named_arguments(call)
    gates = given["gates"]
    if not isinstance(gates, s.Generator) or len(gates.binders) != 1:
        usage = "write spread(start, POINTS for d in directions)"
        raise fault("'spread' needs a set of points for each direction", gates.span, usage, "type")
    across = "across" in given and known(condition(scope, given["across"]), given["across"])
    way, binder = Way.GRID if across else Way.LINE, gates.binders[0]
    directions = _directions(scope, way, binder.source)
    known(directions, binder.source)
    nowhere = build.constant(game, POINTS, 0)
    found = []
    for d, one in loops.each_constant(scope, binder, directions):
        test, points = condition(one, gates.condition), typed(one, gates.body, POINTS)
        found.append(x.Gate(d, build.choose(test, points, nowhere)))
    start = typed(scope, given["start"], POINTS)
    return build.fold(game, x.Spread(POINTS, way, start, tuple(found)))


@builtin("direction(from, to)", "direction", "the direction from {from} to {to}")
@builtin("distance(from, to)", "number", "the distance from {from} to {to}")
def _between(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, board = scope.game, scope.game.board
    start, end = (typed(scope, node, POINT) for node in arguments(call))
    if call.name.key == "direction":
        return build.fold(game, x.Between(board.directions, "heading", start, end))
    furthest = len(board.names) if isinstance(board, FixedBoard) else 4 * board.REACH
    return build.fold(game, x.Between(Int(0, furthest), "distance", start, end))


@builtin("opposite(direction)", "direction", "the opposite of {direction}")
def _opposite(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, type_ = scope.game, scope.game.board.directions
    [node] = arguments(call)
    given = term(scope, node, type_)

    def turned(direction: x.Expr) -> x.Expr:
        return build.mapped(game, "opposite", type_, direction, opposite)

    if direction := convert.convert(game, given, type_):
        return turned(direction)
    directions = convert.demand(game, given, SetOf(type_), node.span)
    return build.union(game, directions, lambda d: build.gather(game, type_, [turned(d)]))


@builtin("point(x, y)", "point", "the point in column {x} and row {y}")
def _point(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game = scope.game
    if len(call.arguments) == 1 and isinstance(name := call.arguments[0].value, s.Text):
        point = game.board.find(name.value.casefold())
        if point is None:
            raise fault(f"no point is called '{name.value}'", name.span, code="unknown")
        return x.Const(POINT, point)
    column, row = (typed(scope, node, NUMBER) for node in arguments(call))
    return build.fold(game, x.At(POINT, column, row))


def coordinate(game: Context, point: x.Expr, key: str) -> x.Expr:
    board, axis = game.board, "xy".index(key)

    def extent() -> Int:
        if isinstance(board, OpenBoard):
            return Int(-2 * board.REACH, 2 * board.REACH)
        values = [xy[axis] for xy in board.coordinates.values()] or [0]
        return Int(min(values), max(values))

    return build.fold(game, x.Coordinate(game.once(key, extent), 1 if axis else 0, point))


def component(game: Context, direction: x.Expr, key: str) -> x.Expr:
    """How far east, or north, a direction points: 1, 0 or -1."""
    axis = "xy".index(key)
    return build.mapped(
        game, key, Int(-1, 1), direction, lambda d: VECTORS[d][axis] if d < len(VECTORS) else None
    )
