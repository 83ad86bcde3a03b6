"""The time to solve games, and Connect Four positions beside BitBully with no opening book.

python tests/benchmarks/solving.py [--positions FILE] [--count 100] [--games]

A line of FILE is the columns played, 1 to 7. Without one, positions come from seeded random play.
Each side starts every position with an empty table, and is timed by the CPU time that it uses.
BitBully finds the exact score and no line; Ruleboard finds the result and a line.
"""

import argparse
import os
import random
import resource
import time
from pathlib import Path
from statistics import median

from bitbully import BitBully, Board

from ruleboard.interpreter import load
from ruleboard.interpreter.players import solve

GAMES = [
    ("tic_tac_toe", {}),
    ("hex", {"size": 4}),
    ("blast_off", {"players": 1}),
    ("blast_off", {}),
    ("hounds_and_hares", {"min_hounds": 10}),
    ("hounds_and_hares", {"min_hounds": 5}),
]


def clock():
    """CPU time, with that of the child process in which a large game is optimised."""
    return time.process_time() + sum(os.times()[2:4])


def timed(work, *given):
    began = clock()
    return work(*given), clock() - began


def column(move):
    return "abcdefg".index(str(move).split()[-1][0]) + 1


def played(game, columns):
    state = game.start()
    for wanted in columns:
        state = state.play(next(move for move in state.moves if column(move) == int(wanted)))
    return state


def random_positions(game, count):
    """Of 12 to 20 moves, in none of which a player could have won at once."""
    rng = random.Random(1)
    while count:
        state = game.start()
        for _ in range(rng.randint(12, 20)):
            state = state.play(rng.choice(state.moves))
            if any(state.play(move).outcome for move in state.moves):
                break
        else:
            count -= 1
            yield "".join(str(column(move)) for move in state.history)


def race(game, positions):
    peer, ours, theirs = BitBully(opening_book=None), [], []
    solve(played(game, positions[0]))  # Compiling is not counted.
    for columns in positions:
        found, seconds = timed(solve, played(game, columns))
        ours.append(seconds)
        peer.reset_transposition_table()
        score, seconds = timed(peer.mtdf, Board([int(each) - 1 for each in columns]))
        theirs.append(seconds)
        assert found.result == ("win" if score > 0 else "loss" if score else "draw"), columns
    print(f"{len(positions)} positions, all agreed\n\n| | In all | Median | Slowest |")
    for name, times in (("Ruleboard", ours), ("BitBully", theirs)):
        print(f"| {name} | {sum(times):.2f} s | {median(times):.4f} s | {max(times):.2f} s |")
    print(f"\nRuleboard takes {sum(ours) / sum(theirs):.1f} times as long.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--games", action="store_true", help="solve whole games instead")
    asked = parser.parse_args()
    for name, options in GAMES if asked.games else ():
        found, seconds = timed(solve, load(name, options=options).start())
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(
            f"| {name} {options} | {found.result} | {found.positions:,} | {seconds:.1f} s", end=""
        )
        print(f" | {peak:,} MB so far |", flush=True)
    if not asked.games:
        game = load("connect_four")
        if asked.positions:
            lines = asked.positions.read_text("utf-8").splitlines()
            positions = [line.split()[0] for line in lines if line[:1].isdigit()][: asked.count]
        else:
            positions = list(random_positions(game, asked.count))
        race(game, positions)


if __name__ == "__main__":
    main()
