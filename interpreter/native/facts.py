"""What can be known of an expression before the game is played."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.types import Bool, Enum, Int, Point, SetOf, Type, Value, members
from ruleboard.dsl.core.walk import POSITIONAL, Node, children
from ruleboard.interpreter.native.errors import Allowance

MOVER = -1
"""The slot that stands for the mover among an expression's free locals."""
_TABLE_WORK = 150_000
"""The most nodes that may be visited to fill one table."""
_STATIC_STEPS = 1_500_000
_MOST_WORK = 3_000_000
_COSTLY = (x.Filter, x.Fold, x.Spread, x.Rays, x.Can)


@frozen
class Slide(x.Expr):
    """A set with `offset` added to each member. It may hold numbers that are not points."""

    set: x.Expr
    offset: int


@frozen
class Traits:
    free: Mapping[int, x.Expr]
    """The free locals, and the mover, by slot."""
    kinds: frozenset[type]
    size: int

    @property
    def static(self) -> bool:
        """Whether the value follows from the free locals and the mover alone."""
        return self.kinds.intersection(POSITIONAL) <= {x.Mover}

    @property
    def by_mover(self) -> bool:
        """Whether the value follows from the mover alone."""
        return self.static and set(self.free) <= {MOVER}

    @property
    def costly(self) -> bool:
        return not self.static and not self.kinds.isdisjoint(_COSTLY)


class _Static(Static):
    def _of(self, node: x.Expr) -> Any:
        if isinstance(node, x.Const):
            return node.value
        if isinstance(node, x.Mover):
            return self._bound[MOVER]
        if isinstance(node, Slide):
            found = self._of(node.set)
            return found << node.offset if node.offset > 0 else found >> -node.offset
        return super()._of(node)


class Facts:
    def __init__(self, game: Game) -> None:
        assert isinstance(game.board, FixedBoard)
        self.game, self.board = game, game.board
        self.static = _Static(game.board, game.pieces, _STATIC_STEPS)
        self.allowance = Allowance(_MOST_WORK)
        """Spent on each node that is studied, by its size, and on each entry of a table."""
        self._known: dict[int, tuple[Node, Traits]] = {}

    def of(self, node: Node) -> Traits:
        if id(node) not in self._known:
            free: dict[int, x.Expr] = {}
            kinds, size = {type(node)}, 1
            if isinstance(node, x.Local | x.Mover):
                free[slot(node)] = node
            for inner in map(self.of, children(node)):
                free.update(inner.free)
                kinds |= inner.kinds
                size += inner.size
            if (local := getattr(node, "local", None)) is not None:
                free.pop(local.slot, None)
            self.allowance.spend(size)
            self._known[id(node)] = node, Traits(free, frozenset(kinds), size)
        return self._known[id(node)][1]

    def uses(self, node: Node, local: x.Local) -> bool:
        return local.slot in self.of(node).free

    def span(self, type_: Type) -> range:
        """A range that holds every value of a type other than a set, bar none."""
        match type_:
            case Int():
                return range(type_.low, type_.high + 1)
            case Enum():
                return range(len(type_.labels))
            case Point():
                return range(self.board.size)
        assert isinstance(type_, Bool)
        return range(2)

    def universe(self, type_: Type) -> int:
        """Every member that a set of this type could have."""
        assert isinstance(type_, SetOf)
        if isinstance(type_.member, Point):
            return self.board.points
        span = self.span(type_.member)
        return (1 << max(0, span.stop)) - (1 << max(0, span.start))

    def values(self, type_: Type) -> Sequence[int]:
        return list(members(self.board.points)) if isinstance(type_, Point) else self.span(type_)

    def affordable(self, node: x.Expr, *, cases: int = _TABLE_WORK) -> bool:
        """Whether `node` is static, and can be worked out for every value of its free locals."""
        traits = self.of(node)
        if not traits.static or any(isinstance(v.type, SetOf) for v in traits.free.values()):
            return False
        spans = [self.span(local.type) for local in traits.free.values()]
        count = prod(span.stop - span.start for span in spans)
        work = count * traits.size
        return count <= cases and work <= _TABLE_WORK and 4 * work <= self.static.steps

    def cases(self, node: x.Expr, given: x.Local, within: int) -> Iterator[tuple[int, Value]]:
        """Each member of `within` as `given`, with every value that `node` can then have."""
        others = {n: v for n, v in self.of(node).free.items() if n != given.slot}
        choices: list[Iterable[Value]] = [[*self.values(v.type), None] for v in others.values()]
        for values in product(*choices):
            bound = dict(zip(others, values, strict=True))
            for member in members(within):
                bound[given.slot] = member
                yield member, self.static.value(node, bound)


def slot(node: x.Expr) -> int:
    return node.slot if isinstance(node, x.Local) else MOVER


def set_of(type_: Type) -> SetOf:
    assert isinstance(type_, Int | Enum | Point)
    return SetOf(type_)
