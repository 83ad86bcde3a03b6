"""Reads a rulebook back in plain English."""

from __future__ import annotations

from functools import lru_cache

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import equipment, moves, rules
from ruleboard.dsl.english.clauses import joined
from ruleboard.dsl.english.conditions import claim, clause
from ruleboard.dsl.english.topic import Lexicon, Topic
from ruleboard.dsl.rulebook import Rulebook

__all__ = ["piece_noun", "read_back", "wanted"]

_lexicon = lru_cache(maxsize=4)(Lexicon)


@limits.deep_trees
def read_back(book: Rulebook, node: s.Declaration | s.Expr, within: s.Rule | None = None) -> str:
    """A declaration as sentences, or as an outline of several lines where blocks nest.

    A condition comes back as a clause, in which the choices of the rule it is `within` are known.
    """
    topic = Topic(_lexicon(book))
    match node:
        case s.Expr():
            return claim(
                moves.enter(topic, moves.actions_of(topic, within) if within else ()), node
            )
        case s.Rule(switch=s.Expr() as switch):
            said = rules.rule(topic, node)
            return ("\n" if "\n" in said else " ").join([said, rules.switched(topic, switch)])
        case s.Rule():
            return rules.rule(topic, node)
        case s.Action():
            return rules.action(topic, node)
        case s.Def() | s.Phase():
            return rules.definition(topic, node)
    return equipment.declaration(topic, node)


def piece_noun(book: Rulebook, kind: str) -> str:
    """`pawn`, or for a kind that is only a colour, `red disk`."""
    return _lexicon(book).constants[kind].bare()


@limits.deep_trees
def wanted(book: Rulebook, action: s.Action, choice: int | None) -> str:
    """What an action asks of one of its choices, or with None, of the move as a whole."""
    topic = Topic(_lexicon(book))
    if choice is not None:
        return rules.wanted(topic, action, action.choices[choice])
    inner = moves.enter(topic, [action])
    tests = [clause(inner, step.condition) for step in action.body if isinstance(step, s.Require)]
    return joined("and", tests).said(must=True) if tests else ""
