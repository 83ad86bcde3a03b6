"""Values that depend on unknowns, and the operations on them that know nothing of a game.

A bool is a literal. A set is `Options`: each possible member, with the literal that says it is in.
A point or enum value is `Options` of which at most one holds, and none when none does. An integer
is either such `Options` or a `Number`. A piece is a `PieceTerm`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.core.static import ARITHMETIC, COMPARISONS
from ruleboard.dsl.core.types import Int
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE, Terms, merged

_FEW_CASES = 2_000
_FEW_STEPS = 8
_MOST_PRODUCTS = 20_000


class Options(dict[int, int]):
    """Values with their literals, none of them plainly false. It is never changed once made."""

    __slots__ = ("_hash",)
    _hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        try:
            return self._hash
        except AttributeError:
            self._hash = hash(frozenset(self.items()))
            return self._hash


class Single(Options):
    """A set known to have at most one member."""

    __slots__ = ()


def options(pairs: Iterable[tuple[int, int]]) -> Options:
    return Options(pair for pair in pairs if pair[1] != FALSE)


NOTHING = Options()


def exactly(value: int | None) -> Options:
    return NOTHING if value is None else Options({value: TRUE})


@frozen(cache_hash=True)
class Number:
    """`constant` plus the weights of the true terms; none unless `known`."""

    constant: int = 0
    weights: tuple[tuple[int, int], ...] = ()
    known: int = TRUE

    @property
    def bounds(self) -> tuple[int, int]:
        low = self.constant + sum(weight for _, weight in self.weights if weight < 0)
        return low, low + sum(abs(weight) for _, weight in self.weights)

    def pairs(self, factor: int = 1) -> list[tuple[int, int]]:
        return [(TRUE, self.constant * factor), *((t, w * factor) for t, w in self.weights)]


def total(weighted: Iterable[tuple[int, int]], known: int = TRUE) -> Number:
    weights, constant = merged(weighted)
    return Number(constant, tuple(sorted(weights.items())), known)


Integer = Options | Number


class Values(Terms):
    """The term layer, with sets, cases and arithmetic on top."""

    def gather(self, pairs: Iterable[tuple[int | None, int]]) -> Options:
        """Each value under the disjunction of its literals."""
        found: dict[int, list[int]] = {}
        for value, literal in pairs:
            if value is not None and literal != FALSE:
                found.setdefault(value, []).append(-literal)
        return Options(
            (value, -ways[0] if len(ways) == 1 else -self.all(ways))
            for value, ways in found.items()
        )

    def some(self, value: Integer) -> int:
        """That a set has a member, or that a single value is not none."""
        return value.known if isinstance(value, Number) else self.any(value.values())

    def when(self, condition: int, value: Options) -> Options:
        if condition == TRUE:
            return value
        return options((key, self.both(condition, literal)) for key, literal in value.items())

    def meet(self, a: Options, b: Options) -> Options:
        if len(b) < len(a):
            a, b = b, a
        found = options((key, self.both(lit, b[key])) for key, lit in a.items() if key in b)
        return Single(found) if isinstance(a, Single) or isinstance(b, Single) else found

    def overlap(self, a: Options, b: Options) -> int:
        return self.some(self.meet(a, b))

    def without(self, a: Options, b: Options) -> Options:
        return options((key, self.both(lit, -b.get(key, FALSE))) for key, lit in a.items())

    def alike(self, a: Options, b: Options) -> int:
        """That two sets have the same members, or that two values are equal or both none."""
        keys = sorted(a.keys() | b.keys())
        return self.all(self.same(a.get(key, FALSE), b.get(key, FALSE)) for key in keys)

    def branch(self, condition: int, a: Options, b: Options) -> Options:
        if abs(condition) == TRUE or a is b:
            return a if condition == TRUE else b
        return options(
            (key, self.choose(condition, a.get(key, FALSE), b.get(key, FALSE)))
            for key in sorted(a.keys() | b.keys())
        )

    def select(self, cases: Iterable[tuple[int, Options]]) -> Options:
        """The union of the sets whose conditions hold."""
        both = self.both
        return self.gather(
            (key, both(condition, lit)) for condition, case in cases for key, lit in case.items()
        )

    def combinations(self, operands: Sequence[Options]) -> list[tuple[tuple[int, ...], int]]:
        """Every tuple of values that the operands may take, with its literal."""
        found: list[tuple[tuple[int, ...], int]] = [((), TRUE)]
        for operand in operands:
            found = [
                ((*values, value), joint)
                for values, literal in found
                for value, case in operand.items()
                if (joint := self.both(literal, case)) != FALSE
            ]
        return found

    def apply(self, results: Callable[..., Iterable[int | None]], *operands: Options) -> Options:
        """What a plain function gives, of one or more single values, as a set or single value."""
        *firsts, last = operands
        cases = []
        for values, literal in self.combinations(firsts):
            self.budget.check()
            given = ((out, lit) for value, lit in last.items() for out in results(*values, value))
            cases.append((literal, self.gather(given)))
        return cases[0][1] if not firsts else self.select(cases)

    def lowest(self, members: Options) -> Options:
        found, earlier = [], FALSE
        for value, literal in sorted(members.items()):
            found.append((value, self.both(literal, -earlier)))
            earlier = self.either(earlier, literal)
        return options(found)

    def count(self, members: Options) -> Number:
        for value, literal in members.items():
            if abs(literal) != TRUE and value not in (known := self.homes.get(abs(literal), ())):
                self.homes[abs(literal)] = (*known, value)
        return total((literal, 1) for literal in members.values())

    def number(self, value: Integer) -> Number:
        if isinstance(value, Number):
            return value
        return total(((literal, case) for case, literal in value.items()), self.some(value))

    def cases(self, value: Integer, wanted: Iterable[int] | None = None) -> Options:
        """A value case by case. Cases that are not `wanted` may be left out."""
        if isinstance(value, Options):
            return value
        low, high = value.bounds
        if wanted is None and high - low > limits.SET_MEMBERS:
            raise Undecided("a number here has too many possible values for the prover")
        chosen = range(low, high + 1) if wanted is None else (n for n in wanted if low <= n <= high)
        return options((n, self.compare("==", value, exactly(n))) for n in chosen)

    def compare(self, op: str, a: Integer, b: Integer) -> int:
        if isinstance(a, Options) and isinstance(b, Options):
            if op == "==":
                return self.overlap(a, b)
            test = COMPARISONS[op]
            return self.some(self.apply(lambda m, n: [1] * test(m, n), a, b))
        a, b = self.number(a), self.number(b)
        gap = b.pairs() + a.pairs(-1)
        holds = self.at_least(gap, int(op == "<"))
        if op == "==":
            holds = self.both(holds, -self.at_least(gap, 1))
        return self.all((a.known, b.known, holds))

    def guarded(self, condition: int, value: Number, factor: int = 1) -> list[tuple[int, int]]:
        """The parts of a sum that is `value` times `factor` if the condition holds, else 0."""
        parts = []
        for term, weight in value.pairs(factor):
            literal = self.both(condition, term)
            if term in self.homes:
                self.homes.setdefault(abs(literal), self.homes[term])
            parts.append((literal, weight))
        return parts

    def branch_integers(self, condition: int, a: Integer, b: Integer) -> Integer:
        if isinstance(a, Options) and isinstance(b, Options):
            return self.branch(condition, a, b)
        a, b = self.number(a), self.number(b)
        extra = self.guarded(condition, total(a.pairs() + b.pairs(-1)))
        return total(b.pairs() + extra, self.choose(condition, a.known, b.known))

    def clamped(self, value: Integer, given: Int, allowed: Int) -> tuple[Integer, int]:
        """A value in the range `given`, stopped at the ends of another; and that it had to be."""
        low, high = allowed.low, allowed.high
        if isinstance(value, Options):
            strays = self.any(lit for case, lit in value.items() if not low <= case <= high)
            return self.gather((min(max(n, low), high), lit) for n, lit in value.items()), strays
        result, strays = value, FALSE
        for sign, end, most in ((1, high, given.high - high), (-1, low, low - given.low)):
            if most <= 0:
                continue
            excess = total([*value.pairs(sign), (TRUE, -sign * end)])
            over = self.at_least(excess.pairs(), 1)
            if most <= _FEW_STEPS:
                # Taking off a step at a time keeps the sum short, where a loop adds to it often.
                back = [(self.at_least(excess.pairs(), n + 1), -sign) for n in range(most)]
            else:
                back = self.guarded(over, excess, -sign)
            result = total(result.pairs() + back, value.known)
            strays = self.either(strays, self.both(value.known, over))
        return result, strays

    def arithmetic(self, op: str, a: Integer, b: Integer) -> Integer:
        if isinstance(a, Options) and isinstance(b, Options) and len(a) * len(b) <= _FEW_CASES:
            return self.apply(lambda m, n: [ARITHMETIC[op](m, n)], a, b)
        a, b = self.number(a), self.number(b)
        known = self.both(a.known, b.known)
        if op in ("+", "-"):
            return total(a.pairs() + b.pairs(1 if op == "+" else -1), known)
        if op == "*":
            return total(self._product(a, b), known)
        if op in ("min", "max"):
            first = self.compare("<=", *((a, b) if op == "min" else (b, a)))
            return total(self.number(self.branch_integers(first, a, b)).pairs(), known)
        quotient, remainder = self._divide(a, b)
        known = self.both(known, -self.compare("==", b, exactly(0)))
        return total(quotient if op == "/" else remainder, known)

    def _product(self, a: Number, b: Number) -> list[tuple[int, int]]:
        if len(a.weights) * len(b.weights) > _MOST_PRODUCTS:
            raise Undecided("a product here is too large for the prover")
        return [part for term, weight in a.pairs() for part in self.guarded(term, b, weight)]

    def _divide(self, a: Number, b: Number) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """Long division, after making the divisor positive and the dividend not negative."""
        sign = total([(TRUE, 1), (-self.at_least(b.pairs(), 0), -2)])
        a, b = total(self._product(sign, a)), total(self._product(sign, b))
        low, high = a.bounds
        least = max(1, b.bounds[0])
        start = min(0, low // least)
        quotient, rest = [(TRUE, start)], a.pairs() + b.pairs(-start)
        for place in reversed(range((max(0, high) // least - start).bit_length())):
            digit = self.at_least(rest + b.pairs(-(1 << place)), 0)
            quotient.append((digit, 1 << place))
            rest += self.guarded(digit, b, -(1 << place))
        return quotient, self._product(sign, total(rest))
