"""An example said in English, such as 'put a red on e5'."""

from __future__ import annotations

import re

from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.interpreting.grammar import english
from ruleboard.interpreter.lemma.interpreting.lexicon import table_words


def plain_move(book: Book, text: str) -> str:
    """Leaves out the small words, and leaves the rest to the reader of moves."""
    grammar, table = english(), table_words(book)
    own = {*table.choices, *table.colours}
    small, verbs = set(grammar.lists["small"]) - own, grammar.pairs("doing")
    words = re.findall(r"[^\s,]+|,", text.strip().removesuffix("."))
    if not any(word.casefold() in small or word.casefold() in verbs for word in words):
        return text
    kept: list[str] = []
    for word in map(str.casefold, words):
        if word not in small:
            kept += verbs[word] if word in verbs and word not in own else [word]
    return " ".join(word for word in kept if word).replace(" ,", ",") or text
