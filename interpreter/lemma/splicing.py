"""Works on the words of a syntax tree: quotes a part, or puts other words in its place."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import GameFileError, Source, Span
from ruleboard.dsl.parse import parse
from ruleboard.dsl.syntax.locals import children, local_names

N = TypeVar("N", bound=s.Node)

_TIGHT = (s.Name, s.Numeral, s.Call, s.Listed, s.Subset, s.Attribute, s.Index, s.Last)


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


def compared(node: s.Expr) -> str:
    """A node's text to stand beside `is`, `<` or `some`, which bind less than sets and sums do."""
    joins = isinstance(node, s.Chain) and node.ops[0] in ("and", "or")
    tests = isinstance(node, s.Unary) and node.op in ("not", "some", "no")
    loose = joins or tests or isinstance(node, s.Conditional | s.Quantifier | s.Compare)
    return tight(node) if loose else bare(node)


def worded(node: N, text: str) -> N:
    """A node that was never written down, with the words that a message is to quote for it."""
    return s.evolve(node, span=Span(Source("a condition", text), 1, 1, 1, len(text) + 1))


def _offset(source: Source, line: int, column: int) -> int:
    return sum(len(text) + 1 for text in source.lines[: line - 1]) + column - 1


def _extent(node: s.Node) -> tuple[int, int]:
    span = node.span
    start = _offset(span.source, span.line, span.column)
    return start, _offset(span.source, span.end_line, span.end_column)


def spliced(whole: s.Node, texts: Mapping[s.Node, str]) -> str:
    source, (at, end), pieces = whole.span.source.text, _extent(whole), []
    for (start, stop), text in sorted((_extent(part), text) for part, text in texts.items()):
        pieces += [source[at:start], text]
        at = stop
    return "".join([*pieces, source[at:end]])


def replaced(whole: s.Node, part: s.Node, text: str) -> str:
    """The text of `whole` with other words in place of one part."""
    return spliced(whole, {part: text}).strip()


def free_names(node: s.Node) -> list[s.Name]:
    """The names that stand for a value, and are not bound inside the node."""
    bound, found, stack = local_names(node), [], [node]
    while stack:
        part = stack.pop()
        found += [part] if isinstance(part, s.Name) and part not in bound else []
        stack += children(part)
    return found


def substituted(node: s.Expr, texts: Mapping[str, str]) -> str:
    """The text of `node`, with other words for some of its free names."""
    found = {name: texts[name.key] for name in free_names(node) if name.key in texts}
    return flat(spliced(node, dict(found.items())))


def conjuncts(node: s.Expr | None) -> list[s.Expr]:
    """The parts of a condition that `and` joins."""
    if isinstance(node, s.Chain) and node.ops[0] == "and":
        return list(node.operands)
    return [node] if node else []


def denial(node: s.Expr) -> str:
    """The opposite of a condition, as a person would put it."""
    if isinstance(node, s.Compare):
        pairs = {"is": "is not", "in": "not in", "==": "!=", "<": ">=", ">": "<="}
        op = (pairs | {after: before for before, after in pairs.items()})[node.op]
        return f"{compared(node.left)} {op} {compared(node.right)}"
    if isinstance(node, s.Unary) and node.op != "not":
        return f"{'no' if node.op == 'some' else 'some'} {compared(node.operand)}"
    return tight(node.operand) if isinstance(node, s.Unary) else f"not {tight(node)}"
