"""The commands that report: their text, their JSON and their exit status."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from ruleboard.interpreter import Record, load

CARDS = Path(__file__).parents[1] / "drawing/games/cards.game"
GENTLE = """\
game Gentle extends alquerques
rule brief: draw when turns >= 60
rule homely: never step when to is a1

example "a jump may be declined":
    play b2-c3
    legal b3-b2

example "white opens":
    moves 4
"""

TOO_WIDE = str(Path(__file__).parents[1] / "support" / "too_wide.game")


def test_list_gives_each_game_with_its_options(cli):
    games = {game["name"]: game for game in cli("list", "--json").json["games"]}
    assert games["alquerques"]["players"] == ["white", "black"]
    jumps = {"default": "enforced", "values": ["enforced", "huffing"]}
    assert games["alquerques"]["options"]["jumps"] == jumps


def test_moves_reports_the_position(cli):
    report = cli("moves", "ALQUERQUES", "b2-c3", "--json").json
    assert (report["mover"], report["turn"], report["moves"]) == ("black", 1, ["jump d4 b2"])
    assert report["board"]["c3"] == ["white:disk"]
    assert "b2" not in report["board"]


@pytest.mark.parametrize(
    "flags", [["--set", "jumps=huffing"], ["--set=jumps=huffing"], ["-jumps=huffing"], ["-huffing"]]
)
def test_an_option_can_be_set_in_each_way(cli, flags):
    moves = cli("moves", "alquerques", *flags, "b2-c3", "--json").json["moves"]
    assert sorted(moves) == ["jump d4 b2", "step a3 b2", "step b3 b2"]


def test_the_servers_flags_work_as_typed(cli):
    report = cli("moves", "lava", "-num_dice=30", "-dice_own", "--json").json
    assert report["options"]["num_dice"] == 30
    assert report["moves"] == [f"lay 0,0 {face}" for face in "efgh"]


@pytest.mark.parametrize("second", [["lay -1,0 x"], ["lay", "-1,0", "x"], ["-1,0 x"]])
def test_a_negative_coordinate_is_not_a_flag(cli, second):
    # Face h is blue then red down its west side, and x is so down its east.
    report = cli("moves", "lava", "lay 0,0 h", *second, "--json")
    assert set(report.json["board"]) == {"0,0", "-1,0"}


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["moves", "alquerques", "-hufing"], 2, "did you mean 'huffing'?"),
        (["moves", "alquerques", "-jumps"], 2, "-jumps=enforced|huffing"),
        (["moves", "alquerques", "-jumps=never"], 2, "enforced"),
        (["moves", "alquerques", "-huffing", "-enforced"], 2, "both huffing and enforced"),
        (["moves", "lava", "-num_dice=301"], 2, "300"),
        (["moves", "alquerque"], 1, "did you mean 'alquerques'?"),
        (["moves", "alquerques", "--position", "nowhere.txt"], 1, "nowhere.txt"),
        (["moves", "alquerques", "b2-c3", "b3-b2"], 1, "move 2"),
        (["moves"], 2, "GAME"),
        (["move"], 2, "'moves'"),
        (["perft", "alquerques", "-1"], 2, "DEPTH"),
        (["perft", TOO_WIDE, "1", "--backend", "native"], 1, "too_wide.game"),
        (["show", "alquerques", "--view", "red"], 2, "white, black"),
        (["show", "alquerques", "--highlight", "z9"], 2, "z9"),
        (["show", "alquerques", "--at", "1"], 2, "past the end"),
        (["show", "alquerques", "--svg", "no/such/folder.svg"], 1, "folder.svg"),
        (["replay", "nothing.record"], 1, "nothing.record"),
        (["play", "alquerques", "--seats", "hrad"], 2, "did you mean 'hard'?"),
        (["play", "alquerques", "--seats", "person,easy,easy"], 2, "white, black"),
        (["play", "lemma"], 2, "no rules of play"),
        (["play", "lemma"], 2, "To open a table: ruleboard lemma\n"),
        (["replay", "a.record", "--step", "--export", "-"], 2, "--step does not go"),
    ],
)
def test_bad_input_is_named(cli, words, status, said):
    ran = cli(*words)
    assert ran.status == status
    assert said in ran.err
    assert not ran.out


@pytest.mark.parametrize(
    ("move", "code"), [("dance", "unreadable"), ("a1-a2", "illegal"), ("b2-c3", "ambiguous")]
)
def test_a_script_is_told_what_kind_of_bad_move_it_gave(cli, home, move, code):
    (home / "two.game").write_text("game Two extends alquerques\nuse actions: slide\nmay slide\n")
    ran = cli("moves", "two.game", move, "--json")
    assert (ran.status, ran.json["diagnostics"][0]["code"]) == (1, code)


def test_a_position_file_replaces_the_setup(cli, home):
    (home / "end.txt").write_text("put(white disk, a1)\nput(black disk, b2)\n")
    outcome = cli("moves", "alquerques", "--position", "end.txt", "a1xc3", "--json").json["outcome"]
    assert (outcome["winners"], outcome["rule"]) == (["white"], "victory")


def test_why_names_the_rule_against_a_move(cli):
    ran = cli("why", "alquerques", "b2-c3", "b3-b2")
    assert ran.status == 0
    assert "step b3 b2 is illegal" in ran.out
    assert "rule duty: must jump" in ran.out


def test_why_lists_what_a_move_sets_off(cli):
    report = cli("why", "alquerques", "b2-c3", "d4xb2", "--json").json
    assert (report["legal"], report["permitted_by"], report["duties"]) == (True, ["leap"], ["duty"])
    assert {"rule": "capture", "changes": ["removes white disk from c3"]} in report["effects"]


@pytest.mark.parametrize("backend", ["auto", "python", "native"])
def test_perft_counts_and_divides(cli, backend):
    report = cli("perft", "tic-tac-toe", 3, "--divide", "--backend", backend, "--json").json
    assert report["counts"] == [9, 72, 504]
    assert list(report["divide"].values()) == [8 * 7] * 9
    assert report["backend"] == ("native" if backend == "native" else "python")


def test_test_shows_the_board_the_expectation_and_the_rule(cli, home):
    (home / "gentle.game").write_text(GENTLE)
    ran = cli("test", "gentle.game")
    assert ran.status == 1
    for part in (
        "gentle.game:7",
        "(w)",
        "Expected: ",
        "Decided by duty",
        "1 example passed, 1 fail",
    ):
        assert part in ran.out
    assert "No example exercises: brief, homely" in ran.out
    report = cli("test", "gentle.game", "--json").json
    assert [example["passed"] for example in report["examples"]] == [False, True]
    assert report["examples"][0]["rule"] == "duty"


def test_show_keeps_secrets_unless_a_view_is_asked_for(cli):
    assert "1b 2b" not in cli("show", CARDS).out
    assert "1b 2b" in cli("show", CARDS, "--view", "Ann").out
    piles = cli("show", CARDS, "--view", "ann", "--json").json["piles"]
    assert piles["hand:bob"] == [None]


def test_a_record_is_replayed_and_drawn(cli, home):
    Record(load("alquerques").start().play("b2-c3").play("d4xb2")).save(home / "saved")
    assert cli("replay", "saved", "--json").json["history"] == ["step b2 c3", "jump d4 b2"]
    assert "2. black: jump d4 b2" in cli("replay", "saved", "--boards").out
    assert cli("show", "saved", "--at", 1, "--json").json["board"]["c3"] == ["white:disk"]
    assert cli("show", "saved", "--svg", "out.svg").status == 0
    assert ElementTree.parse(home / "out.svg").getroot().tag.endswith("svg")
    assert cli("show", "saved", "-huffing").status == 2

    text = (home / "saved").read_text().replace("jump d4 b2", "step b3 b2")
    (home / "saved").write_text(text)
    ran = cli("replay", "saved")
    assert ran.status == 1
    assert f"saved:{len(text.splitlines())}" in ran.err
    assert "Jumping is compulsory" in ran.err


@pytest.mark.parametrize("words", [["moves"], ["show"], ["test"], ["why", "b2-c3"], ["play"]])
def test_a_strangers_text_cannot_drive_the_terminal(cli, home, words):
    nasty = "\x1b[2J\x9b\u202e[bold red]:smile:[/nothing]"
    (home / "odd.game").write_text(
        f'game "{nasty}" extends alquerques\n"{nasty}"\nrule also: may step\n'
        f'look white: symbol = "\x1b[m"\nexample "{nasty}":\n    moves 99\n'
    )
    ran = cli(words[0], "odd.game", *words[1:], typed=f"rules\n{nasty}\npieces\n")
    assert ran.out or ran.err
    assert not {"\x1b", "\x9b", "\u202e"} & set(ran.out + ran.err)
    if words == ["play"]:
        assert "[bold red]:smile:[/nothing]" in ran.out


def test_a_fault_in_ruleboard_itself_is_a_message(cli, monkeypatch):
    monkeypatch.delenv("RULEBOARD_DEBUG")
    monkeypatch.setattr("ruleboard.interpreter.cli.arguments.load", lambda *_, **__: 1 / 0)
    ran = cli("moves", "alquerques")
    assert ran.status == 1
    assert "ZeroDivisionError" in ran.err
    assert "Traceback" not in ran.err
