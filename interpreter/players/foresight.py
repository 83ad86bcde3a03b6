"""How a player chooses in a game with no chance or secrets: by proof if it can, and else by
whichever search suits the game."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from random import Random
from typing import TYPE_CHECKING

from attrs import evolve

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import Move, State
from ruleboard.interpreter.players.advice import Advice, Proven
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.looking.looker import Looker, might_suit
from ruleboard.interpreter.players.solving.methods import check_solvable
from ruleboard.interpreter.players.solving.perfect import MoveProofs

if TYPE_CHECKING:
    from ruleboard.interpreter.native import NativeGame

_STUDYING, _SOLVING, _FOLLOWING_UP = 2, 10, 2
"""Each may take one part in so many of what is left of a move's time."""
_FEW_MOVES, _SAMPLE, _FAR = 12, 4, 30
"""A proof is far off where there are more moves than the first, and any of so many random games
outlasts so many moves."""
_GLANCING, _SPARE_SECONDS = 40, 0.25
"""The solver seldom gets anywhere there, or in a move shorter than this, and the search would miss
the time. With one of these against it the solver has this smaller part, and with both none."""
_ENGINE_SOLVING = 2
"""The engine solves only small games, so it tries only where moves are few, but for longer."""
_WORTH: dict[Proven, float] = {"win": 1.0, "draw": 0.5, "loss": 0.0}


class Foresight:
    @classmethod
    def of(cls, state: State, native: NativeGame | None) -> Foresight | None:
        """None for a game that neither proof nor look-ahead can help with."""
        # Both go by who wins, and a payoff asks by how much.
        if state.game.core.payoff or (native and native.layout.window):
            return None
        try:
            check_solvable(state)
            return cls(state, native)
        except RuleboardError:
            # It may also be too large to compile, or a rule may go wrong in the first random games.
            return None

    def __init__(self, state: State, native: NativeGame | None) -> None:
        self._native = native
        self.looker = Looker(native, state) if native and might_suit(state.game.core) else None
        self._proofs(state)  # This compiles the solver, before any clock is running.

    def _proofs(self, state: State) -> MoveProofs:
        return MoveProofs(state, self._native, looking=self.looker is not None)

    def _solving_parts(self, state: State, budget: SearchBudget) -> int | None:
        """The solver gets one part in so many of the move's time, if it gets any."""
        few = len(state.moves) <= _FEW_MOVES
        if not self._native:
            return _ENGINE_SOLVING if few else None
        near = few or not self._native.playouts(state, _SAMPLE, move_cap=_FAR).unfinished
        unhurried = budget.seconds > _SPARE_SECONDS
        if near and unhurried:
            return _SOLVING
        return _GLANCING if near or unhurried else None

    def advise(
        self, state: State, budget: SearchBudget, rng: Random, tree: Callable[[], list[Advice]]
    ) -> list[Advice]:
        """`tree` runs the tree search, on what is left of the budget."""
        proofs = self._proofs(state)
        if parts := self._solving_parts(state, budget):
            proofs.attempt(budget.loan(parts))
        proofs.follow_up(budget.loan(_FOLLOWING_UP))
        if proofs.result == "win":
            return _with_proofs([Advice(move, 0, 0.5) for move in state.moves], proofs.moves)
        if self.looker:
            self.looker.study.advance(budget.loan(_STUDYING))
        if not self.looker or not self.looker.study.known.suits:
            return _with_proofs(tree(), proofs.moves)
        advice, ends_in = self.looker.advise(state, budget, rng.getrandbits(63))
        if ends_in and not proofs.result:
            proofs.confirm(ends_in, budget.loan(_FOLLOWING_UP), won=advice[0].value > 0.5)
        return _with_proofs(advice, proofs.moves)


def _with_proofs(advice: list[Advice], proved: Mapping[Move, Proven]) -> list[Advice]:
    """Proofs come first. Among moves that draw or lose, the search says which asks most of the
    other side. A move is proved to draw only where none wins, so no unproved move is better."""
    quickest = {move: n for n, move in enumerate(proved) if proved[move] == "win"}

    def rank(one: Advice) -> tuple[int, int]:
        known = proved.get(one.move)
        return ("win", "draw", None, "loss").index(known), quickest.get(one.move, 0)

    return [
        evolve(one, proven=proved[one.move], value=_WORTH[proved[one.move]])
        if one.move in proved
        else one
        for one in sorted(advice, key=rank)
    ]
