"""What can be known of a node before the game is played, worked out once for each.

Everything here follows from what the nodes declare, so it holds for a back end's own nodes too. It
looks at one tree at a time: of a `Can` it knows that rules are read, but not what they ask.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.types import Bool, Enum, Int, Point, SetOf, Type
from ruleboard.dsl.core.walk import children
from ruleboard.dsl.passes.origins import Origins

ENDLESS = -1
"""As a mask, every point of an open board."""


class Traits(NamedTuple):
    """Of a node and all that is inside it."""

    free: Mapping[int, x.Local | x.Mover]
    """By slot, the locals that it uses and does not bind. The mover counts as one."""
    kinds: frozenset[type[Node]]
    size: int
    reads: Part
    static: bool
    """Whether its value follows from `free` alone, whatever the position."""
    loops: bool
    pinned: bool
    """Whether it does something, and so may not be moved, copied or left out."""

    @property
    def costly(self) -> bool:
        """Whether it loops over the position, so that no table can stand in for it."""
        return self.loops and not self.static

    @property
    def by_mover(self) -> bool:
        """Whether its value follows from the mover alone."""
        return self.static and self.free.keys() <= {x.Mover.slot}


@cache
def _declared(kinds: frozenset[type[Node]]) -> tuple[Part, bool, bool, bool]:
    reads, pinned = reduce(or_, (k.reads for k in kinds)), any(k.writes for k in kinds)
    return reads, reads in Part.MOVER and not pinned, any(k.costly for k in kinds), pinned


class Facts:
    """Answers questions about the nodes of one game. `static` works out its constants."""

    def __init__(self, game: Game, static: Static) -> None:
        self.game, self.static = game, static
        self.origins: Origins | None = None
        """Kept up by the passes when a game is being profiled."""
        # Hashing a node would go through all of it. Each entry keeps its node, and so its id.
        self._known: dict[int, tuple[Node, Traits]] = {}
        self._last_slot = x.Mover.slot

    def of(self, node: Node) -> Traits:
        if (known := self._known.get(id(node))) is None:
            known = self._known[id(node)] = node, self._study(node)
        return known[1]

    def _study(self, node: Node) -> Traits:
        free = {node.slot: node} if isinstance(node, (x.Local, x.Mover)) else {}
        kinds, size = frozenset([type(node)]), 1
        for inner in map(self.of, children(node)):
            free.update(inner.free)
            kinds |= inner.kinds
            size += inner.size
        if (local := getattr(node, "local", None)) is not None:
            free.pop(local.slot, None)
        return Traits(free, kinds, size, *_declared(kinds))

    def uses(self, node: Node, local: x.Local) -> bool:
        return local.slot in self.of(node).free

    def fresh(self, type_: Type) -> x.Local:
        """A local that clashes with no other."""
        self._last_slot -= 1
        return x.Local(type_, self._last_slot, "")

    def span(self, type_: Type) -> range:
        """A range that holds every value of a type, bar none. Sets and open boards have none."""
        match type_:
            case Int():
                return range(type_.low, type_.high + 1)
            case Enum():
                return range(len(type_.labels))
            case Point() if isinstance(self.game.board, FixedBoard):
                return range(self.game.board.size)
        assert isinstance(type_, Bool)
        return range(2)

    def universe(self, type_: Type) -> int:
        """Every member that a set of this type could have, as a mask."""
        assert isinstance(type_, SetOf)
        if isinstance(type_.member, Point):
            return self.game.board.points if isinstance(self.game.board, FixedBoard) else ENDLESS
        span = self.span(type_.member)
        start, stop = (min(max(0, end), limits.SET_MEMBERS) for end in (span.start, span.stop))
        return (1 << stop) - (1 << start)
