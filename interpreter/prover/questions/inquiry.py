"""What the questions about one rule have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core.game import Form
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.types import SetOf
from ruleboard.dsl.prose import listing
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.prover.encoding.events import Event, MoveEvent, PauseEvent
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.rules import EFFECTS, Rules
from ruleboard.interpreter.prover.questions.invariants import Invariants
from ruleboard.interpreter.prover.replay import Replayer, asking_engine, confirm
from ruleboard.interpreter.prover.results import Finding, Kind, Undecided
from ruleboard.interpreter.prover.solving.sampling import Model
from ruleboard.interpreter.prover.solving.solver import Refiner, Solver


def joined(*parts: Iterable[int]) -> Rules:
    return tuple(sorted({rule for part in parts for rule in part}))


def without(rules: Rules, dropped: Iterable[int]) -> Rules:
    return tuple(sorted({*rules} - {*dropped}))


def minimal(candidates: Rules, enough: Callable[[Rules], bool]) -> Rules:
    """The minimal selection that is `enough` and is complete soonest, given that all are."""
    # Each round finds the last rule that is needed, and then looks only at those before it.
    found: Rules = ()
    while True:
        for size in range(len(candidates)):
            try:
                if enough(joined(found, candidates[:size])):
                    break
            except Undecided:
                continue
        else:
            size = len(candidates)
        if size == 0:
            return found
        found, candidates = joined(found, [candidates[size - 1]]), candidates[: size - 1]


class Inquiry:
    """The rule at place `rule`, to be judged against `others`.

    `at_table` is for a rule that is being added. Otherwise an author has put the rules in order, so
    rules for different moments do not clash, and a `never` may spell out what would fail anyway.
    """

    def __init__(
        self,
        opened: tuple[Replayer, Solver],
        invariants: Invariants,
        rule: int,
        others: Rules,
        at_table: bool,
    ) -> None:
        self.at_table, self.invariants = at_table, invariants
        self.ready_made = False
        """The rule's action came with the equipment, and so is no other action renamed."""
        self.seen: frozenset[int] = frozenset()
        """The rules already known to come into play."""
        self.familiar: Callable[[], int] | None = None
        """Gives the set of pieces that occur in play, which a witness had best keep to."""
        self.replayer, self.solver = replayer, _ = opened
        self.encoded: EncodedGame = replayer.encoded
        self.game, self.values = self.encoded.game, self.encoded.values
        self.rule, self.others = rule, others
        self.form = self.game.rules[rule].form
        self.rules = joined(others, [rule])

    def finding(self, kind: Kind, rules: Rules, message: str, **more: Any) -> Finding:
        """`{}` in the message stands for the names of the rules."""
        quoted = tuple(self.game.rules[rule] for rule in rules)
        message = message.replace("{}", listing([f"'{rule.name}'" for rule in quoted]))
        return Finding(kind, self.game.rules[self.rule], quoted, message, **more)

    def has(self, rule: int, *effects: type[e.Effect]) -> bool:
        return any(isinstance(effect, effects) for effect in self.encoded.effects_in[rule])

    def may_hem(self) -> bool:
        """Whether the rule could leave another with no use."""
        if self.form is Form.MAY:
            return bool(self.encoded.only(self.others, Form.MUST, Form.STUCK))
        return self.form not in EFFECTS or self.form in (Form.BEFORE, Form.AFTER)

    def described(self, play: MoveEvent) -> list[int]:
        """That the play is a move of its action, for the purposes of this rule."""
        lenient = self.form is Form.NEVER and not self.at_table
        return [play.offered] if lenient else play.described(self.others)

    def shared(self, other: int) -> list[Event]:
        """The events on which both this rule and another may run."""
        encoded, theirs = self.encoded, self.game.rules[other].form
        forms, moving = {self.form, theirs}, {Form.BEFORE, Form.AFTER}
        if theirs not in EFFECTS:
            return []
        if len(forms) == 1 or forms == moving:
            return [o for o in encoded.events(self.rule) if o.action in encoded.clauses[other]]
        if self.at_table and forms <= {*moving, Form.AFTER_TURN}:
            return encoded.events(self.rule if self.form in moving else other)
        return []

    def assumed(self, event: Event, rules: Rules) -> list[int]:
        """What the `always` rules among these guarantee as the event begins."""
        tests = self.invariants.at(event, rules, self.solver)
        return [self.encoded.evaluator.value(test, event.position, {}) for test in tests]

    def real(self, event: Event, rules: Rules) -> Iterator[int]:
        """That the event arises in a position, leaving out what `refiner` covers."""
        yield from event.legal(rules)
        yield from self.assumed(event, rules)

    def example(self, event: Event, wanted: list[int], refiner: Refiner | None) -> Model | None:
        """A model for a witness: if possible one that looks like a position of this game."""
        if (model := self.solver.find(wanted, refiner, tidy=True)) is None:
            return None
        with suppress(Undecided):
            likely = self.encoded.obeys(self.rules, event.position)
            if self.familiar:
                known = self.encoded.unknowns.constant(
                    SetOf(self.game.pieces.type), self.familiar()
                )
                tops = (stack[0] for stack in event.position.placement.stacks.values())
                within = self.encoded.unknowns.box.within
                likely += [self.values.either(-top.present, within(top, known)) for top in tops]
            if not all(map(model.holds, likely)):
                return self.solver.find([*wanted, *likely], refiner, tidy=True) or model
        return model

    def _offers(self, model: Model, event: Event) -> tuple[Any, ...]:
        """A move that a `then` can offer may be all that is on offer."""
        if event.action is None or not (event.situation == "handed" or self._may_be_alone(event)):
            return ()
        return ((event.action, self.replayer.choices(model, event)),)

    def _may_be_alone(self, event: Event) -> bool:
        """Whether a move may have no rivals, or be judged with duties aside."""
        if not isinstance(event, MoveEvent):
            return False
        assumed = self.encoded.assumptions
        own = event.action in assumed.offered and not assumed.handed_over
        return own or event.situation != "turn" or self.game.actions[event.action].follow_up

    def refiner(self, event: Event, rules: Rules) -> Refiner | None:
        """That no other move outranks this one; or, for a stuck player, that there is no move."""
        duties = self.encoded.only(rules, Form.MUST)
        stuck = isinstance(event, PauseEvent) and event.form is Form.STUCK
        play = event if isinstance(event, MoveEvent) else None
        if not stuck and not (play and duties and not self._may_be_alone(play)):
            return None

        def claim(rival: MoveEvent) -> int:
            higher = [rival.outranks(play, duties)] if play else []
            return -self.values.all([*higher, *rival.legal(rules)])

        def refine(model: Model, round_: int) -> list[int]:
            with asking_engine():
                state = self.replayer.state(self.replayer.game(rules), model, self.encoded.position)
                if state.stuck or (play and self.replayer.find(state, model, play)):
                    confirm(state.stuck == stuck)
                    return []
            return [*map(claim, self.rivals(model, round_, state.moves, [play] if play else []))]

        return refine

    def rivals(
        self, model: Model, round_: int, moves: Sequence[Move], plays: Sequence[MoveEvent]
    ) -> list[MoveEvent]:
        """Moves at which to try a claim about all moves: some of those that refute it here, and
        one whose choices follow those of `plays`, which may settle it for many positions."""
        situation = plays[0].situation if plays else "turn"
        found = [self.replayer.play_of(move, situation) for move in moves[: 4 << min(round_, 6)]]
        known: dict[Any, Any] = {}
        for play in plays:
            choices = self.game.actions[play.action].choices
            parts = zip(choices, self.replayer.choices(model, play), play.chosen, strict=True)
            known |= {(choice.local.type, plain): value for choice, plain, value in parts}
        for move in moves if 0 < round_ < 4 else ():
            choices = self.game.actions[move.index].choices
            keys = [(c.local.type, v) for c, v in zip(choices, move.values, strict=True)]
            if all(key in known for key in keys):
                chosen = tuple(known[key] for key in keys)
                return [*found, self.encoded.move(move.index, chosen, situation)]
        return found

    def leading_to(self, event: Event, rule: int, rules: Rules) -> Rules:
        """Those of these rules that may change the position on an event before one is tested."""
        if not isinstance(event, PauseEvent):
            # Every `before` rule runs ahead of an `after` rule, wherever it stands in the file.
            late = self.game.rules[rule].form is Form.AFTER
            ahead = self.encoded.only((n for n in rules if n < rule), Form.BEFORE, Form.AFTER)
            return joined(ahead, self.encoded.only(rules, Form.BEFORE) if late else ())
        earlier = self.encoded.only((n for n in rules if n < rule), event.form)
        changes = Part.PIECES | Part.VARIABLES
        return tuple(
            n for n in earlier if any(m.writes & changes for m in self.encoded.effects_in[n])
        )

    def usable(self, rule: int, rules: Rules, hard: bool = True) -> bool:
        """Whether the rule comes into play in some position. Unless `hard`, only if a sample shows
        that at once."""
        name = self.game.rules[rule].name
        for event in self.encoded.events(rule):
            if isinstance(event, MoveEvent) and self.game.rules[rule].form in (Form.MAY, Form.MUST):
                used = event.meets(rule)
            else:
                used = event.fires(rule, joined(self.leading_to(event, rule, rules), [rule]))
            wanted = [used, *self.real(event, rules)]
            refiner = self.refiner(event, rules)
            if self.solver.possible(wanted, refiner, (name, event.action, event.situation), hard):
                return True
        return False

    def witness(self, model: Model, event: Event, pair: Rules) -> tuple[State, Move | None]:
        """The position and move, once the engine agrees on what each of two rules does there."""
        replayer = self.replayer
        with asking_engine():
            offers = self._offers(model, event)
            state = replayer.state(replayer.game(self.rules), model, event.position, offers)
            tests = self.invariants.at(event, self.rules, self.solver)
            replayer.confirm_position(state, model, event, tests)
            move = replayer.find(state, model, event) if isinstance(event, MoveEvent) else None
            confirm(move is not None or not isinstance(event, MoveEvent))
            for rule in pair:
                replayer.confirm_run(model, event, (rule,))
        return state, move
