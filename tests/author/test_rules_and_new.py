"""`ruleboard rules` and `ruleboard new`."""

from pathlib import Path

import pytest
from playing import DISTINCT

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.interpreter import load, loads


def test_the_rulebook_has_its_credit_options_and_rules(cli):
    ran = cli("rules", "alquerques")
    assert ran.status == 0
    for words in (
        "Kadon",
        "-jumps=enforced|huffing",
        "duty: Jumping is compulsory.",
        "you must jump if you can",
    ):
        assert words in ran.out
    data = cli("rules", "alquerques", "--json").json
    assert data["options"]["jumps"]["values"] == ["enforced", "huffing"]
    assert [rule["name"] for rule in data["rules"]][:3] == ["walk", "leap", "capture"]


@pytest.mark.parametrize("name", DISTINCT)
def test_the_flat_file_is_the_same_game(cli, name):
    ran = cli("rules", name, "--flat")
    assert (ran.status, ran.err) == (0, "")
    assert " extends " not in ran.out
    assert fingerprint(loads(ran.out).core) == fingerprint(load(name).core)


def test_flat_keeps_the_running_order_through_two_parents_and_a_library(cli):
    Path("kit.game").write_text("def lonely = mine - neighbours(mine)\n")
    Path("mid.game").write_text(
        "game Mid extends gentle_alquerques\nuse kit\n"
        "setup: setup; remove(a1)\nnever step when from in lonely\noverlap walk, quiet\n"
    )
    Path("top.game").write_text(
        "  game Top extends mid\n  drop quiet\n  replace walk: may step\n"
        "  setup:\n\tsetup\n\tif yes:\n\t\tremove(b1)\n"
    )
    Path("flat.game").write_text(cli("rules", "top.game", "--flat").out)
    flat = load("flat.game")
    assert fingerprint(flat.core) == fingerprint(load("top.game").core)
    assert flat.core.rules[0].name == "walk"
    assert len(flat.start().board) == 22


def test_flat_says_when_its_text_would_not_be_the_same_game(cli):
    Path("v.game").write_text("game V extends alquerques\nsetup:\n    if yes: setup\n")
    assert cli("rules", "v.game", "--flat", "--json").json["loadable"] is False
    assert "would not load as the same game" in cli("rules", "v.game", "--flat").err


def test_diff_lists_what_a_variant_changes(cli):
    Path("v.game").write_text(
        "game V extends alquerques\ndrop duty\nreplace quiet: draw when turns > 9\n"
        "rule tidy: never step when to is a1\nplayers black, white\n"
    )
    changes = cli("rules", "v.game", "--diff", "--json").json["changes"]
    assert {(c["change"], c["what"], c["name"]) for c in changes} == {
        ("dropped", "rule", "duty"),
        ("replaced", "rule", "quiet"),
        ("added", "rule", "tidy"),
        ("replaced", "players", None),
    }
    assert "+ rule quiet: draw when turns > 9" in cli("rules", "v.game", "--diff").out
    assert cli("rules", "alquerques", "--diff").status == 2


def test_terminal_codes_in_a_description_are_harmless(cli):
    Path("v.game").write_text('game V extends alquerques\n"\x1b[2J[bold]"\nnever step\n')
    out = cli("rules", "v.game").out
    assert "\x1b" not in out
    assert "[bold]" in out


def test_a_new_game_plays_and_is_clean(cli):
    assert cli("new", "my_idea").status == 0
    assert load("my_idea.game").title == "My Idea"
    assert cli("test", "my_idea.game", "--json").json["passed"] == 1
    assert cli("check", "my_idea.game", "--json").json["diagnostics"] == []
    assert cli("fmt", "--check", "my_idea.game").status == 0


@pytest.mark.parametrize("parent", DISTINCT)
def test_a_new_variant_of_any_bundled_game_plays_and_passes_its_example(cli, parent):
    assert cli("new", "mine", "--from", parent).status == 0
    assert load("mine.game").start().moves
    report = cli("test", "mine.game", "--json").json
    assert (report["passed"], report["failed"]) == (1, 0)


def test_a_variant_of_a_file_in_another_folder(cli):
    Path("sub").mkdir()
    cli("new", 'base "one"')
    assert cli("new", "sub/next.game", "--from", 'base "one".game').status == 0
    assert len(load("sub/next.game").start().moves) == 16


def test_new_never_overwrites_and_leaves_nothing_when_it_fails(cli, home):
    Path("old.game").write_text("precious")
    assert "already exists" in cli("new", "old").err
    assert Path("old.game").read_text() == "precious"
    assert "did you mean 'alquerques'" in cli("new", "x", "--from", "alquerque").err
    assert cli("new", "no/such/folder").status == 1
    assert cli("new", "").status == 2
    assert [path.name for path in home.iterdir()] == ["old.game"]
