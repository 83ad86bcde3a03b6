"""What stands beside the board: piles and figures, gathered into tables, with secrets left out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.look import Panel
from ruleboard.dsl.core.types import Enum, Int, Point, SetOf, members
from ruleboard.interpreter.drawing.blocks import shape_face
from ruleboard.interpreter.drawing.figures import NOTHING, Figures, spell
from ruleboard.interpreter.drawing.tokens import Face, face, one_line
from ruleboard.interpreter.engine import Observation

_MOST_ENTRIES = 64
_CARDS_SPREAD = 4


@frozen
class Heap:
    """A pile. `groups` has each different piece with its count, or is None if they are hidden."""

    name: str
    size: int
    groups: tuple[tuple[Face, int], ...] | None

    def spread(self) -> Iterator[tuple[Face, int]]:
        """`groups`, but with a few like cards laid out one by one, as a hand is held."""
        for token, count in self.groups or ():
            copies = count if token.shape == "card" and count <= _CARDS_SPREAD else 1
            yield from [(token, count // copies)] * copies


Entry = str | Heap
Entries = dict[tuple[str, ...], Entry]


@frozen
class SideTable:
    """Each row starts with its name. `head` is as long as a row, or empty."""

    head: tuple[str, ...]
    rows: tuple[tuple[Entry, ...], ...]


def tables(figures: Figures, *, glyphs: bool = False) -> list[SideTable]:
    seen, game = figures.seen, figures.seen.game.core
    families: list[tuple[str, Entries]] = list(_piles(seen, glyphs).items())
    for panel in game.look.panels or _usual_panels(game):
        entries: Entries = {
            keys: _entry(figures, ":".join((panel.name, *keys)), expr)
            for keys, expr in panel.entries
        }
        families.append((panel.name, entries))
    single: list[tuple[Entry, ...]] = []
    lists: dict[tuple[str, ...], list[tuple[str, Entries]]] = defaultdict(list)
    grids = []
    for name, entries in families:
        title = one_line(name.replace("_", " "))
        if () in entries:
            single.append((title, entries[()]))
        elif all(len(keys) == 1 for keys in entries):
            lists[tuple(keys[0] for keys in entries)].append((title, entries))
        else:
            grids.append(_grid(title, entries))
    found = [
        SideTable(
            ("", *(title for title, _ in columns)),
            tuple((one_line(key), *(entries[key,] for _, entries in columns)) for key in keys),
        )
        for keys, columns in lists.items()
    ]
    return [table for table in (*found, *grids, SideTable((), tuple(single))) if table.rows]


def _grid(title: str, entries: Entries) -> SideTable:
    rows = dict.fromkeys(keys[0] for keys in entries)
    columns = dict.fromkeys(keys[1:] for keys in entries)
    return SideTable(
        (title, *(one_line(" ".join(column)) for column in columns)),
        tuple(
            (one_line(row), *(entries.get((row, *column), NOTHING) for column in columns))
            for row in rows
        ),
    )


def _piles(seen: Observation, glyphs: bool) -> dict[str, Entries]:
    game = seen.game.core
    families: dict[str, Entries] = defaultdict(dict)
    for index, (pile, held) in enumerate(zip(game.piles, seen.known.piles, strict=True)):
        if held or pile.keys:
            groups = None
            if index not in seen.hidden:
                groups = tuple(
                    (face(game, piece, glyphs=glyphs), n)
                    for piece, n in sorted(Counter(held).items())
                )
            families[pile.name][pile.keys] = Heap(game.pile_type.labels[index], len(held), groups)
    return families


@lru_cache(maxsize=32)
def _usual_panels(game: Game) -> tuple[Panel, ...]:
    """For a game with no `show` line: every small variable that it declares."""
    panels = []
    for index, variable in enumerate(game.variables):
        if variable.origin != "declared" or Point() in variable.keys:
            continue
        domains = [_domain(key) for key in variable.keys if not isinstance(key, Point)]
        if prod(map(len, domains)) > _MOST_ENTRIES:
            continue
        entries = []
        for values in product(*domains):
            keys = tuple(map(x.Const, variable.keys, values))
            labels = tuple(spell(game, key.type, key.value) for key in keys)
            entries.append((labels, x.Read(variable.type, index, keys)))
        panels.append(Panel(variable.name, tuple(entries)))
    return tuple(panels)


def _domain(key: Int | Enum) -> range:
    return range(key.low, key.high + 1) if isinstance(key, Int) else range(len(key.labels))


def _entry(figures: Figures, name: str, expr: x.Expr) -> Entry:
    """A set of shapes is shown as their pictures, and anything else in words."""
    game, value = figures.seen.game.core, figures.value(expr)
    if game.look.shapes and expr.type == SetOf(game.look.shapes.type) and isinstance(value, int):
        faces = tuple((shape_face(game, shape), 1) for shape in members(value))
        return Heap(name, len(faces), faces)
    return one_line(spell(game, expr.type, value))
