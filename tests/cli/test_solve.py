"""`ruleboard solve`."""

import pytest

from ruleboard.interpreter.players.solving.solver import PositionSolver

ENDING = "tic_tac_toe", "a1", "a2", "b1", "--backend", "python"


def test_json_gives_the_result_for_the_mover(cli):
    found = cli("solve", *ENDING, "--values", "--json").json
    assert (found["mover"], found["result"], found["shortest"]) == ("nought", "loss", True)
    assert found["line"][0] == "place c1" and len(found["line"]) == 4
    assert set(found["values"].values()) == {"loss"} and found["positions"] > 0


def test_the_winner_is_named(cli):
    ran = cli("solve", *ENDING)
    assert ran.status == 0 and "Cross can force a win in 4 moves" in ran.out
    assert "The engine did the work" in ran.out


def test_running_out_of_time_is_no_fault(cli):
    ran = cli("solve", "alquerques", "--backend", "python", "--seconds", "0.05", "--json")
    assert (ran.status, ran.json["result"], ran.json["line"]) == (0, None, [])


def test_running_out_of_room_says_what_is_proved(cli):
    ran = cli("solve", "connect_four", "--backend", "python", "--memory", "1")
    assert ran.status == 0 and "not proved" in ran.out and "--memory" in ran.out
    assert "Red cannot force a win within" in ran.out


def test_ctrl_c_still_reports(cli, monkeypatch):
    def interrupt(solver):
        raise KeyboardInterrupt

    monkeypatch.setattr(PositionSolver, "_value_moves", interrupt)
    ran = cli("solve", *ENDING, "--values")
    assert ran.status == 130 and "Cross can force a win" in ran.out and "Stopped" in ran.out


def test_ctrl_c_while_compiling_claims_nothing(cli, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(PositionSolver, "__init__", interrupt)
    ran = cli("solve", *ENDING, "--json")
    assert (ran.status, ran.json["result"], ran.json["complete"]) == (130, None, False)


def test_a_result_that_leaves_out_the_payoffs_is_not_called_best_play(cli, tmp_path):
    path = tmp_path / "grab.game"
    path.write_text(
        "game Grab\nplayers ann, bob\npayoff chips: 0..3\n"
        "may grab(n in 1..3): chips[mover] = n\ndraw when turns >= 2\n"
    )
    for words in (["solve"], ["analyse", "--games", "1", "--workers", "1"]):
        out = cli(*words, str(path), "--backend", "python").out
        assert "Neither side can force a win" in out and "by who wins alone" in out
        assert "best play" not in out and "best line" not in out


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        (["djambi"], 1, "players"),
        (["tic_tac_toe", "a1", "a2", "b1", "b2", "c1"], 1, "already over"),
        (["tic_tac_toe", "--seconds", "0"], 2, "more than 0"),
        (["tic_tac_toe", "--all"], 2, "puzzles"),
    ],
)
def test_what_cannot_be_solved_is_told_why(cli, words, status, reason):
    ran = cli("solve", *words)
    assert ran.status == status and reason in ran.err
