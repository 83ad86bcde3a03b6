"""What some seats may know of a state. Whatever is shown to a seat, or thinks for one, reads this.

A new kind of secret is hidden here, and is then hidden everywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.core.walk import free_locals, is_static, walk
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine.flow import Situation
from ruleboard.interpreter.engine.frame import HISTORY, PILES, PLAYING, VARIABLES, Decision, World
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.parts import Outcome, Piece
from ruleboard.interpreter.engine.secrecy import Entry, remembers_piece
from ruleboard.interpreter.engine.snapshot import Snapshot, snapshot_of

if TYPE_CHECKING:
    from ruleboard.interpreter.engine.game import Game
    from ruleboard.interpreter.engine.state import State

UNSEEN = -1
"""Stands in a snapshot for a piece that is hidden."""


class SecretError(RuleboardError):
    """The answer would give a secret away."""


class Observation:
    """What every one of `seats`, a bit mask, knows. With no seats, nothing is hidden."""

    def __init__(self, state: State, seats: int) -> None:
        self._state, self._seats = state, seats
        self.hidden = [
            at for at, pile in enumerate(state.game.core.piles) if pile.seen_by & seats != seats
        ]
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
    def board(self) -> dict[str, tuple[Piece, ...]]:
        return self._state.board

    @property
    def piles(self) -> dict[str, tuple[Piece | None, ...]]:
        """The pieces in each pile, with None for each that is hidden."""
        return {
            name: (None,) * len(pieces) if pile in self.hidden else pieces
            for pile, (name, pieces) in enumerate(self._state.piles.items())
        }

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves, unless they are someone else's and could give a secret away."""
        return self._state.moves if self._deciding or not self.hidden else ()

    @cached_property
    def history(self) -> tuple[Move, ...]:
        """Every move so far, with `?` for each piece that was not seen."""
        if not self.hidden:
            return self._state.history
        return tuple([entry.move for entry in self._entries])

    @property
    def last_move(self) -> Move | None:
        """Internal: the last of `history`, if `beforehand` is known."""
        entry = self._state._last_entry() if self.hidden else None
        return entry.shown_to(self._seats).move if entry else self._state.move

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

    @cached_property
    def known(self) -> Snapshot:
        """Internal: the position as plain core values, with `UNSEEN` for each hidden piece."""
        return snapshot_of(self.game._flow, self._redacted)

    @limits.deep_trees
    def evaluate(self, expression: x.Expr) -> Any:
        """Internal: the value of a core expression, unless it might turn on a secret."""
        if self.hidden and any(pile in self.hidden for pile in self._looked_into(expression)):
            raise SecretError("that depends on pieces that are hidden")
        return self._state.evaluate(expression)

    def stirred_secrets(self) -> bool:
        """Internal: whether the last move changed anything that is hidden."""
        before = self._state.previous or self._state
        old, new = (state._node.world[PILES] for state in (before, self._state))
        return any(old[pile] != new[pile] for pile in self.hidden)

    def _repr_svg_(self) -> str:
        """Draws it in a notebook. This is the engine's one import from a layer above it."""
        from ruleboard.interpreter.drawing import to_svg

        return to_svg(self)

    @property
    def _deciding(self) -> bool:
        decision = self._state._node.decision
        player = decision.player if decision else None
        return player is not None and 1 << player == self._seats

    @cached_property
    def _entries(self) -> tuple[Entry, ...]:
        return tuple([entry.shown_to(self._seats) for entry in self._state._entries()])

    @cached_property
    def _redacted(self) -> Situation:
        node = self._state._node
        if not self.hidden:
            return node
        world = node.world.copy()
        world[PILES] = [
            (UNSEEN,) * len(pieces) if pile in self.hidden else pieces
            for pile, pieces in enumerate(world[PILES])
        ]
        world[HISTORY] = ()  # A digest depends on what is hidden.
        pending = self._disguised(world, lambda piece: UNSEEN)
        # Even the keys under which pieces are remembered could tell of them.
        for index, variable in enumerate(self.game.core.variables):
            if variable.keys and remembers_piece(self.game.core, variable):
                world[VARIABLES + index] = {}
        return Situation(world, node.pc, pending, node.moves_in_turn, None, (), node.result)

    def _disguised(self, world: World, swap: Callable[[Value], Value]) -> tuple[Decision, ...]:
        """Swaps each piece that is only remembered in `world`, and gives the pending decisions
        with those that are fixed in other players' offers swapped too."""
        core = self.game.core
        for index, variable in enumerate(core.variables):
            if remembers_piece(core, variable):
                at = VARIABLES + index
                held = world[at]
                world[at] = {k: swap(v) for k, v in held.items()} if variable.keys else swap(held)

        def offer(action: int, fixed: tuple[Value, ...]) -> tuple[int, tuple[Value, ...]]:
            kinds = (choice.local.type for choice in core.actions[action].choices)
            return action, tuple(
                swap(value) if value is not None and kind == core.pieces.type else value
                for value, kind in zip(fixed, kinds, strict=True)
            )

        return tuple(
            decision
            if place == 0 and self._deciding
            else decision._replace(offers=tuple(offer(*each) for each in decision.offers))
            for place, decision in enumerate(self._state._node.pending)
        )

    def _looked_into(self, expression: x.Expr) -> Iterator[int | None]:
        """Every pile whose contents, beyond their number, might bear on the expression."""
        core = self.game.core
        for node in walk(expression):
            if isinstance(node, x.Can | x.Recall) or (
                isinstance(node, x.Read) and remembers_piece(core, core.variables[node.variable])
            ):
                yield from self.hidden
            elif isinstance(node, x.Top | x.Contents | x.Tally):
                place = node.place
                if place.type != core.pile_type or (isinstance(node, x.Tally) and not node.among):
                    continue
                if is_static(place) and not free_locals(place):
                    yield self._state.evaluate(place)
                elif isinstance(place, x.Lookup):
                    yield from place.table.entries.values()
                else:
                    yield from self.hidden
