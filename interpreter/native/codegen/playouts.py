"""Machine code for a random playout, which draws a move without listing them where it can."""

from __future__ import annotations

from ruleboard.dsl.passes.plan import clause_for
from ruleboard.interpreter.native.codegen import history
from ruleboard.interpreter.native.codegen.context import (
    DRAWN,
    LAST_SOUND,
    MADE,
    RANDOM,
    RETRACING,
    CallContext,
    random_below,
)
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Function, Lvalue, Val
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.layout import CHANCE, PLAYER, SHAPE, STOP, DecisionShape

_NO_MOVE = 1 << 62
_GUESSES = 6
"""How many candidates a playout draws and finds illegal before it tries them all."""
_INLINED_LINES = 5000
_HISTORY_LINES = 1000
"""Allowed on top of that, so that a rule about repetition does not cost a game its inlining."""


class PlayoutWriter:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.finder, self.flow = stepper, stepper.finder, stepper.flow
        self.writer, self.layout = stepper.writer, stepper.layout
        weights = (c.weight for action in self.layout.game.actions for c in action.choices)
        self._weighted = self.layout.chancy and any(weights)

    def choose(self) -> Function:
        """(position, decision, seed) draws a move from the full list of legal ones."""

        def write(context: CallContext, position: Val, at: Val, seed: Val) -> None:
            f, found = context.f, self.finder.legal(context, position, at)
            total, stop = found.total(), self.writer.has_mode(at, "may").to(WORD)
            f.ret_if(total.eq(0), _NO_MOVE)
            if self._weighted:
                with f.when(at.at(PLAYER).load().eq(CHANCE)):
                    weigh, left = self.writer.module.functions["weight"], f.cell(stop)
                    with found.each() as (row, member):
                        left.add(context.call(weigh, position, row.move(member)))
                    left.set(random_below(Lvalue(seed), left.get()))
                    with found.each() as (row, member):
                        left.set(left.get() - context.call(weigh, position, row.move(member)))
                        f.ret_if(left.get() < 0, row.move(member))
                    f.ret(STOP)
            rank = random_below(Lvalue(seed), total + stop)
            f.ret_if(rank.eq(total), STOP)
            f.ret(found.move(rank))

        return self.writer.define("choose", [POINTER, POINTER, POINTER], write)

    def _duties(self, shape: DecisionShape) -> tuple[int, ...]:
        rules = enumerate(self.writer.planner.duties)
        return tuple(n for n, rule in rules if any(clause_for(rule, a) for a, _ in shape.offers))

    def _guessable(self, shape: DecisionShape) -> bool:
        """Whether drawing candidates until one proves legal gives every move the same chance."""
        return not (shape.mode == "may" and self.finder.needs_trial(shape))

    def playout(self, context: CallContext, position: Val, cap: Val, after: Val) -> None:
        """Writes the position after up to `cap` random moves, and gives how many were made."""
        f, layout, start = context.f, self.layout, self.stepper.begin(context, position, cap)
        # These are written first, so that their size can decide on inlining. That is what lets
        # LLVM keep the position in registers, but it makes a large game slow to compile.
        self.finder.maker.make(), self.flow.advance()
        lines = sum(len(function.lines) for function in self.writer.module.functions.values())
        inline = layout.plain and lines < _INLINED_LINES + _HISTORY_LINES * layout.remembers
        now, was = (PositionRef.fresh(f, layout, apart=inline) for _ in range(2))
        shapes = {n: shape for n, shape in enumerate(layout.shapes) if shape.mode != "can"}
        doubtful = any(map(self.finder.needs_trial, shapes.values()))
        if not (doubtful or layout.looks_back):
            was = now
        now.copy_from(start, queue=True)
        history.attach(context, start, after)
        if was is not now:
            was.copy_from(start)
        seed, made, guesses = f.cell(context[RANDOM].get()), f.cell(0), f.cell(0)
        move, rows = f.cell(0), f.alloca(self.finder.room)
        decide, listing, chosen, none, onward, ended = (f.label() for _ in range(6))
        f.place(decide)
        at = now.present_decision()
        hopeful = guesses.get() < _GUESSES if doubtful else f.const(1, BIT)
        offered = (action for shape in shapes.values() for action, _ in shape.offers)
        if any(self.writer.planner.plan(action).insists for action in offered):
            # A `then must` that merged with an older decision would go unchecked.
            hopeful &= now.queued.get() <= 1
        if self._weighted:
            hopeful &= at.at(PLAYER).load().ne(CHANCE)
        for number, shape in shapes.items():
            if not self._guessable(shape):
                continue
            with f.when(hopeful & at.at(SHAPE).load().eq(number)):
                found = self.finder.gather(context, now, shape, at, rows, inline)
                for duty in self._duties(shape):
                    if self.finder.has_goal(duty):
                        # A goal only chooses among the moves that meet its duty.
                        f.jump_if(found.meeting(duty) > 1, listing)
                    found.narrow(duty)
                total = found.total()
                f.jump_if(total.eq(0), none)
                rank = random_below(seed, total + (shape.mode == "may"))
                move.set(STOP)
                f.jump_if(rank.eq(total) & (shape.mode == "may"), chosen)
                move.set(found.move(rank))
                f.jump(chosen)
        goals = any(map(self.finder.has_goal, range(len(self.writer.planner.duties))))
        if goals or hopeful.const is None or not all(map(self._guessable, shapes.values())):
            f.place(listing)
            whole, copy = PositionRef.fresh(f, layout), f.alloca(layout.entry)
            lent = f.cell(seed.get())
            whole.copy_from(now, queue=True)
            f.copy(copy, at, layout.entry)
            move.set(context.call(self.choose(), whole.arrays, copy, lent.address))
            seed.set(lent.get())
            f.jump_if(move.get().eq(_NO_MOVE), none)
        else:
            f.write(f"unreachable\n{f.label()}:")
        f.place(chosen)
        # `was` must outlast an illegal guess, in case the decision is passed over.
        keeps = doubtful and layout.looks_back
        backup = PositionRef.fresh(f, layout, apart=inline) if keeps else was
        candidate = move.get()
        if layout.window:
            PositionRef(layout, after).copy_from(now, queue=True)
            for offset, word in ((LAST_SOUND, after), (DRAWN, candidate), (MADE, made.get())):
                context[offset].set(word)
        if backup is not now:
            backup.copy_from(now)
        legal = self.finder.maker.take(context, now, backup, at, candidate, inline)
        if doubtful:
            with f.when(~legal, rare=True):
                _take_back(now, backup, at)
                guesses.add(1)
                f.jump(decide)
        if keeps:
            was.copy_from(backup)
        made.add(1)
        context.refill()
        with f.when(made.get() >= cap, rare=True):
            result, before = PositionRef(layout, after), PositionRef.fresh(f, layout)
            if layout.window:
                context.hand_back_if(context[RETRACING].get().ne(0))
            # On a window, `after` has to stay sound until nothing more can go wrong.
            settled = PositionRef.fresh(f, layout) if layout.window else result
            settled.copy_from(now, queue=True)
            before.copy_from(was)
            context.call(self.stepper.settle(), settled.arrays, before.arrays)
            if layout.window:
                result.copy_from(settled, queue=True)
            f.jump(ended)
        f.jump(onward)
        f.place(none)
        stuck = context.call(self.flow.pass_over(), *now.pointers, *was.pointers, inline=inline)
        context.fault_if(stuck.ne(0))
        f.place(onward)
        guesses.set(0)
        context.call(self.flow.advance(), *now.pointers, *was.pointers, inline=inline)
        f.jump_if(now.over.get().eq(0), decide)
        now.decider.set(CHANCE)
        PositionRef(layout, after).copy_from(now)
        f.place(ended)
        context[RANDOM].set(seed.get())
        f.ret(made.get())


def _take_back(now: PositionRef, backup: PositionRef, decision: Val) -> None:
    now.copy_from(backup)
    if now.layout.queues:
        with now.f.when(now.queued.get().ne(0)):
            now.f.copy(now.decision(now.queued.get() - 1), decision, now.layout.entry)
