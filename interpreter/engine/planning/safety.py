"""Works out, where it can, whether a move is legal without trying it out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruleboard.dsl import limits
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, Clause, Form, Game, Rule
from ruleboard.dsl.core.truth import NO, YES, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, SetOf
from ruleboard.dsl.core.walk import POSITIONAL, Node, walk
from ruleboard.interpreter.engine.planning.narrow import logic

_MOST_EDITS = 8


def clauses(core: Game, form: Form, action: int | None) -> Iterator[tuple[Rule, Clause]]:
    """What the rules of a form say of an action, in file order, bar what can never apply."""
    for rule in core.rules:
        if rule.form is form:
            for clause in rule.clauses:
                never = isinstance(clause.condition, x.Const) and not clause.condition.value
                # An `always` that never holds does apply: it forbids every move.
                if clause.action in (action, None) and (not never or form is Form.ALWAYS):
                    yield rule, clause


def _effects(core: Game, action: int, *forms: Form) -> Iterator[e.Effect]:
    for form in forms:
        for _, clause in clauses(core, form, action):
            yield from clause.effects


def follow_ups(core: Game, action: int) -> list[e.Then]:
    """Every `then` that a move of the action might run."""
    effects = (*core.actions[action].body, *_effects(core, action, Form.BEFORE, Form.AFTER))
    return [node for node in walk(*effects) if isinstance(node, e.Then)]


def judged_afterwards(core: Game, action: int) -> bool:
    """Whether an `always` rule or a `then must` could object to a move of the action."""
    return any(clauses(core, Form.ALWAYS, None)) or any(
        then.mode == "must" for then in follow_ups(core, action)
    )


def _within(points: x.Expr, *, full: bool) -> bool:
    """Whether every member of the set is surely occupied, or else surely empty."""
    match points:
        case x.Occupied() | x.Having():
            return full
        case x.Gather(items=()):
            return True
        case x.Filter():
            return _within(points.set, full=full)
        case x.Choose():
            return _within(points.then, full=full) and _within(points.otherwise, full=full)
        case x.Combine(op="-"):
            first, *others = points.operands
            taken = not full and any(isinstance(other, x.Occupied) for other in others)
            return taken or _within(first, full=full)
        case x.Combine():
            return (any if points.op == "&" else all)(
                _within(operand, full=full) for operand in points.operands
            )
    return False


class _TooHard(Exception):
    """Whether the body succeeds can only be found by trying it."""


class _Guards:
    """Follows a body, and gives the tests on the position before it under which it succeeds."""

    def __init__(self, core: Game, action: int, tests: Iterable[x.Expr]) -> None:
        self.core = core
        choices = core.actions[action].choices
        self.chosen: set[x.Expr] = {choice.local for choice in choices}
        self.known: dict[x.Expr, x.Expr] = {}
        """For some points, whether each is occupied at the start."""
        self.edits: list[tuple[x.Expr, bool]] = []
        """The places filled or emptied so far."""
        self.assigned: set[int] = set()
        self.pieces_changed = False
        for test in (*(x.Member(BOOL, c.local, c.domain) for c in choices), *tests):
            if isinstance(test, x.Member) and test.item.type == POINT:
                for full in (True, False):
                    if _within(test.set, full=full):
                        self.known[test.item] = YES if full else NO

    def note(self, effect: Node) -> None:
        if isinstance(effect, (e.Assign, e.Lose)):
            self.assigned.add(effect.variable if isinstance(effect, e.Assign) else PLAYING)
        elif isinstance(effect, (e.Put, e.Transfer, e.Change, e.Carry)):
            self.pieces_changed = True

    def _fresh(self, *operands: x.Expr | None) -> None:
        """Gives up unless the operands still have the values that they had before the move."""
        for node in walk(*filter(None, operands)):
            if isinstance(node, x.Read):
                stale = node.variable in self.assigned
            else:
                looks = isinstance(node, POSITIONAL) and not isinstance(node, x.Mover)
                stale = looks and (self.pieces_changed or isinstance(node, x.Can))
            if stale:
                raise _TooHard

    def _given(self, value: x.Expr) -> x.Expr:
        if isinstance(value, x.Const):
            return NO if value.value is None else YES
        return YES if value in self.chosen else negate(x.IsNone(BOOL, value))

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
        if isinstance(place, x.Occupied) and point in self.known:
            return self.known[point]
        return x.Member(BOOL, point, place)

    def _full(self, point: x.Expr) -> x.Expr:
        """Whether a point is occupied by now."""
        if self.edits and self.core.height > 1:
            raise _TooHard
        full = self._among(point, x.Occupied(POINTS))
        for place, filled in self.edits:
            there = self._among(point, place)
            full = logic("or", (full, there)) if filled else logic("and", (full, negate(there)))
        return full

    def _room(self, place: x.Expr | None) -> x.Expr:
        """Whether a place can take one more piece."""
        if place is None:
            return YES
        if place.type == POINTS:
            if self.edits or self.core.height > 1:
                raise _TooHard
            taken = x.Combine(POINTS, "&", (place, x.Occupied(POINTS)))
            return negate(x.Some(BOOL, taken))
        if place.type != POINT:
            return self._given(place)
        room = negate(self._full(place))
        if self.core.height > 1 and room != YES:
            number = Int(0, self.core.height)
            room = x.Compare(BOOL, "<", x.Tally(number, place), x.Const(number, self.core.height))
        return logic("and", (self._given(place), room))

    def block(self, block: e.Block) -> x.Expr:
        tests = []
        for effect in block:
            tests.append(self._effect(effect))
            self.note(effect)
        return logic("and", tests)

    def _effect(self, effect: e.Effect) -> x.Expr:
        if len(self.edits) > _MOST_EDITS:
            raise _TooHard
        match effect:
            case e.Transfer():
                self._fresh(effect.source, effect.target, effect.piece)
                return self._move(effect)
            case e.Put() if all(kind.supply is None for kind in self.core.pieces.kinds):
                self._fresh(effect.piece, effect.place)
                given = self._given(effect.piece)
                if effect.place.type == POINTS:
                    given = logic("or", (given, negate(x.Some(BOOL, effect.place))))
                room = self._room(effect.place)
                self._edit(effect.place, filled=True)
                return logic("and", (given, room))
            case e.Assign():
                self._fresh(*effect.keys)
                if not any(isinstance(k, Int) for k in self.core.variables[effect.variable].keys):
                    return logic("and", map(self._given, effect.keys))
            case e.Require():
                self._fresh(effect.condition)
                return effect.condition
            case e.Bind():
                self._fresh(effect.value)
                edits = len(self.edits)
                test = self.block(effect.body)
                self.edits[edits:] = [
                    (x.Let(place.type, effect.local, effect.value, place), filled)
                    for place, filled in self.edits[edits:]
                ]
                return test if test == YES else x.Let(BOOL, effect.local, effect.value, test)
            case e.Then() | e.Finish() | e.Lose():
                return YES
        raise _TooHard

    def _edit(self, place: x.Expr | None, *, filled: bool) -> None:
        if place is not None and place.type in (POINT, POINTS):
            self.edits.append((place, filled))

    def _move(self, effect: e.Transfer) -> x.Expr:
        source, target = effect.source, effect.target
        onto_point = target is not None and target.type == POINT
        if target is not None and target.type == POINTS:
            raise _TooHard
        room = self._room(target)
        test: x.Expr = YES
        if source.type == POINT:
            test = logic("and", (self._given(source), self._full(source)))
            if target is not None and onto_point:
                room = logic("or", (room, self._among(target, source)))
        elif self.pieces_changed:
            raise _TooHard
        elif source.type == POINTS:
            if room != YES or onto_point or not _within(source, full=True):
                raise _TooHard
        elif effect.piece is not None:
            test = x.Member(BOOL, effect.piece, x.Contents(SetOf(self.core.pieces.type), source))
        elif onto_point and self.core.height == 1:
            number = Int(0, limits.INTEGER)
            test = x.Compare(BOOL, "==", x.Tally(number, source), x.Const(number, 1))
        else:
            raise _TooHard
        self._edit(source, filled=False)
        self._edit(target, filled=True)
        return logic("and", (test, room))


def success(core: Game, action: int, tests: Iterable[x.Expr]) -> x.Expr | None:
    """For the moves that pass `tests`, the condition under which the action's body succeeds.

    None if the only way to tell is to try it.
    """
    guards, body = _Guards(core, action, tests), core.actions[action].body
    for node in walk(*core.actions[action].opening, *_effects(core, action, Form.BEFORE)):
        if isinstance(node, (e.Put, e.Transfer, e.Carry, e.Finish)):
            return None
        guards.note(node)
    if any(isinstance(node, e.Finish) and node is not body[-1] for node in walk(*body)):
        return None
    try:
        return guards.block(body)
    except _TooHard:
        return None
