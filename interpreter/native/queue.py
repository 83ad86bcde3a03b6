"""Machine code for the queue of decisions, whose front is its last entry."""

from __future__ import annotations

from collections.abc import Iterable

from ruleboard.dsl.core.effects import Then
from ruleboard.dsl.core.expressions import Expr, Offer
from ruleboard.interpreter.native.ir import BIT, Val
from ruleboard.interpreter.native.layout import NONE, QUEUE_LENGTH, QUEUED, Shape
from ruleboard.interpreter.native.values import Scene

SHAPE, PLAYER, FIXED = 0, 8, 16
"""The offsets in a decision."""
CHANCE = -1


def decision(scene: Scene, shape: Shape, player: Expr, offers: Iterable[Offer]) -> list[Val]:
    f, layout = scene.now.f, scene.now.layout
    words = [f.const(layout.shapes.index(shape)), scene.held(player).packed(CHANCE)]
    words += (scene.held(value).packed(NONE) for offer in offers for value in offer.fixed if value)
    return words + [f.const(0)] * (layout.entry // 8 - len(words))


def enqueue(scene: Scene, then: Then, older: Val) -> None:
    """Queues a decision behind all but the `older` ones, unless it is there already."""
    now, f = scene.now, scene.now.f
    words = decision(scene, Shape.of(then), then.player, then.offers)
    queued, done = now.header(QUEUED).get(), f.label()
    with f.when(queued.ne(0), rare=True):
        with f.count(queued) as index:
            same = f.const(1, BIT)
            for n, word in enumerate(words):
                same &= now.decision(index).at(8 * n).load().eq(word)
            f.jump_if(same, done)
        scene.context.fault_if(queued >= QUEUE_LENGTH)
        with f.count(queued - older) as index:
            f.copy(now.decision(queued - index), now.decision(queued - index - 1), now.layout.entry)
    for n, word in enumerate(words):
        now.decision(older).at(8 * n).store(word)
    now.header(QUEUED).set(queued + 1)
    f.place(done)
