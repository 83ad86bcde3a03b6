"""`ruleboard replay`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from ruleboard.dsl.prose import counted
from ruleboard.interpreter import Record
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions


def command(
    record: Annotated[Path, a.argument("RECORD", "A saved game.")],
    boards: Annotated[bool, a.flag("--boards", "Draw the board after each turn.")] = False,
    as_json: a.JsonOption = False,
    step: Annotated[bool, a.flag("--step", "Step back and forth through it.")] = False,
) -> None:
    """Check a saved game move by move, and show it."""
    opened = positions.open_record(record)
    end = opened.state
    if as_json:
        played = {"players": dict(opened.players), "history": [str(m) for m in end.history]}
        console.emit(positions.position_json(end) | played)
        return
    _show(opened, boards, step=step)


def _show(record: Record, boards: bool, *, step: bool = False) -> None:
    from ruleboard.interpreter.cli.playing import looking, telling
    from ruleboard.interpreter.hosting.game import USUAL_STRENGTH, HostedGame, steps_back

    end = record.state
    # With no person at the table, nothing is kept from the reader.
    hosted = HostedGame(end, dict.fromkeys(end.game.players, USUAL_STRENGTH))
    console.say(f"{end.game.title}: {counted(len(end.history), 'move')}, all legal", "bold")
    if step:
        looking.browse(hosted)
        return
    states = [end, *(before for before, _ in steps_back(end))][::-1]
    marked: set[str] = set()
    for told in hosted.story(()):
        telling.say_numbered([told])
        marked.update(told.changed)
        after = states[told.end]
        if boards and after.turn != states[told.start].turn and after is not end:
            console.draw(after, secrets=True, highlight=marked)
            marked = set()
    telling.say_last_position(hosted, ())
