"""Constant tables: any function of a few small values, looked up as cheaply as it can be."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from attrs import frozen

from ruleboard.dsl.core.types import POINT, Bool, Int, SetOf, Type, Value
from ruleboard.interpreter.native.codegen.ir import BIT, WORD, Function, Val, words
from ruleboard.interpreter.native.layout import MemoryLayout


@frozen(eq=False)
class Nullable:
    """A value in machine code: a bit, a word or a set. When a point or enum is none, its word is
    still within its type, so that it is safe as an index."""

    value: Val
    none: Val

    @classmethod
    def sure(cls, value: Val) -> Nullable:
        return cls(value, value.f.const(0, BIT))

    @classmethod
    def unpacked(cls, word: Val, none: int) -> Nullable:
        missing = word.eq(none)
        return cls(missing.select(0, word), missing)

    def packed(self, none: int) -> Val:
        return self.none.select(none, self.value)


@frozen(eq=False)
class TableKey:
    held: Nullable
    span: range
    loose: bool = False
    """The value may lie outside `span`. All such values share the entry of the one just past it."""
    point: bool = False

    @classmethod
    def of(cls, layout: MemoryLayout, held: Nullable, type_: Type) -> TableKey:
        return cls(held, layout.facts.span(type_), isinstance(type_, Int), type_ == POINT)

    def cases(self) -> list[Value]:
        value, none = self.held.value, self.held.none
        if value.const is not None and none.const is not None:
            return [None if none.const else value.to(WORD).const]
        return [*self.span, *[self.span.stop] * self.loose, *[None] * (none.const != 0)]

    def digit(self) -> Val:
        digit = self.held.value.to(WORD) - self.span.start
        if self.loose:
            digit = digit.intrinsic("umin", len(self.span))
        return self.held.none.select(len(self.span) + self.loose, digit)


def look_up(
    f: Function,
    layout: MemoryLayout,
    keys: Sequence[TableKey],
    type_: Type,
    entry: Callable[..., Value],
) -> Nullable:
    """`entry` of the keys' values, as a value of `type_`."""
    layout.facts.allowance.spend(prod(max(1, key.span.stop - key.span.start) for key in keys))
    cases = [key.cases() for key in keys]
    entries = [entry(*values) for values in product(*cases)]
    index = f.const(0)
    for key, case in zip(keys, cases, strict=True):
        if len(case) > 1:
            index = index * len(case) + key.digit()
    if isinstance(type_, Bool):
        return Nullable.sure(_bit(index, [bool(value) for value in entries]))
    if isinstance(type_, SetOf):
        size, masks = layout.words(type_), [value or 0 for value in entries]
        if len(set(masks)) == 1:
            return Nullable.sure(f.const(masks[0], words(size)))
        return Nullable.sure(f.table(masks, 8 * size).at(index * (8 * size)).load(words(size)))
    return Nullable(_number(index, entries), _bit(index, [value is None for value in entries]))


def _bit(index: Val, entries: Sequence[bool]) -> Val:
    f = index.f
    if len(set(entries)) == 1:
        return f.const(entries[0], BIT)
    if entries.count(True) == 1:
        return index.eq(entries.index(True))
    if len(entries) <= 64:
        return (f.const(sum(bit << n for n, bit in enumerate(entries))) >> index & 1).ne(0)
    return f.table(entries, 1).at(index).load("i8").ne(0)


def _number(index: Val, entries: Sequence[Value]) -> Val:
    f = index.f
    known = [int(value) for value in entries if value is not None] or [0]
    if len(set(known)) == 1:
        return f.const(known[0])
    filled = [known[0] if value is None else int(value) for value in entries]
    slope = filled[1] - filled[0]
    if all(value == filled[0] + slope * n for n, value in enumerate(filled)):
        return index * slope + filled[0]
    size = next(n for n in (1, 2, 4, 8) if max(-min(known), max(known)) < 2 ** (8 * n - 1))
    return f.table(filled, size).at(index * size).load(f"i{8 * size}").to(WORD, signed=True)
