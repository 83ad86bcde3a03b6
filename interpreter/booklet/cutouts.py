"""The board, pieces, dice and score sheets to cut out, at a size to play with on A4."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from math import prod

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Variable
from ruleboard.dsl.core.types import Enum, Int, Point, SetOf
from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, State
from ruleboard.interpreter.booklet import document as d
from ruleboard.interpreter.booklet import pictures, wording
from ruleboard.interpreter.booklet.inventory import Inventory, dice
from ruleboard.interpreter.drawing.colours import BLACK
from ruleboard.interpreter.drawing.markup import label, placed, tag
from ruleboard.interpreter.drawing.svg_board import UNIT, BoardPicture
from ruleboard.interpreter.drawing.tokens import tokens

_ROOM = (189, 250)
"""The millimetres of an A4 page that are left inside its margins and under a heading."""
_SMALLEST, _LARGEST = 20, 32
"""The side of a square, in millimetres: fingers need the one, and the other is plenty."""
_CARD = (45, 62)
_MOST_SHEETS, _MOST_PIECES, _MOST_FACES, _MOST_BOXES = 12, 600, 30, 100
_MOST_TRIED = 6
"""An option with more values than this is taken not to change the board."""


@frozen
class _Tiling:
    across: int
    down: int
    turned: bool
    scale: float
    """Millimetres to a unit of the drawing."""


def cutouts(game: Game, book: Rulebook, start: State | None, stock: Inventory) -> list[d.Section]:
    sections: list[d.Section] = []
    cell = 25.0
    for name, state in _boards(game, book, start) if start else ():
        board = pictures.board_of(state, empty=True)
        tiling = _tiling(board)
        if not sections:
            cell = tiling.scale * UNIT
        sections += _sheets(name, board, tiling)
    blocks = list(_pieces(game, book, stock, cell))
    if charts := list(_score_sheets(game, book)):
        blocks += [d.Heading("To keep in pencil as you play"), *charts]
    sections.append(d.Section("Pieces to cut out", tuple(blocks), to_cut=True))
    return sections


def _boards(game: Game, book: Rulebook, start: State) -> Iterator[tuple[str, State]]:
    """The usual board, and each other of the same size that one option's setting gives."""
    if not isinstance(game.core.board, FixedBoard) or not pictures.board_of(start).plan.cells:
        return
    usual, others, varies = pictures.board_of(start).plan, [], ""
    drawn = [node for node in book.declarations if isinstance(node, s.Board | s.Look | s.Region)]
    named = {name.key for name in s.walk(*drawn) if isinstance(name, s.Name)}
    for option in game.core.options:
        if option.name not in named or len(option.allowed) > _MOST_TRIED:
            continue
        for value in option.allowed:
            with suppress(RuleboardError):
                state = Game(lower(book, {**game.options, option.name: value}), book).start()
                other = pictures.board_of(state).plan
                if other != usual and other.bounds == usual.bounds:
                    others.append((f" for {wording.label(f'{option.name} {value}')}", state))
                    varies = varies or f" for {wording.label(f'{option.name} {option.value}')}"
    for suffix, state in [(varies, start), *others]:
        yield f"The board{suffix}", state


def _tiling(board: BoardPicture) -> _Tiling:
    """The fewest sheets on which a square is large enough, and then as large as they allow."""
    found = []
    for across, down, turned in product(range(1, 5), range(1, 5), (False, True)):
        width, height = _ROOM[::-1] if turned else _ROOM
        scale = min(across * width / board.width, down * height / board.height, _LARGEST / UNIT)
        if across * down <= _MOST_SHEETS:
            found.append(_Tiling(across, down, turned, scale))
    enough = [tiling for tiling in found if tiling.scale * UNIT >= _SMALLEST]
    if not enough:
        return max(found, key=lambda tiling: tiling.scale)
    return min(enough, key=lambda t: (t.across * t.down, -t.scale, t.turned))


def _sheets(name: str, board: BoardPicture, tiling: _Tiling) -> Iterator[d.Section]:
    width, height = board.width / tiling.across, board.height / tiling.down
    count, drawing = tiling.across * tiling.down, board.draw()
    for number, (row, column) in enumerate(product(range(tiling.down), range(tiling.across)), 1):
        part = placed(-column * width, -row * height, drawing)
        view = (0.0, 0.0, width, height)
        if tiling.turned:
            part = tag("g", part, transform=f"translate({height:.1f} 0) rotate(90)")
            view = (0, 0, height, width)
        picture = d.Picture(part, view, view[2] * tiling.scale, name)
        heading, note = name, "Print at full size, not shrunk to fit."
        if count > 1:
            heading += f", part {number} of {count}"
            note += " Cut round each part, and tape them edge to edge."
        if tiling.across > 1 and tiling.down > 1:
            note += f" This is number {column + 1} in row {row + 1}."
        yield d.Section(heading, (d.Paragraph(note), d.Cutouts((picture,))), to_cut=True)


def _pieces(game: Game, book: Rulebook, stock: Inventory, cell: float) -> Iterator[d.Block]:
    core = game.core
    made = list(islice(sorted(stock.to_make.elements()), _MOST_PIECES))
    cards = [index for index in made if tokens(core)[index].shape == "card"]
    counters = [
        pictures.counter(game, index, cell * 0.96)
        for index in made
        if tokens(core)[index].shape != "card"
    ]
    if counters:
        spare = " Some come into play later, and some are spares. Print more if you run short."
        words = "Glue the sheet to card before cutting." + spare * (stock.to_make != stock.at_start)
        yield d.Paragraph(words + _marks(game, stock))
        yield d.Cutouts(tuple(counters))
    for (index, length), count in sorted(stock.bars.items()):
        picture = pictures.bar(game, index, length, cell)
        yield d.Heading(f"{picture.alt} × {count}")
        yield d.Cutouts((picture,) * count)
    if shapes := tuple(pictures.shapes(book, cell)):
        yield d.Cutouts(shapes)
    if cards:
        yield d.Heading("Cards")
        yield d.Cutouts(tuple(_card(game, index) for index in cards))
    for faces in dice(book):
        if len(faces) <= _MOST_FACES:
            yield d.Heading(f"In place of a die numbered {faces.start} to {faces.stop - 1}")
            yield d.Paragraph("Draw one of these from a cup, and put it back.")
            yield d.Cutouts(tuple(_chit(number) for number in faces))


def _marks(game: Game, stock: Inventory) -> str:
    """A piece that can be in a second state, which no cut-out shows, needs a second side."""
    pieces = game.core.pieces
    for at, field in enumerate(pieces.fields[2:], 2):
        values = {pieces.values[index][at] for index in stock.to_make}
        if isinstance(field.type, Enum) and len(field.type.labels) == 2 and len(values) == 1:
            return " Mark the back of each, so that it can be turned over."
    return ""


def _card(game: Game, index: int) -> d.Picture:
    name = pictures.name_of(game, index)
    face = pictures.counter(game, index, 0).drawing
    width, height = (10 * side for side in _CARD)
    lines = textwrap.wrap(name.partition(": ")[2] or name, 24, max_lines=2)
    drawing = tag(
        "g",
        placed(width / 2, 270, face, scale=5.4),
        *(label(line, width / 2, 552 + 36 * at, 30, BLACK) for at, line in enumerate(lines)),
    )
    return d.Picture(drawing, (0, 0, width, height), _CARD[0], name)


def _chit(number: int) -> d.Picture:
    # The line tells a 6 from a 9.
    drawing = tag("g", label(str(number), 50, 46, 56, BLACK), tag("path", d="M32 76h36v3H32Z"))
    return d.Picture(drawing, (0, 0, 100, 100), 18, str(number))


def _score_sheets(game: Game, book: Rulebook) -> Iterator[d.Tabular]:
    variables = {variable.name: variable for variable in game.core.variables}
    seated = [wording.title(name) for name in game.players]
    seats = (
        seat for node in book.declarations if isinstance(node, s.Players) for seat in node.seats
    )
    everyone = [wording.title(seat.name.key) for seat in seats]
    for node in book.declarations:
        if isinstance(node, s.Var) and (keys := _keys(variables.get(node.name.key))) is not None:
            # One sheet has to do for any number of players.
            keys = [everyone if key == seated else key for key in keys]
            name, words = wording.term(node)
            *rows, columns = keys or [[""]]
            if prod(map(len, keys)) <= _MOST_BOXES and len(columns) <= 10:
                blanks = ("",) * len(columns)
                lines = tuple((", ".join(row), *blanks) for row in product(*rows))
                heading = words if node.description[:1].isupper() and words else name
                yield d.Tabular(heading.rstrip("."), ("", *columns) if keys else (), lines)


def _keys(variable: Variable | None) -> Sequence[Sequence[str]] | None:
    if variable is None or isinstance(variable.type, SetOf | Point):
        return None
    found: list[list[str]] = []
    for key in variable.keys:
        if isinstance(key, Enum):
            found.append([wording.title(name) for name in key.labels])
        elif isinstance(key, Int) and key.high - key.low < _MOST_BOXES:
            found.append([str(number) for number in range(key.low, key.high + 1)])
        else:
            return None
    return found
