"""The plain values that states and views show: pieces and outcomes."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import field, frozen

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import Bool, Int, Value, members
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine.backs import showing
from ruleboard.interpreter.engine.frame import PLAYING, VARIABLES, Conclusion, World
from ruleboard.interpreter.engine.wording import Wording

CHANCE = "chance"


@frozen
class Piece:
    """A piece has no identity: two with the same kind, owner and attributes are equal."""

    kind: str
    owner: str | None
    attributes: Mapping[str, str | int | bool | None] = field(hash=False)
    label: str = field(repr=False)
    """How a move names it."""
    index: int = field(repr=False, eq=False)
    """Internal: its place among the core form's pieces."""

    def __str__(self) -> str:
        return self.label


def piece_of(core: Game, index: int) -> Piece:
    """A piece, or the back of one, which has `?` for all that is hidden."""
    pieces = core.pieces
    values = showing(pieces, index)
    owner = None if values[OWNER] is None else core.players.labels[values[OWNER] or 0]
    if values[KIND] is None:
        return Piece("?", owner, {}, f"{owner}:?" if owner else "?", index)
    kind = pieces.kinds[values[KIND] or 0]

    def shown(at: int) -> str | int | bool:
        type_, value = pieces.fields[at].type, values[at]
        if value is None:
            return "?"
        return value if isinstance(type_, (Bool, Int)) else label(core.board, type_, value)

    attributes = {pieces.fields[at].name: shown(at) for at in kind.fields if at > OWNER}
    if index >= 0:
        return Piece(kind.name, owner, attributes, pieces.type.labels[index], index)
    words = [name if v is True else str(v) for name, v in attributes.items() if v is not False]
    return Piece(
        kind.name, owner, attributes, ":".join(filter(None, (owner, kind.name, *words))), index
    )


@frozen
class Outcome:
    """How a game ended. A draw has no `winners`; nor has a game that its only player lost."""

    winners: tuple[str, ...]
    losers: tuple[str, ...]
    reason: str
    rule: str | None
    """The rule or action that ended the game; None if the `play` block did."""
    scores: Mapping[str, int | None] = field(hash=False)
    """Each player's score, if the result went by score."""
    payoffs: Mapping[str, float] = field(factory=dict, hash=False)
    """What each player takes from the game: the declared payoff, or else a share of the result."""

    def __str__(self) -> str:
        return self.reason


def outcome_of(core: Game, words: Wording, result: Conclusion, world: World) -> Outcome:
    names = core.players.labels
    everyone = (1 << len(names)) - 1
    lost = everyone & ~(result.winners or world[PLAYING])
    if lost == everyone and len(names) > 1:
        lost = 0
    winners = tuple(names[player] for player in members(result.winners))
    losers = tuple(names[player] for player in members(lost))
    if len(winners) > 1:
        verdict = f"{listing(winners)} win"
    elif winners:
        verdict = f"{winners[0]} wins"
    else:
        verdict = f"{losers[0]} loses" if lost == everyone else "a draw"
    scores: dict[str, Value] = dict(zip(names, result.scores, strict=False))
    conceded = {"resignation": "by resignation", "agreement": "by agreement"}.get(result.cause.kind)
    if not conceded and len(winners) == 1 and losers and world[PLAYING] == result.winners:
        # The rule put somebody out, and "green wins by" it would read as if green had done that.
        out = losers[0] if len(losers) == 1 else "the last opponent"
        verdict += f", since {out} is out"
    reason = f"{verdict} {conceded or f'by {words.cited(result.cause)}'}"
    payoffs = dict(
        zip(names, _payoffs(core, result.winners, None if conceded else world), strict=True)
    )
    return Outcome(winners, losers, reason, result.cause.name, scores, payoffs)


def _payoffs(core: Game, winners: int, world: World | None) -> list[float]:
    """With none declared, a sole winner gets 1 and the losers pay it in equal parts; joint
    winners share what the losers pay. So it is too, with no `world`, in a game not played out."""
    count, won = len(core.players.labels), winners.bit_count()
    if core.payoff and world is not None:
        at = core.payoff.variable
        held, initial = world[VARIABLES + at], core.variables[at].initial
        return [held.get((seat,), initial) or 0 for seat in range(count)]
    if not won or count == 1:
        return [float(won)] * count
    gain, loss = (count - won) / ((count - 1) * won), 1 / (count - 1)
    return [gain if winners >> seat & 1 else -loss for seat in range(count)]
