"""A position as terminal text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from rich.cells import cell_len

from ruleboard.dsl.core.game import Game
from ruleboard.interpreter import State
from ruleboard.interpreter.drawing import text_tiles
from ruleboard.interpreter.drawing.canvas import PLAIN, Canvas, Pen
from ruleboard.interpreter.drawing.figures import NOTHING
from ruleboard.interpreter.drawing.scene import Scene, scene
from ruleboard.interpreter.drawing.tables import Entry, SideTable
from ruleboard.interpreter.drawing.text_board import BoardText, chip
from ruleboard.interpreter.drawing.tokens import Face, hatches_of, is_stray, one_line, tokens
from ruleboard.interpreter.engine import Observation

Phrase = list[tuple[str, Pen]]
_BOLD = Pen(bold=True)
_GAP = 4
_SHORT_KEY = 8


def to_text(
    position: State | Observation,
    *,
    highlight: Iterable[str] = (),
    colour: bool = False,
    unicode: bool = True,
    width: int = 80,
    secrets: bool = False,
    board_only: bool = False,
) -> str:
    """Draws what everyone may see of a state, or what one player sees in a view.

    `highlight` names points to light up. Tables go beside the board where `width` leaves room.
    `secrets` shows a state's hidden piles too, and `board_only` leaves out the key and tables.
    """
    shown = scene(position, highlight, secrets=secrets, board_only=board_only, glyphs=unicode)
    board = BoardText(shown, blocks=colour and unicode) if shown.plan.cells else None
    parts = [board.draw()] if board and board.fits else []
    if parts and shown.plan.named:
        parts.append(BoardText(shown, blocks=False, names=True).draw())
    notes = [_stacks(shown, every=not parts)]
    if not board_only or board is None:
        notes = [_key(shown, width), *notes, *(_table(table, width) for table in shown.tables)]
        notes.append(_tracks(shown, width))
    return _arrange(parts, [note for note in notes if note.rows], width).render(
        colour=colour, unicode=unicode
    )


def piece_key(game: Game, *, colour: bool, unicode: bool, width: int) -> str:
    """Every piece of a game as it is drawn, with its name."""
    every = tokens(game, glyphs=unicode)
    looks = [token for piece, token in enumerate(every) if not is_stray(game, piece)]
    tiles = [token for token in looks if token.shape == "tile"]
    page = _sheet(_flow((_named(t) for t in looks if t.shape != "tile"), width, "   "))
    top, hatches = _size(page)[1], hatches_of(game)
    pitch = max([8, *(cell_len(token.description) for token in tiles)]) + 2
    for number, token in enumerate(tiles):
        down, across = divmod(number, max(1, width // pitch))
        column, row = across * pitch + 3, top + 7 * down + 3
        page.write(column - 3, row - 3, token.description)
        if colour and unicode:
            text_tiles.rounded(page, column, row, token)
        else:
            text_tiles.hatched(page, column, row, token, hatches)
    return page.render(colour=colour, unicode=unicode)


def _named(token: Face) -> Phrase:
    return [(token.symbol, chip(token)), (f" {token.description}", PLAIN)]


def _size(canvas: Canvas) -> tuple[int, int]:
    left, top, right, bottom = canvas.bounds
    return right - left, bottom - top


def _arrange(boards: list[Canvas], notes: list[Canvas], width: int) -> Canvas:
    """Puts each part to the right of the board while it fits there, and the rest below."""
    page = _shelve(boards, width)
    used, height = _size(page)
    row, below = 0, []
    for note in notes:
        note_width, note_height = _size(note)
        if used + _GAP + note_width <= width and row + note_height <= height:
            page.paste(note, used + _GAP, row)
            row += note_height + 1
        else:
            below.append(note)
    return _shelve([page, *below], width, first_alone=True)


def _shelve(
    parts: list[Canvas], width: int, *, first_alone: bool = False, gap: int = _GAP
) -> Canvas:
    """Sets the parts side by side, starting a new row whenever one would not fit."""
    page, column, row = Canvas(), 0, 0
    for number, part in enumerate(part for part in parts if part.rows):
        part_width = _size(part)[0]
        if number and (column + part_width > width or (first_alone and number == 1)):
            column, row = 0, _size(page)[1] + 1
        page.paste(part, column, row)
        column += part_width + gap
    return page


def _write(canvas: Canvas, column: int, row: int, phrase: Phrase) -> None:
    for text, pen in phrase:
        column = canvas.write(column, row, text, pen)


def _length(phrase: Phrase) -> int:
    return sum(cell_len(text) for text, _ in phrase)


def _flow(phrases: Iterable[Phrase], width: int, gap: str) -> list[Phrase]:
    """Phrases run together into lines no longer than `width`."""
    lines: list[Phrase] = []
    for phrase in phrases:
        if lines and _length(lines[-1]) + len(gap) + _length(phrase) <= width:
            lines[-1] += [(gap, PLAIN), *phrase]
        else:
            lines.append(list(phrase))
    return lines


def _sheet(lines: Iterable[Phrase]) -> Canvas:
    canvas = Canvas()
    for row, line in enumerate(lines):
        _write(canvas, 0, row, line)
    return canvas


def _key(shown: Scene, width: int) -> Canvas:
    """What each symbol on the board stands for, and where, if it stands for several pieces."""
    present: dict[Face, list[str]] = defaultdict(list)
    for cell in shown.plan.cells:
        for token in shown.stacks.get(cell.point, ()):
            # A block that is marked with the whole name of its shape explains itself.
            plain = token.shape == "block" and token.description.startswith(
                f"{token.symbol.lower()} "
            )
            if token.shape != "tile" and not plain:
                present[token].append(one_line(cell.name))
    meanings = Counter(token.symbol for token in present)
    phrases = []
    for token in sorted(present, key=lambda token: (token.symbol.casefold(), token.description)):
        places = " ".join(dict.fromkeys(present[token]))
        phrases.append([*_named(token), (f": {places}" * (meanings[token.symbol] > 1), PLAIN)])
    if len(phrases) > _SHORT_KEY:
        phrases = _factored(list(present)) or phrases
    return _sheet(_flow(phrases, 0 if len(phrases) <= _SHORT_KEY else width // 2, "   "))


def _factored(looks: list[Face]) -> list[Phrase]:
    """A key to the parts of symbols like `rK`, where each part always means the same."""
    heads: dict[str, tuple[str, Pen]] = {}
    tails: dict[str, str] = {}
    for token in looks:
        words = token.description.split(" ")
        if token.label == "?":  # Its description names the owner second, and its symbol first.
            words[:2] = words[1::-1]
        head, tail = words[0], " ".join(words[1:])
        symbol = token.symbol
        if tail and len(symbol) > 1:
            if heads.setdefault(symbol[0], (head, chip(token)))[0] != head:
                return []
            symbol = symbol[1:]
        else:
            tail = token.description
        if tails.setdefault(symbol, tail) != tail:
            return []
    return [
        *([(mark, pen), (f" {word}", PLAIN)] for mark, (word, pen) in sorted(heads.items())),
        *([(mark, _BOLD), (f" {words}", PLAIN)] for mark, words in sorted(tails.items())),
    ]


def _stacks(shown: Scene, *, every: bool) -> Canvas:
    """What lies in each stack, bottom first; or on every point of a board too wide to draw."""
    lines = []
    for site in shown.plan.sites:
        stack = shown.stacks.get(site.point, ())
        if len(stack) > 1 or (stack and every):
            line: Phrase = [(f"{one_line(site.name)}:", _BOLD)]
            for token in stack:
                line += [(" ", PLAIN), (token.symbol, chip(token))]
            lines.append([*line, (" (top)" * (len(stack) > 1), PLAIN)])
    return _sheet(lines)


def _tracks(shown: Scene, width: int) -> Canvas:
    lines = []
    for name, (start, *corners) in shown.plan.tracks:
        steps = ([(f"→ {corner}", PLAIN)] for corner in corners)
        lines += _flow([[(f"{name}:", _BOLD), (f" {start}", PLAIN)], *steps], width, " ")
    return _sheet(lines)


def _shapes(faces: list[Face], width: int) -> list[Phrase]:
    """Whole shapes side by side, two characters to a cell, in as many bands as it takes."""
    pictures = []
    for face in faces:
        pictures.append(picture := Canvas())
        heights = sorted({y for _, y in face.cells}, reverse=True)
        for x, y in face.cells:
            picture.write(round(2 * x), heights.index(y), f"{face.symbol} ", chip(face))
    page = _shelve(pictures, width, gap=2)
    _, top, right, bottom = page.bounds
    return [[page.at(column, row) for column in range(right)] for row in range(top, bottom)]


def _entry(entry: Entry, width: int) -> list[Phrase]:
    if isinstance(entry, str):
        return [[(entry, PLAIN)]]
    if not entry.size or entry.groups is None:
        return [[(f"{entry.size} hidden" if entry.size else NOTHING, PLAIN)]]
    if entry.groups[0][0].cells:
        return _shapes([face for face, _ in entry.groups], width)
    phrases = [
        [(f"{count} × " * (count > 1 or token.shape != "card"), PLAIN), (token.symbol, chip(token))]
        for token, count in entry.spread()
    ]
    cards = all(token.shape == "card" for token, _ in entry.groups)
    return _flow(phrases, width, " " if cards else ", ")


def _table(table: SideTable, width: int) -> Canvas:
    rows = [[_entry(entry, width * 2 // 3) for entry in row] for row in table.rows]
    for row in rows:
        row[0] = [[(text, _BOLD) for text, _ in line] for line in row[0]]
    if table.head:
        rows.insert(0, [[[(title, _BOLD)]] for title in table.head])
    widths = [
        max(_length(line) for entry in column for line in entry) + 2
        for column in zip(*rows, strict=True)
    ]
    canvas, top = Canvas(), 0
    for row in rows:
        left = 0
        for entry, column_width in zip(row, widths, strict=True):
            for offset, line in enumerate(entry):
                _write(canvas, left, top + offset, line)
            left += column_width
        top += max(map(len, row))
    return canvas
