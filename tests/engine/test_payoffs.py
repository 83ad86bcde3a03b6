import pytest
from playing import bundled, played

from ruleboard.interpreter import GameFileError, loads
from ruleboard.interpreter.players import Player

# Playing safe wins 1 for sure. The gamble loses 1 twice in three, but its mean is +2.
GAMBLE = """
game Gamble
players punter, house
payoff chips: -{top}..{top} with total 0
def settle(amount): chips[punter] = amount; chips[house] = -amount; most chips[player] wins
follow-up safe: settle(1)
follow-up gamble: then roll by chance
follow-up roll(pips in 1..3): settle(8 if pips == 3 else -1)
play: punter: safe or gamble
"""


def gamble(top=8):
    return loads(GAMBLE.format(top=top)).start()


def test_an_outcome_has_the_declared_payoffs():
    assert played(gamble(), "gamble", "roll 3").outcome.payoffs == {"punter": 8, "house": -8}
    assert played(gamble(), "gamble", "roll 1").outcome.payoffs == {"punter": -1, "house": 1}


def test_with_none_declared_they_follow_the_result():
    outcome = played(bundled("tic_tac_toe").start(), "a1", "b1", "a2", "b2", "a3").outcome
    assert list(outcome.payoffs.values()) == [1, -1]


@pytest.mark.parametrize(("backend", "top"), [("python", 8), ("native", 8), ("native", 130)])
def test_the_computer_plays_for_the_payoff_and_not_the_win(backend, top):
    player = Player(simulations=6000, seed=1, backend=backend)
    best, other = player.advise(gamble(top).view("punter"))
    assert (str(best.move), best.proven, other.proven) == ("gamble", None, None)
    assert other.value == pytest.approx((1 + top) / (2 * top))


def test_the_adapters_return_them(tmp_path):
    pyspiel = pytest.importorskip("pyspiel")
    from ruleboard.interpreter.adapters import open_spiel, pettingzoo

    (path := tmp_path / "gamble.game").write_text(GAMBLE.format(top=8))
    game, env = open_spiel.game(path), pettingzoo.env(path)
    assert (game.min_utility(), game.max_utility()) == (-8, 8)
    assert game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    state = game.new_initial_state()
    for name in ("gamble", "roll 3"):
        state.apply_action(state.string_to_action(name))
    assert state.returns() == [8, -8]
    env.reset(seed=0)
    env.step(0)
    assert env.rewards == {"punter": 1, "house": -1}


def test_a_game_has_one_payoff_and_the_word_is_still_a_name():
    with pytest.raises(GameFileError, match="already has a payoff"):
        loads(GAMBLE.format(top=8) + "payoff more: 0..1\n")
    text = "game G\nplayers a, b\nvar total: 0..3\naction payoff: total += 1\nmay payoff\n"
    assert loads(text + "payoff only when total < 2\n").start().play("payoff").moves
