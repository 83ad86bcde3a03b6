"""Syntax colouring for `.game` text, as a Pygments lexer."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import (
    Comment,
    Keyword,
    Literal,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
)

_groups: Callable[..., object] = bygroups
_NAMING = "rule|replace|def|action|follow-up|phase|option|enum|var|pile|table|region|track|payoff"
_OPENING = (
    "game about by language use set players piece supply stacks symbols board setup play look show "
    "drop overlap example given expect result grid hex open lines line point names turn repeat "
    "mirrored start replace region say mark notation shapes wraps invisible advantage"
)
_ANYWHERE = (
    "may must never always only when where then if else for each while let require before after "
    "declining stuck turn any by with extends facing unowned per seen win wins lose loses draw "
    "most least ties share since last my times"
)
_OPERATORS = "and or not in is some no every can"
_END = r"\b(?![(.\[]|[ \t]*[-+]?=)"
_STRING = r'["“”„«»](?:\\.|[^"“”„«»\\\n])*["“”„«»]?'


class GameLexer(RegexLexer):
    """Most keywords can be names too, so some are coloured only at the start of a line."""

    name = "Ruleboard"
    aliases = ("game", "ruleboard")
    filenames = ("*.game",)
    flags = re.MULTILINE | re.IGNORECASE
    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"#.*", Comment.Single),
            (f"^{_STRING}", String.Doc),
            (_STRING, String),
            (r"^([ \t]*)(\|[^\n#]*\|)", _groups(Whitespace, Literal)),
            (
                r"^([ \t]+)(play|legal|illegal|moves)([ \t])((?:(?! by )[^\n#])*)",
                _groups(Whitespace, Keyword, Whitespace, Literal),
            ),
            (
                rf"^({_NAMING})([ \t]+)(?!(?:{_NAMING}|piece)[ \t])(\w+)",
                _groups(Keyword.Declaration, Whitespace, Name.Function),
            ),
            (
                rf"^([ \t]*)({_OPENING.replace(' ', '|')}){_END}",
                _groups(Whitespace, Keyword.Declaration),
            ),
            (rf"(?<=^replace )(?:{_NAMING}|piece)\b", Keyword.Declaration),
            (words(_OPERATORS.split(), suffix=r"\b"), Operator.Word),
            (words(_ANYWHERE.split(), suffix=r"\b(?!\()"), Keyword),
            (words(("yes", "none", "true", "false"), suffix=r"\b"), Keyword.Constant),
            (r"[^\W\d]\w*(?=\()", Name.Builtin),
            (r"[^\W\d]\w*", Name),
            (r"\d+", Number.Integer),
            (r"\.\.|[-+*/%&|=<>!]+", Operator),
            (r"[.,:;()\[\]{}]", Punctuation),
            (r"\n|[^\S\n]+", Whitespace),
            (r".", Text),
        ]
    }
