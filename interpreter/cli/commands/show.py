"""`ruleboard show`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.cli.records import Origin
from ruleboard.interpreter.hosting.kinds import FileKind, write_output


def command(
    source: Annotated[str, a.argument("GAME|RECORD", f"A game to set up, or {a.RECORDS}.")],
    moves: Annotated[list[str] | None, a.argument("[MOVE]...", "Moves to play first.")] = None,
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    at: Annotated[int | None, a.option("N", "Go back to just after move N.", min=0)] = None,
    view: Annotated[str | None, a.option("PLAYER", "Show what this player may see.")] = None,
    highlight: Annotated[list[str] | None, a.option("POINT", "Light up a point.")] = None,
    svg: Annotated[
        str | None, a.option("FILE", "Write an SVG file; - for standard output.")
    ] = None,
    as_json: a.JsonOption = False,
    game: a.RecordGameOption = None,
    number: a.NumberOption = None,
) -> None:
    """Draw a position or a saved game, in the terminal or as SVG."""
    from ruleboard.interpreter.drawing import to_svg

    state = Origin(source, game, number, settings, position).open().state
    state = positions.play_out(state, positions.typed_moves(state.game, moves))
    state = state if at is None else positions.after_move(state, at)
    shown = state.view(positions.player_named(state.game, view)) if view else state
    lit = [name.casefold() for name in highlight or ()]
    for name in lit:
        if state.game.core.board.find(name) is None:
            raise console.UsageError(f"the board has no point called '{name}'")
    if svg == "-":
        print(to_svg(shown, highlight=lit).encode("ascii", "xmlcharrefreplace").decode())
    elif svg:
        write_output(Path(svg), to_svg(shown, highlight=lit) + "\n", FileKind.PICTURE)
    if as_json:
        console.emit(positions.position_json(shown))
    elif not svg:
        console.draw(shown, highlight=lit)
        positions.say_status(state)
