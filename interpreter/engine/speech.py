"""Fills in a game's own words."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import sayings as w
from ruleboard.dsl.core.types import Int, SetOf, Value, members
from ruleboard.dsl.core.walk import free_locals
from ruleboard.dsl.errors import printable
from ruleboard.dsl.prose import capital, indefinite
from ruleboard.interpreter.engine.closures.compiler import Unit, UnitCompiler
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.frame import Meter, RuleFault, World
from ruleboard.interpreter.engine.naming import in_words
from ruleboard.interpreter.engine.referee import Referee
from ruleboard.interpreter.engine.sets import finite

Settle = Callable[[x.Expr, bool], Any]
"""Gives an expression's value now, or with True before the move; None if it is not yet known."""
Withheld = Callable[[x.Expr, Settle], bool]
"""Whether an expression might turn on something that the listener may not know."""

_STEPS = 20_000
"""For all that is said of one move. A stranger's words may be costly, and play must not wait."""
_LONGEST = 4_000
_PLURAL = re.compile(r"\((e?s)\)")
_ARTICLE = re.compile(r"(?:(?<![\w'])a|(?:^|(?<=[.?!:] ))A)(n? )$")
"""A capital is an article only where a sentence starts: `row A` is a name."""
_FULL_STOP = re.compile(r"[.?!][\"')\]]?$")


class Said(NamedTuple):
    sentences: tuple[str, ...]
    points: frozenset[int]
    spoke: bool
    """Whether any text applied, if only an empty one."""


class _UnsayableError(Exception):
    """A value is a secret, or cannot be worked out."""


class Phrasebook:
    """A game's sayings, with each expression compiled when it is first wanted."""

    def __init__(self, referee: Referee) -> None:
        self.core, self._referee = referee.core, referee
        self._units: dict[int, tuple[x.Expr, tuple[x.Local, ...], Unit]] = {}

    @limits.deep_trees
    def compiled(self, node: x.Expr) -> tuple[tuple[x.Local, ...], Unit]:
        # The node is kept beside its code, so that no other can come to have its id.
        if id(node) not in self._units:
            used = tuple(free_locals(node))
            compiler = UnitCompiler(self._referee, used)
            # The planning passes number their own locals from where those of words begin.
            self._units[id(node)] = node, used, compiler.unit(compiler.code(node))
        return self._units[id(node)][1:]


class Speaker:
    """Speaks of one moment to one listener. `was` is the position before the move."""

    def __init__(
        self, book: Phrasebook, world: World, was: World | None, withheld: Withheld | None
    ) -> None:
        self._book, self._world, self._was, self._withheld = book, world, was, withheld
        self._meter = Meter()
        self._meter.steps = _STEPS

    def say(
        self,
        occasion: w.Occasion,
        subject: str,
        mover: Value,
        given: Mapping[str, Any],
        action: int | None = None,
    ) -> Said:
        """A line is left out if it needs a secret, or a name that is missing from `given`."""
        sayings = self._book.core.sayings
        saying = sayings.get((occasion, subject, action)) or sayings.get((occasion, subject, None))
        if saying is None:
            return Said((), frozenset(), False)
        bound = {local.slot: given[local.name] for local in saying.given if local.name in given}
        for local, meaning in saying.lets:
            try:
                bound[local.slot] = self._value(meaning, mover, bound)
            except _UnsayableError:
                continue
        texts: list[str] = []
        points: set[int] = set()
        with limits.deep_trees:
            self._speak(saying.body, mover, bound, texts, points)
        return Said(_sentences(texts), frozenset(points), bool(texts))

    def _speak(
        self,
        body: w.Speech,
        mover: Value,
        bound: dict[int, Any],
        texts: list[str],
        points: set[int],
    ) -> None:
        for line in body:
            if self._meter.steps < 0:
                return
            self._meter.steps -= 10
            try:
                match line:
                    case w.Utterance():
                        texts.append(self._filled(line, mover, bound))
                        self._meter.steps -= len(texts[-1])
                    case w.Pointing():
                        points.update(self._members(line.points, mover, bound))
                    case w.Either():
                        holds = self._value(line.condition, mover, bound)
                        branch = line.then if holds else line.otherwise
                        self._speak(branch, mover, bound, texts, points)
                    case w.Over(each=True):
                        for one in self._members(line.value, mover, bound):
                            inner = bound | {line.local.slot: one}
                            self._speak(line.body, mover, inner, texts, points)
                    case w.Over():
                        inner = bound | self._named(line, mover, bound)
                        self._speak(line.body, mover, inner, texts, points)
            except _UnsayableError:
                continue

    def _named(self, line: w.Over, mover: Value, bound: dict[int, Any]) -> dict[int, Any]:
        """A name for a secret costs only the lines that use it."""
        try:
            return {line.local.slot: self._value(line.value, mover, bound)}
        except _UnsayableError:
            return {}

    def _filled(self, line: w.Utterance, mover: Value, bound: dict[int, Any]) -> str:
        """`{n} space(s)` goes by the latest number or set, and `a {n}` may be `an 8`."""
        text, many = "", True
        for part in line.parts:
            if isinstance(part, str):
                text += _PLURAL.sub(r"\1" if many else "", part)
                continue
            core = self._book.core
            if isinstance(part.type, SetOf):
                value: Any = self._members(part, mover, bound)
                many = len(value) != 1
            else:
                value = self._value(part, mover, bound)
                many = value != 1 if isinstance(part.type, Int) else many
            words = in_words(core, part.type, value)
            if article := _ARTICLE.search(text, max(0, len(text) - 3)):
                text, words = text[: article.start(1)], indefinite(words)[1:]
            text += words
        return text[:_LONGEST]

    def _members(self, node: x.Expr, mover: Value, bound: dict[int, Any]) -> list[int]:
        held = self._value(node, mover, bound) or 0
        if isinstance(held, int):
            return list(members(held))
        try:
            return sorted(finite(held))
        except RuleFault:
            raise _UnsayableError from None

    def _value(self, node: x.Expr, mover: Value, bound: dict[int, Any]) -> Any:
        def settle(part: x.Expr, earlier: bool) -> Any:
            known = all(local.slot in bound for local in free_locals(part))
            return self._run(part, mover, bound, earlier=earlier) if known else None

        if any(local.slot not in bound for local in self._book.compiled(node)[0]):
            raise _UnsayableError
        if self._withheld is not None and self._withheld(node, settle):
            raise _UnsayableError
        return self._run(node, mover, bound, earlier=False)

    def _run(self, node: x.Expr, mover: Value, bound: dict[int, Any], *, earlier: bool) -> Any:
        used, unit = self._book.compiled(node)
        world = self._was if earlier and self._was is not None else self._world
        try:
            return unit.value(world, mover, self._meter, [bound[k.slot] for k in used], self._was)
        except (RuleFault, RuleError, RecursionError):
            raise _UnsayableError from None


def _sentences(texts: list[str]) -> tuple[str, ...]:
    """A line that does not end a sentence runs on into the next."""
    found: list[str] = []
    for text in filter(None, (printable(" ".join(text.split())) for text in texts)):
        if found and not _FULL_STOP.search(found[-1]):
            # So a list can follow a colon, with a comma before each item.
            text = text.lstrip(", ") if found[-1].endswith(":") else text
            found[-1] += text if text[:1] in ",.;:" else f" {text}"
        else:
            found.append(capital(text))
    return tuple(found)
