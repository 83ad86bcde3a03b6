"""What some seats may know of a state.

Whatever is shown to a seat, or thinks for one, reads this.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.types import POINT
from ruleboard.dsl.core.walk import free_locals, is_static, replace, walk
from ruleboard.interpreter.engine.backs import UNSEEN
from ruleboard.interpreter.engine.closures.effects import Assigned
from ruleboard.interpreter.engine.frame import PILES, PLAYING, SEAT, STACKS, Cause, Decision
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.parts import Outcome, Piece
from ruleboard.interpreter.engine.secrecy import SecretError, has_secrets
from ruleboard.interpreter.engine.sights import Sight, Watcher, moves_seen
from ruleboard.interpreter.engine.snapshot import Snapshot, snapshot_of
from ruleboard.interpreter.engine.stock import Carried

if TYPE_CHECKING:
    from ruleboard.interpreter.engine.game import Game
    from ruleboard.interpreter.engine.state import State


class Observation:
    """What every one of `seats`, a bit mask, knows. With no seats, nothing is hidden."""

    def __init__(self, state: State, seats: int) -> None:
        self._state, self._seats = state, seats
        watcher = state.game._watchers[seats] if seats and has_secrets(state.game.core) else None
        limited = watcher and (watcher.piles or watcher.secrets.beyond_piles)
        self._watcher = watcher if limited else None
        self.hidden = self._watcher.piles if self._watcher else []
        """Internal: the piles of which only the size is known."""

    @property
    def game(self) -> Game:
        return self._state.game

    @property
    def mover(self) -> str | None:
        return self._state.mover

    @property
    def turn(self) -> int:
        return self._state.turn

    @property
    def limited(self) -> bool:
        """Internal: whether the game may keep anything from these seats."""
        return self._watcher is not None

    @property
    def board(self) -> dict[str, tuple[Piece, ...]]:
        """The pieces on each point, with `?` for whatever of them is hidden."""
        name, pieces = self.game.core.board.name, self.game._pieces
        return {
            name(point): tuple([pieces[piece] for piece in stack])
            for point, stack in sorted(self.known.stacks.items())
        }

    @property
    def piles(self) -> dict[str, tuple[Piece | None, ...]]:
        """The pieces in each pile, with None for each in a pile that is hidden."""
        labels, pieces = self.game.core.pile_type.labels, self.game._pieces
        return {
            name: tuple([None if piece == UNSEEN else pieces[piece] for piece in pile])
            for name, pile in zip(labels, self.known.piles, strict=False)
        }

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves, unless they are someone else's and could give a secret away."""
        watcher, state = self._watcher, self._state
        return state.moves if watcher is None or watcher.is_own(state._node.decision) else ()

    @cached_property
    def history(self) -> tuple[Move, ...]:
        """Every move so far, with `?` for each choice that was not seen."""
        if self._watcher is None:
            return self._state.history
        past = self._state._path()[0]._past
        told = past.history if past and past.seats != self._seats else ()
        return (*told, *moves_seen(self.sights))

    @cached_property
    def sights(self) -> tuple[Sight, ...]:
        """Internal: how the start and each move looked. There are none unless it is `limited`."""
        if (watcher := self._watcher) is None:
            return ()
        self._state._trail(watcher)
        root, *later = self._state._path()
        past = root._past
        first = past.sights if past and past.seats == self._seats else (root._trail(watcher).sight,)
        return (*first, *[state._trail(watcher).sight for state in later])

    @property
    def last_move(self) -> Move | None:
        """Internal: the last of `history`, if `beforehand` is known."""
        if self._watcher is None or self._state.move is None:
            return self._state.move
        sight = self._state._trail(self._watcher).sight
        return sight.opened[-1] if sight.sealed and sight.opened else sight.move

    @property
    def beforehand(self) -> Observation | None:
        """Internal: what the same seats knew before the last move."""
        before = self._state.previous
        return None if before is None else Observation(before, self._seats)

    @property
    def playing(self) -> list[str]:
        """Internal: the players who are not out."""
        mask = self._state._node.world[PLAYING]
        return [name for seat, name in enumerate(self.game.players) if mask >> seat & 1]

    @property
    def identity(self) -> int:
        """Internal: the same for observations of the very same state, while that is kept."""
        return id(self._state)

    @property
    def listeners(self) -> int:
        """Internal: the same for observations that are told the same."""
        return self._seats if self._watcher else 0

    @property
    def active(self) -> int | None:
        """Internal: the seat whose turn it is."""
        seat: int | None = self._state._node.world[SEAT]
        return seat

    @property
    def decision(self) -> Decision | None:
        """Internal: what the mover is asked, with None for a fixed choice that may be a secret."""
        decision, watcher = self._state._node.decision, self._watcher
        if decision is None or watcher is None or watcher.is_own(decision):
            return decision
        return watcher.blurred(decision, None)

    @property
    def owes_move(self) -> bool:
        """Internal: whether the mover is part-way through a turn, and may not stop."""
        node = self._state._node
        return bool(node.moves_in_turn and node.decision and node.decision.mode != "may")

    @property
    def ended_by(self) -> Cause | None:
        """Internal: what ended the game."""
        result = self._state._node.result
        return result.cause if result else None

    @cached_property
    def known(self) -> Snapshot:
        """Internal: the position as plain core values. A hidden piece is `UNSEEN` or its back, and
        a hidden entry of a variable is left out."""
        state, watcher = self._state, self._watcher
        node = state._trail(watcher).sight.picture if watcher else state._node
        return snapshot_of(self.game._flow, node)

    @limits.deep_trees
    def evaluate(self, expression: x.Expr) -> Any:
        """Internal: the value of a core expression, unless it might turn on a secret."""
        if self.withholds(expression):
            raise SecretError("that depends on something that is hidden")
        return self._state.evaluate(expression)

    def withholds(self, node: Node, settle: Callable[[x.Expr, bool], Any] | None = None) -> bool:
        """Internal: whether a tree might turn on a secret.

        `settle` gives the value of a key or place in it, now or before the last move. Without it,
        only those are known that never change.
        """
        watcher = self._watcher
        if watcher is None or not any(watcher.secrets.peeks(node)):
            return False
        parts: list[tuple[Observation, Node]] = [(self, node)]
        past = [part for part in walk(node) if isinstance(part, x.Was)]
        if past and isinstance(node, x.Expr):
            rest = node
            for part in past:
                rest = replace(rest, part, x.Local(part.type, -1, "was"))
            parts = [(self, rest), *((self.beforehand or self, part) for part in past)]

        def hides(seen: Observation, one: x.Expr) -> bool:
            if settle is None:
                return seen._hides(watcher, one, seen._settled)
            return seen._hides(watcher, one, lambda key: settle(key, seen is not self))

        return any(hides(seen, one) for seen, part in parts for one in watcher.secrets.peeks(part))

    def stirred_secrets(self) -> bool:
        """Internal: whether the last move may have changed or shown anything that is hidden."""
        before, watcher = self._state.previous, self._watcher
        if watcher is None or before is None:
            return False
        old, new = (state._trail(watcher).sight for state in (before, self._state))
        for event in new.events:
            sites = event[1:] if isinstance(event, Carried) else ()
            if isinstance(event, Assigned) or any(~(site or 0) in self.hidden for site in sites):
                return True
        # Where rules can read a secret in place, any change at all may have told of it.
        return watcher.secrets.beyond_piles and old.key != new.key

    def _repr_svg_(self) -> str:
        """Draws it in a notebook. This is the engine's one import from a layer above it."""
        from ruleboard.interpreter.drawing import to_svg

        return to_svg(self)

    def _hides(self, watcher: Watcher, node: x.Expr, settled: Callable[[x.Expr], Any]) -> bool:
        """Whether something that may be a secret from someone is one from these seats, now."""
        sight = self._state._trail(watcher).sight
        world = sight.picture.world
        if isinstance(node, x.Read):
            if any(index == node.variable for index, _ in sight.veiled):
                return True
            if node.variable not in watcher.variables:
                return False
            possible: list[Sequence[int]] = []
            for key in node.keys:
                if (value := settled(key)) is not None:
                    possible.append([value])
                elif key.type == self.game.core.players:  # As in a sum over all of them.
                    possible.append(range(len(self.game.players)))
                else:
                    return True
            return any(watcher.hides(world, (node.variable, keys)) for keys in product(*possible))
        place = node.place if isinstance(node, x.Top | x.Contents | x.Tally) else None
        if place is not None and place.type == self.game.core.pile_type:
            piles: Any = [settled(place)]
            if piles == [None]:
                listed = isinstance(place, x.Lookup) and place.table.entries.values()
                piles = listed or range(len(world[PILES]))
            return any(at in self.hidden or min(world[PILES][at], default=0) < 0 for at in piles)
        if place is None and not isinstance(node, x.Having | x.Occupied):
            return True
        if place is not None and place.type == POINT and (point := settled(place)) is not None:
            return watcher.secrets.invisible or min(world[STACKS].get(point, ()), default=0) < 0
        return watcher.secrets.invisible or any(min(held) < 0 for held in world[STACKS].values())

    def _settled(self, expression: x.Expr) -> int | None:
        """The value of a key or place, if it is the same in every position."""
        settled = is_static(expression) and not free_locals(expression)
        return self._state.evaluate(expression) if settled else None
