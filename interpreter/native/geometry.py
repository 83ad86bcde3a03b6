"""Machine code for the board's shape: shifts, rays and floods of whole sets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ruleboard.dsl.core.board import FixedBoard, Way
from ruleboard.dsl.core.types import members
from ruleboard.interpreter.native import bitsets
from ruleboard.interpreter.native.ir import Val, bits

Directions = Mapping[int, Val]
"""The directions that may be taken, each with a bit that says whether it is."""


def shift(board: FixedBoard, way: Way, direction: int, points: Val) -> Val:
    found = points.like(0)
    for offset, mask in board.shifts(way, direction):
        found |= bitsets.slide(points & mask, offset)
    return found


def rays(board: FixedBoard, way: Way, directions: Directions, points: Val, through: Val) -> Val:
    found = points.like(0)
    for direction, taken in directions.items():
        found |= _fill(board, way, direction, taken.pick(points, 0), through)
    return found


def _fill(board: FixedBoard, way: Way, direction: int, points: Val, through: Val) -> Val:
    f, shifts = points.f, board.shifts(way, direction)
    if len(shifts) == 1 and bitsets.length(points) <= 2:
        # Doubles the distance covered in each round, as in a Kogge-Stone adder.
        ((offset, mask),) = shifts
        longest = max(len(list(board.ray(point, way, direction))) for point in members(mask))
        open_ = through & bitsets.slide(points.like(mask), offset)
        for power in range((longest - 1).bit_length()):
            points |= open_ & bitsets.slide(points, offset << power)
            open_ &= bitsets.slide(open_, offset << power)
        return shift(board, way, direction, points)
    front, seen = f.cell(points), f.cell(points.like(0))
    with f.loop() as done:
        new = shift(board, way, direction, front.get()) & ~seen.get()
        f.jump_if(~bitsets.some(new), done)
        seen.set(seen.get() | new)
        front.set(new & through)
    return seen.get()


def rays_from(board: FixedBoard, way: Way, directions: Directions, point: Val, through: Val) -> Val:
    """Rays from one point. Where indices rise or fall along a ray, the first point that blocks it
    is the lowest or highest, and so needs no walk."""
    f, type_ = point.f, through.type
    size, found = bitsets.length(through), through.like(0)
    number = f"i{bits(type_)}"
    blocked, sum_ = (~through).cast("bitcast", number), f.const(0, number)
    for direction, taken in directions.items():
        signs = {offset > 0 for offset, _ in board.shifts(way, direction)}
        if len(signs) != 1 or size > 2:
            start = taken.pick(bitsets.single(point, type_), 0)
            found |= _fill(board, way, direction, start, through)
            continue
        masks = [sum(1 << p for p in board.ray(n, way, direction)) for n in range(board.size)]
        table = f.table(masks, 8 * size)
        ray = table.at(point * (8 * size)).load(number)
        blockers = ray & blocked
        if signs == {True}:
            reached = ray & (blockers ^ blockers - 1)
        else:
            highest = (blockers | 1).intrinsic("ctlz", f.const(1, "i1")).to("i64") ^ 64 * size - 1
            reached = ray ^ table.at(highest * (8 * size)).load(number)
        sum_ |= taken.pick(reached, 0)
    return found | sum_.cast("bitcast", type_)


def spread(board: FixedBoard, way: Way, start: Val, gates: Sequence[tuple[int, Val]]) -> Val:
    f = start.f
    moves = [
        (offset, open_ & mask)
        for direction, open_ in gates
        for offset, mask in board.shifts(way, direction)
    ]
    found = f.cell(start)
    with f.loop() as done:
        before = after = found.get()
        for offset, open_ in moves:
            # A short set is quickest with every shift at once; a long one, with the fewest rounds.
            after |= bitsets.slide(
                (before if bitsets.length(start) <= 2 else after) & open_, offset
            )
        found.set(after)
        f.jump_if(~bitsets.some(after ^ before), done)
    return found.get()
