"""Machine code for the digests of positions, as `core/identity.py` defines them, and their history.

The history is a Bloom filter and then the digests. The filter says at a glance that most positions
are new, so the list is seldom read. It lies apart from the rest of a position and is reached
through the context, so the copies on which moves are tried all share it. Only its length is a
register.
"""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from ruleboard.dsl.core.expressions import Extent
from ruleboard.dsl.core.identity import PER_PLAYER, digested, factor, is_flat, words
from ruleboard.dsl.core.types import POINT, POINTS, SetOf, Type
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.context import HISTORY, CallContext
from ruleboard.interpreter.native.codegen.ir import POINTER, WORD, Lvalue, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.layout import HISTORY_FILTER, NONE, MemoryLayout

_WIDE, _LANES, _WRITTEN_OUT = "i128", 16, 4
_SCRAMBLERS = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_TOP = 64 - (HISTORY_FILTER // 8 - 1).bit_length()
"""A digest's bits from here up pick its word of the filter."""


def packed(digests: Sequence[int]) -> bytes:
    """A history as machine code would have built it."""
    marks = [0] * (HISTORY_FILTER // 8)
    for digest in digests:
        marks[digest >> _TOP] |= 1 << (digest & 63) | 1 << (digest >> 6 & 63)
    return struct.pack(f"={len(marks) + len(digests)}Q", *marks, *digests)


def _mark(history: Val, digest: Val) -> tuple[Lvalue, Val]:
    one = digest.like(1)
    return Lvalue(history.at((digest >> _TOP) * 8)), one << (digest & 63) | one << (
        digest >> 6 & 63
    )


def _length(now: PositionRef) -> Lvalue:
    return Lvalue(now.registers.at(now.layout.remembered))


def attach(context: CallContext, position: PositionRef, copy: Val | None = None) -> None:
    """Makes the work use a position's history or, if it will add to it, one copied to `copy`."""
    layout = position.layout
    if layout.remembers:
        history = position.arrays.at(layout.history)
        if copy is not None:
            source, history = history, copy.at(layout.history)
            context.f.copy(history, source, _length(position).get() * 8 + HISTORY_FILTER)
        context[HISTORY].set(history)


def signature(position: PositionRef) -> list[Val]:
    """Two words for a whole position's history, whatever its order.

    A digest is close to linear in the pieces, so plain sums would agree for two histories that
    differ only in when a piece stood where. Each digest is scrambled first.
    """
    f, totals = position.f, {by: position.f.cell(0) for by in _SCRAMBLERS}
    with f.count(_length(position).get()) as index:
        digest = position.arrays.at(index * 8 + position.layout.history + HISTORY_FILTER).load()
        for by, total in totals.items():
            mixed = (digest ^ digest >> 31) * by
            mixed = (mixed ^ mixed >> 29) * by
            total.add(mixed ^ mixed >> 32)
    return [total.get() for total in totals.values()]


def recall(context: CallContext, now: PositionRef, extent: Extent, player: Nullable) -> Val:
    f, found = context.f, context.f.cell(0)
    if not now.layout.remembers:
        return f.const(0)
    history, digest = context[HISTORY].address.load(POINTER), _digest(now, extent, player)
    word, bits = _mark(history, digest)
    with f.when((word.get() & bits).eq(bits), rare=True):
        # The list is read from its end, a vector at a time. The last may take in some words of the
        # filter, which are no likelier to match than another position's digest is.
        left, tally = f.cell(_length(now).get()), f.cell(bitsets.lanes(f, [0] * _LANES))
        sought = bitsets.splat(digest, _LANES)
        with f.loop() as done:
            left.add(-_LANES)
            some = history.at(left.get() * 8 + HISTORY_FILTER).load(sought.type)
            tally.set(tally.get() - bitsets.where_zero(some ^ sought))
            f.jump_if(left.get() <= 0, done)
        found.set(bitsets.total(tally.get()))
    return found.get()


def remember(context: CallContext, now: PositionRef, extent: Extent, player: Nullable) -> None:
    history, digest = context[HISTORY].address.load(POINTER), _digest(now, extent, player)
    length, (word, bits) = _length(now).get(), _mark(history, digest)
    context.fault_if(length >= now.layout.history_room)
    _length(now).set(length + 1)
    word.set(word.get() | bits)
    history.at(length * 8 + HISTORY_FILTER).store(digest)


def _digest(now: PositionRef, extent: Extent, player: Nullable) -> Val:
    game = now.layout.game
    parts = [*(_shown(now) if is_flat(now.layout.source) else _stacks(now))]
    parts += (_variable(now, index) for index in digested(game, extent))
    if game.piles and extent == "position":
        parts.append(_piles(now))
    top = (sum(parts, now.f.const(factor(extent), _WIDE)) >> 64).to(WORD)
    return top + player.packed(-1) * PER_PLAYER


def _weighed(word: Val, factors: Sequence[int], index: Val) -> Val:
    return word.to(_WIDE) * word.f.table(factors, 16).at(index * 16).load(_WIDE)


def _values(layout: MemoryLayout, type_: Type) -> Sequence[int]:
    """Each value of a type as the engine has it. A window numbers its points otherwise."""
    span, window = layout.facts.span(type_), layout.window
    return [window.outward.get(at, 0) for at in span] if window and type_ == POINT else span


def _shown(now: PositionRef) -> Iterator[Val]:
    # A value that every piece has shares its set with the occupied points.
    factors = Counter[tuple[int, int]]()
    for (field, value), offset in now.layout.planes.items():
        for n in range(now.layout.points):
            factors[offset, n] += factor("shown", field, int(value), n)
    for (offset, n), by in factors.items():
        yield bitsets.word(now.plane(offset).get(), n).to(_WIDE) * by


def _stacks(now: PositionRef) -> Iterator[Val]:
    f, height = now.f, now.layout.game.height
    total = f.cell(f.const(0, _WIDE))
    factors = [factor("stack", *at) for at in product(_values(now.layout, POINT), range(height))]
    with bitsets.each(now.occupied.get()) as point, f.count(now.height(point)) as level:
        total.add(_weighed(now.piece(point, level) + 1, factors, point * height + level))
    yield total.get()


def _piles(now: PositionRef) -> Val:
    f, piles, sorts = now.f, len(now.layout.game.piles), len(now.layout.game.pieces.values)
    total = f.cell(f.const(0, _WIDE))
    factors = [factor("pile", *at) for at in product(range(piles), range(sorts))]
    with f.count(piles) as pile, bitsets.each(now.contents(pile).get()) as piece:
        total.add(_weighed(now.copies(pile, piece), factors, pile * sorts + piece))
    return total.get()


def _open_sets(now: PositionRef, index: int, entries: Sequence[tuple[int, ...]]) -> Val:
    """On an open board, each point of a set is a word of its own."""
    f, array, points = now.f, now.layout.variables[index], _values(now.layout, POINT)
    now.layout.facts.allowance.spend(10 * len(entries) * len(points))
    factors = [factor("variable", index, keys, point) for keys in entries for point in points]
    total, base = f.cell(f.const(0, _WIDE)), now.arrays if entries[0] else now.registers
    for n in range(len(entries)):
        with bitsets.each(base.at(array.offset + n * array.item).load(now.points)) as point:
            total.add(_weighed(f.const(1), factors, point + n * len(points)))
    return total.get()


def _variable(now: PositionRef, index: int) -> Val:
    f, layout = now.f, now.layout
    variable, array = layout.source.variables[index], layout.variables[index]
    is_set = isinstance(variable.type, SetOf)
    size = min(8, array.item)
    entries = list(product(*(_values(layout, key) for key in variable.keys)))
    if layout.window and variable.type == POINTS:
        return _open_sets(now, index, entries)
    factors = [factor("variable", index, k, n) for k in entries for n in range(array.item // size)]
    initial = list(words(variable.initial, is_set=is_set))
    start = sum(factor("variable", index, k, n) * word for k in entries for n, word in initial)
    total = f.cell(f.const(-start, _WIDE))
    base = (now.arrays if variable.keys else now.registers).at(array.offset)

    def add(at: Val) -> None:
        word = base.at(at * size).load(f"i{8 * size}").to(WORD, signed=True)
        word = word if size == 8 else word.eq(array.none).select(NONE, word)
        if layout.window and variable.type == POINT:
            points, none = f.table(_values(layout, POINT), 8), word.eq(NONE)
            word = none.select(NONE, points.at(none.select(0, word) * 8).load())
        total.add(_weighed(word, factors, at))

    if variable.keys and len(factors) > _WRITTEN_OUT:
        with f.count(len(factors)) as at:
            add(at)
    else:
        for n in range(len(factors)):  # A register is only ever reached at a fixed offset.
            add(f.const(n))
    return total.get()
