"""`ruleboard perft`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Annotated

import typer

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions

if TYPE_CHECKING:
    from ruleboard.interpreter import State
    from ruleboard.interpreter.native import NativeGame

_TRIAL_SECONDS = 0.05
_COMPILE_SECONDS, _CACHED_SECONDS = 3.0, 0.3


def command(
    game: a.GameArgument,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", min=1, max=1000, help="In turns.")],
    moves: a.MovesArgument = None,
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    divide: Annotated[bool, typer.Option("--divide", help="Split by first turn.")] = False,
    backend: a.BackendOption = "auto",
    as_json: a.JsonOption = False,
) -> None:
    """Count the sequences of whole turns, to each depth."""
    from ruleboard.interpreter import engine

    opened = a.open_game(game, settings, position)
    state = positions.play_out(opened.start(), positions.typed_moves(opened, moves))
    native, why = _choose(state, depth, backend)
    counts = native.perft(state, depth) if native else engine.perft(state, depth)
    ran = "native" if native else "python"
    report: dict[str, object] = {"counts": counts, "backend": ran, "backend_reason": why}
    split = _divide(state, depth, native) if divide else {}
    if as_json:
        console.emit(report | ({"divide": split} if divide else {}))
        return
    for turn, total in split.items():
        console.say(f"{turn}: {total}")
    for level, total in enumerate(counts, 1):
        console.say(f"depth {level}: {total}")
    console.say(f"backend: {ran} ({why})", "dim")


def _divide(state: State, depth: int, native: NativeGame | None) -> dict[str, int]:
    from ruleboard.interpreter.engine import divide

    if native is None or depth == 1:
        return divide(state, depth)
    return {
        turn: native.perft(positions.play_out(state, turn.split(", ")), depth - 1)[-1]
        for turn in divide(state, 1)
    }


def _choose(state: State, depth: int, backend: a.Backend) -> tuple[NativeGame | None, str]:
    """The compiled game if it is to be used, and the reason either way."""
    from ruleboard.interpreter.extras import MissingExtraError

    if backend == "python":
        return None, "as asked"
    if backend == "auto" and (seconds := _estimate(state, depth)) < _CACHED_SECONDS:
        return None, "too small a job to repay compiling"
    from ruleboard.interpreter.native import Declined, compile_game, is_cached

    if backend == "native":
        return compile_game(state.game), "as asked"
    try:
        if seconds < _COMPILE_SECONDS and not is_cached(state.game):
            return None, "too small a job to repay compiling"
        return compile_game(state.game), "a big enough job to repay compiling"
    except (Declined, MissingExtraError) as error:
        return None, str(error)


def _estimate(state: State, depth: int) -> float:
    """About how many seconds the engine would take, judging by the shallowest depths."""
    from ruleboard.interpreter.engine import perft

    for level in range(1, depth):
        began = time.process_time()
        counts = [1, *perft(state, level)]
        spent = time.process_time() - began
        if not counts[-1]:
            break
        growth = counts[-1] / counts[-2]
        if spent * growth > _TRIAL_SECONDS or level == depth - 1:
            return spent * min(growth, 1e4) ** min(depth - level, 50)
    return 0
