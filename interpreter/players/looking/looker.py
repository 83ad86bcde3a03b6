"""Look-ahead in machine code, with the engine's states and moves on the outside."""

from __future__ import annotations

from random import Random

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.types import POINT, Int
from ruleboard.interpreter.engine import CHANCE, State
from ruleboard.interpreter.native import NativeGame
from ruleboard.interpreter.native.planning.clocks import in_play
from ruleboard.interpreter.native.runtime.looking import LookAhead
from ruleboard.interpreter.players.advice import Advice
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.looking.study import study_of
from ruleboard.interpreter.players.luck import roll

_BURST = 256
_POSITIONS = 25
"""The positions that a strength may look at, for each simulation that it might have run."""
_MOST_ROLLS = 10_000


def might_suit(game: core.Game) -> bool:
    """Whether there is something to count: pieces that move and are taken, or else only scores.
    Where pieces are just placed, what one is worth shows too late."""
    if len(game.players.labels) != 2:
        return False
    scores = any(v.keys == (game.players,) and isinstance(v.type, Int) for v in game.variables)
    moving = any(sum(c.local.type == POINT for c in a.choices) > 1 for a in game.actions)
    transfers = (node for node in in_play(game) if isinstance(node, e.Transfer))
    taking = any(node.target is None or node.target.type != POINT for node in transfers)
    return bool(game.advantage or (moving and taking) or (scores and not game.pieces.kinds))


class Looker:
    def __init__(self, native: NativeGame, present: State) -> None:
        start, rng = native.game.start(), Random(0)
        for _ in range(_MOST_ROLLS):
            if start.mover != CHANCE:
                break
            start = start.play(roll(start, rng))
        first = native.position(start if start.mover in native.game.players else present)
        self._search, self.study = LookAhead(native, first), study_of(native, first)

    def advise(
        self, state: State, budget: SearchBudget, seed: int
    ) -> tuple[list[Advice], int | None]:
        """Also gives the moves to the win or loss that it foresees, if it does."""
        search, left = self._search, budget.simulations * _POSITIONS
        search.weigh(self.study.known.weights)
        for _ in search.search(search.native.position(state), seed, _BURST):
            left -= _BURST
            if left <= 0 or budget.late:
                break
        moves, found = {(move.index, move.values): move for move in state.moves}, search.prospects()
        advice = [Advice(moves.pop(p.move), p.positions, p.value, depth=p.depth) for p in found]
        unseen = [Advice(move, 0, advice[-1].value if advice else 0.5) for move in moves.values()]
        return advice + unseen, found[0].ends_in if found else None
