"""Builds the board graph from a `board` block."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import (
    COMPASS,
    LATTICES,
    LAYERS,
    SQUARES,
    VECTORS,
    Board,
    FixedBoard,
    Lattice,
    Layer,
    OpenBoard,
    Way,
    opposite,
)
from ruleboard.dsl.core.types import POINT, POINTS, Enum
from ruleboard.dsl.errors import Span, fault, suggest
from ruleboard.dsl.lower import data
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.terms import whole_number

XY = tuple[int, int]

_DIRECTIONS = Enum("direction", tuple(COMPASS))
_FAMILIES = {
    "orthogonal": (0, 2, 4, 6),
    "diagonal": (1, 3, 5, 7),
    "horizontal": (2, 6),
    "vertical": (0, 4),
    "all": tuple(range(8)),
    **{name: (at, opposite(at)) for at, name in enumerate(COMPASS)},
}
_AROUND = {"": (0, 0), "e": (1, 0), "n": (0, 1), "ne": (1, 1), "w": (-1, 0), "s": (0, -1)}
_AROUND |= {"nw": (-1, 1), "se": (1, -1), "sw": (-1, -1)}
_GRID_NAME = re.compile(r"([a-z])([0-9]{1,4})")


def declare(game: Context) -> None:
    boards = game.equipment(s.Board, "board", "use", "grid")
    if len(boards) > 1:
        raise fault("this game has two boards", boards[-1].span, "keep only one", "duplicate")
    # A game of dice or cards gets a board of no points, so that no back end needs a special case.
    board = _build(Scope(game), boards[0]) if boards else _graph(Scope(game), ())
    game.board = game.static.board = board
    for part in boards[0].parts if boards else ():
        if isinstance(part, s.Region):
            game.names.declared.setdefault(part.name.key, part)
    game.names.types |= {"point": POINT, "direction": board.directions}
    if isinstance(board, FixedBoard):
        layers = {str(name): x.Const(POINTS, mask) for name, mask in board.layers.items() if mask}
        game.names.given |= {"board": x.Const(POINTS, board.points), **layers}
    else:
        game.names.given["board"] = x.Endless(POINTS, board.kept)
        game.names.given |= {name: x.Endless(POINTS, frozenset({name})) for name in board.kept}
    game.names.given |= {name: x.Const(board.directions, at) for at, name in enumerate(COMPASS)}


def _build(scope: Scope, node: s.Board) -> Board:
    grids = [part for part in node.parts if isinstance(part, s.Grid)]
    listed = [part for part in node.parts if isinstance(part, (s.Line, s.Spot))]
    gridded = [part for part in node.parts if isinstance(part, (s.Lines, s.Wraps, s.PointNumbers))]
    if len(grids) > 1 or (grids and listed):
        hint = "a board is one grid, or else points and lines listed one by one"
        raise fault("this board already has a grid", [*grids, *listed][1].span, hint)
    if not grids and (gridded or not listed):
        span = gridded[0].span if gridded else node.span
        raise fault("this board has no grid", span, "start it with a line such as 'grid 8 x 8'")
    if not grids:
        return _graph(scope, listed)
    grid, lines = grids[0], [part for part in gridded if isinstance(part, s.Lines)]
    numbering = next((part for part in gridded if isinstance(part, s.PointNumbers)), None)
    joined = [name for part in gridded if isinstance(part, s.Wraps) for name in part.directions]
    if lattice := LATTICES.get(grid.shape):
        return _grid(scope, grid, lattice, lines, numbering, joined)
    if joined:
        raise fault("an open grid has no edges to join", joined[0].span, "write 'grid 8 x 8'")
    mask = sum(1 << d for d in {d for part in lines for d in _family(part)})
    odd = numbering or next((part for part in lines if part.condition), None)
    if odd or (lines and mask not in (0x55, 0xAA, 0xFF)):
        hint = "it can have 'lines orthogonal', 'lines diagonal' or both"
        raise fault("an open grid is the same everywhere", (odd or lines[0]).span, hint)
    return OpenBoard(_DIRECTIONS, mask if lines else 0x55, _layers(grid, SQUARES))


def _family(lines: s.Lines) -> list[int]:
    for name in lines.directions:
        if name.key not in _FAMILIES:
            hint = suggest(name.key, _FAMILIES) or "write orthogonal, diagonal or all"
            raise fault(f"no direction is called '{name.key}'", name.span, hint, "unknown")
    return [d for name in lines.directions for d in _FAMILIES[name.key]]


def _layers(grid: s.Grid, lattice: Lattice) -> frozenset[Layer]:
    for name in grid.layers:
        if name.key not in LAYERS[1:] or not lattice.square:
            hint = "a square grid can be 'with sides', 'with corners' or both"
            raise fault(f"this grid cannot have '{name.key}'", name.span, hint, "unknown")
    asked = {"cells", *(name.key for name in grid.layers)}
    return frozenset(layer for layer in LAYERS if layer in asked)


def _extent(scope: Scope, node: s.Expr | None) -> range:
    assert node is not None
    if isinstance(node, s.Range):
        low = whole_number(scope, node.low, 0, limits.POINTS, "this coordinate")
        return range(low, whole_number(scope, node.high, low, limits.POINTS, "this coordinate") + 1)
    return range(1, whole_number(scope, node, 1, limits.POINTS, "the side of a grid") + 1)


def _wraps(grid: s.Grid, joined: Sequence[s.Name], columns: range, rows: range) -> XY:
    sizes = {"horizontal": len(columns), "vertical": len(rows)}
    for name in joined:
        if name.key not in sizes:
            hint = (
                suggest(name.key, sizes)
                or "write 'horizontal', 'vertical' or 'horizontal, vertical'"
            )
            raise fault(f"a board cannot wrap '{name.key}'", name.span, hint, "unknown")
        if grid.layers:
            hint = "leave out its sides and corners"
            raise fault("only a grid of plain cells can wrap", name.span, hint)
        if sizes[name.key] < 3:
            hint = "with fewer, both ways round would lead to the same point"
            raise fault("a board has to be three points across to wrap", name.span, hint)
    across, up = (size * any(name.key == key for name in joined) for key, size in sizes.items())
    return across, up


def _too_many(span: Span) -> Exception:
    message = f"this board passes the limit of {limits.POINTS:,} points"
    return fault(message, span, "make it smaller, or use an 'open grid'", "limit")


def column_name(number: int) -> str:
    """a for 1, z for 26, aa for 27."""
    return column_name((number - 1) // 26) + chr(97 + (number - 1) % 26) if number else ""


def _grid(
    scope: Scope,
    grid: s.Grid,
    lattice: Lattice,
    lines: Sequence[s.Lines],
    numbering: s.PointNumbers | None,
    joined: Sequence[s.Name],
) -> FixedBoard:
    """Positions count half squares here, so that sides and corners fall between the cells."""
    columns, rows = _extent(scope, grid.columns), _extent(scope, grid.rows)
    kept, vectors = _layers(grid, lattice), lattice.vectors
    wraps = _wraps(grid, joined, columns, rows)
    if len(columns) * len(rows) > limits.POINTS:
        raise _too_many(grid.span)
    every = dict(enumerate((column, row) for row in rows for column in columns))
    cells = [every[at] for at in data.where(scope, grid.condition, every)]
    if not cells:
        raise fault("this leaves the board no points", grid.span, "loosen its 'where'")
    named = _cell_names(scope, cells, columns.start, numbering)
    names: dict[XY, str] = {}
    for suffix, (dx, dy) in _AROUND.items():
        if LAYERS[abs(dx) + abs(dy)] in kept:
            for (column, row), name in named.items():
                names.setdefault((2 * column + dx, 2 * row + dy), name + suffix)
    if len(names) > limits.POINTS:
        raise _too_many(grid.span)
    margin = int(len(kept) > 1)
    width, height = len(columns) + margin, len(rows) + margin
    planes = sorted({(hy % 2, hx % 2) for hx, hy in names})
    index = {
        (hx, hy): (planes.index((hy % 2, hx % 2)) * height + hy // 2 - rows.start + margin) * width
        + hx // 2 - columns.start + margin
        for hx, hy in names
    }  # fmt: skip

    def onward(half: int, axis: int, by: int) -> int:
        first, size = 2 * (columns, rows)[axis].start, 2 * wraps[axis]
        return (half + by - first) % size + first if size else half + by

    def steps(vector: XY | None, length: int) -> dict[int, int]:
        if vector is None:
            return {}
        ends = (
            (at, (onward(hx, 0, vector[0] * length), onward(hy, 1, vector[1] * length)))
            for (hx, hy), at in index.items()
        )
        return {at: index[end] for at, end in ends if end in index}

    across = tuple(steps(vector, 2) for vector in vectors)
    coordinates = {at: (hx // 2, hy // 2) for (hx, hy), at in index.items()}
    own = {index[2 * column, 2 * row]: (column, row) for column, row in cells}
    default = _FAMILIES["orthogonal" if lattice.square else "all"]
    families = [(_family(part), part.condition) for part in lines] or [(list(default), None)]
    drawn: list[dict[int, int]] = [{} for _ in vectors]
    for directions, condition in families:
        scope.game.spend(len(own), grid.span)
        lined = set(data.where(scope, condition, own))
        for d in directions:
            drawn[d] |= {a: b for a, b in across[d].items() if a in lined and b in lined}
    layers = dict.fromkeys(LAYERS, 0)
    for (hx, hy), at in index.items():
        layers[LAYERS[hx % 2 + hy % 2]] |= 1 << at
    return FixedBoard(
        grid.shape,
        _DIRECTIONS,
        dict(sorted((index[half], name) for half, name in names.items())),
        coordinates,
        {at: lattice.spot(hx / 2, hy / 2) for (hx, hy), at in index.items()},
        layers,
        {
            Way.LINE: tuple(drawn),
            Way.GRID: across,
            Way.HALF: tuple(steps(vector if margin else None, 1) for vector in vectors),
        },
        wraps,
    )


def _cell_names(
    scope: Scope, cells: Sequence[XY], first: int, numbering: s.PointNumbers | None
) -> dict[XY, str]:
    if numbering is None:
        return {(c, row): f"{column_name(c - first + 1)}{row}" for c, row in cells}
    numbers = _extent(scope, numbering.numbers)
    if len(numbers) != len(cells):
        message = f"these are {len(numbers)} names, but the board has {len(cells)} points"
        raise fault(message, numbering.numbers.span, "give one number for each point")
    up = {"bottom": 1, "top": -1}.get(numbering.vertical.key)
    across = {"left": 1, "right": -1}.get(numbering.horizontal.key)
    if up is None or across is None:
        span = numbering.vertical.span.through(numbering.horizontal.span)
        raise fault("this is not a corner", span, "write 'top left', 'bottom right' or the like")
    ordered = sorted(cells, key=lambda cell: (cell[1] * up, cell[0] * across))
    return dict(zip(ordered, map(str, numbers), strict=True))


def _graph(scope: Scope, parts: Sequence[s.Line | s.Spot]) -> FixedBoard:
    places: dict[str, XY] = {}
    taken: dict[XY, str] = {}

    def place(name: s.Name, xy: XY) -> None:
        if name.key in places or xy in taken:
            problem = "is listed twice" if name.key in places else f"lies on '{taken[xy]}'"
            hint = "give each point one place of its own"
            raise fault(f"'{name.key}' {problem}", name.span, hint)
        places[name.key], taken[xy] = xy, name.key
        if len(places) > limits.POINTS:
            raise _too_many(name.span)

    for spot in (part for part in parts if isinstance(part, s.Spot)):
        far = limits.POINTS
        column, row = (whole_number(scope, n, -far, far, "a coordinate") for n in (spot.x, spot.y))
        place(spot.name, (column, row))
    lines = [part for part in parts if isinstance(part, s.Line)]
    for name in (name for line in lines for name in line.points):
        if name.key not in places:
            match = _GRID_NAME.fullmatch(name.key)
            if match is None:
                hint = suggest(name.key, places) or f"add 'point {name.key} at X, Y'"
                raise fault(f"no point is called '{name.key}'", name.span, hint, "unknown")
            place(name, (ord(match[1]) - 96, int(match[2])))
    order = sorted(places, key=lambda name: places[name][::-1])
    index = {name: at for at, name in enumerate(order)}
    coordinates = {index[name]: places[name] for name in order}
    steps: list[dict[int, int]] = [{} for _ in COMPASS]
    for line in lines:
        _lay(line, [index[name.key] for name in line.points], coordinates, steps)
    unit = min(
        (_length(coordinates[a], coordinates[b]) for step in steps for a, b in step.items()),
        default=1,
    )
    extra = (f"way{at + 1}" for at in range(len(COMPASS), len(steps)))
    return FixedBoard(
        "graph",
        Enum("direction", (*COMPASS, *extra)),
        dict(enumerate(order)),
        coordinates,
        {at: (column / unit, row / unit) for at, (column, row) in coordinates.items()},
        {"cells": (1 << len(order)) - 1, "sides": 0, "corners": 0},
        {Way.LINE: tuple(steps), Way.GRID: tuple(steps), Way.HALF: tuple({} for _ in steps)},
    )


def _length(a: XY, b: XY) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def _lay(
    line: s.Line, points: list[int], coordinates: Mapping[int, XY], steps: list[dict[int, int]]
) -> None:
    """A straight line on a compass bearing takes that direction. Any other takes an unnamed one
    that no line through its points has, so that going straight on stays on the line."""
    body = points[:-1] if len(points) > 3 and points[0] == points[-1] else points
    if len(set(body)) < len(body):
        hint = "only a ring may come back, and only to its first point"
        raise fault("this line passes through a point twice", line.span, hint)
    pairs = list(itertools.pairwise(points))
    bearings = set()
    for a, b in pairs:
        start, end = coordinates[a], coordinates[b]
        length = _length(start, end)
        bearings.add(((end[0] - start[0]) / length, (end[1] - start[1]) / length))
    compass = [d for d, vector in enumerate(VECTORS) if bearings == {vector}]
    free = [
        d for d in compass if not any(a in steps[d] or b in steps[opposite(d)] for a, b in pairs)
    ] or [
        d
        for d in range(len(COMPASS), len(steps), 2)
        if not any(point in steps[d] or point in steps[d + 1] for point in points)
    ]
    if not free:
        if len(steps) >= limits.DIRECTIONS:
            message = f"these lines pass the limit of {limits.DIRECTIONS} directions"
            raise fault(message, line.span, "let fewer lines meet at one point", "limit")
        free = [len(steps)]
        steps += [{}, {}]
    for a, b in pairs:
        steps[free[0]][a], steps[opposite(free[0])][b] = b, a
