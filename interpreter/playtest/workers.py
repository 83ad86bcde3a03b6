"""Plays trials on this machine's cores or on a Dask cluster, and sees that none is lost.

Either way each trial's result comes once, in any order, and only a few are held at a time.
"""

from __future__ import annotations

import logging
import os
import signal
import threading
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import closing, suppress
from importlib.metadata import version
from itertools import islice
from typing import Any

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.extras import require_extra
from ruleboard.interpreter.playtest.proving import SolvingResult, SolvingTask
from ruleboard.interpreter.playtest.trial import Fixture, Played

Task = Fixture | SolvingTask
Result = Played | SolvingResult

_ATTEMPTS = 4
"""How many times running the workers may be lost before a game has finished."""
_CONNECT_SECONDS = 3
_WATCH_SECONDS = 0.2
_IDLE_SECONDS = 10
"""How long a cluster may be without workers."""
_QUEUED = 4
"""Trials handed to a cluster for each of its threads."""


class WorkersError(RuleboardError):
    """The workers cannot be reached, or keep being lost."""


def _run(task: Task) -> Result:
    return task.run()


def on_cores(trials: Iterable[Task], workers: int | None = None) -> Generator[Result]:
    from joblib import Parallel, delayed

    fresh, failures = iter(trials), 0
    owed: dict[object, Task] = {}

    def tasks(again: list[Task]) -> Iterator[Any]:
        yield from map(delayed(_run), again)
        for trial in fresh:
            owed[trial.key] = trial
            yield delayed(_run)(trial)

    while failures < _ATTEMPTS:
        parallel = Parallel(
            workers or -1,
            return_as="generator_unordered",
            batch_size=1,
            initializer=_follow,
            initargs=(os.getpid(),),
        )
        try:
            with warnings.catch_warnings(), closing(parallel(tasks([*owed.values()]))) as results:
                warnings.filterwarnings("ignore", module="joblib")
                for played in results:
                    del owed[played.key]
                    failures = 0
                    yield played
            return
        except BrokenExecutor:
            failures += 1
    raise WorkersError("the worker processes keep dying: try --workers 1, or fewer --simulations")


def _follow(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it, even if that is killed outright."""
    import psutil

    def watch() -> None:
        # A process that has been killed stays a zombie until its own parent asks after it.
        with suppress(psutil.Error):
            watched = psutil.Process(parent)
            while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def on_cluster(trials: Iterable[Task], address: str) -> Generator[Result]:
    """Dask itself plays a lost worker's trials again. joblib's backend for it is not used, since
    that waits for ever on a trial that fails or a scheduler that goes."""
    require_extra("cluster", "Playing on a cluster")
    from distributed import Client, KilledWorker

    logging.getLogger("distributed.client").disabled = True
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        client: Any = Client(address, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkersError(
            f"cannot reach a Dask scheduler at '{address}': {error}. "
            "Check that `dask scheduler` is running there, and that this is the address it printed"
        ) from error
    with client:
        try:
            yield from _gathered(client, iter(trials), address)
        except ImportError as error:
            raise WorkersError(f"the cluster's workers need Ruleboard too: {error}") from error
        except KilledWorker as error:
            raise WorkersError("the cluster's workers keep dying on the same game") from error
        except (OSError, CancelledError) as error:
            raise WorkersError(f"lost touch with the cluster at '{address}'") from error


def _check_version(whose: str, found: object) -> None:
    """A trial travels as a pickle, which the scheduler opens too."""
    ours = version("ruleboard")
    if isinstance(found, ImportError):
        raise WorkersError(f"{whose} needs Ruleboard too: install version {ours} there")
    if isinstance(found, str) and found != ours:
        raise WorkersError(f"{whose} has Ruleboard {found}, not {ours}: install the same in both")


def _gathered(client: Any, trials: Iterator[Task], address: str) -> Iterator[Result]:
    try:
        found = client.run_on_scheduler(version, "ruleboard")
    except ImportError as error:
        found = error
    _check_version("the cluster's scheduler", found)
    running: list[Any] = []
    checked: set[str] = set()
    staffed = time.monotonic()
    while True:
        if client.status != "running":
            raise ConnectionError
        staff = client.nthreads()
        if joined := [*staff.keys() - checked]:
            answers = client.run(version, "ruleboard", workers=joined, on_error="return")
            for worker, found in answers.items():
                _check_version(f"the cluster's worker at {worker}", found)
            checked.update(joined)
        if threads := sum(staff.values()):
            staffed = time.monotonic()
        elif time.monotonic() > staffed + _IDLE_SECONDS:
            hint = f"start some with `dask worker {address}`"
            raise WorkersError(f"the cluster at '{address}' has no workers: {hint}")
        room = max(0, _QUEUED * max(1, threads) - len(running))
        running += client.map(_run, list(islice(trials, room)), pure=False)
        if not running:
            return
        done = {future for future in running if future.done()}
        if not done:
            time.sleep(0.02)
        running = [future for future in running if future not in done]
        for future in done:
            try:
                yield future.result(timeout=_CONNECT_SECONDS)
            except TimeoutError:
                running.append(future)  # Its worker went before the result could be fetched.
