"""Boards and pieces as the booklet's pictures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import hypot
from typing import Literal

from attrs import evolve, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import Bool
from ruleboard.dsl.english import piece_noun
from ruleboard.dsl.prose import capital
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, State
from ruleboard.interpreter.booklet.document import Picture
from ruleboard.interpreter.booklet.wording import label as words_for
from ruleboard.interpreter.drawing.colours import BLACK, WHITE
from ruleboard.interpreter.drawing.markup import Markup, label, placed, tag
from ruleboard.interpreter.drawing.scene import scene
from ruleboard.interpreter.drawing.svg_board import UNIT, BoardPicture
from ruleboard.interpreter.drawing.svg_pieces import piece
from ruleboard.interpreter.drawing.tokens import hatches_of, tokens
from ruleboard.interpreter.engine.parts import piece_of

Verdict = Literal["played", "legal", "illegal"]
_TALLEST = 1.3
_INKS: dict[Verdict, str] = {"played": "#1449b8", "legal": "#0b7a2f", "illegal": "#c8102e"}


@frozen
class Mark:
    """A move drawn on the board: an arrow through its points, or a ring round its only one."""

    points: tuple[str, ...]
    verdict: Verdict
    number: int | None = None


def board_of(state: State, marks: Sequence[Mark] = (), *, empty: bool = False) -> BoardPicture:
    # An open board is drawn only as far as its lit points, so the marked ones are lit at first.
    named = [name for mark in marks for name in mark.points]
    shown = scene(state, named, secrets=True, board_only=True)
    if empty:
        shown = evolve(shown, stacks={}, figures={})
    return BoardPicture(evolve(shown, lit=frozenset(), last=frozenset()))


def position(state: State, width: float, cell: float, marks: Sequence[Mark] = ()) -> Picture:
    """At most `width` millimetres across, with at most `cell` to a square."""
    board = board_of(state, marks)
    spots = {site.name: board.place(site.x, site.y) for site in board.plan.sites}
    drawing = tag("g", board.draw(), *(part for mark in marks for part in _drawn(mark, spots)))
    view = (0.0, 0.0, board.width, board.height)
    names = [*state.board, *(name for mark in marks for name in mark.points)]
    used = [spots[name] for name in names if name in spots]
    if board.plan.endless and used:
        # An open board has no edge to show, so the room goes to the pieces.
        xs, ys = zip(*used, strict=True)
        view = (min(xs) - 70, min(ys) - 70, max(xs) - min(xs) + 140, max(ys) - min(ys) + 140)
    scale = min(cell / UNIT, width / view[2], _TALLEST * width / view[3])
    pieces = "; ".join(
        f"{name}: {', '.join(words_for(str(each)) for each in stack)}"
        for name, stack in state.board.items()
    )
    return Picture(drawing, view, view[2] * scale, pieces or "The empty board")


def _drawn(mark: Mark, spots: dict[str, tuple[float, float]]) -> Iterator[Markup]:
    """Colour is never the only sign: a refused move is dashed, and crossed out."""
    path = list(dict.fromkeys(spots[name] for name in mark.points if name in spots))
    if not path:
        return
    ink, (x, y) = _INKS[mark.verdict], path[-1]
    line = f"M{x - 44} {y}a44 44 0 1 0 88 0a44 44 0 1 0-88 0"
    end = f"M{x - 20} {y - 20}l40 40m0-40l-40 40" * (mark.verdict == "illegal")
    if len(path) > 1:
        length = hypot(x - path[-2][0], y - path[-2][1])
        dx, dy = (x - path[-2][0]) / length, (y - path[-2][1]) / length
        line = "M" + "L".join(f"{px:.1f} {py:.1f}" for px, py in path)
        barbs = [(x - 32 * dx + side * dy, y - 32 * dy - side * dx) for side in (20, -20)]
        end = end or "M{:.1f} {:.1f}L{:.1f} {:.1f}L{:.1f} {:.1f}".format(*barbs[0], x, y, *barbs[1])
    dashes = "14 20" if mark.verdict == "illegal" else None
    for colour, width in ((WHITE, 17), (ink, 10)):
        paint = {"stroke": colour, "stroke_width": width, "stroke_linecap": "round", "fill": "none"}
        yield tag("path", d=line, stroke_dasharray=dashes, **paint)
        if end:
            yield tag("path", d=end, **paint)
    if mark.number is not None:
        disc = tag("circle", r=24, fill=ink, stroke=WHITE, stroke_width=3)
        yield placed(x + 32, y - 32, disc, label(str(mark.number), 0, 0, 36, WHITE))


def counter(game: Game, index: int, width: float) -> Picture:
    drawing = piece(tokens(game.core)[index], hatches_of(game.core))
    return Picture(drawing, (-54, -54, 108, 108), width, name_of(game, index))


def bar(game: Game, index: int, length: int, cell: float) -> Picture:
    """A piece that lies in the groove along so many squares."""
    drawing = tag("rect", width=UNIT * length - 16, height=16, fill=tokens(game.core)[index].colour)
    return Picture(drawing, (-8, -12, UNIT * length, 40), length * cell, name_of(game, index))


def name_of(game: Game, index: int, among: Sequence[int] = ()) -> str:
    """`Red chief`, or `Card: value 5, dot red`.

    An attribute is left out if all of its kind `among` the set have it alike.
    """
    pieces, found = game.core.pieces, piece_of(game.core, index)
    kind = pieces.values[index][KIND] or 0
    peers = [pieces.values[one] for one in among if (pieces.values[one][KIND] or 0) == kind]
    fields = (at for at in pieces.kinds[kind].fields if at > OWNER)
    details = []
    for field in (pieces.fields[at] for at in fields if len({one[at] for one in peers}) != 1):
        name, value = words_for(field.name), found.attributes[field.name]
        if isinstance(field.type, Bool):
            details += [name] * bool(value)
        elif value is not None:
            said = words_for(str(value))
            details.append(said if said.startswith(name) else f"{name} {said}")
    assert game.rulebook is not None
    name = capital(words_for(f"{found.owner or ''} {piece_noun(game.rulebook, found.kind)}"))
    return f"{name}: {', '.join(details)}" if details else name


def shapes(book: Rulebook, cell: float) -> Iterator[Picture]:
    """Each shape that a file draws, in one piece."""
    squares: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for node in book.declarations:
        for y, row in enumerate(node.diagram.rows if isinstance(node, s.Shapes) else ()):
            for x, symbol in enumerate(row.symbols):
                if symbol.value.isidentifier() and symbol.value != "_":
                    squares[symbol.value].append((UNIT * x, UNIT * y))
    paint = {"width": UNIT, "height": UNIT, "fill": "#7fa6d6", "stroke": BLACK, "stroke_width": 3}
    for name, spots in sorted(squares.items()):
        xs, ys = zip(*spots, strict=True)
        view = (min(xs) - 8, min(ys) - 8, max(xs) - min(xs) + 116, max(ys) - min(ys) + 116)
        drawing = tag("g", *(tag("rect", x=x, y=y, **paint) for x, y in spots))
        yield Picture(drawing, view, view[2] * cell / UNIT, capital(words_for(name)))
