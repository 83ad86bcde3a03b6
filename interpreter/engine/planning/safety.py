"""Proves, where it can, that a move need not be tried out to know that it is legal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Clause, Form, Game, Rule
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import POINT, POINTS, Enum
from ruleboard.dsl.core.walk import walk


def clauses(core: Game, form: Form, action: int | None) -> Iterator[tuple[Rule, Clause]]:
    """What the rules of a form say of an action, in file order, bar what can never apply."""
    for rule in core.rules:
        if rule.form is form:
            for clause in rule.clauses:
                never = isinstance(clause.condition, x.Const) and not clause.condition.value
                if clause.action in (action, None) and not never:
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


class _Prover:
    """Follows a body, keeping track of the points that are surely occupied or surely empty."""

    def __init__(self, core: Game, action: int, tests: Iterable[x.Expr]) -> None:
        self.core = core
        choices = core.actions[action].choices
        self.chosen: set[x.Expr] = {choice.local for choice in choices}
        self.full: set[x.Expr] = set()
        self.vacant: set[x.Expr] = set()
        self.held: set[tuple[x.Expr, x.Expr]] = set()
        for choice in choices:
            self.learn(x.Member(choice.local.type, choice.local, choice.domain))
        for test in tests:
            self.learn(test)

    def learn(self, test: x.Expr) -> None:
        match test:
            case x.Member(item=x.Local() as item, set=x.Contents(place=place)):
                self.held.add((item, place))
            case x.Member(item=x.Local(type=type_) as item) if type_ == POINT:
                if _within(test.set, full=True):
                    self.full.add(item)
                if _within(test.set, full=False):
                    self.vacant.add(item)
            case x.Not(operand=x.Member(item=item, set=x.Occupied())) if item in self.chosen:
                self.vacant.add(item)

    def forget(self) -> None:
        self.full, self.vacant, self.held = set(), set(), set()

    def _known(self, value: x.Expr) -> bool:
        return value in self.chosen or (isinstance(value, x.Const) and value.value is not None)

    def _room(self, place: x.Expr | None) -> bool:
        if place is None or place in self.vacant:
            return True
        return place.type not in (POINT, POINTS) and self._known(place)

    def succeeds(self, block: e.Block) -> bool:
        return all(self._succeeds(effect) for effect in block)

    def _succeeds(self, effect: e.Effect) -> bool:
        pieces = self.core.pieces
        match effect:
            case e.Move():
                source = effect.source
                if effect.piece is not None:
                    there = (effect.piece, source) in self.held and isinstance(source.type, Enum)
                elif source.type == POINTS:
                    there = effect.target is None and _within(source, full=True)
                else:
                    there = source in self.full
                safe = there and self._room(effect.target)
                self.forget()
                return safe
            case e.Put():
                unlimited = all(kind.supply is None for kind in pieces.kinds)
                safe = unlimited and self._whole(effect.piece) and self._room(effect.place)
                self.forget()
                return safe
            case e.Assign():
                self.held = set()
                keys = zip(effect.keys, self.core.variables[effect.variable].keys, strict=True)
                return all(self._known(key) and isinstance(kind, Enum) for key, kind in keys)
            case e.If():
                self.forget()
                return self.succeeds(effect.then + effect.otherwise)
            case e.Bind():
                return self.succeeds(effect.body)
        return isinstance(effect, (e.Then, e.Finish, e.Lose))

    def _whole(self, piece: x.Expr) -> bool:
        """Whether the expression surely gives a piece."""
        if isinstance(piece, x.WithField) and piece.field != KIND:
            field = self.core.pieces.fields[piece.field]
            sure = self._known(piece.value) or isinstance(piece.value, x.Mover)
            if isinstance(piece.piece, x.Const) and isinstance(field.type, Enum) and sure:
                values = (*range(len(field.type.labels)), *[None] * (not self._known(piece.value)))
                changed = self.core.pieces.changed
                return all(changed(piece.piece.value, piece.field, v) is not None for v in values)
            return False
        return self._known(piece)


def cannot_fail(core: Game, action: int, tests: Iterable[x.Expr]) -> bool:
    """Whether the action's body succeeds for every move that passes these tests."""
    prover = _Prover(core, action, tests)
    for node in walk(*_effects(core, action, Form.BEFORE)):
        if isinstance(node, (e.Put, e.Move, e.Carry)):
            prover.forget()
        elif isinstance(node, (e.Change, e.Assign, e.Lose)):
            prover.held = set()
    if core.actions[action].opening:
        prover.held = {
            (piece, pile)
            for piece, pile in prover.held
            if not any(isinstance(node, x.Read) for node in walk(pile))
        }
    return prover.succeeds(core.actions[action].body)
