"""A position as SVG."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from ruleboard.interpreter import State
from ruleboard.interpreter.drawing.colours import BLACK
from ruleboard.interpreter.drawing.figures import NOTHING
from ruleboard.interpreter.drawing.markup import Markup, label, placed, tag, text_width
from ruleboard.interpreter.drawing.scene import scene
from ruleboard.interpreter.drawing.svg_board import BoardPicture
from ruleboard.interpreter.drawing.svg_pieces import card_back, piece
from ruleboard.interpreter.drawing.tables import Entry, Heap, SideTable
from ruleboard.interpreter.engine import Observation

_PIXELS = 0.6
"""Screen pixels to one unit of the drawing, at its natural size."""
_PAPER, _STRIPE, _FAINT = "#fbf7ee", "#f0e8d6", "#6b6355"
_TEXT, _LINE, _PAD = 26, 48, 22
_HEAP_LINE, _HEAP_WIDTH = 70, 620
_BARE_WIDTH = 560.0


class Box(NamedTuple):
    """Something drawn rightward and downward from the origin."""

    markup: Markup
    width: float
    height: float


def to_svg(
    position: State | Observation,
    *,
    highlight: Iterable[str] = (),
    secrets: bool = False,
    board_only: bool = False,
) -> str:
    """Draws what everyone may see of a state, or what one player sees in a view.

    `highlight` names points to light up. `secrets` shows a state's hidden piles too, and
    `board_only` leaves out the tables and the line that says whose move it is.
    """
    shown = scene(position, highlight, secrets=secrets, board_only=board_only)
    board = BoardPicture(shown)
    # With no board the tables are all that there is to see.
    parts, bare = [], not shown.plan.cells
    width, height = (_BARE_WIDTH, 0.0) if bare else (board.width, board.height)
    if bare or not board_only:
        boxes = [_table(table, shown.hatches) for table in shown.tables]
        width = max([width, *(box.width + 2 * _PAD for box in boxes)])
        tray = _tray(shown.status, boxes, width)
        height += 0 if bare else 12
        parts.append(placed(0, height, tray.markup))
        height += tray.height
    if not bare:
        parts.insert(0, placed((width - board.width) / 2, 0, board.draw()))
    svg = tag(
        "svg",
        tag("title", f"{shown.title}. {shown.status}"),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width * _PIXELS),
        height=round(height * _PIXELS),
        font_family="system-ui, 'Segoe UI', 'Liberation Sans', sans-serif",
        stroke_linejoin="round",
        class_="ruleboard",
    )
    return str(svg)


def _tray(status: str, boxes: list[Box], width: float) -> Box:
    """The status, and under it the tables, side by side while they fit."""
    lines = textwrap.wrap(status, int((width - 2 * _PAD) / text_width("x", _TEXT)))
    parts = [
        label(line, _PAD + 10, 34 + 36 * row, _TEXT, BLACK, "start", class_="status")
        for row, line in enumerate(lines)
    ]
    x, y = float(_PAD), 32.0 + 36 * len(lines)
    bottom = y
    for box in boxes:
        if x + box.width > width - _PAD + 1:
            x, y = _PAD, bottom
        parts.append(placed(x, y, box.markup))
        x, bottom = x + box.width + 2 * _PAD, max(bottom, y + box.height + _PAD)
    size = {"width": width - 2, "height": bottom - 2}
    paper = tag("rect", x=1, y=1, rx=18, fill=_PAPER, stroke="#d9cdb2", stroke_width=2, **size)
    return Box(tag("g", paper, *parts, class_="tray"), width, bottom)


def _words(text: str, colour: str = BLACK, weight: str | None = None) -> Box:
    markup = label(text, 0, _LINE / 2, _TEXT, colour, "start", font_weight=weight)
    return Box(markup, text_width(text, _TEXT * (1.15 if weight else 1)), _LINE)


def _heap(heap: Heap, hatches: dict[str, str]) -> Box:
    items: list[tuple[Markup, int, str]] = []
    if heap.groups is None and heap.size:
        items.append((card_back(), heap.size, f"{heap.size} hidden"))
    items += [(piece(token, hatches), count, token.description) for token, count in heap.spread()]
    pitch = 70 if any(token.cells for token, _ in heap.spread()) else 52
    parts, x, y, width = [], 0.0, 0.0, 0.0
    for picture, count, title in items:
        if x > _HEAP_WIDTH:
            x, y = 0, y + _HEAP_LINE
        parts.append(
            placed(x + pitch / 2, y + _HEAP_LINE / 2, tag("title", title), picture, scale=0.66)
        )
        x += pitch
        if count > 1 or heap.groups is None:
            parts.append(label(f"×{count}", x + 4, y + _HEAP_LINE / 2, _TEXT, BLACK, "start"))
            x += text_width(f"×{count}", _TEXT) + 16
        width = max(width, x)
    if not items:
        parts.append(label(NOTHING, 0, _HEAP_LINE / 2, _TEXT, _FAINT, "start"))
    markup = tag("g", *parts, class_="pile", data_pile=heap.name)
    return Box(markup, max(width, 52), y + _HEAP_LINE)


def _table(table: SideTable, hatches: dict[str, str]) -> Box:
    def boxed(entry: Entry, weight: str | None = None) -> Box:
        return _heap(entry, hatches) if isinstance(entry, Heap) else _words(entry, weight=weight)

    rows = [[boxed(name, "bold"), *map(boxed, entries)] for name, *entries in table.rows]
    if table.head:
        rows.insert(0, [_words(title, _FAINT) for title in table.head])
    widths = (max(box.width for box in column) + _PAD for column in zip(*rows, strict=True))
    *lefts, width = accumulate(widths, initial=10.0)
    parts, top = [], 0.0
    for number, row in enumerate(rows):
        height = max(box.height for box in row)
        if number % 2 == bool(table.head):
            parts.append(tag("rect", y=top, width=width, height=height, rx=8, fill=_STRIPE))
        for left, box in zip(lefts, row, strict=True):
            parts.append(placed(left, top + (height - box.height) / 2, box.markup))
        top += height
    return Box(tag("g", *parts, class_="table"), width, top)
