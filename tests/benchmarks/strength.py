"""How well the computer plays: against OpenSpiel's C++ MCTS at equal time, and against random.

    python tests/benchmarks/strength.py [--part openspiel|random] [--only GAME ...]

The seats take turns from game to game. It ends with status 1 if a target is missed: 70% of the
games against OpenSpiel, or twice the wins of each random player.
"""

import argparse
import sys
import time
from random import Random

from joblib import Parallel, delayed

from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import load
from ruleboard.interpreter.players import Player, roll
from ruleboard.interpreter.players.backend import select

TARGET = 0.7
MOVE_LIMIT = 5_000


def column_of(move):
    """OpenSpiel names a drop by its column, from 0."""
    (place,) = move.choices.values()
    return str(int(place) - 1 if place.isdigit() else ord(place[0]) - ord("a"))


def mirrored_squares(move):
    """OpenSpiel's first player starts from ranks 7 and 8, and ours from 1 and 2."""
    return "".join(f"{point[0]}{9 - int(point[1])}" for point in move.choices.values())


PEERS = {
    "breakthrough": (mirrored_squares, lambda text: text.rstrip("*")),
    "connect_four": (column_of, lambda text: text[1:]),
}
"""For each game, how to write our move and OpenSpiel's so that they match."""


def against_openspiel(name, number, seconds, uct):
    """One game, refereed by both programs. Gives our score, and each side's time and moves."""
    import pyspiel

    game, peer = load(name), pyspiel.load_game(name)
    ours, theirs = PEERS[name]
    player = Player(seconds=seconds, seed=number)
    player.choose(game.start().view(game.players[0]))
    evaluator = pyspiel.RandomRolloutEvaluator(1, number)
    bot = pyspiel.MCTSBot(
        peer, evaluator, uct, 10**9, 1_000, True, number, False, max_wall_clock_time=seconds
    )
    state, twin, seat = game.start(), peer.new_initial_state(), number % 2
    clocks, decisions = [0.0, 0.0], [0, 0]
    while state.mover:
        assert game.players[twin.current_player()] == state.mover
        moves = {ours(move): move for move in state.moves}
        actions = {theirs(twin.action_to_string(a)): a for a in twin.legal_actions()}
        assert moves.keys() == actions.keys(), (sorted(moves), sorted(actions))
        side, began = int(twin.current_player() != seat), time.perf_counter()
        if side:
            text = theirs(twin.action_to_string(bot.step(twin)))
        else:
            # Whatever we overran by comes off our next move.
            owed = max(0, clocks[0] - seconds * decisions[0])
            player.seconds = max(seconds - owed, seconds / 20)
            text = ours(player.choose(state.view(state.mover)))
        clocks[side] += time.perf_counter() - began
        decisions[side] += 1
        state = state.play(moves[text])
        twin.apply_action(actions[text])
    result = twin.returns()[seat]
    assert (result > 0) == (game.players[seat] in state.outcome.winners)
    return result > 0, result == 0, *clocks, *decisions


def against_random(name, number, seconds, backend):
    """Whether the computer won, and whether a random player did."""
    game, rng = load(name), Random(number)
    player = Player(seconds=seconds, seed=number, backend=backend)
    ours, state = game.players[number % len(game.players)], game.start()
    for _ in range(MOVE_LIMIT):
        if state.outcome:
            won = ours in state.outcome.winners
            return won, bool(state.outcome.winners) and not won
        thinking = state.mover == ours and len(state.moves) > 1
        state = state.play(player.choose(state.view(ours)) if thinking else roll(state, rng))
    return False, False


def totals(parallel, play, name, games, *settings):
    results = parallel(delayed(play)(name, number, *settings) for number in range(games))
    return [sum(column) for column in zip(*results, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["openspiel", "random"])
    parser.add_argument("--only", nargs="+", metavar="GAME")
    parser.add_argument("--games", type=int, default=100, help="against OpenSpiel")
    parser.add_argument("--seconds", type=float, default=0.02, help="a move, against OpenSpiel")
    parser.add_argument("--uct", type=float, default=2**0.5, help="OpenSpiel's exploration")
    parser.add_argument("--random-games", type=int, default=8)
    parser.add_argument("--random-seconds", type=float, default=0.02)
    parser.add_argument("--engine-seconds", type=float, default=0.2, help="if it is not compiled")
    parser.add_argument("--backend", choices=["auto", "python"], default="auto")
    parser.add_argument("--workers", type=int, default=-1)
    flags = parser.parse_args()
    names = [name for name in flags.only or bundled_games() if not load(name).start().stuck]
    parallel, missed = Parallel(flags.workers), []
    for name in [n for n in names if n in PEERS and flags.part != "random"]:
        won, drawn, *spent = totals(
            parallel, against_openspiel, name, flags.games, flags.seconds, flags.uct
        )
        print(
            f"{name} against OpenSpiel: won {won}, drew {drawn}, lost {flags.games - won - drawn};"
            f" {1000 * spent[0] / spent[2]:.1f} ms a move against {1000 * spent[1] / spent[3]:.1f}",
            flush=True,
        )
        missed += [name] * (won < TARGET * flags.games)
    for name in names if flags.part != "openspiel" else ():
        games, began = flags.random_games, time.perf_counter()
        compiled, _ = select(load(name), flags.backend)
        seconds = flags.random_seconds if compiled else flags.engine_seconds
        won, lost = totals(parallel, against_random, name, games, seconds, flags.backend)
        rivals = len(load(name).players) - 1
        print(
            f"{name} against {rivals} random: won {won}, drew {games - won - lost}, lost {lost}"
            f" at {seconds} s a move ({time.perf_counter() - began:.0f} s)",
            flush=True,
        )
        missed += [name] * (not won or won * rivals < 2 * lost)
    print(f"Missed: {', '.join(missed)}" if missed else "Every target was met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
