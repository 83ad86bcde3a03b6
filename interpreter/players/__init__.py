"""Computer players for any game."""

from ruleboard.interpreter.players.advice import Advice
from ruleboard.interpreter.players.luck import roll
from ruleboard.interpreter.players.player import STRENGTHS, Player, PlayerError, Strength

__all__ = ["STRENGTHS", "Advice", "Player", "PlayerError", "Strength", "roll"]
