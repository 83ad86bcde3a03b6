"""`ruleboard analyse`."""

from __future__ import annotations

import os
import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.signals import kill_as_interrupt
from ruleboard.interpreter.hosting.kinds import FileKind, check_kind, write_output

if TYPE_CHECKING:
    from ruleboard.interpreter.playtest.plan import Plan

_DEFAULT_SECONDS = 120.0


def command(
    game: a.GameArgument,
    other: Annotated[str | None, a.argument("[OTHER]", "A second game to compare it with.")] = None,
    vary: Annotated[
        list[str] | None,
        a.option("OPTION[=A,B]", "Rank all the values of an option, or those listed. Repeatable."),
    ] = None,
    solve: Annotated[bool, a.flag("--solve/--no-solve", "First try to solve the game.")] = True,
    parent: Annotated[
        bool, a.flag("--parent/--no-parent", "Compare a variant with the game that it extends.")
    ] = True,
    games: Annotated[
        int | None, a.option("N", "Games of self-play for each column.", min=1)
    ] = None,
    simulations: Annotated[int | None, a.option("N", "Simulations for each move.", min=1)] = None,
    seconds: Annotated[
        float | None, a.option("S", "Stop after this long.  [default: 120, without --games]")
    ] = None,
    move_limit: Annotated[
        int, a.option("N", "Give a game up after this many moves.", min=1)
    ] = 2_000,
    html: Annotated[Path | None, a.option("FILE", "Also write a report with plots.")] = None,
    workers: Annotated[
        int | None, a.option("N", "Games to play at once.  [default: all cores]", min=1)
    ] = None,
    cluster: Annotated[
        str | None, a.option("ADDRESS", "Play on this Dask scheduler's workers.")
    ] = None,
    backend: a.BackendOption = "auto",
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    seed: a.SeedOption = None,
    as_json: a.JsonOption = False,
) -> int:
    """Playtest a game: a forced result, balance, length, endings, and the rules seen at work."""
    from ruleboard.interpreter.cli.comparing import columns
    from ruleboard.interpreter.playtest.page import page
    from ruleboard.interpreter.playtest.plan import plan
    from ruleboard.interpreter.playtest.report import INTERRUPTED, OUT_OF_TIME

    a.check_seconds(seconds)
    if html and (html.is_dir() or not os.access(html.parent, os.W_OK)):
        raise console.UsageError(f"--html needs a file in a folder that can be written, not {html}")
    if html:
        check_kind(html, FileKind.PAGE)
    planned = plan(
        columns(game, other, vary or [], parent, settings or [], position),
        count=games,
        simulations=simulations,
        seed=secrets.randbelow(1_000_000) if seed is None else seed,
        backend=backend,
        move_limit=move_limit,
        solves=solve,
        ranks=bool(vary),
    )
    seconds = seconds or (None if games else _DEFAULT_SECONDS)
    report = _run(planned, workers=workers, cluster=cluster, seconds=seconds)
    if as_json:
        console.emit(report)
    else:
        _summarise(report)
    if html:
        write_output(html, page(report), FileKind.PAGE)
        console.say(f"\nWrote {html}", stream=sys.stderr)
    return {None: 0, OUT_OF_TIME: 0, INTERRUPTED: 130}.get(report["stopped"], 1)


def _run(plan: Plan, **how: Any) -> dict[str, Any]:
    """`playtest`, with a progress bar."""
    from rich.progress import MofNCompleteColumn, Progress

    from ruleboard.interpreter.playtest.report import playtest

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console.rich_console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not sys.stderr.isatty(),
    )
    with bar, kill_as_interrupt() as check_interrupt:
        task = bar.add_task("Playing (Ctrl-C reports early)", total=plan.size)

        def progress() -> None:
            bar.advance(task)
            check_interrupt()

        return playtest(plan, **how, progress=progress)


def _summarise(report: dict[str, Any]) -> None:
    from ruleboard.interpreter.playtest.tables import preamble, tables

    for line in preamble(report):
        console.say(line)
    labels = [subject["label"] for subject in report["subjects"]]
    for table in tables(report):
        console.say(f"\n{table.title}. ", "bold", end="")
        console.say(table.note, "dim")
        rows = [[f"  {name}", *(cell.text for cell in cells)] for name, cells in table.rows.items()]
        heads = table.heads or labels
        console.say_table(rows, ["", *heads] if len(heads) > 1 else ())
    if report["findings"]:
        console.say("\nFindings.", "bold")
    for finding in report["findings"]:
        console.say(f"  {finding}")
