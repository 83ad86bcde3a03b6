"""What a prover keeps from one call to the next."""

from __future__ import annotations

from ruleboard.dsl.core.game import Game
from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.encoding.expressions import Cache
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.rules import Rules
from ruleboard.interpreter.prover.encoding.unknowns import Unknowns
from ruleboard.interpreter.prover.encoding.values import Values
from ruleboard.interpreter.prover.questions.inquiry import Inquiry
from ruleboard.interpreter.prover.replay import Replayer
from ruleboard.interpreter.prover.solving.solver import Solver
from ruleboard.interpreter.prover.solving.terms import MOST_TERMS

_BOARD = ("shape", "directions", "names", "coordinates", "spots", "layers", "steps")


def _equipment(game: Game) -> object:
    board = [getattr(game.board, part, None) for part in _BOARD]
    return board, game.pieces, game.height, len(game.piles)


class _Work:
    """The terms, values and samples for one set of equipment."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.values = Values(budget)
        self.cache = Cache(Unknowns(self.values, game))
        self.solver = Solver(self.values)
        self.replayer = Replayer(EncodedGame(game, self.cache))

    def suits(self, game: Game) -> bool:
        known, size = self.replayer.core, len(self.values.nodes) + len(self.cache.results)
        return size < MOST_TERMS // 2 and (game is known or _equipment(game) == _equipment(known))


class Session:
    def __init__(self) -> None:
        self.budget = Budget()
        self._work: _Work | None = None

    def forget(self) -> None:
        self._work = None

    def open(self, game: Game) -> tuple[Replayer, Solver]:
        """Starts afresh for other equipment, and when what it keeps has grown large."""
        if self._work is None or not self._work.suits(game):
            self.forget()
            self._work = _Work(game, self.budget)
        if game is not self._work.replayer.core:
            self._work.replayer = Replayer(EncodedGame(game, self._work.cache))
        return self._work.replayer, self._work.solver

    def inquiry(self, game: Game, rule: int, others: Rules, at_table: bool) -> Inquiry:
        replayer, solver = self.open(game)
        solver.refresh()
        return Inquiry(replayer, solver, rule, others, at_table)
