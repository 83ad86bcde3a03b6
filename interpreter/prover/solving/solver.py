"""Finds an assignment that makes some literals true, or proves that there is none."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Iterable
from itertools import islice

from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving import counting
from ruleboard.interpreter.prover.solving.sampling import Lanes, Model, Samples
from ruleboard.interpreter.prover.solving.smt import Z3, SumStyle, script
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE, OneOf, Terms

Refiner = Callable[[Model, int], list[int]]
"""Stands for a claim about all moves. Given a candidate and the number of the round, it gives
nothing if the claim holds there; otherwise instances of the claim that the candidate breaks."""

_ATTEMPTS: tuple[tuple[SumStyle, str, int], ...] = (
    ("cardinality", "sat", 100_000),
    ("free", "sat", 1_000_000),
    ("cardinality", "smt", 1_000_000),
    ("integers", "smt", 1_000_000),
    ("cardinality", "smt", 8_000_000),
    ("cardinality", "sat", 8_000_000),
)
"""Each encoding to try, with Z3's tactic and the effort allowed."""
_EFFORT_A_CHARACTER = 3
_MOST_ROUNDS = 200
_TIDY_LANES, _TIDY_PICKS = 512, 40


class Solver:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.samples = Samples(terms)
        self._z3 = Z3(terms.budget)
        self._refuted: list[frozenset[int]] = []
        self._solved: dict[frozenset[int], Model] = {}

    def refresh(self) -> None:
        self.samples.refresh()
        self._solved.clear()

    def possible(
        self,
        literals: Iterable[int],
        refiner: Refiner | None = None,
        name: Hashable = None,
        hard: bool = True,
    ) -> bool:
        """Unless `hard`, it tries only the samples, and so False proves nothing."""
        wanted = _needed(literals)
        if refiner is None and self.samples.satisfying(wanted):
            return True
        return self.find(wanted, refiner, name, hard=hard) is not None

    def find(
        self,
        literals: Iterable[int],
        refiner: Refiner | None = None,
        name: Hashable = None,
        tidy: bool = False,
        hard: bool = True,
    ) -> Model | None:
        """`name` says which earlier answer to try first; `tidy` asks for no spare piece."""
        given = _needed(literals)
        wanted, usual, lanes = given, self.samples.lane(name), 0
        model: Model | None = None
        # Counterexample-guided refinement: each refused candidate adds what it broke to `wanted`.
        for round_ in range(_MOST_ROUNDS):
            # Tidying may have cleared a piece that the claim needs, and then it is tried again.
            if model is None or not all(map(model.holds, wanted)):
                lanes = self.samples.satisfying(wanted)
                if not lanes and not hard:
                    return None
                model = self.samples.model(lanes & usual or lanes) if lanes else self._solve(wanted)
                if model is None:
                    return None
            candidate = self._tidied(model, wanted) if tidy else model
            if not (instances := refiner(candidate, round_) if refiner else []):
                if name is not None and not lanes & usual:
                    self.samples.remember(candidate, name)
                return candidate
            if all(map(candidate.holds, instances)):
                raise Undecided("the prover and the engine disagree about a position")
            wanted = _needed([*wanted, *instances])
        if tidy:  # An untidy witness is better than none.
            return self.find(given, refiner, name, hard=hard)
        raise Undecided("the prover found too many moves to rule out one by one")

    def _solve(self, wanted: list[int]) -> Model | None:
        key = frozenset(wanted)
        if FALSE in key or any(refuted <= key for refuted in self._refuted):
            return None
        if key not in self._solved:
            model = self.samples.near(wanted) or self._ask(wanted)
            if model is None:
                self._refuted.append(key)
                return None
            self._solved[key] = model
            self.samples.remember(model)
        return self._solved[key]

    def _ask(self, wanted: list[int]) -> Model | None:
        terms = self.terms
        counts = counting.long_sums(terms, terms.cone(wanted))
        for encoding, tactic, effort in _ATTEMPTS if counts else _ATTEMPTS[-1:]:
            text = script(terms, wanted, encoding)
            answer = self._z3.solve(text, tactic, effort + _EFFORT_A_CHARACTER * len(text))
            if answer == "none":
                return None
            if answer != "unknown" and encoding != "free":
                return Model(terms, answer)
        raise Undecided("the proof is too hard for the effort allowed")

    def _tidied(self, model: Model, wanted: list[int]) -> Model:
        """Clears unknowns until no more can go, trying many selections at once."""
        terms, chance = self.terms, random.Random(0)
        used = set(terms.cone(wanted))
        true = [term for term in model.given if term in used]
        while True:
            lanes = _Thinned(terms, true, chance)
            good = lanes.all(wanted) & ~1
            left = {term: lanes.of(term) for term in true}
            picks = [1 << n for n in range(_TIDY_LANES) if good >> n & 1]
            kept = ([t for t in true if left[t] & pick] for pick in reversed(picks))
            thinner = islice((some for some in kept if len(some) < len(true)), _TIDY_PICKS)
            if (best := min(thinner, key=len, default=None)) is None:
                return Model(terms, true)
            true = best


class _Thinned(Lanes):
    """An assignment with some of its true unknowns cleared: one in each early lane, then a run of
    them, then a half, and all in the last."""

    def __init__(self, terms: Terms, true: list[int], chance: random.Random) -> None:
        quarter = _TIDY_LANES // 4
        given = {}
        for n, term in enumerate(chance.sample(true, len(true))):
            alone = 1 << 1 + n % (2 * quarter - 1)
            run = ((1 << quarter) - 1 >> n * quarter // len(true)) << n * quarter // len(true)
            cleared = alone | chance.getrandbits(quarter) << 2 * quarter | run << 3 * quarter
            given[term] = (1 << _TIDY_LANES) - 1 ^ cleared
        super().__init__(terms, _TIDY_LANES, given)

    def _unknown(self, term: int, group: OneOf) -> int:
        return self.given.get(term, 0) & self.of(group.parent)


def _needed(literals: Iterable[int]) -> list[int]:
    kept: dict[int, None] = {}
    for literal in literals:
        if literal == FALSE or -literal in kept:
            return [FALSE]
        if literal != TRUE:
            kept[literal] = None
    return list(kept)
