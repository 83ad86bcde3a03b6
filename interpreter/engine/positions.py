"""A position written as the statements of a `setup` block."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.identity import digests_a_turn
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import Point, SetOf, Type, members
from ruleboard.interpreter.engine.snapshot import Snapshot
from ruleboard.interpreter.engine.state import State

_PLAIN_POINT = re.compile(r"[a-z][0-9]+")


def written(core: g.Game, type_: Type, value: Any) -> str:
    """A value as the language writes it."""
    if value is None:
        return "none"
    if isinstance(type_, SetOf):
        listed = members(value) if isinstance(value, int) else sorted(value)
        return f"{{{', '.join(written(core, type_.member, member) for member in listed)}}}"
    if type_ == core.pieces.type:
        pieces = core.pieces
        values = pieces.values[int(value)]
        kind = pieces.kinds[values[KIND] or 0]
        fields = [(pieces.fields[at], values[at]) for at in kind.fields if at != KIND]
        given = [f"{field.name}: {written(core, field.type, held)}" for field, held in fields]
        return kind.name + (f"({', '.join(given)})" if given else "")
    if type_ == core.pile_type:
        pile = core.piles[int(value)]
        return pile.name + (f"[{', '.join(map(_key, pile.keys))}]" if pile.keys else "")
    name = label(core.board, type_, value)
    if isinstance(type_, Point) and not _PLAIN_POINT.fullmatch(name):
        return f"point({json.dumps(name, ensure_ascii=False)})"
    return name


def _key(name: str) -> str:
    return f'point("{name}")' if "," in name else name


def position_text(state: State) -> str:
    """The text that `load` takes as `position` to lay this one out again.

    It holds the pieces, the variables, the past and whose turn it is, but no follow-up that is
    pending, and no place in a `play` block.
    """
    core, snapshot = state.game.core, state.snapshot()
    parts = _pieces, _variables, _revealed, _history
    return "".join(f"{line}\n" for part in parts for line in part(core, snapshot))


def _pieces(core: g.Game, snapshot: Snapshot) -> Iterator[str]:
    layers: dict[tuple[int, int], list[int]] = {}
    for point, stack in sorted(snapshot.stacks.items()):
        for height, piece in enumerate(stack):
            layers.setdefault((height, piece), []).append(point)
    for (_, piece), points in sorted(layers.items()):
        place = written(core, SetOf(Point()), points) if points[1:] else None
        place = place or written(core, Point(), points[0])
        yield f"put({written(core, core.pieces.type, piece)}, {place})"
    for pile, pieces in enumerate(snapshot.piles):
        for piece, copies in Counter(pieces).items():
            what = written(core, core.pieces.type, piece)
            where = written(core, core.pile_type, pile)
            yield from [f"put({what}, {where})"] * copies


def _revealed(core: g.Game, snapshot: Snapshot) -> Iterator[str]:
    """These come after the variables, since setting an entry hides it again."""
    secrets = {variable.shown: variable for variable in core.variables}
    for index, keys in sorted(snapshot.variables):
        if variable := secrets.get(index):
            names = ", ".join(map(partial(written, core), variable.keys, keys))
            yield f"reveal({variable.name}[{names}])" if keys else f"reveal({variable.name})"


def _variables(core: g.Game, snapshot: Snapshot) -> Iterator[str]:
    players, entries = core.players, dict(snapshot.variables)
    seat = entries.pop((g.SEAT, ()), core.variables[g.SEAT].initial)
    yield f"mover = {written(core, players, seat)}"
    if turns := entries.pop((g.TURNS, ()), 0):
        yield f"turns = {turns}"
    playing = entries.pop((g.PLAYING, ()), -1)
    yield from (f"{name} loses" for i, name in enumerate(players.labels) if not playing >> i & 1)
    for (index, keys), value in sorted(entries.items(), key=lambda entry: entry[0]):
        variable = core.variables[index]
        if variable.origin in ("declared", "past"):
            names = [written(core, t, key) for t, key in zip(variable.keys, keys, strict=True)]
            entry = variable.name + (f"[{', '.join(names)}]" if names else "")
            yield f"{entry} = {written(core, variable.type, value)}"


def _history(core: g.Game, snapshot: Snapshot) -> Iterator[str]:
    history = snapshot.history
    if not snapshot.moves_in_turn and snapshot.result is None:
        # The turn that the text starts will note the present position again.
        history = history[: len(history) - digests_a_turn(core)]
    for at in range(0, len(history), 4):
        digests = " ".join(f"{digest:016x}" for digest in history[at : at + 4])
        yield f'earlier_positions("{digests}")'
