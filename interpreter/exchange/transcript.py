"""One game as a file gives it, before anything is known of its rules."""

from __future__ import annotations

from typing import NamedTuple

from attrs import define, field

from ruleboard.dsl.errors import Diagnostic, Source, Span
from ruleboard.interpreter.engine import RecordError

TOO_LARGE = "it is larger than the limit of 1 MB a game"


class Jotting(NamedTuple):
    """A move or a tag's value, and where it stands."""

    text: str
    line: int
    context: str = ""
    """The text of that line."""
    start: int = 0
    end: int = 0
    side: str = ""
    """In SGF, the property that it is a value of."""


@define
class Transcript:
    format: str
    """`pgn`, `pdn`, `sgf`, or `list` for moves alone."""
    name: str
    number: int
    head: Jotting
    tags: dict[str, Jotting] = field(factory=dict)
    """By name, in small letters."""
    moves: list[Jotting] = field(factory=list)
    stones: list[Jotting] = field(factory=list)
    """What an SGF game sets up before its first move."""
    result: Jotting | None = None
    fault: RecordError | None = None
    """Why it cannot be read. It is kept and not raised, so that the next game can be."""

    def tag(self, name: str) -> str:
        found = self.tags.get(name.lower())
        return found.text if found else ""

    def span(self, at: Jotting) -> Span:
        source = Source(self.name, at.context.rstrip("\n"), skipped=at.line - 1)
        return Span(source, at.line, at.start + 1, at.line, at.end + 1)

    def error(self, message: str, at: Jotting, hint: str = "", code: str = "record") -> RecordError:
        return RecordError(
            [Diagnostic(f"game {self.number}: {message}", self.span(at), hint, code)]
        )

    def warning(self, message: str, at: Jotting, hint: str, code: str) -> Diagnostic:
        return Diagnostic(f"game {self.number}: {message}", self.span(at), hint, code, "warning")

    def spoil(self, message: str, at: Jotting, hint: str = "") -> None:
        self.fault = self.fault or self.error(message, at, hint)
