"""Conditions, and how a person would write them: with sets where that is possible."""

from __future__ import annotations

import re
from typing import Any

from ruleboard.interpreter.lemma.interpreting.readings import need

Formula = tuple[Any, ...]
"""One of `and`, `or`, `not`, `in`, `is`, `compare`, `some`, `exists` or `text`, and its parts."""
TRUE: Formula = ("and",)
FALSE: Formula = ("or",)
OPPOSITE = {"<": ">=", ">": "<=", "==": "!=", ">=": "<", "<=": ">", "!=": "=="}


def _joined(tag: str, parts: tuple[Formula, ...], absorbing: Formula) -> Formula:
    flat = list(dict.fromkeys(q for p in parts for q in (p[1:] if p[0] == tag else [p])))
    return absorbing if absorbing in flat else flat[0] if len(flat) == 1 else (tag, *flat)


def both(*parts: Formula) -> Formula:
    found = _joined("and", parts, FALSE)
    asked = conjuncts(found)
    # Naming two colours for the new disk, even to deny one, shows that a reading has gone astray.
    dyed = [
        part[1] for part in asked if part[0] == "is" and part[1] == "piece" and part[2].isalpha()
    ]
    needless = dyed and any(
        part[0] == "not" and part[1][:2] == ("is", "piece") and part[1][2].isalpha()
        for part in asked
    )
    return FALSE if dyed[1:] or needless or any(("not", part) in asked for part in asked) else found


def either(*parts: Formula) -> Formula:
    if len(parts) > 1 and all(p[0] == "in" and p[1] == parts[0][1] for p in parts):
        sets = [p[2] for p in parts]
        if all(re.fullmatch(r"\{[\w, ]+\}", found) for found in sets):
            return ("in", parts[0][1], f"{{{', '.join(found[1:-1] for found in sets)}}}")
        return ("in", parts[0][1], " | ".join(sets))
    return _joined("or", parts, TRUE)


def negated(formula: Formula) -> Formula:
    match formula:
        case ("not", inner):
            return tuple(inner)
        case ("compare", left, sign, right):
            return ("compare", left, OPPOSITE[sign], right)
        case ("or", *parts):
            return both(*map(negated, parts))
        case ("and", *parts) if all(part[0] in ("not", "compare") for part in parts):
            return either(*map(negated, parts))
    return ("not", formula)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula[1:] if formula[0] == "and" else (formula,)


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(name)}\b", text))


def bracketed(text: str, operators: str = "|&-") -> str:
    outer = text
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", outer)) != outer:
        outer = shorter
    return f"({text})" if any(f" {sign} " in outer for sign in operators) else text


def _plain_set(name: str, formula: Formula) -> str | None:
    match formula:
        case ("in" | "is", subject, found) if subject == name and not mentions(found, name):
            return str(re.sub(r"^\{([\w. ]+)\}$", r"\1", found) if "." in found else found)
        case ("or", *parts) if parts:
            sets = [_plain_set(name, part) for part in parts]
            return None if None in sets else " | ".join(map(str, sets))
        case ("and", *_) | ("not", _):
            found, rest = split(name, formula)
            return found if rest == TRUE else None
    return None


def _is_a_disk(name: str, formula: Formula) -> bool:
    parts = formula[1:] if formula[0] == "or" else (formula,)
    return all(part[:2] == ("is", name) for part in parts)


def split(name: str, formula: Formula) -> tuple[str, Formula]:
    """The set that `name` is drawn from, and what is left of the condition on it."""
    kept: list[str] = []
    dropped: list[str] = []
    rest = []
    for part in conjuncts(formula):
        if found := _plain_set(name, part[1] if part[0] == "not" else part):
            (dropped if part[0] == "not" else kept).append(found)
        else:
            rest.append(part)
    if "mine" in kept or any(_is_a_disk(name, part) for part in conjuncts(formula)):
        kept = [found for found in kept if found != "occupied"]
    kept = [found for found in kept if found != "board"] or ["board"]
    if kept != ["board"] or dropped[1:] or dropped[:1] in (["empty"], ["occupied"]):
        flips = {"empty": "occupied", "occupied": "empty"}
        kept += [flips[found] for found in dropped if found in flips]
        kept = list(dict.fromkeys(found for found in kept if found != "board")) or ["board"]
        dropped = [found for found in dropped if found not in flips]
    need(not {"empty", "occupied"} <= set(kept) and not set(kept) & set(dropped))
    if len(kept) == 1 and not dropped:
        return kept[0], both(*rest)
    text = " & ".join(bracketed(found, "|") for found in kept)
    return " - ".join([text, *map(bracketed, dropped)]), both(*rest)


def as_set(name: str, formula: Formula) -> str:
    found, rest = split(name, formula)
    need(rest != FALSE)
    return found if rest == TRUE else f"{{{name} in {found} where {written(rest)}}}"


def _quantified(name: str, body: Formula, holds: bool) -> str:
    found, rest = split(name, body)
    need(rest != FALSE)
    word = "some" if holds else "no"
    if rest == TRUE:
        return f"{word} {found}"
    if not holds and rest[0] in ("not", "compare"):
        return f"every {name} in {found}: {written(negated(rest))}"
    return f"{word} {name} in {found}: {written(rest)}"


def written(formula: Formula) -> str:
    holds = formula[0] != "not"
    match formula if holds else formula[1]:
        case ("in", subject, found) if re.fullmatch(r"\{[\w. ]+\}", found):
            return f"{subject} is {'not ' * (not holds)}{found[1:-1]}"
        case ("in", subject, found):
            return f"{subject} {'not ' * (not holds)}in {found}"
        case ("is", subject, value):
            return f"{subject} is {'not ' * (not holds)}{value}"
        case ("some", found):
            return f"{'some' if holds else 'no'} {found}"
        case ("exists", name, body):
            return _quantified(name, body, holds)
        case ("text", text):
            return str(text) if holds else f"not {_nested(text, ' and ' in text or ' or ' in text)}"
        case ("compare", left, sign, right):
            return f"{left} {sign} {right}"
        case (tag, *parts) if parts:
            texts = [_nested(written(part), part[0] in ("and", "or")) for part in parts]
            return f" {tag} ".join(texts) if holds else f"not ({written(formula[1])})"
    return "yes" if formula == TRUE else "no"


def _nested(text: str, loose: bool) -> str:
    # A quantifier's colon would otherwise take in all that follows it.
    return f"({text})" if loose or ": " in text else text
