"""The values that change in play, as text: those beside the board, and those on its points."""

from __future__ import annotations

import time

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.types import SetOf, Type, members
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.drawing.tokens import one_line
from ruleboard.interpreter.engine import Observation

NOTHING = "-"
UNKNOWN = "?"
_MOST_SECONDS = 2
"""Figures not worked out by then are left unknown, so that no file can hang its own drawing."""
_LONGEST_ON_A_POINT = 12


class Figures:
    """Works out the figures of one drawing, within one allowance of time."""

    def __init__(self, seen: Observation) -> None:
        self.seen, self._deadline = seen, time.thread_time() + _MOST_SECONDS

    def value(self, expr: x.Expr, seen: Observation | None = None) -> object:
        """`UNKNOWN` if it is secret, cannot be worked out, or comes too late."""
        if time.thread_time() >= self._deadline:
            return UNKNOWN
        try:
            return (seen or self.seen).evaluate(expr)
        except RuleboardError:
            return UNKNOWN

    def on_points(self) -> dict[int, str]:
        game = self.seen.game.core
        values = ((at, expr.type, self.value(expr)) for at, expr in game.look.figures.items())
        return {
            at: one_line(spell(game, type_, value), _LONGEST_ON_A_POINT)
            for at, type_, value in values
            if value is not None
        }


def spell(game: Game, type_: Type, value: object) -> str:
    if value == UNKNOWN:
        return UNKNOWN
    if isinstance(type_, SetOf) and isinstance(value, int | frozenset):
        items = members(value) if isinstance(value, int) else sorted(value)
        return " ".join(label(game.board, type_.member, item) for item in items) or NOTHING
    return label(game.board, type_, value) if isinstance(value, int) else NOTHING
