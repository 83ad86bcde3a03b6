import os
import pickle
from collections import Counter, defaultdict
from random import Random

import pytest
from playing import bundled, names, played, random_states
from secret_games import every_state, secret_game

from ruleboard.dsl.english import read_back
from ruleboard.interpreter import GameFileError, RuleboardError, load, loads
from ruleboard.interpreter.check.checking import check
from ruleboard.interpreter.drawing import to_svg, to_text
from ruleboard.interpreter.engine import position_text
from ruleboard.interpreter.hosting.game import GUEST, HostedGame
from ruleboard.interpreter.players import Player
from ruleboard.interpreter.web.messages import Asked
from ruleboard.interpreter.web.playing import PlayRoom

COIN = """
game Coin
board: grid 1 x 1
players hider, seeker
piece coin unowned with face: 1..2
pile hand per player seen by owner
pile fist per player seen by owner
var kept: 1..2 seen by hider
setup: put(coin(1), hand[hider]); put(coin(2), hand[hider])
follow-up hide{hide}
follow-up guess(face in 1..2):
    if {right}: seeker wins
play:
    hider: hide
    seeker: guess
    hider wins
"""
IN_FIST = "face == fist[hider].face"
HIDINGS = [
    ("(coin in hand[hider]): move(coin, fist[hider]); remove(hand[hider])", IN_FIST),
    ("(face in 1..2): put(coin(face), fist[hider])", IN_FIST),
    (
        "(n in 1..2):\n  if n == 1: put(coin(2), fist[hider])\n  else: put(coin(1), fist[hider])",
        IN_FIST,
    ),
    ("(face in 1..2): kept = face", "face == kept"),
    ("(face in 1..2 seen by mover)", "face == last hide.face"),
]


def game(text):
    return loads(f"game G\nboard: grid 3 x 1\nplayers ann, bob\n{text}").start()


def seen(state, player):
    return list(map(str, state.view(player).history))


@pytest.mark.parametrize(("hide", "right"), HIDINGS)
def test_the_computer_guesses_a_hidden_coin_half_the_time(hide, right):
    start = loads(COIN.format(hide=hide, right=right)).start()
    one, other = map(start.play, start.moves)
    assert seen(one, "seeker") == ["hide ?"] and seen(one, "hider") == [str(start.moves[0])]
    assert one.view("seeker") == other.view("seeker")
    wins = Counter()
    for seed in range(20):
        for state in (one, other):
            move = Player("easy", seed=seed).choose(state.view("seeker"))
            wins[state.play(move).outcome.winners] += 1
    assert wins == {("hider",): 20, ("seeker",): 20}
    assert {one.view("seeker").sample(Random(seed)) for seed in range(20)} == {one, other}


def test_a_piece_shows_its_back_until_it_is_revealed():
    start = game(
        "piece spy, guard seen by owner\n"
        "piece card unowned with suit: 1..2, value: 1..3 seen by bob\n"
        "setup: put(ann spy, a1); put(card(2, 3), b1)\nmay flip(at in occupied): reveal(at)\n"
    )
    labels = {p: [s[0].label for s in start.view(p).board.values()] for p in ("ann", "bob")}
    assert labels == {"ann": ["ann:spy", "card:2:?"], "bob": ["ann:?", "card:2:3"]}
    assert "spy" not in to_text(start.view("bob")) + to_svg(start.view("bob")) + to_svg(start)
    assert start.play("flip a1").view("bob").board["a1"][0].kind == "spy"


def test_an_invisible_piece_is_not_there_at_all():
    start = game(
        "invisible piece ship seen by owner\n"
        "may moor(at in board seen by mover) when turns == 0: put(ship, at)\n"
        "may shoot(at in board) when turns > 0: reveal({at} & occupied)\n"
    )
    missed = played(start, "moor a1", "shoot b1").view("bob")
    assert missed.board == {} and list(map(str, missed.history)) == ["moor ?", "shoot b1"]
    assert {min(missed.sample(Random(seed)).board) for seed in range(20)} == {"a1", "c1"}
    assert list(played(start, "moor a1", "shoot a1").view("bob").board) == ["a1"]


def test_what_was_revealed_is_remembered_after_it_is_hidden_again():
    start = game(
        "var code: 1..3 seen by ann\nvar copy: 1..3 seen by ann\n"
        "may pick(n in 1..3) when turns == 0: code = n\n"
        "may ask when turns > 0: reveal(code); copy = code; code = 1\n"
    )
    two, three = (played(start, f"pick {n}", "ask") for n in (2, 3))
    assert two.previous.view("bob") == three.previous.view("bob")
    assert two.view("bob") != three.view("bob") and two.view("bob").sample(Random(0)) == two


def test_chance_can_show_a_choice_to_one_player():
    start = game(
        "follow-up roll(p in players, pips in 1..6 seen by p)\nfollow-up wait\n"
        "play: chance: roll(p: bob); ann: wait; draw\n"
    )
    state = start.play("roll bob 4")
    assert (seen(state, "ann"), seen(state, "bob")) == (["roll bob ?"], ["roll bob 4"])


AT_ONCE = """
piece stone
var late per player: bool
show late per player: late[player]
follow-up claim(to in empty): put(stone, to)
follow-up duck
follow-up wait
rule slow: after claim when to not in mine: late[mover] = yes
play:
    players at once: claim or duck
    ann: wait
    draw
"""


def test_moves_at_once_are_all_chosen_before_any_is_seen_or_made():
    start = game(AT_ONCE)
    first = start.play("claim a1")
    assert first.board == {} and names(first) == names(start)
    assert seen(first, "bob") == ["?"] and first.view("bob") == start.play("duck").view("bob")
    both = first.play("claim a1")
    assert seen(both, "bob") == seen(both, "ann") == ["claim a1", "claim a1"]
    late = [entry for _, entry in both.game.core.look.panels[0].entries]
    assert both.board["a1"][0].owner == "ann" and list(map(both.evaluate, late)) == [False, True]
    sample = first.view("bob").sample(Random(1))
    again = pickle.loads(pickle.dumps(sample)).play("duck")
    assert "?" not in seen(again, "bob")


def test_check_finds_no_fault_in_a_rule_about_a_move_made_at_once(tmp_path):
    (path := tmp_path / "g.game").write_text(
        f"game G\nboard: grid 3 x 1\nplayers ann, bob{AT_ONCE}"
    )
    assert not check(str(path), {}, 20, 0).faults


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AT_ONCE.replace("ann: wait", "ann: duck"), "can also be made alone"),
        (AT_ONCE.replace("put(stone, to)", "put(stone, to); require no"), "cannot refuse"),
        ("piece stone\nmay flip(at in board): reveal(at)", "nothing here to reveal"),
        ("var n: 0..1\nmay flip: reveal(n)", "is no secret"),
        ("var n: 0..1 seen by owner", "has no owner"),
        ("piece stone unowned seen by owner", "has no owner"),
        ("piece stone seen by carl", "cannot be seen by 'carl'"),
        ("invisible piece stone", "has to say who sees it"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(GameFileError, match=message):
        game(text)


def test_the_new_words_are_still_names():
    start = game(
        "piece invisible with seen: bool, revealed: 0..2\nvar once: 0..3\ndef reveal(n): once = n\n"
        "action invisible(at in board, seen in 1..2): put(invisible, at); reveal(seen)\n"
        "may invisible\ninvisible only when once < 2\n"
    )
    assert start.play("invisible a1 2").stuck


def test_the_read_back_says_what_is_secret():
    book = loads(secret_game(4)).rulebook
    said = " ".join(read_back(book, node) for node in book.declarations).casefold()
    assert "may see what it is, or where" in said and "secret from everyone else" in said


def _told(state, player):
    """Everything that reaches a player, as plain values."""
    view, seats = state.view(player), dict.fromkeys(state.game.players, GUEST)
    room, sample = PlayRoom(state, seats, seed=1), view.sample(Random(1))
    assert sample.view(player) == view
    told = [sample, view.history, to_text(view), to_svg(view), room.view(Asked({}), player)]
    told += [ask([player]) for ask in (room.hosted.story, room.hosted.question, room.hosted.ending)]
    if state.mover != player:
        return told
    told.append(Player(simulations=8, seed=1).advise(view))
    told += [room.why(Asked({"points": [point], "picked": {}}), player) for point in ("a1", "c1")]
    for text in ("push a1", "push b1", "burn card:1", "lay card:2 a1", "a1", "undo"):
        hosted = HostedGame(state, seats, seed=1)
        try:
            told.append(hosted.undo([player]) if text == "undo" else hosted.play([player], text))
        except RuleboardError as refusal:
            told.append(str(refusal))
    return told


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_GAMES", "10"))))
def test_states_with_the_same_view_are_alike_in_all_that_a_player_is_told(seed):
    rng, groups = Random(seed), defaultdict(list)
    start = loads(secret_game(seed)).start()
    for state in every_state(start):
        for player in start.game.players:
            groups[state.view(player)].append(state)
    alike = [(view, states) for view, states in groups.items() if len(set(states)) > 1]
    assert alike
    deciding = [(view, states) for view, states in alike if view.mover == view.player]
    for view, states in [*rng.sample(alike, min(4, len(alike))), *deciding[-3:]]:
        one = rng.choice(states)
        other = rng.choice([state for state in states if state != one])
        assert _told(one, view.player) == _told(other, view.player)
        # Playing every line has found all the states that fit, so a sample is one of them.
        assert {view.sample(rng) for _ in range(5)} <= set(states)


def test_a_sample_of_a_long_battle_keeps_the_armies_and_never_moves_a_mine():
    rng = Random(4)
    states = random_states(bundled("lattaque").start(), rng, 200)
    state, moved = states[-1], set()
    for move in state.history:
        moved -= set(move.points)
        moved |= {move.choices["to"]} if move.action == "march" else set()

    def army(some):
        fallen = some.piles["fallen:blue"]
        pieces = [*fallen, *(stack[0] for stack in some.board.values())]
        return Counter(piece.kind for piece in pieces if piece.owner == "blue")

    for _ in range(3):
        sample = state.view("red").sample(rng)
        assert sample != state and army(sample) == army(state) and army(state).total() == 36
        assert not any(sample.board[point][0].kind in ("landmine", "flag") for point in moved)


DICE = """
var die per player, 1..5: 1..6 seen by owner
follow-up roll(p in players, n in 1..5, pips in 1..6): die[p, n] = pips
follow-up wait
play:
    repeat 4 times:
        for each p in players, n in 1..5: chance: roll(p: p, n: n)
        bob: wait
        reveal(die)
    draw
"""
SHIPS = """
game Ships
board: grid 6 x 6
players ann, bob
invisible piece ship seen by owner
var fired: points
follow-up moor(at in empty seen by mover): put(ship, at)
follow-up shoot(at in board - fired): fired += at; reveal({at} & occupied)
play:
    repeat 8 times: ann: moor
    repeat 33 times: bob: shoot
    draw
"""


def test_a_sample_is_found_where_blind_guessing_would_never_find_one():
    rng = Random(1)
    for start in (game(DICE), loads(SHIPS).start()):
        view = random_states(start, rng)[-2].view("bob")
        assert view.sample(rng).view("bob") == view
    sample = view.sample(rng)
    shots = {point for move in view.history[8:] for point in move.points}
    assert len(sample.board) == 8 and shots & sample.board.keys() == view.board.keys()


def test_a_position_says_what_is_revealed():
    state = random_states(game(DICE), Random(1), 13)[-1]
    text = f"game G\nboard: grid 3 x 1\nplayers ann, bob\n{DICE}"
    again = loads(text, position=position_text(state)).start()
    assert again.snapshot().variables.items() >= {
        (entry, value)
        for entry, value in state.snapshot().variables.items()
        if state.game.core.variables[entry[0]].origin != "program"
    }
    assert "reveal(die[bob, 5])" in position_text(state)


def test_the_hidden_pieces_of_a_position_are_dealt_out_afresh():
    def position(one, other):
        text = f"put(blue {one}, a10); put(blue {other}, b10); put(red spy, a1)\nstart battle"
        return load("lattaque", position=text).start().view("red")

    boards = [
        [view.sample(Random(seed)).board["a10"][0].kind for seed in range(8)]
        for view in (position("flag", "scout"), position("scout", "flag"))
    ]
    assert boards[0] == boards[1] and set(boards[0]) == {"flag", "scout"}


@pytest.mark.parametrize(
    ("guess", "hits", "warned"),
    [
        ("(n in 1..3): require n != code", "", "follow-up guess"),
        ("(n in 1..3): hits = 1 if n == code else 0", "", "var hits"),
        ("(n in 1..3): hits = 1 if n == code else 0", " seen by everyone", None),
        ("(n in 1..3): reveal(code); hits = code", "", None),
    ],
)
def test_check_warns_of_a_secret_that_shows(tmp_path, guess, hits, warned):
    text = (
        f"game G\nplayers ann, bob\nvar code: 1..3 seen by ann\nvar hits: 0..3{hits}\n"
        f"follow-up pick(n in 1..3): code = n\nfollow-up guess{guess}\nfollow-up wait\n"
        "play: ann: pick; bob: guess; ann: wait; draw\n"
    )
    (path := tmp_path / "leaky.game").write_text(text)
    found = [
        f.diagnostic for f in check(str(path), {}, 20, 0).faults if f.diagnostic.code == "leak"
    ]
    lines = [text.splitlines()[one.span.line - 1] for one in found]
    assert [line[: len(warned or "")] for line in lines] == ([warned] if warned else [])
    assert all(one.severity == "warning" for one in found)
