"""Pieces and stacks that depend on unknowns.

Both are lazy: a field or a depth becomes terms only when a question looks at it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Generic, TypeVar

from ruleboard.dsl.core.pieces import KIND, Pieces
from ruleboard.dsl.core.types import Value
from ruleboard.interpreter.prover.encoding.values import NOTHING, Options, Values, options
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE

K = TypeVar("K")
V = TypeVar("V")

PRESENT = -1
"""A field that every piece has, so that one literal says whether there is a piece at all."""


class Lazy(Generic[K, V]):
    """A mapping that works out each entry once, on demand. It is equal only to itself."""

    __slots__ = ("_entries", "_find")

    def __init__(self, find: Callable[[K], V]) -> None:
        self._find = find
        self._entries: dict[K, V] = {}

    def __getitem__(self, key: K) -> V:
        try:
            return self._entries[key]
        except KeyError:
            pass
        entry = self._entries[key] = self._find(key)
        return entry


class PieceTerm(Lazy[int, Options]):
    """A piece or none, field by field. A field that is none or no has no case."""

    __slots__ = ()

    @property
    def present(self) -> int:
        return self[PRESENT].get(1, FALSE)


Stack = Lazy[int, PieceTerm]
"""The pieces on a point by depth: 0 is the top."""

NO_PIECE = PieceTerm(lambda _: NOTHING)
NO_STACK: Stack = Lazy(lambda _: NO_PIECE)


def case_of(value: Value) -> int | None:
    """How a field's value is written among a token's options."""
    return None if value is False else value


class PieceOps:
    """The operations on one game's pieces and stacks."""

    def __init__(self, values: Values, pieces: Pieces, height: int) -> None:
        self.values, self.pieces, self.height = values, pieces, height
        self.fields = range(len(pieces.fields))
        self.domains: list[list[dict[int | None, None]]] = [
            [{} for _ in self.fields] for _ in pieces.kinds
        ]
        """For each kind and field, the cases that it can have, in order."""
        for row in pieces.values:
            for field, value in enumerate(row):
                self.domains[row[KIND] or 0][field][case_of(value)] = None
        self.numbers = {tuple(map(case_of, row)): n for n, row in enumerate(pieces.values)}
        self.token = cache(self._token)
        self.changed = cache(self._changed)
        self.pick = cache(self._pick)
        self.select = cache(self._select)
        self.piled = cache(self._piled)
        self.branch = cache(self._branch)
        self.kinds_in = cache(self._whole_kinds)
        self.numbered = cache(self._numbered)

    def _token(self, piece: Options) -> PieceTerm:
        """The token for a piece given by its number."""

        def find(field: int) -> Options:
            return self.values.gather(
                (1 if field == PRESENT else case_of(self.pieces.values[number][field]), literal)
                for number, literal in piece.items()
            )

        return PieceTerm(find)

    def is_piece(self, token: PieceTerm, piece: int) -> int:
        row, values = self.pieces.values[piece], self.values
        return values.all(
            -values.some(token[field]) if case is None else token[field].get(case, FALSE)
            for field in (KIND, *self.pieces.kinds[row[KIND] or 0].fields)
            for case in [case_of(row[field])]
        )

    def _numbered(self, token: PieceTerm) -> Options:
        """A token's piece by number."""
        return options((n, self.is_piece(token, n)) for n in range(len(self.pieces.values)))

    def _whole_kinds(self, among: Options) -> Options | None:
        """A set of pieces as a set of kinds, if it never holds only part of a kind."""
        kinds: dict[int, int] = {}
        for number, row in enumerate(self.pieces.values):
            literal = among.get(number, FALSE)
            if kinds.setdefault(row[KIND] or 0, literal) != literal:
                return None
        return options(kinds.items())

    def within(self, token: PieceTerm, among: Options | None) -> int:
        if among is None:
            return token.present
        if (kinds := self.kinds_in(among)) is not None:
            return self.values.overlap(token[KIND], kinds)
        both = self.values.both
        return self.values.any(both(lit, self.is_piece(token, n)) for n, lit in among.items())

    def alike(self, a: PieceTerm, b: PieceTerm) -> int:
        """That two tokens are the same piece, or both none."""
        if a is b:
            return TRUE
        return self.values.all(self.values.alike(a[field], b[field]) for field in self.fields)

    def _branch(self, condition: int, a: PieceTerm, b: PieceTerm) -> PieceTerm:
        if abs(condition) == TRUE or a is b:
            return a if condition == TRUE else b
        return PieceTerm(lambda field: self.values.branch(condition, a[field], b[field]))

    def _pick(self, cases: Sequence[tuple[int, PieceTerm]]) -> PieceTerm:
        """The token whose condition holds; at most one does."""
        if len(cases) == 1 and cases[0][0] == TRUE:
            return cases[0][1]
        return PieceTerm(lambda field: self.values.select((lit, t[field]) for lit, t in cases))

    def having(self, token: PieceTerm, field: int) -> int:
        """That there is a piece, and its kind has this field."""
        kinds = token[KIND]
        found = [lit for kind, lit in kinds.items() if field in self.pieces.kinds[kind].fields]
        return token.present if len(found) == len(kinds) else self.values.any(found)

    def _changed(self, token: PieceTerm, field: int, value: Options) -> PieceTerm:
        """`Pieces.changed`."""
        values = self.values
        if field == KIND:
            return PieceTerm(lambda wanted: self._recast(token, value, wanted))
        has = self.having(token, field)
        unfit = values.any(
            values.both(literal, -self._fits(value, self.domains[kind][field]))
            for kind, literal in token[KIND].items()
            if field in self.pieces.kinds[kind].fields
        )
        return PieceTerm(
            lambda f: values.when(-unfit, values.when(has, value) if f == field else token[f])
        )

    def _fits(self, value: Options, domain: Iterable[int | None]) -> int:
        strays = [literal for case, literal in value.items() if case not in domain]
        if None in domain:
            return -self.values.any(strays)
        return self.values.any(literal for case, literal in value.items() if case in domain)

    def _recast(self, token: PieceTerm, kind: Options, field: int) -> Options:
        values = self.values
        kind = values.when(token.present, kind)
        if field in (KIND, PRESENT):
            return kind if field == KIND else options([(1, values.some(kind))])
        had = self.having(token, field)
        cases = []
        for number, literal in kind.items():
            new = self.pieces.kinds[number]
            default = values.gather([(case_of(new.defaults[field]), TRUE)])
            kept = had if field in new.fields else FALSE
            cases.append((literal, values.branch(kept, token[field], default)))
        return values.select(cases)

    def check_products(self) -> None:
        """Fields are free of each other only if every combination of them is a piece."""
        count = 0
        for domains in self.domains:
            combinations = 1
            for domain in domains:
                combinations *= len(domain)
            count += combinations
        if count != len(self.pieces.values):
            raise Undecided("the prover needs every combination of attributes to be a piece")

    # Stacks

    def _select(self, cases: tuple[tuple[int, Stack], ...]) -> Stack:
        if len(cases) == 1 and cases[0][0] == TRUE:
            return cases[0][1]
        return Lazy(lambda depth: self._pick([(lit, stack[depth]) for lit, stack in cases]))

    def branch_stacks(self, condition: int, a: Stack, b: Stack) -> Stack:
        if abs(condition) == TRUE or a is b:
            return a if condition == TRUE else b
        return Lazy(lambda depth: self.branch(condition, a[depth], b[depth]))

    def pushed(self, stack: Stack, token: PieceTerm) -> Stack:
        return Lazy(lambda d: NO_PIECE if d >= self.height else stack[d - 1] if d else token)

    @staticmethod
    def popped(stack: Stack) -> Stack:
        return Lazy(lambda depth: stack[depth + 1])

    @staticmethod
    def topped(stack: Stack, token: PieceTerm) -> Stack:
        return Lazy(lambda depth: stack[depth] if depth else token)

    def size(self, stack: Stack) -> Options:
        """How many pieces a stack has."""
        reaches = [TRUE, *(stack[depth].present for depth in range(self.height)), FALSE]
        both = self.values.both
        return options((n, both(reaches[n], -reaches[n + 1])) for n in range(self.height + 1))

    def _piled(self, upper: Stack, lower: Stack) -> Stack:
        def find(depth: int) -> PieceTerm:
            if depth >= self.height:
                return NO_PIECE
            token = lower[depth]
            for n in range(depth + 1):
                below = lower[depth - n - 1] if n < depth else upper[depth]
                token = self.branch(upper[n].present, below, token)
            return token

        return upper if lower is NO_STACK else Lazy(find)

    def overflows(self, upper: Stack, lower: Stack) -> int:
        return self.values.any(
            self.values.both(upper[depth].present, lower[self.height - 1 - depth].present)
            for depth in range(self.height)
        )
