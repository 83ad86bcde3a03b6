"""Values and sets in English."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import calls, conditions, phrases
from ruleboard.dsl.english.phrases import Phrase, area, either, group, thing
from ruleboard.dsl.english.scope import Scope
from ruleboard.dsl.english.words import clipped, listed, owned, spaced

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo"}
_LAST = {"from": "starting point", "to": "destination", "at": "point", "over": "point passed over"}


def term(scope: Scope, node: s.Expr) -> Phrase:
    match node:
        case s.Name():
            return _name(scope, node)
        case s.Number():
            return thing(str(node.value), "number")
        case s.Text():
            return thing(node.value)
        case s.Unary(op="-"):
            return thing(f"minus {_operand(scope, node.operand)}", "number")
        case s.Chain() if node.ops[0] not in ("and", "or"):
            return _chain(scope, node)
        case s.Range():
            low, high = value(scope, node.low), value(scope, node.high)
            return group("number").narrowed(f"from {low} to {high}")
        case s.Conditional():
            then, otherwise = term(scope, node.then), value(scope, node.otherwise)
            test = conditions.claim(scope, node.condition)
            words = f"({then.value()} if {test}, and otherwise {otherwise})"
            return Phrase("area" if then.many and not then.name else "one", words, then.noun)
        case s.Listed():
            items = [term(scope, item) for item in node.items]
            return either(items) if items else area("the empty set")
        case s.Subset():
            return members(scope, node.binder, node.condition)[1]
        case s.Generator():
            body, over = generated(scope, node)
            return area(f"the set made of {body.value()} for {over}", body.noun, body.piece)
        case s.Pick():
            return _pick(scope, node)
        case s.Call():
            return calls.call(scope, node)
        case s.Owned():
            whose, kind = term(scope, node.owner), term(scope, node.kind)
            if whose.form == "one":
                return kind.narrowed(f"belonging to {whose.name}")
            return phrases.both(whose, kind, scope.words.plain)
        case s.Attribute():
            holder = s.Argument(node.value.span, None, node.value)
            return calls.call(scope, s.Call(node.span, node.name, (holder,)))
        case s.Index():
            return _index(scope, node)
        case s.Last():
            return _last(scope, node, "the mover" if node.mine else "")
        case s.Since():
            event = {"remove": "removal", "put": "placement"}.get(node.event.key, node.event.key)
            return thing(f"the number of turns since the last {spaced(event)}", "number")
        case s.Times():
            return thing(f"the number of {spaced(node.action.key)} moves this turn", "number")
        case s.SetType():
            return area(f"a set of {value(scope, node.member)}")
    return thing(f"whether {conditions.claim(scope, node)}", "condition")


def value(scope: Scope, node: s.Expr) -> str:
    return term(scope, node).value()


def top(scope: Scope, place: Phrase) -> str:
    """The pieces that an effect or a test finds in a place."""
    plain = scope.words.plain
    if place.form == "one":
        if place.piece or not place.noun:
            return place.name
        return place.top or f"the {plain} on {place.name}"
    if place.form == "area" and place.piece:
        return f"the contents of {place.name}"
    if place.form == "either" and not place.piece:
        return listed(top(scope, part) for part in place.parts)
    return f"every {phrases.both(place, group(plain, piece=True), plain).bare()}"


def members(scope: Scope, binder: s.Binder, condition: s.Expr | None) -> tuple[Scope, Phrase]:
    """The set that a binder goes through, and the scope in which its name is known."""
    source = term(scope, binder.source).as_group()
    inner, label = scope.introduce(binder.name.key, source)
    source = evolve(source, name="", label=label)
    if condition is not None:
        source = source.narrowed(f"for which {conditions.claim(inner, condition, nested=True)}")
    return inner, source


def each(
    scope: Scope, binders: Sequence[s.Binder], condition: s.Expr | None, word: str = "each"
) -> tuple[Scope, str]:
    """`each red disk and each point next to that disk`."""
    said = []
    for binder in binders:
        scope, source = members(scope, binder, condition if binder is binders[-1] else None)
        said.append(f"{word} {source.bare()}")
    return scope, listed(said)


def generated(scope: Scope, node: s.Generator) -> tuple[Phrase, str]:
    inner, over = each(scope, node.binders, node.condition)
    return term(inner, node.body), over


def _name(scope: Scope, node: s.Name) -> Phrase:
    words, key = scope.words, node.key
    if key in scope.names:
        return scope.names[key]
    found = words.definition(node)
    needs_more = isinstance(found, s.Def) and any(p.default is None for p in found.parameters)
    own = found is not None and found is words.declared.get(key) and key != "players"
    if key in words.constants and (needs_more or not own):
        return words.constants[key]
    if found is not None and not needs_more:
        return calls.use(scope, found, ())
    if re.fullmatch(r"[a-z]+\d+[nsew]*", key):
        return thing(key, "point")
    return thing(spaced(key), "action" if key in words.actions else "")


def _operand(scope: Scope, node: s.Expr) -> str:
    return _bracketed(node, term(scope, node))


def _bracketed(node: s.Expr, phrase: Phrase) -> str:
    return f"({phrase.value()})" if isinstance(node, s.Chain) else phrase.value()


def _chain(scope: Scope, node: s.Chain) -> Phrase:
    parts = [term(scope, operand) for operand in node.operands]
    if node.ops[0] == "|":
        return either(parts)
    if node.ops[0] == "&" or (set(node.ops) == {"-"} and _is_a_set(parts)):
        found = parts[0]
        for part in parts[1:]:
            if node.ops[0] == "&":
                found = phrases.both(found, part, scope.words.plain)
            else:
                found = phrases.without(found, part)
        return found
    said = [_count(node.operands[0], parts[0])]
    for op, operand, part in zip(node.ops, node.operands[1:], parts[1:], strict=True):
        said += [_ARITHMETIC[op], _count(operand, part)]
    return thing(" ".join(said), "number")


def _is_a_set(parts: Sequence[Phrase]) -> bool:
    return any(part.many for part in parts) and not any(
        part.noun == "number" and not part.many for part in parts[:1]
    )


def _count(node: s.Expr, phrase: Phrase) -> str:
    return number(node, phrase) if phrase.many else _bracketed(node, phrase)


def number(node: s.Expr, phrase: Phrase) -> str:
    """Where a number is expected, `players` is the option of that name."""
    is_players = isinstance(node, s.Name) and node.key == "players"
    return "the number of players" if is_players else phrase.value()


def _pick(scope: Scope, node: s.Pick) -> Phrase:
    inner, source = members(scope, node.binder, node.condition)
    ranks = ", and then ".join(ranked(inner, rank) for rank in node.ranks)
    words = f"the {source.bare()}, taking {ranks}" if ranks else f"the first {source.bare()}"
    return thing(words, source.noun, source.piece)


def ranked(scope: Scope, rank: s.Rank) -> str:
    extreme = "greatest" if rank.word == "most" else "least"
    words = value(scope, rank.value)
    if words.startswith("the "):
        return clipped(f"the {extreme} {words.removeprefix('the ')}")
    return clipped(f"the {extreme} value of {words}")


def _index(scope: Scope, node: s.Index) -> Phrase:
    target = node.value
    if isinstance(target, s.Name) and (found := scope.words.definition(target)):
        return calls.use(scope, found, [s.Argument(key.span, None, key) for key in node.keys])
    keys = listed(value(scope, key) for key in node.keys)
    if isinstance(target, s.Last):
        return _last(scope, target, keys)
    whole = term(scope, target)
    return whole.narrowed(f"for {keys}") if whole.many else thing(f"{whole.name} for {keys}")


def _last(scope: Scope, node: s.Last, whose: str) -> Phrase:
    last = f"last {spaced(node.action.key)} move" if node.action else "last move"
    move = owned(whose, last) if whose else f"the {last}"
    key, plain = node.choice.key, scope.words.plain
    if key == "action":
        return thing(f"the action of {move}", "action")
    if key == "piece":
        return thing(f"the {plain} of {move}", plain, piece=True)
    return thing(f"the {_LAST.get(key, spaced(key))} of {move}", "point" if key in _LAST else "")
