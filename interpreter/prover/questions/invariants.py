"""Which parts of the `always` rules hold in every position, and not just after every move.

The engine tests an `always` only after a move, and only for the player who made it. The setup, the
turn passing, and any rule that runs between moves can all make it false again. So a part of it is
assumed only once that has been ruled out, by induction.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, Form, Game, Open, Run
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.truth import conjuncts
from ruleboard.dsl.core.walk import reads, walk, writes
from ruleboard.interpreter import State, engine
from ruleboard.interpreter.prover.encoding.effects import Execution
from ruleboard.interpreter.prover.encoding.events import Event, PauseEvent
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.encoding.rules import BETWEEN_MOVES, Rules
from ruleboard.interpreter.prover.replay import asking_engine
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.solver import Solver


def after_setup(game: Game) -> State:
    """The position before any rule has run."""
    with asking_engine():
        return engine.Game(evolve(game, rules=(), program=(Open(),))).start()


def _may_read(part: x.Expr, variables: set[int]) -> bool:
    """A node that reads variables and names none may read any."""
    readers = (node for node in walk(part) if Part.VARIABLES in node.reads)
    return any(not isinstance(node, x.Read) or node.variable in variables for node in readers)


class Invariants:
    """`start` is where play sets out from. The rules in `granted` are taken to hold there."""

    def __init__(self, start: State | None, granted: Rules = ()) -> None:
        self.start, self.granted = start, granted
        self._lasting: dict[int, list[x.Expr]] = {}

    def at(self, event: Event, rules: Rules, solver: Solver) -> Iterator[x.Expr]:
        """What the `always` rules among these are sure to say as the event begins."""
        encoded = event.encoded
        assert isinstance(encoded, EncodedGame)
        ending = isinstance(event, PauseEvent) and event.form is Form.AFTER_TURN
        for rule in encoded.only(rules, Form.ALWAYS) if event.situation != "imagined" else ():
            parts = [*conjuncts(encoded.clauses[rule][None].condition)]
            if rule not in self._lasting:
                self._lasting[rule] = [n for n in parts if self._lasts(encoded, solver, rule, n)]
            yield from self._lasting[rule]
            if ending and encoded.assumptions.turns_end_with_a_move:
                # Only the count of turns, and what is remembered with it, has changed since.
                counting = walk(*encoded.turn_counted)
                counted = {node.variable for node in counting if isinstance(node, e.Assign)}
                yield from (n for n in parts if not _may_read(n, counted))

    def _lasts(self, encoded: EncodedGame, solver: Solver, rule: int, part: x.Expr) -> bool:
        # At a Lemma table the turn and the players also change when someone gives up.
        if reads(part) & ~(Part.PIECES | Part.VARIABLES) or _may_read(part, {SEAT, PLAYING}):
            return False
        try:
            with asking_engine():
                if self.start and rule not in self.granted and not self.start.evaluate(part):
                    return False
            value, before = encoded.evaluator.value, encoded.positions["imagined"]
            return not any(
                solver.possible([value(part, before, {}), -value(part, after, {})])
                for after in _between_moves(encoded, reads(part))
            )
        except Undecided:
            encoded.values.budget.check()  # Want of time is not remembered as an answer.
            return False


def _between_moves(encoded: EncodedGame, watched: Part) -> Iterator[Position]:
    """Where any position may be left by each thing that no `always` rule judges."""
    game = encoded.game
    for rule in encoded.only(encoded.every, *BETWEEN_MOVES):
        for action, clause in encoded.clauses[rule].items():
            if writes(*clause.effects) & watched:
                event = PauseEvent(encoded, action, game.rules[rule].form, "imagined")
                yield event.run((rule,)).position
    blocks = [n.effects if isinstance(n, Run) else getattr(n, "memory", ()) for n in game.program]
    for block in (encoded.turn_counted, *blocks):
        if writes(*block) & watched:
            anywhere = evolve(encoded.positions["imagined"], before=encoded.past)
            (run := Execution(encoded.evaluator, anywhere)).run(block, {})
            yield run.position
