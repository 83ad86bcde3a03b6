"""Functions, definitions, variables and piles in English."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import phrases, terms
from ruleboard.dsl.english.phrases import Phrase, area, group, thing
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import clipped, listed, owned, singular, spaced
from ruleboard.dsl.lower.registry import SEVERAL, Builtin

_DEEPEST = 4
"""How far to follow definitions to learn what sort of thing one stands for."""
_SLOT = re.compile(r"\{(\w+)\}")
_SUM = re.compile(r" (plus|minus|times|divided by|modulo) ")
_PREPOSITIONS = (" on ", " at ", " to ", " from ", " of ", " in ")
_AXES = {"x": "column", "y": "row"}
_EXTRAS = {
    "directions": "going {}",
    "ways": "going {}",
    "within": "each of them {}",
    "steps": "steps: {}",
    "through": "passing over {}",
    "gates": "stepping only from {}",
    "across": "across the grid: {}",
}


def has_template(found: s.Declaration) -> bool:
    """A description that does not start with a capital is a phrase, to be used in sentences."""
    return bool(found.description) and not found.description[0].isupper()


def given(topic: Topic, keys: Sequence[str], arguments: Sequence[s.Argument]) -> dict[str, Phrase]:
    found = {}
    for at, a in enumerate(arguments):
        key = a.name.key if a.name else keys[at] if at < len(keys) else str(at)
        found[key] = terms.term(topic, a.value)
    return found


def filled(topic: Topic, template: str, values: Mapping[str, Phrase], effect: bool = False) -> str:
    """An argument that the template has no place for follows it in brackets."""
    template = clipped(template.partition(";")[0])
    of_one = phrases.described(template, "") is not None

    def slot(match: re.Match[str]) -> str:
        found, lead = values.get(match[1].casefold()), template[: match.start()]
        if found is None:
            return spaced(match[1])
        if found.noun == "number" and _SUM.search(found.name):
            return f"({found.name})"
        if lead.endswith((" a ", " an ")):
            return found.value().removeprefix("the ")
        if lead.endswith("} "):
            return found.bare(several=True)
        if effect and (found.piece or found.noun == "point") and not lead.endswith(_PREPOSITIONS):
            return terms.top(topic, found)
        return found.some() if of_one else found.whole() if found.piece else found.value()

    used = {key.casefold() for key in _SLOT.findall(template)}
    extras = [
        _EXTRAS.get(key, f"{spaced(key)}: {{}}").replace("{}", _extra(key, found))
        for key, found in values.items()
        if key not in used
    ]
    words = _SLOT.sub(slot, template)
    return clipped(f"{words} ({', '.join(extras)})" if extras else words)


def _extra(key: str, found: Phrase) -> str:
    if found.noun == "direction" and found.form == "group":
        return f"in {found.some()}"
    return found.choice() if key in ("directions", "ways") else found.some()


def arguments_of(
    topic: Topic, found: s.Def | s.Phase, call: Sequence[s.Argument]
) -> dict[str, Phrase]:
    values = given(topic, [parameter.name.key for parameter in found.parameters], call)
    for parameter in found.parameters:
        key, default = parameter.name.key, parameter.default
        wants_points = isinstance(parameter.type, s.Name) and parameter.type.key == "points"
        if wants_points and key in values and values[key].piece and not values[key].many:
            values[key] = values[key].as_group()
        if default and f"{{{key}}}" in found.description and key not in values:
            deeper = Topic(topic.words, depth=topic.depth + 1)
            values[key] = terms.term(deeper, default) if topic.depth < _DEEPEST else thing(key)
    return values


def call(topic: Topic, node: s.Call) -> Phrase:
    words, key = topic.words, node.name.key
    found, entry = words.resolved.callee(node.name), words.resolved.builtin(node.name)
    if found and not entry and key not in words.attributes:
        return use(topic, found, node.arguments)
    if key in words.kinds or key in topic.names:
        return _new_piece(topic, node)
    if entry and entry.parameters == SEVERAL:
        return _fold(topic, node, entry)
    if entry and entry.wording and not (key == "point" and len(node.arguments) == 1):
        template, values = entry.wording, given(topic, entry.parameters, node.arguments)
        if "steps" in values:
            template = template.replace("one step", "{steps} steps")
        text = filled(topic, template, values)
        return phrases.described(text, words.plain) or thing(text, entry.result)
    parts = [terms.term(topic, argument.value) for argument in node.arguments]
    if len(parts) == 1:
        return _of_one(topic, key, parts[0])
    return thing(f"the {spaced(key)} of {listed(part.value() for part in parts)}")


def _of_one(topic: Topic, key: str, part: Phrase) -> Phrase:
    plain = topic.words.plain
    match key:
        case "point":
            return thing(part.value(), "point")
        case "x" | "y":
            return thing(
                filled(topic, f"the {_AXES[key]} number of {{it}}", {"it": part}), "number"
            )
        case "count":
            return thing(f"the number of {part.bare(several=True)}", "number")
        case "only":
            return thing(f"the only {part.bare()}", part.noun, part.piece)
        case "top":
            where = "in" if part.form == "area" and part.piece else "on"
            return thing(f"the top {plain} {where} {part.whole()}", plain, piece=True)
        case "pieces":
            return group(plain, piece=True).narrowed(f"at any height on {part.value()}")
        case "was" if part.many:
            spot = group("point") if part.piece else evolve(part.as_group(), before=(), after=())
            verbs = ("held", "held") if part.piece else ("was", "were")
            tails = (f"that {verb} {part.some()} before this move" for verb in verbs)
            return spot.narrowed(*tails)
        case "was":
            return evolve(part, name=f"{part.name} before this move", top="")
        case "ever":
            verb = "held" if part.piece else "been"
            tails = (f"that {have} ever {verb} {part.some()}" for have in ("has", "have"))
            return group("point").narrowed(*tails)
    is_field = key in ("kind", "owner", *topic.words.attributes)
    holder = part.value()
    if is_field and part.form == "group":
        holder = f"the {part.bare()}"
    elif is_field and part.noun == "point" and not part.many:
        holder = terms.top(topic, part)
    noun = "player" if key == "owner" else spaced(key)
    return thing(f"the {spaced(key)} of {holder}", noun)


def _fold(topic: Topic, node: s.Call, entry: Builtin) -> Phrase:
    values = [argument.value for argument in node.arguments]
    if len(values) == 1 and isinstance(values[0], s.Generator):
        body, over = terms.generated(topic, values[0])
        words = f"{body.value()}, taken over {over}"
    else:
        body = thing("", "point")
        words = listed(terms.value(topic, one) for one in values)
    words = entry.wording.format(values=words)
    return thing(words, entry.result) if entry.result else area(words, body.noun or "point")


def _new_piece(topic: Topic, node: s.Call) -> Phrase:
    fields = [
        f"{spaced(a.name.key)} {terms.value(topic, a.value)}"
        if a.name
        else terms.value(topic, a.value)
        for a in node.arguments
    ]
    return terms.term(topic, node.name).narrowed(f"with {listed(fields)}")


def use(topic: Topic, found: s.Named, arguments: Sequence[s.Argument]) -> Phrase:
    """A declared name, with its arguments or keys."""
    words, name = topic.words, spaced(found.name.key)
    if isinstance(found, s.Option):
        return thing(f"the {name} option", "option")
    if isinstance(found, s.Region):
        single = isinstance(found.points, s.Name) and found.points.key[-1].isdigit()
        return thing(f"the {name}", "point") if single else group("point", singular(name))
    if isinstance(found, s.Def) and has_template(found):
        text = filled(topic, found.description, arguments_of(topic, found, arguments))
        return phrases.described(text, words.plain) or _like(_sort(topic, found), text)
    parts = [terms.term(topic, argument.value) for argument in arguments]
    text = f"the {name}"
    if parts and (parts[0].noun == "player" or parts[0].name[:1].isupper()):
        text = owned(parts.pop(0).name, name)
    if parts:
        keys = listed(part.value() for part in parts)
        text += f" {'of' if text.startswith('the ' + name) else 'for'} {keys}"
    if isinstance(found, s.Pile):
        return area(text, words.plain, piece=True)
    if isinstance(found, s.Def):
        sort = _sort(topic, found)
        if sort.many and not arguments:
            return group(sort.noun or "point", singular(name), piece=sort.piece)
        return _like(sort, text)
    type_ = getattr(found, "type", None)
    noun = type_.key if isinstance(type_, s.Name) else ""
    rows = found.rows if isinstance(found, s.DataTable) else ()
    first = rows[0].values if rows else None
    if noun == "points" or (isinstance(first, tuple) and isinstance(first[0], s.Listed)):
        return area(text)
    return thing(text, noun)


def _like(sort: Phrase, text: str) -> Phrase:
    if sort.many:
        return area(text, sort.noun or "point")
    return thing(text, sort.noun, sort.piece)


def parameters(topic: Topic, found: s.Def | s.Phase) -> Topic:
    """The topic of a definition's body."""
    inner = Topic(topic.words, depth=topic.depth + 1)
    for parameter in found.parameters:
        key = parameter.name.key
        type_ = parameter.type.key if isinstance(parameter.type, s.Name) else ""
        name = key.upper() if len(key) <= 2 or key in ("from", "here") else f"the {spaced(key)}"
        many = singular(type_) != type_
        inner = inner.bind(key, area(name, singular(type_)) if many else thing(name, type_))
    return inner


def _sort(topic: Topic, found: s.Def) -> Phrase:
    sorts = topic.words.sorts
    if found not in sorts and topic.depth < _DEEPEST and not isinstance(found.body, tuple):
        sorts[found] = thing("")
        sorts[found] = terms.term(parameters(topic, found), found.body)
    return sorts.get(found, thing(""))
