"""The one question that solving asks, over and over: can this player force a win from here?"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Protocol

from attrs import define, field

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import Move, Outcome, State


class UnsolvableError(RuleboardError):
    """The game, or this position of it, has no result that best play would force."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"this game cannot be solved, because {self.reason}"


CHANCE_PLAYS = "chance takes part in it"


@define
class Bounds:
    """The attacker can force a win within `won` moves, and cannot within `safe`."""

    won: float = math.inf
    safe: float = 0

    def wins(self, within: float = math.inf) -> bool:
        return self.won < math.inf and self.won <= within

    def fails(self, within: float = math.inf) -> bool:
        return self.safe >= within


@define
class Question(Bounds):
    """Whether the player in the seat `attacker` can force a win `within` so many moves.

    A win that both players share is nobody's. In a puzzle, an absent second player wins if the
    first one loses.
    """

    state: State = field(kw_only=True)
    attacker: int = field(kw_only=True)
    within: float = field(kw_only=True, default=math.inf)
    branches: Mapping[Move, Bounds] = field(kw_only=True, factory=dict)
    """Once it is answered, enough of the moves to show the answer, with the bounds after each."""

    @property
    def answered(self) -> bool:
        return self.wins(self.within) or self.fails(self.within)

    def learn(self, bounds: Bounds, branches: Mapping[Move, Bounds]) -> None:
        self.branches = branches
        self.won, self.safe = min(self.won, bounds.won), max(self.safe, bounds.safe)


class Investigator(Protocol):
    """Answers questions about one game, with no more than one open for each attacker."""

    @property
    def positions(self) -> int:
        """How many it has searched."""

    def inquire(self, question: Question) -> Iterator[None]:
        """Works on a question, yielding every few moments. It may end without an answer, if there
        is no room to find one."""


def at_the_end(outcome: Outcome, players: tuple[str, ...], attacker: int) -> Bounds:
    if attacker < len(players):
        won = outcome.winners == (players[attacker],)
    else:
        won = bool(outcome.losers)
    return Bounds(0, -1) if won else Bounds(math.inf, math.inf)
