"""SGF's values for moves and points, to and from a game's own words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase as letters

from ruleboard.dsl.conventions import Convention
from ruleboard.interpreter.engine import Game, Move
from ruleboard.interpreter.engine.shorthand import PASS
from ruleboard.interpreter.exchange.fen import SetupError, put, side
from ruleboard.interpreter.exchange.transcript import Jotting

_WORDS = {"": PASS, "swap-pieces": "swap"}
_OLD_PASS = "tt"


class Coordinates:
    """SGF counts rows from the top, where the names of points count them from the bottom.

    A game whose players call the top row 1 says `points = named`, and then both count alike.
    """

    def __init__(self, game: Game, convention: Convention) -> None:
        self._game, self._named = game, convention.named_points
        squares = game._shorthand.algebra.squares.values()
        self._rows = max((row for _, row in squares), default=0)

    def _name(self, pair: str) -> str:
        row = letters.index(pair[1])
        return f"{pair[0]}{row + 1 if self._named else self._rows - row}"

    def words(self, value: str) -> str:
        """A move as the game's own reader takes it."""
        value, board = value.lower(), self._game.core.board
        if value == _OLD_PASS and board.find(self._name(value)) is None:
            return PASS
        if value in _WORDS or value in self._game._shorthand.vocabulary.actions:
            return _WORDS.get(value, value)
        if re.fullmatch(r"([a-z]{2}[-:/]?)+", value) and value not in _WORDS.values():
            names = [self._name(pair) for pair in re.findall("[a-z]{2}", value)]
            if None in map(board.find, names):
                raise SetupError(f"'{value}' is not on the board")
            return " ".join(names)
        return value

    def setup(self, stones: Sequence[Jotting]) -> list[str]:
        owners: dict[int, str] = {}
        for stone in stones:
            for point in self._points(stone.text.lower()):
                owners[point] = stone.side[1]
        game = self._game
        return [put(game.core, side(game, x), "", at) for at, x in owners.items() if x != "E"]

    def _points(self, value: str) -> Iterator[int]:
        names = [self._name(value)] if re.fullmatch("[a-z]{2}", value) else [value] * bool(value)
        if re.fullmatch("[a-z]{2}:[a-z]{2}", value):  # Two corners of a rectangle.
            columns, rows = (sorted(map(letters.index, value[at::3])) for at in (0, 1))
            across, down = (letters[low : high + 1] for low, high in (columns, rows))
            names = [self._name(column + row) for column in across for row in down]
        for name in names:
            if (point := self._game.core.board.find(name)) is None:
                raise SetupError(f"'{value}' is not on the board")
            yield point

    def point(self, name: str) -> str:
        row = self._rows - int(name[1:]) if re.fullmatch("[a-z][0-9]+", name) else -1
        return name if self._named or not 0 <= row < len(letters) else name[0] + letters[row]

    def value(self, turn: Sequence[Move]) -> str:
        """The moves of one turn as the value of a property."""
        if not all(move.points for move in turn):
            spelt = {ours: theirs for theirs, ours in _WORDS.items()}
            return spelt.get(text := " ".join(map(str, turn)), text)
        names = list(turn[0].points)
        for move in turn[1:]:
            names += move.points[move.points[0] == names[-1] :]
        return "".join(map(self.point, names))
