"""The prover's encoding and the engine agree on which moves are legal and on what they do."""

import random
from itertools import product

import pytest
from proving import core_of
from random_games import CHOICES, Writer, random_game

from ruleboard.dsl.core.game import Form
from ruleboard.interpreter import Game, RuleError, load, loads
from ruleboard.interpreter.prover import Undecided
from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.encoding.expressions import Cache
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.unknowns import Unknowns
from ruleboard.interpreter.prover.encoding.values import Values, exactly
from ruleboard.interpreter.prover.replay import Replayer, listed
from ruleboard.interpreter.prover.solving.sampling import Model, Samples
from ruleboard.interpreter.prover.solving.solver import Solver


def compare(core, rng, positions):
    """Holds any move of each action, with unknown choices, against the engine's list of moves.
    Gives the number of legal moves compared."""
    values = Values(Budget())
    encoded = EncodedGame(core, Cache(Unknowns(values, core)))
    replayer, samples = Replayer(encoded), Samples(values)
    rules = tuple(n for n in encoded.every if core.rules[n].form is not Form.MUST)
    effects = encoded.only(rules, Form.BEFORE, Form.AFTER)
    game, compared = replayer.game(rules), 0
    for action in range(len(core.actions)):
        play = encoded.any_move(action, 0)
        if core.actions[action].follow_up or play.permitted(rules) == -1:
            continue
        legal = values.all(play.legal(rules))
        # Reading a position makes all of its unknowns, so that each of them is then sampled.
        replayer.state(game, Model(values, []), encoded.position)
        for term in range(2, len(values.nodes)):
            if not isinstance(values.nodes[term], tuple):
                samples.of(term)
        for wanted, _ in product(
            (legal, values.both(play.offered, -legal), -legal), range(positions)
        ):
            lanes = samples.satisfying([wanted])
            if not lanes:
                continue
            later = lanes & -(1 << rng.randrange(lanes.bit_length()))
            model = samples.model(later)
            state = replayer.state(game, model, encoded.position)
            move = replayer.find(state, model, play)
            assert (move is not None) == (wanted == legal), replayer.choices(model, play)
            for other in rng.sample(listed(state), min(2, len(listed(state)))):
                assert all(map(model.holds, replayer.play_of(other).legal(rules))), other
            if move is not None:
                compared += 1
                for event in (play, replayer.play_of(move)):
                    replayer.confirm_run(model, event, effects)
    return compared


@pytest.mark.parametrize("seed", range(4))
def test_random_lemma_rules(seed):
    rng = random.Random(seed)
    words = {"region": ["gold", "edge"], "kind": ["red", "green", "yellow"], "n": [*"0136"]}
    write = Writer(rng, rich=False, **words)
    actions = rng.sample(sorted(CHOICES.keys() - {"act", "extra"}), 2)
    forms = ["may", "never", "after", "before", "after", "always"]
    rules = [f"may {actions[0]}", *(write.rule(form, rng.choice(actions)) for form in forms)]
    compare(core_of(rules), rng, 2)


def test_whole_random_games():
    compared = 0
    for seed in range(16):
        try:
            core = loads(random_game(seed, tiny=seed not in (0, 4, 5, 6))).core
            compared += compare(core, random.Random(seed), 1)
        except Undecided as declined:
            assert "disagree" not in declined.reason, seed
        except RuleError as error:
            assert error.kind == "steps", seed
    assert compared > 20


@pytest.mark.parametrize(
    "name", ["alquerques", "blast_off", "get_a_jump_on", "english_draughts", "reversi"]
)
def test_bundled_games(name):
    assert compare(load(name).core, random.Random(1), 3)


PILES = """game Piles
board: grid 2 x 2
players one, two
piece stone, gem with weight: 1..2
supply gem: 3
stacks to 2
pile bag per player
var score per player: -40..40 = 0
action deal(to in board): move(bag[mover], to)
action pick(thing in bag[mover], to in board): move(thing, to)
action take(from in occupied): move(from, bag[opponent])
action pour: move(bag[mover], bag[opponent])
action mint(thing in {gem}): put(thing, bag[mover])
action weigh: bag[mover].weight = 2
"""


def test_piles_and_variables():
    rules = [
        "may any",
        "never pour when score[mover] / -3 > count(bag[mover]) % 4",
        "after take: score[mover] = min(5, score[opponent] % 7 - count(bag[opponent] & gem))",
        "after pour: move(bag[opponent], a1)",
        "after mint when top(bag[mover]) is stone: lose",
        "always score[mover] != 3",
    ]
    assert compare(core_of(rules, PILES), random.Random(2), 4)


@pytest.mark.parametrize("most", [3, 40])
@pytest.mark.parametrize("step", [1, -2, 20, -20])
def test_a_number_stops_at_the_end_of_its_range_while_a_move_is_tried(most, step):
    head = f"{PILES}var n: 0..{most}\naction add: n = n + {step}; require n in {{0, {most}}}\n"
    core = core_of(["may add"], head)
    values = Values(Budget())
    encoded = EncodedGame(core, Cache(Unknowns(values, core)))
    play = encoded.any_move(core.rules[0].clauses[0].action, 0)
    legal = values.all(play.legal(encoded.every))
    held = encoded.position.stores[[v.name for v in core.variables].index("n")][()]
    for n in range(most + 1):
        here = values.compare("==", held, exactly(n))
        assert Solver(values).possible([here, legal]) == (not 0 < n + step < most), n


def test_an_invariant_that_is_plainly_false_forbids_every_move():
    core = core_of(["may place", "always count(gold) < 2"])
    assert Game(core).start().stuck
    assert compare(core, random.Random(0), 1) == 0
