"""Just enough English grammar: articles, plurals and lists."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ruleboard.dsl.prose import listing

LONGEST = 2_000
"""A phrase is cut at this length, so that templates within templates cannot fill memory."""
_IRREGULAR = {"man": "men", "die": "dice", "goose": "geese", "sheep": "sheep", "wolf": "wolves"}


def spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name


def clipped(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}..."


def indefinite(words: str) -> str:
    vowel = re.match(r"(?!uni|use|one\b|eu)[aeiou]|8|1[18]\b", words, re.IGNORECASE)
    return f"{'an' if vowel else 'a'} {words}"


def with_s(word: str) -> str:
    if re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", word):
        return f"{word}es"
    return f"{word[:-1]}ies" if re.search(r"[^aeiou]y$", word) else f"{word}s"


def plural(noun: str) -> str:
    return _IRREGULAR.get(noun) or with_s(noun)


def singular(noun: str) -> str:
    return noun[:-1] if re.search(r"..[^su]s$", noun) else noun


def listed(items: Iterable[str], word: str = "and") -> str:
    return clipped(listing(items, word))


def owned(owner: str, thing: str) -> str:
    """`the mover's hand`, or `the hand of the next player after White`."""
    if owner.count(" ") <= owner.startswith("the ") + owner.startswith("that "):
        return f"{owner}' {thing}" if owner.endswith("s") else f"{owner}'s {thing}"
    return f"the {thing} of {owner}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
