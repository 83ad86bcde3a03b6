"""Where each part of a position lies in memory, and how a move is packed into a word.

A position is a header, the *registers* (variables without keys, and a set of points for each value
that a top piece can show), the *arrays* (stacks, piles, variables with keys) and the queue of
decisions; then, if a rule asks about repetition, the history, which `codegen/history.py` describes.
Registers are only ever reached at fixed offsets, so a playout keeps them out of memory.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from math import prod

from attrs import frozen

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, OpenBoard
from ruleboard.dsl.core.game import PLAYING, SEAT, TURNS, Begin, End, Form, Game, Jump, Run
from ruleboard.dsl.core.identity import digests_a_turn
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.truth import NO
from ruleboard.dsl.core.types import BOOL, SetOf, Type
from ruleboard.dsl.core.walk import Node, walk
from ruleboard.dsl.errors import Span
from ruleboard.dsl.passes.plan import clauses
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.planning.confining import confine
from ruleboard.interpreter.native.planning.tabulating import Tabulator
from ruleboard.interpreter.native.planning.window import window_on

OVER, WINNERS, DECIDER, COUNTER, QUEUED, MOVES_IN_TURN, TURN_COUNT = range(0, 56, 8)
"""The header. It ends with the first variable, which counts the turns."""
STILL_IN = TURN_COUNT + 8 * PLAYING
NONE = -(2**63)
"""None in a word."""
STOP = 0
"""The code of the move `stop`."""
SHAPE, PLAYER, FIXED = 0, 8, 16
"""The offsets in a queued decision."""
CHANCE = -1
"""The player of a decision that chance takes."""
QUEUE_LENGTH = 64
WIDEST_SET = 1024
HISTORY_FILTER, HISTORY_TURNS = 512, 16_384
"""The bytes that head the history, and how many turns it has room for."""
MOST_PLACINGS = 16_384
"""A set of placings may be wider, since it is only joined with others and gone through."""
_PLAIN_PLANES, _MOST_PLANES, _MOST_BYTES = 10, 128, 1 << 16

Pattern = tuple[int, tuple[bool, ...]]
"""An action, and which of its choices are fixed."""


def pattern(offer: x.Offer) -> Pattern:
    return offer.action, tuple(value is not None for value in offer.fixed)


@frozen
class DecisionShape:
    """All of a decision that is known before play. In the queue, a decision is the number of its
    shape, its player and its fixed values, a word each."""

    mode: str
    offers: tuple[Pattern, ...]

    @classmethod
    def of(cls, node: e.Then | x.Can) -> DecisionShape:
        if isinstance(node, x.Can):
            return cls("can", (pattern(node.offer),))
        return cls(node.mode, tuple(map(pattern, node.offers)))

    @property
    def words(self) -> int:
        return 2 + sum(sum(fixed) for _, fixed in self.offers)


@frozen
class Array:
    offset: int
    item: int
    """The bytes in one item."""
    length: int

    @property
    def none(self) -> int:
        return -(1 << 8 * self.item - 1)


def parts(game: Game) -> Iterator[tuple[Span, list[Node]]]:
    """Everything that can run, with its place in the file."""
    yield game.span, list(game.setup)
    for action in game.actions:
        yield action.span, action.roots
    for rule in game.rules:
        for clause in (clause for clause in rule.clauses if clause.condition != NO):
            yield rule.span, clause.roots
    for step in game.program:
        if isinstance(step, Run):
            yield step.span or game.span, list(step.effects)
        elif isinstance(step, Begin | End):
            yield game.span, list(step.memory)
        elif isinstance(step, Jump) and step.unless:
            yield game.span, [step.unless]


def _never_none(player: x.Expr) -> bool:
    return isinstance(player, x.Mover) or (isinstance(player, x.Const) and player.value is not None)


class MemoryLayout:
    def __init__(self, game: Game) -> None:
        self.source = game
        self.window = window_on(game.board) if isinstance(game.board, OpenBoard) else None
        game, self.middle = confine(game, self.window) if self.window else (game, -1)
        """An open board is compiled as a window on it, for as long as play keeps to the middle."""
        _check_equipment(game)
        self.game, self.facts = game, Tabulator(game)
        self.board = self.facts.board
        self.points = max(1, -(-self.board.size // 64))
        """The words in a set of points."""
        self.history_room = HISTORY_TURNS * digests_a_turn(game)
        self.remembers = self.history_room > 0
        self._survey()
        self.size = TURN_COUNT
        """The bytes before the queue."""
        self._place()
        self.entry = 8 * max(shape.words for shape in self.shapes)
        """The bytes in one queued decision."""
        self.history = self.size + QUEUE_LENGTH * self.entry * self.queues
        """The offset of the history. A position that is only tried out ends here."""
        self.capacity = self.history + (HISTORY_FILTER + 8 * self.history_room) * self.remembers
        if self.size > _MOST_BYTES:
            raise Declined(f"a position needs more than {_MOST_BYTES:,} bytes", game.span)
        self._pack_moves()

    def words(self, type_: Type) -> int:
        """The words in a set of this type."""
        assert isinstance(type_, SetOf)
        return max(1, -(-self.facts.span(type_.member).stop // 64))

    def never_none(self, variable: int) -> bool:
        return variable == TURNS or (variable == SEAT and not self.chancy)

    def _survey(self) -> None:
        game = self.game
        opening = (
            (index, (False,) * len(action.choices))
            for index, action in enumerate(game.actions)
            if not action.follow_up and any(clauses(game, Form.MAY, index))
        )
        shapes = {DecisionShape("open", tuple(opening)): None}
        self.chancy = False
        """Whether the mover can ever be none."""
        self.looks_back = False
        self.all_in = len(game.players.labels) <= 2
        """Whether everyone is in, between moments, for as long as the game goes on."""
        # Passing the turn round the table always finds a player.
        runs = (step for step in game.program if game.in_order and isinstance(step, Run))
        seating = {id(effect) for step in runs for effect in step.effects}
        for span, roots in parts(game):
            for node in walk(*roots):
                if isinstance(node, e.Then):
                    shapes[DecisionShape.of(node)] = None
                    self.chancy |= not _never_none(node.player)
                    if len({offer.action for offer in node.offers}) < len(node.offers):
                        raise Declined("it offers one action twice in a decision", span)
                elif isinstance(node, x.Can):
                    shapes[DecisionShape.of(node)] = None
                elif isinstance(node, e.Assign) and node.variable == PLAYING:
                    self.all_in = False
                elif isinstance(node, e.Assign) and node.variable == SEAT:
                    self.chancy |= id(node) not in seating and not _never_none(node.value)
                type_ = getattr(node, "type", None)
                if isinstance(type_, SetOf):
                    most = MOST_PLACINGS if is_placing(type_.member) else WIDEST_SET
                    if 64 * self.words(type_) > most:
                        raise Declined(f"a set can have more than {most:,} members", span)
                self.looks_back |= isinstance(node, x.Was)
        self.shapes = list(shapes)
        """The opening of a turn comes first."""
        self.offered = sorted({action for shape in shapes for action, _ in shape.offers})
        self.queues = any(shape.mode not in ("open", "can") for shape in shapes)

    def _array(self, item: int, length: int) -> Array:
        array = Array(self.size, item, length)
        self.size += -(-item * length // 8) * 8
        return array

    def _item(self, type_: Type) -> int:
        if isinstance(type_, SetOf):
            return 8 * self.words(type_)
        span = self.facts.span(type_)
        return next(n for n in (1, 2, 4, 8) if max(-span.start, span.stop) < 2 ** (8 * n - 1))

    def _place(self) -> None:
        game, pieces = self.game, self.game.pieces
        self.variables: dict[int, Array] = {}
        for index, variable in enumerate(game.variables):
            if not variable.keys:
                self.variables[index] = self._array(max(8, self._item(variable.type)), 1)
        self.remembered = self._array(8, self.remembers).offset
        """The offset of the number of digests in the history, if there is one."""
        self.occupied = self._array(8 * self.points, 1).offset
        self.planes: dict[tuple[int, int], int] = {}
        """The offset of the set of points whose top piece has a value in a field."""
        for index, field in enumerate(pieces.fields):
            values = {piece[index] for piece in pieces.values}
            for value in sorted(v for v in values if v is not None and (v or field.type != BOOL)):
                own = self._array(8 * self.points, 1).offset if len(values) > 1 else self.occupied
                self.planes[index, value] = own
        self.own_planes = {key: at for key, at in self.planes.items() if at != self.occupied}
        if len(self.own_planes) > _MOST_PLANES:
            raise Declined(f"its pieces show more than {_MOST_PLANES} values", game.span)
        self.registers = self.size
        self.supplied = any(kind.supply is not None for kind in pieces.kinds)
        self.plain = game.height == 1 and len(self.own_planes) <= _PLAIN_PLANES
        """Whether the sets of points say all that there is to say about the board."""
        stacks = 0 if self.plain else self.board.size
        self.heights = self._array(1, stacks)
        self.stacks = self._array(1 if len(pieces.values) < 128 else 2, stacks * game.height)
        self.used = self._array(4, len(pieces.kinds) if self.supplied else 0)
        self.copies = self._array(4, len(game.piles) * len(pieces.values))
        self.totals = self._array(4, len(game.piles))
        self.contents = self._array(8 * self.words(SetOf(pieces.type)), len(game.piles))
        for index, variable in enumerate(game.variables):
            if variable.keys:
                spans = map(self.facts.span, variable.keys)
                length = prod(span.stop - span.start for span in spans)
                self.variables[index] = self._array(self._item(variable.type), length)

    def _pack_moves(self) -> None:
        """A move is its action plus one, and above that a field of bits for each choice."""
        self.action_bits = len(self.game.actions).bit_length()
        self.fields: list[list[tuple[int, int]]] = []
        """For each choice of each action, its lowest bit and its mask."""
        for action in self.game.actions:
            tops = (self.facts.universe(c.domain.type).bit_length() - 1 for c in action.choices)
            widths = [max(0, top).bit_length() for top in tops]
            starts = list(accumulate(widths, initial=self.action_bits))
            if starts[-1] > 62:
                raise Declined("an action has too many choices", action.span)
            self.fields.append([(at, 2**n - 1) for at, n in zip(starts, widths, strict=False)])


def _check_equipment(game: Game) -> None:
    assert isinstance(game.board, FixedBoard)
    if max(game.board.size, len(game.pieces.values)) > WIDEST_SET:
        raise Declined(f"it has more than {WIDEST_SET:,} points or sorts of piece", game.span)
