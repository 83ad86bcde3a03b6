"""No command writes over a file of another kind, and no process saves over another's turns."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from ruleboard.interpreter import Record, SaveError, load
from ruleboard.interpreter.cli import main
from ruleboard.interpreter.lemma import Table

RULEBOARD = [sys.executable, "-m", "ruleboard.interpreter.cli"]
RULES = 'game "Mine" extends tic_tac_toe\n'
QUICK = "tic_tac_toe --games 2 --simulations 2 --workers 1"
FILES = {
    "mine.game": (RULES.encode(), "the rules of a game"),
    "mine.svg": (RULES.encode("utf-16"), "the rules of a game"),
    "evening": (b"ruleboard record 1\ngame: hex\nmoves:\n", "a saved game"),
    "table.html": (b"# ours\nruleboard lemma log 1\n", "a Lemma log"),
    "photo.svg": (b"\x89PNG\r\n\x1a\n\0\0", "another kind of file"),
    "notes.txt": (b"Buy an <svg> book\n", "another kind of file"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return tmp_path


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "command", ["show hex --svg", f"analyse {QUICK} --html", "lemma --json --export"]
)
def test_an_output_leaves_a_file_of_another_kind_alone(folder, capsys, command, name):
    data, kind = FILES[name]
    (folder / name).write_bytes(data)
    assert main([*command.split(), name]) == 1
    assert f"{name} already exists and holds {kind}" in capsys.readouterr().err
    assert (folder / name).read_bytes() == data


def test_an_output_replaces_one_of_its_own_kind_and_no_other(folder, capsys):
    for game in ("hex", "tic_tac_toe"):
        assert main(["show", game, "--svg", "out"]) == 0
    assert "k11" not in (folder / "out").read_text()
    assert main(["analyse", *QUICK.split(), "--html", "out"]) == 1
    assert main(["play", "hex", "--save", "out"]) == 1
    assert capsys.readouterr().err.count("out already exists and holds an SVG picture") == 2


def started(*words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*RULEBOARD, *words], text=True, **pipes)


def say(process, line, until):
    print(line, file=process.stdin, flush=True)
    return next(answer for answer in process.stdout if until in answer)


def test_a_second_process_on_a_record_is_told_and_changes_nothing(folder, capsys):
    start = load("tic_tac_toe").start()
    Record(start).save("ours.record")
    with started("play", "ours.record", "--seats", "person") as first:
        say(first, "a1\nhistory", until="1. ")
        before = (folder / "ours.record").read_bytes()
        assert main(["play", str(folder / "ours.record")]) == 1
        assert main(["play", "hex", "--save", "ours.record"]) == 1
        assert capsys.readouterr().err.count("is open in another Ruleboard") == 2
        with pytest.raises(SaveError, match="another Ruleboard"):
            Record(start).save("ours.record")
        assert (folder / "ours.record").read_bytes() == before
        first.kill()
    # A process that is killed outright leaves no lock behind.
    Record(Record.load("ours.record").state.play("b2")).save("ours.record")
    assert len(Record.load("ours.record").state.history) == 2


def test_a_second_process_on_a_log_is_told_and_an_outside_change_is_kept(folder, capsys):
    Table(["ann", "bo"]).save("ours.lemma")
    with started("lemma", "ours.lemma", "--json") as first:
        assert "accepted" in say(first, "may place => place red e5", until="{")
        assert main(["lemma", "ours.lemma", "--json"]) == 1
        assert "ours.lemma is open in another Ruleboard" in capsys.readouterr().err
        edited = (folder / "ours.lemma").read_text() + "# from another machine\n"
        (folder / "ours.lemma").write_text(edited)
        _, said = first.communicate("never place when to in edge => place red e4\n")
    assert "ours.lemma was changed by another program" in said
    assert (folder / "ours.lemma").read_text() == edited
    [rescued] = (folder / "state").rglob("*.lemma")
    assert len(Table.resume(rescued).rules) == 2


@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_a_killed_playtest_leaves_no_process(how):
    line = "analyse tic_tac_toe --games 100000 --simulations 2 --workers 2 --json"
    with started(*line.split()) as parent:
        family = psutil.Process(parent.pid)
        while sum(sum(c.cpu_times()[:2]) > 1 for c in family.children()) < 2:
            assert parent.poll() is None
            time.sleep(0.05)
        children = family.children(recursive=True)
        parent.send_signal(getattr(signal, how))
        # The children share these pipes, so this returns only once they have all gone.
        report, _ = parent.communicate(timeout=60)
    _, left = psutil.wait_procs(children, timeout=1)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
    if how == "SIGTERM":
        assert (parent.returncode, json.loads(report)["stopped"]) == (130, "interrupted")
