"""The English for a rulebook's names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from attrs import evolve, field, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import COMPASS
from ruleboard.dsl.english.phrases import Phrase, area, group, thing
from ruleboard.dsl.english.words import YOU
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.lower.namespace import Namespace
from ruleboard.dsl.prose import capital, indefinite, singular, spaced
from ruleboard.dsl.rulebook import Rulebook

_COLOUR = re.compile(
    "black|white|red|green|blue|yellow|orange|purple|pink|brown|gr[ae]y|gold|silver|dark|light"
)
_PIECE_NOUNS = (
    "ball", "bead", "button", "card", "checker", "chip", "coin", "counter", "cube", "die",
    "disc", "disk", "gem", "man", "marble", "marker", "pawn", "pebble", "peg", "piece",
    "stone", "tile", "token",
)  # fmt: skip
_DIGRESSION = re.compile(
    r"[.;]|\b(?:on|onto|in|into|at|to|from|by|with|over|under|beside|around|like|not|no|that|which"
    r"|they|it|can|cannot|may|must)\b"
)


class Lexicon:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.actions = book.actions
        self.sorts: dict[s.Named, Phrase] = {}
        """For each definition, what its body reads as."""
        pieces = [d for d in book.declarations if isinstance(d, s.Kinds)]
        self.kinds = [name.key for piece in pieces for name in piece.names]
        self.plain = _plain_noun(pieces, self.kinds)
        """The noun for a piece of any kind."""
        self.attributes = {a.name.key: a for piece in pieces for a in piece.attributes}
        self.kind = "colour" if self.kinds and all(map(_COLOUR.fullmatch, self.kinds)) else "kind"
        """The word for what sets the kinds of piece apart."""
        self.stacks = any(isinstance(d, s.Stacks) for d in book.declarations)
        parts = [p for d in book.declarations if isinstance(d, s.Board) for p in d.parts]
        self.hexagonal = any(isinstance(p, s.Grid) and p.shape == "hex" for p in parts)
        self.layered = any(isinstance(p, s.Grid) and p.layers for p in parts)
        """Whether there are points between the squares."""
        self.size = {} if self.layered else _size(parts)
        enums = (d for d in book.declarations if isinstance(d, s.Enum))
        self.nouns = {spaced(i.name.key): spaced(e.name.key) for e in enums for i in e.items}
        """For each named value, what sort of thing it is."""
        self.constants = self._built_in() | self._values() | self._players() | self._kinds()

    @property
    def resolved(self) -> Namespace:
        return resolve(self.book)

    def verb(self, action: str) -> str:
        """An action that is named after the piece that it puts down is `place a wall`."""
        return f"place {indefinite(spaced(action))}" if action in self.kinds else spaced(action)

    def sample(self, name: str) -> Phrase:
        """A piece that is named for its sort, and so stands for every piece like it."""
        like = f"the same {self.kind} as {name}"
        return Phrase("one", name, self.plain, piece=True, top=self.plain, like=like)

    @staticmethod
    def heading_of_move(names: Mapping[str, Phrase]) -> str | None:
        """How `direction(from, to)` reads, where those are the move's own points."""
        if "from" not in names or "to" not in names:
            return None
        return f"the direction from {names['from'].name} to {names['to'].name}"

    def _built_in(self) -> dict[str, Phrase]:
        return {
            **{way: thing(way, "direction") for way in COMPASS},
            "board": group("point", name="the board"),
            "cells": group("square" if self.layered else "point"),
            "sides": group("side"),
            "corners": group("corner"),
            "occupied": group(self.plain, piece=True),
            "mover": thing(YOU, "player"),
            "active": thing("the player whose turn it is", "player"),
            "players": group("player").narrowed("still in"),
            "seats": group("player"),
            "chance": thing("chance", "player"),
            "turns": thing("the number of turns played", "number"),
            "action": thing("its action", "action"),
            "kinds": group("kind"),
            "pool": area("the pool", self.plain, piece=True),
            "piles": group("pile"),
            "directions": group("direction"),
        }

    def _values(self) -> dict[str, Phrase]:
        found: dict[str, Phrase] = {}
        holders: dict[str, str] = {}
        for key, attribute in self.attributes.items():
            type_ = attribute.type.key if isinstance(attribute.type, s.Name) else key
            holders.setdefault(type_, key)
            if type_ == "bool":
                found[key] = group(self.plain, spaced(key), name=spaced(key), piece=True)
        for enum in self.book.declarations:
            if isinstance(enum, s.Enum):
                noun, holder = spaced(enum.name.key), holders.get(enum.name.key)
                found[f"{enum.name.key}s"] = group(noun)
                for item in enum.items:
                    name = spaced(item.name.key)
                    found[item.name.key] = thing(name, noun)
                    if holder:
                        having = f"whose {spaced(holder)} is {name}"
                        pieces = group(self.plain, piece=True).narrowed(having)
                        if name in ("up", "down") and holder in ("side", "face"):
                            name = f"face-{name}"
                            pieces = group(self.plain, name, piece=True)
                        found[item.name.key] = evolve(pieces, name=name)
        return found

    def _players(self) -> dict[str, Phrase]:
        found = {}
        for players in self.book.declarations:
            for seat in players.seats if isinstance(players, s.Players) else ():
                key, name = seat.name.key, capital(spaced(seat.name.key))
                pieces = group(self.plain, key, piece=True)
                if not _COLOUR.fullmatch(key):
                    pieces = group(self.plain, piece=True).narrowed(f"belonging to {name}")
                found[key] = evolve(pieces, name=name)
        return found

    def _kinds(self) -> dict[str, Phrase]:
        return {
            key: group(self.plain, key, name=key, piece=True)
            if _COLOUR.fullmatch(key)
            else group(spaced(key), name=spaced(key), piece=True)
            for key in self.kinds
        }


def _size(parts: Sequence[s.Node]) -> dict[str, int]:
    """The last `x` and `y` of a grid whose points are named a1 and so on."""
    if any(isinstance(part, s.PointNumbers) for part in parts):
        return {}
    return {
        axis: extent.value
        for part in parts
        if isinstance(part, s.Grid)
        for axis, extent in (("x", part.columns), ("y", part.rows))
        if isinstance(extent, s.Numeral) and extent.value <= len(ascii_lowercase)
    }


def _plain_noun(pieces: list[s.Kinds], kinds: list[str]) -> str:
    """Kinds that are mere colours take their noun from their description, or are "pieces".

    A wrong noun would spoil every sentence, so it has to be a usual word for a piece, and come
    before the description turns to where the pieces go or what they do.
    """
    if kinds and all(_COLOUR.fullmatch(kind) for kind in kinds):
        words = re.findall(r"[\w-]+", _DIGRESSION.split(pieces[0].description.lower())[0])
        return next((one for one in map(singular, words) if one in _PIECE_NOUNS), "piece")
    return spaced(kinds[0]) if len(kinds) == 1 else "piece"


@frozen
class Topic:
    """What is being spoken of: a game, and the words for each name bound around this place."""

    words: Lexicon
    names: Mapping[str, Phrase] = field(factory=dict)
    depth: int = 0
    """How many definitions deep the reading has gone."""

    def bind(self, key: str, phrase: Phrase) -> Topic:
        return evolve(self, names={**self.names, key: phrase})

    def introduce(self, key: str, source: Phrase) -> tuple[Topic, str]:
        """Binds a name to a member of a set. It is "that point" unless those words are taken,
        and then it needs a label, which is returned."""
        noun = source.noun or "member"
        if noun == "number" and len(key) > 3:
            return self.bind(key, thing(f"that {spaced(key)}", noun)), ""
        taken = any(phrase.name == f"that {noun}" for phrase in self.names.values())
        label = capital(spaced(key)) if taken else ""
        member = thing(f"{noun} {label}" if taken else f"that {noun}", noun, source.piece)
        if noun == "placing":
            member = area(member.name)
        if source.loose:
            member = evolve(self.words.sample(member.name), noun=noun)
        return self.bind(key, member), label
