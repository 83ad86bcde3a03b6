"""What a prover keeps from one call to the next."""

from __future__ import annotations

from ruleboard.dsl.core.game import Game
from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.encoding.expressions import Cache
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.unknowns import Unknowns
from ruleboard.interpreter.prover.encoding.values import Values
from ruleboard.interpreter.prover.replay import Replayer
from ruleboard.interpreter.prover.solving.solver import Solver
from ruleboard.interpreter.prover.solving.terms import MOST_TERMS

_BOARD = ("shape", "directions", "names", "coordinates", "spots", "layers", "steps")


def _equipment(game: Game) -> object:
    board = [getattr(game.board, part, None) for part in _BOARD]
    return board, game.pieces, game.height, len(game.piles)


class Session:
    """The terms, values and samples for one set of equipment."""

    def __init__(self) -> None:
        self.budget = Budget()
        self._open: tuple[Replayer, Solver] | None = None

    def forget(self) -> None:
        self._open = None

    def open(self, game: Game) -> tuple[Replayer, Solver]:
        """Starts afresh for other equipment, and when what it keeps has grown large."""
        if self._open:
            (known, solver), cache = self._open, self._open[0].encoded.cache
            if len(solver.terms.nodes) + len(cache.results) < MOST_TERMS // 2:
                if game is known.core:
                    return self._open
                if _equipment(game) == _equipment(known.core):
                    self._open = Replayer(EncodedGame(game, cache)), solver
                    return self._open
        self.forget()
        values = Values(self.budget)
        self._open = Replayer(EncodedGame(game, Cache(Unknowns(values, game)))), Solver(values)
        return self._open
