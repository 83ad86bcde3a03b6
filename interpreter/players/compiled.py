"""Tree search in machine code, with the engine's states and moves on the outside."""

from __future__ import annotations

import math

from ruleboard.interpreter.engine import State
from ruleboard.interpreter.native import NativeGame, TreeSearch
from ruleboard.interpreter.players.advice import Advice
from ruleboard.interpreter.players.budget import SearchBudget

_NODES = 4_000_000
EXPLORATION = 0.5


class CompiledSearch:
    """Searches one position after another in the same memory."""

    def __init__(self, native: NativeGame, first: State) -> None:
        self._search = TreeSearch(native, first, 0, _NODES, EXPLORATION)

    def advise(self, state: State, budget: SearchBudget, seed: int) -> list[Advice]:
        self._search.restart(state, seed)
        simulations = int(budget.simulations) if math.isfinite(budget.simulations) else None
        self._search.run(simulations, budget.seconds if math.isfinite(budget.seconds) else None)
        budget.simulations -= self._search.simulations
        moves = {(move.index, move.values): move for move in state.moves}
        return [Advice(moves[b.move], b.visits, b.value, b.proven) for b in self._search.branches()]
