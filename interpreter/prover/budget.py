"""The limits on one call to the prover, and its cancellation."""

from __future__ import annotations

import math
import time

from ruleboard.interpreter.prover.results import ProofCancelled, Undecided


class Budget:
    """Every long loop calls `check`, which raises once the call should stop."""

    def __init__(self) -> None:
        self.deadline = math.inf
        self.cancelled = False

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    def check(self) -> None:
        if self.cancelled:
            raise ProofCancelled("the proof was cancelled")
        if self.left < 0:
            raise Undecided("the prover ran out of time")
