"""Finds where a move lays pieces between the cells, so that the page can offer the place itself."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter import Move, RuleError, State
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.web.messages import Json

_MOST_SHAPES = 8
Offsets = frozenset[tuple[float, float]]


def walls(state: State, moves: Sequence[Move]) -> list[Json]:
    """For each move that names one cell and fills sides or corners near it, what it would cover.

    Moves that differ only in their cell are taken to have one shape if the first and last do. The
    shape is then listed at every cell, legal there or not, so that any click gets its reason.
    """
    core = state.game.core
    board = core.board
    if not isinstance(board, FixedBoard) or board.points == board.layers["cells"]:
        return []
    if has_secrets(core):  # To try a move could be to see what it would turn up.
        return []
    alike: dict[tuple[tuple[str, ...], tuple[str, ...]], dict[int, Move]] = defaultdict(dict)
    for move in moves:
        places = [index for index, type_ in enumerate(move.types) if type_ == POINT]
        if len(places) == 1 and (cell := move.values[places[0]]) is not None:
            words = (move.action, *move.choices.values())
            alike[words[: places[0] + 1], words[places[0] + 2 :]][cell] = move
    names = {spot: board.name(point) for point, spot in board.spots.items()}
    found = []
    for (head, tail), legal in list(alike.items())[:_MOST_SHAPES]:
        first, last = (_covered(state, board, at, legal[at]) for at in (min(legal), max(legal)))
        for cell, (x, y) in board.spots.items() if first and first == last else ():
            covers = [names.get((x + dx, y + dy)) for dx, dy in sorted(first)]
            if board.layer(cell) == board.layer(min(legal)) and all(covers):
                name = board.name(cell)
                text = " ".join((*head, name, *tail))
                found.append(
                    {"text": text, "point": name, "covers": covers, "legal": cell in legal}
                )
    return found


def _covered(state: State, board: FixedBoard, cell: int, move: Move) -> Offsets:
    try:
        old, new = (each.observe().known.stacks for each in (state, state.play(move)))
    except RuleError:
        return frozenset()
    x, y = board.spot(cell)
    spots = (
        board.spot(point) for point in new if point not in old and board.layer(point) != "cells"
    )
    return frozenset((far_x - x, far_y - y) for far_x, far_y in spots)
