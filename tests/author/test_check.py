"""`ruleboard check` finds faults that were planted, and none in the bundled games."""

import time

import pytest
from playing import DISTINCT

from ruleboard.dsl.rulebook import read_rulebook
from ruleboard.interpreter import RuleError, load
from ruleboard.interpreter.check import random_play
from ruleboard.interpreter.check.faults import Survey, Version
from ruleboard.interpreter.check.proofs import Proofs

BOARD = """\
game Small
board: grid 2 x 2
players white, black
piece disk
rule placing: may place(to in empty): put(disk, to)
"""
SOUND = f"{BOARD}rule full: draw when stuck\n"


def only(report):
    [found] = report["diagnostics"]
    return found


def test_a_sound_game_is_clean_and_wholly_proved(check):
    assert check(SOUND) == {"diagnostics": [], "unproved": [], "games": 100}


@pytest.mark.parametrize(
    ("rules", "code", "involved"),
    [
        ("rule odd: win when count(disk) > 4", "impossible", {"odd"}),
        ("rule odd: win when 1 > 2", "impossible", {"odd"}),
        ("rule odd: may place when to is a1", "not-new", {"odd", "placing"}),
        (
            "rule low: must place when to is a1\nrule high: must place when to is b2",
            "duties",
            {"low", "high"},
        ),
        (
            "rule up: win when count(disk) >= 3\nrule down: lose when count(disk) == 3",
            "outcomes",
            {"up", "down"},
        ),
    ],
)
def test_the_prover_names_the_kind_and_the_rules(check, rules, code, involved):
    found = only(check(SOUND + rules))
    assert (found["code"], set(found["rules"])) == (code, involved)


CLASH = "rule low: must place when to is a1\nrule high: must place when to is b2\n"


def test_a_witness_is_drawn_and_shows_the_clash(cli, check):
    witness = only(check(SOUND + CLASH))["witness"]
    assert not {"a1", "b2"} & set(witness["board"])
    assert [str(m) for m in load("g.game", position=witness["position"]).start().moves] == [
        "place a1"
    ]
    out = cli("check", "g.game").out
    for words in ("g.game:7: rule low:", "\n2  ·", "plays place b2", "add 'overlap low, high'"):
        assert words in out


def test_a_marked_overlap_is_no_fault(check):
    assert check(f"{SOUND}{CLASH}overlap low, high")["diagnostics"] == []


def test_a_rule_that_one_option_value_idles_is_no_fault(check):
    text = f"{SOUND}option short: no | yes\nrule quick: win when short and count(mine) == 2"
    assert check(text)["diagnostics"] == []
    assert check(text, "--set=short=no")["diagnostics"] == []


def test_a_rule_that_needs_two_options_is_no_fault(check):
    report = check(
        f"{SOUND}option a: no | yes\noption b: no | yes\n"
        "def both = a and b\nrule quick: win when both and count(mine) == 2"
    )
    assert (report["diagnostics"], report["unproved"]) == ([], [])


def test_a_finding_that_rests_on_untried_values_of_an_option_is_not_proved(check):
    report = check(f"{SOUND}option size: 1..50 = 1\nrule quick: win when size == 7 and some mine")
    assert report["diagnostics"] == []
    assert ["quick"] in [doubt["rules"] for doubt in report["unproved"]]


def test_a_stuck_player_comes_with_the_shortest_record(check):
    found = only(check(BOARD + "rule gap: never place when to in neighbours(a1 & disk)\n"))
    assert found["code"] == "stuck"
    assert sorted(found["moves"]) == ["place a1", "place b2"]


def test_a_range_error_under_one_option_value_replays(check):
    text = f"{SOUND}option most: 4 | 2\nvar laid: 0..most\nrule tally: after place: laid += 1"
    found = only(check(text))
    assert (found["code"], found["rules"], found["options"]) == ("range", ["tally"], {"most": 2})
    first, second, third = found["moves"]
    with pytest.raises(RuleError):
        load("g.game", {"most": 2}).start().play(first).play(second).play(third)


SHUFFLE = """\
game Shuffle
board: grid 2 x 1
players white, black
piece disk
setup: put(disk, a1)
use actions: step
may step
"""


def test_payoffs_that_miss_their_total_are_a_fault(check):
    paid = f"{SOUND}after place: chips[mover] += 1\npayoff chips: 0..4 with total "
    assert check(f"{paid}4\n")["diagnostics"] == []
    found = only(check(f"{paid}3\n"))
    assert found["message"] == "the payoffs add up to 4, but the game says 3"
    assert (found["code"], found["line"], len(found["moves"])) == ("total", 8, 4)


def test_a_game_that_does_not_end_comes_with_its_loop(check):
    found = only(check(SHUFFLE))
    assert (found["code"], found["moves"]) == ("unending", ["step a1 b1", "step b1 a1"])


def test_a_long_game_with_its_own_limit_is_not_called_endless(check):
    report = check(f"{SHUFFLE}draw when turns >= {random_play.LONGEST + 1}")
    assert report["diagnostics"] == []
    assert "limit on turns" in report["unproved"][-1]["reason"]


def test_errors_in_examples_and_under_options_are_found_by_reading(check):
    report = check(
        f"{SOUND}option wide: 2 | 3\nsetup: put(white disk, point(wide, 1))\n"
        'example "typo":\n    expect no dsik\nexample "wrong":\n    moves 9\n',
        "--seconds=0",
    )
    found = [(d["line"], d["options"]) for d in report["diagnostics"]]
    assert found == [(10, {}), (12, {}), (8, {"wide": 3})]


def test_a_file_that_does_not_load_gets_every_error(check, cli):
    assert len(check(f"{SOUND}may jmup\nnever plcae")["diagnostics"]) == 2
    assert only(check("game X extends nothing_here"))["code"] == "unknown"
    assert cli("check", "alquerques", "--set=jump=huffing").status == 2


def test_running_out_of_time_is_said_and_is_no_fault(cli):
    ran = cli("check", "alquerques", "--seconds=0.001")
    assert ran.status == 0
    assert "time ran out" in ran.out


@pytest.mark.parametrize("name", DISTINCT)
def test_a_quick_proof_finds_no_fault_in_a_bundled_game(name):
    """Their examples and random play have tests of their own."""
    game = load(name)
    survey = Survey(game.rulebook)
    survey.versions.append(Version({}, game))
    faults = Proofs(survey).run(time.monotonic() + 1)
    assert [fault for fault in faults if fault.diagnostic.severity != "note"] == []


def test_a_limit_on_an_action_that_nothing_permits_gets_a_warning():
    text = "game V extends connect_four\nuse actions: place\nrule fair: never place when to is d1"
    survey = Survey(read_rulebook(text))
    list(survey.steps())
    [fault] = survey.faults
    assert fault.diagnostic.message == "rule 'fair' does nothing, since no rule permits 'place'"
