"""What some seats take in at each step of a game. All that they know is the list of these.

A new kind of secret is hidden here, and is then hidden everywhere.
"""

from __future__ import annotations

import hashlib
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from attrs import field, frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.pieces import BY_OWNER
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.core.walk import free_locals
from ruleboard.interpreter.engine.backs import UNSEEN, Backs
from ruleboard.interpreter.engine.closures.effects import Assigned
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.flow import Flow, Situation
from ruleboard.interpreter.engine.frame import (
    HISTORY,
    OCCUPIED,
    PILES,
    STACKS,
    VARIABLES,
    Cause,
    Decision,
    Meter,
    World,
)
from ruleboard.interpreter.engine.move import Move, MoveSignature
from ruleboard.interpreter.engine.referee import Probe
from ruleboard.interpreter.engine.secrecy import notes, secrets_of, sees
from ruleboard.interpreter.engine.stock import Carried, Changed

SOME_MOVE = "?"
"""The name of a move of which not even the action was seen."""
Entry = tuple[int, tuple[int, ...]]
"""A variable and its keys."""


@frozen(slots=False)
class Sight:
    """One move and where it led, as they looked. It holds no secret."""

    move: Move | None
    """With None for each choice that was not seen. There is no move at the start."""
    events: tuple[Carried | Changed | Assigned, ...]
    """The pieces that travelled or turned, and the entries that were revealed, on the way."""
    sealed: bool
    """The move was one of several made at once, and is not yet carried out."""
    opened: tuple[Move, ...]
    """The moves made at once that have now been carried out."""
    key: tuple[Any, ...]
    options: tuple[Move, ...] | None
    """The legal moves, if they are the observer's own or there are none."""
    picture: Situation = field(eq=False)
    veiled: frozenset[Entry] = field(eq=False)
    """The memories of `last` that hold something unseen."""
    fits: dict[int, set[int]] = field(eq=False, factory=dict)
    """For `clues`, which keeps here what it has worked out from this move."""

    @cached_property
    def digest(self) -> str:
        """The same in any process, as a hash is not."""
        moves = [str(move) for move in (self.move, *self.opened, *(self.options or ()))]
        return hashlib.sha256(repr((moves, self.events, _ordered(self.key))).encode()).hexdigest()


def _ordered(item: Any) -> Any:
    if isinstance(item, frozenset):
        return sorted(repr(_ordered(part)) for part in item)
    return [_ordered(part) for part in item] if isinstance(item, tuple) else item


class Trail(NamedTuple):
    """A sight, with the moves that are sealed and will be seen later."""

    sight: Sight
    waiting: tuple[Move, ...] = ()


class Watcher:
    """Sees a game with secrets as every one of `seats`, a bit mask, does."""

    def __init__(self, flow: Flow, seats: int) -> None:
        self.flow, self.seats, self.core = flow, seats, flow.core
        core, self.secrets = flow.core, secrets_of(flow.core)
        self.backs = Backs(core.pieces, seats)
        self.piles = [
            at for at, pile in enumerate(core.piles) if not sees(seats, pile.seen_by, None)
        ]
        self.variables = [
            at for at, who in self.secrets.variables.items() if not sees(seats, who, None)
        ]
        """Those with an entry that these seats may not see."""
        self._flags = {core.variables[at].shown: at for at in self.variables}
        self._notes = [notes(action) for action in core.actions]
        self._probes: dict[tuple[int, int], Probe] = {}
        self._some_move = Move(MoveSignature(-1, SOME_MOVE, (), core.board), ())

    def first(self, node: Situation, *, told: bool) -> Trail:
        """Where moves were only `told`, there is no knowing which of their choices were seen."""
        seats = [(seat,) for seat in range(len(self.core.players.labels))]
        veiled = frozenset(
            (index, keys)
            for index in (self.secrets.memories if told else ())
            for keys in (seats if self.core.variables[index].keys else [()])
        )
        return Trail(self._sight(None, (), False, (), node, veiled))

    def step(self, trail: Trail, node: Situation, move: Move) -> tuple[Trail, Situation, list[Any]]:
        """Makes a legal move. Gives how it looked, where it really led, and its whole trace."""
        trace: list[Any] = []
        after, decision = self.flow.after(node, move, trace), node.decision
        assert decision is not None
        action = self.core.actions[move.index] if move.index >= 0 else None
        own = self.is_own(decision)
        values = move.values if own else self._choices(node, move, trace)
        shown, waiting = Move(move._signature, values), trail.waiting
        veiled = self._veiled(trail.sight.veiled, shown, decision)
        sealed = action is not None and action.sealed is not None
        if sealed:
            waiting += (shown,)
            if not own:
                blank = Move(move._signature, (None,) * len(values))
                shown = blank if len(decision.offers) == 1 else self._some_move
        opened: tuple[Move, ...] = ()
        if waiting:
            chosen = self.core.actions[waiting[0].index].sealed or 0
            if after.result or not after.world[VARIABLES + chosen]:
                opened, waiting = waiting, ()
        events = self.events(node.world, trace)
        return (
            Trail(self._sight(shown, events, sealed, opened, after, veiled), waiting),
            after,
            trace,
        )

    def is_own(self, decision: Decision | None) -> bool:
        player = decision.player if decision else None
        return player is not None and 1 << player == self.seats

    def _sight(
        self,
        move: Move | None,
        events: tuple[Any, ...],
        sealed: bool,
        opened: tuple[Move, ...],
        node: Situation,
        veiled: frozenset[Entry],
    ) -> Sight:
        options: tuple[Move, ...] | None = () if node.moves == () else None
        if self.is_own(node.decision):
            try:
                options = self.flow.moves(node)
            except RuleError:  # Whoever asks for the moves is told.
                options = None
        picture = self._picture(node, veiled)
        return Sight(move, events, sealed, opened, self.flow.key(picture), options, picture, veiled)

    # Pieces

    def at(self, piece: int, site: int) -> int | None:
        """How a piece looks on a point or in a pile; None if it does not show at all."""
        if site >= 0:
            return self.backs.on_board[piece]
        if ~site not in self.secrets.piles:
            return self.backs.shown[piece]
        # Whoever may look into a private pile sees the faces of its pieces.
        return piece if sees(self.seats, self.core.piles[~site].seen_by, None) else UNSEEN

    def _carried(self, event: Carried) -> Carried | None:
        ends = [None if site is None else self.at(event.piece, site) for site in event[1:]]
        if not (looks := [look for look in ends if look is not None]):
            return None
        sites = (None if look is None else site for look, site in zip(ends, event[1:], strict=True))
        return Carried(max(looks) if max(looks) >= 0 else min(looks), *sites)

    def events(self, before: World, trace: list[Any]) -> tuple[Any, ...]:
        """What showed of a trace."""
        seen: list[Any] = []
        latest: dict[Entry, Any] = {}
        for event in trace:
            kind = event.__class__
            if kind is Carried:
                seen += filter(None, [self._carried(event)])
            elif kind is Changed:
                old, new = (self.at(piece, event.site) for piece in event[1:])
                if old is None or new is None:
                    seen += [Carried(old, event.site, None)] if old is not None else []
                    seen += [Carried(new, None, event.site)] if new is not None else []
                elif old != new:
                    seen.append(Changed(event.site, old, new))
            elif kind is Assigned:
                latest[event.variable, event.keys] = event.value
                if event.value and event.variable in self._flags:
                    entry = self._flags[event.variable], event.keys
                    seen.append(Assigned(*entry, latest.get(entry, self.entry(before, entry))))
        # A pile is gone through in the order of its pieces, which must not show.
        runs = groupby(seen, lambda one: isinstance(one, Carried) and min(one.source or 0, 0))
        return tuple(
            event for pile, run in runs for event in (sorted(run, key=_whither) if pile else run)
        )

    # Choices

    def _choices(self, node: Situation, move: Move, trace: list[Any]) -> tuple[Value, ...]:
        return tuple(
            value
            if (move.index, at) not in self.secrets.choices or self._saw(node, move, at, trace)
            else None
            for at, value in enumerate(move.values)
        )

    def _saw(self, node: Situation, move: Move, at: int, trace: list[Any]) -> bool:
        action = self.core.actions[move.index]
        choice = action.choices[at]
        if choice.seen_by:
            return sees(self.seats, self._value(node, move, choice.seen_by), None)
        if action.sealed:
            return True
        if (stores := self.secrets.stores.get((move.index, at))) is None:
            # A piece is seen if it went from or to a place where it shows.
            for part in (_own_part(trace), trace):
                if seen := self._faces(part, move.values[at]):
                    return any(seen)
            return choice.weight is None
        if stores.fields or (stores.pieces and not all(self._faces(trace))):
            return False
        head = {*(one.local for one in action.choices), *(local for local, _ in action.lets)}
        for entry in stores.entries:
            who, owner = self.secrets.variables[entry.variable], None
            if who == BY_OWNER:
                key = entry.keys[self.core.variables[entry.variable].keys.index(self.core.players)]
                owner = self._value(node, move, key) if free_locals(key) <= head else None
            if not sees(self.seats, who, owner):
                return False
        return True

    def _faces(self, trace: list[Any], piece: Value = None) -> list[bool]:
        """For each journey of a piece, or of any, whether all of it showed."""
        journeys = (one for one in trace if isinstance(one, Carried) and piece in (None, one.piece))
        return [(seen := self._carried(one)) is not None and seen.piece >= 0 for one in journeys]

    def _value(self, node: Situation, move: Move, expression: x.Expr) -> Any:
        assert node.decision is not None
        if (key := (move.index, id(expression))) not in self._probes:
            action = self.core.actions[move.index]
            self._probes[key] = self.flow.referee.probe(action, move.index, expression)
        return self._probes[key].value(node.world, node.decision.player, Meter(), move.values)

    def _veiled(self, veiled: frozenset[Entry], move: Move, decision: Decision) -> frozenset[Entry]:
        if move.index < 0:
            return veiled
        action = self.core.actions[move.index]
        missed = {c.local for c, v in zip(action.choices, move.values, strict=True) if v is None}
        for note in self._notes[move.index]:
            if note.variable in self.secrets.memories and (
                not note.keys or decision.player is not None
            ):
                entry = {(note.variable, (decision.player or 0,) if note.keys else ())}
                hidden = self.secrets.tells(action, note.value, missed)
                veiled = veiled | entry if hidden else veiled - entry
        return veiled

    # Positions

    def entry(self, world: World, entry: Entry) -> Any:
        held, initial = world[VARIABLES + entry[0]], self.flow.referee.layout.initial[entry[0]]
        return held.get(entry[1], initial) if entry[1] else held

    def hides(self, world: World, entry: Entry) -> bool:
        """Whether an entry of one of `variables` is kept from these seats."""
        index, keys = entry
        variable, who = self.core.variables[index], self.secrets.variables[index]
        owner = keys[variable.keys.index(self.core.players)] if who == BY_OWNER else None
        revealed = variable.shown is not None and self.entry(world, (variable.shown, keys))
        return not (revealed or sees(self.seats, who, owner))

    def _picture(self, node: Situation, veiled: frozenset[Entry]) -> Situation:
        """The node with backs for its hidden pieces, and each hidden entry as it first was."""
        truth, layout = node.world, self.flow.referee.layout
        world = truth[: VARIABLES + len(self.core.variables)]
        world[OCCUPIED], world[HISTORY] = layout.nowhere, ()  # Both follow from what is hidden.
        if self.secrets.fields:
            look = self.backs.on_board.__getitem__
            stacks = {at: tuple(map(look, stack)) for at, stack in truth[STACKS].items()}
            if self.secrets.invisible:
                stacks = {
                    at: tuple(p for p in stack if p is not None) for at, stack in stacks.items()
                }
                stacks = {at: stack for at, stack in stacks.items() if stack}
            world[STACKS] = stacks
        piles = world[PILES] = truth[PILES].copy()
        for at in range(len(piles)) if self.secrets.fields else ():
            if at not in self.secrets.piles:
                piles[at] = tuple(sorted([self.backs.shown[piece] for piece in piles[at]]))
        for at in self.piles:
            piles[at] = (UNSEEN,) * len(piles[at])
        hidden = list(veiled)
        for index in self.variables:
            held = truth[VARIABLES + index] if self.core.variables[index].keys else [()]
            hidden += [(index, keys) for keys in held if self.hides(truth, (index, keys))]
        for index, keys in hidden:
            held = world[VARIABLES + index]
            kept = {k: v for k, v in held.items() if k != keys} if keys else layout.initial[index]
            world[VARIABLES + index] = kept
        pending = tuple(
            decision if not place and self.is_own(decision) else self.blurred(decision, UNSEEN)
            for place, decision in enumerate(node.pending)
        )
        return Situation(world, node.pc, pending, node.moves_in_turn, None, (), node.result)

    def blurred(self, decision: Decision, blank: Value) -> Decision:
        """A decision with `blank` for each choice that is fixed for it and may be secret."""
        doubtful = self.secrets.choices
        offers = tuple(
            (
                action,
                tuple(
                    blank if v is not None and (action, at) in doubtful else v
                    for at, v in enumerate(fixed)
                ),
            )
            for action, fixed in decision.offers
        )
        return decision._replace(offers=offers)


def _whither(event: Carried) -> tuple[bool, int, int]:
    """On a point the order shows anyway, as the order of the stack."""
    target = event.target
    return target is None, target or 0, event.piece if target is None or target < 0 else 0


def _own_part(trace: list[Any]) -> list[Any]:
    """The events of an action's own effects, without those of the rules around it."""
    found, inside = [], False
    for event in trace:
        if isinstance(event, Cause):
            inside = event.kind == "action"
        elif inside:
            found.append(event)
    return found


def moves_seen(sights: tuple[Sight, ...]) -> list[Move]:
    """The move of each sight but the first, with those made at once as they later turned out."""
    moves: list[Move] = []
    sealed: list[int] = []
    for sight in sights[1:]:
        assert sight.move is not None
        sealed += [len(moves)] * sight.sealed
        moves.append(sight.move)
        for move in reversed(sight.opened):
            moves[sealed.pop()] = move
    return moves
