"""Which of a game's memory of the past bears on play.

A search saves work only where it meets a position again, and a position that remembers the number
of the turn never comes round again.
"""

from __future__ import annotations

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import TURNS, Form, Game, Rule
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.walk import children, walk
from ruleboard.interpreter.native.layout import parts


def _clocks(game: Game) -> set[int]:
    return {TURNS, *(n for n, each in enumerate(game.variables) if each.origin == "past")}


def unread(game: Game) -> set[int]:
    """The turn count and memories of the past that nothing reads, but to bring them up to date."""
    found = _clocks(game)
    stack: list[tuple[Node, int | None]] = [(n, None) for _, roots in parts(game) for n in roots]
    while stack:
        node, updating = stack.pop()
        if isinstance(node, x.Read) and node.variable != updating:
            found.discard(node.variable)
        inner = node.variable if isinstance(node, e.Assign) else updating
        stack.extend((child, inner) for child in children(node))
    return found


def without_limits(game: Game) -> Game | None:
    """The game without the rules that call a draw on account of the past, if it has any.

    Such a rule only cuts play short, so whoever cannot force a win without it cannot with it.
    """
    clocks = _clocks(game)

    def is_limit(rule: Rule) -> bool:
        if rule.form not in (Form.AFTER_TURN, Form.BEFORE_TURN) or len(rule.clauses) != 1:
            return False
        match rule.clauses[0].effects:
            case (e.Finish(winners=x.Const(value=0)),):
                asked = walk(rule.clauses[0].condition)
                return any(isinstance(n, x.Read) and n.variable in clocks for n in asked)
        return False

    kept = tuple(rule for rule in game.rules if not is_limit(rule))
    return evolve(game, rules=kept) if len(kept) < len(game.rules) else None


def only_fills(game: Game) -> bool:
    """Whether every move adds a piece, and none is ever moved or taken."""
    nodes = (node for _, roots in parts(evolve(game, setup=())) for node in walk(*roots))
    adds = all(any(isinstance(step, e.Put) for step in action.body) for action in game.actions)
    return adds and not any(isinstance(node, e.Transfer | e.Carry) for node in nodes)
