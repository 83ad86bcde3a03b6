"""The empty board as it is to be drawn: its style, its points, its lines and its coordinates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, product
from math import dist, hypot

from attrs import frozen

from ruleboard.dsl.core.board import FixedBoard, Lattice, Layer, OpenBoard, Way
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.look import Style
from ruleboard.dsl.core.look_properties import COLOURS, EDGES, colour_code
from ruleboard.dsl.core.types import members
from ruleboard.interpreter.drawing.colours import ink_on, mix
from ruleboard.interpreter.drawing.tokens import declared_colour, one_line, player_colours

_COLUMN_AND_ROW = re.compile(r"([^\W\d]{1,3}|-?\d{1,6}(?=,)),?(-?\d{1,6})")
_SHADE = "#7a4a1e"


@frozen
class Site:
    """A point, at its spot: y runs upward, and neighbouring cells are one unit apart."""

    point: int
    name: str
    x: float
    y: float
    layer: Layer
    colour: str | None
    symbol: str
    label: str


@frozen
class Ruler:
    """A column's or a row's name, and the spot just off the board where it stands."""

    text: str
    x: float
    y: float
    far: bool = False
    """It stands above its column or right of its row."""


@frozen
class BoardPlan:
    lattice: Lattice
    endless: bool
    """Only the part of an open board that is in use is drawn."""
    style: str
    colour: str
    ink: str
    edges: dict[str, str]
    sites: tuple[Site, ...]
    cells: tuple[Site, ...]
    lines: tuple[tuple[Site, Site], ...]
    columns: tuple[Ruler, ...]
    rows: tuple[Ruler, ...]
    named: bool
    """Each point needs its own name beside it."""
    arrows: tuple[tuple[Site, Site, str | None], ...]
    """Each step of a track between points that touch, with a colour if only one player takes it."""
    tracks: tuple[tuple[str, tuple[str, ...]], ...]
    """Each track's name, and the points where it starts, turns and ends."""
    seams: tuple[tuple[Site, str], ...]
    """On a board that wraps, the ends of its rows or columns, each with the edge that it is on."""

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The least x and y of any cell, then the greatest."""
        xs, ys = [cell.x for cell in self.cells], [cell.y for cell in self.cells]
        return (min(xs), min(ys), max(xs), max(ys)) if xs else (0, 0, 0, 0)

    @cached_property
    def areas(self) -> set[int]:
        """The top left corner of each square of a grid whose four corners have one colour."""
        colours = {(cell.x, cell.y): cell.colour for cell in self.cells}
        return {
            cell.point
            for cell in self.cells
            if self.lattice.square
            and not self.endless
            and {colours.get((cell.x + x, cell.y - y)) for x in (0, 1) for y in (0, 1)}
            == {cell.colour}
        }

    def ground(self, cell: Site) -> str:
        """The colour of a cell."""
        parity = self.cells[0].x + self.cells[0].y
        dark = self.style == "chequered" and round(cell.x + cell.y - parity) % 2 == 0
        return cell.colour or (mix(self.colour, _SHADE, 0.45) if dark else self.colour)


def plan(game: Game, occupied: Iterable[int], lit: Iterable[int]) -> BoardPlan:
    """The whole of a fixed board; of an open one, these points and the cells next to pieces."""
    board = game.board
    if isinstance(board, FixedBoard):
        return _fixed_plan(game)
    points = set(occupied)
    for point in list(points):
        if board.layer(point) == "cells":
            ways = members(board.lines or 0b01010101)
            points.update(point + board.offset(Way.GRID, direction) for direction in ways)
    points.update(lit)
    if not any(board.layer(point) == "cells" for point in points):
        points.add(board.at(0, 0) or 0)
    return _plan(game, sorted(points), "cells")


@lru_cache(maxsize=32)
def _fixed_plan(game: Game) -> BoardPlan:
    board = game.board
    assert isinstance(board, FixedBoard)
    return _plan(game, sorted(board.names), _usual_style(board))


def _usual_style(board: FixedBoard) -> str:
    """Cells, unless the lines tell a player something that cells would not."""
    if not board.lattice.regular:
        return "lines"
    cells = board.layers["cells"]
    for lines, grid in zip(board.steps[Way.LINE], board.steps[Way.GRID], strict=False):
        if lines and len(lines) < sum(cells >> point & 1 for point in grid):
            return "lines"
    parities = {sum(board.coordinate(point)) % 2 for point in members(cells)}
    return "chequered" if board.lattice.square and len(parities) == 1 else "cells"


def _region_styles(game: Game) -> dict[int, Style]:
    """For a game that says nothing: a region named after a colour has it, a small one is marked."""
    styles: dict[int, Style] = {}
    if isinstance(game.board, OpenBoard):
        return styles
    small = game.board.layers["cells"].bit_count() // 8
    for name, points in sorted(game.regions.items(), key=lambda region: -region[1].bit_count()):
        if name in COLOURS:
            styles |= {point: {"colour": name} for point in members(points)}
        elif points.bit_count() <= small:
            shade = mix(COLOURS["wood"], _SHADE, 0.3)
            for point in members(points):
                styles[point] = {"colour": shade, **styles.get(point, {}), "symbol": "+"}
    return styles


def _plan(game: Game, points: list[int], usual_style: str) -> BoardPlan:
    board, look = game.board, game.look.board
    styles = game.look.points or _region_styles(game)
    sites = {}
    for point in points:
        style = styles.get(point, {})
        sites[point] = Site(
            point,
            board.name(point),
            *board.spot(point),
            board.layer(point),
            colour_code(style.get("colour", "")),
            one_line(style.get("symbol", "")),
            one_line(style.get("label", "")),
        )
    cells = tuple(site for site in sites.values() if site.layer == "cells")
    wraps = board.wraps if isinstance(board, FixedBoard) else (0, 0)
    # A line over a seam would be drawn right across the board. Arrows stand for those.
    joined = {
        (min(cell.point, end), max(cell.point, end))
        for cell in cells
        for direction in range(len(board.directions.labels))
        if (end := board.step(cell.point, Way.LINE, direction)) is not None and end in sites
        if not (any(wraps) and dist(board.spot(cell.point), board.spot(end)) > 1.5)
    }
    coordinates = look.get("coordinates", "edges")
    columns, rows = _rulers(cells, board.lattice) if coordinates == "edges" else ((), ())
    colour = declared_colour(look, "colour", COLOURS["wood"])
    return BoardPlan(
        lattice=board.lattice,
        endless=isinstance(board, OpenBoard),
        style=look.get("style", usual_style),
        colour=colour,
        ink=declared_colour(look, "ink", mix(colour, ink_on(colour), 0.75)),
        edges={edge: declared_colour(look, edge, colour) for edge in EDGES if edge in look},
        sites=tuple(sites.values()),
        cells=cells,
        lines=tuple((sites[start], sites[end]) for start, end in sorted(joined)),
        columns=columns,
        rows=rows,
        named=coordinates != "none" and not columns,
        seams=tuple(_seams(game, cells, wraps)),
        arrows=_arrows(game, sites),
        tracks=tuple(
            (one_line(route.name.replace(":", " for ")), _corners([sites[p] for p in route.walk]))
            for route in game.look.routes
        ),
    )


def _arrows(game: Game, sites: dict[int, Site]) -> tuple[tuple[Site, Site, str | None], ...]:
    takers: dict[tuple[int, int], set[int | None]] = defaultdict(set)
    for route in game.look.routes:
        for step in pairwise(route.walk):
            takers[step].add(route.owner)
    colours, found = player_colours(game.players.labels), []
    for (start, end), (owner, *others) in takers.items():
        a, b = sites[start], sites[end]
        # An arrow would mislead where it crosses other points, or where tracks run both ways.
        if hypot(a.x - b.x, a.y - b.y) < 1.5 and (end, start) not in takers:
            found.append((a, b, None if others or owner is None else colours[owner]))
    return tuple(found)


def _corners(walk: list[Site]) -> tuple[str, ...]:
    steps = [(round(b.x - a.x, 3), round(b.y - a.y, 3)) for a, b in pairwise(walk)]
    turns = zip(walk, [None, *steps], [*steps, ()], strict=True)
    return tuple(one_line(site.name) for site, coming, going in turns if coming != going)


def _seams(
    game: Game, cells: tuple[Site, ...], wraps: tuple[int, int]
) -> Iterator[tuple[Site, str]]:
    for axis, edges in enumerate((("west", "east"), ("south", "north"))):
        if wraps[axis]:
            along = [game.board.coordinate(cell.point)[axis] for cell in cells]
            for end, edge in zip((min(along), max(along)), edges, strict=True):
                yield from ((c, edge) for c, at in zip(cells, along, strict=True) if at == end)


def _rulers(
    cells: tuple[Site, ...], lattice: Lattice
) -> tuple[tuple[Ruler, ...], tuple[Ruler, ...]]:
    """The names of the columns and rows, if every cell is named by its column and its row."""
    columns: dict[str, list[Site]] = defaultdict(list)
    rows: dict[str, list[Site]] = defaultdict(list)
    for cell in cells:
        if not (match := _COLUMN_AND_ROW.fullmatch(cell.name)):
            return (), ()
        columns[match[1]].append(cell)
        rows[match[2]].append(cell)
    if not cells or not _aligned([{cell.y for cell in row} for row in rows.values()]):
        return (), ()
    if lattice.lean:
        return _slanted_rulers(columns, rows, lattice)
    if not _aligned([{cell.x for cell in column} for column in columns.values()]):
        return (), ()
    left, bottom = min(cell.x for cell in cells) - 1, min(cell.y for cell in cells) - 1
    return (
        tuple(Ruler(text, column[0].x, bottom) for text, column in columns.items()),
        tuple(Ruler(text, left, row[0].y) for text, row in rows.items()),
    )


def _aligned(groups: list[set[float]]) -> bool:
    """Whether each group has one position, which it shares with no other."""
    return all(len(group) == 1 for group in groups) and len(set().union(*groups)) == len(groups)


def _slanted_rulers(
    columns: dict[str, list[Site]], rows: dict[str, list[Site]], lattice: Lattice
) -> tuple[tuple[Ruler, ...], tuple[Ruler, ...]]:
    """Each name stands just past an end of its own line of cells.

    Where a corner is cut off, a column and a row can end at the same spot, so the other ends are
    tried in turn. If none will do, each point has to carry its own name.
    """
    for above, right in product((False, True), repeat=2):
        across = tuple(
            _past(text, line, lattice.spot(0, 1), above) for text, line in columns.items()
        )
        down = tuple(_past(text, line, (1, 0), right) for text, line in rows.items())
        spots = [(round(ruler.x, 2), round(ruler.y, 2)) for ruler in (*across, *down)]
        if len(set(spots)) == len(spots):
            return across, down
    return (), ()


def _past(text: str, line: list[Site], step: tuple[float, float], far: bool) -> Ruler:
    first, *_, last = sorted(line * 2, key=lambda cell: (cell.y, cell.x))
    x, y = (-step[0] if last.x < first.x else step[0]), step[1]
    return (
        Ruler(text, last.x + x, last.y + y, far) if far else Ruler(text, first.x - x, first.y - y)
    )
