"""Writes the players' definitions out in full, so that a name hides no element of a rule."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar, cast

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.lower.terms import match_arguments
from ruleboard.dsl.syntax.locals import children, local_names
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.splicing import bracketed, flat, spliced, tight, worded

Names = Mapping[s.Name, s.Expr]
"""What to put in place of some local names, by where each is bound."""
N = TypeVar("N", bound=s.Node)

_BUDGET = 200_000


class TooLong(Exception):
    """Written out, the rule is too large to count."""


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
        text = flat(spliced(original, {was: copies[now].span.text for was, now in pairs}))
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
