"""Core expressions as values that depend on unknowns."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from typing import Any

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.types import POINT, POINTS, Bool, SetOf, Type, members
from ruleboard.interpreter.prover.encoding import geometry
from ruleboard.interpreter.prover.encoding.canonical import Canonicaliser
from ruleboard.interpreter.prover.encoding.pieces import Stack, Token, case_of
from ruleboard.interpreter.prover.encoding.position import Position, alike, blank, branch
from ruleboard.interpreter.prover.encoding.unknowns import Unknowns
from ruleboard.interpreter.prover.encoding.values import (
    NOTHING,
    Integer,
    Number,
    Options,
    Single,
    exactly,
    options,
    total,
)
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE

_FEW_VALUES = 16
_GEOMETRY = {x.Endless, x.Step, x.Shift, x.Rays, x.Spread, x.Between, x.Coordinate, x.At}

Locals = dict[int, Any]
Asker = Callable[[Position, int, tuple[Any, ...], tuple[int, ...] | None], int]
"""Says whether the position's mover has a legal move of an action, with some choices fixed,
under some of the rules or else all."""


class Cache:
    """The values worked out so far, for every game on one set of equipment."""

    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns = unknowns
        self.canonical_numbers: dict[Hashable, int] = {}
        self.results: dict[Hashable, Any] = {}


class Evaluator:
    def __init__(self, game: Game, cache: Cache, can: Asker) -> None:
        self.game, self.unknowns, self.can = game, cache.unknowns, can
        self.values, self.box = self.unknowns.values, self.unknowns.box
        self.board = self.unknowns.board
        self.results = cache.results
        self.canonical = Canonicaliser(game, cache.canonical_numbers).of

    def value(self, node: x.Expr, position: Position, bound: Locals) -> Any:
        if isinstance(node, x.Local):
            return bound[node.slot]
        number, slots, variables, placement, mover, was = self.canonical(node)
        key = [number, *[bound[slot] for slot in slots]]
        for seen in (position, position.before or position) if was else (position,):
            if placement:
                key.append(seen.placement)
            if variables:
                key += [seen.stores[variable] for variable in variables]
        if mover:
            key.append(position.mover)
        result = self.results.get(whole := tuple(key))
        if result is None:
            self.values.budget.check()
            result = self.results[whole] = self._logic(node, position, bound)
        return result

    def cases(self, value: Any, wanted: Any = None) -> Options:
        """Any single value, case by case."""
        if isinstance(value, Token):
            return self.box.numbered(value)
        if isinstance(value, int):
            return options([(False, -value), (True, value)])
        return self.values.cases(value, wanted)

    def field_value(self, field: int, value: Any) -> Options:
        """A value as a token holds it."""
        if isinstance(value, int):
            return options([(True, value)])
        if isinstance(value, Number):
            fitting = {
                case for kind in self.box.domains for case in kind[field] if case is not None
            }
            cases = self.values.cases(value, sorted(fitting))
            stray = self.values.both(value.known, -self.values.some(cases))
            return options([*cases.items(), (max(fitting, default=0) + 1, stray)])
        return self.cases(value)

    def entries(self, variable: int, keys: list[Any]) -> list[tuple[tuple[int, ...], int]]:
        """The entries of a variable that these keys may pick."""
        operands = []
        for type_, key in zip(self.game.variables[variable].keys, keys, strict=True):
            allowed = self.unknowns.universe(type_)
            cases = self.cases(key, allowed)
            operands.append(options(pair for pair in cases.items() if pair[0] in allowed))
        return self.values.combinations(operands)

    def each(
        self, local: x.Local, found: Options, bound: Locals
    ) -> Iterator[tuple[int, int, Locals]]:
        """Each possible member, lowest first, with its literal and the locals that name it."""
        for member, literal in sorted(found.items()):
            value = self.unknowns.single(local.type, exactly(member))
            yield member, literal, {**bound, local.slot: value}

    def rounds(
        self, local: x.Local, over: x.Expr, position: Position, bound: Locals
    ) -> Iterator[tuple[int, Locals]]:
        """The rounds of a loop. Over one value, whatever it may be, there is only one."""
        found = self.value(over, position, bound)
        if isinstance(found, Single) and len(found) > 1:
            value = self.unknowns.single(local.type, found)
            return iter([(self.values.some(found), {**bound, local.slot: value})])
        return ((literal, inner) for _, literal, inner in self.each(local, found, bound))

    def member(self, item: Any, found: Options) -> int:
        if isinstance(item, Token):
            return self.box.within(item, found)
        return self.values.overlap(self.cases(item, found), found)

    def _typed(self, type_: Type, cases: Options) -> Any:
        if isinstance(type_, Bool):
            return cases.get(True, FALSE)
        return self.unknowns.single(type_, cases)

    def _logic(self, node: x.Expr, position: Position, bound: Locals) -> Any:
        values, box = self.values, self.box

        def of(part: x.Expr) -> Any:
            return self.value(part, position, bound)

        match node:
            case x.Const():
                return self.unknowns.constant(node.type, node.value)
            case x.Let():
                return self.value(node.body, position, {**bound, node.local.slot: of(node.value)})
            case x.Not():
                return -of(node.operand)
            case x.Logic():
                return (values.all if node.op == "and" else values.any)(map(of, node.operands))
            case x.Choose():
                if abs(condition := of(node.condition)) == TRUE:
                    return of(node.then if condition == TRUE else node.otherwise)
                return branch(box, node.type, condition, of(node.then), of(node.otherwise))
            case x.Compare():
                a, b = of(node.left), of(node.right)
                if isinstance(node.left.type, (Bool, SetOf)):
                    return alike(box, a, b)
                if isinstance(a, Token):
                    return values.both(a.present, box.alike(a, b))
                return values.compare(node.op, a, b)
            case x.IsNone():
                if isinstance(node.operand.type, (Bool, SetOf)):
                    return FALSE
                a = of(node.operand)
                return -(a.present if isinstance(a, Token) else values.some(a))
            case x.Arithmetic():
                return values.arithmetic(node.op, of(node.left), of(node.right))
            case x.Lookup():
                return self._look_up(node, [of(key) for key in node.keys])
            case x.Gather() if len(node.items) == 1:
                return Single(self.cases(of(node.items[0])))
            case x.Gather():
                return values.select((TRUE, self.cases(of(item))) for item in node.items)
            case x.Combine() if node.op == "|":
                return values.select((TRUE, of(part)) for part in node.operands)
            case x.Combine():
                operation = values.meet if node.op == "&" else values.without
                found = of(node.operands[0])
                for part in node.operands[1:]:
                    found = operation(found, of(part)) if found else found
                return found
            case x.Member():
                return self.member(of(node.item), of(node.set))
            case x.Some():
                return values.some(of(node.set))
            case x.Count():
                return values.count(of(node.set))
            case x.First():
                found = self._first(of(node.set), of(node.start) if node.start else NOTHING)
                return self.unknowns.single(node.type, found)
            case x.Filter():
                return options(
                    (member, values.both(literal, self.value(node.condition, position, inner)))
                    for member, literal, inner in self.each(node.local, of(node.set), bound)
                )
            case x.Fold():
                return self._fold(node, position, bound)
            case x.FieldOf():
                return self._typed(node.type, of(node.piece)[node.field])
            case x.WithField():
                value = self.field_value(node.field, of(node.value))
                return box.changed(of(node.piece), node.field, value)
        return (
            self._geometry(node, of)
            if node.__class__ in _GEOMETRY
            else self._seen(node, position, bound)
        )

    def _look_up(self, node: x.Lookup, keys: list[Any]) -> Any:
        entries = node.table.entries
        operands = [
            self.cases(
                key, sorted({row[n] for row in entries}) if isinstance(key, Number) else None
            )
            for n, key in enumerate(keys)
        ]

        def results(*row: int) -> Any:
            entry = entries.get(row[: len(keys)])
            return members(entry or 0) if isinstance(node.type, SetOf) else [case_of(entry)]

        return self._typed(node.type, self.values.apply(results, *operands or [exactly(0)]))

    def _first(self, found: Options, start: Any) -> Options:
        values = self.values
        if start is NOTHING:
            return values.lowest(found)
        start = self.cases(start) if isinstance(start, Token) else start
        later = options(
            (member, values.both(literal, values.compare("<=", start, exactly(member))))
            for member, literal in found.items()
        )
        return values.branch(values.some(later), values.lowest(later), values.lowest(found))

    def _fold(self, node: x.Fold, position: Position, bound: Locals) -> Any:
        values = self.values
        parts = (
            (literal, self.value(node.body, position, inner))
            for literal, inner in self.rounds(node.local, node.set, position, bound)
        )
        if node.op == "some":
            return values.any(values.both(literal, body) for literal, body in parts)
        if node.op == "every":
            return values.all(values.either(-literal, body) for literal, body in parts)
        if node.op == "union":
            return values.select(parts)
        if node.op == "sum":
            numbers = ((literal, values.number(body)) for literal, body in parts)
            return total(
                p for lit, n in numbers for p in values.guarded(values.both(lit, n.known), n)
            )

        def better(best: Integer, part: tuple[int, Integer]) -> Integer:
            literal, body = part
            kept = values.compare("<=", *((best, body) if node.op == "min" else (body, best)))
            return values.branch_integers(
                values.all((literal, values.some(body), -kept)), body, best
            )

        def listed(body: Integer) -> Integer:
            few = isinstance(body, Number) and body.bounds[1] - body.bounds[0] <= _FEW_VALUES
            return values.cases(body) if few else body

        nothing: Integer = NOTHING
        return reduce(better, ((literal, listed(body)) for literal, body in parts), nothing)

    def _geometry(self, node: x.Expr, of: Callable[[x.Expr], Any]) -> Options:
        values, board = self.values, self.board
        match node:
            case x.Step():
                return geometry.shift(values, board, node.way, of(node.point), of(node.direction))
            case x.Shift():
                return geometry.shift(values, board, node.way, of(node.points), of(node.directions))
            case x.Rays():
                operands = of(node.points), of(node.directions), of(node.through)
                return geometry.rays(values, board, node.way, *operands)
            case x.Spread():
                gates = [(gate.direction, of(gate.open)) for gate in node.gates]
                return geometry.spread(values, board, node.way, of(node.start), gates)
            case x.Between():
                measure = board.heading if node.op == "heading" else board.distance
                return values.apply(lambda a, b: [measure(a, b)], of(node.start), of(node.end))
            case x.Coordinate():
                axis = node.axis
                return values.apply(lambda point: [board.coordinate(point)[axis]], of(node.point))
            case x.At():
                columns, rows = map(set, zip(*board.coordinates.values(), strict=True))
                across, up = self.cases(of(node.x), columns), self.cases(of(node.y), rows)
                return values.apply(lambda a, b: [board.at(a, b)], across, up)
        raise Undecided("the prover cannot reason about a board without edges")

    def _seen(self, node: x.Expr, position: Position, bound: Locals) -> Any:
        values, box, placement = self.values, self.box, position.placement

        def of(part: x.Expr) -> Any:
            return self.value(part, position, bound)

        match node:
            case x.Mover():
                return position.mover
            case x.Read():
                result = blank(box, node.type)
                store = position.stores[node.variable]
                for keys, literal in self.entries(node.variable, [of(key) for key in node.keys]):
                    result = branch(box, node.type, literal, store[keys], result)
                return result
            case x.Occupied():
                return placement.occupied
            case x.Having():
                wanted = self.field_value(node.field, of(node.value))
                return options(
                    (point, values.overlap(stack[0][node.field], wanted))
                    for point, stack in placement.stacks.items()
                )
            case x.Top() if node.place.type == POINT:
                return placement.at(of(node.place))[0]
            case x.Top():
                return box.token(values.lowest(placement.holds(of(node.place))))
            case x.Contents() if node.place.type in (POINT, POINTS):
                return values.select(
                    (literal, box.numbered(stack[depth]))
                    for literal, stack in self._stacks(node.place, position, bound)
                    for depth in range(box.height)
                )
            case x.Contents():
                return placement.holds(of(node.place))
            case x.Tally():
                return self._tally(node, position, bound)
            case x.Was():
                past = position.before or position
                return self.value(
                    node.operand, Position(past.placement, past.stores, position.mover), bound
                )
            case x.Can():
                fixed = tuple(None if part is None else of(part) for part in node.offer.fixed)
                asked = Position(placement, position.stores, of(node.player))
                return values.both(
                    values.some(asked.mover), self.can(asked, node.offer.action, fixed, None)
                )
        raise Undecided(f"the prover has no encoding for {type(node).__name__}")

    def _stacks(self, place: x.Expr, position: Position, bound: Locals) -> list[tuple[int, Stack]]:
        found = self.value(place, position, bound)
        if place.type == POINT:
            return [(TRUE, position.placement.at(found))]
        return [(literal, position.placement.stacks[point]) for point, literal in found.items()]

    def _tally(self, node: x.Tally, position: Position, bound: Locals) -> Number:
        values, box, placement = self.values, self.box, position.placement
        place = self.value(node.place, position, bound)
        among = None if node.among is None else self.value(node.among, position, bound)
        if node.place.type not in (POINT, POINTS):
            pieces = dict.fromkeys(range(len(box.pieces.values)), TRUE) if among is None else among
            return total(
                pair
                for piece, literal in pieces.items()
                for pair in values.guarded(literal, placement.held(place, piece))
            )
        whole = node.place.type == POINTS and place == dict.fromkeys(placement.stacks, TRUE)
        if whole and among is not None and (kinds := box.kinds_in(among)) is not None:
            return total(
                p for k, lit in kinds.items() for p in values.guarded(lit, placement.laid[k])
            )
        if whole and among is None:
            return total(p for k in range(len(box.domains)) for p in placement.laid[k].pairs())
        return total(
            (values.both(literal, box.within(stack[depth], among)), 1)
            for literal, stack in self._stacks(node.place, position, bound)
            for depth in range(box.height)
        )
