"""Look-ahead as a player: `study` finds whether it suits a game, and `learning` what it values."""
