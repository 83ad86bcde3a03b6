"""The sentences for one move."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.sayings import Occasion
from ruleboard.dsl.core.types import POINT, Value
from ruleboard.dsl.prose import listing, spaced
from ruleboard.interpreter.engine import CHANCE, Decision, Move, Observation
from ruleboard.interpreter.engine.backs import UNSEEN, showing
from ruleboard.interpreter.engine.concessions import is_concession
from ruleboard.interpreter.engine.happenings import Doing, Occurrence, SeenMove
from ruleboard.interpreter.engine.naming import in_words, plain, possessive
from ruleboard.interpreter.engine.stock import Carried
from ruleboard.interpreter.narration import events


@frozen
class Account:
    turn: int
    maker: str | None
    move: Move
    sentences: tuple[str, ...]
    dealt: tuple[Carried, ...]
    """What chance took from a pile. It is left out of `sentences`, to be summed up."""
    draws: bool
    """Whether the move itself took a piece from a pile."""
    changed: frozenset[int]
    automatic: frozenset[int]


def choices(core: Game, action: int, values: tuple[Value, ...]) -> dict[str, Any]:
    """The choices that are known, by name."""
    named = zip(core.actions[action].choices, values, strict=True)
    return {choice.local.name: value for choice, value in named if value is not None}


def as_points(core: Game, points: set[int]) -> int | frozenset[int]:
    fixed = isinstance(core.board, FixedBoard)
    return sum(1 << point for point in points) if fixed else frozenset(points)


def move_words(core: Game, move: Move) -> str:
    """A move by its choices, in words that can follow 'chose to'."""
    values = _choice_words(core, move)
    return spaced(move.action) + f": {', '.join(values)}" * bool(values)


def hint_words(core: Game, move: Move) -> str:
    return f"The computer would choose to {move_words(core, move)}."


def _choice_words(core: Game, move: Move) -> list[str]:
    values = [
        "hidden" if value is None else in_words(core, type_, value)
        for type_, value in zip(move.types, move.values, strict=True)
    ]
    if len(values) < 2:
        return values
    return [
        words if words.startswith(plain(name)) else f"{plain(name)} {words}"
        for name, words in zip(move.choices, values, strict=True)
    ]


def account(seen: Observation) -> Account:
    """Tells the last move of an observation."""
    return _Teller(Occurrence(seen)).account()


class _Teller:
    def __init__(self, happening: Occurrence) -> None:
        self.happening, self.core, self.play = happening, happening.core, happening.play
        self.told: list[str] = []
        self.dealt: list[Carried] = []
        self.marked: set[int] = set()
        self.covered: set[int] = set()
        """The variables whose changes the file's own words are taken to have told."""

    def account(self) -> Account:
        happening, (move, player) = self.happening, self.play
        own = Doing(None)
        for deed in happening.deeds:
            if deed.cause and deed.cause.kind == "action":
                own.events += deed.events
                own.variables |= deed.variables
        worded = self._move(own)
        by_rules: set[int] = set()
        for deed in happening.deeds:
            if not (deed.cause and deed.cause.kind == "action"):
                self._deed(deed, silent=worded and bool(happening.opened) and not deed.cause)
                by_rules |= deed.points
            if deed.out and not happening.seen.outcome:
                out = [self._name(seat) for seat in deed.out]
                self.told.append(f"{listing(out)} {events.be(*out)} out.")
        on_points = self._variables(quiet=worded and happening.seen.limited)
        self._turn()
        names = self.core.players.labels
        maker = names[player] if player is not None else None if is_concession(move) else CHANCE
        return Account(
            happening.earlier.turn + 1,
            maker,
            happening.seen.last_move or move,
            tuple(self.told),
            tuple(self.dealt),
            any(isinstance(one, Carried) and (one.source or 0) < 0 for one in own.events),
            frozenset(own.points | by_rules | on_points | self.marked),
            frozenset(() if happening.opened else by_rules - own.points),
        )

    def _name(self, player: Value) -> str:
        return "Chance" if player is None else in_words(self.core, self.core.players, player)

    def _say(
        self,
        occasion: Occasion,
        subject: str,
        given: dict[str, Any],
        play: SeenMove | None = None,
    ) -> bool:
        """Whether the file had words for it."""
        move, player = play or self.play
        said = self.happening.speaker.say(occasion, subject, player, given, move.index)
        self.told += said.sentences
        self.marked |= said.points
        return said.spoke

    def _given(self, move: Move, deed: Doing) -> dict[str, Any]:
        known = choices(self.core, move.index, move.values) if move.index >= 0 else {}
        return {"changed": as_points(self.core, deed.points)} | known

    def _move(self, own: Doing) -> bool:
        happening, (move, player) = self.happening, self.play
        worded = False
        if is_concession(move):
            agreed = "The players agreed to a draw."
            self.told.append(agreed if player is None else f"{self._name(player)} resigned.")
        elif happening.sealed:
            if not happening.opened:
                self.told.append(f"{self._name(player)} chose in secret.")
        elif move.index < 0:
            assert happening.decision is not None
            worded = self._stop(happening.decision)
        else:
            worded = self._made(self.play, own)
        opened = [self._made(play, Doing(None)) for play in happening.opened]
        return all(opened) if opened else worded

    def _stop(self, decision: Decision) -> bool:
        offers = {self.core.actions[at].name: (at, fixed) for at, fixed in decision.offers}
        for name, offer in offers.items():
            if self._say(Occasion.DECLINED, name, choices(self.core, *offer)):
                return True
        declined = listing(map(spaced, offers), "or")
        self.told.append(f"{self._name(self.play.player)} chose not to {declined}.")
        return False

    def _made(self, play: SeenMove, own: Doing) -> bool:
        move, player = play
        if self._say(Occasion.MADE, move.action, self._given(move, own), play):
            self.covered |= own.variables
            return True
        carried = [event for event in own.events if isinstance(event, Carried)]
        drawn = all((one.source or 0) < 0 and one.target is not None for one in carried)
        if player is None and carried and carried == own.events and drawn:
            self.dealt += carried
            return False
        start = len(self.told)
        if left := self._pieces(own):
            self.told.insert(start, f"{events.done_by(self.core, left, self._name(player))}.")
        elif not own.events:
            self.told.append(self._bare(play))
        return False

    def _bare(self, play: SeenMove) -> str:
        """A move that is seen to move no piece is told by its choices."""
        move, player = play
        if set(move.values) == {None}:
            if player is None:
                return f"The {spaced(move.action)} was made in secret."
            return f"{self._name(player)} chose to {spaced(move.action)}; the rest is secret."
        if player is None and move.values:
            return f"The {spaced(move.action)} came up {listing(_choice_words(self.core, move))}."
        return f"{self._name(player)} chose to {move_words(self.core, move)}."

    def _pieces(self, deed: Doing) -> list[events.Event]:
        """Says the file's words for pieces on the move, and gives the events that had none."""
        return [e for e in deed.events if not (isinstance(e, Carried) and self._journey(e))]

    def _journey(self, event: Carried) -> bool:
        pieces = self.core.pieces
        if event.piece == UNSEEN or (kind := showing(pieces, event.piece)[KIND]) is None:
            return False
        ends = zip(("from", "to"), event[1:], strict=True)
        given = {name: None if site is None or site < 0 else site for name, site in ends}
        given |= {"piece": event.piece} if event.piece >= 0 else {}
        return self._say(Occasion.MOVING, pieces.kinds[kind].name, given)

    def _deed(self, deed: Doing, *, silent: bool) -> None:
        cause, move = deed.cause, self.play.move
        if cause and cause == self.happening.seen.ended_by and not deed.events:
            return  # The ending tells of it.
        if cause and self._say(Occasion.APPLIED, cause.name or "", self._given(move, deed)):
            self.covered |= deed.variables
            return
        start = len(self.told)
        if silent:
            self._pieces(deed)
            self.covered |= deed.variables
        elif left := self._pieces(deed):
            why = f", by {self.happening.seen.game.cited(cause)}" if cause else ""
            self.told.insert(start, f"{events.done(self.core, left)}{why}.")

    def _variables(self, *, quiet: bool) -> set[int]:
        """Tells of new values, and gives the points that have one."""
        left, points = [], set[int]()
        for entry in self.happening.entries:
            variable = self.core.variables[entry.variable]
            keys = list(zip(variable.keys, entry.keys, strict=True))
            points.update(key for type_, key in keys if type_ == POINT)
            given = {f"key {place}": key for place, key in enumerate(entry.keys)}
            worded = self._say(Occasion.CHANGING, variable.name, given)
            if not (worded or quiet or entry.variable in self.covered):
                left.append(entry)
        self.told += events.new_values(self.core, self.happening.glimpses, past=True)
        self.told += events.new_values(self.core, left)
        return points

    def _turn(self) -> None:
        """Announces a turn that does not simply go to the next player round the table."""
        happening = self.happening
        seen, (last, now) = happening.seen, happening.active
        if seen.outcome or seen.turn == happening.earlier.turn:
            return
        if self._say(Occasion.TURN, "", {}, SeenMove(self.play.move, last)):
            return
        names = self.core.players.labels
        if last is None or now is None or len(seen.playing) < 2:
            return
        round_the_table = (*names[last + 1 :], *names[: last + 1])
        if now == last:
            self.told.append(f"It is {possessive(self._name(now))} turn again.")
        elif names[now] != next(name for name in round_the_table if name in seen.playing):
            self.told.append(f"The turn goes to {self._name(now)}, out of the usual order.")
