"""A game in progress: who sits where, what each may do, and what may be taken back.

Several methods take `held`: the seats of the people at the device that is asking.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random

from ruleboard.dsl.errors import RuleboardError, printable
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine import CHANCE, Move, MoveError, Record, State
from ruleboard.interpreter.engine.concessions import is_concession
from ruleboard.interpreter.engine.happenings import maker
from ruleboard.interpreter.engine.naming import player_name
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.hosting.draws import accepts_draw
from ruleboard.interpreter.hosting.hosted import PERSON, TurnError, UndoError
from ruleboard.interpreter.hosting.watching import WatchedGame, steps_back
from ruleboard.interpreter.players import STRENGTHS, Advice, Player, roll
from ruleboard.interpreter.players.backend import Backend

GUEST = "guest"
"""A person at a device of their own."""
USUAL_STRENGTH = "medium"


class HostedGame(WatchedGame):
    """`seats` gives each player's seat to `PERSON`, `GUEST` or a strength of computer player."""

    def __init__(
        self,
        state: State,
        seats: Mapping[str, str],
        seed: int | None = None,
        seconds: float | None = None,
        backend: Backend = "auto",
    ) -> None:
        super().__init__(state, seed)
        self.seats = dict(seats)
        self.offers: tuple[str, ...] = ()
        """The players who have so far agreed to a draw."""
        self._refusal: tuple[State, str] | None = None
        self.has_secrets = has_secrets(state.game.core)
        self.computers = {
            strength: Player(strength, seconds=seconds, seed=self.seed, backend=backend)
            for strength in STRENGTHS
        }

    @classmethod
    def resume(
        cls,
        record: Record,
        seats: Mapping[str, str],
        seed: int | None = None,
        seconds: float | None = None,
        backend: Backend = "auto",
    ) -> HostedGame:
        hosted = cls(record.state, seats, seed, seconds, backend)
        hosted.offers = record.offers
        return hosted

    @property
    def people(self) -> list[str]:
        return [player for player, who in self.seats.items() if who in (PERSON, GUEST)]

    def reseat(self, seats: Mapping[str, str]) -> None:
        """Gives some or all of the seats to others."""
        for player, who in seats.items():
            if player not in self.seats:
                known = listing(self.seats)
                raise RuleboardError(printable(f"there is no player '{player}': there are {known}"))
            if who not in (PERSON, GUEST, *STRENGTHS):
                raise RuleboardError(printable(f"'{who}' cannot take a seat"))
        self.seats.update(seats)

    def record(self, seats: Mapping[str, str] | None = None) -> Record:
        """A guest's link does not travel with a record, so by default a guest is just a person."""
        seats = seats or self.seats | dict.fromkeys(self.people, PERSON)
        return Record(self.state, seats, offers=self.offers)

    @property
    def text(self) -> str:
        return self.record().text

    # Turns

    @property
    def waiting(self) -> bool:
        """Whether chance or a computer player is to move, or to answer an offer."""
        return self.state.mover not in (None, *self.people) or self._considering is not None

    def check_turn(self, held: Sequence[str]) -> str:
        """The mover, who has to be one of `held`."""
        if (mover := self.state.mover) is None or mover not in held:
            raise TurnError(f"it is {mover}'s move" if mover else "the game is over")
        return mover

    def play(self, held: Sequence[str], move: str) -> None:
        self.check_turn(held)
        try:
            self._move_on(self.state.play(move))
        except MoveError:
            # The same refusal is raised from a guess, whose wording cannot tell of the truth.
            if self.has_secrets:
                as_mover_knows(self.state).play(move)
            raise

    def advance(self) -> None:
        """Makes the move that the game is `waiting` for."""
        state, mover = self.state, str(self.state.mover)
        if (player := self._considering) is not None:
            rng = Random(f"{self.seed}:{self.length}:draw")
            if accepts_draw(self.computers[self.seats[player]], player, state, rng):
                self.offer_draw([player])
            else:
                self.decline_draw([player])
            return
        if mover == CHANCE:
            # Drawn afresh for each move, so that no hint, undo or pause can shift the dice.
            move = roll(state, Random(f"{self.seed}:{len(state.history)}"))
        else:
            move = self.computers[self.seats[mover]].choose(state.view(mover))
        self._move_on(state.play(move))

    def _move_on(self, state: State) -> None:
        """To play on instead of answering is to decline a draw."""
        mover = self.state.mover
        declined = mover in self.to_answer
        self.state = state
        if declined or state.outcome:
            self.offers = ()
        if declined:
            self._refusal = state, f"{player_name(str(mover))} declined the draw."

    def hint(self, held: Sequence[str]) -> list[Advice]:
        return self.computers[USUAL_STRENGTH].advise(self.state.view(self.check_turn(held)))

    def undo(self, held: Sequence[str]) -> list[Move]:
        """Goes back to the last decision of a person. Gives the moves that were taken back."""
        asker = self.state.mover
        if self.has_secrets and asker not in held:
            raise UndoError(
                "in a game with secrets, a move can be taken back only in your own turn"
            )
        for count, (before, after) in enumerate(steps_back(self.state), 1):
            made_by = self._makers(after)
            if made_by == [CHANCE]:
                raise UndoError("chance has moved since the last decision, so that move stands")
            if self.has_secrets and (
                made_by != [asker] or after.observe(str(asker)).stirred_secrets()
            ):
                raise UndoError("taking that move back could give away a secret, so it stands")
            if others := [one for one in made_by if one in self.people and one not in held]:
                raise UndoError(f"the last move is {others[0]}'s to take back")
            if any(one in held for one in made_by):
                taken = self.observe(held).history[-count:]
                self._go_back(before)
                return list(taken)
        raise UndoError("there is no move to take back")

    def redo(self, held: Sequence[str]) -> None:
        """Makes again all that the last undo took back, the computers' replies included."""
        if not held or self.state.mover in self.people:
            self.check_turn(held)
        self.state, self.offers = self._redone(), ()

    def rewind(self, stops: Sequence[int]) -> None:
        """Goes back to each of these moments in turn, as the undos of a saved table had."""
        *later, self.state = self.state, *map(self.state_at, stops)
        self.restore_undone(later)

    def _go_back(self, state: State) -> None:
        self._undone.append((self.state, state))
        self.state, self.offers = state, ()

    def _makers(self, state: State) -> list[str]:
        """Whose decision the last move was."""
        if (seat := maker(state)) is not None:
            return [state.game.players[seat]]
        return state.observe().playing if is_concession(state.move) else [CHANCE]

    # Playing on from an earlier move

    def can_play_from(self, held: Sequence[str]) -> bool:
        return not self._against_going_back(held)

    def play_from(self, held: Sequence[str], at: int) -> None:
        """Goes back to play on from an earlier point. `redo` returns, until a move is made."""
        if objection := self._against_going_back(held):
            raise UndoError(objection)
        if (state := self.state_at(at)) is not self.state:
            self._go_back(state)

    def _against_going_back(self, held: Sequence[str]) -> str:
        if self.people and not held:
            return "only someone with a seat can play on from an earlier move"
        if self.state.outcome is None:
            if self.has_secrets and self.people:
                return "going back could give away a secret, so it waits until the game is over"
            if others := [person for person in self.people if person not in held]:
                return f"going back would take back {others[0]}'s moves, so it waits until the end"
        return ""

    # Resigning, and agreeing a draw

    def resign(self, held: Sequence[str], player: str | None = None) -> None:
        """Gives up, in turn or not. `player` says for whom, where that is not plain."""
        player, seen = self._speaking(held, player), self.state.observe()
        # What a turn has begun, such as picking a piece up, would be left for the others to find.
        if len(seen.playing) > 2 and player == seen.mover and seen.owes_move:
            raise TurnError("the others play on, so finish this turn before you resign")
        self.state, self.offers = self.state.resign(player), ()

    @property
    def to_answer(self) -> list[str]:
        """Those who have yet to agree to the draw that is on offer."""
        playing = self.state.observe().playing if self.offers else ()
        return [player for player in playing if player not in self.offers]

    @property
    def _considering(self) -> str | None:
        return next((player for player in self.to_answer if player not in self.people), None)

    def offer_draw(self, held: Sequence[str], player: str | None = None) -> None:
        """Offers a draw, or agrees to one. It is a draw once all who are still in have agreed."""
        player = self._speaking([one for one in held if one not in self.offers] or held, player)
        if len(self.state.game.players) < 2:
            raise TurnError("there is nobody to agree a draw with")
        self.offers = tuple(dict.fromkeys((*self.offers, player)))
        if not self.to_answer:
            self.state, self.offers = self.state.agree_draw(), ()

    def decline_draw(self, held: Sequence[str], player: str | None = None) -> None:
        """Turns an offer down, or withdraws one's own."""
        if not self.offers:
            raise TurnError("no draw is on offer")
        asked = next((one for one in (*self.to_answer, *self.offers) if one in held), None)
        player = self._speaking(held, player or asked)
        deed = "withdrew the offer of a draw" if player in self.offers else "declined the draw"
        self.offers, self._refusal = (), (self.state, f"{player_name(player)} {deed}.")

    @property
    def notice(self) -> str:
        """How an offer of a draw stands, if there is anything to say."""
        if self.offers:
            return f"{listing(map(player_name, self.offers))} offered a draw."
        return self._refusal[1] if self._refusal and self._refusal[0] is self.state else ""

    def _speaking(self, held: Sequence[str], player: str | None) -> str:
        """Which of a device's players is meant."""
        if self.state.outcome is not None:
            raise TurnError("the game is over")
        able = [one for one in self.state.observe().playing if one in held]
        if not able:
            raise TurnError("only a player who is still in can do that")
        if player is None and (len(able) == 1 or self.state.mover in able):
            return able[0] if len(able) == 1 else str(self.state.mover)
        if player is None or player not in able:
            raise TurnError(f"say which player: {listing(able, 'or')}")
        return player


def saved_seats(record: Record, *more: str) -> dict[str, str]:
    """A record may call a player anything. All but the strengths, and `more`, are people.

    One that names nobody is seated like a new game: a person first, and then the computer.
    """
    players = record.state.game.players
    if not record.players:
        return dict.fromkeys(players, USUAL_STRENGTH) | {players[0]: PERSON}
    named = {player: who for player, who in record.players.items() if who in (*STRENGTHS, *more)}
    return dict.fromkeys(players, PERSON) | named


def as_mover_knows(state: State) -> State:
    """A state that the mover cannot tell from this one, in which to explain or refuse a move."""
    return state.view(str(state.mover)).sample(Random(0))
