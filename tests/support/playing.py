"""Small games and random play, for the engine's tests."""

import functools
from textwrap import dedent

from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import load, loads

bundled = functools.cache(load)
PLAYABLE = [name for name in bundled_games() if name != "lemma"]


def small(rules, board="grid 3 x 3", players="white, black", position=None):
    """The first state of a game with disks on a small board."""
    head = f"game Small\nboard: {board}\nplayers {players}\npiece disk\n"
    return loads(head + dedent(rules), position=position).start()


def pick(state, rng):
    moves = state.moves
    if state.mover == "chance":
        return rng.choices(moves, [move.probability for move in moves])[0]
    return rng.choice(moves)


def random_states(state, rng, most=5000):
    """The states of one random game, as far as its end or `most` moves."""
    states = [state]
    while state.mover is not None and len(states) <= most:
        state = state.play(pick(state, rng))
        states.append(state)
    return states


def played(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def names(state):
    return [str(move) for move in state.moves]
