"""What a prover keeps from one call to the next."""

from __future__ import annotations

from ruleboard.dsl.core.game import Game
from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.expressions import Memory
from ruleboard.interpreter.prover.inquiry import Inquiry
from ruleboard.interpreter.prover.laws import Laws
from ruleboard.interpreter.prover.moves import Rules
from ruleboard.interpreter.prover.referee import Referee
from ruleboard.interpreter.prover.search import Search
from ruleboard.interpreter.prover.terms import MOST_TERMS
from ruleboard.interpreter.prover.unknowns import Unknowns
from ruleboard.interpreter.prover.values import Values

_BOARD = ("shape", "directions", "names", "coordinates", "spots", "layers", "steps")


def _equipment(game: Game) -> object:
    board = [getattr(game.board, part, None) for part in _BOARD]
    return board, game.pieces, game.height, len(game.piles)


class _Work:
    """The terms, values and samples for one set of equipment."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.values = Values(budget)
        self.memory = Memory(Unknowns(self.values, game))
        self.search = Search(self.values)
        self.referee = Referee(Laws(game, self.memory))

    def suits(self, game: Game) -> bool:
        known, size = self.referee.core, len(self.values.nodes) + len(self.memory.results)
        return size < MOST_TERMS // 2 and (game is known or _equipment(game) == _equipment(known))


class Session:
    def __init__(self) -> None:
        self.budget = Budget()
        self._work: _Work | None = None

    def forget(self) -> None:
        self._work = None

    def open(self, game: Game) -> tuple[Referee, Search]:
        """Starts afresh for other equipment, and when what it keeps has grown large."""
        if self._work is None or not self._work.suits(game):
            self.forget()
            self._work = _Work(game, self.budget)
        if game is not self._work.referee.core:
            self._work.referee = Referee(Laws(game, self._work.memory))
        return self._work.referee, self._work.search

    def inquiry(self, game: Game, rule: int, others: Rules, at_table: bool) -> Inquiry:
        referee, search = self.open(game)
        search.refresh()
        return Inquiry(referee, search, rule, others, at_table)
