"""Evaluates terms under thousands of assignments at once, one to each bit of an integer.

Most questions ask whether something exists, and a random or remembered position often shows that
it does. Sampling never shows that something does not exist.
"""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ruleboard.interpreter.prover.solving.terms import TRUE, OneOf, Sum, Terms

_BAND = 192
_DENSITIES = (1, 2, 4, 8, 14, 22, 32, 44, 56, 62, 64, 40)
"""For each band of lanes, how many 64ths of the points are occupied."""
_FRESH = _BAND * len(_DENSITIES)
_KEPT, _COPIES = 96, 16
"""How many found assignments are remembered, and the lanes each gets, with other moves."""
_CLIMBS = 5


class Lanes:
    """The value of each term in each lane. An unknown is false where `given` does not set it."""

    def __init__(self, terms: Terms, width: int, given: Mapping[int, int]) -> None:
        self.terms, self.full = terms, (1 << width) - 1
        self.given = given
        self._known = {TRUE: self.full}
        self._unknowns: list[int] = []

    def _unknown(self, term: int, group: OneOf) -> int:
        return self.given.get(term, 0)

    def of(self, literal: int) -> int:
        if abs(literal) not in self._known:
            self._work_out(literal)
        return self._known[literal] if literal > 0 else self.full ^ self._known[-literal]

    def all(self, literals: Iterable[int], lanes: int = -1) -> int:
        lanes &= self.full
        for literal in literals:
            if not (lanes := lanes & self.of(literal)):
                break
        return lanes

    def true_in(self, lane: int) -> list[int]:
        return [term for term in self._unknowns if self._known[term] & lane]

    def within_caps(self) -> int:
        lanes = self.full
        for weights, most in self.terms.caps:
            lanes &= ~self._reaching(((self.of(term), w) for term, w in weights.items()), most + 1)
        return lanes

    def _work_out(self, root: int) -> None:
        known, nodes, full = self._known, self.terms.nodes, self.full
        self.terms.budget.check()
        for term in self.terms.cone([root], known):
            node = nodes[term]
            if isinstance(node, OneOf):
                known[term] = self._unknown(term, node)
                self._unknowns.append(term)
            elif isinstance(node, Sum):
                self.terms.budget.check()
                parts = (known[n] if n > 0 else full ^ known[-n] for n in node.literals)
                known[term] = self._reaching(zip(parts, node.weights, strict=True), node.bound)
            else:
                lanes, barred = full, 0
                for literal in node:
                    if literal > 0:
                        lanes &= known[literal]
                    else:
                        barred |= known[-literal]
                known[term] = lanes ^ (lanes & barred) if barred else lanes

    def _reaching(self, parts: Iterable[tuple[int, int]], bound: int) -> int:
        """Adds in binary, starting so far below a power of two that reaching `bound` overflows."""
        width = bound.bit_length()
        start = (1 << width) - bound
        digits = [self.full * (start >> place & 1) for place in range(width)]
        reached = 0
        for lanes, weight in parts:
            for first in range(weight.bit_length() if lanes else 0):
                carry = lanes * (weight >> first & 1)
                for place in range(first, width):
                    if not carry:
                        break
                    digits[place], carry = digits[place] ^ carry, digits[place] & carry
                reached |= carry
        return reached


class Model(Lanes):
    """One assignment: the unknowns that are true."""

    def __init__(self, terms: Terms, true: Iterable[int]) -> None:
        super().__init__(terms, 1, dict.fromkeys(true, 1))

    def holds(self, literal: int) -> bool:
        return bool(self.of(literal))

    def chosen(self, cases: Mapping[int, int]) -> list[Any]:
        return [case for case, literal in cases.items() if self.of(literal)]


class Samples(Lanes):
    """Random assignments, sparse boards first, and then those that were found the hard way."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms, _FRESH + _KEPT * _COPIES, {})
        self._random = random.Random(0)
        self._drawn: dict[int, int] = {}
        self._kept: dict[Hashable, Mapping[int, int]] = {}
        self._homes: dict[Hashable, int] = {}
        self._exact = sum(1 << _FRESH + n * _COPIES for n in range(_KEPT))
        self._allowed = (0, self.full)
        self._stale = False
        self._masks: list[int] = []

    def remember(self, model: Model, name: Hashable = None) -> None:
        """A named assignment replaces the last of that name."""
        name = name or object()
        self._kept.pop(name, None)
        self._kept[name] = model.given
        if len(self._kept) > _KEPT:
            del self._kept[next(iter(self._kept))]
        self._stale = True

    def lane(self, name: Hashable) -> int:
        return self._homes.get(name, 0)

    def refresh(self, most: int = 40_000) -> None:
        """Takes in what has been remembered, and forgets values once they take much memory."""
        if self._stale or len(self._known) > most:
            given: dict[int, int] = {}
            self._homes = {name: 1 << _FRESH + n * _COPIES for n, name in enumerate(self._kept)}
            for name, true in self._kept.items():
                lanes = ((1 << _COPIES) - 1) * self._homes[name]
                for term in true:
                    given[term] = given.get(term, 0) | lanes
            self.given, self._known, self._unknowns = given, {TRUE: self.full}, []
            self._allowed, self._stale = (0, self.full), False

    def satisfying(self, literals: Iterable[int]) -> int:
        if len(self._known) > 150_000:
            self.refresh()
        if self._allowed[0] != len(self.terms.caps):
            self._allowed = len(self.terms.caps), self.within_caps()
        return self.all(literals, self._allowed[1])

    def model(self, lanes: int) -> Model:
        """The assignment in the first of these lanes."""
        return Model(self.terms, self.true_in(lanes & -lanes))

    def _unknown(self, term: int, group: OneOf) -> int:
        if term not in self._drawn:
            shares = self._shared_out(self._active(group), len(group.unknowns))
            self._drawn.update(zip(group.unknowns, shares, strict=True))
        free = self.full ^ self._exact if group.role == "choice" else (1 << _FRESH) - 1
        lanes = self._drawn[term] & free | self.given.get(term, 0) & ~free
        return lanes & self.of(group.parent)

    def _chance(self, sixty_fourths: int, width: int) -> int:
        lanes = 0
        for place in range(6):
            bits = self._random.getrandbits(width)
            lanes = lanes | bits if sixty_fourths >> place & 1 else lanes & bits
        return (1 << width) - 1 if sixty_fourths >= 64 else lanes

    def _active(self, group: OneOf) -> int:
        """The lanes in which one of a group's unknowns is true."""
        size, width = len(group.unknowns), self.full.bit_length()
        if group.role == "top":
            chances = list(_DENSITIES)
        elif group.role == "buried":
            chances = [24 if 2 < band < 6 or band == 11 else 0 for band in range(len(_DENSITIES))]
        elif group.role == "digit":
            chances = [32 * (group.rank <= band * band // 5) for band in range(len(_DENSITIES))]
        else:
            return self._chance(min(63, 64 * size // (size + 1)), width)
        return sum(self._chance(chance, _BAND) << n * _BAND for n, chance in enumerate(chances))

    def _shared_out(self, lanes: int, size: int) -> list[int]:
        if size == 1:
            return [lanes]
        half = size // 2
        first = lanes & self._chance(64 * half // size, self.full.bit_length())
        return self._shared_out(first, half) + self._shared_out(lanes ^ first, size - half)

    def near(self, wanted: list[int]) -> Model | None:
        """Takes a sample that comes close, and tries it with other moves and small changes for as
        long as that brings it closer."""
        lanes: Lanes = self
        allowed, met = self.satisfying(()), list[int]()
        for _ in range(_CLIMBS):
            before = len(met)
            allowed = lanes.all(met, allowed)
            for literal in reversed(wanted):
                if literal not in met and (kept := allowed & lanes.of(literal)):
                    allowed = kept
                    met.append(literal)
            if len(met) == before:
                return None
            true = lanes.true_in(1 << allowed.bit_length() - 1)
            if len(met) == len(wanted):
                return Model(self.terms, true)
            lanes = _Variants(self, set(true))
            allowed = lanes.within_caps()
        return None

    def changes(self, group: OneOf) -> int:
        """The lanes in which a variant draws this group afresh."""
        if not self._masks:
            width = self.full.bit_length()
            self._masks = [self._chance(3, width) for _ in range(200)]
            self._masks += [self._chance(52, width) for _ in range(20)]
        return self._random.choice(
            self._masks[200:] if group.role == "choice" else self._masks[:200]
        )


class _Variants(Lanes):
    def __init__(self, samples: Samples, true: set[int]) -> None:
        super().__init__(samples.terms, samples.full.bit_length(), {})
        self._samples, self._true = samples, true
        self._changed: dict[OneOf, int] = {}

    def _unknown(self, term: int, group: OneOf) -> int:
        if group not in self._changed:
            self._changed[group] = self._samples.changes(group)
        changed = self._changed[group]
        usual = self.full ^ changed if term in self._true else 0
        return (self._samples.of(term) & changed | usual) & self.of(group.parent)
