"""The rulebook to print says what a player needs, in words, and its set can be played with."""

import re
from functools import cache
from html.parser import HTMLParser

import pytest

from ruleboard.interpreter import load, loads
from ruleboard.interpreter.booklet import article, compose, page
from ruleboard.interpreter.booklet import document as d

RACE = """
game "Dash"
about "Be first to the top row."
by "A. N. Author"
option sprint: no | yes
board: grid 2 x 4
players red, blue, green
piece runner
table bonus_steps per 1..3: 7, 8, 9
var luck: 0..9
setup: put(red runner, a1); put(blue runner, b1)
def good_roll = luck >= bonus_steps[1]
def helper = 1
"the lead of {player}; the row that their runner has reached"
def lead(player) = helper * max(p.y for p in player)
follow-up roll(pips in 1..9): luck = pips
rule go_on: may run(from in mine, to in next(from, north) & empty): move(from, to)
rule no_tomb: never run when not good_roll
"A sprinter runs again."
rule twice: after run when sprint: then run
rule top_spot: win when lead(mover) == 4
rule tired: lose when stuck
play:
    repeat: for each p in players:
        chance: roll
        turn p

example "a good roll lets red run":
    play roll 8
    illegal run b1 b2
    play run a1 a2

example "this one is wrong":
    play roll 1, run a1 a2
"""


class Reading(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.texts.append(data)


@cache
def booklet(name):
    return compose(loads(RACE) if name == "race" else load(name))


def section(name, title):
    return next(found for found in booklet(name).sections if found.title == title)


def words(name, title):
    html = article(d.Booklet("", "", (section(name, title),)))
    return " ".join(Reading(re.sub(r"<svg.*?</svg>", "", html)).texts)


def cut(name, title):
    blocks = section(name, title).blocks
    return [p for block in blocks if isinstance(block, d.Cutouts) for p in block.pictures]


def test_the_sections_come_in_a_players_order():
    assert [found.title for found in booklet("race").sections] == [
        "Aim", "Equipment", "Setup", "A turn", "What the words mean", "The rules", "The ending",
        "Tables", "Options", "Examples", "The board", "Pieces to cut out",
    ]  # fmt: skip
    assert booklet("race").credit == "A. N. Author."


def test_what_definitions_tables_and_the_play_block_say_is_there_without_descriptions():
    assert '"good roll" means that the luck is at least' in words("race", "What the words mean")
    assert "chance must roll" in words("race", "A turn")
    assert "7 8 9" in words("race", "Tables")
    assert "A die numbered 1 to 9" in words("race", "Equipment")
    assert "The last player in wins" in words("race", "The ending")


def test_an_explained_definition_hides_what_it_is_made_of():
    said = " ".join(words("race", "What the words mean").split())
    assert "The lead of a player. The row that their runner has reached." in said
    assert "helper" not in said


def test_a_rule_that_an_option_brings_in_stands_under_that_option():
    assert "A sprinter runs again" in words("race", "Options")
    assert "sprinter" not in words("race", "The rules")
    assert "stops early leaves that disk owing" in words("alquerques", "Options")
    assert "owing" not in words("alquerques", "The rules")


@pytest.mark.parametrize("name", ["race", "pony_express", "lemma"])
def test_no_name_from_the_file_shows_as_code(name):
    for found in booklet(name).sections:
        assert not re.search(r"[_{}\[\]]|\w\(", words(name, found.title)), found.title


def test_an_example_is_drawn_only_if_it_holds():
    (drawn,) = section("race", "Examples").blocks[1:]
    assert drawn.title == "A good roll lets red run"
    captions = [line for figure in drawn.figures for line in figure.caption]
    assert "Red may not run b1 to b2." in captions
    assert "Red: run a1 to a2." in captions
    assert drawn.figures[-1].picture.alt in (
        "b1: blue runner; a2: red runner",
        "a2: red runner; b1: blue runner",
    )


def test_an_example_of_one_phase_claims_no_draw():
    assert "drawn" not in words("pony_express", "Examples")


def test_the_set_has_every_piece_card_and_course():
    assert len(cut("alquerques", "Pieces to cut out")) == 12 + 12
    assert len(cut("lemma", "Pieces to cut out")) == 48
    names = [picture.alt for picture in cut("pony_express", "Pieces to cut out")]
    assert sum(name.startswith("Card") for name in names) == 42
    assert sum(name.startswith("Runner") for name in names) == 7
    assert [name for name in names if name.isdigit()] == list("0123456789")
    titles = " ".join(found.title for found in booklet("pony_express").sections)
    assert all(f"course {number}" in titles for number in (1, 2, 3))


@pytest.mark.parametrize("name", ["alquerques", "pony_express", "lemma"])
def test_each_part_of_a_board_fits_a4_with_squares_of_two_centimetres(name):
    titles = [
        found.title for found in booklet(name).sections if found.title.startswith("The board")
    ]
    assert titles
    for (part,) in (cut(name, title) for title in titles):
        assert part.width <= 210 - 20
        assert part.height <= 297 - 40
        assert part.width / part.view[2] * 100 >= 20


def test_lemma_has_its_meta_rules():
    assert "No rule may contradict an earlier one" in words("lemma", "The rules")
    assert "adjourn" in words("lemma", "The ending")
    assert "No third rhyme" in words("lemma", "The ending")


def test_a_files_words_are_text_and_the_page_fetches_nothing():
    trap = "<script src=x></script></style></svg><img src=x onerror=y>&amp;"
    text = RACE.replace("Dash", trap).replace("A. N. Author", trap).replace("A sprinter", trap)
    text = text.replace("lets red run", trap) + 'look runner: label = "<b>"\n'
    read = Reading(page(compose(loads(text))))
    assert not {"script", "img", "b", "link", "a"} & set(read.tags)
    assert not {"src", "href", "onerror"} & read.attributes
    assert sum(trap in words for words in read.texts) >= 4


def test_the_command_writes_the_page_but_never_over_a_game(cli, home):
    (home / "mine.game").write_text(RACE)
    refused = cli("rules", "mine.game", "--html", "mine.game")
    assert refused.status != 0
    assert (home / "mine.game").read_text() == RACE
    for _ in range(2):
        assert cli("rules", "mine.game", "--html", "mine.html").status == 0
    assert "<h1>Dash</h1>" in (home / "mine.html").read_text()
    assert "--html goes with none" in cli("rules", "mine.game", "--html", "x.html", "--json").err
    assert "Traceback" not in (lost := cli("rules", "mine.game", "--html", "no/such.html")).err
    assert lost.status != 0


def test_a_caption_gives_a_colour_its_noun_and_only_what_tells_pieces_apart():
    [plate] = [b for b in section("lemma", "Equipment").blocks if isinstance(b, d.Plate)]
    assert [one.caption[0] for one in plate.figures] == ["Red disk", "Green disk", "Yellow disk"]
    assert "Card: rank queen" in words("kuhn_poker", "Equipment")


def test_a_definition_that_ends_the_game_reads_as_one_of_its_rules():
    assert "Kill a victim" not in words("djambi", "The ending")
    assert "Killing a chief" in words("djambi", "The ending")
    assert "takes the pot: they win" in words("kuhn_poker", "The ending")


def test_a_board_that_wraps_says_so():
    text = "game Ring extends tic_tac_toe\nboard:\n    grid 3 x 3\n    wraps horizontal"
    [equipment] = [one for one in compose(loads(text)).sections if one.title == "Equipment"]
    assert "3 rows. The left and right edges are joined." in str(equipment.blocks[0])
