"""Random moves a second on an open board, beside another checkout of Ruleboard.

    python tests/benchmarks/open_boards.py --against OLD/.venv/bin/python

Each side runs in a process of its own, by turns, on the best back end that it has. The time is CPU
time without compiling, and takes in the games that the engine has to finish.
"""

import argparse
import json
import subprocess
import sys

MEASURE = """
import json, random, sys, time
from ruleboard.interpreter import load
from ruleboard.interpreter.native import Declined, compile_game

game, seconds, clock = load(sys.argv[1]), float(sys.argv[2]), time.process_time
try:
    native = compile_game(game)
except Declined:
    native = None
began, games, moves, handed_back, rng = clock(), 0, 0, 0, random.Random(1)
while clock() - began < seconds:
    if native:
        done = native.playouts(game.start(), 1_000, seed=games)
        games, moves = games + done.games, moves + done.moves
        handed_back += getattr(done, "handed_back", 0)
    else:
        state, games = game.start(), games + 1
        while not state.outcome:
            state, moves = state.play(rng.choice(state.moves)), moves + 1
print(json.dumps([moves / (clock() - began), games, moves / games, handed_back]))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--against", required=True, help="the other checkout's Python")
    parser.add_argument("--game", default="lava")
    parser.add_argument("--seconds", default="2")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    sides, best = {"This": sys.executable, "Other": arguments.against}, {}
    for _ in range(arguments.rounds):
        for name, python in sides.items():
            command = [python, "-B", "-P", "-c", MEASURE, arguments.game, arguments.seconds]
            found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            best[name] = max(best.get(name, found), found)
    print("| Checkout | Moves a second | Games | Moves in a game | Finished by the engine |")
    print("|---|---:|---:|---:|---:|")
    for name, (rate, games, length, handed_back) in best.items():
        print(f"| {name} | {rate:,.0f} | {games:,} | {length:.1f} | {handed_back} |")
    print(f"\nThe ratio is {best['This'][0] / best['Other'][0]:.0f}.")


if __name__ == "__main__":
    main()
