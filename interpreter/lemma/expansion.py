"""Writes the players' definitions out in full, so that a name hides no element of a rule."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar, cast

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import GameFileError, Source, Span
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.lower.terms import match_arguments
from ruleboard.dsl.parse import parse
from ruleboard.dsl.syntax.locals import children, local_names
from ruleboard.interpreter.lemma.book import Book

Names = Mapping[s.Name, s.Expr]
"""What to put in place of some local names, by where each is bound."""
N = TypeVar("N", bound=s.Node)

_BUDGET = 200_000
_TIGHT = (s.Name, s.Numeral, s.Call, s.Listed, s.Subset, s.Attribute, s.Index, s.Last)


class TooLong(Exception):
    """Written out, the rule is too large to count."""


def expression(text: str) -> s.Expr:
    """Raises `GameFileError` unless the text is one expression."""
    found = parse(Source("the expression", f"always {text}"))
    rule = found.declarations[0] if len(found.declarations) == 1 else None
    if found.faults or not isinstance(rule, s.Rule) or rule.condition is None:
        raise GameFileError(found.faults)
    return rule.condition


def flat(text: str) -> str:
    """On one line, without comments."""
    return " ".join(word for line in text.split("\n") for word in line.partition("#")[0].split())


def bracketed(text: str) -> bool:
    depth = 0
    for at, char in enumerate(text):
        depth += (char == "(") - (char == ")")
        if not depth:
            return 0 < at == len(text) - 1
    return False


def bare(node: s.Node) -> str:
    """A node's text without the brackets round it."""
    text = flat(node.span.text)
    while bracketed(text):
        text = text[1:-1].strip()
    return text


def tight(node: s.Expr) -> str:
    """A node's text, in brackets if an operator beside it could pull it apart."""
    return bare(node) if isinstance(node, _TIGHT) else f"({bare(node)})"


def worded(node: N, text: str) -> N:
    """A node that was never written down, with the words that a message is to quote for it."""
    return s.evolve(node, span=Span(Source("a condition", text), 1, 1, 1, len(text) + 1))


def binders(node: s.Node) -> list[s.Binder]:
    return [child for child in children(node) if isinstance(child, s.Binder)]


class Expander:
    """Copies syntax trees. A copy is worded as the players wrote it, bar what was put in."""

    def __init__(self, book: Book, rule: s.Rule) -> None:
        self._resolved, self._own = resolve(book.rulebook), set(book.definitions.values())
        self._binders = {k: v for d in (rule, *book.added) for k, v in local_names(d).items()}
        self._originals: dict[s.Node, s.Node] = {}
        self._depths: dict[s.Node, int] = {}
        self._left = _BUDGET

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise TooLong

    def is_number(self, node: s.Expr) -> bool:
        original = self._originals.get(node, node)
        found = self._resolved.is_number(original) if isinstance(original, s.Expr) else None
        if found is None and isinstance(node, s.Chain):
            return any(map(self.is_number, node.operands))
        return bool(found)

    def expand(self, node: N, names: Names) -> N:
        found = cast(N, self._replacement(node, names) or self._copy(node, names))
        self.spend(len(found.span.text))
        return found

    def operand(self, node: s.Expr, names: Names) -> s.Expr:
        found = self.expand(node, names)
        return found if bracketed(flat(found.span.text)) else self.tightened(found)

    def tightened(self, node: s.Expr) -> s.Expr:
        return node if isinstance(node, s.Name) else self._noted(worded(node, tight(node)), node)

    def _noted(self, copy: N, node: s.Node) -> N:
        """A copy has its original's type, and may be no deeper than a rule that was typed."""
        self._originals[copy] = self._originals.get(node, node)
        self._depths[copy] = max((self._depths.get(c, 0) for c in children(copy)), default=0)
        self._depths[copy] += not isinstance(copy, s.Argument)
        if self._depths[copy] > limits.NESTING:
            raise TooLong
        return copy

    def _copy(self, node: s.Node, names: Names) -> s.Node:
        bound = {binder.name for binder in binders(node)}
        inner = {name: value for name, value in names.items() if name not in bound}
        copies = {child: self.expand(child, inner) for child in children(node)}
        if all(copy is child for child, copy in copies.items()):
            return node
        original = self._originals.get(node, node)
        pairs = zip(children(original), children(node), strict=True)
        text = flat(_spliced(original, {was: copies[now].span.text for was, now in pairs}))
        if bracketed(flat(node.span.text)) and not bracketed(text):
            text = f"({text})"
        changes = {
            key: tuple(copies.get(item, item) for item in part)
            if isinstance(part, tuple)
            else copies.get(part, part)
            for key, part in vars(node).items()
        }
        return self._noted(worded(s.evolve(node, **changes), text), node)

    def _replacement(self, node: s.Node, names: Names) -> s.Expr | None:
        found: object = None
        arguments: tuple[s.Argument, ...] = ()
        if isinstance(node, s.Name):
            if node in self._binders:
                return names.get(self._binders[node])
            found = self._resolved.meant.get(node)
        elif isinstance(node, s.Call):
            found, arguments = self._resolved.callee(node.name), node.arguments
        elif isinstance(node, s.Attribute):
            found = self._resolved.callee(node.name)
            arguments = (s.Argument(node.span, None, node.value),)
        if isinstance(found, s.Region) and found in self._own and found.points:
            return self.operand(found.points, {})
        if isinstance(found, s.Def) and found in self._own and isinstance(found.body, s.Expr):
            return self.operand(found.body, self._arguments(found, arguments, names))
        return None

    def effects_of(self, call: s.Call, names: Names) -> tuple[s.Suite, Names] | None:
        """The body of the players' own effect that a call names, and its arguments."""
        found = self._resolved.callee(call.name)
        if isinstance(found, s.Def) and found in self._own and isinstance(found.body, tuple):
            self.spend(len(found.span.text))
            return found.body, self._arguments(found, call.arguments, names)
        return None

    def _arguments(self, found: s.Def, arguments: tuple[s.Argument, ...], names: Names) -> Names:
        keys = [parameter.name.key for parameter in found.parameters]
        given = match_arguments(s.Call(found.span, found.name, arguments), keys, 0)
        values: dict[s.Name, s.Expr] = {}
        for key, parameter in zip(keys, found.parameters, strict=True):
            if key in given:
                values[parameter.name] = self.operand(given[key], names)
            elif parameter.default:
                values[parameter.name] = self.operand(parameter.default, values)
        return values


def _offset(source: Source, line: int, column: int) -> int:
    return sum(len(text) + 1 for text in source.lines[: line - 1]) + column - 1


def _extent(node: s.Node) -> tuple[int, int]:
    span = node.span
    start = _offset(span.source, span.line, span.column)
    return start, _offset(span.source, span.end_line, span.end_column)


def _spliced(whole: s.Node, texts: Mapping[s.Node, str]) -> str:
    source, (at, end), pieces = whole.span.source.text, _extent(whole), []
    for (start, stop), text in sorted((_extent(part), text) for part, text in texts.items()):
        pieces += [source[at:start], text]
        at = stop
    return "".join([*pieces, source[at:end]])


def replaced(whole: s.Node, part: s.Node, text: str) -> str:
    """The text of `whole` with other words in place of one part."""
    return _spliced(whole, {part: text}).strip()
