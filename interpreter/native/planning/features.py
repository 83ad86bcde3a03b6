"""What can be measured of a position of two players, as far as the rules suggest it might matter.

Nothing here says what is good. Each feature is worked out for both seats, and what the difference
is worth is learnt.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, Way, opposite
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import BOOL, POINTS, Int, SetOf
from ruleboard.dsl.core.walk import substitute
from ruleboard.interpreter.native.planning.symmetry import centred

Terms = tuple[tuple[int, x.Expr], ...]
"""Numbers to add up, each with a multiplier. A set stands for how many members it has."""
Aspect = Literal["stated", "number", "count", "centre", "row", "column", "band", "contact"]
TOP_GRADE = 7
_MOST_KINDS, _MOST_NUMBERS = 8, 8


@frozen
class Feature:
    aspect: Aspect
    seats: tuple[Terms, ...]
    kind: int | None = None
    """The kind of piece that it is about, if only one."""
    late: bool = False
    """Whether it counts for more as the board empties."""


def features(game: Game) -> list[Feature]:
    seats = [x.Const(game.players, seat) for seat in range(2)]
    if stated := game.advantage:
        own = (substitute(stated, {x.Mover(game.players): seat}) for seat in seats)
        return [Feature("stated", tuple(((1, each),) for each in own))]
    numbers = [
        Feature("number", tuple(((1, x.Read(variable.type, index, (seat,))),) for seat in seats))
        for index, variable in enumerate(game.variables)
        if variable.keys == (game.players,) and isinstance(variable.type, Int)
    ]
    return [*numbers[:_MOST_NUMBERS], *_of_pieces(game, seats)]


def _both(a: x.Expr, b: x.Expr) -> x.Expr:
    return x.Combine(POINTS, "&", (a, b))


def _without(a: x.Expr, b: x.Expr) -> x.Expr:
    return x.Combine(POINTS, "-", (a, b))


def _of_pieces(game: Game, seats: list[x.Const]) -> Iterator[Feature]:
    board, pieces = game.board, game.pieces
    assert isinstance(board, FixedBoard)
    kinds = [n for n, kind in enumerate(pieces.kinds) if OWNER in kind.fields]
    if not kinds or not board.points:
        return
    owned = [x.Having(POINTS, OWNER, seat) for seat in seats]

    def counted(aspect: Aspect, where: list[x.Expr], kind: int | None = None) -> Feature:
        return Feature(
            aspect, tuple(((1, _both(*p)),) for p in zip(owned, where, strict=True)), kind
        )

    yield Feature("count", tuple(((1, own),) for own in owned), late=True)
    for both in zip(*(_formation(board, owned, seat) for seat in range(2)), strict=True):
        if any(both):
            yield Feature("contact", both)
    for index, field in enumerate(pieces.fields):
        if field.type == BOOL:
            yield counted("number", [x.Having(POINTS, index, x.Const(BOOL, True))] * 2)
    grades = list(_grades(board))
    for number, kind in enumerate(kinds):
        these = x.Having(POINTS, KIND, x.Const(pieces.fields[KIND].type, kind))
        yield counted("count", [these] * 2, kind)
        for aspect, late, by_seat in grades if number < _MOST_KINDS else ():
            terms = (_graded(_both(own, these), g) for own, g in zip(owned, by_seat, strict=True))
            yield Feature(aspect, tuple(terms), kind, late)


def _formation(board: FixedBoard, owned: Sequence[x.Expr], seat: int) -> Iterator[Terms]:
    """How a seat's pieces stand toward one another, and the room that they have. It stands in for
    a count of their moves, which would cost several times as much as all the rest."""
    own, empty = owned[seat], _without(x.Const(POINTS, board.points), x.Occupied(POINTS))
    rises = {
        way: (vector[1] > 0) - (vector[1] < 0)
        for way, vector in enumerate(board.lattice.vectors)
        if vector and board.shifts(Way.LINE, way)
    }
    forward, level, back = (
        [way for way in rises if rises[way] == rise * (-1) ** seat] for rise in (1, 0, -1)
    )

    def step(points: x.Expr, ways: Iterable[int]) -> x.Expr:
        mask = sum(1 << way for way in ways)
        return x.Shift(POINTS, Way.LINE, points, x.Const(SetOf(board.directions), mask))

    every = range(len(board.directions.labels))
    yield ((1, _both(own, step(own, every))),)
    for ways in (forward, level, back):
        yield tuple((1, _both(step(own, [way]), empty)) for way in ways)
    axes = (way for way in rises if way < opposite(way))
    yield tuple((1, _both(own, _both(step(own, [w]), step(own, [opposite(w)])))) for w in axes)
    uncontested = _without(empty, step(owned[1 - seat], every))
    yield ((1, _both(step(own, forward), uncontested)),) * bool(forward)


def _graded(points: x.Expr, grades: Mapping[int, int]) -> Terms:
    """The sum of the points' grades, as one count for each bit that a grade can have."""
    masks = {bit: sum(1 << p for p, grade in grades.items() if grade & bit) for bit in (1, 2, 4)}
    return tuple((bit, _both(points, x.Const(POINTS, mask))) for bit, mask in masks.items() if mask)


def _scaled(values: Mapping[int, float]) -> dict[int, int]:
    low, span = min(values.values()), max(values.values()) - min(values.values())
    return {p: round(TOP_GRADE * (v - low) / span) if span else 0 for p, v in values.items()}


def _grades(board: FixedBoard) -> Iterator[tuple[Aspect, bool, list[dict[int, int]]]]:
    """Ways to grade the points, for each seat. The second sits across the board from the first."""
    spots = centred(board)
    centre = _scaled({point: -abs(at) for point, at in spots.items()})
    rows = [_scaled({point: at.imag * side for point, at in spots.items()}) for side in (1, -1)]
    columns = [_scaled({point: at.real * side for point, at in spots.items()}) for side in (1, -1)]
    yield "centre", False, [centre, centre]
    yield "centre", True, [centre, centre]
    yield "row", False, rows
    yield "row", True, rows
    yield "column", False, columns
    levels = sorted(set(rows[0].values()))
    for level in sorted({*levels[:2], *levels[-2:]}):
        yield "band", False, [{p: grade == level for p, grade in own.items()} for own in rows]
