"""One player's observation, which can be compared with another and guessed from."""

from __future__ import annotations

import random
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ruleboard.dsl.core.types import Value
from ruleboard.interpreter.engine.flow import Situation
from ruleboard.interpreter.engine.frame import HISTORY, PILES
from ruleboard.interpreter.engine.observation import Observation

if TYPE_CHECKING:
    from ruleboard.interpreter.engine.state import State

_TRIES = 200


class View(Observation):
    """Equal for states that the player cannot tell apart, by the position or by the history."""

    @property
    def player(self) -> str:
        return self.game.players[self._seats.bit_length() - 1]

    def sample(self, rng: random.Random | None = None) -> State:
        """A state that has this view: the hidden pieces are dealt out afresh.

        It has no `previous`, and its `history` is the view's.
        """
        state = self._state
        if not self.hidden:
            return state
        rng = rng or random.Random()
        flow, truth = self.game._flow, state._node
        piles = truth.world[PILES]
        unseen = sorted([piece for pile in self.hidden for piece in piles[pile]])
        for _ in range(_TRIES):
            rng.shuffle(unseen)
            node = self._dealt(unseen, rng)
            if node.result is not None:
                break
            if self._deciding:
                if flow.moves(node) == flow.moves(truth):
                    break
            elif state._instead(node).stuck == state.stuck:
                break
        else:
            node = truth
        return state._instead(node, self._entries)

    def _dealt(self, unseen: list[int], rng: random.Random) -> Situation:
        truth = self._state._node
        old, world = truth.world[PILES], truth.world.copy()
        new = world[PILES] = old.copy()
        world[HISTORY] = ()  # A digest depends on what is hidden.
        start = 0
        for pile in self.hidden:
            new[pile] = tuple(sorted(unseen[start : start + len(old[pile])]))
            start += len(old[pile])
        swaps: dict[Value, Value] = {}

        def swap(piece: Value) -> Value:
            if piece not in swaps:
                pile = next((p for p in self.hidden if piece in old[p]), None)
                swaps[piece] = piece if pile is None else rng.choice(new[pile])
            return piece if piece in self._lately_seen else swaps[piece]

        pending = self._disguised(world, swap)
        decision = pending[0] if pending else truth.decision
        moves = None if truth.result is None else ()
        return Situation(
            world, truth.pc, pending, truth.moves_in_turn, decision, moves, truth.result
        )

    @cached_property
    def _lately_seen(self) -> set[Value]:
        """The pieces that the player saw the last time that each was named in a move."""
        seen: dict[Value, bool] = {}
        for move, seen_by in self._state._entries():
            for at, players in seen_by:
                seen[move.values[at]] = bool(players & self._seats)
        return {piece for piece, known in seen.items() if known}

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        flow = self.game._flow
        # One's own legal moves may turn on a secret, and so tell two states apart.
        moves = flow.moves(self._state._node) if self.hidden and self._deciding else ()
        return self._seats, flow.key(self._redacted), moves, self.history

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return self.game._plays_like(other.game) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<View of {self.game.title!r} for {self.player} after {self.turn} turns>"
