"""Has computers play seeded Lemma matches, and reports how they end and how long a turn takes.

    nice python tests/benchmarks/matches.py [--games 20] [--seed 0] [--seats hard,easy] [--show]

The seats take turns to start. Each log must then resume. The status is 1 if a target is missed.
"""

import argparse
import statistics
import sys
import time
from collections import Counter

from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Table

SHORTEST, LONGEST, ABANDONED = 8, 40, 80


def play(seed, strengths):
    seats = {f"{strength} {n}": strength for n, strength in enumerate(strengths, 1)}
    names = list(seats)
    names = names[seed % len(names) :] + names[: seed % len(names)]
    hosted, seconds = HostedLemma(Table(names, names, match=True, strengths=seats), seed), []
    table = hosted.table
    while table.mover and len(table.rules) < ABANDONED:
        began = time.process_time()
        verdict = hosted.submit(hosted.computer_line())
        seconds.append(time.process_time() - began)
        assert verdict.accepted, verdict.message
    resumed = Table.from_text(table.to_text())
    assert (resumed.rules, resumed.outcome) == (table.rules, table.outcome)
    return table, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--seats", default="hard,easy", help="the strength at each seat")
    parser.add_argument("--show", action="store_true", help="print each game's turns")
    flags = parser.parse_args()
    strengths, wins, good, seconds = flags.seats.split(","), Counter(), 0, []
    for seed in range(flags.seed, flags.seed + flags.games):
        table, turns = play(seed, strengths)
        winners = table.outcome.winners if table.outcome else ()
        seconds += turns
        if len(winners) == 1:
            wins[table.strengths[winners[0]]] += 1
            good += SHORTEST <= len(table.rules) <= LONGEST
        for rule in table.rules if flags.show else ():
            print(f"  {rule.number:2} {rule.author}: {rule.text} => {rule.example}")
        reason = table.outcome.reason if table.outcome else "unfinished"
        print(f"seed {seed}: {len(table.rules)} rules, {reason}: {', '.join(winners)}", flush=True)
    median = statistics.median(seconds)
    print(f"one winner after {SHORTEST} to {LONGEST} rules: {good} of {flags.games}")
    print(f"wins: {', '.join(f'{strength} {n}' for strength, n in wins.most_common())}")
    print(f"CPU seconds a turn: median {median:.2f}, slowest {max(seconds):.2f}")
    outplayed = set(strengths) != {"hard", "easy"} or wins["hard"] >= 0.75 * flags.games
    return not (good >= 0.8 * flags.games and outplayed and median < 3)


if __name__ == "__main__":
    sys.exit(main())
