"""The digests of positions, as `core/identity.py` defines them, and the history that keeps them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter, mul
from typing import Any

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.identity import PER_PLAYER, WORD, digested, factor, is_flat, words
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

        def wide(f: Frame) -> int:
            total = 0
            for at, shift, by in shown:
                total += (f[at] >> shift & WORD) * by
            return total

        return wide
    # With two places more than it needs, this gives a tuple however few there are.
    planes = itemgetter(*(at for at, _, _ in shown), STACKS, STACKS)
    factors = [by for _, _, by in shown]
    return lambda f: sum(map(mul, planes(f), factors))


def _piles(f: Frame) -> int:
    return sum([factor("pile", at, piece) for at, pile in enumerate(f[PILES]) for piece in pile])


def _variable(compiler: UnitCompiler, index: int) -> _Part:
    variable, at = compiler.core.variables[index], VARIABLES + index
    initial, is_set = compiler.layout.initial[index], isinstance(variable.type, SetOf)

    def weighed(keys: tuple[int, ...], value: Any) -> int:
        parts = words(value, is_set=is_set)
        return sum([factor("variable", index, keys, n) * word for n, word in parts])

    @lru_cache(maxsize=1024)
    def added(entry: tuple[tuple[int, ...], Any]) -> int:
        return weighed(*entry) - weighed(entry[0], initial)

    if variable.keys:
        return lambda f: sum(map(added, f[at].items()))
    return lambda f: added(((), f[at]))


def _digest(compiler: UnitCompiler, node: x.Recall | e.Remember) -> _Part:
    core, player = compiler.core, compiler.code(node.player)
    parts = [_board(compiler)]
    parts += [_variable(compiler, index) for index in digested(core, node.extent)]
    if core.piles and node.extent == "position":
        parts.append(_piles)
    start = factor(node.extent)

    def digest(f: Frame) -> int:
        total = start
        for part in parts:
            total += part(f)
        return (total >> 64) + PER_PLAYER * (-1 if (seat := player(f)) is None else seat) & WORD

    return digest


@compiles(x.Recall)
def _recall(compiler: UnitCompiler, node: x.Recall) -> Code:
    digest, cost = _digest(compiler, node), 4 * compiler.layout.end

    def recall(f: Frame) -> Any:
        history = f[HISTORY]
        # Counting runs in C, so only a long history or a large position costs any steps.
        if work := cost + len(history) + 4 * len(f[STACKS]) >> 9:
            f[METER].spend(4 * work)
        return history.count(digest(f))

    return recall


@compiles(e.Remember)
def _remember(effects: Any, node: e.Remember) -> Code:
    known = node.digest
    digest = _digest(effects.compiler, node) if known is None else lambda f: known

    def remember(f: Frame) -> None:
        f[HISTORY] += (digest(f),)

    return remember
