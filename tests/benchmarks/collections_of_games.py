"""Time and peak memory of `replay --all` as a file grows, beside python-chess on the same file.

Usage: python tests/benchmarks/collections_of_games.py [GAMES [PLIES]]
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from peers import chess_game

OURS = "from ruleboard.interpreter.cli import main; exit(main(['replay', {!r}, '--all', '--json']))"
PEER = "import chess.pgn as p; f = open({!r})\nwhile p.read_game(f): pass"


def measured(program, path):
    command = [sys.executable, "-c", program.format(str(path))]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return f"{usage.ru_utime + usage.ru_stime:8.1f} s {usage.ru_maxrss / 1024:5.0f} MB"


def main(games=10_000, plies=12):
    rng = Random(1)
    texts = [chess_game(rng, plies)[0] for _ in range(100)]
    print(f"{'games':>7} {'file':>8} {'Ruleboard':>19} {'python-chess':>19}")
    with tempfile.TemporaryDirectory() as folder:
        for count in (games // 100, games):
            path = Path(folder, "games.pgn")
            with path.open("w") as file:
                file.writelines(islice(cycle(texts), count))
            size = path.stat().st_size / 1e6
            print(f"{count:7,} {size:5.1f} MB {measured(OURS, path)} {measured(PEER, path)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
