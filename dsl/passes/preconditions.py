"""Works out when an action's body succeeds, so that a move need not be tried to be found legal.

It follows the occupied points through the body, and says each effect's needs in terms of the
position before the move. It gives up, and the move has to be tried, on a loop, a supply, an operand
that reads what an earlier effect wrote, or a stack that is touched twice: each would need more of
the position followed than which points are occupied. It gives up on an effect that it does not
know, too, since any might fail.
"""

from __future__ import annotations

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.truth import NO, YES, conjuncts, logic, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, SetOf
from ruleboard.dsl.core.walk import walk, writes
from ruleboard.dsl.passes.facts import Facts
from ruleboard.dsl.passes.plan import ActionPlan
from ruleboard.dsl.passes.sets import OCCUPIED, surely

_MOST_NODES = 400
"""The largest that the expression for the occupied points may grow."""


class _TooHard(Exception):
    """Whether the body succeeds can only be found by trying it."""


def precondition(facts: Facts, plan: ActionPlan) -> x.Expr | None:
    """For the moves that the plan allows, just when the body succeeds. None if it must be tried."""
    earlier, body = [effect for step in plan.before for effect in step.effects], plan.body.effects
    if writes(*earlier) & (Part.HEIGHTS | Part.OUTCOME):
        return None
    # An effect after the game's end is never run, and so cannot fail.
    if any(Part.OUTCOME in node.writes and node is not body[-1] for node in walk(*body)):
        return None
    tracker = _Tracker(facts, plan)
    for node in walk(*earlier):
        tracker.note(node)
    try:
        return tracker.block(body)
    except _TooHard:
        return None


def _none_of(points: x.Expr) -> x.Expr:
    return negate(x.Some(BOOL, points))


class _Tracker:
    def __init__(self, facts: Facts, plan: ActionPlan) -> None:
        self.facts, self.game = facts, facts.game
        self.chosen: set[x.Expr] = {choice.local for choice in plan.action.choices}
        self.occupied: x.Expr = OCCUPIED
        """The occupied points by now, in terms of the position before the move."""
        self.written, self.assigned = Part.NOTHING, set[int | None]()
        """What the effects so far may have changed. Among the variables, None stands for any."""
        self.known: dict[x.Expr, x.Expr] = {}
        """For the points that the plan's own tests settle it for, whether each starts occupied."""
        for test in (*(domain.holds for domain in plan.domains), *conjuncts(plan.allowed)):
            if isinstance(test, x.Member) and test.item.type == POINT:
                for full in (True, False):
                    if surely(test.set, full=full):
                        self.known[test.item] = YES if full else NO

    def note(self, effect: Node) -> None:
        self.written |= effect.writes
        if Part.VARIABLES in effect.writes:
            self.assigned.add(getattr(effect, "variable", None))

    def _fresh(self, *operands: x.Expr | None) -> None:
        """Gives up unless the operands still have the values that they had before the move."""
        for node in walk(*filter(None, operands)) if self.written else ():
            stale = node.reads & self.written
            variable = getattr(node, "variable", None)
            if variable is not None and self.assigned.isdisjoint((variable, None)):
                stale &= ~Part.VARIABLES
            if stale:
                raise _TooHard

    def block(self, effects: e.Block) -> x.Expr:
        tests = []
        for effect in effects:
            tests.append(self._effect(effect))
            self.note(effect)
            if self.facts.of(self.occupied).size > _MOST_NODES:
                raise _TooHard
        return logic("and", tests)

    def _effect(self, effect: e.Effect) -> x.Expr:
        before = self.occupied
        match effect:
            case e.Then() | e.Finish() | e.Lose():
                return YES
            case e.Require():
                self._fresh(effect.condition)
                return effect.condition
            case e.Assign():
                self._fresh(*effect.keys)
                if not any(isinstance(k, Int) for k in self.game.variables[effect.variable].keys):
                    return logic("and", map(self._given, effect.keys))
            case e.Bind():
                self._fresh(effect.value)
                test = self.block(effect.body)
                if self.occupied is not before:
                    self.occupied = x.Let(POINTS, effect.local, effect.value, self.occupied)
                return test if test == YES else x.Let(BOOL, effect.local, effect.value, test)
            case e.If():
                self._fresh(effect.condition)
                then = self.block(effect.then)
                after, self.occupied = self.occupied, before
                otherwise = self.block(effect.otherwise)
                if after is not self.occupied:
                    self.occupied = x.Choose(POINTS, effect.condition, after, self.occupied)
                same = then == otherwise
                return then if same else x.Choose(BOOL, effect.condition, then, otherwise)
            case e.Put() if all(kind.supply is None for kind in self.game.pieces.kinds):
                self._fresh(effect.piece, effect.place)
                given = self._unless_empty(effect.place, self._given(effect.piece))
                test = logic("and", (given, self._room(effect.place)))
                self._edit("|", effect.place)
                return test
            case e.Transfer():
                self._fresh(effect.source, effect.target, effect.piece)
                test = self._transfer(effect.source, effect.target, effect.piece)
                self._edit("-", effect.source)
                self._edit("|", effect.target)
                return test
        raise _TooHard

    def _transfer(self, source: x.Expr, target: x.Expr | None, piece: x.Expr | None) -> x.Expr:
        if target is not None and POINTS in (source.type, target.type) and e.on_board(target):
            raise _TooHard
        room = YES if target is None else self._room(target)
        onto_point = target is not None and target.type == POINT
        if source.type == POINT:
            if target is not None and onto_point:
                room = logic("or", (room, self._among(target, source)))
            return logic("and", (self._given(source), self._among(source, self._now()), room))
        if source.type == POINTS:
            sure = self.occupied is OCCUPIED and surely(source, full=True)
            full = YES if sure else _none_of(x.Combine(POINTS, "-", (source, self._now())))
            return logic("and", (full, self._unless_empty(source, room)))
        if self.written & Part.PIECES:
            raise _TooHard
        if piece is not None:
            held = x.Contents(SetOf(self.game.pieces.type), source)
            return logic("and", (x.Member(BOOL, piece, held), room))
        if not onto_point or self.game.height > 1:
            raise _TooHard
        number = Int(0, limits.INTEGER)
        alone = x.Compare(BOOL, "==", x.Tally(number, source), x.Const(number, 1))
        return logic("and", (alone, room))

    def _room(self, place: x.Expr) -> x.Expr:
        """Whether a place can take one more piece."""
        height = self.game.height
        if place.type == POINTS:
            if height > 1:
                raise _TooHard
            return _none_of(x.Combine(POINTS, "&", (place, self.occupied)))
        room = negate(self._among(place, self._now())) if place.type == POINT else YES
        if height > 1 and room != YES:
            number = Int(0, height)
            room = x.Compare(BOOL, "<", x.Tally(number, place), x.Const(number, height))
        return logic("and", (self._given(place), room))

    def _now(self) -> x.Expr:
        if self.game.height > 1 and self.occupied is not OCCUPIED:
            raise _TooHard
        return self.occupied

    def _edit(self, op: x.SetOp, place: x.Expr | None) -> None:
        if place is not None and e.on_board(place):
            points = place if place.type == POINTS else x.Gather(POINTS, (place,))
            self.occupied = x.Combine(POINTS, op, (self.occupied, points))

    def _given(self, value: x.Expr) -> x.Expr:
        if isinstance(value, x.Const):
            return NO if value.value is None else YES
        return YES if value in self.chosen else negate(x.IsNone(BOOL, value))

    def _unless_empty(self, place: x.Expr, test: x.Expr) -> x.Expr:
        """An effect on an empty set succeeds, whatever else it would need."""
        return logic("or", (test, _none_of(place))) if place.type == POINTS else test

    def _among(self, point: x.Expr, place: x.Expr) -> x.Expr:
        """Whether a point that is not none is in a place, in terms that narrow well."""
        if place.type == POINT:
            return YES if place == point else x.Compare(BOOL, "==", point, place)
        if isinstance(place, x.Gather):
            return logic("or", (self._among(point, item) for item in place.items))
        if isinstance(place, x.Combine):
            first, *others = (self._among(point, operand) for operand in place.operands)
            others = [negate(other) for other in others] if place.op == "-" else others
            return logic("or" if place.op == "|" else "and", (first, *others))
        return (place == OCCUPIED and self.known.get(point)) or x.Member(BOOL, point, place)
