"""Machine code for expressions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from typing import Any

from attrs import evolve, frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import SEAT
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.static import NotStatic
from ruleboard.dsl.core.types import POINT, POINTS, Bool, SetOf, Type, Value, blank, members
from ruleboard.dsl.core.walk import Node, children
from ruleboard.dsl.passes.sets import only
from ruleboard.interpreter.native.codegen import bitsets, floods, geometry, history, targets
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import BIT, WORD, Val, bits, words
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable, TableKey, look_up
from ruleboard.interpreter.native.planning.confining import Inside
from ruleboard.interpreter.native.planning.offsets import OffsetNarrower
from ruleboard.interpreter.native.planning.tabulating import Slide

CanWriter = Callable[["Environment", x.Can], Val]
_QUICK = {
    *(x.Local, x.Mover, x.Const, x.Not, x.Logic, x.Choose, x.Compare, x.IsNone),
    *(x.Arithmetic, x.Gather, x.Member),
}
"""What is quicker to work out than to look up."""
_TABLE_CASES = 2048
_FREE_ROUNDS = 4096
"""Loops that can never go round more often than this, together, are not charged to the budget."""
_SLOW = (x.Filter, x.Fold, x.Spread, x.Rays)
_JOIN = {"and": operator.and_, "or": operator.or_, "&": operator.and_, "|": operator.or_}


@frozen(eq=False)
class Environment:
    """The position and the locals under which expressions are written."""

    context: CallContext
    narrower: OffsetNarrower
    can: CanWriter
    now: PositionRef
    was: PositionRef
    locals: Mapping[int, Nullable]
    """By slot. Between moves the mover is not among them."""
    rounds: int = 1
    """How often the loops around this code can go round, at most."""
    source: int = 0
    """In marked code, the rule or action that this code is put down to."""

    @property
    def board(self) -> FixedBoard:
        return self.now.layout.board

    def bind(self, slot: int, value: Nullable) -> Environment:
        return evolve(self, locals={**self.locals, slot: value})

    def bit(self, node: x.Expr) -> Val:
        return self.evaluate(node).value

    def set(self, node: x.Expr, type_: Type | None = None) -> Val:
        found = self.evaluate(node).value
        return found if type_ is None else bitsets.resize(found, self._words(type_))

    def _words(self, type_: Type) -> str:
        return words(self.now.layout.words(type_))

    def constant(self, type_: Type, value: Value) -> Nullable:
        f = self.now.f
        if isinstance(type_, Bool | SetOf):
            return Nullable.sure(
                f.const(value or 0, BIT if type_ == Bool() else self._words(type_))
            )
        return Nullable(f.const(value or 0), f.const(value is None, BIT))

    def typed(self, node: x.Expr, type_: Type) -> Nullable:
        is_set = isinstance(type_, SetOf)
        return Nullable.sure(self.set(node, type_)) if is_set else self.evaluate(node)

    @contextmanager
    def each(
        self, local: x.Local | None, source: Val, *body: Node
    ) -> Iterator[tuple[Environment, Val]]:
        """Loops over a set. What is slow in `body` and the same every round is worked out first."""
        for node in body:
            self._hoist(node)
        rounds = self.rounds * bits(source.type)
        if rounds > _FREE_ROUNDS:
            self.context.spend(bitsets.count(source))
        with bitsets.each(source) as member:
            inner = evolve(self, rounds=rounds)
            yield inner.bind(local.slot, Nullable.sure(member)) if local else inner, member

    def _hoist(self, node: Node) -> None:
        traits = self.narrower.facts.of(node)
        if not traits.costly or isinstance(node, x.Was):
            return
        ready = (
            traits.free.keys() <= {x.Mover.slot, *self.locals} and Part.RULES not in traits.reads
        )
        if ready and isinstance(node, _SLOW):
            self.evaluate(node)
        else:
            for child in children(node):
                self._hoist(child)

    def forget(self) -> None:
        """Call this whenever the position may have changed."""
        for scope in self.now.f.scopes:
            scope.clear()

    def other_source(self, node: Node) -> int:
        """In marked code, where a node is from, if that is news. Otherwise 0."""
        origins = self.narrower.facts.origins
        return source if origins and (source := origins.of(node)) != self.source else 0

    def evaluate(self, node: x.Expr) -> Nullable:
        if source := self.other_source(node):
            with self.context.working_on(source):
                return evolve(self, source=source).evaluate(node)
        facts = self.narrower.facts
        traits = facts.of(node)
        if (
            traits.static
            and not traits.kinds <= _QUICK
            and facts.affordable(node, cases=_TABLE_CASES)
        ):
            keys = [self._key(local) for local in traits.free.values()]

            def entry(*values: Value) -> Value:
                return facts.static.value(node, dict(zip(traits.free, values, strict=True)))

            with suppress(NotStatic):
                return self._look_up(keys, node.type, entry)
        if not isinstance(node, _SLOW):
            return self._compute(node)
        # LLVM does not merge equal loops, so a slow value is remembered until `forget`.
        name = (node, id(self.now), *(self.locals.get(slot) for slot in traits.free))
        for scope in self.now.f.scopes:
            if isinstance(known := scope.get(name), Nullable):
                return known
        found = self.now.f.scopes[-1][name] = self._compute(node)
        return found

    def _key(self, node: x.Expr) -> TableKey:
        return TableKey.of(self.now.layout, self.evaluate(node), node.type)

    def _look_up(
        self, keys: Sequence[TableKey], type_: Type, entry: Callable[..., Value]
    ) -> Nullable:
        layout = self.now.layout
        gaps = ~layout.board.points

        def checked(*values: Value) -> Value:
            for key, value in zip(keys, values, strict=True):
                if key.point and value is not None and gaps >> value & 1:
                    return blank(type_)
            return entry(*values)

        return look_up(self.now.f, layout, keys, type_, checked)

    def _strict(
        self, node: x.Expr, keys: Sequence[TableKey], entry: Callable[..., Value]
    ) -> Nullable:
        """A table for a function that gives the blank when any operand is none."""
        return self._look_up(
            keys, node.type, lambda *values: blank(node.type) if None in values else entry(*values)
        )

    def _bounded(self, node: x.Expr, values: Sequence[int]) -> TableKey:
        """A key of which only these values matter."""
        key = self._key(node)
        return (
            evolve(key, span=range(min(values), max(values) + 1)) if key.loose and values else key
        )

    def _lookup(self, node: x.Lookup) -> Nullable:
        entries, missing = node.table.entries, blank(node.type)
        keys = [self._bounded(k, [e[n] for e in entries]) for n, k in enumerate(node.keys)]
        return self._strict(node, keys, lambda *values: entries.get(values, missing))

    def _step(self, node: x.Step) -> Nullable:
        keys = [self._key(node.point), self._key(node.direction)]
        return self._strict(node, keys, lambda p, d: self.board.step(p, node.way, d))

    def _between(self, node: x.Between) -> Nullable:
        keys = [self._key(node.start), self._key(node.end)]
        return self._strict(node, keys, getattr(self.board, node.op))

    def _coordinate(self, node: x.Coordinate) -> Nullable:
        keys = [self._key(node.point)]
        return self._strict(node, keys, lambda p: self.board.coordinate(p)[node.axis])

    def _at(self, node: x.At) -> Nullable:
        xs, ys = zip(*self.board.coordinates.values(), strict=True)
        keys = [self._bounded(node.x, xs), self._bounded(node.y, ys)]
        return self._strict(node, keys, self.board.at)

    def _field_of(self, node: x.FieldOf) -> Nullable:
        pieces, piece = self.now.layout.game.pieces, self.evaluate(node.piece)
        return self.now.of_piece(piece, node.type, lambda p: pieces.read(p, node.field))

    def _top(self, node: x.Top) -> Nullable:
        if node.place.type == POINT:
            return self.now.top(self.evaluate(node.place))
        return _lowest(self.set(x.Contents(SetOf(self.now.layout.game.pieces.type), node.place)))

    def _compute(self, node: x.Expr) -> Nullable:
        found = EXPRESSIONS[type(node)](self, node)
        return Nullable.sure(found) if isinstance(found, Val) else found

    def keep_inside(self, points: Val) -> None:
        self.context.hand_back_if(bitsets.some(points & ~self.now.layout.middle))

    def _inside(self, node: Inside) -> Nullable:
        found = self.evaluate(node.operand)
        if node.type == POINTS:
            self.keep_inside(found.value)
        else:
            self.keep_inside(found.none.select(0, bitsets.single(found.value, self.now.points)))
        return found

    def changed(self, piece: Nullable, field: int, value: Nullable, type_: Type) -> Nullable:
        layout = self.now.layout
        pieces = layout.game.pieces
        key = TableKey.of(layout, value, type_)
        if key.loose:
            key = evolve(key, span=layout.facts.span(pieces.fields[field].type))
        keys = [TableKey.of(layout, piece, pieces.type), key]
        return self._look_up(keys, pieces.type, lambda p, v: pieces.changed(p, field, v))

    def _choose(self, node: x.Choose) -> Nullable:
        f, condition = self.now.f, self.bit(node.condition)
        sides = node.then, node.otherwise
        if not any(self.narrower.facts.of(side).costly for side in sides):
            a, b = (self.typed(side, node.type) for side in sides)
            return Nullable(condition.select(a.value, b.value), condition.select(a.none, b.none))
        value, none = f.cell(self.constant(node.type, 0).value), f.cell(f.const(0, BIT))
        for side, taken in zip(sides, (condition, ~condition), strict=True):
            with f.when(taken):
                found = self.typed(side, node.type)
                value.set(found.value)
                none.set(found.none)
        return Nullable(value.get(), none.get())

    def _logic(self, node: x.Logic) -> Val:
        result = self.bit(node.operands[0])
        for operand in node.operands[1:]:
            if not self.narrower.facts.of(operand).costly:
                result = _JOIN[node.op](result, self.bit(operand))
                continue
            cell = self.now.f.cell(result)
            with self.now.f.when(result if node.op == "and" else ~result):
                cell.set(self.bit(operand))
            result = cell.get()
        return result

    def _compare(self, node: x.Compare) -> Val:
        if isinstance(node.left.type, SetOf):
            widest = max(node.left.type, node.right.type, key=self.now.layout.words)
            return ~bitsets.some(self.set(node.left, widest) ^ self.set(node.right, widest))
        a, b = self.evaluate(node.left), self.evaluate(node.right)
        op = {"==": "eq", "<": "slt", "<=": "sle"}[node.op]
        return a.value.test(op, b.value) & ~a.none & ~b.none

    def _member(self, node: x.Member) -> Val:
        source = self.set(node.set)
        item = self._fitted(node.item, source.type)
        return bitsets.has(source, item.value) & ~item.none

    def _some(self, node: x.Some) -> Val:
        found = self._touches(node)
        if found is None:
            found = targets.meets(self.board, node.set, self.set)
        return bitsets.some(self.set(node.set)) if found is None else found

    def _fitted(self, node: x.Expr, type_: str) -> Nullable:
        """A value as a member of a set: none if it is outside the set's type."""
        key = self._key(node)
        if not key.loose:
            return key.held
        fits = key.held.value.within(0, bits(type_) - 1)
        return Nullable(fits.select(key.held.value, 0), key.held.none | ~fits)

    def _gather(self, node: x.Gather) -> Val:
        type_ = self._words(node.type)
        found = self.constant(node.type, 0).value
        for item in (self._fitted(item, type_) for item in node.items):
            found |= item.none.select(0, bitsets.single(item.value, type_))
        return found

    def _combine(self, node: x.Combine) -> Val:
        parts = [self.set(operand, node.type) for operand in node.operands]
        return reduce(_JOIN.get(node.op, lambda a, b: a & ~b), parts)

    def _filter(self, node: x.Filter) -> Val:
        type_ = self._words(node.type)
        found = self.constant(node.type, 0).value
        kept, source = self.now.f.cell(found), self.set(node.set, node.type)
        with self.each(node.local, source, node.condition) as (inner, member):
            passes = inner.bit(node.condition)
            kept.set(kept.get() | passes.select(bitsets.single(member, type_), 0))
        return kept.get()

    def _shift(self, node: x.Shift) -> Val:
        found = self.constant(node.type, 0).value
        points = self.set(node.points)
        for direction, taken in self._directions(node.directions).items():
            found |= taken.select(geometry.shift(self.board, node.way, direction, points), 0)
        return found

    def _rays(self, node: x.Rays) -> Val:
        ways, through = self._directions(node.directions), self.set(node.through)
        if (origin := only(node.points)) is None:
            return geometry.rays(self.board, node.way, ways, self.set(node.points), through)
        point = self.evaluate(origin)
        found = geometry.rays_from(self.board, node.way, ways, point.value, through)
        return point.none.select(0, found)

    def _spread(self, node: x.Spread) -> Val:
        type_ = self._words(node.type)
        if self.rounds * bits(type_) > _FREE_ROUNDS:
            self.context.spend()
        return floods.flood(self.set(node.start), floods.moves(self.board, node, self.set))

    def _contents(self, node: x.Contents) -> Val:
        type_ = self._words(node.type)
        if node.place.type not in (POINT, POINTS):
            pile = self.evaluate(node.place)
            return pile.none.select(0, self.now.contents(pile.value).get())
        kept = self.now.f.cell(self.now.f.const(0, type_))
        with self._pieces(node.place) as piece:
            kept.set(kept.get() | bitsets.single(piece, type_))
        return kept.get()

    def _touches(self, node: x.Some) -> Val | None:
        """Whether a flood reaches a fixed region, found by flooding from the region instead."""
        layout, facts = self.now.layout, self.narrower.facts
        spreads = [part for part in floods.factors(node.set) if isinstance(part, x.Spread)]
        rest = [part for part in floods.factors(node.set) if part not in spreads[:1]]
        if not spreads or not rest or not all(facts.of(part).by_mover for part in rest):
            return None
        within, size = floods.medium(layout.board, spreads[0]), 16 * layout.points
        seats = len(layout.game.players.labels)
        if within is None or (memo := self.context.memo(size * (seats + 1))) is None:
            return None
        memo = memo.at(self.evaluate(x.Mover(layout.game.players)).packed(seats) * size)
        region = reduce(operator.and_, map(self.set, rest))
        steps = floods.moves(layout.board, spreads[0], self.set)
        joined = floods.resumed(memo, region, self.set(within), steps)
        return bitsets.some(joined & self.set(spreads[0].start))

    def _directions(self, node: x.Expr) -> geometry.Directions:
        found, possible = self.set(node), self.narrower.limit(node)
        if isinstance(node, x.Const):
            return {direction: found.f.const(1, BIT) for direction in members(possible)}
        return {direction: (found >> direction & 1).ne(0) for direction in members(possible)}

    def points(self, place: x.Expr) -> Val:
        return self.set(place if place.type == POINTS else x.Gather(POINTS, (place,)))

    @contextmanager
    def _pieces(self, place: x.Expr) -> Iterator[Val]:
        with (
            self.each(None, self.points(place) & self.now.occupied.get()) as (_, point),
            self.now.f.count(self.now.height(point)) as level,
        ):
            yield self.now.piece(point, level)

    def _tally(self, node: x.Tally) -> Val:
        now, f = self.now, self.now.f
        among = None if node.among is None else self.set(node.among)
        total = f.cell(0)
        if node.place.type not in (POINT, POINTS):
            pile = self.evaluate(node.place)
            if among is None:
                return pile.none.select(0, now.total(pile.value))
            with self.each(None, now.contents(pile.value).get() & among) as (_, piece):
                total.add(now.copies(pile.value, piece))
            return pile.none.select(0, total.get())
        if among is None and node.place.type == POINT:
            point = self.evaluate(node.place)
            return point.none.select(0, now.height(point.value))
        if among is None and now.layout.game.height == 1:
            return bitsets.count(self.set(node.place) & now.occupied.get())
        with self._pieces(node.place) as piece:
            total.add(1 if among is None else bitsets.has(among, piece).to(WORD))
        return total.get()

    def _first(self, node: x.First) -> Nullable:
        source = self.set(node.set)
        if node.start is not None:
            start = self._fitted(node.start, source.type)
            later = source & bitsets.from_member(start.none.select(0, start.value), source.type)
            source = bitsets.some(later).select(later, source)
        return _lowest(source)

    def _fold(self, node: x.Fold) -> Nullable:
        f, op = self.now.f, node.op
        total = f.cell(self.constant(node.type, op == "every").value)
        none, done = f.cell(f.const(op in ("min", "max"), BIT)), f.label()
        with self.each(node.local, self.set(node.set), node.body) as (inner, _):
            found, before = inner.typed(node.body, node.type), total.get()
            if op in ("some", "every"):
                total.set(found.value)
                f.jump_if(found.value if op == "some" else ~found.value, done)
            elif op in ("sum", "union"):
                total.set(before + found.packed(0) if op == "sum" else before | found.value)
            else:
                best = none.get().select(found.value, before.intrinsic(f"s{op}", found.value))
                total.set(found.none.select(before, best))
                none.set(none.get() & found.none)
        f.place(done)
        return Nullable(total.get(), none.get() if op in ("min", "max") else f.const(0, BIT))


def _lowest(source: Val) -> Nullable:
    some = bitsets.some(source)
    return Nullable(some.select(bitsets.first(source), 0), ~some)


def _arithmetic(op: str, left: Nullable, right: Nullable) -> Nullable:
    a, b, none = left.value, right.value, left.none | right.none
    if op in ("min", "max"):
        return Nullable(a.intrinsic(f"s{op}", b), none)
    if op in "+-*":
        return Nullable(a + b if op == "+" else a - b if op == "-" else a * b, none)
    none |= b.eq(0)
    b = none.select(1, b)
    rest = a.binary("srem", b)
    behind = rest.ne(0) & ((rest ^ b) < 0)
    if op == "/":
        return Nullable(a.binary("sdiv", b) - behind.to(WORD), none)
    return Nullable(rest + behind.select(b, 0), none)


EXPRESSIONS: dict[type, Callable[[Environment, Any], Nullable | Val]] = {
    x.Const: lambda env, node: env.constant(node.type, node.value),
    x.Local: lambda env, node: env.locals[node.slot],
    x.Mover: lambda env, node: env.locals.get(x.Mover.slot) or env.now.read(SEAT),
    x.Let: lambda env, node: env.bind(node.local.slot, env.evaluate(node.value)).evaluate(
        node.body
    ),
    x.Lookup: Environment._lookup,
    x.Choose: Environment._choose,
    x.Arithmetic: lambda env, node: _arithmetic(
        node.op, env.evaluate(node.left), env.evaluate(node.right)
    ),
    x.Count: lambda env, node: bitsets.count(env.set(node.set)),
    x.First: Environment._first,
    x.Fold: Environment._fold,
    x.Step: Environment._step,
    x.Between: Environment._between,
    x.Coordinate: Environment._coordinate,
    x.At: Environment._at,
    x.FieldOf: Environment._field_of,
    x.WithField: lambda env, node: env.changed(
        env.evaluate(node.piece), node.field, env.evaluate(node.value), node.value.type
    ),
    x.Read: lambda env, node: env.now.read(node.variable, [env.evaluate(key) for key in node.keys]),
    x.Top: Environment._top,
    x.Tally: Environment._tally,
    x.Was: lambda env, node: evolve(env, now=env.was).evaluate(node.operand),
    x.Not: lambda env, node: ~env.bit(node.operand),
    x.Logic: Environment._logic,
    x.Compare: Environment._compare,
    x.IsNone: lambda env, node: env.evaluate(node.operand).none,
    x.Member: Environment._member,
    x.Some: Environment._some,
    x.Gather: Environment._gather,
    x.Combine: Environment._combine,
    x.Filter: Environment._filter,
    Slide: lambda env, node: bitsets.slide(env.set(node.set), node.offset),
    x.Shift: Environment._shift,
    x.Rays: Environment._rays,
    x.Spread: Environment._spread,
    x.Occupied: lambda env, node: env.now.occupied.get(),
    x.Having: lambda env, node: env.now.having(node.field, env.evaluate(node.value)),
    x.Contents: Environment._contents,
    x.Recall: lambda env, node: history.recall(
        env.context, env.now, node.extent, env.evaluate(node.player)
    ),
    x.Can: lambda env, node: env.can(env, node),
    Inside: Environment._inside,
}
"""How each kind of expression is written. A bare `Val` is a value that is never none."""
