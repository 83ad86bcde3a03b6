"""Decides which moves are legal and makes them, compiling each part of a game on first use."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import Way
from ruleboard.dsl.core.game import Form, Game
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.passes.plan import (
    ActionPlan,
    PlanStep,
    Test,
    clause_for,
    plan_action,
    rule_steps,
    rule_tests,
)
from ruleboard.interpreter.engine.closures.compiler import Unit, UnitCompiler
from ruleboard.interpreter.engine.closures.effects import ENDED, Passage, script
from ruleboard.interpreter.engine.frame import (
    LOST,
    MOVER,
    OUT,
    PLAYING,
    RESULT,
    STACKS,
    Cause,
    Conclusion,
    Decision,
    Fixed,
    Frame,
    FrameLayout,
    Meter,
    OnDemand,
    RuleFault,
    World,
    new_frame,
)
from ruleboard.interpreter.engine.marker import Marker
from ruleboard.interpreter.engine.move import Move, MoveSignature
from ruleboard.interpreter.engine.planning.listing import define_listing, plan_listing, with_lets
from ruleboard.interpreter.engine.sets import Shifter, shifter
from ruleboard.interpreter.engine.stock import Stock

Trace = list[Any] | None
EVERY = sys.maxsize


class Probe(NamedTuple):
    """One expression of a rule or action, taking that action's choices."""

    cause: Cause
    unit: Unit

    def value(
        self, world: World, mover: Value, meter: Meter, values: Fixed = (), was: World | None = None
    ) -> Any:
        try:
            return self.unit.value(world, mover, meter, values, was)
        except RuleFault as fault:
            raise fault.blame(self.cause) from None


class Made(NamedTuple):
    """What a moment left behind. With a `failure`, it stopped half way."""

    world: World
    queued: list[Decision]
    result: Conclusion | None
    failure: str | None


class Referee:
    def __init__(self, core: Game, *, planned: bool = True) -> None:
        self.core, self.planned = core, planned
        self.marker: Marker | None = None
        """Set before anything is compiled, to profile the game."""
        self.layout = FrameLayout(core)
        self.stock = Stock(self.layout)
        self.shifters = OnDemand[tuple[Way, int], Shifter](lambda key: shifter(core.board, *key))
        self.signatures = [
            MoveSignature(
                i, a.name, tuple((c.local.name, c.local.type) for c in a.choices), core.board
            )
            for i, a in enumerate(core.actions)
        ]
        self.signatures.append(MoveSignature(-1, "stop", (), core.board))
        self.known = frozenset(self.signatures)
        self.stop = Move(self.signatures[-1], ())
        self.plans = OnDemand[int, ActionPlan](lambda action: plan_action(core, action))
        self.listings = OnDemand(self._listing)
        """By action, which of its choices are free, and the place among the rules of a duty."""
        self.tests = OnDemand[tuple[Form, int | None], list[Probe]](
            lambda key: self._probes(key[1], rule_tests(core, *key))
        )
        """By form and action, the tests of its rules. Each is true when it speaks for a move."""
        self.domains = OnDemand(self._domains)
        self._makings = OnDemand(self._making)
        self._declines = OnDemand(self._decline)
        self._weights = OnDemand(self._weighers)
        self._judged = OnDemand[int, bool](lambda action: self.plans[action].judged_afterwards)

    # Compiling

    def compiler(self, action: int | None) -> UnitCompiler:
        choices = () if action is None else self.core.actions[action].choices
        return UnitCompiler(self, [choice.local for choice in choices])

    @limits.deep_trees
    def probe(self, part: Any, action: int | None, node: x.Expr, *, late: bool = False) -> Probe:
        """Compiles an expression of a rule or action. A `late` one is read after the move."""
        compiler = self.compiler(action)
        if action is not None:
            node = with_lets(self.core.actions[action], node, compiler.facts, late=late)
        return Probe(Cause.of(part), compiler.unit(compiler.planned(node)))

    def _probes(self, action: int | None, tests: Iterable[Test]) -> list[Probe]:
        return [self.probe(test.source, action, test.holds) for test in tests]

    def _domains(self, index: int) -> list[Probe]:
        """For each choice, whether it is in its domain; and last, the action's own condition."""
        plan = self.plans[index]
        return self._probes(index, (*plan.domains, plan.condition))

    def _weighers(self, index: int) -> list[Probe]:
        if index < 0:
            return []
        action = self.core.actions[index]
        return [self.probe(action, index, c.weight) for c in action.choices if c.weight is not None]

    def _listing(self, key: tuple[int, tuple[bool, ...], int | None]) -> Unit:
        action, free, duty = key
        compiler, plan = self.compiler(action), self.plans[action]
        clause = None if duty is None else clause_for(self.core.rules[duty], action)
        test = YES if clause is None else clause.condition
        if not self.planned:
            return compiler.unit(compiler.code(define_listing(plan, free, test, compiler.facts)))
        code = compiler.planned(plan_listing(plan, free, test, compiler.narrower))
        return compiler.unit(self.marker.marked(action + 1, code) if self.marker else code)

    def _script(self, index: int, steps: Iterable[PlanStep], *, late: bool = False) -> Unit:
        """Some steps, after the action's `let`s. `late` ones may follow others in their moment."""
        action, compiler = self.core.actions[index], self.compiler(index)
        lets = tuple(e.Bind(k, x.Was(v.type, v) if late else v, ()) for k, v in action.lets)
        passages = Passage(Cause.of(action), lets), *map(Passage.of, steps)
        return compiler.unit(script(compiler, passages))

    def _making(self, key: tuple[int, bool]) -> Unit:
        """The whole moment of a move, or only as far as the end of the action's body."""
        index, whole = key
        plan = self.plans[index]
        return self._script(index, plan.steps if whole else (*plan.before, plan.body))

    def _decline(self, index: int) -> list[tuple[int, Unit]]:
        steps = rule_steps(self.core, Form.DECLINED, index)
        return [(step.rule or 0, self._script(index, [step], late=True)) for step in steps]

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
        f = new_frame(world, mover, meter, values, unit.rest, was, [], trace)
        for at in unit.copied:
            f[at] = f[at].copy()
        stop = unit.code(f)
        result = f[RESULT] if f[LOST] is None else _settled(f)
        made = f[: self.layout.end], f[OUT], result, None if stop is ENDED else stop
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
        f = new_frame(world, decision.player, meter, was=world, out=[], trace=trace)
        for _, unit, fixed in sorted(steps, key=lambda step: step[0]):
            # The steps are one moment, so they share the world and the registers.
            f[self.layout.end : MOVER] = *fixed, *unit.rest
            for at in unit.copied:
                f[at] = f[at].copy()
            if unit.code(f):
                break
        return Made(f[: self.layout.end], f[OUT], _settled(f), None)

    def try_out(
        self, world: World, decision: Decision, move: Move, meter: Meter, trace: Trace = None
    ) -> Made:
        """`make`, for a move that is only being looked at."""
        trying, meter.trying = meter.trying, True
        made = self.make(world, decision, move, meter, trace)
        meter.trying = trying
        return made

    def survives(self, world: World, mover: Value, move: Move, meter: Meter) -> bool:
        """Whether the move's body succeeds, and no `always` or `then must` objects to it."""
        index = move._signature.index
        judged = self._judged[index]
        unit = self._makings[index, judged]
        meter.spend(4 + (len(world) + len(unit.rest) + len(world[STACKS])) // 50)
        trying, meter.trying = meter.trying, True
        made = self.run(unit, world, mover, meter, move._values, world)
        meter.trying = trying
        if made.failure or not judged:
            return not made.failure
        for test in self.tests[Form.ALWAYS, None]:
            if not test.value(made.world, mover, meter, (), world):
                return False
        for decision in made.queued:
            if decision.mode == "must":
                with limits.deep_trees:
                    if not self.offered(made.world, decision, meter, 1):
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
            if unit.list_moves(world, decision.player, meter, fixed, found, limit):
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


def _settled(f: Frame) -> Conclusion | None:
    """How the game has ended, now that all the rules of a moment have run."""
    result: Conclusion | None = f[RESULT]
    if result is None and f[LOST] is not None and f[PLAYING].bit_count() <= 1:
        return Conclusion(f[PLAYING], (), f[LOST])
    return result
