"""Core expressions as values that depend on unknowns."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from typing import Any, NoReturn

from attrs import evolve

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.effects import on_board
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.types import BOOL, POINT, Bool, SetOf, Type, members
from ruleboard.interpreter.prover.encoding import geometry
from ruleboard.interpreter.prover.encoding.canonical import Canonicaliser
from ruleboard.interpreter.prover.encoding.known import UNKNOWN
from ruleboard.interpreter.prover.encoding.pieces import PieceTerm, case_of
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

Locals = dict[int, Any]
Asker = Callable[[Position, int, tuple[Any, ...], tuple[int, ...] | None], int]
"""Says whether the position's mover has a legal move of an action, with some choices fixed,
under some of the rules or else all."""


class Cache:
    """The values worked out so far, for every game on one set of equipment."""

    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns = unknowns
        self.forms: dict[Hashable, int] = {}
        self.results: dict[Hashable, Any] = {}


class Evaluator:
    def __init__(self, game: Game, cache: Cache, can: Asker) -> None:
        self.game, self.unknowns, self.can = game, cache.unknowns, can
        self.values, self.box = self.unknowns.values, self.unknowns.box
        self.results = cache.results
        self.canonical = Canonicaliser(game, cache.forms).of

    def value(self, node: x.Expr, position: Position, bound: Locals) -> Any:
        if isinstance(node, x.Local):
            return bound[node.slot]
        # The key holds only what the node reads, so its value outlasts a change to anything else.
        number, slots, variables, pieces, mover, past = self.canonical(node)
        key = [number, *[bound[slot] for slot in slots], mover and position.mover]
        for seen in (position, position.before or position) if past else (position,):
            key += [pieces and seen.placement, *[seen.stores[n] for n in variables]]
        result = self.results.get(whole := tuple(key))
        if result is None:
            self.values.budget.check()
            if type(node) not in ENCODERS:
                raise Undecided(UNKNOWN)
            result = self.results[whole] = ENCODERS[type(node)](_Env(self, position, bound), node)
        return result

    def cases(self, value: Any, wanted: Any = None) -> Options:
        """Any single value, case by case."""
        if isinstance(value, PieceTerm):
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

    def each(self, local: x.Local, found: Options, bound: Locals) -> Iterator[Any]:
        """Each possible member, lowest first, with its literal and the locals that name it."""
        for member, literal in sorted(found.items()):
            value = self.unknowns.single(local.type, exactly(member))
            yield member, literal, {**bound, local.slot: value}

    def rounds(self, local: x.Local, found: Options, bound: Locals) -> Iterator[tuple[int, Locals]]:
        """The rounds of a loop. Over one value, whatever it may be, there is only one."""
        if isinstance(found, Single) and len(found) > 1:
            value = self.unknowns.single(local.type, found)
            return iter([(self.values.some(found), {**bound, local.slot: value})])
        return ((literal, inner) for _, literal, inner in self.each(local, found, bound))

    def member(self, item: Any, found: Options) -> int:
        if isinstance(item, PieceTerm):
            return self.box.within(item, found)
        return self.values.overlap(self.cases(item, found), found)


class _Env:
    """Where a node is being encoded. Calling it gives the value of an operand there."""

    def __init__(self, evaluator: Evaluator, position: Position, bound: Locals) -> None:
        self.evaluator, self.position, self.bound = evaluator, position, bound
        self.values, self.box, self.unknowns = evaluator.values, evaluator.box, evaluator.unknowns
        self.board, self.placement = self.unknowns.board, position.placement

    def __call__(self, node: x.Expr, bound: Locals | None = None) -> Any:
        return self.evaluator.value(node, self.position, bound or self.bound)

    def typed(self, type_: Type, cases: Options) -> Any:
        return cases.get(True, FALSE) if type_ == BOOL else self.unknowns.single(type_, cases)


def _choose(of: _Env, node: x.Choose) -> Any:
    if abs(condition := of(node.condition)) == TRUE:
        return of(node.then if condition == TRUE else node.otherwise)
    return branch(of.box, node.type, condition, of(node.then), of(node.otherwise))


def _compare(of: _Env, node: x.Compare) -> int:
    a, b = of(node.left), of(node.right)
    if isinstance(node.left.type, (Bool, SetOf)):
        return alike(of.box, a, b)
    if isinstance(a, PieceTerm):
        return of.values.both(a.present, of.box.alike(a, b))
    return of.values.compare(node.op, a, b)


def _is_none(of: _Env, node: x.IsNone) -> int:
    if isinstance(node.operand.type, (Bool, SetOf)):
        return FALSE
    return -(a.present if isinstance(a := of(node.operand), PieceTerm) else of.values.some(a))


def _gather(of: _Env, node: x.Gather) -> Options:
    items = [of.evaluator.cases(of(item)) for item in node.items]
    return Single(items[0]) if len(items) == 1 else of.values.select((TRUE, n) for n in items)


def _combine(of: _Env, node: x.Combine) -> Any:
    if node.op == "|":
        return of.values.select((TRUE, of(part)) for part in node.operands)
    operation = of.values.meet if node.op == "&" else of.values.without
    return reduce(lambda a, b: a and operation(a, of(b)), node.operands[1:], of(node.operands[0]))


def _look_up(of: _Env, node: x.Lookup) -> Any:
    entries = node.table.entries
    operands = [
        of.evaluator.cases(key, sorted({r[n] for r in entries}) if isinstance(key, Number) else ())
        for n, key in enumerate(map(of, node.keys))
    ]

    def results(*row: int) -> Any:
        entry = entries.get(row[: len(node.keys)])
        return members(entry or 0) if isinstance(node.type, SetOf) else [case_of(entry)]

    return of.typed(node.type, of.values.apply(results, *operands or [exactly(0)]))


def _first(of: _Env, node: x.First) -> Any:
    values, found = of.values, of(node.set)
    lowest = values.lowest(found)
    if node.start:
        start = (
            of.evaluator.cases(start) if isinstance(start := of(node.start), PieceTerm) else start
        )
        below = options((n, -values.compare("<=", start, exactly(n))) for n in found)
        later = values.without(found, below)
        lowest = values.branch(values.some(later), values.lowest(later), lowest)
    return of.unknowns.single(node.type, lowest)


def _filter(of: _Env, node: x.Filter) -> Options:
    each = of.evaluator.each(node.local, of(node.set), of.bound)
    return options((n, of.values.both(lit, of(node.condition, inner))) for n, lit, inner in each)


def _fold(of: _Env, node: x.Fold) -> Any:
    values, rounds = of.values, of.evaluator.rounds(node.local, of(node.set), of.bound)
    parts = ((literal, of(node.body, inner)) for literal, inner in rounds)
    if node.op == "some":
        return values.any(values.both(literal, body) for literal, body in parts)
    if node.op == "every":
        return values.all(values.either(-literal, body) for literal, body in parts)
    if node.op == "union":
        return values.select(parts)
    if node.op == "sum":
        numbers = ((literal, values.number(body)) for literal, body in parts)
        return total(p for lit, n in numbers for p in values.guarded(values.both(lit, n.known), n))
    best: Integer = NOTHING
    for literal, body in parts:
        if isinstance(body, Number) and body.bounds[1] - body.bounds[0] <= _FEW_VALUES:
            body = values.cases(body)
        kept = values.compare("<=", *((best, body) if node.op == "min" else (body, best)))
        best = values.branch_integers(values.all((literal, values.some(body), -kept)), body, best)
    return best


def _spread(of: _Env, node: x.Spread) -> Options:
    gates = [(gate.direction, of(gate.open)) for gate in node.gates]
    return geometry.spread(of.values, of.board, node.way, of(node.start), gates)


def _between(of: _Env, node: x.Between) -> Options:
    measure = of.board.heading if node.op == "heading" else of.board.distance
    return of.values.apply(lambda a, b: [measure(a, b)], of(node.start), of(node.end))


def _at(of: _Env, node: x.At) -> Options:
    columns, rows = map(set, zip(*of.board.coordinates.values(), strict=True))
    across, up = of.evaluator.cases(of(node.x), columns), of.evaluator.cases(of(node.y), rows)
    return of.values.apply(lambda a, b: [of.board.at(a, b)], across, up)


def _endless(of: _Env, node: x.Endless) -> NoReturn:
    raise Undecided("the prover cannot reason about a board without edges")


def _recall(of: _Env, node: x.Recall) -> NoReturn:
    raise Undecided("the prover cannot reason about the positions that came before")


def _read(of: _Env, node: x.Read) -> Any:
    result, store = blank(of.box, node.type), of.position.stores[node.variable]
    for keys, literal in of.evaluator.entries(node.variable, [of(key) for key in node.keys]):
        result = branch(of.box, node.type, literal, store[keys], result)
    return result


def _having(of: _Env, node: x.Having) -> Options:
    wanted, stacks = of.evaluator.field_value(node.field, of(node.value)), of.placement.stacks
    return options((at, of.values.overlap(s[0][node.field], wanted)) for at, s in stacks.items())


def _top(of: _Env, node: x.Top) -> PieceTerm:
    if node.place.type == POINT:
        return of.placement.at(of(node.place))[0]
    return of.box.token(of.values.lowest(of.placement.holds(of(node.place))))


def _lying(of: _Env, place: x.Expr) -> list[tuple[int, PieceTerm]]:
    """Each piece that may lie on a point or a set of points, if its literal holds."""
    if place.type == POINT:
        stacks = [(TRUE, of.placement.at(of(place)))]
    else:
        stacks = [(literal, of.placement.stacks[point]) for point, literal in of(place).items()]
    return [(literal, stack[depth]) for literal, stack in stacks for depth in range(of.box.height)]


def _contents(of: _Env, node: x.Contents) -> Options:
    if not on_board(node.place):
        return of.placement.holds(of(node.place))
    return of.values.select((lit, of.box.numbered(token)) for lit, token in _lying(of, node.place))


def _tally(of: _Env, node: x.Tally) -> Number:
    values, box, placement, place = of.values, of.box, of.placement, of(node.place)
    among = of(node.among or x.Const(SetOf(box.pieces.type), (1 << len(box.pieces.values)) - 1))
    if not on_board(node.place):
        parts = [(literal, placement.held(place, piece)) for piece, literal in among.items()]
    # Over the whole board, the running count of each kind shows how little one move changes.
    elif place == dict.fromkeys(placement.stacks, TRUE) and (kinds := box.kinds_in(among)):
        parts = [(literal, placement.laid[kind]) for kind, literal in kinds.items()]
    else:
        wanted, lying = among if node.among else None, _lying(of, node.place)
        return total((values.both(lit, box.within(token, wanted)), 1) for lit, token in lying)
    return total(pair for literal, count in parts for pair in values.guarded(literal, count))


def _was(of: _Env, node: x.Was) -> Any:
    past = evolve(of.position.before or of.position, mover=of.position.mover, before=None)
    return of.evaluator.value(node.operand, past, of.bound)


def _can(of: _Env, node: x.Can) -> int:
    fixed = tuple(part and of(part) for part in node.offer.fixed)
    asked = evolve(of.position, mover=of(node.player), before=None)
    able = of.evaluator.can(asked, node.offer.action, fixed, None)
    return of.values.both(of.values.some(asked.mover), able)


ENCODERS: dict[type, Callable[[_Env, Any], Any]] = {
    x.Const: lambda of, n: of.unknowns.constant(n.type, n.value),
    x.Local: lambda of, n: of.bound[n.slot],
    x.Let: lambda of, n: of(n.body, {**of.bound, n.local.slot: of(n.value)}),
    x.Not: lambda of, n: -of(n.operand),
    x.Logic: lambda of, n: (of.values.all if n.op == "and" else of.values.any)(map(of, n.operands)),
    x.Arithmetic: lambda of, n: of.values.arithmetic(n.op, of(n.left), of(n.right)),
    x.Member: lambda of, n: of.evaluator.member(of(n.item), of(n.set)),
    x.Some: lambda of, n: of.values.some(of(n.set)),
    x.Count: lambda of, n: of.values.count(of(n.set)),
    x.FieldOf: lambda of, n: of.typed(n.type, of(n.piece)[n.field]),
    x.WithField: lambda of, n: of.box.changed(
        of(n.piece), n.field, of.evaluator.field_value(n.field, of(n.value))
    ),
    x.Step: lambda of, n: geometry.shift(of.values, of.board, n.way, of(n.point), of(n.direction)),
    x.Shift: lambda of, n: geometry.shift(
        of.values, of.board, n.way, of(n.points), of(n.directions)
    ),
    x.Rays: lambda of, n: geometry.rays(
        of.values, of.board, n.way, of(n.points), of(n.directions), of(n.through)
    ),
    x.Coordinate: lambda of, n: of.values.apply(
        lambda point: [of.board.coordinate(point)[n.axis]], of(n.point)
    ),
    x.Mover: lambda of, n: of.position.mover,
    x.Occupied: lambda of, n: of.placement.occupied,
    x.Choose: _choose, x.Compare: _compare, x.IsNone: _is_none, x.Lookup: _look_up,
    x.Gather: _gather, x.Combine: _combine, x.First: _first, x.Filter: _filter, x.Fold: _fold,
    x.Spread: _spread, x.Between: _between, x.At: _at, x.Endless: _endless, x.Read: _read,
    x.Having: _having, x.Top: _top, x.Contents: _contents, x.Tally: _tally, x.Was: _was,
    x.Can: _can, x.Recall: _recall,
}  # fmt: skip
