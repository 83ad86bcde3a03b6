import json
from pathlib import Path

import pytest
from small_games import NIM

from ruleboard.interpreter.cli import main


@pytest.mark.parametrize("backend", ["python", "native"])
def test_it_counts_uniformly_random_playouts(tmp_path, capsys, backend):
    path = tmp_path / "nim.game"
    path.write_text(NIM, encoding="utf-8")
    words = ["bench", str(path), "-heap=3", "--playouts=2000", f"--backend={backend}", "--json"]
    assert main(words) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["backend"], report["playouts"]) == (backend, 2000)
    assert (report["compile_seconds"] > 0) == (backend == "native")
    # From heaps of 0, 1 and 2 a game lasts 0, 1 and 3/2 moves, so from 3 it lasts 1 + 5/6.
    length = report["moves_per_second"] / report["playouts_per_second"]
    assert length == pytest.approx(11 / 6, abs=0.06)


TOO_WIDE = str(Path(__file__).parents[1] / "support" / "too_wide.game")


def test_it_says_why_a_game_is_not_compiled(capsys):
    assert main(["bench", TOO_WIDE, "--playouts=1"]) == 0
    said = capsys.readouterr().out
    assert "Backend: python" in said
    assert "more than 1,024 points" in said
    assert main(["bench", TOO_WIDE, "--backend=native"]) == 1


def test_a_bad_time_is_wrong_usage(capsys):
    assert main(["bench", "lava", "--seconds=-1"]) == 2
    assert "--seconds" in capsys.readouterr().err


def test_the_engine_takes_over_when_machine_code_gives_up_in_play(tmp_path, capsys):
    path = tmp_path / "asking.game"
    path.write_text(
        "board: grid 9 x 8\nplayers a, b\npiece m\nmay place(to in empty): put(m, to)\n"
        "follow-up ask(at in board): remove(at & theirs)\n"
        "after place: for each p in board: then ask(at: p)\ndraw when turns >= 1"
    )
    assert main(["bench", str(path), "--playouts", "2", "--json"]) in (0, None)
    report = json.loads(capsys.readouterr().out)
    assert (report["backend"], report["moves"]) == ("python", 2 * (1 + 9 * 8))


CROWDED = """game Crowded
board: grid 5 x 5
players one, two
piece stone
def crowding(p) = sum(count(reach(q, empty - p)) for q in empty)
rule lay: may place(to in empty): put(stone, to)
rule quick: never place when to is a1
"Leave room to breathe. This sentence is not needed."
rule slow: {}
rule full: draw when stuck
"""


@pytest.mark.parametrize("backend", ["native", "python"])
@pytest.mark.parametrize(
    "rule", ["never place when crowding(to) == 7", "after place when crowding(to) == 7: lose"]
)
def test_a_profile_names_the_rule_that_takes_the_time(tmp_path, capsys, backend, rule):
    (path := tmp_path / "crowded.game").write_text(CROWDED.format(rule))
    command = ["bench", str(path), "--profile", "--seconds=0.1", f"--backend={backend}"]
    assert main([*command, "--json"]) == 0
    first, *others = json.loads(capsys.readouterr().out)["profile"]
    assert (first["kind"], first["name"], first["line"]) == ("rule", "slow", 9)
    assert first["share"] + sum(other["share"] for other in others) == pytest.approx(1)
    assert main(command) == 0
    assert "%  Leave room to breathe. (crowded.game, line 9)" in capsys.readouterr().out
