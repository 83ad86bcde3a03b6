"""Words a syntax error, and says how to mend the common ones."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import takewhile

from ruleboard.dsl.errors import Cause, Diagnostic, Source, suggest
from ruleboard.dsl.parse.keywords import RESERVED
from ruleboard.dsl.parse.tokens import Token
from ruleboard.dsl.prose import listing


class _LayoutHint(str):
    """A hint that is a guess at how the lines were meant to be laid out."""

    cause: Cause = "layout"


END = "the end of the line"
_FOUND = {"newline": END, "dedent": "the end of the block", "row": "a row of a diagram"}
_OTHER_WORDS = {
    "cannot": "a prohibition reads 'never ACTION when ...'",
    "can": "a permission reads 'may ACTION when ...'",
    "player": "write 'players white, black'",
    "pieces": "write 'piece man, king'",
    "advantage": "write 'advantage = count(mine)'",
    "elif": "write 'else if'",
    "import": "write 'use actions: step, jump'",
    "extends": 'it goes on the first line: game "My Variant" extends parent',
    "if": "a rule starts with may, never, must, always, before, after, win, lose or draw",
    "grid": _LayoutHint("indent this under a line 'board:'"),
    "lines": _LayoutHint("indent this under a line 'board:'"),
}


def describe(
    source: Source,
    tokens: Sequence[Token],
    at: int,
    expected: Collection[str],
    openers: Collection[str],
) -> Diagnostic:
    """The error for `tokens[at]`. `expected` holds keywords, marks and phrases such as "a name";
    `openers` are the keywords that could have started the token's line."""
    token = tokens[at]
    span = token.span(source)
    start = at
    while start and tokens[start - 1].kind not in ("newline", "indent", "dedent"):
        start -= 1
    head = tokens[start]

    def error(message: str, hint: str, place: Token = token) -> Diagnostic:
        cause = hint.cause if isinstance(hint, _LayoutHint) else None
        return Diagnostic(message, place.span(source), str(hint), "syntax", cause=cause)

    if token.kind == "indent":
        hint = "line it up with the line above, or end that line with ':'"
        return error("this line is indented, but the line above opens no block", hint)
    if "an indented block" in expected:
        hint = _LayoutHint("indent the lines that belong to it")
        colon = tokens[max(0, start - 2)] if at == start else token
        return error("nothing is indented under this ':'", hint, colon)
    if (
        at == start + 1
        and tokens[max(0, start - 3)].text in ("setup", "given")
        and len(head.text) == 1
    ):
        return error(
            "this is neither an effect nor a row", "put each row between '|' and '|'", head
        )
    if head.text == "|" and at == start and "a diagram" in expected:
        return error("this row of the diagram has no end", "end it with '|'")
    if head.kind == "row" or (head.text == "|" and at == start):
        hint = _LayoutHint(
            "each row is indented under 'setup:' or 'given:', and starts and ends with '|'"
        )
        return error("a row of a diagram cannot stand here", hint, head)
    if head.kind == "word" and head.text not in openers and at <= start + 1:
        hint = _OTHER_WORDS.get(head.text) or suggest(head.text, openers)
        if not hint and start == 0 and token.text == ":":
            hint = f"a rule with a name starts 'rule {head.text}:'"
        elif not hint and start == 0:
            hint = _LayoutHint(
                "start with a word such as rule, may, never, piece or def, or indent the line"
            )
        if hint:
            return error(f"a line here cannot start with '{head.text}'", hint, head)
    before = tokens[at - 1] if at else token
    if before.kind == "word" and "only" in expected and token.text != "when":
        hint = _OTHER_WORDS.get(before.text) or suggest(before.text, _RULE_WORDS)
        hint = hint or "start with may, never, must, always, before, after, win, lose or draw"
        return error(f"a rule cannot start with '{before.text}'", hint, before)
    found = _FOUND.get(token.kind, f"'{span.text}'")
    line = [one.text for one in takewhile(lambda one: one.kind != "newline", tokens[start:])]
    hint = _mend_line(line, at - start, expected) if at - start < len(line) else ""
    hint = hint or _mend(token, before, expected, colon_follows=":" in line[at - start :])
    return error(f"expected {_wanted(expected)}, but found {found}", hint)


_RULE_WORDS = ("may", "never", "must", "always", "before", "after", "when", "win", "lose", "draw")


def _wanted(expected: Collection[str]) -> str:
    if {"a name", "a number", "("} <= set(expected):
        return "a value or a condition" if "not" in expected else "a value"
    wanted = set(expected)
    if "+" in wanted:
        operators = {*"+-*/%&|.[(<>", "..", "==", "!=", "<=", ">=", "is", "in", "not", "if"}
        wanted = wanted - operators - {"and", "or"} | {"an operator"}
    words = sorted(word if " " in word else f"'{word}'" for word in wanted)
    if len(words) > 7:
        words = [*words[:6], "the like"]
    return listing(words, "or")


def _mend_line(line: Sequence[str], at: int, expected: Collection[str]) -> str:
    """The slips that are known by how their line begins."""
    head, word = line[0], line[at]
    if at == 2 and line[:2] == ["replace", "rule"]:
        return f"leave out 'rule': write 'replace {word}:'"
    if at == 2 and head == "rule" and word == "when" and ":" in line:
        return "an optional rule starts 'rule NAME if OPTION:', and 'when' comes after the ':'"
    if head == "option" and word == ",":
        return "put '|' between the values"
    if head == "payoff" and word == "per":
        return "leave out 'per player', since every player has a payoff"
    if "+=" in expected and "once" in line:
        return "say who chooses, as in 'players at once: bid'"
    if "+=" in expected and at == 1 and len(line) == 2 and word.isidentifier():
        return f"write '{head}({word})' for an effect, or '{head}: {word}' to ask for a move"
    return ""


def _mend(token: Token, before: Token, expected: Collection[str], *, colon_follows: bool) -> str:
    word = token.text
    if word == "=" and "==" in expected:
        return "compare with 'is' or '=='"
    if word == "==" and "=" in expected:
        return "give a value with a single '='"
    if word in ("&", "|") and before.text == word:
        return f"join conditions with '{'and' if word == '&' else 'or'}'"
    if word in ("if", "where", "unless") and "when" in expected:
        return "write 'when not'" if word == "unless" else "a rule's condition starts with 'when'"
    if word == "when" and "only" in expected:
        return "start with 'may', 'never' or 'must', or write 'only when'"
    if word == "only" and "when" in expected:
        return "write either 'may ACTION when ...' or 'ACTION only when ...'"
    if word == "," and "or" in expected and ("when" in expected or "and" not in expected):
        return "join actions with 'or'"
    if word == "and" and "," in expected:
        return "write ',' in place of 'and'"
    if word == ":" and list(expected) == ["in"]:
        return "write 'in' in place of ':'"
    if word in RESERVED and "a name" in expected and "a number" not in expected:
        return f"'{word}' is a keyword: choose another name"
    if word == "in" and before.text in ("is", "not"):
        return "write just 'in', or 'not in'"
    if word in ("is", "in") and "and" in expected:
        return "join conditions with 'and' or 'or', not with '&' or '|'"
    if word == "else" and END in expected:
        return "put 'else' on a line of its own, under its 'if'"
    if word == "then" and ":" in expected:
        return "write ':' in place of 'then'"
    if "each" in expected:
        return "write 'for each'"
    if "x" in expected and before.kind == "number":
        return "write a size such as 8 x 8"
    if list(expected) == ["text in quotes"]:
        return 'put it in double quotes: "like this"'
    if word in ("<", "<=", ">", ">=", "==") and "and" in expected:
        return "compare two values at a time, and join the comparisons with 'and'"
    if token.kind == "word" and (near := suggest(word, filter(str.isalpha, expected))):
        return near
    if ":" in expected and colon_follows and END not in expected:
        return "this cannot stand before the ':', so move it or remove it"
    if ":" in expected and (token.kind == "newline" or END not in expected):
        return "add ':'" + (" and what happens" if token.kind == "newline" else " before this")
    if token.kind == "word" and "," in expected:
        return "put a comma before this; a name is one word, and a title goes in quotes"
    if token.kind == "word" and "extends" in expected:
        return "put a title of several words in double quotes"
    if token.kind in ("newline", "dedent"):
        return f"finish the line after '{before.text}'" if before.text else "finish the block"
    if "when" in expected:
        return _LayoutHint("put 'when' before a condition")
    return "add what is missing before this, or remove it"
