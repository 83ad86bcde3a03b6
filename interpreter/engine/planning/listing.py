"""Plans the listing of an action's moves as one expression: a nest of loops, one for each choice.

Every condition goes into the domain of the last choice that it uses, or as near to it as it can.
"""

from __future__ import annotations

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.truth import YES, conjuncts, logic
from ruleboard.dsl.core.types import BOOL
from ruleboard.dsl.passes.facts import Facts
from ruleboard.dsl.passes.narrowing import Narrower, filtered
from ruleboard.dsl.passes.plan import ActionPlan
from ruleboard.dsl.passes.preconditions import precondition
from ruleboard.dsl.passes.simplify import present


@frozen
class _Listed(x.Expr):
    """Adds to the list of moves, so no pass may move it, copy it or leave it out."""

    writes = Part.EVERYTHING


@frozen
class Emit(_Listed):
    """Lists the move that the choices now make, if trying it out finds no fault when `tried`.
    True once enough moves are listed."""

    action: int
    choices: tuple[x.Local, ...]
    tried: bool


@frozen
class EmitEach(_Listed):
    """Lists a move for each value in `set` of the choice at `position`; `others` are the rest."""

    action: int
    others: tuple[x.Local, ...]
    position: int
    set: x.Expr


def with_lets(action: Action, node: x.Expr, facts: Facts, *, late: bool = False) -> x.Expr:
    """`node` in terms of the action's choices alone. A `late` one is read after the move."""
    for local, value in reversed(action.lets):
        if facts.uses(node, local):
            node = x.Let(node.type, local, x.Was(value.type, value) if late else value, node)
    return node


def plan_listing(
    plan: ActionPlan, free: tuple[bool, ...], duty: x.Expr, narrower: Narrower
) -> x.Expr:
    """The expression that lists the action's legal moves that meet `duty`, other duties aside.

    The choices that are not `free` have their values already.
    """
    action, facts = plan.action, narrower.facts
    locals_ = tuple(choice.local for choice in action.choices)
    succeeds = precondition(facts, plan)
    tried = succeeds is None or plan.judged_afterwards
    given = (test.holds for test, is_free in zip(plan.domains, free, strict=True) if not is_free)
    loops = [position for position, is_free in enumerate(free) if is_free]
    stages: dict[int, list[x.Expr]] = {position: [] for position in (-1, *loops)}
    for test in conjuncts(logic("and", (*given, plan.allowed, duty, succeeds or YES))):
        for part in conjuncts(narrower.simplify(present(with_lets(action, test, facts)))):
            stages[max((p for p in loops if facts.uses(part, locals_[p])), default=-1)].append(part)
    body: x.Expr = Emit(BOOL, plan.index, locals_, tried)
    for position in reversed(loops):
        local, domain = locals_[position], narrower.simplify(action.choices[position].domain)
        domain, rest = narrower.narrow(local, domain, logic("and", stages[position]))
        if isinstance(body, Emit) and not tried and not facts.of(rest).loops:
            others = locals_[:position] + locals_[position + 1 :]
            body = EmitEach(BOOL, plan.index, others, position, filtered(local, domain, rest))
        else:
            body = x.Fold(BOOL, "some", local, domain, logic("and", (rest, body)))
    return logic("and", (*stages[-1], body))


def define_listing(plan: ActionPlan, free: tuple[bool, ...], duty: x.Expr, facts: Facts) -> x.Expr:
    """The same listing straight from the definition: every candidate is tested and tried out."""
    choices = plan.action.choices
    emit = Emit(BOOL, plan.index, tuple(choice.local for choice in choices), True)
    body = with_lets(plan.action, logic("and", (plan.allowed, duty, emit)), facts)
    for choice, domain, is_free in reversed(list(zip(choices, plan.domains, free, strict=True))):
        if is_free:
            body = x.Fold(BOOL, "some", choice.local, choice.domain, body)
        else:
            body = logic("and", (domain.holds, body))
    return body
