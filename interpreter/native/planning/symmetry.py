"""Proves which turns and reflections of the board leave the rules as they are.

The drawing of the board only suggests candidates. One is kept if it carries every step to a step,
and if the rules, with all their points and directions carried along, come to the same normal form
as before. Whatever is not known to commute with such a map, like taking the first of some points,
rules the candidate out. So a symmetry may be missed, but none is ever made up.
"""

from __future__ import annotations

import cmath
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

import attrs

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Clause, Game
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.static import NotStatic, Static
from ruleboard.dsl.core.types import POINT, POINTS, SetOf, Type, Value, members
from ruleboard.dsl.passes.facts import Facts
from ruleboard.interpreter.native.planning.patterns import arrangements

Permutation = Mapping[int, int]
_Names = Mapping[int, int]
"""Each local in scope, by slot, numbered in the order of binding."""
_Table = dict[tuple[Value, ...], Value]
_TABLE_CASES, _STATIC_STEPS, _MOST_WORK = 5_000, 300_000, 1_000_000
_COMMUTING = (
    *(x.Let, x.Not, x.Choose, x.Compare, x.IsNone, x.Arithmetic, x.Member, x.Some, x.Count),
    *(x.Filter, x.Fold, x.Step, x.Shift, x.Rays, x.FieldOf, x.WithField, x.Mover, x.Read),
    *(x.Occupied, x.Having, x.Top, x.Contents, x.Tally, x.Was, x.Offer, x.Can),
    *(e.Assign, e.Require, e.Bind, e.If, e.While, e.Then, e.Finish, e.Lose),
)
"""Given the images of their operands, these give the image of their result."""


class _Unproved(Exception):
    pass


def symmetries(game: Game) -> list[Permutation]:
    """Maps of the points, the identity aside, under which every position keeps its value. Only the
    pieces move, so there are none if a variable or a piece can hold a point or a direction."""
    board = game.board
    assert isinstance(board, FixedBoard)
    held = [type_ for each in game.variables for type_ in (each.type, *each.keys)]
    if any(_moves(board, type_) for type_ in (*held, *(f.type for f in game.pieces.fields))):
        return []
    prover, found = _NormalForms(game, board), []
    try:
        same = {point: point for point in members(board.points)}
        plain = prover.of_game(same, {d: d for d in range(len(board.directions.labels))})
        for points in _candidates(board):
            directions = _directions(board, points)
            if points != same and directions and prover.of_game(points, directions) == plain:
                found.append(points)
    except _Unproved:
        pass
    return found


def _moves(board: FixedBoard, type_: Type) -> bool:
    return (type_.member if isinstance(type_, SetOf) else type_) in (POINT, board.directions)


def centred(board: FixedBoard) -> dict[int, complex]:
    """Where each point is drawn, from the middle of the board."""
    spots = {point: complex(*board.spots[point]) for point in members(board.points)}
    middle = sum(spots.values()) / max(1, len(spots))
    return {point: spot - middle for point, spot in spots.items()}


def _candidates(board: FixedBoard) -> Iterator[Permutation]:
    spots = centred(board)

    def rounded(spot: complex) -> tuple[int, int]:
        return round(spot.real * 1200), round(spot.imag * 1200)

    at = {rounded(spot): point for point, spot in spots.items()}
    seen = []
    for flip, twelfths in product((1, -1), range(12)):
        turn = cmath.rect(1, twelfths * cmath.pi / 6)
        image = {
            p: at.get(rounded(complex(s.real, flip * s.imag) * turn), -1) for p, s in spots.items()
        }
        if set(image.values()) == spots.keys() and image not in seen:
            seen.append(image)
            yield image


def _directions(board: FixedBoard, points: Permutation) -> Permutation | None:
    """Where each direction goes, if every step goes to a step."""
    every = range(len(board.directions.labels))
    steps = [[dict(way[d]) for way in board.steps.values()] for d in every]
    found = {}
    for d in every:
        image = [{points[a]: points[b] for a, b in step.items()} for step in steps[d]]
        if image not in steps:
            return None
        found[d] = d if image == steps[d] else steps.index(image)
    return found if len(set(found.values())) == len(every) else None


class _NormalForms:
    """Forms that are equal only for rules that mean the same."""

    def __init__(self, game: Game, board: FixedBoard) -> None:
        self._game, self._board, self._work = game, board, 0
        self._facts = Facts(game, Static(board, game.pieces, _STATIC_STEPS))
        self._supplied = any(kind.supply is not None for kind in game.pieces.kinds)
        self._tables: dict[int, _Table | None] = {}
        self._maps: dict[Type, Permutation] = {}

    def of_game(self, points: Permutation, directions: Permutation) -> list[Hashable]:
        game, scopes = self._game, []
        self._maps = {POINT: points, self._board.directions: directions}
        forms: list[Hashable] = []
        for action in game.actions:
            bound = [*(c.local for c in action.choices), *(local for local, _ in action.lets)]
            scopes.append({local.slot: n for n, local in enumerate(bound)})
            given = (*(c.domain for c in action.choices), *(value for _, value in action.lets))
            whole = given, action.condition, action.opening, action.body, action.closing
            forms.append(self._part(whole, scopes[-1]))
        clauses: Iterable[Clause] = (clause for rule in game.rules for clause in rule.clauses)
        for clause in clauses:
            names = {} if clause.action is None else scopes[clause.action]
            forms.append(self._part((clause.condition, clause.effects, clause.goal), names))
        return forms + [self._fields(step, {}) for step in game.program]

    def _image(self, type_: Type, value: Value) -> Value:
        if value is None or not _moves(self._board, type_):
            return value
        if isinstance(type_, SetOf):
            return sum(1 << self._maps[type_.member][member] for member in members(value))
        return self._maps[type_][value]

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise _Unproved

    def _part(self, part: object, names: _Names) -> Hashable:
        if isinstance(part, tuple):
            return tuple(self._part(item, names) for item in part)
        return self._node(part, names) if isinstance(part, Node) else part

    def _fields(self, node: Any, names: _Names) -> Hashable:
        if local := getattr(node, "local", None):
            names = {**names, local.slot: max(names.values(), default=0) + 1}
        kept = (field.name for field in attrs.fields(type(node)) if field.eq)
        return type(node), *(self._part(getattr(node, name), names) for name in kept)

    def _table(self, node: x.Expr) -> _Table | None:
        """What a static expression comes to, for every value of its locals."""
        if id(node) not in self._tables:
            self._tables[id(node)], traits = None, self._facts.of(node)
            types = [local.type for local in traits.free.values()]
            if traits.static and not any(isinstance(type_, SetOf) for type_ in types):
                points = list(members(self._board.points))
                spans = [points if type_ == POINT else self._facts.span(type_) for type_ in types]
                if prod(len(span[:_TABLE_CASES]) + 1 for span in spans) <= _TABLE_CASES:
                    try:
                        self._tables[id(node)] = {
                            case: self._facts.static.value(
                                node, dict(zip(traits.free, case, strict=True))
                            )
                            for case in product(*([*span, None] for span in spans))
                        }
                    except NotStatic:
                        return None
        return self._tables[id(node)]

    def _entries(self, keys: list[Type], type_: Type, table: Mapping[Any, Value]) -> Hashable:
        self._spend(len(table))
        return frozenset(
            (*map(self._image, keys, case), self._image(type_, value))
            for case, value in table.items()
        )

    def _node(self, node: Node, names: _Names) -> Hashable:
        self._spend(5)
        if isinstance(node, x.Local):
            return x.Local, names[node.slot]
        if isinstance(node, x.Expr) and (table := self._table(node)) is not None:
            free = self._facts.of(node).free
            entries = self._entries([local.type for local in free.values()], node.type, table)
            return node.type, tuple(names.get(slot, slot) for slot in free), entries
        match node:
            case x.Const():
                return node.type, self._image(node.type, node.value)
            case x.Some() if node.set.type == POINTS:
                return self._some(node.set, names)
            case x.Logic() | x.Combine():
                operands = [self._node(operand, names) for operand in node.operands]
                first = operands.pop(0) if node.op == "-" else None
                return node.op, first, frozenset(operands)
            case x.Gather():
                return x.Gather, node.type, frozenset(self._node(i, names) for i in node.items)
            case x.Spread():
                turned = self._maps[self._board.directions]
                gates = ((turned[g.direction], self._node(g.open, names)) for g in node.gates)
                return x.Spread, node.way, self._node(node.start, names), frozenset(gates)
            case x.Lookup():
                entries = self._entries([k.type for k in node.keys], node.type, node.table.entries)
                return x.Lookup, self._part(node.keys, names), entries
        if not self._commutes(node):
            raise _Unproved
        return self._fields(node, names)

    def _some(self, points: x.Expr, names: _Names) -> Hashable:
        found = arrangements(self._board, points)
        self._spend(sum(map(len, found)))
        # Each set is known by its identity, since hashing a tree goes through all of it.
        sets = {id(set_): set_ for each in found for set_, _ in each}
        forms = {key: frozenset([self._node(set_, names)]) for key, set_ in sets.items()}
        image = self._maps[POINT]
        return x.Some, frozenset(
            frozenset((forms[id(set_)], image[point]) for set_, point in each) for each in found
        )

    def _commutes(self, node: Node) -> bool:
        """Beyond `_COMMUTING`, whatever goes through points in order does so only harmlessly."""
        match node:
            case x.First() | e.ForEach():
                return not _moves(self._board, node.set.type)
            case x.Between():
                return node.op == "distance"
            case e.Put() | e.Change():
                return node.place.type != POINTS or not self._supplied
            case e.Transfer():
                if node.target is None or not e.on_board(node.target):
                    return True
                return POINTS not in (node.source.type, node.target.type)
        return isinstance(node, _COMMUTING)
