"""Plans the listing of an action's moves as one expression: a nest of loops, one for each choice.

Every condition goes into the domain of the last choice that it uses, or as near to it as it can.
"""

from __future__ import annotations

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action, Form, Game
from ruleboard.dsl.core.truth import YES, negate
from ruleboard.dsl.core.types import BOOL
from ruleboard.interpreter.engine.planning.facts import Facts, Impure
from ruleboard.interpreter.engine.planning.narrow import Narrower, conjuncts, logic
from ruleboard.interpreter.engine.planning.safety import clauses, judged_afterwards, success


@frozen
class Emit(Impure):
    """Lists the move that the choices now make, if trying it out finds no fault when `tried`.
    True once enough moves are listed."""

    action: int
    choices: tuple[x.Local, ...]
    tried: bool


@frozen
class EmitEach(Impure):
    """Lists a move for each value in `set` of the choice at `position`; `others` are the rest."""

    action: int
    others: tuple[x.Local, ...]
    position: int
    set: x.Expr


def with_lets(action: Action, node: x.Expr, facts: Facts) -> x.Expr:
    """`node` in terms of the action's choices alone."""
    for local, value in reversed(action.lets):
        node = facts.bind(local, value, node)
    return node


def _tests(core: Game, index: int, duty: x.Expr) -> list[x.Expr]:
    action = core.actions[index]
    permits = (clause.condition for _, clause in clauses(core, Form.MAY, index))
    tests = [
        action.condition,
        YES if action.follow_up else logic("or", permits),
        *(negate(clause.condition) for _, clause in clauses(core, Form.NEVER, index)),
        duty,
    ]
    return list(conjuncts(logic("and", tests)))


def plan_listing(
    core: Game, index: int, free: tuple[bool, ...], duty: x.Expr, facts: Facts
) -> x.Expr:
    """The expression that lists the action's legal moves that meet `duty`, other duties aside.

    The choices that are not `free` have their values already.
    """
    action, narrower = core.actions[index], Narrower(core, facts)
    locals_ = tuple(choice.local for choice in action.choices)
    tests = _tests(core, index, duty)
    guard = success(core, index, tests)
    tried = guard is None or judged_afterwards(core, index)
    tests += () if guard is None else conjuncts(guard)
    given = [
        x.Member(BOOL, choice.local, choice.domain)
        for choice, is_free in zip(action.choices, free, strict=True)
        if not is_free
    ]
    loops = [position for position, is_free in enumerate(free) if is_free]
    stages: dict[int, list[x.Expr]] = {position: [] for position in (-1, *loops)}
    for test in (*given, *tests):
        for part in conjuncts(narrower.simplify(with_lets(action, test, facts))):
            stages[max((p for p in loops if facts.uses(part, locals_[p])), default=-1)].append(part)
    body: x.Expr = Emit(BOOL, index, locals_, tried)
    for position in reversed(loops):
        local, domain = locals_[position], narrower.simplify(action.choices[position].domain)
        domain, rest = narrower.narrow(local, domain, logic("and", stages[position]))
        if isinstance(body, Emit) and not tried and not facts(rest).costly:
            domain = domain if rest == YES else x.Filter(domain.type, local, domain, rest)
            others = locals_[:position] + locals_[position + 1 :]
            body = EmitEach(BOOL, index, others, position, domain)
        else:
            body = x.Fold(BOOL, "some", local, domain, logic("and", (rest, body)))
    return logic("and", (*stages[-1], body))


def define_listing(core: Game, index: int, free: tuple[bool, ...], duty: x.Expr) -> x.Expr:
    """The same listing straight from the definition: every candidate is tested and tried out."""
    action = core.actions[index]
    emit = Emit(BOOL, index, tuple(choice.local for choice in action.choices), True)
    body = logic("and", (*_tests(core, index, duty), emit))
    for local, value in reversed(action.lets):
        body = x.Let(BOOL, local, value, body)
    for choice, is_free in reversed(list(zip(action.choices, free, strict=True))):
        if is_free:
            body = x.Fold(BOOL, "some", choice.local, choice.domain, body)
        else:
            body = logic("and", (x.Member(BOOL, choice.local, choice.domain), body))
    return body
