"""Takes a rule apart into its conditions and its effects."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import attrs
from attrs import field, frozen

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.types import POINT
from ruleboard.dsl.errors import Source
from ruleboard.dsl.parse.tokens import line_tokens
from ruleboard.dsl.syntax.locals import children
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.expansion import Expander, Names, binders
from ruleboard.interpreter.lemma.ideas import Ideas
from ruleboard.interpreter.lemma.joints import comparison, separate, some
from ruleboard.interpreter.lemma.splicing import bare, free_names, tight, worded

COLOUR, PLACE = "<colour>", "<point>"
_COLOUR_OF = ("kind", "colour")
_TESTS = ("is", "in", "is not", "not in")
_ANYWHERE = ("empty", "occupied", "disks", "discs", "board", "cells")


@frozen
class Condition:
    """One test, which no `and`, `or` or `not` divides further."""

    text: str
    """As it could stand in a rule about `actions`; empty if it is not an expression."""
    shape: tuple[str, ...]
    """Its words, with every colour alike and every point of the move alike."""
    actions: tuple[str, ...]
    negated: bool = False
    tests_colour: bool = False
    """It plainly asks no more than one disk's colour."""
    test: s.Expr | None = field(default=None, eq=False)
    """The syntax of `text`."""
    idea: tuple[str, ...] = field(default=(), eq=False)
    """Within a rule, conditions with the same idea count as one."""
    defining: bool = False
    """It stands in the definition of the action that the rule introduces."""

    def __str__(self) -> str:
        return self.text or " ".join(self.shape)

    @property
    def mentions_colour(self) -> bool:
        return any(word in (COLOUR, *_COLOUR_OF) for word in self.shape)


@frozen
class Elements:
    conditions: tuple[Condition, ...]
    given: tuple[Condition, ...]
    """Those that come with a player's own action: its way from point to point, above all."""
    effects: int


@frozen
class _Place:
    """Where in a rule an expression stands."""

    points: frozenset[str]
    """The names that hold one point."""
    negated: bool = False
    loops: tuple[s.Binder, ...] = ()
    names: Names = field(factory=dict)

    def flipped(self, flip: bool = True) -> _Place:
        return attrs.evolve(self, negated=self.negated != flip)

    def inside(self, bound: list[s.Binder]) -> _Place:
        points = self.points | {binder.name.key for binder in bound}
        return attrs.evolve(self, points=points, loops=(*self.loops, *bound))

    @property
    def quantifiers(self) -> str:
        return "".join(f"some {loop.name.key} in {tight(loop.source)}: " for loop in self.loops)


@limits.deep_trees
def elements(book: Book, rule: s.Rule) -> Elements:
    """Raises `TooLong`. `book` must hold the rule."""
    splitter = _Splitter(book, rule)
    here = _Place(splitter.points)
    found = [*splitter.expanded(rule.condition, here), *splitter.effects(rule.body, here)]
    if rule.goal:
        shape = (rule.goal.word, *splitter.shape(bare(rule.goal.value), here))
        found.append(Condition("", shape, splitter.actions))
    if rule.form == "when stuck":
        found.append(Condition("", ("stuck",), ()))
    given: list[Condition] = []
    for name in book.subjects(rule) if rule.form == "may" else ():
        action = book.actions[name]
        if book.is_players(action) and _first_permission(book, name) is rule:
            inner: list[Condition] = []
            for choice in action.choices:
                source = splitter.expander.expand(choice.source, {})
                inner += splitter.member(choice.name, source, here)
            inner += splitter.effects(action.body, here, defining=True)
            found += [attrs.evolve(condition, defining=True) for condition in inner]
            given += [c for c in found if _comes_with(c, action, splitter.points)]
    return Elements(tuple(c for c in found if c not in given), tuple(given), splitter.count)


def _comes_with(condition: Condition, action: s.Action, points: frozenset[str]) -> bool:
    """Whether it only links one choice to another, says whether a point is empty, or lists the
    colours, directions or numbers that there are to choose from."""
    test, own = condition.test, {name.key for name in action.names}
    if test is None:
        return False
    if len({name.key for name in free_names(test)} & own - {"piece"}) > 1:
        return True
    if not (isinstance(test, s.Compare) and isinstance(test.left, s.Name) and test.left.key in own):
        return False
    return bare(test.right).casefold() in _ANYWHERE or test.left.key not in points


def _first_permission(book: Book, action: str) -> s.Rule:
    return next(r for r in book.rules if r.form == "may" and action in book.subjects(r))


@lru_cache(maxsize=8)
def _choice_names(core: Game) -> tuple[frozenset[str], frozenset[str]]:
    """The names that stand for a point of a move, and those that stand for a colour."""
    kinds = core.pieces.fields[0].type
    named = [choice.local for action in core.actions for choice in action.choices]
    named += [local for action in core.actions for local, _ in action.lets]
    colours = [local.name for local in named if local.type == kinds]
    return (
        frozenset(local.name for local in named if local.type == POINT),
        frozenset([*colours, *(kind.name for kind in core.pieces.kinds)]),
    )


class _Splitter:
    def __init__(self, book: Book, rule: s.Rule) -> None:
        self.actions, self.board = tuple(name.key for name in rule.actions), book.core.board
        self.expander = Expander(book, rule)
        self.points, self.colours = _choice_names(book.core)
        self.count = 0
        constants = {*vocabulary.points(book), *book.core.board.directions.labels, *book.actions}
        contents = {*self.colours, *vocabulary.attributes(book), *_ANYWHERE[:4], "mine", "theirs"}
        self.ideas = Ideas(constants, contents)

    # Effects

    def effects(self, suite: s.Suite, at: _Place, defining: bool = False) -> Iterator[Condition]:
        """The conditions inside some effects, which it counts on the way."""
        expander = self.expander
        for node in suite:
            own = expander.effects_of(node.call, at.names) if isinstance(node, s.Do) else None
            if own:
                yield from self.effects(own[0], attrs.evolve(at, names=own[1]))
            elif isinstance(node, s.Let):
                named = {} if defining else {node.name: expander.operand(node.value, at.names)}
                at = attrs.evolve(at, names={**at.names, **named})
            elif isinstance(node, s.For):
                inner = at
                for binder in node.binders:
                    source = expander.expand(binder.source, inner.names)
                    yield from self.embedded(source, inner, every=True)
                    inner = inner.inside([s.evolve(binder, source=source)])
                yield from self.expanded(node.condition, inner)
                yield from self.effects(node.body, inner)
            else:
                yield from self._effect(node, at)

    def _effect(self, node: s.Statement, at: _Place) -> Iterator[Condition]:
        if isinstance(node, s.If | s.While | s.Require):
            yield from self.expanded(node.condition, at)
        else:
            self.count += not isinstance(node, s.Repeat)
            for operand in _operands(node):
                yield from self.embedded(self.expander.expand(operand, at.names), at, every=True)
        for part in ("then", "otherwise", "body"):
            yield from self.effects(getattr(node, part, ()), at)

    # Conditions

    def expanded(self, node: s.Expr | None, at: _Place) -> Iterator[Condition]:
        if node is not None:
            yield from self.split(self.expander.expand(node, at.names), at)

    def split(self, node: s.Expr, at: _Place) -> Iterator[Condition]:
        if parts := separate(node):
            for part in parts:
                yield from self.split(part, at)
            return
        match node:
            case s.Chain(ops=("and" | "or", *_)):
                yield from self._gathered(node, at)
            case s.Compare(left=s.Name(key="action"), right=s.Name(key=key)) if key in self.actions:
                return  # It only says which of the rule's own actions is meant.
            case s.Conditional():
                for operand in children(node):
                    assert isinstance(operand, s.Expr)
                    yield from self.split(operand, at)
            case s.Unary(op="not"):
                yield from self.split(node.operand, at.flipped())
            case s.Compare() if node.op in _TESTS or self._point_equals(node, at):
                denied = "not" in node.op or node.op == "!="
                yield from self.member(node.left, node.right, at.flipped(denied))
            case s.Compare(op="!="):
                yield from self._whole(
                    comparison(node.left, "==", node.right), [node], at.flipped()
                )
            case s.Unary(op="no"):
                yield from self._whole(some(node.operand), [node], at.flipped())
            case s.Name(key="yes" | "no" | "true" | "false"):
                return
            case _:
                yield from self._whole(node, [node], at)

    def _gathered(self, chain: s.Chain, at: _Place) -> Iterator[Condition]:
        """Neighbours that share an idea become one test, so that `to is a5 or to is i5` can be
        compared with `to in {a5, i5}` as a whole."""
        groups: dict[object, list[tuple[s.Expr, list[Condition]]]] = {}
        for operand in chain.operands:
            found = list(self.split(operand, at))
            plain = len(found) == 1 and not found[0].tests_colour
            plain = plain and isinstance(operand, s.Compare | s.Unary)
            groups.setdefault(found[0].idea if plain else operand, []).append((operand, found))
        for (first, found), *rest in groups.values():
            if all(other[0].shape == found[0].shape for _, other in rest):
                yield from found
                continue
            operands = (first, *(operand for operand, _ in rest))
            text = f" {chain.ops[0]} ".join(map(bare, operands))
            test = worded(s.evolve(chain, ops=chain.ops[: len(rest)], operands=operands), text)
            yield attrs.evolve(self._condition(test, at), idea=found[0].idea)

    def _point_equals(self, node: s.Compare, at: _Place) -> bool:
        named = isinstance(node.left, s.Name) and node.left.key in at.points | self.colours
        return node.op in ("==", "!=") and (named or self._is_colour(node.left, at))

    def member(self, item: s.Expr, within: s.Expr, at: _Place) -> Iterator[Condition]:
        """The conditions in the test `item in within`."""
        if isinstance(within, s.Chain) and self._joins_sets(item, within):
            for op, operand in zip(("", *within.ops), within.operands, strict=True):
                yield from self.member(item, operand, at.flipped(op == "-"))
        elif isinstance(within, s.Conditional):
            yield from self.split(within.condition, at)
            yield from self.member(item, within.then, at)
            yield from self.member(item, within.otherwise, at)
        elif isinstance(within, s.Subset):
            yield from self.member(item, within.binder.source, at)
            named = attrs.evolve(at, names={within.binder.name: self.expander.tightened(item)})
            yield from self.expanded(within.condition, named)
        elif self._is_disk(item, at) and self._is_colour(within, at):
            test = comparison(item, "is", within)
            yield attrs.evolve(self._condition(test, at), tests_colour=True)
        else:
            single = isinstance(within, s.Name) and self.board.find(within.key) is not None
            word = "is" if single or isinstance(within, s.Last | s.Numeral) else "in"
            yield from self._whole(comparison(item, word, within), [item, within], at)

    def _whole(self, test: s.Expr, parts: list[s.Expr], at: _Place) -> Iterator[Condition]:
        """A test with no joint of its own, though others may lie inside it."""
        inner = [found for part in parts for found in self.embedded(part, at, every=False)]
        yield from inner
        looped = any(found.text.startswith(f"{at.quantifiers}some ") for found in inner)
        if not inner or (not looped and any(self._says_more(part, at) for part in parts)):
            yield self._condition(test, at)

    def embedded(self, node: s.Node, at: _Place, *, every: bool) -> Iterator[Condition]:
        """The conditions inside a value. Unless `every`, a loop's one condition is part of it."""
        if tested := self._tested(node, at):
            assert isinstance(node, s.Chain)
            items = tested.items if isinstance(tested, s.Listed) else (tested,)
            for operand in (operand for operand in node.operands if operand is not tested):
                for item in items:
                    yield from self.member(item, operand, at.flipped(node.ops[0] == "-"))
            return
        test = node.body if isinstance(node, s.Quantifier) else getattr(node, "condition", None)
        bound = binders(node)
        inner = at.inside(bound)
        for child in children(node):
            if child is not test:
                yield from self.embedded(child, at if child in bound[:1] else inner, every=every)
        if test is not None:
            found = [one for one in self.split(test, inner) if not (bound and one.tests_colour)]
            yield from found if every or not bound or len(found) > 1 else ()

    def _tested(self, node: s.Node, at: _Place) -> s.Expr | None:
        """The `{to}` of `{to} & S` or `{to} - S`."""
        if not isinstance(node, s.Chain) or set(node.ops) not in ({"&"}, {"-"}):
            return None
        for operand in node.operands if node.ops[0] == "&" else node.operands[:1]:
            items = operand.items if isinstance(operand, s.Listed) else (operand,)
            if items and all(isinstance(i, s.Name) and i.key in at.points for i in items):
                return operand
        return None

    def _says_more(self, node: s.Node, at: _Place) -> bool:
        """Whether anything but counting is left once the tests of the move's points are out."""
        if isinstance(node, s.Name | s.Last | s.Since | s.Times | s.Repetitions):
            return True
        if isinstance(node, s.Call) and node.name.key != "count":
            return True
        return not self._tested(node, at) and any(self._says_more(c, at) for c in children(node))

    def _is_disk(self, node: s.Expr, at: _Place) -> bool:
        match node:
            case s.Name():
                known = node.key in at.points | self.colours
                return known or self.board.find(node.key) is not None
            case s.Last():
                return node.choice.key in at.points | self.colours
            case s.Call(arguments=(only,)) if node.name.key in ("top", "was", *_COLOUR_OF):
                return self._is_disk(only.value, at)
            case s.Attribute() if node.name.key in _COLOUR_OF:
                return self._is_disk(node.value, at)
        return False

    def _is_colour(self, node: s.Expr, at: _Place) -> bool:
        match node:
            case s.Listed():
                return bool(node.items) and all(self._is_colour(item, at) for item in node.items)
            case s.Last():
                return node.choice.key in self.colours
            case s.Call() | s.Attribute():
                return node.name.key in _COLOUR_OF and self._is_disk(node, at)
        return isinstance(node, s.Name) and node.key in self.colours

    def _condition(self, test: s.Expr, at: _Place) -> Condition:
        text = bare(test)
        self.expander.spend(len(text))
        looped = {loop.name.key for loop in at.loops}
        idea = (at.quantifiers, *self.ideas.of(test, at.points, looped))
        if at.loops:
            test = worded(s.Quantifier(test.span, "some", at.loops, test), at.quantifiers + text)
        shape = self.shape(text, at)
        return Condition(at.quantifiers + text, shape, self.actions, at.negated, False, test, idea)

    def _joins_sets(self, item: s.Expr, chain: s.Chain) -> bool:
        if set(chain.ops) == {"-"}:
            return not any(map(self.expander.is_number, (item, chain)))
        return chain.ops[0] in ("&", "|")

    def shape(self, text: str, at: _Place) -> tuple[str, ...]:
        words = [token.text for token in line_tokens(Source("", text), 1)]
        return tuple(
            word if before == "."
            else COLOUR if word in self.colours
            else PLACE if word in at.points
            else "in" if word == "is"
            else word
            for before, word in zip(["", *words], words, strict=False)
        )  # fmt: skip


def _operands(node: s.Node) -> Iterator[s.Expr]:
    """The values that an effect works on."""
    for child in children(node):
        if isinstance(child, s.Call) and isinstance(node, s.Do | s.Then):
            yield from _operands(child)
        elif isinstance(child, s.Expr) and not isinstance(child, s.Owned):
            yield child
        elif not isinstance(child, s.Statement | s.Owned):
            yield from _operands(child)
