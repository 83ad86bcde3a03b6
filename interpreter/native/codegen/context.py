"""The block of memory that every compiled function is handed, and how a fault gets out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ruleboard.dsl import limits
from ruleboard.interpreter.native.codegen.ir import WORD, Function, Lvalue, Val

RANDOM, STEPS, STACK_FLOOR, CULPRIT, PLAYING_OUT, HISTORY = range(0, 48, 8)
"""After a fault, `CULPRIT` is the address of the position that the work began from. If it began a
playout, `RANDOM` is as it was then and `PLAYING_OUT` is its cap on moves, else 0. `HISTORY` is the
address of the history that the work reads and adds to."""
OUTSIDE, LAST_SOUND, DRAWN, MADE, RETRACING = range(48, 88, 8)
"""`OUTSIDE` says that the fault was only that play left its window. A playout on a window keeps
at `LAST_SOUND` the address of its latest decision, or 0, with the move that it drew there and how
many came before, so that the engine can go on with the very same game. With `RETRACING` set,
it stops in that way on reaching its cap."""
RUNNING, _MEMOS = 88, 96
"""In marked code, `RUNNING` is the number of the rule or action that is being worked on."""
SIZE = 1 << 13
FAULT = -1
"""What a function gives when a rule goes wrong. The engine is then asked to say what it was."""
_STACK_BYTES = 1 << 21


class CallContext:
    """Every function's first argument. A fault is passed up as a negative result, since
    machine code has no exceptions."""

    def __init__(self, f: Function) -> None:
        self.f, self.address = f, f.arguments[0]

    def __getitem__(self, offset: int) -> Lvalue:
        return Lvalue(self.address.at(offset))

    def fault_if(self, condition: Val) -> None:
        self.f.ret_if(condition, FAULT, rare=True)

    def hand_back_if(self, condition: Val) -> None:
        with self.f.when(condition, rare=True):
            self[OUTSIDE].set(1)
            self.f.ret(FAULT)

    def call(self, target: Function | Val, *given: Val | int, inline: bool = False) -> Val:
        """Calls a function that takes the context, and passes its fault on."""
        with self.working_on(None):  # A function may return in the middle of a rule.
            result = self.f.call(target, self.address, *given, inline=inline)
        self.fault_if(result < 0)
        return result

    @contextmanager
    def working_on(self, source: int | None) -> Iterator[None]:
        """Marks the code within. Another thread reads the marks, so LLVM must not drop them."""
        if not self.f.module.marked:
            yield
            return
        mark = self.address.at(RUNNING)
        before = self.f.emit(WORD, f"load volatile i64, {mark}")
        if source is not None:
            self.f.write(f"store volatile i64 {source}, {mark}")
        yield
        self.f.write(f"store volatile {before}, {mark}")

    def memo(self, size: int) -> Val | None:
        """Bytes of its own for the code being written, zero at first; None if there is no room."""
        start = _MEMOS + self.f.module.memo_bytes
        self.f.module.memo_bytes += size
        return self.address.at(start) if start + size <= SIZE else None

    def refill(self) -> None:
        self[STEPS].set(limits.STEPS)

    def spend(self, steps: Val | int = 1) -> None:
        left = self[STEPS].get() - steps
        self[STEPS].set(left)
        self.fault_if(left < 0)

    def _depth(self) -> Val:
        return self.f.alloca(8).cast("ptrtoint", WORD)

    def mark_stack(self) -> None:
        self[STACK_FLOOR].set(self._depth() - _STACK_BYTES)

    def check_stack(self) -> None:
        self.fault_if(self._depth().test("ult", self[STACK_FLOOR].get()))


def _wide_product(a: Val, b: Val | int) -> tuple[Val, Val]:
    product = a.to("i128") * a.like(b).to("i128")
    return (product >> 64).to(WORD), product.to(WORD)


def random_below(seed: Lvalue, limit: Val) -> Val:
    """A number below `limit`, by Wang Yi's wyrand and Lemire's multiplication."""
    state = seed.get() + 0xA0761D6478BD642F
    seed.set(state)
    high, low = _wide_product(state, state ^ 0xE7037ED1A0B428DB)
    return _wide_product(high ^ low, limit)[0]
