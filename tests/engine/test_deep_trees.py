"""The deepest rules work through every way in, and the recursion limit is left as it was."""

import subprocess
import sys

PROGRAM = """
import sys
from ruleboard.interpreter import loads
from ruleboard.interpreter.engine import explain, perft
from ruleboard.interpreter.native import compile_game

sys.setrecursionlimit(300)
deep = "next(" * 95 + "mine" + ")" * 95
game = loads(f"game Deep extends tic_tac_toe\\nnever place when to in {deep} and turns > 1")
state = game.start().play("b2")
assert len(state.moves) == 8 and perft(state, 1) == [8] and explain(state, "a1").legal
assert game.restore(state.snapshot()).moves == state.moves
assert not explain(state, "b2").legal
assert compile_game(game, optimise=False).perft(state, 1) == [8]
assert sys.getrecursionlimit() == 300
"""


def test_the_recursion_limit_is_raised_only_for_a_while():
    done = subprocess.run([sys.executable, "-I", "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
