"""Numbers expressions by what they say, so that work on one lowering serves the next."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import attrs

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.types import Int, SetOf, Type


class Canonical(NamedTuple):
    """An expression but for the names of its locals, and what its value depends on."""

    number: int
    slots: tuple[int, ...]
    variables: tuple[int, ...]
    pieces: bool
    mover: bool
    past: bool


def _sort(type_: Type) -> Hashable:
    if isinstance(type_, SetOf):
        return SetOf, _sort(type_.member)
    return Int if isinstance(type_, Int) else getattr(type_, "name", type_)


class Canonicaliser:
    """The canonical forms of one game's expressions. `numbers` is shared by all games."""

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
        bound = node.local.slot if hasattr(node, "local") else None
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
            inner.append(form := self.of(part))
            return (
                form.number,
                tuple(-1 if s == bound else slots.setdefault(s, len(slots)) for s in form.slots),
                tuple(variables.setdefault(v, len(variables)) for v in form.variables),
            )

        key: list[object] = [type(node)]
        for field in attrs.fields(type(node)):
            part = getattr(node, field.name)
            if field.name == "variable":
                variables[part] = 0
            elif field.name != "local":
                key.append(_sort(part) if field.name == "type" else describe(part))
        if node.reads & Part.RULES:
            key.append(object())  # It can mean something else once a rule is added.
        if node.reads & Part.VARIABLES and not hasattr(node, "variable"):
            for variable in range(len(self._game.variables)):
                variables.setdefault(variable, len(variables))
        return Canonical(
            self._number(tuple(key)),
            tuple(slots),
            tuple(variables),
            bool(node.reads & Part.PIECES) or any(form.pieces for form in inner),
            Part.MOVER in node.reads or any(form.mover for form in inner),
            Part.PAST in node.reads or any(form.past for form in inner),
        )
