"""The blocks of words that a search works in. It keeps nothing elsewhere, so it can stop when its
fuel runs out and go on later.

A search answers one question: can the *attacker* force a win, within so many moves? What is known
of a position is two bounds. The attacker wins within `won` moves, and cannot win within `safe`.
"""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.native.codegen.ir import POINTER, Lvalue, Val

NEVER = 2**20 - 1
"""As `won`, no win is known. As `safe`, there is none, however long the game."""
UNLIMITED = NEVER - 1
"""As a depth, any number of moves. As `safe`, there is no win provided that there is none from the
positions now being searched, which play has led back to."""
SETTLED = 2**31 - 1
"""The proof number of what is disproved, and the reverse."""
MIX = 0x9E3779B97F4A7C15
"""Multiplying by this spreads a word over its high bits."""
HISTORY_BITS, PATH_BITS = 15, 16

TABLE = ("entries", "buckets", "used", "symmetries", "images", "crowd", "history")
"""What all the searches of a game share. Symmetries are tried with up to `crowd` points filled."""
JOB = (
    *("fuel", "table", "attacker", "depth", "round", "broken", "visited", "chance"),
    *("level", "levels", "positions", "frames", "children", "room", "moves", "path"),
)
"""`level` is -1 before the start. `room` is the end of `children`. Assumptions hold only within
their `round`, and `broken` says that one of them proved false. `chance` is set on meeting a
decision of chance, after which no bound is to be believed."""
FRAME = ("node", "first", "end", "depth", "attacking", "cut", "began", "below", "assumed", "limits")
"""A position on the stack. `node` is its entry among its parent's children, and `first` to `end`
are its own. `limits` is two words: the proof and disproof numbers at which to leave it."""
FRAME_BYTES = 8 * (len(FRAME) + 1)
CHILD = ("move", "won", "safe", "rank", "proof", "disproof", "hash", "key")
"""A move, and what is known of the position after it. `key` runs on for as long as keys are."""
TRIED, OPEN = -(2**62), -(2**61)
"""The rank of a child that has been searched, and a number below that of any other."""


class Block:
    """Named words at an address."""

    def __init__(self, address: Val, names: Sequence[str]) -> None:
        self.address, self._names = address, names

    def cell(self, name: str) -> Lvalue:
        return Lvalue(self.address.at(8 * self._names.index(name)))

    def pointer(self, name: str) -> Val:
        return self.cell(name).address.load(POINTER)

    def __getitem__(self, name: str) -> Val:
        return self.cell(name).get()

    def set(self, **values: Val | int) -> None:
        for name, value in values.items():
            self.cell(name).set(value)
