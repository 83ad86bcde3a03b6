"""`ruleboard lemma`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ruleboard.interpreter.cli.arguments import SeedOption


def command(
    source: Annotated[
        str,
        typer.Argument(
            metavar="[FILE]",
            help="A saved table to resume, or a .game file that extends lemma.",
            show_default=False,
        ),
    ] = "lemma",
    players: Annotated[
        str | None,
        typer.Option(
            metavar="NAME,...",
            help="Two to six names, in turn order. 'computer' or NAME=computer seats the computer."
            "  [default: you,computer; with --json, first,second]",
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the table saved in this file.")
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="On leaving, write the rules to this .game file."),
    ] = None,
    seed: SeedOption = None,
    as_json: Annotated[
        bool,
        typer.Option("--json", help="Read turns from standard input; print one verdict a line."),
    ] = False,
) -> None:
    """Play Lemma: each turn, invent a rule and show an example of it."""
    from ruleboard.interpreter.cli.lemma.session import open_session

    session = open_session(source, players, save, export, seed, scripted=as_json)
    if as_json:
        from ruleboard.interpreter.cli.lemma.script import run

        run(session)
    else:
        from ruleboard.interpreter.cli.lemma.repl import Repl

        Repl(session).run()
