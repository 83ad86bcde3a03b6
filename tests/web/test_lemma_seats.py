"""What each seat at a Lemma table may do, and how the votes of several devices are counted."""

import json
from random import Random

import pytest
from web_server import Seat

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.web.inventing import LemmaRoom
from ruleboard.interpreter.web.messages import Asked
from ruleboard.interpreter.web.store import HOST

COMPOUND = "may place when to in gold and to not in centre"


def do(room, who, verb, **body):
    room.do(verb, Asked(body), who)
    return room.view(Asked({}), who)


def vote(room, who, aye):
    return do(room, who, "vote", aye=aye, question=room.meeting.ballot.question)


def reopened(room):
    return LemmaRoom.restore(None, json.loads(json.dumps(room.saved())))


@pytest.fixture
def room():
    """Ann, at the host's device, has made a rule. Bob and Cy are elsewhere."""
    room = LemmaRoom(Table(("Ann", "Bob", "Cy")), ("Bob", "Cy"))
    do(room, HOST, "turn", rule="may place", example="place red e5")
    return room


@pytest.mark.parametrize("who", [HOST, "Cy"])
def test_only_the_movers_device_acts_for_the_mover(room, who):
    before = room.saved()
    for verb, body in [
        ("turn", {"rule": "may flip", "example": "flip e5"}),
        ("turn", {"rule": "def tips = {a5}"}),
        ("check", {"rule": "may flip"}),
        ("hint", {}),
        ("motion", {"motion": "give_up"}),
        ("motion", {"motion": "allow", "rule": COMPOUND}),
        ("house", {"rule": "Hum => place red d4"}),
    ]:
        with pytest.raises(RuleboardError, match="Bob's turn"):
            do(room, who, verb, **body)
    assert room.saved() == before


def test_an_arrival_or_a_vote_elsewhere_does_not_spoil_a_turn(server):
    host = server.open(kind="lemma", players=["Ann", "Bob"], seats={"Bob": "guest"})
    seen = host.do("show")
    Seat(server, seen["invitations"]["Bob"]).do("arrive", version=seen["version"])
    turn = {"rule": "may place", "example": "place red e5", "version": seen["version"]}
    assert "moved on" in host.refused("turn", **turn)
    assert len(host.do("turn", **turn, moment=seen["moment"])["rules"]) == 1


def test_only_the_host_changes_the_seats(room):
    with pytest.raises(RuleboardError, match="only the one who opened"):
        do(room, "Cy", "reseat", player="Bob", elsewhere=False)
    assert do(room, HOST, "reseat", player="Bob", elsewhere=False)["mine"]


def test_a_challenge_needs_a_majority_and_its_ballot_outlasts_a_restart(room):
    assert do(room, "Bob", "motion", motion="challenge")["ballot"]["awaited"] == "Ann and Cy"
    with pytest.raises(RuleboardError, match="no vote left"):
        vote(room, "Bob", True)
    assert len(vote(room, HOST, False)["rules"]) == 1
    after = vote(reopened(room), "Cy", True)
    assert (after["rules"], after["ballot"]) == ([], None)


@pytest.mark.parametrize("motion", ["undo", "adjourn"])
def test_one_voice_stops_an_undo_or_an_adjournment(room, motion):
    do(room, "Bob", "motion", motion=motion)
    vote(room, "Cy", True)
    after = vote(room, HOST, False)
    assert (len(after["rules"]), after["over"], after["ballot"]) == (1, False, None)


def test_a_ballot_is_withdrawn_by_its_caller_and_lapses_with_the_next_turn(room):
    do(room, "Cy", "motion", motion="challenge")
    assert vote(room, "Cy", False)["ballot"] is None
    seen = do(room, "Cy", "motion", motion="challenge")
    assert do(room, "Bob", "turn", rule="may flip", example="flip e5")["ballot"] is None
    with pytest.raises(RuleboardError, match="moved on"):
        do(room, "Cy", "motion", motion="challenge", moment=seen["moment"])


def test_a_vote_to_undo_says_what_would_go(room):
    assert do(room, "Cy", "undo")["ballot"]["question"] == "take back Ann's last rule."


def test_a_turn_cannot_vote_itself_in():
    room = LemmaRoom(Table(("Ann", "Bob")), ("Bob",))
    assert do(room, HOST, "turn", rule=COMPOUND, example="place red c3", allow=True)["rules"] == []
    vote(room, "Bob", True)
    after = do(reopened(room), HOST, "turn", rule=COMPOUND, example="place red c3")
    assert after["rules"][0]["vote"] == "compound"


def test_nobody_is_asked_to_vote_for_what_a_computer_refuses():
    room = LemmaRoom(Table(("Ann", "Bob", "Hal"), ("Hal",), match=True), ("Bob",))
    after = do(room, "Bob", "motion", motion="adjourn")
    assert (after["ballot"], after["said"]["reason"]) == (None, "order")


def test_redo_outlasts_a_restart():
    room = LemmaRoom(Table())
    do(room, HOST, "turn", rule="may place => place red e5")
    do(room, HOST, "turn", rule="may flip => flip e5")
    played = room.table.to_text()
    do(room, HOST, "undo")
    do(room, HOST, "undo")
    room = reopened(room)
    do(room, HOST, "motion", motion="redo")
    assert not do(room, HOST, "motion", motion="redo")["can"]["redo"]
    assert room.table.to_text() == played


def test_a_table_saved_with_its_log_alone_opens(room):
    older = LemmaRoom.restore(None, {"log": room.table.to_text()})
    assert len(do(older, HOST, "turn", rule="may flip", example="flip e5")["rules"]) == 2


def test_a_sound_rule_with_no_example_says_what_one_would_need(room):
    verdict = room.check(Asked({"rule": "may jump"}), "Bob")["verdict"]
    assert verdict["reason"] == "example"
    assert "a move that it permits" in verdict["message"]


def test_the_rule_that_ends_the_game_is_named(room):
    do(room, "Bob", "turn", rule="win when count(red) == 2 => place green d4")
    after = do(room, "Cy", "turn", rule="never place when to in edge => place red c5")
    assert (after["decider"], [seat["won"] for seat in after["seats"]]) == (2, [False, False, True])


def test_the_phrase_buttons_never_come_to_a_dead_end(room):
    luck = Random(3)
    for _ in range(6):
        words, found = "", room.read(Asked({"rule": ""}), HOST)
        while found["phrases"]:
            words = f"{words} {luck.choice(found['phrases'])}".strip()
            found = room.read(Asked({"rule": words}), HOST)
            assert found["begun"], words
            assert not found["unknown"], words
        assert found["offers"], words
