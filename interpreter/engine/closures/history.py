"""The digests of positions, as `core/identity.py` defines them, and the history that keeps them."""

from __future__ import annotations

from collections.abc import Callable
from operator import mul
from typing import Any

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.identity import NO_VALUE, WORD, compared, factor, is_flat, words
from ruleboard.dsl.core.types import SetOf
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles
from ruleboard.interpreter.engine.frame import HISTORY, METER, PILES, STACKS, VARIABLES, Code, Frame

_Part = Callable[[Frame], int]


def _board(compiler: UnitCompiler) -> _Part:
    if not is_flat(compiler.core):
        return lambda f: sum(
            factor("stack", point, level) * (piece + 1)
            for point, stack in f[STACKS].items()
            for level, piece in enumerate(stack)
        )
    shown = [
        (at, 64 * n, factor("shown", field, int(value or 0), n))
        for field, sets in enumerate(compiler.layout.having)
        for value, at in sets.items()
        for n in range(-(-compiler.layout.width // 64))
    ]
    if compiler.layout.width > 64:
        return lambda f: sum([(f[at] >> shift & WORD) * by for at, shift, by in shown])
    places, factors = [at for at, _, _ in shown], [by for _, _, by in shown]
    return lambda f: sum(map(mul, map(f.__getitem__, places), factors))


def _piles(f: Frame) -> int:
    return sum([factor("pile", at, piece) for at, pile in enumerate(f[PILES]) for piece in pile])


def _variable(compiler: UnitCompiler, index: int) -> _Part:
    variable, at = compiler.core.variables[index], VARIABLES + index
    initial, is_set = compiler.layout.initial[index], isinstance(variable.type, SetOf)

    def weighed(keys: tuple[int, ...], value: Any) -> int:
        parts = words(value, is_set=is_set)
        return sum([factor("variable", index, keys, n) * word for n, word in parts])

    if variable.keys:
        return lambda f: sum([weighed(k, v) - weighed(k, initial) for k, v in f[at].items()])
    start = weighed((), initial)
    return lambda f: 0 if f[at] == initial else weighed((), f[at]) - start


def _digest(compiler: UnitCompiler, node: x.Recall | e.Remember) -> _Part:
    core, player = compiler.core, compiler.code(node.player)
    parts = [_board(compiler)]
    parts += [_variable(compiler, index) for index in compared(core.variables, node.extent)]
    if core.piles and node.extent == "position":
        parts.append(_piles)
    start, by_player = factor(node.extent), factor("player")

    def digest(f: Frame) -> int:
        total = start + by_player * (NO_VALUE if (seat := player(f)) is None else seat)
        for part in parts:
            total += part(f)
        return total >> 64 & WORD

    return digest


@compiles(x.Recall)
def _recall(compiler: UnitCompiler, node: x.Recall) -> Code:
    digest, cost = _digest(compiler, node), 1 + compiler.layout.end // 32

    def recall(f: Frame) -> Any:
        f[METER].spend(cost + (len(f[HISTORY]) + 4 * len(f[STACKS]) >> 7))
        return f[HISTORY].count(digest(f))

    return recall


@compiles(e.Remember)
def _remember(effects: Any, node: e.Remember) -> Code:
    known = node.digest
    digest = _digest(effects.compiler, node) if known is None else lambda f: known

    def remember(f: Frame) -> None:
        f[METER].spend(len(f[HISTORY]) >> 7)
        f[HISTORY] += (digest(f),)

    return remember
