"""The terminal and the browser, given the same saved game and the same requests, do the same."""

import base64
import json
import re
from pathlib import Path

import pytest

from ruleboard.interpreter import Record, load
from ruleboard.interpreter.hosting import lemma
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.web.service import Job, Service
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import Store

CARDS = Path(__file__).parents[1] / "drawing/games/cards.game"
TURNS = (
    "may place => place red e5",
    "never place when to in corners => place green d5",
    "never place when to in gold => place green d2",
)


def browser(home, text):
    """Opens a saved game as the page's worker would, and gives a way to ask things of it."""
    service, name = Service(Shelf({}), Store(home)), "0" * 16
    opened = service.answer(Job("open", {"upload": base64.b64encode(text.encode()).decode()}, name))
    key = json.loads(opened.content)["token"].removeprefix(name)
    return lambda verb, **body: json.loads(service.answer(Job(verb, body, name, key)).content)


def log(home, computers, *lines):
    table = Table(["Ann", "Bob", "Cy"], computers)
    assert all(table.submit(line).accepted for line in lines)
    table.save(home / "t.lemma")
    return table.to_text()


def told(view):
    return [move for line in view["history"] for move in line["moves"]]


@pytest.mark.parametrize(
    ("computers", "ending", "rules_left"),
    [(["Bob", "Cy"], (), 0), (["Bob"], (), 2), (["Ann", "Bob", "Cy"], ("adjourn",), 3)],
)
def test_undo_at_a_lemma_table(cli, home, monkeypatch, computers, ending, rules_left):
    page = browser(home, log(home, computers, *TURNS, *ending))
    view = page("motion", motion="undo")
    monkeypatch.setattr(lemma, "RULES_ALONE", 0)  # So that computers alone then stop at once.
    said = json.loads(cli("lemma", "t.lemma", "--json", typed="undo\n").out.splitlines()[0])
    assert len(view["rules"]) == len(Table.resume("t.lemma").rules) == rules_left
    assert view["said"]["message"] == said["message"]


def test_computers_alone_adjourn(cli, home, monkeypatch):
    monkeypatch.setattr(lemma, "RULES_ALONE", 3)
    page = browser(home, log(home, ["Ann", "Bob", "Cy"], *TURNS))
    assert page("advance")["over"]
    cli("lemma", "t.lemma", "--json")
    assert page("record")["text"] == (home / "t.lemma").read_text()
    assert Table.resume("t.lemma").outcome.winners == ("Ann", "Bob", "Cy")


def test_a_shared_device_is_told_the_same_history(cli, home):
    state = load(CARDS).start()
    Record(state, {"ann": "person", "bob": "person"}).save(home / "g.record")
    ran = cli("play", "g.record", typed="\ndiscard card:2:blue\n")
    view = browser(home, (home / "g.record").read_text())("show")
    chances = [move for move in told(view) if move.startswith("take")]
    assert chances == ["take ?"] == re.findall(r"(?m)^chance: (.*)", ran.out)


def test_a_seed_gives_the_same_game_and_computers_alone_hide_nothing(cli, home):
    text = Record(load(CARDS).start(), {"ann": "random", "bob": "random"}).text
    (home / "g.record").write_text(text)
    browser(home, text)
    stored = Store(home).read("0" * 16)
    ran = cli("play", "g.record", "--seed", stored["table"]["seed"])
    service = Service(Shelf({}), Store(home))
    for _ in range(50):
        reply = service.answer(Job("advance", {}, "0" * 16, stored["keys"][""]))
        if (view := json.loads(reply.content))["over"]:
            break
    assert told(view) == re.findall(r"(?m)^(?:ann|bob|chance): (.*)", ran.out)
    assert view["over"] and "?" not in "".join(told(view))


def test_a_record_that_names_nobody_seats_a_person_against_the_computer(cli, home):
    Record(load(CARDS).start()).save(home / "g.record")
    view = browser(home, (home / "g.record").read_text())("show")
    assert [seat["sitter"] for seat in view["seats"]] == ["you", "computer, medium"]
    assert "ann (person), bob (medium)" in cli("play", "g.record", typed="quit\n").out
