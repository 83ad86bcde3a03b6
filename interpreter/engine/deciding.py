"""Finds the pieces that decided a game, where its file does not point them out."""

from __future__ import annotations

from ruleboard.dsl import limits
from ruleboard.dsl.core.game import Form
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.frame import SEAT, STACKS, Meter, World, new_frame
from ruleboard.interpreter.engine.happenings import maker
from ruleboard.interpreter.engine.observation import Observation

_MOST_PIECES = 400
_STEPS = 200_000


@limits.deep_trees
def deciding_points(seen: Observation) -> set[int]:
    """The pieces without which the last rule's condition would not hold: a row, or a chain.

    Pieces are lifted one by one, and each stays off if the condition holds without it. So the
    answer is empty for a condition that asks for something to be missing.
    """
    state, flow = seen._state, seen.game._flow
    result, before, move = state._node.result, state.previous, state.move
    if result is None or before is None or move is None or result.cause.kind != "rule":
        return set()
    if (rule := next((r for r in flow.core.rules if r.name == result.cause.name), None)) is None:
        return set()  # It is about moves made at once.
    clause = next((c for c in rule.clauses if c.action in (None, move.index)), None)
    world = state._node.world
    if clause is None or rule.form not in (Form.AFTER, Form.AFTER_TURN):
        return set()
    if len(world[STACKS]) > _MOST_PIECES or None in (seen.last_move or move).values:
        return set()
    lets = () if clause.action is None else flow.core.actions[clause.action].lets
    if any(seen.withholds(part) for part in (clause.condition, *(value for _, value in lets))):
        return set()
    if seen.limited and seen.known.stacks != world[STACKS]:
        return set()
    probe = flow.referee.probe(rule, clause.action, clause.condition, late=True)
    mover, values = (world[SEAT], ()) if clause.action is None else (maker(state), move.values)
    meter = Meter()
    meter.steps = _STEPS

    def holds(position: World) -> bool:
        return bool(probe.value(position, mover, meter, values, before._node.world))

    try:
        if not holds(world):
            return set()
        for point in sorted(world[STACKS]):
            frame = new_frame(world, mover, meter)
            frame[STACKS] = frame[STACKS].copy()
            flow.referee.stock.restack(frame, point, ())
            if holds(lighter := frame[: len(world)]):
                world = lighter
    except (RuleError, RecursionError):
        return set()
    return set(world[STACKS])
