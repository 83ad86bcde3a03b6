"""`shapes` blocks. Every placing is a value of one enum, and all that is asked of it is a table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import shapes as geometry
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.shapes import PLACING, Placing, Pose, ShapeSet
from ruleboard.dsl.core.types import POINTS, Enum, SetOf, Type, Value, members
from ruleboard.dsl.errors import Span, fault
from ruleboard.dsl.lower import build, convert, diagrams, references
from ruleboard.dsl.lower.context import NOT_NAMES, Context, Scope, Term, lacking, too_early
from ruleboard.dsl.lower.registry import builtin
from ruleboard.dsl.lower.terms import arguments, named_arguments, term, typed
from ruleboard.dsl.parse.keywords import RESERVED
from ruleboard.dsl.spelling import normal

_FREEDOMS = ("rotations", "reflections")


def declare(game: Context) -> None:
    blocks = game.of(s.Shapes)
    if not blocks or not hasattr(game, "board"):
        return
    board = _grid(game, blocks[0].span)
    poses: dict[str, tuple[Pose, ...]] = {}
    placings: list[Placing] = []
    for block in blocks:
        free = _freedoms(block)
        for name, symbol, drawn in _drawn(block.diagram):
            if name in poses:
                hint = "give each shape a name of its own"
                raise fault(f"'{name}' is already a shape", symbol.span, hint, "duplicate")
            posed = geometry.poses(drawn, board.lattice, **free)
            game.spend(len(posed) * len(drawn) * len(board.names) // 20, block.span)
            found = list(geometry.placings(board, len(poses), posed))
            if not found:
                hint = "draw it smaller, or make the board larger"
                raise fault(f"the shape '{name}' fits nowhere on the board", symbol.span, hint)
            placings += found
            if len(placings) > limits.PLACINGS:
                message = f"these shapes pass the limit of {limits.PLACINGS:,} placings"
                raise fault(message, symbol.span, "use fewer, or a smaller board", "limit")
            poses[name] = posed
    type_ = Enum("shape", tuple(poses))
    labels = (
        ":".join((type_.labels[one.shape], *map(board.name, members(one.points))))
        for one in placings
    )
    placing = Enum(PLACING, tuple(labels))
    game.shapes = ShapeSet(type_, tuple(poses.values()), placing, tuple(placings))
    game.areas[placing] = [one.points for one in placings]
    game.names.types |= {"shape": type_, PLACING: placing}
    game.names.late.append(("shapes", build.everything(type_)))
    game.names.late += [(name, x.Const(type_, at)) for at, name in enumerate(poses)]


def _grid(game: Context, span: Span) -> FixedBoard:
    if not game.of(s.Board):
        raise lacking("board", "board: grid 8 x 8", span)
    board = convert.fixed_board(game, span, "a shape")
    if not board.lattice.regular:
        raise fault("a shape needs a grid to lie on", span, "this board is listed point by point")
    return board


def _freedoms(block: s.Shapes) -> dict[str, bool]:
    for word in block.freedoms:
        if word.key not in _FREEDOMS:
            hint = "write 'rotations', 'reflections' or 'rotations, reflections'"
            raise fault(f"shapes cannot have '{word.key}'", word.span, hint, "unknown")
    return {key: any(word.key == key for word in block.freedoms) for key in _FREEDOMS}


def _drawn(diagram: s.Diagram) -> Iterator[tuple[str, s.Text, Pose]]:
    """The cells that carry one symbol are one shape, which has that symbol for its name."""
    cells: dict[str, list[tuple[int, int]]] = defaultdict(list)
    symbols: dict[str, s.Text] = {}
    for down, row in enumerate(diagram.rows):
        for across, symbol in enumerate(row.symbols):
            if symbol.value not in diagrams.BLANKS:
                name = normal(symbol.value)
                if not name.isidentifier() or name in RESERVED | NOT_NAMES:
                    hint = "mark its cells with a letter or a word, and the others with '.'"
                    raise fault(f"'{symbol.value}' cannot name a shape", symbol.span, hint)
                cells[name].append((across, -down))
                symbols.setdefault(name, symbol)
    if not cells:
        raise fault("no shape is drawn here", diagram.span, "mark each shape's cells with a letter")
    for name in sorted(cells):
        yield name, symbols[name], geometry.pose_of(cells[name])


@builtin("placings(shapes, within?)", "placing", needs=s.Shapes)
def _placings(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    """Strikes out those over each point that is barred, which beats trying each one in turn."""
    game, given = scope.game, named_arguments(call)
    shapes, board = _declared(game, call), game.names.given["board"]
    type_ = SetOf(shapes.placing_type)

    def covering() -> dict[tuple[int, ...], Value]:
        found: dict[int, int] = defaultdict(int)
        for at, one in enumerate(shapes.placings):
            for point in members(one.points):
                found[point] |= 1 << at
        return {(point,): mask for point, mask in found.items()}

    chosen = typed(scope, given["shapes"], SetOf(shapes.type))
    barred: x.Expr = x.Occupied(POINTS)
    if "within" in given:
        barred = build.combine(game, "-", [board, typed(scope, given["within"], POINTS)])
    blocked = build.union(game, barred, lambda p: build.lookup(game, "over", type_, [p], covering))
    return build.combine(game, "-", [convert.demand(game, chosen, type_, call.span), blocked])


@builtin("shape(placing)", "shape", "the shape of {placing}", needs=s.Shapes)
def _shape(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, [node] = scope.game, arguments(call)
    shapes, holder = _declared(game, call), term(scope, node)
    field = references.field_named(game, "shape")
    if field is None or (isinstance(holder, x.Expr) and holder.type == shapes.placing_type):
        placing = convert.demand(game, holder, shapes.placing_type, node.span)
        return convert.demand(game, placing, shapes.type, node.span)
    piece = references.piece_at(game, holder, node.span)
    return build.fold(game, x.FieldOf(game.pieces.fields[field].type, piece, field))


def _declared(game: Context, call: s.Call) -> ShapeSet:
    if game.shapes is None:
        raise too_early(call.span)
    return game.shapes
