"""Plans how to find an action's moves: as a few whole sets, each standing for many moves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import product
from math import prod

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Form
from ruleboard.dsl.core.truth import NO, YES, conjuncts, logic
from ruleboard.dsl.core.types import POINT, POINTS, Int, members
from ruleboard.dsl.passes.narrowing import filtered
from ruleboard.dsl.passes.plan import clause_for, plan_action
from ruleboard.dsl.passes.preconditions import precondition
from ruleboard.dsl.passes.sets import set_of
from ruleboard.dsl.passes.simplify import present
from ruleboard.interpreter.native.layout import MemoryLayout, Pattern
from ruleboard.interpreter.native.planning.offsets import OffsetNarrower, moved

_WRITTEN_OUT = 4
"""The most cases of its small choices for which an action is planned apart."""
_SPLIT_WORDS = 4
_NOTHING = x.Local(Int(0, 0), -2, "")
"""Stands in for the last choice of an action that has no free one."""


@frozen
class Group:
    """For every round of the loops, each member of a set is one move."""

    loops: tuple[tuple[x.Local, x.Expr], ...]
    members: x.Expr
    duties: tuple[x.Expr, ...]
    """For each duty, a set that holds just those of the members that meet it."""
    values: tuple[x.Expr | int, ...]
    """Each choice: an expression, or what to add to the member."""


class Planner:
    def __init__(self, layout: MemoryLayout) -> None:
        self.game, self.facts, self.layout = layout.game, layout.facts, layout
        self.narrower = OffsetNarrower(self.facts)
        self.duties = [
            rule
            for rule in self.game.rules
            if rule.form is Form.MUST and any(clause.condition != NO for clause in rule.clauses)
        ]
        self.groups = cache(self._groups)
        self.plan = cache(partial(plan_action, self.game))
        self.precondition = cache(lambda index: precondition(self.facts, self.plan(index)))

    def needs_trial(self, index: int) -> bool:
        """Whether a move that the plan finds may still turn out illegal when it is made."""
        return self.precondition(index) is None or self.plan(index).judged_afterwards

    def rounds(self, group: Group) -> int:
        """The most sets that a group can give."""
        return prod(self.narrower.limit(source).bit_count() for _, source in group.loops)

    def _groups(self, offer: Pattern) -> list[Group]:
        index, fixed = offer
        plan, action = self.plan(index), self.game.actions[index]
        legal = (
            *(test.holds for test in plan.domains),
            plan.allowed,
            self.precondition(index) or YES,
        )
        lets: dict[int, x.Expr] = {}
        for local, value in action.lets:
            lets[local.slot] = self.narrower.simplify(present(value), lets)
        duties = (clause_for(rule, index) for rule in self.duties)
        conditions = [logic("and", legal), *(duty.condition if duty else NO for duty in duties)]
        conditions = [self.narrower.simplify(present(test), lets) for test in conditions]
        free = [choice for choice, known in zip(action.choices, fixed, strict=True) if not known]
        last = next(
            (
                choice
                for n, choice in reversed(list(enumerate(free)))
                if choice.local.type == POINT
                and not any(self.facts.uses(later.domain, choice.local) for later in free[n + 1 :])
            ),
            free[-1] if free else None,
        )
        outer = [choice for choice in free if choice is not last]
        small = [c for c in outer if c.local.type != POINT and isinstance(c.domain, x.Const)]
        cases = [list(members(self.narrower.limit(choice.domain))) for choice in small]
        if prod(map(len, cases)) > _WRITTEN_OUT:
            small, cases = [], []
        order = [choice.local for choice in outer if choice not in small]
        order.append(last.local if last else _NOTHING)
        found = []
        for case in product(*cases):
            known: dict[int, x.Expr] = {
                choice.local.slot: x.Const(choice.local.type, value)
                for choice, value in zip(small, case, strict=True)
            }
            values = [known.get(choice.local.slot, choice.local) for choice in action.choices]
            found += self._nest(order, self._given(conditions, known), values)
        return [group for group in found if group.members != x.Const(group.members.type, 0)]

    def _given(self, conditions: Sequence[x.Expr], known: Mapping[int, x.Expr]) -> list[x.Expr]:
        return [self.narrower.simplify(condition, known) for condition in conditions]

    def _nest(
        self, order: Sequence[x.Local], conditions: Sequence[x.Expr], values: Sequence[x.Expr]
    ) -> list[Group]:
        """Loops over all the choices but the last, testing each condition as soon as it can be."""
        legal, *duties = conditions
        tests = list(conjuncts(legal))
        levels: list[tuple[x.Local, x.Expr, list[x.Expr]]] = []
        for n, local in enumerate(order):
            ready = [t for t in tests if not any(self.facts.uses(t, v) for v in order[n + 1 :])]
            tests = [test for test in tests if test not in ready]
            levels.append((local, self._members(local, ready), ready))
        *loops, (last, found, _) = levels
        if loops and (split := self._split(levels, duties, values)) is not None:
            return split
        met = tuple(self._duty(last, found, duty) for duty in duties)
        chosen = tuple(0 if value == last else value for value in values)
        rounds = (
            (local, self.narrower.leading(local, source, found)) for local, source, _ in loops
        )
        return [Group(tuple(rounds), found, met, chosen)]

    def _members(self, local: x.Local, tests: Sequence[x.Expr], within: int = -1) -> x.Expr:
        type_ = set_of(local.type)
        within &= self.facts.universe(type_)
        for test in tests:
            if isinstance(test, x.Member) and test.item == local:
                within &= self.narrower.limit(test.set)
        return filtered(
            local, *self.narrower.narrow(local, x.Const(type_, within), logic("and", tests))
        )

    def _duty(self, local: x.Local, found: x.Expr, duty: x.Expr) -> x.Expr:
        exact = self.narrower.solve(local, duty, self.narrower.limit(found))
        return exact or filtered(local, *self.narrower.narrow(local, found, duty))

    def _split(
        self,
        levels: Sequence[tuple[x.Local, x.Expr, list[x.Expr]]],
        duties: Sequence[x.Expr],
        values: Sequence[x.Expr],
    ) -> list[Group] | None:
        """When the last choice is never far from the one before, one set for each offset."""
        *loops, (start, starts, early), (end, ends, late) = levels
        if (starts.type, ends.type) != (POINTS, POINTS) or self.layout.points > _SPLIT_WORDS:
            return None
        offsets = self.narrower.offsets(start, self.narrower.limit(starts), ends)
        if offsets is None:
            return None
        groups = []
        for offset, among in sorted(offsets.items()):
            known = {end.slot: moved(start, offset, among)}
            legal, *met = self._given([logic("and", (*early, *late)), *duties], known)
            found = self._members(start, list(conjuncts(legal)), among)
            looping = isinstance(found, x.Filter) and found.local == start
            if looping and not self.facts.of(found).static:
                return None
            groups.append(
                Group(
                    tuple(loop[:2] for loop in loops),
                    found,
                    tuple(self._duty(start, found, duty) for duty in met),
                    tuple(0 if v == start else offset if v == end else v for v in values),
                )
            )
        return groups
