"""A sparse sheet of coloured characters, and the only place where terminal codes are made."""

from __future__ import annotations

import os
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from ruleboard.dsl.core.look_properties import COLOURS

_TO_ASCII = str.maketrans("·─│╱╲╳━┃╋×→▐▌₀₁₂₃₄₅₆₇₈₉", ".-|/\\X=H#x>  0123456789")
_NEAREST = {
    COLOURS[name]: f"color({number})"
    for name, number in {
        "red": 160, "orange": 208, "yellow": 226, "gold": 179, "green": 28, "teal": 30, "blue": 26,
        "purple": 97, "pink": 211, "brown": 94, "wood": 180, "cream": 230,
    }.items()
}  # fmt: skip
"""Of a terminal's 256 colours, those that keep each named one's hue, as mere rounding does not."""


class Pen(NamedTuple):
    ink: str | None = None
    paper: str | None = None
    bold: bool = False


PLAIN = Pen()


class Canvas:
    """Columns run rightward and rows downward, from anywhere."""

    def __init__(self) -> None:
        self.rows: dict[int, dict[int, tuple[str, Pen]]] = {}

    def at(self, column: int, row: int) -> tuple[str, Pen]:
        return self.rows.get(row, {}).get(column, (" ", PLAIN))

    def write(self, column: int, row: int, text: str, pen: Pen = PLAIN) -> int:
        """Writes over what is there, keeping its paper if the pen has none. Gives the end."""
        line = self.rows.setdefault(row, {})
        for char in text:
            width = 1 if char.isascii() else cell_len(char)
            if width == 0:
                before, used = self.at(column - 1, row)
                line[column - 1] = before + char, used
                continue
            used = pen if pen.paper else pen._replace(paper=self.at(column, row)[1].paper)
            line[column] = char, used
            if width == 2:
                line[column + 1] = "", used
            column += width
        return column

    def centre(self, column: int, row: int, text: str, pen: Pen = PLAIN) -> None:
        self.write(column - (cell_len(text) - 1) // 2, row, text, pen)

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        """The first column and row in use, and those just past the last."""
        used = {row: line for row, line in self.rows.items() if line}
        if not used:
            return 0, 0, 0, 0
        lines = used.values()
        return min(map(min, lines)), min(used), max(map(max, lines)) + 1, max(used) + 1

    def paste(self, other: Canvas, column: int, row: int) -> None:
        """Copies another sheet so that its top left corner falls here."""
        left, top, _, _ = other.bounds
        for y, line in other.rows.items():
            shifted = {x - left + column: cell for x, cell in line.items()}
            self.rows.setdefault(y - top + row, {}).update(shifted)

    def render(self, *, colour: bool, unicode: bool) -> str:
        left, top, _, bottom = self.bounds
        lines = []
        for row in range(top, bottom):
            end = max(self.rows.get(row) or [left - 1]) + 1
            runs = groupby((self.at(column, row) for column in range(left, end)), lambda c: c[1])
            parts = (("".join(char for char, _ in run), pen) for pen, run in runs)
            lines.append("".join(_painted(*part) if colour else part[0] for part in parts).rstrip())
        text = "\n".join(lines)
        return text if unicode else text.translate(_TO_ASCII)


def _painted(text: str, pen: Pen) -> str:
    from rich.color import ColorSystem
    from rich.style import Style

    if pen == PLAIN:
        return text
    exact = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    ink, paper = (c if exact or not c else _NEAREST.get(c, c) for c in (pen.ink, pen.paper))
    style = Style(color=ink, bgcolor=paper, bold=pen.bold or None)
    return style.render(
        text, color_system=ColorSystem.TRUECOLOR if exact else ColorSystem.EIGHT_BIT
    )
