"""Verdicts, through `ruleboard lemma --json`."""

import json
import tomllib
from pathlib import Path

import pytest

from ruleboard.interpreter.lemma import Table

KEYS = ["verdict", "reason", "kind", "rules", "dormant", "message", "suggestions"]
KINDS = ("negates", "forbidden", "invariants", "duties", "effects", "outcomes")
OWN = tomllib.loads(Path(__file__).with_name("verdicts.toml").read_text(encoding="utf-8"))
SHARED = Path(__file__).parents[3] / "shared/lemma-cases.toml"
SAMPLE = tomllib.loads(SHARED.read_text(encoding="utf-8"))["case"] if SHARED.exists() else []


def verdicts(cli, lines, *flags):
    ran = cli("lemma", "--json", *flags, typed="\n".join(lines) + "\n")
    found = [json.loads(line) for line in ran.out.splitlines()]
    assert (ran.status, len(found)) == (0, len(lines))
    assert all(list(verdict) == KEYS and verdict["message"] for verdict in found)
    return found


def drawn(state):
    def disk(piece):
        return piece.kind + " down" * (piece.attributes["side"] == "down")

    return ", ".join(f"{at} {'/'.join(map(disk, stack))}" for at, stack in state.board.items())


@pytest.mark.parametrize(
    "case", [pytest.param(c, id=f"{g}: {name}") for g in OWN for name, c in OWN[g].items()]
)
def test_verdict(cli, case):
    lines = case["turns"].split("\n")
    flags = ("--save", "table.lemma") if "board" in case else ()
    *before, last = verdicts(cli, [line.removeprefix("refused: ") for line in lines], *flags)
    for line, verdict in zip(lines, before, strict=False):
        assert verdict["reason"] == ("example" if line.startswith("refused:") else None), verdict
    gets = case.get("gets", "accepted")
    expected = {
        "verdict": "accepted" if gets == "accepted" else "refused",
        "reason": None if gets == "accepted" else "contradiction" if gets in KINDS else gets,
        "kind": gets if gets in KINDS else None,
        "rules": case.get("rules", []),
        "dormant": case.get("dormant", []),
    }
    assert {key: last[key] for key in expected} == expected, last["message"]
    if "board" in case:
        assert drawn(Table.resume("table.lemma").state) == case["board"]


@pytest.mark.parametrize("case", SAMPLE, ids=lambda case: case["name"])
def test_the_sample_beside_the_checkout(cli, case):
    *before, last = verdicts(cli, [*case.get("before", []), case["line"]])
    assert all(verdict["verdict"] == "accepted" for verdict in before)
    assert last["verdict"] == ("refused" if "reason" in case else "accepted"), last["message"]
    assert (last["reason"], last["kind"]) == (case.get("reason"), case.get("kind"))
    assert last["rules"] == case.get("rules", last["rules"])
    assert last["dormant"] == case.get("dormant", [])


@pytest.mark.parametrize(
    ("turns", "rule"),
    [
        (["may place when piece is red and to in edge => red a5"], "never place when to in edge"),
        (["may place when piece is red => red a5"], "never place when piece is red"),
        (["may place when piece is red and to in corners => red a5"], "place only when to in gold"),
        (["must place when to in gold => red e5"], "must place when to in edge"),
        (["may place => red e5", "win when some green => red d5"], "lose when some yellow"),
        (["may place when piece is red => red e5"], "may place when to in gold & neighbours(red)"),
        (["may place => red e5"], "may lift when at in gold"),
    ],
)
def test_a_suggested_rewording_is_sound(turns, rule):
    table = Table(["Ann", "Bob"])
    assert all(table.submit(turn).accepted for turn in turns)
    refusal = table.check(rule)
    assert "Meta-rule " in refusal.message
    for number in refusal.rules:
        quoted = table.rules[number - 1]
        assert f"Rule {number}, by {quoted.author}: {quoted.text}" in refusal.message
    assert table.check(refusal.message.splitlines()[-1].split(": ", 1)[1]).accepted


def test_a_witness_shows_the_clash():
    table = Table()
    table.submit("must place when to in gold => place red e5")
    witness = table.check("must place when to in edge").witness
    shared = {"c3", "c7", "g3", "g7"}
    assert shared <= witness.state.board.keys()
    assert witness.move.choices["to"] in table.points("edge - gold")
    assert witness.move not in witness.state.moves
