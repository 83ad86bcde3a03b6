"""How well the computer plays: at equal time against OpenSpiel's C++ MCTS, its own tree search and
a weakened Stockfish, and against random.

    python tests/benchmarks/strength.py [--part openspiel|tree|stockfish|random] [--only GAME ...]

The seats take turns from game to game. It ends with status 1 if a target is missed: 70% of the
games against OpenSpiel; 70% of the points against the tree search in three games of capture, and
no clear deficit in the rest; half the points against Stockfish; or twice the wins of each random
player.
"""

import argparse
import shutil
import sys
import time
from random import Random

from joblib import Parallel, delayed
from rivals import against_stockfish, against_tree, method

from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import load
from ruleboard.interpreter.players import Player, roll
from ruleboard.interpreter.players.backend import select
from ruleboard.interpreter.playtest.tally import proportion

TARGET = 0.7
MOVE_LIMIT = 5_000
PARTS = ["openspiel", "tree", "stockfish", "random"]
TACTICAL = {"chess", "english_draughts", "alquerques"}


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


def scored(match, games, won, drawn, *spent):
    score = proportion(won + drawn / 2, games)
    ours, theirs = (1000 * spent[side] / max(1, spent[2 + side]) for side in (0, 1))
    print(
        f"{match}: won {won}, drew {drawn}, lost {games - won - drawn}, {score['share']:.0%};"
        f" {ours:.1f} ms a move against {theirs:.1f}",
        flush=True,
    )
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--only", nargs="+", metavar="GAME")
    parser.add_argument("--games", type=int, default=100, help="against OpenSpiel")
    parser.add_argument("--seconds", type=float, default=0.02, help="a move, against OpenSpiel")
    parser.add_argument("--uct", type=float, default=2**0.5, help="OpenSpiel's exploration")
    parser.add_argument("--tree-games", type=int, default=40)
    parser.add_argument("--tree-seconds", type=float, default=0.05, help="of CPU time, a move")
    parser.add_argument("--opening", type=int, default=0, help="random moves to start those games")
    parser.add_argument("--stockfish", default=shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--stockfish-games", type=int, default=20)
    parser.add_argument("--stockfish-seconds", type=float, default=0.2)
    parser.add_argument("--elo", type=int, default=1350)
    parser.add_argument("--random-games", type=int, default=8)
    parser.add_argument("--random-seconds", type=float, default=0.02)
    parser.add_argument("--engine-seconds", type=float, default=0.2, help="if it is not compiled")
    parser.add_argument("--backend", choices=["auto", "python"], default="auto")
    parser.add_argument("--workers", type=int, default=-1)
    flags = parser.parse_args()
    names = [name for name in flags.only or bundled_games() if not load(name).start().stuck]
    parallel, missed = Parallel(flags.workers), []
    for name in [n for n in names if n in PEERS and "openspiel" in flags.part]:
        found = totals(parallel, against_openspiel, name, flags.games, flags.seconds, flags.uct)
        scored(f"{name} against OpenSpiel", flags.games, *found)
        missed += [name] * (found[0] < TARGET * flags.games)
    for name in names if "tree" in flags.part else ():
        if len(load(name).players) != 2 or not (how := method(name)):
            print(f"{name}: no match, since it has no rival or is played by the tree search alone")
            continue
        found = totals(
            parallel, against_tree, name, flags.tree_games, flags.tree_seconds, flags.opening
        )
        score = scored(f"{name}, by {how}, against the tree search", flags.tree_games, *found)
        missed += [name] * (score["share"] < TARGET if name in TACTICAL else score["high"] < 0.5)
    if "stockfish" in flags.part and "chess" in names:
        games, settings = flags.stockfish_games, (flags.stockfish_seconds, flags.elo)
        found = totals(parallel, against_stockfish, flags.stockfish, games, *settings)
        score = scored(f"chess against Stockfish at Elo {flags.elo}", games, *found)
        missed += ["Stockfish"] * (score["share"] < 0.5)
    for name in names if "random" in flags.part else ():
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
