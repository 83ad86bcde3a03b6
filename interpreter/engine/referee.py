"""Decides which moves are legal and makes them, compiling each part of a game on first use."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Clause, Form, Game, Rule
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL, Value
from ruleboard.interpreter.engine.closures.effects import ENDED, Passage, script
from ruleboard.interpreter.engine.closures.geometry import Shifters
from ruleboard.interpreter.engine.closures.scope import Scope, Unit
from ruleboard.interpreter.engine.frame import (
    HEADER,
    LOST,
    OUT,
    PLAYING,
    RESULT,
    Cause,
    Decision,
    Fault,
    Fixed,
    Frame,
    Layout,
    Meter,
    Result,
    World,
)
from ruleboard.interpreter.engine.move import Move, Signature
from ruleboard.interpreter.engine.planning.listing import define_listing, plan_listing
from ruleboard.interpreter.engine.planning.safety import clauses, judged_afterwards
from ruleboard.interpreter.engine.stock import Stock

K = TypeVar("K")
V = TypeVar("V")
Trace = list[Any] | None
EVERY = sys.maxsize
_STACK_DEPTH = 20_000
"""Room for the deepest expression or chain of follow-ups that the limits allow."""


class OnDemand(dict[K, V], Generic[K, V]):
    """Builds each entry when it is first needed. Threads that race build equal ones."""

    def __init__(self, build: Callable[[K], V]) -> None:
        self._build = build

    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self._build(key))


class Probe(NamedTuple):
    """One expression of a rule or action, taking that action's choices."""

    cause: Cause
    unit: Unit

    def value(
        self, world: World, mover: Value, meter: Meter, values: Fixed = (), was: World | None = None
    ) -> Any:
        try:
            return self.unit.value(world, mover, meter, values, was)
        except Fault as fault:
            raise fault.blame(self.cause) from None


class Made(NamedTuple):
    """What a moment left behind. With a `failure`, it stopped half way."""

    world: World
    queued: list[Decision]
    result: Result | None
    failure: str | None


class Referee:
    def __init__(self, core: Game, *, planned: bool = True) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_DEPTH))
        self.core, self.planned = core, planned
        self.layout = Layout(core)
        self.stock, self.shifters = Stock(self.layout), Shifters(core.board)
        self.signatures = [
            Signature(i, a.name, tuple((c.local.name, c.local.type) for c in a.choices), core.board)
            for i, a in enumerate(core.actions)
        ]
        self.signatures.append(Signature(-1, "stop", (), core.board))
        self.known = frozenset(self.signatures)
        self.stop = Move(self.signatures[-1], ())
        self.listings = OnDemand(self._listing)
        """By action, which of its choices are free, and the place among the rules of a duty."""
        self.tests = OnDemand(self._tests)
        """The conditions of the rules of a form, by form and action."""
        self.domains = OnDemand(self._domains)
        self._makings = OnDemand(self._making)
        self._declines = OnDemand(self._decline)
        self._weights = OnDemand(self._weighers)
        self._judged = OnDemand[int, bool](lambda action: judged_afterwards(core, action))

    # Compiling

    def scope(self, action: int | None) -> Scope:
        choices = () if action is None else self.core.actions[action].choices
        return Scope(self, [choice.local for choice in choices])

    def probe(self, part: Any, action: int | None, node: x.Expr, *, late: bool = False) -> Probe:
        """Compiles an expression of a rule or action. A `late` one is read after the move."""
        scope = self.scope(action)
        for local, value in reversed(() if action is None else self.core.actions[action].lets):
            if scope.facts.uses(node, local):
                node = x.Let(node.type, local, x.Was(value.type, value) if late else value, node)
        return Probe(Cause.of(part), scope.unit(scope.planned(node)))

    def _tests(self, key: tuple[Form, int | None]) -> list[Probe]:
        form, action = key
        return [self.probe(r, action, c.condition) for r, c in clauses(self.core, form, action)]

    def _domains(self, index: int) -> list[Probe]:
        """For each choice, whether it is in its domain; and last, the action's own condition."""
        action = self.core.actions[index]
        tests = [x.Member(BOOL, choice.local, choice.domain) for choice in action.choices]
        return [self.probe(action, index, test) for test in (*tests, action.condition)]

    def _weighers(self, index: int) -> list[Probe]:
        if index < 0:
            return []
        action = self.core.actions[index]
        return [self.probe(action, index, c.weight) for c in action.choices if c.weight is not None]

    def _listing(self, key: tuple[int, tuple[bool, ...], int | None]) -> Unit:
        action, free, duty = key
        scope = self.scope(action)
        clause = None if duty is None else clause_for(self.core.rules[duty], action)
        test = YES if clause is None else clause.condition
        if self.planned:
            return scope.unit(
                scope.planned(plan_listing(self.core, action, free, test, scope.facts))
            )
        return scope.unit(scope.code(define_listing(self.core, action, free, test)))

    def passages(self, form: Form, action: int | None = None) -> Iterator[Passage]:
        for rule, clause in clauses(self.core, form, action):
            yield Passage(Cause.of(rule), clause.effects, clause.condition)

    def _making(self, key: tuple[int, bool]) -> Unit:
        """The whole moment of a move, or only as far as the end of the action's body."""
        index, whole = key
        action, scope = self.core.actions[index], self.scope(index)
        cause = Cause.of(action)
        lets = tuple(e.Bind(local, value, ()) for local, value in action.lets)
        passages = [
            Passage(cause, lets + action.opening),
            *self.passages(Form.BEFORE, index),
            Passage(cause, action.body, strict=True),
        ]
        if whole:
            passages += [*self.passages(Form.AFTER, index), Passage(cause, action.closing)]
        return scope.unit(script(scope, passages))

    def _decline(self, index: int) -> list[tuple[int, Unit]]:
        units = []
        lets = self.core.actions[index].lets
        for place, rule in enumerate(self.core.rules):
            if rule.form is Form.DECLINED and (clause := clause_for(rule, index)):
                scope, cause = self.scope(index), Cause.of(rule)
                binds = tuple(e.Bind(local, x.Was(v.type, v), ()) for local, v in lets)
                passages = [
                    Passage(Cause.of(self.core.actions[index]), binds),
                    Passage(cause, clause.effects, clause.condition),
                ]
                units.append((place, scope.unit(script(scope, passages))))
        return units

    # Making moves

    def run(
        self,
        unit: Unit,
        world: World,
        mover: Value,
        meter: Meter,
        values: Fixed = (),
        was: World | None = None,
        trace: Trace = None,
    ) -> Made:
        """Runs a unit of effects as one moment."""
        f: Frame = [mover, meter, was, [], trace, None, None, 0, *world, *values, *unit.rest]
        for at in unit.copied:
            f[at] = f[at].copy()
        stop = unit.code(f)
        result = f[RESULT] if f[LOST] is None else _settled(f)
        made = f[HEADER : self.layout.end], f[OUT], result, None if stop is ENDED else stop
        return tuple.__new__(Made, made)

    def make(
        self, world: World, decision: Decision, move: Move, meter: Meter, trace: Trace = None
    ) -> Made:
        """Makes a move, without asking whether it is legal."""
        if (index := move._signature.index) >= 0:
            unit = self._makings[index, True]
            return self.run(unit, world, decision.player, meter, move._values, world, trace)
        steps = [
            (place, unit, fixed)
            for action, fixed in decision.offers
            for place, unit in self._declines[action]
        ]
        f: Frame = [decision.player, meter, world, [], trace, None, None, 0, *world]
        for _, unit, fixed in sorted(steps, key=lambda step: step[0]):
            f = [*f[: self.layout.end], *fixed, *unit.rest]
            for at in unit.copied:
                f[at] = f[at].copy()
            if unit.code(f):
                break
        return Made(f[HEADER : self.layout.end], f[OUT], _settled(f), None)

    def survives(self, world: World, mover: Value, move: Move, meter: Meter) -> bool:
        """Whether the move's body succeeds, and no `always` or `then must` objects to it."""
        index = move._signature.index
        judged = self._judged[index]
        unit = self._makings[index, judged]
        meter.spend(4 + (len(world) + len(unit.rest) + len(world[0])) // 50)
        made = self.run(unit, world, mover, meter, move._values, world)
        if made.failure or not judged:
            return not made.failure
        for test in self.tests[Form.ALWAYS, None]:
            if not test.value(made.world, mover, meter, (), world):
                return False
        for decision in made.queued:
            if decision.mode == "must" and not self.offered(made.world, decision, meter, 1):
                return False
        return True

    # Listing moves

    def offered(
        self, world: World, decision: Decision, meter: Meter, limit: int = EVERY
    ) -> list[Move]:
        """The legal moves of a decision, duties and `stop` aside. It may stop at `limit` moves."""
        found: list[Move] = []
        for action, fixed in decision.offers:
            unit = self.listings[action, tuple([value is None for value in fixed]), None]
            header = [decision.player, meter, None, found, None, None, None, limit]
            if unit.code([*header, *world, *fixed, *unit.rest]):
                break
        return found

    def weighted(self, world: World, moves: Sequence[Move], meter: Meter) -> list[Move]:
        """The moves of chance, each with its probability."""
        weights = [
            prod(
                max(0, weigher.value(world, None, meter, move._values) or 0)
                for weigher in self._weights[move.index]
            )
            for move in moves
        ]
        total = sum(weights)
        return [
            Move(move._signature, move._values, weight / total if total else 1 / len(moves))
            for move, weight in zip(moves, weights, strict=True)
        ]


def clause_for(rule: Rule, action: int) -> Clause | None:
    return next((clause for clause in rule.clauses if clause.action in (action, None)), None)


def _settled(f: Frame) -> Result | None:
    """How the game has ended, now that all the rules of a moment have run."""
    result: Result | None = f[RESULT]
    if result is None and f[LOST] is not None and f[PLAYING].bit_count() <= 1:
        return Result(f[PLAYING], (), f[LOST])
    return result
