"""Writes the players' definitions out in full, so that a name hides no element of a rule."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import GameFileError, Source, Span
from ruleboard.dsl.parse import parse

Names = Mapping[str, str]
"""What some names are to be replaced with."""

_BUDGET = 200_000
_LABELS = {"name", "choice", "action", "event"}
_TIGHT = (s.Name, s.Number, s.Call, s.Listed, s.Subset, s.Attribute, s.Index, s.Last)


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


def children(node: s.Node) -> Iterator[s.Node]:
    """The parts of a node, leaving out the names that only label something."""
    for key, part in vars(node).items():
        if key not in _LABELS:
            items = part if isinstance(part, tuple) else (part,)
            yield from (item for item in items if isinstance(item, s.Node))


def binders(node: s.Node) -> list[s.Binder]:
    return [child for child in children(node) if isinstance(child, s.Binder)]


def without(names: Names, bound: list[s.Binder]) -> Names:
    return {**names, **{binder.name.key: binder.name.key for binder in bound}}


class Expander:
    def __init__(self, definitions: Mapping[str, s.Def | s.Region]) -> None:
        self._definitions = definitions
        self._left = _BUDGET

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise TooLong

    def expand(self, node: s.Expr, names: Names) -> s.Expr:
        try:
            return expression(self.text(node, names))
        except GameFileError:
            raise TooLong from None

    def text(self, node: s.Node, names: Names) -> str:
        found = self._replacement(node, names)
        if found is None:
            source, at = node.span.source.text, _start(node.span)
            inner, pieces = without(names, binders(node)), []
            for child in sorted(children(node), key=lambda child: _start(child.span)):
                own = names if child in binders(node)[:1] else inner
                pieces += [source[at : _start(child.span)], self.text(child, own)]
                at = _end(child.span)
            found = flat("".join([*pieces, source[at : _end(node.span)]]))
        self.spend(len(found))
        return found

    def operand(self, node: s.Expr, names: Names) -> str:
        text = self.text(node, names)
        return text if isinstance(node, _TIGHT) or bracketed(text) else f"({text})"

    def _replacement(self, node: s.Node, names: Names) -> str | None:
        if isinstance(node, s.Name) and node.key in names:
            return names[node.key]
        if isinstance(node, s.Attribute):
            node = s.Call(node.span, node.name, (s.Argument(node.span, None, node.value),))
        if isinstance(node, s.Name):
            node = s.Call(node.span, node, ())
        found = self._definitions.get(node.name.key) if isinstance(node, s.Call) else None
        if isinstance(found, s.Region) and found.points:
            return self.operand(found.points, {})
        if isinstance(found, s.Def) and isinstance(found.body, s.Expr) and isinstance(node, s.Call):
            if not node.arguments and any(p.default is None for p in found.parameters):
                return None
            return self.operand(found.body, self.arguments(found, node, names))
        return None

    def effects_of(self, call: s.Call, names: Names) -> tuple[s.Suite, Names] | None:
        """The body of the players' own effect that a call names, and its arguments."""
        found = self._definitions.get(call.name.key)
        if isinstance(found, s.Def) and isinstance(found.body, tuple):
            self.spend(len(found.span.text))
            return found.body, self.arguments(found, call, names)
        return None

    def arguments(self, found: s.Def, call: s.Call, names: Names) -> Names:
        given = {
            (argument.name or parameter.name).key: self.operand(argument.value, names)
            for argument, parameter in zip(call.arguments, found.parameters, strict=False)
        }
        for parameter in found.parameters:
            if parameter.default and parameter.name.key not in given:
                given[parameter.name.key] = self.operand(parameter.default, given)
        return given


def _offset(source: Source, line: int, column: int) -> int:
    return sum(len(text) + 1 for text in source.lines[: line - 1]) + column - 1


def _start(span: Span) -> int:
    return _offset(span.source, span.line, span.column)


def _end(span: Span) -> int:
    return _offset(span.source, span.end_line, span.end_column)


def replaced(whole: s.Node, part: s.Node, text: str) -> str:
    """The text of `whole` with other words in place of one part."""
    source = whole.span.source.text
    before = source[_start(whole.span) : _start(part.span)]
    return f"{before}{text}{source[_end(part.span) : _end(whole.span)]}".strip()
