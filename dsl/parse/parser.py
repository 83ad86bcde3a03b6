"""Feeds tokens to Lark, one declaration at a time, so that an error spoils only its own."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import lark
from attrs import frozen
from lark.parsers.lalr_analysis import Shift

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.caches import cache_folder
from ruleboard.dsl.errors import Diagnostic, GameFileError, Source, Span
from ruleboard.dsl.parse import keywords, mistakes, placeholders
from ruleboard.dsl.parse.builder import build, unquote
from ruleboard.dsl.parse.tokens import Token, block_tokens, blocks, code_lines, too_deep
from ruleboard.dsl.spelling import normal

_TERMINALS = {
    "word": ("NAME", "a name"),
    "number": ("NUMBER", "a number"),
    "string": ("STRING", "text in quotes"),
    "row": ("ROW", "a diagram"),
    "moves": ("MOVES", "a move"),
    "newline": ("_NL", mistakes.END),
    "indent": ("_INDENT", "an indented block"),
    "dedent": ("_DEDENT", "the end of the block"),
}
_ASCII_MARK = re.compile(r"[^\w\x80-\U0010ffff]")
_QUANTIFIERS = {"some": "_SOME_OF", "no": "_NO_OF"}


@frozen(eq=False)
class Parsed:
    declarations: tuple[s.Declaration, ...]
    faults: tuple[Diagnostic, ...]
    spoilt: frozenset[str]
    """The words of the declarations that did not parse: what they may have declared."""


@cache
def _lark() -> lark.Lark:
    parser = _built()
    # A lone name rises through every level of precedence, and at each Lark would work out its
    # place again, which is a quarter of the time to parse a game.
    state: Any = parser.parse_interactive("", start="start").parser_state
    for rule in parser.rules:
        if rule.options.expand1 and not rule.alias and len(rule.expansion) == 1:
            (only,) = rule.expansion
            if not only.is_term and not only.name.startswith("_"):
                state.parse_conf.callbacks[rule] = itemgetter(0)
    return parser


def _built() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    options: dict[str, Any] = {
        "parser": "lalr",
        "lexer": "basic",
        "start": ["start", "position"],
        "propagate_positions": True,
    }
    # Lark unpickles its cache before it checks the hash, so the folder has to be a private one.
    if folder := cache_folder("parser"):
        with suppress(OSError):
            return lark.Lark(grammar, cache=str(folder / "grammar"), **options)
    return lark.Lark(grammar, **options)


@cache
def literals() -> dict[str, str]:
    """Each keyword and mark of the grammar, with the name of its terminal."""
    return {terminal.pattern.value: terminal.name for terminal in _lark().terminals}


@lru_cache(maxsize=32)
def parse(source: Source, *, examples: bool = True) -> Parsed:
    """The declarations of a source, and an error for each one that does not parse."""
    declarations: list[s.Declaration] = []
    faults: list[Diagnostic] = []
    spoilt: set[str] = set()
    said: list[Token] = []
    for numbers in blocks(source):
        if not examples and source.lines[numbers[0] - 1].startswith('example "'):
            said = []
            continue
        try:
            tokens = block_tokens(source, numbers)
            if [token.kind for token in tokens] == ["string", "newline"]:
                said.append(tokens[0])
                continue
            if tokens[0].text == "say":
                tokens = placeholders.opened(source, tokens)
            found = _read(source, tokens, "start")
            if said:
                found = s.evolve(found, description=" ".join(unquote(t.text) for t in said))
            declarations.append(found)
        except GameFileError as error:
            faults += error.diagnostics
            text = " ".join(source.lines[number - 1] for number in numbers)
            seen = "".join(char for char in text if char.isprintable() or char.isspace())
            spoilt.update(map(normal, _ASCII_MARK.sub(" ", seen).split()))
        said = []
        if len(faults) >= limits.ERRORS:
            faults.append(Diagnostic(f"{source.name} has too many errors to go on", code="limit"))
            return Parsed((), tuple(faults), frozenset())
    if said:
        hint = "a description goes on the line above its rule"
        faults.append(Diagnostic("this describes nothing", said[-1].span(source), hint, "syntax"))
    return Parsed(tuple(declarations), tuple(faults), frozenset(spoilt))


def parse_position(source: Source) -> s.Setup:
    """A text that holds only the statements of a setup."""
    numbers = code_lines(source)
    body = _read(source, block_tokens(source, numbers), "position") if numbers else ()
    return s.Setup(Span(source, 1, 1, 1, 2), body)


def _read(source: Source, tokens: list[Token], start: str) -> Any:
    parser = _lark().parse_interactive("", start=start)
    state = parser.parser_state
    line_start = list(state.state_stack)
    for at, token in enumerate(tokens):
        terminal = _terminal(token, tokens[at + 1 : at + 3], state)
        line, before = token.line, list(state.state_stack)
        end = token.column if token.kind == "indent" else token.end
        try:
            state.feed_token(
                lark.Token(terminal, token.text, at, line, token.column, line, end, at)
            )
        except lark.UnexpectedToken:
            state.state_stack[:] = before  # Lark may have reduced before it found the mistake.
            raise _error(source, tokens, at, state, line_start) from None
        if token.kind in ("newline", "indent", "dedent"):
            line_start = list(state.state_stack)
    if not _takes(state, state.state_stack, "$END"):
        raise _error(source, tokens, len(tokens) - 1, state, line_start)
    tree = parser.feed_token(lark.Token("$END", ""))
    _check_depth(source, tree)
    return build(source, tree)


def _terminal(token: Token, ahead: list[Token], state: Any) -> str:
    word = token.text
    if token.kind == "mark":
        return literals()[word]
    if token.kind != "word" or word not in literals():
        return _TERMINALS[token.kind][0]
    if word in _QUANTIFIERS and keywords.starts_binder(ahead):
        return _QUANTIFIERS[word]
    keyword, stack = literals()[word], state.state_stack
    if word in keywords.RESERVED:
        return keyword
    if not _takes(state, stack, keyword):
        return "NAME"
    return (
        "NAME" if _takes(state, stack, "NAME") and not keywords.is_keyword(word, ahead) else keyword
    )


def _takes(state: Any, stack: list[Any], terminal: str) -> bool:
    """Whether the parser would shift `terminal`. A state's own list is too generous, and Lark's
    `accepts()` copies the whole tree, so this runs the reductions on the states alone."""
    table = state.parse_conf.states
    depth = len(stack)
    pushed: list[Any] = []
    while True:
        top = pushed[-1] if pushed else stack[depth - 1]
        if terminal == "$END" and top == state.parse_conf.end_state:
            return True
        if terminal not in table[top]:
            return False
        action, rule = table[top][terminal]
        if action is Shift:
            return True
        size = len(rule.expansion)
        depth -= max(0, size - len(pushed))
        del pushed[max(0, len(pushed) - size) :]
        pushed.append(table[pushed[-1] if pushed else stack[depth - 1]][rule.origin.name][1])


def _error(
    source: Source, tokens: list[Token], at: int, state: Any, line_start: list[Any]
) -> GameFileError:
    phrases = {**literals(), **{phrase: name for name, phrase in _TERMINALS.values()}}
    expected = [word for word, name in phrases.items() if _takes(state, state.state_stack, name)]
    openers = [word for word, name in literals().items() if _takes(state, line_start, name)]
    return GameFileError([mistakes.describe(source, tokens, at, expected, openers)])


def _check_depth(source: Source, tree: lark.Tree[lark.Token]) -> None:
    """Lists and blocks add a level to Lark's tree that a reader would not count."""
    unseen = ("suite", "arguments", "argument", "exprs", "bracketed", "simple_line", "name")
    stack = [(tree, 0)]
    while stack:
        tree, depth = stack.pop()
        if depth > limits.NESTING and not tree.meta.empty:
            line, column = tree.meta.line, tree.meta.column
            raise too_deep(Span(source, line, column, line, column + 1))
        depth += tree.data not in unseen
        stack += [(child, depth) for child in tree.children if isinstance(child, lark.Tree)]
