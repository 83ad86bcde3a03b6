"""Places in a text, and the errors that point at them."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from attrs import field, frozen

_UNSAFE = {"Cc", "Cs", "Zl", "Zp"}
_REORDERING = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}
_QUOTED_WIDTH = 160

Cause = Literal["layout", "no-action", "no-file", "undeclared"]
"""The faults whose hints speak of files, which a table or a browser has to put in its own words:
a line that is laid out wrongly, and an action, a file or any other name that does not exist."""


class RuleboardError(Exception):
    """The base of every error that Ruleboard raises on purpose."""


def printable(text: str) -> str:
    """`text` with each character that a terminal could obey, bar newline, made visible."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd"
        if char != "\n" and (unicodedata.category(char) in _UNSAFE or ord(char) in _REORDERING)
        else char
        for char in text
    )


def suggest(word: str, known: Iterable[str]) -> str:
    """A "did you mean" for the known word nearest to `word`, or "" when none is near."""
    others = sorted(set(known) - {word})[:5000]
    close = [other for other in others if sorted(other) == sorted(word[:60])]
    close = close or difflib.get_close_matches(word[:60], others, 1, 0.7)
    return f"did you mean '{close[0]}'?" if close else ""


@frozen(slots=False)
class Source:
    """A text and the name that messages call it by. Its lines end in a bare newline."""

    name: str
    text: str = field(repr=False)
    skipped: int = field(default=0, repr=False)
    """How many lines come before `text`, in a file that is too large to be held whole."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        """The line of this number in the file. Past the end, it is empty."""
        at = number - 1 - self.skipped
        return self.lines[at] if at < len(self.lines) else ""


@frozen
class Span:
    """A stretch of a source. Lines and columns count from 1; the end column is excluded."""

    source: Source = field(repr=False)
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def through(self, other: Span) -> Span:
        return Span(self.source, self.line, self.column, other.end_line, other.end_column)

    @property
    def text(self) -> str:
        skipped = self.source.skipped
        lines = self.source.lines[self.line - 1 - skipped : self.end_line - skipped] or [""]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return "\n".join(lines)


@frozen
class Diagnostic:
    """One fault, where it is, and how to mend it. `code` names its kind for programs."""

    message: str
    span: Span | None = None
    hint: str = ""
    code: str = "invalid"
    severity: Literal["error", "warning", "note"] = "error"
    cause: Cause | None = field(default=None, kw_only=True, repr=False)
    """Finer than `code`, and never shown. Code goes by these two, never by the wording."""
    subject: str = field(default="", kw_only=True, repr=False)
    """For an `OptionError`, the option as the caller spelt it."""

    def __str__(self) -> str:
        head = f"{self.severity}: {self.message}"
        span = self.span
        if span is None:
            return printable(f"{head}\n  {self.hint}".rstrip())
        gutter, (line, carets) = " " * (len(str(span.line)) + 1), self.pointer(span)
        return printable(
            f"{head}\n{gutter}--> {span}\n{gutter} |\n {span.line} | {line}\n{gutter} | {carets}"
        )

    def pointer(self, span: Span) -> tuple[str, str]:
        """The line at fault, and the carets and hint to go under it."""
        line = span.source.line(span.line).replace("\t", " ")
        start = span.column - 1
        stop = span.end_column - 1 if span.end_line == span.line else len(line)
        cut = max(0, start - _QUOTED_WIDTH // 2) if len(line) > _QUOTED_WIDTH else 0
        line, start, stop = line[cut : cut + _QUOTED_WIDTH], start - cut, stop - cut
        carets = " " * _width(line[:start]) + "^" * max(1, _width(line[start:stop]))
        return line, f"{carets} {self.hint}".rstrip()


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.category(char) in ("Mn", "Me")
        else 2 if unicodedata.east_asian_width(char) in "WF"
        else 1
        for char in text
    )  # fmt: skip


class GameFileError(RuleboardError):
    """A game cannot be loaded. `diagnostics` lists every fault found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class OptionError(GameFileError):
    """The caller set an option that the game lacks, or gave one a value that it does not take."""


def fault(
    message: str,
    span: Span | None = None,
    hint: str = "",
    code: str = "invalid",
    cause: Cause | None = None,
) -> GameFileError:
    """An error that holds one diagnostic."""
    return GameFileError([Diagnostic(message, span, hint, code, cause=cause)])
