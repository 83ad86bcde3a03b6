"""What a game's names can mean, and the record of what each use of one did mean."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.types import POINT, POINTS, Bool, Int, Scalar, Type, Value
from ruleboard.dsl.lower.registry import BUILTINS, Builtin
from ruleboard.dsl.rulebook import Rulebook

Meaning = x.Expr | s.Named


def needs_arguments(meaning: Meaning) -> bool:
    return isinstance(meaning, s.Def) and any(p.default is None for p in meaning.parameters)


class Entries(NamedTuple):
    """What a table holds, by the values of its keys."""

    keys: tuple[Scalar, ...]
    type: Type
    entries: Mapping[tuple[int, ...], Value]


class Namespace:
    """Lowering fills this in. The read-back, Lemma and the editor get it from `resolve`."""

    def __init__(self, book: Rulebook, static: Static) -> None:
        # The book itself is not kept, since `resolve` keeps this for as long as the book lives.
        self._libraries, self._prelude, self._static = book.libraries, book.prelude, static
        self.declared: dict[str, s.Named] = {
            d.name.key: d
            for d in book.declarations
            if isinstance(d, (s.Def, s.Phase, s.Var, s.Pile, s.DataTable, s.Region, s.Track))
        }
        self._sorts = {None, *map(type, book.declarations)}
        parts = (p for d in book.declarations for p in (d, *getattr(d, "parts", ())))
        self._settled = {p.name.key: p for p in parts if isinstance(p, (s.Option, s.Region))}
        """Declarations that lowering turns into constants, or learns of only with the board."""
        self.constants: dict[str, list[x.Expr]] = {}
        """The game's own names for values; where one has several meanings, the likeliest first."""
        self.late: list[tuple[str, x.Expr]] = []
        """Names to add to `constants` once the likelier meanings are there."""
        self.given: dict[str, x.Expr] = {}
        """The names that every game has."""
        self.types: dict[str, Scalar] = {}
        self.tables: dict[str, Entries] = {}
        self.meant: dict[s.Name, Meaning] = {}
        """Which of its meanings each name took, leaving out the local names."""
        self.came_to: dict[s.Expr, list[Type]] = defaultdict(list)
        """An expression's type each time it was lowered: a definition is, for each use."""
        self.turning: dict[s.Call, None] = {}
        """In order, the calls that take several steps, each in any of several directions."""

    def add_constant(self, name: str, value: x.Expr) -> None:
        self.constants.setdefault(name, []).append(value)

    def meanings(self, name: s.Name) -> Iterator[Meaning]:
        """Everything outside the local names that a name could mean, the likeliest first.

        A game's own names hide the standard ones from the game, but not from a library.
        """
        key, board = name.key, self._static.board
        library = self._libraries.get(name.span.source)
        standard: list[Meaning | None] = [self._prelude.get(key), self.given.get(key)]
        own: list[Meaning | None] = [self.declared.get(key), *self.constants.get(key, ())]
        if board is not None and (point := board.find(key)) is not None:
            own.append(x.Const(POINT, point))
        if library is not None:
            order = [library.get(key), *standard, *own]
        else:
            order = [*standard, *own] if key == "players" else [*own, *standard]
        return (meaning for meaning in order if meaning is not None)

    def callee(self, name: s.Name) -> s.Named | None:
        """The definition, phase or data that a call names."""
        for meaning in self.meanings(name):
            if isinstance(meaning, s.Named):
                takes = getattr(meaning, "parameters", None) or getattr(meaning, "keys", None)
                if takes or isinstance(getattr(meaning, "body", None), tuple):
                    return meaning
        return None

    def has_builtin(self, key: str) -> bool:
        return key in BUILTINS and BUILTINS[key].needs in self._sorts

    def builtin(self, name: s.Name) -> Builtin | None:
        """The built-in that a call names. The game's own can hide it, but not from a library."""
        if not self.has_builtin(name.key):
            return None
        found, in_library = self.callee(name), name.span.source in self._libraries
        hidden = found is not None and not (in_library and found is self.declared.get(name.key))
        return None if hidden else BUILTINS[name.key]

    def declaration(self, name: s.Name) -> s.Named | None:
        """What declares a name that stands without brackets, if it is no plain constant.

        Lowering never comes to what follows an error, or into an unused definition that has
        parameters. A name there is taken in its likeliest meaning.
        """
        likely = (meaning for meaning in self.meanings(name) if not needs_arguments(meaning))
        found = self.meant.get(name) or next(likely, None)
        return found if isinstance(found, s.Named) else self._settled.get(name.key)

    def is_points(self, node: s.Expr) -> bool:
        """Whether it came to a set of points, as `1..12` does on a board of numbered points."""
        return POINTS in self.came_to.get(node, ())

    def is_truth(self, node: s.Expr) -> bool:
        return any(isinstance(type_, Bool) for type_ in self.came_to.get(node, ()))

    def is_number(self, node: s.Expr) -> bool | None:
        """None if lowering never came to it, or if that depends on a definition's arguments."""
        answers = {isinstance(type_, Int) for type_ in self.came_to.get(node, ())}
        return answers.pop() if len(answers) == 1 else None
