"""Numbers expressions by what they say, so that work on one lowering serves the next."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import attrs

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.types import Int, SetOf, Type

_PLACEMENT = (x.Occupied, x.Having, x.Top, x.Contents, x.Tally)


class Canonical(NamedTuple):
    """An expression but for the names of its locals, and what its value depends on."""

    number: int
    slots: tuple[int, ...]
    variables: tuple[int, ...]
    placement: bool
    mover: bool
    was: bool


def _sort(type_: Type) -> Hashable:
    if isinstance(type_, SetOf):
        return SetOf, _sort(type_.member)
    return Int if isinstance(type_, Int) else getattr(type_, "name", type_)


class Canonicaliser:
    """The shapes of one game's expressions. `numbers` is shared by all games."""

    def __init__(self, game: Game, numbers: dict[Hashable, int]) -> None:
        self._game, self._numbers = game, numbers
        self._known: dict[int, tuple[Canonical, object]] = {}
        self._tables: dict[x.LookupTable, int] = {}

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def of(self, node: x.Expr | x.Offer | x.Gate) -> Canonical:
        known = self._known.get(id(node))
        if known is None:
            known = self._known[id(node)] = self._work_out(node), node
        return known[0]

    def _work_out(self, node: x.Expr | x.Offer | x.Gate) -> Canonical:
        if isinstance(node, x.Local):
            return Canonical(self._number(x.Local), (node.slot,), (), False, False, False)
        bound = node.local.slot if isinstance(node, (x.Let, x.Filter, x.Fold)) else None
        slots: dict[int, int] = {}
        variables: dict[int, int] = {}
        inner: list[Canonical] = []

        def describe(part: Any) -> Hashable:
            if isinstance(part, tuple):
                return tuple(map(describe, part))
            if isinstance(part, x.LookupTable):
                if part not in self._tables:
                    self._tables[part] = self._number(frozenset(part.entries.items()))
                return self._tables[part]
            if not isinstance(part, (x.Expr, x.Offer, x.Gate)):
                plain: Hashable = part
                return plain
            inner.append(canonical := self.of(part))
            return (
                canonical.number,
                tuple(
                    -1 if s == bound else slots.setdefault(s, len(slots)) for s in canonical.slots
                ),
                tuple(variables.setdefault(v, len(variables)) for v in canonical.variables),
            )

        key: list[object] = [type(node)]
        for field in attrs.fields(type(node)):
            part = getattr(node, field.name)
            if field.name == "variable":
                variables[part] = 0
            elif field.name != "local":
                key.append(_sort(part) if field.name == "type" else describe(part))
        if asks := isinstance(node, x.Can):
            key.append(object())
            for variable in range(len(self._game.variables)):
                variables.setdefault(variable, len(variables))
        return Canonical(
            self._number(tuple(key)),
            tuple(slots),
            tuple(variables),
            asks or isinstance(node, _PLACEMENT) or any(canonical.placement for canonical in inner),
            isinstance(node, x.Mover) or any(canonical.mover for canonical in inner),
            isinstance(node, x.Was) or any(canonical.was for canonical in inner),
        )
