"""Finds which rules take the time in random games, by looking at what is running now and then."""

from __future__ import annotations

import sys
import threading
from collections import Counter
from collections.abc import Callable

from attrs import frozen

from ruleboard.dsl.passes.origins import sources
from ruleboard.interpreter.engine import Game
from ruleboard.interpreter.engine.frame import Cause
from ruleboard.interpreter.playtest.timing import on_the_engine

_INTERVAL = 0.0002
"""The seconds between looks."""


@frozen
class Share:
    cause: Cause | None
    """None for the work that no rule asks for: drawing a move, copying, passing the turn."""
    part: float
    """Of the whole time, from 0 to 1."""


def profile(game: Game, seconds: float, seed: int, *, compiled: bool) -> list[Share]:
    """The shares of all that was seen to run, largest first."""
    seen = (_of_machine_code if compiled else _of_the_engine)(game, seconds, seed)
    causes = [None, *map(Cause.of, sources(game.core))]
    return [Share(causes[number], n / seen.total()) for number, n in seen.most_common()]


def _of_machine_code(game: Game, seconds: float, seed: int) -> Counter[int]:
    from ruleboard.interpreter.native import Workspace, compile_marked

    native, work, start = compile_marked(game), Workspace(seed), game.start()
    return _watch(lambda: work.running, lambda: native.playouts(start, seconds=seconds, work=work))


def _of_the_engine(game: Game, seconds: float, seed: int) -> Counter[int]:
    marked, marker = game.marked()
    start = marked.start()
    # Rules are planned and compiled when they are first used, which is no part of playing.
    on_the_engine(start, 1, None, seed, move_limit=50)
    return _watch(lambda: marker.running, lambda: on_the_engine(start, None, seconds, seed))


def _watch(running: Callable[[], int], job: Callable[[], object]) -> Counter[int]:
    seen, done, usual = Counter[int](), threading.Event(), sys.getswitchinterval()

    def look() -> None:
        while not done.wait(_INTERVAL):
            seen[running()] += 1

    watcher = threading.Thread(target=look, daemon=True)
    sys.setswitchinterval(_INTERVAL)
    watcher.start()
    try:
        job()
    finally:
        done.set()
        watcher.join()
        sys.setswitchinterval(usual)
    return seen
