"""What each device may be shown and told of a game in progress. Nothing here changes the game.

`held` is the seats of the people at the device that is asking.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from ruleboard.dsl.prose import counted
from ruleboard.interpreter import narration
from ruleboard.interpreter.engine import Observation, State
from ruleboard.interpreter.engine.secrecy import secrets_of
from ruleboard.interpreter.hosting.hosted import Hosted, UndoError


class WatchedGame(Hosted[State]):
    def __init__(self, state: State, seed: int | None) -> None:
        super().__init__(state.game.title, seed)
        self.state = state
        self._stories: dict[int, narration.Story] = {}

    @property
    @abstractmethod
    def people(self) -> list[str]:
        """The players from whom secrets have to be kept."""

    @property
    def moment(self) -> State:
        return self.state

    # Looking back

    @property
    def length(self) -> int:
        """How many moves have been made at this table, or in the record that it opened."""
        return len(states_to(self.state)) - 1

    def state_at(self, at: int) -> State:
        """The state after so many moves."""
        states = states_to(self.state)
        if not 0 <= at < len(states):
            raise UndoError(
                f"there is no move {at}: the game has {counted(len(states) - 1, 'move')}"
            )
        return states[at]

    # Narration

    def story(self, held: Sequence[str], looking: str | None = None) -> list[narration.Telling]:
        """The whole game in sentences, as far as `observe` would show it."""
        seen = self.observe(held, looking)
        return self._stories.setdefault(seen.listeners, narration.Story()).up_to(seen)

    def news(self, held: Sequence[str], looking: str | None = None) -> list[narration.Telling]:
        """The end of the story: this viewer's own last turn, and all that has happened since."""
        mover = self.state.mover
        viewers = [looking] if looking else [mover] if mover in held else held
        return narration.since_turn_of(self.story(held, looking), viewers)

    def question(self, held: Sequence[str], looking: str | None = None) -> narration.Asking | None:
        mover = self.state.mover
        asked = mover in held and (looking == mover or not (looking or self.must_pass(held)))
        return narration.question(self.observe(held, looking), asked=asked)

    def ending(self, held: Sequence[str], looking: str | None = None) -> narration.Finale | None:
        return narration.ending(self.observe(held, looking), held)

    # Secrets

    def must_pass(self, held: Sequence[str]) -> bool:
        """Whether these people may not all see the same, and so have to pass the device round."""
        if secrets_of(self.state.game.core).beyond_piles:
            return len(held) > 1
        return len({tuple(self.state.observe(person).hidden) for person in held}) > 1

    def observe(
        self, held: Sequence[str], looking: str | None = None, at: int | None = None
    ) -> Observation:
        """What a device may show: all that its people know, or with `looking`, what that one does.

        A device with no seat is shown what every player knows. Where only computers play there is
        nobody to keep a secret from. With `at`, it is the position after so many moves.
        """
        state = self.state if at is None else self.state_at(at)
        if not self.people:
            return state.observe(secrets=True)
        if looking is None and held and not self.must_pass(held):
            looking = next((person for person in held if person == self.state.mover), held[0])
        return state.view(looking) if looking else state.observe(*held)


def states_to(state: State) -> list[State]:
    """Every state from the start to this one, so that each is at the number of its moves."""
    return [state, *(before for before, _ in steps_back(state))][::-1]


def steps_back(state: State) -> Iterator[tuple[State, State]]:
    """The states before and after each move so far, latest first."""
    while (before := state.previous) is not None:
        yield before, state
        state = before
