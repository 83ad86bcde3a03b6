"""A game's rules in a player's words, for the messages that have to cite one."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import game as g
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.engine.frame import Cause, OnDemand


class Wording:
    """A rule is cited by its description, or else by its read-back, and never by its name.

    Only a core form that was built without a text has nothing but the names to go by. The English
    is imported when it is first needed, since the first prompt does not need it.
    """

    def __init__(self, book: Rulebook | None) -> None:
        self._book = book
        self._read = OnDemand[s.Declaration, str](self._read_back)

    def sentence(self, cause: Cause) -> str:
        """What a rule or an action says, on one line; empty for any other cause."""
        if cause.description:
            return cause.description
        found: s.Declaration | None = None
        if self._book is not None and cause.name:
            found = (self._book.rules if cause.kind == "rule" else self._book.actions).get(
                cause.name
            )
        return self._read[found] if found else ""

    def cited(self, cause: Cause, *, whole: bool = True) -> str:
        """`the rule "Jumping is compulsory"`."""
        if cause.kind == "play block":
            return "the order of play"
        words = self.sentence(cause).rstrip(".").replace('"', "'")
        words = words if whole else words.partition(". ")[0]
        return f'the rule "{words}"' if words else str(cause)

    def wanted(self, action: g.Action, choice: int | None) -> str:
        """What an action asks of a choice or, with None, of the whole move; empty if not known."""
        from ruleboard.dsl import english

        found = self._book and self._book.actions.get(action.name)
        return english.wanted(self._book, found, choice) if self._book and found else ""

    def _read_back(self, node: s.Declaration) -> str:
        from ruleboard.dsl import english

        assert self._book is not None
        lines = english.read_back(self._book, node).split("\n")
        return " ".join(line.lstrip(" -") for line in lines)
