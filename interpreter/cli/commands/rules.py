"""`ruleboard rules`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console


def command(
    game: a.GameArgument,
    flat: Annotated[
        bool, a.flag("--flat", "Print it as one .game file, with its parents' rules in order.")
    ] = False,
    diff: Annotated[bool, a.flag("--diff", "Print what a variant changes in its parent.")] = False,
    as_json: a.JsonOption = False,
    html: Annotated[
        Path | None, a.option("FILE", "Write a rulebook to print, with pieces to cut out.")
    ] = None,
) -> None:
    """Print a game's rules and options in plain English."""
    from ruleboard.interpreter.cli import rulebooks

    if flat and diff:
        raise console.UsageError("choose one of --flat and --diff")
    if html is not None:
        if flat or diff or as_json:
            raise console.UsageError("--html goes with none of --flat, --diff and --json")
        rulebooks.write_booklet(a.open_game(game), html)
        return
    show = rulebooks.show_flat if flat else rulebooks.show_diff if diff else rulebooks.show_english
    loaded = a.open_game(game)
    assert loaded.rulebook is not None
    show(loaded, loaded.rulebook, as_json=as_json)
