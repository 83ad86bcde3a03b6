"""What the parts of the compiler share while they write one game's functions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.effects import Block
from ruleboard.dsl.core.walk import N
from ruleboard.interpreter.native.context import Context
from ruleboard.interpreter.native.facts import MOVER
from ruleboard.interpreter.native.ir import POINTER, WORD, Function, Module, Val
from ruleboard.interpreter.native.layout import Layout
from ruleboard.interpreter.native.plan import Planner
from ruleboard.interpreter.native.queue import CHANCE
from ruleboard.interpreter.native.store import Store
from ruleboard.interpreter.native.tables import Held
from ruleboard.interpreter.native.values import Scene

POSITION = (POINTER, POINTER)
"""How a position is passed: see `Store`."""


class Writer(ABC):
    def __init__(self, module: Module, layout: Layout) -> None:
        self.module, self.layout, self.game = module, layout, layout.game
        self.planner = Planner(layout)

    def define(self, name: str, types: Sequence[str], body: Callable[..., object]) -> Function:
        """The function of this name, written when it is first needed. It takes the context and
        then `types`, as `body` does, and gives a word."""
        if name not in self.module.functions:
            f = self.module.function(name, WORD, [POINTER, *types], "noinline")
            body(Context(f), *f.arguments[1:])
        return self.module.functions[name]

    @abstractmethod
    def can(self, scene: Scene, node: x.Can) -> Val:
        """Expressions ask about moves, and moves are found by expressions."""

    def simplify(self, node: N) -> N:
        return self.planner.optimiser.simplify(node)

    def block(self, effects: Block) -> Block:
        return tuple(map(self.simplify, effects))

    def scene(
        self, context: Context, now: Store, was: Store | None = None, mover: Val | None = None
    ) -> Scene:
        scene = Scene(context, self.planner.optimiser, self.can, now, was or now, {})
        if mover is None:
            return scene
        return scene.bind(
            MOVER, Held.unpacked(mover, CHANCE) if self.layout.chancy else Held.sure(mover)
        )

    def is_of(self, move: Val, action: int) -> Val:
        return (move & (1 << self.layout.action_bits) - 1).eq(action + 1)

    def with_choices(self, scene: Scene, action: int, move: Val) -> Scene:
        choices = self.game.actions[action].choices
        for choice, (start, mask) in zip(choices, self.layout.fields[action], strict=True):
            scene = scene.bind(choice.local.slot, Held.sure(move >> start & mask))
        return scene

    def with_lets(self, scene: Scene, action: int) -> Scene:
        for local, value in self.game.actions[action].lets:
            scene = scene.bind(local.slot, scene.held(self.simplify(value)))
        scene.forget()
        return scene
