"""Runs a plan, and gives the report as plain data."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import closing
from itertools import chain

from ruleboard.interpreter.playtest.findings import findings
from ruleboard.interpreter.playtest.plan import Plan
from ruleboard.interpreter.playtest.proving import SolvingResult
from ruleboard.interpreter.playtest.ranking import ranking
from ruleboard.interpreter.playtest.tally import Json, Totals
from ruleboard.interpreter.playtest.workers import Task, WorkersError, on_cluster, on_cores

INTERRUPTED, OUT_OF_TIME = "interrupted", "out of time"


def playtest(
    plan: Plan,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    seconds: float | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Json:
    """If the run is cut short, the report covers the games that finished and `stopped` says why."""
    tallies = [Totals(plan, subject) for subject in plan.subjects]
    deadline, done, stopped = time.monotonic() + (seconds or math.inf), 0, None
    trials = chain[Task](plan.attempts(seconds), plan.trials())
    results = on_cores(trials, workers) if cluster is None else on_cluster(trials, cluster)
    try:
        with closing(results):
            for played in results:
                if isinstance(played, SolvingResult):
                    tallies[played.subject].solved = played
                    continue
                tallies[played.subject].add(played)
                done += 1
                progress()
                if time.monotonic() > deadline and done < plan.size:
                    stopped = OUT_OF_TIME
                    break
    except KeyboardInterrupt:
        stopped = INTERRUPTED
    except WorkersError as error:
        if not done:
            raise
        stopped = str(error)
    subjects = [tally.summary() for tally in tallies]
    ranked = ranking(subjects) if plan.ranks else []
    return {
        "seed": plan.seed,
        "simulations": plan.simulations,
        "move_limit": plan.move_limit,
        "planned": plan.size,
        "played": done,
        "stopped": stopped,
        "subjects": subjects,
        "ranking": ranked,
        "findings": findings(subjects, plan.move_limit, ranked),
    }
