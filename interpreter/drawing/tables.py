"""What stands beside the board: piles and figures, gathered into tables, with secrets left out."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod

from attrs import frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.look import Panel
from ruleboard.dsl.core.types import Enum, Int, Point, SetOf, Type, members
from ruleboard.dsl.core.walk import free_locals, is_static, walk
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import State
from ruleboard.interpreter.drawing.tokens import Token, one_line, tokens
from ruleboard.interpreter.engine.move import label

NOTHING = "-"
_MOST_ENTRIES = 64
_MOST_SECONDS = 2
"""Figures not worked out by then are left unknown, so that no file can hang its own drawing."""


@frozen
class Heap:
    """A pile. `groups` has each different piece with its count, or is None if they are hidden."""

    name: str
    size: int
    groups: tuple[tuple[Token, int], ...] | None


Entry = str | Heap
Entries = dict[tuple[str, ...], Entry]


@frozen
class Table:
    """Each row starts with its name. `head` is as long as a row, or empty."""

    head: tuple[str, ...]
    rows: tuple[tuple[Entry, ...], ...]


def tables(state: State, seen: set[int]) -> list[Table]:
    """The tables for someone who can see into the piles `seen`."""
    game = state.game.core
    families: list[tuple[str, Entries]] = list(_piles(state, seen).items())
    deadline = time.thread_time() + _MOST_SECONDS
    for panel in game.look.panels or _usual_panels(game):
        entries: Entries = {
            keys: _figure(state, expr, seen) if time.thread_time() < deadline else "?"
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
        Table(
            ("", *(title for title, _ in columns)),
            tuple((one_line(key), *(entries[key,] for _, entries in columns)) for key in keys),
        )
        for keys, columns in lists.items()
    ]
    return [table for table in (*found, *grids, Table((), tuple(single))) if table.rows]


def _grid(title: str, entries: Entries) -> Table:
    rows = dict.fromkeys(keys[0] for keys in entries)
    columns = dict.fromkeys(keys[1:] for keys in entries)
    return Table(
        (title, *(one_line(" ".join(column)) for column in columns)),
        tuple(
            (one_line(row), *(entries.get((row, *column), NOTHING) for column in columns))
            for row in rows
        ),
    )


def _piles(state: State, seen: set[int]) -> dict[str, Entries]:
    game = state.game.core
    looks = tokens(game)
    families: dict[str, Entries] = defaultdict(dict)
    for index, (pile, held) in enumerate(zip(game.piles, state.snapshot().piles, strict=True)):
        if held or pile.keys:
            groups = tuple((looks[piece], count) for piece, count in sorted(Counter(held).items()))
            name = game.pile_type.labels[index]
            families[pile.name][pile.keys] = Heap(
                name, len(held), groups if index in seen else None
            )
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
            labels = tuple(_spell(game, key.type, key.value) for key in keys)
            entries.append((labels, x.Read(variable.type, index, keys)))
        panels.append(Panel(variable.name, tuple(entries)))
    return tuple(panels)


def _domain(key: Int | Enum) -> range:
    return range(key.low, key.high + 1) if isinstance(key, Int) else range(len(key.labels))


def _figure(state: State, expr: x.Expr, seen: set[int]) -> str:
    game = state.game.core
    try:
        if len(seen) < len(game.piles) and not seen.issuperset(_looked_into(state, expr)):
            return "?"
        return one_line(_spell(game, expr.type, state.evaluate(expr, {})))
    except RuleboardError:
        return "?"


def _looked_into(state: State, expr: x.Expr) -> Iterator[int]:
    """Every pile whose contents, beyond their number, might bear on the expression."""
    game = state.game.core
    for node in walk(expr):
        if isinstance(node, x.Can) or (isinstance(node, x.Read) and _remembers_piece(game, node)):
            yield from range(len(game.piles))
        elif isinstance(node, x.Top | x.Contents | x.Tally) and node.place.type == game.pile_type:
            if isinstance(node, x.Tally) and node.among is None:
                continue
            if is_static(node.place) and not free_locals(node.place):
                pile = state.evaluate(node.place, {})
                yield from [pile] if isinstance(pile, int) else []
            else:
                yield from _possible_piles(game, node.place)


def _remembers_piece(game: Game, read: x.Read) -> bool:
    return read.type == game.pieces.type and game.variables[read.variable].origin != "declared"


def _possible_piles(game: Game, place: x.Expr) -> Iterator[int]:
    if isinstance(place, x.Lookup):
        yield from (pile for pile in place.table.entries.values() if pile is not None)
    else:
        yield from range(len(game.piles))


def _spell(game: Game, type_: Type, value: object) -> str:
    if isinstance(type_, SetOf) and isinstance(value, int | frozenset):
        items = members(value) if isinstance(value, int) else sorted(value)
        return " ".join(label(game.board, type_.member, item) for item in items) or NOTHING
    return label(game.board, type_, value) if isinstance(value, int) else NOTHING
