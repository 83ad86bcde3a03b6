"""Lists the moves of a decision with the duties applied."""

from __future__ import annotations

from typing import NamedTuple

from ruleboard.dsl import limits
from ruleboard.dsl.core.game import Form
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.passes.plan import clause_for
from ruleboard.interpreter.engine.closures.compiler import Unit
from ruleboard.interpreter.engine.frame import (
    PLAYING,
    Cause,
    Decision,
    Meter,
    OnDemand,
    RuleFault,
    World,
)
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.referee import EVERY, Probe, Referee

Pending = tuple[Decision, ...]
Shape = tuple[tuple[int, tuple[bool, ...]], ...]
"""The actions on offer, and which choices of each are free."""


def enqueue(queued: list[Decision], pending: Pending) -> Pending:
    """New decisions go ahead of the old, and any that is there already is dropped."""
    if not pending and len(queued) == 1:
        return (queued[0],)
    waiting = set(pending)
    return (*[entry for entry in dict.fromkeys(queued) if entry not in waiting], *pending)


class Duty(NamedTuple):
    cause: Cause
    tests: dict[int, Probe]
    goals: dict[int, Probe]


class Agenda(NamedTuple):
    """How to list a decision. Each round is tried in turn until one finds a move: the offers to
    list, by place and code, and the first of `duties` that its moves have still to be put to."""

    rounds: list[tuple[list[tuple[int, Unit]], int]]
    duties: list[int]
    overlapping: bool


class Duties:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._agendas = OnDemand(self._agenda)
        self._duties = OnDemand(self._duty)
        self._ruled = [i for i, rule in enumerate(referee.core.rules) if rule.form is Form.MUST]

    def agenda(self, decision: Decision) -> Agenda:
        shape = [(action, tuple([v is None for v in fixed])) for action, fixed in decision.offers]
        return self._agendas[tuple(shape)]

    def _duty(self, place: int) -> Duty:
        referee, rule = self._referee, self._referee.core.rules[place]
        duty = Duty(Cause.of(rule), {}, {})
        for action in range(len(referee.core.actions)):
            if clause := clause_for(rule, action):
                duty.tests[action] = referee.probe(rule, action, clause.condition)
                if clause.goal is not None:
                    duty.goals[action] = referee.probe(rule, action, clause.goal, late=True)
        return duty

    def _agenda(self, shape: Shape) -> Agenda:
        referee, rules = self._referee, self._referee.core.rules
        left = dict(enumerate(shape))
        agenda = Agenda([], [], len({action for action, _ in shape}) < len(shape))
        for place in self._ruled:
            bound = {
                at: clause
                for at, (action, _) in left.items()
                if (clause := clause_for(rules[place], action))
            }
            if not any(clause_for(rules[place], action) for action, _ in shape):
                continue
            agenda.duties.append(place)
            if referee.planned and bound:
                offers = [
                    (at, referee.listings[*shape[at], None if c.condition == YES else place])
                    for at, c in bound.items()
                ]
                settled = all(clause.goal is None for clause in bound.values())
                agenda.rounds.append((offers, len(agenda.duties) - 1 + settled))
                left = {
                    at: o for at, o in left.items() if at not in bound or bound[at].condition != YES
                }
        rest = [(at, referee.listings[*offer, None]) for at, offer in left.items()]
        agenda.rounds.append((rest, len(agenda.duties) if referee.planned else 0))
        return agenda

    def listed(
        self,
        world: World,
        decision: Decision,
        later: Pending,
        agenda: Agenda,
        meter: Meter,
        limit: int = EVERY,
    ) -> list[Move] | None:
        """The legal moves bar `stop`; or None, if there are some, but too many for `limit`."""
        found: list[Move] = []
        mover, offers = decision.player, decision.offers
        for units, applied in agenda.rounds:
            for at, unit in units:
                if unit.list_moves(world, mover, meter, offers[at][1], found, limit):
                    return None
            if found:
                if agenda.overlapping:
                    found = list(dict.fromkeys(found))
                for place in agenda.duties[applied:]:
                    duty = self._duties[place]
                    found = self._meeting(duty, world, decision, later, found, meter) or found
                break
        return found

    def _narrowed(self, world: World, decision: Decision, meter: Meter) -> list[Move]:
        """The legal moves, duties with a goal aside."""
        moves = list(dict.fromkeys(self._referee.offered(world, decision, meter)))
        for place in self.agenda(decision).duties:
            if not (duty := self._duties[place]).goals:
                moves = self._meeting(duty, world, decision, (), moves, meter) or moves
        return moves

    def narrowings(
        self, world: World, decision: Decision, later: Pending, meter: Meter
    ) -> list[tuple[Cause, list[Move], list[Move]]]:
        """Each duty that some move meets, with the moves left before it and after it."""
        steps = []
        if places := self.agenda(decision).duties:
            moves = list(dict.fromkeys(self._referee.offered(world, decision, meter)))
            for place in places:
                duty = self._duties[place]
                if kept := self._meeting(duty, world, decision, later, moves, meter):
                    steps.append((duty.cause, moves, kept))
                    moves = kept
        return steps

    def _meeting(
        self,
        duty: Duty,
        world: World,
        decision: Decision,
        later: Pending,
        moves: list[Move],
        meter: Meter,
    ) -> list[Move]:
        mover, tests = decision.player, duty.tests
        meter.spend(len(moves))
        met = [
            move
            for move in moves
            if move.index in tests and tests[move.index].value(world, mover, meter, move.values)
        ]
        if not duty.goals or len(met) < 2:
            return met

        def reach(move: Move) -> float:
            if (goal := duty.goals.get(move.index)) is None:
                return _LOWEST
            search = _Search(self, goal, world, move, mover, meter)
            return search.best(world, decision, later, move, 1)

        try:
            with limits.deep_trees:
                values = [reach(move) for move in met]
        except RuleFault as fault:
            raise fault.blame(duty.cause) from None
        best = max(values)
        return [move for move, value in zip(met, values, strict=True) if value == best]


_LOWEST = float("-inf")


class _Search(NamedTuple):
    """Follows one move through the mover's own follow-ups, for the greatest value of a goal."""

    duties: Duties
    goal: Probe
    start: World
    first: Move
    mover: Value
    meter: Meter

    def best(
        self, world: World, decision: Decision, later: Pending, move: Move, depth: int
    ) -> float:
        duties, referee, meter = self.duties, self.duties._referee, self.meter
        meter.spend(20 + len(later))
        if depth > limits.MOVES_IN_TURN:
            raise too_long()
        world, queued, result, _ = referee.try_out(world, decision, move, meter)
        pending = () if result else enqueue(queued, later)
        while pending:
            decision, pending = pending[0], pending[1:]
            if decision.player is not None and not world[PLAYING] >> decision.player & 1:
                continue
            moves = duties._narrowed(world, decision, meter)
            if not moves:
                continue
            if decision.player != self.mover:
                break
            best = _LOWEST
            for move in [*moves, referee.stop] if decision.mode == "may" else moves:
                best = max(best, self.best(world, decision, pending, move, depth + 1))
            return best
        value: Value = self.goal.value(world, self.mover, meter, self.first.values, self.start)
        return _LOWEST if value is None else value


def too_long() -> RuleFault:
    return RuleFault(
        "turn",
        f"takes a turn past the limit of {limits.MOVES_IN_TURN:,} moves",
        "look for a follow-up that always queues another",
    )
