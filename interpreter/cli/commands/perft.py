"""`ruleboard perft`."""

from __future__ import annotations

import time
from typing import Annotated

from ruleboard.interpreter import State, engine
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.players.backend import select

_TRIAL_SECONDS = 0.05
_COMPILE_SECONDS, _CACHED_SECONDS = 3.0, 0.3


def command(
    game: a.GameArgument,
    depth: Annotated[int, a.argument("DEPTH", "In turns.", min=1, max=1000)],
    moves: a.MovesArgument = None,
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    divide: Annotated[bool, a.flag("--divide", "Split by first turn.")] = False,
    backend: a.BackendOption = "auto",
    as_json: a.JsonOption = False,
) -> None:
    """Count the sequences of whole turns, to each depth."""
    opened = a.open_game(game, settings, position)
    state = positions.play_out(opened.start(), positions.typed_moves(opened, moves))
    counts, split, ran, why = _count(state, depth, backend, divide=divide)
    report = {"counts": counts, "backend": ran, "backend_reason": why}
    if as_json:
        console.emit(report | ({"divide": split} if divide else {}))
        return
    for turn, total in split.items():
        console.say(f"{turn}: {total}")
    for level, total in enumerate(counts, 1):
        console.say(f"depth {level}: {total}")
    console.say(f"backend: {ran} ({why})", "dim")


def _count(
    state: State, depth: int, backend: a.Backend, *, divide: bool
) -> tuple[list[int], dict[str, int], str, str]:
    """The counts, their split by first turn, and which back end found them and why."""
    from ruleboard.interpreter.native import Declined

    native, why = select(state.game, backend, repays=backend == "auto" and _repays(state, depth))
    if native is not None:
        try:
            split = native.divide(state, depth) if divide else {}
            return native.perft(state, depth), split, "native", why
        except Declined as error:
            if backend == "native":
                raise
            why = str(error)
    return engine.perft(state, depth), engine.divide(state, depth) if divide else {}, "python", why


def _repays(state: State, depth: int) -> bool:
    from ruleboard.interpreter.native import is_cached

    seconds = _estimate(state, depth)
    return seconds > _COMPILE_SECONDS or (seconds > _CACHED_SECONDS and is_cached(state.game))


def _estimate(state: State, depth: int) -> float:
    """About how many seconds the engine would take, judging by the shallowest depths."""
    for level in range(1, depth):
        began = time.process_time()
        counts = [1, *engine.perft(state, level)]
        spent = time.process_time() - began
        if not counts[-1]:
            break
        growth = counts[-1] / counts[-2]
        if spent * growth > _TRIAL_SECONDS or level == depth - 1:
            return spent * min(growth, 1e4) ** min(depth - level, 50)
    return 0
