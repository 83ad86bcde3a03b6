"""The expressions that look at the position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.types import POINT, POINTS, Int, Point
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles
from ruleboard.interpreter.engine.frame import (
    METER,
    NOWHERE,
    OCCUPIED,
    PILES,
    STACKS,
    VARIABLES,
    WAS,
    Code,
    Fixed,
    Frame,
)


def key_test(compiler: UnitCompiler, variable: int) -> Callable[[tuple[Any, ...]], bool]:
    """The test of whether some values are among a variable's keys."""
    kinds = compiler.core.variables[variable].keys
    ranges = [(i, kind.low, kind.high) for i, kind in enumerate(kinds) if isinstance(kind, Int)]
    if not ranges:
        return lambda keys: None not in keys
    return lambda keys: None not in keys and all(lo <= keys[i] <= hi for i, lo, hi in ranges)


@compiles(x.Read)
def _read(compiler: UnitCompiler, node: x.Read) -> Code:
    at, keys = VARIABLES + node.variable, compiler.tuple_of(node.keys)
    initial, blank = compiler.layout.initial[node.variable], compiler.layout.blank(node.type)
    if initial == blank:
        return lambda f: f[at].get(keys(f), blank)
    valid = key_test(compiler, node.variable)
    return lambda f: f[at].get(key, initial) if valid(key := keys(f)) else blank


@compiles(x.Having)
def _having(compiler: UnitCompiler, node: x.Having) -> Code:
    find, at = compiler.layout.having[node.field].get, compiler.place(node.value)
    if at is not None:
        return lambda f: f[find(f[at], NOWHERE)]
    value = compiler.code(node.value)
    return lambda f: f[find(value(f), NOWHERE)]


def _pieces(compiler: UnitCompiler, place: x.Expr) -> Callable[[Frame], Sequence[int]]:
    """The code for all the pieces in a place."""
    code = compiler.code(place)
    if place.type == POINT:
        return lambda f: f[STACKS].get(code(f), ())

    def in_pile(f: Frame) -> Sequence[int]:
        pieces: Sequence[int] = () if (pile := code(f)) is None else f[PILES][pile]
        if len(pieces) > 16:
            f[METER].spend(len(pieces) >> 4)
        return pieces

    if place.type != POINTS:
        return in_pile
    members = compiler.members(POINTS)

    def on_points(f: Frame) -> list[int]:
        stacks = f[STACKS]
        pieces = [piece for point in members(f[OCCUPIED] & code(f)) for piece in stacks[point]]
        f[METER].spend(len(pieces) >> 2)
        return pieces

    return on_points


@compiles(x.Top)
def _top(compiler: UnitCompiler, node: x.Top) -> Code:
    place = compiler.code(node.place)
    if isinstance(node.place.type, Point):
        return lambda f: stack[-1] if (stack := f[STACKS].get(place(f))) else None
    return lambda f: (
        pieces[0] if (pile := place(f)) is not None and (pieces := f[PILES][pile]) else None
    )


@compiles(x.Contents)
def _contents(compiler: UnitCompiler, node: x.Contents) -> Code:
    pieces = _pieces(compiler, node.place)

    def contents(f: Frame) -> int:
        mask = 0
        for piece in pieces(f):
            mask |= 1 << piece
        return mask

    return contents


@compiles(x.Tally)
def _tally(compiler: UnitCompiler, node: x.Tally) -> Code:
    flat = compiler.core.height == 1 and isinstance(compiler.core.board, FixedBoard)
    if node.among is None and node.place.type == POINTS and flat:
        points = compiler.code(node.place)
        return lambda f: (points(f) & f[OCCUPIED]).bit_count()
    pieces = _pieces(compiler, node.place)
    if node.among is None:
        return lambda f: len(pieces(f))
    among = compiler.code(node.among)

    def tally(f: Frame) -> int:
        mask = among(f)
        return sum([mask >> piece & 1 for piece in pieces(f)])

    return tally


@compiles(x.Was)
def _was(compiler: UnitCompiler, node: x.Was) -> Code:
    operand, end = compiler.code(node.operand), compiler.layout.end
    at = compiler.place(node.operand)
    if at is not None and 0 <= at < end:
        return lambda f: f[at] if f[WAS] is None else f[WAS][at]

    def was(f: Frame) -> Any:
        if f[WAS] is None:
            return operand(f)
        earlier = f.copy()
        earlier[:end], earlier[WAS] = f[WAS], None
        return operand(earlier)

    return was


def offer_code(
    offer: x.Offer, compile_: Callable[[x.Expr], Code]
) -> Callable[[Frame], Fixed | None]:
    """The code for an offer's choices: None for a free one, and None outright if it has no move."""
    free: Fixed = (None,) * len(offer.fixed)
    given = [(i, compile_(value)) for i, value in enumerate(offer.fixed) if value is not None]

    def fixed(f: Frame) -> Fixed | None:
        values = list(free)
        for i, code in given:
            if (value := code(f)) is None:
                return None
            values[i] = value
        return tuple(values)

    return fixed if given else lambda f: free


@compiles(x.Can)
def _can(compiler: UnitCompiler, node: x.Can) -> Code:
    player, choices = compiler.code(node.player), offer_code(node.offer, compiler.code)
    action, free = node.offer.action, tuple(value is None for value in node.offer.fixed)
    judge, end = compiler.judge, compiler.layout.end
    cost, compiler.looks_ahead = 2 + end // 100, True

    def can(f: Frame) -> bool:
        if (mover := player(f)) is None or (fixed := choices(f)) is None:
            return False
        f[METER].spend(cost)
        unit = judge.listings[action, free, None]
        return bool(unit.list_moves(f[:end], mover, f[METER], fixed, [], 1))

    return can
