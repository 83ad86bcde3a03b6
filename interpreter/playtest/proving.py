"""The attempt to solve a game, which a playtest makes before it plays."""

from __future__ import annotations

import math
import pickle
from typing import Any

from attrs import field, frozen

from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import Game
from ruleboard.interpreter.players import UnsolvableError
from ruleboard.interpreter.players.backend import Backend

_BYTES = 1 << 28
_YIELDS, _FILLING_YIELDS = 4_000, 20_000
_ENGINE_YIELDS, _HOPELESS_YIELDS, _NARROW = 8_000, 200, 12
"""The work allowed. A game that only fills the board is quick to search and often gives way, so it
gets more. The engine gets far less where there are too many moves for it to solve."""


@frozen
class SolvingResult:
    subject: int
    found: dict[str, Any]
    values: dict[str, str] = field(factory=dict)
    """The result of each first move that was solved."""

    @property
    def key(self) -> object:
        return self.subject


@frozen
class SolvingTask:
    """Its work is counted, so it comes out the same wherever it runs, unless `seconds` end it."""

    subject: int
    game: bytes = field(repr=False)
    backend: Backend
    seconds: float | None

    @property
    def key(self) -> object:
        return self.subject

    def run(self) -> SolvingResult:
        try:
            return self._solve(pickle.loads(self.game))
        except RuleboardError as error:
            why = error.reason if isinstance(error, UnsolvableError) else "a rule goes wrong in it"
            return SolvingResult(self.subject, {**_NOTHING, "reason": why})

    def _solve(self, game: Game) -> SolvingResult:
        from ruleboard.interpreter.native.planning.clocks import only_fills
        from ruleboard.interpreter.players.solving.solver import PositionSolver

        start = game.start()
        solver = PositionSolver(start, size=_BYTES, backend=self.backend)
        if solver.methods.on_engine:
            yields = _ENGINE_YIELDS if len(start.moves) <= _NARROW else _HOPELESS_YIELDS
        else:
            fills = only_fills(game.core) and isinstance(game.core.board, FixedBoard)
            yields = _FILLING_YIELDS if fills else _YIELDS
        found = solver.run(self.seconds, values=True, yields=yields)
        other = next((name for name in game.players if name != start.mover), None)
        safe = min(found.no_win_within, found.no_loss_within if other else math.inf)
        told = _NOTHING | {
            "mover": start.mover,
            "result": found.result,
            "winner": {"win": start.mover, "loss": other}.get(found.result or ""),
            "line": [str(move) for move in found.line],
            "shortest": found.shortest,
            "no_win_within": None if found.result or math.isinf(safe) else int(safe),
        }
        values: dict[str, str] = {str(move): end for move, end in found.values.items() if end}
        if found.result and found.line:
            values.setdefault(str(found.line[0]), found.result)
        return SolvingResult(self.subject, told, values)


_NOTHING: dict[str, Any] = {
    **dict.fromkeys(("mover", "result", "winner", "no_win_within", "reason")),
    "line": [],
    "shortest": False,
}
