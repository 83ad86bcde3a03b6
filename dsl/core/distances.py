"""Distances along a board's lines, found by searches that go only as far as they are asked to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

_MOST_KEPT = 1_000_000
_Search = tuple[dict[int, int], list[int]]
"""The distance to each point found so far, and the furthest of those points."""


class Distances:
    """Every line runs both ways, so a search from either end will do. A rule mostly measures many
    points from one, and that is the end to search from, whichever way round it is written."""

    def __init__(self, steps: Sequence[Mapping[int, int]]) -> None:
        self._steps = [step for step in steps if step]
        self._searches: dict[int, _Search] = {}
        self._last: tuple[int, ...] = ()
        self.visited = 0
        """How many points the searches that are kept have found."""

    def between(self, start: int, end: int) -> int | None:
        searches, last, self._last = self._searches, self._last, (start, end)
        for one, other in ((start, end), (end, start)):
            if one in searches and (known := searches[one][0].get(other)) is not None:
                return known
        if end in last and start not in last:
            start, end = end, start
        if self.visited > _MOST_KEPT:
            searches.clear()
            self.visited = 0
        found, front = searches.get(start) or ({start: 0}, [start])
        if front and end not in found:
            # Threads share a board, so a search that is kept is never changed.
            before, found = len(found), dict(found)
            # Going at least twice as far each time pays for the copy.
            while front and (end not in found or len(found) < 2 * before):
                front = self._beyond(front, found)
            searches[start] = found, front
            self.visited += len(found) - before
        return found.get(end)

    def _beyond(self, front: list[int], found: dict[int, int]) -> list[int]:
        further, distance = [], found[front[0]] + 1
        for step in self._steps:
            for point in front:
                if (near := step.get(point)) is not None and near not in found:
                    found[near] = distance
                    further.append(near)
        return further
