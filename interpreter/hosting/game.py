"""A game in progress: who sits where, what each may be told, and what may be taken back.

Several methods take `held`: the seats of the people at the device that is asking.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from ruleboard.interpreter.engine import CHANCE, Move, MoveError, Observation, Record, State
from ruleboard.interpreter.engine.secrecy import has_secrets, secrets_of
from ruleboard.interpreter.hosting.hosted import PERSON, Hosted, TurnError, UndoError
from ruleboard.interpreter.players import STRENGTHS, Advice, Player, roll
from ruleboard.interpreter.players.backend import Backend

GUEST = "guest"
"""A person at a device of their own."""
USUAL_STRENGTH = "medium"


class HostedGame(Hosted[State]):
    """`seats` gives each player's seat to `PERSON`, `GUEST` or a strength of computer player."""

    def __init__(
        self,
        state: State,
        seats: Mapping[str, str],
        seed: int | None = None,
        seconds: float | None = None,
        backend: Backend = "auto",
    ) -> None:
        super().__init__(state.game.title, seed)
        self.state, self.seats = state, dict(seats)
        self.people = [player for player, who in seats.items() if who in (PERSON, GUEST)]
        self.has_secrets = has_secrets(state.game.core)
        self.computers = {
            strength: Player(strength, seconds=seconds, seed=self.seed, backend=backend)
            for strength in STRENGTHS
        }

    @property
    def moment(self) -> State:
        return self.state

    @property
    def text(self) -> str:
        """A guest's link does not travel with a record, so there a guest is just a person."""
        return Record(self.state, self.seats | dict.fromkeys(self.people, PERSON)).text

    # Turns

    @property
    def waiting(self) -> bool:
        """Whether the next move is chance's or a computer player's."""
        return self.state.mover not in (None, *self.people)

    def check_turn(self, held: Sequence[str]) -> str:
        """The mover, who has to be one of `held`."""
        if (mover := self.state.mover) is None or mover not in held:
            raise TurnError(f"it is {mover}'s move" if mover else "the game is over")
        return mover

    def play(self, held: Sequence[str], move: str) -> None:
        self.check_turn(held)
        try:
            self.state = self.state.play(move)
        except MoveError:
            # The same refusal is raised from a guess, whose wording cannot tell of the truth.
            if self.has_secrets:
                as_mover_knows(self.state).play(move)
            raise

    def advance(self) -> None:
        """Makes the move that the game is `waiting` for."""
        state, mover = self.state, str(self.state.mover)
        if mover == CHANCE:
            # Drawn afresh for each move, so that no hint, undo or pause can shift the dice.
            move = roll(state, Random(f"{self.seed}:{len(state.history)}"))
        else:
            move = self.computers[self.seats[mover]].choose(state.view(mover))
        self.state = state.play(move)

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
            if before.mover == CHANCE:
                raise UndoError("chance has moved since the last decision, so that move stands")
            if self.has_secrets and (
                before.mover != asker or after.observe(str(asker)).stirred_secrets()
            ):
                raise UndoError("taking that move back could give away a secret, so it stands")
            if before.mover in held:
                taken = self.observe(held).history[-count:]
                self._undone.append((self.state, before))
                self.state = before
                return list(taken)
            if before.mover in self.people:
                raise UndoError(f"the last move is {before.mover}'s to take back")
        raise UndoError("there is no move to take back")

    def redo(self, held: Sequence[str]) -> None:
        """Makes again all that the last undo took back, the computers' replies included."""
        self.check_turn(held)
        self.state = self._redone()

    # Secrets

    def must_pass(self, held: Sequence[str]) -> bool:
        """Whether these people may not all see the same, and so have to pass the device round."""
        if secrets_of(self.state.game.core).beyond_piles:
            return len(held) > 1
        return len({tuple(self.state.observe(person).hidden) for person in held}) > 1

    def observe(self, held: Sequence[str], looking: str | None = None) -> Observation:
        """What a device may show: all that its people know, or with `looking`, what that one does.

        A device with no seat is shown what every player knows. Where only computers play there is
        nobody to keep a secret from.
        """
        if not self.people:
            return self.state.observe(secrets=True)
        if looking is None and held and not self.must_pass(held):
            looking = next((person for person in held if person == self.state.mover), held[0])
        return self.state.view(looking) if looking else self.state.observe(*held)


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


def steps_back(state: State) -> Iterator[tuple[State, State]]:
    """The states before and after each move so far, latest first."""
    while (before := state.previous) is not None:
        yield before, state
        state = before


def history(state: State, seen: Observation) -> list[tuple[int, str | None, Move]]:
    """Each move that led to `state` as it was seen, after the number of its turn and its maker."""
    makers = [(before.turn + 1, before.mover) for before, _ in steps_back(state)][::-1]
    return [(*maker, move) for maker, move in zip(makers, seen.history, strict=True)]
