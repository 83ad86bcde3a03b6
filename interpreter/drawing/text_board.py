"""The board and its pieces, in characters."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from rich.cells import cell_len

from ruleboard.interpreter.drawing import text_tiles
from ruleboard.interpreter.drawing.canvas import PLAIN, Canvas, Pen
from ruleboard.interpreter.drawing.colours import BLACK, HIGHLIGHT, colour_name, ink_on
from ruleboard.interpreter.drawing.plan import Site
from ruleboard.interpreter.drawing.scene import Scene
from ruleboard.interpreter.drawing.tokens import Face, one_line

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_STEPS = 220
"""A board that is more steps than this across is listed, not drawn."""


def chip(token: Face) -> Pen:
    return Pen(ink_on(token.colour), token.colour, bold=True)


def _steps(spots: Iterable[float]) -> dict[float, int]:
    """Whole-number places for a graph's spots: to scale if that is compact, else just in order."""
    ordered = sorted(set(spots))
    step = min((b - a for a, b in pairwise(ordered)), default=1)
    if (ordered[-1] - ordered[0]) / step > 2 * len(ordered):
        return {spot: rank for rank, spot in enumerate(ordered)}
    return {spot: round((spot - ordered[0]) / step) for spot in ordered}


class BoardText:
    """Lays one scene's board out, or with `names` a map of its points' names.

    `blocks` allows half blocks, which need colour and Unicode.
    """

    def __init__(self, scene: Scene, *, blocks: bool, names: bool = False) -> None:
        self.scene, self.plan, self.blocks = scene, scene.plan, blocks
        self.canvas = Canvas()
        plan = scene.plan
        self.stacks: dict[int, tuple[Face, ...]] = {} if names else scene.stacks
        self.names = names
        self.glyphs = {cell.point: self._glyph(cell) for cell in plan.cells}
        self.tiled = bool(scene.hatches) and not names and plan.lattice.square
        self.walled = not self.tiled and len(plan.sites) > len(plan.cells)
        self.lined = plan.style == "lines" and not self.tiled
        self.width = max(1, *map(cell_len, self.glyphs.values()))
        if scene.figures and not names:  # The board keeps its size as a number passes nine.
            self.width = max(self.width, 2)
        self.pitch = self._pitch()
        graph = not plan.lattice.regular
        self.across = _steps(cell.x for cell in plan.cells) if graph else {}
        self.down = _steps(cell.y for cell in plan.cells) if graph else {}
        self.built = {(site.x, site.y) for site in plan.sites if site.point in self.stacks}
        self.origin = plan.bounds[:2]

    def _glyph(self, cell: Site) -> str:
        figure = "" if self.names else self.scene.figures.get(cell.point, "")
        if stack := self.stacks.get(cell.point):
            height = str(len(stack)).translate(_SUBSCRIPTS) if len(stack) > 1 else ""
            return stack[-1].symbol + height + f":{figure}" * bool(figure)
        return one_line(cell.name, 12) if self.names else figure or cell.symbol

    def _pitch(self) -> tuple[int, int]:
        if self.tiled:
            return text_tiles.ROUND_PITCH if self.blocks else text_tiles.HATCHED_PITCH
        width = max([self.width, *(len(ruler.text) - 1 for ruler in self.plan.columns)]) + 2
        if self.lined or self.walled:
            return width + 2 - width % 2, 2
        return (width + width % 2 if self.plan.lattice.lean else width), 1

    def place(self, x: float, y: float) -> tuple[int, int]:
        """The character at a spot."""
        if not self.plan.lattice.regular:
            x, y = self.across.get(x, -1), self.down.get(y, -1)
        else:
            x, y = x - self.origin[0], (y - self.origin[1]) / self.plan.lattice.rise
        return round(x * self.pitch[0]), -round(y * self.pitch[1])

    @property
    def fits(self) -> bool:
        column, row = self.place(*self.plan.bounds[2:])
        return max(column / self.pitch[0], -row / self.pitch[1]) <= _MOST_STEPS

    def draw(self) -> Canvas:
        self._ground()
        if self.lined:
            for start, end in self.plan.lines:
                self._line(start, end)
        for cell in sorted(self.plan.cells, key=lambda cell: cell.point in self.stacks):
            self._cell(cell)
        for site in self.plan.sites:
            if site.layer != "cells" and not self.names:
                self._wall(site)
        self._seams()
        if not (self.tiled and self.blocks and self.plan.endless):
            self._margins()
        return self.canvas

    def _fill(self, column: int, row: int, width: int, colour: str) -> None:
        self.canvas.centre(column, row, " " * width, Pen(paper=colour))

    def _ground(self) -> None:
        plan = self.plan
        if self.tiled:
            return
        if self.lined or self.walled or plan.style == "chequered":
            column, top = self.place(*plan.bounds[2:])
            for row in range(top, 1):
                blank = " " * (column + self.width + 2)
                self.canvas.write(-((self.width + 1) // 2), row, blank, Pen(paper=plan.colour))
        for cell in plan.cells:
            if not self.lined:
                width = self.pitch[0] - self.walled
                self._fill(*self.place(cell.x, cell.y), width, plan.ground(cell))
            elif cell.colour:
                column, row = self.place(cell.x, cell.y)
                across, down = self.pitch if cell.point in plan.areas else (0, 0)
                for y in range(row, row + down + 1):
                    self.canvas.write(column, y, " " * (across + 1), Pen(paper=cell.colour))

    def _line(self, start: Site, end: Site) -> None:
        (column, row), (to_column, to_row) = self.place(start.x, start.y), self.place(end.x, end.y)
        across, down = to_column - column, to_row - row
        char = "─" if not down else "│" if not across else "╲" if across * down > 0 else "╱"
        count = abs(down or across)
        for step in range(1, count):
            here = column + round(across * step / count), row + down * step // count
            crossed = {char, self.canvas.at(*here)[0]} in ({"╲", "╱"}, {char, "╳"})
            self.canvas.write(*here, "╳" if crossed else char, Pen(self.plan.ink))

    def _cell(self, cell: Site) -> None:
        column, row = self.place(cell.x, cell.y)
        stack, glyph = self.stacks.get(cell.point), self.glyphs[cell.point]
        if self.tiled and stack and stack[-1].shape == "tile":
            if not self.blocks:
                text_tiles.hatched(self.canvas, column, row, stack[-1], self.scene.hatches)
                if cell.point in self.scene.lit:
                    self._bracket(cell, column, row, 1)
                return
            text_tiles.rounded(self.canvas, column, row, stack[-1])
        elif stack:
            if stack[-1].shape == "block":
                self._fill(column, row, self.pitch[0], stack[-1].colour)
            elif self.blocks:
                sides = "▐" + " " * cell_len(glyph) + "▌"
                self.canvas.centre(column, row, sides, Pen(stack[-1].colour))
            self.canvas.centre(column, row, glyph, chip(stack[-1]))
        elif self.tiled:
            glyph = cell.name if self.blocks and len(cell.name) <= 6 else "·"
            self.canvas.centre(column, row, glyph)
        else:
            glyph = glyph or "·"
            self.canvas.centre(column, row, glyph, Pen(ink_on(self.plan.ground(cell))))
        if not self.names:
            self._bracket(cell, column, row, cell_len(glyph))

    def _bracket(self, site: Site, column: int, row: int, width: int) -> None:
        """Puts [ ] round a highlighted point, and ( ) round one of the last turn's."""
        lit = site.point in self.scene.lit
        if lit or site.point in self.scene.last:
            opening, closing = "[]" if lit else "()"
            pen = Pen(BLACK, HIGHLIGHT, bold=True) if lit else self.canvas.at(column, row)[1]
            left = column - (width - 1) // 2
            self.canvas.write(left - 1, row, opening, pen)
            self.canvas.write(left + width, row, closing, pen)

    def _wall(self, site: Site) -> None:
        column, row = self.place(site.x, site.y)
        stack = self.stacks.get(site.point)
        if site.point in self.scene.lit:
            self.canvas.write(column, row, "*", Pen(BLACK, HIGHLIGHT, bold=True))
        elif stack and stack[-1].shaped:
            self.canvas.centre(column, row, stack[-1].symbol, chip(stack[-1]))
        elif stack:
            pen = Pen(ink_on(self.plan.colour), bold=True)
            if site.layer == "corners":
                self.canvas.write(column, row, self._joint(site), pen)
            elif row % self.pitch[1]:
                self.canvas.centre(column, row, "━" * (self.pitch[0] - 1), pen)
            else:
                self.canvas.write(column, row, "┃", pen)

    def _joint(self, corner: Site) -> str:
        """A corner's piece runs the way of a straight wall through it."""
        x, y = corner.x, corner.y
        level = {(x - 0.5, y), (x + 0.5, y)} <= self.built
        upright = {(x, y - 0.5), (x, y + 0.5)} <= self.built
        return "╋" if level == upright else "━" if level else "┃"

    def _seams(self) -> None:
        """An arrowhead wherever a row or column goes on from the opposite edge."""
        side = self.width // 2 + 2
        arrows = {"west": (-side, 0, "<"), "east": (side, 0, ">")}
        arrows |= {"north": (0, -1, "^"), "south": (0, 1, "v")}
        for cell, edge in self.plan.seams:
            (column, row), (across, down, arrow) = self.place(cell.x, cell.y), arrows[edge]
            self.canvas.write(column + across, row + down, arrow)

    def _margins(self) -> None:
        plan, canvas = self.plan, self.canvas
        left, top, right, bottom = canvas.bounds
        slanted = plan.lattice.lean
        for ruler in plan.columns:
            column, row = self.place(ruler.x, ruler.y)
            row = row - self.pitch[1] + 1 if slanted else bottom
            canvas.centre(column, row, one_line(ruler.text), PLAIN)
        for ruler in plan.rows:
            column, row = self.place(ruler.x, ruler.y)
            end = column + 2 if slanted else left - 1
            canvas.write(column - 1 if ruler.far else end - len(ruler.text), row, ruler.text)
        middle = (top + bottom) // 2
        places = {
            "north": ((left + right) // 2, top - 1),
            "south": ((left + right) // 2, canvas.bounds[3]),
            "west": (canvas.bounds[0] - 5, middle),
            "east": (right + 4, middle),
        }
        for edge, colour in plan.edges.items():
            canvas.centre(*places[edge], f" {colour_name(colour)} ", Pen(ink_on(colour), colour))
