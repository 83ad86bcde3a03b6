"""How many of each piece a set needs.

A file says so only for a kind with a `supply`. The rest is counted: at the start, and in a few
random games, since no reading of the rules can tell how many pieces a game comes to use.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from random import Random

from attrs import define, field

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import OpenBoard
from ruleboard.dsl.core.pieces import KIND, OWNER, Pieces
from ruleboard.dsl.core.types import Bool
from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, State
from ruleboard.interpreter.drawing.tokens import tokens

_GAMES, _MOVES, _SECONDS = 4, 250, 3
_OF_EACH_ON_AN_OPEN_BOARD = 6


@define
class Inventory:
    at_start: Counter[int] = field(factory=Counter)
    """By piece, on the board and in piles, or for a kind with a supply, all of that."""
    to_make: Counter[int] = field(factory=Counter)
    bars: Counter[tuple[int, int]] = field(factory=Counter)
    """By piece and length in squares: those that lie in the grooves between squares."""


def inventory(game: Game, start: State | None) -> Inventory:
    core, found = game.core, Inventory()
    pieces = core.pieces
    if start is not None:
        found.at_start = _counted(start)
        deadline = time.thread_time() + _SECONDS
        for seed in range(_GAMES):
            _sample(start, Random(seed), deadline, found)
    for index in list(found.to_make):
        # Random players seldom reach the worst case, so what comes in during play gets spares.
        found.to_make[index] += -(-(found.to_make[index] - found.at_start[index]) // 4)
    if isinstance(core.board, OpenBoard):
        used = {pieces.values[index][KIND] for index in found.to_make - found.at_start}
        owned = {pieces.values[index][OWNER] is not None for index in found.to_make}
        for index, values in enumerate(pieces.values):
            if values[KIND] in used and (values[OWNER] is not None) in owned:
                found.to_make[index] = max(found.to_make[index], _OF_EACH_ON_AN_OPEN_BOARD)
    found.to_make |= found.at_start
    for number, kind in enumerate(pieces.kinds):
        alike = [index for index in found.to_make if pieces.values[index][KIND] == number]
        if kind.supply is not None and len(alike) <= 1:
            index = alike[0] if alike else pieces.new(number)
            found.to_make[index] = found.at_start[index] = kind.supply
    for index, _ in found.bars:
        del found.to_make[index]
    declarations = game.rulebook.declarations if game.rulebook else ()
    if any(isinstance(node, s.Shapes) for node in declarations):
        # What covers a shape's squares one by one is cut out as that shape.
        found.to_make = found.at_start
    return found


def _counted(state: State) -> Counter[int]:
    held = chain(state.board.values(), state.piles.values())
    return Counter(piece.index for pieces in held for piece in pieces)


def _unmarked(pieces: Pieces, counts: Counter[int], at_start: Counter[int]) -> Counter[int]:
    """A piece that play has marked, as revealed say, is still the piece that it started as."""
    found = Counter[int]()
    for index, count in counts.items():
        plain: int | None = index
        for at, each in enumerate(pieces.fields):
            plain = pieces.changed(plain, at, 0) if isinstance(each.type, Bool) else plain
        same = plain is not None and plain in at_start and index not in at_start
        found[plain or 0 if same else index] += count
    return found


def _sample(start: State, rng: Random, deadline: float, found: Inventory) -> None:
    core, bars = start.game.core, Counter[tuple[int, int]]()
    before = start.board
    for state in _random_game(start, rng, deadline):
        found.to_make |= _unmarked(core.pieces, _counted(state), found.at_start)
        board = state.board
        new = [(core.board.find(name), board[name][-1].index) for name in board.keys() - before]
        sides = [index for at, index in new if at is not None and core.board.layer(at) == "sides"]
        if sides and not tokens(core)[sides[0]].shaped:
            bars[sides[0], len(sides)] += 1
        before = board
    found.bars |= bars


def _random_game(state: State, rng: Random, deadline: float) -> Iterator[State]:
    with suppress(RuleboardError):
        for _ in range(_MOVES):
            if time.thread_time() > deadline or state.outcome or not state.moves:
                return
            state = state.play(rng.choice(state.moves))
            yield state


def dice(book: Rulebook) -> list[range]:
    """The faces of each die: a choice among numbers in an action that chance is asked to make."""
    asked = {
        offer.name.key
        for node in s.walk(*book.declarations)
        if isinstance(node, s.Ask | s.Then) and getattr(node.player, "key", "") == "chance"
        for offer in node.offers
    }
    return [
        range(low.value, high.value + 1)
        for name, action in book.actions.items()
        if name in asked
        for choice in action.choices
        if isinstance(choice.source, s.Range)
        and isinstance(low := choice.source.low, s.Numeral)
        and isinstance(high := choice.source.high, s.Numeral)
    ]
