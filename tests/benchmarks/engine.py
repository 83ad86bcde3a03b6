"""The engine's speed and memory, with OpenSpiel driven from Python beside it.

python tests/benchmarks/engine.py [--seconds 1] [--games 3]

Rates and listing times are CPU time. The two sides take turns, and the best round counts.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from statistics import mean

import pexpect

from ruleboard.interpreter import load

LONG_LAVA = {"num_dice": 300, "blob_size": 300, "blob_extent": 300}
PLAY = ["-m", "ruleboard.interpreter.cli", "play", "alquerques"]


def rate(playout, seconds):
    began, moves = time.process_time(), 0
    while time.process_time() - began < seconds:
        moves += playout()
    return moves / (time.process_time() - began)


def random_moves(seconds):
    import pyspiel

    choose = random.Random(1).choice
    game, checkers = load("alquerques"), pyspiel.load_game("checkers")

    def ours():
        state, count = game.start(), 0
        while moves := state.moves:
            state, count = state.play(choose(moves)), count + 1
        return count

    def theirs():
        state, count = checkers.new_initial_state(), 0
        while actions := state.legal_actions():
            state.apply_action(choose(actions))
            count += 1
        return count

    rounds = [(rate(ours, seconds), rate(theirs, seconds)) for _ in range(3)]
    mine, peer = map(max, zip(*rounds, strict=True))
    print(
        f"random moves a second: Alquerques {mine:,.0f}, OpenSpiel's checkers {peer:,.0f}", end=""
    )
    print(f" (1/{peer / mine:.1f})")


def peak_megabytes(pid):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def first_prompt():
    walls, cpus, peak = [], [], 0
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            env = {**os.environ, "TERM": "xterm", "XDG_DATA_HOME": folder, "XDG_STATE_HOME": folder}
            began = time.perf_counter()
            child = pexpect.spawn(sys.executable, PLAY, cwd=folder, env=env, encoding="utf-8")
            child.expect(r"white[^\n]*>")
            walls.append(time.perf_counter() - began)
            with open(f"/proc/{child.pid}/stat") as stat:
                cpus.append(sum(map(int, stat.read().split()[13:15])) / os.sysconf("SC_CLK_TCK"))
            child.sendline("b2-c3")
            child.expect(r"jump d4 b2|black[^\n]*>")
            peak = max(peak, peak_megabytes(child.pid))
            child.close(force=True)
    print(
        f"play alquerques: first prompt in {min(walls):.2f} s ({min(cpus):.2f} s of CPU),", end=""
    )
    print(f" peak {peak:.0f} MB")


def timed_game(game, seed):
    """The time to list the moves afresh in each position of a random game, and to make each."""
    rng, state, rows = random.Random(seed), game.start(), []
    while state.mover:
        unlisted = game.restore(state.snapshot())
        began = time.process_time()
        moves = unlisted.moves
        listed = time.process_time()
        state = state.play(rng.choice(moves))
        rows.append((listed - began, time.process_time() - listed, len(state.snapshot().stacks)))
    return rows


def listing(games):
    for name, options in [("djambi", {}), ("cul_de_sac", {}), ("pony_express", {}), ("lava", {})]:
        game = load(name, options)
        times = [row[0] * 1000 for seed in range(games) for row in timed_game(game, seed)]
        print(f"listing {name}: mean {mean(times):.1f} ms, worst {max(times):.1f} ms", end="")
        print(f" of {len(times)} positions")


def long_lava():
    rows = timed_game(load("lava", LONG_LAVA), 0)
    worst = max(row[0] for row in rows) * 1000
    print(f"lava, {rows[-1][2]} dice laid: worst listing {worst:.1f} ms,", end="")
    print(f" peak {peak_megabytes(os.getpid()):.0f} MB")
    for low in (0, 100, 200):
        if part := [(a + b) * 1000 for a, b, dice in rows if low < dice <= low + 100]:
            print(f"  a move with {low + 1} to {low + 100} dice: {mean(part):.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--lava", action="store_true", help="only the long game of Lava")
    arguments = parser.parse_args()
    if arguments.lava:
        long_lava()
    else:
        random_moves(arguments.seconds)
        listing(arguments.games)
        sys.stdout.flush()
        subprocess.run([sys.executable, __file__, "--lava"], check=True)
        first_prompt()
