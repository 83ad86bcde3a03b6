"""`ruleboard play`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from ruleboard.interpreter import Game, Record
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.cli.records import Origin, lemma_command
from ruleboard.interpreter.players.backend import select


def command(
    source: Annotated[
        str, a.argument("GAME|RECORD", f"A game to start, or one to resume: {a.RECORDS}.")
    ],
    seats: Annotated[
        str | None,
        a.option(
            "WHO,...",
            "Who takes each seat: person, random, easy, medium or hard. The last fills the "
            "other seats, and PLAYER=WHO names one.  [default: person,medium]",
        ),
    ] = None,
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    save: Annotated[Path | None, a.option("FILE", "Keep the game saved in this file.")] = None,
    at: Annotated[
        int | None,
        a.option("N", "Play on from after move N of a saved game, which is left as it is.", min=0),
    ] = None,
    seconds: Annotated[
        float | None, a.option("S", "The computer's time for each move.", min=0.001)
    ] = None,
    seed: a.SeedOption = None,
    backend: a.BackendOption = "auto",
    game: a.RecordGameOption = None,
    number: a.NumberOption = None,
) -> None:
    """Play a game, with any mix of people and computer players."""
    from ruleboard.interpreter.cli.playing.loop import Loop
    from ruleboard.interpreter.cli.playing.seats import read_seats
    from ruleboard.interpreter.hosting.game import HostedGame
    from ruleboard.interpreter.hosting.saving import Keeper, KeptFile

    origin = Origin(source, game, number, settings, position)
    # Another program's file is never kept up to date, so playing on is saved elsewhere.
    opened = KeptFile(Path(source)) if at is None and origin.is_ours else None
    record = origin.open()
    state = record.state
    if state.game.core.ruleless:
        raise console.UsageError(_without_rules(state.game, source))
    if at is not None:
        record = Record(positions.after_move(state, at), record.players)
    hosted = HostedGame.resume(record, read_seats(record, seats), seed, seconds, backend)
    if backend == "native":
        select(state.game, backend)  # A game that cannot be compiled is refused before it starts.
    Loop(hosted, Keeper(hosted, positions.RECORD_SUFFIX, opened)).run(save)


def _without_rules(game: Game, source: str) -> str:
    from ruleboard.interpreter.booklet.lemma import is_its_equipment

    advice = "Add one that starts with 'may' to allow a move."
    if game.rulebook and is_its_equipment(game.rulebook):
        advice = f"The players invent them. To open a table: {lemma_command(source)}"
    return f"{game.title} has no rules of play yet. {advice}"
