"""Answers questions in machine code, by three searches that take turns and share a table.

No one search suits every game. Going deep is quickest where every line has to be followed to its
end, proof numbers find long wins with few defences, and deepening finds short wins first.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from ruleboard.interpreter.native import PackedPosition
from ruleboard.interpreter.native.codegen.solving.blocks import NEVER, UNLIMITED
from ruleboard.interpreter.native.errors import LeftWindow
from ruleboard.interpreter.native.runtime.solving import ExactSearch, Method, TranspositionTable
from ruleboard.interpreter.players.solving.questions import (
    CHANCE_PLAYS,
    Bounds,
    Question,
    UnsolvableError,
)

_MOVES = 4_096
"""The work between one yield and the next. It is not timed, so that every run is alike."""
_SHARES: dict[str, tuple[Method, int]] = {
    "deep": ("alpha_beta", 28),
    "numbers": ("proof_numbers", 8),
    "limited": ("alpha_beta", 4),
}


def _bounds(won: int, safe: int) -> Bounds:
    return Bounds(math.inf if won == NEVER else won, math.inf if safe == NEVER else safe)


class MachineInvestigator:
    def __init__(self, table: TranspositionTable) -> None:
        self._native, self._table = table.native, table
        self._searches: dict[tuple[str, int], ExactSearch] = {}

    @property
    def positions(self) -> int:
        return sum(search.visited for search in self._searches.values())

    def inquire(self, question: Question) -> Iterator[None]:
        if question.answered:
            return
        try:
            position = self._native.position(question.state)
        except LeftWindow:
            return
        depth = int(min(question.within, UNLIMITED))
        names = ("deep" if depth == UNLIMITED else "limited", "numbers")
        running = {name: self._search(name, question, position, depth) for name in names}
        if depth == UNLIMITED:
            running["limited"] = self._deepen(question, position)
        while running:
            for name, search in list(running.items()):
                for _ in range(_SHARES[name][1]):
                    ended = next(search, True)
                    if question.answered:
                        return
                    yield
                    if ended:
                        del running[name]
                        break

    def _deepen(self, question: Question, position: PackedPosition) -> Iterator[None]:
        while (depth := question.safe + 1) < UNLIMITED:
            yield from self._search("limited", question, position, int(depth))
            if question.safe < depth:
                return
            yield

    def _search(
        self, name: str, question: Question, position: PackedPosition, depth: int
    ) -> Iterator[None]:
        key = name, question.attacker
        if key not in self._searches:
            self._searches[key] = ExactSearch(self._table, _SHARES[name][0], question.attacker)
        search = self._searches[key]
        search.begin(position, depth)
        try:
            while not search.run(_MOVES) and not search.met_chance:
                yield
        except LeftWindow:
            # What it had proved still holds, and a search that goes less deep may stay inside.
            return
        if search.met_chance:
            raise UnsolvableError(CHANCE_PLAYS)
        moves = {(move.index, move.values): move for move in question.state.moves}
        branches = {moves[move]: _bounds(won, safe) for move, won, safe in search.branches()}
        question.learn(_bounds(*search.bounds), branches)
