"""Machine code for floods, and for asking whether a group of points touches a fixed region."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, Way, opposite
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.ir import Lvalue, Val, bits

Moves = Sequence[tuple[int, Val]]
"""Offsets, each with the points that may be reached by it."""


def _ends(board: FixedBoard, way: Way, gate: x.Gate) -> x.Expr | None:
    """The set that a gate's steps must end on, if that is all that it asks."""
    back = opposite(gate.direction)
    match gate.open:
        case x.Shift(points=ends, directions=x.Const(value=ways)) if ways == 1 << back:
            returns = {end: start for start, end in board.steps[gate.open.way][back].items()}
            if returns == board.steps[way][gate.direction] and gate.open.way is way:
                return ends
    return None


def moves(board: FixedBoard, node: x.Spread, value: Callable[[x.Expr], Val]) -> Moves:
    found = []
    for gate in node.gates:
        ends = _ends(board, node.way, gate)
        points = value(ends or gate.open)
        for offset, mask in board.shifts(node.way, gate.direction):
            if ends:
                found.append((offset, points & bitsets.slide(points.like(mask), offset)))
            else:
                found.append((offset, bitsets.slide(points & mask, offset)))
    return found


def medium(board: FixedBoard, node: x.Spread) -> x.Expr | None:
    """The set within which a flood starts and stays, if each of its steps can be taken back."""
    directions = {gate.direction for gate in node.gates}
    ends = {_ends(board, node.way, gate) for gate in node.gates}
    if len(ends) != 1 or directions != set(map(opposite, directions)):
        return None
    within = ends.pop()
    return within if within and set(factors(within)) <= set(factors(node.start)) else None


def factors(node: x.Expr) -> tuple[x.Expr, ...]:
    return node.operands if isinstance(node, x.Combine) and node.op == "&" else (node,)


def flood(start: Val, steps: Moves, *, far: bool = True) -> Val:
    f, short = start.f, bitsets.length(start) <= 2

    def grow(found: Val) -> Val:
        # A short set is quickest with every shift at once; a long one, with the fewest rounds.
        before = found
        for offset, ends in steps:
            found |= bitsets.slide(before if short else found, offset) & ends
        return found

    found = f.cell(start)
    with f.loop() as done:
        # Two rounds to a test make its outcome easier to predict.
        before = grow(found.get()) if short and far else found.get()
        found.set(grow(before))
        f.jump_if(~bitsets.some(found.get() ^ before), done)
    return found.get()


def resumed(memo: Val, region: Val, within: Val, steps: Moves) -> Val:
    """The points of `within` that are joined to a region, which must be the same at every call.

    `memo` holds the last `within` and the last answer. If `within` has only grown since then, so
    has the answer, and the flood goes on from there.
    """
    earlier, answer = (Lvalue(memo.at(n * bits(within.type) // 8), within.type) for n in range(2))
    known = bitsets.some(earlier.get() & ~within).select(0, answer.get())
    found = flood(known | region & within, steps, far=False)
    earlier.set(within)
    answer.set(found)
    return found
