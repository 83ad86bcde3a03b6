"""Machine code for a random playout, which draws a move without listing them where it can."""

from __future__ import annotations

from ruleboard.dsl.passes.plan import clause_for, plan_action
from ruleboard.interpreter.native.codegen.context import (
    RANDOM,
    CallContext,
    random_below,
)
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Cell, Function, Val
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.layout import (
    CHANCE,
    DECIDER,
    OVER,
    PLAYER,
    QUEUED,
    SHAPE,
    STOP,
    DecisionShape,
)

_NO_MOVE = 1 << 62
_GUESSES = 6
"""How many candidates a playout draws and finds illegal before it tries them all."""
_INLINED_LINES = 5000


class PlayoutWriter:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.finder, self.flow = stepper, stepper.finder, stepper.flow
        self.writer, self.layout = stepper.writer, stepper.layout

    def choose(self) -> Function:
        """(position, decision, seed) draws a move from the full list of legal ones."""

        def write(context: CallContext, position: Val, at: Val, seed: Val) -> None:
            f, found = context.f, self.finder.legal(context, position, at)
            total, stop = found.total(), self.finder.may_stop(at).to(WORD)
            f.ret_if(total.eq(0), _NO_MOVE)
            if self._weighted:
                with f.when(at.at(PLAYER).load().eq(CHANCE)):
                    weigh, left = self.writer.module.functions["weight"], f.cell(stop)
                    with found.each() as (row, member):
                        left.add(context.call(weigh, position, row.move(member)))
                    left.set(random_below(Cell(seed), left.get()))
                    with found.each() as (row, member):
                        left.set(left.get() - context.call(weigh, position, row.move(member)))
                        f.ret_if(left.get() < 0, row.move(member))
                    f.ret(STOP)
            rank = random_below(Cell(seed), total + stop)
            f.ret_if(rank.eq(total), STOP)
            f.ret(found.move(rank))

        return self.writer.define("choose", [POINTER, POINTER, POINTER], write)

    @property
    def _weighted(self) -> bool:
        return self.layout.chancy and any(
            c.weight for a in self.layout.game.actions for c in a.choices
        )

    def _duties(self, shape: DecisionShape) -> tuple[int, ...]:
        rules = enumerate(self.writer.planner.duties)
        return tuple(n for n, rule in rules if any(clause_for(rule, a) for a, _ in shape.offers))

    def _guessable(self, shape: DecisionShape) -> bool:
        """Whether drawing candidates until one proves legal gives every move the same chance."""
        doubtful_stop = shape.mode == "may" and self.finder.needs_trial(shape)
        return not doubtful_stop and not any(map(self.finder.has_goal, self._duties(shape)))

    def playout(self, context: CallContext, position: Val, cap: Val, after: Val) -> None:
        """Writes the position after up to `cap` random moves, and gives how many were made."""
        f, layout, start = context.f, self.layout, self.stepper.begin(context, position, cap)
        # These are written first, so that their size can decide on inlining. That is what lets
        # LLVM keep the position in registers, but it makes a large game slow to compile.
        self.finder.maker.make(), self.flow.advance()
        lines = sum(len(function.lines) for function in self.writer.module.functions.values())
        inline = layout.plain and lines < _INLINED_LINES
        now, was = (PositionRef.fresh(f, layout, apart=inline) for _ in range(2))
        shapes = {n: shape for n, shape in enumerate(layout.shapes) if shape.mode != "can"}
        doubtful = any(map(self.finder.needs_trial, shapes.values()))
        if not (doubtful or layout.looks_back):
            was = now
        now.copy_from(start, queue=True)
        if was is not now:
            was.copy_from(start)
        seed, made, guesses = f.cell(context[RANDOM].get()), f.cell(0), f.cell(0)
        move, rows = f.cell(0), f.alloca(self.finder.room)
        decide, chosen, none, onward, ended = (f.label() for _ in range(5))
        f.place(decide)
        at = now.present_decision()
        hopeful = guesses.get() < _GUESSES if doubtful else f.const(1, BIT)
        if any(
            plan_action(self.layout.game, a).insists
            for shape in shapes.values()
            for a, _ in shape.offers
        ):
            # A `then must` that merged with an older decision would go unchecked.
            hopeful &= now.header(QUEUED).get() <= 1
        if self._weighted:
            hopeful &= at.at(PLAYER).load().ne(CHANCE)
        for number, shape in shapes.items():
            if not self._guessable(shape):
                continue
            with f.when(hopeful & at.at(SHAPE).load().eq(number)):
                found = self.finder.gather(context, now, shape, at, rows, inline)
                for duty in self._duties(shape):
                    found.narrow(duty)
                total = found.total()
                f.jump_if(total.eq(0), none)
                rank = random_below(seed, total + (shape.mode == "may"))
                move.set(STOP)
                f.jump_if(rank.eq(total) & (shape.mode == "may"), chosen)
                move.set(found.move(rank))
                f.jump(chosen)
        if hopeful.const is None or not all(map(self._guessable, shapes.values())):
            whole, copy, lent = (
                PositionRef.fresh(f, layout),
                f.alloca(layout.entry),
                f.cell(seed.get()),
            )
            whole.copy_from(now, queue=True)
            f.copy(copy, at, layout.entry)
            move.set(context.call(self.choose(), whole.arrays, copy, lent.address))
            seed.set(lent.get())
            f.jump_if(move.get().eq(_NO_MOVE), none)
        else:
            f.write(f"unreachable\n{f.label()}:")
        f.place(chosen)
        self._attempt(context, now, was, at, move.get(), guesses, decide, inline, doubtful)
        made.add(1)
        context.refill()
        with f.when(made.get() >= cap, rare=True):
            result, before = PositionRef(layout, after), PositionRef.fresh(f, layout)
            result.copy_from(now, queue=True)
            before.copy_from(was)
            context.call(self.stepper.settle(), after, before.arrays)
            f.jump(ended)
        f.jump(onward)
        f.place(none)
        stuck = context.call(self.flow.pass_over(), *now.pointers, *was.pointers, inline=inline)
        context.fault_if(stuck.ne(0))
        f.place(onward)
        guesses.set(0)
        context.call(self.flow.advance(), *now.pointers, *was.pointers, inline=inline)
        f.jump_if(now.header(OVER).get().eq(0), decide)
        now.header(DECIDER).set(CHANCE)
        PositionRef(layout, after).copy_from(now)
        f.place(ended)
        context[RANDOM].set(seed.get())
        f.ret(made.get())

    def _attempt(
        self,
        context: CallContext,
        now: PositionRef,
        was: PositionRef,
        at: Val,
        move: Val,
        guesses: Cell,
        again: str,
        inline: bool,
        doubtful: bool,
    ) -> None:
        """Makes a candidate move; if it proves illegal, takes it back and goes to `again`."""
        f, layout = context.f, self.layout
        if not doubtful:
            if was is not now:
                was.copy_from(now)
            self.finder.maker.take(context, now, was, at, move, inline)
            return
        # `was` must outlast an illegal guess, in case the decision is passed over.
        backup = PositionRef.fresh(f, layout, apart=inline) if layout.looks_back else was
        backup.copy_from(now)
        with f.when(~self.finder.maker.take(context, now, backup, at, move, inline), rare=True):
            now.copy_from(backup)
            if layout.queues:
                with f.when(now.header(QUEUED).get().ne(0)):
                    f.copy(now.decision(now.header(QUEUED).get() - 1), at, layout.entry)
            guesses.add(1)
            f.jump(again)
        if backup is not was:
            was.copy_from(backup)
