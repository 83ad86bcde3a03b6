"""Playtesting: what many games say about a set of rules."""
