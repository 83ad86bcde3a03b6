"""Takes the prover's assignments to the engine, which has the last word on any one position."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product
from typing import Any

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL, SetOf, Type, Value, members
from ruleboard.dsl.core.walk import free_locals, rebuild
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import Game, Move, State
from ruleboard.interpreter.engine import Decision, Snapshot
from ruleboard.interpreter.prover.encoding.assumptions import Situation
from ruleboard.interpreter.prover.encoding.events import Event, MoveEvent
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.pieces import PieceTerm
from ruleboard.interpreter.prover.encoding.position import Placement, Position
from ruleboard.interpreter.prover.encoding.rules import Rules
from ruleboard.interpreter.prover.encoding.values import Number, Options
from ruleboard.interpreter.prover.results import ProofCancelled, Undecided
from ruleboard.interpreter.prover.solving.sampling import Model

_MOST_COPIES = 100_000
_JUDGING = (g.Form.MAY, g.Form.NEVER, g.Form.BEFORE, g.Form.AFTER)


@contextmanager
def asking_engine() -> Iterator[None]:
    try:
        yield
    except (Undecided, ProofCancelled):
        raise
    except RuleboardError as error:
        cause = str(error).partition("\n")[0].removeprefix("error: ")
        raise Undecided(
            f"the engine cannot play a position that the proof needs: {cause}"
        ) from None


def listed(state: State) -> tuple[Move, ...]:
    return () if state.stuck else state.moves


def confirm(agreed: bool) -> None:
    if not agreed:
        raise Undecided("the prover and the engine disagree about a position")


class Replayer:
    def __init__(self, encoded: EncodedGame) -> None:
        self.whole: Game | None = None
        """The engine for all the rules, where a caller has built it already."""
        self.encoded, self.core, self.box = encoded, encoded.game, encoded.unknowns.box
        self.game = cache(self._game)

    def _game(self, rules: Rules) -> Game:
        if rules == self.encoded.every:
            return self.whole or Game(self.core)
        return Game(evolve(self.core, rules=tuple(self.core.rules[rule] for rule in rules)))

    def plain(self, model: Model, type_: Type, value: Any) -> Value:
        """A value as the engine holds it."""
        if isinstance(value, int):
            return model.holds(value)
        if isinstance(value, Number):
            parts = (weight for term, weight in value.pairs() if model.holds(term))
            return sum(parts) if model.holds(value.known) else None
        if isinstance(value, PieceTerm):
            if not model.holds(value.present):
                return None
            row = tuple(next(iter(model.chosen(value[field])), None) for field in self.box.fields)
            return self.box.numbers[row]
        cases: list[int] = model.chosen(value)
        return sum(1 << n for n in cases) if isinstance(type_, SetOf) else next(iter(cases), None)

    def choices(self, model: Model, event: Event) -> tuple[Value, ...]:
        choices = () if event.action is None else self.core.actions[event.action].choices
        pairs = zip(choices, event.chosen, strict=True)
        return tuple(self.plain(model, choice.local.type, value) for choice, value in pairs)

    def pieces(self, model: Model, placement: Placement) -> tuple[dict[int, Any], tuple[Any, ...]]:
        """The stacks and the piles."""
        stacks: dict[int, Any] = {}
        for point, stack in placement.stacks.items():
            for depth in range(self.box.height):
                if (piece := self.plain(model, self.core.pieces.type, stack[depth])) is None:
                    break
                stacks[point] = (piece, *stacks.get(point, ()))
        every = range(len(self.core.pieces.values))
        counts = [
            [self.plain(model, BOOL, heap[n]) or 0 for n in every] for heap in placement.heaps
        ]
        if any(count > _MOST_COPIES for row in counts for count in row):
            raise Undecided("the proof needs a pile that is too large to lay out")
        return stacks, tuple(tuple(n for n in every for _ in range(row[n])) for row in counts)

    def variables(self, model: Model, position: Position) -> dict[Any, Any]:
        found = {}
        for n, variable in enumerate(self.core.variables):
            for keys in product(*map(self.encoded.unknowns.universe, variable.keys)):
                value = self.plain(model, variable.type, position.stores[n][keys])
                if value != variable.initial:
                    found[n, keys] = value
        return found

    def state(self, game: Game, model: Model, position: Position, offers: Any = ()) -> State:
        """The position at the opening of a turn or, with `offers`, at a follow-up."""
        mover = self.plain(model, self.core.players, position.mover)
        pending = (Decision("plain", mover, offers),) if offers else ()
        stacks, piles = self.pieces(model, position.placement)
        variables = self.variables(model, position)
        return game.restore(Snapshot(stacks, piles, variables, None, pending))

    def offering(self, actions: tuple[int, ...], situation: Situation) -> tuple[Any, ...]:
        """The offers of a decision among these actions: none at the opening of a turn."""
        if (actions, situation) == self.encoded.assumptions.decisions[0]:
            return ()
        return tuple((n, (None,) * len(self.core.actions[n].choices)) for n in actions)

    def play_of(self, move: Move, situation: Situation = "turn") -> MoveEvent:
        pairs = zip(self.core.actions[move.index].choices, move.values, strict=True)
        constant = self.encoded.unknowns.constant
        chosen = tuple(constant(choice.local.type, value) for choice, value in pairs)
        return self.encoded.move(move.index, chosen, situation)

    def find(self, state: State, model: Model, play: MoveEvent) -> Move | None:
        """The play among the state's legal moves."""
        wanted = (play.action, self.choices(model, play))
        return next((move for move in listed(state) if (move.index, move.values) == wanted), None)

    def confirm_position(self, state: State, model: Model, event: Event, tests: Any) -> None:
        for test in tests:
            confirm(bool(state.evaluate(self._with_past(model, test, event.position.mover), {})))

    def _with_past(self, model: Model, node: Any, mover: Options) -> Any:
        """A node in which `Was` gives what it does in the model's past, as a constant table."""
        if not isinstance(node, x.Was):
            return rebuild(node, lambda child: self._with_past(model, child, mover))
        past = evolve(self.encoded.past, mover=mover)
        state = self.state(self.game(self.encoded.every), model, past, ((0, ()),))
        free = tuple(free_locals(node))
        types = [local.type for local in free]
        if any(isinstance(type_, SetOf) or type_ == BOOL for type_ in types) or len(free) > 2:
            raise Undecided("the engine cannot be shown the past that this 'was' needs")
        entries = {
            keys: state.evaluate(node.operand, {v.slot: k for v, k in zip(free, keys, strict=True)})
            for keys in product(*map(self.encoded.unknowns.universe, types))  # type: ignore[arg-type]
        }
        if not free:
            return x.Const(node.type, entries[()])
        return x.Lookup(node.type, x.LookupTable("was", entries), free)

    def confirm_run(self, model: Model, event: Event, rules: Rules) -> None:
        """Has the engine run these rules alone, in a made-up action, and compares the pieces
        and the results with those that the prover expects."""
        core, run = self.core, event.run(rules)
        game = Game(self._trial(model, event, rules))
        offers = ((len(core.actions), ()),)
        after = self.state(game, model, event.position, offers)
        after = after.play(after.moves[0])
        seen = after.snapshot()
        confirm((dict(seen.stacks), seen.piles) == self.pieces(model, run.placement))
        playing = self.plain(model, SetOf(core.players), run.position.stores[g.PLAYING][()])
        confirm(seen.variables.get((g.PLAYING, ()), core.variables[g.PLAYING].initial) == playing)
        for key, value in self.variables(model, run.position).items():
            confirm(core.variables[key[0]].origin == "core" or seen.variables.get(key) == value)
        if model.holds(run.ended):
            winners = self.plain(model, SetOf(core.players), run.winners) or 0
            names = tuple(core.players.labels[player] for player in members(winners))
            confirm(after.outcome is not None and tuple(after.outcome.winners) == names)

    def _trial(self, model: Model, event: Event, rules: Rules) -> g.Game:
        core, encoded = self.core, self.encoded
        block = tuple(effect for step in event.steps(rules) for effect in step.block)
        if not isinstance(event, MoveEvent):
            block = tuple(self._with_past(model, effect, event.position.mover) for effect in block)
        if event.action is not None:
            action = core.actions[event.action]
            given = zip(action.choices, self.choices(model, event), strict=True)
            named = [(c.local, x.Const(c.local.type, value)) for c, value in given]
            for local, value in reversed([*named, *action.lets]):
                block = (e.Bind(local, value, block),)
        # The queued decision holds the engine still once the trial has run.
        number = len(core.actions)
        hold = e.Then("plain", x.Mover(core.players), (x.Offer(number + 1, ()),))
        made_up = (g.Action(name, (), (), YES, (), True, core.span) for name in ("trial", "hold"))
        trial = g.Rule("trial", g.Form.AFTER, (g.Clause(number, YES, (hold, *block)),), core.span)
        kept = (core.rules[n] for n in encoded.only(encoded.every, *_JUDGING))
        anyone = x.First(core.players, x.Read(SetOf(core.players), g.PLAYING))
        waiting = g.Run((evolve(hold, player=anyone),))
        return evolve(
            core,
            actions=(*core.actions, *made_up),
            rules=(*kept, trial),
            program=(g.Open(), waiting, g.Jump(1)),
            in_order=False,
        )
