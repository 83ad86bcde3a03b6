"""Small games and random play, for the engine's tests."""

import functools
from textwrap import dedent

from ruleboard.dsl.core.expressions import Const, Read
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.types import POINT
from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import load, loads

bundled = functools.cache(load)
PLAYABLE = [name for name in bundled_games() if name != "lemma"]
DISTINCT = [name for name in bundled_games() if not name.endswith("_chess")]
"""For slow tests that would learn nothing from a variant of a large file."""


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


def entry(state, name, *keys):
    """An entry of a variable, as a move would write it. Its keys are points or players."""
    core = state.game.core
    [(index, variable)] = [(n, v) for n, v in enumerate(core.variables) if v.name == name]
    at = (
        Const(type_, core.board.find(key) if type_ == POINT else type_.labels.index(key))
        for type_, key in zip(variable.keys, keys, strict=True)
    )
    return label(core.board, variable.type, state.evaluate(Read(variable.type, index, tuple(at))))
