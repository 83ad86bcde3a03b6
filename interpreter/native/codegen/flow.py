"""Machine code for the program that runs between moves. It shares nothing with the engine's
turn flow, so that each checks the other."""

from __future__ import annotations

from itertools import accumulate

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, Begin, End, Form, Instruction, Jump, Open, Run
from ruleboard.dsl.core.truth import NO
from ruleboard.dsl.core.types import SetOf
from ruleboard.dsl.core.walk import replace, walk
from ruleboard.dsl.passes.plan import rule_steps
from ruleboard.interpreter.native.codegen.context import FAULT, CallContext
from ruleboard.interpreter.native.codegen.effects import in_moment
from ruleboard.interpreter.native.codegen.ir import BIT, WORD, Function
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.values import Environment
from ruleboard.interpreter.native.codegen.writer import POSITION, GameWriter
from ruleboard.interpreter.native.layout import CHANCE, PLAYER


def _in_turn(before: int, step: Instruction) -> int:
    return isinstance(step, Begin) or (before and not isinstance(step, End))


class TurnFlow:
    def __init__(self, writer: GameWriter) -> None:
        self.writer, self.layout = writer, writer.layout

    def pass_over(self) -> Function:
        """(now, was) leaves the present decision, which has no legal move. If no rule says what
        happens then, it stays there and gives 1."""
        return self.writer.define("pass_over", [POSITION, POSITION], self._pass_over)

    def _pass_over(self, context: CallContext, now: PositionRef, was: PositionRef) -> None:
        f = context.f
        context.spend()
        with f.when(now.queued.get().ne(0) & self.layout.queues):
            now.queued.add(-1)
            f.ret()
        env, ruled = self.writer.env(context, now, was), f.cell(f.const(0, BIT))
        with in_moment(env) as effects:
            for step in rule_steps(self.layout.game, Form.STUCK):
                with f.when(env.bit(self.writer.simplify(step.condition))):
                    ruled.set(1)
                    effects.run(self.writer.block(step.effects))
        now.counter.add(ruled.get().to(WORD))
        f.ret((~ruled.get()).to(WORD))

    def advance(self) -> Function:
        """(now, was) runs the program up to a decision for someone who is in, or to the end."""
        return self.writer.define("advance", [POSITION, POSITION], self._advance)

    def _advance(self, context: CallContext, now: PositionRef, was: PositionRef) -> None:
        f = context.f
        program, env = self.layout.game.program, self.writer.env(context, now, was)
        labels = [f.label() for _ in range(len(program) + 1)]
        counter, queued = now.counter, now.queued
        again, ended, resumes = f.label(), f.label(), {0} if self.layout.game.setup else set()
        f.jump(again)
        for index, step in enumerate(program):
            f.place(labels[index])
            env.forget()
            if isinstance(step, Jump):
                if step.target <= index and not self.layout.game.in_order:
                    context.spend()
                stays = env.bit(self.writer.simplify(step.unless or NO))
                f.jump_if(~stays, labels[step.target])
            elif isinstance(step, Open):
                resumes.add(index + 1)
                counter.set(index)
                f.ret_if(now.is_in(now.read(SEAT).packed(CHANCE)))
                context.spend()
            else:
                queues = self._step(env, step)
                counter.set(index + 1)
                f.jump_if(now.over.get().ne(0), ended)
                if queues:
                    resumes.add(index + 1)
                    f.jump_if(queued.get().ne(0), again)
        f.place(labels[-1])
        f.ret(FAULT)
        f.place(again)
        f.jump_if(now.over.get().ne(0), ended)
        if self.layout.queues:
            with f.when(queued.get().ne(0)):
                f.ret_if(now.is_in(now.decision(queued.get() - 1).at(PLAYER).load()))
                queued.add(-1)
                f.jump(again)
        *others, last = sorted(resumes, reverse=True) or [len(program)]
        for index in others:
            f.jump_if(counter.get().eq(index), labels[index])
        f.jump(labels[last])
        f.place(ended)
        in_turn = accumulate(program, _in_turn, initial=0)
        uncounted = f.table(list(in_turn), 1).at(counter.get()).load("i8").ne(0)
        now.turn_count.add((uncounted & now.moves_in_turn.get().ne(0)).to(WORD))
        for cell in (now.moves_in_turn, now.queued, now.counter):
            cell.set(0)
        f.ret()

    def _with_known(self, effects: e.Block) -> e.Block:
        """Lets passing the turn on be a table: between moves the seat is the mover, and in a game
        of two everyone is in."""
        if any(isinstance(node, e.Lose | x.Was) for node in walk(*effects)):
            return effects
        players = self.layout.game.players
        known: dict[x.Expr, x.Expr] = {x.Read(players, SEAT): x.Mover(players)}
        if self.layout.all_in:
            everyone = x.Const(SetOf(players), 2 ** len(players.labels) - 1)
            known[x.Read(SetOf(players), PLAYING)] = everyone
        for old, new in known.items():
            effects = tuple(replace(effect, old, new) for effect in effects)
        return effects

    def _step(self, env: Environment, step: Run | Begin | End) -> bool:
        """Writes one instruction, and says whether it can queue a decision."""
        now, f, moves = env.now, env.now.f, env.now.moves_in_turn
        if isinstance(step, Run):
            effects = self._with_known(step.effects)
        else:
            form = Form.BEFORE_TURN if isinstance(step, Begin) else Form.AFTER_TURN
            rules = (effect for rule in rule_steps(self.layout.game, form) for effect in rule.block)
            effects = (*step.memory, *rules)
        runs = f.const(1, BIT)
        if isinstance(step, End):
            runs = moves.get().ne(0) | now.is_in(now.read(SEAT).packed(CHANCE))
        with f.when(runs), in_moment(env) as moment:
            if not isinstance(step, Run):
                moves.set(0)
            if isinstance(step, End):
                now.turn_count.add(1)
                env.context.fault_if(now.turn_count.get() > limits.TURNS)
            moment.run(self.writer.block(effects))
        return any(isinstance(node, e.Then) for node in walk(*effects))
