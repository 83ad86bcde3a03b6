"""A computer player: how hard it thinks, where, and what it is allowed to know."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from random import Random
from typing import TYPE_CHECKING, get_args

from attrs import frozen

from ruleboard.dsl.errors import RuleboardError, suggest
from ruleboard.interpreter.engine import Game, Move, State, View
from ruleboard.interpreter.engine.secrecy import SecretError, has_secrets
from ruleboard.interpreter.players.advice import Advice, pooled, ranked
from ruleboard.interpreter.players.backend import Backend, select
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.resisting import resisting
from ruleboard.interpreter.players.search import EngineSearch, Habits

if TYPE_CHECKING:
    from ruleboard.interpreter.players.compiled import CompiledSearch
    from ruleboard.interpreter.players.foresight import Foresight

_WORTH_COMPILING = 200
"""The simulations a move from which `auto` compiles."""
_WIDE = 8
"""With fewer legal moves than this, a strength thinks for less in proportion."""
_GUESSES = {"native": 8, "python": 2}
_MOVES_RETRACED = 1_500
"""Each guess plays the whole game again, so a long game gets fewer."""


class PlayerError(RuleboardError):
    """A computer player was given a setting, or a view, that it cannot use."""


@frozen
class Strength:
    about: str
    simulations: int
    effort: int
    """A second limit for the engine, which would take too long over so many simulations."""
    seconds: float
    """A backstop. A search that meets it depends on the machine, and so may not repeat."""


STRENGTHS: Mapping[str, Strength] = {
    "random": Strength("plays any legal move", 0, 0, 0),
    "easy": Strength("takes a quick look", 100, 1_000, 1),
    "medium": Strength("thinks for up to a second or two", 20_000, 10_000, 2),
    "hard": Strength("thinks for several seconds", 1_000_000, 60_000, 8),
}


def _at_random(view: View, rng: Random) -> list[Advice]:
    moves = list(view.moves)
    rng.shuffle(moves)
    return [Advice(move, 0, 1 / max(2, len(view.game.players))) for move in moves]


class Player:
    """Chooses moves by proof, look-ahead or Monte Carlo tree search. `seconds` and `simulations`,
    for each move, take the place of the strength's own limits, and `simulations` asks for the tree
    search alone.

    With a seed, the same view gets the same answer, so long as time is not what ends the search,
    and look-ahead is not still learning the game.
    """

    def __init__(
        self,
        strength: str = "medium",
        *,
        seconds: float | None = None,
        simulations: int | None = None,
        seed: int | None = None,
        backend: Backend = "auto",
    ) -> None:
        if strength not in STRENGTHS:
            known = f"the strengths are {', '.join(STRENGTHS)}"
            hint = f"{suggest(strength, STRENGTHS)} {known}".strip()
            raise PlayerError(f"no computer player is called '{strength}': {hint}")
        if backend not in get_args(Backend):
            raise PlayerError(f"the backend must be auto, python or native, not '{backend}'")
        if seconds is not None and not 0 < seconds < math.inf:
            raise PlayerError(f"the time for a move must be more than 0 seconds, not {seconds}")
        if simulations is not None and simulations < 1:
            raise PlayerError(f"a search needs at least 1 simulation, not {simulations}")
        self.strength, self.seconds, self.simulations = strength, seconds, simulations
        self.seed, self.backend = seed, backend
        self.backend_note = ""
        """Why the last search ran as machine code, or did not."""
        self._game: Game | None = None
        self._compiled: CompiledSearch | None = None
        self._foresight: Foresight | None = None

    def choose(self, view: View) -> Move:
        """The move to make, for the player whose view it is."""
        return self.advise(view)[0].move

    def advise(self, view: View) -> list[Advice]:
        """Every legal move, best first."""
        if not isinstance(view, View):
            raise PlayerError("a computer player takes a view: pass state.view(state.mover)")
        rng = Random(None if self.seed is None else f"{self.seed}:{len(view.history)}")
        if view.mover != view.player:
            waiting = f"it is {view.mover}'s move" if view.mover else "the game is over"
            raise PlayerError(f"{view.player} has no move to choose: {waiting}")
        moves = list(view.moves)
        if self.strength == "random" or len(moves) == 1:
            return _at_random(view, rng)
        try:
            state = view.sample(rng)
        except SecretError as error:
            self.backend_note = f"{error}, so this move is a random one"
            return _at_random(view, rng)
        self._prepare(state)
        compiled = self._compiled is not None
        budget = self._budget(compiled, len(moves))
        if not has_secrets(view.game.core):
            tree = partial(self._in_the_open, state, budget, rng)
            if self._foresight:
                with self._falling_back():
                    return self._foresight.advise(state, budget, rng, tree)
            return tree()
        guesses = int(min(_GUESSES["native" if compiled else "python"], budget.simulations))
        states, habits = [state], Habits()
        with suppress(SecretError):
            while len(states) < min(guesses, max(2, _MOVES_RETRACED // (len(view.history) + 1))):
                states.append(view.sample(rng))
        searches = [
            self._search(guess, budget.share(len(states) - done), rng, habits)
            for done, guess in enumerate(states)
        ]
        rng.shuffle(moves)  # An opponent could count on ties that always went the same way.
        advice = pooled(searches, moves)
        # A vote says which move is best most often, but a payoff asks by how much.
        return sorted(advice, key=lambda one: -one.value) if view.game.core.payoff else advice

    def _in_the_open(self, state: State, budget: SearchBudget, rng: Random) -> list[Advice]:
        search = partial(self._search, habits=Habits())
        advice = search(state, budget, rng)
        return (
            resisting(state, advice, budget, rng, search) if advice[0].proven == "loss" else advice
        )

    def _budget(self, compiled: bool, moves: int = _WIDE) -> SearchBudget:
        if self.seconds or self.simulations:
            return SearchBudget(self.simulations or math.inf, math.inf, self.seconds or math.inf)
        own, part = STRENGTHS[self.strength], min(1, moves / _WIDE)
        effort = math.inf if compiled else own.effort * part
        return SearchBudget(round(own.simulations * part), effort, own.seconds * part)

    def _prepare(self, state: State) -> None:
        """Compiles a new game, if that repays, before the clock starts."""
        if state.game is self._game:
            return
        repays = self._budget(True).simulations >= _WORTH_COMPILING
        native, self.backend_note = select(state.game, self.backend, repays=repays)
        self._compiled = self._foresight = None
        with self._falling_back():
            if native:
                from ruleboard.interpreter.players.compiled import CompiledSearch

                self._compiled = CompiledSearch(native, state)
            self._game = state.game
            if repays and not self.simulations:
                from ruleboard.interpreter.players.foresight import Foresight

                self._foresight = Foresight.of(state, native)

    @contextmanager
    def _falling_back(self) -> Iterator[None]:
        """A fault in a line that may never be played must not end the real game."""
        try:
            yield
        except RuleboardError as error:
            self.backend_note = f"machine code could not search this position: {error}"

    def _search(
        self, state: State, budget: SearchBudget, rng: Random, habits: Habits
    ) -> list[Advice]:
        if self._compiled:
            with self._falling_back():
                return ranked(self._compiled.advise(state, budget, rng.getrandbits(63)))
        return EngineSearch(state, budget, rng, habits).advise()
