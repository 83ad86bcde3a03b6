"""Converts between the engine's snapshots and moves, and their form in memory."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Iterator
from itertools import product

from attrs import frozen

from ruleboard.dsl.core.game import SEAT
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import Bool, SetOf, Value, members
from ruleboard.interpreter.engine import Decision, Snapshot
from ruleboard.interpreter.native.codegen import history
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.layout import (
    CHANCE,
    COUNTER,
    DECIDER,
    HISTORY_FILTER,
    HISTORY_TURNS,
    MOVES_IN_TURN,
    NONE,
    OVER,
    QUEUE_LENGTH,
    QUEUED,
    STOP,
    TURN_COUNT,
    WINNERS,
    Array,
    MemoryLayout,
)

MoveKey = tuple[int, tuple[int, ...]]
"""A move as its action's index and its choices' values. `stop` is `(-1, ())`."""
_WORD = struct.Struct("=q")


def word(data: bytes, offset: int) -> int:
    found: int = _WORD.unpack_from(data, offset)[0]
    return found


@frozen
class PackedPosition:
    """A position of a compiled game, at a decision or at the end."""

    data: bytes

    @property
    def mover(self) -> int | None:
        """The seat that decides; None for chance, and once the game is over."""
        player = word(self.data, DECIDER)
        return None if player == CHANCE else player

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the game is over; then the seats that won, which is none of them in a draw."""
        return tuple(members(word(self.data, WINNERS))) if word(self.data, OVER) else None

    @property
    def turn(self) -> int:
        return word(self.data, TURN_COUNT)


class Codec:
    def __init__(self, layout: MemoryLayout) -> None:
        self.layout, self.game = layout, layout.game

    def key(self, code: int) -> MoveKey:
        if code == STOP:
            return -1, ()
        action = (code & 2**self.layout.action_bits - 1) - 1
        return action, tuple(code >> start & mask for start, mask in self.layout.fields[action])

    def code(self, key: MoveKey) -> int:
        action, values = key
        fields = self.layout.fields[action] if action >= 0 else ()
        return action + 1 + sum(v << start for v, (start, _) in zip(values, fields, strict=True))

    def trim(self, data: bytes) -> PackedPosition:
        """Without the room that is not in use, or with zeros there if a history follows it."""
        layout = self.layout
        used = data[: layout.size + word(data, QUEUED) * layout.entry]
        if not layout.remembers:
            return PackedPosition(used)
        end = layout.history + HISTORY_FILTER + 8 * word(data, layout.remembered)
        return PackedPosition(used.ljust(layout.history, b"\0") + data[layout.history : end])

    def _entries(self, variable: int) -> Iterator[tuple[int, tuple[int, ...]]]:
        spans = map(self.layout.facts.span, self.game.variables[variable].keys)
        return enumerate(product(*spans))

    def encode(self, snapshot: Snapshot) -> PackedPosition:
        winners = snapshot.result and snapshot.result.winners
        seat = snapshot.variables.get((SEAT, ()), self.game.variables[SEAT].initial)
        mover = snapshot.pending[0].player if snapshot.pending else seat
        if len(snapshot.pending) > QUEUE_LENGTH:
            raise Declined(f"more than {QUEUE_LENGTH} decisions are queued", self.game.span)
        layout, pieces = self.layout, self.game.pieces
        data = bytearray(layout.size)

        def put(array: Array, index: int, value: int) -> None:
            at = array.offset + index * array.item
            data[at : at + array.item] = (value % 256**array.item).to_bytes(array.item, "little")

        header = {
            OVER: winners is not None,
            WINNERS: winners or 0,
            DECIDER: CHANCE if mover is None or snapshot.result else mover,
            COUNTER: 0 if snapshot.result else snapshot.pc or 0,
            QUEUED: len(snapshot.pending),
            MOVES_IN_TURN: snapshot.moves_in_turn,
        }
        for offset, number in header.items():
            _WORD.pack_into(data, offset, number)
        for index, array in layout.variables.items():
            variable = self.game.variables[index]
            for n, keys in self._entries(index):
                value = snapshot.variables.get((index, keys), variable.initial)
                if value is None and layout.never_none(index):
                    raise Declined("chance is to move in this position", self.game.span)
                assert not isinstance(value, frozenset)
                put(array, n, array.none if value is None else value)
        planes = dict.fromkeys((layout.occupied, *layout.planes.values()), 0)
        for point, stack in snapshot.stacks.items():
            shown = (layout.planes.get(pair) for pair in enumerate(pieces.values[stack[-1]]))  # type: ignore[arg-type]
            for offset in (layout.occupied, *filter(None, shown)):
                planes[offset] |= 1 << point
            if not layout.plain:
                put(layout.heights, point, len(stack))
                for level, piece in enumerate(stack):
                    put(layout.stacks, point * self.game.height + level, piece)
        for offset, points in planes.items():
            put(Array(offset, 8 * layout.points, 1), 0, points)
        for index, pile in enumerate(snapshot.piles):
            put(layout.totals, index, len(pile))
            put(layout.contents, index, sum(1 << piece for piece in set(pile)))
            for piece, copies in Counter(pile).items():
                put(layout.copies, index * len(pieces.values) + piece, copies)
        if layout.supplied:
            places = (*snapshot.stacks.values(), *snapshot.piles)
            kinds = Counter(pieces.values[piece][KIND] or 0 for place in places for piece in place)
            for kind, used in kinds.items():
                put(layout.used, kind, used)
        data += b"".join(map(self._decision, reversed(snapshot.pending)))
        if layout.remembers:
            if len(snapshot.history) > layout.history_room:
                raise Declined(f"play has gone on for over {HISTORY_TURNS:,} turns", self.game.span)
            _WORD.pack_into(data, layout.remembered, len(snapshot.history))
            data = data.ljust(layout.history, b"\0") + history.packed(snapshot.history)
        return PackedPosition(bytes(data))

    def _decision(self, decision: Decision) -> bytes:
        """The engine leaves out an offer that has a choice fixed to none; a shape keeps it."""
        given = {(a, tuple(v is not None for v in fixed)): fixed for a, fixed in decision.offers}
        for number, shape in enumerate(self.layout.shapes):
            kept = [offer for offer in shape.offers if offer in given or not any(offer[1])]
            if shape.mode == decision.mode and kept == list(given):
                words = [number, CHANCE if decision.player is None else decision.player]
                for offer in shape.offers:
                    words += (v for v in given.get(offer, [NONE] * sum(offer[1])) if v is not None)
                return b"".join(map(_WORD.pack, words)).ljust(self.layout.entry, b"\0")
        raise Declined("no rule queues a decision that this position holds", self.game.span)

    def decode(self, position: PackedPosition) -> Snapshot:
        layout, data, pieces = self.layout, position.data, self.game.pieces

        def get(array: Array, index: int, signed: bool = True) -> int:
            at = array.offset + index * array.item
            return int.from_bytes(data[at : at + array.item], "little", signed=signed)

        def plane(offset: int) -> int:
            return get(Array(offset, 8 * layout.points, 1), 0, signed=False)

        variables: dict[tuple[int, tuple[int, ...]], Value] = {}
        for index, array in layout.variables.items():
            variable = self.game.variables[index]
            for n, keys in self._entries(index):
                number = get(array, n, signed=not isinstance(variable.type, SetOf))
                value = None if number == array.none else number
                if value != variable.initial:
                    variables[index, keys] = bool(value) if variable.type == Bool() else value
        stacks: dict[int, tuple[int, ...]] = {}
        if layout.plain:
            for piece, values in enumerate(pieces.values):
                points = plane(layout.occupied)
                for (field, shown), offset in layout.own_planes.items():
                    points &= plane(offset) if values[field] == shown else ~plane(offset)
                stacks.update(dict.fromkeys(members(points), (piece,)))
        else:
            for point in members(plane(layout.occupied)):
                levels = range(get(layout.heights, point))
                stacks[point] = tuple(
                    get(layout.stacks, point * self.game.height + n) for n in levels
                )
        piles = tuple(
            tuple(
                piece
                for piece in members(get(layout.contents, index, signed=False))
                for _ in range(get(layout.copies, index * len(pieces.values) + piece))
            )
            for index in range(len(self.game.piles))
        )
        starts = range(layout.size, layout.size + word(data, QUEUED) * layout.entry, layout.entry)
        pending = tuple(
            self._undo_decision(data[at : at + layout.entry]) for at in reversed(starts)
        )
        control = word(data, COUNTER), pending, word(data, MOVES_IN_TURN)
        digests = memoryview(data[layout.history + HISTORY_FILTER :]).cast("Q")
        return Snapshot(stacks, piles, variables, *control, history=tuple(digests))

    def _undo_decision(self, data: bytes) -> Decision:
        number, player, *rest = (found for (found,) in _WORD.iter_unpack(data))
        shape, values = self.layout.shapes[number], iter(rest)
        offers = tuple(
            (action, tuple(next(values) if known else None for known in fixed))
            for action, fixed in shape.offers
        )
        kept = tuple(offer for offer in offers if NONE not in offer[1])
        return Decision(shape.mode, None if player == CHANCE else player, kept)
