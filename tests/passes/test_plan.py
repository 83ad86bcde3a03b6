"""The plan of an action keeps each test and step with its rule, in the order of the definition."""

from playing import small

from ruleboard.dsl.core.truth import NO
from ruleboard.dsl.passes.plan import plan_action

RULES = """
action place(to in empty): put(disk, to)
rule late: after place when to is c1: then must place
rule corner: never place when to is a1
rule early: before place: remove(b2)
rule off: never place when no
rule anywhere: may place
rule few: always count(mine) < 3
rule later: after place: remove(c3)
"""


def sources(parts):
    return [part.source.name for part in parts]


def test_tests_and_steps_carry_their_rules():
    core = small(RULES).game.core
    plan = plan_action(core, 0)
    assert sources(plan.steps) == ["place", "early", "place", "late", "later", "place"]
    assert [step.strict for step in plan.steps] == [False, False, True, False, False, False]
    tests = *plan.permits, *plan.prohibitions, *plan.invariants
    assert [core.rules[test.rule].name for test in tests] == ["anywhere", "corner", "few"]
    assert plan.insists


def test_a_plan_under_fewer_rules():
    core = small(RULES).game.core
    plan = plan_action(core, 0).under([[rule.name for rule in core.rules].index("later")])
    assert sources(plan.steps) == ["place", "place", "later", "place"]
    assert (plan.allowed, plan.judged_afterwards) == (NO, False)
