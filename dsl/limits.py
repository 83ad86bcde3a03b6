"""The limits that keep a stranger's file from hanging the program or filling memory."""

import sys

FILE_BYTES = 1_000_000
NESTING = 200
IMPORT_DEPTH = 20
POINTS = 10_000
MOVES_IN_TURN = 1_000
STEPS = 2_000_000
"""Loop rounds and candidate moves allowed for listing the moves, or for making one."""
EXPANDED_NODES = 200_000
"""The size of a game once every `def` is written out where it is used."""
ERRORS = 100
"""After this many errors in a file, no more are looked for."""
PLAYERS = 16
PIECE_TYPES = 4_096
SET_MEMBERS = 10_000
"""Sets of numbers hold the numbers from 0 up to, but not including, this."""
TABLE_CELLS = 100_000
STACK_HEIGHT = 64
DIRECTIONS = 64
INTEGER = 2**62
TURNS = 1_000_000


def allow_deep_trees() -> None:
    """Gives Python frames enough for a tree that is nested to the limit."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 50 * NESTING))
