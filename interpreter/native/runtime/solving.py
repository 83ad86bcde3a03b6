"""Exact search of a compiled game: the table that searches share, and one search under way."""

from __future__ import annotations

import mmap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal
from weakref import WeakKeyDictionary

from ruleboard.dsl import limits
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.interpreter.native.codegen.solving import blocks, searches, stack, table
from ruleboard.interpreter.native.codegen.solving.blocks import NEVER, UNLIMITED
from ruleboard.interpreter.native.codegen.solving.keys import KeyFormat
from ruleboard.interpreter.native.planning.clocks import only_fills
from ruleboard.interpreter.native.planning.symmetry import Permutation, symmetries
from ruleboard.interpreter.native.runtime.codec import MoveKey, PackedPosition
from ruleboard.interpreter.native.runtime.game import NativeGame, Workspace, meaning
from ruleboard.interpreter.native.runtime.jit import MachineCode
from ruleboard.interpreter.native.runtime.memory import JobBlock, Memory

Method = Literal["alpha_beta", "proof_numbers"]
_FIRST_BYTES, _GROWTH, _REFILL_BYTES = 1 << 18, 4, 1 << 24
_STACK_BYTES = 1 << 25
"""The most that one search may use for its positions, and again for their children."""
_HISTORY_BYTES = 1 << 15
_CROWD = 4
"""Where pieces are only added, play soon loses all symmetry. It is sought for this many more."""


class _SearchCode:
    def __init__(self, native: NativeGame, optimise: bool, looking: bool) -> None:
        layout = native.layout
        write = partial(searches.write_searches, layout=layout, looking=looking)
        self.keys = KeyFormat(layout)
        stated = layout.game.advantage
        aim = f"looking {stated and fingerprint(stated)}" if looking else "solving"
        self.unit = MachineCode(f"{aim} {meaning(layout)} {self.keys.small}", write, optimise)
        self.fills = only_fills(layout.game)
        self.symmetries = symmetries(layout.game) if self.keys.planes else []
        self.images = Memory(0) if not self.symmetries else _images(self.symmetries, native)


def _images(maps: Sequence[Permutation], native: NativeGame) -> Memory:
    data, layout = bytearray(), native.layout
    for image in maps:
        for start in range(0, layout.board.size, 8):
            row = [0]
            for point in range(start, start + 8):
                row += [points | (1 << image[point] if point in image else 0) for points in row]
            data += b"".join(points.to_bytes(8 * layout.points, "little") for points in row)
    return Memory(len(data), bytes(data))


_codes: WeakKeyDictionary[core.Game, dict[tuple[bool, bool], _SearchCode]] = WeakKeyDictionary()


class TranspositionTable:
    """What searches have proved of a game's positions. It starts small, and grows to `size` bytes.
    While it grows it also holds its former self, which is a quarter as large."""

    @limits.deep_trees
    def __init__(
        self,
        native: NativeGame,
        start: PackedPosition,
        size: int,
        *,
        optimise: bool = True,
        looking: bool = False,
    ) -> None:
        known = _codes.setdefault(native.game.core, {})
        if (optimise, looking) not in known:
            known[optimise, looking] = _SearchCode(native, optimise, looking)
        self.native, self.code, self.work = native, known[optimise, looking], Workspace()
        self._entry, self._sizes = table.entry_bytes(self.code.keys), [size]
        while self._sizes[-1] >= _GROWTH * _FIRST_BYTES:
            self._sizes.append(self._sizes[-1] // _GROWTH)
        fills = self.code.fills and self.code.symmetries
        crowd = len(native.snapshot(start).stacks) + _CROWD if fills else native.layout.board.size
        self.block = JobBlock(
            blocks.TABLE,
            symmetries=len(self.code.symmetries),
            images=self.code.images,
            crowd=crowd,
            history=Memory(8 << blocks.HISTORY_BITS),
        )
        self.rounds = iter(range(1, table.ROUNDS + 1))
        self._allocate()

    def _allocate(self) -> None:
        buckets = max(1, self._sizes.pop() // (2 * self._entry))
        self._entries, self._full = Memory(2 * buckets * self._entry), buckets * 3 // 4
        self.block["entries"], self.block["buckets"] = self._entries.address, buckets
        self.block["used"] = 0
        # Probes land anywhere, so with small pages most of their time goes in finding the page.
        with suppress(AttributeError, OSError):
            self._entries.view.obj.madvise(mmap.MADV_HUGEPAGE)  # type: ignore[attr-defined]

    def make_room(self) -> None:
        if self._sizes and self.block["used"] > self._full:
            old, count = self._entries, 2 * self.block["buckets"]
            self._allocate()
            refill = self.code.unit.function("refill", searches.REFILL)
            step = _REFILL_BYTES // self._entry
            for first in range(0, count, step):
                given = old.address + first * self._entry, min(step, count - first)
                refill(self.work.address, self.block.address, *given)


class ExactSearch:
    """Asks whether the player in the seat `attacker` can force a win, a little at a time."""

    def __init__(self, shared: TranspositionTable, method: Method, attacker: int) -> None:
        self._shared, self._native = shared, shared.native
        self._search = shared.code.unit.function(method, searches.SEARCH)
        self._stride = stack.child_bytes(shared.code.keys)
        layout = self._native.layout
        # Most of the room for a history is never touched, and so costs nothing.
        used = layout.history + _HISTORY_BYTES * layout.remembers
        levels = _STACK_BYTES // (used + blocks.FRAME_BYTES)
        self._positions, self._children = Memory(levels * layout.capacity), Memory(_STACK_BYTES)
        self._frames, self._path = (
            Memory(levels * blocks.FRAME_BYTES),
            Memory(8 << blocks.PATH_BITS),
        )
        self._job = JobBlock(
            blocks.JOB,
            table=shared.block,
            attacker=attacker,
            level=-1,
            round=-1,
            levels=levels,
            positions=self._positions,
            frames=self._frames,
            children=self._children,
            room=self._children.address + _STACK_BYTES - 2 * self._stride,
            moves=Memory(8 * stack.MOST_MOVES),
            path=self._path,
        )
        self._assumes = method == "alpha_beta"

    @property
    def visited(self) -> int:
        return self._job["visited"]

    @property
    def met_chance(self) -> bool:
        return bool(self._job["chance"])

    def begin(self, position: PackedPosition, depth: int) -> None:
        job = self._job
        if job["level"] >= 0:
            self._path.view[:] = bytes(len(self._path.view))
        # What was assumed in a search that ran to its end unbroken is true, and is worth keeping.
        if job["level"] >= 0 or job["broken"] or depth != job["depth"]:
            assumes = self._assumes and depth == UNLIMITED
            job["round"] = next(self._shared.rounds, -1) if assumes else -1
            if assumes and job["round"] < 0:
                depth = UNLIMITED - 1
        self._position = position
        self._positions.view[: len(position.data)] = position.data
        job["level"], job["depth"], job["broken"], job["fuel"] = -1, depth, 0, 0

    def run(self, moves: int) -> bool:
        """Makes about so many more moves, and says whether the search has ended."""
        self._shared.make_room()
        self._job["fuel"] += moves
        if not self._native.call(self._search, self._shared.work, self._job.address):
            return False
        if self._job["broken"] and self._assumes and self._bounds(0)[0] == NEVER:
            self.begin(self._position, self._job["depth"])
            return False
        return True

    def _bounds(self, child: int) -> tuple[int, int]:
        at = child * self._stride // 8
        won, safe = (self._children.words[at + blocks.CHILD.index(n)] for n in ("won", "safe"))
        return won, safe if safe != UNLIMITED else 0 if self._job["broken"] else NEVER

    @property
    def bounds(self) -> tuple[int, int]:
        """Once it has ended: a win is forced within the first number of moves, and is not within
        the second. Either may be `NEVER`."""
        return self._bounds(0)

    def branches(self) -> Iterator[tuple[MoveKey, int, int]]:
        """Once it has ended: the moves that it looked at, each with the bounds after it."""
        end = self._frames.words[blocks.FRAME.index("end")] - self._children.address
        for child in range(1, end // self._stride):
            if (code := self._children.words[child * self._stride // 8]) >= 0:
                yield self._native.codec.key(code), *self._bounds(child)
