"""Rules, actions and definitions in English."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import calls, moves, terms
from ruleboard.dsl.english.conditions import claim
from ruleboard.dsl.english.effects import Outline, steps, told
from ruleboard.dsl.english.phrases import thing
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import indefinite, listed, spaced


def rule(outer: Topic, node: s.Rule) -> str:
    topic = moves.enter(outer, moves.actions_of(outer, node))
    if not node.actions:
        return told(_without_a_move(topic, node))
    move = moves.move(topic, node, node.condition)
    if node.form == "only" and (move.rest or len(move.details) != 1):
        assert node.condition is not None
        plain = moves.move(topic, node, None).words()
        return told(Outline(f"a player may {plain} only when {claim(topic, node.condition)}"))
    when = _when(topic, move.rest)
    match node.form:
        case "may":
            step = Outline(f"a player may {move.words()}{when}")
            if node.defines:
                return f"{told(step)} {action(outer, node.defines)}"
        case "never":
            step = Outline(f"a player may never {move.words()}{when}")
        case "only":
            step = Outline(f"a player may {move.words(only=True)}")
        case "must":
            step = _duty(topic, node, move)
        case "after declining":
            head = f"after a player declines to {move.words()}{when}"
            step = Outline(head, steps(topic, node.body))
        case _:
            head = f"{node.form} a player {move.words(third_person=True)}"
            test = f", if {_all(topic, move.rest)}" if move.rest else ""
            step = Outline(head + test, steps(topic, node.body))
    return told(step)


def _all(topic: Topic, parts: Sequence[s.Expr]) -> str:
    return " and ".join(claim(topic, part, nested=len(parts) > 1) for part in parts)


def _when(topic: Topic, parts: Sequence[s.Expr]) -> str:
    match parts:
        case []:
            return ""
        case [s.Unary(op="not", operand=s.Chain() as exception)]:
            return f" except when {claim(topic, exception)}"
    return f" when {_all(topic, parts)}"


def _duty(topic: Topic, node: s.Rule, move: moves.MovePhrase) -> Outline:
    named = {part.key for part in s.walk(*move.rest) if isinstance(part, s.Name)}
    goal = f", in a way that ends on {terms.ranked(topic, node.goal)}" if node.goal else ""
    test = _all(topic, move.rest)
    if named & topic.names.keys():
        return Outline(f"a player who can {move.words()} so that {test} must do so{goal}")
    duty = f"a player who can {move.words()} must do so{goal}"
    return Outline(f"when {test}, {duty}" if test else duty)


def _without_a_move(topic: Topic, node: s.Rule) -> Outline:
    test = claim(topic, node.condition) if node.condition else ""
    if node.form == "always":
        return Outline(f"after every move it must hold that {test}")
    head = {
        "before turn": "at the start of a turn",
        "after turn": "at the end of a turn",
        "when stuck": "when the mover has no legal move",
    }[node.form]
    return Outline(f"{head}, if {test}" if test else head, steps(topic, node.body))


def action(outer: Topic, node: s.Action) -> str:
    topic = moves.enter(outer, [node])
    head = f"to {spaced(node.name.key)}" + (" (only as a follow-up)" if node.follow_up else "")
    found = [_choice(topic, choice) for choice in node.choices]
    said = [Outline(f"choose {listed(found)}")] if found else []
    body = list(node.body)
    while body and isinstance(let := body[0], s.Let):
        said.append(Outline(f"{topic.names[let.name.key].name} is {terms.value(topic, let.value)}"))
        del body[0]
    return told(Outline(head, (*said, *steps(topic, tuple(body))) or (Outline("do nothing"),)))


def _choice(topic: Topic, choice: s.Binder) -> str:
    source, role = terms.term(topic, choice.source), topic.names[choice.name.key]
    words = source.some()
    if choice.name.key == "at" or words == indefinite(role.name.removeprefix("the ")):
        return words
    if source.piece and not role.piece:
        words = f"a point holding {words}"
    return f"{words} as {role.name}"


def definition(outer: Topic, node: s.Def | s.Phase) -> str:
    topic = calls.parameters(outer, node)
    name = spaced(node.name.key)
    subjects = listed(phrase.name for phrase in topic.names.values())
    said = f"{name} for {subjects}" if subjects else name
    if calls.has_template(node):
        spoken = {key: thing(phrase.name) for key, phrase in topic.names.items()}
        shown = {key: it for key, it in spoken.items() if f"{{{key}}}" in node.description}
        said = calls.filled(topic, node.description.replace("} {", "} of {"), shown)
    if isinstance(node.body, tuple):
        head = f"in the phase {said}" if isinstance(node, s.Phase) else f"to {said}"
        return told(Outline(head, steps(topic, node.body)))
    meaning = terms.term(topic, node.body)
    if meaning.noun == "condition":
        return told(Outline(f'"{said}" means that {claim(topic, node.body)}'))
    words = meaning.some() if said.startswith(("a ", "an ")) else meaning.value()
    return told(Outline(f'"{said}" means {words}'))
