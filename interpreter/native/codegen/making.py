"""Machine code that makes a move, by the plan of its action."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core.game import Form
from ruleboard.dsl.passes.plan import clause_for
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.effects import in_moment
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Function, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.codegen.values import Environment
from ruleboard.interpreter.native.codegen.writer import POSITION, GameWriter
from ruleboard.interpreter.native.layout import FIXED, NONE, PLAYER, SHAPE, STOP

REALLY, TRIAL, LOOK_AHEAD = range(3)
"""Why a move is made: to play it, to see whether it is legal, or to see where it would lead."""


class MoveMaker:
    """`exists` is the finder's: a move that queues a `then must` is legal only if that has one."""

    def __init__(self, writer: GameWriter, exists: Callable[[], Function]) -> None:
        self.writer, self.layout, self.exists = writer, writer.layout, exists

    def make(self) -> Function:
        """(now, was, mover, move, why) gives whether the move proved legal."""
        return self.writer.define("make", [POSITION, POSITION, WORD, WORD, WORD], self._make)

    def _make(self, context: CallContext, now: PositionRef, was: PositionRef, *given: Val) -> None:
        f, writer, (mover, move, why) = context.f, self.writer, given
        failed, offered, strayed = f.label(), self.layout.offered, f.cell(f.const(0, BIT))
        for index in offered:
            plan = writer.planner.plan(index)
            with f.when(f.const(1, BIT) if index == offered[-1] else writer.is_of(move, index)):
                env = writer.with_move(writer.env(context, now, was, mover), index, move)
                trusted = writer.planner.precondition(index) is not None
                with in_moment(env, strayed) as effects:
                    body = evolve(effects, failed=failed, trusted=trusted)
                    for step in plan.steps:
                        (body if step.strict else effects).run(writer.block(step.block))
                        if step.strict and not (trusted or plan.judged_afterwards):
                            f.ret_if(why.eq(TRIAL), 1)  # Nothing later can make the move illegal.
                for test in plan.invariants:
                    f.jump_if(~env.bit(self.writer.simplify(test.holds)), failed)
                if plan.insists:
                    self._check_musts(env, effects.moment.older, failed)
                context.fault_if(strayed.get() & why.eq(REALLY))
                f.ret(1)
        f.place(failed)
        f.ret(0)

    def _check_musts(self, env: Environment, older: Val, failed: str) -> None:
        now, f = env.now, env.now.f
        with f.count(now.queued.get(), older) as index:
            decision = now.decision(index)
            with f.when(self.writer.has_mode(decision, "must")):
                found = env.context.call(self.exists(), *now.detached().pointers, decision)
                f.jump_if(found.eq(0), failed)

    def decline(self) -> Function:
        """(now, was, the decision, why) makes the move `stop`."""
        return self.writer.define("decline", [POSITION, POSITION, POINTER, WORD], self._decline)

    def _decline(
        self, context: CallContext, now: PositionRef, was: PositionRef, decision: Val, why: Val
    ) -> None:
        f, layout, strayed = context.f, self.layout, context.f.cell(context.f.const(0, BIT))
        env = self.writer.env(context, now, was, decision.at(PLAYER).load())
        words = [decision.at(at).load() for at in range(FIXED, layout.entry, 8)]
        kind = decision.at(SHAPE).load()
        rules = [rule for rule in self.layout.game.rules if rule.form is Form.DECLINED]
        for number, shape in enumerate(layout.shapes):
            if shape.mode != "may" or not rules:
                continue
            with f.when(kind.eq(number)):
                envs, values = {}, iter(words)
                for action, fixed in shape.offers:
                    inner, offered = env, f.const(1, BIT)
                    for choice, known in zip(
                        layout.game.actions[action].choices, fixed, strict=True
                    ):
                        word = next(values) if known else f.const(NONE)
                        inner = inner.bind(choice.local.slot, Nullable.unpacked(word, NONE))
                        offered &= word.ne(NONE) | (not known)
                    envs[action] = self.writer.with_lets(inner, action), offered
                with in_moment(env, strayed) as effects:
                    for rule in rules:
                        for action, (inner, offered) in envs.items():
                            if clause := clause_for(rule, action):
                                with f.when(offered):
                                    step = e.If(clause.condition, clause.effects)
                                    evolve(effects, env=inner).run(self.writer.block((step,)))
        context.fault_if(strayed.get() & why.eq(REALLY))
        f.ret(1)

    def take(
        self,
        context: CallContext,
        now: PositionRef,
        was: PositionRef,
        decision: Val,
        move: Val,
        inline: bool = False,
        why: int = REALLY,
    ) -> Val:
        """Makes a move of a decision, which must lie outside `now`. Gives whether it was legal."""
        f, queued = context.f, now.queued
        opening = queued.get().eq(0) if self.layout.queues else f.const(1, BIT)
        now.counter.add(opening.to(WORD))
        queued.add(-1 if opening.const == 0 else opening.select(0, -1))
        now.moves_in_turn.add(1)
        legal, positions = f.cell(1), (*now.pointers, *was.pointers)
        stops = any(shape.mode == "may" for shape in self.layout.shapes)
        stopping = move.eq(STOP) if stops else f.const(0, BIT)
        if stops:
            with f.when(stopping):
                context.call(self.decline(), *positions, decision, why, inline=inline)
        with f.when(~stopping):
            mover = decision.at(PLAYER).load()
            legal.set(context.call(self.make(), *positions, mover, move, why, inline=inline))
        too_long = now.moves_in_turn.get() > limits.MOVES_IN_TURN
        if self.layout.queues or not self.layout.game.in_order:
            context.fault_if(too_long & legal.get().ne(0) & now.over.get().eq(0))
        return legal.get().ne(0)
