"""Puts rules together at random from the table's vocabulary. It does not judge them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action
from ruleboard.dsl.core.types import POINT
from ruleboard.dsl.core.walk import walk
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import PLACE, Book
from ruleboard.interpreter.lemma.elements import Condition, denial
from ruleboard.interpreter.lemma.expansion import expression

T = TypeVar("T")

_TRAVELLING = ("hop", "drift", "vault", "glide")
_ACTING = ("tap", "strike", "ripple", "charm")


class Phrases:
    """Each rule has at most one fresh condition, beside colours and conditions already used."""

    def __init__(self, book: Book, known: Sequence[Condition], rng: Random) -> None:
        self._book, self._rng = book, rng
        self._known = [condition for condition in known if condition.text]
        self._actions = {action.name: action for action in book.core.actions}
        self._colours, self._sides = vocabulary.colours(book), vocabulary.attributes(book)
        self._points = [name for name in vocabulary.points(book) if name.isidentifier()]
        self._regions = [n for n, points in book.core.regions.items() if points.bit_count() > 1]

    def rule(self, form: str, action: str) -> str:
        """A rule of this form, such as `may` or `invent`, about the action if the form has one."""
        if form in ("may", "never", "must"):
            return f"{form} {action} when {self._conditions(action, deny=0.25)}"
        if form == "only":
            return f"{action} only when {self._conditions(action, deny=0.3, joint='or')}"
        made: dict[str, Callable[[], str]] = {
            "introduce": self._introduction,
            "invent": self._invention,
            "always": lambda: f"always {self._invariant()}",
            "after": lambda: self._consequence(action),
            "result": self._result,
        }
        return made[form]()

    def _any(self, *options: T) -> T:
        return self._rng.choice(options)

    def _often(self, share: float) -> bool:
        return self._rng.random() < share

    # Sets

    def _colour(self) -> str:
        return self._any(*self._colours)

    def _disks(self) -> str:
        return self._any(*self._colours, *self._colours, "occupied", "mine", "theirs")

    def _area(self) -> str:
        if self._points and self._often(0.5):
            point = self._any(*self._points)
            ring = f"at_distance({point}, {self._any(2, 3)})"
            return self._any(f"row({point})", f"column({point})", f"neighbours({point})", ring)
        return self._any(*self._regions or ["edge"])

    def _around(self, point: str) -> str:
        return f"{self._any('neighbours', 'neighbours', 'row', 'column')}({point})"

    # Conditions

    def _named_points(self, action: Action) -> tuple[list[str], list[str]]:
        """A move's points, and those of them that have a disk."""
        points = [c.local.name for c in action.choices if c.local.type == POINT]
        lets = [local.name for local, _ in action.lets if local.type == POINT]
        full = [c.local.name for c in action.choices if _holds_a_disk(c.domain)]
        return [*points, *lets], [*full, *lets]

    def _colour_test(self, action: Action) -> str:
        kinds = self._book.core.pieces.fields[0].type
        holders = [c.local.name for c in action.choices if c.local.type == kinds]
        holders += self._named_points(action)[1]
        return f"{self._any(*holders)} is {self._colour()}" if holders else ""

    def _fresh(self, action: Action) -> str:
        points, full = self._named_points(action)
        count = f"count({self._colour()}) > count({self._colour()})"
        if not points:
            return self._any(count, f"some {self._disks()} & {self._area()}")
        point = self._any(*points)
        options = [
            *(f"{point} in {self._area()}" for _ in range(3)),
            f"{point} in neighbours({self._disks()})",
            f"some {self._any('row', 'column')}({point}) & {self._disks()}",
            f"count({self._around(point)} & {self._disks()}) >= {self._any(2, 2, 3)}",
            f"mirror({point}) in {self._any('empty', self._disks())}",
            f"{point} in {self._around(f'last {action.name}.{point}')}",
            self._any(count, f"{point} in neighbours({self._any(*self._regions or ['edge'])})"),
        ]
        if full:
            disk = self._any(*full)
            options += [f"{disk} in {self._any('mine', 'theirs', *self._sides)}"]
        if any(choice.local.name == "piece" for choice in action.choices):
            options += [f"piece is last {action.name}.piece", f"{point} in neighbours(piece)"]
        if len(points) > 1:
            way = self._any("diagonal", "horizontal", "vertical", "north", "east", "south", "west")
            options += [f"direction({points[0]}, {points[1]}) in {way}"] * 2
        return self._any(*options)

    def _familiar(self, action: Action) -> str:
        """A condition from an earlier rule that makes sense for this action too."""
        names = {choice.local.name for choice in action.choices}
        fitting = [
            condition.text
            for condition in self._known
            for other in condition.actions[:1]
            if other in self._actions
            and {choice.local.name for choice in self._actions[other].choices} <= names
        ]
        return self._any(*fitting) if fitting else ""

    def _conditions(self, name: str, deny: float, joint: str = "and") -> str:
        action = self._actions[name]
        parts = [self._colour_test(action) if self._often(0.55) else ""]
        parts += [self._familiar(action) if joint == "and" and self._often(0.35) else ""]
        parts += [self._fresh(action) if self._often(0.9) or not any(parts) else ""]
        tests = dict.fromkeys(filter(None, parts))
        said = (denial(expression(test)) if self._often(deny) else test for test in tests)
        return f" {joint} ".join(said)

    def _invariant(self) -> str:
        return self._any(
            f"no {self._colour()} & neighbours({self._colour()})",
            f"no in_line({self._colour()}, {self._any(3, 4)})",
            f"no {self._colour()} & {self._area()}",
            f"count({self._colour()} & {self._area()}) <= {self._any(1, 2, 3, 4)}",
        )

    # Whole rules

    def _introduction(self) -> str:
        book = self._book
        waiting = [
            n for n, a in self._actions.items() if n not in book.introduced and not a.follow_up
        ]
        if not waiting:
            return self._invention()
        action = self._actions[self._any(*waiting)]
        test = self._colour_test(action) if self._often(0.4) else ""
        return f"may {action.name}{f' when {test}' if test else ''}"

    def _invention(self) -> str:
        taken = vocabulary.taken(self._book)
        verbs = _TRAVELLING if self._often(0.6) else _ACTING
        name = next((verb for verb in verbs if verb not in taken), PLACE)
        if verbs is _TRAVELLING:
            goal = self._any(self._area(), "row(from)", "column(from)", "at_distance(from, 2)")
            return f"may {name}(from in {self._disks()}, to in {goal} & empty): move(from, to)"
        return f"may {name}(at in {self._disks()}): {self._effect('at')}"

    def _effect(self, point: str) -> str:
        near = f"{self._around(point)} & {self._any(self._colour(), self._disks())}"
        return self._any(
            f"turn_over({near})",
            f"turn_over({self._any(point, f'flanked({point})', f'mirror({point})')})",
            f"remove({near})",
            f"put({self._colour()}, mirror({point}) & empty)",
        )

    def _consequence(self, name: str) -> str:
        action = self._actions[name]
        points, _ = self._named_points(action)
        test = self._any(self._colour_test(action), self._fresh(action))
        head = f"after {name}{f' when {test}' if test else ''}"
        if not points or self._often(0.15):
            return f"{head}: then may {self._any(*self._book.introduced or [PLACE])}"
        if len(points) > len(action.choices) and self._often(0.6):
            return f"{head}: {self._any('remove', 'turn_over')}({points[-1]})"
        return f"{head}: {self._effect(points[: len(action.choices)][-1])}"

    def _result(self) -> str:
        crowd = (
            f"count({self._any(*self._colours, 'mine')} & {self._area()}) >= {self._any(5, 6, 7)}"
        )
        line = f"has_line({self._any(*self._colours, 'mine')}, 5)"
        return f"{self._any('win', 'lose')} when {self._any(crowd, line)}"


def _holds_a_disk(domain: x.Expr) -> bool:
    """Whether a choice is among points with a disk: it looks at the disks, and takes none away."""
    parts = list(walk(domain))
    vacant = any(isinstance(part, x.Combine) and part.op == "-" for part in parts)
    looks = any(isinstance(part, x.Occupied | x.Having) for part in parts)
    return getattr(domain.type, "member", None) == POINT and looks and not vacant
