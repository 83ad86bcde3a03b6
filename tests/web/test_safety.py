"""What the server refuses, and what it survives."""

import asyncio
import base64
import errno
import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from starlette.responses import Response
from web_server import Server

from ruleboard.interpreter.cli import main
from ruleboard.interpreter.web.guard import Guard
from ruleboard.interpreter.web.service import Job, Service
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import Store


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "games.example"},
        {"Host": "localhost.example"},
        {"Origin": "http://games.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.http.get("/api/games", headers=headers).status_code == 403
    opening = server.http.post("/api/tables", json={"kind": "write"}, headers=headers)
    assert opening.status_code == 403


@pytest.mark.parametrize(
    ("listening", "host", "status"),
    [
        ("127.0.0.1", "192.0.2.7:8642", 403),
        ("192.0.2.7", "192.0.2.7:8642", 200),
        ("0.0.0.0", "192.0.2.7:8642", 200),
        ("0.0.0.0", "games.example:8642", 403),
        ("::1", "[::1]:8642", 200),
        ("::1", "[::1", 403),
    ],
)
def test_the_hosts_answered_follow_the_address_listened_on(listening, host, status):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(Guard(Response(), listening)))
    # Playwright keeps a loop running in this thread, once any test has used the browser.
    with ThreadPoolExecutor(1) as thread:
        asking = client.get("http://localhost/", headers={"Host": host})
        reply = thread.submit(asyncio.run, asking).result()
    assert reply.status_code == status


def test_the_page_is_served_to_itself_under_a_strict_policy(server):
    reply = server.http.get("/", headers={"Origin": server.address})
    policy = reply.headers["content-security-policy"]
    assert reply.status_code == 200
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert server.http.get("/", headers={"Host": f"localhost:{server.port}"}).status_code == 200


def test_no_file_is_reached_that_was_not_given(server):
    private = server.home / "private.game"
    table = server.open(kind="write")
    for line in ("extends private", f'extends "{private}"', 'extends "./private.game"'):
        faults = table.do("edit", text=f"game Mine {line}")["draft"]["faults"]
        assert "there is no game called" in faults[0]["text"]
    faults = table.do("edit", text="game Mine extends race\nuse private")["draft"]["faults"]
    assert "there is no library called" in faults[0]["text"]
    assert table.do("edit", text="game Mine extends race")["draft"]["faults"] == []

    records = [f"game: {private}", "game: private", "rules a.game:\n | game A extends private"]
    uploads = [f"ruleboard record 1\n{record}\nmoves:\n" for record in records]
    uploads.append(f"ruleboard lemma log 1\nperson: a\nperson: b\nequipment: {private}\n")
    requests = [{"upload": base64.b64encode(text.encode()).decode()} for text in uploads]
    for kind in ("play", "write", "lemma"):
        requests += [{"kind": kind, "game": game} for game in (str(private), "private.game")]
    for request in requests:
        assert "there is no " in server.http.post("/api/tables", json=request).json()["error"]
    assert server.http.get("/static/%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([], "JSON object"),
        ({"kind": 3}, "'kind' must be text"),
        ({"kind": "nap"}, "play, write, lemma"),
        ({"kind": "play", "game": "alqerques"}, "did you mean 'alquerques'"),
        ({"kind": "play", "game": "hex", "seats": {"nobody": "person"}}, "no seat called"),
        ({"kind": "play", "game": "race.game", "seats": {"solo": "cat"}}, "not 'cat'"),
        ({"kind": "play", "game": "hex", "options": {"speed": "2"}}, "speed"),
        ({"kind": "lemma", "game": "hex"}, "not equipment"),
        ({"upload": "***"}, "base 64"),
        ({"upload": "AAAA"}, "not text"),
    ],
)
def test_a_faulty_request_says_why_and_opens_no_table(server, body, cause):
    before = set(os.listdir(server.store))
    reply = server.http.post("/api/tables", json=body)
    assert reply.is_client_error
    assert cause in reply.json()["error"]
    assert set(os.listdir(server.store)) == before


def test_a_table_answers_only_its_own_keys_and_verbs(server):
    table = server.open("race.game")
    wrong = table.token[:16] + "0" * 32
    assert server.http.post(f"/api/tables/{wrong}/show", json={}).status_code == 404
    assert server.http.delete(f"/api/tables/{wrong}").status_code == 404
    assert table.post("saved").status_code == 404
    assert server.http.post(f"/api/tables/{table.token}/show", content="{}").status_code == 415
    assert table.post("move", move="a" * 2_100_000).status_code == 413
    assert "1 MB" in server.open(kind="write").refused("edit", text="#" * 1_000_001)


def test_a_thinking_computer_holds_up_no_other_table(server):
    slow, quick = server.open("lava", seats={"red": "hard"}), server.open("race.game")
    with ThreadPoolExecutor(1) as thread:
        thinking = thread.submit(slow.post, "advance")
        time.sleep(0.2)
        for move in ("a1-b1", "b1-c1", "c1-d1"):
            view = quick.do("move", move=move)
        assert view["over"]
        assert not thinking.done()
        assert server.http.delete(f"/api/tables/{slow.token}").status_code == 200
        assert thinking.result().status_code == 503


def test_games_outlast_their_workers_and_the_server_and_their_number_is_limited(server, tmp_path):
    race = tmp_path / "race.game"
    race.write_text((server.home / "race.game").read_text())
    limits = {"store.MOST_TABLES": 3, "workers.MOST_WORKERS": 2}
    with Server(tmp_path, race, limits=limits) as own:
        game, draft = own.open("race.game"), own.open(kind="write")
        table = own.open("lemma", "lemma")
        game.do("move", move="a1-b1")
        draft.do("move", move="c1-c2")
        draft.do("edit", text="game Half Done")
        table.do("turn", rule="may place", example="place red e5")
        before = [each.do("show") for each in (game, draft, table)]
        own.stop(signal.SIGKILL)
        own.start()
        assert [each.do("show") for each in (game, draft, table)] == before

        full = own.http.post("/api/tables", json={"kind": "write"})
        assert (full.status_code, "limit of 3" in full.text) == (429, True)
        game.do("move", move="b1-c1")
        assert game.do("move", move="c1-d1")["over"]
        own.open(kind="write")
        assert [each.post("show").status_code for each in (game, draft, table)] == [404, 200, 200]


def test_a_move_that_cannot_be_saved_is_not_made(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    service = Service(Shelf({}), Store(tmp_path))
    opened = service.answer(Job("open", {"kind": "play", "game": "tic_tac_toe"}, "table"))
    key = json.loads(opened.content)["token"].removeprefix("table")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert b"no space left" in service.answer(Job("move", {"move": "a1"}, "table", key)).content
    assert json.loads(service.answer(Job("show", {}, "table", key)).content)["history"] == []


def test_a_damaged_table_is_left_alone(server):
    table = server.open("race.game")
    path = Path(server.store, f"{table.token[:16]}.json")
    saved = path.read_bytes()
    path.write_bytes(saved[:40])
    assert "damaged" in table.refused("move", move="a1-b1")
    assert path.read_bytes() == saved[:40]
    path.write_bytes(saved)
    assert table.do("show")["history"] == []


def test_two_servers_on_one_folder_never_save_over_each_other(tmp_path, monkeypatch):
    one, other = (Service(Shelf({}), Store(tmp_path)) for _ in range(2))
    opened = one.answer(Job("open", {"kind": "play", "game": "tic_tac_toe"}, "table"))
    key = json.loads(opened.content)["token"].removeprefix("table")

    def do(service, verb, **body):
        return json.loads(service.answer(Job(verb, body, "table", key)).content)

    def moves(service):
        return [line["moves"][0][-2:] for line in do(service, "show")["history"]]

    do(other, "move", move="a1", version=0)
    assert "moved on" in do(one, "move", move="b1", version=0)["error"]
    do(one, "move", move="b2", version=1)
    assert moves(other) == ["a1", "b2"]

    # The other server gets its move in while this one is still at work on its own.
    move = one.room.move
    monkeypatch.setattr(one.room, "move", lambda *a: (move(*a), do(other, "move", move="c3")))
    assert "moved on" in do(one, "move", move="c1")["error"]
    assert moves(one) == ["a1", "b2", "c3"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_work_that_never_ends_is_stopped_and_the_table_goes_on(tmp_path):
    given = tmp_path / "given.game"
    given.write_text("")
    with Server(tmp_path, given, limits={"workers.TIME_LIMIT": 4}) as own:
        table = own.open(kind="write")
        table.do("move", move="c1-c2")
        given.unlink()
        os.mkfifo(given)
        assert "limit of 4 seconds" in table.refused("edit", text="game Lost")
        given.unlink()
        assert table.do("show")["history"][0]["moves"] == ["step c1 c2"]


def test_the_command_says_why_it_cannot_start(server, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert main(["serve", "--port", str(server.port)]) == 1
    assert "address already in use" in capsys.readouterr().err
    assert main(["serve", str(tmp_path / "missing.game"), "--port", str(server.port)]) == 1
    assert "cannot read" in capsys.readouterr().err
    assert main(["serve", "--port", "70000"]) == 2
