"""Functions, definitions, variables and piles in English."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import geometry, phrases, terms, tracks
from ruleboard.dsl.english.phrases import Phrase, area, group, thing
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import (
    ORDINALS,
    YOU,
    clipped,
    is_participle,
    listed,
    owned,
    plain_verb,
    quoted,
    third_person,
)
from ruleboard.dsl.lower.registry import SEVERAL, Builtin
from ruleboard.dsl.prose import indefinite, singular, spaced

_DEEPEST = 4
"""How far to follow definitions to learn what sort of thing one stands for."""
_SLOT = re.compile(r"\{(\w+)\}")
_SLOT_AFTER_ARTICLE = re.compile(r"((?<= )an? )?\{(\w+)\}")
_SUM = re.compile(r" (plus|minus|times|divided by) ")
_PREPOSITIONS = (" on ", " at ", " to ", " from ", " of ", " in ")
_AXES = {"x": "column", "y": "row"}
_PLURAL = re.compile(r"the ((?:[a-z-]+ )??)([a-z]+s|men|dice)\b ?(.*)")
_VERB = re.compile(r"(?<=\bthat )(?!(?:this|that|the|an?|you|it|no|some)\b)[a-z]+")
_ROLES = {"from": "the starting point", "to": "the destination", "at": "the given point"}
_ROLES |= {"here": "the first point", "there": "the second point"}


def has_template(found: s.Declaration) -> bool:
    """A description that does not start with a capital is a phrase, to be used in sentences."""
    return bool(found.description) and not found.description[0].isupper()


def given(topic: Topic, keys: Sequence[str], arguments: Sequence[s.Argument]) -> dict[str, Phrase]:
    found, waiting = {}, iter(keys)
    for at, a in enumerate(arguments):
        key = a.name.key if a.name else next(waiting, str(at))
        found[key] = terms.term(topic, a.value)
    return found


def filled(topic: Topic, template: str, values: Mapping[str, Phrase], effect: bool = False) -> str:
    """An argument that the template has no place for follows it in brackets."""
    used = {key.casefold() for key in _SLOT.findall(template)}
    template = clipped(template.partition(";")[0])
    of_one = phrases.described(template, "") is not None
    template = _agreeing(template, values)

    def slot(match: re.Match[str]) -> str:
        article, key = match[1], match[2].casefold()
        found, lead = values.get(key), template[: match.start()]
        if found is None:
            return indefinite(spaced(key)) if article else spaced(match[2])
        is_sum = found.noun == "number" and _SUM.search(found.name)
        words = f"({found.name})" if is_sum else found.value()
        if article:
            return indefinite(words.removeprefix("the "))
        if key == "player" and not found.parts and found.name[:1].isupper():
            return found.name
        if found.noun == "player" and not found.many and of_one and lead.endswith(" next to "):
            return found.as_group().some()
        if is_sum:
            return words
        if lead.endswith("} "):
            return found.counted()
        # A point stands for its piece where something is done to it, or the slot is for a piece.
        a_point = found.noun == "point" and not found.many
        for_piece = a_point and singular(key) in ("piece", "man", *topic.words.kinds)
        done_to = effect and (found.piece or found.noun == "point")
        if (for_piece or done_to) and not lead.endswith(_PREPOSITIONS):
            return terms.top(topic, found)
        if of_one and lead.endswith(" of ") and template.startswith("the "):
            return found.whole()
        return found.some() if of_one else found.whole() if found.piece else found.value()

    words, extras = _SLOT_AFTER_ARTICLE.sub(slot, template), []
    for key, found in values.items():
        if key in used:
            continue
        if found.noun == "direction" and " next to " in words:
            head, _, origin = words.partition(" next to ")
            words = f"{head} {geometry.beside('next to', origin, found)}"
        elif found.noun == "direction":
            extras.append(f"going {geometry.heading(found)}")
        elif key == "skipping":
            extras.append(f"leaving out {found.whole()}")
        elif key == "within":
            extras.append(f"by way of {found.bare(True)} only")
        else:
            extras.append(f"with {found.whole()} as the {spaced(key)}")
    return clipped(f"{words} ({', '.join(extras)})" if extras else words)


def _agreeing(template: str, values: Mapping[str, Phrase]) -> str:
    """A template is written of a third person, and has to fit "you" too."""
    for key, found in values.items():
        if found.name == YOU:
            slot = re.escape(f"{{{key}}}")
            template = re.sub(rf"{slot}'s\b", "your", template)
            template = re.sub(rf"^the (\w+) of {slot}$", r"your \1", template)
            template = re.sub(rf"\bof {slot}", phrases.YOURS, template)
            template = re.sub(rf"({slot}) (\w+s)\b", lambda m: f"you {plain_verb(m[2])}", template)
            template = re.sub(slot, YOU, template)
    return template


def arguments_of(topic: Topic, found: s.Named, call: Sequence[s.Argument]) -> dict[str, Phrase]:
    if not isinstance(found, (s.Def, s.Phase)):
        return given(topic, slots_of(found), call)
    values = given(topic, [parameter.name.key for parameter in found.parameters], call)
    for parameter in found.parameters:
        key, default = parameter.name.key, parameter.default
        wants_points = isinstance(parameter.type, s.Name) and parameter.type.key == "points"
        if default and f"{{{key}}}" in found.description and key not in values:
            deeper = Topic(topic.words, values, topic.depth + 1)
            values[key] = terms.term(deeper, default) if topic.depth < _DEEPEST else thing(key)
        if wants_points and key in values and (values[key].like or values[key].name == YOU):
            values[key] = values[key].as_group()
    return values


def slots_of(found: s.Named) -> list[str]:
    """What a description calls the keys of a variable, pile or table: its slots, in order.

    A slot that is named after a key's type takes that key, wherever it stands.
    """
    types = [getattr(key, "key", "") for key in getattr(found, "keys", ())]
    slots = [slot.casefold() for slot in _SLOT.findall(found.description)]
    spare = iter(slot for slot in dict.fromkeys(slots) if slot not in types)
    return [type_ if type_ in slots else next(spare, type_) for type_ in types]


def call(topic: Topic, node: s.Call) -> Phrase:
    words, key = topic.words, node.name.key
    found, entry = words.resolved.callee(node.name), words.resolved.builtin(node.name)
    if found and not entry and key not in words.attributes:
        return use(topic, found, node.arguments)
    if key in words.kinds or (key in topic.names and not entry):
        return _new_piece(topic, node)
    if entry and entry.parameters == SEVERAL:
        return _fold(topic, node, entry)
    values = given(topic, entry.parameters if entry else (), node.arguments)
    if entry and values.keys() >= set(entry.parameters[: entry.required]):
        if key in ("next", "shift", "touching"):
            return geometry.step(key, values)
        if key in ("rays", "sight"):
            return geometry.line(topic, key, values)
        if key == "spread":
            return geometry.spread(values)
        if key in ("ahead", "behind"):
            return tracks.along(key, values)
        if key == "placings":
            return tracks.placings(values)
        if entry.wording:
            text = filled(topic, entry.wording, values)
            return phrases.described(text, words.plain) or thing(text, entry.result)
    parts = list(values.values())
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
            name = f"the top {plain} {where} {part.whole()}"
            return evolve(topic.words.sample(name), like=f"just the same sort as {name}")
        case "pieces":
            stacked = group(plain, piece=True).narrowed(f"at any height on {part.some()}")
            return evolve(stacked, loose=True)
        case "was" if part.many:
            spot = group("point") if part.piece else evolve(part.as_group(), before=(), after=())
            verbs = ("held", "held") if part.piece else ("was", "were")
            tails = (f"that {verb} {part.some()} before this move" for verb in verbs)
            return spot.narrowed(*tails)
        case "was":
            return evolve(part, name=f"{part.name} (as it was before this move)", like="")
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
    if key == "kind":
        name = f"the {topic.words.kind} of {holder}"
        return evolve(topic.words.sample(holder), name=name, noun="kind", piece=False)
    noun = "player" if key == "owner" else spaced(key)
    return thing(f"the {spaced(key)} of {holder}", noun)


def _fold(topic: Topic, node: s.Call, entry: Builtin) -> Phrase:
    values, key = [argument.value for argument in node.arguments], node.name.key
    if len(values) != 1 or not isinstance(values[0], s.Generator):
        said = [terms.operand(topic, one) for one in values]
        template = entry.wording
        if len(said) == 2:
            template = template.replace("greatest", "greater").replace("least", "lesser")
        return thing(template.format(values=listed(said)), entry.result)
    word = "some" if key == "union" else "every"
    body, over = terms.generated(topic, values[0], word)
    if entry.result:
        return thing(entry.wording.format(values=f"{body.value()}, over {over}"), entry.result)
    return body.narrowed(f"(for {over})")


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
        return thing(f"the {quoted(name)} option", "option")
    if isinstance(found, s.Region):
        single = isinstance(found.points, s.Name) and found.points.key[-1].isdigit()
        return thing(f"the {name}", "point") if single else group("point", singular(name))
    if isinstance(found, s.Def) and has_template(found):
        return _by_template(topic, found, arguments_of(topic, found, arguments))
    if isinstance(found, s.Pile) and found.keys and not arguments:
        # With no key, the name stands for those piles themselves, and not for their pieces.
        return group("pile", quoted(name))
    if has_template(found):
        text = filled(topic, found.description, arguments_of(topic, found, arguments))
    else:
        text = _by_name(found, [terms.term(topic, argument.value) for argument in arguments])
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
    if noun == "shapes" and not isinstance(found, s.DataTable):
        return area(text, "shape")
    if (
        isinstance(found, s.Track)
        or noun == "points"
        or (isinstance(first, tuple) and isinstance(first[0], s.Listed))
    ):
        return area(text)
    return thing(text, noun)


def _by_name(found: s.Named, keys: list[Phrase]) -> str:
    name = spaced(found.name.key)
    # A participle is no noun: "the played pile", not "the played".
    if is_participle(name) and not isinstance(found, s.Def):
        type_ = getattr(getattr(found, "type", None), "key", "")
        noun = type_ if type_ in ("point", "points") else "value"
        name = f"{name} pile" if isinstance(found, s.Pile) else f"{quoted(name)} {noun}"
    text = f"the {name}"
    if keys and (keys[0].noun == "player" or keys[0].name[:1].isupper()):
        text = owned(keys.pop(0).name, name)
    word = "of" if text == f"the {name}" and len(keys) == 1 else "for"
    return f"{text} {word} {listed(key.value() for key in keys)}" if keys else text


def _by_template(topic: Topic, found: s.Def, values: dict[str, Phrase]) -> Phrase:
    text, sort = filled(topic, found.description, values), _sort(topic, found)
    if _is_kind_of(found) and len(values) == 1:
        return _of_one(topic, "kind", *values.values())
    plural = _PLURAL.fullmatch(found.description.partition(";")[0])
    if plural and sort.many and not sort.loose and (whole := _PLURAL.fullmatch(text)):
        # "The faces that fit" has to be able to say "a face that fits".
        agreed = _VERB.sub(lambda m: third_person(m[0]), plural[3], count=1)
        single = filled(topic, agreed, values) if agreed != plural[3] else whole[3]
        piece = singular(whole[2]) in ("piece", *topic.words.kinds)
        members = group(singular(whole[2]), *whole[1].split(), piece=piece)
        return members.narrowed(single, whole[3]) if whole[3] else members
    one = re.fullmatch(r"an? (\w+) (.*)", text)
    if one and sort.many and one[1] in topic.words.kinds:
        return group(one[1], piece=True).narrowed(one[2])
    return phrases.described(text, topic.words.plain) or _like(sort, text)


def _is_kind_of(found: s.Def) -> bool:
    """Whether a definition is only another word for `kind`."""
    match found.body:
        case s.Call(name=s.Name(key="kind"), arguments=(s.Argument(value=s.Name(key=key)),)):
            return [parameter.name.key for parameter in found.parameters] == [key]
    return False


def _like(sort: Phrase, text: str) -> Phrase:
    if sort.many:
        return area(text, sort.noun or "point", sort.loose)
    return thing(text, sort.noun, sort.piece)


def parameters(topic: Topic, found: s.Def | s.Phase) -> Topic:
    """The topic of a definition's body."""
    inner = Topic(topic.words, depth=topic.depth + 1)
    for parameter in found.parameters:
        key = parameter.name.key
        type_ = parameter.type.key if isinstance(parameter.type, s.Name) else ""
        word = ORDINALS.get(key, spaced(key))
        name = _ROLES.get(key) or (key.upper() if len(key) <= 2 else f"the {word}")
        type_ = type_ or ("point" if key in _ROLES else "player" * (key == "player"))
        many = singular(type_) != type_
        inner = inner.bind(key, area(name, singular(type_)) if many else thing(name, type_))
    return inner


def _sort(topic: Topic, found: s.Def) -> Phrase:
    sorts = topic.words.sorts
    if found not in sorts and topic.depth < _DEEPEST and not isinstance(found.body, tuple):
        sorts[found] = thing("")
        sorts[found] = terms.term(parameters(topic, found), found.body)
    return sorts.get(found, thing(""))
