"""Actions and rules, whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action, Clause, Form, Rule
from ruleboard.dsl.core.truth import NO, negate
from ruleboard.dsl.core.walk import Node, walk
from ruleboard.dsl.errors import fault, suggest
from ruleboard.dsl.lower import actions, build, past, repetition, statements
from ruleboard.dsl.lower.context import ActionHead, Context, Scope, Term
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.terms import condition, known, typed
from ruleboard.dsl.parse.tokens import too_deep


def _scope(game: Context, signature: ActionHead, moment: str) -> Scope:
    names: dict[str, Term] = {"action": x.Const(game.actions, signature.index), **signature.names}
    return Scope(game, names, moment)


def switch(game: Context) -> None:
    """Leaves out each optional rule that is off, so that not even the fingerprint knows of it."""
    off = []
    for rule in game.of(s.Rule):
        if rule.switch is not None:
            with game.recovering():
                if not known(condition(Scope(game), rule.switch), rule.switch):
                    off.append(rule)
    if off:
        game.leave_out(off)


def lower_action(game: Context, node: s.Action) -> Action:
    """Without its memory of the past, which is known only once everything else is lowered."""
    found = actions.signature(game, node)
    body = statements.block(_scope(game, found, "body"), found.rest)
    return Action(
        node.name.key, found.choices, found.lets, found.condition, body, node.follow_up,
        node.span, node.description,
    )  # fmt: skip


def with_memory(game: Context, action: Action) -> Action:
    node = game.action_nodes[action.name]
    found = actions.signature(game, node)
    game.spend(len(game.storage.memory), node.span)
    opening = (*past.opening(game, node, found), *repetition.move_opens(game))
    return attrs.evolve(action, opening=opening, closing=past.closing(game, found))


def lower_rule(game: Context, node: s.Rule) -> Rule:
    assert node.name is not None
    form = Form.NEVER if node.form == "only" else Form(node.form)
    clauses = []
    for action, scope in _subjects(game, node):
        test: x.Expr = NO
        with game.recovering():
            test = condition(scope, node.condition)
        goal = None
        if node.goal is not None:
            goal = typed(scope, node.goal.value, NUMBER)
            if node.goal.word == "least":
                goal = build.arithmetic(game, "-", build.number(0), goal, node.goal.span)
        test = negate(test) if node.form == "only" else test
        clauses.append(Clause(action, test, statements.block(scope, node.body), goal))
    return Rule(node.name.key, form, tuple(clauses), node.span, node.description)


def _subjects(game: Context, node: s.Rule) -> Iterator[tuple[int | None, Scope]]:
    """Each action that a rule is about, with the scope for it.

    Among several actions, a choice that one of them lacks is none there. `any` leaves out the
    actions that have none of the choices that the rule names.
    """
    if not node.actions:
        yield None, Scope(game, moment="after turn" if node.form == "after turn" else "move")
        return
    every = node.actions[0].key == "any"
    if every:
        nodes = [a for a in game.action_nodes.values() if not (a.follow_up and node.form == "may")]
    else:
        nodes = []
        for name in node.actions:
            actions.index(game, name)
            action = game.action_nodes[name.key]
            if action.follow_up and node.form == "may":
                hint = f"limit it with '{name.key} only when ...', or declare it an 'action'"
                message = f"'{name.key}' is a follow-up, which only 'then' permits"
                raise fault(message, name.span, hint)
            nodes += [action] * (action not in nodes)
    signatures = [actions.signature(game, action) for action in nodes]
    game.spend(len(nodes), node.span)
    parts = [part for part in (node.condition, node.goal, *node.body) if part is not None]
    spoken = _free_names(parts)
    shared = {k: v for found in reversed(signatures) for k, v in found.names.items() if k in spoken}
    for found in signatures:
        if every and shared and shared.keys().isdisjoint(found.names):
            continue
        scope = _scope(game, found, "move")
        for key in shared.keys() - found.names.keys():
            scope = scope.bind(key, build.nothing(game, shared[key].type))
        yield found.index, scope


def _free_names(parts: Sequence[s.Node]) -> set[str]:
    """The names that stand as values, rather than as labels such as the `to` of `last.to`."""
    nodes = list(s.walk(*parts))
    labels = {getattr(node, part, None) for node in nodes for part in ("name", "choice")}
    return {node.key for node in nodes if isinstance(node, s.Name) and node not in labels}


def overlaps(game: Context) -> tuple[frozenset[str], ...]:
    """A variant may drop a rule that its parent marked, so only the file's own marks are strict."""
    named = game.book.rules.keys() | game.left_out.keys()
    for node in game.of(s.Overlap):
        for name in node.names:
            with game.recovering():
                own = node.span.source == game.book.source
                if own and name.key not in named | game.book.spoilt:
                    hint = suggest(name.key, named) or "name the rules that overlap"
                    raise fault(f"no rule is called '{name.key}'", name.span, hint, "unknown")
    return tuple(frozenset(name.key for name in node.names) for node in game.of(s.Overlap))


def check_cycles(lowered: Sequence[Action], rules: Sequence[Rule]) -> None:
    """Refuses a game in which whether a move is legal depends, through `can`, on itself."""
    asks: dict[int, list[tuple[int, Action | Rule]]] = {at: [] for at in range(len(lowered))}
    invariants = [rule for rule in rules if rule.form is Form.ALWAYS]
    asking = [
        r for r in invariants if any(isinstance(n, x.Can) for n in walk(r.clauses[0].condition))
    ]
    clauses: dict[int | None, list[tuple[Rule, Clause]]] = {}
    for rule in rules:
        for clause in rule.clauses:
            clauses.setdefault(clause.action, []).append((rule, clause))

    def note(action: int, holder: Action | Rule, *roots: Node) -> None:
        asks[action] += [(n.offer.action, holder) for n in walk(*roots) if isinstance(n, x.Can)]

    for at, action in enumerate(lowered):
        parts = [choice.domain for choice in action.choices] + [let for _, let in action.lets]
        note(at, action, action.condition, *parts, *action.body)
        own = clauses.get(at, [])
        insists = any(
            isinstance(node, e.Then) and node.mode == "must"
            for node in walk(*action.body, *(effect for _, c in own for effect in c.effects))
        )
        for rule, clause in own:
            made = (bool(invariants) or insists) and rule.form in (Form.BEFORE, Form.AFTER)
            if made or rule.form in (Form.MAY, Form.NEVER):
                note(at, rule, clause.condition, *clause.effects)
        for rule in asking[:1]:
            note(at, rule, rule.clauses[0].condition)
    safe: set[int] = set()

    def visit(path: list[int]) -> None:
        for asked, holder in asks[path[-1]]:
            if asked in path:
                message = f"whether '{lowered[asked].name}' is legal would depend on itself"
                hint = "say the condition without 'can', or use 'must'"
                raise fault(message, holder.span, hint, "cycle")
            if len(path) > limits.NESTING:
                raise too_deep(holder.span)
            if asked not in safe:
                visit([*path, asked])
        safe.add(path[-1])

    for at in asks:
        visit([at])
