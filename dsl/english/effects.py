"""Effects and the order of play in English, as instructions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import calls, geometry, terms
from ruleboard.dsl.english.conditions import claim, clause, offers
from ruleboard.dsl.english.phrases import Phrase
from ruleboard.dsl.english.terms import term, top, value
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import YOU, does, listed, quoted, unbracketed
from ruleboard.dsl.prose import capital, indefinite, spaced

_TRUTHS = ("yes", "no", "true", "false")
_LONGEST_INLINE = 130
"""Steps that take more letters than this are easier to follow as a list."""


@frozen
class Outline:
    words: str
    under: tuple[Outline, ...] = ()
    listing: bool = False
    """Its words end in a colon, which introduces what is under them."""


def told(step: Outline) -> str:
    """One sentence where that cannot be misread, and otherwise an outline."""
    inline = _inline(step)
    return f"{capital(inline)}." if inline else "\n".join(_outline(step, ""))


def _inline(step: Outline) -> str | None:
    if not step.under:
        return step.words
    head = step.words + (":" if step.listing else ",")
    if len(step.under) == 1:
        rest = _inline(step.under[0])
        return rest and f"{head} {rest}"
    words = ", then ".join(inner.words for inner in step.under)
    if len(words) > _LONGEST_INLINE or any(inner.under for inner in step.under):
        return None
    return f"{head} {words}"


def _outline(step: Outline, margin: str) -> Iterator[str]:
    bullet = f"{margin[2:]}- " if margin else ""
    if inline := _inline(step):
        yield f"{bullet}{capital(inline)}."
        return
    yield f"{bullet}{capital(step.words)}:"
    for inner in step.under:
        yield from _outline(inner, f"{margin}  ")


def steps(topic: Topic, suite: s.Suite) -> tuple[Outline, ...]:
    found: list[Outline] = []
    for node in suite:
        if isinstance(node, s.Let):
            meaning, name = term(topic, node.value), quoted(node.name.key)
            words = unbracketed(meaning.value())
            if topic.words.resolved.is_truth(node.value):
                words = f"true if {claim(topic, node.value)}"
            found.append(Outline(f"let {name} be {words}"))
            form: Literal["area", "one"] = "area" if meaning.many else "one"
            named = Phrase(form, name, meaning.noun, meaning.piece and not meaning.many)
            if meaning.many and meaning.piece:
                named = evolve(named, noun="point")
            topic = topic.bind(node.name.key, named)
        elif isinstance(node, s.If):
            found.append(Outline(f"if {claim(topic, node.condition)}", steps(topic, node.then)))
            if node.otherwise:
                found.append(Outline("otherwise", steps(topic, node.otherwise)))
        else:
            found.append(_step(topic, node))
    return tuple(found)


def _step(topic: Topic, node: s.Statement) -> Outline:
    match node:
        case s.For():
            inner, over = terms.each(topic, node.binders, node.condition)
            start = f", starting with {value(topic, node.start)}" if node.start else ""
            return Outline(f"for {over}{start}", steps(inner, node.body))
        case s.While():
            return Outline(f"as long as {claim(topic, node.condition)}", steps(topic, node.body))
        case s.Repeat():
            often = _so_often(value(topic, node.count)) if node.count else "again and again"
            return Outline(often, steps(topic, node.body))
        case s.Turn() if node.body is not None:
            who, body = value(topic, node.player), steps(topic, node.body)
            if len(body) == 1 and body[0].words.startswith((f"{who} must ", f"{who} may ")):
                return Outline(f"{does(who, 'take')} a turn, and{body[0].words[len(who) :]}")
            return Outline(f"as a turn for {who}", body)
    return Outline(_simple(topic, node))


def _so_often(count: str) -> str:
    if count.isdigit():
        return f"{count} times over"
    return "as many times as " + re.sub("^how many ", "the number of ", count)


def _simple(topic: Topic, node: s.Statement) -> str:
    match node:
        case s.Do():
            return _do(topic, node.call)
        case s.Start():
            return f"start at {_do(topic, node.call)}"
        case s.Assign():
            return _assign(topic, node)
        case s.Require():
            return clause(topic, node.condition).said(must=True)
        case s.Then():
            who = value(topic, node.player) if node.player else YOU
            what = offers(topic, node.offers)
            return {
                "plain": f"{who} must then {what}, if possible",
                "may": f"{who} may then {what}",
                "must": f"{who} must then {what} (if that is impossible, so is this move)",
            }[node.mode]
        case s.Ask(at_once=True):
            inner = topic.bind("player", Phrase("one", "that player", "player"))
            return (
                f"{term(topic, node.player).whole()} must {offers(inner, node.offers)} at once: "
                "each chooses in secret, and then all the moves are shown and made in seat order"
            )
        case s.Ask():
            verb = "may" if node.optional else "must"
            return f"{value(topic, node.player)} {verb} {offers(topic, node.offers)}"
        case s.Turn():
            return f"{does(value(topic, node.player), 'take')} a turn"
        case s.GameEnd(word="draw"):
            return "the game is drawn"
        case s.GameEnd():
            return does(value(topic, node.player) if node.player else YOU, node.word)
        case s.ByScore():
            player = Phrase("one", "that player", "player")
            best = terms.ranked(topic.bind("player", player), node.rank, player)
            ties = "a tie is a draw" if node.ties == "draw" else "those who tie share the win"
            return f"the player with {best} wins, and {ties}"
    assert isinstance(node, s.Diagram)
    mirrored = listed(capital(spaced(name.key)) for name in node.mirrored)
    return "lay out the pieces as drawn" + (f", mirrored for {mirrored}" if mirrored else "")


def _do(topic: Topic, call: s.Call) -> str:
    key, found = call.name.key, topic.words.resolved.callee(call.name)
    if isinstance(found, (s.Def, s.Phase)) and calls.has_template(found):
        values = calls.arguments_of(topic, found, call.arguments)
        return calls.filled(topic, found.description, values, effect=True)
    parts = [term(topic, argument.value) for argument in call.arguments]
    by = bool(call.arguments) and getattr(call.arguments[-1].name, "key", "") == "by"
    match key, parts:
        case "put", [piece, place]:
            return f"put {piece.some()} {_onto(place, 'on')}"
        case "move", [source, way] if by:
            where = f"{'topped by' if source.piece else 'on'} {source.some()}"
            return f"move every stack {where} at once, {_by(topic, call, way)}"
        case "move", [source, target]:
            return f"move {top(topic, source)} {_onto(target, 'to')}"
        case "move", [piece, pile, target]:
            return f"move {piece.some()} from {pile.value()} {_onto(target, 'to')}"
        case "move_stack", [source, target]:
            return f"move the whole stack on {source.whole()} to {target.whole()}"
        case "remove", [place]:
            return f"remove {top(topic, place)}"
        case "remove", [piece, pile]:
            return f"remove {piece.some()} from {pile.value()}"
        case "sow", _ if entry := topic.words.resolved.builtin(call.name):
            values = calls.given(topic, entry.parameters, call.arguments)
            return calls.filled(topic, entry.wording, values)
        case "reveal", [secret] if found is None:
            return f"show {_revealed(topic, call.arguments[0].value, secret)} to everyone"
        case "setup", []:
            return "set up as usual"
    return _named(found, key, parts)


def _revealed(topic: Topic, node: s.Expr, secret: Phrase) -> str:
    name = node.value if isinstance(node, s.Index) else node
    found = topic.words.resolved.declaration(name) if isinstance(name, s.Name) else None
    if not isinstance(found, s.Var):
        return top(topic, secret)
    return f"every entry of {secret.value()}" if name is node and found.keys else secret.value()


def _by(topic: Topic, call: s.Call, way: Phrase) -> str:
    """Where `move(points, by: ...)` takes each stack."""
    given = call.arguments[-1].value
    found = topic.words.resolved.callee(given) if isinstance(given, s.Name) else None
    if isinstance(found, s.Def) and calls.has_template(found) and found.parameters:
        own = {found.parameters[0].name.key: Phrase("one", "its own point", "point")}
        return f"each to {calls.filled(topic, found.description, own)}"
    return f"one step {geometry.heading(way)}" if way.noun == "direction" else f"by {way.value()}"


def _named(found: s.Named | None, key: str, parts: Sequence[Phrase]) -> str:
    objects = listed(part.value() for part in parts)
    if isinstance(found, s.Phase):
        return f"play the {quoted(key)} phase" + (f" for {objects}" if parts else "")
    return f"{spaced(key)} {objects}".strip()


def _onto(place: Phrase, word: str) -> str:
    if place.form == "area" and place.piece:
        return f"{'in' if word == 'on' else word} {place.name}"
    if place.form in ("group", "area"):
        word = "on top of" if place.piece else word
        return f"{word} every {place.bare()}"
    if place.form == "either" and any(part.many for part in place.parts):
        return f"{word} {listed(f'every {p.bare()}' if p.many else p.name for p in place.parts)}"
    return f"{word} {place.whole()}"


def _assign(topic: Topic, node: s.Assign) -> str:
    target, new = node.target, term(topic, node.value)
    if isinstance(target, s.Attribute) and node.op == "=":
        key = target.name.key
        if key in ("kind", "owner", *topic.words.attributes):
            pieces = top(topic, term(topic, target.value))
            if key == "kind" and new.piece:
                return f"turn {pieces} into {indefinite(evolve(new, after=()).bare())}"
            if key == "kind":
                return f"change the {topic.words.kind} of {pieces} to {unbracketed(new.value())}"
            if key == "owner" and new.name == YOU:
                return f"make {pieces} yours"
            if key == "owner":
                return f"give {pieces} to {'nobody' if new.name == 'none' else new.value()}"
            if new.name in _TRUTHS:
                return f"mark {pieces} as {'not ' * (new.name in ('no', 'false'))}{spaced(key)}"
            return f"set the {spaced(key)} of {pieces} to {unbracketed(new.value())}"
    old = value(topic, target)
    if node.op == "=" and new.name in _TRUTHS:
        return f"from now on {claim(topic, target, deny=new.name in ('no', 'false'))}"
    if node.op == "=" and new.piece and topic.words.resolved.is_points(target):
        return f"set {old} to the points of {new.whole()}"
    if node.op == "=":
        return f"set {old} to {unbracketed(new.value())}"
    return f"add {new.value()} to {old}" if node.op == "+=" else f"take {new.value()} from {old}"
