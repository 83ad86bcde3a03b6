import json
import os
import signal
import socket
import sys
from collections import Counter
from html.parser import HTMLParser

import psutil
import pytest
from small_games import BETTING, ENDLESS, NIM, OVERFLOWING

from ruleboard.interpreter import extras, loads
from ruleboard.interpreter.cli import main
from ruleboard.interpreter.playtest.fortunes import Fortunes
from ruleboard.interpreter.playtest.page import page
from ruleboard.interpreter.playtest.plan import plan
from ruleboard.interpreter.playtest.report import playtest
from ruleboard.interpreter.playtest.tables import tables
from ruleboard.interpreter.playtest.tally import distribution, proportion
from ruleboard.interpreter.playtest.workers import on_cores

QUICK = ["--seed=3", "--games=8", "--simulations=16", "--backend=python"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    games = {"nim": NIM, "endless": ENDLESS, "overflowing": OVERFLOWING}
    games["misere"] = "game Misere extends nim\nreplace last: lose when left == 0\n"
    for name, text in games.items():
        (tmp_path / f"{name}.game").write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def analyse(folder, capsys):
    def run(*words):
        assert main(["analyse", *QUICK, "--workers=1", "--json", *words]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def small_plan(count=12):
    return plan([("nim", loads(NIM, {"heap": 21}))], count=count, simulations=6, backend="python")


def test_the_interval_is_wilsons():
    # Worked from the formula: (p + z²/2n ± z √(p(1 - p)/n + z²/4n²)) / (1 + z²/n).
    assert proportion(81, 263) == {"count": 81, "share": 0.308, "low": 0.2553, "high": 0.3662}
    assert proportion(0, 20) == {"count": 0, "share": 0, "low": 0, "high": 0.1611}


def test_a_distribution_gives_its_mean_and_quantiles():
    found = distribution(Counter({1: 1, 2: 7, 10: 2}))
    keys = ("mean", "least", "tenth", "median", "ninetieth", "most")
    assert [found[key] for key in keys] == [3.5, 1, 1, 2, 10, 10]


@pytest.mark.parametrize("backend", ["python", "native"])
def test_a_solved_game_is_reported_as_solved(analyse, backend):
    report = analyse("nim.game", "-heap=5", "--simulations=200", f"--backend={backend}")
    (nim,) = report["subjects"]
    assert (nim["backend"], nim["games"], report["stopped"]) == (backend, 8, None)
    assert [seat["count"] for seat in nim["wins"].values()] == [8, 0]
    assert nim["turns"]["counts"] == [[3, 8]]
    assert {name: part["count"] for name, part in nim["endings"].items()} == {"last": 8}
    assert {name: rule["per_game"] for name, rule in nim["rules"].items()} == {"take": 3, "last": 1}
    assert "The game favours first, with 100% of the wins." in report["findings"]


def test_thinking_beats_random_play_and_chance_keeps_its_odds():
    nim = playtest(small_plan(80), workers=1)["subjects"][0]
    assert [(m["simulations"], m["against"], m["games"]) for m in nim["thinking"]] == [(6, 0, 20)]
    assert nim["thinking"][0]["low"] > 0.5
    betting = plan([("", loads(BETTING))], count=60, simulations=60, backend="python")
    wins = playtest(betting, workers=1)["subjects"][0]["wins"]["one"]
    assert wins["low"] < 0.75 < wins["high"]


def test_a_rule_matters_only_where_it_makes_a_difference(analyse, folder):
    more = """
rule shy: never take when left == 5 and n == 3
rule idle: never take when left == 30
follow-up rest
rule offer: after take: then rest
rule restless: never rest
rule nothing: after take when left == 0: left = 0
rule hopeless: after take: then take(n: 3 if left < 3 else none)
"""
    (folder / "more.game").write_text(NIM + more, encoding="utf-8")
    report = analyse("more.game", "-heap=5")
    assert report["subjects"][0]["rules"]["shy"]["per_game"] == 1
    assert report["subjects"][0]["rules"]["restless"]["share"] == 1
    unseen = "Not seen at work in 8 games: idle, offer, nothing, hopeless."
    assert any(finding.startswith(unseen) for finding in report["findings"])


def test_a_rule_that_works_by_threat_is_not_called_idle(analyse, folder):
    (folder / "trap.game").write_text(NIM + "rule trap: after take when n == 2: lose\n")
    report = analyse("trap.game", "-heap=5", "--simulations=100")
    [said] = [finding for finding in report["findings"] if "trap" in finding]
    assert "threat" in said
    assert "matter" not in said


def test_a_variant_stands_beside_its_parent(analyse):
    report = analyse("misere.game", "-heap=4", "--simulations=100")
    wins = {s["label"]: s["wins"]["first"]["count"] for s in report["subjects"]}
    assert wins == {"Nim": 0, "Misere": 8}
    assert "wins for first go from 0% to 100%" in report["findings"][-1]
    assert len(analyse("misere.game", "--no-parent")["subjects"]) == 1


def test_the_values_of_an_option_or_two_games_stand_side_by_side(analyse):
    subjects = analyse("nim.game", "--vary", "heap=3,4")["subjects"]
    assert {s["label"]: s["wins"]["first"]["count"] for s in subjects} == {"heap=3": 8, "heap=4": 0}
    subjects = analyse("nim.game", "overflowing.game", "-heap=2")["subjects"]
    assert [s["options"] for s in subjects] == [{"heap": 2}, {}]


def test_it_leads_with_a_forced_result_and_values_the_openings(analyse, capsys):
    report = analyse("nim.game", "-heap=5", "--simulations=200")
    (nim,) = report["subjects"]
    forced = "First wins by force in 3 moves, counting both sides, starting with take 1."
    assert report["findings"][0] == forced
    openings = {one["move"]: (one["games"], one["share"], one["proved"]) for one in nim["openings"]}
    lost = 0, None, "loss"
    assert openings == {"take 1": (8, 1, "win"), "take 2": lost, "take 3": lost}
    assert (nim["decisive"]["share"], nim["reversed"]["share"], nim["settled"]["most"]) == (1, 0, 0)
    main(["analyse", "nim.game", "-heap=4", *QUICK, "--workers=1"])
    assert capsys.readouterr().out.startswith("Second wins by force in 2 moves")
    assert analyse("nim.game", "--no-solve")["subjects"][0]["solved"] is None


def test_a_game_of_chance_is_not_solved_and_says_why(analyse, folder):
    (folder / "betting.game").write_text(BETTING, encoding="utf-8")
    solved = analyse("betting.game")["subjects"][0]["solved"]
    assert (solved["result"], solved["reason"]) == (None, "chance takes part in it")


def test_a_lead_counts_as_lost_only_if_it_was_clear_for_a_while():
    def course(*for_first):
        fortunes = Fortunes(2)
        for number, value in enumerate(for_first):
            fortunes.note(number % 2, 1 - value if number % 2 else value)
        return fortunes.reversed([0]), fortunes.settled([0])

    assert course(0.2, 0.1, 0.2, 0.5, 0.9) == (True, 80)
    assert course(0.5, 0.1, 0.8, 0.9, 0.9) == (False, 40)


DICE = """
game Dice
option odds: 0..4 = 1
option bonus: 0..2 = 0
players one, two
follow-up roll(n in 1..6):
    if n <= odds + bonus: one wins
    else: two wins
play:
    chance: roll
    draw
"""
"""It is fair just when the options add up to three."""


def test_the_settings_of_several_options_are_ranked_by_fairness(analyse, folder, capsys):
    (folder / "dice.game").write_text(DICE, encoding="utf-8")
    words = ["dice.game", "--vary", "odds", "--vary", "bonus=0,2", "--games=150", "--simulations=1"]
    report = analyse(*words)
    labels = [row["label"] for row in report["ranking"]]
    assert set(labels[:2]) == {"odds=3 bonus=0", "odds=1 bonus=2"}
    assert set(labels[-2:]) == {"odds=0 bonus=0", "odds=4 bonus=2"}
    assert report["findings"][0].startswith(f"The fairest setting is {labels[0]}, with a gap of")
    assert [table.title for table in tables(report)] == ["Fairest first"]
    assert "10. odds=" in page(report)


def test_a_setting_that_is_won_by_force_ranks_below_one_that_is_not(analyse, folder):
    text = f"{NIM}option limit: 2..9 = 9\ndraw when turns >= limit and left > 0\n"
    (folder / "short.game").write_text(text, encoding="utf-8")
    ranking = analyse("short.game", "-heap=5", "--vary", "limit=9,2")["ranking"]
    assert [(r["label"], r["forced"]) for r in ranking] == [("limit=2", None), ("limit=9", "first")]


def test_games_that_fault_or_never_end_are_counted(analyse):
    report = analyse("overflowing.game", "endless.game", "--move-limit=4", "--backend=native")
    faulty, endless = report["subjects"]
    assert (faulty["faulted"]["count"], endless["unfinished"]["count"]) == (8, 8)
    assert all(fault.startswith("overflowing.game:7:") for fault in faulty["faults"])
    assert "Endless: 8 games had not ended after 4 moves." in report["findings"]


def test_without_llvmlite_it_says_so_and_uses_the_engine(analyse, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    (nim,) = analyse("nim.game", "--backend=auto", "--simulations=50")["subjects"]
    assert (nim["backend"], nim["games"]) == ("python", 8)
    assert 'pip install -e ".[native]"' in nim["backend_reason"]


def test_the_summary_and_the_page_show_a_title_as_text(folder, capsys):
    title = "<script>[red]x</script> & <img src=x>"
    (folder / "odd.game").write_text(NIM.replace("game Nim", f'game "{title}"'), encoding="utf-8")
    assert main(["analyse", "odd.game", "nim.game", *QUICK, "--workers=1", "--html=r.html"]) == 0
    assert title in capsys.readouterr().out
    tags, attributes, texts = set(), set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, given: (tags.add(tag), attributes.update(dict(given)))
    parser.handle_data = texts.append
    parser.feed((folder / "r.html").read_text(encoding="utf-8"))
    assert {"svg", "rect", "table"} <= tags
    assert not tags & {"script", "img", "link"}
    assert not attributes & {"src", "href"}
    assert title in texts


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vary", "heep"], "no option 'heep' to vary: its options are -heap=1..30"),
        (["--vary", "heap"], "list some, as --vary heap=1,30"),
        (["--vary", "heap=1,99"], "99"),
        (["--vary", "heap=" + ",".join(map(str, range(65)))], "65 settings, and at most 64"),
        (["misere.game", "--vary", "heap=1"], "not both"),
        (["misere.game", "-heep=1"], "heep"),
        (["--games", "0"], "--games"),
        (["--seconds", "0"], "--seconds"),
        (["--html", "missing/report.html"], "--html"),
    ],
)
def test_wrong_usage_is_named_before_any_game_is_played(folder, capsys, words, message):
    assert main(["analyse", "nim.game", *words]) == 2
    assert message in capsys.readouterr().err


def test_trials_are_drawn_only_as_they_are_needed():
    trials = small_plan(10**9).trials()
    results = on_cores(trials, workers=2)
    next(results)
    results.close()
    assert next(trials).number < 1_000


def test_a_lost_worker_costs_no_result_and_the_number_of_workers_changes_none():
    killed = []

    def kill_one_worker():
        if not killed:
            workers = [p for p in psutil.Process().children() if "LokyProcess" in str(p.cmdline())]
            killed.append(workers[0])
            workers[0].kill()

    assert playtest(small_plan(), workers=2, progress=kill_one_worker) == playtest(
        small_plan(), workers=1
    )
    assert not killed[0].is_running()


def test_a_dask_cluster_gives_the_same_report_even_if_it_loses_a_worker(analyse):
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, scheduler_kwargs={"dashboard": False}, **settings) as cluster:
        address, doomed = cluster.scheduler_address, [cluster.workers[0].pid]
        assert analyse("nim.game", "--cluster", address) == analyse("nim.game")
        report = playtest(
            small_plan(),
            cluster=address,
            progress=lambda: doomed and os.kill(doomed.pop(), signal.SIGKILL),
        )
    assert report == playtest(small_plan(), workers=1)


def test_a_scheduler_that_goes_leaves_a_report_of_the_games_so_far():
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        address = cluster.scheduler_address
        report = playtest(small_plan(10**6), cluster=address, progress=cluster.close)
    assert report["stopped"] == f"lost touch with the cluster at '{address}'"
    assert report["played"] > 0


@pytest.mark.parametrize(
    ("there", "said"), [(None, "scheduler needs Ruleboard too"), ("0.9", "has Ruleboard 0.9")]
)
def test_a_cluster_without_this_ruleboard_is_told_so(folder, capsys, monkeypatch, there, said):
    from distributed import Client, LocalCluster

    def asked(client, version, name):
        return there or version("a package that is not installed")

    monkeypatch.setattr(Client, "run_on_scheduler", asked)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with LocalCluster(n_workers=0, processes=False, **settings) as cluster:
        assert main(["analyse", "nim.game", *QUICK, "--cluster", cluster.scheduler_address]) == 1
    assert said in capsys.readouterr().err


def test_an_unreachable_cluster_is_a_clear_error(folder, capsys):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
    assert main(["analyse", "nim.game", *QUICK, "--cluster", address]) == 1
    assert f"cannot reach a Dask scheduler at '{address}'" in capsys.readouterr().err


def test_a_time_limit_reports_the_games_so_far(analyse):
    report = analyse("nim.game", "--games=1000000", "--seconds=0.01")
    assert report["stopped"] == "out of time"
    assert 0 < report["played"] < report["planned"]


def test_the_bar_moves_and_ctrl_c_reports_the_games_so_far(folder):
    import pexpect

    words = ["-m", "ruleboard.interpreter.cli", "analyse", "nim.game", *QUICK, "--games=100000"]
    terminal = pexpect.spawn(
        sys.executable, words, encoding="utf-8", timeout=60, env=os.environ | {"TERM": "xterm"}
    )
    terminal.expect(r"[1-9]\d+/150000")
    terminal.sendintr()
    shown = terminal.read()
    terminal.close()
    assert terminal.exitstatus == 130
    assert "Stopped early (interrupted)" in shown
    assert "first wins" in shown
    assert "Traceback" not in shown
