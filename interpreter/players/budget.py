"""How long a search may go on."""

from __future__ import annotations

import math
import time


class SearchBudget:
    """Simulations, effort and seconds, whichever runs out first.

    Effort stands for the engine's time, but is the same on every machine: one for a move made,
    and a little for each move listed.
    """

    def __init__(
        self, simulations: float = math.inf, effort: float = math.inf, seconds: float = math.inf
    ) -> None:
        self.simulations, self.effort = simulations, effort
        self._deadline = time.perf_counter() + seconds

    @property
    def seconds(self) -> float:
        return max(0.0, self._deadline - time.perf_counter())

    @property
    def late(self) -> bool:
        return time.perf_counter() >= self._deadline

    @property
    def spent(self) -> bool:
        return self.simulations < 1 or self.effort <= 0 or self.late

    def loan(self, parts: int) -> SearchBudget:
        """One of so many equal parts, for other work than simulations. Only its time is lost."""
        return SearchBudget(self.simulations / parts, self.effort / parts, self.seconds / parts)

    def share(self, parts: int) -> SearchBudget:
        """Takes out the first of so many equal parts."""
        part = SearchBudget(self.simulations, self.effort, self.seconds / parts)
        if math.isfinite(self.simulations):
            part.simulations = math.ceil(self.simulations / parts)
            self.simulations -= part.simulations
        if math.isfinite(self.effort):
            part.effort = self.effort / parts
            self.effort -= part.effort
        return part
