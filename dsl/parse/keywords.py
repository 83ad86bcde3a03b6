"""Tells a keyword from a name that is spelt the same."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl.parse.tokens import Token

RESERVED = frozenset(
    {"and", "or", "not", "in", "is", "if", "else", "for", "while", "when", "where", "then"}
    | {"may", "must", "never", "always", "some", "every", "can", "let", "require", "any"}
)
"""The only words that cannot be names."""

_INFIX = {"and", "or", "is", "in", "not", "if", "else", "for", "when", "where", "by", "with"}
_OPEN_A_BLOCK = {"setup", "play", "board", "turn", "stuck", "repeat"}
_TAKE_A_BRACKET = {"turn", "repeat", "most", "least", "look"}
_FOLLOW_A_NAME = {"=", "+=", "-=", "[", ".", ",", ")", "or", "wins", "loses", "may"}


def starts_binder(ahead: Sequence[Token]) -> bool:
    return len(ahead) > 1 and ahead[0].kind == "word" and ahead[1].text == "in"


def is_keyword(word: str, ahead: Sequence[Token]) -> bool:
    """Where the grammar would take `word` either way, decides by the tokens that follow it."""
    first, second = [*(token.text for token in ahead[:2]), "", ""][:2]
    match word:
        case "first":
            return starts_binder(ahead)
        case "turns":
            return first == "since"
        case "times":
            return second == "this" or first in ("position", "board")
        case "track":
            return ahead[0].kind == "word" and second in (":", "per")
        case "shapes":
            return first in (":", "with")
        case "say" | "notation" | "payoff" if first in ("win", "lose"):
            return second == ":"  # Otherwise it is a player's result: `payoff lose when stuck`.
        case "advantage":
            return first == "="
        case "my":
            return first == "last"
        case "last":
            return first == "." or (ahead[0].kind == "word" and second == ".")
        case "invisible":
            return first == "piece"
        case "no":
            return first in ("(", "{") or (ahead[0].kind == "word" and first not in _INFIX)
    if first == "only":
        return second != "when"
    if first == ":":
        return word in _OPEN_A_BLOCK
    if first == "(":
        return word in _TAKE_A_BRACKET
    return first not in _FOLLOW_A_NAME
