"""Sets as machine code: one word, or a vector of words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ruleboard.interpreter.native.codegen.ir import BIT, VOID, WORD, Function, Val, bits, words

_WIDE = 16
"""A set of more words than this is too wide for a table with a row for each member."""


def length(set_: Val) -> int:
    return bits(set_.type) // 64


def _shuffle(set_: Val, lanes: Sequence[int]) -> Val:
    """A vector of the words of `set_` at these places, with zero for a place that it lacks."""
    size = length(set_)
    order = ", ".join(f"i32 {lane if 0 <= lane < size else size}" for lane in lanes)
    return set_.f.emit(
        f"<{len(lanes)} x i64>",
        f"shufflevector {set_}, {set_.type} zeroinitializer, <{len(lanes)} x i32> <{order}>",
    )


def lanes(f: Function, values: Sequence[int]) -> Val:
    """A constant with these words."""
    return f.const(
        sum(value % 2**64 << 64 * n for n, value in enumerate(values)), words(len(values))
    )


def splat(value: Val, size: int) -> Val:
    return value if size == 1 else _shuffle(value.cast("bitcast", "<1 x i64>"), [0] * size)


def word(set_: Val, index: Val | int) -> Val:
    if set_.type == WORD:
        return set_
    return set_.f.emit(WORD, f"extractelement {set_}, {set_.f.const(0).like(index)}")


def joined(parts: Sequence[Val]) -> Val:
    """The set that has these words."""
    if len(parts) == 1:
        return parts[0]
    whole = parts[0].f.const(0, words(len(parts)))
    for index, part in enumerate(parts):
        whole = whole.f.emit(whole.type, f"insertelement {whole}, {part}, i64 {index}")
    return whole


def union(vector: Val) -> Val:
    """The bits that are set in any of its words."""
    if vector.type == WORD:
        return vector
    return vector.f.external(f"llvm.vector.reduce.or.v{length(vector)}i64", WORD, vector)


def where_zero(vector: Val) -> Val:
    """Each word made all ones if it is zero, and zero if it is not."""
    flags = BIT if vector.type == WORD else f"<{length(vector)} x i1>"
    return vector.f.emit(flags, f"icmp eq {vector}, zeroinitializer").cast("sext", vector.type)


def resize(set_: Val, type_: str) -> Val:
    if set_.type == type_:
        return set_
    if set_.const is not None:
        return set_.f.const(set_.const % 2 ** bits(set_.type), type_)
    if type_ == WORD:
        return word(set_, 0)
    vector = set_.cast("bitcast", "<1 x i64>") if set_.type == WORD else set_
    return _shuffle(vector, range(bits(type_) // 64))


def _by_member(member: Val, type_: str, pattern: int) -> Val:
    """`pattern` shifted up by `member`. No instruction does that across words, so a table does."""
    f, size = member.f, bits(type_) // 64
    if size == 1:
        return f.const(pattern) << member
    if size > _WIDE:
        places, home = lanes(f, range(size)), splat(member >> 6, size)
        found = where_zero(places ^ home) & splat(f.const(pattern) << (member & 63), size)
        if pattern < 0:
            found |= f.emit(f"<{size} x i1>", f"icmp ugt {places}, {home.ref}").cast("sext", type_)
        return found
    table = f.table([pattern << n for n in range(64 * size)], 8 * size)
    return table.at(member * (8 * size)).load(type_)


def single(member: Val, type_: str) -> Val:
    """The set of one member, which must be within the type."""
    if member.const is not None:
        return member.f.const(1 << member.const, type_)
    return _by_member(member, type_, 1)


def has(set_: Val, member: Val) -> Val:
    """Whether `member`, which must be within the type, is in the set."""
    if set_.type == WORD:
        return ((set_ >> member) & 1).ne(0)
    return some(set_ & single(member, set_.type))


def some(set_: Val) -> Val:
    f = set_.f
    if set_.const is not None:
        return f.const(set_.const != 0, BIT)
    return union(set_).ne(0)


def total(vector: Val) -> Val:
    """The sum of its words."""
    return vector.f.external(f"llvm.vector.reduce.add.v{length(vector)}i64", WORD, vector)


def count(set_: Val) -> Val:
    if length(set_) > 2:
        return total(set_.intrinsic("ctpop"))
    counts = [word(set_, n).intrinsic("ctpop") for n in range(length(set_))]
    return sum(counts[1:], counts[0])


def _trailing(value: Val) -> Val:
    return value.intrinsic("cttz", value.f.const(0, BIT))


def first(set_: Val) -> Val:
    """The lowest member; for the empty set, a number that may be outside the type."""
    f, size = set_.f, length(set_)
    if size == 1:
        return _trailing(set_)
    if size == 2:
        low, high = word(set_, 0), word(set_, 1)
        return low.ne(0).select(_trailing(low), _trailing(high) + 64, unpredictable=True)
    if size > _WIDE:
        places = lanes(f, range(size)) | where_zero(set_)
        lowest = f.external(f"llvm.vector.reduce.umin.v{size}i64", WORD, places)
        index = lowest.intrinsic("umin", size - 1)
    else:
        used = f.emit(f"<{size} x i1>", f"icmp ne {set_}, zeroinitializer")
        index = _trailing(used.cast("bitcast", f"i{size}").to(WORD) | 1 << size - 1)
    return index * 64 + _trailing(word(set_, index))


def from_member(member: Val, type_: str) -> Val:
    """Every number from `member` up, which must be within the type."""
    return _by_member(member, type_, -1)


def nth(set_: Val, rank: Val) -> Val:
    """The member that has `rank` members below it."""
    f = set_.f
    chosen, base, before = word(set_, 0), f.const(0), f.const(0)
    below = f.const(0)
    for index in range(1, length(set_)):
        below += word(set_, index - 1).intrinsic("ctpop")
        beyond = rank >= below
        chosen = beyond.select(word(set_, index), chosen, unpredictable=True)
        base += beyond.to(WORD) << 6
        before = beyond.select(below, before, unpredictable=True)
    if "+bmi2" in f.module.features:
        bit = f.external("llvm.x86.bmi.pdep.64", WORD, f.const(1) << rank - before, chosen)
        member = bit.intrinsic("cttz", f.const(1, BIT))
        if set_.type == WORD:
            # Told this, LLVM uses the bit as it is, and does not make it again from its number.
            f.external("llvm.assume", VOID, (f.const(1) << member).eq(bit))
        return base + member
    rest = f.cell(chosen)
    with f.count(rank - before):
        rest.set(rest.get() & rest.get() - 1)
    return base + _trailing(rest.get())


def slide(set_: Val, offset: int) -> Val:
    """Adds `offset` to every member. Those that leave the type are lost."""
    size = length(set_)
    if set_.const is not None:
        known = set_.const % 2 ** (64 * size)
        return set_.like(known << offset if offset > 0 else known >> -offset)
    if size == 1:
        return set_ << offset if offset > 0 else set_ >> -offset
    whole, part = divmod(offset, 64)
    near = _shuffle(set_, range(-whole, size - whole)) if whole else set_
    if not part:
        return near
    far = _shuffle(set_, range(-whole - 1, size - whole - 1))
    return near << lanes(set_.f, [part] * size) | far >> lanes(set_.f, [64 - part] * size)


@contextmanager
def each(set_: Val) -> Iterator[Val]:
    """Loops over the members, lowest first."""
    f = set_.f
    if length(set_) > _WIDE:
        with f.count(length(set_)) as index, each(word(set_, index)) as bit:
            yield index * 64 + bit
        return
    rest = f.cell(set_)
    with f.loop() as done:
        left = rest.get()
        f.jump_if(~some(left), done)
        member = first(left)
        rest.set(left & left - 1 if left.type == WORD else left ^ single(member, left.type))
        yield member
