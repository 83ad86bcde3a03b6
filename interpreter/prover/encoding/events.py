"""The moments at which rules come into play: moves, and the pauses between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import evolve

from ruleboard.dsl.core.game import Form
from ruleboard.interpreter.prover.encoding.effects import Execution
from ruleboard.interpreter.prover.encoding.expressions import Locals
from ruleboard.interpreter.prover.encoding.pieces import Token
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.encoding.rules import (
    EFFECTS,
    WITH_MOVE,
    EncodedRules,
    Rules,
    blaming,
)
from ruleboard.interpreter.prover.encoding.tracking import TrackedPiece
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE


class Tracking(NamedTuple):
    """Which piece a run follows: one that lies there before or after the body, on top or not."""

    early: bool
    buried: bool


class Event:
    """A moment at which rules may run: a move, or a pause between moves."""

    def __init__(
        self, encoded: EncodedRules, action: int | None, chosen: tuple[Any, ...], position: Position
    ) -> None:
        self.encoded, self.values = encoded, encoded.values
        self.action, self.chosen, self.position = action, chosen, position
        self.fired: dict[tuple[Rules, int], int] = {}
        """That a rule's condition held, when it ran among these rules."""
        self._runs: dict[tuple[Rules, Tracking | None], Execution] = {}

    @cached_property
    def bound(self) -> Locals:
        if self.action is None:
            return {}
        action = self.encoded.game.actions[self.action]
        bound = {c.local.slot: value for c, value in zip(action.choices, self.chosen, strict=True)}
        with blaming(action.span):
            for local, value in action.lets:
                bound[local.slot] = self.encoded.evaluator.value(value, self.position, bound)
        return bound

    def described(self, rules: Rules = ()) -> list[int]:
        """That it can happen, permitted or not; the `before` rules among these may help."""
        return []

    def legal(self, rules: Rules) -> Iterator[int]:
        """What makes it legal under these rules, duties aside."""
        return iter(())

    def run(self, rules: Rules = (), tracking: Tracking | None = None) -> Execution:
        """What happens with the effects among these rules alone."""
        key = (self.encoded.only(rules, *EFFECTS), tracking)
        if key not in self._runs:
            self._runs[key] = self._run(*key)
        return self._runs[key]

    def _run(self, rules: Rules, tracking: Tracking | None) -> Execution:
        raise NotImplementedError

    def fires(self, rule: int, rules: Rules) -> int:
        rules = self.encoded.only(rules, *EFFECTS)
        self.run(rules)
        return self.fired.get((rules, rule), FALSE)

    def _apply(self, run: Execution, rules: Rules, form: Form) -> None:
        encoded = self.encoded
        for rule in encoded.only(rules, form):
            action = None if None in encoded.clauses[rule] else self.action
            if action in encoded.clauses[rule]:
                met = self.values.both(
                    encoded.holds(rule, action, run.position, self.bound), -run.ended
                )
                self.fired[rules, rule] = met
                with blaming(encoded.game.rules[rule].span):
                    run.run(encoded.clauses[rule][action].effects, self.bound, met)

    def _track(self, run: Execution, tracking: Tracking | None) -> None:
        if tracking:
            run.tracked = TrackedPiece.of(run.placement, *self.encoded.followed(tracking.buried))
            run.followed = run.tracked.token

    def tracks(self, selections: Sequence[Rules]) -> Iterator[tuple[Token, list[TrackedPiece]]]:
        """Any one piece, and where each selection of rules leaves it. A top piece and a buried one
        are asked about apart, since most effects plainly leave the second alone."""
        early = any(self.encoded.only(rules, Form.BEFORE) for rules in selections)
        for buried in (False, True)[: self.encoded.game.height]:
            runs = [self.run(rules, Tracking(early, buried)) for rules in selections]
            yield runs[0].followed, [run.tracked for run in runs if run.tracked]


class PauseEvent(Event):
    """The start or end of a turn, a stuck player, or a declined offer, after any past."""

    def __init__(self, encoded: EncodedRules, action: int | None, form: Form) -> None:
        chosen = () if action is None else encoded.any_choices(action, "declined", nullable=True)
        super().__init__(encoded, action, chosen, evolve(encoded.position, before=encoded.past))
        self.form = form

    def _run(self, rules: Rules, tracking: Tracking | None) -> Execution:
        run = Execution(self.encoded.evaluator, self.position)
        self._track(run, tracking)
        self._apply(run, rules, self.form)
        return run


class MoveEvent(Event):
    """A move of one action, whose choices may be unknown."""

    action: int

    @cached_property
    def offered(self) -> int:
        """That the choices are in their domains and the action's condition holds."""
        action, evaluator = self.encoded.game.actions[self.action], self.encoded.evaluator
        with blaming(action.span):
            parts = [
                evaluator.member(value, evaluator.value(choice.domain, self.position, self.bound))
                for choice, value in zip(action.choices, self.chosen, strict=True)
            ]
            return self.values.all(
                [*parts, evaluator.value(action.condition, self.position, self.bound)]
            )

    def meets(self, rule: int) -> int:
        return self.encoded.holds(rule, self.action, self.position, self.bound)

    def _own(self, rules: Rules, *forms: Form) -> Rules:
        return tuple(
            r for r in self.encoded.only(rules, *forms) if self.action in self.encoded.clauses[r]
        )

    def described(self, rules: Rules = ()) -> list[int]:
        helped = self.run(self._own(rules, Form.BEFORE)).succeeded
        return [self.offered, self.values.either(self.run().succeeded, helped)]

    def permitted(self, rules: Rules) -> int:
        if self.encoded.game.actions[self.action].follow_up:
            return TRUE
        return self.values.any(map(self.meets, self._own(rules, Form.MAY)))

    def spared(self, rule: int, effects: Rules) -> int:
        """That a prohibition lets the move pass, when these rules' effects run with it."""
        if self.encoded.game.rules[rule].form is Form.NEVER:
            return -self.meets(rule)
        return self.encoded.holds(rule, None, self.run(self._own(effects, *WITH_MOVE)).position, {})

    def legal(self, rules: Rules, permitted: bool = True) -> Iterator[int]:
        """With `permitted` false, the move need not be permitted."""
        yield self.permitted(rules) if permitted else TRUE
        yield self.offered
        yield from (self.spared(rule, ()) for rule in self._own(rules, Form.NEVER))
        yield self.run(self._own(rules, Form.BEFORE)).succeeded
        yield from (self.spared(rule, rules) for rule in self.encoded.only(rules, Form.ALWAYS))
        if self.encoded.insists:
            yield self._followed(self.run(self._own(rules, *WITH_MOVE)), rules)

    def _followed(self, run: Execution, rules: Rules) -> int:
        """That each `then must` that is reached has a move."""
        values, parts = self.values, []
        for guard, mode, player, offers in run.queue:
            if mode == "must":
                position = Position(run.placement, run.position.stores, player)
                open_ = (self.encoded.evaluator.can(position, *offer, rules) for offer in offers)
                parts.append(values.any([-guard, *open_]))
        return values.all(parts)

    def rank(self, duties: Rules) -> list[int]:
        """Which duties it meets. The moves that survive them are those that rank highest."""
        for rule in duties:
            if any(clause.goal for clause in self.encoded.clauses[rule].values()):
                reason = "the prover cannot weigh a duty to make something as great as possible"
                raise Undecided(reason, self.encoded.game.rules[rule].span)
        return [self.meets(rule) for rule in duties]

    def outranks(self, other: MoveEvent, duties: Rules) -> int:
        higher = FALSE
        for ours, theirs in zip(self.rank(duties)[::-1], other.rank(duties)[::-1], strict=True):
            ahead, behind = self.values.both(ours, -theirs), self.values.both(-ours, theirs)
            higher = self.values.either(ahead, self.values.both(-behind, higher))
        return higher

    def _run(self, rules: Rules, tracking: Tracking | None) -> Execution:
        action = self.encoded.game.actions[self.action]
        run = Execution(self.encoded.evaluator, evolve(self.position, before=self.position))
        run.run(action.opening, self.bound)
        self._track(run, tracking if tracking and tracking.early else None)
        self._apply(run, rules, Form.BEFORE)
        with blaming(action.span):
            run.run(action.body, self.bound, strict=True)
        self._track(run, tracking if tracking and not tracking.early else None)
        self._apply(run, rules, Form.AFTER)
        run.run(action.closing, self.bound)
        if self.encoded.only(rules, Form.AFTER_TURN):
            run.run(self.encoded.turn_counted, {})
            self._apply(run, rules, Form.AFTER_TURN)
        return run
