"""Splits typed text into words, and matches words to an action's choices."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product

from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.types import Bool, Enum, Int, Point, Type, Value
from ruleboard.dsl.errors import suggest
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.engine.errors import UnreadableMoveError
from ruleboard.interpreter.engine.frame import Fixed, OnDemand

SEPARATORS = ("-", "x")
LONGEST_TEXT = 20_000
_JOINS = "-x:/>→(),"
_LONGEST_NAME = 64
_MOST_READINGS = 5_000
_MARKS = str.maketrans(
    {**dict.fromkeys("‐‑‒–—―−", "-"), "×": "x", **dict.fromkeys('\u200b\ufeff"“”', " ")}
)
_SQUARE = re.compile(r"(?:[a-z]x?)?([a-z][0-9]{1,2})")
"""A square, perhaps after the letter of a piece."""
_INTEGER = re.compile(r"-?[0-9]{1,18}")


def plain_marks(text: str) -> str:
    """The text with each kind of dash as `-`, and so on."""
    return text.translate(_MARKS)


def fold(word: str) -> str:
    """The one form of a word, or of each part of a label such as `card:5:red`."""
    return ":".join(map(normal, word.translate(_MARKS).split(":")))


class Vocabulary:
    """The words that the moves of one game are made of."""

    def __init__(self, core: Game) -> None:
        self.core = core
        self.actions = {fold(a.name): index for index, a in enumerate(core.actions)} | {"stop": -1}
        self._types = list(dict.fromkeys(c.local.type for a in core.actions for c in a.choices))
        self._labels = OnDemand(self._index)
        board = core.board
        names = board.names.items() if isinstance(board, FixedBoard) else ()
        self._points = {fold(name): point for point, name in names}

    @staticmethod
    def _index(type_: Enum) -> tuple[dict[str, int], dict[str, set[int]]]:
        """The values of an enum by label, and by each part of a label."""
        whole = {fold(name): value for value, name in enumerate(type_.labels)}
        parts: dict[str, set[int]] = {}
        for name, value in whole.items():
            for part in name.split(":"):
                parts.setdefault(part, set()).add(value)
        return whole, parts

    def _point(self, word: str) -> int | None:
        return self._points.get(word) if self._points else self.core.board.find(word)

    def values(self, type_: Type, word: str) -> list[Value]:
        """What a word may stand for. Some parts of a label stand for all that have those parts."""
        if isinstance(type_, Point):
            return [] if (point := self._point(word)) is None else [point]
        if isinstance(type_, Int):
            return [int(word)] if _INTEGER.fullmatch(word) else []
        if isinstance(type_, Bool):
            return [word == "yes"] if word in ("yes", "no") else []
        assert isinstance(type_, Enum)
        whole, parts = self._labels[type_]
        if word in whole:
            return [whole[word]]
        return [*sorted(set.intersection(*(parts.get(p, set()) for p in word.split(":"))))]

    def knows(self, word: str) -> bool:
        return word in self.actions or any(self.values(type_, word) for type_ in self._types)

    def words(self, text: str, *, advise: bool = True) -> list[str]:
        """The words of some text, with points that are joined by `-` or `x` taken apart.

        Advice on a wrong word takes longer than a move, so it can be left out of the error.
        """
        if len(text) > LONGEST_TEXT:
            raise UnreadableMoveError(
                f"cannot read a move of more than {LONGEST_TEXT:,} characters"
            )
        found: list[str] = []
        text = re.sub(r"[,;](\s|$)", " ", text.translate(_MARKS))
        for word in map(fold, text.split()):
            if self.knows(word) or word in SEPARATORS:
                found.append(word)
            elif points := self._split(word):
                found += points
            else:
                advice = f": {self._advice(word)}" if advise else ""
                raise UnreadableMoveError(f"cannot read '{shortened(text)}'{advice}")
        if not found:
            raise UnreadableMoveError("cannot read a move: nothing was given")
        return found

    def _split(self, word: str) -> list[str] | None:
        following: dict[int, int] = {}
        for start in reversed(range(len(word))):
            if start and word[start - 1] not in SEPARATORS:
                continue
            for end in range(min(len(word), start + _LONGEST_NAME), start, -1):
                goes_on = end == len(word) or (
                    word[end] in SEPARATORS and (end + 1 in following or end + 1 == len(word))
                )
                if goes_on and self._point(word[start:end]) is not None:
                    following[start] = end
                    break
        start, points = 0 if 0 in following else 1, []
        while start in following:
            points.append(word[start : following[start]])
            start = following[start] + 1
        return points or None

    def points_in(self, word: str) -> list[str]:
        """The points that a word is made of, whatever signs join them; none if it has more."""
        if self._points:
            word = re.sub(r"(?<![0-9a-z])0+(?=[0-9])|(?<=[0-9]x)0+(?=[0-9])", "", word)
        points, start = [], 0
        while start < len(word):
            for end in range(min(len(word), start + _LONGEST_NAME), start, -1):
                # Two names may touch only where a digit meets a letter.
                last, following = word[end - 1], word[end : end + 1]
                apart = following in _JOINS or (last.isdecimal() and following.isalpha())
                if apart and self._point(word[start:end]) is not None:
                    points.append(word[start:end])
                    start = end
                    break
            else:
                if word[start] not in _JOINS:
                    return []
                start += 1
        return points

    def _advice(self, word: str) -> str:
        known = [*self.actions, *self._points]
        for type_ in self._types:
            known += self._labels[type_][0] if isinstance(type_, Enum) else ()
        parts = [part for part in re.split("[-x]", word) if part]
        wrong = [part for part in parts if self._point(part) is None]
        if wrong and len(wrong) < len(parts):
            return f"there is no point '{shortened(wrong[0])}'"
        halves = ((word[:cut], word[cut:]) for cut in range(1, min(len(word), _LONGEST_NAME)))
        apart = next((f"{a} {b}" for a, b in halves if self.knows(a) and self.knows(b)), None)
        hint = f"did you mean '{apart}'?" if apart else suggest(word, known)
        if not hint:
            square = _SQUARE.fullmatch(word)
            if square and any(map(_SQUARE.fullmatch, self._points)) and not self.knows(square[1]):
                return f"there is no point '{square[1]}'"
            hint = f"moves are written {self.patterns(range(len(self.core.actions)))}"
        return f"'{shortened(word)}' is no action, point or choice of this game; {hint}"

    def patterns(self, actions: Iterable[int]) -> str:
        """How the moves of some actions are written, such as `'step FROM TO'`."""
        shapes = [
            " ".join((action.name, *(choice.local.name.upper() for choice in action.choices)))
            for action in (self.core.actions[index] for index in actions if index >= 0)
        ]
        return " or ".join(f"'{shape}'" for shape in shapes[:8]) or "'stop'"

    def matches(
        self, action: int, given: Fixed, words: list[str], start: int
    ) -> Iterator[tuple[Fixed, int]]:
        """The ways to fill in the choices that are not `given`, from the words at `start`. Each
        comes with the place of the first word left over."""
        choices = () if action < 0 else self.core.actions[action].choices
        options: list[list[Value]] = []
        for choice, value in zip(choices, given, strict=True):
            values: list[Value] = [] if value is None else [value]
            while not values:
                if start == len(words):
                    return
                values = self.values(choice.local.type, words[start])
                if not values and words[start] not in SEPARATORS:
                    return
                start += 1
                if values and is_placing(choice.local.type):
                    last = choice is choices[-1]
                    values, start = self._placing(choice.local.type, words, start - 1, last)
                    if not values:
                        return
            options.append(values)
        for filled in islice(product(*options), _MOST_READINGS):
            yield filled, start

    def _placing(
        self, type_: Type, words: list[str], start: int, last: bool
    ) -> tuple[list[Value], int]:
        """The placings that have the shape and points named from `start` on, and where those end.

        Unless it is the move's `last` choice, it ends with the first word that settles it.
        """
        assert isinstance(type_, Enum)
        found, named = set(self.values(type_, words[start])), set(words[start].split(":"))
        for word in words[start + 1 :]:
            more = set(self.values(type_, word))
            if (len(found) == 1 and not last) or not (more or word in SEPARATORS):
                break
            start += 1
            if found & more or word not in SEPARATORS:
                found, named = found & more, named | set(word.split(":"))
        # All the points of a small shape are also some of the points of a larger one.
        exact = [at for at in found if named.issuperset(fold(type_.labels[at or 0]).split(":")[1:])]
        return sorted(exact or found, key=lambda at: at or 0), start + 1


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 60 else f"{text[:57]}..."
