"""Lays a board's points out in an array of layers, rows and columns."""

from __future__ import annotations

import math

from ruleboard.dsl.core.board import Board, FixedBoard


class Places:
    """A grid keeps its shape, and any other board is one row. An open board is wrapped round a
    square `window` cells wide, with 0,0 in the middle."""

    def __init__(self, board: Board, window: int) -> None:
        self._board, self._window = board, window
        self._fixed: dict[int, int] = {}
        if not isinstance(board, FixedBoard):
            sheets_needed = 1 + 2 * ("sides" in board.kept) + ("corners" in board.kept)
            self.shape = sheets_needed, window, window
        elif not board.lattice.regular:
            self._fixed = {point: index for index, point in enumerate(sorted(board.names))}
            self.shape = 1, 1, len(self._fixed)
        else:
            spots = {
                point: (self._sheet(point), y, x) for point, (x, y) in board.coordinates.items()
            }
            sheets, rows, columns = (
                {value: index for index, value in enumerate(sorted(set(axis)))}
                for axis in zip(*spots.values(), strict=True)
            )
            self.shape = len(sheets), len(rows), len(columns)
            self._fixed = {
                point: (sheets[sheet] * len(rows) + rows[y]) * len(columns) + columns[x]
                for point, (sheet, y, x) in spots.items()
            }
        self.size = math.prod(self.shape)

    def _sheet(self, point: int) -> int:
        """Cells, east sides, north sides or corners."""
        layer = self._board.layer(point)
        if layer == "sides":
            return 1 if self._board.spot(point)[0] % 1 else 2
        return 0 if layer == "cells" else 3

    def index(self, point: int) -> int:
        if self._fixed:
            return self._fixed[point]
        window = self._window
        x, y = ((along + window // 2) % window for along in self._board.coordinate(point))
        return (min(self._sheet(point), self.shape[0] - 1) * window + y) * window + x
