"""Memory for machine code to work in, and the pacing of its bursts."""

from __future__ import annotations

import ctypes
import math
import mmap
import time
from collections.abc import Iterator, Sequence

_BURST_SECONDS = 0.04


class Memory:
    """Zeroed bytes at a fixed address. Pages that are never touched cost nothing."""

    def __init__(self, size: int, start: bytes = b"") -> None:
        size = -(-max(8, size) // 8) * 8
        self.view = memoryview(
            mmap.mmap(-1, size, access=mmap.ACCESS_COPY) if size > 1 << 16 else bytearray(size)
        )
        self.words = self.view.cast("q")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.view))
        self.view[: len(start)] = start


class JobBlock(Memory):
    """Words that have names, and perhaps more after them."""

    def __init__(self, names: Sequence[str], more: int = 0, /, **values: int | Memory) -> None:
        super().__init__(8 * (len(names) + more))
        self._names, self._kept = list(names), values
        for name, value in values.items():
            self[name] = value.address if isinstance(value, Memory) else value

    def __getitem__(self, name: str) -> int:
        return self.words[self._names.index(name)]

    def __setitem__(self, name: str, value: int) -> None:
        self.words[self._names.index(name)] = value


def bursts(seconds: float | None = None) -> Iterator[int]:
    """Amounts of work that each take a few hundredths of a second, since Ctrl-C waits for machine
    code to return. With `seconds`, they end when that time is up."""
    now, size = time.perf_counter(), 1
    deadline = math.inf if seconds is None else now + seconds
    while True:
        yield size
        began, now = now, time.perf_counter()
        if now >= deadline:
            return
        wanted = min(_BURST_SECONDS, max(deadline - now, 1e-4))
        size = max(1, min(8 * size, int(size * wanted / max(now - began, 1e-9))))
