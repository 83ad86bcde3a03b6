"""What counting repetitions adds to a random playout, and how fast chess moves beside python-chess.

Each game is timed with and without its test of repetition, by turns and in CPU time. The test is
kept from ever holding, so that both versions play exactly the same games.
"""

import argparse
import random
import time
from functools import partial

import chess

from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native import compile_game

NEVER = "draw when times position > 9999"
PAIRS = {
    "chess": ("drop repetition", f"replace repetition: {NEVER}"),
    "go": ("drop superko", "replace superko: always last.action is pass or times board < 9999"),
    "english_draughts": ("", NEVER),
    "nine_mens_morris": ("", NEVER),
    "alquerques": ("", NEVER),
}


def timed(work):
    began = time.process_time()
    moves = work()
    return (time.process_time() - began) / moves


def in_machine_code(native):
    return native.playouts(native.game.start(), 1_000, seed=1).moves


def in_the_engine(game):
    rng, moves = random.Random(1), 0
    while moves < (200 if game.title in ("chess", "go") else 1_000):
        state = game.start()
        while state.mover:
            state, moves = state.play(rng.choice(state.moves)), moves + 1
    return moves


def peer_perft(board, depth):
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += 1 + (peer_perft(board, depth - 1) if depth > 1 else 0)
        board.pop()
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="the best of this many is kept")
    rounds = parser.parse_args().rounds
    print("| Game | Machine code, ns a move | Added | Engine, µs a move | Added |")
    print("|---|---:|---:|---:|---:|")
    for name, lines in PAIRS.items():
        games = [loads(f"game {name} extends {name}\n{line}\n") for line in lines]
        compiled = [partial(in_machine_code, compile_game(game)) for game in games]
        cells = []
        for pair, unit in ((compiled, 1e9), ([partial(in_the_engine, g) for g in games], 1e6)):
            times = zip(*([timed(work) for work in pair] for _ in range(rounds)), strict=True)
            without, with_ = map(min, times)
            cells += [f"{without * unit:,.0f}", f"{with_ / without - 1:.0%}"]
        print(f"| `{name}` | {' | '.join(cells)} |")
    native = compile_game(load("chess"))
    ours = min(timed(lambda: sum(native.perft(native.game.start(), 5))) for _ in range(3))
    theirs = min(timed(lambda: peer_perft(chess.Board(), 3)) for _ in range(3))
    print(f"\nChess perft, making every move: {1 / ours:,.0f} moves a second")
    print(f"python-chess {chess.__version__}: {1 / theirs:,.0f}")


if __name__ == "__main__":
    main()
