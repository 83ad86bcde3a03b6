"""What a move did, cause by cause, as far as an observation may tell of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import define, field

from ruleboard.dsl import limits
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.core.walk import free_locals
from ruleboard.interpreter.engine.closures.effects import Assigned, Lost
from ruleboard.interpreter.engine.concessions import is_concession, resigner
from ruleboard.interpreter.engine.frame import SEAT, VARIABLES, Cause, Decision
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.observation import Observation
from ruleboard.interpreter.engine.speech import Speaker
from ruleboard.interpreter.engine.state import State
from ruleboard.interpreter.engine.stock import Carried, Changed


@define
class Doing:
    """What one action or rule did. The cause is None where it is the order of play, or a secret."""

    cause: Cause | None
    events: list[Carried | Changed] = field(factory=list)
    out: list[int] = field(factory=list)
    """The players whom it put out."""
    variables: set[int] = field(factory=set)
    """Those that it changed. In a game with secrets this is not told."""
    asks: bool = False

    @property
    def points(self) -> set[int]:
        sites = (e[1:] if isinstance(e, Carried) else e[:1] for e in self.events)
        return {site for some in sites for site in some if site is not None and site >= 0}


class SeenMove(NamedTuple):
    """A move as it was seen, and its maker: None for chance."""

    move: Move
    player: Value


class Occurrence:
    """The last move of an observation, which has to have one."""

    @limits.deep_trees
    def __init__(self, seen: Observation) -> None:
        state, earlier = seen._state, seen.beforehand
        assert earlier is not None and state.move is not None
        self.seen, self.earlier, self.core = seen, earlier, seen.game.core
        self._watcher, before = seen._watcher, earlier._state._node
        assert before.decision is not None
        self.decision = earlier.decision
        sight = state._trail(self._watcher).sight if self._watcher else None
        move = sight.move if sight else state.move
        assert move is not None
        self.play = SeenMove(move, maker(state))
        self.sealed = _sealed_by(state) is not None
        """Whether the move is one of several made at once."""
        self.opened = _opened(state, sight.opened if sight else None)
        """The moves made at once that have now been carried out."""
        self.speaker = speaker(seen)
        self.active: tuple[Value, Value] = before.world[SEAT], state._node.world[SEAT]
        """Whose turn it was, and whose it is."""
        trace: list[Any] = []
        seen.game._flow.after(before, state.move, trace)
        self.deeds = self._deeds(trace)
        self.entries = list(self._entries())
        """The entries of the game's own variables that are seen to have a new value."""
        watcher, world = self._watcher, state._node.world
        self.glimpses = [
            event
            for event in (sight.events if sight else ())
            if watcher and isinstance(event, Assigned) and watcher.hides(world, event[:2])
        ]
        """Those that were revealed, and hidden again before the move was over."""

    def _deeds(self, trace: list[Any]) -> list[Doing]:
        runs: list[tuple[Cause | None, list[Any]]] = [(None, [])]
        for event in trace:
            if isinstance(event, Cause):
                runs.append((event, []))
            else:
                runs[-1][1].append(event)
        merged: list[tuple[Cause | None, list[Any]]] = []
        for cause, events in runs:
            if not events:
                continue
            named = cause if cause and self._may_name(cause) else None
            # Even where one unnamed cause ends and the next begins could tell of a secret.
            if merged and merged[-1][0] == named:
                merged[-1][1].extend(events)
            else:
                merged.append((named, events))
        deeds = [self._deed(cause, events) for cause, events in merged]
        return [d for d in deeds if d.events or d.out or d.variables or (d.asks and d.cause)]

    def _deed(self, cause: Cause | None, trace: list[Any]) -> Doing:
        deed = Doing(cause, out=[event.player for event in trace if isinstance(event, Lost)])
        deed.asks = any(isinstance(event, Decision) for event in trace)
        if self._watcher:
            trace = list(self._watcher.events(self.earlier._state._node.world, trace))
        else:
            changed = {event.variable for event in trace if isinstance(event, Assigned)}
            deed.variables = {at for at in changed if self.core.variables[at].origin == "declared"}
        deed.events = [event for event in trace if isinstance(event, Carried | Changed)]
        return deed

    def _may_name(self, cause: Cause) -> bool:
        """That a rule applied is itself a secret, unless all that it looks at is in plain sight."""
        if cause.kind != "rule" or not self.seen.limited:
            return cause.kind in ("rule", "action")
        move = self.play.move
        rule = next((rule for rule in self.core.rules if rule.name == cause.name), None)
        # Of moves made at once, it is not known which one a rule about moves applied to.
        if rule is None or (self.opened and rule.form in (g.Form.BEFORE, g.Form.AFTER)):
            return False
        clauses = [c for c in rule.clauses if move.index < 0 or c.action in (None, move.index)]
        parts = [part for clause in clauses for part in (clause.condition, *clause.effects)]
        if any(free_locals(part) for part in parts):
            if move.index < 0 or None in move.values:
                return False
            parts += [meaning for _, meaning in self.core.actions[move.index].lets]
        return not any(one.withholds(part) for one in (self.earlier, self.seen) for part in parts)

    def _entries(self) -> Iterator[Assigned]:
        old, new = (one._state._node.world for one in (self.earlier, self.seen))
        watcher, initial = self._watcher, self.seen.game._flow.referee.layout.initial
        for at, variable in enumerate(self.core.variables):
            secret = watcher is not None and at in watcher.variables
            was, now = old[VARIABLES + at], new[VARIABLES + at]
            if variable.origin != "declared" or (was == now and not secret):
                continue
            if not variable.keys:
                was, now = {(): was}, {(): now}
            shown = new[VARIABLES + variable.shown] if secret and variable.shown else ()
            for keys in sorted({*was, *now, *(shown if variable.keys else ())}):
                value = now.get(keys, initial[at])
                unknown = False
                if watcher and secret:
                    if watcher.hides(new, (at, keys)):
                        continue
                    unknown = watcher.hides(old, (at, keys))
                if unknown or value != was.get(keys, initial[at]):
                    yield Assigned(at, keys, value)


def speaker(seen: Observation) -> Speaker:
    """Says a game's own words of a position, keeping back what this observation does."""
    state = seen._state
    was = state.previous._node.world if state.previous else None
    withheld = seen.withholds if seen.limited else None
    return Speaker(seen.game._flow.phrasebook, state._node.world, was, withheld)


def maker(state: State) -> Value:
    """The seat that made the last move: None for chance, and for an agreed draw."""
    assert state.previous is not None and state.move is not None
    if is_concession(state.move):
        return resigner(state.move.index)
    decision = state.previous._node.decision
    return decision.player if decision else None


def _sealed_by(state: State) -> int | None:
    """If the last move was one of several made at once, the variable that holds them."""
    move = state.move
    action: g.Action | None = None
    if move is not None and move.index >= 0:
        action = state.game.core.actions[move.index]
    return action.sealed if action else None


def _opened(state: State, seen: tuple[Move, ...] | None) -> list[SeenMove]:
    """`seen` has the same moves as a watcher saw them."""
    plays: list[SeenMove] = []
    at = state
    while at.previous and at.move and ((held := _sealed_by(at)) or is_concession(at.move)):
        if held:
            plays.insert(0, SeenMove(at.move, maker(at)))
            if state._node.world[VARIABLES + held]:
                return []
            if not at.previous._node.world[VARIABLES + held]:
                break
        elif at is state and not any(
            at.previous._node.world[VARIABLES + action.sealed]
            for action in state.game.core.actions
            if action.sealed is not None
        ):
            break
        at = at.previous
    if seen is None:
        return plays
    return [SeenMove(move, play.player) for move, play in zip(seen, plays, strict=False)]
