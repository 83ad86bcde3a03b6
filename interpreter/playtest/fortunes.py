"""Who was ahead in the course of one game, by what the players made of it as they moved."""

from __future__ import annotations

from collections.abc import Sequence

_CLEAR = 0.7
"""The prospects from which a player is taken to be ahead."""


class Fortunes:
    def __init__(self, players: int) -> None:
        self._players = players
        self._ahead: list[int | None] = []

    def note(self, seat: int, prospects: float) -> None:
        behind = self._players == 2 and prospects <= 1 - _CLEAR
        self._ahead.append(seat if prospects >= _CLEAR else 1 - seat if behind else None)

    def reversed(self, winners: Sequence[int]) -> bool:
        """Whether a loser was once ahead. One search may be far out, so three on end must agree."""
        runs = zip(self._ahead, self._ahead[1:], self._ahead[2:], strict=False)
        return any(a == b == c and a is not None and a not in winners for a, b, c in runs)

    def settled(self, winners: Sequence[int]) -> int:
        """The percentage of the decisions that had gone by when a winner went ahead for good."""
        doubts = [n for n, seat in enumerate(self._ahead, 1) if seat not in winners]
        return round(100 * max(doubts, default=0) / max(1, len(self._ahead)))
