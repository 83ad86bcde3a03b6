"""What a player finds out about a game before it trusts look-ahead there, a little at a time.

It learns an evaluation in a few rounds of self-play, and then tries look-ahead against the tree
search. Work is counted and never timed, so the outcome is the same however it was interrupted.
"""

from __future__ import annotations

import hashlib
import json
import threading
from collections.abc import Generator, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from attrs import asdict, evolve, frozen

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.native import NativeGame, PackedPosition, TreeSearch
from ruleboard.interpreter.native.runtime.jit import CacheEntry
from ruleboard.interpreter.native.runtime.looking import LookAhead
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.compiled import EXPLORATION
from ruleboard.interpreter.players.looking.learning import fitted, self_play, share_of
from ruleboard.interpreter.players.looking.survey import FirstGuess

_ROUNDS, _KEPT = 8, 8
_PLAYOUT_MOVES, _BURSTS = 50_000, 10
"""For each move of a trial, the work of the tree search and of look-ahead. They take about as
long as each other."""
_LEAD, _TRIALS, _LONGEST = 3, 12, 300
"""The trial ends once a side is so many wins ahead, or after so many games of so many moves."""


@frozen
class Knowledge:
    weights: list[float]
    suits: bool
    """Whether look-ahead is the better player. Until the study is `done`, that is a guess."""
    done: bool = False
    rounds: int = 0
    trials: int = 0
    won: int = 0
    lost: int = 0


class Study:
    def __init__(self, name: str, native: NativeGame, start: PackedPosition) -> None:
        sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
        stated = native.game.core.advantage is not None
        about = f"study {name} {hashlib.sha256(sources).hexdigest()}"
        self._entry, self._lock = CacheEntry(about, True), threading.Lock()
        if kept := self._entry.read():
            self.known = Knowledge(**json.loads(kept))
        else:
            survey = FirstGuess(LookAhead(native, start), start)
            # An author who states an evaluation is taken at their word.
            self.known = Knowledge(survey.weights(), survey.takes or stated, stated)
        self._native, self._start = native, start
        self._steps: Iterator[None] = self._run()

    def advance(self, budget: SearchBudget) -> None:
        """Goes on until the time is up, unless another thread is at it."""
        if not self.known.done and self._lock.acquire(blocking=False):
            try:
                for _ in self._steps:
                    if budget.late:
                        return
            except RuleboardError:
                self._keep(evolve(self.known, suits=False, done=True))
            except KeyboardInterrupt:
                self._steps = self._run()
                raise
            finally:
                self._lock.release()

    def _keep(self, known: Knowledge) -> None:
        self.known = known
        self._entry.write(json.dumps(asdict(known)).encode())

    def _run(self) -> Iterator[None]:
        looker = LookAhead(self._native, self._start)
        while (known := self.known).rounds < _ROUNDS:
            looker.weigh(known.weights)
            lessons = yield from self_play(looker, self._start, Random(known.rounds))
            weights = fitted(lessons, looker.features, known.weights)
            self._keep(evolve(known, weights=weights, rounds=known.rounds + 1))
        while not (known := self.known).done:
            looker.weigh(known.weights)
            share = yield from self._trial(looker, known.trials)
            won, lost, trials = (
                known.won + (share == 1),
                known.lost + (share == 0),
                known.trials + 1,
            )
            known, ahead = evolve(known, won=won, lost=lost, trials=trials), won - lost >= _LEAD
            if ahead or lost - won >= _LEAD or trials == _TRIALS:
                # Quick games often end level, and then the guess stands.
                suits = ahead or (known.suits and lost - won < _LEAD - 1)
                known = evolve(known, suits=suits, done=True)
            self._keep(known)

    def _trial(self, looker: LookAhead, number: int) -> Generator[None, None, float]:
        """One game against the tree search. Gives look-ahead's share of it."""
        native, position, rng, seat = self._native, self._start, Random(number), number % 2
        sample = native.playouts(position, 20, move_cap=1_000)
        simulations = max(20, _PLAYOUT_MOVES * sample.games // sample.moves)
        tree = TreeSearch(native, position, exploration=EXPLORATION)
        for _ in range(_LONGEST):
            if position.mover is None:
                break
            moves = native.moves(position)
            if len(moves) > 1 and position.mover == seat:
                yield from islice(looker.search(position, rng.getrandbits(63)), _BURSTS)
                moves = [prospect.move for prospect in looker.prospects()] or moves
            elif len(moves) > 1:
                tree.restart(position, rng.getrandbits(63))
                tree.run(simulations)
                found = tree.branches()
                moves = [
                    max(found, key=lambda b: (b.proven == "win", b.proven != "loss", b.visits)).move
                ]
            position = native.play(position, moves[0])
            yield
        return share_of(position, seat)


_studies: dict[str, Study] = {}


def study_of(native: NativeGame, start: PackedPosition) -> Study:
    """All the players of a game share one, so that each takes it up where the last left off."""
    game = native.game.core
    name = f"{fingerprint(game)} {game.advantage and fingerprint(game.advantage)}"
    study = _studies.pop(name, None) or Study(name, native, start)
    _studies[name] = study
    for stale in list(_studies)[:-_KEPT]:
        _studies.pop(stale, None)
    return study
