"""`ruleboard check` finds no fault in a correct game, says how grave a clash is, and keeps time."""

import time
from unittest.mock import patch

import pytest

from ruleboard.interpreter import State, load
from ruleboard.interpreter.check import random_play
from ruleboard.interpreter.prover.questions.evidence import Evidence
from ruleboard.interpreter.prover.questions.invariants import Invariants

ROW = """\
game Row
board: grid 4 x 1
players a, b
piece m
rule lay: may place(to in empty): put(m, to)
rule full: draw when stuck
"""
KINGS = """\
game Kings
use actions: step
board: grid 5 x 1
players white, black
piece king, rook
def attacked = some mine & king & next(theirs & rook)
rule walk: may step when from in mine
rule safety: always not attacked
rule long: draw when turns >= 12
overlap long
"""
MATE = f"""{KINGS}setup: put(white rook, c1); put(black king, e1)
rule mate: when stuck and attacked: lose
rule stalemate: when stuck and not attacked: draw
"""
CALM = f"""{KINGS}setup: put(black king, c1); put(white rook, a1)
rule castle: may leap(from in mine & king, to in beyond(from) & empty): move(from, to)
rule calm: never leap when attacked
rule blocked: lose when stuck
"""
THREE = ROW.replace("a, b", "a, b, c")
CLEAR = "rule clear: always no occupied & {a1}\n"
SWEPT = f"{ROW}{CLEAR}after place: remove(a1)\ndraw when turns >= 5\n"
BAIT = "rule bait: never place when a1 in occupied and to is b1\n"

# In each, play brings the last rules into use by a way that is easy to assume away.
CORRECT = {
    "an invariant does not bind the next mover": MATE,
    "nor does it stop a move out of check": CALM,
    "nor the setup": f"{SWEPT}setup: put(a m, a1)\n{BAIT}",
    "nor the end of a turn": f"{SWEPT}after turn when turns == 1: put(m, a1)\n{BAIT}",
    "nor its start": f"{SWEPT}before turn when turns == 1: put(m, a1)\n{BAIT}",
    "nor a declined offer": f"{SWEPT}follow-up rest\n"
    f"after place when to is d1: then may rest\nafter declining rest: put(m, a1)\n{BAIT}",
    "nor the count of turns": f"{ROW}always turns != 1 or c1 in occupied\n"
    "never place when turns == 1 and c1 in empty and to is c1",
    "an ordinary action is handed over": f"{ROW}after place when mover is active: "
    "then place by opponent\nafter place when mover is not active: win",
    "a play block asks out of turn": f"{ROW}follow-up bid(n in 1..2)\n"
    "play:\n    repeat:\n        turn a\n        b: bid\n        turn b\n"
    "never bid when mover is not active and n == 1",
    "chance decides": f"{ROW}follow-up roll(n in 1..2)\nafter place: then roll by none\n"
    "never roll when mover is none and n == 1",
    "an earlier rule has put the mover out": f"{THREE}after place when to is a1: lose\n"
    "after place when mover not in players: remove(mine)",
    "the mover is out at the end of the turn": f"{THREE}after place when to is a1: lose\n"
    "after turn when mover not in players: remove(mine)",
    "a number is given none": f"{ROW}var gap: 0..9\nafter place: gap = distance(to, last.to)\n"
    "never place when gap is none and to is b1",
    "a number is divided by zero": f"{ROW}var share: 0..9\nafter place: share = 4 / count(theirs)\n"
    "never place when share is none and to is b1",
    "none is passed on": f"{ROW}var gap: 0..9\nvar old: 0..9\n"
    "after place: old = gap; gap = distance(to, last.to)\n"
    "never place when old is none and to is b1",
    "a ban keeps a number in its range": f"{ROW}var n: 0..2\nafter place: n += 1\n"
    "always n <= 2 and count(occupied) < 4\nnever place when n == 2",
    "a move is only looked ahead to": f"{ROW}"
    "after turn when not can place(to: a1) by opponent and a1 in empty: win\n"
    "never place when mover is not active and to is a1 and count(occupied) == 2",
}


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(random_play, "GAMES", 3)


def told(report, *severities):
    found = report["diagnostics"]
    return [(d["code"], *d["rules"]) for d in found if d["severity"] in (severities or ["error"])]


@pytest.mark.parametrize("text", CORRECT.values(), ids=CORRECT)
def test_the_proofs_alone_find_no_fault_in_a_correct_game(check, text):
    with patch.object(Evidence, "states", return_value=()):
        report = check(text)
    assert (told(report, "error", "warning"), report["unproved"]) == ([], [])


def test_an_invariant_that_nothing_can_undo_is_relied_on(check):
    assert told(check(ROW + CLEAR + BAIT)) == [("not-new", "bait", "clear")]


def test_play_overrules_a_proof_from_a_false_assumption(check, monkeypatch):
    monkeypatch.setattr(Invariants, "_lasts", lambda *_: True)
    assert told(check(MATE)) == told(check(CALM)) == []
    monkeypatch.setattr(Evidence, "states", lambda *_: ())
    assert told(check(MATE)) == [("dormant", "mate", "safety")]


def test_an_example_overrules_a_proof_that_holds_only_from_the_setup(check):
    rules = f"{SWEPT}{BAIT}"
    example = 'example "from a puzzle":\n    given: put(a m, a1)\n    illegal b1 by bait\n'
    assert ("not-new", "bait", "clear") in told(check(rules))
    assert ("not-new", "bait", "clear") not in told(check(rules + example))


def test_an_overlap_that_the_order_settles_is_a_note_with_its_moves(check):
    text = f"{ROW}rule pair: win when has_line(mine, 2)\nrule tired: draw when turns >= 3"
    [note] = [d for d in check(text)["diagnostics"] if d["code"] == "outcomes"]
    assert (note["severity"], note["rules"]) == ("note", ["tired", "pair"])
    state = load("g.game").start()
    for move in note["moves"]:
        state = state.play(move)
    assert (state.outcome.rule, state.turn) == ("pair", 3)


def test_a_clash_that_play_reaches_is_a_fault_with_its_moves(check):
    duties = "rule low: must place when to is a1 and count(occupied) == 2\n"
    duties += "rule high: must place when to is d1 and count(occupied) == 2"
    [fault] = check(ROW + duties)["diagnostics"]
    assert (fault["severity"], sorted(fault["moves"])) == ("error", ["place b1", "place c1"])


def test_a_clash_that_play_does_not_reach_says_so(check):
    # The players take turns, so neither ever has two pieces while the other has none.
    ahead = "count(mine) == 2 and no theirs"
    duties = f"rule low: must place when to is a1\nrule high: must place when to is d1 and {ahead}"
    [found] = check(ROW + duties)["diagnostics"]
    assert (found["severity"], found["moves"]) == ("warning", None)
    assert "may be unreachable" in found["message"]


def test_a_game_that_is_all_in_its_play_block_is_played(check):
    text = "game Guess\nboard: grid 1 x 1\nplayers a, b\npiece m\n"
    text += "follow-up guess(n in 1..2): if n == 1: b wins\nplay:\n    b: guess\n"
    assert check(f"{text}    a wins\n") == {"diagnostics": [], "unproved": [], "games": 3}
    assert told(check(text)) == [("program",)]


@pytest.mark.parametrize("example", ["", 'example "slow":\n    play a1\n'])
def test_a_move_that_never_ends_does_not_outlast_the_time(check, monkeypatch, example):
    def endless(*_):
        given_up = time.monotonic() + 60
        while time.monotonic() < given_up:
            time.sleep(0.01)
        pytest.fail("the move was never stopped")

    monkeypatch.setattr(State, "play", endless)
    report = check(ROW + example, "--seconds=0.3")
    assert (report["diagnostics"], report["games"]) == ([], 0)
    assert any("time ran out" in doubt["reason"] for doubt in report["unproved"])


def test_an_error_in_the_text_is_found_however_short_the_time(check):
    assert told(check(f"{ROW}may jmup", "--seconds=0.0001")) == [("unknown",)]


@pytest.mark.parametrize(
    ("reach", "turns"),
    [
        ("next(from, orthogonal, 2)", True),
        ("next(from, steps: 3)", True),
        ("shift(mine, {north, east}, 2)", True),
        ("next(from, orthogonal)", False),
        ("next(mine, north, 2)", False),
        ("next(from, forward & orthogonal, 2)", False),
        ("{next(from, d, 2) for d in orthogonal}", False),
        ("next(next(from, orthogonal), orthogonal)", False),
        ("beyond(from)", False),
        ("next(from, forward, 2)", True),
    ],
)
def test_steps_that_may_turn_get_a_warning(check, reach, turns):
    text = "game Leap\nboard:\n    grid 5 x 5\n    lines orthogonal, diagonal\n"
    text += "players a, b\npiece m\nsetup: put(a m, c3)\n"
    text += f"may leap(from in mine, to in {reach}): move(from, to)\nlose when stuck\n"
    found = check(text, "--seconds=0")["diagnostics"]
    assert [(d["severity"], d["code"], d["line"]) for d in found] == [
        ("warning", "turning", 8)
    ] * turns
