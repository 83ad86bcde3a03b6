"""Verdicts on the Lemma board. The expected ones follow from the definitions (model-labelled)."""

import pytest
from proving import core_of, verdict

from ruleboard.interpreter.prover import Prover

RED, GREEN = "may place when piece is red", "may place when piece is green"
CORNERS = "may place when piece is red and to in corners"
APART = "always no red & neighbours(red)"
CAPTURE = ["may place", "may jump", "after jump: remove(over)"]
DIG = ["may place", "after place: remove(e5); remove(e5)"]
GOLD = ["may place", "must place when to in gold"]
FIVE = ["may place", "win when count(red) >= 5"]

CASES = [
    (["may place when count(red) > 16"], "impossible", []),
    (["may place when count(red | green) > 32"], "impossible", []),
    (["may place when count(neighbours(to) & occupied) > 8"], "impossible", []),
    (["may place", "place only when to in occupied"], "impossible", []),
    (["may place", "after place when to in empty: remove(centre)"], "impossible", []),
    ([CORNERS, GREEN, "place only when to in gold"], "negates", [1]),
    ([GREEN, CORNERS, "always no red & edge"], "negates", [2]),
    ([GREEN, CORNERS, "after place: remove(to & edge)", "always no red & edge"], "sound", []),
    (
        [
            RED,
            "never place when to in edge",
            "never place when piece is yellow",
            "never place when piece is green and to in gold",
            f"{GREEN} and to in edge | gold",
        ],
        "forbidden",
        [2, 4],
    ),
    ([RED, APART, f"{GREEN} and count(red & gold) >= 13"], "forbidden", [2]),
    ([RED, APART, f"{GREEN} and count(red & gold) >= 12"], "sound", []),
    ([GREEN, "always count(red) <= 12", f"{RED} and count(red) >= 12"], "forbidden", [2]),
    ([RED, "must place when piece is green"], "sound", []),
    (
        [
            GREEN,
            "always count(red) < 3",
            "always count(green | yellow) < 6",
            "always count(occupied) > 8",
        ],
        "invariants",
        [2, 3],
    ),
    ([*GOLD, "must place when to in edge"], "duties", [2]),
    (["may place", "must place when piece is red", "must place when to in gold"], "sound", []),
    ([*CAPTURE, "after jump when over is red: turn_over(over)"], "effects", [3]),
    ([*CAPTURE, "after jump: move(over, from)"], "effects", [3]),
    ([*CAPTURE, "after jump: turn_over(to)"], "sound", []),
    ([*DIG, "after place: remove(e5); turn_over(e5)"], "effects", [2]),
    ([*DIG, "after place: remove(e5); remove(e5); turn_over(e5)"], "sound", []),
    (["may place", "after place: move_stack(e5, e6)", "after place: move(e5, e6)"], "sound", []),
    (["may place", "before place: remove(e5)", "after place: turn_over(e5)"], "effects", [2]),
    (
        [
            GREEN,
            "may lift when count(pieces(board)) == 1",
            "after lift: then must place",
            "place only when some red",
        ],
        "sound",
        [2, 3],
    ),
    ([*CAPTURE, "after jump when over is red: remove(over)"], "not-new", [3]),
    (["may place", *["after place: turn_over(to)"] * 2], "not-new", [2]),
    (["may place", *["after place: then may place"] * 2], "not-new", [2]),
    ([*FIVE, "lose when count(occupied) >= 10"], "outcomes", [2]),
    ([*FIVE, "after place when to is centre: lose"], "outcomes", [2]),
    ([*FIVE, "lose when count(red) < was(count(red))"], "outcomes", [2]),
    ([*FIVE, "lose when count(occupied) < 5"], "sound", []),
    ([*FIVE, "win when count(red) >= 6"], "not-new", [2]),
    ([*FIVE, "always count(red) <= 4"], "sound", [2]),
    (
        ["may place", "never place when to in edge", "never place when to in corners"],
        "not-new",
        [2],
    ),
    ([RED, "never place when piece is green and to in gold"], "sound", []),
    ([*GOLD, "must place when to not in board - gold"], "not-new", [2]),
    (
        ["may place", "may sneak(piece in pool, to in corners & empty): put(piece, to)"],
        "not-new",
        [1],
    ),
    (["may place", "may slide", "may step"], "not-new", [2]),
    (["may place", "may step", "may slide"], "sound", []),
    (
        [
            f"{RED} and to in {{a5, i5}}",
            GREEN,
            "never place when to is a5",
            "never place when to is i5",
        ],
        "sound",
        [1],
    ),
    (["may flip", "may lift", "must lift"], "sound", [1]),
    ([GREEN, "win when no red and can place", "place only when some red"], "sound", [2]),
]

WISHES = [
    "never place when piece is last place.piece",
    "place only when to in neighbours(last place.to)",
    "never any when action is my last.action",
    "never any when from is last.to",
    "never place when to in ever(occupied)",
    "always no in_line(red, 3)",
    "after place: remove(in_line(piece, 3))",
    "after place: turn_over(flanked(to))",
    "after place when to in in_line(piece, 3): then place",
    "stack only when height(to) <= height(from)",
    "may march(from in occupied, to in at_distance(from, height(from)) & empty): "
    "move_stack(from, to)",
    "always count(pieces(board) & red) == count(red)",
    "after place: put(piece, mirror(to) & empty)",
    "may spin: move(occupied, by: rotate)",
    "may clear(at in occupied): remove(reach(at, occupied))",
    "after lift: then may lift",
    "stack only when from in mine",
]


@pytest.fixture(scope="module")
def prover():
    return Prover(seconds=120)


@pytest.mark.parametrize(("rules", "kind", "quoted"), CASES, ids=[case[0][-1] for case in CASES])
def test_verdict(prover, rules, kind, quoted):
    assert verdict(prover, rules) == (kind, quoted)


@pytest.mark.parametrize("rule", WISHES)
def test_what_players_want_to_say_is_sound(prover, rule):
    assert verdict(prover, ["may place", "may stack", "may lift", rule]) == ("sound", [])


def test_a_duty_witness_has_the_move_overruled(prover):
    witness = prover.review(core_of([*GOLD, "must place when to in edge"])).finding.witness
    assert witness.move.choices["to"] not in {move.choices["to"] for move in witness.state.moves}
    # The gold block's four corners are on the edge, so they are all that must be full.
    assert set(witness.state.board) == {"c3", "c7", "g3", "g7"}


@pytest.mark.parametrize("seed", range(4))
def test_a_witness_is_tidy_whichever_sample_it_starts_from(seed):
    prover, core = Prover(seconds=120), core_of([*GOLD, "must place when to in edge"])
    _, solver = prover._session.open(core)
    solver.samples._random.seed(seed)
    assert set(prover.review(core).finding.witness.state.board) == {"c3", "c7", "g3", "g7"}


def test_an_effects_witness_names_the_disputed_piece(prover):
    rules = [*CAPTURE, "after jump when over is red: turn_over(over)"]
    witness = prover.review(core_of(rules)).finding.witness
    [point] = witness.points
    assert len(witness.state.board) == 2
    assert witness.state.board[point][-1].kind == "red"
    assert witness.move in witness.state.moves


def test_a_loop_is_declined_with_its_line(prover):
    rules = ["may place", "after place: while count(red) > 3: remove(first p in red)"]
    review = prover.review(core_of(rules))
    assert review.finding is None
    assert {(entry.span.line, "'while'" in entry.reason) for entry in review.unproved} == {
        (3, True)
    }


def conditions(*texts):
    core = core_of([f"may {text}" for text in texts])
    return core, *(rule.clauses[0].condition for rule in core.rules)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("place when to in neighbours(red)", "step when some neighbours(from) & green", True),
        ("place when to in neighbours(piece)", "lift when at in neighbours(yellow)", True),
        ("place when count(red) > count(green)", "place when count(red) < count(yellow)", True),
        ("place when count(red) > 3", "place when count(red) > 4", False),
        ("place when to in edge", "place when to in corners", False),
    ],
)
def test_same_condition(prover, first, second, same):
    assert prover.same_condition(*conditions(first, second)) == same


@pytest.mark.parametrize(
    ("text", "met", "kinds"),
    [
        ("jump when over is red", False, True),
        ("place when piece is red", False, True),
        ("jump when distance(from, to) <= 2", True, False),
        ("place when piece is last place.piece", False, False),
        ("step when from in mine", False, False),
    ],
)
def test_conditions_that_are_free(prover, text, met, kinds):
    core, condition = conditions(text)
    assert prover.every_move_meets(core, core.rules[0].clauses[0].action, condition) == met
    assert prover.tests_only_kinds(core, condition) == kinds
