"""Machine code for the queue of decisions, whose front is its last entry."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import islice
from operator import and_, or_

from ruleboard.dsl.core.effects import Then
from ruleboard.dsl.core.expressions import Expr, Offer
from ruleboard.interpreter.native.ir import BIT, Val
from ruleboard.interpreter.native.layout import NONE, QUEUE_LENGTH, QUEUED, Pattern, Shape
from ruleboard.interpreter.native.values import Scene

SHAPE, PLAYER, FIXED = 0, 8, 16
"""The offsets in a decision."""
CHANCE = -1


def decision(scene: Scene, shape: Shape, player: Expr, offers: Iterable[Offer]) -> list[Val]:
    f, layout = scene.now.f, scene.now.layout
    words = [f.const(layout.shapes.index(shape)), scene.held(player).packed(CHANCE)]
    words += (scene.held(value).packed(NONE) for offer in offers for value in offer.fixed if value)
    return words + [f.const(0)] * (layout.entry // 8 - len(words))


def _offers(shape: Shape, words: Sequence[Val]) -> dict[Pattern, tuple[Val, list[Val]]]:
    """For each offer, whether a choice fixed to none makes it void, and its fixed values."""
    found, rest = {}, iter(words[FIXED // 8 :])
    for offer in shape.offers:
        values = list(islice(rest, sum(offer[1])))
        void = reduce(or_, (value.eq(NONE) for value in values), words[0].f.const(0, BIT))
        found[offer] = void, values
    return found


def _same(shape: Shape, words: Sequence[Val], other_shape: Shape, other: Sequence[Val]) -> Val:
    """Whether two decisions of one mode are equal, once their void offers are left out."""
    mine, theirs = _offers(shape, words), _offers(other_shape, other)
    same = words[PLAYER // 8].eq(other[PLAYER // 8])
    shared = [offer for offer in mine if offer in theirs]
    if shared != [offer for offer in theirs if offer in mine]:
        return same.like(0)
    for offer, (void, values) in {**theirs, **mine}.items():
        if offer in shared:
            other_void, others = theirs[offer]
            equal = reduce(and_, map(Val.eq, values, others), same.like(1))
            void = void & other_void | equal
        same &= void
    return same


def enqueue(scene: Scene, then: Then, older: Val) -> None:
    """Queues a decision behind all but the `older` ones, unless it is there already."""
    now, f = scene.now, scene.now.f
    words = decision(scene, Shape.of(then), then.player, then.offers)
    queued, done = now.header(QUEUED).get(), f.label()
    with f.when(queued.ne(0), rare=True):
        with f.count(queued) as index:
            other = [now.decision(index).at(8 * n).load() for n in range(len(words))]
            for number, shape in enumerate(now.layout.shapes):
                if shape.mode == then.mode:
                    same = _same(Shape.of(then), words, shape, other)
                    f.jump_if(other[0].eq(number) & same, done)
        scene.context.fault_if(queued >= QUEUE_LENGTH)
        with f.count(queued - older) as index:
            f.copy(now.decision(queued - index), now.decision(queued - index - 1), now.layout.entry)
    for n, word in enumerate(words):
        now.decision(older).at(8 * n).store(word)
    now.header(QUEUED).set(queued + 1)
    f.place(done)
