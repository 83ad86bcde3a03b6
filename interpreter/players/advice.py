"""What a search has found out about a move."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from attrs import field, frozen

from ruleboard.dsl.prose import counted
from ruleboard.interpreter.engine import Move

Proven = Literal["win", "draw", "loss"]
_VERDICTS = {"win": "wins by force", "draw": "draws with best play", "loss": "loses to best play"}


@frozen
class Advice:
    move: Move
    visits: int
    """How many simulations began with it, or how many positions were looked at after it."""
    value: float
    """Its prospects for the player who makes it, from 0 for a loss to 1 for a win."""
    proven: Proven | None = None
    depth: int = field(default=0, kw_only=True)
    """How many moves ahead it was followed, if by look-ahead."""

    def __str__(self) -> str:
        if self.proven:
            return f"{self.move}: {_VERDICTS[self.proven]}"
        if not self.visits:
            return str(self.move)
        if self.depth:
            return (
                f"{self.move}: rated {self.value:.0%} looking {counted(self.depth, 'move')} ahead"
            )
        tried = counted(self.visits, "simulation")
        return f"{self.move}: rated {self.value:.0%} after {tried}"


def ranked(advice: Iterable[Advice]) -> list[Advice]:
    """Best first: proven wins, then the most searched, and proven losses last."""
    order = {"win": 2, "loss": 0}
    return sorted(advice, key=lambda a: (-order.get(a.proven or "", 1), -a.visits, -a.value))


def pooled(searches: Sequence[Sequence[Advice]], moves: Iterable[Move]) -> list[Advice]:
    """Advice on `moves` from searches of several guesses at what is hidden.

    Each guess has one vote, which it shares out as it shared its simulations. What holds for a
    guess proves nothing.
    """
    votes = dict.fromkeys(moves, 0.0)
    heard: dict[Move, list[Advice]] = {move: [] for move in votes}
    for search in searches:
        wins = [a for a in search if a.proven == "win"]
        voters = wins or [a for a in search if a.proven != "loss"]
        total = sum(a.visits + a.value for a in voters) or 1.0
        for advice in voters:
            if advice.move in votes:
                votes[advice.move] += (advice.visits + advice.value) / total
        for advice in search:
            heard.get(advice.move, []).append(advice)
    return [
        Advice(
            move,
            sum(a.visits for a in heard[move]),
            sum(a.value for a in heard[move]) / max(1, len(heard[move])),
        )
        for move in sorted(votes, key=lambda move: -votes[move])
    ]
