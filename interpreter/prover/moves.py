"""The moments at which rules come into play: moves, and the pauses between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.errors import Span
from ruleboard.interpreter.prover.effects import Run
from ruleboard.interpreter.prover.expressions import Locals
from ruleboard.interpreter.prover.fate import Fate
from ruleboard.interpreter.prover.pieces import Token
from ruleboard.interpreter.prover.position import Scene
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.terms import FALSE, TRUE

if TYPE_CHECKING:
    from ruleboard.interpreter.prover.laws import Laws

Rules = tuple[int, ...]
WITH_MOVE = (Form.BEFORE, Form.AFTER)
EFFECTS = (*WITH_MOVE, Form.DECLINED, Form.BEFORE_TURN, Form.AFTER_TURN, Form.STUCK)
PROHIBITIONS = (Form.NEVER, Form.ALWAYS)


@contextmanager
def blaming(span: Span) -> Iterator[None]:
    try:
        yield
    except Undecided as error:
        error.span = error.span or span
        raise


class Follow(NamedTuple):
    """Which piece a run follows: one that lies there before or after the body, on top or not."""

    early: bool
    buried: bool


class Occasion:
    """A moment at which rules may run: a move, or a pause between moves."""

    def __init__(
        self, laws: Laws, action: int | None, chosen: tuple[Any, ...], scene: Scene
    ) -> None:
        self.laws, self.values = laws, laws.values
        self.action, self.chosen, self.scene = action, chosen, scene
        self.fired: dict[tuple[Rules, int], int] = {}
        """That a rule's condition held, when it ran among these rules."""
        self._runs: dict[tuple[Rules, Follow | None], Run] = {}

    @cached_property
    def bound(self) -> Locals:
        if self.action is None:
            return {}
        action = self.laws.game.actions[self.action]
        bound = {c.local.slot: value for c, value in zip(action.choices, self.chosen, strict=True)}
        with blaming(action.span):
            for local, value in action.lets:
                bound[local.slot] = self.laws.evaluator.value(value, self.scene, bound)
        return bound

    def described(self, rules: Rules = ()) -> list[int]:
        """That it can happen, permitted or not; the `before` rules among these may help."""
        return []

    def legal(self, rules: Rules) -> Iterator[int]:
        """What makes it legal under these rules, duties aside."""
        return iter(())

    def run(self, rules: Rules = (), follow: Follow | None = None) -> Run:
        """What happens with the effects among these rules alone."""
        key = (self.laws.only(rules, *EFFECTS), follow)
        if key not in self._runs:
            self._runs[key] = self._run(*key)
        return self._runs[key]

    def _run(self, rules: Rules, follow: Follow | None) -> Run:
        raise NotImplementedError

    def fires(self, rule: int, rules: Rules) -> int:
        rules = self.laws.only(rules, *EFFECTS)
        self.run(rules)
        return self.fired.get((rules, rule), FALSE)

    def _apply(self, run: Run, rules: Rules, form: Form) -> None:
        laws = self.laws
        for rule in laws.only(rules, form):
            action = None if None in laws.clauses[rule] else self.action
            if action in laws.clauses[rule]:
                met = self.values.both(laws.holds(rule, action, run.scene, self.bound), -run.ended)
                self.fired[rules, rule] = met
                with blaming(laws.game.rules[rule].span):
                    run.run(laws.clauses[rule][action].effects, self.bound, met)

    def _follow(self, run: Run, follow: Follow | None) -> None:
        if follow:
            run.fate = Fate.of(run.layout, *self.laws.followed(follow.buried))
            run.followed = run.fate.token

    def fates(self, selections: Sequence[Rules]) -> Iterator[tuple[Token, list[Fate]]]:
        """Any one piece, and its fate under each selection of rules. A top piece and a buried one
        are asked about apart, since most effects plainly leave the second alone."""
        early = any(self.laws.only(rules, Form.BEFORE) for rules in selections)
        for buried in (False, True)[: self.laws.game.height]:
            runs = [self.run(rules, Follow(early, buried)) for rules in selections]
            yield runs[0].followed, [run.fate for run in runs if run.fate]


class Pause(Occasion):
    """The start or end of a turn, a stuck player, or a declined offer, after any past."""

    def __init__(self, laws: Laws, action: int | None, form: Form) -> None:
        chosen = () if action is None else laws.any_choices(action, "declined", nullable=True)
        super().__init__(laws, action, chosen, evolve(laws.scene, before=laws.past))
        self.form = form

    def _run(self, rules: Rules, follow: Follow | None) -> Run:
        run = Run(self.laws.evaluator, self.scene)
        self._follow(run, follow)
        self._apply(run, rules, self.form)
        return run


class Play(Occasion):
    """A move of one action, whose choices may be unknown."""

    action: int

    @cached_property
    def offered(self) -> int:
        """That the choices are in their domains and the action's condition holds."""
        action, evaluator = self.laws.game.actions[self.action], self.laws.evaluator
        with blaming(action.span):
            parts = [
                evaluator.member(value, evaluator.value(choice.domain, self.scene, self.bound))
                for choice, value in zip(action.choices, self.chosen, strict=True)
            ]
            return self.values.all(
                [*parts, evaluator.value(action.condition, self.scene, self.bound)]
            )

    def meets(self, rule: int) -> int:
        return self.laws.holds(rule, self.action, self.scene, self.bound)

    def _own(self, rules: Rules, *forms: Form) -> Rules:
        return tuple(
            r for r in self.laws.only(rules, *forms) if self.action in self.laws.clauses[r]
        )

    def described(self, rules: Rules = ()) -> list[int]:
        helped = self.run(self._own(rules, Form.BEFORE)).succeeded
        return [self.offered, self.values.either(self.run().succeeded, helped)]

    def permitted(self, rules: Rules) -> int:
        if self.laws.game.actions[self.action].follow_up:
            return TRUE
        return self.values.any(map(self.meets, self._own(rules, Form.MAY)))

    def spared(self, rule: int, effects: Rules) -> int:
        """That a prohibition lets the move pass, when these rules' effects run with it."""
        if self.laws.game.rules[rule].form is Form.NEVER:
            return -self.meets(rule)
        return self.laws.holds(rule, None, self.run(self._own(effects, *WITH_MOVE)).scene, {})

    def legal(self, rules: Rules, permitted: bool = True) -> Iterator[int]:
        """With `permitted` false, the move need not be permitted."""
        yield self.permitted(rules) if permitted else TRUE
        yield self.offered
        yield from (self.spared(rule, ()) for rule in self._own(rules, Form.NEVER))
        yield self.run(self._own(rules, Form.BEFORE)).succeeded
        yield from (self.spared(rule, rules) for rule in self.laws.only(rules, Form.ALWAYS))
        if self.laws.insists:
            yield self._followed(self.run(self._own(rules, *WITH_MOVE)), rules)

    def _followed(self, run: Run, rules: Rules) -> int:
        """That each `then must` that is reached has a move."""
        values, parts = self.values, []
        for guard, mode, player, offers in run.queue:
            if mode == "must":
                scene = Scene(run.layout, run.scene.stores, player)
                open_ = (self.laws.can(scene, *offer, rules) for offer in offers)
                parts.append(values.any([-guard, *open_]))
        return values.all(parts)

    def rank(self, duties: Rules) -> list[int]:
        """Which duties it meets. The moves that survive them are those that rank highest."""
        for rule in duties:
            if any(clause.goal for clause in self.laws.clauses[rule].values()):
                reason = "the prover cannot weigh a duty to make something as great as possible"
                raise Undecided(reason, self.laws.game.rules[rule].span)
        return [self.meets(rule) for rule in duties]

    def outranks(self, other: Play, duties: Rules) -> int:
        higher = FALSE
        for ours, theirs in zip(self.rank(duties)[::-1], other.rank(duties)[::-1], strict=True):
            ahead, behind = self.values.both(ours, -theirs), self.values.both(-ours, theirs)
            higher = self.values.either(ahead, self.values.both(-behind, higher))
        return higher

    def _run(self, rules: Rules, follow: Follow | None) -> Run:
        action = self.laws.game.actions[self.action]
        run = Run(self.laws.evaluator, evolve(self.scene, before=self.scene))
        run.run(action.opening, self.bound)
        self._follow(run, follow if follow and follow.early else None)
        self._apply(run, rules, Form.BEFORE)
        with blaming(action.span):
            run.run(action.body, self.bound, strict=True)
        self._follow(run, follow if follow and not follow.early else None)
        self._apply(run, rules, Form.AFTER)
        run.run(action.closing, self.bound)
        if self.laws.only(rules, Form.AFTER_TURN):
            run.run(self.laws.turn_counted, {})
            self._apply(run, rules, Form.AFTER_TURN)
        return run
