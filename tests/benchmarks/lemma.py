"""Has computer players play Lemma, and reports how long each verdict takes.

    python tests/benchmarks/lemma.py [--games 3] [--rules 40] [--seed 0] [--slow 2] [--show]

Every verdict that a computer asks for is timed from its text, with nothing kept from the search
for an example. The computer only submits rules that have a legal example, so on each turn one more
is judged unchecked, as a person's `try` would be, rewording included. Each game's log must then
resume and its export must play. The status is 1 if anything fails or a target is missed.
"""

import argparse
import gc
import resource
import statistics
import sys
import time
from collections import Counter
from random import Random

from ruleboard.interpreter import loads
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.lemma.arbiter import Arbiter
from ruleboard.interpreter.lemma.inventor import Inventor

TARGETS = {"median (s)": 0.3, "95% (s)": 2, "undecided (%)": 1, "memory (MB)": 500}


class TimedArbiter(Arbiter):
    def __init__(self, clock):
        super().__init__()
        self.clock, self.timed, self.timing = clock, [], True

    def judge(self, standing, text, example, **options):
        if not self.timing:
            return super().judge(standing, text, example, **options)
        self._drafts.clear()
        began = self.clock()
        verdict, after = super().judge(standing, text, example, **options)
        seconds, outcome = self.clock() - began, verdict.kind or verdict.reason or verdict.verdict
        self.timed.append((seconds, outcome, standing.book.count + 1, text))
        return verdict, after


def play(seed, rules, clock):
    rng, players = Random(seed), [f"player {n}" for n in range(1, 3 + seed % 5)]
    table = Table(players, players)
    arbiter = table._arbiter = TimedArbiter(clock)
    while table.mover and len(table.rules) < rules:
        table.check(Inventor(arbiter, table.standing, rng).idea())
        turn = table.suggest(rng)
        arbiter.timing = False  # Its verdict has just been timed, and is remembered.
        verdict = table.play(turn.rule, turn.example) if turn else table.give_up()
        arbiter.timing = True
        assert verdict.accepted, verdict.message
    resumed = Table.from_text(table.to_text())
    assert (resumed.rules, resumed.state) == (table.rules, table.state)
    if not table.outcome:
        assert loads(table.export()).start().board == table.state.board
    return table, arbiter.timed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--rules", type=int, default=40, help="stop a game there")
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument(
        "--slow", type=float, metavar="S", help="list the verdicts slower than this"
    )
    parser.add_argument("--show", action="store_true", help="print each game's log")
    parser.add_argument("--cpu", action="store_true", help="use CPU time, on a busy machine")
    flags = parser.parse_args()
    clock, timed = time.process_time if flags.cpu else time.perf_counter, []
    for seed in range(flags.seed, flags.seed + flags.games):
        began = clock()
        table, verdicts = play(seed, flags.rules, clock)
        timed += verdicts
        ending = f", and {table.outcome.reason}" if table.outcome else ""
        print(
            f"seed {seed}: {len(table.rules)} rules in {clock() - began:.0f} s{ending}", flush=True
        )
        if flags.show:
            print(table.to_text())
        for seconds, outcome, number, text in verdicts:
            if outcome == "undecided" or seconds > (flags.slow or float("inf")):
                print(f"  {seconds:5.1f} s, {outcome}, rule {number}: {text}")
        del table
        gc.collect()
    seconds = [entry[0] for entry in timed]
    kinds = Counter(entry[1] for entry in timed)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures = {
        "median (s)": statistics.median(seconds),
        "95% (s)": statistics.quantiles(seconds, n=20, method="inclusive")[-1],
        "undecided (%)": 100 * kinds["undecided"] / len(timed),
        "memory (MB)": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }
    print(f"{len(timed)} verdicts: {', '.join(f'{n} {kind}' for kind, n in kinds.most_common())}")
    for name, figure in figures.items():
        print(f"{name:14} {figure:8.2f}   target: under {TARGETS[name]}")
    print(f"{'slowest (s)':14} {max(seconds):8.2f}")
    return any(figure >= TARGETS[name] for name, figure in figures.items())


if __name__ == "__main__":
    sys.exit(main())
