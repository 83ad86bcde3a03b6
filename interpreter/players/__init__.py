"""Computer players for any game."""

from ruleboard.interpreter.players.advice import Advice
from ruleboard.interpreter.players.luck import roll
from ruleboard.interpreter.players.player import STRENGTHS, Player, PlayerError, Strength
from ruleboard.interpreter.players.solving import solve
from ruleboard.interpreter.players.solving.questions import UnsolvableError
from ruleboard.interpreter.players.solving.solution import Solution

__all__ = [
    "STRENGTHS",
    "Advice",
    "Player",
    "PlayerError",
    "Solution",
    "Strength",
    "UnsolvableError",
    "roll",
    "solve",
]
