"""Generic ways through a core tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import is_not, or_
from typing import Any, TypeVar, cast

import attrs

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.nodes import Node as Node
from ruleboard.dsl.core.nodes import Part

N = TypeVar("N", bound=Node)


@cache
def _names(cls: type) -> tuple[str, ...]:
    return tuple(part.name for part in attrs.fields(cls) if part.name not in ("type", "local"))


_parts: Callable[[type], tuple[str, ...]] = _names


def children(node: Node) -> Iterator[Node]:
    """The nodes directly inside `node`, leaving out the local that it binds."""
    for name in _parts(node.__class__):
        part = getattr(node, name)
        if isinstance(part, Node):
            yield part
        elif isinstance(part, tuple):
            yield from (item for item in part if item is not None)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node at or under the roots."""
    stack = list(roots)
    while stack:
        node = stack.pop()
        yield node
        stack.extend(children(node))


def rebuild(node: N, change: Callable[[Any], Any]) -> N:
    """`node` with `change` applied to each of its children; the same node if none changes."""
    parts: dict[str, Any] = {}
    for name in _parts(node.__class__):
        part = getattr(node, name)
        if isinstance(part, Node):
            if (new := change(part)) is not part:
                parts[name] = new
        elif isinstance(part, tuple):
            items = tuple([None if item is None else change(item) for item in part])
            if any(map(is_not, items, part)):
                parts[name] = items
    return attrs.evolve(cast(Any, node), **parts) if parts else node


def substitute(node: N, values: dict[x.Expr, x.Expr]) -> N:
    """`node` with some locals, or the mover, replaced."""
    if isinstance(node, (x.Local, x.Mover)):
        return values.get(node, node)  # type: ignore[return-value]
    return rebuild(node, lambda child: substitute(child, values))


def replace(node: N, old: x.Expr, new: x.Expr) -> N:
    """`node` with `new` wherever it has `old`."""
    return cast(N, new) if node == old else rebuild(node, lambda child: replace(child, old, new))


def free_locals(node: Node) -> set[x.Local]:
    """The locals that `node` uses and does not itself bind."""
    used: set[x.Local] = set()
    bound: set[x.Local] = set()
    for inner in walk(node):
        if isinstance(inner, x.Local):
            used.add(inner)
        elif (local := getattr(inner, "local", None)) is not None:
            bound.add(local)
    return used - bound


def reads(*roots: Node) -> Part:
    """All that the roots, and the nodes inside them, read."""
    return reduce(or_, {node.reads for node in walk(*roots)}, Part.NOTHING)


def writes(*roots: Node) -> Part:
    """All that the roots, and the nodes inside them, may write."""
    return reduce(or_, {node.writes for node in walk(*roots)}, Part.NOTHING)


def is_static(node: Node) -> bool:
    """Whether `node` depends on nothing but the board's shape and its free locals."""
    return not reads(node)
