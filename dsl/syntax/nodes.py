"""What every node of the syntax tree has, and how to copy and walk one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar, dataclass_transform

import attrs
from attrs import field

from ruleboard.dsl.errors import Span

N = TypeVar("N")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class _Record:
    """Each class under this one is a frozen record of the fields that it annotates.

    They compare by identity, and generate as little code as they can: start-up pays for it.
    """

    def __init_subclass__(cls) -> None:
        attrs.frozen(eq=False, repr=False, getstate_setstate=False, slots=False)(cls)


def evolve(original: N, **changes: object) -> N:
    return type(original)(**(vars(original) | changes))


class Node(_Record):
    span: Span

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.span.text!r}>"


def walk(*roots: Node) -> Iterator[Node]:
    """Every node at or under the roots, in reading order."""
    stack: list[object] = list(reversed(roots))
    while stack:
        item = stack.pop()
        if isinstance(item, Node):
            yield item
            stack.extend(reversed(vars(item).values()))
        elif isinstance(item, tuple):
            stack.extend(reversed(item))
