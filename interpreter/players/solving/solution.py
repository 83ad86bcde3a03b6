"""The result of a position with best play."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import field, frozen

from ruleboard.interpreter.engine import Move
from ruleboard.interpreter.players.advice import Proven

MEGABYTES = 1_024
"""The most that the table of positions takes, unless more or less is asked for."""


@frozen
class Solution:
    """What has been proved of a position, from the side of the player to move."""

    result: Proven | None = None
    line: tuple[Move, ...] = ()
    """Moves that keep the result. That of a draw stops early if play comes round again."""
    shortest: bool = False
    """Whether the winner in `line` is as quick, and the loser as slow, as can be."""
    no_win_within: float = 0
    """The moves, by both sides, within which the mover cannot force a win. It may be infinite."""
    no_loss_within: float = 0
    values: Mapping[Move, Proven | None] = field(factory=dict)
    solutions: tuple[tuple[Move, ...], ...] = ()
    complete: bool = False
    """Whether all that was asked for has been found."""
    positions: int = 0
    seconds: float = 0
