"""A state as plain core values, for the other back ends and for drawing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from ruleboard.dsl.core.game import Open
from ruleboard.interpreter.engine.flow import Flow, Situation
from ruleboard.interpreter.engine.frame import (
    HISTORY,
    METER,
    PILES,
    SEAT,
    STACKS,
    VARIABLES,
    Conclusion,
    Decision,
    Meter,
    new_frame,
)


@frozen
class Snapshot:
    stacks: Mapping[int, tuple[int, ...]] = field(factory=dict)
    piles: tuple[tuple[int, ...], ...] = ()
    variables: Mapping[tuple[int, tuple[int, ...]], Any] = field(factory=dict)
    """By variable and keys, the entries that differ from their initial value."""
    pc: int | None = None
    """The next instruction: the `Open` being decided, or where the program goes on once `pending`
    is done. None stands for the first `Open`, or for just after it when a move has been made."""
    pending: tuple[Decision, ...] = ()
    moves_in_turn: int = 0
    result: Conclusion | None = None
    history: tuple[int, ...] = ()
    """The digests of the positions in which turns began, if a rule asks about repetition."""


def snapshot_of(flow: Flow, node: Situation) -> Snapshot:
    layout, world = flow.referee.layout, node.world
    variables: dict[tuple[int, tuple[int, ...]], Any] = {}
    for index, variable in enumerate(flow.core.variables):
        held = world[VARIABLES + index]
        if variable.keys:
            variables.update({(index, keys): value for keys, value in held.items()})
        elif held != layout.initial[index]:
            variables[index, ()] = held
    stacks, piles = dict(world[STACKS]), tuple(world[PILES])
    control = node.pc, node.pending, node.moves_in_turn, node.result
    return Snapshot(stacks, piles, variables, *control, history=world[HISTORY])


def node_of(flow: Flow, snapshot: Snapshot) -> Situation:
    layout, stock, program = flow.referee.layout, flow.referee.stock, flow.core.program
    f = new_frame(layout.empty, None, Meter())
    for at in (STACKS, PILES, *(VARIABLES + index for index in layout.keyed)):
        f[at] = f[at].copy()
    f[HISTORY] = tuple(snapshot.history)
    for point, stack in snapshot.stacks.items():
        f[METER] = Meter()
        stock.restack(f, point, tuple(stack))
    for pile, pieces in enumerate(snapshot.piles):
        f[PILES][pile] = tuple(sorted(pieces))
    for pieces in (*snapshot.stacks.values(), *snapshot.piles):
        for piece in pieces:
            stock.count(f, piece, 1)
    for (index, keys), value in snapshot.variables.items():
        if not flow.core.variables[index].keys:
            f[VARIABLES + index] = value
        elif value != layout.initial[index]:
            f[VARIABLES + index][tuple(keys)] = value
    pending = tuple(
        Decision(mode, player, tuple((action, tuple(fixed)) for action, fixed in offers))
        for mode, player, offers in snapshot.pending
    )
    pc, count = snapshot.pc, snapshot.moves_in_turn
    if pc is None:
        pc = next((at for at, step in enumerate(program) if isinstance(step, Open)), None)
        pc = 0 if pc is None else pc + bool(pending and count)
    if snapshot.result is not None:
        return Situation(f[: layout.end], pc, (), 0, None, (), snapshot.result)
    decision = pending[0] if pending else flow.openings[f[SEAT]]
    return Situation(f[: layout.end], pc, pending, count, decision, None)
