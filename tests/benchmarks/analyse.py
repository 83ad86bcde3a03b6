"""The time and memory of `ruleboard analyse`, at some number of games and at ten times as many.

    python tests/benchmarks/analyse.py [GAME] [--games N] [any flag of analyse]

Memory is the peak resident size, sampled, of the command itself and of all its processes together.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil


def measure(words):
    command = [sys.executable, "-m", "ruleboard.interpreter.cli", "analyse", "--json", *words]
    began, own, together = time.perf_counter(), 0, 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [p.memory_info().rss for p in (process, *process.children(recursive=True))]
                own, together = max(own, sizes[0]), max(together, sum(sizes))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        report = json.load(output)
    subject = report["subjects"][0]
    print(
        f"{subject['games']:,} games ({report['played']:,} with the matches), {subject['backend']},"
        f" {report['simulations']:,} simulations: {time.perf_counter() - began:.1f} s,"
        f" {own / 2**20:.0f} MB, or {together / 2**20:.0f} MB with the workers",
        flush=True,
    )
    return subject["games"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("game", nargs="?", default="alquerques")
    parser.add_argument("--games", help="the smaller size; by default, that of analyse itself")
    flags, more = parser.parse_known_args()
    words = [flags.game, "--seed", "1", *more]
    games = measure([*words, "--games", flags.games] if flags.games else words)
    measure([*words, "--games", str(10 * games)])


if __name__ == "__main__":
    main()
