"""The solver against plain minimax and known results. `RANDOM_GAMES=200` makes the run longer."""

import itertools
import math
import os
import random

import pytest
from minimax import minimax, small_game, with_cycles
from random_games import random_game
from small_games import BETTING, GUESSING, NIM

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native.planning.symmetry import symmetries
from ruleboard.interpreter.native.runtime import solving
from ruleboard.interpreter.players import UnsolvableError, backend, solve
from ruleboard.interpreter.players.solving import machine, methods
from ruleboard.interpreter.players.solving import solver as solver_module
from ruleboard.interpreter.players.solving.solver import PositionSolver

pytest.importorskip("llvmlite")
SEEDS = range(int(os.environ.get("RANDOM_GAMES", "4")))
RESULTS = {1: "win", 0: "draw", -1: "loss"}
WAYS = ["together", "deep", "numbers", "cramped", "engine"]


def solved(state, way="together", **asked):
    """Each search has to be right by itself, and with a table too small to remember anything."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine, "_MOVES", 20)
        patch.setattr(methods, "_HEAD_START", 0 if way == "deep" else math.inf)
        if way in machine._SHARES:
            patch.setitem(machine._SHARES, way, (machine._SHARES[way][0], 10**4))
            patch.setitem(machine._SHARES, "deep", ("alpha_beta", 10**4 if way == "deep" else 1))
        patch.setattr(solving, "_FIRST_BYTES", 256)
        backend = "python" if way == "engine" else "native"
        size = 4_096 if way == "cramped" else 1 << 28
        return PositionSolver(state, size=size, backend=backend, optimise=False).run(60, **asked)


def some_positions(game, seed, skip=0):
    rng, state, found = random.Random(seed), game.start(), []
    while not state.outcome and len(found) < skip + 3:
        found.append(state)
        later = [state.play(move) for move in state.moves]
        later = [s for s in later if not s.outcome] or later
        # Going back and forth brings the rules about repetition into play.
        back = [s for s in later for old in found[-3:-2] if _own(s, state) == _own(old, state)]
        state = rng.choice(later + back * len(later))
    return found[skip:] or found[-1:]


def _own(state, of):
    return {point for point, stack in state.board.items() if stack[-1].owner == of.mover}


def check(state, truth, ways=WAYS):
    """`truth` gives any position's result for the mover of this one, and how long it takes."""
    result, length = truth(state)
    for way in ways:
        found = solved(state, way, values=True)
        assert (found.result, found.complete) == (RESULTS[result], True), way
        assert found.values == {m: RESULTS[truth(state.play(m))[0]] for m in state.moves}, way
        line = list(itertools.accumulate(found.line, type(state).play, initial=state))
        assert len(line) > 1 and {truth(each)[0] for each in line} == {result}, way
        if result:
            assert line[-1].outcome and (not found.shortest or len(found.line) == length), way
            assert min(found.no_win_within, found.no_loss_within) < length, way


def check_to_the_end(game, seed, skip=0, ways=WAYS):
    known = {player: {} for player in game.players}
    for state in some_positions(game, seed, skip):
        check(state, lambda s, player=state.mover: minimax(s, player, known[player]), ways)


@pytest.mark.parametrize("seed", SEEDS)
def test_games_that_fill_the_board_agree_with_minimax(seed):
    check_to_the_end(loads(small_game(seed, moving=False)), seed, skip=2)


@pytest.mark.parametrize("seed", SEEDS)
def test_games_with_cycles_agree_with_minimax(seed):
    game = loads(small_game(seed, moving=True))
    truths = {player: with_cycles(game.start(), player) for player in game.players}
    for state in some_positions(game, seed, skip=2):
        check(state, truths[state.mover])


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_games_with_a_turn_limit_agree_with_minimax(seed):
    limit = f"draw when turns >= {4 + seed % 3}"
    check_to_the_end(loads(small_game(seed, moving=True, limit=limit)), seed)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_games_with_a_rule_about_repetition_agree_with_minimax(seed):
    rule = [
        "draw when times position == 2",
        "lose when times position == 2",
        "draw when times position == 3",
        "always times board == 1",
        "draw when turns since remove >= 3",
    ][seed // 2 % 5]
    limit = f"{rule}\ndraw when turns >= 8"
    check_to_the_end(loads(small_game(seed, moving=True, limit=limit)), seed, skip=4)


WALK = """
game Walk
board: grid 4 x 1
players walker
piece disk
use actions: step
setup: put(walker disk, c1)
may step
win when some disk & {d1}
draw when times position == 3
"""


def test_the_positions_already_played_count_toward_a_repetition():
    # The only way to d1 is through c1, and a third time there is a draw.
    state = loads(WALK).start().play("c1-b1")
    assert {solved(state, way).result for way in WAYS} == {"win"}
    state = state.play("b1-c1").play("c1-b1")
    assert {solved(state, way).result for way in WAYS} == {"draw"}


@pytest.mark.parametrize("seed", SEEDS[1::2])
def test_games_in_all_of_the_language_agree_with_minimax(seed):
    for attempt in itertools.count(100 * seed):
        text = random_game(attempt, tiny=True).replace("turns >= 30", "turns >= 3")
        try:
            game = loads(text)
            methods.check_solvable(game.start())
            if next(itertools.islice(_tree(game.start()), 500, None), None) is None:
                backend.select(game, "native", optimise=False)
                break
        except (RuleboardError, RecursionError):
            continue
    check_to_the_end(game, seed, ways=["together", "engine"])


def _tree(state, depth=0):
    if depth > 30 or state.mover == "chance":
        raise RecursionError
    yield state
    for move in state.moves:
        yield from _tree(state.play(move), depth + 1)


@pytest.mark.parametrize(("limit", "result"), [(4, "draw"), (5, "win")])
def test_a_turn_limit_can_come_one_turn_too_soon(limit, result):
    # From ten, the first player leaves eight, then four, and takes the last on the fifth turn.
    game = loads(f"{NIM}draw when turns >= {limit}")
    assert {solved(game.start(), way).result for way in WAYS} == {result}


def test_a_game_needs_no_board():
    bare = NIM.replace("board: grid 1 x 1\n", "").replace("piece counter\n", "")
    found = solved(loads(bare).start(), values=True)
    assert [str(move) for move, result in found.values.items() if result == "win"] == ["take 2"]


def test_every_shortest_solution_of_a_puzzle_is_listed():
    found = solve(load("blast_off", options={"players": 1}).start(), solutions=100)
    sets = ("e5", "d4", "f6"), ("e5", "d6", "f4")
    wanted = [[f"blast {at}" for at in order] for s in sets for order in itertools.permutations(s)]
    assert sorted([str(move) for move in line] for line in found.solutions) == sorted(wanted)
    assert (found.result, found.shortest, found.complete) == ("win", True, True)


def test_a_puzzle_can_be_lost():
    state = load("blast_off", options={"players": 1}).start().play("blast a5")
    assert solve(state).result == "loss"


def test_the_first_player_wins_a_connection_game():
    assert solved(load("hex", options={"size": 3}).start()).result == "win"


def test_what_is_proved_so_far_is_true_and_no_result_is_claimed():
    solver = PositionSolver(load("hex", options={"size": 7}).start(), optimise=False)

    def interrupt():
        if solver.solution.no_win_within >= 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solver.run(progress=interrupt)
    found = solver.solution
    assert (found.result, found.line, found.complete) == (None, (), False)
    assert 2 <= found.no_win_within < 13  # Seven stones, with six of the other's between.


def test_an_open_board_is_solved_in_machine_code():
    # A pair with both ends open cannot be stopped.
    game = loads(
        "game Rows\nboard: open grid\nplayers one, two\npiece disk\n"
        "setup: put(one disk, point(0, 0))\n"
        "may place(to in neighbours(occupied) & empty): put(disk, to)\nwin when has_line(mine, 3)"
    )
    solver = PositionSolver(game.start(), optimise=False)
    found = solver.run()
    assert (found.result, len(found.line), solver.methods.on_engine) == ("win", 3, None)


@pytest.mark.parametrize("way", ["together", "engine"])
@pytest.mark.parametrize(("steps", "limit"), [(3, 3), (3, 2), (20, 20)])
def test_an_open_board_is_solved_however_far_play_goes(way, steps, limit):
    game = loads(
        "game Far\nboard: open grid\nplayers one\npiece disk\nsetup: put(one disk, point(0, 0))\n"
        "var gone: 0..20\nmay go(to in next(mine, east)): move(only(mine), to); gone += 1\n"
        f"win when gone == {steps}\nlose when gone == {limit}"
    )
    found = solved(game.start(), way)
    assert (found.result, len(found.line)) == ("win" if steps <= limit else "loss", limit)


@pytest.mark.parametrize("way", ["together", "engine"])
@pytest.mark.parametrize("clock", ["turns", "turns since jump"])
def test_a_clock_that_is_read_only_early_on_lets_positions_come_round(way, clock):
    # The walker has to pace up and down until the gate opens, and can then go in or pace for ever.
    rules = WALK.replace("draw when times position == 3", "use actions: jump\nmay jump")
    gate = f"never step when to is d1 and {clock}"
    found = solved(loads(f"{rules}{gate} < 3").start(), way)
    assert (found.result, len(found.line), found.shortest) == ("win", 5, True)
    assert solved(loads(f"{rules}{gate} != 3").start(), way).result == "draw"


def test_a_win_is_shortened_for_as_long_as_is_asked(monkeypatch):
    monkeypatch.setattr(solver_module, "_POLISH", 1)
    state = load("hex", options={"size": 3}).start()
    found = solved(state, polish=math.inf)
    assert (found.shortest, len(found.line)) == (True, 5)  # Three stones, with two between.


def test_the_engine_answers_without_llvmlite(monkeypatch):
    monkeypatch.setattr("ruleboard.interpreter.extras.find_spec", lambda name: None)
    solver = PositionSolver(loads(NIM, options={"heap": 8}).start())
    assert solver.run().result == "loss" and "native" in solver.methods.on_engine


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (lambda: loads(BETTING), "chance"),
        (lambda: loads(GUESSING), "secrets"),
        (lambda: loads(NIM.replace("second", "second, third")), "3 players"),
    ],
)
def test_a_game_with_no_forced_result_is_refused(game, reason):
    with pytest.raises(UnsolvableError, match=reason):
        solve(game().start())


def test_chance_is_noticed_where_a_rule_names_nobody():
    game = loads(f"{NIM}follow-up spill(n in 0..1): left = n\nafter take: then spill by owner(a1)")
    for way in ("together", "engine"):
        with pytest.raises(UnsolvableError, match="chance"):
            solved(game.start(), way)


@pytest.mark.parametrize(
    ("parent", "rule", "count"),
    [
        ("tic_tac_toe", "", 8),
        ("tic_tac_toe", "never place when to is a1", 2),
        ("tic_tac_toe", "never place when to in {a1, b1}", 1),
        ("tic_tac_toe", "lose when some mine & next(mine, east)", 4),
        ("tic_tac_toe", "lose when some mine & next(theirs, east)", 2),
        ("tic_tac_toe", "after place: remove(next(to, north))", 2),
        ("tic_tac_toe", "after place: remove(first p in theirs)", 1),
        ("tic_tac_toe", "never place when to in neighbours(last.to)", 1),
        ("connect_four", "", 2),
        ("hex", "", 2),
        ("blast_off", "", 8),
        ("hounds_and_hares", "", 2),
    ],
)
def test_symmetries_are_those_that_the_rules_keep(parent, rule, count):
    assert len(symmetries(loads(f"game V extends {parent}\n{rule}").core)) + 1 == count
