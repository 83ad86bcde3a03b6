"""The leaves of a listing, which add moves to the frame's output."""

from __future__ import annotations

from typing import Any

from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles
from ruleboard.interpreter.engine.frame import LIMIT, METER, MOVER, OUT, Code, Frame
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.planning.listing import Emit, EmitEach

_REMEMBERED_MOVES = 30_000
_MOVE_COST = 4


@compiles(Emit)
def _emit(compiler: UnitCompiler, node: Emit) -> Code:
    judge, end, tried = compiler.judge, compiler.layout.end, node.tried
    signature, values = judge.signatures[node.action], compiler.tuple_of(node.choices)

    def emit(f: Frame) -> Any:
        move = Move(signature, values(f))
        f[METER].spend(_MOVE_COST)
        if tried and not judge.survives(f[:end], f[MOVER], move, f[METER]):
            return False
        f[OUT].append(move)
        return len(f[OUT]) >= f[LIMIT]

    return emit


@compiles(EmitEach)
def _emit_each(compiler: UnitCompiler, node: EmitEach) -> Code:
    signature, position = compiler.judge.signatures[node.action], node.position
    source, members = compiler.code(node.set), compiler.members(node.set.type)
    others = compiler.tuple_of(node.others)
    key = compiler.code(node.others[0]) if len(node.others) == 1 else others
    known: dict[tuple[Any, Any], list[Move]] = {}
    weight, room = 1 + compiler.width(node.set.type) // 1024, _REMEMBERED_MOVES

    def build(f: Frame, chosen: Any) -> list[Move]:
        nonlocal room
        values = others(f)
        before, after = values[:position], values[position:]
        moves = [Move(signature, (*before, value, *after)) for value in members(chosen)]
        room -= len(moves) + weight
        if room < 0:
            known.clear()
            room = _REMEMBERED_MOVES
        known[key(f), chosen] = moves
        return moves

    def emit_each(f: Frame) -> Any:
        if not (chosen := source(f)):
            return False
        moves, out = known.get((key(f), chosen)) or build(f, chosen), f[OUT]
        out += moves
        f[METER].steps -= _MOVE_COST * len(moves)
        if f[METER].steps < 0:
            f[METER].spend(0)
        return len(out) >= f[LIMIT]

    return emit_each
