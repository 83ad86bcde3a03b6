"""Holds the prover against exhaustive play, on random games that are small enough to play out."""

import random
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product
from unittest.mock import patch

from attrs import evolve
from random_games import random_game

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import SEAT, Clause, Form
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import SetOf
from ruleboard.interpreter import Game, RuleError, loads
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.prover import Prover, Undecided
from ruleboard.interpreter.prover.encoding.events import PauseEvent
from ruleboard.interpreter.prover.encoding.pieces import PieceTerm
from ruleboard.interpreter.prover.encoding.position import alike
from ruleboard.interpreter.prover.encoding.values import Number, exactly
from ruleboard.interpreter.prover.questions import contradictions
from ruleboard.interpreter.prover.questions.evidence import Evidence
from ruleboard.interpreter.prover.questions.inquiry import Inquiry
from ruleboard.interpreter.prover.questions.invariants import Invariants, after_setup
from ruleboard.interpreter.prover.session import Session
from ruleboard.interpreter.prover.solving.sampling import Model

TURNS, MOST_STATES = 3, 250

INVARIANTS = [
    *("count(mine) >= count(theirs)", "count(mine) <= 2", "no mine & {b1}", "no red & {a2}"),
    *("count(red) <= 2", "count(occupied) != 2", "some green", "turns != 1", "last.to is not b1"),
    *("count(occupied) >= was(count(occupied))", "count(players) > 1 and some red"),
    *("laid <= 2 and count(occupied) != 4", "laid != 1"),
]
DISTURBANCES = [
    *("after turn: put(red, a2)", "before turn: remove(green)", "after turn: remove(theirs & red)"),
    *(
        "after place when to is b1: lose",
        "after place when mover is active: then place by opponent",
    ),
    *("before turn when turns == 1: lose", "after place: then may extra", "win when can place"),
    *("after declining extra: put(red, a2)", "after turn when turns == 1: then place by two"),
    *("after place: laid += 1", "after turn: laid = distance(last.to, a1)"),
]
DOUBTS = ["not ({})"] * 5 + ["mover is not active", "mover not in players", "mover is none"]
DOUBTS += ["laid is none"]
BAIT = [
    *("never place when {}", "never extra when {}", "may swap when {}", "must place when {}"),
    *("after place when {}: put(green, a2)", "before place when {}: remove(a1)"),
    *("after turn when {}: put(green, b1)", "before turn when {}: remove(a1)", "draw when {}"),
    *("when stuck and {}: win", "after declining extra when {}: lose"),
]
"""Rules that would be idle if the prover took too much for granted."""


def baited_game(seed):
    """A tiny game with an `always` rule, things that may undo it, and rules that test for that."""
    rng, text = random.Random(seed), random_game(seed, tiny=True)
    invariant = rng.choice(INVARIANTS + re.findall(r"^always (.*)", text, re.M) * 3)
    rules = ["var laid: 0..2", f"always {invariant}", *rng.sample(DISTURBANCES, rng.randint(0, 2))]
    rules += [bait.format(rng.choice(DOUBTS).format(invariant)) for bait in rng.sample(BAIT, 3)]
    head, stuck, tail = re.split(r"^(\w+ when stuck|when stuck: then pass)$", text, flags=re.M)
    return "\n".join([head, *rules, stuck, tail.replace("turns >= 30", f"turns >= {TURNS}")])


def listed(state):
    return () if state.stuck else state.moves


def transitions(game):
    """Every state that play reaches, with the states after it; and whether that is all of them."""
    found = {game.start(): []}
    queue = [*found]
    for state in queue:
        if len(found) > MOST_STATES:
            return found, False
        with suppress(RuleError):
            for move in listed(state):
                with suppress(RuleError):
                    found[state].append(after := state.play(move))
                    if after not in found:
                        found[after] = []
                        queue.append(after)
    return found, True


def seen(state):
    outcome = state.outcome
    return (outcome.winners, outcome.scores) if outcome else state.snapshot()


def at_work(state, move):
    told = explain(state, move)
    return {*told.permitted_by, *(effect.name for effect in told.effects)}


def refutation(game, graph, finding, at_work):
    """Some moves that show a claim that a rule is idle to be false."""
    rule = finding.rules[0] if finding.kind == "negates" else finding.rule
    if rule.form is Form.ALWAYS and finding.kind != "not-new":
        made = (after for afters in graph.values() for after in afters if after.move.index >= 0)
        return next((after.history for after in made), None)
    other = Game(evolve(game.core, rules=tuple(r for r in game.core.rules if r is not rule)))
    if seen(other.start()) != seen(game.start()):
        return ()
    for state, afters in (item for item in graph.items() if item[1]):
        with suppress(RuleError):
            twin = other.restore(state.snapshot())
            theirs = {(m.index, m.values): m for m in listed(twin)}
            if theirs.keys() != {(m.index, m.values) for m in listed(state)}:
                return state.history
            for after in afters:
                if seen(twin.play(theirs[after.move.index, after.move.values])) != seen(after):
                    return after.history
                if finding.kind != "not-new" and rule.name in at_work(state, after.move):
                    return after.history
    return None


class Assumed:
    """Asks whether a real position is among those that the prover considers."""

    def __init__(self, core):
        self.core, opened = core, Session().open(core)
        self.case = Inquiry(opened, Invariants(after_setup(core)), 0, (), at_table=False)
        self.encoded = self.case.encoded
        self.stops = {form: self._stopping_at(form) for form in PAUSES}

    def _stopping_at(self, form):
        """The game, but ending as soon as rules of this form are due to run."""
        end = Clause(None, YES, (e.Finish(x.Const(SetOf(self.core.players), 0)),))
        stop = evolve(self.core.rules[0], name="stop here", form=form, clauses=(end,))
        return Game(evolve(self.core, rules=(stop, *self.core.rules)))

    def _pairs(self, position, snapshot):
        """Each part of an unknown position, with what it is in a real one."""
        unknowns, core = self.encoded.unknowns, self.core
        for point, stack in position.placement.stacks.items():
            pieces = [*reversed(snapshot.stacks.get(point, ())), *[None] * core.height]
            for depth, piece in zip(range(core.height), pieces, strict=False):
                yield stack[depth], unknowns.constant(core.pieces.type, piece)
        for heap, pile in zip(position.placement.heaps, snapshot.piles, strict=True):
            yield from ((heap[n], exactly(pile.count(n))) for n in range(len(core.pieces.values)))
        for n, variable in enumerate(core.variables):
            for keys in product(*map(unknowns.universe, variable.keys)):
                value = snapshot.variables.get((n, keys), variable.initial)
                yield position.stores[n][keys], unknowns.constant(variable.type, value)

    def _guess(self, unknown, real):
        """The literals to make true so that the two are alike. It only saves asking Z3."""
        if isinstance(unknown, int):
            return [unknown] * (real > 0)
        if isinstance(unknown, PieceTerm):
            return [
                n
                for f in self.encoded.unknowns.box.fields
                for n in self._guess(unknown[f], real[f])
            ]
        if not isinstance(unknown, Number):
            return [unknown.get(case, 0) for case in real]
        found, left = [unknown.known] * len(real), next(iter(real), 0) - unknown.constant
        for term, weight in sorted(unknown.weights, key=lambda pair: -pair[1]):
            if weight <= left:
                found, left = [*found, term], left - weight
        return found

    def _admits(self, event, snapshot, mover, more=(), past=None):
        encoded = self.encoded
        pairs = [*self._pairs(event.position, snapshot), (event.position.mover, exactly(mover))]
        pairs += self._pairs(encoded.past, past) if past else ()
        wanted = [*(alike(encoded.unknowns.box, *pair) for pair in pairs), *more]
        wanted += self.case.assumed(event, encoded.every)
        guess = Model(encoded.values, (n for pair in pairs for n in self._guess(*pair)))
        plausible = guess.within_caps() and all(map(guess.holds, wanted))
        return plausible or self.case.solver.possible(wanted)

    def _seat(self, snapshot):
        return snapshot.variables.get((SEAT, ()), self.core.variables[SEAT].initial)

    def move(self, state, move):
        """That the prover has this position, this mover, and this as a legal move."""
        snapshot = state.snapshot()
        mover = snapshot.pending[0].player if snapshot.pending else self._seat(snapshot)
        situations = {*self.encoded.assumptions.situations(move.index)} - {"imagined"}
        events = [self.case.replayer.play_of(move, situation) for situation in sorted(situations)]
        return any(self._admits(n, snapshot, mover, n.legal(self.encoded.every)) for n in events)

    def pauses(self, state, move):
        """For each pause that comes after a move, whether the prover has it."""
        for form, game in self.stops.items():
            with suppress(RuleError):
                end = game.restore(state.snapshot()).play(str(move))
                if end.outcome and end.outcome.rule == "stop here":
                    event = PauseEvent(self.encoded, None, form, PAUSES[form])
                    snapshot, past = end.snapshot(), state.snapshot()
                    yield form, self._admits(event, snapshot, self._seat(snapshot), past=past)


PAUSES = {Form.AFTER_TURN: "pause", Form.BEFORE_TURN: "pause", Form.STUCK: "turn"}


def examine(seed, seconds=60):
    """The counts for one game, and what is wrong. Each state in which play goes on is held against
    the assumptions, with one of its moves and the pauses that follow."""
    counts, wrong = Counter(games=1), []
    game = loads(baited_game(seed))
    try:
        graph, whole = transitions(game)
    except RuleError:
        return counts + Counter(unplayable=1), wrong
    counts.update({"played out": whole, "states": len(graph)})
    # The guard would hide the very mistakes that this is looking for. The engine already confirms
    # the findings that have a witness.
    unasked = dict.fromkeys(["duties", "effects", "outcomes"], lambda case: ())
    with (
        patch.object(Evidence, "states", return_value=()),
        patch.multiple(contradictions, **unasked),
    ):
        report = Prover(seconds).check(game.core)
    counts["left open"] = len(report.unproved)
    counts["disagreements"] = sum("disagree" in entry.reason for entry in report.unproved)
    working = cache(at_work)
    for finding in report.findings:
        counts["findings"] += 1
        if (moves := refutation(game, graph, finding, working)) is not None:
            wrong.append(f"{seed}: {finding.kind} {finding.rule.name}, after {[*map(str, moves)]}")
    assumed, rng = Assumed(game.core), random.Random(seed)
    for state, move in ((state, rng.choice(ns).move) for state, ns in graph.items() if ns):
        with suppress(Undecided):
            verdicts = [*assumed.pauses(state, move)]
            verdicts += [("move", assumed.move(state, move))] if move.index >= 0 else []
            counts["moments"] += len(verdicts)
            record = [*map(str, (*state.history, move))]
            wrong += [f"{seed}: no {what} after {record}" for what, held in verdicts if not held]
    return counts, wrong
