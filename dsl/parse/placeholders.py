"""Opens up the text of a `say` line, so that each `{value}` in it is parsed where it stands."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import limits
from ruleboard.dsl.errors import Source, Span, fault
from ruleboard.dsl.parse.tokens import Token, line_tokens, too_deep


def opened(source: Source, tokens: list[Token]) -> list[Token]:
    """`"a {b} c"` becomes the tokens `"a "`, `{`, `b`, `}` and `" c"`."""
    return [
        part
        for token in tokens
        for part in (_parts(source, token) if token.kind == "string" else [token])
    ]


def _parts(source: Source, token: Token) -> Iterator[Token]:
    text, start, depth, escaped = token.text, 1, 0, False

    def span(at: int) -> Span:
        return Span(source, token.line, token.column + at, token.line, token.column + at + 1)

    def words(end: int) -> Token:
        plain = text[start:end].replace("\\{", "{").replace("\\}", "}")
        return Token(
            "string", f'"{plain}"', token.line, token.column + start - 1, token.column + end + 1
        )

    for at in range(1, len(text) - 1):
        char = "" if escaped else text[at]
        escaped = char == "\\"
        if char == "{":
            if not depth:
                yield words(at)
                start = at
            depth += 1
            if depth > limits.NESTING:
                raise too_deep(span(at))
        elif char == "}":
            if not depth:
                raise fault("this '}' closes nothing", span(at), "write '\\}' to say one", "syntax")
            depth -= 1
            if not depth:
                yield from _value(source, token.line, token.column + start, token.column + at + 1)
                start = at + 1
    if depth:
        hint = "add '}', or write '\\{' to say one"
        raise fault("this '{' is never closed", span(start), hint, "syntax")
    yield words(len(text) - 1)


def _value(source: Source, line: int, column: int, end: int) -> list[Token]:
    tokens = line_tokens(source, line, between=(column - 1, end - 1))
    if tokens[-1].kind == "comment":
        span = tokens[-1].span(source)
        raise fault("a value in a text cannot hold a comment", span, "remove the '#'", "syntax")
    return tokens
