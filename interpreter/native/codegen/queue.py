"""Machine code for the queue of decisions, whose front is its last entry."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import islice
from operator import and_, or_

from ruleboard.dsl.core.effects import Then
from ruleboard.dsl.core.expressions import Expr, Offer
from ruleboard.interpreter.native.codegen.ir import BIT, Val
from ruleboard.interpreter.native.codegen.values import Environment
from ruleboard.interpreter.native.layout import (
    CHANCE,
    FIXED,
    NONE,
    PLAYER,
    QUEUE_LENGTH,
    DecisionShape,
    Pattern,
)


def decision(
    env: Environment, shape: DecisionShape, player: Expr, offers: Iterable[Offer]
) -> list[Val]:
    f, layout = env.now.f, env.now.layout
    words = [f.const(layout.shapes.index(shape)), env.evaluate(player).packed(CHANCE)]
    words += (
        env.evaluate(value).packed(NONE) for offer in offers for value in offer.fixed if value
    )
    return words + [f.const(0)] * (layout.entry // 8 - len(words))


def _offers(shape: DecisionShape, words: Sequence[Val]) -> dict[Pattern, tuple[Val, list[Val]]]:
    """For each offer, whether a choice fixed to none makes it void, and its fixed values."""
    found, rest = {}, iter(words[FIXED // 8 :])
    for offer in shape.offers:
        values = list(islice(rest, sum(offer[1])))
        void = reduce(or_, (value.eq(NONE) for value in values), words[0].f.const(0, BIT))
        found[offer] = void, values
    return found


def _same(
    shape: DecisionShape, words: Sequence[Val], other_shape: DecisionShape, other: Sequence[Val]
) -> Val:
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


def enqueue(env: Environment, then: Then, older: Val) -> None:
    """Queues a decision behind all but the `older` ones, unless it is there already."""
    now, f = env.now, env.now.f
    words = decision(env, DecisionShape.of(then), then.player, then.offers)
    queued, done = now.queued.get(), f.label()
    with f.when(queued.ne(0), rare=True):
        with f.count(queued) as index:
            other = [now.decision(index).at(8 * n).load() for n in range(len(words))]
            for number, shape in enumerate(now.layout.shapes):
                if shape.mode == then.mode:
                    same = _same(DecisionShape.of(then), words, shape, other)
                    f.jump_if(other[0].eq(number) & same, done)
        env.context.fault_if(queued >= QUEUE_LENGTH)
        with f.count(queued - older) as index:
            f.copy(now.decision(queued - index), now.decision(queued - index - 1), now.layout.entry)
    for n, word in enumerate(words):
        now.decision(older).at(8 * n).store(word)
    now.queued.set(queued + 1)
    f.place(done)
