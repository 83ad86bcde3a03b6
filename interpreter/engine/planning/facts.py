"""What the passes need to know about an expression, worked out once for each node."""

from __future__ import annotations

from typing import NamedTuple

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.walk import POSITIONAL, Node, children, rebuild

MOVER_SLOT = -1
"""The mover counts as a local."""
_COSTLY = (x.Filter, x.Fold, x.Rays, x.Spread, x.Can, x.Contents, x.Was)
_INLINE = 150


@frozen
class Impure(x.Expr):
    """A node that does something when it is evaluated, so it must stay where it is."""


class About(NamedTuple):
    free: frozenset[int]
    """The slots of the locals that it uses and does not bind."""
    positional: bool
    size: int
    costly: bool
    impure: bool


class Facts:
    """Answers questions about nodes, and gives out locals that clash with no other."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Node, About]] = {}
        self.locals: dict[int, x.Expr] = {}
        """The node for each slot met so far."""
        self._last_slot = MOVER_SLOT

    def fresh(self, like: x.Expr) -> x.Local:
        self._last_slot -= 1
        return x.Local(like.type, self._last_slot, "")

    def __call__(self, node: Node) -> About:
        if known := self._known.get(id(node)):
            return known[1]
        if isinstance(node, (x.Local, x.Mover)):
            slot = node.slot if isinstance(node, x.Local) else MOVER_SLOT
            self.locals[slot] = node
            about = About(frozenset([slot]), False, 1, False, False)
        else:
            free: frozenset[int] = frozenset()
            positional, size = isinstance(node, POSITIONAL), 1
            costly, impure = isinstance(node, _COSTLY), isinstance(node, Impure)
            for child in children(node):
                part = self(child)
                if not part.free <= free:
                    free |= part.free
                positional |= part.positional
                size += part.size
                costly |= part.costly
                impure |= part.impure
            if (local := getattr(node, "local", None)) is not None:
                free -= {local.slot}
            about = About(free, positional, size, costly, impure)
        self._known[id(node)] = node, about
        return about

    def uses(self, node: Node, local: x.Local) -> bool:
        return local.slot in self(node).free

    def bind(self, local: x.Local, value: x.Expr, body: x.Expr) -> x.Expr:
        """`Let`, written out where that makes little extra work, so that passes see through it."""
        if not self.uses(body, local):
            return body
        about = self(value)
        if about.size == 1 or (not about.costly and self(body).size <= _INLINE):
            written = self.replace(body, local, value)
            if self(written).size <= max(_INLINE, self(body).size):
                return written
        return x.Let(body.type, local, value, body)

    def replace(self, node: x.Expr, local: x.Local, value: x.Expr) -> x.Expr:
        """`node` with `value` for `local`, bound just outside any `Was` that would change it."""
        if not self.uses(node, local):
            return node
        if isinstance(node, x.Local):
            return value
        if isinstance(node, x.Was) and self(value).positional:
            return x.Let(node.type, local, value, node)
        return rebuild(node, lambda child: self.replace(child, local, value))
