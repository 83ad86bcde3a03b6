"""How each piece looks: what the game declares, filled out with defaults that tell pieces apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from string import digits

from attrs import evolve, frozen

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.look import Style
from ruleboard.dsl.core.look_properties import COLOURS, CORNERS, LONGEST, SHAPES, colour_code
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import Bool, Enum
from ruleboard.dsl.errors import printable
from ruleboard.interpreter.drawing.colours import BLACK, WHITE, hatches
from ruleboard.interpreter.engine.backs import showing
from ruleboard.interpreter.engine.parts import piece_of

BACK = "#4a5878"
_SEATS = ("white", "black", "red", "blue", "green", "yellow", "purple", "orange", "teal", "pink")
_PLAIN_SHAPES = ("disk", "square", "diamond", "triangle", "hexagon", "star")
_BLOCKS = (
    *(COLOURS[name] for name in ("red", "blue", "yellow", "green", "orange", "purple", "teal")),
    *(COLOURS["pink"], "#9cc653", "#79b8e8", "#a83a6b", COLOURS["grey"]),
)


@frozen
class Face:
    name: str
    """As a move writes it."""
    description: str
    symbol: str
    shape: str
    colour: str
    corners: tuple[str, ...]
    """The colour at each of `CORNERS`."""
    shaped: bool
    """The game chose the shape, so the piece keeps it on a side or corner too."""
    label: str = ""
    badge: str = ""
    """Its owner's initial or seat, where nothing else but colour would show the owner."""
    cells: tuple[tuple[float, float], ...] = ()
    """For the picture of a whole shape, the spot of each cell."""
    sides: int = 4
    """How many sides those cells have."""
    picture: tuple[str, ...] = ()
    """The game's own outlines for it, which take the place of `shape`."""


def one_line(text: str, longest: int = 80) -> str:
    """A stranger's text, made fit to stand in a drawing."""
    text = text if len(text) <= longest else f"{text[: longest - 3]}..."
    return printable(text.replace("\n", " "))


def declared_colour(style: Style, name: str, default: str) -> str:
    return colour_code(style.get(name, "")) or default


@lru_cache(maxsize=64)
def initials(labels: tuple[str, ...]) -> list[str]:
    """A short mark for each label, different from the others' as far as its letters allow."""
    stems = {label.rstrip(digits) for label in labels}
    if len(stems) == 1 and not stems.intersection(labels):
        return [label.removeprefix(min(stems)) for label in labels]
    marks: list[str] = []
    for label in labels:
        marks.append(next((char for char in label if char not in marks[-36:]), label[:1]))
    return marks


def player_colours(players: Sequence[str]) -> list[str]:
    """A player who is called after a colour has it, and the others take what is left."""
    spare = [name for name in (*_SEATS, *_SEATS) if name not in players] or ["grey"]
    return [
        COLOURS[name if name in COLOURS else spare[seat % len(spare)]]
        for seat, name in enumerate(players)
    ]


@lru_cache(maxsize=32)
def tokens(game: Game, *, glyphs: bool = False) -> tuple[Face, ...]:
    """The look of every piece of a game, by its index. With `glyphs`, those stand for symbols."""
    if glyphs:
        given = (game.look.pieces.get(at, {}).get("glyph") for at in range(len(tokens(game))))
        pairs = zip(tokens(game), given, strict=True)
        return tuple(evolve(t, symbol=one_line((f or "").strip()) or t.symbol) for t, f in pairs)
    plain = [_token(game, piece) for piece in range(len(game.pieces.values))]
    return _with_badges(game, _with_labels(game, plain))


@lru_cache(maxsize=1024)
def face(game: Game, piece: int, *, glyphs: bool = False) -> Face:
    """The look of a piece, or of a back: that keeps only what all the pieces behind it share."""
    if piece >= 0:
        return tokens(game, glyphs=glyphs)[piece]
    shown, seen = showing(game.pieces, piece), piece_of(game, piece)
    alike = [
        token
        for token, values in zip(tokens(game), game.pieces.values, strict=True)
        if values[OWNER] == shown[OWNER]
        and all(part in (None, value) for part, value in zip(shown, values, strict=True))
    ]
    shapes, colours = {token.shape for token in alike}, {token.colour for token in alike}
    owner, players = shown[OWNER], game.players.labels
    usual = BACK if owner is None else player_colours(players)[owner]
    colour = colours.pop() if len(colours) == 1 else usual
    mark = "" if owner is None else initials(players)[owner]
    words = [word for word in seen.label.split(":") if word != "?"]
    return Face(
        name=seen.label,
        description=one_line(" ".join(["hidden", *words, *["piece"] * (seen.kind == "?")])),
        symbol=one_line(f"{mark}?"),
        shape=shapes.pop() if len(shapes) == 1 and "tile" not in shapes else "square",
        colour=colour,
        corners=(colour,) * len(CORNERS),
        shaped=False,
        label="?",
        badge=alike[0].badge,
    )


def hatches_of(game: Game) -> dict[str, str]:
    """The character for each colour of a tile; empty in a game without tiles."""
    tiles = [token for token in tokens(game) if token.shape == "tile"]
    return hatches([tint for t in tiles for tint in (t.colour, *t.corners)]) if tiles else {}


def _token(game: Game, piece: int) -> Face:
    pieces, style = game.pieces, game.look.pieces.get(piece, {})
    values = pieces.values[piece]
    number, owner = values[KIND] or 0, values[OWNER]
    kind = pieces.kinds[number]
    words, marks = _attributes(game, piece)
    colour = next((COLOURS[word] for word in (*words, kind.name) if word in COLOURS), None)
    peers = [other for other in pieces.kinds if (OWNER in other.fields) == (OWNER in kind.fields)]
    if len(pieces.kinds) > 1 and (
        not marks if kind.name not in COLOURS and owner is None else len(peers) > 1
    ):
        marks = initials(tuple(kind.name for kind in pieces.kinds))[number].upper() + marks
    if owner is not None:
        words.insert(0, game.players.labels[owner])
        if colour is None:
            colour = player_colours(game.players.labels)[owner]
            marks = initials(game.players.labels)[owner] + marks
    unowned = "grey" if len(pieces.kinds) > 1 or OWNER in kind.fields else "black"
    made = shape_of(game, piece)
    if made is not None and colour is None:
        colour = _BLOCKS[made % len(_BLOCKS)]
        marks = marks.upper()
    colour = declared_colour(style, "colour", colour or COLOURS[unowned])
    # A kind that is merely called `block` stays a counter: no two of them need belong together.
    usual = "block" if made is not None else "" if kind.name == "block" else kind.name
    shape = style.get("shape", usual)
    if "picture" in style:
        shape = style["picture"]  # Pieces are told apart by their outlines, whoever drew them.
    elif shape in COLOURS:
        shape = "disk"
    elif shape not in SHAPES:
        shape = "tile" if style.keys() & CORNERS else _PLAIN_SHAPES[number % len(_PLAIN_SHAPES)]
    return Face(
        name=pieces.type.labels[piece],
        description=one_line(" ".join([*words, kind.name])),
        symbol=one_line(style.get("symbol", marks or "o"))[: LONGEST["symbol"]],
        shape=shape,
        colour=colour,
        corners=tuple(declared_colour(style, corner, colour) for corner in CORNERS),
        shaped="shape" in style or "picture" in style,
        picture=tuple(style["picture"].split(";")) if "picture" in style else (),
    )


def shape_of(game: Game, piece: int) -> int | None:
    """Which of the game's shapes a piece is part of, if an attribute says."""
    shapes = game.look.shapes
    fields = zip(game.pieces.fields, game.pieces.values[piece], strict=True)
    return next((value for field, value in fields if shapes and field.type == shapes.type), None)


def _attributes(game: Game, piece: int) -> tuple[list[str], str]:
    """A piece's attributes, as words and as a character or two each."""
    values = game.pieces.values[piece]
    words, marks = [], ""
    for index in game.pieces.kinds[values[KIND] or 0].fields:
        field, value = game.pieces.fields[index], values[index]
        if index in (KIND, OWNER) or value is None:
            continue
        if isinstance(field.type, Bool):
            words += [field.name] * value
            marks += "'" * value
        elif isinstance(field.type, Enum):
            words.append(field.type.labels[value])
            marks += initials(field.type.labels)[value]
        else:
            words.append(str(value))
            marks += str(value)
    return words, marks


def is_stray(game: Game, piece: int) -> bool:
    """Whether this is the ownerless form of a kind that has an owner, which few games use."""
    values = game.pieces.values[piece]
    return values[OWNER] is None and OWNER in game.pieces.kinds[values[KIND] or 0].fields


def _told_apart(colours: set[str]) -> bool:
    """Whether someone who sees no colour can still tell these apart."""
    return len(colours) < 2 or colours == {WHITE, BLACK}


def _with_labels(game: Game, plain: list[Face]) -> list[Face]:
    """Writes its symbol on each piece that shape and shade alone would not identify."""
    colours: dict[str, set[str]] = defaultdict(set)
    for piece, token in enumerate(plain):
        if not is_stray(game, piece):
            colours[token.shape].add(token.colour)
    first: dict[tuple[str, str], str] = {}
    labelled = []
    for piece, token in enumerate(plain):
        usual = first.setdefault((token.shape, token.colour), token.symbol) == token.symbol
        label = "" if usual and _told_apart(colours[token.shape]) else token.symbol
        label = game.look.pieces.get(piece, {}).get("label", label)
        labelled.append(evolve(token, label=one_line(label)))
    return labelled


def _with_badges(game: Game, labelled: list[Face]) -> tuple[Face, ...]:
    alike: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    owners = [values[OWNER] for values in game.pieces.values]
    for token, owner in zip(labelled, owners, strict=True):
        if owner is not None:
            alike[token.shape, token.label][owner] = token.colour
    marks = [name[:1].upper() for name in game.players.labels]
    if len(set(marks)) < len(marks):
        marks = [str(seat) for seat in range(1, len(marks) + 1)]

    def plain_to_see(token: Face) -> bool:
        colours = alike[token.shape, token.label].values()
        return len(set(colours)) == len(colours) and _told_apart(set(colours))

    return tuple(
        token
        if owner is None or plain_to_see(token)
        else evolve(token, badge=one_line(marks[owner]))
        for token, owner in zip(labelled, owners, strict=True)
    )
