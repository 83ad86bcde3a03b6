"""The words that could come next."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

from ruleboard.dsl import files
from ruleboard.dsl import syntax as s
from ruleboard.dsl.english.topic import Lexicon
from ruleboard.dsl.errors import GameFileError, printable
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.dsl.parse.parser import literals
from ruleboard.dsl.rulebook import Rulebook, read_rulebook
from ruleboard.interpreter.assist import names
from ruleboard.interpreter.assist.explaining import usage

Kind = Literal["file", "rule", "action", "keyword", "borrowed", "choice", "function", "name"]
Offer = tuple[str, Kind, str]
"""A word, its sort, and its description."""

_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|(["#])')
_SLOT = re.compile(r"\{(\w+)\}")
_PARENT = re.compile(r"\bextends\s+$")
_LIBRARY = re.compile(r"^use\s+(?:(\w+)\s*:[\w\s,]*)?$")
_RULE = re.compile(r"^(drop|overlap)\s[\w\s,]*$|^replace\s+$|^\s+(illegal|result)\s.*\sby\s+$")
_ACTION = re.compile(r"\b(may|never|must|before|after|declining|then|can|last|since|times)\s+$")
_WITH_ACTIONS = {
    "before": ["any", "turn"],
    "after": ["any", "turn", "declining"],
    "then": ["may", "must"],
    "since": ["put", "move", "remove"],
    **{word: ["any"] for word in ("may", "never", "must")},
}


def completions(book: Rulebook | None, line: str) -> list[Offer]:
    """`line` is the line as far as the cursor. The editor narrows the list by what is typed."""
    if any(match[1] for match in _STRING_OR_COMMENT.finditer(line)):
        return []
    items: dict[str, Offer] = {}
    for word, kind, about in _offers(book, re.sub(r"\w{1,200}$", "", line[-500:].casefold())):
        items.setdefault(word, (word, kind, printable(_SLOT.sub(r"\1", about))))
    return list(items.values())


def _offers(book: Rulebook | None, lead: str) -> Iterator[Offer]:
    if _PARENT.search(lead):
        yield from _plain(files.bundled_games(), "file")
    elif match := _LIBRARY.search(lead):
        yield from _in_library(match[1]) if match[1] else _plain(files.libraries(), "file")
    elif book is None:
        yield from _keywords()
    elif _RULE.search(lead):
        for one in filter(None, (book, book.parent)):
            yield from ((key, "rule", rule.description) for key, rule in one.rules.items())
    elif match := _ACTION.search(lead):
        yield from ((a.name.key, "action", a.description) for a in book.actions.values())
        yield from _plain(_WITH_ACTIONS.get(match[1], ()), "keyword")
    else:
        yield from _anywhere(book, lead)


def _plain(words: Iterable[str], kind: Kind) -> Iterator[Offer]:
    return ((word, kind, "") for word in words)


def _in_library(library: str) -> Iterator[Offer]:
    with suppress(GameFileError):
        for node in read_rulebook(f"use {library}").declarations:
            if (name := getattr(node, "name", None)) is not None:
                yield name.key, "borrowed", node.description


def _keywords() -> Iterator[Offer]:
    return ((word, "keyword", "") for word in literals() if word[0].isalpha())


def _anywhere(book: Rulebook, lead: str) -> Iterator[Offer]:
    yield from _plain(re.findall(r"(\w+) in\b", lead), "choice")
    for action in book.actions.values():
        yield action.name.key, "action", action.description
        yield from ((name.key, "choice", "") for name in action.names)
    for name, node in names.values(book):
        is_function = isinstance(node, s.Def) and node.parameters
        yield name.key, "function" if is_function else "name", node.description
    yield from _plain(Lexicon(book).constants, "name")
    yield from ((name, "function", usage(name)) for name in sorted(BUILTINS))
    yield from _keywords()
