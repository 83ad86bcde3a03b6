"""The order of play: takes a position from one decision to the next."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import define

from ruleboard.dsl import limits
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.passes.plan import clauses, rule_steps
from ruleboard.interpreter.engine.blame import culprit
from ruleboard.interpreter.engine.closures.compiler import Unit
from ruleboard.interpreter.engine.closures.effects import Passage, script
from ruleboard.interpreter.engine.concessions import (
    AGREED_DRAW,
    BY_AGREEMENT,
    BY_RESIGNATION,
    release,
    resigner,
)
from ruleboard.interpreter.engine.duties import Agenda, Duties, Pending, enqueue, too_long
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.frame import (
    PLAYING,
    SEAT,
    TURNS,
    Cause,
    Conclusion,
    Decision,
    Meter,
    OnDemand,
    RuleFault,
    World,
    overrun,
)
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.referee import EVERY, Referee, Trace
from ruleboard.interpreter.engine.speech import Phrasebook
from ruleboard.interpreter.engine.wording import Wording

_EAGER = 48
"""Arriving at a decision lists this many moves at most. A longer list waits until it is wanted."""
_INSTRUCTION_COST = 10


@define(eq=False, weakref_slot=False)
class Situation:
    """A position and the state of control, at rest: at a decision, stuck, or at the game's end.

    `pc` is the next instruction. While `pending` has decisions, the first is being taken; otherwise
    that instruction is the `Open` that is. `moves` is filled in when it is first wanted.
    """

    world: World
    pc: int
    pending: Pending
    moves_in_turn: int
    decision: Decision | None
    moves: tuple[Move, ...] | None
    result: Conclusion | None = None


class Flow:
    def __init__(self, core: g.Game, words: Wording, *, planned: bool = True) -> None:
        self.core, self.words = core, words
        self.referee = Referee(core, planned=planned)
        self.duties = Duties(self.referee)
        self.phrasebook = Phrasebook(self.referee)
        offers = tuple(
            (index, (None,) * len(action.choices))
            for index, action in enumerate(core.actions)
            if not action.follow_up and any(clauses(core, g.Form.MAY, index))
        )
        self.openings = OnDemand[Value, Decision](lambda seat: Decision("plain", seat, offers))
        self._opening_agenda: Agenda | None = None
        self._units = OnDemand(self._unit)
        self._eager = 1 if any(clauses(core, g.Form.ALWAYS, None)) else _EAGER
        self._in_turn = [False]
        for step in core.program:
            opens = isinstance(step, g.Begin)
            self._in_turn.append(opens or (self._in_turn[-1] and not isinstance(step, g.End)))

    def _cause(self, pc: int) -> Cause:
        spans = (s.span for s in self.core.program[pc::-1] if isinstance(s, g.Run) and s.span)
        return Cause("play block", None, next(spans, self.core.span))

    def _unit(self, pc: int) -> Unit | None:
        """The code of an instruction, if it has any. For `Open`, that is the `STUCK` rules."""
        step, referee, cause = self.core.program[pc], self.referee, self._cause(pc)
        compiler = referee.compiler(None)
        match step:
            case g.Jump():
                return None if step.unless is None else compiler.unit(compiler.planned(step.unless))
            case g.Run():
                passages = [Passage(cause, step.effects)]
            case g.Begin():
                passages = [Passage(cause, step.memory), *self._rules(g.Form.BEFORE_TURN)]
            case g.End():
                passages = [Passage(cause, step.memory), *self._rules(g.Form.AFTER_TURN)]
            case g.Open():
                passages = self._rules(g.Form.STUCK)
        if not any(passage.effects or passage.cause.kind == "rule" for passage in passages):
            return None
        return compiler.unit(script(compiler, passages, between_moves=True))

    def _rules(self, form: g.Form) -> list[Passage]:
        return [Passage.of(step) for step in rule_steps(self.core, form)]

    @limits.deep_trees
    def start(self, trace: Trace = None) -> Situation:
        referee, meter = self.referee, Meter()
        compiler, cause = referee.compiler(None), Cause("setup", None, self.core.span)
        setup = [Passage(cause, self.core.setup, strict=True)]
        unit = compiler.unit(script(compiler, setup, between_moves=True))
        empty = referee.layout.empty
        with deep(cause):
            made = referee.run(unit, empty, empty[SEAT], meter)
            if made.failure:
                hint = "check that each piece has a free place, and that there are enough of them"
                raise RuleFault("setup", f"cannot be laid out: {made.failure}", hint).blame(cause)
            if made.result:
                return Situation(made.world, 0, (), 0, None, (), made.result)
            return self._settle(made.world, 0, enqueue(made.queued, ()), 0, None, meter, trace)

    def after(self, node: Situation, move: Move, trace: Trace = None) -> Situation:
        """Where a legal move leads."""
        decision, meter = node.decision, Meter()
        assert decision is not None
        if move._signature.index <= AGREED_DRAW:
            return self._conceded(node, resigner(move.index), trace)
        try:
            world, queued, result, _ = self.referee.make(node.world, decision, move, meter, trace)
            pc, pending = (node.pc, node.pending[1:]) if node.pending else (node.pc + 1, ())
            count = node.moves_in_turn + 1
            if result is not None:
                return self._ended(world, pc, count, result)
            if count > limits.MOVES_IN_TURN:
                raise too_long().blame(self._queuer(node, move))
            if queued:
                pending = enqueue(queued, pending)
            return self._settle(world, pc, pending, count, node.world, meter, trace)
        except RecursionError:
            raise _too_deep(self._queuer(node, move)) from None

    def _conceded(self, node: Situation, seat: int | None, trace: Trace) -> Situation:
        """A player who resigns is out, just as by `lose`, and any decision of theirs is skipped."""
        world, pc, count = node.world, node.pc, node.moves_in_turn
        if seat is None:
            return self._ended(world, pc, count, Conclusion(0, (), BY_AGREEMENT))
        world = world.copy()
        world[PLAYING] &= ~(1 << seat)
        if world[PLAYING].bit_count() <= 1:
            return self._ended(world, pc, count, Conclusion(world[PLAYING], (), BY_RESIGNATION))
        release(self.core, self.referee.layout.initial, world, seat)
        with deep(self._cause(pc)):
            return self._settle(world, pc, node.pending, count, node.world, Meter(), trace)

    def _queuer(self, node: Situation, move: Move) -> Cause:
        """What keeps a turn going: the last rule to queue a decision, if the move has one."""
        assert node.decision is not None
        trace: list[Any] = []
        with deep(self._cause(node.pc)):
            self.referee.make(node.world, node.decision, move, Meter(), trace)
        cause = running = self._cause(node.pc)
        for event in trace:
            if isinstance(event, Cause):
                running = event
            elif isinstance(event, Decision):
                cause = running
        return cause

    def _ended(self, world: World, pc: int, count: int, result: Conclusion) -> Situation:
        if count and self._in_turn[pc]:
            world = world.copy()
            world[TURNS] += 1
        return Situation(world, pc, (), 0, None, (), result)

    def _settle(
        self,
        world: World,
        pc: int,
        pending: Pending,
        count: int,
        was: World | None,
        meter: Meter,
        trace: Trace = None,
    ) -> Situation:
        """Runs on until someone has a decision to take, or the game ends.

        A trace also gets the node of each decision that is skipped for want of a move.
        """
        program, units, run = self.core.program, self._units, self.referee.run
        while True:
            meter.steps -= _INSTRUCTION_COST
            if meter.steps < 0:
                raise self._endless(pc)
            if pending:
                decision = pending[0]
                if decision.player is None or world[PLAYING] >> decision.player & 1:
                    node = Situation(world, pc, pending, count, decision, None)
                    if self.has_moves(node, meter):
                        return node
                    if trace is not None:
                        trace.append(node)
                meter.steps -= len(pending) >> 4
                pending = pending[1:]
                continue
            if pc >= len(program):
                hint = "end it with a result, or put its turns in a loop"
                fault = RuleFault("program", "comes to its end before the game does", hint)
                raise fault.blame(self._cause(pc))
            step, seat, events = program[pc], world[SEAT], trace
            kind = step.__class__
            if step.__class__ is g.Jump:
                stays = step.unless is not None and self._holds(pc, world, was, meter)
                pc = pc + 1 if stays else step.target
                continue
            out = seat is not None and not world[PLAYING] >> seat & 1
            if kind is g.Open:
                if out:
                    pc += 1
                    continue
                node = Situation(world, pc, (), count, self.openings[seat], None)
                if self.has_moves(node, meter):
                    return node
                events = []
            elif kind is g.Begin:
                count = 0
            elif kind is g.End:
                if out and not count:
                    pc += 1
                    continue
                world, count = world.copy(), 0
                world[TURNS] += 1
                if world[TURNS] > limits.TURNS:
                    fault = RuleFault("range", f"goes past the limit of {limits.TURNS:,} turns")
                    raise fault.blame(self._cause(pc))
            unit = units[pc]
            made = unit and run(unit, world, seat, meter, (), was, events)
            if kind is g.Open:
                if not events:
                    node.moves = ()
                    return node
                if trace is not None:
                    trace += events
            pc += 1
            if made:
                world, queued, result, _ = made
                if result is not None:
                    return self._ended(world, pc, count, result)
                if queued:
                    pending = enqueue(queued, ())

    def _holds(self, pc: int, world: World, was: World | None, meter: Meter) -> Any:
        unit = self._units[pc]
        assert unit is not None
        try:
            return unit.value(world, world[SEAT], meter, (), was)
        except RuleFault as fault:
            raise fault.blame(self._cause(pc)) from None

    def _endless(self, pc: int) -> RuleError:
        """Play goes round and round with no decision to take."""
        stuck = [rule for _, rule, _ in clauses(self.core, g.Form.STUCK, None)]
        return overrun().blame(
            Cause.of(stuck[0]) if self.core.in_order and stuck else self._cause(pc)
        )

    def has_moves(self, node: Situation, meter: Meter) -> bool:
        if node.moves is not None:
            return len(node.moves) > 0
        moves = self._list(node, meter, self._eager)
        if moves is not None:
            node.moves = moves
        return moves is None or len(moves) > 0

    def moves(self, node: Situation) -> tuple[Move, ...]:
        if node.moves is None:
            node.moves = self._list(node, Meter(), EVERY)
            assert node.moves is not None
        return node.moves

    def agenda(self, node: Situation) -> Agenda:
        assert node.decision is not None
        if node.pending:
            return self.duties.agenda(node.decision)
        if self._opening_agenda is None:
            self._opening_agenda = self.duties.agenda(node.decision)
        return self._opening_agenda

    def _list(self, node: Situation, meter: Meter, limit: int) -> tuple[Move, ...] | None:
        decision, world = node.decision, node.world
        assert decision is not None
        try:
            agenda = self.agenda(node)
            moves = self.duties.listed(world, decision, node.pending[1:], agenda, meter, limit)
        except RuleFault as fault:
            raise fault.blame(culprit(self.referee, world, decision)) from None
        except RecursionError:
            raise _too_deep(Cause.of(self.core.actions[decision.offers[0][0]])) from None
        if not moves:
            return None if moves is None else ()
        if decision.mode == "may":
            moves.append(self.referee.stop)
        if decision.player is None:
            moves = self.referee.weighted(world, moves, meter)
        return tuple(moves)

    def legal(self, node: Situation, move: Move) -> Move | None:
        """The legal move that equals `move`, if any. Only a duty or chance needs the whole list."""
        decision, moves = node.decision, node.moves
        if move._signature.index <= AGREED_DRAW:
            seat = resigner(move.index)
            return move if decision and (seat is None or node.world[PLAYING] >> seat & 1) else None
        if moves is None:
            assert decision is not None
            if decision.player is not None and not self.agenda(node).duties:
                return move if self._on_offer(node.world, decision, move) else None
            moves = self.moves(node)
        if id(move) in map(id, moves):
            return move
        return moves[moves.index(move)] if move in moves else None

    def _on_offer(self, world: World, decision: Decision, move: Move) -> bool:
        if move.index < 0:
            return decision.mode == "may"
        if not offers(decision, move):
            return False
        only = Decision("plain", decision.player, ((move.index, move.values),))
        with deep(Cause.of(self.core.actions[move.index])):
            try:
                return bool(self.referee.offered(world, only, Meter(), 1))
            except RuleFault as fault:
                raise fault.blame(culprit(self.referee, world, only)) from None

    def key(self, node: Situation) -> tuple[Any, ...]:
        """A hashable value that is equal for nodes from which play goes on alike."""
        result = node.result and (node.result.winners, node.result.scores, node.result.cause.name)
        control = node.pc, node.pending, node.moves_in_turn, result
        return self.referee.layout.key(node.world), control


def offers(decision: Decision, move: Move) -> bool:
    """Whether a move is among those that a decision puts forward, legal or not."""
    return None not in move.values and any(
        action == move.index
        and all(f in (None, v) for f, v in zip(fixed, move.values, strict=True))
        for action, fixed in decision.offers
    )


def _too_deep(cause: Cause) -> RuleError:
    hint = "look for a 'then must' or a 'can' that leads back to itself"
    return RuleFault("steps", "looks ahead through too many moves", hint).blame(cause)


@contextmanager
def deep(cause: Cause) -> Iterator[None]:
    """Puts any fault that no rule has owned, a stack overflow included, down to `cause`."""
    try:
        with limits.deep_trees:
            yield
    except RuleFault as fault:
        raise fault.blame(cause) from None
    except RecursionError:
        raise _too_deep(cause) from None
