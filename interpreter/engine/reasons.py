"""Why a move is legal or not, and everything that it sets off."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.errors import Span
from ruleboard.interpreter.engine.closures.effects import Assigned, Lost
from ruleboard.interpreter.engine.flow import Flow, Situation, deep
from ruleboard.interpreter.engine.frame import VARIABLES, Cause, Conclusion, Decision, Meter, World
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.objections import Objection, decider, wording
from ruleboard.interpreter.engine.parts import Outcome
from ruleboard.interpreter.engine.positions import written
from ruleboard.interpreter.engine.reading import Rejection
from ruleboard.interpreter.engine.state import State
from ruleboard.interpreter.engine.stock import Carried, Changed


@frozen
class Consequence:
    """What one rule or action did, in plain words."""

    name: str | None
    cause: str
    """Such as `rule 'capture'`."""
    span: Span | None
    changes: tuple[str, ...]
    sentence: str = ""
    """The rule or action in a player's words."""


@frozen
class Explanation:
    """The verdict on a move. For a legal chain, `move` is its last, and the rest covers it all."""

    move: Move
    permitted_by: tuple[str, ...]
    """The `may` rules that describe it, whether or not something else is against it."""
    objections: tuple[Objection, ...] = ()
    duties: tuple[str, ...] = ()
    """The duties that it meets."""
    effects: tuple[Consequence, ...] = ()
    state: State | None = None
    """Where it leads."""

    @property
    def legal(self) -> bool:
        return not self.objections

    @property
    def outcome(self) -> Outcome | None:
        return self.state.outcome if self.state else None


def explain(state: State, move: Move | str) -> Explanation:
    """Explains a legal or illegal move. One that is unreadable or ambiguous raises its error."""
    return explained(state, move, literal=isinstance(move, Move))


def explained(state: State, move: Move | str, *, literal: bool) -> Explanation:
    """With `literal`, an illegal move is not taken for the short form of a legal one."""
    game = state.game
    flow = game._flow
    steps = game._shorthand.judge(state._node, str(move), literal=literal)
    if isinstance(steps, Rejection):
        attempt, found = steps
        stage = {objection.kind for objection in found} & {"over", "offer", "choice", "condition"}
        permits = () if stage else _permits(flow, attempt.node, attempt.move)
        return Explanation(attempt.move, permits, tuple(found))
    trace: list[Any] = []
    permitted: list[str] = []
    duties: list[str] = []
    for step in steps:
        permitted += _permits(flow, state._node, step.move)
        duties += duties_met(flow, state._node, step.move)
        events: list[Any] = []
        after = flow.after(state._node, step.move, events)
        trace += _credited(flow, state._node.world, events)
        state = State(game, after, state, step.move)
    names = tuple(dict.fromkeys(permitted)), tuple(dict.fromkeys(duties))
    effects = tuple(consequences(flow, trace))
    return Explanation(steps[-1].move, names[0], (), names[1], effects, state)


def _credited(flow: Flow, before: World, trace: list[Any]) -> Iterator[Any]:
    """The play block carries out moves that are made at once, but each is its action's doing."""
    actions = flow.core.actions
    holder = next((action.sealed for action in actions if action.sealed is not None), None)
    chosen = {} if holder is None else dict(before[VARIABLES + holder])
    running = block = credit = None
    for event in trace:
        if isinstance(event, Cause):
            running = event
        elif isinstance(event, Assigned) and event.variable == holder:
            if event.value is not None:
                chosen[event.keys] = event.value
            else:
                block, credit = running, Cause.of(actions[chosen[event.keys]])
                yield credit
                continue
        yield credit if event is block else event


def _permits(flow: Flow, node: Situation, move: Move) -> tuple[str, ...]:
    if move.index < 0 or node.decision is None:
        return ()
    situation = node.world, node.decision.player, Meter(), move.values
    tests = flow.referee.tests[Form.MAY, move.index]
    return tuple(test.cause.name or "" for test in tests if test.value(*situation))


def duties_met(flow: Flow, node: Situation, move: Move | None = None) -> list[str]:
    """The duties that bind the mover here; with a move, those that it meets."""
    if node.decision is None:
        return []
    with deep(Cause("play block", None, flow.core.span)):
        steps = flow.duties.narrowings(node.world, node.decision, node.pending[1:], Meter())
    return [cause.name or "" for cause, _, kept in steps if move is None or move in kept]


def consequences(flow: Flow, trace: list[Any]) -> Iterator[Consequence]:
    """Each rule that ran, and each other cause that changed something."""
    runs: list[tuple[Cause, list[str]]] = []
    for event in trace:
        if isinstance(event, Cause):
            runs.append((event, []))
        elif runs and (change := _change(flow, event)):
            runs[-1][1].append(change)
    for cause, changes in runs:
        if changes or cause.kind == "rule":
            said = flow.words.sentence(cause)
            yield Consequence(cause.name, str(cause), cause.span, tuple(changes), said)


def _change(flow: Flow, event: Any) -> str | None:
    core = flow.core

    def site(at: int) -> str:
        return core.board.name(at) if at >= 0 else core.pile_type.labels[~at]

    def piece(index: int) -> str:
        return core.pieces.type.labels[index].replace(":", " ")

    match event:
        case Carried(what, None, int(target)):
            return f"puts {piece(what)} {'on' if target >= 0 else 'in'} {site(target)}"
        case Carried(what, int(source), None):
            return f"removes {piece(what)} from {site(source)}"
        case Carried(what, int(source), int(target)) if source != target:
            return f"moves {piece(what)} from {site(source)} to {site(target)}"
        case Changed(at, old, new):
            return f"turns {piece(old)} {'on' if at >= 0 else 'in'} {site(at)} into {piece(new)}"
        case Assigned(index, keys, value) if core.variables[index].origin == "declared":
            variable = core.variables[index]
            names = [label(core.board, t, key) for t, key in zip(variable.keys, keys, strict=True)]
            entry = variable.name + (f"[{', '.join(names)}]" if names else "")
            return f"sets {entry} to {written(core, variable.type, value)}"
        case Assigned(index) if any(action.sealed == index for action in core.actions):
            return "keeps the choice secret until all have chosen"
        case Decision() if event.offers:
            verb = "lets {} play" if event.mode == "may" else "calls on {} to play"
            return f"{verb.format(decider(flow, event))} {wording(flow, event)}, if possible"
        case Lost(player):
            return f"puts {core.players.labels[player]} out"
        case Conclusion():
            return "ends the game"
    return None
