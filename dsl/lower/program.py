"""The `play` block and its phases, flattened into instructions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

import attrs

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import SEAT, Begin, End, Instruction, Jump, Open, Run, Variable
from ruleboard.dsl.core.truth import YES, logic
from ruleboard.dsl.core.types import BOOL, SetOf, Type, blank
from ruleboard.dsl.errors import Span, fault
from ruleboard.dsl.lower import (
    actions,
    build,
    functions,
    loops,
    past,
    references,
    repetition,
    sealing,
    statements,
)
from ruleboard.dsl.lower.context import Bag, Context, Scope
from ruleboard.dsl.lower.terms import condition, deeper, term, typed


def in_order(game: Context) -> list[Instruction]:
    after = functions.following(Scope(game), x.Read(game.players, SEAT))
    return [Begin(), Open(), End(), Run((e.Assign(SEAT, (), after),)), Jump(0)]


def lower(game: Context, suite: s.Suite, then_draw: bool = False) -> list[Instruction]:
    writer = _Writer(game)
    writer.suite(Scope(game, moment="after turn"), suite)
    if then_draw:
        writer.run([e.Finish(x.Const(SetOf(game.players), 0))], suite[-1].span)
    return writer.code


def with_memory(game: Context, code: Sequence[Instruction]) -> tuple[Instruction, ...]:
    begin = Begin((*past.turn_begins(game), *repetition.turn_begins(game)))
    end = End((*past.turn_ends(game, game.head), *repetition.turn_ends(game)))
    return tuple(begin if i == Begin() else end if i == End() else i for i in code)


def _set(kept: x.Read, value: x.Expr) -> e.Effect:
    return e.Assign(kept.variable, (), value)


class _Writer:
    """What lives across a decision is kept in a variable, and cleared when its block ends."""

    def __init__(self, game: Context) -> None:
        self.game = game
        self.code: list[Instruction] = []

    def run(self, effects: Sequence[e.Effect], span: Span) -> None:
        if effects:
            self.code.append(Run(tuple(effects), span))

    def keep(self, name: str, type_: Type) -> x.Read:
        variable = Variable(name, type_, (), blank(type_), "program")
        return x.Read(type_, self.game.storage.add(variable))

    def clear(self, kept: Sequence[x.Read], span: Span) -> None:
        self.run([_set(one, build.nothing(self.game, one.type)) for one in kept], span)

    @contextmanager
    def guarded(self, test: x.Expr, again: bool = False) -> Iterator[None]:
        """What is written inside runs if the test holds or, with `again`, while it does."""
        top = len(self.code)
        self.code.append(Jump(top))
        yield
        if again:
            self.code.append(Jump(top))
        self.code[top] = Jump(len(self.code), test)

    def waits(self, node: s.Statement) -> bool:
        """Whether a statement can stop for a decision."""
        return any(
            isinstance(inner, (s.Ask, s.Turn, s.Then))
            or (isinstance(inner, s.Repeat) and inner.count is None)
            or (isinstance(inner, s.Do) and self.phase(inner) is not None)
            for inner in s.walk(node)
        )

    def phase(self, node: s.Do) -> s.Phase | None:
        found = self.game.names.callee(node.call.name)
        return found if isinstance(found, s.Phase) else None

    def suite(self, scope: Scope, suite: s.Suite) -> None:
        kept = []
        for node in suite:
            if isinstance(node, s.Let):
                found = term(scope, node.value)
                if not isinstance(found, (Bag, x.Const)):
                    kept.append(self.keep(node.name.key, found.type))
                    self.run([_set(kept[-1], found)], node.span)
                    found = kept[-1]
                scope = scope.bind(node.name.key, found)
            elif self.waits(node) and not isinstance(node, s.Then):
                with self.game.recovering():
                    self.statement(deeper(scope, node), node)
            else:
                self.run(statements.block(scope, [node]), node.span)
        if suite:
            self.clear(kept, suite[-1].span)

    def statement(self, scope: Scope, node: s.Statement) -> None:
        match node:
            case s.Ask(at_once=True):
                self.at_once(scope, node)
            case s.Ask():
                offers = tuple(actions.offer(scope, call) for call in node.offers)
                player = actions.decider(scope, node.player)
                self.run([e.Then("may" if node.optional else "plain", player, offers)], node.span)
            case s.Turn():
                self.turn(scope, node)
            case s.If():
                self.branch(scope, node)
            case s.While() | s.Repeat(count=None):
                test = condition(scope, node.condition) if isinstance(node, s.While) else YES
                with self.guarded(test, again=True):
                    self.suite(scope, node.body)
            case s.Repeat(count=s.Expr() as count):
                with self.each("round", statements.counted(scope, count), None, node.span):
                    self.suite(scope, node.body)
            case s.For():
                self.for_each(scope, node, node.binders)
            case s.Do():
                self.call(scope, node)

    def at_once(self, scope: Scope, node: s.Ask) -> None:
        asked = typed(scope, node.player, SetOf(self.game.players))
        with self.each("player", asked, None, node.span) as player:
            offers = tuple(actions.offer(scope.bind("player", player), one) for one in node.offers)
            self.run([e.Then("plain", player, offers)], node.span)
        sealing.check(self.game, node)
        self.code.append(sealing.Unsealing((), node.span, tuple(one.action for one in offers)))

    def branch(self, scope: Scope, node: s.If) -> None:
        with self.guarded(condition(scope, node.condition)):
            self.suite(scope, node.then)
            if node.otherwise:
                self.code.append(Jump(0))
        if node.otherwise:
            skip = len(self.code) - 1
            self.suite(scope, node.otherwise)
            self.code[skip] = Jump(len(self.code))

    def turn(self, scope: Scope, node: s.Turn) -> None:
        game = self.game
        if scope.moment == "move":
            hint = "ask with 'PLAYER: ACTION'"
            raise fault("a turn cannot start inside another", node.span, hint)
        player = typed(scope, node.player, game.players)
        is_in = x.Member(BOOL, player, game.names.given["players"])
        with self.guarded(logic("or", [is_in, build.fold(game, x.IsNone(BOOL, player))])):
            self.run([e.Assign(SEAT, (), player)], node.span)
            self.code.append(Begin())
            if node.body is None:
                self.code.append(Open())
            else:
                self.suite(attrs.evolve(scope, moment="move"), node.body)
            self.code.append(End())

    def for_each(self, scope: Scope, node: s.For, binders: Sequence[s.Binder]) -> None:
        if not binders:
            test = condition(scope, node.condition)
            with nullcontext() if test == YES else self.guarded(test):
                self.suite(scope, node.body)
            return
        name, scope = binders[0].name.key, deeper(scope, binders[0])
        set_, _ = loops.source(scope, binders[0].source)
        member = build.member_type(set_)
        start = self.game.starter if member == self.game.players else None
        if node.start is not None and len(binders) == 1:
            start = typed(scope, node.start, member)
        with self.each(name, set_, start, node.span) as item:
            self.for_each(scope.bind(name, item), node, binders[1:])

    @contextmanager
    def each(self, name: str, set_: x.Expr, start: x.Expr | None, span: Span) -> Iterator[x.Expr]:
        """What is written inside runs for each member of the set."""
        game, member = self.game, build.member_type(set_)
        rest, item = self.keep(f"{name} to come", set_.type), self.keep(name, member)
        self.run([_set(rest, set_), _set(item, start)] if start else [_set(rest, set_)], span)
        with self.guarded(x.Some(BOOL, rest), again=True):
            taken = build.first(game, rest, item if start else None)
            left = build.combine(game, "-", [rest, build.gather(game, member, [item])])
            self.run([_set(item, taken), _set(rest, left)], span)
            yield item
        self.clear([item], span)

    def call(self, scope: Scope, node: s.Do) -> None:
        phase = self.phase(node)
        assert phase is not None
        entered = references.enter(scope, phase, node.call)
        if entered.lifted:
            local = entered.lifted[0][0]
            hint = "go through them with 'for each'"
            raise fault(f"this phase takes one {local.type}, not a set", node.span, hint, "type")
        inner, kept = entered.scope, []
        for local, argument in entered.lets:
            kept.append(self.keep(local.name, local.type))
            self.run([_set(kept[-1], argument)], node.span)
            inner = inner.bind(local.name, kept[-1])
        with self.game.expansion.inside(phase, node.span):
            self.suite(inner, phase.body)
        self.clear(kept, node.span)
