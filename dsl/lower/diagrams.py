"""Drawn positions: which point each symbol stands on, and which pieces it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import BOOL, POINT, Value, members
from ruleboard.dsl.errors import Span, fault, suggest
from ruleboard.dsl.lower import build, convert
from ruleboard.dsl.lower.context import Context, Scope, Spoilt
from ruleboard.dsl.lower.terms import known, typed
from ruleboard.dsl.spelling import normal

BLANKS = {".", "-", "_", "·"}


def declare_symbols(game: Context) -> None:
    for declaration in game.of(s.Symbols):
        for symbol, node in declaration.entries:
            with game.recovering():
                if symbol.value in BLANKS or not re.fullmatch(r"[^\s|/#]{1,3}", symbol.value):
                    hint = "use one to three characters, other than . - _ | / # and spaces"
                    raise fault(f"'{symbol.value}' cannot be a symbol", symbol.span, hint)
                piece = known(typed(Scope(game), node, game.pieces.type), node)
                if piece is not None:
                    game.piece_symbols[symbol.value] = piece


def _symbols(row: s.Row, widths: Sequence[int]) -> Sequence[s.Text]:
    """A row's symbols. One written without spaces has a symbol for each character."""
    if len(row.symbols) != 1 or 1 in widths or len(row.symbols[0].value) not in widths:
        return row.symbols
    span, text = row.symbols[0].span, row.symbols[0].value
    return [
        s.Text(Span(span.source, span.line, span.column + at, span.line, span.column + at + 1), c)
        for at, c in enumerate(text)
    ]


def cells(game: Context, diagram: s.Diagram, repeat: bool = False) -> Iterator[tuple[int, s.Text]]:
    """Each symbol with its point. With `repeat`, a single row stands for every row."""
    board = game.board
    if not isinstance(board, FixedBoard):
        yield from _block(game, diagram, 0, 0, 1, 1)
        return
    lines: dict[int, dict[int, int]] = {}
    for point in members(board.layers["cells"]):
        column, row_number = board.coordinates[point]
        lines.setdefault(row_number, {})[column] = point
    columns = sorted({column for line in lines.values() for column in line})
    rows = diagram.rows * len(lines) if repeat and len(diagram.rows) == 1 else diagram.rows
    if len(rows) != len(lines):
        message = f"this diagram has {len(rows)} rows, but the board has {len(lines)}"
        raise fault(message, rows[-1].span, "draw every row, the top one first", "diagram")
    for row, (_, line) in zip(rows, sorted(lines.items(), reverse=True), strict=True):
        symbols = _symbols(row, (len(line), len(columns)))
        if len(symbols) not in (len(line), len(columns)):
            message = (
                f"this row has {len(symbols)} symbols, but the board has {len(line)} points here"
            )
            raise fault(message, row.span, "write '.' for each empty point", "diagram")
        for column, symbol in zip(
            columns if len(symbols) > len(line) else sorted(line), symbols, strict=True
        ):
            if column in line:
                yield line[column], symbol
            elif symbol.value not in BLANKS:
                raise _off_board(symbol)


def _off_board(symbol: s.Text) -> Exception:
    return fault("the board has no point here", symbol.span, "write '.' or move it", "diagram")


def _block(
    game: Context, diagram: s.Diagram, left: int, bottom: int, across: int, up: int
) -> Iterator[tuple[int, s.Text]]:
    for height, row in enumerate(reversed(diagram.rows)):
        for along, symbol in enumerate(row.symbols):
            point = game.board.at(left + along * across, bottom + height * up)
            if point is not None:
                yield point, symbol
            elif symbol.value not in BLANKS:
                raise _off_board(symbol)


def _mirrored(scope: Scope, diagram: s.Diagram) -> Iterator[tuple[int, s.Text, Value]]:
    """The block in each player's corner: bottom left, then on round anticlockwise; or opposite
    corners for two."""
    game, names = scope.game, diagram.mirrored
    board = convert.fixed_board(game, diagram.span, "'mirrored'")
    if len(names) not in (2, 4):
        raise fault("'mirrored' is for two or four players", names[-1].span, "name each of them")
    xs, ys = zip(*(board.coordinates[p] for p in members(board.layers["cells"])), strict=True)
    corners = [(min(xs), min(ys), 1, 1), (max(xs), min(ys), -1, 1)]
    corners += [(max(xs), max(ys), -1, -1), (min(xs), max(ys), 1, -1)]
    for name, corner in zip(names, corners[:: 4 // len(names)], strict=True):
        owner = known(typed(scope, name, game.players), name)
        if owner is not None:
            yield from ((point, symbol, owner) for point, symbol in _block(game, diagram, *corner))


def lower(scope: Scope, diagram: s.Diagram) -> e.Block:
    game = scope.game
    drawn = _mirrored(scope, diagram) if diagram.mirrored else (
        (point, symbol, None) for point, symbol in cells(game, diagram)
    )  # fmt: skip
    groups: dict[tuple[int, int], list[x.Expr]] = {}
    for point, symbol, owner in drawn:
        stack = [] if symbol.value in BLANKS else symbol.value.split("/")
        if len(stack) > game.height:
            message = f"this stack is {len(stack)} high, but a point holds {game.height}"
            raise fault(message, symbol.span, f"declare 'stacks to {len(stack)}'", "diagram")
        for level, text in enumerate(stack):
            with game.recovering():
                piece: int | None = game.once(
                    ("symbol", text), partial(_piece, game, text, symbol.span)
                )
                if owner is not None:
                    piece = game.pieces.changed(piece, OWNER, owner)
                groups.setdefault((level, piece or 0), []).append(x.Const(POINT, point))
    return tuple(
        e.Put(x.Const(game.pieces.type, piece), build.gather(game, POINT, points))
        for (_, piece), points in sorted(groups.items())
    )


def _words(game: Context) -> dict[str, list[tuple[int, Value]]]:
    """What each word in a symbol can say of a piece, as (field, value)."""
    words: dict[str, list[tuple[int, Value]]] = {}
    for at, field in enumerate(game.pieces.fields):
        for value in dict.fromkeys(values[at] for values in game.pieces.values):
            if value is not None and (value or field.type != BOOL):
                word = field.name if field.type == BOOL else label(game.board, field.type, value)
                words.setdefault(word, []).append((at, value))
    return words


def _piece(game: Context, text: str, span: Span) -> int:
    """A declared symbol; or words joined by colons, as in `white:king`; or the first letter of
    just one player or kind."""
    pieces = game.pieces
    if text in game.piece_symbols:
        return game.piece_symbols[text]
    if normal(text) in pieces.type.labels and ":" in text:
        return pieces.type.labels.index(normal(text))
    words = game.once("words", lambda: _words(game))
    said: dict[int, Value] = {}
    for word in text.split(":"):
        meanings = words.get(normal(word), [])
        for field in (OWNER, KIND):
            if not meanings and len(word) == 1:
                starting = [m for w, ms in words.items() if w[0] == word for m in ms]
                meanings = [m for m in starting if m[0] == field]
                if len(meanings) > 1:
                    hint = f"write it in full, or declare 'symbols {word}: ...'"
                    raise fault(f"'{word}' could mean several pieces", span, hint, "diagram")
        free = [meaning for meaning in meanings if meaning[0] not in said]
        if not free:
            if "symbols" in game.book.spoilt:
                raise Spoilt
            hint = suggest(word, [*game.piece_symbols, *words]) if len(word) > 1 else ""
            hint = (
                hint or f"use a player's or kind's first letter, or declare 'symbols {word}: ...'"
            )
            raise fault(f"no piece is drawn as '{word}'", span, hint, "diagram")
        said[free[0][0]] = free[0][1]
    kinds = [
        at
        for at, kind in enumerate(pieces.kinds)
        if said.get(KIND, at) == at and all(field in kind.fields for field in said)
    ]
    piece: int | None = pieces.new(kinds[0]) if kinds else None
    for field, value in said.items():
        piece = pieces.changed(piece, field, value)
    if piece is None:
        raise fault(
            f"there is no such piece as '{text}'", span, "check its 'piece' line", "diagram"
        )
    return piece
