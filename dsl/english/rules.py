"""Rules, actions and definitions in English."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import calls, moves, terms
from ruleboard.dsl.english.conditions import claim
from ruleboard.dsl.english.effects import Step, steps, told
from ruleboard.dsl.english.phrases import thing
from ruleboard.dsl.english.scope import Scope
from ruleboard.dsl.english.words import indefinite, listed, spaced


def rule(outer: Scope, node: s.Rule) -> str:
    scope = moves.enter(outer, moves.actions_of(outer, node))
    if not node.actions:
        return told(_without_a_move(scope, node))
    move = moves.move(scope, node, node.condition)
    if node.form == "only" and (move.rest or len(move.details) != 1):
        assert node.condition is not None
        plain = moves.move(scope, node, None).words()
        return told(Step(f"a player may {plain} only when {claim(scope, node.condition)}"))
    when = _when(scope, move.rest)
    match node.form:
        case "may" if node.defines:
            return (
                f"{told(Step(f'a player may {move.words()}{when}'))} {action(outer, node.defines)}"
            )
        case "may":
            step = Step(f"a player may {move.words()}{when}")
        case "never":
            step = Step(f"a player may never {move.words()}{when}")
        case "only":
            step = Step(f"a player may {move.words(only=True)}")
        case "must":
            step = _duty(scope, node, move)
        case "after declining":
            step = Step(f"after a player declines to {move.words()}{when}", steps(scope, node.body))
        case _:
            head = f"{node.form} a player {move.words(third_person=True)}"
            test = f", if {_all(scope, move.rest)}" if move.rest else ""
            step = Step(head + test, steps(scope, node.body))
    return told(step)


def _all(scope: Scope, parts: Sequence[s.Expr]) -> str:
    return " and ".join(claim(scope, part, nested=len(parts) > 1) for part in parts)


def _when(scope: Scope, parts: Sequence[s.Expr]) -> str:
    match parts:
        case []:
            return ""
        case [s.Unary(op="not", operand=s.Chain() as exception)]:
            return f" except when {claim(scope, exception)}"
    return f" when {_all(scope, parts)}"


def _duty(scope: Scope, node: s.Rule, move: moves.Move) -> Step:
    named = {part.key for part in s.walk(*move.rest) if isinstance(part, s.Name)}
    goal = f", in a way that ends on {terms.ranked(scope, node.goal)}" if node.goal else ""
    test = _all(scope, move.rest)
    if named & scope.names.keys():
        return Step(f"a player who can {move.words()} so that {test} must do so{goal}")
    duty = f"a player who can {move.words()} must do so{goal}"
    return Step(f"when {test}, {duty}" if test else duty)


def _without_a_move(scope: Scope, node: s.Rule) -> Step:
    test = claim(scope, node.condition) if node.condition else ""
    if node.form == "always":
        return Step(f"after every move it must hold that {test}")
    head = {
        "before turn": "at the start of a turn",
        "after turn": "at the end of a turn",
        "when stuck": "when the mover has no legal move",
    }[node.form]
    return Step(f"{head}, if {test}" if test else head, steps(scope, node.body))


def action(outer: Scope, node: s.Action) -> str:
    scope = moves.enter(outer, [node])
    head = f"to {spaced(node.name.key)}" + (" (only as a follow-up)" if node.follow_up else "")
    found = [_choice(scope, choice) for choice in node.choices]
    said = [Step(f"choose {listed(found)}")] if found else []
    body = list(node.body)
    while body and isinstance(let := body[0], s.Let):
        said.append(Step(f"{scope.names[let.name.key].name} is {terms.value(scope, let.value)}"))
        del body[0]
    return told(Step(head, (*said, *steps(scope, tuple(body))) or (Step("do nothing"),)))


def _choice(scope: Scope, choice: s.Binder) -> str:
    source, role = terms.term(scope, choice.source), scope.names[choice.name.key]
    words = source.some()
    if choice.name.key == "at" or words == indefinite(role.name.removeprefix("the ")):
        return words
    if source.piece and not role.piece:
        words = f"a point holding {words}"
    return f"{words} as {role.name}"


def definition(outer: Scope, node: s.Def | s.Phase) -> str:
    scope = calls.parameters(outer, node)
    name = spaced(node.name.key)
    subjects = listed(phrase.name for phrase in scope.names.values())
    said = f"{name} for {subjects}" if subjects else name
    if calls.has_template(node):
        spoken = {key: thing(phrase.name) for key, phrase in scope.names.items()}
        shown = {key: it for key, it in spoken.items() if f"{{{key}}}" in node.description}
        said = calls.filled(scope, node.description.replace("} {", "} of {"), shown)
    if isinstance(node.body, tuple):
        head = f"in the phase {said}" if isinstance(node, s.Phase) else f"to {said}"
        return told(Step(head, steps(scope, node.body)))
    meaning = terms.term(scope, node.body)
    if meaning.noun == "condition":
        return told(Step(f'"{said}" means that {claim(scope, node.body)}'))
    words = meaning.some() if said.startswith(("a ", "an ")) else meaning.value()
    return told(Step(f'"{said}" means {words}'))
