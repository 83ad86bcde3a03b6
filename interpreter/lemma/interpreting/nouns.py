"""What a noun phrase stands for: one thing, a set of points, or a claim about how many."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from string import Template

from attrs import evolve, frozen

from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.lexicon import TableWords
from ruleboard.interpreter.lemma.interpreting.logic import Formula, both, negated
from ruleboard.interpreter.lemma.interpreting.readings import Doubts, Senseless, need
from ruleboard.interpreter.lemma.interpreting.trees import (
    tagged,
    without,
)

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
"""The words of a condition that say nothing of where the disks are."""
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


def fill(template: str, **values: str) -> str:
    return Template(template).safe_substitute(values)


class NounPhrases(ABC):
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

    @abstractmethod
    def holds(self, description: Tree, subject: Referent) -> Formula:
        """What a description asks of the thing that it is applied to."""
