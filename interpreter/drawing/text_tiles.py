"""Tiles with coloured corners, in a terminal: quarter circles in colour, hatching without."""

from __future__ import annotations

from math import hypot

from ruleboard.interpreter.drawing.canvas import Canvas, Pen
from ruleboard.interpreter.drawing.colours import ink_on
from ruleboard.interpreter.drawing.tokens import Face

ROUND_PITCH = 8, 4
HATCHED_PITCH = 6, 4
"""Hatched tiles are 7 x 5, and neighbours overlap by a row or a column."""

_CORNER = ((1, 0), (2, 0), (3, 0), (0, 1), (1, 1), (2, 1), (0, 2), (1, 2))
"""The characters that a corner covers, counted from that corner."""


def hatched(canvas: Canvas, column: int, row: int, token: Face, hatches: dict[str, str]) -> None:
    """Draws a tile centred on this character."""
    colours = {(x, y): token.colour for x in range(7) for y in range(5)}
    for corner, colour in enumerate(token.corners):
        if colour != token.colour:
            south, east = divmod(corner, 2)
            for x, y in _CORNER:
                colours[6 - x if east else x, 4 - y if south else y] = colour
    for (x, y), colour in colours.items():
        char = hatches[colour]
        if x in (0, 6) and y in (0, 4):
            char = "+"
        elif char == ".":
            char = "|" if x in (0, 6) else "-" if y in (0, 4) else char
        canvas.write(column + x - 3, row + y - 2, char)


def rounded(canvas: Canvas, column: int, row: int, token: Face) -> None:
    """Draws a tile in half blocks, 8 by 8, with its symbol on this character."""

    def pixel(x: int, y: int) -> str:
        inside = hypot(min(x, 7 - x) + 0.5, min(y, 7 - y) + 0.5) <= 4
        return token.corners[2 * (y > 3) + (x > 3)] if inside else token.colour

    for y in range(4):
        for x in range(8):
            upper, lower = pixel(x, 2 * y), pixel(x, 2 * y + 1)
            char = " " if upper == lower else "▀"
            canvas.write(column + x - 3, row + y - 2, char, Pen(upper, lower))
    canvas.centre(column, row, token.symbol, Pen(ink_on(token.colour), token.colour, bold=True))
