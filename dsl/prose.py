"""Lists, counts, articles and plurals, as a message writes them."""

from __future__ import annotations

import re
from collections.abc import Iterable

_IRREGULAR = {"man": "men", "die": "dice", "goose": "geese", "sheep": "sheep", "wolf": "wolves"}
_SINGULAR = {many: one for one, many in _IRREGULAR.items()}


def listing(items: Iterable[str], word: str = "and") -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def counted(number: int, noun: str) -> str:
    """`1 move`, or `1,200 moves`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def indefinite(words: str) -> str:
    vowel = re.match(r"(?!uni|use|one\b|eu)[aeiou]|[fhlmnrsx] |8|1[18]\b", words, re.IGNORECASE)
    return f"{'an' if vowel else 'a'} {words}"


def spaced(name: str) -> str:
    """A name from a file as words: `move up` for `move_up`."""
    return name.replace("_", " ").strip() or name


def with_s(word: str) -> str:
    if re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", word):
        return f"{word}es"
    return f"{word[:-1]}ies" if re.search(r"[^aeiou]y$", word) else f"{word}s"


def plural(noun: str) -> str:
    return _IRREGULAR.get(noun) or (noun if singular(noun) != noun else with_s(noun))


def singular(noun: str) -> str:
    if noun in _SINGULAR:
        return _SINGULAR[noun]
    if re.search(r"..[^aeiou]ies$", noun):
        return f"{noun[:-3]}y"
    return noun[:-1] if re.search(r"..[^su]s$", noun) else noun


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
