"""Gives every move a number, as tools for learning expect."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import accumulate

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.static import NotStatic, Static
from ruleboard.dsl.core.types import Enum, Int, members
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.adapters.places import Places
from ruleboard.interpreter.engine import Move

_MOST_NUMBERS = 2**21


class AdapterError(RuleboardError):
    """An adapter was given a setting or an action that it cannot use."""


class MoveNumbers:
    """Each action in turn has a run of numbers, with its choices as the digits; `stop` is last.

    So a move has the same number in every position, with one exception that keeps every legal move
    playable: where numbers wrap round and two moves meet, the second takes the next free one.
    """

    def __init__(self, game: core.Game, places: Places) -> None:
        self._game, self._places = game, places
        self._static = Static(game.board, game.pieces)
        self._digits = [[self._digit(c) for c in action.choices] for action in game.actions]
        sizes = (math.prod(base for base, _ in digits) for digits in self._digits)
        self._starts = list(accumulate(sizes, initial=0))
        self.size = min(_MOST_NUMBERS, self._starts[-1] + 1)

    def _digit(self, choice: core.Choice) -> tuple[int, Callable[[int], int]]:
        """How many values a choice can ever have, and the place of each among them."""
        type_, board = choice.local.type, self._game.board
        if isinstance(type_, Int):
            values: Iterable[int] = range(max(0, type_.low), type_.high + 1)
        elif isinstance(type_, Enum):
            values = range(len(type_.labels))
        elif isinstance(board, FixedBoard):
            values = sorted(board.names)
        else:
            return self._places.size, self._places.index
        bound = self._bound(choice.domain)
        possible = values if bound < 0 else members(bound)
        index = {value: place for place, value in enumerate(possible)}
        return len(index), index.__getitem__

    def _bound(self, domain: x.Expr) -> int:
        """A set that holds the domain in every position; -1 for everything."""
        with suppress(NotStatic):
            return self._static.value(domain) or 0
        if isinstance(domain, x.Filter):
            return self._bound(domain.set)
        if isinstance(domain, x.Combine) and domain.op != "|":
            bound = -1
            for operand in domain.operands if domain.op == "&" else domain.operands[:1]:
                bound &= self._bound(operand)
            return bound
        return -1

    def number(self, moves: Iterable[Move]) -> dict[int, Move]:
        """The legal moves of one position, by number, lowest first."""
        numbered: dict[int, Move] = {}
        for move in moves:
            if len(numbered) == self.size:
                raise AdapterError("there are more legal moves than numbers: widen the window")
            number = self._usual(move) % self.size
            while number in numbered:
                number = (number + 1) % self.size
            numbered[number] = move
        return dict(sorted(numbered.items()))

    def _usual(self, move: Move) -> int:
        if move.index < 0:
            return self._starts[-1]
        number = 0
        for (base, place), value in zip(self._digits[move.index], move.values, strict=True):
            number = number * base + place(value or 0)
        return self._starts[move.index] + number
