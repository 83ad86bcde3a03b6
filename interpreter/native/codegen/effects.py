"""Machine code for effects."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from attrs import evolve, frozen

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, SetOf, Value
from ruleboard.interpreter.native.codegen import bitsets, history
from ruleboard.interpreter.native.codegen.ir import BIT, Lvalue, Val
from ruleboard.interpreter.native.codegen.queue import enqueue
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable, TableKey, look_up
from ruleboard.interpreter.native.codegen.values import Environment

_WHOLE_SET_VALUES = 64


@frozen(eq=False)
class Moment:
    """Some effects and rules that run together."""

    finished: str
    """The label to go to when the game is ended."""
    older: Val
    """How many decisions were queued before it began."""
    lost: Lvalue
    """Whether it has put a player out."""
    strayed: Lvalue | None
    """In a move, whether a number has left its range. That is an error only if the move proves
    legal and is really being made, so until then the number stops at the end of its range."""


@frozen(eq=False)
class EffectWriter:
    env: Environment
    moment: Moment
    failed: str | None = None
    """In an action's body, the label to go to when an effect fails."""
    trusted: bool = False
    """It is already known that no effect fails."""

    @contextmanager
    def attempt(self, possible: Val) -> Iterator[None]:
        self.insist(possible)
        with nullcontext() if self.failed or possible.const else possible.f.when(possible):
            yield

    def insist(self, possible: Val) -> None:
        if self.failed and not self.trusted:
            possible.f.jump_if(~possible, self.failed)

    def run(self, block: e.Block) -> None:
        for effect in block:
            if source := self.env.other_source(effect):
                with self.env.context.working_on(source):
                    evolve(self, env=evolve(self.env, source=source)).run((effect,))
                continue
            EFFECTS[type(effect)](self, effect)
            self.env.forget()
            if self.env.now.layout.window and Part.HEIGHTS in effect.writes:
                self.env.keep_inside(self.env.now.occupied.get())

    def _bind(self, effect: e.Bind) -> None:
        inner = self.env.bind(effect.local.slot, self.env.evaluate(effect.value))
        evolve(self, env=inner).run(effect.body)

    def _if(self, effect: e.If) -> None:
        holds = self.env.bit(effect.condition)
        for block, taken in ((effect.then, holds), (effect.otherwise, ~holds)):
            if block and taken.const != 0:
                with self.env.now.f.when(taken):
                    self.run(block)

    def _for_each(self, effect: e.ForEach) -> None:
        source = self.env.set(effect.set)
        self.env.forget()
        with self.env.each(effect.local, source) as (inner, _):
            evolve(self, env=inner).run(effect.body)

    def _while(self, effect: e.While) -> None:
        self.env.forget()
        with self.env.now.f.loop() as done:
            inner = evolve(self.env, rounds=1 << 20)
            self.env.now.f.jump_if(~inner.bit(effect.condition), done)
            self.env.context.spend()
            evolve(self, env=inner).run(effect.body)

    def _finish(self, effect: e.Finish) -> None:
        self.env.now.winners.set(self.env.set(effect.winners))
        self.env.now.over.set(1)
        self.env.now.f.jump(self.moment.finished)

    def _lose(self, effect: e.Lose) -> None:
        cell, _ = self.env.now.entry(PLAYING, ())
        out = self.env.set(x.Gather(SetOf(self.env.now.layout.game.players), (effect.player,)))
        self.moment.lost.set(self.moment.lost.get() | (cell.get() & out).ne(0))
        cell.set(cell.get() & ~out)

    def _assign(self, effect: e.Assign) -> None:
        env, now = self.env, self.env.now
        type_, given = now.layout.game.variables[effect.variable].type, effect.value.type
        value = env.evaluate(effect.value)
        cell, valid = now.entry(effect.variable, [env.evaluate(key) for key in effect.keys])
        with self.attempt(valid):
            if isinstance(type_, Int) and isinstance(given, Int):
                if given.low < type_.low or given.high > type_.high:
                    value = self._kept_within(type_, value)
            elif isinstance(type_, SetOf) and isinstance(type_.member, Int):
                env.context.fault_if(bitsets.some(value.value & ~now.layout.facts.universe(type_)))
            now.write(effect.variable, cell, value)

    def _kept_within(self, type_: Int, value: Nullable) -> Nullable:
        outside = ~value.none & ~value.value.within(type_.low, type_.high)
        if (strayed := self.moment.strayed) is None:
            self.env.context.fault_if(outside)
            return value
        strayed.set(strayed.get() | outside)
        end = (value.value < type_.low).select(value.value.like(type_.low), type_.high)
        return Nullable(outside.select(end, value.value), value.none)

    def _sites(self, place: x.Expr | None) -> Callable[[], AbstractContextManager[Nullable]]:
        """Works out a place now, and gives a loop over its points or pile for later."""
        env = self.env
        held = env.evaluate(place) if place else Nullable.sure(env.now.f.const(0))

        @contextmanager
        def each() -> Iterator[Nullable]:
            if place is None or place.type != POINTS:
                yield held
            else:
                with env.each(None, held.value) as (_, point):
                    yield Nullable.sure(point)

        return each

    def _whole(self, place: x.Expr) -> Val | None:
        """The points of a place, if they can all be changed at once."""
        layout = self.env.now.layout
        if not layout.plain or layout.supplied or not e.on_board(place):
            return None
        if place.type == POINT:
            self.insist(~self.env.evaluate(place).none)
        return self.env.points(place)

    def _room(self, place: x.Expr, at: Nullable) -> Val:
        now = self.env.now
        if not e.on_board(place):
            return ~at.none
        return ~at.none & (now.height(at.value) < now.layout.game.height)

    def _add(self, place: x.Expr | None, at: Nullable, piece: Val) -> None:
        now = self.env.now
        if place is None:
            now.account(piece, -1)
        elif e.on_board(place):
            now.push(at.value, piece)
        else:
            now.deposit(at.value, piece, 1)

    def _put(self, effect: e.Put) -> None:
        now, piece = self.env.now, self.env.evaluate(effect.piece)
        if (points := self._whole(effect.place)) is not None:
            occupied = now.occupied.get()
            self.insist(~bitsets.some(piece.none.select(points, points & occupied)))
            now.paint(points if self.failed else points & ~occupied, piece)
            return
        with self._sites(effect.place)() as at:
            fits = ~piece.none & now.in_supply(piece.value) & self._room(effect.place, at)
            with self.attempt(fits):
                now.account(piece.value, 1)
                self._add(effect.place, at, piece.value)

    def _arrives(self, effect: e.Transfer, source: Nullable, target: Nullable) -> Val:
        """Whether the target can take a piece from the source."""
        if effect.target is None:
            return source.none.like(1)
        room = self._room(effect.target, target)
        if e.on_board(effect.target) != e.on_board(effect.source):
            return room
        return room | (source.value.eq(target.value) & ~target.none)

    def _move(self, effect: e.Transfer) -> None:
        now, targets = self.env.now, self._sites(effect.target)
        if effect.target is None and (points := self._whole(effect.source)) is not None:
            self.insist(~bitsets.some(points & ~now.occupied.get()))
            now.wipe(points)
            return
        with self._sites(effect.source)() as source, targets() as target:
            piece = now.top(source)
            with self.attempt(~piece.none & self._arrives(effect, source, target)):
                if now.layout.plain and effect.target and e.on_board(effect.target):
                    now.shift_piece(source.value, target.value)
                else:
                    now.pop(source.value)
                    self._add(effect.target, target, piece.value)

    @contextmanager
    def _each_copy(self, pile: Nullable) -> Iterator[Val]:
        """Loops over the pieces that a pile holds now, whatever the body does to it."""
        now, f = self.env.now, self.env.now.f
        contents = pile.none.select(0, now.contents(pile.value).get())
        self.insist(bitsets.some(contents))
        counts = f.alloca(8 * len(now.layout.game.pieces.values))
        with bitsets.each(contents) as piece:
            counts.at(piece * 8).store(now.copies(pile.value, piece))
        self.env.context.spend(now.total(pile.value))
        with bitsets.each(contents) as piece, f.count(counts.at(piece * 8).load()):
            yield piece

    def _draw(self, effect: e.Transfer) -> None:
        now, pile = self.env.now, self.env.evaluate(effect.source)
        named = effect.piece and self.env.evaluate(effect.piece)
        with (
            self._sites(effect.target)() as target,
            nullcontext(named.value) if named else self._each_copy(pile) as piece,
        ):
            possible = self._arrives(effect, pile, target)
            if named:
                possible &= ~pile.none & ~named.none & now.copies(pile.value, piece).ne(0)
            with self.attempt(possible):
                now.deposit(pile.value, piece, -1)
                self._add(effect.target, target, piece)

    def _change(self, effect: e.Change) -> None:
        env, now = self.env, self.env.now
        value = env.evaluate(effect.value)
        if self._change_whole(effect, value):
            return

        @contextmanager
        def changing(old: Nullable) -> Iterator[Val]:
            new = env.changed(old, effect.field, value, effect.value.type)
            supplied = now.in_supply(new.value) | now.kind(new.value).eq(now.kind(old.value))
            with self.attempt(~new.none & supplied):
                now.account(old.value, -1)
                now.account(new.value, 1)
                yield new.value

        if e.on_board(effect.place):
            with self._sites(effect.place)() as at, changing(now.top(at)) as new:
                now.pop(at.value)
                now.push(at.value, new)
        else:
            pile = env.evaluate(effect.place)
            with self._each_copy(pile) as old, changing(Nullable.sure(old)) as new:
                now.deposit(pile.value, old, -1)
                now.deposit(pile.value, new, 1)

    def _change_whole(self, effect: e.Change, value: Nullable) -> bool:
        """Repaints whole sets, if the change always succeeds and touches just its own field."""
        now, field = self.env.now, effect.field
        layout, pieces = now.layout, now.layout.game.pieces
        key = TableKey.of(layout, value, effect.value.type)
        if key.span.stop - key.span.start > _WHOLE_SET_VALUES:
            return False

        def simple(new: Value) -> bool:
            return all(
                (changed := pieces.changed(piece, field, new)) is not None
                and pieces.values[changed] == (*values[:field], new, *values[field + 1 :])
                for piece, values in enumerate(pieces.values)
            )

        if not all(map(simple, key.cases())) or (points := self._whole(effect.place)) is None:
            return False
        occupied = now.occupied.get()
        self.insist(~bitsets.some(points & ~occupied))
        for (index, shown), offset in layout.own_planes.items():
            if index == field:
                same = look_up(now.f, layout, [key], BOOL, lambda new: new == shown)  # noqa: B023
                plane = now.plane(offset)
                plane.set(plane.get() & ~points | same.value.select(points & occupied, 0))
        return True

    def _carry(self, effect: e.Carry) -> None:
        env, now, f = self.env, self.env.now, self.env.now.f
        points, targets = env.points(effect.points), f.alloca(8 * now.layout.board.size)
        possible = f.cell(f.const(1, BIT))
        with env.each(effect.local, points) as (inner, point):
            target = inner.evaluate(effect.target)
            targets.at(point * 8).store(target.value)
            possible.set(possible.get() & ~target.none & now.height(point).ne(0))
        before, done, undo = PositionRef.fresh(f, now.layout), f.label(), f.label()
        with self.attempt(possible.get()):
            before.copy_from(now)
            with bitsets.each(points) as point, f.count(before.height(point)):
                now.pop(point)
            with bitsets.each(points) as point, f.count(before.height(point)) as level:
                at = targets.at(point * 8).load()
                f.jump_if(now.height(at) >= now.layout.game.height, self.failed or undo)
                now.push(at, before.piece(point, level))
            f.jump(done)
            f.place(undo)
            now.copy_from(before)
            f.place(done)


@contextmanager
def in_moment(env: Environment, strayed: Lvalue | None = None) -> Iterator[EffectWriter]:
    """Effects that run together. Only after them all does the last player left in win."""
    now, f = env.now, env.now.f
    moment = Moment(f.label(), now.queued.get(), f.cell(f.const(0, BIT)), strayed)
    with f.scope():
        yield EffectWriter(env, moment)
    with f.when(moment.lost.get()):
        left = now.still_in.get()
        with f.when((left & left - 1).eq(0)):
            now.winners.set(left)
            now.over.set(1)
    f.place(moment.finished)


EFFECTS: dict[type, Callable[[EffectWriter, Any], None]] = {
    e.Put: EffectWriter._put,
    e.Transfer: lambda writer, effect: (
        writer._move if e.on_board(effect.source) else writer._draw
    )(effect),
    e.Change: EffectWriter._change,
    e.Carry: EffectWriter._carry,
    e.Assign: EffectWriter._assign,
    e.Require: lambda writer, effect: writer.insist(writer.env.bit(effect.condition)),
    e.Bind: EffectWriter._bind,
    e.If: EffectWriter._if,
    e.ForEach: EffectWriter._for_each,
    e.While: EffectWriter._while,
    e.Then: lambda writer, effect: enqueue(writer.env, effect, writer.moment.older),
    e.Finish: EffectWriter._finish,
    e.Lose: EffectWriter._lose,
    e.Remember: lambda writer, effect: history.remember(
        writer.env.context, writer.env.now, effect.extent, writer.env.evaluate(effect.player)
    ),
}
