"""Machine code that steps through a game: the legal moves, their weights, and playing one."""

from __future__ import annotations

from ruleboard.interpreter.native.codegen import history
from ruleboard.interpreter.native.codegen.context import (
    CULPRIT,
    LAST_SOUND,
    OUTSIDE,
    PLAYING_OUT,
    CallContext,
)
from ruleboard.interpreter.native.codegen.finding import MoveFinder
from ruleboard.interpreter.native.codegen.flow import TurnFlow
from ruleboard.interpreter.native.codegen.ir import POINTER, WORD, Function, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.layout import CHANCE, PLAYER, STOP


class Stepper:
    def __init__(self, finder: MoveFinder) -> None:
        self.finder, self.flow = finder, TurnFlow(finder.writer)
        self.writer, self.layout = finder.writer, finder.layout

    def begin(self, context: CallContext, position: Val, cap: Val | int = 0) -> PositionRef:
        context[CULPRIT].set(position)
        context[PLAYING_OUT].set(cap)
        if self.layout.window:
            context[OUTSIDE].set(0)
            context[LAST_SOUND].set(0)
        context.mark_stack()
        context.refill()
        start = PositionRef(self.layout, position)
        history.attach(context, start)
        return start

    def list(self, context: CallContext, position: Val, moves: Val, room: Val) -> None:
        """Writes the legal moves of a game that is not over, and gives how many."""
        f, at = context.f, self.begin(context, position).present_decision()
        found, count = self.finder.legal(context, position, at), f.cell(0)
        context.fault_if((found.total() - 1).test("uge", room - 1))
        with found.each() as (row, member):
            moves.at(count.get() * 8).store(row.move(member))
            count.add(1)
        moves.at(count.get() * 8).store(STOP)
        f.ret(count.get() + self.writer.has_mode(at, "may").to(WORD))

    def weight(self, context: CallContext, position: Val, move: Val) -> None:
        f = context.f
        for index, action in enumerate(self.layout.game.actions):
            if weights := [choice.weight for choice in action.choices if choice.weight]:
                with f.when(self.writer.is_of(move, index)):
                    now = PositionRef(self.layout, position)
                    env = self.writer.env(context, now, mover=f.const(CHANCE))
                    env = self.writer.with_move(env, index, move)
                    product = f.const(1)
                    for weight in weights:
                        product *= env.evaluate(self.writer.simplify(weight)).packed(0)
                    f.ret(product)
        f.ret(1)

    def settle(self) -> Function:
        """(now, was) goes on to a decision that has a legal move, a stuck player, or the end."""

        def write(context: CallContext, position: Val, before: Val) -> None:
            f, now = context.f, PositionRef(self.layout, position)
            both = position, position, before, before
            with f.loop():
                context.call(self.flow.advance(), *both)
                now.decider.set(CHANCE)
                f.ret_if(now.over.get().ne(0))
                at = now.present_decision()
                now.decider.set(at.at(PLAYER).load())
                f.ret_if(context.call(self.finder.exists(), position, position, at).ne(0))
                f.ret_if(context.call(self.flow.pass_over(), *both).ne(0))

        return self.writer.define("settle", [POINTER, POINTER], write)

    def play(self, context: CallContext, position: Val, move: Val, after: Val) -> None:
        """Writes the position after a legal move."""
        was, now = self.begin(context, position), PositionRef(self.layout, after)
        now.copy_from(was, queue=True)
        history.attach(context, was, after)
        context.fault_if(~self.finder.maker.take(context, now, was, was.present_decision(), move))
        context.f.ret(context.call(self.settle(), after, position))
