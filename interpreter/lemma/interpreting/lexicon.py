"""The words that come from the table itself: its regions, colours, actions and definitions."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.types import members
from ruleboard.dsl.lower.actions import names_of
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.tokens import Speller


def _middle(book: Book) -> dict[str, str]:
    """The coordinates that part the halves of the board: plain numbers, where there are any."""
    board = book.kit.board
    found = {"x": "centre.x", "y": "centre.y"}
    if isinstance(board, FixedBoard):
        for axis, values in zip("xy", zip(*board.coordinates.values(), strict=True), strict=True):
            span = min(values) + max(values)
            found[axis] = f"{span / 2:g}"
    return found


class TableWords:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.colours = vocabulary.colours(book)
        self.attributes = vocabulary.attributes(book)
        self.regions = list(book.kit.regions)
        self.choices = {name: list(names_of(action)) for name, action in book.actions.items()}
        self.taken = vocabulary.taken(book)
        self.phrases: dict[tuple[str, ...], list[tuple[str, Tree]]] = defaultdict(list)
        names = vocabulary.points(book)
        self.lone = {
            region: book.kit.board.name(found[0])
            for region, mask in book.kit.regions.items()
            if len(found := list(members(mask))) == 1
        }
        """The point of each region that has only one."""
        self.middle = _middle(book)
        for colour in self.colours:
            self._add(colour, "COLOUR", ("colour", colour))
        for value in self.attributes:
            self._add(value, "STATE", ("state", value))
        for region in self.regions:
            self._add(region, "REGION", ("region", region))
        for name in self.choices:
            self._add(name, "ACTION", name)
        for point in names:
            self._add(point, "POINT", ("point", point))
        self._add_lanes(names)
        self._add_definitions()
        self.speller = Speller({word for phrase in self.phrases for word in phrase})

    def _add(self, name: str, category: str, meaning: Tree) -> None:
        for form in dict.fromkeys([name, name.removesuffix("s") or name]):
            self.phrases[tuple(form.split("_"))].append((category, meaning))

    def _add_lanes(self, points: list[str]) -> None:
        letters = {point[0] for point in points if point[0].isalpha() and point[1:].isdecimal()}
        for letter in sorted(letters):
            self._add(letter, "LETTER", ord(letter) - ord("a") + 1)

    def _add_definitions(self) -> None:
        for found in self.book.rulebook.declarations:
            if isinstance(found, s.Region) and found.name.key not in self.regions:
                self.regions.append(found.name.key)
                self._add(found.name.key, "REGION", ("region", found.name.key))
            elif isinstance(found, s.Def) and found.name.key not in ("disks", "colour"):
                self._add_definition(found)

    def _add_definition(self, found: s.Def) -> None:
        """Whether it is a set or a condition is not known until it is used, so it is offered as
        both, and the reading that the table cannot read falls away."""
        name, needed = found.name.key, sum(p.default is None for p in found.parameters)
        if isinstance(found.body, tuple):
            self._add(name, "EFFECT", ("effect", f"{name}($a)" if needed else name))
        elif needed == 0:
            self._add(name, "REGION", ("region", name))
            self._add(name, "FACT", ("test", name))
        elif needed == 1:
            self._add(name, "ADJECTIVE", ("test", f"{name}($x)"))
            self._add(name, "RELATION", f"{name}($x)")


@lru_cache(maxsize=4)
def table_words(book: Book) -> TableWords:
    return TableWords(book)
