"""Plays the engine and machine code side by side."""

import random

from ruleboard.interpreter.native.runtime.game import Workspace


def key(move):
    return move.index, move.values


def lockstep(native, seed, moves=200):
    """Plays one random game on both, checking every list of moves and every position on the way.
    Gives the last state."""
    rng, state = random.Random(seed), native.game.start()
    position = native.position(state)
    for _ in range(moves):
        if state.outcome or state.stuck:
            break
        history = [str(move) for move in state.history]
        assert sorted(native.moves(position)) == sorted(map(key, state.moves)), history
        move = rng.choice(state.moves)
        state, position = state.play(move), native.play(position, key(move))
        if not state.outcome:
            assert native.game.restore(native.snapshot(position)) == state, (history, str(move))
        if state.snapshot().pending:
            # A decision can have several forms in memory, so go on from either.
            position = rng.choice([position, native.position(state)])
        else:
            assert position == native.position(state), (history, str(move))
    if state.outcome:
        assert tuple(native.game.players[s] for s in position.winners) == state.outcome.winners
        assert position.turn == state.turn
    return state


def follow_playout(native, seed, moves):
    """Stops one random playout after each number of moves in turn, and checks that one legal move
    leads from each position to the next."""
    position = native.position(native.game.start())
    start, end = native.place(position), native.place()
    for cap in range(1, moves + 1):
        if position.winners is not None:
            break
        assert native.call("playout", Workspace(seed), start.address, cap, end.address) == cap
        reached = native.codec.trim(bytes(end.view))
        assert any(native.play(position, move) == reached for move in native.moves(position)), cap
        position = reached
