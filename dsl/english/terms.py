"""Values and sets in English.

This module, `amounts`, `calls` and `conditions` import each other because the grammar is recursive:
a set may hold a condition, and a condition or a call holds values.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import amounts, calls, conditions, phrases
from ruleboard.dsl.english.clauses import Saying, joined
from ruleboard.dsl.english.phrases import Phrase, area, either, group, thing
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import YOU, clipped, event, listed, owned, unbracketed
from ruleboard.dsl.prose import plural, spaced

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_OPEN_ENDED = re.compile(r" (where|which|whose|over|that is|and) ")
_LAST = {"from": "starting point", "to": "destination", "at": "point", "over": "point jumped over"}


def term(topic: Topic, node: s.Expr) -> Phrase:
    match node:
        case s.Name():
            return _name(topic, node)
        case s.Numeral():
            return thing(str(node.value), "number")
        case s.Text():
            return thing(node.value)
        case s.Unary(op="-"):
            return thing(f"minus {_bracketed(node.operand, term(topic, node.operand))}", "number")
        case s.Chain() if node.ops[0] not in ("and", "or"):
            return _chain(topic, node)
        case s.Range():
            low, high = value(topic, node.low), value(topic, node.high)
            noun = "point" if topic.words.resolved.is_points(node) else "number"
            return group(noun).narrowed(f"from {low} to {high}")
        case s.Conditional():
            then, otherwise = term(topic, node.then), value(topic, node.otherwise)
            test = conditions.claim(topic, node.condition)
            words = f"({then.value()} if {test}, and otherwise {otherwise})"
            return Phrase("area" if then.many and not then.name else "one", words, then.noun)
        case s.Listed():
            items = [term(topic, item) for item in node.items]
            return either(items) if items else area("the empty set")
        case s.Subset():
            return labelled(members(topic, node.binder, node.condition)[1], "")
        case s.Generator():
            body, over = generated(topic, node, "some")
            found = group(body.noun or "value", piece=body.piece)
            among = f"{body.member()} for {over}"
            return found.narrowed(f"that is {among}", f"that are each {among}")
        case s.Pick():
            return _pick(topic, node)
        case s.Call():
            return calls.call(topic, node)
        case s.Owned():
            whose, kind = term(topic, node.owner), term(topic, node.kind)
            if not kind.many:
                kind = group(topic.words.plain, piece=True).narrowed(f"of {kind.name}")
            if whose.form == "one":
                return phrases.belonging(kind, whose.name)
            return phrases.both(whose, kind, topic.words.plain)
        case s.Attribute():
            holder = s.Argument(node.value.span, None, node.value)
            return calls.call(topic, s.Call(node.span, node.name, (holder,)))
        case s.Index():
            entry = _index(topic, node)
            is_a_set = not entry.many and topic.words.resolved.is_points(node)
            return area(entry.name) if is_a_set else entry
        case s.Last():
            return _last(topic, node, YOU if node.mine else "")
        case s.Since():
            return thing(f"the number of whole turns since {amounts.since(topic, node)}", "number")
        case s.Times():
            return thing(f"the number of {plural(event(node.action.key))} this turn", "number")
        case s.Repetitions():
            if node.extent.key == "board":
                return thing("the number of times the board has been like this", "number")
            return thing("the number of times this position has arisen", "number")
        case s.SetType():
            return area(f"a set of {value(topic, node.member)}")
    return thing(f"whether {conditions.claim(topic, node)}", "condition")


def value(topic: Topic, node: s.Expr) -> str:
    return term(topic, node).value()


def top(topic: Topic, place: Phrase) -> str:
    """The pieces that an effect or a test finds in a place."""
    plain = topic.words.plain
    if place.form == "one":
        if place.noun == "player" or (place.like and not place.piece):
            return f"every {place.bare()}"
        if place.piece or place.noun not in (*phrases.PLACES, "pile"):
            return place.name
        return place.top or f"the {plain} on {place.name}"
    if place.form == "area" and place.piece:
        return f"whatever is in {place.name}"
    if place.form == "either" and not place.piece:
        return listed(top(topic, part) for part in place.parts)
    return f"every {phrases.both(place, group(plain, piece=True), plain).bare()}"


def members(topic: Topic, binder: s.Binder, condition: s.Expr | None) -> tuple[Topic, Phrase]:
    """The set that a binder goes through, and the topic in which its name is known."""
    source = term(topic, binder.source)
    nouns = {topic.words.nouns.get(part.name) for part in source.parts}
    if len(nouns) == 1 and (noun := nouns.pop()) and isinstance(binder.source, s.Listed):
        source = group(noun).narrowed(f"({source.choice()})")
    source = source.as_group()
    inner, label = topic.introduce(binder.name.key, source)
    source = evolve(source, name="", label=label)
    member = inner.names[binder.name.key]
    if member.name.startswith("that ") and source.noun == "number":
        source = evolve(source, noun=member.name.removeprefix("that "))
    if condition is None:
        return inner, source
    return inner, fitting(source, member.name, conditions.clause(inner, condition))


def fitting(source: Phrase, member: str, test: Saying) -> Phrase:
    """The members of which a test is true, with "that" or "whose" where it speaks of them."""
    others = []
    for part in test.parts if test.word == "and" and not test.lead else (test,):
        field = re.fullmatch(rf"the ([\w ]+) of {re.escape(member)}", part.subject)
        if part.is_about(member):
            source = source.that(part)
        elif field and part.is_about(part.subject) and " of " not in field[1]:
            source = source.narrowed(f"whose {field[1]} {part.predicate()}")
        else:
            others.append(part)
    if not others:
        return source
    word = "where" if source.noun in phrases.PLACES else "for which"
    return source.narrowed(f"{word} {joined('and', others).after_where()}")


def labelled(source: Phrase, rest: str) -> Phrase:
    """Without its letter, if nothing that is said of it uses that."""
    return source if f" {source.label}" in rest + str(source.after) else evolve(source, label="")


def each(
    topic: Topic, binders: Sequence[s.Binder], condition: s.Expr | None, word: str = "each"
) -> tuple[Topic, str]:
    """`each red disk and each point next to that disk`."""
    said = []
    for binder in binders:
        topic, source = members(topic, binder, condition if binder is binders[-1] else None)
        said.append(f"{word} {source.bare()}")
    return topic, listed(said)


def generated(topic: Topic, node: s.Generator, word: str = "each") -> tuple[Phrase, str]:
    inner, over = each(topic, node.binders, node.condition, word)
    return term(inner, node.body), over


def _name(topic: Topic, node: s.Name) -> Phrase:
    words, key = topic.words, node.key
    if key in topic.names:
        return topic.names[key]
    found = words.resolved.declaration(node)
    if found is not None and key != "players":
        return calls.use(topic, found, ())
    if key in words.constants:
        return words.constants[key]
    if re.fullmatch(r"[a-z]+\d+[nsew]*", key):
        return thing(key, "point")
    return thing(spaced(key), "action" if key in words.actions else "")


def operand(topic: Topic, node: s.Expr) -> str:
    return _count(node, term(topic, node))


def _bracketed(node: s.Expr, phrase: Phrase) -> str:
    words = phrase.value()
    is_open = isinstance(node, s.Chain) or _OPEN_ENDED.search(words)
    return f"({unbracketed(words)})" if is_open else words


def _chain(topic: Topic, node: s.Chain) -> Phrase:
    parts = [term(topic, one) for one in node.operands]
    if node.ops[0] == "|":
        return either(parts)
    if node.ops[0] == "&" or (set(node.ops) == {"-"} and _is_a_set(topic, node, parts)):
        found = parts[0]
        for part in parts[1:]:
            if node.ops[0] == "&":
                found = phrases.both(found, part, topic.words.plain)
            else:
                found = phrases.without(found, part)
        return found
    said = _count(node.operands[0], parts[0])
    for op, one, part in zip(node.ops, node.operands[1:], parts[1:], strict=True):
        if op == "%":
            said = f"(the remainder when {said} is divided by {_count(one, part)})"
        else:
            said += f" {_ARITHMETIC[op]} {_count(one, part)}" + " (rounded down)" * (op == "/")
    return thing(unbracketed(said), "number")


def _is_a_set(topic: Topic, node: s.Chain, parts: Sequence[Phrase]) -> bool:
    if (numeric := topic.words.resolved.is_number(node)) is not None:
        return not numeric
    return any(part.many for part in parts) and not any(
        part.noun == "number" and not part.many for part in parts[:1]
    )


def _count(node: s.Expr, phrase: Phrase) -> str:
    return number(node, phrase) if phrase.many else _bracketed(node, phrase)


def number(node: s.Expr, phrase: Phrase) -> str:
    """Where a number is expected, `players` is the option of that name."""
    is_players = isinstance(node, s.Name) and node.key == "players"
    return "the number of players" if is_players else phrase.value()


def _pick(topic: Topic, node: s.Pick) -> Phrase:
    inner, source = members(topic, node.binder, node.condition)
    ranks = " and then ".join(
        ranked(inner, r, inner.names[node.binder.name.key]) for r in node.ranks
    )
    words = f"the first {source.bare()}" + (f" (going by {ranks})" if ranks else "")
    return thing(words, source.noun, source.piece)


def ranked(topic: Topic, rank: s.Rank, of: Phrase | None = None) -> str:
    """`the most disks`. `of` is the thing that is ranked, which need not be named again."""
    extreme = "highest" if rank.word == "most" else "lowest"
    words = value(topic, rank.value)
    if of is not None:
        words = re.sub(rf"^{re.escape(of.name)}'s ", "the ", words).removesuffix(f" of {of.name}")
        words = words.removesuffix(f" belonging to {of.name}")
        words = words.replace(f"{of.name}'s ", "their " if of.noun == "player" else "its ")
    if conditions.argument_of(rank.value, "count"):
        fewest = "most" if rank.word == "most" else "fewest"
        return clipped(f"the {fewest} {words.removeprefix('the number of ')}")
    if words.startswith("the "):
        return clipped(f"the {extreme} {words.removeprefix('the ')}")
    return clipped(f"the {extreme} value of {words}")


def _index(topic: Topic, node: s.Index) -> Phrase:
    target = node.value
    if isinstance(target, s.Name) and (found := topic.words.resolved.declaration(target)):
        return calls.use(topic, found, [s.Argument(key.span, None, key) for key in node.keys])
    keys = listed(value(topic, key) for key in node.keys)
    if isinstance(target, s.Last):
        return _last(topic, target, keys)
    whole = term(topic, target)
    return whole.narrowed(f"for {keys}") if whole.many else thing(f"{whole.name} for {keys}")


def _last(topic: Topic, node: s.Last, whose: str) -> Phrase:
    last = f"last {event(node.action.key) if node.action else 'move'}"
    move = owned(whose, last) if whose else f"the {last}"
    key, words = node.choice.key, topic.words
    if key == "action":
        return thing(f"the action of {move}", "action")
    if key == "piece":
        return words.sample(f"the {words.plain} of {move}")
    action = words.actions.get(node.action.key) if node.action else None
    if key == "to" and action and "from" not in (name.key for name in action.names):
        return thing(f"the point of {move}", "point")
    return thing(f"the {_LAST.get(key, spaced(key))} of {move}", "point" if key in _LAST else "")
