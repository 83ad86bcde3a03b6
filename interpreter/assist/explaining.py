"""What the text under the cursor means, in words."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import read_back
from ruleboard.dsl.errors import Span, printable
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.assist import names


def explain(book: Rulebook, place: names.Place) -> tuple[str, Span] | None:
    """The meaning of the name at a place, or else of its whole declaration, and which it was."""
    around = names.nesting(book, place)
    target, shown = names.resolve(book, around), around[-1:]
    if target and target.declaration:
        book, node = target.book, target.declaration
    elif around and isinstance(outer := around[0], s.Declaration):
        node, shown = outer, around[:1]
    else:
        return None
    about = node.description if node.description[:1].isupper() else ""
    return printable(f"{about}\n\n{read_back(book, node)}".strip()), shown[0].span


def usage(name: str) -> str:
    """How a built-in function is called, with what it gives where one phrase says so."""
    entry = BUILTINS[name]
    parameters = [p + "?" * (n >= entry.required) for n, p in enumerate(entry.parameters)]
    meaning = entry.wording.replace("{", "").replace("}", "")
    return f"{name}({', '.join(parameters)}): {meaning}".removesuffix(": ")
