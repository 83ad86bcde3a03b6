"""A fault of Ruleboard's own is reported, and the table goes on as it was."""

import json

import pytest

from ruleboard.interpreter.lemma.interpreting import offers
from ruleboard.interpreter.web.service import Job, Service
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST, Store


@pytest.mark.parametrize("verb", ["read", "check", "turn"])
def test_a_fault_in_reading_english_leaves_the_table_as_it_was(tmp_path, monkeypatch, verb):
    service = Service(Shelf({}), Store(tmp_path))
    service.answer(Job("open", {"kind": "lemma", "players": ["Ann", "Bob"]}, "table"))
    key = service.keys[HOST]

    def ask(verb, **body):
        return service.answer(Job(verb, body, "table", key))

    ask("turn", rule="may place", example="place red e5")
    before = ask("record").content
    monkeypatch.setattr(offers, "rule_of", lambda *_: 1 / 0)
    failed = ask(verb, rule="No yellow may ever go in a corner")
    assert failed.status == 500 and "as it was" in json.loads(failed.content)["error"]
    assert ask("record").content == before and b"place red e5" in before
    assert ask("turn", rule="never place when to in edge", example="place red d4").status == 200
    assert b"place red d4" in ask("record").content
