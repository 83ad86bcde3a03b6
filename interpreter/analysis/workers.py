"""Plays trials on this machine's cores or on a Dask cluster, and sees that none is lost."""

from __future__ import annotations

import logging
import signal
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from typing import Any

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.analysis.trial import Played, Trial, play
from ruleboard.interpreter.extras import require_extra

_ATTEMPTS = 4
"""How many times running the workers may be lost before a game has finished."""
_CONNECT_SECONDS = 3


class WorkersError(RuleboardError):
    """The workers cannot be reached, or keep being lost."""


def play_all(
    trials: Iterable[Trial], workers: int | None = None, cluster: str | None = None
) -> Generator[Played]:
    """Each trial's result once, in any order. Only a few trials are held at a time."""
    from joblib import Parallel, delayed

    fresh = iter(trials)
    owed: dict[tuple[int, int | None, int], Trial] = {}

    def tasks(again: list[Trial]) -> Iterator[Any]:
        yield from map(delayed(play), again)
        for trial in fresh:
            owed[trial.subject, trial.rung, trial.number] = trial
            yield delayed(play)(trial)

    with _on_cluster(cluster) if cluster is not None else _on_cores() as lost:
        failures = 0
        while True:
            parallel = Parallel(workers or -1, return_as="generator_unordered", batch_size=1)
            try:
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", module="joblib")
                    results = parallel(tasks(list(owed.values())))
                    try:
                        for played in results:
                            del owed[played.subject, played.rung, played.number]
                            failures = 0
                            yield played
                    finally:
                        results.close()
                return
            except lost as error:
                failures += 1
                if failures == _ATTEMPTS:
                    cause = str(error).partition("\n")[0] or type(error).__name__
                    raise WorkersError(f"the workers keep being lost: {cause}") from error


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _on_cores() -> Iterator[tuple[type[BaseException], ...]]:
    from joblib import parallel_config

    with parallel_config("loky", initializer=_leave_interrupts_to_the_parent):
        yield (BrokenExecutor,)


@contextmanager
def _on_cluster(address: str) -> Iterator[tuple[type[BaseException], ...]]:
    require_extra("cluster", "Playing on a cluster")
    from distributed import Client, KilledWorker
    from joblib import parallel_config

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        client = Client(address, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkersError(
            f"cannot reach a Dask scheduler at '{address}': {error}. "
            "Check that `dask scheduler` is running there, and that this is the address it printed"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS * 3)
            with parallel_config("dask", client=client):
                yield (KilledWorker,)
        except TimeoutError as error:
            hint = f"start some with `dask worker {address}`"
            raise WorkersError(f"the cluster at '{address}' has no workers: {hint}") from error
        except ImportError as error:
            raise WorkersError(f"the cluster's workers need Ruleboard too: {error}") from error
        except (OSError, CancelledError) as error:
            raise WorkersError(f"lost touch with the cluster at '{address}'") from error
