"""Moves that nobody chooses."""

from __future__ import annotations

from random import Random

from ruleboard.interpreter.engine import CHANCE, Move, State


def roll(state: State, rng: Random) -> Move:
    """Chance's move by its probability, or a player's with every legal move equally likely."""
    moves = state.moves
    if state.mover == CHANCE:
        return rng.choices(moves, [float(move.probability or 0) for move in moves])[0]
    return rng.choice(moves)
