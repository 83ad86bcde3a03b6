"""The English for a rulebook's names."""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import evolve, field, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import COMPASS
from ruleboard.dsl.english.phrases import Phrase, area, group, thing
from ruleboard.dsl.english.words import capital, spaced
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.lower.namespace import Namespace
from ruleboard.dsl.rulebook import Rulebook

_COLOUR = re.compile(
    "black|white|red|green|blue|yellow|orange|purple|pink|brown|gr[ae]y|gold|silver|dark|light"
)
_SUBJECT = re.compile(r"(?:An?|Each|Every) (\w+)")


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
        self.constants = self._built_in() | self._values() | self._players() | self._kinds()

    @property
    def resolved(self) -> Namespace:
        return resolve(self.book)

    def _built_in(self) -> dict[str, Phrase]:
        return {
            **{way: thing(way, "direction") for way in COMPASS},
            "board": group("point", name="the board"),
            "cells": group("square"),
            "sides": group("side"),
            "corners": group("corner"),
            "occupied": group(self.plain, piece=True),
            "mover": thing("the mover", "player"),
            "active": thing("the player whose turn it is", "player"),
            "players": group("player").narrowed("still in"),
            "seats": group("player"),
            "chance": thing("chance", "player"),
            "turns": thing("the number of turns played", "number"),
            "action": thing("the action", "action"),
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


def _plain_noun(pieces: list[s.Kinds], kinds: list[str]) -> str:
    """Kinds that are mere colours take their noun from a description such as "A disk is..."."""
    if kinds and all(_COLOUR.fullmatch(kind) for kind in kinds):
        subject = _SUBJECT.match(pieces[0].description)
        return subject[1] if subject and subject[1] not in kinds else "piece"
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
        taken = any(phrase.name == f"that {noun}" for phrase in self.names.values())
        label = capital(spaced(key)) if taken else ""
        member = thing(f"{noun} {label}" if taken else f"that {noun}", noun, source.piece)
        return self.bind(key, member), label
