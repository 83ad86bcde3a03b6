"""The booklet's account of the board, the pieces, the tables and the setup."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.labels import label as label_of
from ruleboard.dsl.core.types import POINT, SetOf, Type, Value, members
from ruleboard.dsl.english import read_back
from ruleboard.dsl.english.calls import slots_of
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.prose import listing, plural
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, State
from ruleboard.interpreter.booklet import document as d
from ruleboard.interpreter.booklet import pictures, wording
from ruleboard.interpreter.booklet.inventory import Inventory, dice
from ruleboard.interpreter.drawing.plan import plan

_MOST_SHOWN = 64
_MOST_COLUMNS, _MOST_ENTRIES = 14, 400
_MOST_NAMED = 20


def equipment(game: Game, book: Rulebook, stock: Inventory) -> Iterator[d.Block]:
    yield from _board(game, book)
    for node in book.declarations:
        if isinstance(node, s.Kinds) and node.description:
            names = [name.key for name in node.names]
            lead = wording.title(plural(names[0])) if len(names) == 1 else "Pieces"
            yield wording.told(book, node, lead)
        elif isinstance(node, s.Stacks | s.Track | s.Shapes):
            yield wording.told(book, node, type(node).__name__)
    made = sorted(stock.to_make)
    shown = [_specimen(game, index, stock, made) for index in made[:_MOST_SHOWN]]
    bars = (pictures.bar(game, index, length, 10) for index, length in stock.bars)
    shown += [d.Figure(shape, (shape.alt,)) for shape in pictures.shapes(book, 4)]
    if shown := [*shown, *(d.Figure(bar, (bar.alt,)) for bar in bars)]:
        yield d.Plate(tuple(shown))
    for faces in dice(book):
        yield d.Paragraph(f"A die numbered {faces.start} to {faces.stop - 1}.", "Die")
    for node in book.declarations:
        if isinstance(node, s.Pile):
            yield _pile(node)
        elif isinstance(node, s.Var) and wording.term(node)[1]:
            lead, words = wording.term(node)
            yield d.Paragraph(words or "", lead)
        elif isinstance(node, s.Var) and _on_points(node):
            yield d.Paragraph("Show this with beans or small counters.", wording.term(node)[0])


def _on_points(node: s.Declaration) -> bool:
    return isinstance(node, s.Var) and [getattr(key, "key", "") for key in node.keys] == ["point"]


def _board(game: Game, book: Rulebook) -> Iterator[d.Block]:
    board, drawn = game.core.board, plan(game.core, (), ())
    for node in book.declarations:
        if not isinstance(node, s.Board):
            continue
        size = ""
        if isinstance(board, FixedBoard):
            across, down = (len({getattr(c, axis) for c in drawn.cells}) for axis in "xy")
            noun = "points" if drawn.style == "lines" else "spaces"
            size = f"It has {len(drawn.cells)} {noun}."
            if drawn.lattice.square and across * down == len(drawn.cells):
                size = f"It has {len(drawn.cells)} {noun}: {across} columns by {down} rows."
            for part in node.parts:
                if isinstance(part, s.Wraps):
                    size += f" {read_back(book, s.evolve(node, parts=(part,)))}"
        else:
            size = "There is no board: play on a table, on an imagined grid that has no edges."
        yield d.Paragraph(wording.sentence(node.description) or size, "Board")
    rules = (node for node in book.declarations if isinstance(node, s.Rule | s.Action | s.Def))
    used = {name.key for name in s.walk(*rules) if isinstance(name, s.Name)}
    regions = [
        d.Paragraph(f"{listing(map(board.name, members(points)))}.", wording.title(name))
        for name, points in game.core.regions.items()
        if (name in used or not book.rules)
        and isinstance(board, FixedBoard)
        and 0 < points.bit_count() <= _MOST_NAMED
    ]
    if regions:
        yield d.Paragraph("Some parts of the board have names:", points=tuple(regions))


def _specimen(game: Game, index: int, stock: Inventory, made: list[int]) -> d.Figure:
    count = stock.at_start[index]
    caption = (pictures.name_of(game, index, made), *[f"× {count}"] * bool(count))
    return d.Figure(pictures.counter(game, index, 13), caption)


def _pile(node: s.Pile) -> d.Paragraph:
    lead, words = wording.term(node)
    keys = listing(wording.label(key.key) for key in node.keys if isinstance(key, s.Name))
    seen = {
        "owner": "Only its owner sees what it holds.",
        "nobody": "It lies face down.",
    }.get(node.seen_by.key if node.seen_by else "", "" if words else "It lies face up.")
    where = f"Each {keys} has such a pile, off the board." if keys else "A pile off the board."
    return d.Paragraph(" ".join(filter(None, [words, where, seen])), lead)


def setup(game: Game, book: Rulebook, start: State | None) -> Iterator[d.Block]:
    nodes = [node for node in book.declarations if isinstance(node, s.Setup)]
    for node in nodes:
        # The picture shows all that goes on the board, but nothing of the piles or the numbers.
        off_the_board = any(isinstance(n, s.Pile | s.Var) for n in book.declarations)
        drawn = all(isinstance(step, s.Diagram) for step in node.body) or not off_the_board
        if node.description or not drawn:
            yield wording.told(book, node)
        else:
            yield d.Paragraph("Lay the pieces out as shown.")
    if start is None or not any(isinstance(node, s.Board) for node in book.declarations):
        return
    if any(map(_on_points, book.declarations)):
        yield d.Paragraph("The game starts as shown.")
    elif not start.board and not nodes:
        yield d.Paragraph("The game starts with no piece in play.")
    if start.board or isinstance(game.core.board, FixedBoard):
        board = pictures.board_of(start)
        width = 170 if board.width > 1.8 * board.height else 80
        yield d.Plate((d.Figure(pictures.position(start, width, 11)),))


def tables(game: Game, book: Rulebook, needed: Sequence[s.Named]) -> Iterator[d.Block]:
    looks = (node for node in book.declarations if isinstance(node, s.Look))
    drawn = {name.key for name in s.walk(*looks) if isinstance(name, s.Name)}
    for node in book.declarations:
        if not isinstance(node, s.DataTable) or not (node.description or node in needed):
            continue
        lead, words = wording.term(node)
        chart = _chart(game, book, node)
        # A table that gives the board or the pieces their look is read from the pictures.
        if node.name.key in drawn and (chart is None or len(chart.rows) > _MOST_COLUMNS):
            if chart is None:
                yield d.Paragraph(words or "The board shows this.", lead)
            continue
        yield d.Paragraph(words or "", "" if node.description[:1].isupper() else lead)
        if chart is not None:
            yield chart


def _chart(game: Game, book: Rulebook, node: s.DataTable) -> d.Tabular | None:
    found = resolve(book).tables.get(node.name.key)
    if found is None or len(found.entries) > _MOST_ENTRIES or not found.entries:
        return None

    def name(type_: Type, value: Value) -> str:
        return wording.label(label_of(game.core.board, type_, value))

    def entry(value: Value) -> str | d.Picture:
        type_ = found.type
        if value is None:
            return "none"
        if type_ == game.core.pieces.type:
            return pictures.counter(game, value, 11)
        if isinstance(type_, SetOf):
            return listing(name(type_.member, each) for each in members(value)) or "none"
        return name(type_, value)

    cells = {tuple(map(name, found.keys, at)): entry(value) for at, value in found.entries.items()}
    if len(found.keys) == 1:
        corner = wording.title(slots_of(node)[0])
        if not corner and len(cells) <= _MOST_COLUMNS and next(iter(cells)) == ("1",):
            return d.Tabular("", (), (("In order", *cells.values()),))
        if len(cells) > _MOST_COLUMNS or found.keys[0] == POINT:
            return d.Tabular("", (), tuple((key, value) for (key,), value in cells.items()))
        return d.Tabular("", (corner, *(key for (key,) in cells)), (("", *cells.values()),))
    columns = list(dict.fromkeys(keys[-1] for keys in cells))
    if len(columns) > _MOST_COLUMNS:
        return None
    rows = tuple(
        (", ".join(row), *(cells.get((*row, column), "none") for column in columns))
        for row in dict.fromkeys(keys[:-1] for keys in cells)
    )
    return d.Tabular("", ("", *columns), rows)
