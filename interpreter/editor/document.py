"""A text as an editor holds it, and the way between the editor's positions and ours."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.workspace.position_codec import PositionCodec

from ruleboard.dsl.errors import Diagnostic, GameFileError, Span
from ruleboard.dsl.rulebook import Rulebook, read_rulebook, rulebook_at

_EDITOR_BREAK = re.compile("\r\n|\r|\n")
_OUR_LINE = re.compile("(?:^|(?<=[\x85\u2028\u2029]))[^\x85\u2028\u2029]*")
"""The language knows three more line ends than the protocol does."""


class Document:
    """`codec` counts columns as the editor asked: in UTF-16 units unless it said otherwise."""

    def __init__(self, text: str, path: Path | None, codec: PositionCodec) -> None:
        self.path, self._codec = path, codec
        self._theirs = _EDITOR_BREAK.split(text)
        found = [(n, m) for n, line in enumerate(self._theirs) for m in _OUR_LINE.finditer(line)]
        self._starts = [(number, match.start()) for number, match in found]
        self.lines = [match[0] for _, match in found]
        # A byte order mark would be dropped in reading, and this keeps its column.
        self.text = re.sub("^\ufeff", "\u200b", "\n".join(self.lines))

    @cached_property
    def reading(self) -> Rulebook | tuple[Diagnostic, ...]:
        """Its rulebook, or why there is none."""
        try:
            return rulebook_at(self.path, self.text) if self.path else read_rulebook(self.text)
        except GameFileError as error:
            return error.diagnostics

    @property
    def book(self) -> Rulebook | None:
        return self.reading if isinstance(self.reading, Rulebook) else None

    def owns(self, span: Span) -> bool:
        return span.source.name == (str(self.path) if self.path else "<text>")

    def place(self, position: types.Position) -> tuple[int, int]:
        """Our line and column, which count from 1."""
        number = min(position.line, len(self._theirs) - 1)
        line = self._theirs[number]
        units = min(position.character, self._codec.client_num_units(line))
        column = self._codec.position_from_client_units([line], types.Position(0, units)).character
        ours = bisect_right(self._starts, (number, column))
        return ours, column - self._starts[ours - 1][1] + 1

    def _position(self, line: int, column: int) -> types.Position:
        number, offset = self._starts[min(line, len(self._starts)) - 1]
        before = self._theirs[number][: offset + column - 1]
        return types.Position(number, self._codec.client_num_units(before))

    def range(self, span: Span) -> types.Range:
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        return types.Range(self._position(*start), self._position(*end))

    @property
    def whole(self) -> types.Range:
        end = self._position(len(self.lines), len(self.lines[-1]) + 1)
        return types.Range(types.Position(0, 0), end)
