"""What lowering knows of a game so far, and of the place in it being lowered."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import attrs
from attrs import field, frozen

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.board import Board
from ruleboard.dsl.core.effects import Block
from ruleboard.dsl.core.look import TrackPath
from ruleboard.dsl.core.pieces import Pieces
from ruleboard.dsl.core.shapes import ShapeSet
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.types import Enum, Scalar, Type
from ruleboard.dsl.errors import Diagnostic, GameFileError, Span, fault
from ruleboard.dsl.lower.namespace import Namespace
from ruleboard.dsl.parse.tokens import too_deep
from ruleboard.dsl.rulebook import Rulebook

T = TypeVar("T")

NOTHING = Enum("none", ())
"""The type of the word `none`, which becomes any other type that is asked for."""
NOT_NAMES = frozenset({"none", "chance", "mover", "yes", "no", "true", "false"})


@frozen
class Bag:
    """Pieces with their copies: for each part, a place, and which pieces count there."""

    parts: tuple[tuple[x.Expr, x.Expr | None], ...]


Term = x.Expr | Bag


@frozen
class Deferred:
    """A constant argument such as `red`, whose meaning waits for the type that its use expects."""

    node: s.Expr
    scope: Scope


@frozen
class Keyed:
    """A variable, table or family of piles: `read` gives the entry for some keys."""

    keys: tuple[Scalar, ...]
    read: Callable[[tuple[x.Expr, ...]], x.Expr]
    whole: x.Expr | None = None
    """What the bare name means, although it has keys."""


@frozen
class ActionHead:
    """All of an action but its effects. `names` holds its choices and leading lets."""

    index: int
    choices: tuple[g.Choice, ...]
    lets: tuple[tuple[x.Local, x.Expr], ...]
    condition: x.Expr
    names: Mapping[str, x.Local]
    rest: s.Suite


class Spoilt(GameFileError):
    """Lowering cannot go on here because of an error that is already reported."""

    def __init__(self) -> None:
        super().__init__(())


class GaveUp(Exception):
    """There are too many errors, or the game is too large, to look for more."""


def recursion(declaration: s.Named, use: Span) -> GameFileError:
    message = f"'{declaration.name.key}' is defined in terms of itself"
    return fault(message, use, "there is no recursion: use a loop, or 'reach'", "cycle")


def lacking(what: str, line: str, span: Span) -> GameFileError:
    return fault(f"this game has no {what}", span, f"add a line such as '{line}'", "missing")


def too_early(span: Span) -> GameFileError:
    hint = "the equipment is still being laid out here: use a number, an option or a point's name"
    return fault("this cannot be used this early", span, hint)


@attrs.define
class Storage:
    """Where the game will keep its values."""

    variables: list[g.Variable] = field(factory=list)
    initial: Block = ()
    """What fills the variables whose entries start with different values."""
    slots: int = 0
    piles: dict[str, Keyed] = field(factory=dict)
    tracks: dict[str, Keyed] = field(factory=dict)
    homes: dict[int, x.Expr] = field(factory=dict)
    """For a local drawn from a pile, that pile."""
    memory: dict[tuple[object, ...], int] = field(factory=dict)
    """The variables that remember the past, by what each remembers."""
    watched: dict[int, x.Expr] = field(factory=dict)
    """For the variable behind each `ever`, the set that it watches."""
    repeated: dict[x.Extent, x.Read | None] = field(factory=dict)
    """What the rules count repetitions of, each with the count that a position gives, if any."""

    def add(self, variable: g.Variable) -> int:
        self.variables.append(variable)
        return len(self.variables) - 1


@attrs.define
class Expansion:
    """The declarations that are being written out, which is how recursion is caught."""

    open: list[s.Named] = field(factory=list)
    used: set[s.Named] = field(factory=set)
    spent: int = 0
    """How many terms have been written out in all."""
    constants: dict[object, tuple[Term, int]] = field(factory=dict)
    """The uses of a definition that came to a constant, each with its cost in terms."""

    @contextmanager
    def inside(self, declaration: s.Named, use: Span) -> Iterator[None]:
        if declaration in self.open:
            raise recursion(declaration, use)
        if len(self.open) > limits.NESTING:
            raise too_deep(use)
        self.used.add(declaration)
        self.open.append(declaration)
        try:
            yield
        finally:
            self.open.pop()


class Context:
    """The stages in `lower/__init__.py` fill this in, each relying on those before."""

    board: Board
    pieces: Pieces
    players: Enum
    kinds: Enum
    actions: Enum
    pile_type: Enum
    track_type: Enum
    routes: tuple[TrackPath, ...] = ()
    shapes: ShapeSet | None = None
    facing: tuple[int | None, ...] = ()
    starter: x.Expr | None = None
    height = 1

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self._done: dict[object, Any] = {}
        header = next(iter(self.of(s.Header)), None)
        self.head = header.span if header else Span(book.source, 1, 1, 1, 2)
        self.reached = self.head
        """The latest place outside a library that lowering has come to."""
        self.faults: list[Diagnostic] = list(book.faults)
        self._failures = 0
        self.static = Static(None, None)
        self.names = Namespace(book, self.static)
        self.action_nodes: dict[str, s.Action] = {}
        self.left_out: dict[str, s.Rule] = {}
        """The optional rules that the options have switched off."""
        self.storage, self.expansion = Storage(), Expansion()
        self.areas: dict[Type, list[int]] = {}
        """For tracks and placings, the set of points that each value stands for."""
        self.piece_symbols: dict[str, int] = {}
        self.value_symbols: dict[tuple[Enum, str], int] = {}
        """With `piece_symbols`, what the symbols in diagrams stand for."""

    def of(self, kind: type[T]) -> list[T]:
        return self.once(kind, lambda: [d for d in self.book.declarations if isinstance(d, kind)])

    def leave_out(self, rules: Sequence[s.Rule]) -> None:
        kept = tuple(d for d in self.book.declarations if d not in rules)
        self.book = attrs.evolve(self.book, declarations=kept)
        self.left_out = {rule.name.key: rule for rule in rules if rule.name}
        self._done.pop(s.Rule, None)

    def equipment(self, kind: type[T], *words: str) -> list[T]:
        """The declarations of a kind, unless one was too faulty to read: it would hold `words`."""
        if not self.of(kind) and self.book.spoilt.intersection(words):
            raise Spoilt
        return self.of(kind)

    def local(self, name: str, type_: Type) -> x.Local:
        self.storage.slots += 1
        return x.Local(type_, self.storage.slots - 1, name)

    def spend(self, nodes: int, span: Span) -> None:
        self.expansion.spent += nodes
        if span.source not in self.book.libraries:
            self.reached = span
        if self.expansion.spent > limits.EXPANDED_NODES:
            raise fault(
                f"written out in full, this passes the limit of {limits.EXPANDED_NODES:,} terms",
                self.reached,
                "each use of a def counts as a copy of it: nest fewer, or keep less data",
                "limit",
            )

    def once(self, key: object, make: Callable[[], T]) -> T:
        """`make()`, worked out only the first time; a failure is raised only that time too."""
        if key not in self._done:
            try:
                self._done[key] = make()
            except GameFileError:
                self._done[key] = Spoilt
                raise
        if self._done[key] is Spoilt:
            raise Spoilt
        result: T = self._done[key]
        return result

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Notes an error and goes on, so that a file gets all its errors at once."""
        try:
            yield
        except GameFileError as error:
            self.faults += error.diagnostics
            self._failures += bool(error.diagnostics)
            if self._failures > limits.ERRORS or self.expansion.spent > limits.EXPANDED_NODES:
                raise GaveUp from None

    @contextmanager
    def excusing(self, excused: bool) -> Iterator[None]:
        """Like `recovering`, but an excused line is left out, with no error, if it does not fit.

        So a game can gain a look or words without breaking the variants that already extend it.
        """
        before = len(self.faults)
        with self.recovering():
            try:
                yield
            except GameFileError:
                if not excused:
                    raise
                del self.faults[before:]

    def error(self) -> GameFileError:
        """Every fault so far, once each, file by file and with the game's own file last."""

        def order(found: Diagnostic) -> tuple[bool, str, int]:
            name, line = (found.span.source.name, found.span.line) if found.span else ("", 0)
            return name == self.book.name, name, line

        return GameFileError(sorted(dict.fromkeys(self.faults), key=order))


@frozen
class Scope:
    game: Context
    names: Mapping[str, Term | Deferred] = field(factory=dict)
    moment: str = "move"
    """When effects here run: `body`, `move`, `after turn`, `setup` or `position`."""
    depth: int = 0
    copies: int = 1
    """How many times loops around this place have been written out."""

    def bind(self, name: str, value: Term | Deferred) -> Scope:
        return Scope(self.game, {**self.names, name: value}, self.moment, self.depth, self.copies)

    def fresh(self) -> Scope:
        """The scope of a definition used from here, which sees none of the local names."""
        return attrs.evolve(self, names={})
