"""One player's observation, which can be compared with another and guessed from."""

from __future__ import annotations

import random
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ruleboard.dsl import limits
from ruleboard.interpreter.engine.frame import HISTORY, PILES, STACKS
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.observation import Observation
from ruleboard.interpreter.engine.sampling import Deal, Sampler, deal_of, is_partial
from ruleboard.interpreter.engine.sights import Sight, Trail, Watcher

if TYPE_CHECKING:
    from ruleboard.interpreter.engine.state import State


class Recollection(NamedTuple):
    """What a sample has in place of a past: all that its player had seen."""

    seats: int
    deal: Deal | None
    sights: tuple[Sight, ...]
    waiting: tuple[Move, ...]
    history: tuple[Move, ...]


class View(Observation):
    """Equal for states that the player cannot tell apart, by anything seen so far."""

    @property
    def player(self) -> str:
        return self.game.players[self._seats.bit_length() - 1]

    @limits.deep_trees
    def sample(self, rng: random.Random | None = None) -> State:
        """A state that has this view: one that the game could have reached, looking all the way
        to this player as it did.

        It has no `previous`, and its `history` is the view's.
        """
        state, watcher = self._state, self._watcher
        if watcher is None:
            return state
        node, trail = state._node, Trail(self.sights[-1])
        if self._doubtful(watcher):
            start = self._deal or self.game.start()._node
            _, node, trail = Sampler(watcher, start, self.sights, rng or random.Random()).line()[-1]
        past = Recollection(self._seats, self._deal, self.sights, trail.waiting, self.history)
        return state._instead(node, past)

    @limits.deep_trees
    def retraced(self, rng: random.Random) -> tuple[Move, ...]:
        """Internal: the moves, with nothing left out, of a whole game that has this view."""
        if self._watcher is None:
            return self.history
        line = Sampler(self._watcher, self.game.start()._node, self.sights, rng).line()
        return tuple(stage.move for stage in line if stage.move)

    def _doubtful(self, watcher: Watcher) -> bool:
        """Whether the state could be other than it is. Only what was seen may decide that."""
        if self._deal is None and not any(map(is_partial, self.history)):
            return bool(self._state._trail(watcher).waiting)
        sight = self.sights[-1]
        world, variables = sight.picture.world, self.game.core.variables
        fixed = [values for one in sight.picture.pending for _, values in one.offers]
        return bool(
            watcher.secrets.invisible
            or sight.veiled
            or self._state._trail(watcher).waiting
            or self._state._node.world[HISTORY]
            or any(variables[at].origin != "sealed" for at in watcher.variables)
            or any(
                (one or 0) < 0
                for held in (*world[STACKS].values(), *world[PILES], *fixed)
                for one in held
            )
        )

    @cached_property
    def _deal(self) -> Deal | None:
        """Everyone knows the game's own setup, but not how the pieces of a position were dealt."""
        root, game = self._state._path()[0], self.game
        if root._past and root._past.seats == self._seats:
            return root._past.deal
        if root is game.start() and game.position is None:
            return None
        assert self._watcher is not None
        return deal_of(self._watcher, root._node)

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        now = self.sights if self._watcher else self.game._flow.key(self._state._node)
        return self._seats, now, self.history

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return self.game._plays_like(other.game) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<View of {self.game.title!r} for {self.player} after {self.turn} turns>"
