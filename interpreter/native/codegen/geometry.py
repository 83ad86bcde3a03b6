"""Machine code for the board's shape: shifts, rays and floods of whole sets."""

from __future__ import annotations

from collections.abc import Mapping

from ruleboard.dsl.core.board import FixedBoard, Way
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.ir import WORD, Val, words

_TABLED_WORDS, _LANES = 4, 4
Directions = Mapping[int, Val]
"""The directions that may be taken, each with a bit that says whether it is."""


def shift(board: FixedBoard, way: Way, direction: int, points: Val) -> Val:
    found, shifts = points.like(0), board.shifts(way, direction)
    if points.type == WORD and points.const is None and len(shifts) > 2 * -(-board.size // 8):
        return _shift_by_bytes(board, way, direction, points)
    for offset, mask in shifts:
        found |= bitsets.slide(points & mask, offset)
    return found


def _shift_by_bytes(board: FixedBoard, way: Way, direction: int, points: Val) -> Val:
    """Where a step has many offsets, as on a graph, it is quicker to look up each byte of a set."""
    found, step = points.like(0), board.steps[way][direction]
    for low in range(0, board.size, 8):
        ends = [0]
        for point in range(low, low + 8):
            ends += [before | (1 << step[point] if point in step else 0) for before in ends]
        found |= points.f.table(ends, 8).at((points >> low & 255) * 8).load()
    return found


def rays(board: FixedBoard, way: Way, directions: Directions, points: Val, through: Val) -> Val:
    found = points.like(0)
    even = [d for d in directions if len(board.shifts(way, d)) == 1]
    together = even if bitsets.length(points) == 1 and len(even) > 2 else []
    for at in range(0, len(together), _LANES):
        lanes = {direction: directions[direction] for direction in together[at : at + _LANES]}
        found |= _fill_together(board, way, lanes, points, through)
    for direction, taken in directions.items():
        if direction not in together:
            found |= _fill(board, way, direction, taken.select(points, 0), through)
    return found


def _rounds(board: FixedBoard, way: Way, direction: int) -> int:
    """How often a fill has to double its reach to cover the longest ray."""
    longest = max(len(list(board.ray(p, way, direction))) for p in board.steps[way][direction])
    return (longest - 1).bit_length()


def _fill_together(
    board: FixedBoard, way: Way, directions: Directions, points: Val, through: Val
) -> Val:
    """`_fill` of a one-word set, with a direction in each lane of a vector. A rotation serves for
    steps both up and down, since the masks clear whatever comes round."""
    f, size = points.f, len(directions)
    offsets, masks = zip(*(board.shifts(way, d)[0] for d in directions), strict=True)

    def turned(vector: Val, power: int) -> Val:
        by = bitsets.lanes(f, [(offset << power) % 64 for offset in offsets])
        return vector.intrinsic("fshl", vector, by)

    front = bitsets.joined([taken.select(points, 0) for taken in directions.values()])
    ends = [m << o if o > 0 else m >> -o for o, m in zip(offsets, masks, strict=True)]
    open_ = bitsets.splat(through, size) & bitsets.lanes(f, ends)
    for power in range(max(_rounds(board, way, direction) for direction in directions)):
        front |= open_ & turned(front, power)
        open_ &= turned(open_, power)
    return bitsets.union(turned(front, 0) & bitsets.lanes(f, ends))


def _fill(board: FixedBoard, way: Way, direction: int, points: Val, through: Val) -> Val:
    f, shifts = points.f, board.shifts(way, direction)
    if len(shifts) == 1 and bitsets.length(points) <= 2:
        # Doubles the distance covered in each round, as in a Kogge-Stone adder.
        ((offset, mask),) = shifts
        open_ = through & bitsets.slide(points.like(mask), offset)
        for power in range(_rounds(board, way, direction)):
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
    """Rays from one point. Where indices only rise or only fall along a ray, the point that blocks
    it is the lowest or the highest, and so needs no walk."""
    found = through.like(0)
    sloping: dict[bool, dict[int, Val]] = {True: {}, False: {}}
    for direction, taken in directions.items():
        signs = {offset > 0 for offset, _ in board.shifts(way, direction)}
        if len(signs) == 1 and bitsets.length(through) <= _TABLED_WORDS:
            sloping[signs.pop()][direction] = taken
        elif signs:
            start = taken.select(bitsets.single(point, through.type), 0)
            found |= _fill(board, way, direction, start, through)
    lanes = max(map(len, sloping.values()))
    if not lanes:
        return found
    reached = [point.f.const(0, words(lanes))] * bitsets.length(through)
    for rising, ways in sloping.items():
        if ways:
            parts = _unblocked(board, way, ways, lanes, rising, point, through)
            reached = [before | part for before, part in zip(reached, parts, strict=True)]
    return found | bitsets.joined([bitsets.union(part) for part in reached])


def _unblocked(
    board: FixedBoard,
    way: Way,
    directions: Directions,
    lanes: int,
    rising: bool,
    point: Val,
    through: Val,
) -> list[Val]:
    """For each word of a set, a vector of that word of the ray in each direction."""
    f, size, type_ = point.f, bitsets.length(through), words(lanes)
    entries: list[int] = []
    for start in range(board.size):
        masks = [sum(1 << p for p in board.ray(start, way, d)) for d in directions]
        masks += [0] * (lanes - len(masks))
        entries += (mask >> 64 * index for index in range(size) for mask in masks)
    row = f.table(entries, 8).at(point * (8 * size * lanes))
    alive = f.const(0, type_)
    for lane, taken in enumerate(directions.values()):
        alive |= taken.select(f.const(2**64 - 1 << 64 * lane, type_), 0)
    parts = {}
    for index in range(size)[:: 1 if rising else -1]:
        ray = row.at(8 * index * lanes).load(type_)
        blockers = ray & bitsets.splat(bitsets.word(~through, index), lanes)
        if rising:
            lit = blockers ^ blockers - bitsets.lanes(f, [1] * lanes)
        else:
            shadow = blockers >> bitsets.lanes(f, [1] * lanes)
            for power in range(6):
                shadow |= shadow >> bitsets.lanes(f, [1 << power] * lanes)
            lit = ~shadow
        parts[index] = ray & lit & alive
        alive &= bitsets.where_zero(blockers)
    return [parts[index] for index in range(size)]
