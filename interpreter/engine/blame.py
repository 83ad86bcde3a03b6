"""Finds the rule behind a fault in a listing, where planning has merged the rules into one."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator

from ruleboard.dsl import limits
from ruleboard.dsl.core.game import Form
from ruleboard.interpreter.engine.frame import Cause, Decision, Fixed, Meter, RuleFault, World
from ruleboard.interpreter.engine.referee import Referee


def culprit(referee: Referee, world: World, decision: Decision) -> Cause:
    """Tests the candidates rule by rule, to see which one faults or takes most of the budget."""
    spent: Counter[Cause] = Counter()
    meter, mover = Meter(), decision.player
    for index, fixed in decision.offers:
        action = running = Cause.of(referee.core.actions[index])
        rules = (referee.tests[form, index] for form in (Form.MAY, Form.NEVER, Form.MUST))
        tests = [referee.domains[index][-1], *(test for tests in rules for test in tests)]
        start = meter.steps
        try:
            for values in _candidates(referee, world, decision, index, fixed, meter):
                for running, unit in tests:
                    spent[action] += start - meter.steps
                    start = meter.steps
                    passed = unit.value(world, mover, meter, values)
                    spent[running] += start - meter.steps
                    start = meter.steps
                    if running == action and not passed:
                        break
                running = action
        except RuleFault as fault:
            spent[running] += start - meter.steps if fault.kind == "steps" else limits.STEPS
            break
        spent[action] += start - meter.steps
    return max(spent, key=spent.__getitem__)


def forbidding(referee: Referee, world: World, decision: Decision) -> set[Cause]:
    """The `never` rules that forbid some move of a decision."""
    meter, found = Meter(), set[Cause]()
    with contextlib.suppress(RuleFault):
        for index, fixed in decision.offers:
            if tests := referee.tests[Form.NEVER, index]:
                for values in _candidates(referee, world, decision, index, fixed, meter):
                    situation = world, decision.player, meter, values
                    found |= {test.cause for test in tests if not test.unit.value(*situation)}
    return found


def _candidates(
    referee: Referee, world: World, decision: Decision, index: int, fixed: Fixed, meter: Meter
) -> Iterator[Fixed]:
    action, compiler = referee.core.actions[index], referee.compiler(index)
    domains = [referee.probe(action, index, choice.domain).unit for choice in action.choices]

    def completions(values: Fixed) -> Iterator[Fixed]:
        if None not in values:
            yield values
            return
        at = values.index(None)
        members = compiler.members(action.choices[at].domain.type)
        for value in members(domains[at].value(world, decision.player, meter, values)):
            meter.spend(4)
            yield from completions((*values[:at], value, *values[at + 1 :]))

    return completions(fixed)
