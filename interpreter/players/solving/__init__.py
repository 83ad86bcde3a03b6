"""Proves the result of a game with best play."""
