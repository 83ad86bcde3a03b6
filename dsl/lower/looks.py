"""`look`, `show` and `symbols` lines: how the game asks to be drawn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.look import Look, Panel
from ruleboard.dsl.core.look_properties import Target, problem
from ruleboard.dsl.core.types import POINT, POINTS, Int, SetOf, members
from ruleboard.dsl.errors import fault
from ruleboard.dsl.files import plain_lines
from ruleboard.dsl.lower import build, convert, data
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.terms import known, term, value

_MOST_ENTRIES = 200


def lower(game: Context) -> Look:
    styles: dict[Target, dict[int, dict[str, str]]] = {"board": {}, "points": {}, "pieces": {}}
    for symbol, piece in game.piece_symbols.items():
        styles["pieces"][piece] = {"symbol": symbol}
    panels, figures = [], dict[int, x.Expr]()
    for show in game.of(s.Show):
        with game.recovering():
            scope = Scope(game)
            keys = [data.key(scope, one) for one in show.keys]
            on_points = _on_points(scope, show, keys)
            if on_points and figures.keys().isdisjoint(on_points):
                figures |= on_points
            else:
                panels.append(_panel(scope, show, keys))
    # Only a bundled game's lines are excused, since the author can mend any other.
    own = set(map(plain_lines, (game.book.text, *game.book.files.values())))
    for node in game.of(s.Look):
        with game.excusing(node.span.source.text not in own):
            for target, at, scope in _subjects(game, node.subject):
                game.spend(len(node.properties), node.span)
                for given in node.properties:
                    assert given.name is not None
                    caption = target == "points" and given.name.key in ("symbol", "label")
                    text = _text(scope, given.value, changing=caption)
                    if isinstance(text, x.Expr):
                        figures[at] = text
                        continue
                    if text is None:
                        continue
                    if wrong := problem(target, given.name.key, text):
                        message, hint = wrong
                        raise fault(message, given.span, hint, "look")
                    styles[target].setdefault(at, {})[given.name.key] = text
    if not figures and not game.of(s.Show):
        figures = _usual_figures(game)
    board, points, pieces = styles["board"].get(0, {}), styles["points"], styles["pieces"]
    return Look(board, points, pieces, tuple(panels), figures, game.routes, game.shapes)


def _usual_figures(game: Context) -> dict[int, x.Expr]:
    """A game without pieces is played with its numbers, so the first kept per point is drawn."""
    if game.pieces.kinds or not isinstance(game.board, FixedBoard):
        return {}
    for index, variable in enumerate(game.storage.variables):
        if variable.keys == (POINT,) and isinstance(variable.type, Int):
            return {p: x.Read(variable.type, index, (x.Const(POINT, p),)) for p in game.board.names}
    return {}


def _on_points(scope: Scope, node: s.Show, keys: Sequence[data.Key]) -> dict[int, x.Expr]:
    """The entries of a `show` line that gives a number for each of some points."""
    if [one.type for one in keys] != [POINT]:
        return {}
    points = data.combinations(scope.game, keys, node.name.span, limits.POINTS)
    found = {at[0]: value(data.with_keys(scope, keys, at), node.value) for at in points}
    return found if all(isinstance(one.type, Int) for one in found.values()) else {}


def _subjects(game: Context, node: s.Expr) -> Iterator[tuple[Target, int, Scope]]:
    """A point's look can speak of `point`, and a piece's of `piece` and each of its fields."""
    scope = Scope(game)
    if isinstance(node, s.Name) and node.key == "board":
        yield "board", 0, scope
        return
    pieces = SetOf(game.pieces.type)
    found = term(scope, node, pieces)
    chosen = convert.convert(game, found, pieces)
    if chosen is None:
        points = convert.demand(game, found, POINTS, node.span)
        for at in members(known(points, node) or 0):
            yield "points", at, scope.bind("point", x.Const(POINT, at))
        return
    for at in members(known(chosen, node) or 0):
        inner = scope.bind("piece", x.Const(game.pieces.type, at))
        for field, held in zip(game.pieces.fields, game.pieces.values[at], strict=True):
            inner = inner.bind(field.name, build.constant(game, field.type, held))
        yield "pieces", at, inner


def _text(scope: Scope, node: s.Expr, *, changing: bool) -> str | x.Expr | None:
    """A word stands for itself unless it is a field, so that `colour = gold` needs no quotes.

    With `changing`, a value that depends on the position is given as it is.
    """
    if isinstance(node, s.Text):
        return node.value
    if isinstance(node, s.Name) and node.key not in scope.names:
        return node.key
    if isinstance(node, s.Conditional):
        test = value(scope, node.condition)
        if isinstance(test, x.Const) or not changing:
            branch = node.then if known(test, node.condition) else node.otherwise
            return _text(scope, branch, changing=changing)
    found = value(scope, node)
    if changing and not isinstance(found, x.Const):
        return found
    held = known(found, node)
    return None if held is None else label(scope.game.board, found.type, held)


def _panel(scope: Scope, node: s.Show, keys: Sequence[data.Key]) -> Panel:
    return Panel(
        node.name.key,
        tuple(
            (data.labels(scope.game, keys, at), value(data.with_keys(scope, keys, at), node.value))
            for at in data.combinations(scope.game, keys, node.name.span, _MOST_ENTRIES)
        ),
    )
