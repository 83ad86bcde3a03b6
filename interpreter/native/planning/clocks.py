"""Which of a game's memory of the past bears on play.

A search saves work only where it meets a position again, and a position that remembers the number
of the turn never comes round again.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import TURNS, End, Game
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


def counters(game: Game) -> set[int]:
    """The variables that go up by one with each turn, and are otherwise only set back."""
    ticks = {}
    for step in game.program:
        for effect in step.memory if isinstance(step, End) else ():
            match effect:
                case e.Assign(n, (), x.Arithmetic(_, "min", x.Arithmetic(_, "+", a, b))) if (
                    a == x.Read(a.type, n) and b == x.Const(b.type, 1)
                ):
                    ticks[n] = effect
    found = {TURNS, *ticks}
    for node in in_play(game):
        if isinstance(node, e.Assign) and node is not ticks.get(node.variable):
            reset = isinstance(node.value, x.Const) and node.value.value in (0, -1)
            found -= set() if reset else {node.variable}
    return found


def ceilings(game: Game) -> dict[int, int]:
    """For each counter that is only compared with constants, a value that stands for all above it.

    Without this, a rule about the first turn alone would keep every position new for ever.
    """
    found, stack = dict.fromkeys(counters(game), 1), _in_play(game)
    while stack:
        match node := stack.pop():
            case e.Assign() if node.variable in found:
                pass
            case (
                x.Compare(left=x.Const(value=int(value)), right=other)
                | x.Compare(left=other, right=x.Const(value=int(value)))
            ) if (n := _counted(other)) in found:
                found[n] = max(found[n], value + 1)
            case _:
                if isinstance(node, x.Read):
                    found.pop(node.variable, None)
                stack.extend(children(node))
    return found


def _counted(node: x.Expr) -> int:
    """The variable that a node reads, or -1. `turns since` is read with a floor of zero."""
    match node:
        case x.Read(variable=n) | x.Arithmetic(_, "max", x.Read(variable=n), x.Const(value=0)):
            return n
    return -1


def only_fills(game: Game) -> bool:
    """Whether every move adds a piece, and none is ever moved or taken."""
    nodes = in_play(game)
    adds = all(any(isinstance(step, e.Put) for step in action.body) for action in game.actions)
    return adds and not any(isinstance(node, e.Transfer | e.Carry) for node in nodes)
