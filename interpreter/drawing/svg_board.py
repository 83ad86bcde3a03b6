"""The board and its pieces, in SVG."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import cos, hypot, pi, sin

from ruleboard.dsl.core.board import SQUARES
from ruleboard.dsl.core.look_properties import EDGES
from ruleboard.interpreter.drawing import svg_tracks
from ruleboard.interpreter.drawing.colours import BLACK, HIGHLIGHT, LAST_MOVE, WHITE, ink_on, mix
from ruleboard.interpreter.drawing.markup import Markup, label, placed, tag
from ruleboard.interpreter.drawing.plan import Site
from ruleboard.interpreter.drawing.scene import Scene
from ruleboard.interpreter.drawing.svg_pieces import joins, piece, polygon
from ruleboard.interpreter.drawing.tokens import Face

UNIT = 100
_GROOVE = 16


class BoardPicture:
    """Lays one scene's board out, with its top left corner at the origin."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.plan = scene, scene.plan
        plan = scene.plan
        self.lined = plan.style == "lines"
        self.pitted = plan.style == "pits"
        self.walled = not plan.endless and len(plan.sites) > len(plan.cells)
        self.blocks: dict[Face, list[tuple[float, float]]] = defaultdict(list)
        """Where each sort of block lies, since like blocks that touch are drawn as one."""
        for cell in plan.cells:
            for token in scene.stacks.get(cell.point, ())[-1:]:
                if token.shape == "block":
                    self.blocks[token].append((cell.x, cell.y))
        left, bottom, right, top = plan.bounds
        self.margin = (0.78 if self.lined and not plan.columns else 1.0) * UNIT
        self.margin += 0.25 * UNIT * bool(plan.lattice.lean or plan.edges)
        if not (plan.columns or self.lined or plan.edges):
            self.margin = 0.75 * UNIT
        spare = [max(0, 4 - across) / 2 * plan.endless for across in (right - left, top - bottom)]
        self.left, self.top = left - spare[0], top + spare[1]
        self.width = (right - left + 2 * spare[0]) * UNIT + 2 * self.margin
        self.height = (top - bottom + 2 * spare[1]) * UNIT + 2 * self.margin
        bare = self.lined or self.pitted or plan.endless
        self.frame = plan.colour if bare else mix(plan.colour, "#3a2410", 0.72)

    def place(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.left) * UNIT + self.margin, (self.top - y) * UNIT + self.margin

    def draw(self) -> Markup:
        plan = self.plan
        border = mix(self.frame, "#000000", 0.35)
        size = {"width": self.width - 6, "height": self.height - 6}
        return tag(
            "g",
            tag("rect", x=3, y=3, rx=22, fill=self.frame, stroke=border, stroke_width=6, **size),
            *(self._lines() if self.lined else self._cells()),
            *self._edges(),
            *self._arrows(),
            *self._seams(),
            *self._rulers(),
            *map(self._point, plan.cells),
            *(self._point(site) for site in plan.sites if site.layer != "cells"),
            class_="board",
        )

    def _outline(self, site: Site, inset: float = 0, /, **paint: object) -> Markup:
        """The shape that a point fills, about the origin."""
        width: float
        height: float
        lattice = self.plan.lattice
        if site.layer != "cells":
            width, height = (
                _GROOVE if self._between(site, axis) else UNIT - _GROOVE for axis in (0, 1)
            )
        elif self.lined or self.pitted or not lattice.sides:
            return tag("circle", r=47 - inset / 2, **paint)
        elif not lattice.square:
            return tag(
                "path", d=polygon(UNIT * lattice.radius - inset, repeat=lattice.sides), **paint
            )
        else:
            width = height = UNIT - 2 * inset - _GROOVE * self.walled
        corner = 6 if self.walled or inset else None
        return tag(
            "rect", x=-width / 2, y=-height / 2, width=width, height=height, rx=corner, **paint
        )

    def _between(self, site: Site, axis: int) -> bool:
        """Whether a side or corner lies between two columns (axis 0) or two rows (axis 1)."""
        cell = self.plan.cells[0]
        return ((site.x - cell.x, site.y - cell.y)[axis]) % 1 != 0

    def _cells(self) -> Iterator[Markup]:
        plan = self.plan
        if plan.lattice.square and not plan.endless and (plan.style == "chequered" or self.walled):
            x, y = self.place(self.left - 0.5, self.top + 0.5)
            fill = mix(plan.colour, self.frame, 0.28) if self.walled else plan.colour
            width, height = self.width - 2 * x, self.height - 2 * y
            yield tag("rect", x=x, y=y, width=width, height=height, fill=fill)
        for cell in plan.cells:
            if self.pitted:
                shape = svg_tracks.pit(plan.ground(cell))
            elif plan.endless:
                paint = {"fill": "none", "stroke_dasharray": "7 7", "stroke_opacity": 0.45}
                shape = self._outline(cell, 7, stroke=plan.ink, stroke_width=2, **paint)
            else:
                ink = None if plan.style == "chequered" or self.walled else plan.ink
                shape = self._outline(cell, fill=plan.ground(cell), stroke=ink, stroke_width=2)
            yield placed(*self.place(cell.x, cell.y), shape)

    def _lines(self) -> Iterator[Markup]:
        plan = self.plan
        yield from self._regions()
        path = "".join(
            "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*self.place(a.x, a.y), *self.place(b.x, b.y))
            for a, b in plan.lines
        )
        yield tag("path", d=path, stroke=plan.ink, stroke_width=3.5, fill="none", class_="lines")
        for cell in plan.cells:
            x, y = self.place(cell.x, cell.y)
            yield tag("circle", cx=x, cy=y, r=8, fill=plan.ink)

    def _regions(self) -> Iterator[Markup]:
        """Colours each square whose four corners agree, and a spot round each coloured point."""
        for cell in self.plan.cells:
            if cell.colour:
                x, y = self.place(cell.x, cell.y)
                side = 36 + UNIT * (cell.point in self.plan.areas)
                yield tag(
                    "rect", x=x - 18, y=y - 18, width=side, height=side, rx=18, fill=cell.colour
                )

    def _arrows(self) -> Iterator[Markup]:
        for start, end, colour in self.plan.arrows:
            spots = self.place(start.x, start.y), self.place(end.x, end.y)
            yield svg_tracks.arrow(*spots, colour or self.plan.ink)

    def _edges(self) -> Iterator[Markup]:
        """A band along each side of the board that has a colour."""
        plan = self.plan
        rows: dict[float, list[Site]] = {}
        for cell in sorted(plan.cells, key=lambda cell: (cell.y, cell.x)) if plan.edges else ():
            rows.setdefault(cell.y, []).append(cell)
        for edge, colour in plan.edges.items():
            if edge in ("north", "south"):
                cells = rows[max(rows) if edge == "north" else min(rows)]
            else:
                cells = [row[0 if edge == "west" else -1] for row in rows.values()]
            path = "".join(self._rim(cell, edge, rows) for cell in cells)
            paint = {"fill": "none", "stroke_linecap": "round"}
            yield tag("path", d=path, stroke=ink_on(colour), stroke_width=17, opacity=0.5, **paint)
            yield tag("path", d=path, stroke=colour, stroke_width=13, **paint)

    def _seams(self) -> Iterator[Markup]:
        """An arrowhead wherever a row or column goes on from the opposite edge."""
        for cell, edge in self.plan.seams:
            x, y = self.place(cell.x, cell.y)
            turn = f"translate({x:.1f} {y:.1f}) rotate({90 * EDGES.index(edge)})"
            ink = ink_on(self.frame)
            yield tag("path", d="M-13-52L0-63 13-52Z", fill=ink, transform=turn, class_="seam")

    def _rim(self, cell: Site, edge: str, rows: dict[float, list[Site]]) -> str:
        """The path along those sides of a cell that face the edge and touch no other cell."""
        lattice = self.plan.lattice if self.plan.lattice.sides else SQUARES
        sides, radius = lattice.sides, UNIT * lattice.radius
        facing = {"east": 0, "north": pi / 2, "west": pi, "south": -pi / 2}[edge]
        x, y = self.place(cell.x, cell.y)
        near = [other for at, row in rows.items() if abs(at - cell.y) < 1.1 for other in row]
        path = ""
        for side in range(sides):
            angle = 2 * pi * side / sides
            beyond = cell.x + cos(angle), cell.y + sin(angle)
            if cos(angle - facing) < 0.4 or any(
                hypot(other.x - beyond[0], other.y - beyond[1]) < 0.1 for other in near
            ):
                continue
            if edge in ("east", "west") and not min(rows) - 0.1 < beyond[1] < max(rows) + 0.1:
                continue
            for letter, turn in (("M", angle - pi / sides), ("L", angle + pi / sides)):
                path += f"{letter}{x + radius * cos(turn):.1f} {y - radius * sin(turn):.1f}"
        return path

    def _rulers(self) -> Iterator[Markup]:
        plan = self.plan
        if plan.endless:
            return
        ink = mix(self.frame, ink_on(self.frame), 0.8)
        pull = 12 if plan.lattice.lean or plan.edges else 27
        for rulers, across, down in ((plan.columns, 0, -pull), (plan.rows, pull, 0)):
            for ruler in rulers:
                x, y = self.place(ruler.x, ruler.y)
                sign = -1 if ruler.far else 1
                yield label(
                    ruler.text, x + sign * across, y + sign * down, 25, ink, aria_hidden="true"
                )

    def _point(self, site: Site) -> Markup:
        scene = self.scene
        stack = scene.stacks.get(site.point, ())
        figure = scene.figures.get(site.point)
        held = [*(token.description for token in stack), *filter(None, [figure])]
        parts = [tag("title", f"{site.name}: {', '.join(held) or 'empty'}")]
        tiled = any(token.shape in ("tile", "block") for token in stack)
        if site.point in scene.last and site.layer == "cells" and not tiled:
            paint = {"fill": WHITE, "fill_opacity": 0.45, "stroke_dasharray": "9 6"}
            paint["class_"] = "last"
            inset = 52 if self.lined and not stack else 3
            parts.append(self._outline(site, inset, stroke=self.plan.ink, stroke_width=2, **paint))
        if site.layer == "cells":
            parts += self._captions(site, occupied=bool(stack or figure))
        if stack:
            parts.append(self._stack(site, stack))
        if figure:
            parts += self._figure(site, figure, occupied=bool(stack))
        if site.point in scene.last and tiled and stack[-1].shape == "block":
            # A frame round each cell would cut the shape to pieces.
            ink = ink_on(stack[-1].colour)
            paint = {"stroke_width": 3, "stroke_dasharray": "7 5", "class_": "last"}
            parts.append(tag("circle", r=26, fill="none", stroke=ink, **paint))
        elif site.point in scene.last and tiled:
            paint = {"stroke_width": 5, "class_": "last"}
            parts.append(self._outline(site, 3, fill="none", stroke=LAST_MOVE, **paint))
        if site.point in scene.lit:
            paint = {"fill": HIGHLIGHT, "fill_opacity": 0.22, "class_": "highlight"}
            parts.append(self._outline(site, 5, stroke=HIGHLIGHT, stroke_width=7, **paint))
        parts.append(self._outline(site, fill="none", pointer_events="all", class_="hit"))
        spot = self.place(site.x, site.y)
        return placed(*spot, *parts, class_="point", data_point=site.name, data_layer=site.layer)

    def _figure(self, site: Site, text: str, *, occupied: bool) -> Iterator[Markup]:
        if occupied:
            yield svg_tracks.badge(text)
        elif self.pitted and text.isascii() and text.isdigit():
            yield from svg_tracks.seeds(int(text))
        else:
            ground = self.plan.ground(site)
            size = min(46 if site.layer == "cells" else 24, 130 / len(text))
            halo = {"stroke": ground, "stroke_width": 14, "paint_order": "stroke"}
            yield label(
                text, 0, 0, size, ink_on(ground), font_weight="bold", class_="figure", **halo
            )

    def _captions(self, cell: Site, *, occupied: bool) -> Iterator[Markup]:
        plan = self.plan
        ink = ink_on(plan.ground(cell))
        text = cell.label or ("" if self.lined else cell.symbol)
        if plan.endless and not occupied:
            yield label(cell.name, 0, 0, 21, ink, opacity=0.6)
        elif text and not occupied:
            size = min(36, 130 / len(text))
            x, y = (0, -30) if self.lined else (0, 0)
            yield label(text, x, y, size * (0.6 if self.lined else 1), ink, opacity=0.75)
        elif text and not self.lined:
            yield label(text, 46, -37, min(19, 60 / len(text)), ink, "end", opacity=0.7)
        if plan.named and self.lined:
            halo = {"stroke": plan.colour, "stroke_width": 7, "paint_order": "stroke"}
            yield label(cell.name, 0, 50 if occupied else 26, 19, ink_on(plan.colour), **halo)
        elif plan.named:
            x, anchor = (0, "middle") if plan.lattice.lean else (-47, "start")
            yield label(cell.name, x, -40, 18, ink, anchor)

    def _stack(self, site: Site, stack: tuple[Face, ...]) -> Markup:
        top, hatches = stack[-1], self.scene.hatches
        if site.layer != "cells" and not top.shaped:
            colour = mix(top.colour, BLACK, 0.25)
            paint = {"fill": colour, "stroke": colour, "stroke_width": 6}
            return self._outline(site, class_="piece", data_piece=top.name, **paint)
        if top.shape == "block" and len(stack) == 1 and site.layer == "cells":
            sides = self.plan.lattice.sides or 4
            return piece(top, hatches, sides, joins((site.x, site.y), self.blocks[top], sides))
        scale = 0.4 if site.layer != "cells" else 0.88 if self.walled else 1
        if len(stack) == 1:
            return placed(0, 0, piece(top, hatches), scale=scale)
        shown = stack[-4:]
        layers = [
            placed(0, 4.5 * (len(shown) - 1) - 9 * height, piece(token, hatches), scale=0.88)
            for height, token in enumerate(shown)
        ]
        count = tag("circle", cx=-32, cy=-32, r=15, fill=BLACK, stroke=WHITE, stroke_width=2)
        number = label(str(len(stack)), -32, -32, 20, WHITE, font_weight="bold")
        return placed(0, 0, *layers, count, number, scale=scale)
