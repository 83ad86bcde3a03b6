"""What one player may know of a state."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ruleboard.dsl.core.types import Value
from ruleboard.dsl.errors import RuleboardError, printable
from ruleboard.dsl.prose import listing
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.engine.flow import Node
from ruleboard.interpreter.engine.frame import HEADER, PILES, VARIABLES, Decision, World
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.parts import Outcome, Piece
from ruleboard.interpreter.engine.secrecy import Entry
from ruleboard.interpreter.engine.state import State

if TYPE_CHECKING:
    from ruleboard.interpreter.engine.game import Game

_TRIES = 200
_UNSEEN = -1


class View:
    """Equal for states that the player cannot tell apart, by the position or by the history."""

    def __init__(self, state: State, player: str) -> None:
        core = state.game.core
        names = core.players.labels
        seats = [seat for seat, name in enumerate(names) if name == normal(str(player))]
        if player not in names and not seats:
            known = listing(names)
            raise RuleboardError(printable(f"there is no player '{player}': there are {known}"))
        self._state, self._seat = state, names.index(player) if player in names else seats[0]
        self._hidden = [
            i for i, pile in enumerate(core.piles) if not pile.seen_by >> self._seat & 1
        ]

    @property
    def game(self) -> Game:
        return self._state.game

    @property
    def player(self) -> str:
        return self.game.players[self._seat]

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
            name: (None,) * len(pieces) if pile in self._hidden else pieces
            for pile, (name, pieces) in enumerate(self._state.piles.items())
        }

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves, unless they are someone else's and could give a secret away."""
        return self._state.moves if self._deciding or not self._hidden else ()

    @cached_property
    def history(self) -> tuple[Move, ...]:
        """Every move so far, with `?` for each piece that the player did not see."""
        if not self._hidden:
            return self._state.history
        return tuple([entry.move for entry in self._entries])

    def sample(self, rng: random.Random | None = None) -> State:
        """A state that has this view: the hidden pieces are dealt out afresh.

        It has no `previous`, and its `history` is the view's.
        """
        state = self._state
        if not self._hidden:
            return state
        rng = rng or random.Random()
        flow, truth = self.game._flow, state._node
        piles = truth.world[PILES - HEADER]
        unseen = sorted([piece for pile in self._hidden for piece in piles[pile]])
        for _ in range(_TRIES):
            rng.shuffle(unseen)
            node = self._dealt(unseen, rng)
            if node.result is not None:
                break
            if self._deciding:
                if flow.moves(node) == flow.moves(truth):
                    break
            elif State(self.game, node).stuck == state.stuck:
                break
        else:
            node = truth
        return State(self.game, node, earlier=self._entries)

    @property
    def _deciding(self) -> bool:
        decision = self._state._node.decision
        return decision is not None and decision.player == self._seat

    @cached_property
    def _entries(self) -> tuple[Entry, ...]:
        return tuple([entry.shown_to(self._seat) for entry in self._state._entries()])

    def _dealt(self, unseen: list[int], rng: random.Random) -> Node:
        truth = self._state._node
        old, world = truth.world[PILES - HEADER], truth.world.copy()
        new = world[PILES - HEADER] = old.copy()
        start = 0
        for pile in self._hidden:
            new[pile] = tuple(sorted(unseen[start : start + len(old[pile])]))
            start += len(old[pile])
        swaps: dict[Value, Value] = {}

        def swap(piece: Value) -> Value:
            if piece not in swaps:
                pile = next((p for p in self._hidden if piece in old[p]), None)
                swaps[piece] = piece if pile is None else rng.choice(new[pile])
            return piece if piece in self._lately_seen else swaps[piece]

        pending = self._disguised(world, swap)
        decision = pending[0] if pending else truth.decision
        moves = None if truth.result is None else ()
        return Node(world, truth.pc, pending, truth.moves_in_turn, decision, moves, truth.result)

    @cached_property
    def _lately_seen(self) -> set[Value]:
        """The pieces that the player saw the last time that each was named in a move."""
        seen: dict[Value, bool] = {}
        for move, seen_by in self._state._entries():
            for at, players in seen_by:
                seen[move.values[at]] = bool(players >> self._seat & 1)
        return {piece for piece, known in seen.items() if known}

    def _disguised(self, world: World, swap: Callable[[Value], Value]) -> tuple[Decision, ...]:
        """Swaps each piece that is only remembered in `world`, and gives the pending decisions
        with those that are fixed in other players' offers swapped too."""
        core = self.game.core
        for index, variable in enumerate(core.variables):
            if variable.type == core.pieces.type and variable.origin != "declared":
                at = VARIABLES - HEADER + index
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

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        flow, node = self.game._flow, self._state._node
        moves: tuple[Move, ...] = ()
        if self._hidden:
            moves = flow.moves(node) if self._deciding else ()
            world = node.world.copy()
            world[PILES - HEADER] = [
                (_UNSEEN,) * len(pieces) if pile in self._hidden else pieces
                for pile, pieces in enumerate(world[PILES - HEADER])
            ]
            pending = self._disguised(world, lambda piece: _UNSEEN)
            for index in flow.referee.layout.keyed:
                at = VARIABLES - HEADER + index
                if world[at] is not node.world[at]:
                    world[at] = {}
            node = Node(world, node.pc, pending, node.moves_in_turn, None, (), node.result)
        return self._seat, flow.key(node), moves, self.history

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        mine, theirs = self.game, other.game
        same = mine.core is theirs.core or mine._fingerprint == theirs._fingerprint
        return same and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<View of {self.game.title!r} for {self.player} after {self.turn} turns>"
