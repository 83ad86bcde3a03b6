"""What the parts of the compiler share while they write one game's functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.effects import Block
from ruleboard.dsl.core.walk import N
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Function, Module, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.codegen.values import CanWriter, Environment
from ruleboard.interpreter.native.layout import CHANCE, SHAPE, MemoryLayout
from ruleboard.interpreter.native.planning.groups import Planner

Body = Callable[..., object]
POSITION = "position"
"""Among the types of a function, a `PositionRef`. It is passed as its two pointers."""


class GameWriter:
    """`can` is handed in, since expressions ask about moves and moves are found by expressions."""

    def __init__(self, module: Module, layout: MemoryLayout, can: CanWriter) -> None:
        self.module, self.layout, self.game = module, layout, layout.game
        self.planner = Planner(layout)
        self.can = can

    def define(self, name: str, types: Sequence[str], body: Body, traits: str = "") -> Function:
        """The function of this name, written when it is first needed. It takes the context and
        then `types`, as `body` does, and gives a word."""
        if name not in self.module.functions:
            parts = [(POINTER, POINTER) if type_ == POSITION else (type_,) for type_ in types]
            f = self.module.function(name, WORD, [POINTER, *chain(*parts)], f"{traits} noinline")
            rest = iter(f.arguments[1:])
            passed = ([next(rest) for _ in part] for part in parts)
            given = [PositionRef(self.layout, *v) if len(v) > 1 else v[0] for v in passed]
            body(CallContext(f), *given)
        return self.module.functions[name]

    def simplify(self, node: N) -> N:
        return self.planner.narrower.simplify(node)

    def block(self, effects: Block) -> Block:
        return tuple(map(self.simplify, effects))

    def env(
        self,
        context: CallContext,
        now: PositionRef,
        was: PositionRef | None = None,
        mover: Val | None = None,
    ) -> Environment:
        env = Environment(context, self.planner.narrower, self.can, now, was or now, {})
        if mover is None:
            return env
        held = Nullable.unpacked(mover, CHANCE) if self.layout.chancy else Nullable.sure(mover)
        return env.bind(x.Mover.slot, held)

    def has_mode(self, decision: Val, mode: str) -> Val:
        found = decision.f.const(0, BIT)
        for number, shape in enumerate(self.layout.shapes):
            if shape.mode == mode:
                found |= decision.at(SHAPE).load().eq(number)
        return found

    def is_of(self, move: Val, action: int) -> Val:
        return (move & (1 << self.layout.action_bits) - 1).eq(action + 1)

    def with_move(self, env: Environment, action: int, move: Val) -> Environment:
        """`env` with the choices of a move of this action, and its `let`s."""
        choices = self.game.actions[action].choices
        for choice, (start, mask) in zip(choices, self.layout.fields[action], strict=True):
            env = env.bind(choice.local.slot, Nullable.sure(move >> start & mask))
        return self.with_lets(env, action)

    def with_lets(self, env: Environment, action: int) -> Environment:
        for local, value in self.game.actions[action].lets:
            env = env.bind(local.slot, env.evaluate(self.simplify(value)))
        env.forget()
        return env
