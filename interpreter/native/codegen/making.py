"""Machine code that makes a move and runs the program between moves."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate

from attrs import evolve

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import (
    PLAYING,
    SEAT,
    Begin,
    Clause,
    End,
    Form,
    Instruction,
    Jump,
    Open,
    Run,
)
from ruleboard.dsl.core.types import SetOf
from ruleboard.dsl.core.walk import walk
from ruleboard.interpreter.native.codegen.context import FAULT, CallContext
from ruleboard.interpreter.native.codegen.effects import EffectWriter, Moment
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Function, Val
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.codegen.values import Environment
from ruleboard.interpreter.native.codegen.writer import POSITION, Writer
from ruleboard.interpreter.native.layout import (
    CHANCE,
    COUNTER,
    FIXED,
    MOVES_IN_TURN,
    NONE,
    OVER,
    PLAYER,
    QUEUED,
    SHAPE,
    STILL_IN,
    STOP,
    TURN_COUNT,
    WINNERS,
)
from ruleboard.interpreter.native.simplify import replace


def _in_turn(before: int, step: Instruction) -> int:
    return isinstance(step, Begin) or (before and not isinstance(step, End))


class Maker(Writer):
    @abstractmethod
    def exists(self) -> Function:
        """(position, decision) gives whether there is a legal move."""

    @contextmanager
    def moment(self, env: Environment) -> Iterator[EffectWriter]:
        now, f = env.now, env.now.f
        moment = Moment(f.label(), now.header(QUEUED).get(), f.cell(f.const(0, BIT)))
        with f.scope():
            yield EffectWriter(env, moment)
        with f.when(moment.lost.get()):
            left = now.header(STILL_IN).get()
            with f.when((left & left - 1).eq(0)):
                now.header(WINNERS).set(left)
                now.header(OVER).set(1)
        f.place(moment.finished)

    def rules(self, writer: EffectWriter, clauses: Iterable[Clause]) -> None:
        writer.run(self.block(tuple(e.If(clause.condition, clause.effects) for clause in clauses)))

    def is_in(self, now: PositionRef, player: Val) -> Val:
        """Whether a player is still in. Chance always is."""
        if self.layout.all_in:
            return now.f.const(1, BIT)
        still_in = (now.header(STILL_IN).get() >> (player & 63) & 1).ne(0)
        return still_in | player.eq(CHANCE) if self.layout.chancy else still_in

    def make(self) -> Function:
        """(now, was, mover, move, only a trial) gives whether the move proved legal."""
        return self.define("make", [*POSITION, *POSITION, WORD, WORD, WORD], self._make)

    def _make(self, context: CallContext, *given: Val) -> None:
        f, layout, planner = context.f, self.layout, self.planner
        now, was, (mover, move, trial) = (
            PositionRef(layout, *given[:2]),
            PositionRef(layout, *given[2:4]),
            given[4:],
        )
        failed = f.label()
        offered = sorted({action for shape in layout.shapes for action, _ in shape.offers})
        for index in offered:
            action = self.game.actions[index]
            with f.when(f.const(1, BIT) if index == offered[-1] else self.is_of(move, index)):
                env = self.with_choices(self.env(context, now, was, mover), index, move)
                env, judges = (
                    self.with_lets(env, index),
                    list(planner.clauses(Form.ALWAYS, index)),
                )
                with self.moment(env) as writer:
                    writer.run(self.block(action.opening))
                    self.rules(writer, planner.clauses(Form.BEFORE, index))
                    trusted = planner.precondition(index) is not None
                    evolve(writer, failed=failed, trusted=trusted).run(self.block(action.body))
                    if not (trusted or judges or planner.insists(index)):
                        f.ret_if(trial.ne(0), 1)
                    self.rules(writer, planner.clauses(Form.AFTER, index))
                    writer.run(self.block(action.closing))
                for clause in judges:
                    f.jump_if(~env.bit(self.simplify(clause.condition)), failed)
                if planner.insists(index):
                    self._check_musts(env, writer.moment.older, failed)
                f.ret(1)
        f.place(failed)
        f.ret(0)

    def _check_musts(self, env: Environment, older: Val, failed: str) -> None:
        now, f = env.now, env.now.f
        musts = [n for n, shape in enumerate(self.layout.shapes) if shape.mode == "must"]
        with f.count(now.header(QUEUED).get(), older) as index:
            decision, insisted = now.decision(index), f.const(0, BIT)
            for shape in musts:
                insisted |= decision.at(SHAPE).load().eq(shape)
            with f.when(insisted):
                found = env.context.call(self.exists(), *now.detached().pointers, decision)
                f.jump_if(found.eq(0), failed)

    def decline(self) -> Function:
        """(now, was, the decision) makes the move `stop`."""
        return self.define("decline", [*POSITION, *POSITION, POINTER], self._decline)

    def _decline(self, context: CallContext, *given: Val) -> None:
        f, layout, decision = context.f, self.layout, given[4]
        now, was = PositionRef(layout, *given[:2]), PositionRef(layout, *given[2:4])
        env = self.env(context, now, was, decision.at(PLAYER).load())
        words = [decision.at(at).load() for at in range(FIXED, layout.entry, 8)]
        kind = decision.at(SHAPE).load()
        rules = [rule for rule in self.game.rules if rule.form is Form.DECLINED]
        for number, shape in enumerate(layout.shapes):
            if shape.mode != "may" or not rules:
                continue
            with f.when(kind.eq(number)):
                envs, values = {}, iter(words)
                for action, fixed in shape.offers:
                    inner, offered = env, f.const(1, BIT)
                    for choice, known in zip(self.game.actions[action].choices, fixed, strict=True):
                        word = next(values) if known else f.const(NONE)
                        inner = inner.bind(choice.local.slot, Nullable.unpacked(word, NONE))
                        offered &= word.ne(NONE) | (not known)
                    envs[action] = self.with_lets(inner, action), offered
                with self.moment(env) as writer:
                    for rule in rules:
                        for action, (inner, offered) in envs.items():
                            if clause := self.planner.clause(rule, action):
                                with f.when(offered):
                                    self.rules(writer.within(inner), [clause])
        f.ret(1)

    def take(
        self,
        context: CallContext,
        now: PositionRef,
        was: PositionRef,
        decision: Val,
        move: Val,
        inline: bool = False,
    ) -> Val:
        """Makes a move of a decision, which must lie outside `now`. Gives whether it was legal."""
        f, queued = context.f, now.header(QUEUED)
        opening = queued.get().eq(0) if self.layout.queues else f.const(1, BIT)
        now.header(COUNTER).add(opening.to(WORD))
        queued.add(-1 if opening.const == 0 else opening.select(0, -1))
        now.header(MOVES_IN_TURN).add(1)
        legal, positions = f.cell(1), (*now.pointers, *was.pointers)
        stops = any(shape.mode == "may" for shape in self.layout.shapes)
        stopping = move.eq(STOP) if stops else f.const(0, BIT)
        if stops:
            with f.when(stopping):
                context.call(self.decline(), *positions, decision, inline=inline)
        with f.when(~stopping):
            mover = decision.at(PLAYER).load()
            legal.set(context.call(self.make(), *positions, mover, move, 0, inline=inline))
        too_long = now.header(MOVES_IN_TURN).get() > limits.MOVES_IN_TURN
        if self.layout.queues or not self.game.in_order:
            context.fault_if(too_long & legal.get().ne(0) & now.header(OVER).get().eq(0))
        return legal.get().ne(0)

    def pass_over(self) -> Function:
        """(now, was) leaves the present decision, which has no legal move. If no rule says what
        happens then, it stays there and gives 1."""
        return self.define("pass_over", [*POSITION, *POSITION], self._pass_over)

    def _pass_over(self, context: CallContext, *given: Val) -> None:
        f, now, was = (
            context.f,
            PositionRef(self.layout, *given[:2]),
            PositionRef(self.layout, *given[2:]),
        )
        context.spend()
        with f.when(now.header(QUEUED).get().ne(0) & self.layout.queues):
            now.header(QUEUED).add(-1)
            f.ret()
        env, ruled = self.env(context, now, was), f.cell(f.const(0, BIT))
        with self.moment(env) as writer:
            for clause in self.planner.clauses(Form.STUCK, None):
                with f.when(env.bit(self.simplify(clause.condition))):
                    ruled.set(1)
                    writer.run(self.block(clause.effects))
        now.header(COUNTER).add(ruled.get().to(WORD))
        f.ret((~ruled.get()).to(WORD))

    def advance(self) -> Function:
        """(now, was) runs the program up to a decision for someone who is in, or to the end."""
        return self.define("advance", [*POSITION, *POSITION], self._advance)

    def _advance(self, context: CallContext, *given: Val) -> None:
        f, now, was = (
            context.f,
            PositionRef(self.layout, *given[:2]),
            PositionRef(self.layout, *given[2:]),
        )
        program, env = self.game.program, self.env(context, now, was)
        labels = [f.label() for _ in range(len(program) + 1)]
        counter, queued = now.header(COUNTER), now.header(QUEUED)
        again, ended, resumes = f.label(), f.label(), {0} if self.game.setup else set()
        f.jump(again)
        for index, step in enumerate(program):
            f.place(labels[index])
            env.forget()
            if isinstance(step, Jump):
                if step.target <= index and not self.game.in_order:
                    context.spend()
                stays = env.bit(self.simplify(step.unless)) if step.unless else f.const(0, BIT)
                f.jump_if(~stays, labels[step.target])
            elif isinstance(step, Open):
                resumes.add(index + 1)
                counter.set(index)
                f.ret_if(self.is_in(now, now.read(SEAT).packed(CHANCE)))
                context.spend()
            else:
                queues = self._step(env, step)
                counter.set(index + 1)
                f.jump_if(now.header(OVER).get().ne(0), ended)
                if queues:
                    resumes.add(index + 1)
                    f.jump_if(queued.get().ne(0), again)
        f.place(labels[-1])
        f.ret(FAULT)
        f.place(again)
        f.jump_if(now.header(OVER).get().ne(0), ended)
        if self.layout.queues:
            with f.when(queued.get().ne(0)):
                f.ret_if(self.is_in(now, now.decision(queued.get() - 1).at(PLAYER).load()))
                queued.add(-1)
                f.jump(again)
        *others, last = sorted(resumes, reverse=True) or [len(program)]
        for index in others:
            f.jump_if(counter.get().eq(index), labels[index])
        f.jump(labels[last])
        f.place(ended)
        in_turn = accumulate(program, _in_turn, initial=0)
        uncounted = f.table(list(in_turn), 1).at(counter.get()).load("i8").ne(0)
        now.header(TURN_COUNT).add((uncounted & now.header(MOVES_IN_TURN).get().ne(0)).to(WORD))
        for offset in (MOVES_IN_TURN, QUEUED, COUNTER):
            now.header(offset).set(0)
        f.ret()

    def _with_known(self, effects: e.Block) -> e.Block:
        """Lets passing the turn on be a table: between moves the seat is the mover, and in a game
        of two everyone is in."""
        if any(isinstance(node, e.Lose | x.Was) for node in walk(*effects)):
            return effects
        players = self.game.players
        known: dict[x.Expr, x.Expr] = {x.Read(players, SEAT): x.Mover(players)}
        if self.layout.all_in:
            known[x.Read(SetOf(players), PLAYING)] = x.Const(
                SetOf(players), 2 ** len(players.labels) - 1
            )
        for old, new in known.items():
            effects = tuple(replace(effect, old, new) for effect in effects)
        return effects

    def _step(self, env: Environment, step: Run | Begin | End) -> bool:
        """Writes one instruction, and says whether it can queue a decision."""
        now, f, moves = env.now, env.now.f, env.now.header(MOVES_IN_TURN)
        if isinstance(step, Run):
            effects = self._with_known(step.effects)
        else:
            form = Form.BEFORE_TURN if isinstance(step, Begin) else Form.AFTER_TURN
            rules = (e.If(c.condition, c.effects) for c in self.planner.clauses(form, None))
            effects = (*step.memory, *rules)
        runs = f.const(1, BIT)
        if isinstance(step, End):
            runs = moves.get().ne(0) | self.is_in(now, now.read(SEAT).packed(CHANCE))
        with f.when(runs), self.moment(env) as writer:
            if not isinstance(step, Run):
                moves.set(0)
            if isinstance(step, End):
                now.header(TURN_COUNT).add(1)
                env.context.fault_if(now.header(TURN_COUNT).get() > limits.TURNS)
            writer.run(self.block(effects))
        return any(isinstance(node, e.Then) for node in walk(*effects))
