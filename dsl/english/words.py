"""The read-back's grammar: verbs, owners and lists. Articles and plurals are in `prose`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ruleboard.dsl.prose import listing, singular, spaced, with_s

LONGEST = 2_000
"""A phrase is cut at this length, so that templates within templates cannot fill memory."""
YOU = "you"
"""The mover. Rules speak to the player whom they bind, as a printed rulebook does."""
ORDINALS = {"one": "first", "first": "first", "other": "second", "second": "second"}
"""Names that only tell two like things apart, and so are no nouns."""
_THIRD_PERSON = {"are": "is", "have": "has", "were": "was", "can": "can", "may": "may"}
_EVENTS = {"place": "placement", "put": "placement", "remove": "removal"}


def quoted(name: str) -> str:
    """A name that the author coined, where it could be taken for ordinary words."""
    return f'"{spaced(name)}"'


def clipped(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}..."


def is_participle(word: str) -> bool:
    return bool(re.search(r"(ed|held|llen|dden|aken|hown|[a-z]{4}ing)$", word))


def third_person(verb: str) -> str:
    return _THIRD_PERSON.get(verb) or with_s(verb)


def plain_verb(verb: str) -> str:
    """`has` as `have`, and `faces` as `face`."""
    for plain, third in _THIRD_PERSON.items():
        if verb == third:
            return plain
    if re.search(r"(ss|x|z|ch|sh|o)es$", verb):
        return verb[:-2]
    return singular(verb)


def does(subject: str, verb: str) -> str:
    """`you win`, or `White wins`."""
    return f"{subject} {verb if subject == YOU else third_person(verb)}"


def event(action: str) -> str:
    """One move of an action, as a noun: `jump`, `placement`."""
    return _EVENTS.get(action) or spaced(action)


def listed(items: Iterable[str], word: str = "and") -> str:
    return clipped(listing(items, word))


def owned(owner: str, thing: str) -> str:
    """`your hand`, `that player's hand`, or `the hand of the next player after White`."""
    if owner == YOU:
        return f"your {thing}"
    if owner.endswith('"'):
        return f"the {thing} of {owner}"
    if owner.count(" ") <= owner.startswith(("the ", "that ")) + owner.startswith("the next "):
        return f"{owner}' {thing}" if owner.endswith("s") else f"{owner}'s {thing}"
    return f"the {thing} of {owner}"


def unbracketed(text: str) -> str:
    """Without the brackets round all of it, for a place where nothing follows."""
    depth = 0
    for char in text[:-1]:
        depth += (char == "(") - (char == ")")
        if not depth:
            return text
    return text[1:-1] if len(text) > 1 else text
