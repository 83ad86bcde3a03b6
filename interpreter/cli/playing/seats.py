"""Reads `--seats`."""

from __future__ import annotations

from ruleboard.dsl.errors import suggest
from ruleboard.interpreter import Record
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.positions import player_named
from ruleboard.interpreter.hosting.game import USUAL_STRENGTH, saved_seats
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.players import STRENGTHS

_CHOICES = (PERSON, *STRENGTHS)
_ALIASES = {"human": PERSON, "computer": USUAL_STRENGTH}


def read_seats(record: Record, text: str | None) -> dict[str, str]:
    """Every player's seat, from `--seats` over those of a saved game."""
    game, seats = record.state.game, saved_seats(record)
    players = game.players
    entries = [entry.strip() for entry in text.split(",")] if text is not None else []
    in_order = [_occupant(entry) for entry in entries if "=" not in entry]
    if len(in_order) > len(players):
        raise console.UsageError(
            f"--seats fills {len(in_order)} seats, and this game has {len(players)}: "
            + ", ".join(players)
        )
    if in_order:
        seats = dict(zip(players, in_order + in_order[-1:] * len(players), strict=False))
    named = [entry.partition("=") for entry in entries if "=" in entry]
    return seats | {player_named(game, name.strip()): _occupant(who) for name, _, who in named}


def _occupant(word: str) -> str:
    word = word.strip().casefold()
    word = _ALIASES.get(word, word)
    if word not in _CHOICES:
        hint = suggest(word, _CHOICES) or f"choose from {', '.join(_CHOICES)}"
        raise console.UsageError(f"'{word}' cannot take a seat: {hint}")
    return word
