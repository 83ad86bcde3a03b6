"""`look`, `show` and `symbols` lines: how the game asks to be drawn."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.look import Look, Panel
from ruleboard.dsl.core.look_properties import Target, problem
from ruleboard.dsl.core.types import POINT, POINTS, SetOf, members
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, convert, data
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.terms import known, term, value

_MOST_ENTRIES = 200


def lower(game: Context) -> Look:
    styles: dict[Target, dict[int, dict[str, str]]] = {"board": {}, "points": {}, "pieces": {}}
    for symbol, piece in game.piece_symbols.items():
        styles["pieces"][piece] = {"symbol": symbol}
    for node in game.of(s.Look):
        with game.recovering():
            for target, at, scope in _subjects(game, node.subject):
                game.spend(len(node.properties), node.span)
                for given in node.properties:
                    assert given.name is not None
                    text = _text(scope, given.value)
                    if text is None:
                        continue
                    if wrong := problem(target, given.name.key, text):
                        message, hint = wrong
                        raise fault(message, given.span, hint, "look")
                    styles[target].setdefault(at, {})[given.name.key] = text
    panels = []
    for show in game.of(s.Show):
        with game.recovering():
            panels.append(_panel(Scope(game), show))
    return Look(styles["board"].get(0, {}), styles["points"], styles["pieces"], tuple(panels))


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


def _text(scope: Scope, node: s.Expr) -> str | None:
    """A word stands for itself unless it is a field, so that `colour = gold` needs no quotes."""
    if isinstance(node, s.Text):
        return node.value
    if isinstance(node, s.Name) and node.key not in scope.names:
        return node.key
    if isinstance(node, s.Conditional):
        test = known(value(scope, node.condition), node.condition)
        return _text(scope, node.then if test else node.otherwise)
    found = value(scope, node)
    held = known(found, node)
    return None if held is None else label(scope.game.board, found.type, held)


def _panel(scope: Scope, node: s.Show) -> Panel:
    keys = [data.key(scope, one) for one in node.keys]
    return Panel(
        node.name.key,
        tuple(
            (data.labels(scope.game, keys, at), value(data.with_keys(scope, keys, at), node.value))
            for at in data.combinations(scope.game, keys, node.name.span, _MOST_ENTRIES)
        ),
    )
