"""Moves named by where they end: algebraic notation, and the column that a piece is dropped in.

Nothing here knows a game. Letters come from its `symbols` lines, and each reading is handed back
as plain points for the exact reader to judge, so a variant's pieces and rules need no more work.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.flow import Flow, Situation
from ruleboard.interpreter.engine.frame import STACKS
from ruleboard.interpreter.engine.objections import decider

# The notation itself gives two letters a meaning: the one that is left out, and the one that O-O
# moves.
UNLETTERED, ROYAL = "P", "K"
_SQUARE = re.compile(r"([a-z])([0-9]+)")
_SIDEWAYS = re.compile(r"[O0]-?[O0](-?[O0])?", re.IGNORECASE)
_TRAVEL = re.compile(
    r"(?P<column>(?!x[a-z])[a-z])?(?P<row>[0-9]{1,2})?(?P<sign>[-x:])?(?P<to>[a-z][0-9]{1,2})"
    r"(?:[=/(]?(?P<becomes>[^\d\s=/()]{1,3})\)?)?",
    re.IGNORECASE,
)


class Meaning(NamedTuple):
    """The plain texts that a move may stand for, and what to say if it stands for no one piece."""

    texts: list[str]
    lack: str = ""


class Algebra:
    """The letters and squares of one game."""

    def __init__(self, flow: Flow) -> None:
        self._flow, core = flow, flow.core
        self._pieces = core.pieces
        names = core.board.names if isinstance(core.board, FixedBoard) else {}
        parts = ((point, _SQUARE.fullmatch(name)) for point, name in names.items())
        self.squares = {point: (found[1], int(found[2])) for point, found in parts if found}
        self.columns = sorted({column for column, _ in self.squares.values()})
        self._kinds: dict[str, int] = {}
        self.letters: dict[int, str] = {}
        for piece, style in core.look.pieces.items():
            kind, symbol = self.kind(piece), style.get("symbol", "")
            if symbol.isalpha() and symbol.isupper():
                self._kinds[symbol] = kind
                self.letters.setdefault(kind, symbol)
            if not (glyph := style.get("glyph", "")).isascii():
                self._kinds[glyph] = kind

    def kind(self, piece: int) -> int:
        return self._pieces.values[piece][KIND] or 0

    def own(self, node: Situation, kind: int) -> list[int]:
        """Where the mover's pieces of one kind stand."""
        mover, values = node.decision and node.decision.player, self._pieces.values
        return [
            point
            for point, stack in node.world[STACKS].items()
            if point in self.squares
            and self.kind(stack[-1]) == kind
            and values[stack[-1]][OWNER] in (mover, None)
        ]

    def meaning(self, node: Situation, text: str) -> Meaning | None:
        """None if the text is in neither notation."""
        if not self.squares:
            return None
        if (column := self.column(text)) and self.drops:
            return Meaning([self._landing(node, column)])
        if text.isdecimal() and len(text) == 1 and self.drops:
            return Meaning([], f"the columns are numbered from 1 to {len(self.columns)}")
        if (sideways := _SIDEWAYS.fullmatch(text)) and ROYAL in self._kinds:
            return self._sideways(node, -2 if sideways[1] else 2)
        for kind, rest in self._lettered(text):
            if found := _TRAVEL.fullmatch(rest):
                return self._travel(node, kind, found)
        return None

    def _lettered(self, text: str) -> Iterator[tuple[int | None, str]]:
        """Each way to take a piece's letter off the front. A small letter is a column first."""
        for symbol in sorted(self._kinds, key=len, reverse=True):
            if text.startswith(symbol):
                yield self._kinds[symbol], text[len(symbol) :]
        initial = text[:1].upper()
        if initial in self._kinds and text[0] not in self.columns:
            yield self._kinds[initial], text[1:]
        yield None, text

    def _travel(self, node: Situation, kind: int | None, found: re.Match[str]) -> Meaning | None:
        column, row, to = (found["column"] or "").lower(), found["row"], found["to"].lower()
        becomes = self._kinds.get((found["becomes"] or "").upper())
        if self._flow.core.board.find(to) is None or (found["becomes"] and becomes is None):
            return None
        if column and column not in self.columns:
            return None
        ending = to if becomes is None else f"{to} {self._pieces.kinds[becomes].name}"
        if kind is None:
            if column and row:
                return Meaning([f"{column}{row} {ending}"])
            if row or (kind := self._kinds.get(UNLETTERED)) is None:
                return None
            # With no sign of a capture, it keeps to its column.
            column = column or ("" if found["sign"] else to[0])
        starts = [
            square
            for square in map(self.squares.__getitem__, self.own(node, kind))
            if column in ("", square[0]) and (row is None or int(row) == square[1])
        ]
        place = f" in column {column}" if column else f" in row {row}" if row else ""
        place = f" on {column}{row}" if column and row else place
        lack = self._lack(node, kind) + place + f" that can reach {to}" * bool(starts)
        return Meaning([f"{at}{number} {ending}" for at, number in starts], lack)

    def _sideways(self, node: Situation, columns: int) -> Meaning:
        kind, texts = self._kinds[ROYAL], []
        for column, row in map(self.squares.__getitem__, self.own(node, kind)):
            if 0 <= (at := self.columns.index(column) + columns) < len(self.columns):
                texts.append(f"{column}{row} {self.columns[at]}{row}")
        return Meaning(texts, f"{self._lack(node, kind)} with room for it")

    def _lack(self, node: Situation, kind: int) -> str:
        mover = decider(self._flow, node.decision) if node.decision else "the mover"
        return f"{mover} has no {self._pieces.kinds[kind].name}"

    def column(self, text: str) -> str | None:
        """The column that a letter or a number from 1 names."""
        if text.isascii() and text.isdecimal() and len(text) < 3:
            return self.columns[int(text) - 1] if 0 < int(text) <= len(self.columns) else None
        return text.lower() if text.lower() in self.columns else None

    def _landing(self, node: Situation, column: str) -> str:
        """The lowest empty square, or in a full column the top one, so that a rule refuses it."""
        rows = {point: row for point, (at, row) in self.squares.items() if at == column}
        empty = [row for point, row in rows.items() if point not in node.world[STACKS]]
        return f"{column}{min(empty, default=max(rows.values()))}"

    @cached_property
    def drops(self) -> bool:
        """Whether pieces fall: the game opens with one square to choose in each column, the lowest.

        A later position would not tell, since any board may come down to one gap in each column.
        """
        flow = self._flow
        if not any([c.local.type for c in a.choices].count(POINT) == 1 for a in flow.core.actions):
            return False
        try:
            start = flow.start()
            chosen = {move.points for move in flow.moves(start) if move.points}
        except RuleError:
            return False
        taken = {flow.core.board.name(point) for point in start.world[STACKS]}
        lowest = {self._landing(start, column) for column in self.columns}
        return (
            bool(chosen) and {name for names in chosen for name in names} - taken == lowest - taken
        )
