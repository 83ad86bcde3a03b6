"""`ruleboard lemma`, with its input piped."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ruleboard.interpreter import SaveError
from ruleboard.interpreter.cli.lemma.editor import next_words
from ruleboard.interpreter.cli.lemma.session import open_session
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.lemma.interpreting import offers
from ruleboard.interpreter.prover import Prover

PEOPLE = ("lemma", "--players", "Ann,Bob")


def typed(*lines):
    return "\n".join(lines) + "\n"


def test_every_rule_on_the_first_screen_can_be_typed_as_it_stands(cli):
    rules = re.findall(r"^  ([A-Z].*\.)$", cli("lemma").out, re.MULTILINE)
    assert len(rules) == 3
    assert all(Table().check(Table().interpret(rule)[0]).accepted for rule in rules)


def test_one_person_plays_the_computer_and_the_table_is_saved(cli, home):
    ran = cli("lemma", "--seed", 1, typed=typed("may place", "lift e5", "place red e5", "rules"))
    said = ran.out
    assert said.index("Reads as: You may place a disk") < said.index("Rule 1 is accepted.")
    assert "Refused: no good example." in said and "Rule 2 is accepted." in said
    [saved] = home.glob("state/ruleboard/*.lemma")
    assert (ran.status, said.splitlines()[-1]) == (0, f"Saved. To go on: ruleboard lemma {saved}")
    assert [rule.author for rule in Table.resume(saved).rules] == ["you", "computer"]
    assert cli("lemma", saved, typed="undo\n").out.count("Taken back") == 2
    assert Table.resume(saved).rules == ()


def test_a_seed_makes_the_computers_repeatable(cli):
    flags = ("lemma", "--json", "--players", "Hal=computer,Ann,computer", "--seed", 7)
    ran, again = cli(*flags), cli(*flags)
    assert ran.out == again.out
    assert ran.json["message"].startswith("Hal: ")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["help"], "give up"),
        (["words actions"], "exchange(at, piece)"),
        (["conditions"], "  to in edge"),
        (["show corners - occupied"], "4 points: e1 a5 i5 e9"),
        (["show gould"], "did you mean 'gold'?"),
        (["examples may lift"], "The legal examples:\n  lift e5"),
        (["why place red a5"], "Rule 1 forbids it.\n  Rule 1, by Ann: You may"),
        (["hint"], "You could play: "),
        (["try may step => step e5 e6"], "nothing has changed"),
        (["must place when to in gold => red d5", "must place when piece is red"], "example> "),
        (["must place when piece is red => red d5", "must place when piece is green"], "shows it"),
        (["may step when from in gold - corners", "allow", "e5-e6"], "Rule 2 is accepted by vote."),
        (["may lift", "", "may flip", "may step => e5 e6", "rules"], "2. may step  (Bob)"),
        (["house Sit up straight.", "rules"], "(Bob; house rule)"),
        (["challenge"], "for Ann to reword"),
        (["give up", "may lift => lift e5"], "The game is over: everyone else is out."),
        (["place red d5"], "That is a move."),
        (["move from e5 to d6"], "That is a move."),
        (["rulez"], "did you mean 'rules'?"),
        (["\x1b[2J may"], "does not understand"),
        (["export nowhere/ours"], "cannot save nowhere/ours.game"),
        (["save a", "save b", "save a"], "a already exists"),
    ],
)
def test_requests(cli, lines, expected):
    ran = cli(*PEOPLE, typed=typed("never place when to in edge => place red e5", *lines))
    assert (ran.status, ran.err) == (0, "")
    assert expected in ran.out.split("Bob> ", 1)[1] and "\x1b" not in ran.out


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--players", "Ann"], 2, "2 to 6 players"),
        (["--players", "Ann,Bob=wizard"], 2, "Bob=computer"),
        (["alquerques"], 1, "extends lemma"),
        (["lost.lemma"], 1, "cannot read lost.lemma"),
        (["--save", "notes.txt"], 1, "already exists"),
        (["--export", "notes.txt"], 1, "already exists"),
        (["notes.txt"], 1, "notes.txt"),
    ],
)
def test_a_table_that_cannot_be_set(cli, words, status, message):
    Path("notes.txt").write_text("precious")
    ran = cli("lemma", *words)
    assert ran.status == status and message in ran.err
    assert Path("notes.txt").read_text() == "precious"


def test_a_script_saves_nothing_unless_asked_and_skips_blank_lines(cli, home):
    ran = cli("lemma", "--json", typed="\ufeffmay place => place red e5\r\n\n# hm\nadjourn")
    assert [json.loads(line)["verdict"] for line in ran.out.splitlines()] == ["accepted"] * 2
    assert not list(home.rglob("*.lemma"))
    cli("lemma", "--json", "--export", "ours.game", typed="may place => place red e5\n")
    assert cli("moves", "ours.game", "--json").status == 0


def test_ctrl_c_cancels_the_proof_alone(cli, monkeypatch):
    review, interrupts = Prover.review, [KeyboardInterrupt]

    def interrupted(*arguments, **options):
        if interrupts:
            raise interrupts.pop()
        return review(*arguments, **options)

    monkeypatch.setattr(Prover, "review", interrupted)
    said = cli(*PEOPLE, typed=typed(*["may place => place red e5"] * 2)).out
    assert said.index("Cancelled.") < said.index("Rule 1 is accepted.")


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_fault_of_our_own_costs_only_that_line(cli, monkeypatch, flags):
    monkeypatch.delenv("RULEBOARD_DEBUG")
    monkeypatch.setattr(Prover, "every_move_meets", None)
    lines = typed("may lift when at in gold - corners => lift e5", "may place => place red e5")
    said = cli(*PEOPLE, *flags, typed=lines).out
    assert said.index("Ruleboard itself has failed") < said.index("Rule 1 is accepted.")


def test_killing_the_process_loses_no_finished_turn():
    command = [sys.executable, "-m", "ruleboard.interpreter.cli", "lemma", "--json", "--save", "t"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as table:
        table.stdin.write(b"may place => place red e5\n")
        table.stdin.flush()
        assert json.loads(table.stdout.readline())["verdict"] == "accepted"
        table.kill()
    assert [rule.example for rule in Table.resume("t").rules] == ["place red e5"]


@pytest.mark.parametrize(
    ("text", "pending", "wanted", "unwanted"),
    [
        ("", "", {"may", "place", "hint", "give up", "export"}, {"gold"}),
        ("never ", "", {"place", "any"}, {"gold"}),
        ("try may lift ", "", {"when"}, {"gold"}),
        ("may place when to in neighbours(", "", {"gold", "red", "e5"}, {"first"}),
        ("may place when to in corners => place red ", "", {"a5", "e9"}, {"e5"}),
        ("place ", "may place when piece is green", {"green"}, {"red"}),
    ],
)
def test_completion(text, pending, wanted, unwanted):
    words = set(next_words(Table(), text, pending))
    assert wanted <= words and not unwanted & words


def test_a_second_export_leaves_an_edited_file_alone(tmp_path):
    session = open_session("lemma", players=None, save=None, export=None, seed=1, scripted=True)
    path = session.export(tmp_path / "ours.game")
    session.export(path)
    path.write_text("# my own notes\n")
    with pytest.raises(SaveError, match="already exists"):
        session.export(path)
    assert path.read_text() == "# my own notes\n"


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_fault_in_reading_english_costs_only_that_line(cli, monkeypatch, flags):
    monkeypatch.delenv("RULEBOARD_DEBUG")
    monkeypatch.setattr(offers, "rule_of", lambda *_: 1 / 0)
    lines = typed("No yellow may ever go in a corner", "may place => place red e5")
    said = cli(*PEOPLE, *flags, typed=lines).out
    assert said.index("Ruleboard itself has failed") < said.index("Rule 1 is accepted.")
