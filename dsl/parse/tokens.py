"""Cuts a source into declarations, and each of those into tokens, with its layout made explicit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ruleboard.dsl import limits
from ruleboard.dsl.errors import Source, Span, fault
from ruleboard.dsl.spelling import UNSEEN, normal

TAB_WIDTH = 4
_QUOTES = '"“”„«»'
_SPACE = rf"\s\u200b\ufeff{UNSEEN}"
_DASHES = "‐‑‒–—−"
_TOKEN = re.compile(
    rf"""(?P<space>[{_SPACE}]+)
    |(?P<comment>\#.*)
    |(?P<string>"(?:\\.|[^"\\])*+"|[{_QUOTES}](?:\\.|[^{_QUOTES}\\])*+[{_QUOTES}])
    |(?P<word>(?<=[0-9])[xX](?=[0-9])|[^\W\d]\w*)
    |(?P<number>[0-9]+)
    |(?P<mark>\.\.|[-+=!<>]=|[-+*/%&|=<>.,:;()\[\]{{}}{_DASHES}×÷≤≥≠…（），：；])""",
    re.VERBOSE,
)
_INDENT = re.compile(rf"[{_SPACE}]*")
_WORD_TAIL = re.compile(r"\w*")
_UP = re.compile(rf"[{UNSEEN}]*[-{_DASHES}][{UNSEEN}]*up\b", re.IGNORECASE)
_TYPOGRAPHY = {"≤": "<=", "≥": ">=", "≠": "!=", "…": ".."} | dict.fromkeys(_DASHES, "-")
_TYPOGRAPHY |= dict(zip("×÷（），：；", "*/(),:;", strict=True))
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_JOINS_AFTER = {"and", "or", "else", ",", "=", "+", "-", "*", "/", "&", "|"}
_JOINS_BEFORE = {"and", "or", "else", "when", "where", "by", "with", "+", "-", "&", "|"}
_MOVE_WORDS = {"play", "legal", "illegal", "moves"}
_BY = re.compile(r"\sby(\s|$)", re.IGNORECASE)
_STRAY = {
    "!": "write 'not', or '!=' for 'is not'",
    **dict.fromkeys("'‘’`", 'text goes in double quotes: "like this"'),
    **dict.fromkeys(_QUOTES, "close it on the same line"),
}


class Token(NamedTuple):
    """`kind` is word, number, string, mark, row, moves, comment, newline, indent or dedent."""

    kind: str
    text: str
    """A word or mark in its normal spelling; anything else as written."""
    line: int
    column: int
    end: int

    def span(self, source: Source) -> Span:
        return Span(source, self.line, self.column, self.line, max(self.end, self.column + 1))


def _indent(line: str) -> tuple[int, int]:
    """How wide a line's indent looks, and how many characters it has."""
    match = _INDENT.match(line)
    lead = match[0] if match else ""
    visible = re.sub(f"[\u200b\ufeff\f{UNSEEN}]", "", lead)
    return len(visible.expandtabs(TAB_WIDTH)), len(lead)


def code_lines(source: Source) -> list[int]:
    firsts = (line[_indent(line)[1] :][:1] for line in source.lines)
    return [number for number, first in enumerate(firsts, 1) if first not in ("", "#")]


def blocks(source: Source) -> Iterator[list[int]]:
    """The line numbers of each top-level declaration, without blank lines and comments."""
    block: list[int] = []
    margin = None
    for number in code_lines(source):
        line = source.lines[number - 1]
        width, start = _indent(line)
        margin = width if margin is None else min(margin, width)
        if block and width == margin and line[start] not in ")]}|":
            yield block
            block = []
        block.append(number)
    if block:
        yield block


def line_tokens(
    source: Source, number: int, in_example: bool = False, between: tuple[int, int] | None = None
) -> list[Token]:
    """The tokens of one line, its comment included, or of the stretch `between` two places."""
    line = source.lines[number - 1]
    at, line = (between[0], line[: between[1]]) if between else (_indent(line)[1], line)
    tokens: list[Token] = []

    def raw(kind: str, end: int) -> int:
        text = line[at:end].strip()
        start = line.find(text, at)
        tokens.append(Token(kind, text, number, start + 1, start + len(text) + 1))
        return end

    code = line.partition("#")[0].rstrip()
    while at < len(line):
        opens_row = line[at] == "|" and (not tokens or tokens[-1].text == ":")
        if opens_row and code.endswith("|") and len(code) > at + 1:
            at = raw("row", len(code))
            continue
        match = _TOKEN.match(line, at)
        if match is None:
            char = line[at]
            name = unicodedata.name(char, "").lower()
            unseen = f"the unseen character U+{ord(char):04X}" + f" ({name})" * bool(name)
            what = repr(char) if char.isprintable() else unseen
            span = Span(source, number, at + 1, number, at + 2)
            hint = _STRAY.get(char, "remove it, or put it in a string or a # comment")
            problem = (
                "this text is never closed" if char in _QUOTES else f"{what} has no meaning here"
            )
            raise fault(problem, span, hint, "syntax")
        kind, end = str(match.lastgroup), match.end()
        while kind == "word" and end < len(line) and _continues_word(line[end]):
            tail = _WORD_TAIL.match(line, end + 1)
            end = tail.end() if tail else end + 1
        if kind != "space":
            text = _TYPOGRAPHY.get(line[at:end], line[at:end])
            text = normal(text) if kind == "word" else text
            if text == "follow" and (up := _UP.match(line, end)):
                text, end = "follow-up", up.end()
            if line[at] == "×" and _wants_a_size(tokens):
                kind, text = "word", "x"
            tokens.append(Token(kind, text, number, at + 1, end + 1))
        at = end
        opens_step = (in_example and len(tokens) == 1) or (
            len(tokens) == 4 and tokens[0].text == "example" and tokens[2].text == ":"
        )
        if opens_step and kind == "word" and text in _MOVE_WORDS:
            code = line[:at] + line[at:].partition("#")[0].rstrip()
            by = _BY.search(code, at)
            rest = code[at : by.start() if by else None].strip()
            if rest and not rest.startswith(("=", "+=", "-=", "[", "(", ".")):
                at = raw("moves", by.start() if by else len(code))
    return tokens


def _wants_a_size(tokens: list[Token]) -> bool:
    """Whether a line has come as far as the `x` of `grid 8 x 8`. Elsewhere a cross multiplies."""
    words = [token.text for token in tokens]
    return "grid" in words[:4] and not {"x", "=", "when"} & {*words[words.index("grid") :]}


def _continues_word(char: str) -> bool:
    return char in f"\u200c\u200d{UNSEEN}" or unicodedata.category(char).startswith("M")


def block_tokens(source: Source, numbers: list[int]) -> list[Token]:
    """The tokens of some lines, with a newline, indent or dedent wherever the layout means one."""
    layout = _Layout(source)
    for number in numbers:
        in_example = bool(layout.tokens) and layout.tokens[0].text == "example"
        tokens = line_tokens(source, number, in_example and not layout.brackets)
        layout.add([token for token in tokens if token.kind != "comment"])
    return layout.finish()


class _Layout:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens: list[Token] = []
        self.brackets: list[Token] = []
        self.levels: list[int] = []

    def add(self, line: list[Token]) -> None:
        first = line[0]
        width = _indent(self.source.lines[first.line - 1])[0]
        if not self.levels:
            self.levels.append(width)
        elif self.brackets:
            if width <= self.levels[-1] and first.text not in _CLOSERS.values():
                self._unclosed()
        elif width <= self.levels[-1] or not self._joins(first):
            self._break(first, width)
        for token in line:
            if token.kind == "mark":
                self._bracket(token)
        self.tokens += line

    def finish(self) -> list[Token]:
        if self.brackets:
            self._unclosed()
        last = self._last_word()
        ends = ["newline"] + ["dedent"] * (len(self.levels) - 1)
        return self.tokens + [Token(kind, "", last.line, last.end, last.end) for kind in ends]

    def _joins(self, first: Token) -> bool:
        last = self.tokens[-1].text
        if last == ":":
            return self._closes_quantifier()
        return last in _JOINS_AFTER or first.text in _JOINS_BEFORE

    def _closes_quantifier(self) -> bool:
        """Whether the last colon is that of `every p in S:`, which opens no block."""
        tokens, depth = self.tokens, 0
        for at in range(len(tokens) - 2, -1, -1):
            token = tokens[at]
            depth += (token.text in _CLOSERS.values()) - (token.text in _CLOSERS)
            if token.kind == "newline" or (token.text == ":" and not depth):
                break
            binds = at + 2 < len(tokens) and tokens[at + 2].text == "in"
            if token.text in ("some", "every", "no") and binds and not depth:
                return True
        return False

    def _last_word(self) -> Token:
        """A rule reads like a sentence, so it may end like one. The full stop is left out."""
        *_, before, last = [self.tokens[-1], *self.tokens[-2:]]
        if (last.kind, last.text) == ("mark", ".") and before.line == last.line and before != last:
            self.tokens.pop()
        return self.tokens[-1]

    def _break(self, first: Token, width: int) -> None:
        last = self._last_word()
        self.tokens.append(Token("newline", "", last.line, last.end, last.end))
        if width > self.levels[-1]:
            self.levels.append(width)
            self.tokens.append(first._replace(kind="indent", text=""))
            self._check_depth(len(self.levels), first)
        while len(self.levels) > 1 and width < self.levels[-1]:
            self.levels.pop()
            self.tokens.append(Token("dedent", "", last.line, last.end, last.end))
        if width != self.levels[-1]:
            hint = "line it up with the lines above that it belongs with"
            if "\t" in self.source.text:
                hint += f"; a tab counts as {TAB_WIDTH} spaces"
            message = "this line's indent matches no line above it"
            raise fault(message, first.span(self.source), hint, "syntax")

    def _bracket(self, token: Token) -> None:
        if token.text in _CLOSERS:
            self.brackets.append(token)
            self._check_depth(len(self.brackets), token)
        elif token.text in _CLOSERS.values():
            if not self.brackets:
                span = token.span(self.source)
                raise fault(f"this '{token.text}' closes nothing", span, "remove it", "syntax")
            if _CLOSERS[self.brackets[-1].text] != token.text:
                self._unclosed()
            self.brackets.pop()

    def _unclosed(self) -> None:
        opener = self.brackets[-1]
        message, hint = f"this '{opener.text}' is never closed", f"add '{_CLOSERS[opener.text]}'"
        raise fault(message, opener.span(self.source), hint, "syntax")

    def _check_depth(self, depth: int, token: Token) -> None:
        if depth > limits.NESTING:
            raise too_deep(token.span(self.source))


def too_deep(span: Span) -> Exception:
    message = f"this goes past the limit of {limits.NESTING} levels of nesting"
    return fault(message, span, "make it simpler", "limit")
