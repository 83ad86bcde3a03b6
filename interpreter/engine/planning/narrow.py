"""Turns a test of each member of a set into operations on the whole set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from attrs import evolve, frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, Way, opposite
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.truth import NO, YES, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Enum, SetOf, Type, members
from ruleboard.dsl.core.walk import rebuild
from ruleboard.interpreter.engine.planning.facts import MOVER_SLOT, Facts

_TABULATED = 400
"""A static test is worked out for every value of a type that has no more values than this."""


@frozen
class Mapped:
    """A static value of `local` and of one other local."""

    local: x.Local
    other: x.Local
    item: x.Expr


@frozen
class Preimage(x.Expr):
    """The members of `domain` that `mapping` takes into `set`: a `Filter` that needs no loop."""

    domain: x.Expr
    set: x.Expr
    key: x.Expr
    """The value of the mapping's other local."""
    mapping: Mapped


def logic(op: Literal["and", "or"], tests: Iterable[x.Expr]) -> x.Expr:
    kept = []
    for test in tests:
        if not isinstance(test, x.Const):
            kept.append(test)
        elif bool(test.value) == (op == "or"):
            return test
    if len(kept) > 1:
        return x.Logic(BOOL, op, tuple(kept))
    return kept[0] if kept else YES if op == "and" else NO


def conjuncts(test: x.Expr) -> Iterator[x.Expr]:
    """Conditions that all hold exactly when `test` does."""
    match test:
        case x.Logic(op="and"):
            for operand in test.operands:
                yield from conjuncts(operand)
        case x.Not(operand=x.Logic(op="or") as either):
            for operand in either.operands:
                yield from conjuncts(negate(operand))
        case x.Const(value=True):
            pass
        case _:
            yield test


def _combine(op: Literal["|", "&", "-"], left: x.Expr, right: x.Expr) -> x.Expr:
    parts = left.operands if isinstance(left, x.Combine) and left.op == op else (left,)
    return x.Combine(left.type, op, (*parts, right))


class Narrower:
    def __init__(self, core: Game, facts: Facts) -> None:
        self.board, self.facts = core.board, facts

    def simplify(self, node: Any) -> Any:
        """`node` with each loop in it narrowed, or replaced, by operations on whole sets."""
        if not self.facts(node).costly and not isinstance(node, x.Let):
            return node
        node = rebuild(node, self.simplify)
        about = self.facts(node)
        if isinstance(node, x.Let) and not about.impure:
            return self.facts.bind(node.local, node.value, node.body)
        if about.impure or not about.positional:
            return node
        if isinstance(node, x.Filter):
            domain, rest = self.narrow(node.local, node.set, node.condition)
            return domain if rest == YES else x.Filter(node.type, node.local, domain, rest)
        if isinstance(node, x.Fold) and node.op in ("some", "every"):
            sought = node.body if node.op == "some" else negate(node.body)
            domain, rest = self.narrow(node.local, node.set, sought)
            found = (
                x.Some(BOOL, domain)
                if rest == YES
                else x.Fold(BOOL, "some", node.local, domain, rest)
            )
            return found if node.op == "some" else negate(found)
        return node

    def narrow(self, local: x.Local, domain: x.Expr, test: x.Expr) -> tuple[x.Expr, x.Expr]:
        """A smaller domain and what is left of the test; together they pick the same members."""
        rest = []
        for part in conjuncts(test):
            if (narrowed := self._within(local, domain, part)) is None:
                rest.append(part)
            else:
                domain = narrowed
        return domain, logic("and", rest)

    def _within(self, local: x.Local, domain: x.Expr, test: x.Expr) -> x.Expr | None:
        """The members of `domain` that pass `test`, if they can be found without a loop."""
        if not self.facts.uses(test, local):
            if self.facts(test).costly:
                return None
            return x.Choose(domain.type, test, domain, x.Gather(domain.type, ()))
        if (passing := self._passing(local, domain.type, test)) is not None:
            return _combine("&", domain, passing)
        if isinstance(test, x.Member) and (mapping := self._mapping(local, test)):
            same = isinstance(domain, Preimage) and domain.key == mapping.other
            if isinstance(domain, Preimage) and same and domain.mapping == mapping:
                return evolve(domain, set=_combine("&", domain.set, test.set))
            return Preimage(domain.type, domain, test.set, mapping.other, mapping)
        if isinstance(test, x.Not):
            if (failing := self._passing(local, domain.type, test.operand)) is not None:
                return _combine("-", domain, failing)
            op, parts = "-", [test.operand]
        elif isinstance(test, x.Logic):
            if test.op == "and":
                domain, rest = self.narrow(local, domain, test)
                return domain if rest == YES else None
            op, parts = "|", list(test.operands)
        else:
            return None
        whole = self.facts.fresh(domain)
        sets: list[x.Expr] = []
        for part in parts:
            if (found := self._within(local, whole, part)) is None:
                return None
            sets.append(found)
        body = (
            x.Combine(domain.type, "-", (whole, *sets))
            if op == "-"
            else x.Combine(domain.type, "|", tuple(sets))
        )
        return x.Let(domain.type, whole, domain, body)

    def _mapping(self, local: x.Local, test: x.Member) -> Mapped | None:
        about, everything = self.facts(test.item), self._everything(local.type)
        others = [self.facts.locals[slot] for slot in about.free - {local.slot}]
        if about.positional or self.facts.uses(test.set, local) or self.facts(test.set).costly:
            return None
        if everything and test.item.type == local.type and len(others) == 1:
            (other,) = others
            if isinstance(other, x.Local) and other.type == local.type:
                return Mapped(local, other, test.item)
        return None

    def _passing(self, local: x.Local, type_: Type, test: x.Expr) -> x.Expr | None:
        """Every value of `local` that passes `test`, as a set."""

        def apart(*nodes: x.Expr) -> bool:
            return not any(self.facts.uses(node, local) for node in nodes)

        about = self.facts(test)
        if (
            not about.positional
            and len(about.free - {local.slot, MOVER_SLOT}) <= 1
            and not (isinstance(test, x.Member) and test.item == local and apart(test.set))
            and (everything := self._everything(local.type)) is not None
            and all(_single(self.facts.locals[slot].type) for slot in about.free)
        ):
            return x.Filter(type_, local, x.Const(type_, everything), test)
        match test:
            case x.Member(item=item, set=among) if apart(among):
                if item == local:
                    return among
                if isinstance(item, x.Step) and item.point == local:
                    return self._back(item.way, among, item.direction)
            case x.Compare(op="=="):
                for this, other in ((test.left, test.right), (test.right, test.left)):
                    if this == local and apart(other):
                        return x.Gather(type_, (other,))
                    if self._on_top(this, local) and apart(other) and other.type != BOOL:
                        assert isinstance(this, x.FieldOf)
                        return x.Having(POINTS, this.field, other)
            case x.FieldOf() if self._on_top(test, local):
                return x.Having(POINTS, test.field, YES)
            case x.Some(set=x.Combine(op="&", operands=(left, right))):
                for near, other in ((left, right), (right, left)):
                    if near == x.Gather(type_, (local,)) and apart(other):
                        return other
                    if (
                        isinstance(near, x.Shift)
                        and near.points == x.Gather(POINTS, (local,))
                        and apart(other)
                    ):
                        return self._back(near.way, other, near.directions)
        return None

    @staticmethod
    def _on_top(node: x.Expr, local: x.Local) -> bool:
        return (
            local.type == POINT
            and isinstance(node, x.FieldOf)
            and isinstance(node.piece, x.Top)
            and node.piece.place == local
        )

    def _everything(self, type_: Type) -> int | None:
        if isinstance(type_, Enum) and len(type_.labels) <= _TABULATED:
            return (1 << len(type_.labels)) - 1
        board = self.board
        if type_ == POINT and isinstance(board, FixedBoard) and len(board.names) <= _TABULATED:
            return board.points
        return None

    def _back(self, way: Way, points: x.Expr, directions: x.Expr) -> x.Expr | None:
        """The points from which a step in some of these constant directions ends in `points`."""
        if not isinstance(directions, x.Const) or directions.value is None:
            return None
        single = _single(directions.type)
        forth = [directions.value] if single else list(members(directions.value))
        board = self.board
        if isinstance(board, FixedBoard):
            steps = board.steps[way]
            for direction in forth:
                undone = {end: start for start, end in steps[direction].items()}
                if opposite(direction) >= len(steps) or undone != steps[opposite(direction)]:
                    return None
        elif way is Way.HALF or any(
            board.lines >> d & 1 != board.lines >> opposite(d) & 1 for d in forth
        ):
            return None
        back = sum(1 << opposite(direction) for direction in forth)
        return x.Shift(POINTS, way, points, x.Const(SetOf(board.directions), back))


def _single(type_: Type) -> bool:
    return not isinstance(type_, SetOf)
