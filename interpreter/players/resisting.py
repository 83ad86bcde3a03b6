"""How to play a lost position: so that the others have the most ways to go wrong."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from statistics import fmean

from ruleboard.interpreter.engine import RuleError, State
from ruleboard.interpreter.players.advice import Advice, ranked
from ruleboard.interpreter.players.budget import SearchBudget
from ruleboard.interpreter.players.estimate import estimator_of
from ruleboard.interpreter.players.luck import roll

_ROUNDS = 8
_SIMULATIONS = 300
_REPLIES = 50


def resisting(
    state: State,
    lost: list[Advice],
    budget: SearchBudget,
    rng: Random,
    search: Callable[[State, SearchBudget, Random], list[Advice]],
) -> list[Advice]:
    """Reorders moves that all lose, by how things stand after a random reply to each."""
    seat, estimator = state.game.players.index(state.mover or ""), estimator_of(state.game)

    def prospects(after: State, part: SearchBudget) -> float:
        for _ in range(_REPLIES):
            if after.outcome:
                return estimator.result(after)[seat]
            if after.mover == state.mover:
                best = ranked(search(after, part, rng))[0]
                return best.value + (best.proven != "loss")
            after = after.play(roll(after, rng))
        return 0.0

    found: dict[Advice, list[float]] = {advice: [] for advice in lost}
    for done, advice in enumerate(lost * _ROUNDS):
        if budget.spent:
            break
        part = budget.share(len(lost) * _ROUNDS - done)
        part.simulations = min(part.simulations, _SIMULATIONS)
        with suppress(RuleError):
            found[advice].append(prospects(state.play(advice.move), part))
    return sorted(lost, key=lambda advice: -fmean(found[advice] or [0]))
