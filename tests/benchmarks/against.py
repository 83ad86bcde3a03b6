"""Random moves a second, beside another checkout of Ruleboard.

    python tests/benchmarks/against.py OLD/.venv/bin/python [GAME...]

Each side runs in a process of its own, by turns, on the best back end that it has. The time is CPU
time without compiling, and takes in the games that the engine has to finish.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

DRAUGHTS = str(Path(__file__).resolve().parents[1] / "support" / "international_draughts.game")
GAMES = "lava", DRAUGHTS, "nine_mens_morris", "alquerques", "tic_tac_toe", "connect_four"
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
        done = native.playouts(game.start(), seconds=0.25, seed=games)
        games, moves = games + done.games, moves + done.moves
        handed_back += getattr(done, "handed_back", 0)
    else:
        state, games = game.start(), games + 1
        while not state.outcome:
            state, moves = state.play(rng.choice(state.moves)), moves + 1
print(json.dumps([moves / (clock() - began), games, handed_back]))
"""


def measure(python, game, seconds):
    command = [python, "-B", "-P", "-c", MEASURE, game, seconds]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", help="the other checkout's Python")
    parser.add_argument("games", nargs="*", metavar="GAME", default=GAMES)
    parser.add_argument("--seconds", default="1")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    print("| Game | Moves a second | The other | Ratio | Finished by the engine |")
    print("|---|---:|---:|---:|---:|")
    for game in arguments.games:
        sides, seconds = (sys.executable, arguments.other), arguments.seconds
        rounds = [[measure(side, game, seconds) for side in sides] for _ in range(arguments.rounds)]
        (rate, games, handed_back), (other, _, _) = map(max, zip(*rounds, strict=True))
        figures = f"{rate:,.0f} | {other:,.0f} | {rate / other:.3g} | {handed_back} of {games:,}"
        print(f"| `{Path(game).stem}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
