"""One game's rules, over the unknown position that all questions share.

Rules are known by their places in the game, so that a question can take any selection of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, TURNS, End, Form, Game
from ruleboard.dsl.core.types import POINT, Int, SetOf
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.errors import Span
from ruleboard.dsl.passes.plan import plan_action
from ruleboard.interpreter.prover.encoding.assumptions import Assumptions, Situation
from ruleboard.interpreter.prover.encoding.expressions import Asker, Cache, Evaluator, Locals
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.encoding.values import Options, exactly, options
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE

Rules = tuple[int, ...]
BETWEEN_MOVES = (Form.DECLINED, Form.BEFORE_TURN, Form.AFTER_TURN, Form.STUCK)
EFFECTS = (Form.BEFORE, Form.AFTER, *BETWEEN_MOVES)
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
        self.assumptions = Assumptions(game)
        self.positions = self._positions(0)
        self.position, self.past = self.positions["turn"], self._positions(1)["pause"]

    def only(self, rules: Iterable[int], *forms: Form) -> Rules:
        return tuple(rule for rule in rules if self.game.rules[rule].form in forms)

    def _positions(self, copy: int) -> dict[Situation, Position]:
        """One arrangement of the pieces and variables, with the movers of each situation."""
        game, unknowns, assumed = self.game, self.unknowns, self.assumptions
        # Two variables can be alike in every way, such as those of two loops in a `play` block.
        stores = [
            unknowns.store((copy, game.variables[:n].count(one)), one, n in assumed.nullable)
            for n, one in enumerate(game.variables)
        ]
        seat = unknowns.value(("seat", copy), game.players, "mover", assumed.seatless)
        anyone = unknowns.value("decider", game.players, "mover", assumed.chance)
        out = unknowns.value(("out", copy), SetOf(game.players), "value")
        seated = options((p, self.values.either(seat[p], -gone)) for p, gone in out.items())
        left = options((p, -gone) for p, gone in out.items()) if assumed.puts_out else seated

        def position(mover: Options, playing: Options) -> Position:
            stores[SEAT], stores[PLAYING] = map(unknowns.fixed_store, (seat, playing))
            return Position(unknowns.placements[copy], tuple(stores), mover)

        return {
            "turn": position(seat, seated),
            "pause": position(seat, left),
            "handed": position(anyone, self.values.select([(TRUE, left), (TRUE, anyone)])),
            "imagined": position(anyone, left),
        }

    def holds(self, rule: int, action: int | None, position: Position, bound: Locals) -> int:
        if (clause := self.clauses[rule].get(action)) is None:
            return FALSE
        with blaming(self.game.rules[rule].span):
            result: int = self.evaluator.value(clause.condition, position, bound)
        return result

    def obeys(self, rules: Rules, position: Position | None = None) -> list[int]:
        """That a position keeps the `always` rules among these: if None, after a move."""
        anyone = self.assumptions.handed_over or self.assumptions.imagined
        position = position or self.positions["imagined" if anyone else "pause"]
        position = evolve(position, before=self.past)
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
    def turn_counted(self) -> e.Block:
        """What happens between a turn's last move and its `after turn` rules."""
        type_ = self.game.variables[TURNS].type
        more = x.Arithmetic(type_, "+", x.Read(type_, TURNS), x.Const(Int(1, 1), 1))
        ends = [i.memory for i in self.game.program if isinstance(i, End)]
        return (e.Assign(TURNS, (), more), *(ends[0] if ends else ()))
