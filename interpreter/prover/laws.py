"""One game's rules, over the unknown position that all questions share.

Rules are known by their places in the game, so that a question can take any selection of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, TURNS, End, Form, Game
from ruleboard.dsl.core.game import Run as Instruction
from ruleboard.dsl.core.types import POINT, Int, SetOf
from ruleboard.dsl.core.walk import Node
from ruleboard.interpreter.prover.expressions import Evaluator, Locals, Memory
from ruleboard.interpreter.prover.moves import Occasion, Pause, Play, Rules, blaming
from ruleboard.interpreter.prover.position import Scene
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.terms import FALSE
from ruleboard.interpreter.prover.values import Options, exactly, options


class Laws:
    """One game, over the unknown position that all questions share."""

    def __init__(self, game: Game, memory: Memory) -> None:
        self.game, self.unknowns, self.values = game, memory.unknowns, memory.unknowns.values
        self.evaluator = Evaluator(game, memory, self.can)
        self.memory = memory
        self.every: Rules = tuple(range(len(game.rules)))
        self.clauses = [{c.action: c for c in rule.clauses} for rule in game.rules]
        self.effects_in = [_inside(c.effects for c in rule.clauses) for rule in game.rules]
        """For each rule, every effect at any depth."""
        blocks = [i.effects for i in game.program if isinstance(i, Instruction)]
        elsewhere = _inside([game.setup, *blocks, *(action.body for action in game.actions)])
        self._effects = [*elsewhere, *(effect for part in self.effects_in for effect in part)]
        thens = [effect for effect in self._effects if isinstance(effect, e.Then)]
        self.offers = {tuple(offer.action for offer in then.offers): None for then in thens}
        self._handed_over = any(not isinstance(then.player, x.Mover) for then in thens)
        self.insists = any(then.mode == "must" for then in thens)
        self.scene, self.past = self._scene(0), self._scene(1)
        self.any_move, self.move = cache(self._any_move), cache(self._move)
        self.occasions = cache(self._occasions)
        self._asking: list[int] = []

    def only(self, rules: Iterable[int], *forms: Form) -> Rules:
        return tuple(rule for rule in rules if self.game.rules[rule].form in forms)

    def _scene(self, copy: int) -> Scene:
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
        return Scene(unknowns.layouts[copy], tuple(stores), seat)

    def scene_for(self, action: int) -> Scene:
        """The position, with whoever may be deciding a move of this action."""
        if not (self._handed_over and self.game.actions[action].follow_up):
            return self.scene
        decider = self.unknowns.value("decider", self.game.players, "value", nullable=True)
        return evolve(self.scene, mover=self.values.meet(decider, self.scene.stores[PLAYING][()]))

    def holds(self, rule: int, action: int | None, scene: Scene, bound: Locals) -> int:
        if (clause := self.clauses[rule].get(action)) is None:
            return FALSE
        with blaming(self.game.rules[rule].span):
            result: int = self.evaluator.value(clause.condition, scene, bound)
        return result

    def obeys(self, rules: Rules) -> list[int]:
        """That the position keeps the `always` rules among these."""
        scene = evolve(self.scene, before=self.past)
        return [self.holds(rule, None, scene, {}) for rule in self.only(rules, Form.ALWAYS)]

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

    def _any_move(self, action: int, copy: int) -> Play:
        return self.move(action, self.any_choices(action, copy))

    def _move(self, action: int, chosen: tuple[Any, ...]) -> Play:
        return Play(self, action, chosen, self.scene_for(action))

    def moves_of(self, rule: int, copy: int = 0) -> list[Play]:
        """Any move of each action that a rule speaks of."""
        return [self.any_move(action, copy) for action in self.clauses[rule] if action is not None]

    def _occasions(self, rule: int) -> list[Occasion]:
        """The moments at which a rule may come into play."""
        form = self.game.rules[rule].form
        if form is Form.DECLINED or None in self.clauses[rule]:
            return [Pause(self, action, form) for action in self.clauses[rule]]
        return [*self.moves_of(rule)]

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

    def can(
        self, scene: Scene, action: int, fixed: tuple[Any, ...], rules: Rules | None = None
    ) -> int:
        """That the scene's mover has a legal move of an offer, under these rules or else all."""
        rules = self.every if rules is None else rules
        if action in self._asking:
            raise Undecided("the prover cannot follow a chain of 'then must' of any length")
        self._asking.append(action)
        try:
            plays = (
                Play(self, action, chosen, scene) for chosen in self._all(scene, action, fixed)
            )
            return self.values.any(self.values.all(play.legal(rules)) for play in plays)
        finally:
            self._asking.pop()

    def _all(
        self, scene: Scene, action: int, fixed: tuple[Any, ...], chosen: tuple[Any, ...] = ()
    ) -> Iterator[tuple[Any, ...]]:
        """Every move of an offer that the choices' domains may allow."""
        choices = self.game.actions[action].choices
        if len(chosen) == len(choices):
            yield chosen
            return
        choice, found = choices[len(chosen)], [fixed[len(chosen)]]
        if found[0] is None:
            bound = {c.local.slot: value for c, value in zip(choices, chosen, strict=False)}
            domain = self.evaluator.value(choice.domain, scene, bound)
            found = [self.unknowns.constant(choice.local.type, case) for case in sorted(domain)]
        for value in found:
            yield from self._all(scene, action, fixed, (*chosen, value))


def _inside(blocks: Iterable[e.Block]) -> list[Node]:
    found: list[Node] = []
    stack = [effect for block in blocks for effect in block]
    while stack:
        found.append(effect := stack.pop())
        for part in ("body", "then", "otherwise"):
            stack.extend(getattr(effect, part, ()))
    return found


def _may_be_none(value: x.Expr) -> bool:
    """For a number, only a written `none` counts: a counter is never taken to be none."""
    if isinstance(value, x.Choose):
        return _may_be_none(value.then) or _may_be_none(value.otherwise)
    return value.value is None if isinstance(value, x.Const) else not isinstance(value.type, Int)
