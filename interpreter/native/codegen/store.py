"""Machine code that reads and changes a position: its points, piles and variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ruleboard.dsl.core.game import SEAT
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import BOOL, Bool, Int, SetOf, Type, Value
from ruleboard.interpreter.native import layout as offsets
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.ir import (
    BIT,
    POINTER,
    VOID,
    WORD,
    Function,
    Lvalue,
    Val,
    words,
)
from ruleboard.interpreter.native.codegen.tables import Nullable, TableKey, look_up
from ruleboard.interpreter.native.layout import CHANCE, NONE, PLAYER, SHAPE, Array, MemoryLayout


class _HeaderWord:
    def __init__(self, offset: int) -> None:
        self._offset = offset

    def __get__(self, position: PositionRef, owner: type) -> Lvalue:
        return Lvalue(position.registers.at(self._offset))


class PositionRef:
    """A position, reached by one pointer for its registers and one for the rest. Offsets are the
    same from both, so for a position that lies in one piece the two are equal."""

    over, winners = _HeaderWord(offsets.OVER), _HeaderWord(offsets.WINNERS)
    counter, queued = _HeaderWord(offsets.COUNTER), _HeaderWord(offsets.QUEUED)
    moves_in_turn, turn_count = _HeaderWord(offsets.MOVES_IN_TURN), _HeaderWord(offsets.TURN_COUNT)
    decider, still_in = _HeaderWord(offsets.DECIDER), _HeaderWord(offsets.STILL_IN)

    def __init__(self, layout: MemoryLayout, registers: Val, arrays: Val | None = None) -> None:
        self.layout, self.f = layout, registers.f
        self.registers, self.arrays = registers, registers if arrays is None else arrays
        self.pointers = self.registers, self.arrays
        self.points = words(layout.points)
        self.pieces = words(layout.words(SetOf(layout.game.pieces.type)))

    @classmethod
    def fresh(cls, f: Function, layout: MemoryLayout, *, apart: bool = False) -> PositionRef:
        arrays = f.alloca(layout.history)
        return cls(layout, f.alloca(layout.registers) if apart else arrays, arrays)

    def copy_from(self, other: PositionRef, *, queue: bool = False) -> None:
        start, size = self.layout.registers, self.layout.size
        self.f.copy(self.registers, other.registers, start)
        self.f.copy(self.arrays.at(start), other.arrays.at(start), size - start)
        if queue and self.layout.queues:
            queued = other.queued.get()
            with self.f.when(queued.ne(0)):
                self.f.copy(self.arrays.at(size), other.arrays.at(size), queued * self.layout.entry)

    def detached(self) -> PositionRef:
        """The same position for a function to read, without giving the registers an address."""
        if self.registers is self.arrays:
            return self
        registers = self.f.alloca(self.layout.registers)
        self.f.copy(registers, self.registers, self.layout.registers)
        return PositionRef(self.layout, registers, self.arrays)

    def decision(self, index: Val) -> Val:
        return self.arrays.at(index * self.layout.entry + self.layout.size)

    def is_in(self, player: Val) -> Val:
        """Whether a player is still in. Chance always is."""
        if self.layout.all_in:
            return self.f.const(1, BIT)
        still_in = (self.still_in.get() >> (player & 63) & 1).ne(0)
        return still_in | player.eq(CHANCE) if self.layout.chancy else still_in

    def present_decision(self) -> Val:
        """A copy of the decision that is to be taken."""
        f, queued = self.f, self.queued.get()
        at = f.alloca(self.layout.entry)
        at.at(SHAPE).store(0)
        at.at(PLAYER).store(self.read(SEAT).packed(CHANCE))
        if self.layout.queues:
            with f.when(queued.ne(0)):
                for offset in range(0, self.layout.entry, 8):
                    at.at(offset).store(self.decision(queued - 1).at(offset).load())
        return at

    def plane(self, offset: int) -> Lvalue:
        return Lvalue(self.registers.at(offset), self.points)

    @property
    def occupied(self) -> Lvalue:
        return self.plane(self.layout.occupied)

    def _item(self, array: Array, index: Val, type_: str = "") -> Lvalue:
        base = self.registers if array.offset < self.layout.registers else self.arrays
        return Lvalue(base.at(index * array.item + array.offset), type_ or f"i{8 * array.item}")

    def _number(self, array: Array, index: Val) -> Val:
        return self._item(array, index).get().to(WORD, signed=True)

    def of_piece(
        self, piece: Nullable, type_: Type, entry: Callable[[int | None], Value]
    ) -> Nullable:
        key = TableKey.of(self.layout, piece, self.layout.game.pieces.type)
        return look_up(self.f, self.layout, [key], type_, entry)

    # Variables

    def entry(self, variable: int, keys: Sequence[Nullable]) -> tuple[Lvalue, Val]:
        """Where an entry lies, and whether there is such an entry."""
        declared = self.layout.game.variables[variable]
        index, valid = self.f.const(0), self.f.const(1, BIT)
        for key, type_ in zip(keys, declared.keys, strict=True):
            span = self.layout.facts.span(type_)
            valid &= ~key.none
            if isinstance(type_, Int):
                valid &= key.value.within(type_.low, type_.high)
            index = index * len(span) + (key.value - span.start)
        array = self.layout.variables[variable]
        type_name = words(array.item // 8) if isinstance(declared.type, SetOf) else ""
        return self._item(array, valid.select(index, 0), type_name), valid

    def read(self, variable: int, keys: Sequence[Nullable] = ()) -> Nullable:
        cell, valid = self.entry(variable, keys)
        type_ = self.layout.game.variables[variable].type
        if isinstance(type_, SetOf):
            return Nullable.sure(valid.select(cell.get(), 0))
        if isinstance(type_, Bool):
            return Nullable.sure(valid & cell.get().ne(0))
        stored = cell.get().to(WORD, signed=True)
        if self.layout.never_none(variable):
            return Nullable.sure(stored)
        held = Nullable.unpacked(stored, self.layout.variables[variable].none)
        return Nullable(held.value, held.none | ~valid)

    def write(self, variable: int, cell: Lvalue, held: Nullable) -> None:
        if isinstance(self.layout.game.variables[variable].type, SetOf):
            cell.set(bitsets.resize(held.value, cell.type))
        elif held.value.type == BIT:
            cell.set(held.value.to(cell.type))
        else:
            cell.set(held.packed(self.layout.variables[variable].none).to(cell.type))

    # Points

    def having(self, field: int, value: Nullable) -> Val:
        planes = {v: at for (index, v), at in self.layout.planes.items() if index == field}
        type_ = self.layout.game.pieces.fields[field].type
        found = self.f.const(0, self.points)
        covered = not isinstance(type_, Int) and len(planes) == len(self.layout.facts.span(type_))
        for n, (known, offset) in enumerate(planes.items()):
            same = self.f.const(1, BIT) if covered and not n else value.value.eq(known)
            if same.const != 0:
                found = same.select(self.plane(offset).get(), found)
        return value.none.select(0, found)

    def height(self, point: Val) -> Val:
        if self.layout.plain:
            return bitsets.has(self.occupied.get(), point).to(WORD)
        return self._number(self.layout.heights, point)

    def piece(self, point: Val, level: Val) -> Val:
        """The piece at a level that is in use."""
        layout, pieces = self.layout, self.layout.game.pieces
        if not layout.plain:
            return self._number(layout.stacks, point * layout.game.height + level)
        code = self.f.const(0)
        for n, offset in enumerate(layout.own_planes.values()):
            code |= bitsets.has(self.plane(offset).get(), point).to(WORD) << n
        planes = list(enumerate(layout.own_planes))
        known = {
            sum((values[field] == value) << n for n, (field, value) in planes): piece
            for piece, values in enumerate(pieces.values)
        }
        key = TableKey(Nullable.sure(code), range(2 ** len(layout.own_planes)))
        return look_up(self.f, layout, [key], pieces.type, known.get).value

    def top(self, point: Nullable) -> Nullable:
        height = self.height(point.value)
        piece = self.piece(point.value, (height - 1).intrinsic("smax", 0))
        return Nullable(piece, point.none | height.eq(0))

    def paint(self, points: Val, piece: Nullable) -> None:
        """Adds points, which show nothing now, to the sets that a piece belongs to."""
        self.occupied.set(self.occupied.get() | piece.none.select(0, points))
        pieces = self.layout.game.pieces
        for (field, value), offset in self.layout.own_planes.items():
            shows = self.of_piece(piece, BOOL, lambda p: pieces.read(p, field) == value)  # noqa: B023
            self.plane(offset).set(self.plane(offset).get() | shows.value.select(points, 0))

    def wipe(self, points: Val) -> None:
        for offset in (self.layout.occupied, *self.layout.own_planes.values()):
            self.plane(offset).set(self.plane(offset).get() & ~points)

    def push(self, point: Val, piece: Val) -> None:
        """Puts a piece on a point that has room."""
        if self.layout.plain:
            self.paint(bitsets.single(point, self.points), Nullable.sure(piece))
        else:
            self.f.call(self._restack(), *self.pointers, point, piece)

    def pop(self, point: Val) -> None:
        """Takes the top piece from a point that has one."""
        if self.layout.plain:
            self.wipe(bitsets.single(point, self.points))
        else:
            self.f.call(self._restack(), *self.pointers, point, NONE)

    def shift_piece(self, source: Val, target: Val) -> None:
        """On a plain board, moves a piece to a point that is empty, or is its own."""
        start = bitsets.single(source, self.points)
        both = start ^ bitsets.single(target, self.points)
        self.occupied.set(self.occupied.get() ^ both)
        for plane in map(self.plane, self.layout.own_planes.values()):
            plane.set(
                plane.get() ^ bitsets.some(plane.get() & start).select(both, 0, unpredictable=True)
            )

    def _restack(self) -> Function:
        module, layout = self.f.module, self.layout
        if "restack" not in module.functions:
            f = module.function("restack", VOID, [POINTER, POINTER, WORD, WORD], "noinline")
            store, (point, piece) = PositionRef(layout, *f.arguments[:2]), f.arguments[2:]
            popping, height = piece.eq(NONE), store.height(point)
            level = height - popping.to(WORD)
            cell = store._item(layout.stacks, point * layout.game.height + level)
            cell.set(popping.select(0, piece).to(cell.type))
            store._item(layout.heights, point).set(popping.select(level, level + 1).to("i8"))
            bit = bitsets.single(point, store.points)
            store.wipe(bit)
            store.paint(bit, store.top(Nullable.sure(point)))
            f.ret()
        return module.functions["restack"]

    # Piles and the supply

    def contents(self, pile: Val) -> Lvalue:
        return self._item(self.layout.contents, pile, self.pieces)

    def total(self, pile: Val) -> Val:
        return self._number(self.layout.totals, pile)

    def _copies(self, pile: Val, piece: Val) -> Lvalue:
        return self._item(self.layout.copies, pile * len(self.layout.game.pieces.values) + piece)

    def copies(self, pile: Val, piece: Val) -> Val:
        return self._copies(pile, piece).get().to(WORD, signed=True)

    def deposit(self, pile: Val, piece: Val, change: int) -> None:
        self._copies(pile, piece).add(change)
        self._item(self.layout.totals, pile).add(change)
        bit, held = bitsets.single(piece, self.pieces), self.contents(pile).get()
        kept = self.copies(pile, piece).ne(0) if change < 0 else self.f.const(1, BIT)
        self.contents(pile).set(kept.select(held | bit, held & ~bit))

    def kind(self, piece: Val) -> Val:
        pieces = self.layout.game.pieces
        return self.of_piece(Nullable.sure(piece), Int(0, 0), lambda p: pieces.read(p, KIND)).value

    def in_supply(self, piece: Val) -> Val:
        """Whether one more of this piece's kind may come into the game."""
        if not self.layout.supplied:
            return self.f.const(1, BIT)
        pieces = self.layout.game.pieces
        supply = self.of_piece(
            Nullable.sure(piece),
            Int(0, 0),
            lambda p: pieces.kinds[pieces.read(p, KIND) or 0].supply,
        )
        return supply.none | (self._number(self.layout.used, self.kind(piece)) < supply.value)

    def account(self, piece: Val, change: int) -> None:
        if self.layout.supplied:
            self._item(self.layout.used, self.kind(piece)).add(change)
