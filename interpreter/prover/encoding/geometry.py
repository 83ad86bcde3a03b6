"""Shifts, rays and floods over sets of points that depend on unknowns."""

from __future__ import annotations

import heapq
from collections.abc import Iterable

from ruleboard.dsl.core.board import FixedBoard, Way
from ruleboard.interpreter.prover.encoding.values import Options, Values, options
from ruleboard.interpreter.prover.solving.terms import FALSE


def shift(values: Values, board: FixedBoard, way: Way, points: Options, ways: Options) -> Options:
    both = values.both
    return values.gather(
        (step[point], both(allowed, literal))
        for direction, allowed in ways.items()
        for step in [board.steps[way][direction]]
        for point, literal in points.items()
        if point in step
    )


def rays(
    values: Values, board: FixedBoard, way: Way, points: Options, ways: Options, through: Options
) -> Options:
    found: list[tuple[int, Options]] = []
    for direction, allowed in ways.items():
        step = board.steps[way][direction]
        met: dict[int, int] = {}
        ends = set(step.values())
        for first in sorted(step, key=lambda point: point in ends):
            if first in met:
                continue
            line = [first, *board.ray(first, way, direction)]
            # A ring is gone round twice, so that every point of it can reach every other.
            line = [*line, *line] if first in ends else line
            going = FALSE
            for point in line:
                met[point] = going
                passing = values.both(going, through.get(point, FALSE))
                going = values.either(points.get(point, FALSE), passing)
        found.append((allowed, options(met.items())))
    return values.select(found)


def spread(
    values: Values,
    board: FixedBoard,
    way: Way,
    start: Options,
    gates: Iterable[tuple[int, Options]],
) -> Options:
    """Solves "reached = start, or one open step from reached" by eliminating points one at a time,
    those with the fewest links first. That takes far fewer terms than a round for each point."""
    into: dict[int, dict[int, int]] = {point: {} for point in board.names}
    onto: dict[int, dict[int, int]] = {point: {} for point in board.names}

    def link(source: int, target: int | None, literal: int) -> None:
        if target is not None and target != source and literal != FALSE:
            literal = values.either(literal, onto[source].get(target, FALSE))
            onto[source][target] = into[target][source] = literal

    for direction, open_ in gates:
        for point, literal in open_.items():
            link(point, board.step(point, way, direction), literal)
    reached = {point: start.get(point, FALSE) for point in board.names}
    order: dict[int, None] = {}
    queue = sorted((len(into[point]) * len(onto[point]), point) for point in reached)
    while queue:
        cost, point = heapq.heappop(queue)
        if (now := len(into[point]) * len(onto[point])) > cost:
            heapq.heappush(queue, (now, point))
            continue
        order[point] = None
        for source in into[point]:
            del onto[source][point]
        for target, leaving in onto[point].items():
            del into[target][point]
            reached[target] = values.either(reached[target], values.both(reached[point], leaving))
            for source, entering in into[point].items():
                link(source, target, values.both(entering, leaving))
    for point in reversed(order):
        entries = (values.both(reached[source], lit) for source, lit in into[point].items())
        reached[point] = values.any([reached[point], *entries])
    return options(reached.items())
