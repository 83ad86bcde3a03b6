"""`leaps` and `rides`: moves by an offset, such as two squares one way and one to the side.

Both come down to tables of where each point lands, so gaps and seams in a board need no more
thought, and the back ends no new node.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import VECTORS, FixedBoard, Lattice, Way
from ruleboard.dsl.core.types import POINT, POINTS, SetOf, Type, Value, members
from ruleboard.dsl.errors import Span, fault
from ruleboard.dsl.lower import build, convert
from ruleboard.dsl.lower.context import Context, Scope, Term
from ruleboard.dsl.lower.registry import builtin
from ruleboard.dsl.lower.terms import named_arguments, term, typed, whole_number

Offset = tuple[int, int]


def _offsets(lattice: Lattice, ahead: int, aside: int) -> Iterator[tuple[int, Offset]]:
    """Each offset, with the direction that it sets out in. Aside is toward the next side of a cell:
    a right angle on squares, and 60 degrees on hexagons."""
    ring = [
        (direction, vector)
        for direction, vector in enumerate(lattice.vectors)
        if vector and not (lattice.square and all(vector))
    ]
    for at, (direction, (dx, dy)) in enumerate(ring):
        for _, (sx, sy) in (ring[at - 1], ring[(at + 1) % len(ring)]):
            yield direction, (dx * ahead + sx * aside, dy * ahead + sy * aside)


def _leap(game: Context, start: x.Expr, offsets: Sequence[Offset], span: Span) -> x.Expr:
    """Where a point, or any of a set, lands by one of the offsets."""
    board = game.board
    if not isinstance(board, FixedBoard):
        return build.share(
            game,
            start,
            lambda it: build.combine(game, "|", [_shifted(game, it, o) for o in offsets]),
        )

    def entries() -> dict[tuple[int, ...], Value]:
        game.spend(len(board.names) // 8, span)
        return {
            (cell,): sum({1 << to for o in offsets if (to := board.leap(cell, *o)) is not None})
            for cell in members(board.layers["cells"])
        }

    def landings(point: x.Expr) -> x.Expr:
        return build.lookup(game, f"leaps {offsets}", POINTS, [point], entries)

    return landings(start) if start.type == POINT else build.union(game, start, landings)


def _shifted(game: Context, start: x.Expr, offset: Offset) -> x.Expr:
    """On an open grid nothing lies in the way, so a leap is so many steps."""
    found = start if start.type == POINTS else x.Gather(POINTS, (start,))
    across, up = offset
    while across or up:
        step = (across > 0) - (across < 0), (up > 0) - (up < 0)
        way = x.Const(SetOf(game.board.directions), 1 << VECTORS.index(step))
        found, across, up = x.Shift(POINTS, Way.GRID, found, way), across - step[0], up - step[1]
    return found


def _longest(board: FixedBoard, offset: Offset) -> int:
    """The most leaps that can be made in a row, until they leave the board or come round again."""
    longest, done = 0, set[int]()
    cells = list(members(board.layers["cells"]))
    # Runs are followed from their first cells. What is left after those lies on rings.
    for start in sorted(cells, key=lambda c: board.leap(c, -offset[0], -offset[1]) is not None):
        count, here = 0, None if start in done else start
        while here is not None and here not in done:
            done.add(here)
            here = board.leap(here, *offset)
            count += here is not None
        longest = max(longest, count)
    return longest


def _ride(game: Context, start: x.Expr, offset: Offset, through: x.Expr, span: Span) -> x.Expr:
    assert isinstance(game.board, FixedBoard)
    leaps = _longest(game.board, offset)
    if leaps > limits.DIRECTIONS:
        message = f"this ride passes the limit of {limits.DIRECTIONS} leaps in a row"
        raise fault(message, span, "use 'sight' for a ride from one square to the next", "limit")
    game.spend(6 * leaps, span)

    def onward(front: x.Expr, left: int) -> x.Expr:
        def rest(landed: x.Expr) -> x.Expr:
            clear = build.combine(game, "&", [landed, through])
            return build.combine(game, "|", [landed, onward(clear, left - 1)])

        landed = _leap(game, front, [offset], span)
        return build.share(game, landed, rest) if left > 1 else landed

    return onward(start, leaps)


@builtin(
    "leaps(points, ahead, aside, directions?)",
    "point",
    "a point a leap of {ahead} and {aside} from {points}",
)
@builtin(
    "rides(points, ahead, aside, directions?, through?)",
    "point",
    "a point on a clear line of leaps of {ahead} and {aside} from {points}",
)
def _leaps(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, board, given = scope.game, scope.game.board, named_arguments(call)
    riding = call.name.key == "rides"
    if not board.lattice.regular or (riding and not isinstance(board, FixedBoard)):
        need = "a grid with edges" if riding else "a grid"
        hint_ = "go along lines with 'straight' or 'rays'"
        raise fault(f"'{call.name.key}' needs {need}", call.span, hint_, "type")
    ahead, aside = (
        whole_number(scope, given[key], 0, limits.DIRECTIONS, "this part of a leap")
        for key in ("ahead", "aside")
    )
    if not ahead + aside:
        raise fault("a leap of 0 and 0 goes nowhere", call.span, "make one of them 1 or more")
    found = term(scope, given["points"], POINTS)
    start = convert.convert(game, found, POINT)
    start = start or convert.demand(game, found, POINTS, given["points"].span)
    ways: x.Expr = build.everything(board.directions)
    if "directions" in given:
        ways = typed(scope, given["directions"], ways.type)
    through = build.combine(game, "-", [game.names.given["board"], x.Occupied(POINTS)])
    if "through" in given:
        through = typed(scope, given["through"], POINTS)
    nowhere = build.constant(game, POINTS, 0)

    def reached(start: x.Expr, ways: x.Expr, through: x.Expr) -> x.Expr:
        # Offsets that are taken under the same condition share one table.
        groups: dict[x.Expr, list[Offset]] = {}
        for direction, offset in _offsets(board.lattice, ahead, aside):
            taken = build.member(game, x.Const(board.directions, direction), ways)
            groups.setdefault(taken, []).append(offset)
        parts = []
        for taken, listed in groups.items():
            offsets = sorted(set(listed))
            if riding:
                each = [_ride(game, start, offset, through, call.span) for offset in offsets]
            else:
                each = [_leap(game, start, offsets, call.span)]
            parts.append(build.choose(taken, build.combine(game, "|", each), nowhere))
        return build.combine(game, "|", parts)

    return _shared(game, [start, ways, through if riding else nowhere], reached)


def _shared(game: Context, values: Sequence[x.Expr], use: Callable[..., x.Expr]) -> x.Expr:
    """`build.share`, for several values."""
    if not values:
        return use()
    return build.share(game, values[0], lambda it: _shared(game, values[1:], partial(use, it)))
