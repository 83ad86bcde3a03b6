"""The matches of `strength.py` in which the player meets its own tree search, and Stockfish."""

import time
from random import Random

from ruleboard.interpreter import load
from ruleboard.interpreter.players import Player, roll
from ruleboard.interpreter.players.budget import SearchBudget

MOVE_LIMIT = 1_000


def by_cpu_time():
    """Makes the players' clock count this thread's time, so that a busy machine changes little."""
    time.perf_counter = time.thread_time


def practised(state, seconds, seed):
    """A player that has compiled and learnt the game, as it has after its first few moves."""
    player = Player(seconds=seconds, seed=seed)
    player._prepare(state)
    if player._foresight and player._foresight.looker:
        player._foresight.looker.study.advance(SearchBudget())
    return player


def opened(game, rng, moves):
    """The position after so many random moves, which are the same for each pair of games."""
    state = game.start()
    while moves or state.mover not in game.players:
        state, moves = state.play(roll(state, rng)), max(0, moves - 1)
    return state


def method(name):
    """How the player plays a game; None where it is the tree search and nothing else."""
    game = load(name)
    foresight = practised(opened(game, Random(0), 0), 1, 0)._foresight
    looks = foresight and foresight.looker and foresight.looker.study.known.suits
    return foresight and ("look-ahead" if looks else "tree search and proof")


def against_tree(name, number, seconds, opening):
    """Wins, draws, and each side's time and moves. `simulations` asks for the tree search alone."""
    by_cpu_time()
    game, rng = load(name), Random(number // 2)
    state, ours = opened(game, rng, opening), game.players[number % 2]
    players = (
        practised(state, seconds, number),
        Player(seconds=seconds, simulations=10**9, seed=number),
    )
    players[1]._prepare(state)
    clocks, decisions = [0.0, 0.0], [0, 0]
    while state.mover and sum(decisions) < MOVE_LIMIT:
        if len(state.moves) == 1:
            state = state.play(state.moves[0])
            continue
        side, began = int(state.mover != ours), time.perf_counter()
        move = players[side].choose(state.view(state.mover))
        clocks[side] += time.perf_counter() - began
        decisions[side] += 1
        state = state.play(move)
    winners = state.outcome.winners if state.outcome else ()
    return winners == (ours,), len(winners) != 1, *clocks, *decisions


def against_stockfish(path, number, seconds, elo):
    """The same figures, from a game of chess that both programs referee."""
    import chess
    import chess.engine

    by_cpu_time()
    game, board = load("chess"), chess.Board()
    state, ours = game.start(), game.players[number % 2]
    player, clocks, decisions = practised(state, seconds, number), [0.0, 0.0], [0, 0]
    with chess.engine.SimpleEngine.popen_uci(path) as engine:
        engine.configure({"UCI_LimitStrength": True, "UCI_Elo": elo, "Threads": 1})
        while state.mover:
            moves = {uci(move): move for move in state.moves}
            assert moves.keys() == {move.uci() for move in board.legal_moves}
            side, began = int(state.mover != ours), time.monotonic()
            if side:
                text = engine.play(board, chess.engine.Limit(time=seconds)).move.uci()
            else:
                text = uci(player.choose(state.view(ours)))
            clocks[side] += time.monotonic() - began
            decisions[side] += 1
            state = state.play(moves[text])
            board.push_uci(text)
    winners = state.outcome.winners
    assert bool(winners) == board.is_checkmate()
    return winners == (ours,), not winners, *clocks, *decisions


def uci(move):
    start, end, *piece = move.choices.values()
    return start + end + "".join("n" if kind == "knight" else kind[0] for kind in piece)
