"""The player's rulebook for the game at a table."""

from __future__ import annotations

from ruleboard.interpreter import Record, booklet
from ruleboard.interpreter.web.messages import Asked, Json
from ruleboard.interpreter.web.room import politely


def rulebook(asked: Asked) -> Json:
    """`record` is a game before its first move, which is enough to carry its rules and options."""
    game = Record.parse(asked.get("record", str)).state.game
    cutouts = asked.get("cutouts", bool, False)
    composed = politely(lambda: booklet.compose(game, with_cutouts=cutouts))
    return {"article": str(booklet.article(composed))}
