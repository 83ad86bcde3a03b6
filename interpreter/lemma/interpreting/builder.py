"""Builds a rule in English phrase by phrase, for someone who does not know what can be said."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from ruleboard.interpreter.lemma.book import PLACE, Book
from ruleboard.interpreter.lemma.interpreting.grammar import sections
from ruleboard.interpreter.lemma.interpreting.lexicon import table_words

_START = "START"
_Step = tuple[str, str]
"""A phrase, and the heading whose phrases may follow it."""


def _blanks(book: Book) -> dict[str, list[str]]:
    table = table_words(book)
    made = [name for name in book.introduced if name != PLACE]
    moving = [name for name in made if "from" in table.choices[name]]
    waiting = [n for n, a in book.actions.items() if n not in (PLACE, *made) and not a.follow_up]
    blanks = {"colour": table.colours, "region": table.regions, "new": waiting}
    blanks |= {"move": [name for name in moving if name in ("step", "slide", "jump")]}
    blanks |= {"touch": [name for name in made if table.choices[name] == ["at"]]}
    blanks |= {"jump": [name for name in made if name == "jump"], "made": made}
    blanks |= {"cover": [name for name in made if name == "cover"]}
    return {key: [name.replace("_", " ") for name in names] for key, names in blanks.items()}


@lru_cache(maxsize=4)
def _paths(book: Book) -> dict[str, list[_Step]]:
    paths: dict[str, list[_Step]] = defaultdict(list)
    blanks = _blanks(book)
    for heading, entry in sections("builder"):
        phrases, _, following = entry.partition(" -> ")
        for phrase in phrases.split(" | "):
            pieces = enumerate(re.split(r"\{(\w+)\}", phrase))
            choices = (blanks[piece] if at % 2 else [piece] for at, piece in pieces)
            filled = map("".join, product(*choices))
            paths[heading] += [(text, following) for text in filled]
    return paths


def _plain(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.casefold())


def _after(paths: dict[str, list[_Step]], heading: str, words: list[str]) -> Iterator[str]:
    for phrase, following in paths.get(heading, ()):
        said = _plain(phrase)
        if words[: len(said)] == said:
            yield from _after(paths, following, words[len(said) :])
        elif said[: len(words)] == words:
            yield phrase.split(" ", len(words))[-1]


def next_phrases(book: Book, text: str) -> list[str]:
    """What can follow these words. If they stop within a phrase, it is the rest of that phrase."""
    paths, words = _paths(book), _plain(text[:1000])
    found = list(_after(paths, _START, words))
    if not found and not _complete(paths, _START, words):
        # A line that was begun freely goes on from the longest phrase that it ends with.
        ends = [step for steps in paths.values() for step in steps]
        ends = [step for step in ends if words[-len(_plain(step[0])) :] == _plain(step[0])]
        for _, following in sorted(ends, key=lambda step: -len(step[0]))[:1]:
            found = list(_after(paths, following, []))
    return list(dict.fromkeys(found))


def is_built(book: Book, text: str) -> bool:
    """Whether the words are all phrases of the builder's, in an order that it offers."""
    paths, words = _paths(book), _plain(text[:1000])
    return _complete(paths, _START, words) or any(_after(paths, _START, words))


def _complete(paths: dict[str, list[_Step]], heading: str, words: list[str]) -> bool:
    return not words or any(
        _complete(paths, following, words[len(_plain(phrase)) :])
        for phrase, following in paths.get(heading, ())
        if words[: len(_plain(phrase))] == _plain(phrase)
    )
