"""Writes LLVM IR as text, folding constants on the way.

Names and numbers in the IR are all made here or by the compiler: none is text from a game file.

`llvmlite.ir` is not used because it is slow. For the six games of the playout benchmark, building
and printing the same mix of instructions takes it 35 to 76 ms, against 10 to 16 ms here: up to 11%
of the time to compile, imports aside. It folds no constants, so `Val` would be needed on top of it.
"""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ruleboard.interpreter.native.errors import Allowance

_MOST_LINES = 50_000
BIT, WORD, FLOAT, POINTER, VOID = "i1", "i64", "float", "ptr", "void"
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
_TESTS = {
    **{op: getattr(operator, op) for op in ("eq", "ne")},
    **{f"s{op}": getattr(operator, op) for op in ("lt", "le", "gt", "ge")},
}


def words(count: int) -> str:
    """The type that holds this many 64-bit words."""
    return WORD if count == 1 else f"<{count} x i64>"


def bits(type_: str) -> int:
    if type_ in (POINTER, FLOAT):
        return 64 if type_ == POINTER else 32
    return 64 * int(type_[1:].split()[0]) if type_[0] == "<" else int(type_[1:])


def _suffix(type_: str) -> str:
    return f"v{bits(type_) // 64}i64" if type_[0] == "<" else "f32" if type_ == FLOAT else type_


def _operator(op: str) -> Callable[[Val, Operand], Val]:
    return lambda left, right: left.binary(op, right)


def _comparison(op: str) -> Callable[[Val, Operand], Val]:
    return lambda left, right: left.test(op, right)


class Val:
    """A value in a function. Operators write instructions; `>>` is logical, comparisons signed."""

    __slots__ = ("const", "f", "ref", "type")

    def __init__(self, f: Function, type_: str, ref: str, const: int | None = None) -> None:
        self.f, self.type, self.ref, self.const = f, type_, ref, const

    def __str__(self) -> str:
        return f"{self.type} {self.ref}"

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until the code runs")

    def like(self, other: Operand) -> Val:
        return other if isinstance(other, Val) else self.f.const(other, self.type)

    def binary(self, op: str, operand: Operand) -> Val:
        other = self.like(operand)
        if self.type == FLOAT:
            return self.f.emit(FLOAT, f"f{op} fast {self}, {other.ref}")
        if self.const is not None and other.const is not None and op in _FOLDS:
            return self.like(_FOLDS[op](self.const, other.const))
        for a, b in ((self, other), (other, self))[: 2 if op in _FOLDS and op != "sub" else 1]:
            if (op, b.const) in (("and", 0), ("mul", 0), ("or", -1)):
                return b
            if (op, b.const) in (("and", -1), ("mul", 1)) or b.const == 0:
                return a
        return self.f.emit(self.type, f"{op} {self}, {other.ref}")

    __add__, __sub__ = _operator("add"), _operator("sub")
    __mul__, __truediv__ = _operator("mul"), _operator("div")
    __and__, __or__, __xor__ = _operator("and"), _operator("or"), _operator("xor")
    __lshift__, __rshift__ = _operator("shl"), _operator("lshr")
    signed_shift = _operator("ashr")

    def __invert__(self) -> Val:
        return self ^ -1

    def test(self, op: str, operand: Operand) -> Val:
        other = self.like(operand)
        if self.type == FLOAT:
            return self.f.emit(BIT, f"fcmp o{op[-2:]} {self}, {other.ref}")
        if self.const is not None and other.const is not None and op in _TESTS:
            return self.f.const(_TESTS[op](self.const, other.const), BIT)
        return self.f.emit(BIT, f"icmp {op} {self}, {other.ref}")

    eq, ne = _comparison("eq"), _comparison("ne")
    __lt__, __le__ = _comparison("slt"), _comparison("sle")
    __gt__, __ge__ = _comparison("sgt"), _comparison("sge")

    def within(self, low: int, high: int) -> Val:
        if self.const is not None:
            return self.f.const(low <= self.const <= high, BIT)
        return (self - low).test("ule", high - low)

    def select(self, yes: Operand, no: Operand, *, unpredictable: bool = False) -> Val:
        """`yes` if this bit is set, else `no`. An unpredictable bit is never branched on."""
        model = yes if isinstance(yes, Val) else no if isinstance(no, Val) else self.f.const(0)
        a, b = model.like(yes), model.like(no)
        if self.const is not None or a.ref == b.ref:
            return a if self.const else b
        return self.f.emit(
            a.type, f"select {self}, {a}, {b}" + ", !unpredictable !1" * unpredictable
        )

    def cast(self, op: str, type_: str) -> Val:
        return self if type_ == self.type else self.f.emit(type_, f"{op} {self} to {type_}")

    def to(self, type_: str, *, signed: bool = False) -> Val:
        """This integer as another size of integer, or as a float."""
        if self.const is not None:
            return self.f.const(self.const if signed else self.const % 2 ** bits(self.type), type_)
        if type_ == FLOAT:
            return self.cast("sitofp", FLOAT)
        wider = bits(type_) > bits(self.type)
        return self.cast("trunc" if not wider else "sext" if signed else "zext", type_)

    def intrinsic(self, name: str, *others: Operand) -> Val:
        """An LLVM intrinsic whose result has this type."""
        full = f"llvm.{name}.{_suffix(self.type)}"
        return self.f.external(full, self.type, self, *map(self.like, others))

    def at(self, offset: Operand) -> Val:
        """This pointer, some bytes on."""
        step = self.f.const(0).like(offset)
        if step.const == 0:
            return self
        return self.f.emit(POINTER, f"getelementptr inbounds i8, {self}, {step}")

    def load(self, type_: str = WORD) -> Val:
        return self.f.emit(type_, f"load {type_}, {self}, {_align(type_)}")

    def store(self, value: Operand) -> None:
        stored = self.f.const(0).like(value)
        self.f.write(f"store {stored}, {self}, {_align(stored.type)}")


Operand = Val | int


def _align(type_: str) -> str:
    return f"align {min(8, max(1, bits(type_) // 8))}"


class Lvalue:
    """A place that holds one value of a type."""

    def __init__(self, address: Val, type_: str = WORD) -> None:
        self.address, self.type = address, type_

    def get(self) -> Val:
        return self.address.load(self.type)

    def set(self, value: Operand) -> None:
        known = value if isinstance(value, Val) else self.address.f.const(value, self.type)
        self.address.store(known)

    def add(self, value: Operand) -> None:
        self.set(self.get() + value)


class Function:
    """A function being written. Code after a jump or a return is simply never reached."""

    def __init__(self, module: Module, name: str, result: str, types: Sequence[str], traits: str):
        self.module, self.name, self.result, self.traits = module, name, result, traits
        self.arguments = [Val(self, type_, f"%a{n}") for n, type_ in enumerate(types)]
        self.scopes: list[dict[object, object]] = [{}]
        """Values that are sure to have been worked out by here, innermost branch last."""
        self.lines: list[str] = []
        self._allocas: list[str] = []
        self._count = 0

    def const(self, value: float, type_: str = WORD) -> Val:
        if type_ == FLOAT:
            single = struct.unpack("f", struct.pack("f", value))[0]
            return Val(self, FLOAT, "0x" + struct.pack(">d", single).hex())
        half = 1 << bits(type_) - 1
        number = (int(value) + half) % (2 * half) - half
        if type_[0] != "<":
            return Val(self, type_, str(number), number)
        parts = (f"i64 {number >> n & 2**64 - 1}" for n in range(0, bits(type_), 64))
        return Val(self, type_, f"<{', '.join(parts)}>", number)

    def label(self) -> str:
        self._count += 1
        return f"n{self._count}"

    def write(self, line: str) -> None:
        self.module.allowance.spend()
        self.lines.append(line)

    def emit(self, type_: str, instruction: str) -> Val:
        name = f"%{self.label()}"
        self.write(f"{name} = {instruction}")
        return Val(self, type_, name)

    def alloca(self, size: int) -> Val:
        """Some bytes on the stack."""
        return self._reserve(f"[{size} x i8], align 16")

    def _reserve(self, shape: str) -> Val:
        name = f"%{self.label()}"
        self._allocas.append(f"{name} = alloca {shape}")
        return Val(self, POINTER, name)

    def cell(self, value: Operand) -> Lvalue:
        first = self.const(0).like(value)
        cell = Lvalue(self._reserve(f"{first.type}, align 8"), first.type)
        cell.set(first)
        return cell

    def table(self, values: Sequence[int], size: int) -> Val:
        """A constant array of integers, each of `size` bytes."""
        data = b"".join((value % (1 << 8 * size)).to_bytes(size, "little") for value in values)
        return Val(self, POINTER, self.module.constant(data))

    def call(self, target: Function | Val, *given: Operand, inline: bool = False) -> Val:
        """Calls a function. One that is known only by its address returns a word."""
        passed = ", ".join(str(self.const(0).like(value)) for value in given)
        result, name = (
            (WORD, target.ref) if isinstance(target, Val) else (target.result, f"@{target.name}")
        )
        return self._call(result, f"{name}({passed})" + " alwaysinline" * inline)

    def external(self, name: str, result: str, *given: Val) -> Val:
        types = ", ".join(value.type for value in given)
        self.module.declarations[name] = f"declare {result} @{name}({types})"
        return self._call(result, f"@{name}({', '.join(map(str, given))})")

    def _call(self, result: str, call: str) -> Val:
        if result != VOID:
            return self.emit(result, f"call {result} {call}")
        self.write(f"call void {call}")
        return self.const(0)

    def copy(self, target: Val, source: Val, size: Operand) -> None:
        length, volatile = self.const(0).like(size), self.const(0, BIT)
        if length.const != 0:
            self.external("llvm.memcpy.p0.p0.i64", VOID, target, source, length, volatile)

    def place(self, label: str) -> None:
        """Goes on to the block with this label, and writes there."""
        self.write(f"br label %{label}\n{label}:")

    def jump(self, label: str) -> None:
        self.write(f"br label %{label}\n{self.label()}:")

    def jump_if(self, condition: Val, label: str, *, rare: bool = False) -> None:
        if condition.const != 0:
            on = self.label()
            self.write(f"br {condition}, label %{label}, label %{on}{', !prof !0' * rare}\n{on}:")

    def ret(self, value: Operand = 0) -> None:
        result = VOID if self.result == VOID else self.const(0, self.result).like(value)
        self.write(f"ret {result}\n{self.label()}:")

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append({})
        yield
        self.scopes.pop()

    @contextmanager
    def when(self, condition: Val, *, rare: bool = False) -> Iterator[None]:
        inside, after = self.label(), self.label()
        self.write(f"br {condition}, label %{inside}, label %{after}{', !prof !0' * rare}")
        self.write(f"{inside}:")
        with self.scope():
            yield
        self.place(after)

    def ret_if(self, condition: Val, value: Operand = 0, *, rare: bool = False) -> None:
        if condition.const != 0:
            with self.when(condition, rare=rare):
                self.ret(value)

    @contextmanager
    def loop(self) -> Iterator[str]:
        """Repeats until something jumps to the label that it yields."""
        top, after = self.label(), self.label()
        self.place(top)
        with self.scope():
            yield after
        self.write(f"br label %{top}\n{after}:")

    @contextmanager
    def count(self, stop: Operand, start: Operand = 0) -> Iterator[Val]:
        counter = self.cell(start)
        with self.loop() as done:
            index = counter.get()
            self.jump_if(index >= stop, done)
            counter.set(index + 1)
            yield index

    def __str__(self) -> str:
        linkage = "" if "exported" in self.traits else "internal "
        traits = self.traits.replace("exported", "")
        head = f"define {linkage}{self.result} @{self.name}({', '.join(map(str, self.arguments))})"
        return "\n".join(
            [f"{head} nounwind {traits} #0 {{", *self._allocas, *self.lines, "unreachable", "}"]
        )


class Module:
    def __init__(self, features: str) -> None:
        self.features = features
        """The host's CPU features, as LLVM lists them."""
        self.marked = False
        """Whether the code says which rule it is working on, for a profile."""
        self.memo_bytes = 0
        self.allowance = Allowance(_MOST_LINES)
        self.functions: dict[str, Function] = {}
        self.declarations: dict[str, str] = {}
        self._constants: dict[bytes, str] = {}

    def function(self, name: str, result: str, types: Sequence[str], traits: str = "") -> Function:
        self.functions[name] = Function(self, name, result, types, traits)
        return self.functions[name]

    def constant(self, data: bytes) -> str:
        return self._constants.setdefault(data, f"@t{len(self._constants)}")

    def __str__(self) -> str:
        constants = (
            f'{name} = private constant [{len(data)} x i8] c"{_escaped(data)}", align 32'
            for data, name in self._constants.items()
        )
        return "\n".join(
            [
                *constants,
                *self.declarations.values(),
                *map(str, self.functions.values()),
                'attributes #0 = { "probe-stack"="inline-asm" }',
                '!0 = !{!"branch_weights", i32 1, i32 2000}',
                "!1 = !{}",
            ]
        )


def _escaped(data: bytes) -> str:
    return "\\" + data.hex("\\") if data else ""
