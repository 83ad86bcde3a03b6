"""Machine code that finds the legal moves of a decision.

The planner's sets give the *candidates*. Those that it cannot vouch for are then tried on a copy of
the position, and last each duty (a `must` rule) drops the moves that do not meet it, if any does.
"""

from __future__ import annotations

from contextlib import ExitStack
from functools import cached_property, partial
from itertools import compress, count, islice

from attrs import evolve

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import members
from ruleboard.dsl.passes.origins import sources
from ruleboard.dsl.passes.plan import clause_for
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.candidates import (
    Candidates,
    MoveRow,
    RowFormat,
    SteadyRow,
    merged,
)
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Function, Module, Val, words
from ruleboard.interpreter.native.codegen.making import LOOK_AHEAD, TRIAL, MoveMaker
from ruleboard.interpreter.native.codegen.queue import decision
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.codegen.values import Environment
from ruleboard.interpreter.native.codegen.writer import POSITION, GameWriter
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.layout import (
    FIXED,
    NONE,
    PLAYER,
    SHAPE,
    STOP,
    DecisionShape,
    MemoryLayout,
    Pattern,
)
from ruleboard.interpreter.native.planning.groups import Group

_MOST_BYTES = 1 << 20


class MoveFinder:
    """Finding, making and evaluating call one another, as `can` and `then must` do in the rules,
    so the finder builds the other two parts and hands each the one method that it needs."""

    def __init__(self, module: Module, layout: MemoryLayout) -> None:
        self.layout, self.writer = layout, GameWriter(module, layout, self.can)
        self.planner, self.maker = self.writer.planner, MoveMaker(self.writer, self.exists)

    def groups(self, shape: DecisionShape) -> list[Group]:
        return [group for offer in shape.offers for group in self.planner.groups(offer)]

    @cached_property
    def form(self) -> RowFormat:
        types = {group.members.type for shape in self.layout.shapes for group in self.groups(shape)}
        widest = max(map(self.layout.words, types), default=1)
        most = max((self.layout.facts.universe(type_).bit_length() for type_ in types), default=1)
        return RowFormat(words(widest), len(self.planner.duties), most)

    @cached_property
    def room(self) -> int:
        """The bytes that the rows of any decision fit in."""
        rows = max(sum(map(self.planner.rounds, self.groups(s))) for s in self.layout.shapes)
        if rows * self.form.size > _MOST_BYTES:
            widest = max(self.layout.game.actions, key=lambda action: len(action.choices))
            raise Declined("an action can have too many moves", widest.span)
        return max(1, rows) * self.form.size

    def needs_trial(self, shape: DecisionShape) -> bool:
        return any(self.planner.needs_trial(action) for action, _ in shape.offers)

    def has_goal(self, duty: int) -> bool:
        return any(clause.goal for clause in self.planner.duties[duty].clauses)

    def fill(self, offer: Pattern) -> Function:
        """(position, mover, rows, hasty, fixed values...) writes an offer's rows, and gives how
        many. If it is hasty, it may stop at the first that has a member."""
        action, fixed = offer
        name = f"fill{action}_{sum(known << n for n, known in enumerate(fixed))}"
        types = [POSITION, WORD, POINTER, WORD, *[WORD] * sum(fixed)]
        return self.writer.define(name, types, partial(self._fill, offer))

    def _fill(self, offer: Pattern, context: CallContext, now: PositionRef, *given: Val) -> None:
        (action, fixed), f, (mover, address, hasty, *values) = offer, context.f, given
        env = self.writer.env(context, now, mover=mover)
        choices = compress(self.layout.game.actions[action].choices, fixed)
        valid = f.const(1, BIT)
        for choice, value in zip(choices, values, strict=True):
            span = self.layout.facts.span(choice.local.type)
            fits = value.within(max(0, span.start), span.stop - 1)
            valid &= fits
            env = env.bind(choice.local.slot, Nullable.sure(fits.select(value, max(0, span.start))))
        rows, length = Candidates(address, self.form, f.const(0)), f.cell(0)
        for group in self.planner.groups(offer):
            with context.working_on(action + 1), ExitStack() as loops:
                inner = env
                for local, source in group.loops:
                    loop = inner.each(local, inner.set(source), group.members)
                    inner, _ = loops.enter_context(loop)
                base, stride, row = f.const(action + 1), 0, rows.row(length.get())
                for part, (start, _) in zip(group.values, self.layout.fields[action], strict=True):
                    base += (part if isinstance(part, int) else inner.evaluate(part).value) << start
                    stride += isinstance(part, int) << start
                row.base.set(base)
                row.stride.set(stride)
                row.members.set(
                    valid.select(bitsets.resize(inner.set(group.members), self.form.set), 0)
                )
                for cell, duty in zip(row.duties, group.duties, strict=True):
                    cell.set(bitsets.resize(inner.set(duty), self.form.set))
                length.add(1)
                if group.loops:
                    with f.when(hasty.ne(0)):
                        f.ret_if(bitsets.some(row.members.get()), length.get())
        f.ret(length.get())

    def gather(
        self,
        context: CallContext,
        now: PositionRef,
        shape: DecisionShape,
        at: Val,
        rows: Val,
        inline: bool = False,
        only: Pattern | None = None,
        hasty: Val | int = 0,
    ) -> Candidates:
        """The candidates of the decision `at`, which has this shape; or of one offer of it. Those
        that are found `inline` can be counted and drawn from, but not gone through."""
        f, size, places = context.f, self.form.size, count(FIXED, 8)
        length, steady = f.const(0), list[SteadyRow]()
        for offer in shape.offers:
            values = [at.at(place).load() for place in islice(places, sum(offer[1]))]
            if only not in (None, offer) or not (groups := self.planner.groups(offer)):
                continue
            known = self._steady(offer) if inline and len(self.groups(shape)) > 1 else []
            address = f.alloca(len(known) * size) if known else rows.at(length * size)
            given = at.at(PLAYER).load(), address, hasty, *values
            added = context.call(self.fill(offer), *now.pointers, *given, inline=inline)
            for n, moves in enumerate(known):
                steady.append(SteadyRow(MoveRow(address.at(n * size), self.form), moves))
            if not known:
                length += added if self._loops(offer) else len(groups)
        return Candidates(rows, self.form, length, merged(steady))

    def _steady(self, offer: Pattern) -> list[dict[int, int]]:
        """For each of an offer's rows, the move for each member, if all are known before play."""
        found = []
        for group in self.planner.groups(offer):
            base, stride = offer[0] + 1, 0
            for part, (start, _) in zip(group.values, self.layout.fields[offer[0]], strict=True):
                if not isinstance(part, int | x.Const):
                    return []
                base += (part if isinstance(part, int) else part.value or 0) << start
                stride += isinstance(part, int) << start
            possible = members(self.planner.narrower.limit(group.members))
            found.append({member: base + member * stride for member in possible})
        return found

    def _loops(self, offer: Pattern) -> bool:
        return any(group.loops for group in self.planner.groups(offer))

    def _gather_any(self, context: CallContext, now: PositionRef, at: Val, rows: Val) -> Candidates:
        def write(context: CallContext, now: PositionRef, at: Val, rows: Val) -> None:
            f = context.f
            context.check_stack()
            for number, shape in enumerate(self.layout.shapes):
                with f.when(at.at(SHAPE).load().eq(number)):
                    f.ret(self.gather(context, now, shape, at, rows).length)

        gather = self.writer.define("gather", [POSITION, POINTER, POINTER], write)
        return Candidates(rows, self.form, context.call(gather, *now.pointers, at, rows))

    @cached_property
    def _tried(self) -> list[int]:
        return [action for action in self.layout.offered if self.planner.needs_trial(action)]

    def _passes(self, context: CallContext, now: PositionRef, at: Val, move: Val) -> Val:
        """Whether a candidate is legal, duties aside."""

        def write(context: CallContext, now: PositionRef, mover: Val, move: Val) -> None:
            f = context.f
            doubtful = f.const(0, BIT)
            for action in self._tried:
                doubtful |= self.writer.is_of(move, action)
            f.ret_if(~doubtful, 1)
            context.spend()
            after = PositionRef.fresh(f, self.layout)
            after.copy_from(now)
            after.queued.set(0)
            # Once it is inlined, LLVM drops every effect that the verdict does not depend on.
            given = *after.pointers, *now.pointers, mover, move, TRIAL
            f.ret(context.call(self.maker.make(), *given, inline=self.layout.plain))

        if not self._tried:
            return context.f.const(1, BIT)
        trial = self.writer.define("trial", [POSITION, WORD, WORD], write)
        return context.call(trial, *now.pointers, at.at(PLAYER).load(), move).ne(0)

    def exists(self) -> Function:
        """(position, decision) gives whether it has a legal move. The first row of the first offer
        usually settles that, so the rest are made only when it does not."""

        def look(
            context: CallContext,
            now: PositionRef,
            shape: DecisionShape,
            at: Val,
            rows: Val,
            offer: Pattern,
        ) -> None:
            sweeps = 2 if self._loops(offer) and self.planner.needs_trial(offer[0]) else 1
            with context.f.count(sweeps) as sweep:
                found = self.gather(context, now, shape, at, rows, only=offer, hasty=sweep ^ 1)
                with found.each() as (row, member):
                    context.f.ret_if(self._passes(context, now, at, row.move(member)), 1)

        def write(context: CallContext, now: PositionRef, at: Val) -> None:
            f = context.f
            rows = f.alloca(self.room)
            context.check_stack()
            for number, shape in enumerate(self.layout.shapes):
                with f.when(at.at(SHAPE).load().eq(number)):
                    for offer in shape.offers:
                        look(context, now, shape, at, rows, offer)
            f.ret(0)

        return self.writer.define("exists", [POSITION, POINTER], write)

    def can(self, env: Environment, node: x.Can) -> Val:
        f = env.now.f
        at, found = f.alloca(self.layout.entry), f.cell(f.const(0, BIT))
        for n, word in enumerate(decision(env, DecisionShape.of(node), node.player, [node.offer])):
            at.at(8 * n).store(word)
        with f.when(at.at(PLAYER).load() >= 0):
            found.set(env.context.call(self.exists(), *env.now.detached().pointers, at).ne(0))
        return found.get()

    def legal(self, context: CallContext, position: Val, at: Val, goals: bool = True) -> Candidates:
        """The legal moves, bar `stop`, of a decision in a position that lies in one piece."""

        def write(context: CallContext, position: Val, at: Val, rows: Val, goals: Val) -> None:
            f, now = context.f, PositionRef(self.layout, position)
            found = self._gather_any(context, now, at, rows)
            if self._tried:
                with (
                    found.each() as (row, member),
                    f.when(~self._passes(context, now, at, row.move(member))),
                ):
                    row.drop(member)
            for duty in range(len(self.planner.duties)):
                if self.has_goal(duty):
                    source = 1 + sources(self.layout.game).index(self.planner.duties[duty])
                    with f.when(goals.ne(0)), context.working_on(source):
                        self._keep_best(context, position, at, found, duty)
                        found.narrow(duty)
                else:
                    found.narrow(duty)
            f.ret(found.length)

        legal = self.writer.define("legal", [POINTER, POINTER, POINTER, WORD], write)
        rows = context.f.alloca(self.room)
        return Candidates(rows, self.form, context.call(legal, position, at, rows, goals))

    def _keep_best(
        self, context: CallContext, position: Val, at: Val, found: Candidates, duty: int
    ) -> None:
        """Leaves as meeting a duty only the moves that can reach the greatest value of its goal."""
        f = context.f
        best, value, leader = f.cell(NONE), f.cell(NONE), f.cell(STOP)
        with f.when(found.meeting(duty) > 1):
            with found.each(duty) as (row, member):
                move = row.move(member)
                value.set(NONE)
                context.call(self._reach(duty), position, at, move, position, move, value.address)
                with f.when(value.get() < best.get()):
                    row.excuse(duty, member)
                leads = (value.get() > best.get()) | leader.get().eq(STOP)
                leader.set(leads.select(move, leader.get()))
                best.set(best.get().intrinsic("smax", value.get()))
            # Those before the first that reached the best value were kept too soon.
            done = f.label()
            with found.each(duty) as (row, member):
                f.jump_if(row.move(member).eq(leader.get()), done)
                row.excuse(duty, member)
            f.place(done)

    def _reach(self, duty: int) -> Function:
        """(position, decision, move, the first position and move, best) raises `best` to the value
        that the move can reach."""

        def write(context: CallContext, *given: Val) -> None:
            position, at, move, start, first, best = given
            f, was = context.f, PositionRef(self.layout, position)
            now, mover = PositionRef.fresh(f, self.layout), at.at(PLAYER).load()
            next_ = f.alloca(self.layout.entry)
            context.spend()
            now.copy_from(was, queue=True)
            self.maker.take(context, now, was, at, move, why=LOOK_AHEAD)
            queued = now.queued
            with f.loop() as done:
                f.jump_if(now.over.get().ne(0) | queued.get().eq(0), done)
                f.copy(next_, now.decision(queued.get() - 1), self.layout.entry)
                player = next_.at(PLAYER).load()
                found = self.legal(context, now.arrays, next_, goals=False)
                with f.when(found.total().ne(0) & now.is_in(player)):
                    f.jump_if(player.ne(mover), done)
                    with found.each() as (row, member):
                        context.call(f, now.arrays, next_, row.move(member), start, first, best)
                    with f.when(self.writer.has_mode(next_, "may")):
                        context.call(f, now.arrays, next_, STOP, start, first, best)
                    f.ret()
                queued.add(-1)
            for action in range(len(self.layout.game.actions)):
                clause = clause_for(self.planner.duties[duty], action)
                if clause is None or clause.goal is None:
                    continue
                with f.when(self.writer.is_of(first, action)):
                    env = self.writer.env(context, PositionRef(self.layout, start), mover=mover)
                    env = self.writer.with_move(env, action, first)
                    value = evolve(env, now=now).evaluate(self.writer.simplify(clause.goal))
                    best.store(best.load().intrinsic("smax", value.packed(NONE)))
            f.ret()

        return self.writer.define(
            f"reach{duty}", [POINTER, POINTER, WORD, POINTER, WORD, POINTER], write
        )
