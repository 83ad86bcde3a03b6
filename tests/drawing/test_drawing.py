"""Pictures, on small games whose every piece is known."""

import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pyte
import pytest

from ruleboard.dsl.core.look_properties import COLOURS, problem
from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import GameFileError, load, loads
from ruleboard.interpreter.drawing import to_svg, to_text

GAMES = Path(__file__).parent / "games"
SVG = "{http://www.w3.org/2000/svg}"


def start(name):
    return load(GAMES / f"{name}.game").start()


def lines(state, **options):
    return to_text(state, board_only=True, **options).splitlines()


def marked(svg, attribute):
    elements = ElementTree.fromstring(svg).iter()
    return {e.get(attribute): e for e in elements if attribute in e.attrib}


def test_lines_coordinates_highlights_and_the_last_move():
    state = load("alquerques").start().play("b2-c3")
    assert lines(state, highlight=["d4"], unicode=False)[2:] == [
        r"4  b---b---b--[b]--b",
        r"   | / | \ | / | \ |",
        r"3  b---b--(w)--w---w",
        r"   | \ | / | \ | / |",
        r"2  w--(.)--w---w---w",
        r"   | / | \ | / | \ |",
        r"1  w---w---w---w---w",
        r"   a   b   c   d   e",
    ]


def test_walls_stand_between_the_cells():
    assert lines(start("walls")) == [
        "3  ·   ·   · ┃ n",
        "             ┃",
        "2  ·   ·   · ┃ ·",
        "  ━━━━━━━",
        "1  s   ·   ·   *",
        "   a   b   c   d",
    ]


def test_variables_are_shown_unasked():
    assert re.search(r"stock +level +upright\n.*south +9 +9\n", to_text(start("walls")))


def test_a_hex_grid_leans():
    rows = [line for line in lines(start("honeycomb")) if re.search(r"\d", line)]
    assert [row.replace("blue", "").split() for row in rows] == [
        ["4", "·", "·", "·", "·"],
        ["3", "·", "·", "b", "·"],
        ["2", "·", "r", "·", "·"],
        ["1", "·", "·", "·", "·"],
    ]
    assert [rows[0].index("4") - row.index(n) for row, n in zip(rows, "4321", strict=True)] == [
        0,
        2,
        4,
        6,
    ]


def test_a_listed_graph_has_its_names_and_its_stacks():
    text = to_text(start("triangle"))
    assert re.search("left─+foot─+right", text)
    assert "b₂" in text
    assert "peak: w b (top)" in text


def test_numbered_squares_get_a_map():
    top = lines(start("numbered"))[0]
    assert top.split() == ["bM", "bK", "1", "2"]


def test_tiles_are_hatched_seven_by_five():
    # A falling neck is +AABBB+ AAAABBB CCAAABB CCCAAAA +CCCAA+, and a rising one its mirror.
    text = "\n".join(lines(start("tiles")))
    falling = ["+oo---+", "oooo..|", "##ooo.|", "###oooo", "+###oo+"]
    rising = ["ooo...|", "oo...##", "|...###", "+--###+"]
    for block in (falling, rising):
        corners = [
            (row, found.start())
            for row, line in enumerate(text.splitlines())
            for found in re.finditer(re.escape(block[0]), line)
        ]
        rows = text.splitlines() + [""] * 5
        assert any(
            [line[column : column + 7] for line in rows[row : row + len(block)]] == block
            for row, column in corners
        )


def test_tiles_in_colour_have_round_corners(monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    state = load(GAMES / "tiles.game", position='put(falling, point("0,0"))').start()
    screen = pyte.Screen(60, 20)
    pyte.Stream(screen).feed(to_text(state, colour=True, board_only=True).replace("\n", "\r\n"))
    rows = [[c.bg for c in row.values() if c.bg != "default"] for row in screen.buffer.values()]
    tile = [row for row in rows if row]
    corners = [f"#{tile[y][x]}" for y in (0, -1) for x in (0, -1)]
    assert corners == [COLOURS[name] for name in ("red", "blue", "green", "red")]


def test_an_open_board_offers_the_cells_beside_its_pieces():
    state = load(GAMES / "tiles.game", position='put(falling, point("0,0"))').start()
    points = marked(to_svg(state, highlight=["5,5"]), "data-point")
    assert set(points) == {"0,0", "1,0", "-1,0", "0,1", "0,-1", "5,5"}


def test_svg_has_a_target_for_every_point_and_lights_the_chosen_ones():
    points = marked(to_svg(start("walls"), highlight=["b2"]), "data-point")
    assert len(points) == 12 + 31 + 20

    def having(kind):
        return {n for n, p in points.items() if p.find(f".//*[@class='{kind}']") is not None}

    assert having("hit") == set(points)
    assert having("highlight") == {"b2"}
    assert having("piece") == {"a1", "d3", "a1n", "b1n", "a1ne", "c2e", "c3e", "c2ne"}
    assert points["a1"].find(f"{SVG}title").text == "a1: south pawn"


def test_a_state_shows_no_secret_and_a_view_only_its_own():
    state = start("cards")
    assert not marked(state._repr_svg_(), "data-piece")
    assert set(marked(to_svg(state.view("ann")), "data-piece")) == {"card:1:blue", "card:2:blue"}
    assert len(marked(to_svg(state, secrets=True), "data-piece")) == 6
    text = to_text(state.view("ann"))
    assert re.search(r"ann +1b 2b +2 +3\b", text)
    assert re.search(r"bob +1 hidden +1 +\?", text)


def test_the_picture_of_a_view_does_not_depend_on_other_hands():
    def pictures(card):
        position = f"put(card(value: 1, suit: blue), hand[ann])\nput({card}, hand[bob])"
        state = load(GAMES / "cards.game", position=position).start()
        return [draw(seen) for draw in (to_svg, to_text) for seen in (state, state.view("ann"))]

    assert pictures("card(value: 1, suit: red)") == pictures("card(value: 3, suit: blue)")


def test_colour_is_never_the_only_cue():
    points = marked(to_svg(load("djambi").start()), "data-point")
    chiefs = [points[name].iter(f"{SVG}text") for name in ("a1", "i1", "i9", "a9")]
    assert ["".join(text.text for text in texts) for texts in chiefs] == ["R", "B", "Y", "G"]


def test_text_is_never_markup():
    state = loads(
        'game "</title><script>x</script>\uffff" extends alquerques\n'
        'look white: label = "<b>&amp;", symbol = "\x1b"\nlook {c3}: label = "]]><a>"\n'
    ).start()
    root = ElementTree.fromstring(to_svg(state))
    assert not {f"{SVG}{tag}" for tag in ("script", "a", "b")} & {e.tag for e in root.iter()}
    assert {"<b>&amp;", "]]><a>"} <= {e.text for e in root.iter(f"{SVG}text")}
    assert "\x1b" not in to_text(state)


def test_wide_characters_keep_the_columns_in_line():
    state = loads('game Wide extends alquerques\nlook white: symbol = "白"').start()
    assert lines(state)[-2] == "1  白────白────白────白────白"


@pytest.mark.parametrize(
    ("target", "name", "value", "said"),
    [
        ("pieces", "colour", 'red" onload="x', "is not a colour"),
        ("pieces", "colour", "#12345", "is not a colour"),
        ("pieces", "shape", "dsik", "did you mean 'disk'?"),
        ("points", "shape", "disk", "has no 'shape'"),
        ("points", "symbol", "long", "at most 3"),
    ],
)
def test_a_bad_look_is_explained(target, name, value, said):
    assert said in ": ".join(problem(target, name, value))


def test_a_bad_colour_stops_the_file_loading():
    with pytest.raises(GameFileError, match="is not a colour"):
        loads('game Odd extends alquerques\nlook white: colour = "url(x)"')


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_game_draws_all_its_pieces(name):
    state, rng = load(name).start(), random.Random(1)
    for _ in range(6):
        if not state.stuck and state.moves:
            state = state.play(rng.choice(state.moves))
    points = marked(to_svg(state), "data-point")
    tops = {at: point.findall(".//*[@data-piece]") for at, point in points.items()}
    drawn = {at: pieces[-1].get("data-piece") for at, pieces in tops.items() if pieces}
    assert drawn == {at: stack[-1].label for at, stack in state.observe().board.items()}
    assert to_text(state, unicode=False).isascii()
    assert "\x1b[" in to_text(state, colour=True)


def test_a_board_too_wide_to_draw_is_listed():
    position = 'put(falling, point("0,0"))\nput(rising, point("900000,900000"))'
    state = load(GAMES / "tiles.game", position=position).start()
    assert lines(state) == ["0,0: F", "900000,900000: R"]
