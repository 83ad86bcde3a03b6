"""Machine code for a list of candidate moves, which is held as a few sets and never spelt out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import frozen

from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.ir import WORD, Lvalue, Val, bits


@frozen
class RowFormat:
    set: str
    duties: int

    @property
    def size(self) -> int:
        return 24 + bits(self.set) // 8 * (1 + self.duties)


class MoveRow:
    """Each member of `members` stands for the move `base + member * stride`."""

    def __init__(self, address: Val, form: RowFormat) -> None:
        self.base, self.stride, self.before = (Lvalue(address.at(at)) for at in (0, 8, 16))
        self.members, *self.duties = (
            Lvalue(address.at(24 + n * bits(form.set) // 8), form.set)
            for n in range(1 + form.duties)
        )

    def move(self, member: Val) -> Val:
        return self.base.get() + member * self.stride.get()

    def drop(self, member: Val) -> None:
        self.members.set(self.members.get() & ~bitsets.single(member, self.members.type))

    def excuse(self, duty: int, member: Val) -> None:
        """Notes that a move does not meet a duty after all."""
        met = self.duties[duty]
        met.set(met.get() & ~bitsets.single(member, met.type))


@frozen(eq=False)
class Candidates:
    address: Val
    form: RowFormat
    length: Val
    sure: int = 0
    """How many rows there always are. These come first, and need no loop."""

    def row(self, index: Val) -> MoveRow:
        return MoveRow(self.address.at(index * self.form.size), self.form)

    def for_rows(self, act: Callable[[MoveRow], object]) -> None:
        f = self.address.f
        for n in range(self.sure if self.length.const is None else self.length.const):
            act(self.row(f.const(n)))
        if self.length.const is None:
            with f.count(self.length, self.sure) as index:
                act(self.row(index))

    @contextmanager
    def each(self, duty: int | None = None) -> Iterator[tuple[MoveRow, Val]]:
        """Loops over the moves, or those that meet a duty, as a row and a member."""
        with self.address.f.count(self.length) as index:
            row = self.row(index)
            members = row.members.get()
            with bitsets.each(
                members if duty is None else members & row.duties[duty].get()
            ) as member:
                yield row, member

    def meeting(self, duty: int) -> Val:
        """How many of the moves meet a duty."""
        total = self.address.f.cell(0)
        self.for_rows(
            lambda row: total.add(bitsets.count(row.members.get() & row.duties[duty].get()))
        )
        return total.get()

    def narrow(self, duty: int) -> None:
        """If any move meets the duty, drops those that do not."""
        f = self.address.f
        met = f.cell(f.const(0, self.form.set))
        self.for_rows(lambda row: met.set(met.get() | row.members.get() & row.duties[duty].get()))
        spared = bitsets.some(met.get()).select(f.const(0, self.form.set), -1, unpredictable=True)
        self.for_rows(
            lambda row: row.members.set(row.members.get() & (row.duties[duty].get() | spared))
        )

    def total(self) -> Val:
        """Counts the moves, noting in each row how many come before it."""
        total = self.address.f.cell(0)

        def add(row: MoveRow) -> None:
            row.before.set(total.get())
            total.add(bitsets.count(row.members.get()))

        self.for_rows(add)
        return total.get()

    def move(self, rank: Val) -> Val:
        """The move that has `rank` before it. `total` must have been called."""
        index = rank.f.cell(0 if self.length.const == 1 else -1)
        if self.length.const != 1:
            self.for_rows(lambda row: index.add((row.before.get() <= rank).to(WORD)))
        row = self.row(index.get())
        return row.move(bitsets.nth(row.members.get(), rank - row.before.get()))
