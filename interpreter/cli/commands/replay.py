"""`ruleboard replay`."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ruleboard.dsl.prose import counted
from ruleboard.interpreter import Record
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.cli.records import Origin
from ruleboard.interpreter.engine import RecordError, atomic_write
from ruleboard.interpreter.engine.concessions import is_concession

if TYPE_CHECKING:
    from ruleboard.interpreter.exchange.transcript import Transcript


def command(
    record: Annotated[Path, a.argument("RECORD", f"What to read: {a.RECORDS}.")],
    boards: Annotated[bool, a.flag("--boards", "Draw the board after each turn.")] = False,
    as_json: a.JsonOption = False,
    step: Annotated[bool, a.flag("--step", "Step back and forth through it.")] = False,
    game: a.RecordGameOption = None,
    number: a.NumberOption = None,
    every: Annotated[bool, a.flag("--all", "Check every game in the file, a line each.")] = False,
    settings: a.SetOption = None,
    export: Annotated[
        str | None,
        a.option("FILE", "Write it to a new .pgn, .pdn, .sgf or .record file; - prints it."),
    ] = None,
) -> None:
    """Check a saved game move by move, and show it."""
    origin = Origin(str(record), game, number, settings)
    if every and (number or boards or step or export):
        raise console.UsageError("--all does not go with --number, --boards, --step or --export")
    if step and (as_json or export):
        raise console.UsageError("--step does not go with --json or --export")
    if as_json and export == "-":
        raise console.UsageError("--json and '--export -' would both print: export to a file")
    if every:
        _check_all(origin, as_json)
        return
    opened, transcript = origin.chosen()
    if export:
        _export(opened, transcript, export)
    if as_json:
        console.emit(_json(opened, transcript))
    elif not export:
        _show(opened, boards, step=step)
        if unplayed := _stated(opened, transcript):
            console.say(unplayed)


def _moves(record: Record) -> list[str]:
    return [str(move) for move in record.state.history if not is_concession(move)]


def _json(record: Record, transcript: Transcript | None) -> dict[str, Any]:
    played: dict[str, Any] = {"players": dict(record.players), "history": _moves(record)}
    if transcript is not None:
        played |= {
            "number": transcript.number,
            "result": transcript.result.text if transcript.result else None,
            "warnings": [*map(console.diagnostic_json, record.warnings)],
        }
    return positions.position_json(record.state) | played


def _stated(record: Record, transcript: Transcript | None) -> str:
    """A result that the moves do not show, such as a loss on time."""
    result = transcript.result.text if transcript and transcript.result else ""
    unplayed = record.state.outcome is None and result.strip("*?")
    return f"The file gives the result {result}." if unplayed else ""


def _games(origin: Origin) -> Iterator[tuple[Record | RecordError, Transcript | None]]:
    if origin.format is None:
        yield origin.record(), None
        return
    importer = origin.importer()
    with origin.transcripts() as games:
        for transcript in games:
            try:
                record = importer.replay(transcript)
            except RecordError as error:
                yield error, transcript
            else:
                console.say_diagnostics(record.warnings)
                yield record, transcript


def _check_all(origin: Origin, as_json: bool) -> None:
    gc.collect(0)  # Collecting is put off at the start, and each faulty game leaves garbage.
    number = failed = 0
    for number, (found, transcript) in enumerate(_games(origin), 1):
        if isinstance(found, RecordError):
            failed += 1
            console.report(found, as_json=as_json, number=number)
        elif as_json:
            console.emit({"number": number} | _json(found, transcript))
        else:
            state, names = found.state, " - ".join(found.players.values())
            parts = state.game.title, names, counted(len(_moves(found)), "move")
            ending = state.outcome or _stated(found, transcript) or "unfinished"
            console.say(f"{number:4}. {', '.join(filter(None, parts))}: {ending}")
    if not as_json:
        verdict = f"{failed:,} could not be replayed" if failed else "all legal"
        console.say(f"{counted(number, 'game')}, {verdict}", "bold")
    if failed:
        raise typer.Exit(1)


def _export(record: Record, source: Transcript | None, name: str) -> None:
    from ruleboard.dsl.conventions import FORMATS
    from ruleboard.interpreter.exchange.writing import export, usual_format
    from ruleboard.interpreter.hosting.kinds import check_kind

    path = Path(name)
    suffix = path.suffix.lower()
    format_ = suffix[1:] if suffix[1:] in FORMATS else usual_format(record.state.game)
    text = record.text if suffix == positions.RECORD_SUFFIX else export(record, format_, source)
    if name == "-":
        console.say_file(text)
        return
    check_kind(path)  # Even a file of the same kind may hold many other games.
    atomic_write(path, text)
    console.say(f"Wrote {path}", stream=sys.stderr)


def _show(record: Record, boards: bool, *, step: bool = False) -> None:
    from ruleboard.interpreter.cli.playing import looking, telling
    from ruleboard.interpreter.hosting.game import USUAL_STRENGTH, HostedGame
    from ruleboard.interpreter.hosting.watching import states_to

    end = record.state
    # With no person at the table, nothing is kept from the reader.
    hosted = HostedGame(end, dict.fromkeys(end.game.players, USUAL_STRENGTH))
    console.say(f"{end.game.title}: {counted(len(_moves(record)), 'move')}, all legal", "bold")
    if step:
        looking.browse(hosted)
        return
    states = states_to(end)
    marked: set[str] = set()
    for told in hosted.story(()):
        telling.say_numbered([told])
        marked.update(told.changed)
        after = states[told.end]
        if boards and after.turn != states[told.start].turn and after is not end:
            console.draw(after, secrets=True, highlight=marked)
            marked = set()
    telling.say_last_position(hosted, ())
