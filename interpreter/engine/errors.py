"""What can go wrong in play, in a record, or in saving one."""

from __future__ import annotations

from typing import Literal

from ruleboard.dsl.errors import Diagnostic, GameFileError, RuleboardError, Span, printable

Trouble = Literal["steps", "range", "endless", "turn", "setup", "program", "stuck"]


class MoveError(RuleboardError):
    """A move cannot be played. The state is as it was."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class UnreadableMoveError(MoveError):
    """The text is not a move of this game in any position."""


class IllegalMoveError(MoveError):
    """The move breaks the rules. `rules` names every rule or action that is against it."""

    def __init__(self, message: str, rules: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.rules = rules

    @property
    def rule(self) -> str | None:
        """The deciding rule or action; None when the game is over."""
        return self.rules[0] if self.rules else None


class AmbiguousMoveError(MoveError):
    """The text fits several legal moves. `candidates` has the full notation of each."""

    def __init__(self, message: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


class RuleError(RuleboardError):
    """The game's own rules cannot go on: `rule` loops, say, or takes a number out of its range."""

    def __init__(
        self, message: str, kind: Trouble, rule: str | None, span: Span | None, hint: str = ""
    ) -> None:
        super().__init__(message, kind, rule, span, hint)
        self.kind, self.rule, self.span = kind, rule, span
        self.diagnostic = Diagnostic(message, span, hint, kind)

    def __str__(self) -> str:
        return str(self.diagnostic)


class StuckError(RuleError):
    """The mover has no legal move, and no rule says what happens then."""


class RecordError(GameFileError):
    """A record cannot be read or replayed. `diagnostics` gives the line."""


class SaveError(RuleboardError):
    """A file could not be written. Any earlier file of that name is untouched."""
