"""What the parts of the compiler share while they write one game's functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.effects import Block
from ruleboard.dsl.core.walk import N
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import POINTER, WORD, Function, Module, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.codegen.values import CanWriter, Environment
from ruleboard.interpreter.native.layout import CHANCE, MemoryLayout
from ruleboard.interpreter.native.planning.groups import Planner

POSITION = (POINTER, POINTER)
"""How a position is passed: see `PositionRef`."""


class GameWriter:
    """`can` is handed in, since expressions ask about moves and moves are found by expressions."""

    def __init__(self, module: Module, layout: MemoryLayout, can: CanWriter) -> None:
        self.module, self.layout, self.game = module, layout, layout.game
        self.planner = Planner(layout)
        self.can = can

    def define(self, name: str, types: Sequence[str], body: Callable[..., object]) -> Function:
        """The function of this name, written when it is first needed. It takes the context and
        then `types`, as `body` does, and gives a word."""
        if name not in self.module.functions:
            f = self.module.function(name, WORD, [POINTER, *types], "noinline")
            body(CallContext(f), *f.arguments[1:])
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
        return env.bind(
            x.Mover.slot,
            Nullable.unpacked(mover, CHANCE) if self.layout.chancy else Nullable.sure(mover),
        )

    def is_of(self, move: Val, action: int) -> Val:
        return (move & (1 << self.layout.action_bits) - 1).eq(action + 1)

    def with_choices(self, env: Environment, action: int, move: Val) -> Environment:
        choices = self.game.actions[action].choices
        for choice, (start, mask) in zip(choices, self.layout.fields[action], strict=True):
            env = env.bind(choice.local.slot, Nullable.sure(move >> start & mask))
        return env

    def with_lets(self, env: Environment, action: int) -> Environment:
        for local, value in self.game.actions[action].lets:
            env = env.bind(local.slot, env.evaluate(self.simplify(value)))
        env.forget()
        return env
