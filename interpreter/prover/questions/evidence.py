"""Rules seen at work in random play. One real move shows that a rule is neither impossible,
forbidden nor dormant, however hard the game is to encode."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.passes.plan import clauses
from ruleboard.interpreter import State
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.prover.replay import Replayer, asking_engine, listed
from ruleboard.interpreter.prover.results import Undecided

_MOVES = 2_000


def _sighted(replayer: Replayer) -> Iterator[str]:
    encoded, chance = replayer.encoded, Random(0)
    invariants = [c.condition for _, _, c in clauses(replayer.core, Form.ALWAYS, None)]
    start: State = replayer.game(encoded.every).start()
    state = start
    for _ in range(_MOVES):
        encoded.values.budget.check()
        if not (moves := listed(state := state if listed(state) else start)):
            return
        move = chance.choice(moves)
        if all(map(state.evaluate, invariants)):
            explanation = explain(state, move)
            yield from explanation.permitted_by
            yield from (
                c.name for c in explanation.effects if c.name and c.cause.startswith("rule")
            )
        state = state.play(move)


def seen_at_work(replayer: Replayer) -> frozenset[int]:
    """As many as the time allowed shows."""
    names: set[str] = set()
    with suppress(Undecided), asking_engine():
        names.update(_sighted(replayer))
    return frozenset(n for n, rule in enumerate(replayer.core.rules) if rule.name in names)
