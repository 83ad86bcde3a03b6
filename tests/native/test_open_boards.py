"""An open board is compiled as a window, whose edge never changes an answer.

Set RANDOM_GAMES for more of the random games that are played at the edge.
"""

import os
import re
from contextlib import suppress

import pytest
from lockstep import key, lockstep
from random_games import BOARDS, random_game

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import loads
from ruleboard.interpreter.native import Declined, TreeSearch, compile_game
from ruleboard.interpreter.native.errors import LeftWindow
from ruleboard.interpreter.native.layout import MemoryLayout
from ruleboard.interpreter.players import Player

GAMES = int(os.environ.get("RANDOM_GAMES", "80"))
HEAD = "game Open\nboard: open grid{}\nplayers one, two\npiece stone\n"
WALK = f"""{HEAD.format("")}
setup: put(one stone, point(0, 0))
action walk(from in occupied, to in next(from, horizontal)): move(from, to)
may walk
after walk when to.x == 18: one wins
after walk when to.x == -2: two wins
"""
RULES = {
    "a domain that only a rule makes finite": "may drop when to in neighbours(occupied)",
    "a flood over empty points": """may drop when to in neighbours(occupied)
        never drop when no neighbours(to) & empty & neighbours(neighbours(empty))
        lose when count(reach(point(0, 0), empty & neighbours(occupied))) > 30""",
    "distances, headings and repetition": """var far: point\nvar trail: points
        may drop when to in neighbours(occupied) and not (distance(to, last.to) > 3)
        after drop when direction(to, last.to) is north: far = next(to, east); trail += to
        draw when times position > 1""",
}
LAYERS = " with sides", "", " with corners"


def walked(game, steps):
    state = game.start()
    for x in range(steps):
        state = state.play(f"walk {x},0 {x + 1},0")
    return state


def test_a_move_out_of_the_window_is_handed_back():
    game = loads(WALK)
    native, state = compile_game(game, optimise=False), game.start()
    with pytest.raises(Declined, match=r"<text>:\d+: not compiled, because play has spread"):
        while True:
            assert sorted(native.moves(state)) == sorted(map(key, state.moves))
            position, state = native.play(state, key(state.moves[-1])), state.play(state.moves[-1])
            assert position == native.position(state)
    assert state.turn >= 10
    with pytest.raises(LeftWindow):
        native.perft(state, 2)
    with pytest.raises(LeftWindow):
        TreeSearch(native, state)


def test_playouts_that_the_engine_finishes_are_as_likely_as_they_should_be():
    """A fair walk between walls at -2 and 18 reaches the far one from 12 in 14 games of 20."""
    game = loads(WALK)
    done = compile_game(game, optimise=False).playouts(walked(game, 12), 200, seed=1)
    assert (done.games, done.draws, done.unfinished) == (200, 0, 0)
    assert done.handed_back >= done.wins[0] == pytest.approx(140, abs=20)
    assert done.moves == done.turns == pytest.approx(200 * 14 * 6, rel=0.2)


def test_a_playout_that_leaves_on_an_illegal_guess_goes_on_from_the_move_before():
    """Two has only a move far outside, which proves illegal. So two is stuck, and loses."""
    rules = """setup: put(one stone, point(0, 0))
action wait(at in mine): at.owner = mover
action leave(from in theirs):
    remove(from)
    put(stone, point(count(occupied) + 40, 0))
may wait\nmay leave\nalways point(0, 0) in occupied\nlose when stuck
"""
    game = loads(HEAD.format("") + rules)
    done = compile_game(game, optimise=False).playouts(game.start(), 3)
    assert (done.wins, done.moves, done.handed_back) == ((3, 0), 3, 3)


def test_a_player_sees_a_win_that_lies_outside_the_window():
    state = walked(loads(WALK), 17)
    player = Player(simulations=3, seed=1, backend="native")
    assert player.advise(state.view("two"))[-1].proven == "loss"
    assert "spread too far" in player.backend_note


@pytest.mark.parametrize(("name", "layers"), [*zip(RULES, LAYERS, strict=True)])
def test_endless_sets_agree_with_the_engine(name, layers):
    rules = re.sub(r"\n +", "\n", RULES[name])
    text = f"""{HEAD.format(layers)}setup: put(one stone, point(0, 0))
action drop(to in empty): put(mover stone, to)\ndraw when stuck\n{rules}\n"""
    assert lockstep(compile_game(loads(text), optimise=False), seed=1, moves=6).turn == 6


def test_listing_an_endless_set_is_still_the_engines_error():
    game = loads(HEAD.format("") + "action drop(to in empty): put(mover stone, to)\nmay drop\n")
    native = compile_game(game, optimise=False)
    position = native.codec.trim(bytes(native.layout.size))
    with pytest.raises(RuleboardError, match="endless"):
        native.playouts(position, 1)


def test_a_point_named_beyond_the_window_is_declined():
    with pytest.raises(Declined, match="too far from 0,0"):
        compile_game(loads(WALK + "never walk when to is point(40, 0)\n"))


@pytest.mark.parametrize("seed", range(len(BOARDS) - 1, GAMES // 4, len(BOARDS)))
def test_random_games_agree_in_the_corner_of_the_window(seed):
    layout = MemoryLayout(loads(random_game(seed)).core)
    by = layout.board.coordinate(layout.middle.bit_length() - 1)[0] - 2
    text = re.sub(
        r"point\((\d), (\d)\)",
        lambda at: f"point({int(at[1]) + by}, {int(at[2]) + by})",
        random_game(seed),
    )
    native = compile_game(loads(text), optimise=False)
    for game in range(4):
        with suppress(LeftWindow):
            lockstep(native, game, moves=30)
