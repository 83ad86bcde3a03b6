"""Rules, actions and definitions in English."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import calls, moves, phrases, terms
from ruleboard.dsl.english.caveats import caveats, surely_repeats
from ruleboard.dsl.english.clauses import Saying, joined
from ruleboard.dsl.english.conditions import claim, clause, offers
from ruleboard.dsl.english.effects import Outline, steps, told
from ruleboard.dsl.english.phrases import Phrase, group, thing
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import ORDINALS, listed, quoted, unbracketed
from ruleboard.dsl.prose import indefinite, plural, spaced


def rule(outer: Topic, node: s.Rule) -> str:
    topic = moves.enter(outer, moves.actions_of(outer, node))
    said = told(_about_a_move(topic, node) if node.actions else _without_a_move(topic, node))
    if node.defines and node.condition:
        said += f" {action(outer, node.defines)}"
    return ("\n" if "\n" in said else " ").join([said, *caveats(topic, node)])


def _about_a_move(topic: Topic, node: s.Rule) -> Outline:
    move = moves.move(topic, node)
    if node.form == "only" and (move.rest or len(move.details) != 1):
        move = moves.move(topic, node, weave=False)
        return Outline(f"you may {move.words()} only if {_all(move.topic, move.rest)}")
    topic = move.topic
    match node.form:
        case "may" if node.condition is None:
            return _introduction(topic, node, move.words())
        case "may":
            return Outline(f"you may {move.words()}{_if(topic, move.rest)}")
        case "never":
            never = "not" if move.rest else "never"
            return Outline(f"you may {never} {move.words()}{_if(topic, move.rest)}")
        case "only":
            return Outline(f"you may {move.words(only=True)}")
        case "must":
            return _duty(topic, node, move)
    head = "after you decline to" if node.form == "after declining" else f"{node.form} you"
    head += f" {move.words()}"
    if surely_repeats(node):
        (then,) = node.body
        assert isinstance(then, s.Then)
        may, like = ("may", "like") if then.mode == "may" else ("must", "can")
        again = offers(topic, then.offers).replace(" from the destination", "")
        same = f" with the same {topic.words.plain}" * (again != offers(topic, then.offers))
        return Outline(f"{head}, you {may} {again} again{same}, and go on as long as you {like}")
    test = f", if {_all(topic, move.rest)}" if move.rest else ""
    return Outline(head + test, steps(topic, node.body))


def _introduction(topic: Topic, node: s.Rule, words: str) -> Outline:
    """A bare permission is the first that a table hears of an action, so it says what that is."""
    found = moves.actions_of(topic, node)
    if node.defines:
        what = _instructions(topic, node.defines)
        verb = topic.words.verb(node.defines.name.key)
        if len(what) > 1 or what[0].under:
            return Outline(f"you may {verb}, like this", what, listing=True)
        return Outline(f"you may {verb}: {what[0].words}")
    if len(found) != 1 or not found[0].description:
        return Outline(f"you may {words}")
    plain, about = topic.words.plain, found[0].description.rstrip(".")
    about = re.sub(r"\b(an? )?piece(s)?\b", lambda match: _in_place_of(match, plain), about)
    return Outline(f"you may {words}: {about[:1].lower()}{about[1:]}")


def _in_place_of(piece: re.Match[str], noun: str) -> str:
    return plural(noun) if piece[2] else indefinite(noun) if piece[1] else noun


def _all(topic: Topic, parts: Sequence[s.Expr]) -> str:
    return joined("and", [clause(topic, part) for part in parts]).said()


def _if(topic: Topic, parts: Sequence[s.Expr]) -> str:
    match parts:
        case []:
            return ""
        case [s.Unary(op="not", operand=s.Chain() as exception)]:
            return f" unless {claim(topic, exception)}"
    return f" if {_all(topic, parts)}"


def _duty(topic: Topic, node: s.Rule, move: moves.MovePhrase) -> Outline:
    goal = f", in a way that ends with {terms.ranked(topic, node.goal)}" if node.goal else ""
    if not move.rest:
        return Outline(f"if you can {move.words()}, you must{goal}")
    test = _all(topic, move.rest)
    if moves.mentioned(*move.rest) & topic.names.keys():
        return Outline(f"if you can {move.words()} so that {test}, you must{goal}")
    return Outline(f"when {test}, you must {move.words()} if you can{goal}")


def _without_a_move(topic: Topic, node: s.Rule) -> Outline:
    test = clause(topic, node.condition) if node.condition else None
    if node.form == "always":
        assert test is not None
        return Outline(_invariant(test))
    body = steps(topic, node.body)
    if node.form == "when stuck":
        stuck = Saying("you have no legal move")
        return Outline(f"if {(joined('and', [stuck, test]) if test else stuck).said()}", body)
    moment = f"at the {'start' if node.form == 'before turn' else 'end'} of"
    match node.body:
        case (s.GameEnd() as end,) if test:
            whose = "your" if end.player is None and end.word != "draw" else "any"
            return Outline(f"{body[0].words} if, {moment} {whose} turn, {test.said()}")
    head = f"{moment} your turn"
    return Outline(f"{head}, if {test.said()}" if test else head, body)


def _invariant(test: Saying) -> str:
    if (words := test.said()).startswith("there is no ") and not test.parts:
        return f"no move may leave {indefinite(words.removeprefix('there is no '))}"
    if "before this move" in words:
        return f"a move is allowed only if, once it is made, {words}"
    return f"after every move, {test.said(must=True)}"


def action(outer: Topic, node: s.Action) -> str:
    head = (
        f"to {outer.words.verb(node.name.key)}" + " (only when it is called for)" * node.follow_up
    )
    return told(Outline(head, _instructions(moves.enter(outer, [node]), node)))


def _instructions(topic: Topic, node: s.Action) -> tuple[Outline, ...]:
    secrets = [Outline(_who_sees(topic, one)) for one in node.choices if one.seen_by]
    if plain := _in_one_breath(topic, node):
        return (Outline(plain), *secrets)
    found = [_choice(topic, choice) for choice in node.choices]
    joint = ", and " if any(re.search(" (that|where|in) ", words) for words in found) else None
    said = [Outline(f"choose {joint.join(found) if joint else listed(found)}")] if found else []
    said += secrets
    body = list(node.body)
    while body and isinstance(let := body[0], s.Let):
        name, meaning = topic.names[let.name.key].name, terms.value(topic, let.value)
        said.append(Outline(f"{name} is {unbracketed(meaning)}"))
        del body[0]
    return (*said, *steps(topic, tuple(body))) or (Outline("do nothing"),)


def _who_sees(topic: Topic, choice: s.Binder) -> str:
    assert choice.seen_by is not None
    name, who = topic.names[choice.name.key].name, getattr(choice.seen_by, "key", "")
    if who == "everyone":
        return f"tell everyone {name}"
    others = "" if who in ("mover", "nobody") else f" but {terms.value(topic, choice.seen_by)}"
    return f"keep {name} secret from everyone else{others}"


def _in_one_breath(topic: Topic, node: s.Action) -> str:
    """An action that only carries or puts down one piece needs no "choose"."""
    if len(node.body) != 1 or not isinstance(do := node.body[0], s.Do):
        return ""
    sources = {choice.name.key: terms.term(topic, choice.source) for choice in node.choices}
    given = [getattr(a.value, "key", "") if a.name is None else "" for a in do.call.arguments]
    key, plain = do.call.name.key, topic.words.plain
    if not topic.words.resolved.builtin(do.call.name) or not sources:
        return ""
    *_, last = sources.values()
    target = _as_points(last).some()
    if key == "move" and given == list(sources) and len(given) == 2 and last.noun != "pile":
        first = sources[given[0]]
        if given != ["from", "to"] and given[0] in moves.mentioned(node.choices[1].source):
            return ""
        what = first.some() if first.piece else f"the {plain} on {first.some()}"
        return f"move {what}{',' * (' that ' in what or ' where ' in what)} to {target}"
    if key == "put" and given == list(sources) == ["piece", "to"]:
        return (
            f"put {sources['piece'].some().replace(' in the pool', ' from the pool')} on {target}"
        )
    if key == "put" and len(given) == 2 and given[1:] == list(sources):
        piece = do.call.arguments[0].value
        if not moves.mentioned(piece) & sources.keys():
            return f"put {terms.term(topic, piece).some()} on {target}"
    if key == "remove" and given == list(sources) and len(given) == 1 and last.piece:
        return f"remove {last.some()}"
    return ""


def _as_points(source: Phrase) -> Phrase:
    if source.piece and not source.loose:
        return group("point").narrowed(f"holding {source.some()}")
    return source


def _choice(topic: Topic, choice: s.Binder) -> str:
    source, role = terms.term(topic, choice.source), topic.names[choice.name.key]
    noun = role.name.removeprefix("the ")
    if noun.startswith("chosen ") or noun == source.noun:
        return source.some()
    if not role.name.startswith("the "):
        return evolve(source.as_group(), label=choice.name.key.upper()).some()
    if role.noun == "point" and choice.name.key in (*moves.ROLES, *ORDINALS):
        if source.name == "the board":
            return f"any {noun}"
        return f"{indefinite(noun)} that {source.having(of_piece=False).predicate()}"
    if choice.name.key == "piece" and source.form == "group":
        return evolve(source, before=("new", *source.before)).some()
    if source.form == "area" and source.piece:
        return f"{indefinite(noun)} from {source.name}"
    return f"{source.some()} as {role.name}"


def wanted(outer: Topic, node: s.Action, choice: s.Binder) -> str:
    """What one choice of an action has to be: `the destination must be empty`."""
    topic = moves.enter(outer, [node])
    role, source = topic.names[choice.name.key], terms.term(topic, choice.source)
    spatial = role.noun in phrases.PLACES or (role.piece and not source.loose)
    said = source.having(role.piece) if spatial else Saying("", "be", source.member())
    return said.changed(subject=role.name).said(must=True)


def definition(outer: Topic, node: s.Def | s.Phase) -> str:
    topic = calls.parameters(outer, node)
    name = spaced(node.name.key)
    subjects = listed(phrase.name for phrase in topic.names.values())
    said = f"{name} for {subjects}" if subjects else name
    if calls.has_template(node):
        effect = isinstance(node.body, tuple)
        spoken = {
            key: phrase if effect and not phrase.many else thing(phrase.name)
            for key, phrase in topic.names.items()
        }
        shown = {key: it for key, it in spoken.items() if f"{{{key}}}" in node.description}
        said = calls.filled(topic, node.description.replace("} {", "} of {"), shown, effect)
    if isinstance(node.body, tuple):
        head = f"to {said}"
        if said.startswith(("the ", "both ", "a ", "an ", "each ", "all ")):
            return told(Outline(f'"{said}" means', steps(topic, node.body), listing=True))
        if isinstance(node, s.Phase):
            head = f"in the {quoted(name)} phase" + (f" for {subjects}" if subjects else "")
        return told(Outline(head, steps(topic, node.body)))
    meaning = terms.term(topic, node.body)
    if meaning.noun == "condition":
        return told(Outline(f'"{said}" means that {claim(topic, node.body)}'))
    words = meaning.some() if said.startswith(("a ", "an ")) else meaning.value()
    return told(Outline(f'"{said}" means {unbracketed(words)}'))


def switched(topic: Topic, switch: s.Expr) -> str:
    """The sentence that follows an optional rule."""
    on = f"the {quoted(switch.key)} option is on" if isinstance(switch, s.Name) else ""
    return f"This rule is used only if {on or claim(topic, switch)}."
