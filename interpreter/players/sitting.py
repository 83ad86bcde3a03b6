"""A game in progress: who sits where, what each may be told, and what may be taken back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.engine import CHANCE
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.players import roll

PERSON = "person"


class UndoError(RuleboardError):
    """There is no move that could fairly be taken back."""


class Sitting:
    def __init__(self, state: State, seats: Mapping[str, str], seed: int) -> None:
        self.state, self.seats, self.seed = state, dict(seats), seed
        self.people = [player for player, who in seats.items() if who == PERSON]
        self.has_secrets = has_secrets(state.game.core)

    @property
    def shares_secrets(self) -> bool:
        """Whether people who must not see each other's pieces are at the one keyboard."""
        seats = [self.state.game.players.index(person) for person in self.people]
        piles = self.state.game.core.piles
        return any(len({pile.seen_by >> seat & 1 for seat in seats}) > 1 for pile in piles)

    def luck(self) -> Random:
        """The random numbers for this move, which no hint, undo or pause can shift."""
        return Random(f"{self.seed}:{len(self.state.history)}")

    def roll(self) -> Move:
        return roll(self.state, self.luck())

    def told(self, state: State) -> str:
        """The move that led to `state`, as far as everyone at the keyboard may know it."""
        move = state.history[-1]
        if not (self.has_secrets and self.people):
            return str(move)
        versions = {str(state.view(person).history[-1]) for person in self.people}
        return versions.pop() if len(versions) == 1 else move.action

    def undo(self) -> list[State]:
        """Goes back to the last decision of a person. Gives the states left, latest first."""
        asker = self.state.mover if self.state.mover in self.people else None
        left = []
        for before, after in steps_back(self.state):
            if before.mover == CHANCE:
                raise UndoError("chance has moved since the last decision, so that move stands")
            if self.has_secrets and not self._learnt_nothing(asker, before, after):
                raise UndoError("taking that move back could give away a secret, so it stands")
            left.append(after)
            if before.mover in self.people:
                self.state = before
                return left
        raise UndoError("there is no move to take back")

    def _learnt_nothing(self, asker: str | None, before: State, after: State) -> bool:
        """Whether this was the asker's own move, and left alone whatever the asker cannot see."""
        if asker is None or before.mover != asker:
            return False
        game = before.game
        seat = game.players.index(asker)
        piles = zip(game.core.piles, before.snapshot().piles, after.snapshot().piles, strict=True)
        return all(pile.seen_by >> seat & 1 or old == new for pile, old, new in piles)


def steps_back(state: State) -> Iterator[tuple[State, State]]:
    """The states before and after each move so far, latest first."""
    while (before := state.previous) is not None:
        yield before, state
        state = before
