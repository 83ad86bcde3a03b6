"""`ruleboard solve`."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any

from ruleboard.dsl.prose import counted, spaced
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.cli import INTERRUPTED, console, positions
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli.signals import kill_as_interrupt
from ruleboard.interpreter.players.solving.solution import MEGABYTES, Solution

if TYPE_CHECKING:
    from ruleboard.interpreter.players.solving.solver import PositionSolver

_SOME_SOLUTIONS, _ALL_SOLUTIONS = 50, 1_000_000
_REDRAW_SECONDS, _BRIEF = 0.25, 0.5
_POLISH = 15_000
"""A person will wait a few seconds longer than a program for a shorter line."""


def command(
    game: a.GameArgument,
    moves: a.MovesArgument = None,
    seconds: Annotated[float | None, a.option("S", "Stop after this long.")] = None,
    values: Annotated[bool, a.flag("--values", "Give the result of each move too.")] = False,
    shortest: Annotated[
        bool, a.flag("--shortest", "Go on until a win is proved to be the quickest.")
    ] = False,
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
    solver, interrupted, compiling = None, False, 0.0
    try:
        with kill_as_interrupt() as check_interrupt, _progress(state) as show:
            solver = started = PositionSolver(state, size=memory << 20, backend=backend)
            compiling = solver.solution.seconds

            def progress() -> None:
                check_interrupt()
                show(started)

            solver.run(
                seconds,
                values=values,
                solutions=_ALL_SOLUTIONS if every else _SOME_SOLUTIONS,
                polish=math.inf if shortest else _POLISH,
                progress=progress,
            )
    except KeyboardInterrupt:
        interrupted = True
    found = solver.solution if solver else Solution()
    if as_json:
        console.emit(_report(state, found))
    elif solver:
        _tell(state, found)
        late = seconds is not None and found.seconds >= seconds
        stopped = "Stopped" if interrupted else "The time ran out" if late else None
        _tell_work(found, stopped, every=every)
        if why := solver.methods.on_engine:
            console.say_wrapped(
                f"The engine did the work, and it can solve only small games: {why}"
            )
        elif late and not found.complete and compiling > max(_BRIEF, found.seconds / 2):
            console.say("Most of that went on compiling the game, which need not be done again.")
    else:
        console.say("Stopped while compiling the game, with nothing proved.")
    return INTERRUPTED if interrupted else 0


@contextmanager
def _progress(state: State) -> Iterator[Callable[[PositionSolver], None]]:
    """A line on the terminal, and a function that makes it say how far a solver has come."""
    if not sys.stderr.isatty():
        yield lambda solver: None
        return
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    terminal, due = console.rich_console(stderr=True), 0.0
    with Progress(*columns, console=terminal, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Compiling")

        def show(solver: PositionSolver) -> None:
            nonlocal due
            if (now := time.perf_counter()) >= due:
                found, due = solver.solution, now + _REDRAW_SECONDS
                known = _verdict(state, found) if found.result else " ".join(_bounds(state, found))
                text = f"{found.positions:,} positions (Ctrl-C reports early). {known}"
                bar.update(task, description=text)

        yield show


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
    return [spaced(name).capitalize() for name in names]


def _verdict(state: State, found: Solution) -> str:
    mover, *others = _sides(state)
    length = f" in {counted(len(found.line), 'move')}" if found.shortest else ""
    if not others:
        return {
            "win": f"The puzzle can be won{length}.",
            "draw": "The puzzle cannot be won, but it need not be lost.",
            "loss": "The puzzle is lost, whatever is played.",
        }[found.result or "draw"]
    if found.result == "draw" and state.game.core.payoff:
        return "Neither side can force a win."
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


def _heading(state: State, found: Solution) -> str:
    kind = "line that keeps that result" if state.game.core.payoff else "best line"
    if found.result == "draw" or found.shortest:
        return f"A {kind}"
    if reduce(State.play, found.line, state).outcome is None:
        return f"The start of a {kind}"
    return f"A {kind} (perhaps not the shortest, which --shortest looks for)"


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
        console.say_wrapped(f"{_heading(state, found)}:")
        console.say_list(f"{number}. {move}" for number, move in enumerate(found.line, 1))
    if state.game.core.payoff:
        console.say("That is by who wins alone. Play for the best payoff may go otherwise.")
    heads = {"win": "win", "draw": "draw", "loss": "lose", None: "are not solved"}
    for result, head in heads.items():
        if moves := [str(move) for move, value in found.values.items() if value == result]:
            console.say(f"Moves that {head}:")
            console.say_list(moves)


def _tell_work(found: Solution, stopped: str | None, *, every: bool) -> None:
    work = f"{counted(found.positions, 'position')} in {found.seconds:.1f} s"
    if stopped and not found.complete:
        console.say(f"{stopped} after {work}.", "dim")
    else:
        console.say(f"Searched {work}.", "dim")
    if found.solutions and not found.complete:
        console.say("There may be more." if stopped or every else "--all lists the rest.")
    elif not found.complete and not stopped:
        console.say("There was no room to go further. --memory allows more.")
