"""How soon `ruleboard serve` answers a person's move while many tables are in play.

    python tests/benchmarks/web.py [--tables 20] [--seconds 30]

It starts its own server on a free loopback port, and deals the bundled games out among the tables.
At each a person makes a random move about once a second, and at every other one the rest of the
seats are computer players, which think meanwhile. A move is timed from the request to the whole
reply, the save and the new picture included. Beside it stands a request that reaches no table.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from web_server import Server

from ruleboard.dsl.files import bundled_games

TARGET = 200


def timed(action, *arguments, **more):
    start = time.perf_counter()
    result = action(*arguments, **more)
    return result, (time.perf_counter() - start) * 1000


def play(server, table, setup, seconds, rng):
    """Plays at one table, and at a new one when a game ends. Gives the times, in milliseconds."""
    moves, bare = [], []
    view, end = table.do("show"), time.monotonic() + seconds
    while time.monotonic() < end:
        if view["over"]:
            server.http.delete(f"/api/tables/{table.token}")
            table = server.open(**setup)
            view = table.do("show")
        elif view["waiting"]:
            view = table.do("advance")
        elif view["pass_to"]:
            view = table.do("show", seat=view["pass_to"])
        else:
            time.sleep(rng.uniform(0.25, 0.75))
            bare.append(timed(server.http.get, f"/api/tables/{table.token}")[1])
            time.sleep(rng.uniform(0.25, 0.75))
            move = rng.choice(view["position"]["moves"])["text"]
            view, taken = timed(table.do, "move", move=move, seat=view["seat"])
            moves.append(taken)
    return moves, bare


def report(name, times):
    high = sorted(times)[len(times) * 95 // 100]
    print(f"{name:28}{len(times):6}{statistics.median(times):9.0f}{high:7.0f}{max(times):9.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tables", type=int, default=20, choices=range(1, 31), metavar="1..30")
    parser.add_argument("--seconds", type=int, default=30, choices=range(5, 301), metavar="5..300")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        games = {name: server.http.get(f"/api/games/{name}").json() for name in bundled_games()}
        names = [name for name, game in games.items() if game["kind"] == "play"]
        setups = []
        for number in range(given.tables):
            name = names[number % len(names)]
            computers = games[name]["players"][1:] if number % 2 else []
            setups.append({"game": name, "seats": dict.fromkeys(computers, "medium")})
        tables = [server.open(**setup) for setup in setups]
        with ThreadPoolExecutor(given.tables) as threads:
            runs = [
                threads.submit(play, server, table, setup, given.seconds, Random(seed))
                for seed, (table, setup) in enumerate(zip(tables, setups, strict=True))
            ]
    by_game, bare = defaultdict(list), []
    for setup, run in zip(setups, runs, strict=True):
        by_game[setup["game"]] += run.result()[0]
        bare += run.result()[1]
    print(f"{'milliseconds':28}{'count':>6}{'median':>9}{'95%':>7}{'slowest':>9}")
    for name, times in by_game.items():
        if times:
            report(f"  {name}", times)
    moves = [taken for times in by_game.values() for taken in times]
    report(f"a move, with {given.tables} tables", moves)
    report("a bare request", bare)
    late = sum(taken >= TARGET for taken in moves)
    print(f"{late} of {len(moves)} moves took {TARGET} ms or more")


if __name__ == "__main__":
    main()
