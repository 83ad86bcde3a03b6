"""Boolean terms, shared and folded as they are built.

A *literal* is the number of a term, negated by its sign. A term is an unknown, a conjunction or a
weighted sum that reaches a bound, and its operands always have lower numbers than itself.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from attrs import frozen

from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.results import Undecided

TRUE, FALSE = 1, -1
MOST_TERMS = 700_000

Role = Literal["top", "buried", "detail", "choice", "value", "mover", "digit"]


@frozen(eq=False)
class OneOf:
    """Unknowns of which at most one is true, and none unless `parent` is. With every unknown
    false, a position is the empty board. `role` and `rank` only guide sampling."""

    unknowns: range
    role: Role
    rank: int
    parent: int


class Sum(NamedTuple):
    """True when the weights of its true literals, all positive, add up to `bound` or more."""

    literals: tuple[int, ...]
    weights: tuple[int, ...]
    bound: int


Term = OneOf | Sum | tuple[int, ...]


class Terms:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.nodes: list[Term] = [(), ()]
        self.caps: list[tuple[dict[int, int], int]] = []
        """Weights of unknowns, with the most that they may add up to in any position."""
        self.homes: dict[int, tuple[int, ...]] = {}
        """The points for which a term has been counted, by which sums are lined up."""
        self._numbers: dict[Sum | tuple[int, ...], int] = {}

    def group(self, size: int, role: Role, rank: int = 0, parent: int = TRUE) -> range:
        self._check()
        unknowns = range(len(self.nodes), len(self.nodes) + size)
        self.nodes.extend([OneOf(unknowns, role, rank, parent)] * size)
        return unknowns

    def _check(self) -> None:
        self.budget.check()
        if len(self.nodes) > MOST_TERMS:
            raise Undecided("the rules are too large for the prover")

    def _share(self, node: Sum | tuple[int, ...]) -> int:
        number = self._numbers.get(node)
        if number is None:
            number = len(self.nodes)
            if not number & 255 or len(node) == 3:
                self._check()
            self.nodes.append(node)
            self._numbers[node] = number
        return number

    def both(self, a: int, b: int) -> int:
        if a in (TRUE, b):
            return b
        if b == TRUE:
            return a
        if a in (FALSE, -b) or b == FALSE:
            return FALSE
        node = (a, b) if a < b else (b, a)
        if (number := self._numbers.get(node)) is not None:
            return number
        if a > 0 and b > 0 and self.nodes[a] is self.nodes[b]:
            return FALSE  # Two unknowns of one `OneOf`.
        return self._share(node)

    def either(self, a: int, b: int) -> int:
        return -self.both(-a, -b)

    def all(self, literals: Iterable[int]) -> int:
        """The conjunction. It stops reading `literals` at the first that is plainly false."""
        kept: set[int] = set()
        for literal in literals:
            if literal == FALSE or -literal in kept:
                return FALSE
            kept.add(literal)
        kept.discard(TRUE)
        if len(kept) > 2:
            return self._share(tuple(sorted(kept)))
        return self.both(*kept) if len(kept) == 2 else kept.pop() if kept else TRUE

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(-literal for literal in literals)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        if then == otherwise or condition == TRUE:
            return then
        if then == TRUE:
            return self.either(condition, otherwise)
        if otherwise == TRUE:
            return self.either(-condition, then)
        return self.either(self.both(condition, then), self.both(-condition, otherwise))

    def same(self, a: int, b: int) -> int:
        a, b = sorted((a, b), key=abs)
        return TRUE if a == b else self.choose(a, b, -b)

    def at_least(self, weighted: Iterable[tuple[int, int]], bound: int) -> int:
        """Whether the weights of the true literals, which may be negative, reach `bound`."""
        signed, constant = merged(weighted)
        bound -= constant + sum(weight for weight in signed.values() if weight < 0)
        total = sum(map(abs, signed.values()))
        if not 0 < bound <= total:
            return TRUE if bound <= 0 else FALSE
        pairs = [(term if w > 0 else -term, abs(w)) for term, w in sorted(signed.items())]
        # A sum and its denial share one term: the one with the lower bound.
        sign = 1
        if 2 * bound > total + 1 or (2 * bound == total + 1 and pairs[0][0] < 0):
            pairs, bound, sign = [(-literal, w) for literal, w in pairs], total - bound + 1, -1
        literals = tuple(literal for literal, _ in pairs)
        weights = [min(weight, bound) for _, weight in pairs]
        if min(weights) == bound:
            return sign * self.any(literals)
        unit = math.gcd(*weights)
        return sign * self._share(
            Sum(literals, tuple(w // unit for w in weights), -(-bound // unit))
        )

    def cone(self, roots: Iterable[int], known: Mapping[int, object] | None = None) -> list[int]:
        """The terms that `roots` rest on, operands first, not going into those in `known`."""
        nodes, known = self.nodes, known or {}
        found: set[int] = set()
        stack = list(roots)
        while stack:
            term = abs(stack.pop())
            if term in found or term in known:
                continue
            found.add(term)
            node = nodes[term]
            if isinstance(node, OneOf):
                stack.append(node.parent)
            else:
                stack.extend(node.literals if isinstance(node, Sum) else node)
        return sorted(found)

    def excesses(self, cone: list[int]) -> list[Sum]:
        """The sums of unknowns in `cone` that no position reaches."""
        found = []
        for weights, most in self.caps:
            unknowns = tuple(filter(weights.__contains__, cone))
            if sum(shares := tuple(map(weights.__getitem__, unknowns))) > most:
                found.append(Sum(unknowns, shares, most + 1))
        return found


def merged(weighted: Iterable[tuple[int, int]]) -> tuple[dict[int, int], int]:
    """A weighted sum of literals, as non-zero weights of terms and a constant."""
    weights: dict[int, int] = {}
    constant = 0
    for literal, weight in weighted:
        if literal < 0:
            constant += weight
            literal, weight = -literal, -weight
        weights[literal] = weights.get(literal, 0) + weight
    constant += weights.pop(TRUE, 0)
    return {term: weight for term, weight in weights.items() if weight}, constant
