"""`ruleboard rules`."""

from __future__ import annotations

from typing import Annotated

import typer

from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.arguments import GameArgument, JsonOption


def command(
    game: GameArgument,
    flat: Annotated[
        bool,
        typer.Option(
            "--flat", help="Print it as one .game file, with its parents' rules in order."
        ),
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print what a variant changes in its parent.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a game's rules and options in plain English."""
    from ruleboard.interpreter.cli import rulebooks
    from ruleboard.interpreter.cli.arguments import open_game

    if flat and diff:
        raise console.UsageError("choose one of --flat and --diff")
    show = rulebooks.show_flat if flat else rulebooks.show_diff if diff else rulebooks.show_english
    loaded = open_game(game)
    assert loaded.rulebook is not None
    show(loaded, loaded.rulebook, as_json=as_json)
