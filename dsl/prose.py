"""Lists and counts as a message writes them."""

from __future__ import annotations

import re
from collections.abc import Iterable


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
