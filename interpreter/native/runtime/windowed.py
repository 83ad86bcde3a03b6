"""Converts between an open board's points, which the engine uses, and those of its window."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrs import evolve

from ruleboard.dsl.core.types import POINT, POINTS, Type, members
from ruleboard.interpreter.engine import Snapshot
from ruleboard.interpreter.native.errors import LeftWindow
from ruleboard.interpreter.native.layout import MemoryLayout
from ruleboard.interpreter.native.runtime.codec import Codec, MoveKey, PackedPosition

Convert = Callable[[Type, Any], Any]


class WindowCodec(Codec):
    def __init__(self, layout: MemoryLayout) -> None:
        super().__init__(layout)
        assert layout.window is not None
        self._window = layout.window

    def _outward(self, type_: Type, value: Any) -> Any:
        if type_ == POINTS:
            return frozenset(self._window.outward[point] for point in members(value))
        return self._window.outward[value] if type_ == POINT and value is not None else value

    def _inward(self, type_: Type, value: Any) -> Any:
        if type_ != POINT or value is None:
            return value
        if value not in self._window.inward:
            raise LeftWindow(self.game.span)
        return self._window.inward[value]

    def _to_middle(self, type_: Type, value: Any) -> Any:
        if type_ == POINTS:
            if not isinstance(value, frozenset):
                raise LeftWindow(self.game.span)
            return sum(1 << self._to_middle(POINT, point) for point in value)
        found = self._inward(type_, value)
        if type_ == POINT and found is not None and not self.layout.middle >> found & 1:
            raise LeftWindow(self.game.span)
        return found

    def _choices(self, action: int, values: Sequence[Any], convert: Convert) -> Any:
        choices = self.game.actions[action].choices if action >= 0 else ()
        return action, _each((choice.local.type for choice in choices), values, convert)

    def _converted(self, snapshot: Snapshot, convert: Convert, key: Convert) -> Snapshot:
        declared = self.game.variables
        variables = {
            (index, _each(declared[index].keys, keys, key)): convert(declared[index].type, value)
            for (index, keys), value in snapshot.variables.items()
        }
        pending = tuple(
            one._replace(offers=tuple(self._choices(*offer, convert) for offer in one.offers))
            for one in snapshot.pending
        )
        stacks = {convert(POINT, point): stack for point, stack in snapshot.stacks.items()}
        return evolve(snapshot, stacks=stacks, variables=variables, pending=pending)

    def key(self, code: int) -> MoveKey:
        found: MoveKey = self._choices(*super().key(code), self._outward)
        return found

    def code(self, key: MoveKey) -> int:
        return super().code(self._choices(*key, self._inward))

    def encode(self, snapshot: Snapshot) -> PackedPosition:
        return super().encode(self._converted(snapshot, self._to_middle, self._inward))

    def decode(self, position: PackedPosition) -> Snapshot:
        return self._converted(super().decode(position), self._outward, self._outward)


def _each(types: Iterable[Type], values: Sequence[Any], convert: Convert) -> tuple[Any, ...]:
    return tuple(convert(type_, value) for type_, value in zip(types, values, strict=True))
