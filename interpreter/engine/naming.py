"""What players, pieces, places and other values are called in a sentence."""

from __future__ import annotations

import re
from typing import Any

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.pieces import REVEALED
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.types import Enum, SetOf, Type
from ruleboard.dsl.prose import capital, listing, spaced
from ruleboard.interpreter.engine.backs import UNSEEN
from ruleboard.interpreter.engine.parts import piece_of

_MOST_LISTED = 12
_NUMBERED = re.compile(r"(?<=[^\W\d]{3})(?=[0-9]+$)")


def player_name(name: str) -> str:
    return capital(plain(name))


def plain(name: str) -> str:
    """`lane 3` for `lane3`, but `h3` as it is."""
    return _NUMBERED.sub(" ", spaced(name))


def short_listing(items: list[str]) -> str:
    if len(items) > _MOST_LISTED:
        items = [*items[: _MOST_LISTED - 2], f"{len(items) - _MOST_LISTED + 2} more"]
    if len(items) > 2 and any("," in item and " " not in item for item in items):
        return f"{'; '.join(items[:-1])} and {items[-1]}"  # Points such as 1,0.
    return listing(items)


def piece_words(core: Game, piece: int) -> tuple[str, str, str]:
    """Its owner, its kind, and what is said before the kind, such as `red 5 `, if anything."""
    if piece == UNSEEN:
        kinds = core.pieces.kinds
        return "", plain(kinds[0].name) if len(kinds) == 1 else "piece", ""
    found = piece_of(core, piece)
    marks = {
        name: plain(name if value is True else str(value))
        for name, value in found.attributes.items()
        if value is not False and value != "?" and name != REVEALED
    }
    kind = "hidden piece" if found.kind == "?" else plain(found.kind)
    # Other attributes describe a piece, but these name it: `a queen`, `a 5 of hearts`.
    if len(marks) == 2 and marks.get("suit", "").endswith("s"):
        suit = marks.pop("suit")
        kind = f"{marks.popitem()[1]} of {suit}"
    elif marks.get("rank", "").isalpha():
        kind = marks.pop("rank")
    numbers = "-".join(mark for mark in marks.values() if mark.isdigit())
    said = [*(mark for mark in marks.values() if not mark.isdigit()), numbers]
    return player_name(found.owner or ""), kind, "".join(f"{word} " for word in said if word)


def piece_name(core: Game, piece: int) -> str:
    """`White's king`, or `red 5 card`."""
    owner, kind, marks = piece_words(core, piece)
    return f"{possessive(owner)} {marks}{kind}" if owner else marks + kind


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def pile_name(core: Game, index: int) -> str:
    """`the deck`, `White's hand`, or `the cards of lane 3`."""
    pile = core.piles[index]
    owners = [player_name(key) for key in pile.keys if key in core.players.labels]
    others = [plain(key) for key in pile.keys if key not in core.players.labels]
    whose = possessive(listing(owners)) if owners else "the"
    return f"{whose} {plain(pile.name)}" + f" of {listing(others)}" * bool(others)


def _shape_name(name: str) -> str:
    """A shape that is called by a letter looks like the capital."""
    return name.upper() if len(name) == 1 else plain(name)


def in_words(core: Game, type_: Type, value: Any) -> str:
    """A set is given as the list of its members."""
    if isinstance(type_, SetOf):
        names = [in_words(core, type_.member, one) for one in value]
        return short_listing(names) or in_words(core, type_.member, None)
    if value is None:
        return "nobody" if type_ == core.players else "none"
    if type_ == core.players:
        return player_name(core.players.labels[value])
    if type_ == core.pieces.type:
        return piece_name(core, value)
    if type_ == core.pile_type:
        return pile_name(core, value)
    written = label(core.board, type_, value)
    if is_placing(type_):
        shape, *points = written.split(":")
        return f"{_shape_name(shape)} on {listing(points)}"
    if core.look.shapes and type_ == core.look.shapes.type:
        return _shape_name(written)
    return plain(written) if isinstance(type_, Enum) else written
