"""One game of a playtest, from its seed to a few numbers about it."""

from __future__ import annotations

import pickle
from collections import Counter
from functools import lru_cache
from random import Random

from attrs import evolve, field, frozen

from ruleboard.dsl.core.game import Form
from ruleboard.interpreter.engine import Game, Move, MoveError, RuleError, State, explain
from ruleboard.interpreter.players import Player, roll
from ruleboard.interpreter.players.backend import Backend
from ruleboard.interpreter.playtest.fortunes import Fortunes

_RESTRICTIONS = (Form.NEVER, Form.ALWAYS, Form.MUST)


@frozen
class Fixture:
    """Everything that decides a game, so that it goes the same way wherever it is played."""

    subject: int
    number: int
    game: bytes = field(repr=False)
    """Pickled once for all its trials, so that a worker need build it only once."""
    backend: Backend
    seed: int
    simulations: tuple[int, ...]
    """For each seat; 0 plays at random."""
    move_limit: int
    rung: int | None = None
    """In a match between unequal players, which one."""
    traced: bool = False

    @property
    def key(self) -> object:
        return self.subject, self.rung, self.number

    def run(self) -> Played:
        return play(self)


@frozen
class Played:
    subject: int
    number: int
    rung: int | None
    winners: tuple[int, ...] | None
    """None when the game faulted or was cut off."""
    ending: str
    """The rule that ended it, or the fault; empty when it was cut off."""
    turns: int
    moves: int
    widths: Counter[int]
    """How many of the players' decisions had each number of legal moves."""
    rules: Counter[str] | None
    """How often each rule mattered, if the game was traced."""
    payoffs: tuple[float, ...] = ()
    opening: tuple[int, str] | None = None
    """The first move that a player chose, after that player's seat."""
    reversed: bool = False
    settled: int = 0

    @property
    def key(self) -> object:
        return self.subject, self.rung, self.number


class Tracer:
    """Finds the rules that matter at a move, by trying the game without each."""

    def __init__(self, game: Game) -> None:
        self._core = game.core
        self._names = {rule.name for rule in game.core.rules}
        self._restrictions = [rule.name for rule in game.core.rules if rule.form in _RESTRICTIONS]
        self._games: dict[str, Game] = {}

    def mattered(self, state: State, move: Move) -> set[str]:
        """Those that permit the move or end the game, those without which there would be other
        moves to choose from, and those without which it would lead somewhere else."""
        told, snapshot = explain(state, move), state.snapshot()
        after = told.state and told.state.snapshot()
        names = self._names & {*told.permitted_by, told.outcome and told.outcome.rule}
        active = self._names & {effect.name for effect in told.effects if effect.changes}
        for name in (*self._restrictions, *(active - names)):
            try:
                other = self._without(name).restore(snapshot)
                same = name in active or other.moves == state.moves
                same = same and other.play(move).snapshot() == after
            except (MoveError, RuleError):
                same = False
            if not same:
                names.add(name)
        return names

    def _without(self, name: str) -> Game:
        if name not in self._games:
            rules = tuple(rule for rule in self._core.rules if rule.name != name)
            self._games[name] = Game(evolve(self._core, rules=rules))
        return self._games[name]


@lru_cache(maxsize=64)
def _unpacked(packed: bytes) -> tuple[Game, Tracer]:
    game: Game = pickle.loads(packed)
    return game, Tracer(game)


def play(trial: Fixture) -> Played:
    game, tracer = _unpacked(trial.game)
    rng = Random(f"{trial.seed}:{trial.rung}:{trial.number}")
    players = {
        name: Player(simulations=simulations, seed=rng.getrandbits(63), backend=trial.backend)
        for name, simulations in zip(game.players, trial.simulations, strict=True)
        if simulations
    }
    widths: Counter[int] = Counter()
    rules: Counter[str] | None = Counter() if trial.traced else None
    state, moves, ending, winners = game.start(), 0, "", None
    fortunes, opening = Fortunes(len(game.players)), None
    try:
        while state.mover is not None and moves < trial.move_limit:
            if state.mover in game.players:
                widths[len(state.moves)] += 1
            if state.mover in players and len(state.moves) > 1:
                best = players[state.mover].advise(state.view(state.mover))[0]
                fortunes.note(game.players.index(state.mover), best.value)
                move = best.move
            else:
                move = roll(state, rng)
            if opening is None and state.mover in game.players and len(state.moves) > 1:
                opening = game.players.index(state.mover), str(move)
            if rules is not None:
                rules.update(tracer.mattered(state, move))
            state, moves = state.play(move), moves + 1
    except RuleError as error:
        ending = f"{error.span}: " * bool(error.span) + error.diagnostic.message
    if state.outcome:
        ending = state.outcome.rule or "the play block"
        winners = tuple(map(game.players.index, state.outcome.winners))
    payoffs = tuple(state.outcome.payoffs.values()) if state.outcome else ()
    numbers = state.turn, moves, widths, rules
    course = opening, fortunes.reversed(winners or ()), fortunes.settled(winners or ())
    return Played(
        trial.subject, trial.number, trial.rung, winners, ending, *numbers, payoffs, *course
    )
