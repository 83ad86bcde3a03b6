"""Positions that depend on unknowns. Making the same change twice gives the same object."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from attrs import define, frozen

from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import Bool, Enum, Int, Type
from ruleboard.interpreter.prover.encoding.pieces import (
    NO_PIECE,
    NO_STACK,
    Lazy,
    PieceOps,
    PieceTerm,
    Stack,
)
from ruleboard.interpreter.prover.encoding.values import NOTHING, Number, Options, options, total
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE

P = ParamSpec("P")
R = TypeVar("R")
Method = Callable[Concatenate["Placement", P], R]

Heap = Lazy[int, Number]
"""How many of each piece a pile holds."""
Loads = tuple[tuple[Options, Options], ...]
"""The source and the target of each stack that is carried."""
Store = Lazy[tuple[int, ...], Any]
"""A variable's value for each combination of keys."""


def _shared(method: Method[P, R]) -> Method[P, R]:
    """The cache of values knows a placement by identity, so equal changes must give one object."""

    @wraps(method)
    def remembered(self: Placement, /, *args: P.args, **kwargs: P.kwargs) -> R:
        key = (method, *args)
        if key not in self.derived:
            self.derived[key] = method(self, *args, **kwargs)
        result: R = self.derived[key]
        return result

    return remembered


@define(eq=False, slots=False)
class Placement:
    """Where the pieces lie. A `place` is one point or pile; a `guard` says whether to act."""

    box: PieceOps
    stacks: dict[int, Stack]
    heaps: tuple[Heap, ...]
    laid: Lazy[int, Number]
    """How many of each kind are on the board."""

    def __attrs_post_init__(self) -> None:
        self.values = self.box.values
        self.derived: dict[tuple[Any, ...], Any] = {}

    @cached_property
    def occupied(self) -> Options:
        return options((point, stack[0].present) for point, stack in self.stacks.items())

    @_shared
    def at(self, place: Options) -> Stack:
        return self.box.select(tuple((lit, self.stacks[point]) for point, lit in place.items()))

    def held(self, place: Options, piece: int) -> Number:
        """How many copies of a piece the pile holds."""
        parts = (self.values.guarded(lit, self.heaps[pile][piece]) for pile, lit in place.items())
        return total(pair for part in parts for pair in part)

    @_shared
    def holds(self, place: Options) -> Options:
        """The set of pieces in a pile."""
        values = self.values
        return values.gather(
            (piece, values.both(literal, values.at_least(self.heaps[pile][piece].pairs(), 1)))
            for pile, literal in place.items()
            for piece in range(len(self.box.pieces.values))
        )

    @_shared
    def spent(self, kind: int) -> int:
        """That a kind's whole supply is in play."""
        supply = self.box.pieces.kinds[kind].supply
        if supply is None:
            return FALSE
        parts = self.laid[kind].pairs()
        for piece, row in enumerate(self.box.pieces.values):
            if row[KIND] == kind:
                parts += [pair for heap in self.heaps for pair in heap[piece].pairs()]
        return self.values.at_least(parts, supply)

    def _with(
        self, stacks: dict[int, Stack], gains: Iterable[tuple[int, PieceTerm, int]]
    ) -> Placement:
        def laid(kind: int) -> Number:
            both = self.values.both
            extra = [(both(guard, t[KIND].get(kind, FALSE)), sign) for guard, t, sign in gains]
            return total(self.laid[kind].pairs() + extra)

        return Placement(self.box, self.stacks | stacks, self.heaps, Lazy(laid))

    def _changed(
        self,
        guard: int,
        place: Options,
        change: Callable[[Stack], Stack],
        old: PieceTerm,
        new: PieceTerm,
    ) -> Placement:
        if guard == FALSE:
            return self
        stacks = {
            point: self.box.branch_stacks(literal, change(self.stacks[point]), self.stacks[point])
            for point, literal in self.values.when(guard, place).items()
        }
        return self._with(stacks, [(guard, old, -1), (guard, new, 1)])

    @_shared
    def pushed(self, guard: int, place: Options, token: PieceTerm) -> Placement:
        return self._changed(guard, place, lambda s: self.box.pushed(s, token), NO_PIECE, token)

    @_shared
    def popped(self, guard: int, place: Options) -> Placement:
        return self._changed(guard, place, self.box.popped, self.at(place)[0], NO_PIECE)

    @_shared
    def topped(self, guard: int, place: Options, token: PieceTerm) -> Placement:
        old = self.at(place)[0]
        return self._changed(guard, place, lambda s: self.box.topped(s, token), old, token)

    @_shared
    def carried(self, guard: int, loads: Loads) -> tuple[Placement, int]:
        """The stack at each source set on its target, and the literal that says they all fit."""
        box, values, stacks = self.box, self.values, dict(self.stacks)
        for source, _ in loads:
            for point, literal in source.items():
                stacks[point] = box.branch_stacks(literal, NO_STACK, stacks[point])
        fits = []
        for source, target in loads:
            lifted = values.some(source)
            able = values.both(self.at(source)[0].present, values.some(target))
            fits.append(values.either(-lifted, able))
            for point, literal in values.when(lifted, target).items():
                upper, lower = self.at(source), stacks[point]
                fits.append(-values.both(literal, box.overflows(upper, lower)))
                stacks[point] = box.branch_stacks(literal, box.piled(upper, lower), lower)
        fit = values.all(fits)
        guard = values.both(guard, fit)
        stacks = {p: box.branch_stacks(guard, stack, self.stacks[p]) for p, stack in stacks.items()}
        return Placement(box, stacks, self.heaps, self.laid), fit

    def _heaped(
        self, guard: int, place: Options, gain: Callable[[int], Number], sign: int
    ) -> Placement:
        def grown(heap: Heap, literal: int) -> Heap:
            guarded = self.values.guarded
            return Lazy(lambda n: total(heap[n].pairs() + guarded(literal, gain(n), sign)))

        place = self.values.when(guard, place)
        heaps = (grown(h, place[n]) if n in place else h for n, h in enumerate(self.heaps))
        return Placement(self.box, self.stacks, tuple(heaps), self.laid) if place else self

    @_shared
    def stowed(self, guard: int, place: Options, token: PieceTerm, sign: int) -> Placement:
        """One piece more, or less, in a pile."""
        return self._heaped(guard, place, lambda n: total([(self.box.is_piece(token, n), 1)]), sign)

    @_shared
    def poured(self, guard: int, source: Options, target: Options) -> Placement:
        """Every piece of one pile moved to another, or out of the game."""
        emptied = self._heaped(guard, source, lambda piece: self.held(source, piece), -1)
        return emptied._heaped(guard, target, lambda piece: self.held(source, piece), 1)

    @_shared
    def recast(self, guard: int, place: Options, field: int, value: Options) -> Placement:
        """Every piece of a pile with one field changed, where there is such a piece."""
        box, values = self.box, self.values

        def becomes(piece: int) -> Options:
            old = box.token(Options({piece: TRUE}))
            new = box.changed(old, field, value)
            return box.numbered(box.branch(new.present, new, old))

        tracks = Lazy(becomes)

        def gain(piece: int) -> Number:
            parts = self.held(place, piece).pairs(-1)
            for other in range(len(box.pieces.values)):
                if piece in tracks[other]:
                    parts += values.guarded(tracks[other][piece], self.held(place, other))
            return total(parts)

        return self._heaped(guard, place, gain, 1)

    def alike(self, other: Placement) -> int:
        """That the same pieces lie in the same places."""
        box, values = self.box, self.values
        stacks = values.all(
            box.alike(stack[depth], other.stacks[point][depth])
            for depth in range(box.height)
            for point, stack in self.stacks.items()
            if stack is not other.stacks[point]
        )
        heaps = values.all(
            values.compare("==", ours[piece], theirs[piece])
            for ours, theirs in zip(self.heaps, other.heaps, strict=True)
            if ours is not theirs
            for piece in range(len(box.pieces.values))
        )
        return values.both(stacks, heaps)


@frozen
class Position:
    """All that an expression can see of a position."""

    placement: Placement
    stores: tuple[Store, ...]
    mover: Options
    before: Position | None = None
    """What `Was` sees, when that is not this position."""


def is_piece_type(box: PieceOps, type_: Type) -> bool:
    return isinstance(type_, Enum) and type_ == box.pieces.type


def blank(box: PieceOps, type_: Type) -> Any:
    return FALSE if isinstance(type_, Bool) else NO_PIECE if is_piece_type(box, type_) else NOTHING


def branch(box: PieceOps, type_: Type, condition: int, a: Any, b: Any) -> Any:
    """One of two values of any type."""
    if abs(condition) == TRUE or a is b:
        return a if condition == TRUE else b
    if isinstance(type_, Bool):
        return box.values.choose(condition, a, b)
    if isinstance(type_, Int):
        return box.values.branch_integers(condition, a, b)
    if isinstance(a, PieceTerm):
        return box.branch(condition, a, b)
    return box.values.branch(condition, a, b)


def alike(box: PieceOps, a: Any, b: Any) -> int:
    """That two values of one type are equal, or both none."""
    values = box.values
    if a == b:
        return TRUE
    if isinstance(a, int):
        return values.same(a, b)
    if isinstance(a, PieceTerm):
        return box.alike(a, b)
    if isinstance(a, Options) and isinstance(b, Options):
        return values.alike(a, b)
    return values.either(values.compare("==", a, b), values.both(-values.some(a), -values.some(b)))
