"""Machine code for the key of a position: all of it that bears on play, packed into a few words.

Keys are stored and compared whole. A hash only says where to look, so a collision can cost time
but never change a result. The one thing too long to hold whole is a history of repetitions.
"""

from __future__ import annotations

from collections.abc import Callable

from ruleboard.dsl import limits
from ruleboard.dsl.core.types import Bool, SetOf
from ruleboard.interpreter.native.codegen import bitsets, history
from ruleboard.interpreter.native.codegen.ir import WORD, Function, Val
from ruleboard.interpreter.native.codegen.solving.blocks import MIX, Block
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.layout import MemoryLayout
from ruleboard.interpreter.native.planning.clocks import ceilings, clocks, unread

_QUEUED = 2
"""A position with more decisions queued than this has no key, and is never stored."""
_UNROLLED = 8
_PACKED_WORDS = 8
"""Wider sets of points are copied as they lie, since LLVM can take minutes over such integers."""


class KeyFormat:
    """The board comes first, then the small numbers, then whatever is copied as it lies."""

    def __init__(self, layout: MemoryLayout) -> None:
        self.layout, game, ignored = layout, layout.game, unread(layout.game)
        wide = layout.points > _PACKED_WORDS
        self.planes = len(game.pieces.values).bit_length() if layout.plain and not wide else 0
        """On a small plain board, a set of points for each bit of a piece's number plus one."""
        self.ceilings = ceilings(game)
        self.small: dict[int, int] = {}
        """The bits that each single value takes, by its variable."""
        self.copied = [(layout.registers, layout.size - layout.registers)]
        if layout.plain and wide:
            self.copied.append((layout.occupied, layout.registers - layout.occupied))
        for index, array in layout.variables.items():
            type_ = game.variables[index].type
            if index in ignored or array.offset >= layout.registers:
                continue
            if isinstance(type_, SetOf):
                width = layout.facts.span(type_.member).stop
            else:
                span = layout.facts.span(type_)
                width = (span.stop - span.start).bit_length()
            if 0 < width < 64:
                self.small[index] = width
            else:
                self.copied.append((array.offset, array.item))
        long_turns = layout.queues or not game.in_order
        self.header = (
            len(game.program).bit_length(),
            long_turns * (limits.MOVES_IN_TURN + 1).bit_length(),
            layout.queues * _QUEUED.bit_length(),
        )
        bits = self.planes * layout.board.size + sum(self.small.values()) + sum(self.header) + 1
        self.packed = -(-bits // 64)
        self.queue = layout.queues * _QUEUED * layout.entry // 8
        self.words = self.packed + sum(size for _, size in self.copied) // 8 + self.queue
        self.words += 2 * layout.remembers

    def write(
        self, now: PositionRef, table: Block, attacker: Val, key: Val, *, past: bool = True
    ) -> Val:
        """Writes the key, and gives its hash, which is 0 for a position that has no key. Without
        the `past` it leaves out the turn and the history, and is no longer fit for a proof."""
        f, layout = now.f, self.layout
        packed, at = self._board(now, table), self.planes * layout.board.size
        header = now.counter.get(), now.moves_in_turn.get(), now.queued.get()
        numbers = [(attacker, 1), *zip(header, self.header, strict=True)]
        blank = set() if past else clocks(layout.game)
        for index, width in self.small.items():
            numbers.append((f.const(0) if index in blank else self._number(now, index), width))
        for value, width in numbers:
            if width:
                packed |= value.to(packed.type) << at
                at += width
        key.store(packed)
        at = 8 * self.packed
        for offset, size in self.copied:
            f.copy(key.at(at), now.registers.at(offset), size)
            at += size
        signature = history.signature(now) if layout.remembers and past else [f.const(0)] * 2
        for word in signature if layout.remembers else ():
            key.at(at).store(word)
            at += 8
        for n in range(self.queue):
            used = now.queued.get() > 8 * n // layout.entry
            key.at(at + 8 * n).store(used.select(now.arrays.at(layout.size + 8 * n).load(), 0))
        hashed = self.hash(key)
        return (now.queued.get() > _QUEUED).select(0, hashed) if layout.queues else hashed

    def hash(self, key: Val) -> Val:
        mixed = key.f.cell(0)

        def mix(at: Val | int) -> None:
            product = (mixed.get() ^ key.at(at).load()) * MIX
            mixed.set(product ^ product >> 32)

        self._each_word(key.f, mix)
        return mixed.get() * MIX | 1

    def same(self, a: Val, b: Val) -> Val:
        differs = a.f.cell(0)
        self._each_word(
            a.f, lambda at: differs.set(differs.get() | a.at(at).load() ^ b.at(at).load())
        )
        return differs.get().eq(0)

    def _each_word(self, f: Function, act: Callable[[Val | int], None]) -> None:
        if self.words <= _UNROLLED:
            for n in range(self.words):
                act(8 * n)
        else:
            with f.count(self.words) as index:
                act(index * 8)

    def _number(self, now: PositionRef, variable: int) -> Val:
        type_, held = self.layout.game.variables[variable].type, now.read(variable)
        if isinstance(type_, SetOf | Bool):
            return held.value
        value = held.value
        if variable in self.ceilings:
            value = value.intrinsic("smin", self.ceilings[variable])
        return held.none.select(0, value - (self.layout.facts.span(type_).start - 1))

    def _planes(self, now: PositionRef) -> list[Val]:
        planes = [now.f.const(0, now.points)] * self.planes
        for number, values in enumerate(self.layout.game.pieces.values, 1):
            points = now.occupied.get()
            for (field, shown), offset in self.layout.own_planes.items():
                plane = now.plane(offset).get()
                points &= plane if values[field] == shown else ~plane
            planes = [old | points if number >> n & 1 else old for n, old in enumerate(planes)]
        return planes

    def _board(self, now: PositionRef, table: Block) -> Val:
        """The least of the board's images. `images` has, for each symmetry and each byte of a set
        of points, the image of all 256 values of that byte."""
        f, size, wide = now.f, self.layout.board.size, f"i{64 * self.layout.points}"
        whole = f.const(0, f"i{64 * self.packed}")
        if not self.planes:
            return whole

        def joined(planes: list[Val]) -> Val:
            shifted = (plane.to(whole.type) << n * size for n, plane in enumerate(planes))
            return sum(shifted, whole)

        planes = [plane.cast("bitcast", wide) for plane in self._planes(now)]
        least, row, rows = f.cell(joined(planes)), 8 * self.layout.points, -(-size // 8)
        # A queued decision may name a point, which would have to move with the pieces.
        worthwhile = (bitsets.count(now.occupied.get()) <= table["crowd"]) & now.queued.get().eq(0)
        with f.when(worthwhile), f.count(table["symmetries"]) as index:
            images, moved = table.pointer("images").at(index * (256 * rows * row)), []
            for plane in planes:
                image = f.const(0, wide)
                for n in range(rows):
                    byte = (plane >> 8 * n).to("i8").to(WORD)
                    image |= images.at((byte + 256 * n) * row).load(wide)
                moved.append(image)
            least.set(least.get().intrinsic("umin", joined(moved)))
        return least.get()
