"""The moments at which rules come into play: moves, and the pauses between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import evolve

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.passes.plan import PlanStep, Test, rule_steps
from ruleboard.interpreter.prover.encoding.assumptions import Situation
from ruleboard.interpreter.prover.encoding.effects import Execution
from ruleboard.interpreter.prover.encoding.expressions import Locals
from ruleboard.interpreter.prover.encoding.pieces import PieceTerm
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.encoding.rules import EFFECTS, EncodedRules, Rules, blaming
from ruleboard.interpreter.prover.encoding.tracking import TrackedPiece
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE


class Tracking(NamedTuple):
    """Which piece a run follows: one that lies there before or after the body, on top or not."""

    early: bool
    buried: bool


class Event:
    """A moment at which rules may run: a move, or a pause between moves."""

    def __init__(
        self,
        encoded: EncodedRules,
        action: int | None,
        chosen: tuple[Any, ...],
        situation: Situation,
        position: Position | None = None,
    ) -> None:
        self.encoded, self.values = encoded, encoded.values
        self.action, self.chosen, self.situation = action, chosen, situation
        self.position = position or encoded.positions[situation]
        self.fired: dict[tuple[Rules, int | None], int] = {}
        """That a rule's condition held, when it ran among these rules."""
        self._runs: dict[tuple[Rules, Tracking | None], Execution] = {}

    @cached_property
    def bound(self) -> Locals:
        if self.action is None:
            return {}
        action = self.encoded.game.actions[self.action]
        bound = {c.local.slot: value for c, value in zip(action.choices, self.chosen, strict=True)}
        position = self.position
        if self.situation == "imagined" and position.before:
            # Another rule about declining may have run since these were worked out.
            position = evolve(position.before, mover=position.mover)
        with blaming(action.span):
            for local, value in action.lets:
                bound[local.slot] = self.encoded.evaluator.value(value, position, bound)
        return bound

    def described(self, rules: Rules = ()) -> list[int]:
        """That it can happen, permitted or not; the `before` rules among these may help."""
        return []

    def legal(self, rules: Rules) -> Iterator[int]:
        """What makes it legal under these rules, duties aside."""
        return iter(())

    def run(self, rules: Rules = (), tracking: Tracking | None = None) -> Execution:
        """What happens with the effects among these rules alone."""
        key = (self.encoded.only(rules, *EFFECTS), tracking)
        if key not in self._runs:
            self._runs[key] = self._run(*key)
        return self._runs[key]

    def _run(self, rules: Rules, tracking: Tracking | None) -> Execution:
        evaluator, position = self.encoded.evaluator, self.position
        run = Execution(evaluator, evolve(position, before=position.before or position))
        if tracking and (tracking.early or isinstance(self, PauseEvent)):
            self._track(run, tracking)
        for step in self.steps(rules):
            with blaming(step.source.span):
                met = evaluator.value(step.condition, run.position, self.bound)
                met = self.fired[rules, step.rule] = self.values.both(met, -run.ended)
                run.run(step.effects, self.bound, met, step.strict)
            if tracking and step.strict and not tracking.early:
                self._track(run, tracking)
        return run

    def fires(self, rule: int, rules: Rules) -> int:
        rules = self.encoded.only(rules, *EFFECTS)
        self.run(rules)
        return self.fired.get((rules, rule), FALSE)

    def steps(self, rules: Rules) -> tuple[PlanStep, ...]:
        """What runs, in order, under these rules."""
        raise NotImplementedError

    def _track(self, run: Execution, tracking: Tracking) -> None:
        run.tracked = TrackedPiece.of(run.placement, *self.encoded.followed(tracking.buried))
        run.followed = run.tracked.token

    def tracks(self, selections: Sequence[Rules]) -> Iterator[tuple[PieceTerm, list[TrackedPiece]]]:
        """Any one piece, and where each selection of rules leaves it. A top piece and a buried one
        are asked about apart, since most effects plainly leave the second alone."""
        early = any(self.encoded.only(rules, Form.BEFORE) for rules in selections)
        for buried in (False, True)[: self.encoded.game.height]:
            runs = [self.run(rules, Tracking(early, buried)) for rules in selections]
            yield runs[0].followed, [run.tracked for run in runs if run.tracked]


class PauseEvent(Event):
    """The start or end of a turn, a stuck player, or a declined offer, after any past."""

    def __init__(
        self, encoded: EncodedRules, action: int | None, form: Form, situation: Situation
    ) -> None:
        chosen = () if action is None else encoded.any_choices(action, "declined", nullable=True)
        position = evolve(encoded.positions[situation], before=encoded.past)
        super().__init__(encoded, action, chosen, situation, position)
        self.form = form

    def steps(self, rules: Rules) -> tuple[PlanStep, ...]:
        steps = rule_steps(self.encoded.game, self.form, self.action)
        return tuple(step for step in steps if step.rule in rules)


class MoveEvent(Event):
    """A move of one action, whose choices may be unknown."""

    action: int

    def _passes(self, test: Test) -> int:
        with blaming(test.source.span):
            holds: int = self.encoded.evaluator.value(test.holds, self.position, self.bound)
        return holds

    @cached_property
    def offered(self) -> int:
        """That the choices are in their domains and the action's condition holds."""
        plan = self.encoded.plans[self.action]
        return self.values.all(map(self._passes, (*plan.domains, plan.condition)))

    def meets(self, rule: int) -> int:
        return self.encoded.holds(rule, self.action, self.position, self.bound)

    def _own(self, rules: Rules, *forms: Form) -> Rules:
        clauses = self.encoded.clauses
        return tuple(r for r in self.encoded.only(rules, *forms) if self.action in clauses[r])

    def described(self, rules: Rules = ()) -> list[int]:
        helped = self.run(self._own(rules, Form.BEFORE)).succeeded
        return [self.offered, self.values.either(self.run().succeeded, helped)]

    def permitted(self, rules: Rules) -> int:
        if (permits := self.encoded.plans[self.action].permits) is None:
            return TRUE
        return self.values.any(self._passes(test) for test in permits if test.rule in rules)

    def spared(self, rule: int, effects: Rules) -> int:
        """That a prohibition lets the move pass, when these rules' effects run with it."""
        if self.encoded.game.rules[rule].form is Form.NEVER:
            return -self.meets(rule)
        return self.encoded.holds(
            rule, None, self.run(self._own(effects, Form.BEFORE, Form.AFTER)).position, {}
        )

    def legal(self, rules: Rules, permitted: bool = True) -> Iterator[int]:
        """With `permitted` false, the move need not be permitted."""
        yield self.permitted(rules) if permitted else TRUE
        yield self.offered
        plan = self.encoded.plans[self.action]
        yield from (self._passes(test) for test in plan.prohibitions if test.rule in rules)
        yield self.run(self._own(rules, Form.BEFORE)).succeeded
        yield from (self.spared(rule, rules) for rule in self.encoded.only(rules, Form.ALWAYS))
        if "must" in self.encoded.assumptions.modes:
            yield self._followed(self.run(self._own(rules, Form.BEFORE, Form.AFTER)), rules)

    def _followed(self, run: Execution, rules: Rules) -> int:
        """That each `then must` that is reached has a move."""
        values, parts = self.values, []
        for guard, mode, player, offers in run.queue:
            if mode == "must":
                position = Position(run.placement, run.position.stores, player)
                open_ = (self.encoded.evaluator.can(position, *offer, rules) for offer in offers)
                parts.append(values.any([-guard, *open_]))
        return values.all(parts)

    def rank(self, duties: Rules) -> list[int]:
        """Which duties it meets. The moves that survive them are those that rank highest."""
        for rule in duties:
            if any(clause.goal for clause in self.encoded.clauses[rule].values()):
                reason = "the prover cannot weigh a duty to make something as great as possible"
                raise Undecided(reason, self.encoded.game.rules[rule].span)
        return [self.meets(rule) for rule in duties]

    def outranks(self, other: MoveEvent, duties: Rules) -> int:
        higher = FALSE
        for ours, theirs in zip(self.rank(duties)[::-1], other.rank(duties)[::-1], strict=True):
            ahead, behind = self.values.both(ours, -theirs), self.values.both(-ours, theirs)
            higher = self.values.either(ahead, self.values.both(-behind, higher))
        return higher

    def steps(self, rules: Rules) -> tuple[PlanStep, ...]:
        """With `after turn` rules among these, the move is taken to be the last of its turn."""
        encoded, plan = self.encoded, self.encoded.plans[self.action].under(rules)
        late = [step for step in rule_steps(encoded.game, Form.AFTER_TURN) if step.rule in rules]
        counted = [PlanStep(plan.action, None, YES, encoded.turn_counted)] if late else []
        return (*plan.steps, *counted, *late)
