"""Look-ahead as a player: `study` decides whether it suits a game, and `learning` what it values."""
