"""Which games have secrets, and who sees the pieces that a move names."""

from __future__ import annotations

from typing import Any, NamedTuple

from ruleboard.dsl.core import game as g
from ruleboard.interpreter.engine.flow import Flow, Situation
from ruleboard.interpreter.engine.frame import Meter
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.stock import Carried


def has_secrets(core: g.Game) -> bool:
    everyone = (1 << len(core.players.labels)) - 1
    return any(pile.seen_by != everyone for pile in core.piles)


def remembers_piece(core: g.Game, variable: g.Variable) -> bool:
    """Whether this is the memory of a move, which may name a piece that a player never saw."""
    return variable.type == core.pieces.type and variable.origin != "declared"


class Entry(NamedTuple):
    """A move in the history, and for each choice that names a piece, the players who saw it."""

    move: Move
    seen_by: tuple[tuple[int, int], ...] = ()

    def shown_to(self, seats: int) -> Entry:
        """The entry as all these seats know it. A probability could give a pile's contents away."""
        hidden = [at for at, players in self.seen_by if players & seats != seats]
        move = self.move
        if not hidden and move.probability is None:
            return self
        values = tuple([None if at in hidden else value for at, value in enumerate(move.values)])
        return Entry(Move(move._signature, values), self.seen_by)


def witnessed(flow: Flow, node: Situation, move: Move) -> Entry:
    """A player sees a piece that the move carried from or to a place that the player can see."""
    core = flow.core
    choices = move._signature.choices
    named = [at for at, (_, type_) in enumerate(choices) if type_ == core.pieces.type]
    if not named or node.decision is None:
        return Entry(move)
    trace: list[Any] = []
    flow.referee.make(node.world, node.decision, move, Meter(), trace)
    seen: dict[int | None, int] = {}
    for event in trace:
        if isinstance(event, Carried):
            for site in (event.source, event.target):
                if site is not None:
                    players = -1 if site >= 0 else core.piles[~site].seen_by
                    seen[event.piece] = seen.get(event.piece, 0) | players
    return Entry(move, tuple((at, seen.get(move.values[at], 0)) for at in named))
