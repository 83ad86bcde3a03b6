"""When two positions are the same one: exactly, by a key, or in one word, by a digest.

A game that asks about repetition keeps a history of digests. Every back end works out the same
ones, so that a history can pass between them. A position is read as a list of 64-bit words, each
with a random 128-bit `factor` of its own, and the digest is the top half of the sum of products.
That is Dietzfelbinger's multiply-shift hashing: any two different positions have the same digest
with a chance of one in 2**64. A word that is zero adds nothing, so only what is there is visited.
"""

from __future__ import annotations

import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.expressions import Extent
from ruleboard.dsl.core.game import PLAYING, SEAT, Begin, Game, Variable
from ruleboard.dsl.core.types import POINT, Value

WORD = 2**64 - 1
NO_VALUE = 2**63
"""None, as a word."""
PER_PLAYER = 0x9E3779B97F4A7C15
"""A digest has this added for each seat before the player's, and taken away for none. Being odd, it
keeps them all apart."""


def compared(variables: Sequence[Variable], extent: Extent) -> list[int]:
    """The variables that are part of a position or, being kept for each point, of the board."""
    declared = [at for at, each in enumerate(variables) if each.origin == "declared"]
    if extent == "board":
        return [at for at in declared if POINT in variables[at].keys]
    return [PLAYING, *declared]


class PositionKey:
    """Makes hashable values that are equal for equal positions of one game.

    A position is what a player could point to: the pieces, the declared variables, who is still
    in, and perhaps whose turn it is. It leaves out the turn count and the memory of earlier moves,
    since with those no position would ever come round again.

    `values` has each variable's value by its index; a keyed one's is a mapping of the entries that
    differ from its initial value.
    """

    def __init__(self, variables: Sequence[Variable]) -> None:
        shown = set(compared(variables, "position"))
        keyed = [(at, bool(each.keys)) for at, each in enumerate(variables) if at != SEAT]
        self._shown = [entry for entry in keyed if entry[0] in shown]
        self._remembered = [entry for entry in keyed if entry[0] not in shown]

    def of(
        self,
        stacks: Mapping[int, tuple[int, ...]],
        piles: Sequence[tuple[int, ...]],
        values: Sequence[Any],
        *,
        mover: bool = True,
    ) -> Hashable:
        seat = values[SEAT] if mover else None
        return frozenset(stacks.items()), tuple(piles), seat, _frozen(values, self._shown)

    def past(self, values: Sequence[Any]) -> Hashable:
        """All that `of` leaves out. A rule may read it, so equal states agree in this too."""
        return _frozen(values, self._remembered)


def _frozen(values: Sequence[Any], which: list[tuple[int, bool]]) -> Hashable:
    return tuple([frozenset(values[at].items()) if keyed else values[at] for at, keyed in which])


def digests_a_turn(game: Game) -> int:
    """How many digests each turn adds to the history: 0 if no rule asks about repetition."""
    memory = next((step.memory for step in game.program if isinstance(step, Begin)), ())
    return sum(isinstance(effect, e.Remember) for effect in memory)


def digested(game: Game, extent: Extent) -> list[int]:
    """The variables in a digest. Of two players, both are in for as long as the game goes on."""
    few = len(game.players.labels) <= 2
    return [at for at in compared(game.variables, extent) if not (few and at == PLAYING)]


def is_flat(game: Game) -> bool:
    """Whether the sets of points that show each value tell all that stands on the board."""
    return game.height == 1 and isinstance(game.board, FixedBoard)


@lru_cache(maxsize=1 << 16)
def factor(*name: Hashable) -> int:
    """The factor of one word of a position. These are the names, and the words that they go with:

    - `extent`: 1
    - `"shown", field, value, n`: on a flat board, word n of the set of points that show that value
    - `"stack", point, level`: on any other, one more than the piece there
    - `"pile", pile, piece`: how many copies it holds
    - `"variable", index, keys, n`: word n of an entry, less that of its initial value
    """
    return int.from_bytes(hashlib.blake2b(repr(name).encode(), digest_size=16).digest())


def words(value: Value | frozenset[int], *, is_set: bool) -> Iterator[tuple[int, int]]:
    """A value's words, each with its number. On an open board, each point of a set is a word."""
    if isinstance(value, frozenset):
        yield from ((point, 1) for point in value)
    elif not is_set:
        yield 0, NO_VALUE if value is None else value & WORD
    elif value:
        yield from ((n, value >> 64 * n & WORD) for n in range(-(-value.bit_length() // 64)))
