"""A short digest of what a game means, whatever its layout, comments, descriptions or look."""

from __future__ import annotations

import enum
import hashlib
from collections.abc import Mapping
from typing import Any

import attrs

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.board import FixedBoard

_LEFT_OUT: dict[type, tuple[str, ...]] = {
    g.Game: ("title", "slots", "span", "options", "regions", "overlaps", "look", "about", "credit"),
    g.Rule: ("name",),
    g.Variable: ("name",),
    x.Table: ("name",),
    FixedBoard: ("spots",),
}


def _parts(cls: type) -> list[str]:
    left_out = ("type",) if issubclass(cls, x.Expr) else _LEFT_OUT.get(cls, ())
    return [part.name for part in attrs.fields(cls) if part.eq and part.name not in left_out]


def fingerprint(core: g.Game) -> str:
    """Sixteen hex digits that differ, in practice, for games that play differently."""
    digest = hashlib.sha256()
    slots: dict[int, int] = {}
    tables: dict[int, int] = {}
    parts: dict[type, list[str]] = {}
    stack: list[Any] = [core]
    while stack:
        item = stack.pop()
        cls = type(item)
        if cls is x.Local:
            word = f"local {slots.setdefault(item.slot, len(slots))}"
        elif cls is x.Table and id(item) in tables:
            word = f"table {tables[id(item)]}"
        elif attrs.has(cls):
            if cls is x.Table:
                tables[id(item)] = len(tables)
            if cls not in parts:
                parts[cls] = _parts(cls)
            word = cls.__name__
            stack += [getattr(item, name) for name in parts[cls]]
        elif isinstance(item, Mapping):
            word = f"map {len(item)}"
            stack += sorted(item.items(), key=lambda entry: str(entry[0]))
        elif isinstance(item, (tuple, frozenset)):
            word = f"list {len(item)}"
            stack += item if isinstance(item, tuple) else sorted(item)
        elif isinstance(item, enum.Enum):
            word = str(item.value)
        else:
            word = hex(item) if isinstance(item, int) else repr(item)
        digest.update(word.encode(errors="replace") + b"\0")
    return digest.hexdigest()[:16]
