"""Works out a static expression for every value of its locals, when there are few enough."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.types import POINT, SetOf, Type, Value, members
from ruleboard.dsl.passes.facts import Facts, Traits
from ruleboard.interpreter.native.errors import Allowance

_TABLE_WORK = 150_000
"""The most nodes that may be visited to fill one table."""
_STATIC_STEPS = 1_500_000
_MOST_WORK = 3_000_000


@frozen
class Slide(x.Pure):
    """A set with `offset` added to each member. It may hold numbers that are not points."""

    set: x.Expr
    offset: int


class _Static(Static):
    def _of(self, node: x.Expr) -> Any:
        if isinstance(node, x.Const):
            return node.value
        if isinstance(node, Slide):
            found = self._of(node.set)
            return found << node.offset if node.offset > 0 else found >> -node.offset
        return super()._of(node)


class Tabulator(Facts):
    def __init__(self, game: Game) -> None:
        assert isinstance(game.board, FixedBoard)
        super().__init__(game, _Static(game.board, game.pieces, _STATIC_STEPS))
        self.board = game.board
        self.allowance = Allowance(_MOST_WORK)
        """Spent on each node that is studied, by its size, and on each entry of a table."""

    def _study(self, node: Node) -> Traits:
        traits = super()._study(node)
        self.allowance.spend(traits.size)
        return traits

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
        for values in product(*([*self._values(v.type), None] for v in others.values())):
            bound = dict(zip(others, values, strict=True))
            for member in members(within):
                bound[given.slot] = member
                yield member, self.static.value(node, bound)

    def _values(self, type_: Type) -> Sequence[int]:
        return list(members(self.board.points)) if type_ == POINT else self.span(type_)
