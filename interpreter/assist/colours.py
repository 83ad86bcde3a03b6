"""A line of a game's text, cut into the stretches that the highlighter colours."""

from __future__ import annotations

from itertools import groupby

from pygments.token import STANDARD_TYPES

from ruleboard.dsl.highlight import GameLexer

_LEXER = GameLexer()


def coloured(line: str) -> list[tuple[str, str]]:
    """Each stretch with Pygments' short name for its colour. No colour runs on past a line, so a
    page need only ask about the lines that it has not seen."""
    tokens = groupby(_LEXER.get_tokens_unprocessed(line), key=lambda token: token[1])
    return [(STANDARD_TYPES[kind], "".join(text for *_, text in run)) for kind, run in tokens]
