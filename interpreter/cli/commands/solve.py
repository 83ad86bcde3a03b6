"""`ruleboard solve`."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from ruleboard.dsl.prose import counted
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.cli import INTERRUPTED, console, positions
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli.signals import kill_as_interrupt
from ruleboard.interpreter.players.solving.solution import MEGABYTES, Solution

if TYPE_CHECKING:
    from ruleboard.interpreter.players.solving.solver import PositionSolver

_SOME_SOLUTIONS, _ALL_SOLUTIONS = 50, 1_000_000
_REDRAW_SECONDS = 0.25
_POLISH = 600
"""A person will wait a moment longer than a program for a shorter line."""


def command(
    game: a.GameArgument,
    moves: a.MovesArgument = None,
    seconds: Annotated[float | None, a.option("S", "Stop after this long.")] = None,
    values: Annotated[bool, a.flag("--values", "Give the result of each move too.")] = False,
    every: Annotated[
        bool, a.flag("--all", f"List every shortest solution of a puzzle, not {_SOME_SOLUTIONS}.")
    ] = False,
    memory: Annotated[
        int, a.option("MB", "The most that the table of positions may take.", min=1, max=65_536)
    ] = MEGABYTES,
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    backend: a.BackendOption = "auto",
    as_json: a.JsonOption = False,
) -> int:
    """Prove who wins with best play, and show how."""
    from ruleboard.interpreter.players.solving.solver import PositionSolver

    a.check_seconds(seconds)
    opened = a.open_game(game, settings, position)
    state = positions.play_out(opened.start(), positions.typed_moves(opened, moves))
    if every and len(opened.players) > 1:
        raise console.UsageError("--all is for puzzles; --values gives the result of each move")
    solver, interrupted = PositionSolver(state, size=memory << 20, backend=backend), False
    try:
        with kill_as_interrupt():
            _run(solver, state, seconds, values, _ALL_SOLUTIONS if every else _SOME_SOLUTIONS)
    except KeyboardInterrupt:
        interrupted = True
    found = solver.solution
    if as_json:
        console.emit(_report(state, found))
    else:
        _tell(state, found)
        late = seconds is not None and found.seconds >= seconds
        stopped = "Stopped" if interrupted else "The time ran out" if late else None
        _tell_work(solver, found, stopped, every=every)
    return INTERRUPTED if interrupted else 0


def _run(
    solver: PositionSolver, state: State, seconds: float | None, values: bool, most: int
) -> None:
    """Runs the solver, with a line on the terminal that says how far it has come."""
    run = partial(solver.run, seconds, values=values, solutions=most, polish=_POLISH)
    if not sys.stderr.isatty():
        run()
        return
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    terminal, due = console.rich_console(stderr=True), 0.0
    with Progress(*columns, console=terminal, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Solving")

        def show() -> None:
            nonlocal due
            if (now := time.perf_counter()) >= due:
                found, due = solver.solution, now + _REDRAW_SECONDS
                known = _verdict(state, found) if found.result else " ".join(_bounds(state, found))
                text = f"{found.positions:,} positions (Ctrl-C reports early). {known}"
                bar.update(task, description=text)

        run(progress=show)


def _report(state: State, found: Solution) -> dict[str, Any]:
    def bound(moves: float) -> int | str:
        return "ever" if moves == math.inf else int(moves)

    return {
        "mover": state.mover,
        "result": found.result,
        "line": [str(move) for move in found.line],
        "shortest": found.shortest,
        "no_win_within": bound(found.no_win_within),
        "no_loss_within": bound(found.no_loss_within),
        "values": {str(move): result for move, result in found.values.items()},
        "solutions": [[str(move) for move in line] for line in found.solutions],
        "complete": found.complete,
        "positions": found.positions,
        "seconds": round(found.seconds, 3),
    }


def _sides(state: State) -> list[str]:
    """The mover, and then the other player if there is one."""
    names = sorted(state.game.players, key=lambda name: name != state.mover)
    return [name.replace("_", " ").capitalize() for name in names]


def _verdict(state: State, found: Solution) -> str:
    mover, *others = _sides(state)
    length = f" in {counted(len(found.line), 'move')}" if found.shortest else ""
    if not others:
        return {
            "win": f"The puzzle can be won{length}.",
            "draw": "The puzzle cannot be won, but it need not be lost.",
            "loss": "The puzzle is lost, whatever is played.",
        }[found.result or "draw"]
    if found.result == "draw":
        return "A draw with best play: neither side can force a win."
    winner = mover if found.result == "win" else others[0]
    return f"{winner} can force a win{length}{', counting both sides' * bool(length)}."


def _bounds(state: State, found: Solution) -> Iterable[str]:
    mover, *others = _sides(state)
    claims = ["The puzzle cannot be won", "The puzzle need not be lost"]
    if others:
        claims = [f"{name} cannot force a win" for name in (mover, *others)]
    for claim, moves in zip(claims, (found.no_win_within, found.no_loss_within), strict=True):
        if moves == math.inf:
            yield f"{claim}."
        elif moves > 0:
            yield f"{claim} within {counted(int(moves), 'move')}."


def _written(line: Iterable[Move]) -> str:
    return ", ".join(map(str, line))


def _tell(state: State, found: Solution) -> None:
    if found.result is None:
        console.say("The result is not proved.", "bold")
        for sentence in _bounds(state, found):
            console.say(sentence)
        return
    console.say(_verdict(state, found), "bold")
    if found.solutions:
        console.say(f"{counted(len(found.solutions), 'shortest solution')}:")
        for line in found.solutions:
            console.say(f"  {_written(line)}")
    elif found.line:
        slow = found.result != "draw" and not found.shortest
        console.say_wrapped(f"A best line{' (perhaps not the shortest)' * slow}:")
        console.say_list(f"{number}. {move}" for number, move in enumerate(found.line, 1))
    if state.game.core.payoff:
        console.say("That is by who wins: the size of the payoffs is left out.")
    heads = {"win": "win", "draw": "draw", "loss": "lose", None: "are not solved"}
    for result, head in heads.items():
        if moves := [str(move) for move, value in found.values.items() if value == result]:
            console.say(f"Moves that {head}:")
            console.say_list(moves)


def _tell_work(
    solver: PositionSolver, found: Solution, stopped: str | None, *, every: bool
) -> None:
    work = f"{counted(found.positions, 'position')} in {found.seconds:.1f} s"
    if stopped and not found.complete:
        console.say(f"{stopped} after {work}.", "dim")
    else:
        console.say(f"Searched {work}.", "dim")
    if found.solutions and not found.complete:
        console.say("There may be more." if stopped or every else "--all lists the rest.")
    elif not found.complete and not stopped:
        console.say("There was no room to go further. --memory allows more.")
    if why := solver.methods.on_engine:
        console.say_wrapped(f"The engine did the work, and it can solve only small games: {why}")
