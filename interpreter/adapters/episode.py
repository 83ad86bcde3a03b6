"""What the two adapters share: a loaded game, its numbers and arrays, and the rewards."""

from __future__ import annotations

import os
from collections.abc import Mapping

from ruleboard.dsl import limits
from ruleboard.interpreter import Move, State, load
from ruleboard.interpreter.adapters.numbering import AdapterError, MoveNumbers
from ruleboard.interpreter.adapters.observing import Observing
from ruleboard.interpreter.adapters.places import Places

MAX_MOVES, WINDOW = 10_000, 32
Options = Mapping[str, str | int | bool]


class Adapted:
    @limits.deep_trees
    def __init__(
        self,
        game: str | os.PathLike[str],
        options: Options | None,
        position: str | None,
        max_moves: int,
        window: int,
    ) -> None:
        if max_moves < 1 or not 1 <= window <= 1_024:
            raise AdapterError("max_moves must be 1 or more, and window from 1 to 1,024")
        self.game, self.max_moves = load(game, options=options, position=position), max_moves
        self.start = self.game.start()
        places = Places(self.game.core.board, window)
        self.numbering = MoveNumbers(self.game.core, places)
        self.observing = Observing(self.game.core, places)
        self.legal(self.start)

    def legal(self, state: State) -> dict[int, Move]:
        return self.numbering.number(state.moves)


def chosen(legal: Mapping[int, Move], action: int | None) -> Move:
    if action is None or int(action) not in legal:
        some = ", ".join(f"{number} ({move})" for number, move in list(legal.items())[:5])
        raise AdapterError(f"action {action} is not legal here; legal ones include {some}")
    return legal[int(action)]


def rewards(state: State) -> list[float]:
    """Each player's payoff, which is 0 until the game ends."""
    outcome, declared = state.outcome, state.game.core.payoff
    if outcome is None:
        return [0.0] * len(state.game.players)
    total = sum(outcome.payoffs.values())
    if declared and declared.total not in (None, total):
        raise AdapterError(f"the payoffs add up to {total}, but the game says {declared.total}")
    return [float(payoff) for payoff in outcome.payoffs.values()]
