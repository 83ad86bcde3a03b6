"""Players, enums and pieces, and the names that every game has."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Sequence

import attrs

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import COMPASS, FixedBoard
from ruleboard.dsl.core.game import PLAYING, SEAT, TURNS, Variable
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.pieces import KIND, OWNER, REVEALED, Field, Kind, Pieces
from ruleboard.dsl.core.truth import NO, YES
from ruleboard.dsl.core.types import BOOL, POINTS, Bool, Enum, Int, SetOf, Value, blank
from ruleboard.dsl.errors import fault, suggest
from ruleboard.dsl.lower import build, convert, data
from ruleboard.dsl.lower.context import NOT_NAMES, NOTHING, Context, Scope, lacking
from ruleboard.dsl.lower.terms import known, typed, whole_number

_FACING = {2: ("north", "south"), 4: ("north", "west", "south", "east")}


def declare_words(game: Context) -> None:
    game.names.given |= {"yes": YES, "true": YES, "no": NO, "false": NO}
    game.names.given["none"] = x.Const(NOTHING, None)
    game.names.types |= {"bool": BOOL, "number": convert.NUMBER}


def _distinct(names: Sequence[tuple[str, s.Node]], what: str) -> tuple[str, ...]:
    seen: set[str] = set()
    for key, node in names:
        if key in seen or key in NOT_NAMES:
            problem = f"is already a {what}" if key in seen else "already means something else"
            raise fault(f"'{key}' {problem}", node.span, "choose another name", "duplicate")
        seen.add(key)
    return tuple(key for key, _ in names)


def declare_players(game: Context) -> None:
    declared = game.equipment(s.Players, "players", "player")
    if not declared:
        raise lacking("players", "players white, black", game.head)
    seats = declared[0].seats
    names = _distinct([(seat.name.key, seat.name) for seat in seats], "player")
    option = game.names.constants.get("players", [None])[0]
    count = option.value if isinstance(option, x.Const) and isinstance(option.type, Int) else None
    count = len(names) if count is None else count
    if count > limits.PLAYERS:
        message = f"this passes the limit of {limits.PLAYERS} players"
        raise fault(message, declared[0].span, "name fewer", "limit")
    if not 1 <= count <= len(names):
        message = f"the option 'players' is {count}, but {len(names)} are named here"
        raise fault(message, declared[0].span, "name as many as the option can be")
    players = game.players = game.names.types["player"] = Enum("player", names[:count])
    game.names.late += [(name, x.Const(players, None)) for name in names[count:]]
    facing = []
    for seat, default in zip(seats, _FACING.get(len(names), ("north",) * len(names)), strict=True):
        if seat.facing and seat.facing.key not in COMPASS:
            hint = suggest(seat.facing.key, COMPASS) or "write north, south, east or west"
            raise fault(f"no direction is called '{seat.facing.key}'", seat.facing.span, hint)
        facing.append(list(COMPASS).index(seat.facing.key if seat.facing else default))
    game.facing = tuple(facing)
    turns = Int(0, limits.TURNS)
    game.storage.add(Variable("turns", turns, (), 0, "core"))
    game.storage.add(Variable("mover", players, (), 0, "core"))
    game.storage.add(Variable("players", SetOf(players), (), (1 << count) - 1, "core"))
    game.names.given |= {
        "turns": x.Read(turns, TURNS),
        "mover": x.Mover(players),
        "active": x.Read(players, SEAT),
        "players": x.Read(SetOf(players), PLAYING),
        "seats": build.everything(players),
        "chance": x.Const(NOTHING, None),
    }


def declare_enums(game: Context) -> None:
    for node in game.of(s.Enum):
        with game.recovering():
            name = node.name
            if name.key in (*game.names.types, "point", "direction", "kind", "piece"):
                hint = "choose another name"
                raise fault(f"'{name.key}' is already a type", name.span, hint, "duplicate")
            written = [(word, item) for item in node.items for word in _labels(item)]
            if len(written) > limits.SET_MEMBERS:
                message = f"this passes the limit of {limits.SET_MEMBERS:,} values"
                raise fault(message, name.span, "use a range of numbers", "limit")
            type_ = game.names.types[name.key] = Enum(name.key, _distinct(written, name.key))
            game.names.late.append((f"{name.key}s", build.everything(type_)))
            for at, (word, item) in enumerate(written):
                game.names.late.insert(0, (word, x.Const(type_, at)))
                if item.symbol:
                    game.value_symbols[type_, item.symbol.value] = at


def _labels(item: s.EnumItem) -> list[str]:
    if item.last is None:
        return [item.name.key]
    first, last = item.name.key, item.last.key
    numbered = [re.fullmatch(r"(\D+)([0-9]{1,15})", end) for end in (first, last)]
    found = []
    if len(first) == len(last) == 1 and (first + last).isascii():
        found = [chr(code) for code in range(ord(first), ord(last) + 1)]
    elif numbered[0] and numbered[1] and numbered[0][1] == numbered[1][1]:
        numbers = range(int(numbered[0][2]), int(numbered[1][2]) + 1)
        found = [f"{numbered[0][1]}{number}" for number in numbers[: limits.SET_MEMBERS + 1]]
    if not found:
        raise fault("these names make no run", item.span, "write one such as a..f or h1..h7")
    return found


def declare_pieces(game: Context) -> None:
    scope, nodes = Scope(game), game.equipment(s.Kinds, "piece", "pieces")
    labels = _distinct([(name.key, name) for node in nodes for name in node.names], "kind of piece")
    game.kinds = game.names.types["kind"] = Enum("kind", labels)
    for type_ in (game.kinds, game.players):
        for at, word in enumerate(type_.labels):
            game.names.add_constant(word, x.Const(type_, at))
    for word, value in game.names.late:
        game.names.add_constant(word, value)
    fields = [Field("kind", game.kinds), Field("owner", game.players)]
    shapes = [_attributes(scope, node, fields) for node in nodes]
    kinds, values = list[Kind](), list[tuple[Value, ...]]()
    for node, starts in zip(nodes, shapes, strict=True):
        own = (KIND, *[OWNER] * node.owned, *starts)
        for name in node.names:
            defaults = [starts.get(at, blank(field.type)) for at, field in enumerate(fields)]
            defaults[KIND] = len(kinds)
            ranges = [
                _values(field, at) if at in own[1:] else (defaults[at],)
                for at, field in enumerate(fields)
            ]
            if len(values) + math.prod(map(len, ranges)) > limits.PIECE_TYPES:
                message = f"this passes the limit of {limits.PIECE_TYPES:,} different pieces"
                raise fault(message, node.span, "give attributes fewer values", "limit")
            values += itertools.product(*ranges)
            secrets = _secrets(game, node, fields, own)
            kinds.append(Kind(name.key, own, tuple(defaults), None, secrets, node.invisible))
    type_ = Enum("piece", tuple(_label(game, fields, one) for one in values))
    pieces = Pieces(type_, tuple(fields), tuple(_supplied(game, kinds)), tuple(values))
    game.pieces = game.static.pieces = pieces
    game.names.types["piece"] = type_
    for stacks in game.of(s.Stacks):
        game.height = whole_number(scope, stacks.height, 1, limits.STACK_HEIGHT, "a stack's height")
    _name_pieces(game)


def _attributes(scope: Scope, node: s.Kinds, fields: list[Field]) -> dict[int, Value]:
    """The attributes of a `piece` line, with the value that each starts at."""
    starts: dict[int, Value] = {}
    for attribute in node.attributes:
        name = attribute.name
        type_ = data.stored_type(scope, attribute.type or name)
        if not isinstance(type_, (Bool, Int, Enum)):
            hint = "write bool, a range, player, direction or the name of an enum"
            raise fault(
                f"a piece cannot carry {convert.describe(type_)}", attribute.span, hint, "type"
            )
        field = Field(name.key, type_)
        taken = [f for f in fields if f.name == name.key]
        if taken and (taken[0] != field or fields.index(field) in (KIND, OWNER, *starts)):
            hint = "choose another name"
            raise fault(f"pieces already have a '{name.key}'", name.span, hint, "duplicate")
        if not taken:
            fields.append(field)
        start = _values(field, len(fields))[0]
        if attribute.default is not None:
            start = known(typed(scope, attribute.default, type_), attribute.default)
            if start is None or start not in _values(field, len(fields)):
                hint = "choose one of its values"
                raise fault(f"'{name.key}' cannot be this", attribute.default.span, hint, "range")
        starts[fields.index(field)] = start
    if node.seen_by or any(attribute.seen_by for attribute in node.attributes):
        field = Field(REVEALED, BOOL)
        if any(other.name == REVEALED and other != field for other in fields):
            message = f"a piece with a secret has a '{REVEALED}' already, which is yes or no"
            raise fault(message, node.span, "give your own another name", "duplicate")
        fields += [field] * (field not in fields)
        starts.setdefault(fields.index(field), False)
    return starts


def _secrets(
    game: Context, node: s.Kinds, fields: Sequence[Field], own: Sequence[int]
) -> tuple[tuple[int, int], ...]:
    """Hiding a piece hides all but its owner, since its attributes would tell its kind."""
    marked = {one.name.key: one.seen_by for one in node.attributes if one.seen_by}
    if node.seen_by and marked:
        hint = "put 'seen by' after the kinds or after attributes, but not both"
        raise fault("this piece is already hidden as a whole", node.seen_by.span, hint)
    if node.invisible and not node.seen_by:
        hint = "add 'seen by owner' or 'seen by nobody' after the kinds"
        raise fault("an invisible piece has to say who sees it", node.span, hint)
    asked = {at: node.seen_by or marked.get(fields[at].name) for at in own if at != OWNER}
    return tuple(
        (at, data.seers(game, who, "this piece", owned=node.owned))
        for at, who in asked.items()
        if who and who.key != "everyone" and fields[at].name != REVEALED
    )


def _values(field: Field, at: int) -> Sequence[Value]:
    type_ = field.type
    if isinstance(type_, Int):
        return range(type_.low, type_.high + 1)
    if isinstance(type_, Enum):
        return [*[None] * (at == OWNER), *range(len(type_.labels))]
    return (False, True)


def _label(game: Context, fields: Sequence[Field], values: Sequence[Value]) -> str:
    words = []
    for at in (OWNER, KIND, *range(2, len(fields))):
        field, value = fields[at], values[at]
        if field.type == BOOL:
            words += [field.name] * bool(value)
        elif value is not None:
            words.append(label(game.board, field.type, value))
    return ":".join(words)


def _supplied(game: Context, kinds: list[Kind]) -> list[Kind]:
    scope = Scope(game)
    for supply in game.of(s.Supply):
        with game.recovering():
            count = whole_number(scope, supply.count, 0, build.MANY.high, "a supply")
            for name in supply.names:
                at = known(typed(scope, name, game.kinds), name) or 0
                kinds[at] = attrs.evolve(kinds[at], supply=count)
    return kinds


def _name_pieces(game: Context) -> None:
    pieces = game.pieces
    for at, field in enumerate(pieces.fields):
        if field.type == BOOL:
            game.names.add_constant(field.name, x.Having(POINTS, at, YES))
            flagged = x.Const(SetOf(pieces.type), convert.pieces_with(game, at, True))
            game.names.add_constant(field.name, flagged)
    game.names.given |= {
        "occupied": x.Occupied(POINTS),
        "kinds": build.everything(game.kinds),
        "directions": build.everything(game.board.directions),
    }


def declare_pool(game: Context) -> None:
    """`pool`: the kinds whose supply is not spent."""
    board = game.names.given["board" if isinstance(game.board, FixedBoard) else "occupied"]
    places = [board, *(x.Const(game.pile_type, at) for at in range(len(game.pile_type.labels)))]
    parts = []
    for at, kind in enumerate(game.pieces.kinds):
        left: x.Expr = YES
        if kind.supply is not None:
            among = x.Const(SetOf(game.pieces.type), convert.pieces_with(game, KIND, at))
            counts = [x.Tally(build.MANY, place, among) for place in places]
            used = build.balanced(game, "+", counts, game.head)
            left = build.compare(game, "<", used, build.number(kind.supply))
        type_ = SetOf(game.kinds)
        parts.append(build.choose(left, x.Const(type_, 1 << at), x.Const(type_, 0)))
    game.names.given["pool"] = build.combine(game, "|", parts or [game.names.given["kinds"]])
