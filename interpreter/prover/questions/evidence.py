"""What real play shows of the rules, by the engine alone.

It is a second guard on every proof that a rule is idle, which shares none of the prover's
assumptions. It also saves proofs: one real move shows that a rule is at work, however hard the
game is to encode.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from random import Random

from attrs import evolve

from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.example import Example, MoveList
from ruleboard.dsl.core.truth import YES
from ruleboard.interpreter import Game, Move, MoveError, RuleError, State
from ruleboard.interpreter.engine import explain, read_moves
from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.encoding.rules import EFFECTS
from ruleboard.interpreter.prover.replay import listed
from ruleboard.interpreter.prover.results import Finding

_MOVES_TRIED = 3
"""In each position, how many of a rule's moves are made."""


def states_of(examples: Sequence[Example]) -> Iterator[State]:
    """The positions that examples pass through, as far as each can be played."""
    for example in examples:
        with suppress(MoveError, RuleError):
            yield (state := Game(example.game).start())
            for text in (t for n in example.checks if isinstance(n, MoveList) for t in n.moves):
                for move in read_moves(state, text):
                    yield (state := state.play(move))


def at_work(state: State, move: Move) -> set[str]:
    """The rules that permit a legal move or call for it, or that it sets off."""
    told = explain(state, move)
    fired = (effect.name or "" for effect in told.effects if effect.cause.startswith("rule"))
    return {*told.permitted_by, *told.duties, *fired}


def _sequel(state: State) -> object:
    """All that matters of a state to the players."""
    outcome = state.outcome
    return (outcome.winners, outcome.scores) if outcome else state.snapshot()


def without_rules(game: Game, names: frozenset[str]) -> Game:
    return Game(evolve(game.core, rules=tuple(r for r in game.core.rules if r.name not in names)))


class Evidence:
    """Some known positions, and then `moves` moves of random play from `start`."""

    def __init__(
        self, budget: Budget, start: State, moves: int, known: Sequence[State] = ()
    ) -> None:
        self._budget, self._start, self._moves = budget, start, moves
        self._known, self._played = known, [start]
        self._random = Random(0)
        self._without = cache(without_rules)

    def states(self, most: int | None = None) -> Iterator[State]:
        yield from self._known
        for number in range(min(most or self._moves, self._moves)):
            self._budget.check()
            if number == len(self._played):
                self._played.append(self._onward(self._played[-1]))
            if number and self._played[number] is self._played[number - 1]:
                return
            yield self._played[number]

    def _onward(self, state: State) -> State:
        with suppress(RuleError):
            if moves := listed(state):
                return state.play(self._random.choice(moves))
        return self._start

    def seen_at_work(self) -> Iterator[str]:
        for state in self.states():
            if state.previous and state.move:
                with suppress(MoveError, RuleError):
                    yield from at_work(state.previous, state.move)

    def refutes(self, finding: Finding, state: State, at_table: bool, only: bool = False) -> bool:
        """Whether a position shows that a finding without a witness is false."""
        subject = finding.rules[0] if finding.kind == "negates" else finding.rule
        rule = next((rule for rule in state.game.core.rules if rule.name == subject.name), None)
        if rule is None:
            return False
        with suppress(MoveError, RuleError):
            actions = {clause.action for clause in rule.clauses}
            moves = [m for m in listed(state) if None in actions or m.index in actions]
            if finding.same_as:
                return self._is_novel(state, rule, finding.rules)
            if finding.kind != "not-new" and (only or rule.form is g.Form.ALWAYS):
                # The claim is that no move can meet the rule.
                return any(move.index >= 0 for move in moves)
            if rule.form is g.Form.DECLINED:
                moves = [move for move in listed(state) if move.index < 0]
            tried = self._random.sample(moves, min(len(moves), _MOVES_TRIED))
            if finding.kind != "not-new":
                if any(rule.name in at_work(state, move) for move in tried):
                    return True
            elif at_table and rule.form in EFFECTS:
                # At the table, doing again what another rule does is nothing new.
                quoted = {other.name for other in finding.rules}
                tried = [move for move in tried if not quoted & at_work(state, move)]
            return self._matters(state, rule.name, tried, from_setup=not at_table)
        return False

    def _matters(self, state: State, rule: str, moves: list[Move], from_setup: bool) -> bool:
        """Whether play goes differently here without a rule."""
        game = self._without(state.game, frozenset([rule]))
        if from_setup and not state.previous and _sequel(game.start()) != _sequel(state):
            return True
        twin = game.restore(state.snapshot())
        theirs = {(move.index, move.values): move for move in listed(twin)}
        if theirs.keys() != {(move.index, move.values) for move in listed(state)}:
            return True
        return any(
            _sequel(state.play(move)) != _sequel(twin.play(theirs[move.index, move.values]))
            for move in moves
        )

    def _is_novel(self, state: State, rule: g.Rule, others: tuple[g.Rule, ...]) -> bool:
        """Whether a move that the rule permits does what no move of the others' actions does."""
        core = state.game.core
        actions = {clause.action for other in others for clause in other.clauses}
        anything = evolve(rule, clauses=tuple(g.Clause(index, YES) for index in actions))
        opening = evolve(state.snapshot(), pending=(), pc=None)

        def results(permission: g.Rule, most: int | None) -> list[object]:
            here = Game(evolve(core, rules=(permission,))).restore(opening)
            return [(n.board, n.piles) for n in map(here.play, listed(here)[:most])]

        if state is not self._start or not (ours := results(rule, _MOVES_TRIED)):
            return False
        return not all(map(results(anything, None).__contains__, ours))
