"""Plays any `.game` file."""
