"""Verdicts, through `ruleboard lemma --json`."""

import json
import tomllib
from pathlib import Path

import pytest

from ruleboard.interpreter.lemma import Table

KEYS = ["verdict", "reason", "kind", "rules", "dormant", "message", "suggestions"]
KINDS = ("negates", "forbidden", "invariants", "duties", "effects", "outcomes")
FILES = [Path(__file__).with_name(name) for name in ("verdicts.toml", "rulings.toml")]
OWN = [
    pytest.param(case | {"match": group.startswith("match")}, id=f"{path.stem}, {group}: {name}")
    for path in FILES
    for group, cases in tomllib.loads(path.read_text(encoding="utf-8")).items()
    for name, case in cases.items()
]
SETTLED = tomllib.loads(Path(__file__).with_name("settled.toml").read_text(encoding="utf-8"))[
    "case"
]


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


@pytest.mark.parametrize("case", OWN)
def test_verdict(cli, case):
    lines = case["turns"].split("\n")
    flags = ("--save", "table.lemma") if "board" in case else ("--match",) * case["match"]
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


@pytest.mark.parametrize("case", SETTLED, ids=lambda case: case["name"])
def test_a_settled_verdict(cli, case):
    *before, last = verdicts(cli, [*case.get("before", []), case["line"]])
    assert all(verdict["verdict"] == "accepted" for verdict in before)
    assert last["verdict"] == ("refused" if "reason" in case else "accepted"), last["message"]
    assert (last["reason"], last["kind"]) == (case.get("reason"), case.get("kind"))
    assert last["rules"] == case.get("rules", last["rules"])
    assert last["dormant"] == case.get("dormant", [])


def test_a_witness_shows_the_clash():
    table = Table()
    table.submit("must place when to in gold => place red e5")
    witness = table.check("must place when to in edge").witness
    shared = {"c3", "c7", "g3", "g7"}
    assert shared <= witness.state.board.keys()
    assert witness.move.choices["to"] in table.points("edge - gold")
    assert witness.move not in witness.state.moves
