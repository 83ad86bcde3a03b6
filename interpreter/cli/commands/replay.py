"""`ruleboard replay`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from ruleboard.dsl.prose import counted
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions


def command(
    record: Annotated[Path, a.argument("RECORD", "A saved game.")],
    boards: Annotated[bool, a.flag("--boards", "Draw the board after each turn.")] = False,
    as_json: a.JsonOption = False,
) -> None:
    """Check a saved game move by move, and show it."""
    from ruleboard.interpreter.hosting.game import steps_back

    opened = positions.open_record(record)
    end = opened.state
    if as_json:
        played = {"players": dict(opened.players), "history": [str(m) for m in end.history]}
        console.emit(positions.position_json(end) | played)
        return
    console.say(f"{end.game.title}: {counted(len(end.history), 'move')}, all legal", "bold")
    steps = reversed(list(steps_back(end)))
    for number, (before, after) in enumerate(steps, 1):
        console.say(f"{number:4}. {before.mover}: {after.move}")
        if boards and after.turn != before.turn and after is not end:
            console.draw(after, secrets=True)
    console.say()
    console.draw(end, secrets=True)
    positions.say_status(end)
