"""A game's rules together with the events that they judge."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from ruleboard.dsl.core.game import Form, Game
from ruleboard.interpreter.prover.encoding.assumptions import Situation
from ruleboard.interpreter.prover.encoding.events import Event, MoveEvent, PauseEvent
from ruleboard.interpreter.prover.encoding.expressions import Cache
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.encoding.rules import BETWEEN_MOVES, EncodedRules, Rules
from ruleboard.interpreter.prover.results import Undecided


class EncodedGame(EncodedRules):
    def __init__(self, game: Game, cache: Cache) -> None:
        super().__init__(game, cache, self._can)
        # An event keeps the terms that it has built, so each is made once.
        self.move, self.events = functools.cache(self._move), functools.cache(self._events)
        self._asking: list[int] = []

    def any_move(self, action: int, copy: int, situation: Situation = "turn") -> MoveEvent:
        return self.move(action, self.any_choices(action, copy), situation)

    def _move(self, action: int, chosen: tuple[Any, ...], situation: Situation) -> MoveEvent:
        return MoveEvent(self, action, chosen, situation)

    def moves_of(self, rule: int) -> list[MoveEvent]:
        """Any move of each action that a rule speaks of, wherever the rule may be consulted."""
        form, found = self.game.rules[rule].form, []
        for action in (action for action in self.clauses[rule] if action is not None):
            # Looking ahead asks only whether a move is legal, duties aside.
            idle = form is Form.AFTER and not self.plans[action].judged_afterwards
            for situation in self.assumptions.situations(action):
                if situation != "imagined" or not (idle or form is Form.MUST):
                    found.append(self.any_move(action, 0, situation))
        return found

    def _events(self, rule: int) -> list[Event]:
        """The moments at which a rule may come into play."""
        form = self.game.rules[rule].form
        if form not in BETWEEN_MOVES:
            return [*self.moves_of(rule)]
        situations: list[Situation] = ["turn" if form is Form.STUCK else "pause"]
        if form is Form.DECLINED:
            situations = ["handed" if self.assumptions.handed_over else "turn", "imagined"]
        return [PauseEvent(self, n, form, at) for n in self.clauses[rule] for at in situations]

    def _can(self, position: Position, action: int, fixed: Any, rules: Rules | None) -> int:
        """That the position's mover has a legal move of an offer, under these rules or else all."""
        rules = self.every if rules is None else rules
        if action in self._asking:
            raise Undecided("the prover cannot follow a chain of 'then must' of any length")
        self._asking.append(action)
        try:
            every = self._all(position, action, fixed)
            plays = (MoveEvent(self, action, chosen, "imagined", position) for chosen in every)
            return self.values.any(self.values.all(play.legal(rules)) for play in plays)
        finally:
            self._asking.pop()

    def _all(self, position: Position, action: int, fixed: Any, chosen: Any = ()) -> Iterator[Any]:
        """Every move of an offer that the choices' domains may allow."""
        choices = self.game.actions[action].choices
        if len(chosen) == len(choices):
            yield chosen
            return
        choice, found = choices[len(chosen)], [fixed[len(chosen)]]
        if found[0] is None:
            bound = {c.local.slot: value for c, value in zip(choices, chosen, strict=False)}
            domain = self.evaluator.value(choice.domain, position, bound)
            found = [self.unknowns.constant(choice.local.type, case) for case in sorted(domain)]
        for value in found:
            yield from self._all(position, action, fixed, (*chosen, value))
