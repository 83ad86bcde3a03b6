"""Holds the prover against exhaustive play on seeded random games: see tests/support/soundness.py.

    python tests/benchmarks/proofs.py [--games 2000] [--seed 0] [--seconds 5]

The status is 1 if play refutes a finding, or reaches a position that the prover rules out.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from soundness import examine


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--seconds", type=float, default=5, help="for the proofs of one game")
    flags = parser.parse_args()
    total = Counter(wrong=0)
    for seed in range(flags.seed, flags.seed + flags.games):
        counts, wrong = examine(seed, flags.seconds)
        total.update(counts, wrong=len(wrong))
        for line in wrong[:3]:
            print(line, flush=True)
        if total["games"] % 100 == 0 or total["games"] == flags.games:
            print(", ".join(f"{name}: {count:,}" for name, count in total.items()), flush=True)
    return total["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main())
