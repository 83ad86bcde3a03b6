"""One game's rules, over the unknown position that all questions share.

Rules are known by their places in the game, so that a question can take any selection of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import Any

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, TURNS, End, Form, Game, Run
from ruleboard.dsl.core.types import POINT, Int, SetOf
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.errors import Span
from ruleboard.dsl.passes.plan import plan_action
from ruleboard.interpreter.prover.encoding.expressions import Asker, Cache, Evaluator, Locals
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.encoding.values import Options, exactly, options
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE

Rules = tuple[int, ...]
EFFECTS = (Form.BEFORE, Form.AFTER, Form.DECLINED, Form.BEFORE_TURN, Form.AFTER_TURN, Form.STUCK)
PROHIBITIONS = (Form.NEVER, Form.ALWAYS)


@contextmanager
def blaming(span: Span) -> Iterator[None]:
    try:
        yield
    except Undecided as error:
        error.span = error.span or span
        raise


class EncodedRules:
    def __init__(self, game: Game, cache: Cache, can: Asker) -> None:
        self.game, self.unknowns, self.values = game, cache.unknowns, cache.unknowns.values
        self.evaluator = Evaluator(game, cache, can)
        self.cache = cache
        self.every: Rules = tuple(range(len(game.rules)))
        self.clauses = [{c.action: c for c in rule.clauses} for rule in game.rules]
        self.plans = [plan_action(game, action) for action in range(len(game.actions))]
        self.effects_in = [[*walk(*(n for c in r.clauses for n in c.effects))] for r in game.rules]
        """For each rule, every node of its effects."""
        blocks = [i.effects for i in game.program if isinstance(i, Run)]
        elsewhere = walk(*chain(game.setup, *blocks, *(action.body for action in game.actions)))
        self._effects = [*chain(elsewhere, *self.effects_in)]
        thens = [effect for effect in self._effects if isinstance(effect, e.Then)]
        self.offers = {tuple(offer.action for offer in then.offers): None for then in thens}
        self._handed_over = any(not isinstance(then.player, x.Mover) for then in thens)
        self.insists = any(then.mode == "must" for then in thens)
        self.position, self.past = self._position(0), self._position(1)

    def only(self, rules: Iterable[int], *forms: Form) -> Rules:
        return tuple(rule for rule in rules if self.game.rules[rule].form in forms)

    def _position(self, copy: int) -> Position:
        game, unknowns = self.game, self.unknowns
        cleared = {
            effect.variable
            for effect in self._effects
            if isinstance(effect, e.Assign) and _may_be_none(effect.value)
        }
        stores = [
            unknowns.store(copy, variable, variable.initial is None or n in cleared)
            for n, variable in enumerate(game.variables)
        ]
        seat = unknowns.value(("seat", copy), game.players, "value", not game.in_order)
        out = unknowns.value(("out", copy), SetOf(game.players), "value")
        playing = options((p, self.values.either(seat[p], -gone)) for p, gone in out.items())
        stores[SEAT], stores[PLAYING] = unknowns.fixed_store(seat), unknowns.fixed_store(playing)
        return Position(unknowns.placements[copy], tuple(stores), seat)

    def position_for(self, action: int) -> Position:
        """The position, with whoever may be deciding a move of this action."""
        if not (self._handed_over and self.game.actions[action].follow_up):
            return self.position
        decider = self.unknowns.value("decider", self.game.players, "value", nullable=True)
        playing = self.position.stores[PLAYING][()]
        return evolve(self.position, mover=self.values.meet(decider, playing))

    def holds(self, rule: int, action: int | None, position: Position, bound: Locals) -> int:
        if (clause := self.clauses[rule].get(action)) is None:
            return FALSE
        with blaming(self.game.rules[rule].span):
            result: int = self.evaluator.value(clause.condition, position, bound)
        return result

    def obeys(self, rules: Rules) -> list[int]:
        """That the position keeps the `always` rules among these."""
        position = evolve(self.position, before=self.past)
        return [self.holds(rule, None, position, {}) for rule in self.only(rules, Form.ALWAYS)]

    def any_choices(self, action: int, copy: object, nullable: bool = False) -> tuple[Any, ...]:
        types = [choice.local.type for choice in self.game.actions[action].choices]
        return tuple(self.unknowns.choices(types, copy, nullable))

    def followed(self, buried: bool) -> tuple[Options, Options]:
        """Any point, and the top or any depth below it, for following one piece."""
        point = self.unknowns.value("followed", POINT, "choice")
        if not buried:
            return point, exactly(0)
        depth = self.unknowns.value("followed", Int(1, self.game.height - 1), "choice")
        return point, self.values.cases(depth)

    @cached_property
    def decisions(self) -> list[tuple[int, ...]]:
        """The sets of actions among which a mover can have to choose, the turn's opening first."""
        actions = self.game.actions
        opening = tuple(n for n, action in enumerate(actions) if not action.follow_up)
        return [opening, *(offer for offer in self.offers if not set(offer) <= set(opening))]

    @cached_property
    def turn_counted(self) -> e.Block:
        """What happens between a turn's last move and its `after turn` rules."""
        type_ = self.game.variables[TURNS].type
        more = x.Arithmetic(type_, "+", x.Read(type_, TURNS), x.Const(Int(1, 1), 1))
        ends = [i.memory for i in self.game.program if isinstance(i, End)]
        return (e.Assign(TURNS, (), more), *(ends[0] if ends else ()))


def _may_be_none(value: x.Expr) -> bool:
    """For a number, only a written `none` counts: a counter is never taken to be none."""
    if isinstance(value, x.Choose):
        return _may_be_none(value.then) or _may_be_none(value.otherwise)
    return value.value is None if isinstance(value, x.Const) else not isinstance(value.type, Int)
