"""Lists, counts, articles and plurals, as a message writes them."""

from __future__ import annotations

import re
from collections.abc import Iterable

_IRREGULAR = {"man": "men", "die": "dice", "goose": "geese", "sheep": "sheep", "wolf": "wolves"}
_VOWEL_SOUND = re.compile(
    r"(?!uni[^mn]|us[eu]|u\b|one\b|eu)[aeiou]|hour|hono|heir|[fhlmnrsx](?![^\W\d]|')|8|1[18]\b",
    re.IGNORECASE,
)
"""A lone letter is said by its name, and a number in words: `an L`, `an 8`."""
_SINGULAR = {many: one for one, many in _IRREGULAR.items()}


def listing(items: Iterable[str], word: str = "and") -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def counted(number: int, noun: str) -> str:
    """`1 move`, or `1,200 moves`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def indefinite(words: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(words) else 'a'} {words}"


def spaced(name: str) -> str:
    """A name from a file as words: `move up` for `move_up`."""
    return name.replace("_", " ").strip() or name


def with_s(word: str) -> str:
    if re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", word):
        return f"{word}es"
    return f"{word[:-1]}ies" if re.search(r"[^aeiou]y$", word) else f"{word}s"


def plural(noun: str) -> str:
    """`red dice` for `red die`, and `queens of hearts` for `queen of hearts`."""
    head, of, rest = noun.partition(" of ")
    first, space, word = head.rpartition(" ")
    many = _IRREGULAR.get(word) or (word if singular(word) != word else with_s(word))
    return first + space + many + of + rest


def singular(noun: str) -> str:
    if noun in _SINGULAR:
        return _SINGULAR[noun]
    if re.search(r"..[^aeiou]ies$", noun):
        return f"{noun[:-3]}y"
    if re.search(r"(ss|x|[nrt]ch|sh)es$", noun):
        return noun[:-2]
    return noun[:-1] if re.search(r"..[^su]s$", noun) else noun


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
