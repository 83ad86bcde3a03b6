"""The prover takes nothing for granted that play can show to be false."""

from collections import Counter

import attrs
import pytest
from proving import core_of
from soundness import examine

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Clause, Open, Variable
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL
from ruleboard.interpreter import Game
from ruleboard.interpreter.prover import Prover
from ruleboard.interpreter.prover.encoding.known import UNKNOWN
from ruleboard.interpreter.prover.questions.invariants import Invariants

SMALL = """game Small
use actions: place, lift
board: grid 3 x 1
players one, two
piece disk
"""


def test_exhaustive_play_refutes_nothing():
    """`tests/benchmarks/proofs.py` is the long run."""
    total = Counter()
    for seed in range(8):
        counts, wrong = examine(seed)
        assert not wrong
        total += counts
    assert not total["disagreements"]
    assert all(total[name] for name in ("played out", "findings", "moments"))


def test_exhaustive_play_catches_an_invariant_taken_on_trust(monkeypatch):
    monkeypatch.setattr(Invariants, "_lasts", lambda *_: True)
    assert any(examine(seed)[1] for seed in range(50))


def test_the_position_at_hand_overrules_a_proof_from_a_false_assumption(monkeypatch):
    rules = ["may place", "always count(mine) >= count(theirs)"]
    core = core_of([*rules, "may lift when count(mine) < count(theirs)"], SMALL)
    behind = Game(core).start().play("place disk a1")
    monkeypatch.setattr(Invariants, "_lasts", lambda *_: True)
    assert Prover().review(core).finding.kind == "forbidden"
    assert Prover().review(core, behind).finding is None


def test_an_effect_that_only_another_makes_possible_is_new():
    rules = ["may place", "after place when to is a1: remove(to)"]
    core = core_of([*rules, "after place when to in empty: put(disk, c1)"], SMALL)
    assert Prover().review(core).finding is None


@attrs.frozen
class Omen(x.Expr):
    pass


@attrs.frozen
class Upheaval(e.Effect):
    pass


@attrs.frozen
class Wait(Open):
    pass


@attrs.frozen
class Drifting(Variable):
    pass


def with_clause(core, clause):
    *earlier, last = core.rules
    return attrs.evolve(core, rules=(*earlier, attrs.evolve(last, clauses=(clause,))))


@pytest.mark.parametrize(
    "changed",
    [
        lambda core: with_clause(core, Clause(None, Omen(BOOL))),
        lambda core: with_clause(core, Clause(None, YES, (Upheaval(),))),
        lambda core: attrs.evolve(core, setup=(e.Then("at once", x.Mover(core.players), ()),)),
        lambda core: attrs.evolve(core, program=(Wait(), *core.program)),
        lambda core: attrs.evolve(core, variables=(*core.variables, Drifting("tide", BOOL))),
    ],
    ids=["expression", "effect", "mode", "instruction", "variable"],
)
def test_what_is_new_to_the_language_is_declined(changed):
    review = Prover().review(changed(core_of(["may place", "draw when no empty"], SMALL)))
    assert review.finding is None
    assert {entry.reason for entry in review.unproved} == {UNKNOWN}
