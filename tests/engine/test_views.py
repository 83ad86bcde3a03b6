import pickle
import random

import pytest
from playing import bundled, pick, played, random_states, small

from ruleboard.interpreter import RuleboardError

CARDS = """
piece card unowned with value: 1..4
pile deck seen by nobody
pile hand per player seen by owner
setup: for each v in 1..4: put(card(v), deck)
follow-up deal(one in deck, to in piles): move(one, to)
may reveal(one in hand[mover], to in empty): move(one, to)
win when last deal.one.value == 4 and turns == 2
draw when stuck
play:
    for each p in players: chance: deal(to: hand[p])
    repeat: for each p in players: turn p
"""


def dealt(*values):
    return played(small(CARDS), *(f"deal card:{value}" for value in values))


def test_a_view_hides_other_hands_in_piles_history_and_memory():
    start = small(CARDS)
    one, other = (played(start, "deal card:1", f"deal card:{value}") for value in (2, 3))
    view = one.view("white")
    assert view == other.view("white") and hash(view) == hash(other.view("white"))
    assert one.view("black") != other.view("black")
    assert [move.choices["one"] for move in view.history] == ["card:1", "?"]
    assert [move.probability for move in view.history] == [None, None]
    assert view.piles["hand:black"] == (None,) and view.piles["deck"] == (None, None)
    assert view.piles["hand:white"][0].attributes == {"value": 1}
    assert view.moves == one.moves and one.view("black").moves == ()


def test_a_card_played_face_up_is_seen():
    view = dealt(1, 2).play("card:1 a1").view("black")
    assert [move.choices["one"] for move in view.history] == ["?", "card:2", "card:1"]


def test_samples_cover_what_is_possible_and_carry_no_secret():
    view, rng = dealt(1, 4).view("white"), random.Random(1)
    samples = [view.sample(rng) for _ in range(60)]
    assert all(s.view("white") == view and s.previous is None for s in samples)
    assert all(s.history == view.history for s in samples)
    for sample in samples:
        (card,) = sample.piles["hand:black"]
        outcome = played(sample, "card:1 a1", f"{card} a2").outcome
        assert bool(outcome.winners) == (card.attributes["value"] == 4)
    assert {s.piles["hand:black"][0].attributes["value"] for s in samples} == {2, 3, 4}
    assert pickle.loads(pickle.dumps(samples[0])).view("white") == view


@pytest.mark.parametrize("seed", range(6))
def test_a_view_is_the_same_whatever_the_other_hands_hold(seed):
    """Two real games in which only the cards dealt to the others differ, until one is shown."""
    rng, start = random.Random(seed), bundled("pony_express").start()
    viewer = rng.choice(start.game.players)
    state = twin = start
    deals = []
    while state.mover == "chance":
        deals.append(pick(state, rng))
        state = state.play(deals[-1])
    mine = [move.choices["to"] == f"hand:{viewer}" for move in deals]
    others = [move.choices["card"] for move, own in zip(deals, mine, strict=True) if not own]
    others += [card.label for card in state.piles["deck"]]
    rng.shuffle(others)
    for move, own in zip(deals, mine, strict=True):
        twin = twin.play(move if own else f"deal {others.pop()}")
    assert twin != state
    for _ in range(12):
        assert twin.view(viewer) == state.view(viewer)
        assert twin.view(viewer).sample(random.Random(0)) == state.view(viewer).sample(
            random.Random(0)
        )
        if not (both := [move for move in state.moves if move in twin.moves]):
            break
        move = rng.choice(both)
        state, twin = state.play(move), twin.play(move)


def test_a_sample_has_the_view_at_every_stage_and_plays_on():
    rng = random.Random(3)
    states = random_states(bundled("pony_express").start(), rng)
    for state in [*states[:110:7], *states[110::60], states[-1]]:
        viewer = rng.choice(state.game.players)
        sample = state.view(viewer).sample(rng)
        assert sample.view(viewer) == state.view(viewer)
        assert sample.mover == state.mover and random_states(sample, rng, 3)


def test_with_no_secrets_history_still_tells_views_apart():
    start = bundled("tic_tac_toe").start()
    one, other = played(start, "a1", "b2", "c3"), played(start, "c3", "b2", "a1")
    player = start.mover
    assert one == other and one.view(player) != other.view(player)
    assert one.view(player).sample(random.Random(0)) is one


def test_an_unknown_player():
    with pytest.raises(RuleboardError, match="no player 'pink': there are white and black"):
        dealt().view("pink")
