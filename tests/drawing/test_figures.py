"""Numbers on points, tracks and shapes, and games that have no board."""

from itertools import combinations
from math import dist
from xml.etree import ElementTree

import pytest

from ruleboard.interpreter import load, loads
from ruleboard.interpreter.drawing import to_svg, to_text

SVG = "{http://www.w3.org/2000/svg}"
PITS = """\
game Pits
board: grid 3 x 1
players south, north
var seeds per point: 0..48 = 4 * point.x
rule take: may take(from in board): seeds[from] -= 1
"""
DICE = """\
game Dice
players one, two
var pot: 0..9 = 7
rule staking: may stake: pot -= 1
"""


def of_class(svg, name):
    return [e for e in ElementTree.fromstring(svg).iter() if e.get("class") == name]


@pytest.mark.parametrize(
    "lines",
    [
        "",
        "look board: style = pits",
        "piece seed\nlook {a1, b1, c1}: symbol = seeds[point]",
        "piece seed\nlook cells: label = seeds[point] if seeds[point] > 0 else none",
        "piece seed\nshow seeds per point: seeds[point]",
    ],
)
def test_a_number_is_drawn_on_its_point(lines):
    state = loads(PITS + lines).start().play("b1")
    assert to_text(state).splitlines()[0].split() == ["1", "4", "(7)", "12"]
    assert [figure.text for figure in of_class(to_svg(state), "figure")] == ["4", "7", "12"]


def test_a_number_shares_its_point_with_a_piece():
    more = "piece man\nsetup: put(south man, a1)\nlook cells: label = seeds[point]"
    state = loads(PITS + more).start()
    assert to_text(state, board_only=True).splitlines()[0].split() == ["1", "s:4", "8", "12"]
    assert "<title>a1: south man, 4</title>" in to_svg(state)


def test_a_number_on_a_point_keeps_a_secret():
    more = """\
piece card unowned with value: 1..3
pile deck seen by nobody
setup: put(card(2), deck)
look {a1}: label = deck.value
"""
    state = loads(PITS + more).start()
    assert [figure.text for figure in of_class(to_svg(state), "figure")] == ["?"]
    assert [figure.text for figure in of_class(to_svg(state, secrets=True), "figure")] == ["2"]


def test_a_track_shows_which_way_it_runs():
    state = load("oware").start()
    assert "houses: a1 > f1 > f2 > a2 > a1" in to_text(state, unicode=False)
    turns = [
        arrow.get("transform").split("rotate")[1] for arrow in of_class(to_svg(state), "arrow")
    ]
    assert turns == ["(0)"] * 5 + ["(-90)"] + ["(180)"] * 5 + ["(90)"]


def test_a_shape_has_one_outline_and_the_rest_are_pictured():
    state = load("pentominoes").start().play("a1 b1 c1 a2 b2")
    laid = [e for e in of_class(to_svg(state), "piece") if e.get("data-piece") == "tile:p"]
    assert sum(piece[1].get("d").count("M") for piece in laid) == 10
    unused = to_text(state, width=60).partition("unused")[2]
    assert {letter: unused.count(letter) for letter in "FILNPTUVWXYZ"} == {
        letter: 5 * (letter != "P") for letter in "FILNPTUVWXYZ"
    }
    assert max(map(len, to_text(state, width=60).splitlines())) <= 60


@pytest.mark.parametrize("board_only", [False, True])
def test_without_a_board_the_figures_are_the_picture(board_only):
    state = loads(DICE).start().play("stake")
    assert to_text(state, board_only=board_only).split() == ["pot", "6"]
    svg = to_svg(state, board_only=board_only)
    assert not of_class(svg, "board")
    assert [text.text for text in of_class(svg, "table")[0].iter(f"{SVG}text")] == ["pot", "6"]


@pytest.mark.parametrize(
    "where", ["x + y > 5 and x + y < 15", "x + y > 8", "x + y < 11", "x >= y", "x + y in 9..11"]
)
def test_the_names_of_rows_and_columns_of_hexagons_never_meet(where):
    state = loads(f"game Cut\nboard: hex grid 9 x 9 where {where}\nplayers solo").start()
    names = [e for e in ElementTree.fromstring(to_svg(state)).iter() if e.get("aria-hidden")]
    assert {name.text for name in names} == {*"abcdefghi123456789"}
    spots = [(float(name.get("x")), float(name.get("y"))) for name in names]
    assert min(dist(*pair) for pair in combinations(spots, 2)) > 50
    assert sorted(to_text(state).replace("·", "").split()) == sorted("abcdefghi123456789")
