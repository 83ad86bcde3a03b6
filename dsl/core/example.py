"""An `example` block, ready to run."""

from __future__ import annotations

from attrs import frozen

from ruleboard.dsl.core.expressions import Expr
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.errors import Span


@frozen
class MoveList:
    """Each move is typed input, so it may be a whole chain.

    `play MOVE, MOVE` makes them. After `legal`, each could be played now. After `illegal`, each is
    readable but illegal, and `by`, a rule or an action, is among the reasons.
    """

    span: Span
    word: str
    moves: tuple[str, ...]
    by: str | None


@frozen
class Moves:
    """`moves 4` or `moves MOVE, MOVE`: how many legal moves there are, or exactly which."""

    span: Span
    expected: int | tuple[str, ...]


@frozen
class Expect:
    """`expect`, or one of the conditions that it joins with `and`."""

    span: Span
    condition: Expr
    subject: tuple[str, Expr] | None = None
    """The left side of a comparison, as written and as a value, to show if it fails."""


@frozen
class ExpectedEnd:
    """`result white wins by NAME`, `result draw`, or `result none` (`winners` is None): the game
    goes on. `result white loses` is the result with no winners too."""

    span: Span
    winners: tuple[str, ...] | None
    by: str | None


Check = MoveList | Moves | Expect | ExpectedEnd


@frozen
class Example:
    title: str
    span: Span
    game: Game
    """The game with the example's options, starting from its position."""
    checks: tuple[Check, ...]
