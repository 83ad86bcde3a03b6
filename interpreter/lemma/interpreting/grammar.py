"""Reads the `.grammar` files beside this one, whose format `phrases.grammar` describes.

Lark is not used for English: that takes a cost on every rule, words that have several forms,
fillers that may stand anywhere, and words that come from the table, none of which it offers.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import resources
from string import Template
from typing import Any

from attrs import Factory, define

Tree = Any
"""A meaning: a word, a number, None, or a tuple of a tag and the meanings that it joins."""
_SYMBOL = re.compile(r"[()\[\]|]|[^\s()\[\]|]+")
_COST = re.compile(r"\s~(-?[\d.]+)$")


@define(eq=False)
class Slot:
    """One word or category in a pattern, and what may come after it."""

    symbol: str
    child: int
    """Which category of its pattern this is, from 1; 0 for a word."""
    production: Production
    following: list[Slot] = Factory(list)
    final: bool = False


@define(eq=False)
class Production:
    category: str
    template: ast.expr
    cost: float

    def meaning(self, children: dict[int, Tree]) -> Tree:
        return _filled(self.template, children)


def _filled(node: ast.expr, children: dict[int, Tree]) -> Tree:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return children.get(int(node.id[1:])) if node.id[0] == "_" else node.id
    assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    parts = [_filled(argument, children) for argument in node.args]
    match tag := node.func.id.rstrip("_"):
        case "all" | "seq":
            return joined(tag, parts)
        case "text":
            return Template(parts[0]).safe_substitute(dict(zip("ab", parts[1:], strict=False)))
        case "exact" if parts[0][:2] == ("count", "="):
            return ("count", "==", parts[0][2])
        case "exact":
            return parts[0]
        case "of":
            return parts[0][2]
        case "each":
            return ("np", "every", parts[0][2])
    return (tag, *parts)


def joined(tag: str, parts: Iterable[Tree]) -> Tree:
    """Flat, so that the ways of bracketing one list of words are one meaning."""
    given = [part for part in parts if part is not None]
    if len(given) == 1:
        return given[0]
    flat = [q for p in given for q in (p[1:] if p[0] == tag else [p])]
    return flat[0] if len(flat) == 1 else (tag, *flat)


class _Pattern:
    """Links a pattern's slots to one another, as in Glushkov's automaton."""

    def __init__(self, text: str, production: Production, words: set[str], mute: set[str]) -> None:
        self._mute = mute
        self._rest = _SYMBOL.findall(text)[::-1]
        self._production, self._words, self._children = production, words, 0
        self.first, last, _ = self._choice()
        for slot in last:
            slot.final = True

    def _choice(self) -> tuple[list[Slot], list[Slot], bool]:
        first, last, empty = self._sequence()
        while self._rest and self._rest.pop() == "|":
            more = self._sequence()
            first, last, empty = first + more[0], last + more[1], empty or more[2]
        return first, last, empty

    def _sequence(self) -> tuple[list[Slot], list[Slot], bool]:
        first: list[Slot] = []
        last: list[Slot] = []
        empty = True
        while self._rest and self._rest[-1] not in ")]|":
            symbol = self._rest.pop()
            if symbol in "([":
                starts, ends, optional = self._choice()
                optional = optional or symbol == "["
            else:
                counts = symbol.isupper() and symbol not in self._mute
                self._children += counts
                self._words.update([symbol] * symbol.islower())
                starts = ends = [Slot(symbol, self._children * counts, self._production)]
                optional = False
            for slot in last:
                slot.following += starts
            first = first + starts if empty else first
            last, empty = last + ends if optional else ends, empty and optional
        return first, last, empty


def sections(name: str) -> Iterator[tuple[str, str]]:
    """Each entry of a file, with the heading that it stands under."""
    text = resources.files(__package__).joinpath(f"{name}.grammar").read_text(encoding="utf-8")
    heading = ""
    for line in re.sub(r"\n {4,}", " ", text).splitlines():
        if line.startswith(" ") and not line.lstrip().startswith("#"):
            yield heading, line.strip()
        elif line[:1].isalpha():
            heading = line.strip()


class EnglishGrammar:
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        self.starts: dict[str, list[Slot]] = defaultdict(list)
        self.words: set[str] = set()
        self.lists: dict[str, list[str]] = defaultdict(list)
        """The sections with a heading in small letters, which are plain lists."""
        entries = list(entries)
        # A class of synonyms has no meaning of its own, and so takes no number in a pattern.
        mute = {name for name, _ in entries} - {name for name, entry in entries if " -> " in entry}
        for category, entry in entries:
            if category.islower():
                self.lists[category] += entry.split()
                continue
            cost = _COST.search(entry)
            pattern, _, template = _COST.sub("", entry).partition(" -> ")
            tree = ast.parse(re.sub(r"\$(\d)", r"_\1", template.strip() or "None"), mode="eval")
            production = Production(category, tree.body, float(cost[1]) if cost else 0)
            for slot in _Pattern(pattern, production, self.words, mute).first:
                self.starts[slot.symbol].append(slot)

    def pairs(self, name: str) -> dict[str, Sequence[str]]:
        """A list whose entries are `word=other+words`."""
        split = (entry.split("=", 1) for entry in self.lists[name])
        return {word: others.split("+") for word, others in split}


@cache
def english() -> EnglishGrammar:
    return EnglishGrammar(e for name in ("words", "phrases", "parts") for e in sections(name))
