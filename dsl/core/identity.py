"""When two positions are the same one."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from ruleboard.dsl.core.game import PLAYING, SEAT, Variable


class PositionKey:
    """Makes hashable values that are equal for equal positions of one game.

    A position is what a player could point to: the pieces, the declared variables, who is still
    in, and perhaps whose turn it is. It leaves out the turn count and the memory of earlier moves,
    since with those no position would ever come round again.

    `values` has each variable's value by its index; a keyed one's is a mapping of the entries that
    differ from its initial value.
    """

    def __init__(self, variables: Sequence[Variable]) -> None:
        shown = {PLAYING} | {at for at, each in enumerate(variables) if each.origin == "declared"}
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
