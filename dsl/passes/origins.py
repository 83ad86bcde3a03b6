"""Which rule or action each node came from, followed through the passes, for profiling.

The passes merge the rules about an action into one expression. A node that they rewrite hands its
source on, and one that they make anew has the source of its parts, if they have just one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action, Game, Rule
from ruleboard.dsl.core.walk import Node, children, walk

_MIXED, _ANY = 0, -1
"""Of a node with parts from several sources; and of one that would fit with any."""


def sources(game: Game) -> tuple[Action | Rule, ...]:
    """A source's number is one more than its place here. 0 stands for none."""
    return (*game.actions, *game.rules)


def _branches(roots: Iterable[Node]) -> Iterator[Node]:
    """A leaf takes no time, and may be shared by anything."""
    return (node for node in walk(*roots) if any(children(node)))


class Origins:
    def __init__(self, game: Game) -> None:
        # Each entry keeps its node, and so its id.
        self._known: dict[int, tuple[Node, int]] = {}
        for number, source in enumerate(sources(game), 1):
            for node in _branches(source.roots):
                shared = self._known.get(id(node), (node, number))[1] != number
                self._known[id(node)] = node, _ANY if shared else number

    def of(self, node: Node) -> int:
        """The number of the one source that all of `node` is from, or else 0."""
        return max(0, self._source(node))

    def _source(self, node: Node) -> int:
        if id(node) not in self._known:
            found = set(map(self._source, children(node))) - {_ANY}
            if isinstance(node, x.Expr) and node.writes:
                found.add(_MIXED)  # A back end's own work, such as listing a move.
            self._known[id(node)] = node, _MIXED if len(found) > 1 else min(found, default=_ANY)
        return self._known[id(node)][1]

    def carry(self, old: Node, new: Node) -> None:
        """Notes that `new` does the work of `old`."""
        if new is not old and (number := self.of(old)) and any(children(new)):
            self._known[id(new)] = new, number
