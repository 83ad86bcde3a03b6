"""Works out beforehand when an action's body would fail, so that no move need be tried."""

from __future__ import annotations

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int
from ruleboard.dsl.core.walk import walk
from ruleboard.interpreter.native.facts import Facts
from ruleboard.interpreter.native.simplify import OCCUPIED, has_pieces, logic, negate

_PIECES = {x.Occupied, x.Having, x.Top, x.Contents, x.Tally}
_NODES = 400


class _Unknown(Exception):
    pass


def precondition(facts: Facts, earlier: e.Block, body: e.Block) -> x.Expr | None:
    """Just when `body` succeeds, after some of `earlier` has run; None if that is hard to say."""
    tracker = _Tracker(facts)
    try:
        for node in walk(*earlier):
            if isinstance(node, e.Put | e.Transfer | e.Carry | e.Finish):
                raise _Unknown
            tracker.note(node)
        return tracker.block(body)
    except _Unknown:
        return None


def _known(value: x.Expr) -> x.Expr:
    return negate(x.IsNone(BOOL, value))


def _as_set(place: x.Expr) -> x.Expr:
    return place if place.type == POINTS else x.Gather(POINTS, (place,))


class _Tracker:
    """Follows the occupied points through some effects, in terms of the position before them."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.occupied: x.Expr = OCCUPIED
        self.stale: set[type] = set()
        self.assigned: set[int] = set()

    def note(self, node: object) -> None:
        if isinstance(node, e.Put | e.Transfer | e.Change):
            self.stale |= {*_PIECES, x.Can}
        elif isinstance(node, e.Assign):
            self.assigned.add(node.variable)
            self.stale.add(x.Can)
        elif isinstance(node, e.Lose):
            self.stale |= {x.Read, x.Can}

    def fresh(self, *values: x.Expr) -> None:
        for node in walk(*values):
            if type(node) in self.stale or (
                isinstance(node, x.Read) and node.variable in self.assigned
            ):
                raise _Unknown

    def block(self, effects: e.Block) -> x.Expr:
        tests = []
        for effect in effects:
            tests.append(self.effect(effect))
            self.note(effect)
            if self.facts.of(self.occupied).size > _NODES:
                raise _Unknown
        return logic("and", tests)

    def effect(self, effect: e.Effect) -> x.Expr:
        match effect:
            case e.Then() | e.Lose():
                return YES
            case e.Require():
                self.fresh(effect.condition)
                return effect.condition
            case e.Assign():
                self.fresh(*effect.keys)
                if any(isinstance(key.type, Int) for key in effect.keys):
                    raise _Unknown
                return logic("and", map(_known, effect.keys))
            case e.Bind():
                self.fresh(effect.value)
                outer = self.occupied
                test = self.block(effect.body)
                if self.occupied is not outer:
                    self.occupied = x.Let(POINTS, effect.local, effect.value, self.occupied)
                return x.Let(BOOL, effect.local, effect.value, test)
            case e.If():
                self.fresh(effect.condition)
                before = self.occupied
                then = self.block(effect.then)
                after, self.occupied = self.occupied, before
                otherwise = self.block(effect.otherwise)
                if after is not self.occupied:
                    self.occupied = x.Choose(POINTS, effect.condition, after, self.occupied)
                return x.Choose(BOOL, effect.condition, then, otherwise)
            case e.Put() if self.facts.game.height == 1:
                return self.put(effect)
            case e.Transfer() if self.facts.game.height == 1 and effect.source.type in (
                POINT,
                POINTS,
            ):
                return self.move(effect)
        raise _Unknown

    def vacant(self, point: x.Expr) -> x.Expr:
        board = x.Const(POINTS, self.facts.board.points)
        return x.Member(BOOL, point, x.Combine(POINTS, "-", (board, self.occupied)))

    def put(self, effect: e.Put) -> x.Expr:
        if effect.place.type != POINT or any(
            k.supply is not None for k in self.facts.game.pieces.kinds
        ):
            raise _Unknown
        self.fresh(effect.piece, effect.place)
        test = logic("and", (_known(effect.piece), self.vacant(effect.place)))
        self.occupied = x.Combine(POINTS, "|", (self.occupied, _as_set(effect.place)))
        return test

    def move(self, effect: e.Transfer) -> x.Expr:
        source, target = effect.source, effect.target
        self.fresh(source, *([target] if target else []))
        tests: list[x.Expr] = []
        if source.type == POINT:
            tests.append(x.Member(BOOL, source, self.occupied))
        elif self.occupied is not OCCUPIED or not has_pieces(source):
            tests.append(negate(x.Some(BOOL, x.Combine(POINTS, "-", (source, self.occupied)))))
        left = x.Combine(POINTS, "-", (self.occupied, _as_set(source)))
        if target is None:
            self.occupied = left
        elif (source.type, target.type) == (POINT, POINT):
            tests.append(logic("or", (self.vacant(target), x.Compare(BOOL, "==", source, target))))
            self.occupied = x.Combine(POINTS, "|", (left, _as_set(target)))
        elif target.type not in (POINT, POINTS):
            unmoved = [negate(x.Some(BOOL, source))] if source.type == POINTS else []
            tests.append(logic("or", (_known(target), *unmoved)))
            self.occupied = left
        else:
            raise _Unknown
        return logic("and", tests)
