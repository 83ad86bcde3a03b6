"""The functions of a compiled game that are called from outside: stepping, playouts and perft."""

from __future__ import annotations

from collections.abc import Callable

from ruleboard.dsl.core.game import SEAT
from ruleboard.interpreter.native.codegen import jobs
from ruleboard.interpreter.native.codegen.context import (
    CULPRIT,
    PLAYING_OUT,
    RANDOM,
    CallContext,
    random_below,
)
from ruleboard.interpreter.native.codegen.finding import Finder
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Cell, Function, Module, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.layout import (
    CHANCE,
    DECIDER,
    OVER,
    PLAYER,
    QUEUED,
    SHAPE,
    STOP,
    DecisionShape,
    MemoryLayout,
)

SIGNATURES = {
    "list": (POINTER, POINTER, POINTER, WORD),
    "weight": (POINTER, POINTER, WORD),
    "play": (POINTER, POINTER, WORD, POINTER),
    "playout": (POINTER, POINTER, WORD, POINTER),
    "playouts": (POINTER, POINTER),
    "perft": (POINTER, POINTER),
}
"""Each takes the context first, and gives `FAULT` or a number that is not negative."""
_NO_MOVE = 1 << 62
_GUESSES = 6
"""How many candidates a playout draws and finds illegal before it tries them all."""
_INLINED_LINES = 5000


class _Exporter(Finder):
    def export(self, name: str, body: Callable[..., object]) -> Function:
        f = self.module.function(name, WORD, SIGNATURES[name], "exported noinline")
        body(CallContext(f), *f.arguments[1:])
        return f

    def begin(self, context: CallContext, position: Val, cap: Val | int = 0) -> PositionRef:
        context[CULPRIT].set(position)
        context[PLAYING_OUT].set(cap)
        context.mark_stack()
        context.refill()
        return PositionRef(self.layout, position)

    def present(self, now: PositionRef) -> Val:
        """A copy of the decision that is to be taken."""
        f, queued = now.f, now.header(QUEUED).get()
        at = f.alloca(self.layout.entry)
        at.at(SHAPE).store(0)
        at.at(PLAYER).store(now.read(SEAT).packed(CHANCE))
        if self.layout.queues:
            with f.when(queued.ne(0)):
                for offset in range(0, self.layout.entry, 8):
                    at.at(offset).store(now.decision(queued - 1).at(offset).load())
        return at

    def list(self, context: CallContext, position: Val, moves: Val, room: Val) -> None:
        """Writes the legal moves of a game that is not over, and gives how many."""
        f, at = context.f, self.present(self.begin(context, position))
        found, count = self.legal(context, position, at), f.cell(0)
        context.fault_if((found.total() - 1).test("uge", room - 1))
        with found.each() as (row, member):
            moves.at(count.get() * 8).store(row.move(member))
            count.add(1)
        moves.at(count.get() * 8).store(STOP)
        f.ret(count.get() + self.may_stop(at).to(WORD))

    def weight(self, context: CallContext, position: Val, move: Val) -> None:
        f = context.f
        for index, action in enumerate(self.game.actions):
            if weights := [choice.weight for choice in action.choices if choice.weight]:
                with f.when(self.is_of(move, index)):
                    env = self.env(
                        context, PositionRef(self.layout, position), mover=f.const(CHANCE)
                    )
                    env = self.with_lets(self.with_choices(env, index, move), index)
                    product = f.const(1)
                    for weight in weights:
                        product *= env.evaluate(self.simplify(weight)).packed(0)
                    f.ret(product)
        f.ret(1)

    def settle(self) -> Function:
        """(now, was) goes on to a decision that has a legal move, a stuck player, or the end."""

        def write(context: CallContext, position: Val, before: Val) -> None:
            f, now = context.f, PositionRef(self.layout, position)
            with f.loop():
                context.call(self.advance(), position, position, before, before)
                now.header(DECIDER).set(CHANCE)
                f.ret_if(now.header(OVER).get().ne(0))
                at = self.present(now)
                now.header(DECIDER).set(at.at(PLAYER).load())
                f.ret_if(context.call(self.exists(), position, position, at).ne(0))
                f.ret_if(context.call(self.pass_over(), position, position, before, before).ne(0))

        return self.define("settle", [POINTER, POINTER], write)

    def play(self, context: CallContext, position: Val, move: Val, after: Val) -> None:
        """Writes the position after a legal move."""
        was, now = self.begin(context, position), PositionRef(self.layout, after)
        now.copy_from(was, queue=True)
        context.fault_if(~self.take(context, now, was, self.present(was), move))
        context.f.ret(context.call(self.settle(), after, position))

    def choose(self) -> Function:
        """(position, decision, seed) draws a move from the full list of legal ones."""

        def write(context: CallContext, position: Val, at: Val, seed: Val) -> None:
            f, found = context.f, self.legal(context, position, at)
            total, stop = found.total(), self.may_stop(at).to(WORD)
            f.ret_if(total.eq(0), _NO_MOVE)
            if self._weighted:
                with f.when(at.at(PLAYER).load().eq(CHANCE)):
                    weigh, left = self.module.functions["weight"], f.cell(stop)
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

        return self.define("choose", [POINTER, POINTER, POINTER], write)

    @property
    def _weighted(self) -> bool:
        return self.layout.chancy and any(c.weight for a in self.game.actions for c in a.choices)

    def _duties(self, shape: DecisionShape) -> tuple[int, ...]:
        rules = enumerate(self.planner.duties)
        return tuple(
            n for n, rule in rules if any(self.planner.clause(rule, a) for a, _ in shape.offers)
        )

    def _guessable(self, shape: DecisionShape) -> bool:
        """Whether drawing candidates until one proves legal gives every move the same chance."""
        doubtful_stop = shape.mode == "may" and self.needs_trial(shape)
        return not doubtful_stop and not any(map(self.has_goal, self._duties(shape)))

    def playout(self, context: CallContext, position: Val, cap: Val, after: Val) -> None:
        """Writes the position after up to `cap` random moves, and gives how many were made."""
        f, layout, start = context.f, self.layout, self.begin(context, position, cap)
        self.make(), self.advance()
        lines = sum(len(function.lines) for function in self.module.functions.values())
        inline = layout.plain and lines < _INLINED_LINES
        now, was = (PositionRef.fresh(f, layout, apart=inline) for _ in range(2))
        shapes = {n: shape for n, shape in enumerate(layout.shapes) if shape.mode != "can"}
        doubtful = any(map(self.needs_trial, shapes.values()))
        if not (doubtful or layout.looks_back):
            was = now
        now.copy_from(start, queue=True)
        if was is not now:
            was.copy_from(start)
        seed, made, guesses = f.cell(context[RANDOM].get()), f.cell(0), f.cell(0)
        move, rows = f.cell(0), f.alloca(self.room)
        decide, chosen, none, onward, ended = (f.label() for _ in range(5))
        f.place(decide)
        at = self.present(now)
        hopeful = guesses.get() < _GUESSES if doubtful else f.const(1, BIT)
        if any(self.planner.insists(a) for shape in shapes.values() for a, _ in shape.offers):
            # A `then must` that merged with an older decision would go unchecked.
            hopeful &= now.header(QUEUED).get() <= 1
        if self._weighted:
            hopeful &= at.at(PLAYER).load().ne(CHANCE)
        for number, shape in shapes.items():
            if not self._guessable(shape):
                continue
            with f.when(hopeful & at.at(SHAPE).load().eq(number)):
                found = self.gather(context, now, shape, at, rows, inline)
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
            context.call(self.settle(), after, before.arrays)
            f.jump(ended)
        f.jump(onward)
        f.place(none)
        stuck = context.call(self.pass_over(), *now.pointers, *was.pointers, inline=inline)
        context.fault_if(stuck.ne(0))
        f.place(onward)
        guesses.set(0)
        context.call(self.advance(), *now.pointers, *was.pointers, inline=inline)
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
            self.take(context, now, was, at, move, inline)
            return
        # `was` must outlast an illegal guess, in case the decision is passed over.
        backup = PositionRef.fresh(f, layout, apart=inline) if layout.looks_back else was
        backup.copy_from(now)
        with f.when(~self.take(context, now, backup, at, move, inline), rare=True):
            now.copy_from(backup)
            if layout.queues:
                with f.when(now.header(QUEUED).get().ne(0)):
                    f.copy(now.decision(now.header(QUEUED).get() - 1), at, layout.entry)
            guesses.add(1)
            f.jump(again)
        if backup is not was:
            was.copy_from(backup)


def write_game(module: Module, layout: MemoryLayout) -> None:
    try:
        _write_exports(_Exporter(module, layout), layout)
    except Declined as error:
        raise Declined(error.reason, error.span or layout.game.span) from None


def _write_exports(exporter: _Exporter, layout: MemoryLayout) -> None:
    names = ("list", "weight", "play", "playout")
    list_, _, play, playout = (exporter.export(name, getattr(exporter, name)) for name in names)
    exporter.export("playouts", lambda c, job: jobs.write_playouts(c, job, layout, playout))
    exporter.export("perft", lambda c, job: jobs.write_perft(c, job, layout, list_, play))
