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
from ruleboard.dsl.core.static import NotStatic, Static
from ruleboard.dsl.core.types import POINT, SetOf, Type, Value, members
from ruleboard.dsl.core.walk import children, walk
from ruleboard.dsl.passes.facts import Facts, Traits
from ruleboard.dsl.passes.sets import set_of
from ruleboard.interpreter.native.errors import Allowance

_TABLE_WORK = 150_000
"""The most nodes that may be visited to fill one table."""
_INVERSE_ROWS = 8_192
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
        count = self._entries(node)
        work = count * traits.size
        if count > cases or work > _TABLE_WORK or 4 * work > self.static.steps:
            return False
        # A table that ran out of steps half way would leave none for any other.
        return 2 * count * self._steps(node) <= self.static.steps

    def _entries(self, node: x.Expr) -> int:
        spans = [self.span(local.type) for local in self.of(node).free.values()]
        return prod(span.stop - span.start for span in spans)

    def _steps(self, node: Node) -> int:
        """About how many nodes one entry visits, going round each loop over a known set."""
        if not self.of(node).loops:
            return self.of(node).size
        if isinstance(node, x.Filter) and isinstance(node.set, x.Const):
            return 2 + (node.set.value or 0).bit_count() * self._steps(node.condition)
        return 1 + sum(map(self._steps, children(node)))

    def _static_loops(self, node: x.Expr) -> set[x.Filter]:
        loops = (part for part in walk(node) if isinstance(part, x.Filter))
        return {
            loop
            for loop in (loops if self.of(node).loops else ())
            if self.of(loop).static
            and not any(isinstance(v.type, SetOf) for v in self.of(loop).free.values())
        }

    def can_fill_all(self, node: x.Expr, before: x.Expr) -> bool:
        """Whether the tables that `node` has, and `before` had not, can be afforded together."""
        loops = self._static_loops(node) - self._static_loops(before)
        work = sum(self._entries(loop) * self._steps(loop) for loop in loops)
        return 2 * work <= self.static.steps and (work <= _TABLE_WORK or len(loops) == 1)

    def cases(self, node: x.Expr, given: x.Local, within: int) -> Iterator[tuple[int, Value]]:
        """Each member of `within` as `given`, with every value that `node` can then have."""
        return (case[1:] for case in self._cases(node, given, within))

    def _cases(
        self, node: x.Expr, given: x.Local, within: int
    ) -> Iterator[tuple[tuple[Value, ...], int, Value]]:
        others = {n: v for n, v in self.of(node).free.items() if n != given.slot}
        for values in product(*([*self._values(v.type), None] for v in others.values())):
            bound = dict(zip(others, values, strict=True))
            for member in members(within):
                bound[given.slot] = member
                yield values, member, self.static.value(node, bound)

    def inverse(self, node: x.Expr, given: x.Local, within: int, value: x.Expr) -> x.Expr | None:
        """The members of `within` that, as `given`, make `node` equal `value`: one look-up, by that
        and by the other locals. None if there can be no such table."""
        if not self.affordable(node):
            return None
        others = [v for slot, v in self.of(node).free.items() if slot != given.slot]
        entries: dict[tuple[Any, ...], Any] = {}
        try:
            for keys, member, found in self._cases(node, given, within):
                if found is not None:
                    entries[*keys, found] = entries.get((*keys, found), 0) | 1 << member
        except NotStatic:
            return None
        results = [keys[-1] for keys in entries] or [0]
        rows = self._entries(node) // len(self.span(given.type)) * (max(results) - min(results) + 1)
        if rows > _INVERSE_ROWS or any(None in keys for keys in entries):
            return None
        return x.Lookup(set_of(given.type), x.LookupTable("inverse", entries), (*others, value))

    def _values(self, type_: Type) -> Sequence[int]:
        return list(members(self.board.points)) if type_ == POINT else self.span(type_)
