"""Machine code for a list of candidate moves, which is held as a few sets and never spelt out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from attrs import evolve, frozen

from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.ir import BIT, VOID, WORD, Lvalue, Val, bits


@frozen
class RowFormat:
    set: str
    duties: int
    members: int
    """Every member of a row is below this."""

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


class SteadyRow(NamedTuple):
    """A row for which it is known before play what move each possible member stands for."""

    row: MoveRow
    moves: Mapping[int, int]


def merged(rows: Iterable[SteadyRow]) -> tuple[SteadyRow, ...]:
    """Folds together rows that can share no member. Off a grid, a step has many offsets, but few
    from any one point."""
    kept: list[SteadyRow] = []
    for row, moves in sorted(rows, key=lambda steady: -len(steady.moves)):
        at = next((n for n, host in enumerate(kept) if host.moves.keys().isdisjoint(moves)), None)
        if at is None:
            kept.append(SteadyRow(row, moves))
            continue
        host, mine, theirs = kept[at].row, kept[at].row.members.get(), row.members.get()
        for into, duty in zip(host.duties, row.duties, strict=True):
            into.set(into.get() & mine | duty.get() & theirs)
        host.members.set(mine | theirs)
        kept[at] = SteadyRow(host, {**kept[at].moves, **moves})
    return tuple(kept)


@frozen(eq=False)
class Candidates:
    address: Val
    form: RowFormat
    length: Val
    steady: tuple[SteadyRow, ...] = ()
    """These come before the rows at `address`. Nothing reaches them by a number that is worked out
    in play, so they need no memory. `each` does not go through them."""

    def row(self, index: Val) -> MoveRow:
        return MoveRow(self.address.at(index * self.form.size), self.form)

    def for_rows(self, act: Callable[[MoveRow], object]) -> None:
        f = self.address.f
        for row, _ in self.steady:
            act(row)
        if self.length.const is None:
            with f.count(self.length) as index:
                act(self.row(index))
        else:
            for n in range(self.length.const):
                act(self.row(f.const(n)))

    @contextmanager
    def each(self, duty: int | None = None) -> Iterator[tuple[MoveRow, Val]]:
        """Loops over the moves, or those that meet a duty, as a row and a member."""
        assert not self.steady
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
        if not self.steady:
            return self._stored_move(rank)
        f, last = rank.f, self.steady[-1].row
        found, later = f.cell(0), f.const(0, BIT)
        if self.length.const != 0:
            later = rank >= last.before.get() + bitsets.count(last.members.get())
            with f.when(later):
                found.set(evolve(self, steady=())._stored_move(rank))
        with f.when(~later):
            found.set(self._steady_move(rank))
        return found.get()

    def _steady_move(self, rank: Val) -> Val:
        f, size = rank.f, 8 + bits(self.form.set) // 8
        kept, index = f.alloca(size * len(self.steady)), f.const(0)
        for n, (row, _) in enumerate(self.steady):
            kept.at(n * size).store(row.before.get())
            kept.at(n * size + 8).store(row.members.get())
            index += (row.before.get() <= rank).to(WORD) if n else 0
        chosen = kept.at(index * size)
        member = bitsets.nth(chosen.at(8).load(self.form.set), rank - chosen.load())
        width = 1 + max(max(moves, default=0) for _, moves in self.steady)
        codes = [moves.get(n, 0) for _, moves in self.steady for n in range(width)]
        return f.table(codes, 8).at((index * width + member) * 8).load()

    def _stored_move(self, rank: Val) -> Val:
        index = rank.f.cell(0 if self.length.const == 1 else -1)
        if self.length.const != 1:
            self.for_rows(lambda row: index.add((row.before.get() <= rank).to(WORD)))
        row = self.row(index.get())
        member = bitsets.nth(row.members.get(), rank - row.before.get())
        # This lets LLVM see through the packing of the move, to the very bit that was drawn.
        rank.f.external("llvm.assume", VOID, member.test("ult", self.form.members))
        return row.move(member)
