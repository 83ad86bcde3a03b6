"""Each limit gives a refusal that names it, in a process capped in memory and CPU time."""

import json
import subprocess
import sys

import pytest

from ruleboard.interpreter import GameFileError, load, loads

HEAD = "game Big extends tic_tac_toe\n"
BARE = "game Big\nplayers a, b\npiece disk\n"
DOUBLING = "".join(f"def d{n + 1}(p) = d{n}(p) | d{n}(next(p))\n" for n in range(40))
CASES = {
    "file": (HEAD + "# padding\n" * 100_001, "1 MB"),
    "brackets": (HEAD + "win when " + "(" * 5000 + "yes" + ")" * 5000, "200 levels"),
    "nots": (HEAD + "win when " + "not " * 5000 + "yes", "200 levels"),
    "ifs": (HEAD + "after place: " + "if yes: " * 5000 + "win", "200 levels"),
    "indents": (
        HEAD + "after place:\n" + "".join(" " * n + "if yes:\n" for n in range(1, 400)),
        "200 levels",
    ),
    "binders": (HEAD + "win when some " + "p in mine, " * 5000 + "q in mine: yes", "200 levels"),
    "products": (HEAD + "win when turns" + " / 1" * 5000 + " > 1", "200 levels"),
    "chained defs": (
        HEAD + "".join(f"def d{n} = d{n + 1}\n" for n in range(5000)) + "def d5000 = mine",
        "200 levels",
    ),
    "doubling defs": (HEAD + "def d0(p) = p\n" + DOUBLING + "win when some d40(mine)", "200,000"),
    "constants": (
        HEAD + "win when some a in 0..9999, b in 0..9999, c in 0..9999: a + b + c < 0",
        "2,000,000 steps",
    ),
    "points": (BARE + "board: grid 101 x 100", "10,000 points"),
    "side": (BARE + "board: grid 99999999 x 99999999", "10,000"),
    "pieces": (HEAD + "piece die with a: 0..999, b: 0..999", "4,096"),
    "variable": (HEAD + "var v per 0..999, 0..999: bool", "100,000"),
    "number": (HEAD + "win when turns > " + "9" * 5000, "15 digits"),
    "growth": (HEAD + "win when turns * turns * turns * turns > 1", "62"),
    "stack": (HEAD + "stacks to 1000000", "64"),
}
CHILD = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from ruleboard.interpreter import GameFileError, loads
said = {}
for name, text in json.load(sys.stdin).items():
    try:
        loads(text)
    except GameFileError as error:
        said[name] = str(error)
json.dump(said, sys.stdout)
"""


@pytest.fixture(scope="module")
def refusals():
    pytest.importorskip("resource")
    texts = json.dumps({name: text for name, (text, _) in CASES.items()})
    done = subprocess.run(
        [sys.executable, "-I", "-c", CHILD], input=texts, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)


def test_each_limit_is_named(refusals):
    unnamed = [name for name, (_, limit) in CASES.items() if limit not in refusals.get(name, "")]
    assert unnamed == []
    assert max(map(len, refusals.values())) < 50_000


def chain(tmp_path, length):
    (tmp_path / "g0.game").write_text(HEAD)
    for n in range(1, length):
        (tmp_path / f"g{n}.game").write_text(f"game G extends g{n - 1}")
    return tmp_path / f"g{length - 1}.game"


def test_twenty_levels_of_extends_and_no_more(tmp_path):
    assert len(load(chain(tmp_path, 20)).start().moves) == 9
    with pytest.raises(GameFileError, match="20 levels"):
        load(chain(tmp_path, 21))


@pytest.mark.parametrize(
    "condition",
    [
        " or ".join(f"turns == {n}" for n in range(1, 1501)),
        " + ".join(["turns"] * 1500) + " == 1500",
        "not " * 190 + "turns == 1",
        "(" * 190 + "turns == 1" + ")" * 190,
        "some " + "next(" * 95 + "mine" + ")" * 95,
    ],
    ids=["or", "sum", "not", "brackets", "calls"],
)
def test_long_and_deep_rules_below_the_limits_play(condition):
    assert loads(f"{HEAD}win when {condition}").start().play("b2").outcome.winners == ("cross",)
