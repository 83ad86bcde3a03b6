"""Tree search in machine code, with the engine's states and moves on the outside."""

from __future__ import annotations

import math

from ruleboard.interpreter.engine import State
from ruleboard.interpreter.native import NativeGame, Search
from ruleboard.interpreter.players.advice import Advice
from ruleboard.interpreter.players.backend import native_start
from ruleboard.interpreter.players.budget import Budget

_NODES = 4_000_000
_EXPLORATION = 0.5


class CompiledSearch:
    """Searches one position after another in the same memory."""

    def __init__(self, native: NativeGame) -> None:
        self.native = native
        self._search: Search | None = None

    def advise(self, state: State, budget: Budget, seed: int) -> list[Advice]:
        start = native_start(self.native, state)
        if self._search is None:
            self._search = Search(self.native, start, seed, _NODES, _EXPLORATION)
        else:
            self._search.restart(start, seed)
        simulations = int(budget.simulations) if math.isfinite(budget.simulations) else None
        self._search.run(simulations, budget.seconds if math.isfinite(budget.seconds) else None)
        moves = {(move.index, move.values): move for move in state.moves}
        return [Advice(moves[b.move], b.visits, b.value, b.proven) for b in self._search.branches()]
