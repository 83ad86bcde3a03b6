"""What a description ('a red next to two greens') asks of the point that it is applied to."""

from __future__ import annotations

import re
from collections.abc import Callable
from string import Template

from attrs import evolve, frozen

from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.lexicon import TableWords
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, either, negated
from ruleboard.interpreter.lemma.interpreting.readings import Doubts, Senseless, need
from ruleboard.interpreter.lemma.interpreting.trees import (
    features,
    is_disk,
    speaks_of,
    tagged,
    without,
)

NEIGHBOURS = "neighbours($x)"
_STILL = [
    "board",
    "some",
    "no",
    "every",
    "in",
    "not",
    "and",
    "or",
    "where",
    "count",
    "row",
    "column",
    "neighbours",
    "distance",
    "yes",
]
_DISTANCE = "distance($x, $point_a)"
_LAST_PLACED = "last place.to"


@frozen
class Referent:
    """What is being described. A disk on the move is at `point` but has its colour at `disk`."""

    point: str
    disk: str
    anchor: Referent | None = None
    """What 'it', 'adjacent' and 'the same colour' refer to."""
    area: str = ""
    """The row, region or group that the point stands for."""
    held: bool = False
    """Whether it is known to be a disk."""

    @property
    def colour(self) -> str:
        return self.disk if self.disk.endswith("piece") else f"colour({self.disk})"


def _whole(points: str) -> str:
    """A set that stands alone needs no brackets."""
    return points[1:-1] if points.startswith("(") and logic.bracketed(points) == points else points


def fill(template: str, **values: str) -> str:
    return Template(template).safe_substitute(values)


class Describer:
    def __init__(self, table: TableWords, doubts: Doubts) -> None:
        self.table, self.doubts = table, doubts
        self.action = ""
        """The action that the rule is about, once that is known."""
        self.done = False
        """Whether the move has been made, as it has in an `after` rule."""
        self._names = [name for name in "pqrstuvw" if name not in table.taken]

    def fresh(self, anchor: Referent | None) -> Referent:
        need(self._names)
        name = self._names.pop(0)
        return Referent(name, name, anchor)

    def last(self, own: bool = False) -> Referent:
        """The disk of the move before."""
        prefix = "my " * own
        if self.table.choices.get(self.action) == ["at"] and self.doubts.rather(0.2):
            return Referent(
                f"{prefix}last {self.action}.at", f"{prefix}last {self.action}.at", held=True
            )
        others = [name for name in self.table.book.introduced if name != "place"]
        moved = any("to" in self.table.choices[name] for name in others)
        if moved and self.doubts.pick(self.action != "place", self.action == "place"):
            return Referent(f"{prefix}last.to", f"{prefix}last.to", held=True)
        return Referent(prefix + _LAST_PLACED, f"{prefix}last place.piece", held=True)

    def single(self, noun: Tree, anchor: Referent | None) -> Referent | None:
        """The one thing that a noun phrase names, if it does."""
        match without(noun[2], "disk", "spot"):
            case ("it",):
                need(anchor)
                return anchor
            case ("last", *own):
                return self.last(bool(own))
            case ("all", ("last",), ("owned", "mine")) | ("all", ("owned", "mine"), ("last",)):
                return self.last(own=True)
            case ("point", name):
                return Referent(name, name)
            case ("region", name) if name in self.table.lone:
                return Referent(self.table.lone[name], self.table.lone[name])
            case ("role", name) if name in self.table.choices.get(self.action, ()):
                return Referent(name, name, held=name == "over")
        return None

    def points(self, noun: Tree, anchor: Referent | None) -> str:
        """The set that a noun phrase describes, whatever its article."""
        each = self.fresh(anchor)
        found = logic.as_set(each.point, self.holds(noun[2], each))
        if not logic.mentions(found, each.point):
            self._names.insert(0, each.point)
        return found

    def changeable(self, formula: Formula) -> bool:
        """Whether a condition speaks of the disks at all: 'some corners' is always so."""
        fixed = {*self.table.book.kit.regions, *_STILL}
        return any(
            name[1:] and name not in fixed for name in re.findall("[a-z_]+", logic.written(formula))
        )

    def sign(self, sign: str) -> str:
        """A bare number may be a minimum or exact."""
        return self.doubts.pick(">=", "==", step=0.9) if sign == "=" else sign

    def quantified(
        self, noun: Tree, anchor: Referent | None, claim: Callable[[Referent], Formula]
    ) -> Formula:
        """That as many of a noun as its article says meet a claim."""
        _, article, description = noun
        each = self.fresh(anchor)
        if varied := tagged(description, "varied"):
            points = logic.as_set(
                each.point, both(self.holds(without(description, "varied"), each), claim(each))
            )
            return self.colourful(points, varied[0][1])
        if lanes := tagged(description, "lane"):
            each = evolve(each, area=fill(lanes[0][1], x=each.point))
        kind, asked = self.holds(description, each), claim(each)
        if article == "every":
            return negated(("exists", each.point, both(kind, negated(asked))))
        if article == ("count", "=", 1) and not self.doubts.rather():
            article = "a"
        if isinstance(article, str):
            found: Formula = ("exists", each.point, both(kind, asked))
            return negated(found) if article == "no" else found
        if lanes:
            need(article[1:] in (("=", 1), (">=", 1)))
            return ("exists", each.point, both(kind, asked))
        return self.counted(logic.as_set(each.point, both(kind, asked)), article)

    def colourful(self, points: str, article: Tree) -> Formula:
        """How many colours there are among some disks."""
        if article == "every":
            inner = logic.bracketed(
                points.replace("occupied & ", "").replace(" & occupied", ""), "|"
            )
            return both(*(("some", f"{inner} & {colour}") for colour in self.table.colours))
        name = self.fresh(None).point
        return self.counted(f"{{colour({name}) for {name} in {points}}}", article)

    def counted(self, points: str, article: Tree) -> Formula:
        return self.measured(f"count({points})", article)

    def measured(self, amount: str, article: Tree) -> Formula:
        match article:
            case ("count", sign, number):
                return ("compare", amount, self.sign(sign), str(number))
            case ("parity", rest):
                return ("compare", f"{amount} % 2", "==", str(rest))
            case ("among", *numbers):
                return ("in", amount, f"{{{', '.join(map(str, numbers))}}}")
            case ("range", low, high):
                return ("in", amount, f"{low}..{high}")
        raise Senseless

    def term(self, tree: Tree, subject: Referent) -> str:
        """A template from the grammar, with its blanks filled."""
        if not isinstance(tree, tuple):
            return str(tree)
        if tree[0] == "middle":
            return self.table.middle[tree[1]]
        if tree[0] == "np":
            return self.points(tree, subject if subject.point else None)
        _, template, *arguments = tree
        need(subject.point or not ("$x" in template or "$c" in template))
        choices = self.table.choices.get(self.action, ("from", "to"))
        need(all(n in choices for n in ("from", "to") if logic.mentions(template, n)))
        values = {"x": subject.point, "c": subject.colour}
        for key, argument in zip("ab", arguments, strict=False):
            if f"$point_{key}" in template:
                found = self.single(argument, subject.anchor or subject)
                if not found and template == _DISTANCE:
                    name, points = self.fresh(None).point, self.points(argument, None)
                    return f"min(distance({subject.point}, {name}) for {name} in {points})"
                values[f"point_{key}"] = found.point if found else ""
                need(found)
            else:
                value = self.term(argument, subject)
                # To count the points of a region says nothing of the position.
                need(f"count(${key})" not in template or value not in self.table.book.kit.regions)
                alone = f"(${key})" in template or f"(${key}," in template
                values[key] = value if alone else logic.bracketed(value)
        return fill(template, **values)

    def holds(self, description: Tree, subject: Referent) -> Formula:
        point, area = subject.point, subject.area
        match description:
            case ("all", *parts):
                if tagged(description, "vacant", "spot") and not tagged(description, "lane"):
                    parts = [part for part in parts if part != ("disk",)]
                if tagged(description, "size", "beats"):
                    parts = [("disk",) if part == ("stack",) else part for part in parts]
                if tagged(description, "colour") and any(
                    tagged(has[1][2], "colour") and not speaks_of(has, "beside")
                    for has in tagged(description, "has")
                ):
                    # 'A red with a green' is seldom about what lies under the red.
                    self.doubts.penalty += 2
                if (lanes := tagged(description, "lane")) and not area:
                    subject = evolve(subject, area=fill(lanes[0][1], x=point))
                return both(*(self.holds(part, subject) for part in parts))
            case ("either" | "pair", *parts):
                # Like is joined to like: 'rows and greens' has run over the end of a clause.
                sorts = {is_disk(("np", "a", part)) for part in parts}
                need(len(sorts) == 1 or description[0] == "either")
                options = [self.holds(part, subject) for part in parts]
                need(TRUE not in options and ("disk",) not in parts)
                return either(*options)
            case ("non", inner):
                return negated(self.holds(inner, subject))
            case ("test", *_):
                return ("text", self.term(description, subject))
            case ("some", *_):
                return ("some", self.term(description, subject))
            case ("compare", left, sign, right):
                bound = self.term(right, subject)
                if bound.endswith(".5"):
                    # The middle of a board of even width lies between two columns.
                    bound = str(int(bound[:-2]) + (sign == "<"))
                return ("compare", self.term(left, subject), sign, bound)
            case ("measure", amount, article):
                return self.measured(self.term(amount, subject), article)
            case ("way", directions):
                need("from" in self.table.choices.get(self.action, ("from",)))
                return ("in", "direction(from, to)", directions)
            case ("spent", (_, colour)):
                return negated(("in", colour, "pool"))
            case ("cycle", *colours):
                turns = zip(colours, [*colours[1:], colours[0]], strict=True)
                wrong = (
                    both(("is", "last place.piece", a[1]), ("not", ("is", "piece", b[1])))
                    for a, b in turns
                )
                return ("not", either(*wrong))
            case ("earlier", inner):
                return self.holds(inner, self.last())
            case ("joins", first, second, through):
                path = self.points(through or ("np", "a", ("disk",)), None)
                ends = [self.points(end, None) for end in (first, second)]
                return ("some", f"reach({ends[0]}, {path}) & {logic.bracketed(ends[1], '|')}")
            case ("maybe", *options):
                return self.holds(self.doubts.pick(*options), subject)
        need(point)
        match description:
            case ("spot",) | ("other",) | ("region", "board"):
                return TRUE
            case ("lane", template):
                return ("in", point, "occupied") if "reach" in template else TRUE
            case ("disk",):
                return TRUE if subject.held else ("in", point, "occupied")
            case ("vacant",):
                return negated(("some", f"{area} & occupied")) if area else ("in", point, "empty")
            case ("full",):
                return negated(("some", f"{area} & empty")) if area else ("in", point, "occupied")
            case ("colour" | "state" | "owned", value) if area and "reach" not in area:
                return negated(("some", f"{area} - {value}"))
            case ("colour", value):
                return ("is", subject.disk, value)
            case ("state", value):
                if subject.disk.endswith("piece"):
                    need(value == self.table.attributes[0])
                    return TRUE
                return ("is", subject.disk, value)
            case ("owned", value):
                new = subject.disk == "piece"
                need(not new or value == "mine")
                return TRUE if new else ("in", subject.disk, value)
            case ("opening", lane):
                need(subject.disk == "piece" and not self.done)
                before = f"{fill(lane, x=point)} & occupied".removeprefix("board & ")
                return negated(("some", before))
            case ("whole",):
                return TRUE
            case ("stack",):
                if self.doubts.rather(0.9):
                    return TRUE if subject.held else ("in", point, "occupied")
                return ("compare", f"height({point})", ">", "1")
            case ("region", name):
                return ("in", point, name)
            case ("point", name):
                return ("in", point, f"{{{name}}}")
            case ("member", *_):
                return ("in", point, self.term(description, subject))
            case ("size", article):
                area += " & occupied" * bool(area and "reach" not in area)
                return self.measured(f"count({area})" if area else f"height({point})", article)
        return self._related(description, subject)

    def _related(self, description: Tree, subject: Referent) -> Formula:
        """The descriptions that speak of something else too."""
        point, anchor = subject.point, subject.anchor
        match description:
            case ("it",) if subject.held and not anchor:
                return TRUE
            case ("apart",) if anchor:
                return negated(("in", point, anchor.point))
            case ("last",) if subject.disk == "piece":
                return ("is", "piece", "last place.piece")
            case ("it",) | ("last", *_) | ("role", _):
                other = self.single(("np", "the", description), anchor)
                need(other)
                assert other
                return TRUE if other.point == point else ("in", point, f"{{{other.point}}}")
            case ("caught", ends):
                if not (anchor and anchor.point == "to") or (ends and self.doubts.rather(0.2)):
                    return self._between(ends[2] if ends else ("disk",), subject)
                more = f", {self.points(ends, subject)}" if ends else ""
                more = more or ("" if self.done else f", {anchor.colour}")
                return ("in", point, f"flanked(to{more})")
            case ("at", noun):
                return self._at(noun, subject)
            case ("alike" | "unlike" as tag, noun):
                return self._alike(noun, subject, tag == "alike")
            case ("beside", relation, None) | ("mutual", relation):
                return self._implied(relation, subject, description[0] == "mutual")
            case ("beside", relation, noun):
                return self._beside(relation, noun, subject)
            case ("distant", article, noun):
                return self._distant(article, noun, subject)
            case ("between", (_, _, ends)):
                return self._between(ends, subject)
            case ("has", noun):
                return self._has(noun, subject)
            case ("beats", amount, sign, noun):
                noun = noun if noun and noun[0] == "np" else None
                other = self.single(noun, anchor or subject) if noun else None
                if noun and not other:
                    own = self.term(amount, subject)
                    scope = "every" if tagged(noun[2], "beside") else noun[1]
                    need(is_disk(noun) and scope == "every")
                    return self.quantified(
                        ("np", scope, noun[2]),
                        subject,
                        lambda each: ("compare", own, sign, self.term(amount, each)),
                    )
                if not noun:
                    home = (anchor or subject).disk
                    other = self.last() if home == "piece" else Referent(home, home)
                assert other
                need(other.point != point)
                return ("compare", self.term(amount, subject), sign, self.term(amount, other))
        raise Senseless

    def _distant(self, article: Tree, noun: Tree, subject: Referent) -> Formula:
        article = ("count", "==", article[2]) if article[:2] == ("count", "=") else article
        point = subject.point
        if other := self.single(noun, subject.anchor or subject):
            return self.measured(f"distance({point}, {other.point})", article)
        need(isinstance(noun[1], str) and noun[1] != "no")
        # Being far from 'any' disk is being far from every one of them.
        scope = "every" if article[1] in (">", ">=") else noun[1]
        others = (
            "np",
            scope,
            joined("all", [noun[2], ("apart",) if subject.disk == point else None]),
        )
        return self.quantified(
            others, subject, lambda each: self.measured(f"distance({point}, {each.point})", article)
        )

    def _between(self, ends: Tree, subject: Referent) -> Formula:
        first, second = ends[1:] if ends[0] == "pair" else (ends, ends)
        sides = [self.points(("np", "a", end), subject) for end in (first, second)]
        near = f"next({subject.point}, d) in {sides[0]}"
        far = f"next({subject.point}, opposite(d)) in {sides[1]}"
        return ("text", f"some d in directions: {near} and {far}")

    def _at(self, noun: Tree, subject: Referent) -> Formula:
        # A disk that is already standing cannot be asked what lies under it.
        need(not is_disk(noun) or subject.disk != subject.point or speaks_of(noun, "stack", "lane"))
        need(isinstance(noun[1], str) or noun[1][1:] == ("=", 1))
        need(noun[1] != "every" or subject.held)
        need(noun[2][0] != "lane" and not speaks_of(noun[2], "aligned"))
        # A bare point has no colour of its own for its neighbours to be compared with.
        bare = not is_disk(noun) and speaks_of(tuple(tagged(noun[2], "beside")), "alike", "unlike")
        spot = Referent(subject.point, subject.disk if bare else subject.point, subject)
        found = self.holds(noun[2], spot)
        return negated(found) if noun[1] == "no" else found

    def _alike(self, noun: Tree, subject: Referent, same: bool) -> Formula:
        anchor = subject.anchor
        if noun:
            other = self.single(noun, anchor or subject)
        elif anchor and anchor.disk != subject.disk:
            other = anchor
        else:
            # Only a move is compared with the move before when nothing else is named.
            need(self.action)
            other = self.last()
        if other:
            need(other.disk != subject.disk)
            found: Formula = ("is", subject.disk, other.colour)
            disk = TRUE if subject.held else ("in", subject.point, "occupied")
            return found if same else both(disk, negated(found))
        near = logic.bracketed(self.points(noun, subject), "|")
        found = ("some", f"{near} & {subject.colour}")
        return found if same else negated(found)

    def _implied(self, relation: str, subject: Referent, mutual: bool) -> Formula:
        """'Adjacent', with nothing said about to what."""
        anchor = subject.anchor
        if anchor and anchor.point != subject.point and not mutual:
            return ("in", subject.point, fill(relation, x=anchor.point))
        need(self.action or relation == NEIGHBOURS)
        disks, last = ("np", "a", ("disk",)), ("np", "the", ("last",))
        options = (disks, last) if relation == NEIGHBOURS else (last, disks)
        return self._beside(relation, self.doubts.pick(*options) if self.action else disks, subject)

    def _beside(self, relation: str, noun: Tree, subject: Referent) -> Formula:
        _, article, description = noun
        if description[0] == "pair" and not self.doubts.rather():
            return both(
                *(self._beside(relation, ("np", article, d), subject) for d in description[1:])
            )
        named = description[0] == "region" or tagged(description, "region")
        if not named and (other := self.single(noun, subject.anchor or subject)):
            need(other.point != subject.point)
            return ("in", subject.point, _whole(fill(relation, x=other.point)))
        around = fill(relation, x=subject.point)
        if varied := tagged(description, "varied"):
            return self.colourful(f"{around} & occupied", varied[0][1])
        if article in ("every", "only"):
            need(not relation.startswith("shift"))
            disks = " & occupied" * is_disk(noun)
            return negated(
                ("some", f"{around}{disks} - {logic.bracketed(self.points(noun, subject))}")
            )
        others = self.points(noun, subject)
        need(others != "board" or not isinstance(article, str))
        # A row or a column holds the point itself, which is no company for the disk on it.
        itself = (
            relation.startswith(("row", "column", "reach", "(")) and subject.disk == subject.point
        )
        near = f"{logic.bracketed(around, '|')} & {logic.bracketed(others, '|')}"
        near = (around if others == "board" else near) + f" - {subject.point}" * itself
        if (subject.point, subject.disk) == ("to", "from") and is_disk(noun):
            # A disk on the move is no neighbour to itself, though it has yet to leave its point.
            itself = self.doubts.pick(others == "occupied", others != "occupied", step=0.4)
            near += " - from" * itself
        if article == ("count", "=", 1) and not self.doubts.rather():
            article = "a"
        if not isinstance(article, str):
            return self.counted(near, article)
        found: Formula = ("in", subject.point, fill(relation, x=others))
        if itself or logic.mentions(others, subject.point) or "{" in others or "reach" in relation:
            found = ("some", near)
        return negated(found) if article == "no" else found

    def _has(self, noun: Tree, subject: Referent) -> Formula:
        _, article, description = noun
        area = subject.area
        if "reach" in area and ("beside", NEIGHBOURS, None) in features(description):
            kind = ("np", article, without(description, "beside"))
            outside = f"neighbours({area}) - {area}"
            return self.quantified(kind, subject, lambda each: ("in", each.point, outside))
        if area:
            return self.quantified(noun, subject.anchor, lambda each: ("in", each.point, area))
        if near := [
            f for f in tagged(description, "beside") if f[2] in (None, ("np", "the", ("it",)))
        ]:
            rest = joined("all", [f for f in features(description) if f != near[0]])
            return self._beside(near[0][1], ("np", article, rest), subject)
        kind = without(description, "disk", "other")
        if kind[0] == "varied":
            name = self.fresh(None).point
            every = ("count", ">=", len(self.table.colours))
            kinds = f"{{{name}.kind for {name} in pieces({subject.point})}}"
            return self.counted(kinds, every if kind[1] == "every" else kind[1])
        if kind == ("all",):
            if isinstance(article, str):
                return ("in", subject.point, "empty" if article == "no" else "occupied")
            return self.measured(f"height({subject.point})", article)
        if kind[0] == "pair":
            need(isinstance(article, str) and all(part[0] == "colour" for part in kind[1:]))
            return both(*(("some", f"pieces({subject.point}) & {c[1]}") for c in kind[1:]))
        need(kind[0] == "colour" or kind == ("alike", None))
        colour = kind[1] or (subject.anchor or subject).colour
        buried = f"pieces({subject.point}) & {colour}"
        if not isinstance(article, str):
            return self.counted(buried, article)
        found = self.doubts.pick(("is", subject.point, colour), ("some", buried))
        return negated(found) if article == "no" else found
