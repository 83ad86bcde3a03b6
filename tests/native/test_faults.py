"""A rule that goes wrong in machine code raises the engine's own error."""

import signal

import pytest

from ruleboard.interpreter import Game, RuleError, load, loads
from ruleboard.interpreter.native import Declined, TreeSearch, compile_game

HEAD = """
game Faulty
board: grid 3 x 3
players white, black
piece disk
var tally: 0..3 = 0
rule lay: may place(to in empty): put(disk, to)
"""
FAULTS = {
    "range": "rule count: after place: tally += 1",
    "steps": "rule spin: after place when turns == 2: while tally < 2: tally = 1",
    "turn": "follow-up wait\nrule again: after place or wait: then wait",
    "stuck": "rule full: never place when turns == 3",
    "program": "play: turn white",
}


def engine_error(game):
    state = game.start()
    with pytest.raises(RuleError) as caught:
        while True:
            state = state.play(state.moves[0])
    return caught.value


@pytest.mark.parametrize("kind", FAULTS)
def test_every_way_in_gives_the_engines_error(kind):
    game = loads(f"{HEAD}{FAULTS[kind]}\n")
    native, expected = compile_game(game, optimise=kind == "range"), engine_error(game)
    assert expected.kind == kind

    def step():
        position = game.start()
        while True:
            position = native.play(position, native.moves(position)[0])

    jobs = [lambda: native.playouts(game.start(), 1)]
    if kind != "steps":
        search = TreeSearch(native, game.start(), move_cap=2_000)
        jobs += [step, lambda: native.perft(game.start(), 5), lambda: search.run(500)]
    for job in jobs:
        with pytest.raises(RuleError) as caught:
            job()
        assert (type(caught.value), str(caught.value)) == (type(expected), str(expected))


def test_a_position_may_be_stuck_until_its_moves_are_asked_for():
    game = loads(f"{HEAD}{FAULTS['stuck']}\n")
    assert compile_game(game, optimise=False).perft(game.start(), 3) == [9, 72, 504]


def test_a_follow_up_that_insists_on_itself_does_not_overflow_the_stack():
    rules = (
        "follow-up wait\nafter place when turns == 1: then must wait\nafter wait: then must wait"
    )
    game = loads(f"{HEAD}{rules}\n")
    position = compile_game(game, optimise=False).position(game.start())
    with pytest.raises(RuleError, match=r"too many|budget"):
        compile_game(game, optimise=False).perft(position, 2)


def test_a_queue_too_long_for_machine_code_is_declined_not_cut_short():
    game = loads(
        "game Long\nboard: grid 9 x 9\nplayers white, black\npiece disk\n"
        "follow-up mark(at in board)\n"
        "may start_up(at in {a1}): for each p in board: then mark(at: p)\n"
    )
    with pytest.raises(Declined, match="more than 64 decisions"):
        compile_game(game, optimise=False).playouts(game.start(), 1)


def test_an_illegal_move_is_refused():
    game = load("tic_tac_toe")
    native = compile_game(game)
    position = native.play(game.start(), (0, (4,)))
    with pytest.raises(ValueError, match="not a legal move"):
        native.play(position, (0, (4,)))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize("job", ["perft", "playouts", "search"])
def test_a_job_that_would_never_finish_can_be_interrupted(job):
    game = load("connect_four")
    native, start = compile_game(game), game.start()
    search = TreeSearch(native, start, nodes=1_000)
    jobs = {
        "perft": lambda: native.perft(start, 40),
        "playouts": lambda: native.playouts(start, 10**15),
        "search": lambda: search.run(10**9),
    }
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            jobs[job]()
    finally:
        signal.signal(signal.SIGALRM, before)


def test_rules_that_double_at_every_line_are_declined():
    lets = "".join(f"    let s{n + 1} = next(s{n}, north) | (s{n} & mine)\n" for n in range(40))
    game = loads(
        f"{HEAD}action grow(at in empty):\n    let s0 = occupied\n{lets}may grow when at in s40\n"
    )
    with pytest.raises(
        Declined, match=r"<text>:\d+: not compiled, because its rules are too large"
    ):
        compile_game(game)


STRAYING = {
    "in a body": "may go(to in empty): n += 1; put(m, to); require to in occupied",
    "in a rule": "may go(to in empty): put(m, to)\nafter go: n += 1\nalways count(m) < 9",
    "under a goal": "may go(to in empty): put(m, to); n += 1\nmust go with most to.x",
    "beside a move that fails later": (
        "may go(to in empty): n += 1; put(m, to)\n"
        "may bad(to in empty): n += 5; put(m, to); require count(m) > 8"
    ),
}


@pytest.mark.parametrize("where", STRAYING)
def test_a_number_leaves_its_range_when_the_move_is_made_and_no_sooner(where):
    game = loads(f"board: grid 3 x 3\nplayers a, b\npiece m\nvar n: 0..2\n{STRAYING[where]}")
    native = compile_game(game, optimise=False)
    for state in (game.start(), Game(game.core, planned=False).start()):
        for _ in range(2):
            state = state.play(state.moves[0])
        moves = sorted((move.index, move.values) for move in state.moves)
        assert sorted(native.moves(state)) == moves != []
        with pytest.raises(RuleError, match="to 3, outside its range"):
            state.play(state.moves[0])
        with pytest.raises(RuleError, match="to 3, outside its range"):
            native.play(state, moves[0])
    assert native.playouts(game.start(), 50, move_cap=2).unfinished == 50
