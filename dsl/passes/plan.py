"""The plan of an action: what makes a move of it legal, and what making one runs, in order.

This is the definition at the head of `core/game.py`, as data. The engine, the compiler, the prover
and the explanations all go by it, so each test and step says which rule it comes from. Nothing is
simplified here, and duties are left out: they compare moves, so no test of one move can say them.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from attrs import evolve, frozen

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action, Clause, Form, Game, Rule
from ruleboard.dsl.core.truth import NO, YES, logic, negate
from ruleboard.dsl.core.types import BOOL
from ruleboard.dsl.core.walk import walk


class Test(NamedTuple):
    """A condition that speaks for a move when it `holds`, even if a `never` is its source."""

    source: Rule | Action
    rule: int | None
    """The source's place among the game's rules, or None for the action itself."""
    holds: x.Expr


class PlanStep(NamedTuple):
    """Effects that run if a condition holds on the position that the steps before have left."""

    source: Rule | Action
    rule: int | None
    condition: x.Expr
    effects: e.Block
    strict: bool = False
    """True of the body alone: an effect that fails there makes the move illegal."""

    @property
    def block(self) -> e.Block:
        return self.effects if self.condition == YES else (e.If(self.condition, self.effects),)


@frozen(eq=False)
class ActionPlan:
    """Its expressions use the action's choices and `lets`, except for those of `invariants`."""

    index: int
    action: Action
    domains: tuple[Test, ...]
    """For each choice, that its value is in its domain."""
    condition: Test
    permits: tuple[Test, ...] | None
    """One of these has to hold. None for a follow-up, which needs no permission."""
    prohibitions: tuple[Test, ...]
    before: tuple[PlanStep, ...]
    """The action's opening, then the `before` rules."""
    body: PlanStep
    after: tuple[PlanStep, ...]
    """The `after` rules, then the action's closing."""
    invariants: tuple[Test, ...]
    """The `always` rules, which have to hold once all the steps have run."""

    @property
    def steps(self) -> tuple[PlanStep, ...]:
        return (*self.before, self.body, *self.after)

    @property
    def permitted(self) -> x.Expr:
        return YES if self.permits is None else logic("or", (test.holds for test in self.permits))

    @property
    def allowed(self) -> x.Expr:
        """All that is asked, before it is made, of a move whose choices are in their domains."""
        spared = (test.holds for test in self.prohibitions)
        return logic("and", (self.condition.holds, self.permitted, *spared))

    @property
    def follow_ups(self) -> list[e.Then]:
        """Every `then` that a move might run."""
        nodes = walk(*(effect for step in self.steps for effect in step.effects))
        return [node for node in nodes if isinstance(node, e.Then)]

    @property
    def insists(self) -> bool:
        """Whether a move might queue a `then must`, which has to have a legal move of its own."""
        return any(then.mode == "must" for then in self.follow_ups)

    @property
    def judged_afterwards(self) -> bool:
        """Whether a move whose body succeeds can still turn out illegal."""
        return bool(self.invariants) or self.insists

    def under(self, rules: Container[int]) -> ActionPlan:
        """The plan as it would be if the game had only the rules at these places."""

        def tests(found: tuple[Test, ...]) -> tuple[Test, ...]:
            return tuple(test for test in found if test.rule in rules)

        def steps(found: tuple[PlanStep, ...]) -> tuple[PlanStep, ...]:
            return tuple(step for step in found if step.rule is None or step.rule in rules)

        return evolve(
            self,
            permits=self.permits and tests(self.permits),
            prohibitions=tests(self.prohibitions),
            before=steps(self.before),
            after=steps(self.after),
            invariants=tests(self.invariants),
        )


def plan_action(game: Game, index: int) -> ActionPlan:
    action = game.actions[index]

    domains = (x.Member(BOOL, choice.local, choice.domain) for choice in action.choices)
    return ActionPlan(
        index,
        action,
        domains=tuple(Test(action, None, domain) for domain in domains),
        condition=Test(action, None, action.condition),
        permits=None if action.follow_up else rule_tests(game, Form.MAY, index),
        prohibitions=rule_tests(game, Form.NEVER, index),
        before=(PlanStep(action, None, YES, action.opening), *rule_steps(game, Form.BEFORE, index)),
        body=PlanStep(action, None, YES, action.body, strict=True),
        after=(*rule_steps(game, Form.AFTER, index), PlanStep(action, None, YES, action.closing)),
        invariants=rule_tests(game, Form.ALWAYS),
    )


def clause_for(rule: Rule, action: int | None) -> Clause | None:
    """What a rule says of an action, unless an option has switched that off."""
    for clause in rule.clauses:
        # An `always` that never holds does apply: it forbids every move.
        if clause.action in (action, None) and (clause.condition != NO or rule.form is Form.ALWAYS):
            return clause
    return None


def clauses(game: Game, form: Form, action: int | None) -> Iterator[tuple[int, Rule, Clause]]:
    """What the rules of a form say of an action, in file order, each with its place."""
    for place, rule in enumerate(game.rules):
        if rule.form is form and (clause := clause_for(rule, action)):
            yield place, rule, clause


def rule_tests(game: Game, form: Form, action: int | None = None) -> tuple[Test, ...]:
    """The tests of the rules of a form that judges moves, such as `never`."""
    return tuple(
        Test(rule, place, negate(clause.condition) if form is Form.NEVER else clause.condition)
        for place, rule, clause in clauses(game, form, action)
    )


def rule_steps(game: Game, form: Form, action: int | None = None) -> tuple[PlanStep, ...]:
    """The steps of the rules of a form that has effects, such as `after turn`."""
    found = clauses(game, form, action)
    return tuple(PlanStep(rule, place, c.condition, c.effects) for place, rule, c in found)
