"""Which of a game's memory of the past bears on play.

A search saves work only where it meets a position again, and a position that remembers the number
of the turn never comes round again.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import TURNS, Game
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.walk import children, walk
from ruleboard.interpreter.native.layout import parts


def clocks(game: Game) -> set[int]:
    """The turn count, and the variables that remember the past."""
    return {TURNS, *(n for n, each in enumerate(game.variables) if each.origin == "past")}


def _in_play(game: Game) -> list[Node]:
    return [root for _, roots in parts(evolve(game, setup=())) for root in roots]


def in_play(game: Game) -> Iterator[Node]:
    """Every node that can run once the setup is done."""
    return walk(*_in_play(game))


def unread(game: Game) -> set[int]:
    """The turn count and memories of the past that nothing reads, but to bring them up to date."""
    found = clocks(game)
    stack: list[tuple[Node, int | None]] = [(n, None) for n in _in_play(game)]
    while stack:
        node, updating = stack.pop()
        if isinstance(node, x.Read) and node.variable != updating:
            found.discard(node.variable)
        inner = node.variable if isinstance(node, e.Assign) else updating
        stack.extend((child, inner) for child in children(node))
    return found


def only_fills(game: Game) -> bool:
    """Whether every move adds a piece, and none is ever moved or taken."""
    nodes = in_play(game)
    adds = all(any(isinstance(step, e.Put) for step in action.body) for action in game.actions)
    return adds and not any(isinstance(node, e.Transfer | e.Carry) for node in nodes)
