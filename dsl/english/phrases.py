"""A value in English, kept in parts so that it can be said in the singular or the plural."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from attrs import evolve, field, frozen

from ruleboard.dsl.english.clauses import Saying
from ruleboard.dsl.english.words import YOU, clipped, listed
from ruleboard.dsl.prose import indefinite, plural, singular

YOURS = "of yours"
_ANY_PLACE = ("point", "square", "cell", "space")
PLACES = (*_ANY_PLACE, "corner", "side")
_NOUNS = "point|piece|direction|player|kind|square|cell"
_ONE_OF = re.compile(rf"an? ((?:\S+ ){{0,3}}?)({_NOUNS})\b ?(.*)")
_ALL_OF = re.compile(rf"the ((?:\S+ )?)({_NOUNS})s(?:$| (?!that (?!can))(.*))")
_NAMES_A_THING = re.compile(r"\b(an?|that|which|whose|where|than|the) ")
_RELATIVE = ("that ", "where ", "whose ", "from which ", "for which ", "(")
_LAST = ("where ", "for which ")
OTHER_THAN = "other than "
_PREDICATES = {
    "that ": ("", ""),
    "with ": ("has ", "have "),
    "holding ": ("holds ", "hold "),
    "belonging to ": ("belongs to ", "belong to "),
    OTHER_THAN: ("is not ", "are not "),
}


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
    like: str = ""
    """For a sort of piece, which stands for every piece of that sort: `the same colour as ...`."""
    loose: bool = False
    """Its members are pieces in a pile or a stack, which stand for no points."""

    @property
    def many(self) -> bool:
        return self.form != "one"

    @property
    def inside(self) -> str:
        """For an area: `in the pool`, or `among the men`."""
        noun = self.name.removeprefix("the ")
        several = not self.piece and noun.isalpha() and singular(noun) != noun
        return f"{'among' if several else 'in'} {self.name}"

    def bare(self, several: bool = False) -> str:
        """`red disk`, or `red disks`."""
        group = self.as_group()
        noun = plural(group.noun) if several else group.noun
        tail = _tail([pair[several] for pair in group.after], several)
        return clipped(" ".join(filter(None, [*group.before, noun, group.label, tail])))

    def counted(self) -> str:
        """What follows a number: `red disks`, or `of your disks`."""
        yours = self.form == "group" and self.after[:1] == ((YOURS, YOURS),)
        return f"of {self.whole()}" if yours else self.bare(several=True)

    def some(self) -> str:
        """Any one member: `a red disk`."""
        if self.form == "either":
            return listed((part.some() for part in self.parts), "or")
        if self.after == ((YOURS, YOURS),) and not self.label:
            return f"one of {self.whole()}"
        if self.form == "area" and self.inside.startswith("among "):
            return f"one of {self.name}"
        return indefinite(self.bare()) if self.many else self.name

    def member(self) -> str:
        """What follows `is` when something belongs to it."""
        if self.form == "either":
            return listed((part.member() for part in self.parts), "or")
        return self.inside if self.form == "area" else self.some()

    def whole(self) -> str:
        """All of it: `the red disks`."""
        if self.form == "either":
            return listed(part.whole() for part in self.parts)
        if self.form == "group" and self.after[:1] == ((YOURS, YOURS),):
            return f"your {evolve(self, after=self.after[1:]).bare(True)}"
        return f"the {self.bare(True)}" if self.form == "group" else self.name

    def value(self) -> str:
        if self.form == "either" and all(part.name for part in self.parts):
            return listed(part.name for part in self.parts)
        return self.name or self.whole()

    def choice(self) -> str:
        """The values that it offers: `red or green`."""
        if self.form == "either":
            return listed((part.choice() for part in self.parts), "or")
        return self.name if self.name and self.form != "area" else self.member()

    def having(self, of_piece: bool) -> Saying:
        """What is said of a point, or of a piece, that lies in this set. It has no subject yet."""
        if self.form == "either":
            found = [part.having(of_piece) for part in self.parts]
            if len({clause.verb for clause in found}) == 1:
                return evolve(found[0], rest=listed((clause.rest for clause in found), "or"))
            return Saying(word="or", parts=tuple(found))
        if self.like and of_piece:
            return Saying("", "be", self.like)
        if self.like or (self.noun == "player" and not self.many):
            return self.as_group().having(of_piece)
        if self.noun == "player":
            if of_piece:
                return Saying("", "belong", f"to {self.some()}")
            return Saying("", "hold", f"a piece belonging to {self.some()}")
        if self.piece and not of_piece and self.form == "group":
            return Saying("", "hold", self.some())
        if self.form != "group":
            return Saying("", "be", "on " * (of_piece and not self.many) + self.member())
        if self.name in self.before or (self.before == ("empty",) and not self.after):
            return Saying("", "be", " ".join(self.before))
        tails = [single for single, _ in self.after]
        if tails == [YOURS] and not self.before:
            return Saying("", "be", "yours")
        plain = self.noun in _ANY_PLACE and not self.before and len(tails) == 1
        if plain and not tails[0].startswith((*_RELATIVE, "with ")):
            return Saying("", "be", tails[0])
        if self.name == "the board":
            return Saying("", "be", "on the board")
        return Saying("", "be", "on " * (of_piece and self.noun in PLACES) + self.some())

    def as_group(self) -> Phrase:
        if self.form == "group":
            return self
        if self.like:
            return group(self.top or "piece", piece=True).narrowed(f"of {self.like}")
        if self.form == "one" and self.noun == "player":
            return belonging(group("piece", piece=True), self.name)
        if self.form == "one":
            joined = f"{'at' if self.noun else 'of'} {self.name}"
            tail = (joined, joined)
        elif self.form == "area":
            tail = (self.inside, self.inside)
        elif merged := self._merged():
            return merged
        else:
            tail = (f"that is {self.member()}", f"among {self.whole()}")
        noun = self.noun or "piece"
        return Phrase("group", "", noun, self.piece, after=(tail,), loose=self.loose)

    def _merged(self) -> Phrase | None:
        """`red or green disk`, for alternatives that differ in one word."""
        first = self.parts[0]
        if all(
            (p.form, p.noun, p.after, len(p.before)) == ("group", first.noun, first.after, 1)
            for p in self.parts
        ):
            return evolve(first, name="", before=(listed((p.before[0] for p in self.parts), "or"),))
        return None

    def narrowed(self, single: str, several: str = "") -> Phrase:
        group = self.as_group()
        tail = (clipped(single), clipped(several or single))
        return evolve(group, name="", after=(*group.after, tail))

    def that(self, clause: Saying) -> Phrase:
        """The members of which a clause, whatever its subject, is true."""
        one, several = clause.predicate(), clause.changed(several=True).predicate()
        return self.narrowed(f"that {one}", f"that {several}")


def _tail(tails: Sequence[str], several: bool) -> str:
    """Words after a phrase that names something would seem to describe that thing, so from there
    on they become one clause: `that is next to a red disk and is not on the edge`."""
    notes = [tail for tail in tails if tail.startswith("(")]
    tails = sorted((t for t in tails if t not in notes), key=lambda t: t.startswith(_LAST))
    at = next((i for i, tail in enumerate(tails[:-1]) if _NAMES_A_THING.search(tail)), len(tails))
    said, joint = list(tails[:at]), "that"
    for tail in tails[at:]:
        if tail.startswith(_RELATIVE[1:]):
            said.append(tail if joint == "that" else f"and {tail}")
            joint = "and that"
            continue
        said.append(f"{joint} {_as_predicate(tail, several)}")
        joint = "and"
    return " ".join([*said, *notes])


def _as_predicate(tail: str, several: bool) -> str:
    for start, (one, many) in _PREDICATES.items():
        if tail.startswith(start):
            return (many if several else one) + tail.removeprefix(start)
    return f"{'are' if several else 'is'} {tail}"


def thing(name: str, noun: str = "", piece: bool = False, top: str = "") -> Phrase:
    return Phrase("one", name, noun, piece, top=top)


def area(name: str, noun: str = "point", piece: bool = False) -> Phrase:
    return Phrase("area", name, noun, piece, loose=piece)


def group(noun: str, *before: str, name: str = "", piece: bool = False) -> Phrase:
    return Phrase("group", name, noun, piece, before)


def belonging(pieces: Phrase, owner: str) -> Phrase:
    return pieces.narrowed(YOURS if owner == YOU else f"belonging to {owner}")


def either(parts: Sequence[Phrase]) -> Phrase:
    parts = [p for part in parts for p in (part.parts if part.form == "either" else (part,))]
    if len(parts) == 1:
        return parts[0]
    noun = next((part.noun for part in parts if part.noun), "")
    piece = all(part.piece for part in parts)
    if len({part.noun for part in parts}) > 1 and any(part.piece for part in parts):
        noun = "piece" if piece else "point"
    return Phrase("either", "", noun, piece, parts=tuple(parts), loose=all(p.loose for p in parts))


def both(first: Phrase, second: Phrase, plain: str) -> Phrase:
    """What lies in two sets. `plain` is the noun for a piece of any kind."""
    one, other = first.as_group(), second.as_group()
    if one.piece != other.piece:
        pieces, places = (one, second) if one.piece else (other, first)
        if pieces.noun == "piece":
            pieces = evolve(pieces, noun=plain)
        return _located(pieces, places)
    general = (plain, "piece", "point")
    noun = other.noun if one.noun in general and other.noun not in general[1:] else one.noun
    if other.noun not in (*general, noun) or (second.form == "either" and not other.before):
        spatial = one.piece or one.noun in PLACES
        return first.that(
            second.having(one.piece) if spatial else Saying("", "be", second.member())
        )
    before = sorted(dict.fromkeys([*one.before, *other.before]), key=lambda word: word != "empty")
    after = sorted((*one.after, *other.after), key=lambda pair: pair[0] != YOURS)
    loose = one.loose or other.loose
    return Phrase("group", "", noun, one.piece, tuple(before), tuple(after), loose=loose)


def _located(pieces: Phrase, places: Phrase) -> Phrase:
    if places.noun == "player" and places.many:
        return pieces.that(places.having(of_piece=True))
    if places.noun not in PLACES:
        return evolve(pieces, name="", after=(*pieces.after, *places.as_group().after))
    if places.form != "group":
        said = places.having(of_piece=True)
        plain = said.verb == "be" and not any(part.piece for part in places.parts)
        return pieces.narrowed(said.rest) if plain else pieces.that(said)
    if places.before or places.noun not in _ANY_PLACE:
        spot = evolve(places, after=())
        pieces = pieces.narrowed(f"on {spot.some()}", f"on {spot.bare(True)}")
    return evolve(pieces, name="", after=(*pieces.after, *places.after))


def without(first: Phrase, second: Phrase) -> Phrase:
    whole = first.as_group()
    of_pieces = whole.piece or whole.noun in PLACES
    if not of_pieces or (not second.many and not second.like and second.piece == whole.piece):
        return first.narrowed(OTHER_THAN + second.value())
    said = second.having(whole.piece)
    if said.parts:
        denied = tuple(evolve(part, deny=True) for part in said.parts)
        return first.that(Saying(word="and", parts=denied))
    return first.that(evolve(said, deny=True))


def described(words: str, plain: str) -> Phrase | None:
    """The group that words such as `an empty point` or `the empty points` stand for."""
    match = _ONE_OF.fullmatch(words) or _ALL_OF.fullmatch(words)
    if match is None:
        return None
    piece = match[2] == "piece"
    found = group(plain if piece else match[2], *match[1].split(), piece=piece)
    return found.narrowed(match[3]) if match[3] else found
