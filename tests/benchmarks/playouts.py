"""Random playouts a second on one thread: compiled .game files beside OpenSpiel's C++.

python tests/benchmarks/playouts.py [--seconds 1] [--rounds 3] [GAME...]

The two sides take turns, each is timed by the CPU time that it uses, and the best round counts.
OpenSpiel plays wholly in C++: one simulation of its MCTS bot runs a batch of random playouts.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

import pyspiel

from ruleboard.interpreter import load
from ruleboard.interpreter.native import compile_game

PEERS = {
    "connect_four": "connect_four",
    "breakthrough": "breakthrough",
    "english_draughts": "checkers",
    "hex": "hex(board_size=11)",
    "amazons": "amazons(board_size=10)",
    "tic_tac_toe": "tic_tac_toe",
}
COMPILE = """
import os, sys
from ruleboard.interpreter import load
game = load(sys.argv[1])
began = sum(os.times()[:4])  # A large game is optimised in a child process.
from ruleboard.interpreter.native import compile_game
compile_game(game)
print(sum(os.times()[:4]) - began)
"""


def compile_seconds(name):
    """Cold and then cached, each in a new process, with the time to import the compiler."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "XDG_CACHE_HOME": folder}
        command = [sys.executable, "-c", COMPILE, name]
        return [float(subprocess.check_output(command, env=environment)) for _ in range(2)]


def ours(native, seconds):
    start, began = native.game.start(), time.process_time()
    result = native.playouts(start, seconds=seconds, seed=1)
    return result.games / (time.process_time() - began), result.moves / result.games


def theirs(game, seconds):
    def run(count):
        evaluator = pyspiel.RandomRolloutEvaluator(count, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 1, False)
        state, began = game.new_initial_state(), time.process_time()
        bot.mcts_search(state)
        return count / (time.process_time() - began)

    return run(max(1, int(run(300) * seconds)))


def processor():
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(PEERS))
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    if unknown := set(given.games) - set(PEERS):
        parser.error(f"no peer for {', '.join(sorted(unknown))}")
    print("| Game | Ruleboard | OpenSpiel | Ratio | Moves a game | Compile cold | Cached |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    ratios = []
    for name in given.games or PEERS:
        native, peer = compile_game(load(name)), pyspiel.load_game(PEERS[name])
        rounds = [
            (ours(native, given.seconds), theirs(peer, given.seconds)) for _ in range(given.rounds)
        ]
        (rate, length), other = (max(side) for side in zip(*rounds, strict=True))
        cold, cached = compile_seconds(name)
        ratios.append(rate / other)
        print(
            f"| `{name}` | {rate:,.0f} | {other:,.0f} | {rate / other:.1f} | {length:.1f} "
            f"| {cold:.2f} s | {cached:.2f} s |",
            flush=True,
        )
    print(f"\nGeometric mean {geometric_mean(ratios):.1f} times, least {min(ratios):.1f}.")
    print(
        f"{processor()}, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, llvmlite {version('llvmlite')}, "
        f"OpenSpiel {version('open_spiel')}."
    )


if __name__ == "__main__":
    main()
