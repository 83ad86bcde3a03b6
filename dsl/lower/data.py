"""Types, and the declarations that hold data: variables, tables, piles and regions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import attrs

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Payoff, Pile, Variable
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.pieces import BY_OWNER
from ruleboard.dsl.core.types import (
    BOOL,
    POINT,
    POINTS,
    Enum,
    Int,
    Point,
    SetOf,
    Type,
    Value,
    blank,
    members,
)
from ruleboard.dsl.errors import GameFileError, Span, fault, suggest
from ruleboard.dsl.lower import build, convert, diagrams, operators
from ruleboard.dsl.lower.context import Context, Keyed, Scope, Spoilt
from ruleboard.dsl.lower.namespace import Entries
from ruleboard.dsl.lower.terms import condition, known, term, typed, whole_number

_LARGEST = 10**9


@attrs.frozen
class Key:
    """What follows `per`. `values` is None for the points of an open board."""

    name: str
    type: Int | Enum | Point
    values: Sequence[int] | None


def type_named(scope: Scope, node: s.Expr) -> Type:
    game = scope.game
    if isinstance(node, s.Range):
        low = whole_number(scope, node.low, -_LARGEST, _LARGEST, "this number")
        return Int(low, whole_number(scope, node.high, low, _LARGEST, "the top of this range"))
    if isinstance(node, s.SetType):
        item = x.Local(type_named(scope, node.member), -1, "member")
        return operators.singleton(game, item, node.member.span).type
    if isinstance(node, s.Name):
        if node.key in game.names.types:
            return game.names.types[node.key]
        single = game.names.types.get(node.key.removesuffix("s"))
        if isinstance(single, (Enum, Point)):
            return SetOf(single)
        if node.key in game.book.spoilt or (node.key == "shape" and "shapes" in game.book.spoilt):
            raise Spoilt
    word = node.span.text.casefold()
    hint = "" if word in ("int", "integer") else suggest(word, game.names.types)
    hint = hint or "write a range such as 0..9, bool, point, player or the name of an enum"
    raise fault(f"no type is called '{node.span.text}'", node.span, hint, "unknown")


def stored_type(scope: Scope, node: s.Expr) -> Type:
    """The type of a variable, table or attribute, where a number has to have a range."""
    if isinstance(node, s.Name) and node.key == "number":
        raise fault("a stored number needs a range", node.span, "write one such as 0..100", "type")
    return type_named(scope, node)


def key(scope: Scope, node: s.Expr) -> Key:
    game = scope.game
    name = node.key if isinstance(node, s.Name) else ""
    type_ = game.names.types.get(name) if name != "number" else None
    if isinstance(type_, Enum):
        return Key(name, type_, range(len(type_.labels)))
    if type_ == POINT:
        board = game.board
        return Key(name, POINT, sorted(board.names) if isinstance(board, FixedBoard) else None)
    set_ = convert.as_set(game, term(scope, node), node.span)
    if isinstance(set_, x.Endless):
        return Key(name, POINT, None)
    return Key(name, build.member_type(set_), list(members(known(set_, node) or 0)))


def combinations(
    game: Context, keys: Sequence[Key], span: Span, most: int
) -> list[tuple[int, ...]]:
    if any(one.values is None for one in keys):
        raise fault("an open board has too many points to list", span, "use a 'var' instead")
    ranges = [one.values or () for one in keys]
    if math.prod(map(len, ranges)) > most:
        message = f"this has more entries than the limit of {most:,}"
        raise fault(message, span, "use fewer or smaller keys", "limit")
    game.spend(math.prod(map(len, ranges)) // 4, span)
    return list(itertools.product(*ranges))


def with_keys(scope: Scope, keys: Sequence[Key], values: Sequence[int]) -> Scope:
    """A scope in which the name of each key's type stands for its value."""
    for one, value in zip(keys, values, strict=True):
        scope = scope.bind(one.name, build.constant(scope.game, one.type, value))
    return scope


def labels(game: Context, keys: Sequence[Key], values: Sequence[int]) -> tuple[str, ...]:
    return tuple(label(game.board, k.type, v) for k, v in zip(keys, values, strict=True))


def keyed(scope: Scope, declaration: s.Named, use: Span) -> Keyed:
    game = scope.game

    def lowered() -> Keyed:
        inner = Scope(game, depth=scope.depth)
        with game.expansion.inside(declaration, use):
            if isinstance(declaration, s.Var):
                return _variable(inner, declaration)
            if isinstance(declaration, s.DataTable):
                return _table(inner, declaration)
            if isinstance(declaration, s.Region):
                points = _region(inner, declaration)
                return Keyed((), lambda keys: points)
        if isinstance(declaration, s.Track):
            if declaration.name.key not in game.storage.tracks:
                raise fault("a track cannot be used this early", use, "name its points")
            return game.storage.tracks[declaration.name.key]
        if declaration.name.key not in game.storage.piles:
            raise fault("a pile cannot be used this early", use, "use a number or an option")
        return game.storage.piles[declaration.name.key]

    return game.once(declaration, lowered)


def _variable(scope: Scope, node: s.Var) -> Keyed:
    game = scope.game
    keys = [key(scope, one) for one in node.keys]
    type_ = stored_type(scope, node.type)
    combinations(
        game, [k for k in keys if k.values is not None], node.name.span, limits.TABLE_CELLS
    )
    start = min(max(0, type_.low), type_.high) if isinstance(type_, Int) else blank(type_)
    values: dict[tuple[int, ...], x.Expr] = {}
    if node.initial is not None:
        used = {inner.key for inner in s.walk(node.initial) if isinstance(inner, s.Name)}
        if any(one.name in used for one in keys):
            for at in combinations(game, keys, node.name.span, limits.TABLE_CELLS):
                values[at] = typed(with_keys(scope, keys, at), node.initial, type_)
                in_range(type_, known(values[at], node.initial), node.initial.span)
            start = blank(type_)
        elif not build.is_empty(given := typed(scope, node.initial, type_)) or type_ != POINTS:
            start = in_range(type_, known(given, node.initial), node.initial.span)
    types = tuple(one.type for one in keys)
    seen_by = shown = None
    if node.seen_by is not None:
        seen_by = seers(game, node.seen_by, "this variable", owned=game.players in types)
    if node.seen_by is not None and node.seen_by.key != "everyone":
        shown = game.storage.add(Variable(f"{node.name.key} shown", BOOL, types, False, "shown"))
    index = game.storage.add(
        Variable(node.name.key, type_, types, start, "declared", seen_by, shown)
    )
    game.storage.initial += tuple(
        e.Assign(index, tuple(map(build.constant, [game] * len(at), types, at)), value)
        for at, value in values.items()
    )
    return Keyed(types, lambda at: x.Read(type_, index, at))


def payoff(game: Context) -> Payoff | None:
    nodes = [node for node in game.of(s.Var) if isinstance(node, s.Payoff)]
    if not nodes:
        return None
    scope, node = Scope(game), nodes[0]
    if len(nodes) > 1:
        hint = "make this one a 'var', or put 'replace' before one of the same name"
        raise fault("the game already has a payoff", nodes[1].name.span, hint, "duplicate")
    read = keyed(scope, node, node.span).read((x.Const(game.players, 0),))
    if not (isinstance(read, x.Read) and isinstance(read.type, Int)):
        raise fault("a payoff is a number", node.type.span, "write a range such as -2..2", "type")
    low, high, seats = read.type.low, read.type.high, len(game.players.labels)
    total = None
    if node.total:
        total = whole_number(scope, node.total, low * seats, high * seats, "the total")
    return Payoff(read.variable, low, high, total)


def in_range(type_: Type, value: Value, span: Span) -> Value:
    if isinstance(type_, Int) and value is not None and not type_.low <= value <= type_.high:
        message = f"{value} is outside the range {type_.low}..{type_.high}"
        raise fault(message, span, "widen the range, or change the number", "range")
    return value


def _table(scope: Scope, node: s.DataTable) -> Keyed:
    game = scope.game
    keys = [key(scope, one) for one in node.keys]
    if not keys:
        hint = "write 'table NAME per KEY: ...', or use 'def' for one value"
        raise fault("a table needs a key", node.name.span, hint)
    combinations(game, keys, node.name.span, limits.TABLE_CELLS)
    stated = stored_type(scope, node.type) if node.type else None
    written: dict[tuple[int, ...], s.Expr] = {}
    entries: dict[tuple[int, ...], Value] = {}
    seen: set[Value] = set()
    for row in node.rows:
        head: tuple[int, ...] = ()
        if row.key is not None:
            at = known(typed(scope, row.key, keys[0].type), row.key)
            if at is None and keys[0].type == game.players:
                continue
            if at is None or at in seen or at not in (keys[0].values or ()):
                problem = "has a row already" if at in seen else "is not one of the table's keys"
                raise fault(f"'{row.key.span.text}' {problem}", row.key.span, "remove this row")
            seen.add(at)
            head = (at,)
        rest = keys[len(head) :]
        if isinstance(row.values, s.Diagram):
            if [one.type for one in rest] != [POINT] or not isinstance(stated, (Enum, Int)):
                hint = "write 'table NAME per point of ENUM:'"
                raise fault("a diagram fills a table of points", row.values.span, hint)
            for point, symbol in diagrams.cells(game, row.values, repeat=True):
                entries[*head, point] = _symbol_value(game, stated, symbol)
            continue
        cells = combinations(game, rest, row.span, limits.TABLE_CELLS)
        spare = len(rest) == 1 and rest[0].type == game.players and len(row.values) > len(cells)
        if len(cells) != len(row.values) and not spare:
            message = f"this row needs {len(cells)} values, but has {len(row.values)}"
            raise fault(message, row.span, f"give one per {node.keys[-1].span.text}")
        written.update(((*head, *at), one) for at, one in zip(cells, row.values, strict=False))
    nodes = list(written.values())
    if stated is None:
        if not nodes:
            raise fault("this table has no rows", node.name.span, "add one for each key")
        values = operators.alike(scope, nodes, None)
    else:
        values = [typed(scope, one, stated) for one in nodes]
    type_ = stated or build.join([value.type for value in values])
    for (cell, one), value in zip(written.items(), values, strict=True):
        entries[cell] = in_range(type_, known(value, one), one.span)
    name = f"{node.name.key} table"
    types = tuple(one.type for one in keys)
    game.names.tables[node.name.key] = Entries(types, type_, entries)
    return Keyed(types, lambda at: build.lookup(game, name, type_, at, lambda: entries))


def _symbol_value(game: Context, type_: Enum | Int, symbol: s.Text) -> Value:
    text = symbol.value
    if isinstance(type_, Int):
        if text.isascii() and text.isdigit() and len(text) < 10:
            return in_range(type_, int(text), symbol.span)
        options = ["a number"]
    elif (type_, text) in game.value_symbols:
        return game.value_symbols[type_, text]
    elif text in type_.labels:
        return type_.labels.index(text)
    else:
        options = [text for enum, text in game.value_symbols if enum == type_] or [*type_.labels]
    if text == ".":
        return None
    raise fault(f"'{text}' is no {type_}", symbol.span, f"write {', '.join(options)}", "unknown")


def _region(scope: Scope, node: s.Region) -> x.Expr:
    game = scope.game
    board = convert.fixed_board(game, node.name.span, "a region")
    if node.points is not None:
        return x.Const(POINTS, known(typed(scope, node.points, POINTS), node.points))
    cells = {point: board.coordinates[point] for point in members(board.layers["cells"])}
    return x.Const(POINTS, sum(1 << point for point in where(scope, node.condition, cells)))


def where(scope: Scope, node: s.Expr | None, cells: dict[int, tuple[int, int]]) -> list[int]:
    """The cells whose coordinates, as `x` and `y`, meet a condition."""
    if node is None or not cells:
        return list(cells)
    game = scope.game
    axes = []
    for name, values in zip("xy", zip(*cells.values(), strict=True), strict=True):
        axes.append(game.local(name, Int(min(values), max(values))))
        scope = scope.bind(name, axes[-1])
    test = condition(scope, node)
    slots = [axis.slot for axis in axes]
    return [
        cell
        for cell, xy in cells.items()
        if known(build.worked_out(game, test, dict(zip(slots, xy, strict=True))), node)
    ]


def declare_piles(game: Context) -> tuple[Pile, ...]:
    scope, piles = Scope(game), list[Pile]()
    families = []
    for node in game.of(s.Pile):
        with game.recovering():
            keys = [key(scope, one) for one in node.keys]
            cells = combinations(game, keys, node.name.span, limits.SET_MEMBERS - len(piles))
            families.append((node, keys, {at: len(piles) + n for n, at in enumerate(cells)}))
            piles += [
                Pile(node.name.key, labels(game, keys, at), _seen_by(game, node, keys, at))
                for at in cells
            ]
    type_ = game.pile_type = Enum("pile", tuple(":".join((p.name, *p.keys)) for p in piles))
    game.names.types.setdefault("pile", type_)
    game.names.given["piles"] = build.everything(type_)
    for node, keys, indices in families:
        game.storage.piles[node.name.key] = _family(game, node.name.key, keys, indices)
    return tuple(piles)


def _family(
    game: Context, name: str, keys: Sequence[Key], indices: dict[tuple[int, ...], int]
) -> Keyed:
    type_ = game.pile_type

    def read(at: tuple[x.Expr, ...]) -> x.Expr:
        return build.lookup(game, f"{name} pile", type_, at, lambda: dict(indices))

    whole = x.Const(SetOf(type_), sum(1 << index for index in indices.values()))
    return Keyed(tuple(one.type for one in keys), read, whole)


def _seen_by(game: Context, node: s.Pile, keys: Sequence[Key], at: Sequence[int]) -> int:
    owners = [value for one, value in zip(keys, at, strict=True) if one.type == game.players]
    found = seers(game, node.seen_by, "this pile", owned=bool(owners))
    return 1 << owners[0] if found == BY_OWNER else found


def seers(game: Context, who: s.Name | None, what: str, *, owned: bool) -> int:
    """The set of players that follows `seen by`, or `BY_OWNER`."""
    names = game.players.labels
    if who is None or who.key == "everyone":
        return (1 << len(names)) - 1
    if who.key == "owner" and not owned:
        hint = "remove 'unowned'" if "piece" in what else "declare it 'per player'"
        raise fault(f"{what} has no owner", who.span, hint)
    if who.key in ("owner", "nobody"):
        return BY_OWNER if who.key == "owner" else 0
    if who.key not in (seat.name.key for seat in game.of(s.Players)[0].seats):
        hint = "write 'everyone', 'owner', 'nobody' or the name of a player"
        raise fault(f"{what} cannot be seen by '{who.key}'", who.span, hint, "unknown")
    return 1 << names.index(who.key) if who.key in names else 0


@contextmanager
def blaming(definition: s.Named, use: Span) -> Iterator[None]:
    """An error inside a library's definition is shown where the author used it."""
    try:
        yield
    except GameFileError as error:
        source = definition.span.source
        if not source.name.startswith("lib/") or use.source == source or not error.diagnostics:
            raise
        raise GameFileError(
            attrs.evolve(found, span=use, message=f"in '{definition.name.key}': {found.message}")
            if found.span and found.span.source == source
            else found
            for found in error.diagnostics
        ) from None
