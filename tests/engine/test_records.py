import os
import random
import subprocess
import sys

import pytest
from mutations import mutate
from playing import bundled, played, random_states

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.files import bundled_path
from ruleboard.interpreter import Record, RecordError, SaveError, load, loads
from ruleboard.interpreter.engine import atomic_write

SHORT = "ruleboard record 1\ngame: alquerques\nplayer white: Zoë\nmoves:\n1. b2-c3\n2. d4xb2\n"


def test_a_record_resumes_in_the_middle_of_a_turn(tmp_path):
    position = "put(white disk, c4)\nput(black disk, {c3, d2})"
    state = load("alquerques", {"jumps": "huffing"}, position).start().play("c4xc2")
    Record(state, {"white": "Ann: the first", "black": "random"}).save(tmp_path / "a.record")
    record = Record.load(tmp_path / "a.record")
    assert record.players == {"white": "Ann: the first", "black": "random"}
    assert [str(move) for move in record.state.moves] == ["jump c2 e2", "stop"]
    assert (record.state.mover, record.state.game.options) == ("white", {"jumps": "huffing"})


def test_a_record_carries_the_rules_that_are_not_bundled(tmp_path):
    (tmp_path / "base.game").write_text("game Base extends alquerques\ndrop duty\n")
    (tmp_path / "mine.game").write_text("game Mine extends base\n\ndrop quiet\n")
    state = played(load(tmp_path / "mine.game").start(), "b2-c3", "b3-b2")
    text = Record(state).text
    for path in tmp_path.iterdir():
        path.unlink()
    assert Record.parse(text).state == state
    assert Record(Record.parse(text).state).text == text


def test_a_record_reads_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base.game").write_text("game Base extends alquerques\n")
    for head in ("game: base.game", "game: base", "rules a.game:\n | game A extends base"):
        (tmp_path / "a.record").write_text(f"{head}\nmoves:\n")
        with pytest.raises(RecordError, match=r"there is no (bundled )?game called 'base"):
            Record.load(tmp_path / "a.record")


@pytest.mark.parametrize(
    ("data", "warnings"),
    [
        (SHORT.encode("utf-8-sig"), 0),
        (SHORT.encode("utf-16"), 0),
        (SHORT.encode("cp1252"), 1),
        (SHORT.replace("\n", "\r\n\r\n").rstrip().encode(), 0),
        (SHORT.replace("\n", "\r").replace(" ", "\xa0").encode(), 0),
        (SHORT.replace(" ", "\t").replace("game: alq", "GAME: Alq").encode(), 0),
        (SHORT.split("\n", 1)[1].encode(), 0),
    ],
    ids=range(7),
)
def test_records_read_as_people_save_them(tmp_path, data, warnings):
    (tmp_path / "a").write_bytes(data)
    record = Record.load(tmp_path / "a")
    assert (record.state.turn, record.players, len(record.warnings)) == (
        2,
        {"white": "Zoë"},
        warnings,
    )


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("record 1", "record 2", 1, "install a newer Ruleboard"),
        ("ruleboard record 1", "Dear diary", 1, "is not a record"),
        ("alquerques", "alqerques", 2, "did you mean 'alquerques'"),
        ("player white", "plyer white", 3, "did you mean 'player'"),
        ("player white", "player whit", 3, "did you mean 'white'"),
        ("player white: Zoë", "option jumps: never", 3, "huffing"),
        ("player white: Zoë", "option jmps: huffing", 3, "jumps"),
        ("player white: Zoë", "game: hex", 3, "twice"),
        ("d4xb2", "b3-b2", 6, "Jumping is compulsory"),
        ("moves:\n1. b2-c3\n2. d4xb2\n", "", 3, "cut short"),
    ],
)
def test_a_faulty_record_gets_the_line(old, new, line, says):
    with pytest.raises(RecordError, match=says) as caught:
        Record.parse(SHORT.replace(old, new))
    assert caught.value.diagnostics[0].span.line == line


def test_changed_rules_warn_and_replay():
    record = Record.parse(SHORT.replace("moves:", "fingerprint: 0123456789abcdef\nmoves:"))
    assert record.state.turn == 2 and "rules have changed" in record.warnings[0].message


def test_the_fingerprint_follows_meaning_and_not_text():
    text = bundled_path("alquerques").read_text(encoding="utf-8")
    digest = fingerprint(bundled("alquerques").core)
    reworded = "# A note.\n" + text.replace("Jumping is compulsory.", "Jump if you can.")
    assert fingerprint(loads(reworded + "\nlook white: colour = red\n").core) == digest
    assert fingerprint(loads(text.replace(">= 50", ">= 51")).core) != digest
    assert fingerprint(load("alquerques", {"jumps": "huffing"}).core) != digest


def test_the_fingerprint_is_the_same_in_every_process():
    code = "from ruleboard.interpreter import load; print(load('lava')._fingerprint)"
    env = {**os.environ, "PYTHONHASHSEED": "7"}
    found = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert found.strip() == fingerprint(bundled("lava").core)


def test_a_mutated_record_is_valid_or_gets_a_clear_error():
    rng, refused = random.Random(8), 0
    game = loads("game Mine extends tic_tac_toe\n", position="turns = 0")
    states = [random_states(each.start(), rng, 6)[-1] for each in (game, bundled("alquerques"))]
    for state in states:
        text = Record(state, {state.game.players[0]: "Ann"}).text
        for _ in range(60):
            try:
                assert len(Record.parse(mutate(text, rng)[0]).state.history) <= 6
            except RecordError as error:
                assert error.diagnostics[0].span is not None
                refused += 1
    assert refused > 40


def saving(path, preamble):
    """Saves over `path` in a process of its own, after some lines that make trouble."""
    code = f"""
import os, resource, signal, sys
from ruleboard.interpreter.engine import SaveError, atomic_write
{preamble}
try:
    atomic_write(sys.argv[1], "new" * 10_000)
except SaveError as error:
    print(error)
"""
    path.write_text("old")
    return subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)


def test_a_kill_during_a_save_leaves_the_earlier_file(tmp_path):
    kill = "os.fsync = lambda fd: os.kill(os.getpid(), signal.SIGKILL)"
    assert saving(tmp_path / "a", kill).returncode == -9
    assert (tmp_path / "a").read_text() == "old"


def test_a_full_disk_leaves_the_earlier_file(tmp_path):
    result = saving(tmp_path / "a", "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert "cannot save" in result.stdout and "earlier file is unchanged" in result.stdout
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_read_only_folder_leaves_the_earlier_file(tmp_path):
    # Root ignores permissions, so that process goes on as an ordinary user.
    lock = "os.chdir(os.path.dirname(sys.argv[1])); os.chmod('.', 0o555)\n"
    result = saving(tmp_path / "a", lock + "if os.geteuid() == 0: os.seteuid(65534)")
    tmp_path.chmod(0o755)
    assert "cannot save" in result.stdout and "permission denied" in result.stdout
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_save_keeps_links_and_modes_and_refuses_a_folder(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(0o600)
    (tmp_path / "link").symlink_to(tmp_path / "a")
    atomic_write(tmp_path / "link", "new")
    assert ((tmp_path / "a").read_text(), (tmp_path / "a").stat().st_mode & 0o777) == ("new", 0o600)
    for path in (tmp_path, tmp_path / "missing" / "a"):
        with pytest.raises(SaveError, match="cannot save"):
            atomic_write(path, "new")
