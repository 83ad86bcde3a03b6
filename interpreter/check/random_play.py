"""Random play in search of stuck players, rules that fail, and games that do not end."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from random import Random

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import TURNS
from ruleboard.dsl.core.types import Int
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.errors import Diagnostic
from ruleboard.interpreter.check.faults import Doubt, Fault, Version
from ruleboard.interpreter.engine import Game, RuleError, State
from ruleboard.interpreter.prover import OutOfTime, time_limit

GAMES = 100
"""How many games each version of the game gets, if there is time."""
LONGEST = 3_000
"""A game that is still going after this many moves is taken to be endless."""
_RETRIES = 300


@frozen
class _Failure:
    error: RuleError
    state: State
    move: str | None
    moves: tuple[str, ...]

    @property
    def sort(self) -> tuple[str, str | None]:
        return self.error.kind, self.error.rule


class RandomPlay:
    def __init__(self, versions: Sequence[Version], seed: int) -> None:
        self.versions, self.seed = versions, seed
        self.games = 0
        self.doubts: list[Doubt] = []
        self._endless: dict[Game, Fault | None] = {}
        self._wrong_total: list[Fault] = []
        self._failures: dict[object, tuple[Version, _Failure]] = {}

    def run(self, deadline: float) -> list[Fault]:
        """The versions take turns. The last part of the time goes to shortening the records."""
        try:
            with time_limit(deadline - (deadline - time.monotonic()) / 5):
                for number, version in product(range(GAMES), self.versions):
                    if version.game not in self._endless:
                        self._one_game(version, Random(f"{self.seed} {number}"))
                        self.games += 1
        except OutOfTime:
            if (unplayed := len(self.versions) - self.games) > 0:
                which = f"{unplayed} of the {len(self.versions)} settings of the options"
                under = f" under {which}" if len(self.versions) > 1 else ""
                self.doubts.append(Doubt(f"time ran out before a random game ended{under}"))
        shortened = [_fault(v, self._shortened(f, deadline)) for v, f in self._failures.values()]
        endless = [fault for fault in self._endless.values() if fault]
        return [*shortened, *self._wrong_total, *endless[:1]]

    def _one_game(self, version: Version, rng: Random) -> None:
        end = self._play(version.game.start(), rng, LONGEST)
        if isinstance(end, _Failure):
            known = self._failures.get(end.sort)
            if known is None or (known[0] is version and len(end.moves) < len(known[1].moves)):
                self._failures[end.sort] = version, end
        elif end.outcome is None:
            self._too_long(version, end)
        else:
            self._add_up(version, end, sum(end.outcome.payoffs.values()))

    def _add_up(self, version: Version, end: State, total: float) -> None:
        """Nothing holds play to a payoff's `total`, but other programs are told to rely on it."""
        core, book = version.game.core, version.game.rulebook
        if not core.payoff or core.payoff.total in (None, total):
            return
        message = f"the payoffs add up to {total}, but the game says {core.payoff.total}"
        lines = book.declarations if book else ()
        span = next((line.span for line in lines if isinstance(line, s.Payoff)), None)
        diagnostic = Diagnostic(message, span, "mend the rules, or leave out 'with total'", "total")
        moves = tuple(map(str, end.history))
        if all(len(moves) < len(known.moves or ()) for known in self._wrong_total):
            self._wrong_total = [Fault(diagnostic, version.options, (), core, end, moves=moves)]

    def _play(self, state: State, rng: Random, most: int) -> State | _Failure:
        move = None
        try:
            for _ in range(most):
                if state.outcome is not None:
                    break
                move = None
                move = rng.choice(state.moves)
                state = state.play(move)
        except RuleError as error:
            moves = tuple(map(str, [*state.history, *filter(None, [move])]))
            return _Failure(error, state, str(move) if move else None, moves)
        return state

    def _shortened(self, best: _Failure, deadline: float) -> _Failure:
        """Plays afresh from points along the record, and keeps any quicker way to the same end."""
        rng = Random(self.seed)
        with suppress(OutOfTime), time_limit(deadline):
            for _ in range(_RETRIES):
                path = best.state._path()
                at = int(len(path) * rng.random() ** 2)
                end = self._play(path[at], rng, len(best.moves) - at)
                if isinstance(end, _Failure) and end.sort == best.sort:
                    best = min(best, end, key=lambda failure: len(failure.moves))
        return best

    def _too_long(self, version: Version, end: State) -> None:
        core = version.game.core
        message = f"a random game was still going after {LONGEST:,} moves"
        if _waits_longer(end):
            doubt = Doubt(f"{message}, short of the rules' own limit on turns")
            self.doubts += [doubt] * (doubt not in self.doubts)
            self._endless[version.game] = None
            return
        if (loop := _first_loop(end)) is not None:
            end, earlier = loop
            when = f"after move {earlier}" if earlier else "at the start"
            message += f"; this record comes back to the position {when}"
        hint = "add a rule such as 'draw when turns >= 200'"
        diagnostic = Diagnostic(message, None, hint, "unending")
        moves = tuple(map(str, end.history))
        fault = Fault(diagnostic, version.options, (), core, end, moves=moves)
        self._endless[version.game] = fault


def _first_loop(end: State) -> tuple[State, int] | None:
    """The first position to come round again, the count of turns aside, and when it first stood."""
    seen: dict[object, int] = {}
    for number, state in enumerate(end._path()):
        now = state.snapshot()
        variables = frozenset(item for item in now.variables.items() if item[0][0] != TURNS)
        key = frozenset(now.stacks.items()), now.piles, variables, now.pc, now.pending
        if (earlier := seen.setdefault(key, number)) != number:
            return state, earlier
    return None


def _waits_longer(state: State) -> bool:
    """Whether a rule compares the turns played with a number that they have yet to reach."""
    clauses = [clause for rule in state.game.core.rules for clause in rule.clauses]
    nodes = list(walk(*(clause.condition for clause in clauses)))
    counts = any(isinstance(node, x.Read) and node.variable == TURNS for node in nodes)
    numbers = (n.value for n in nodes if isinstance(n, x.Const) and isinstance(n.type, Int))
    return counts and any(number is not None and number > state.turn for number in numbers)


def _fault(version: Version, failure: _Failure) -> Fault:
    error = failure.error
    rules = (error.rule,) if error.rule else ()
    return Fault(
        error.diagnostic, version.options, rules, version.game.core, failure.state, failure.move,
        moves=failure.moves,
    )  # fmt: skip
