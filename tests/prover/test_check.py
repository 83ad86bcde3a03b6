"""Whole games, limits and cancellation."""

import os
import signal
import threading

import pytest
from proving import core_of, verdict

from ruleboard.interpreter import load
from ruleboard.interpreter.prover import ProofCancelled, Prover
from ruleboard.interpreter.prover.solving import smt

SMALL = """game Small
use actions: step, jump
option fast: no | yes
board:
    grid 4 x 4
    lines orthogonal
players white, black
piece disk
"""
# Thirteen pigeons and twelve holes: quick to say, and far too slow to refute.
PIGEONS = """game Pigeons
use actions: pass
board: grid 12 x 13
players one, two
piece disk
"""
CROWDED = [
    "always every p in first_column: some row(p) & occupied",
    "always every p in occupied: no column(p) & occupied - p",
]


def findings(rules, head=SMALL):
    report = Prover(120).check(core_of(rules, head))
    assert not report.unproved
    return [(f.kind, f.rule.name, *(rule.name for rule in f.rules)) for f in report.findings]


@pytest.mark.parametrize("name", ["alquerques", "get_a_jump_on", "tic_tac_toe", "reversi"])
def test_bundled_games_are_proved_clean(name):
    report = Prover(120).check(load(name).core)
    assert (report.findings, report.unproved) == ((), ())


def test_each_fault_is_told_once():
    rules = ["may step", "may step when from in mine", "may jump", "never jump when to in empty"]
    assert findings(rules) == [("not-new", "r2", "r1"), ("negates", "r4", "r3")]
    assert findings(["may step", "may step"]) == [("not-new", "r2", "r1")]


def test_an_effect_of_a_move_that_nothing_permits_is_dormant():
    assert findings(["may step", "after jump: remove(over)"]) == [("dormant", "r2")]


def test_a_marked_overlap_is_excused():
    rules = ["may step", "win when no theirs", "draw when turns >= 9"]
    assert findings(rules) == [("outcomes", "r3", "r2")]
    assert findings(rules, SMALL + "overlap r2, r3\n") == []


def test_rules_that_an_option_switches_off_are_set_apart():
    report = Prover().check(core_of(["may step", "may jump when fast is yes"], SMALL))
    assert ([rule.name for rule in report.switched_off], report.findings) == (["r2"], ())


def test_an_open_board_is_declined():
    [entry] = Prover().check(load("lava").core).unproved
    assert entry.rule is None
    assert "without edges" in entry.reason


def test_out_of_time_is_never_a_guess():
    assert verdict(Prover(seconds=0), ["may place when count(red) > 16"])[0] == "undecided"


@pytest.mark.parametrize("error", [ProofCancelled, KeyboardInterrupt])
def test_a_proof_can_be_stopped_and_the_prover_goes_on(monkeypatch, error):
    prover, solve = Prover(600), smt.Z3.solve
    stop = prover.cancel if error is ProofCancelled else lambda: os.kill(os.getpid(), signal.SIGINT)

    def endless(self, text, tactic, effort):
        threading.Timer(0.1, stop).start()
        return solve(self, text, tactic, 2**31)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(smt.Z3, "solve", endless)
        prover.review(core_of(CROWDED, PIGEONS))
    signal.signal(signal.SIGINT, usual)
    assert verdict(prover, ["may place when count(red) > 16"]) == ("impossible", [])
