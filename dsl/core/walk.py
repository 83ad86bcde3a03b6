"""Generic ways through a core tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import attrs

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.effects import Effect

Node = x.Expr | Effect | x.Offer | x.Gate
N = TypeVar("N", bound=Node)

_NODES = (x.Expr, Effect, x.Offer, x.Gate)
POSITIONAL = (x.Mover, x.Read, x.Occupied, x.Having, x.Top, x.Contents, x.Tally, x.Was, x.Can)
"""The expressions that look at the position."""


_PARTS: dict[type, tuple[str, ...]] = {}


def _parts(cls: type) -> tuple[str, ...]:
    if cls not in _PARTS:
        names = (part.name for part in attrs.fields(cls))
        _PARTS[cls] = tuple(name for name in names if name not in ("type", "local"))
    return _PARTS[cls]


def children(node: Node) -> Iterator[Node]:
    """The nodes directly inside `node`, leaving out the local that it binds."""
    for name in _parts(node.__class__):
        part = getattr(node, name)
        if isinstance(part, _NODES):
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
    """`node` with `change` applied to each of its children."""
    parts: dict[str, Any] = {}
    for name in _parts(node.__class__):
        part = getattr(node, name)
        if isinstance(part, _NODES):
            parts[name] = change(part)
        elif isinstance(part, tuple):
            parts[name] = tuple(None if item is None else change(item) for item in part)
    return attrs.evolve(node, **parts) if parts else node


def substitute(node: N, values: dict[x.Expr, x.Expr]) -> N:
    """`node` with some locals, or the mover, replaced."""
    if isinstance(node, (x.Local, x.Mover)):
        return values.get(node, node)  # type: ignore[return-value]
    return rebuild(node, lambda child: substitute(child, values))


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


def is_static(node: Node) -> bool:
    """Whether `node` depends on nothing but the board's shape and its free locals."""
    return not any(isinstance(inner, POSITIONAL) for inner in walk(node))
