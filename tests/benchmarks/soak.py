"""Plays a great many games on every core, and ends with status 1 if anything goes wrong.

    python tests/benchmarks/soak.py [--games 1000] [--lemma-games 50] [--only GAME ...]

Each random game must end, and one in 25 must also read back from its notation and its record.
Each Lemma game is played by computers alone; its log must resume, and its export must load.
A failure names its seed, which `--seed N --games 1` (or `--lemma-games 1`) plays again.
"""

import argparse
import sys
import time
import traceback
from collections import Counter
from random import Random

from joblib import Parallel, delayed

from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import Record, load, loads
from ruleboard.interpreter.engine import read_moves
from ruleboard.interpreter.players import roll

MOVE_LIMIT = 20_000
BATCH = 25
REPLAY_EVERY = 25
SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")


def random_game(game, seed):
    rng, state, thorough = Random(seed), game.start(), seed % REPLAY_EVERY == 0
    for moves in range(MOVE_LIMIT):
        if state.outcome:
            if thorough:
                assert Record.parse(Record(state).text, "soak").state == state
            return moves
        move = roll(state, rng)
        if thorough:
            assert read_moves(state, str(move)) == [move]
        state = state.play(move)
    raise AssertionError(f"it had not ended after {MOVE_LIMIT:,} moves")


def lemma_game(rules, seed):
    from ruleboard.interpreter.lemma import Table

    rng, players = Random(seed), SEATS[: 2 + seed % 5]
    table = Table(players=players, computers=players)
    while table.mover and len(table.rules) < rules:
        verdict = table.computer_turn(rng)
        assert verdict.accepted, verdict.message
    resumed = Table.from_text(table.to_text())
    assert (resumed.rules, resumed.mover) == (table.rules, table.mover)
    loads(table.export()).start()
    return len(table.rules)


def batch(name, seeds, rules):
    """The name, how many games were played, their total length, and what went wrong."""
    play, setting = (lemma_game, rules) if name == "lemma" else (random_game, load(name))
    length, failures = 0, []
    for seed in seeds:
        try:
            length += play(setting, seed)
        except Exception:
            failures.append(f"{name}, seed {seed}: {traceback.format_exc()}")
    return name, len(seeds), length, failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000, help="of each bundled game")
    parser.add_argument("--lemma-games", type=int, default=50)
    parser.add_argument("--lemma-rules", type=int, default=40, help="stop a Lemma game there")
    parser.add_argument("--only", nargs="+", metavar="GAME", choices=bundled_games())
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--workers", type=int, default=-1)
    flags = parser.parse_args()
    wanted, tasks = {}, []
    for name in flags.only or bundled_games():
        wanted[name], size = (flags.lemma_games, 1) if name == "lemma" else (flags.games, BATCH)
        seeds = range(flags.seed, flags.seed + wanted[name])
        tasks += [(name, seeds[at : at + size]) for at in range(0, len(seeds), size)]
    played, lengths, errors, began = Counter(), Counter(), Counter(), time.perf_counter()
    parallel = Parallel(flags.workers, return_as="generator_unordered", batch_size=1)
    for name, games, length, failures in parallel(
        delayed(batch)(*task, flags.lemma_rules) for task in tasks
    ):
        played[name] += games
        lengths[name] += length
        errors[name] += len(failures)
        for failure in failures:
            print(failure, flush=True)
        if played[name] == wanted[name]:
            print(
                f"{name}: {played[name]:,} games, {lengths[name]:,}"
                f" {'rules' if name == 'lemma' else 'moves'}, {errors[name]} errors"
                f" (at {time.perf_counter() - began:.0f} s)",
                flush=True,
            )
    print(f"{played.total():,} games, {errors.total()} errors")
    return bool(errors.total())


if __name__ == "__main__":
    sys.exit(main())
