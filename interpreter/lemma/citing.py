"""The engine knows rules by name, and the players know them by number."""

from __future__ import annotations

from ruleboard.interpreter import State
from ruleboard.interpreter.engine.objections import Objection
from ruleboard.interpreter.lemma.book import Book

RULED = {
    "never": "{} forbids it",
    "always": "it would break {}",
    "must": "{} calls for another move",
    "follow-up": "{} would call for a further move, which could not be made",
    "may": "{} does not permit it",
}
"""What each kind of objection says, when it comes from a rule."""


def objected(book: Book, state: State, objection: Objection, own: bool = False) -> str:
    """An objection to a move, with its rule called by number, or "your rule" if it is `own`."""
    if objection.kind in RULED and objection.name in book.numbers:
        rule = "your rule" if own else f"rule {book.numbers[str(objection.name)]}"
        return RULED[objection.kind].format(rule)
    return by_number(book, objection.message.replace(f"{state.mover} has", "the mover has"))


def by_number(book: Book, message: str) -> str:
    """A message of the engine's or the prover's, with a number for each rule that it names."""
    for name, number in book.numbers.items():
        message = message.replace(f"rule '{name}'", f"rule {number}")
    return message
