"""Finds the arrangements of pieces that a rule looks for, such as four in a line.

A rule asks for one by shifting sets and intersecting them. Written out point by point, the same
question no longer depends on which end of the line the rule happened to start from.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, product
from math import prod

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, Way
from ruleboard.dsl.core.game import Form, Game
from ruleboard.dsl.core.types import POINTS, members
from ruleboard.dsl.core.walk import free_locals, walk

Arrangement = frozenset[tuple[x.Expr, int]]
"""Sets of points, each with a point that it has to hold."""
_Factor = tuple[x.Expr, tuple[tuple[Way, int], ...]]
"""A set, and the steps by which it is shifted."""
_MOST_TERMS = 64
_MOST_ARRANGEMENTS = 5_000


def _terms(node: x.Expr) -> list[tuple[_Factor, ...]]:
    """A set as a union of intersections. A step is one-to-one, so it can be moved inside both."""
    found: list[tuple[_Factor, ...]] = []
    match node:
        case x.Combine(op="|"):
            found = [term for operand in node.operands for term in _terms(operand)]
        case x.Combine(op="&"):
            parts = [_terms(operand) for operand in node.operands]
            if prod(map(len, parts)) <= _MOST_TERMS:
                found = [tuple(chain(*terms)) for terms in product(*parts)]
        case x.Shift(directions=x.Const(value=int(ways))):
            found = [
                tuple((base, (*steps, (node.way, direction))) for base, steps in term)
                for term in _terms(node.points)
                for direction in members(ways)
            ]
    return found if 0 < len(found) <= _MOST_TERMS else [((node, ()),)]


def arrangements(board: FixedBoard, node: x.Expr) -> set[Arrangement]:
    """The set `node` has a member just when one of these is on the board."""
    back = {
        (way, direction): {end: start for start, end in step.items()}
        for way, steps in board.steps.items()
        for direction, step in enumerate(steps)
    }
    found = set()
    for term, anchor in product(_terms(node), members(board.points)):
        needs = set()
        for base, steps in term:
            point = anchor
            for step in reversed(steps):
                point = back[step].get(point, -1)
            if point < 0 or (isinstance(base, x.Const) and not (base.value or 0) >> point & 1):
                break
            if not isinstance(base, x.Const):
                needs.add((base, point))
        else:
            found.add(frozenset(needs))
    return found


def _asked(condition: x.Expr) -> Iterator[x.Expr]:
    if isinstance(condition, x.Logic):
        for operand in condition.operands:
            yield from _asked(operand)
    elif isinstance(condition, x.Some) and condition.set.type == POINTS:
        yield condition.set


def winning(game: Game) -> list[Arrangement]:
    """Arrangements of several pieces that seem to win for the mover. They are only hints: another
    rule may overrule them, so nothing may be concluded without playing the move."""
    assert isinstance(game.board, FixedBoard)
    found: set[Arrangement] = set()
    rules = (rule for rule in game.rules if rule.form in (Form.AFTER, Form.AFTER_TURN))
    tests = (e.If(c.condition, c.effects) for rule in rules for c in rule.clauses)
    for test in walk(*tests):
        match test:
            case e.If(then=(e.Finish(winners=x.Gather(items=(x.Mover(),))),)):
                for points in _asked(test.condition):
                    if not free_locals(points):
                        found |= arrangements(game.board, points)
    kept = [each for each in found if sum(isinstance(s, x.Having) for s, _ in each) > 1]
    return kept if len(kept) <= _MOST_ARRANGEMENTS else []
