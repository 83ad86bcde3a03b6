"""Moves pieces about in a frame, keeping its sets of points and counts of supply in step.

A *site* is a point, or `~pile` for a pile. Each operation does all or nothing, and gives None or
the reason why it failed.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from ruleboard.dsl.core.types import Value
from ruleboard.interpreter.engine.frame import METER, PILES, STACKS, TRACE, Frame, FrameLayout

NO_PLACE = "there is no such place"
NO_PIECE = "there is no such piece"
NOTHING = "there is nothing to take"
NO_ROOM = "there is no room"
NO_SUPPLY = "the supply has run out"


class Carried(NamedTuple):
    """In a trace: a piece went from one site to another. None is outside the game."""

    piece: int
    source: int | None
    target: int | None


class Changed(NamedTuple):
    """In a trace: a piece became another where it lay."""

    site: int
    old: int
    new: int


class Stock:
    def __init__(self, layout: FrameLayout) -> None:
        self._marks, self._supplies, self._sparse = layout.marks, layout.supplies, layout.sparse
        self._height = layout.core.height
        self.changed: Callable[[Value, int, Value], Value]
        self.changed = lru_cache(maxsize=16384)(layout.core.pieces.changed)

    def restack(self, f: Frame, point: int, stack: tuple[int, ...]) -> None:
        """Replaces what stands on a point, supply aside."""
        stacks = f[STACKS]
        bit: Any = 1 << point if not self._sparse else frozenset((point,))
        if self._sparse:
            f[METER].spend(len(stacks) >> 5)
        if old := stacks.pop(point, None):
            for at in self._marks[old[-1]]:
                f[at] = f[at] ^ bit if not self._sparse else f[at] - bit
        if stack:
            stacks[point] = stack
            for at in self._marks[stack[-1]]:
                f[at] |= bit

    def _add(self, f: Frame, piece: int, site: int) -> None:
        if site >= 0:
            self.restack(f, site, (*f[STACKS].get(site, ()), piece))
        else:
            pile = f[PILES][~site]
            f[METER].spend(len(pile) >> 6)
            at = bisect(pile, piece)
            f[PILES][~site] = (*pile[:at], piece, *pile[at:])

    def _take(self, f: Frame, piece: int, site: int) -> None:
        if site >= 0:
            self.restack(f, site, f[STACKS][site][:-1])
        else:
            pile = f[PILES][~site]
            f[METER].spend(len(pile) >> 6)
            at = pile.index(piece)
            f[PILES][~site] = pile[:at] + pile[at + 1 :]

    def count(self, f: Frame, piece: int, more: int) -> None:
        """Notes that pieces came into the game, or left it."""
        if supply := self._supplies[piece]:
            f[supply[0]] += more

    def _spent(self, f: Frame, piece: int) -> bool:
        supply = self._supplies[piece]
        return supply is not None and f[supply[0]] >= supply[1]

    def put(self, f: Frame, piece: int | None, site: int) -> str | None:
        if piece is None:
            return NO_PIECE
        if site >= 0 and len(f[STACKS].get(site, ())) >= self._height:
            return NO_ROOM
        if self._spent(f, piece):
            return NO_SUPPLY
        self.count(f, piece, 1)
        self._add(f, piece, site)
        if f[TRACE] is not None:
            f[TRACE].append(Carried(piece, None, site))
        return None

    def move_top(self, f: Frame, point: int, target: int | None) -> str | None:
        stacks = f[STACKS]
        if (stack := stacks.get(point)) is None:
            return NOTHING
        flat = len(stack) == 1 and not self._sparse and f[TRACE] is None
        if not flat or target is None or target < 0 or target in stacks:
            return self.move(f, stack[-1], point, target)
        stacks[target], both = stacks.pop(point), 1 << point | 1 << target
        for at in self._marks[stack[0]]:
            f[at] ^= both
        return None

    def move(self, f: Frame, piece: int | None, source: int, target: int | None) -> str | None:
        """Moves a piece from a pile, or from the top of a point where it is known to be."""
        if piece is None or (source < 0 and piece not in f[PILES][~source]):
            return NOTHING
        if target is None:
            self._take(f, piece, source)
            self.count(f, piece, -1)
        elif source != target:
            if target >= 0 and len(f[STACKS].get(target, ())) >= self._height:
                return NO_ROOM
            self._take(f, piece, source)
            self._add(f, piece, target)
        if f[TRACE] is not None:
            f[TRACE].append(Carried(piece, source, target))
        return None

    def change(self, f: Frame, old: int, site: int, field: int, value: Value) -> str | None:
        """Changes a piece that is known to be in a pile, or on top of a point."""
        new = self.changed(old, field, value)
        if new is None:
            return NO_PIECE
        if new == old:
            return None
        if self._supplies[old] is not self._supplies[new]:
            if self._spent(f, new):
                return NO_SUPPLY
            self.count(f, old, -1)
            self.count(f, new, 1)
        if site >= 0:
            self.restack(f, site, (*f[STACKS][site][:-1], new))
        else:
            self._take(f, old, site)
            self._add(f, new, site)
        if f[TRACE] is not None:
            f[TRACE].append(Changed(site, old, new))
        return None

    def carry(self, f: Frame, targets: dict[int, int | None]) -> str | None:
        """Lifts the stacks on some points together, and sets each on its target."""
        stacks = f[STACKS]
        after: dict[int, tuple[int, ...]] = dict.fromkeys(targets, ())
        carried = []
        for point, target in targets.items():
            if point not in stacks:
                return NOTHING
            if target is None:
                return NO_PLACE
            after[target] = after.get(target, stacks.get(target, ())) + stacks[point]
            if len(after[target]) > self._height:
                return NO_ROOM
            carried += [Carried(piece, point, target) for piece in stacks[point]]
        for point, stack in after.items():
            self.restack(f, point, stack)
        if f[TRACE] is not None:
            f[TRACE] += carried
        return None
