"""`ruleboard why`."""

from __future__ import annotations

from typing import Annotated

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions, reasons
from ruleboard.interpreter.engine import explain


def command(
    game: a.GameArgument,
    moves: Annotated[
        list[str], a.argument("MOVE...", "Moves from the start. The last is explained.")
    ],
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    as_json: a.JsonOption = False,
) -> None:
    """Give every rule that permits or forbids a move, and all that it does."""
    opened = a.open_game(game, settings, position)
    *earlier, last = positions.typed_moves(opened, moves)
    explained = explain(positions.play_out(opened.start(), earlier), last)
    if as_json:
        console.emit(reasons.explanation_json(explained))
    else:
        reasons.say_explanation(opened, explained, lines=True)
