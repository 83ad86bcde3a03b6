"""A position as the page shows it: the picture, the piles, and the moves to choose from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import pairwise

from ruleboard.dsl.core.game import Game as Core
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import Enum, Type
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.drawing import to_svg
from ruleboard.interpreter.drawing.markup import tag
from ruleboard.interpreter.drawing.scene import scene
from ruleboard.interpreter.drawing.svg_pieces import card_back, piece
from ruleboard.interpreter.drawing.tables import Entry
from ruleboard.interpreter.drawing.tokens import Face, hatches_of, tokens
from ruleboard.interpreter.engine import Observation
from ruleboard.interpreter.engine.naming import plain
from ruleboard.interpreter.web.messages import Json
from ruleboard.interpreter.web.placings import clicks
from ruleboard.interpreter.web.walls import walls

MOST_MOVES = 20_000
_HIDDEN = "?"


def position(
    seen: Observation,
    moves: Sequence[Move] = (),
    trial: State | None = None,
    marked: Iterable[str] = (),
) -> Json:
    """`moves` are the reader's to make, and may be tried out on `trial` if there is one.

    The `marked` points are drawn even if they would be left out, as an open board's corners are.
    """
    core, shown = seen.game.core, scene(seen, (), secrets=False, board_only=False)
    faces = _Faces(core)
    moves = moves[:MOST_MOVES]
    listed, actions = _offered(core, moves, faces)
    return {
        "svg": to_svg(seen, highlight=marked, board_only=True),
        "status": shown.status,
        "made": len(seen.history),
        "slide": _slide(seen),
        "tables": [
            {"head": table.head, "rows": [[faces.entry(e) for e in row] for row in table.rows]}
            for table in shown.tables
        ],
        "moves": listed,
        "actions": actions,
        "following": bool(seen.known.pending),
        "walls": walls(trial, moves) if trial else [],
        "faces": faces.pictures,
    }


def own_face(core: Core, seat: int) -> Json | None:
    """The first piece that a player can own, to show which side is theirs."""
    owned = (index for index, values in enumerate(core.pieces.values) if values[OWNER] == seat)
    return next((_face(core, tokens(core)[index]) for index in owned), None)


def _face(core: Core, token: Face | None) -> Json:
    drawn = piece(token, hatches_of(core)) if token else card_back()
    svg = tag(
        "svg",
        drawn,
        xmlns="http://www.w3.org/2000/svg",
        viewBox="-50 -50 100 100",
        class_="whole" if token and token.cells else None,
    )
    return {"svg": str(svg), "description": token.description if token else "hidden"}


class _Faces:
    """The pictures of single pieces that one position needs, by the name of the piece."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.pictures: dict[str, Json] = {}

    def add(self, token: Face | None) -> str:
        name = token.name if token else _HIDDEN
        if name not in self.pictures:
            self.pictures[name] = _face(self.core, token)
        return name

    def entry(self, entry: Entry) -> str | list[Json]:
        if isinstance(entry, str):
            return entry
        if entry.groups is None:
            return [{"piece": self.add(None), "count": entry.size}] if entry.size else []
        return [{"piece": self.add(token), "count": count} for token, count in entry.spread()]


def _offered(core: Core, moves: Sequence[Move], faces: _Faces) -> tuple[list[Json], Json]:
    """The moves; and for each action, which choices are points and the pictures of the others."""
    listed: list[Json] = []
    actions: Json = {}
    for move in moves:
        asked = list(clicks(core, move, partial(_picture, core, move)))
        choices = [click.value for click in asked]
        listed.append({"text": str(move), "action": move.action, "choices": choices})
        if len(asked) > len(move.values):
            listed[-1]["covers"] = move.points
        if move.action not in actions:
            action = core.actions[move.index] if move.index >= 0 else None
            actions[move.action] = {
                "about": action.description if action else "Decline, and go no further.",
                "choices": [
                    {"name": c.name, "point": c.point, "faces": {}, "words": {}} for c in asked
                ],
            }
        for choice, click in zip(actions[move.action]["choices"], asked, strict=True):
            if click.face:
                choice["faces"][click.value] = faces.add(click.face)
            elif not click.point and click.value not in choice["words"]:
                choice["words"][click.value] = plain(click.value)
    return listed, actions


def _picture(core: Core, move: Move, at: int) -> Face | None:
    type_, value = move.types[at], move.values[at]
    if isinstance(type_, Enum) and value in (shown := _pieces_for(core, type_)):
        return tokens(core)[shown[value]]
    return None


@lru_cache(maxsize=64)
def _pieces_for(core: Core, type_: Type) -> dict[int, int]:
    """A piece to stand for each value: itself, a new one of a kind, or one with that attribute."""
    pieces = core.pieces
    if type_ == pieces.type:
        return {index: index for index in range(len(pieces.values))}
    fresh = {kind: pieces.new(kind) for kind in range(len(pieces.kinds))}
    if type_ == pieces.fields[KIND].type:
        return fresh
    for kind, new in fresh.items():
        attributes = [field for field in pieces.kinds[kind].fields if field > OWNER]
        if isinstance(type_, Enum) and [pieces.fields[f].type for f in attributes] == [type_]:
            values = range(len(type_.labels))
            found = {value: pieces.changed(new, attributes[0], value) for value in values}
            return {value: index for value, index in found.items() if index is not None}
    return {}


def _slide(seen: Observation) -> tuple[str, str] | None:
    """Where the last move took a piece from and to, if it plainly did."""
    if (move := seen.last_move) is None or (earlier := seen.beforehand) is None:
        return None
    before, after = earlier.board, seen.board
    for start, end in pairwise(move.choices.values()):
        if len(before.get(start, ())) > len(after.get(start, ())) and end in after:
            return start, end
    return None
