"""`times position` and `times board`, against a plain count of the positions that were played."""

import random
from collections import Counter

import pytest
from lockstep import follow_playout, lockstep
from playing import names, played, random_states, small

from ruleboard.dsl.errors import GameFileError
from ruleboard.interpreter import Record, loads
from ruleboard.interpreter.engine import perft, position_text
from ruleboard.interpreter.native import TreeSearch, compile_game

SHUTTLE = """
use actions: step
setup: put(white disk, a1); put(black disk, c3)
may step when from in mine
lose when stuck
"""
THRICE = SHUTTLE + "rule again: draw when times position == 3\n"
THERE_AND_BACK = "a1-a2", "c3-c2", "a2-a1", "c2-c3"

# Each has little room, so that positions often come round, and notes the counts in its last move.
EVERYTHING = """
game Everything
use actions: step, pass
board: {board}
players white, black, grey
piece disk with lit: bool
{equipment}
pile bag
var flag: bool
var luck: -1..1 = none
var marks per point: 0..1
var seen: points
setup: put(white disk, {a}); put(black disk, {b}); put(grey disk, bag)
may step when to in {{{a}, {b}, {c}}}
may pass
may stack(from in occupied, to in occupied - from): move(from, to)
may light(at in {{{a}}} & occupied): at.lit = not at.lit
may flip: flag = not flag; luck = -1 if flag else none; seen = {{{c}}} - seen
may mark: marks[{c}] = 1 - marks[{c}]
may empty_bag: remove(bag)
draw when times position + times board > 1000 or turns == 150
"""
FIXED = {"a": "a1", "b": "b1", "c": "a2", "equipment": ""}
BOARDS = [
    FIXED | {"board": "grid 2 x 2"},
    FIXED | {"board": "grid 2 x 2", "equipment": "stacks to 2"},
    {"board": "grid 9 x 9", "a": "i9", "b": "h9", "c": "i8", "equipment": ""},
    FIXED | {"board": "open grid", "a": "point(0, 0)", "b": "point(1, 0)", "c": "point(0, 1)"},
]


@pytest.mark.parametrize("words", BOARDS, ids=["flat", "stacks", "wide", "open"])
def test_the_counts_are_those_of_the_positions_played(words):
    text = EVERYTHING.format(**words)
    if "open" in words["board"]:  # It can have no variable for each point.
        text = "\n".join(line for line in text.splitlines() if "marks" not in line)
    game = loads(text)
    # The sum that the last rule compares with 1000.
    total = game.core.rules[-1].clauses[0].condition.operands[0].right
    positions, boards = Counter(), Counter()
    for state in random_states(game.start(), random.Random(1))[:-1]:
        now = state.snapshot()
        declared = {
            (game.core.variables[at].name, keys): value
            for (at, keys), value in now.variables.items()
            if game.core.variables[at].origin == "declared"
        }
        marks = frozenset(entry for entry in declared.items() if entry[0][0] == "marks")
        board = frozenset(now.stacks.items()), marks
        position = board, now.piles, frozenset(declared.items()), state.mover
        boards[board] += 1
        positions[position] += 1
        assert state.evaluate(total.left) == positions[position]
        assert state.evaluate(total.right) == boards[board]
    assert max(positions.values()) > 1
    native = compile_game(game, optimise=False)
    lockstep(native, seed=1, moves=40)
    follow_playout(native, seed=1, moves=15)


def test_the_third_time_draws_and_undo_and_records_keep_the_count():
    state = played(small(THRICE), *THERE_AND_BACK * 2)
    assert (state.outcome.winners, state.outcome.rule) == ((), "again")
    before = state.previous
    assert before.play("c2-b2").outcome is None
    assert before.game.restore(before.snapshot()).play("c2-c3").outcome.rule == "again"
    assert Record.parse(Record(before).text).state.play("c2-c3").outcome.rule == "again"


def test_a_position_carries_its_history_or_states_a_count():
    before = played(small(THRICE), *(THERE_AND_BACK * 2)[:-1])
    again = small(THRICE, position=position_text(before))
    assert again.snapshot().history == before.snapshot().history
    assert again.play("c2-c3").outcome.rule == "again"
    assert played(small(THRICE, position="setup"), *THERE_AND_BACK).outcome is None
    stated = small(THRICE, position="times position = 2\nsetup")
    assert played(stated, *THERE_AND_BACK).outcome.rule == "again"


@pytest.mark.parametrize(("extent", "allowed"), [("position", True), ("board", False)])
def test_only_a_position_takes_in_the_mover(extent, allowed):
    rules = SHUTTLE.replace(" when from in mine", "") + f"always times {extent} == 1"
    state = small(rules, players="white, black, grey").play("a1-a2")
    assert ("step a2 a1" in names(state)) == allowed


def test_a_play_block_compares_who_has_just_had_a_turn():
    rules = THRICE + "play:\n    repeat:\n        turn white\n"
    state = played(small(rules), *["a1-a2", "a2-a1"] * 2)
    assert state.outcome is None
    assert state.play("a1-a2").outcome.rule == "again"
    lockstep(compile_game(state.game, optimise=False), seed=1)


def test_perft_does_not_take_one_history_for_another():
    start = small(SHUTTLE.replace("c3", "b2") + "always times board == 1", board="grid 3 x 2")

    def walks(state, depth):
        return sum(walks(state.play(m), depth - 1) for m in state.moves) if depth else 1

    counts = [walks(start, depth) for depth in range(1, 10)]
    assert perft(start, 9) == counts
    assert compile_game(start.game, optimise=False).perft(start, 9) == counts


def test_the_compiled_search_knows_the_history():
    before = played(small(THRICE), *(THERE_AND_BACK * 2)[:-1])
    search = TreeSearch(compile_game(before.game, optimise=False), before)
    search.run(simulations=30)
    back = before.play("c2-c3").move
    proven = {branch.move: branch.proven for branch in search.branches()}
    assert proven[back.index, back.values] == "draw"


def test_the_words_are_still_free_as_names():
    rules = "var times: 0..9\nmay position: times += 1\nwin when times position this turn == times"
    assert small(rules).play("position").outcome.winners == ("white",)


@pytest.mark.parametrize(
    "line",
    [
        "after step: times position = 2",
        'after step: earlier_positions("")',
        'before turn: earlier_positions("xyz")',
    ],
)
def test_play_cannot_write_its_own_history(line):
    with pytest.raises(GameFileError, match="only a setup or a position"):
        small(THRICE + line)
