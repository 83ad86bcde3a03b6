"""Effects. The code for one gives None to go on, or a reason to stop: `ENDED`, or why it failed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import POINT, POINTS, Int
from ruleboard.dsl.passes.plan import PlanStep
from ruleboard.interpreter.engine import frame
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles, tupled
from ruleboard.interpreter.engine.closures.position import key_test, offer_code
from ruleboard.interpreter.engine.frame import (
    LOST,
    METER,
    MOVER,
    OUT,
    PILES,
    PLAYING,
    RESULT,
    STACKS,
    TRACE,
    Cause,
    Code,
    Conclusion,
    Decision,
    Frame,
    RuleFault,
)
from ruleboard.interpreter.engine.sets import finite
from ruleboard.interpreter.engine.stock import NO_PLACE, NOTHING

ENDED = "the game has ended"
UNMET = "one of its requirements is not met"
NO_ENTRY = "there is no such entry"


class Assigned(NamedTuple):
    """In a trace: an entry of a variable changed."""

    variable: int
    keys: tuple[Any, ...]
    value: Any


class Lost(NamedTuple):
    """In a trace: a player went out."""

    player: int


class Passage(NamedTuple):
    """Effects with one cause. When they are `strict`, one that fails stops everything."""

    cause: Cause
    effects: e.Block
    condition: x.Expr = YES
    strict: bool = False

    @classmethod
    def of(cls, step: PlanStep) -> Passage:
        return cls(Cause.of(step.source), step.effects, step.condition, step.strict)


def script(
    compiler: UnitCompiler, passages: Iterable[Passage], *, between_moves: bool = False
) -> Code:
    """The code that runs passages in order. A trace gets the cause of each one that applies."""
    steps = [
        (
            passage.cause,
            None if passage.condition == YES else compiler.planned(passage.condition),
            _Effects(compiler, passage, between_moves).block(passage.effects),
        )
        for passage in passages
        if passage.effects or passage.cause.kind == "rule"
    ]

    def run(f: Frame) -> Any:
        for cause, test, act in steps:
            try:
                if test is None or test(f):
                    if f[TRACE] is not None:
                        f[TRACE].append(cause)
                    if stop := act(f):
                        return stop
            except RuleFault as fault:
                raise fault.blame(cause) from None
        return None

    return run


class _Effects:
    def __init__(self, compiler: UnitCompiler, passage: Passage, between_moves: bool) -> None:
        self.compiler, self.cause, self.strict = compiler, passage.cause, passage.strict
        self.between_moves = between_moves
        self.stock, self.value = compiler.judge.stock, compiler.planned

    def block(self, effects: e.Block) -> Code:
        acts = [self.compiler.build(self, effect) for effect in effects]
        if len(acts) == 1:
            return acts[0]

        def block(f: Frame) -> Any:
            for act in acts:
                if stop := act(f):
                    return stop
            return None

        return block

    def _lenient(self, act: Code) -> Code:
        """Outside a strict passage, a failure stops nothing."""
        return act if self.strict else lambda f: act(f) and None

    def _sites(self, place: x.Expr) -> Callable[[Frame], Sequence[int] | None]:
        """The code for the sites of a place, or None when it is none."""
        self.compiler.written.add(STACKS if place.type in (POINT, POINTS) else PILES)
        code = self.value(place)
        if place.type == POINT:
            return lambda f: None if (point := code(f)) is None else (point,)
        if place.type != POINTS:
            return lambda f: None if (pile := code(f)) is None else (~pile,)
        members = self.compiler.members(POINTS)

        def points(f: Frame) -> Sequence[int]:
            if not (chosen := code(f)):
                return ()
            listed = members(chosen)
            f[METER].spend(len(listed))
            return listed

        return points

    @compiles(e.Put)
    def _put(self, effect: e.Put) -> Code:
        what, where = self.value(effect.piece), self._sites(effect.place)
        put, strict = self.stock.put, self.strict

        def act(f: Frame) -> Any:
            piece = what(f)
            if (sites := where(f)) is None:
                return strict and NO_PLACE
            for site in sites:
                if (failure := put(f, piece, site)) and strict:
                    return failure
            return None

        return act

    @compiles(e.Transfer)
    def _transfer(self, effect: e.Transfer) -> Code:
        move_top, move, strict = self.stock.move_top, self.stock.move, self.strict
        target = effect.target
        if effect.source.type == POINT and (target is None or target.type == POINT):
            self.compiler.written.add(STACKS)
            start = self.value(effect.source)
            if target is None:
                return self._lenient(lambda f: move_top(f, start(f), None))
            end = self.value(target)
            return self._lenient(
                lambda f: NO_PLACE if (to := end(f)) is None else move_top(f, start(f), to)
            )
        where_from = self._sites(effect.source)
        where_to: Code = (lambda f: (None,)) if target is None else self._sites(target)
        which = None if effect.piece is None else self.value(effect.piece)

        def act(f: Frame) -> Any:
            sources, targets = where_from(f), where_to(f)
            if sources is not None and not sources:
                return None
            if sources is None or targets is None:
                return strict and NO_PLACE
            piece = which(f) if which else None
            for source in sources:
                f[METER].spend(len(targets))
                for site in targets:
                    if source >= 0:
                        if (failure := move_top(f, source, site)) and strict:
                            return failure
                        continue
                    pieces = (piece,) if which else f[PILES][~source] or (None,)
                    f[METER].spend(len(pieces))
                    for each in pieces:
                        if (failure := move(f, each, source, site)) and strict:
                            return failure
            return None

        return act

    @compiles(e.Change)
    def _change(self, effect: e.Change) -> Code:
        where, what, field = self._sites(effect.place), self.value(effect.value), effect.field
        change, strict = self.stock.change, self.strict

        def act(f: Frame) -> Any:
            if (sites := where(f)) is None:
                return strict and NO_PLACE
            value = what(f) if sites else None
            for site in sites:
                pieces = f[STACKS].get(site, ())[-1:] if site >= 0 else f[PILES][~site]
                if not pieces and strict:
                    return NOTHING
                if site < 0:
                    f[METER].spend(len(pieces))
                for piece in pieces:
                    if (failure := change(f, piece, site, field, value)) and strict:
                        return failure
            return None

        return act

    @compiles(e.Carry)
    def _carry(self, effect: e.Carry) -> Code:
        at, where = self.compiler.register(effect.local), self._sites(effect.points)
        target, carry = self.value(effect.target), self.stock.carry
        cost = self.compiler.cost(effect)

        def act(f: Frame) -> Any:
            if (points := where(f)) is None:
                return NO_PLACE
            f[METER].spend(cost * len(points))
            targets = {}
            for f[at] in points:
                targets[f[at]] = target(f)
            return carry(f, targets)

        return self._lenient(act)

    @compiles(e.Assign)
    def _assign(self, effect: e.Assign) -> Code:
        index, compiler = effect.variable, self.compiler
        variable, at = compiler.core.variables[index], frame.VARIABLES + index
        value = self._checked(variable, self.value(effect.value))
        sets_mover = self.between_moves and index == g.SEAT

        def assign(f: Frame) -> None:
            new = value(f)
            if f[TRACE] is not None and new != f[at]:
                f[TRACE].append(Assigned(index, (), new))
            f[at] = new
            if sets_mover:
                f[MOVER] = new

        if not variable.keys:
            return assign
        compiler.written.add(at)
        keys, valid = tupled([self.value(key) for key in effect.keys]), key_test(compiler, index)
        initial, failure = compiler.layout.initial[index], self.strict and NO_ENTRY

        def assign_entry(f: Frame) -> Any:
            if not valid(key := keys(f)):
                return failure
            new = value(f)
            if new != f[at].pop(key, initial) and f[TRACE] is not None:
                f[TRACE].append(Assigned(index, key, new))
            if new != initial:
                f[at][key] = new
            return None

        return assign_entry

    def _checked(self, variable: g.Variable, value: Code) -> Code:
        if self.compiler.is_sparse(variable.type):
            return lambda f: finite(value(f))
        if not isinstance(variable.type, Int):
            return value
        low, high = variable.type.low, variable.type.high

        def checked(f: Frame) -> Any:
            if (number := value(f)) is not None and not low <= number <= high:
                if not f[METER].trying:
                    raise out_of_range(variable, number)
                return low if number < low else high
            return number

        return checked

    @compiles(e.Require)
    def _require(self, effect: e.Require) -> Code:
        test, failure = self.value(effect.condition), self.strict and UNMET
        return lambda f: None if test(f) else failure

    @compiles(e.Bind)
    def _bind(self, effect: e.Bind) -> Code:
        at, value = self.compiler.register(effect.local), self.value(effect.value)
        body = self.block(effect.body) if effect.body else None

        def bind(f: Frame) -> Any:
            f[at] = value(f)
            return body and body(f)

        return bind

    @compiles(e.If)
    def _if(self, effect: e.If) -> Code:
        if effect.credit:
            return self._credited(effect, effect.credit)
        test, then = self.value(effect.condition), self.block(effect.then)
        if not effect.otherwise:
            return lambda f: test(f) and then(f)
        otherwise = self.block(effect.otherwise)
        return lambda f: then(f) if test(f) else otherwise(f)

    def _credited(self, effect: e.If, credit: e.Credit) -> Code:
        """Runs as the rule that it came from, and then hands the trace back."""
        cause, outer = Cause("rule", credit.name, credit.span, credit.description), self.cause
        passage = Passage(cause, effect.then, effect.condition, self.strict)
        rule = script(self.compiler, [passage], between_moves=self.between_moves)

        def act(f: Frame) -> Any:
            stop = rule(f)
            if f[TRACE] is not None:
                f[TRACE].append(outer)
            return stop

        return act

    @compiles(e.ForEach)
    def _foreach(self, effect: e.ForEach) -> Code:
        at, source = self.compiler.register(effect.local), self.value(effect.set)
        members, body = self.compiler.members(effect.set.type), self.block(effect.body)
        cost = self.compiler.cost(*effect.body)

        def for_each(f: Frame) -> Any:
            if chosen := source(f):
                listed = members(chosen)
                f[METER].spend(cost * len(listed))
                for f[at] in listed:
                    if stop := body(f):
                        return stop
            return None

        return for_each

    @compiles(e.While)
    def _while(self, effect: e.While) -> Code:
        test, body = self.value(effect.condition), self.block(effect.body)
        cost = 1 + self.compiler.cost(effect)

        def repeat(f: Frame) -> Any:
            while test(f):
                f[METER].spend(cost)
                if stop := body(f):
                    return stop
            return None

        return repeat

    @compiles(e.Then)
    def _then(self, effect: e.Then) -> Code:
        mode, player = effect.mode, self.value(effect.player)
        codes = [(offer.action, offer_code(offer, self.value)) for offer in effect.offers]

        def then(f: Frame) -> None:
            offers = [(action, fixed) for action, code in codes if (fixed := code(f)) is not None]
            decision = Decision(mode, player(f), tuple(offers))
            f[METER].steps -= 4
            f[OUT].append(decision)
            if f[TRACE] is not None:
                f[TRACE].append(decision)

        return then

    @compiles(e.Finish)
    def _finish(self, effect: e.Finish) -> Code:
        winners, cause = self.value(effect.winners), self.cause
        scores = tupled([self.value(score) for score in effect.scores])

        def finish(f: Frame) -> str:
            f[RESULT] = Conclusion(winners(f), scores(f), cause)
            if f[TRACE] is not None:
                f[TRACE].append(f[RESULT])
            return ENDED

        return finish

    @compiles(e.Lose)
    def _lose(self, effect: e.Lose) -> Code:
        who, cause = self.value(effect.player), self.cause

        def lose(f: Frame) -> None:
            if (player := who(f)) is not None and f[PLAYING] >> player & 1:
                f[PLAYING] ^= 1 << player
                f[LOST] = cause
                if f[TRACE] is not None:
                    f[TRACE].append(Lost(player))

        return lose


def out_of_range(variable: g.Variable, number: int) -> RuleFault:
    assert isinstance(variable.type, Int)
    allowed = f"{variable.type.low}..{variable.type.high}"
    return RuleFault(
        "range",
        f"sets '{variable.name}' to {number}, outside its range {allowed}",
        "widen the range, or add a rule that keeps the number inside it",
    )
