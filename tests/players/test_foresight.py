"""Players that prove, look ahead and learn. Their strength is shown by `benchmarks/strength.py`."""

import math
from itertools import islice
from random import Random

import pytest
from small_games import BETTING, NIM

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.errors import GameFileError
from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native import compile_game
from ruleboard.interpreter.native.planning.features import Feature
from ruleboard.interpreter.native.runtime.looking import LookAhead
from ruleboard.interpreter.players import Player, foresight, roll
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.estimate import estimator_of
from ruleboard.interpreter.players.looking import learning, looker, study
from ruleboard.interpreter.players.looking.looker import might_suit

pytest.importorskip("llvmlite")
HOARD = """
game Hoard
players first, second
var pile_size per player: 0..999 = 0
var noise: 0..9999 = 0
rule gain: may gain(n in 1..4, k in 1..5):
    pile_size[mover] += n
    noise = (noise * 7 + k) % 9973
rule end: after turn when turns == 60: least pile_size[player] wins, ties draw
"""
"""The less one takes, the better. The noise makes it far too large to solve in a moment."""


def advise(state, strength="medium", **settings):
    return Player(strength, seed=1, **settings).advise(state.view(state.mover))


def taken(advice):
    return int(advice.move.choices["n"])


def test_the_hard_player_proves_the_draw_in_tic_tac_toe():
    start = load("tic_tac_toe").start()
    assert [advice.proven for advice in advise(start, "hard")] == ["draw"] * 9
    # Against a corner, only the centre holds.
    best, *others = advise(start.play("a1"), "hard")
    assert (str(best), {a.proven for a in others}) == ("place b2: draws with best play", {"loss"})


@pytest.mark.parametrize("backend", ["python", "native"])
def test_it_plays_perfectly_where_it_can_solve(backend):
    start = loads(NIM, {"heap": 30}).start()
    assert str(advise(start, backend=backend)[0]) == "take 2: wins by force"
    assert {a.proven for a in advise(start.play("take 2"), backend=backend)} == {"loss"}


def test_chance_and_a_number_of_simulations_keep_the_tree_search():
    assert foresight.Foresight.of(loads(BETTING).start(), None) is None
    advice = advise(loads(NIM, {"heap": 30}).start(), simulations=200)
    assert sum(each.visits for each in advice) == 200


def test_look_ahead_is_considered_only_where_there_is_something_to_count():
    names = ("english_draughts", "oware", "hex", "reversi", "djambi")
    assert [name for name in names if might_suit(load(name).core)] == ["english_draughts", "oware"]


@pytest.fixture(scope="module")
def draughts():
    game = load("english_draughts")
    native = compile_game(game)
    return LookAhead(native, native.position(game.start()))


def test_the_features_count_what_is_on_the_board(draughts):
    state, rng = draughts.native.game.start(), Random(2)
    counts = [n for n, f in enumerate(draughts.features) if f.aspect == "count" and not f.late]
    while state.mover:
        pieces = [(stack[-1].owner, stack[-1].kind) for stack in state.board.values()]
        leads = [pieces.count(("black", k)) - pieces.count(("white", k)) for k in ("man", "king")]
        measures = draughts.measures(draughts.native.position(state))
        assert [measures[n] for n in counts] == leads
        assert measures[-1] == (1 if state.mover == "black" else -1)
        state = state.play(roll(state, rng))


def test_a_side_has_as_much_room_ahead_as_its_men_have_steps(draughts):
    """After one move Black has these steps, and White still has the seven that it began with."""
    steps = ["7-11", "8-11", "9-13", "9-14", "10-14", "12-16", "15-18", "15-19"]
    state = draughts.native.game.start().play("11-15")
    ahead = [n for n, f in enumerate(draughts.features) if f.aspect == "contact"][1]
    assert draughts.measures(draughts.native.position(state))[ahead] == len(steps) - 7


def test_look_ahead_foresees_the_same_short_wins_as_a_full_search(draughts):
    def wins(state, player, moves):
        if state.outcome or not moves:
            return bool(state.outcome) and state.outcome.winners == (player,)
        results = (wins(state.play(move), player, moves - 1) for move in state.moves)
        return any(results) if state.mover == player else all(results)

    draughts.weigh([f.aspect == "count" for f in draughts.features] + [0])
    lengths = set()
    for seed in range(12):
        rng, states = Random(seed), [draughts.native.game.start()]
        while states[-1].mover:
            states.append(states[-1].play(roll(states[-1], rng)))
        for state in states[-6:-1]:
            least = next((n for n in range(1, 5) if wins(state, state.mover, n)), None)
            list(islice(draughts.search(draughts.native.position(state), seed), 5))
            best = draughts.prospects()[0]
            foreseen = best.ends_in if best.score > 0 else None
            assert foreseen == least if least else foreseen is None or foreseen > 4
            lengths.add(least)
    assert lengths >= {1, 3, None}


def test_a_long_game_with_few_moves_is_solved_from_its_start():
    game = loads(
        "game Heap\nplayers first, second\nvar left: 0..103 = 103\n"
        "rule take: may take(n in 1..3) when n <= left: left -= n\nrule empty: lose when stuck"
    )
    best = advise(game.start())[0]
    assert (str(best.move), best.proven) == ("take 3", "win")  # It leaves a multiple of four.


def test_the_fit_finds_the_weights_that_made_the_labels():
    rng, truth = Random(0), [0.3, -0.2, 0.1]
    rows = [[rng.randint(-5, 5), rng.randint(-5, 5), rng.choice((1, -1))] for _ in range(9_000)]
    odds = (math.exp(sum(a * b for a, b in zip(row, truth, strict=True))) for row in rows)
    lessons = [(row, each / (1 + each)) for row, each in zip(rows, odds, strict=True)]
    found = learning.fitted(lessons, [Feature("number", ())] * 2, [0, 0, 0])
    assert found == pytest.approx(truth, abs=0.03)


def test_it_learns_a_little_at_a_time_which_way_a_score_counts_and_remembers(monkeypatch):
    monkeypatch.setattr(learning, "_MOVES", 300)
    monkeypatch.setattr(study, "_TRIALS", 2)
    game = loads(HOARD)
    native = compile_game(game)
    first = study.Study("hoard", native, native.position(game.start()))
    first.advance(SearchBudget(seconds=0))
    assert (first.known.rounds, first.known.weights[0]) == (0, 0)
    first.advance(SearchBudget())
    assert first.known.done and first.known.weights[0] < -0.1
    assert study.Study("hoard", native, native.position(game.start())).known == first.known


@pytest.mark.parametrize(("sign", "choice"), [("", 4), ("0 - ", 1)])
def test_it_takes_the_author_at_their_word(sign, choice, monkeypatch):
    monkeypatch.setattr(foresight, "_SOLVING", 10**6)
    monkeypatch.setattr(looker, "_POSITIONS", 2)
    game = loads(f"{HOARD}advantage = {sign}pile_size[mover]")
    best = advise(game.start())[0]
    assert (taken(best), best.proven) == (choice, None)
    assert str(best).endswith(f"looking {best.depth} moves ahead")
    assert advise(game.start())[0] == best
    ahead = estimator_of(game).estimate(game.start().play(f"gain {choice} 1").play("gain 2 1"))
    assert ahead[0] > ahead[1]


def test_an_advantage_is_no_rule_and_no_reserved_word():
    stated = loads(f"{HOARD}advantage = sum(pile_size[p] for p in players where p is mover)")
    assert fingerprint(stated.core) == fingerprint(loads(HOARD).core)
    for word in ("noise", "first", "end"):
        assert len(loads(HOARD.replace(word, "advantage")).start().moves) == 20


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("advantage = noise > 1", "expected a number"),
        ("advantage = 1 if can gain else 0", "only on the position as it stands"),
        ("advantage = turns since gain", "only on the position as it stands"),
        ("advantage = 1\nadvantage = 2", "already"),
    ],
)
def test_a_bad_advantage_is_named(lines, message):
    with pytest.raises(GameFileError, match=message):
        loads(HOARD + lines)
