"""`ruleboard lemma`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from ruleboard.interpreter.cli import arguments as a


def command(
    source: Annotated[
        str,
        a.argument(
            "[FILE]",
            "A saved table to resume, or a .game file that extends lemma.",
            show_default=False,
        ),
    ] = "lemma",
    players: Annotated[
        str | None,
        a.option(
            "NAME,...",
            "Two to six names, in turn order. 'computer' or NAME=computer seats the computer,"
            " and 'hard' or NAME=hard a stronger one."
            "  [default: you,computer; with --json, first,second]",
        ),
    ] = None,
    match: Annotated[
        bool, a.flag("--match", "Play the stricter table, where a game always comes to an end.")
    ] = False,
    clock: Annotated[
        int | None, a.option("SECONDS", "Play a match in which a turn may take only this long.")
    ] = None,
    save: Annotated[Path | None, a.option("FILE", "Keep the table saved in this file.")] = None,
    export: Annotated[
        Path | None, a.option("FILE", "On leaving, write the rules to this .game file.")
    ] = None,
    seed: a.SeedOption = None,
    as_json: Annotated[
        bool, a.flag("--json", "Read turns from standard input; print one verdict a line.")
    ] = False,
) -> None:
    """Play Lemma: each turn, invent a rule and show an example of it."""
    from ruleboard.interpreter.cli.lemma import repl, script
    from ruleboard.interpreter.cli.lemma.session import open_session

    session = open_session(source, players, save, export, seed, as_json, match, clock)
    if as_json:
        script.run(session)
    else:
        repl.Repl(session).run()
