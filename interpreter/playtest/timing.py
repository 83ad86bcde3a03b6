"""Times uniformly random games on the engine."""

from __future__ import annotations

import math
import time
from random import Random

from ruleboard.interpreter.engine import State
from ruleboard.interpreter.players import roll

PLAYOUT_MOVES = 10_000


def on_the_engine(
    start: State,
    playouts: int | None,
    seconds: float | None,
    seed: int,
    move_limit: int = PLAYOUT_MOVES,
) -> tuple[int, int, int, float]:
    """The games, their moves, how many were cut off, and the seconds that they took."""
    began, games, moves, unfinished, took, rng = time.perf_counter(), 0, 0, 0, 0.0, Random(seed)
    while games < (playouts or math.inf) and took < (seconds or math.inf):
        state, limit = start, moves + move_limit
        while state.mover is not None and moves < limit:
            state, moves = state.play(roll(state, rng)), moves + 1
        games, unfinished = games + 1, unfinished + (state.mover is not None)
        took = time.perf_counter() - began
    return games, moves, unfinished, took
