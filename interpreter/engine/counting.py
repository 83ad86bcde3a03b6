"""Perft: counts the sequences of whole turns, to check move generation against known figures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine.flow import Situation
from ruleboard.interpreter.engine.frame import HISTORY, STACKS, TURNS
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.state import State

MOST_TURNS = 1_000
_REMEMBERED_PIECES = 1_000_000


class _Counter:
    def __init__(self, state: State) -> None:
        self._game, self._flow = state.game, state.game._flow
        core, plans = self._flow.core, self._flow.referee.plans
        self._final = [
            core.in_order and not plans[action].follow_ups for action in range(len(core.actions))
        ] + [False]
        """For each action, whether a move of it that opens a turn is sure to be the whole turn."""
        self._known: dict[tuple[Any, ...], list[int]] = {}
        self._room = _REMEMBERED_PIECES

    def turns(self, node: Situation, *, last: bool) -> Iterator[tuple[tuple[Move, ...], Situation]]:
        """Each whole turn from here, and where it leads, unless it is the `last` to be counted."""
        turn = node.world[TURNS]
        stack: list[tuple[tuple[Move, ...], Situation]] = [((), node)]
        while stack:
            moves, here = stack.pop()
            if moves and (here.result is not None or here.world[TURNS] != turn):
                yield moves, here
                continue
            deeper = []
            for move in State(self._game, here).moves:
                if last and not here.pending and self._final[move.index]:
                    yield (*moves, move), here
                else:
                    deeper.append(((*moves, move), self._flow.after(here, move)))
            stack += reversed(deeper)

    def counts(self, node: Situation, depth: int) -> list[int]:
        if depth == 0 or node.result is not None:
            return [0] * depth
        key = depth, self._flow.key(node)
        if (counts := self._known.get(key)) is None:
            counts = [0] * depth
            for _, after in self.turns(node, last=depth == 1):
                counts[0] += 1
                if depth > 1:
                    for level, count in enumerate(self.counts(after, depth - 1), 1):
                        counts[level] += count
            self._room -= 10 + len(node.world[STACKS]) + len(node.world) // 8
            self._room -= len(node.world[HISTORY]) // 8
            if self._room < 0:
                self._known.clear()
                self._room = _REMEMBERED_PIECES
            self._known[key] = counts
        return counts


def checked_depth(depth: int) -> int:
    if not 0 <= depth <= MOST_TURNS:
        raise RuleboardError(f"the depth must be from 0 to {MOST_TURNS:,}, not {depth}")
    return depth


def perft(state: State, depth: int) -> list[int]:
    """How many sequences there are of 1, 2 and so on up to `depth` whole turns."""
    return list(_Counter(state).counts(state._node, checked_depth(depth)))


def divide(state: State, depth: int) -> dict[str, int]:
    """The count at `depth`, split by first turn. The moves of a turn are joined by commas."""
    counter = _Counter(state)
    return divide_with(lambda after, left: counter.counts(after._node, left), state, depth)


def divide_with(
    count: Callable[[State, int], list[int]], state: State, depth: int
) -> dict[str, int]:
    """`divide`, with any back end's `perft` to count what follows each first turn."""
    turns = _Counter(state).turns(state._node, last=depth == 1) if checked_depth(depth) else ()
    return {
        ", ".join(map(str, moves)): [1, *count(State(state.game, after), depth - 1)][-1]
        for moves, after in turns
    }
