"""`ruleboard bench`."""

from __future__ import annotations

import math
import time
from random import Random
from typing import Annotated

from ruleboard.interpreter import State
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.players import roll
from ruleboard.interpreter.players.backend import select

_MOVE_LIMIT = 10_000


def command(
    game: a.GameArgument,
    seconds: Annotated[float | None, a.option("S", "How long to play for.  [default: 2]")] = None,
    playouts: Annotated[int | None, a.option("N", "Stop after this many games.", min=1)] = None,
    backend: a.BackendOption = "auto",
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    seed: a.SeedOption = None,
    as_json: a.JsonOption = False,
) -> None:
    """Time uniformly random playouts on one thread."""
    a.check_seconds(seconds)
    seconds = seconds or (None if playouts else 2.0)
    loaded = a.open_game(game, settings, position)
    start = loaded.start()
    native, note = select(loaded, backend)
    if native:
        from ruleboard.interpreter.native import Declined

        try:
            done = native.playouts(
                start, playouts, seconds=seconds, seed=seed or 0, move_cap=_MOVE_LIMIT
            )
            games, moves, unfinished, took = done.games, done.moves, done.unfinished, done.seconds
        except Declined as error:
            if backend == "native":
                raise
            native, note = None, str(error)
    if not native:
        games, moves, unfinished, took = _on_the_engine(start, playouts, seconds, Random(seed or 0))
    took = max(took, 1e-9)
    compiling = native.compile_seconds if native else 0.0
    name = "native" if native else "python"
    if as_json:
        report = {
            "playouts_per_second": games / took,
            "moves_per_second": moves / took,
            "compile_seconds": compiling,
            "backend": name,
            "backend_reason": note,
            "playouts": games,
            "moves": moves,
            "unfinished": unfinished,
            "seconds": took,
        }
        console.emit(report)
        return
    console.say(
        f"{games / took:,.1f} playouts a second, {moves / took:,.0f} moves a second", "bold"
    )
    console.say(f"{games:,} playouts of {moves / games:,.1f} moves on average, in {took:.2f} s")
    if unfinished:
        console.say(f"{unfinished:,} of them were cut off after {_MOVE_LIMIT:,} moves")
    console.say(f"Backend: {name} ({note})")
    if native:
        console.say(
            f"{'Loaded from the cache' if native.cached else 'Compiled'} in {compiling:.2f} s"
        )


def _on_the_engine(
    start: State, playouts: int | None, seconds: float | None, rng: Random
) -> tuple[int, int, int, float]:
    began, games, moves, unfinished, took = time.perf_counter(), 0, 0, 0, 0.0
    while games < (playouts or math.inf) and took < (seconds or math.inf):
        state, limit = start, moves + _MOVE_LIMIT
        while state.mover is not None and moves < limit:
            state, moves = state.play(roll(state, rng)), moves + 1
        games, unfinished = games + 1, unfinished + (state.mover is not None)
        took = time.perf_counter() - began
    return games, moves, unfinished, took
