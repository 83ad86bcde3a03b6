"""Lemmas about counts: true of every position, and hard for a solver to find for itself."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from ruleboard.interpreter.prover.solving.terms import TRUE, OneOf, Sum, Terms

_LONG = 6
_MOST_PAIRS = 300
_MOST_SLACK = 2
_DEPTH = 4


def _denied(node: Sum) -> Sum:
    literals = tuple(-literal for literal in node.literals)
    return Sum(literals, node.weights, sum(node.weights) - node.bound + 1)


def _lined_up(terms: Terms, a: Sum, b: Sum) -> list[tuple[int, int]]:
    """Pairs of literals that speak of one point. Any pairing is sound; a good one is useful."""

    def by_point(node: Sum) -> dict[int, int]:
        found: dict[int, int] = {}
        homed = [(terms.homes.get(abs(literal), ()), literal) for literal in node.literals]
        for points, literal in sorted(homed, key=lambda pair: len(pair[0])):
            for point in points:
                if found.setdefault(point, literal) == literal:
                    break
        return found

    ours, theirs = by_point(a), by_point(b)
    return [(literal, theirs[point]) for point, literal in ours.items() if point in theirs]


def _added(terms: Terms, a: Sum, b: Sum) -> int | None:
    """What two sums imply together, point by point: of two literals at one point, both count 2, one
    counts 1 and neither 0. So a subset counts no more, and one move changes a count by little."""
    pairs = _lined_up(terms, a, b)
    needed = a.bound + b.bound - (sum(a.weights) + sum(b.weights) - len(pairs))
    if len(pairs) < _LONG or needed < -_MOST_SLACK:
        return None
    both = [terms.both(m, n) for m, n in pairs]
    if needed > 0:
        return terms.both(terms.any(both), terms.at_least(((n, 1) for n in both), needed))
    neither = [terms.both(-m, -n) for m, n in pairs]
    return terms.either(terms.any(both), -terms.at_least(((n, 1) for n in neither), 1 - needed))


def long_sums(terms: Terms, cone: list[int]) -> list[tuple[int, Sum]]:
    nodes = terms.nodes
    return [(n, s) for n in cone if isinstance(s := nodes[n], Sum) and len(s.literals) >= _LONG]


def lemmas(terms: Terms, cone: list[int]) -> list[int]:
    sides = [[(TRUE, _denied(excess))] for excess in terms.excesses(cone)]
    sides += [[(n, node), (-n, _denied(node))] for n, node in long_sums(terms, cone)]
    pairs = ((a, b) for n, b in enumerate(sides) for a in sides[:n])
    found = []
    for first, second in islice(pairs, _MOST_PAIRS):
        for (m, a), (n, b) in product(first, second):
            if (implied := _added(terms, a, b)) is not None:
                found.append(terms.any((-m, -n, implied)))
    return found


def inequalities(terms: Terms, cone: list[int]) -> Iterator[Sum]:
    """What the counted terms mean, said in sums, so that linear reasoning can see through them."""
    nodes = terms.nodes
    front = {abs(n) for term in cone if isinstance(node := nodes[term], Sum) for n in node.literals}
    seen: set[int] = set()
    for _ in range(_DEPTH):
        seen |= front
        below: set[int] = set()
        for term in sorted(front):
            node = nodes[term]
            if isinstance(node, (OneOf, Sum)) or len(node) > _LONG:
                continue
            below.update(map(abs, node))
            ones = (1,) * (len(node) + 1)
            yield Sum((term, *(-n for n in node)), ones, 1)
            if all(n < 0 and nodes[-n] is nodes[-node[0]] for n in node):
                yield Sum((-term, *node), ones, len(node))
            else:
                yield from (Sum((-term, n), (1, 1), 1) for n in node)
        front = below - seen
