"""Says which rules rhyme: they differ only in their numbers, points, regions or colours.

Two outlines are compared, and either may match. That of the core form sees through definitions,
spelling and the order of terms. That of the words catches numbers that change the core's shape.
"""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any, cast

import attrs
from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game, Rule
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import POINT, Int, SetOf
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.validation import form

_BLANK = "_"
_BLANKS = re.compile(r"\{ _( , _)* \}|_( [|&+-] _)+")


@frozen
class RuleOutline:
    words: str
    meaning: Hashable

    def rhymes_with(self, other: RuleOutline) -> bool:
        return self.words == other.words or self.meaning == other.meaning


def blanks(book: Book) -> frozenset[str]:
    """The names that a rhyme may change."""
    return frozenset([*vocabulary.colours(book), *vocabulary.points(book), *book.core.regions])


def wording(text: str, names: frozenset[str]) -> str:
    """The outline of a rule's words, which can be had without reading the rule."""
    words = (normal(word) for word in re.findall(r"\w+|[^\w\s]", text))
    blanked = (_BLANK if w in names or w.isdecimal() else "in" if w == "is" else w for w in words)
    return _BLANKS.sub(_BLANK, " ".join(blanked))


@limits.deep_trees
def outline(book: Book, at: int) -> RuleOutline:
    """That of the rule at this place among the book's."""
    meaning = _Outliner(book).rule(book.core.rules[at])
    return RuleOutline(wording(form(book.rules[at]), blanks(book)), meaning)


class _Outliner:
    def __init__(self, book: Book) -> None:
        self._core: Game = book.core
        self._ready = book.equipment.actions
        pieces = book.core.pieces
        self._blank_types = (POINT, pieces.type, pieces.fields[KIND].type)
        self._choices: dict[int, int] = {}
        self._known: dict[int, Hashable] = {}

    def rule(self, rule: Rule) -> Hashable:
        clauses = set()
        for clause in rule.clauses:
            subject: Hashable = None
            if clause.action is not None:
                action = self._core.actions[clause.action]
                self._choices |= {c.local.slot: at for at, c in enumerate(action.choices)}
                subject = action.name
                if action.name not in self._ready:
                    # A player's action is known by what it does, whatever it is called.
                    domains = tuple(choice.domain for choice in action.choices)
                    subject = self._of((domains, action.condition, action.body))
            clauses.add((subject, self._of((clause.condition, clause.effects, clause.goal))))
        if rule.form.value != "may":
            # A rule about `any` gains a clause with each action that is invented.
            clauses = {c for c in clauses if not isinstance(c[0], tuple)} or clauses
        return rule.form, frozenset(clauses)

    def _of(self, part: object) -> Hashable:
        if isinstance(part, tuple):
            return tuple(map(self._of, part))
        if not isinstance(part, Node):
            return part if isinstance(part, str | int | None) else type(part).__name__
        if id(part) not in self._known:
            self._known[id(part)] = self._node(part)
        return self._known[id(part)]

    def _node(self, node: Node) -> Hashable:
        match node:
            case x.Const():
                type_ = node.type.member if isinstance(node.type, SetOf) else node.type
                blank = isinstance(type_, Int) or type_ in self._blank_types
                return _BLANK if blank else ("constant", node.value)
            case x.Local():
                return "local", self._choices.get(node.slot)
            case x.Having(field=field, value=x.Const()) if field == KIND:
                return "colour"
            case x.Member():
                return "is", frozenset([self._of(node.item), self._of(node.set)])
            case x.Compare():
                sides = self._of(node.left), self._of(node.right)
                return ("is", frozenset(sides)) if node.op == "==" else ("below", sides)
            case x.Not(operand=x.Compare(op="<" | "<=") as test):
                return "below", (self._of(test.right), self._of(test.left))
            case (
                x.Arithmetic(left=x.Const(), right=other)
                | x.Arithmetic(left=other, right=x.Const())
            ):
                return self._of(other)
            case x.Logic() | x.Combine():
                parts = frozenset(map(self._of, node.operands))
                return next(iter(parts)) if len(parts) == 1 else (node.op, parts)
            case x.Shift(points=x.Shift() as inner) if inner.directions == node.directions:
                return self._of(inner)
        fields = attrs.fields(cast(Any, type(node)))
        values = (getattr(node, f.name) for f in fields if f.eq and f.name not in ("type", "local"))
        return type(node).__name__, *map(self._of, values)
