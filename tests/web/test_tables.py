"""Tables, as the page sees them through the server."""

import base64
import json

import pytest
from web_server import Seat

from ruleboard.interpreter import Record, load
from ruleboard.interpreter.web.messages import Asked
from ruleboard.interpreter.web.playing import PlayRoom
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST


def moves(view):
    return {move["text"] for move in view["position"]["moves"]}


def history(view):
    return [move for line in view["history"] for move in line["moves"]]


def upload(server, text, name="saved.record"):
    return server.open(upload=base64.b64encode(text.encode()).decode(), name=name)


def test_options_change_the_seats_on_offer(server):
    game = server.http.get("/api/games/lava", params={"players": "3"}).json()
    assert game["players"] == ["red", "green", "blue"]
    refusal = server.http.get("/api/games/lava", params={"players": "9"})
    assert refusal.status_code == 422
    assert "players" in refusal.json()["error"]


def test_a_refused_move_names_its_rule_and_changes_nothing(server):
    table = server.open("alquerques")
    before = table.do("move", move="b2-c3")
    assert "Jumping is compulsory" in table.refused("move", move="b3-b2")
    assert "cannot read" in table.refused("move", move="c4")
    assert "moved on" in table.refused("move", move="d4xb2", version=before["version"] - 1)
    assert table.do("show") == before


@pytest.mark.parametrize(
    ("points", "named"),
    [
        (["b3"], "Jumping is compulsory"),
        (["b3", "b2"], "Jumping is compulsory"),
        (["c3"], "A disk steps along a line"),
        (["d4", "a1"], "a1"),
    ],
)
def test_a_click_that_leads_nowhere_has_a_reason(server, points, named):
    table = server.open("alquerques")
    table.do("move", move="b2-c3")
    assert named in table.do("why", points=points)["reason"]


def test_a_hint_is_given_in_words(server):
    table = server.open("alquerques")
    table.do("move", move="b2-c3")
    hint = table.do("hint")
    assert hint["text"] == "The computer would choose to jump: from d4, to b2."
    assert hint["move"] == "jump d4 b2"


def test_undo_takes_the_computers_reply_back_too(server):
    table = server.open("alquerques", seats={"black": "easy"})
    waiting = table.do("move", move="b2-c3")
    assert waiting["waiting"]
    assert not moves(waiting)
    assert "black's move" in table.refused("move", move="d4xb2")
    assert history(table.do("advance", version=waiting["version"])) == ["step b2 c3", "jump d4 b2"]
    assert len(history(table.do("advance", version=waiting["version"]))) == 2
    assert history(table.do("undo")) == []


def test_a_guest_moves_and_takes_back_only_for_their_own_seat(server):
    host = server.open("alquerques", seats={"black": "guest"})
    guest = Seat(server, host.do("show")["invitations"]["black"])
    assert "white's move" in guest.refused("move", move="b2-c3")
    host.do("move", move="b2-c3")
    assert "white's to take back" in guest.refused("undo")
    assert "black's move" in host.refused("move", move="d4xb2")
    view = guest.do("move", move="d4xb2")
    assert host.token not in json.dumps(view)
    assert server.http.delete(f"/api/tables/{guest.token}").status_code == 403
    assert server.http.delete(f"/api/tables/{host.token}").status_code == 200
    assert guest.post("show").status_code == 404


def test_a_record_goes_down_and_up_again(server):
    table = server.open("alquerques", options={"jumps": "huffing"}, seats={"black": "easy"})
    table.do("move", move="b2-c3")
    text = table.do("record")["text"]
    record = Record.parse(text)
    assert record.state == load("alquerques", {"jumps": "huffing"}).start().play("b2-c3")
    resumed = upload(server, text.replace("\n", "\r\n")).do("show")
    assert (history(resumed), resumed["waiting"]) == (["step b2 c3"], True)


def test_undo_overtakes_the_computer_but_not_a_person(server):
    table = server.open("alquerques", seats={"black": "random"})
    seen = table.do("move", move="b2-c3")["version"]
    table.do("advance")
    assert history(table.do("undo", version=seen)) == []
    table.do("move", move="c2-c3")
    assert "moved on" in table.refused("undo", version=seen)


def test_what_was_taken_back_can_be_made_again_after_a_restart():
    room = PlayRoom.open(Shelf({}), Asked({"game": "tic_tac_toe"}))
    for move in ("a1", "b1", "c1"):
        room.move(Asked({"move": move}), HOST)
    whole = room.state
    room.undo(Asked({}), HOST)
    room.undo(Asked({}), HOST)
    room = PlayRoom.restore(Shelf({}), json.loads(json.dumps(room.saved())))
    for length in (1, 2):
        assert len(room.state.history) == length
        room.redo(Asked({}), HOST)
    assert (room.state, room.hosted.can_redo) == (whole, False)


def test_a_record_keeps_its_remote_seats_and_only_the_host_changes_them(server):
    first = server.open("alquerques", seats={"black": "guest"})
    host = upload(server, first.do("record")["text"])
    guest = Seat(server, host.do("show")["invitations"]["black"])
    assert Record.parse(guest.do("record")["text"]).players == {"white": "guest", "black": "person"}
    assert "opened a table" in guest.refused("reseat", seats={"white": "easy"})
    assert host.do("reseat", seats={"black": "easy"})["invitations"] == {}
    assert guest.post("show").status_code == 404


def test_the_history_is_never_cut(server):
    path = server.home / "pacing.game"
    path.write_text((server.home / "race.game").read_text().replace("east", "orthogonal"))
    state = load(path).start()
    for move in ("a1-b1", "b1-a1") * 200:
        state = state.play(move)
    assert len(upload(server, Record(state).text).do("show")["history"]) == 400


def dealt(server, ann, bob, *later, seats=None):
    state = load(server.home / "blind.game").start()
    for pair in zip(ann, bob, strict=True):
        for value, player in zip(pair, ("ann", "bob"), strict=True):
            state = state.play(f"deal card:{value} hand:{player}")
    for value in later:
        state = state.play(f"bid card:{value}")
    return upload(server, Record(state, seats or {"ann": "person", "bob": "person"}).text)


def test_a_seat_is_sent_the_same_whatever_the_other_hand_holds(server):
    def seen(bob, *later):
        host = dealt(server, (1, 2), bob, *later, seats={"bob": "guest"})
        verbs = ("show", "record", "undo", "why", "look", "branch", "rules", "source")
        replies = [host.post(verb, seat="bob", at=4).json() for verb in verbs]
        replies[0].pop("invitations")
        return replies

    assert seen((3, 4), 1) == seen((5, 6), 1)
    view, record, undo, *_ = replies = seen((3, 4), 1, 3)
    assert replies == seen((5, 6), 1, 6)
    assert history(view)[-2:] == ["bid card:1", "bid ?"]
    assert moves(view) == {"bid card:2"}
    assert "game is over" in record["error"]
    assert "secret" in undo["error"]


def test_a_shared_device_shows_a_hand_only_to_the_mover_who_asks(server):
    table = dealt(server, (1, 2), (3, 4))
    for asked in ({}, {"seat": "bob"}):
        covered = table.do("show", **asked)
        assert covered["pass_to"] == "ann"
        assert "card:" not in json.dumps(covered)
    assert moves(table.do("show", seat="ann")) == {"bid card:1", "bid card:2"}
    passed = table.do("move", move="bid card:1", seat="ann")
    assert passed["pass_to"] == "bob"
    assert "card:" not in json.dumps(passed)


def test_a_finished_game_gives_up_its_record_but_cannot_be_reopened(server):
    table = dealt(server, (1, 2), (3, 4), 1, 3, 2, 4)
    assert Record.parse(table.do("record")["text"]).state.outcome.winners == ("bob",)
    assert table.post("undo").is_error


def test_a_draft_keeps_its_game_while_the_text_is_faulty(server):
    table = server.open("race.game", "write")
    text = table.do("move", move="a1-b1")["draft"]["text"]
    faulty = table.do("edit", text=text.replace("in mine,", "in mien,"))
    assert [fault["line"] for fault in faulty["draft"]["faults"]] == [6]
    assert history(faulty) == ["walk a1 b1"]
    example = 'example "too soon":\n    play a1-c1\n    result none\n'
    mended = table.do("edit", text=text.replace("east", "east, 2") + example)
    assert (history(mended), moves(mended)) == ([], {"walk a1 c1"})
    assert table.do("examples") == {"done": 1, "total": 1, "failures": []}
    assert "no legal move" in table.do("move", move="a1-c1")["position"]["fault"]
    table.do("edit", text=text + example)
    assert [failure["line"] for failure in table.do("examples")["failures"]] == [9]
    assert (server.home / "race.game").read_text() == text


def test_a_lemma_table_takes_turns_of_several_moves_and_resumes_from_its_log(server):
    table = server.open("lemma", "lemma")
    table.do("turn", rule="may place when to in gold", example="place red e5")
    rule = "after place when to in centre: remove(to)"
    assert table.do("check", rule=rule)["position"] is None
    rule = "after place when piece is green: then may place"
    assert all("green" in move for move in moves(table.do("check", rule=rule)))
    going_on = table.do("check", rule=rule, moves=["place green c3"])
    assert len(moves(going_on)) == 3 * 23 + 1
    assert table.do("check", rule=rule, moves=["place green c3", "place red g7"])["whole"]
    table.do("turn", rule=rule, example="place green c3, place red g7")
    resumed = upload(server, table.do("record")["text"], "table.lemma").do("show")
    assert [rule["author"] for rule in resumed["rules"]] == ["first", "second"]


def test_the_computer_takes_its_lemma_turn_and_undo_takes_back_both(server):
    table = server.open("lemma", "lemma", seats={"second": "computer"})
    assert table.do("turn", rule="may place", example="place red e5")["waiting"]
    assert len(table.do("advance")["rules"]) == 2
    assert table.do("motion", motion="undo")["rules"] == []


def test_a_rule_that_loops_is_named_and_the_table_goes_on(server):
    table = server.open("race.game", "write")
    text = table.do("show")["draft"]["text"]
    table.do("edit", text=text + "rule spin: after walk: while yes: move(to, to)\n")
    assert "spin" in table.refused("move", move="a1-b1")
    assert moves(table.do("show")) == {"walk a1 b1"}
