"""Machine code that puts a number on a position: its features, each times a weight."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl.core.types import SetOf
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import Val
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.planning.features import features

UNIT = 256
"""The score of a position in which the odds of winning are e to 1."""
FINE = 12
"""A weight has this many bits after the point."""
MOST_SCORE = 20_000
_MOST_MEASURE = 2**31
_FULL, _SPARE = 128, 4
"""A late feature is multiplied by the first, over the pieces on the board plus the second."""


def lateness(pieces: int) -> int:
    return _FULL // (pieces + _SPARE)


def _measures(stepper: Stepper, context: CallContext, position: Val) -> Iterator[Val]:
    """Each feature, as the first seat's lead. Last comes whose move it is."""
    f, now = context.f, stepper.begin(context, position)
    env = stepper.writer.env(context, now)
    table = f.table([lateness(n) for n in range(stepper.layout.board.size + 1)], 8)
    late = table.at(bitsets.count(now.occupied.get()) * 8).load()
    for feature in features(stepper.layout.game):
        lead = f.const(0)
        for side, terms in zip((1, -1), feature.seats, strict=True):
            for times, node in terms:
                if isinstance(node.type, SetOf):
                    amount = bitsets.count(env.set(node))
                else:
                    amount = env.evaluate(stepper.writer.simplify(node)).packed(0)
                    amount = within(amount, _MOST_MEASURE)
                lead += amount * (side * times)
        yield lead * late if feature.late else lead
    yield now.decider.get().eq(0).select(1, -1)


def within(value: Val, most: int) -> Val:
    return value.intrinsic("smin", most).intrinsic("smax", -most)


def write_measures(stepper: Stepper, context: CallContext, position: Val, out: Val) -> None:
    for index, measure in enumerate(_measures(stepper, context, position)):
        out.at(8 * index).store(measure)
    context.f.ret()


def write_judge(stepper: Stepper, context: CallContext, position: Val, weights: Val) -> None:
    """Gives the decider's score plus `MOST_SCORE`, since a result below 0 is a fault."""
    total = context.f.const(0)
    for index, measure in enumerate(_measures(stepper, context, position)):
        total += measure * weights.at(8 * index).load()
    first = PositionRef(stepper.layout, position).decider.get().eq(0)
    score = first.select(total, total * -1).signed_shift(FINE)
    context.f.ret(within(score, MOST_SCORE) + MOST_SCORE)
