"""A value in English, kept in parts so that it can be said in the singular or the plural."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from attrs import evolve, field, frozen

from ruleboard.dsl.english.words import clipped, indefinite, listed, plural

_NOUNS = "point|piece|direction|player|kind|square|cell"
_ONE_OF = re.compile(rf"an? ((?:\S+ ){{0,3}}?)({_NOUNS})\b ?(.*)")
_ALL_OF = re.compile(rf"the ((?:\S+ )?)({_NOUNS})s(?:$| (?!that (?!can))(.*))")


@frozen
class Phrase:
    form: Literal["one", "area", "group", "either"]
    """One thing; a collection with a name, such as a row or a pile; all the things that fit a
    description; or several of those together."""
    name: str = field(default="", converter=clipped)
    """What it is called. A group has one only if it is also a value, as `red` is."""
    noun: str = ""
    """What it is, or what its members are."""
    piece: bool = False
    """Whether it speaks of pieces, rather than of the points that they stand on."""
    before: tuple[str, ...] = ()
    after: tuple[tuple[str, str], ...] = ()
    """Words that follow the noun, each in the singular and the plural."""
    top: str = ""
    """For a point, a short way to say the piece on it."""
    parts: tuple[Phrase, ...] = ()
    label: str = ""
    """A letter that tells it from another of its sort."""

    @property
    def many(self) -> bool:
        return self.form != "one"

    def bare(self, several: bool = False) -> str:
        """`red disk`, or `red disks`."""
        group = self.as_group()
        noun = plural(group.noun) if several else group.noun
        tail = ""
        for pair in group.after:
            # Without "and", these words would seem to describe the last thing named.
            astray = re.search(r"\b(an?|that|which|whose|than) ", tail)
            tail = clipped(f"{tail}{' and' if astray else ''} {pair[several]}".strip())
        return clipped(" ".join(filter(None, [*group.before, noun, group.label, tail])))

    def some(self) -> str:
        """Any one member: `a red disk`."""
        if self.form == "either":
            return listed((part.some() for part in self.parts), "or")
        return indefinite(self.bare()) if self.many else self.name

    def member(self) -> str:
        """What follows `is` when something belongs to it."""
        if self.form == "either":
            return listed((part.member() for part in self.parts), "or")
        return f"in {self.name}" if self.form == "area" else self.some()

    def whole(self) -> str:
        """All of it: `the red disks`."""
        if self.form == "either":
            return listed(part.whole() for part in self.parts)
        return f"the {self.bare(True)}" if self.form == "group" else self.name

    def value(self) -> str:
        return self.name or self.whole()

    def choice(self) -> str:
        """The values that it offers: `red or green`."""
        if self.form == "either":
            return listed((part.choice() for part in self.parts), "or")
        return self.name if self.name and self.form != "area" else self.member()

    def as_group(self) -> Phrase:
        if self.form == "group":
            return self
        if self.form == "one" and self.noun == "player":
            return group("piece", piece=True).narrowed(f"belonging to {self.name}")
        if self.form == "one":
            joined = (
                f"like {self.name}" if self.piece else f"{'at' if self.noun else 'of'} {self.name}"
            )
            tail = (joined, joined)
        elif self.form == "area":
            tail = (f"in {self.name}", f"in {self.name}")
        else:
            tail = (f"that is {self.member()}", f"among {self.whole()}")
        return Phrase("group", "", self.noun or "piece", self.piece, after=(tail,))

    def narrowed(self, single: str, several: str = "") -> Phrase:
        group = self.as_group()
        tail = (clipped(single), clipped(several or single))
        return evolve(group, name="", after=(*group.after, tail))


def thing(name: str, noun: str = "", piece: bool = False, top: str = "") -> Phrase:
    return Phrase("one", name, noun, piece, top=top)


def area(name: str, noun: str = "point", piece: bool = False) -> Phrase:
    return Phrase("area", name, noun, piece)


def group(noun: str, *before: str, name: str = "", piece: bool = False) -> Phrase:
    return Phrase("group", name, noun, piece, before)


def either(parts: Sequence[Phrase]) -> Phrase:
    if len(parts) == 1:
        return parts[0]
    noun = next((part.noun for part in parts if part.noun), "")
    piece = all(part.piece for part in parts)
    if piece and len({part.noun for part in parts}) > 1:
        noun = "piece"
    return Phrase("either", "", noun, piece, parts=tuple(parts))


def both(first: Phrase, second: Phrase, plain: str) -> Phrase:
    """What lies in two sets. `plain` is the noun for a piece of any kind."""
    one, other = first.as_group(), second.as_group()
    if other.piece and (not one.piece or one.noun in (plain, "piece")):
        one, other = evolve(one, noun=other.noun, piece=True), evolve(other, noun=plain)
    if other.piece and other.noun not in (plain, "piece", one.noun):
        return first.narrowed(f"that is {second.some()}", f"that are {second.bare(True)}")
    before, after = [*one.before, *other.before], [*one.after, *other.after]
    for side in (first, second):
        if one.piece and not side.piece and side.before:
            spot = evolve(side, after=())
            before = [word for word in before if word not in side.before]
            after.insert(0, (f"on {spot.some()}", f"on {spot.bare(True)}"))
    before = sorted(dict.fromkeys(before), key=lambda word: word != "empty")
    return Phrase("group", "", one.noun, one.piece, tuple(before), tuple(after))


def without(first: Phrase, second: Phrase) -> Phrase:
    return first.narrowed(f"that is not {second.member()}", f"other than {second.whole()}")


def described(words: str, plain: str) -> Phrase | None:
    """The group that words such as `an empty point` or `the empty points` stand for."""
    match = _ONE_OF.fullmatch(words) or _ALL_OF.fullmatch(words)
    if match is None:
        return None
    piece = match[2] == "piece"
    found = group(plain if piece else match[2], *match[1].split(), piece=piece)
    return found.narrowed(match[3]) if match[3] else found
