"""Why a game, or one position of it, is left to the engine."""

from __future__ import annotations

from ruleboard.dsl.errors import RuleboardError, Span, printable


class Declined(RuleboardError):
    """The game is sound, but machine code cannot run it. The engine still can."""

    def __init__(self, reason: str, span: Span | None = None) -> None:
        super().__init__(reason, span)
        self.reason, self.span = reason, span

    def __str__(self) -> str:
        place = f"{self.span.source.name}:{self.span.line}: " if self.span else ""
        return printable(f"{place}not compiled, because {self.reason}")


class LeftWindow(Declined):
    """Play on an open board has come too near the edge of the part that was compiled."""

    def __init__(self, span: Span | None = None) -> None:
        super().__init__("play has spread too far from 0,0", span)
        self.args = (span,)


class Allowance:
    """A limit on the compiler's work, so that no file can keep it busy for long."""

    def __init__(self, amount: int) -> None:
        self._left = amount

    def spend(self, amount: int = 1) -> None:
        self._left -= amount
        if self._left < 0:
            raise Declined("its rules are too large")
