"""Looking back, playing on from there, resigning and agreeing a draw."""

import pickle
from random import Random

import pytest
from playing import bundled

from ruleboard.interpreter import MoveError, Record, RecordError, RuleboardError, load, loads
from ruleboard.interpreter.hosting.game import GUEST, HostedGame
from ruleboard.interpreter.hosting.hosted import PERSON, TurnError, UndoError

BOTH = ["cross", "nought"]


def noughts(*moves, other=PERSON):
    state = bundled("tic_tac_toe").start()
    for move in moves:
        state = state.play(move)
    return HostedGame(state, {"cross": PERSON, "nought": other}, seed=1, backend="python")


def test_looking_back_changes_nothing_and_playing_on_can_be_redone():
    hosted = noughts("a1", "b2", "c3")
    end = hosted.state
    assert [len(hosted.observe(BOTH, at=at).board) for at in range(4)] == [0, 1, 2, 3]
    assert hosted.state is end
    hosted.play_from(BOTH, 1)
    assert hosted.length == len(hosted.story(BOTH)) == 1
    hosted.redo(BOTH)
    assert hosted.state is end
    hosted.play_from(BOTH, 1)
    hosted.play(BOTH, "a2")
    assert not hosted.can_redo and hosted.story(BOTH)[-1].changed == ("a2",)
    with pytest.raises(UndoError, match="no move 9"):
        hosted.observe(BOTH, at=9)


def test_nobody_goes_back_over_a_guest_s_moves_or_a_secret():
    with pytest.raises(UndoError, match="nought's moves"):
        noughts("a1", "b2", other=GUEST).play_from(["cross"], 0)
    poker = HostedGame(bundled("kuhn_poker").start(), {"opener": PERSON, "dealer": "easy"})
    assert not poker.can_play_from(["opener"])


def test_a_seat_can_change_hands():
    hosted = noughts("a1")
    hosted.reseat({"nought": "random"})
    assert hosted.waiting and "player nought: random" in hosted.text
    with pytest.raises(RuleboardError, match="cannot take a seat"):
        hosted.reseat({"nought": "wizard"})


def test_a_resignation_out_of_turn_ends_the_game_and_is_kept():
    hosted = noughts("a1", other=GUEST)
    with pytest.raises(TurnError):
        hosted.resign(["cross"], "nought")
    with pytest.raises(MoveError):
        hosted.play(["nought"], "[cross resigns]")
    hosted.resign(["cross"])
    assert hosted.text.startswith("ruleboard record 1\n") and "[cross resigns]" in hosted.text
    for state in (Record.parse(hosted.text).state, pickle.loads(pickle.dumps(hosted.state))):
        assert state.outcome.winners == ("nought",) and state.outcome.payoffs["cross"] == -1
    assert hosted.ending(["cross"]).sentences == ("Cross resigned.",)
    hosted.undo(["cross"])
    assert hosted.state.mover == "nought"


def test_the_others_play_on_after_a_resignation():
    state = bundled("djambi").start().resign("blue")
    assert state.mover == "red" and state.play("march c3 c4").mover == "yellow"
    assert state.resign("red").mover == "yellow"
    assert state.resign("red").resign("green").outcome.winners == ("yellow",)
    with pytest.raises(RuleboardError, match="blue is already out"):
        state.resign("blue")


def test_nobody_resigns_with_a_piece_in_hand_while_others_play_on():
    position = (
        "put(red chief, a1); put(blue chief, i1); put(green chief, i9); put(blue military, a2)"
    )
    state = load("djambi", position=position).start().play("march a1 a2")
    hosted = HostedGame(state, dict.fromkeys(state.game.players, GUEST))
    with pytest.raises(TurnError, match="finish this turn"):
        hosted.resign(["red"])
    hosted.resign(["blue"])
    assert hosted.state.mover == "red"


def test_a_game_with_secrets_can_be_guessed_at_and_finished_after_a_resignation():
    state, rng = load("pony_express", {"players": 3}).start(), Random(2)
    while state.outcome is None:
        if len(state.history) == 45:
            state = state.resign("second")
            assert state.view("first").sample(rng).view("first") == state.view("first")
        state = state.play(rng.choice(state.moves))
    assert "second" in state.outcome.losers


def test_a_draw_needs_everyone_and_an_offer_outlives_a_restart():
    hosted = noughts("a1", other=GUEST)
    hosted.offer_draw(["cross"])
    hosted = HostedGame.resume(Record.parse(hosted.text), hosted.seats)
    assert hosted.to_answer == ["nought"] and hosted.notice == "Cross offered a draw."
    hosted.offer_draw(["cross"])
    assert hosted.state.outcome is None
    hosted.offer_draw(["nought"])
    outcome = Record.parse(hosted.text).state.outcome
    assert (outcome.winners, outcome.losers) == ((), ())
    with pytest.raises(UndoError):
        hosted.undo(["cross"])


def test_playing_on_declines_a_draw():
    hosted = noughts(other=GUEST)
    hosted.offer_draw(["cross"])
    hosted.play(["cross"], "a1")
    assert hosted.offers
    hosted.play(["nought"], "b2")
    assert not hosted.offers and hosted.notice == "Nought declined the draw."


@pytest.mark.parametrize(
    ("moves", "accepted"),
    [(("a1", "a2", "b1", "c3"), True), (("a1", "b2", "a2", "a3", "c3"), False)],
)
def test_the_computer_takes_a_draw_when_it_is_losing_and_not_when_it_is_winning(moves, accepted):
    hosted = noughts(*moves, other="easy")
    hosted.offer_draw(["cross"])
    assert hosted.waiting
    hosted.advance()
    assert (hosted.state.outcome is not None) == accepted and hosted.length == len(moves) + accepted


@pytest.mark.parametrize(
    ("line", "message"),
    [("[green resigns]", "no player 'green'"), ("[cross gives up]", "PLAYER resigns")],
)
def test_a_faulty_resignation_in_a_record_is_placed(line, message):
    with pytest.raises(RecordError, match=message) as caught:
        Record.parse(f"game: tic_tac_toe\nmoves:\na1\n{line}\n")
    assert caught.value.diagnostics[0].span.line == 4


def test_the_terminal_looks_back_branches_and_resigns(cli, tmp_path):
    typed = "a1\nb2\nc3\nback 2\na3\nforward\nback\nbranch\nc1\nundo\nredo\ndraw\nno\nresign\n"
    path = tmp_path / "game.record"
    ran = cli("play", "tic_tac_toe", "--seats", "person", "--save", path, typed=typed)
    assert "After move 2 of 3" in ran.out and "looking at an earlier position" in ran.err
    assert "Nought declined the draw." in ran.out and "Game over: nought wins." in ran.out
    moves = [str(move) for move in Record.load(path).state.history]
    assert moves == ["place a1", "place c1", "[cross resigns]"]
    left = ran.out.split("The game so far is saved in ")[1].splitlines()[0]
    assert len(Record.load(left).state.history) == 3

    assert "Cross resigned." in cli("replay", path).out
    assert "After move 1 of 3" in cli("replay", path, "--step", typed="\n\nback\n").out
    before = path.read_text()
    assert "Cross marked b2." in cli("play", path, "--at", 2, typed="b2\n").out
    assert path.read_text() == before


@pytest.mark.parametrize(
    ("name", "options", "moments"),
    [
        ("pony_express", {"players": 6, "course": 3}, (0, 40, 150, 151)),
        ("pony_express", {"players": 6}, (140, 160, 180, 200)),
        ("lava", {"players": 3}, (1,)),
        ("djambi", {}, (0, 7)),
        ("goofspiel", {}, (2,)),
    ],
)
def test_resignations_leave_a_game_that_ends(name, options, moments):
    state, rng, gone = load(name, options).start(), Random(1), set()
    for at in range(2000):
        if state.outcome:
            break
        if at in moments:
            gone.add(player := state.observe().playing[0])
            state = state.resign(player)
        else:
            state = state.play(rng.choice(state.moves))
    assert len(gone) == len(moments) and gone <= set(state.outcome.losers)


def test_what_a_resigned_player_had_charge_of_is_nobodys():
    text = """
game T
board: grid 3 x 3
players red, green, blue
piece disk unowned
var keeper per 1..2: player
setup: keeper[1] = red; keeper[2] = green
follow-up drop(to in empty): put(disk, to)
draw when no empty
play:
    repeat: for each n in 1..2: turn keeper[n]: keeper[n]: drop
"""
    state = loads(text).start().play("drop a1").resign("red")
    assert state.mover == "green" and state.play("drop a2").mover == "chance"
