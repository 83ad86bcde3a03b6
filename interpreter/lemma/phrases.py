"""Thinks of short rules, such as people say, in the table's own vocabulary. It judges none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action
from ruleboard.dsl.core.types import POINT
from ruleboard.dsl.core.walk import walk
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import PLACE, Book

T = TypeVar("T")

_TRAVELS = {
    "leap": "at_distance(from, 2)",
    "glide": "row(from)",
    "climb": "column(from)",
    "reflect": "mirror(from)",
    "orbit": "rotate(from)",
    "fly": "board",
}
_DEEDS = {
    "ripple": "turn_over(neighbours(at))",
    "sweep": "turn_over(row(at))",
    "zap": "remove(neighbours(at))",
    "echo": "put(colour(at), mirror(at))",
}
_RUN_UP = 3
"""How many more disks than anyone has there yet a new win asks for, so that it takes a race."""


class Phrases:
    """A rule has one condition, and perhaps a colour."""

    def __init__(self, book: Book, state: State, rng: Random) -> None:
        self._book, self._board, self._rng = book, state.board, rng
        self._actions = {action.name: action for action in book.core.actions}
        self._colours, self._sides = vocabulary.colours(book), vocabulary.attributes(book)
        regions = book.core.regions
        self._regions = {n: points for n, points in regions.items() if points.bit_count() > 1}

    def rule(self, form: str, action: str) -> str:
        """A rule of this form, such as `may` or `invent`, about the action if the form has one."""
        made: dict[str, Callable[[Action], str]] = {
            "may": self._permission,
            "never": lambda a: f"never {a.name} when {self._conditions(a)}",
            "only": lambda a: f"{a.name} only when {self._condition(a)}",
            "must": lambda a: f"must {a.name} when {self._condition(a)}",
            "always": lambda _: f"always {self._invariant()}",
            "after": self._consequence,
            "win": lambda _: f"win when {self._goal()}",
            "lose": self._pitfall,
            "invent": lambda _: self._invention(),
        }
        return made[form](self._actions[action])

    def against(self, moves: Sequence[Move]) -> str:
        """A ban that may stop these moves."""
        move = self._any(*moves)
        names = [name for name, value in move.choices.items() if value in move.points]
        if not names:
            return self.rule("never", move.action)
        name = names[-1]
        points = sorted({m.choices[name] for m in moves if name in m.choices})
        shared = len({m.action for m in moves}) > 1
        subject = self._any("any", move.action) if shared else move.action
        if len(points) > 3 or self._often(0.3):
            return f"never {subject} when {self._place(self._actions[move.action], name)}"
        where = f"is {points[0]}" if len(points) == 1 else f"in {{{', '.join(points)}}}"
        return f"never {subject} when {name} {where}"

    def _any(self, *options: T) -> T:
        return self._rng.choice(options)

    def _often(self, share: float) -> bool:
        return self._rng.random() < share

    def _colour(self) -> str:
        return self._any(*self._colours)

    def _disks(self) -> str:
        return self._any(self._colour(), self._colour(), "occupied", "mine", "theirs")

    def _region(self) -> str:
        return self._rng.choice([*self._regions] or ["edge"])

    # Conditions

    def _named_points(self, action: Action) -> tuple[list[str], list[str]]:
        """A move's points, and those of them that have a disk."""
        points = [c.local.name for c in action.choices if c.local.type == POINT]
        full = [c.local.name for c in action.choices if _holds_a_disk(c.domain)]
        return points, full

    def _colour_test(self, action: Action) -> str:
        kinds = self._book.core.pieces.fields[0].type
        holders = [c.local.name for c in action.choices if c.local.type == kinds]
        holders += self._named_points(action)[1]
        return f"{self._any(*holders)} is {self._colour()}" if holders else ""

    def _place(self, action: Action, point: str) -> str:
        """Something about where one of the move's points lies."""
        line = self._any("row", "column")
        last = f"last {action.name}.{point}"
        options = [
            *[f"{point} in {self._region()}"] * 3,
            *[f"{point} in neighbours({self._disks()})"] * 2,
            f"{point} in {self._any('neighbours', line)}({last})",
            f"some {line}({point}) & {self._disks()}",
            f"count(neighbours({point}) & occupied) >= 2",
        ]
        return self._any(*options)

    def _condition(self, action: Action) -> str:
        points, full = self._named_points(action)
        options = [self._place(action, point) for point in points for _ in range(3)]
        options += filter(None, [self._colour_test(action)])
        options += [f"{disk} in {self._any('mine', 'theirs', *self._sides)}" for disk in full]
        if any(choice.local.name == "piece" for choice in action.choices):
            alike = [f"{point} in neighbours(piece)" for point in points]
            options += [self._any(f"piece is last {action.name}.piece", *alike)]
        if len(points) > 1:
            way = self._any("diagonal", "horizontal", "vertical", "north", "south")
            options += [f"direction({points[0]}, {points[1]}) in {way}"] * 2
        return self._any(*options or [f"some {self._disks()} & {self._region()}"])

    def _conditions(self, action: Action) -> str:
        test, colour = self._condition(action), self._colour_test(action)
        apart = colour and colour.split()[0] not in test.replace("(", " ").replace(")", "").split()
        return f"{colour} and {test}" if apart and self._often(0.4) else test

    def _invariant(self) -> str:
        colour = self._colour()
        return self._any(
            f"no {colour} & neighbours({self._colour()})",
            f"no in_line({colour}, 3)",
            f"no {colour} & {self._region()}",
            f"count({colour} & {self._region()}) <= {self._any(1, 2, 3)}",
        )

    # Whole rules

    def _permission(self, action: Action) -> str:
        fresh = action.name not in self._book.introduced and action.name != PLACE
        if self._often(0.7 if fresh else 0.2):
            return f"may {action.name}"
        return f"may {action.name} when {self._condition(action)}"

    def _invention(self) -> str:
        taken = vocabulary.taken(self._book)
        name = self._any(*[verb for verb in (*_TRAVELS, *_DEEDS) if verb not in taken] or [PLACE])
        if name in _TRAVELS:
            goal = "empty" if _TRAVELS[name] == "board" else f"{_TRAVELS[name]} & empty"
            return f"may {name}(from in occupied, to in {goal}): move(from, to)"
        return f"may {name}(at in occupied): {_DEEDS[name]}" if name in _DEEDS else f"may {name}"

    def _consequence(self, action: Action) -> str:
        points, _ = self._named_points(action)
        test = self._colour_test(action) if self._often(0.5) else ""
        head = f"after {action.name}{f' when {test}' if test else ''}"
        if not points:
            return f"{head}: turn_over({self._region()})"
        point = points[-1]
        passed = [local.name for local, _ in action.lets if local.type == POINT]
        effects = [
            *(f"remove({name})" for name in passed * 3),
            f"turn_over({self._any('neighbours', 'flanked')}({point}))",
            f"remove(neighbours({point}) & {self._any(self._colour(), 'theirs')})",
            f"put({self._colour()}, mirror({point}))",
        ]
        return f"{head}: {self._any(*effects)}"

    def _most_held(self, points: int) -> int:
        """The most disks that any one player has on top of these points."""
        find = self._book.core.board.find
        owners = [s[-1].owner for at, s in self._board.items() if points >> (find(at) or 0) & 1]
        return max(map(owners.count, owners), default=0)

    def _goal(self) -> str:
        region = self._region()
        points = self._regions.get(region, -1)
        target = self._most_held(points) + _RUN_UP
        if points > 0 and points.bit_count() == target and self._often(0.5):
            return f"{region} in mine"
        return self._any(
            *[f"count(mine & {region}) >= {target}"] * 4,
            f"count(mine) >= {self._most_held(-1) + _RUN_UP + 1}",
            "has_line(mine, 4)",
        )

    def _pitfall(self, action: Action) -> str:
        return self._any(
            f"lose when has_line({self._any(self._colour(), 'mine')}, 3)",
            f"lose when some {self._colour()} & neighbours({self._colour()})",
            f"lose when some {self._any(self._colour(), 'mine')} & {self._region()}",
            f"after {action.name} when {self._condition(action)}: lose",
        )


def _holds_a_disk(domain: x.Expr) -> bool:
    """Whether a choice is among points with a disk: it looks at the disks, and takes none away."""
    parts = list(walk(domain))
    vacant = any(isinstance(part, x.Combine) and part.op == "-" for part in parts)
    looks = any(isinstance(part, x.Occupied | x.Having) for part in parts)
    return getattr(domain.type, "member", None) == POINT and looks and not vacant
