"""The unknowns that stand for any position and any move."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruleboard.dsl import limits
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Game, Variable
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import Bool, Enum, Int, Point, SetOf, Type, Value, members
from ruleboard.interpreter.prover.encoding.pieces import (
    NO_PIECE,
    PRESENT,
    Lazy,
    PieceOps,
    PieceTerm,
    Stack,
)
from ruleboard.interpreter.prover.encoding.position import Heap, Placement, Store, is_piece_type
from ruleboard.interpreter.prover.encoding.values import (
    Number,
    Options,
    Values,
    exactly,
    options,
    total,
)
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE, Role

MOST_COPIES = 64 * (limits.STEPS + 1)
"""No pile holds more copies of a piece: adding one costs the engine a step for every 64 there."""
_SAMPLED_COPIES = 16
"""Sampling leaves all but this many binary digits of a pile's count at zero."""
_FEW_VALUES = 24


class Unknowns:
    """Makes each unknown once, so that every lowering of the same equipment shares them."""

    def __init__(self, values: Values, game: Game) -> None:
        if not isinstance(game.board, FixedBoard):
            raise Undecided("the prover cannot reason about a board without edges", game.span)
        self.values, self.board, self.piles = values, game.board, len(game.piles)
        self.points = tuple(members(self.board.points))
        self.box = PieceOps(values, game.pieces, game.height)
        self.box.check_products()
        self.placements: Lazy[int, Placement] = Lazy(lambda _: self._placement())
        """Independent arrangements: 0 is the position in question, 1 its past or a rival."""
        self._named: dict[object, Any] = {}

    def universe(self, type_: Int | Enum | Point) -> Sequence[int]:
        if isinstance(type_, Int):
            return range(type_.low, type_.high + 1)
        return self.points if isinstance(type_, Point) else range(len(type_.labels))

    def constant(self, type_: Type, value: Value) -> Any:
        if isinstance(type_, Bool):
            return TRUE if value else FALSE
        if isinstance(type_, SetOf):
            return Options(dict.fromkeys(members(value or 0), TRUE))
        return self.single(type_, exactly(value))

    def single(self, type_: Type, cases: Options) -> Any:
        """A single value given case by case, in the form that its type has."""
        return self.box.token(cases) if is_piece_type(self.box, type_) else cases

    def one_of(self, cases: Sequence[int | None], role: Role, parent: int = TRUE) -> Options:
        """Exactly one of the cases if `parent` holds; the first when no unknown is true."""
        unknowns = self.values.group(len(cases) - 1, role, parent=parent)
        first = self.values.both(parent, -self.values.any(unknowns))
        return self.values.gather(zip(cases, (first, *unknowns), strict=False))

    def _number(self, low: int, high: int, nullable: bool = False, sampled: int = 64) -> Number:
        parts, left = [(TRUE, low)], high - low
        while left > 0:
            weight = min(1 << len(parts) - 1, left)
            rank = len(parts) - 1 if len(parts) <= sampled else high
            parts.append((self.values.group(1, "digit", rank)[0], weight))
            left -= weight
        return total(parts, self.values.group(1, "value")[0] if nullable else TRUE)

    def _any(self, type_: Type, role: Role, nullable: bool) -> Any:
        if isinstance(type_, Bool):
            return self.values.group(1, role)[0]
        if isinstance(type_, SetOf):
            cases = self.universe(type_.member)
            if isinstance(cases, range):
                cases = range(max(0, cases.start), min(cases.stop, limits.SET_MEMBERS))
            return options((case, self.values.group(1, role)[0]) for case in cases)
        if isinstance(type_, Int) and type_.high - type_.low > _FEW_VALUES:
            return self._number(type_.low, type_.high, nullable)
        # A witness takes the first case where it can: an unset variable, but a real player.
        blank, others = [None] * nullable, self.universe(type_)
        listed = [*others, *blank] if role == "mover" else [*blank, *others]
        return self.single(type_, self.one_of(listed, role))

    def value(self, name: object, type_: Type, role: Role, nullable: bool = False) -> Any:
        """Any value of a type: the same unknowns for the same name."""
        key = (name, type_, nullable)
        if key not in self._named:
            self._named[key] = self._any(type_, role, nullable)
        return self._named[key]

    def choices(self, types: Sequence[Type], copy: object, nullable: bool = False) -> list[Any]:
        """Any values for some choices. Actions share them, in order within each type."""
        return [
            self.value((copy, types[:n].count(type_)), type_, "choice", nullable)
            for n, type_ in enumerate(types)
        ]

    def store(self, name: object, variable: Variable, nullable: bool) -> Store:
        key = (name, variable, nullable)
        if key not in self._named:
            self._named[key] = Lazy(lambda _: self._any(variable.type, "value", nullable))
        store: Store = self._named[key]
        return store

    def fixed_store(self, value: Any) -> Store:
        """A variable without keys that has this value."""
        store: Store = self._named.setdefault(("fixed", value), Lazy(lambda _: value))
        return store

    def _cell(self, point: int, depth: int, above: int) -> PieceTerm:
        box, values = self.box, self.values
        unknowns = values.group(len(box.domains), "buried" if depth else "top", depth, above)
        kinds = Options(enumerate(unknowns))
        present = values.any(unknowns)
        values.homes.update(dict.fromkeys((*unknowns, abs(present)), (point,)))

        def find(field: int) -> Options:
            if field in (KIND, PRESENT):
                return kinds if field == KIND else options([(1, present)])
            alike: dict[tuple[int | None, ...], list[int]] = {}
            for kind, domains in enumerate(box.domains):
                cases = tuple(domains[field])
                if not isinstance(box.pieces.fields[field].type, Bool):
                    cases = tuple(sorted(cases, key=lambda case: case is None))
                alike.setdefault(cases, []).append(kinds[kind])
            return values.gather(
                pair
                for cases, literals in alike.items()
                for pair in self.one_of(cases, "detail", values.any(literals)).items()
            )

        return PieceTerm(find)

    def _stack(self, point: int) -> Stack:
        def find(depth: int) -> PieceTerm:
            if depth >= self.box.height:
                return NO_PIECE
            return self._cell(point, depth, stack[depth - 1].present if depth else TRUE)

        stack: Stack = Lazy(find)
        return stack

    def _heap(self) -> Heap:
        def find(piece: int) -> Number:
            supply = self.box.pieces.kinds[self.box.pieces.values[piece][KIND] or 0].supply
            return self._number(
                0, MOST_COPIES if supply is None else supply, False, _SAMPLED_COPIES
            )

        return Lazy(find)

    def _placement(self) -> Placement:
        pieces = self.box.pieces
        stacks = {point: self._stack(point) for point in self.points}
        heaps = tuple(self._heap() for _ in range(self.piles))
        depths = range(self.box.height)
        laid: Lazy[int, Number] = Lazy(
            lambda kind: total(
                (s[depth][KIND][kind], 1) for depth in depths for s in stacks.values()
            )
        )
        for number, kind in enumerate(pieces.kinds):
            if kind.supply is not None:
                weights = dict(laid[number].weights)
                for piece, row in enumerate(pieces.values):
                    for heap in heaps if row[KIND] == number else ():
                        weights.update(heap[piece].weights)
                self.values.caps.append((weights, kind.supply))
        return Placement(self.box, stacks, heaps, laid)
