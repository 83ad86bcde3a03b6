"""Where each local name is bound. The text alone settles that, whatever errors it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache

from ruleboard.dsl import limits
from ruleboard.dsl.syntax.declarations import Kinds, Parameter
from ruleboard.dsl.syntax.expressions import Binder, Name
from ruleboard.dsl.syntax.nodes import Node
from ruleboard.dsl.syntax.statements import Let

LABELS = frozenset({"name", "choice", "action", "event"})
"""The fields whose names only label something, as `to` does in `last.to`."""


def children(node: Node) -> Iterator[Node]:
    """The parts of a node, leaving out its labels."""
    for key, part in vars(node).items():
        if key not in LABELS:
            items = part if isinstance(part, tuple) else (part,)
            yield from (item for item in items if isinstance(item, Node))


@lru_cache(maxsize=256)
@limits.deep_trees
def local_names(root: Node) -> Mapping[Name, Name]:
    """For each local name under a node, the name in its binder, `let` or parameter.

    The choices that a rule gets from its actions are not among them.
    """
    found: dict[Name, Name] = {}

    def bind(node: Binder | Parameter | Let, known: Mapping[str, Name]) -> Mapping[str, Name]:
        visit(node, known)
        found[node.name] = node.name
        return {**known, node.name.key: node.name}

    def visit(node: Node, known: Mapping[str, Name]) -> None:
        if isinstance(node, Name) and node.key in known:
            found[node] = known[node.key]
        # A piece's attributes are written as parameters, but they are no local names.
        parts = [] if isinstance(node, Kinds) else list(children(node))
        # A binder holds for all of its node, even what is written first, as in `p.x for p in S`.
        for binder in (part for part in parts if isinstance(part, (Binder, Parameter))):
            known = bind(binder, known)
        inner, otherwise = known, getattr(node, "otherwise", ())
        for part in parts:
            if isinstance(otherwise, tuple) and part in otherwise[:1]:
                inner = known
            if isinstance(part, Let):
                inner = bind(part, inner)
            elif not isinstance(part, (Binder, Parameter)):
                visit(part, inner)

    visit(root, {})
    return found
