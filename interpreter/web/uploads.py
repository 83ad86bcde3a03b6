"""Opens another program's record that was sent from the page, asking what the file leaves open."""

from __future__ import annotations

import io
from collections import deque

from ruleboard.dsl.errors import printable
from ruleboard.dsl.prose import counted
from ruleboard.interpreter import Record, RecordError
from ruleboard.interpreter.exchange.choosing import UNKNOWN_GAME
from ruleboard.interpreter.exchange.replaying import Importer
from ruleboard.interpreter.exchange.sources import format_of, pick, transcripts
from ruleboard.interpreter.web.messages import Asked, RequestError
from ruleboard.interpreter.web.shelf import Shelf

# The page goes by these statuses to ask for a number or a game, and then sends the file again.
WHICH_NUMBER, WHICH_GAME = 300, 428


def foreign_record(shelf: Shelf, data: bytes, name: str, asked: Asked) -> Record | None:
    """None if the file is one of our own."""
    if (format_ := format_of(data, name)) is None:
        return None
    games = transcripts(io.BytesIO(data), name, format_)
    try:
        transcript, more = pick(games, asked.get("number", int, 1))
        if more and not asked.has("number"):
            count = next((last.number for last in deque(games, maxlen=1)), 2)
            raise RequestError(f"{name} holds {counted(count, 'game')}", WHICH_NUMBER)
        book = shelf.open(asked.get("game", str)) if asked.has("game") else None
        return Importer(book).replay(transcript)
    except RecordError as error:
        # The terminal's hints name flags, and its carets need letters of one width.
        first = error.diagnostics[0]
        place = f" (line {first.span.line} of {name})" if first.span else ""
        unknown = any(found.code == UNKNOWN_GAME for found in error.diagnostics)
        status = WHICH_GAME if unknown else 422
        raise RequestError(printable(first.message + place), status) from None
