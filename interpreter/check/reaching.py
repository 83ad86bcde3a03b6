"""Looks, by random play, for moves that lead to a clash which the prover has found."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from random import Random

from attrs import frozen

from ruleboard.dsl.core.game import PLAYING, Form
from ruleboard.interpreter.engine import Game, Move, MoveError, RuleError, State, explain
from ruleboard.interpreter.prover import Finding, OutOfTime, at_work, time_limit, without_rules

_GAMES = 100
_LONGEST = 1_000


@frozen
class Route:
    """A real position that shows a clash, and the moves that lead there."""

    state: State
    move: Move
    """The move that sets off both rules, which is the last of `moves`; or the one overruled."""
    moves: tuple[str, ...]
    points: tuple[str, ...] = ()


def _results(state: State) -> dict[str, str]:
    """What has become of each player who is out, or whose game is over."""
    players = state.game.players
    playing = state.snapshot().variables.get((PLAYING, ()), -1)
    results = {name: "lose" for seat, name in enumerate(players) if not playing >> seat & 1}
    if outcome := state.outcome:
        results = dict.fromkeys(players, "lose" if outcome.winners else "draw") | results
        results |= dict.fromkeys(outcome.winners, "win")
    return results


class Router:
    """Each test is the finding's own definition, put to the engine with some rules left out."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._variant = cache(without_rules)

    def _twin(self, state: State, dropped: Iterable[str]) -> State:
        return self._variant(self._game, frozenset(dropped)).restore(state.snapshot())

    def routes(self, findings: Sequence[Finding], seed: int, deadline: float) -> dict[int, Route]:
        """The shortest route found to each finding, by its place in the list."""
        found: dict[int, Route] = {}
        with suppress(OutOfTime), time_limit(deadline + 0.1):
            for number in range(_GAMES):
                for depth, (state, after) in enumerate(self._play(Random(f"{seed} {number}"))):
                    if time.monotonic() > deadline:
                        return found
                    open_ = [
                        (n, finding)
                        for n, finding in enumerate(findings)
                        if n not in found or depth + 1 < len(found[n].moves)
                    ]
                    if not open_:
                        break
                    for n, finding in open_:
                        with suppress(MoveError, RuleError):
                            if route := self._shown(finding, state, after):
                                found[n] = route
        return found

    def _play(self, rng: Random) -> Iterator[tuple[State, State]]:
        with suppress(RuleError):
            state = self._game.start()
            for _ in range(_LONGEST):
                if state.outcome:
                    return
                yield state, (state := state.play(rng.choice(state.moves)))

    def _shown(self, finding: Finding, state: State, after: State) -> Route | None:
        if finding.kind == "duties":
            return self._overruled(finding, state)
        assert after.move is not None
        move, pair = after.move, (finding.rule.name, finding.rules[0].name)
        if finding.kind == "outcomes" and _results(after) == _results(state):
            return None
        if not {*pair} & at_work(state, move):
            return None
        twins = [self._twin(state, [other]) for other in reversed(pair)]
        if not all(name in at_work(twin, move) for name, twin in zip(pair, twins, strict=True)):
            return None
        ours, theirs = (twin.play(str(move)) for twin in twins)
        moves = tuple(map(str, after.history))
        if finding.kind == "outcomes":
            a, b = _results(ours), _results(theirs)
            return Route(state, move, moves) if any(a[p] != b.get(p, a[p]) for p in a) else None
        plain, a2, b2 = self._twin(state, pair).play(str(move)).board, ours.board, theirs.board
        # Where both take a piece away, it is where the piece goes that differs.
        apart = a2.keys() - plain.keys() != b2.keys() - plain.keys() or ours.piles != theirs.piles
        changed = (p for p, stack in plain.items() if stack not in (a2.get(p), b2.get(p)))
        points = tuple(p for p in changed if apart or a2.get(p) != b2.get(p))
        return Route(state, move, moves, points) if points else None

    def _overruled(self, finding: Finding, state: State) -> Route | None:
        name, quoted = finding.rule.name, {rule.name for rule in finding.rules}
        duties = {rule.name for rule in self._game.core.rules if rule.form is Form.MUST} - {name}
        free, bound = self._twin(state, duties), self._twin(state, duties - quoted)
        if name not in explain(free, free.moves[0]).duties:
            return None
        if name in explain(bound, bound.moves[0]).duties:
            return None
        return Route(state, free.moves[0], tuple(map(str, state.history)))
