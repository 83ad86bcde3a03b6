"""Puts the questions about a rule in order, and judges a rule that is being added."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from attrs import evolve

from ruleboard.dsl.core.game import Form, Game, Rule
from ruleboard.interpreter import State
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.rules import PROHIBITIONS
from ruleboard.interpreter.prover.questions import contradictions, novelty
from ruleboard.interpreter.prover.questions.evidence import Evidence
from ruleboard.interpreter.prover.questions.inquiry import Inquiry, joined, minimal, without
from ruleboard.interpreter.prover.questions.invariants import Invariants
from ruleboard.interpreter.prover.replay import Replayer
from ruleboard.interpreter.prover.results import (
    Finding,
    Kind,
    Question,
    Review,
    Undecided,
    Unproved,
)
from ruleboard.interpreter.prover.session import Session

T = TypeVar("T")

NEVER_DORMANT = (*PROHIBITIONS, Form.DECLINED)
_MOVES_IN_GUARD = 8
"""How far random play looks for a counterexample from the position at hand."""


@contextmanager
def deep_rules_declined() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Undecided("the effects here are too deeply chained for the prover") from None


def attempt(question: Callable[[], T], rule: Rule, kind: Kind, left: list[Unproved]) -> T | None:
    try:
        with deep_rules_declined():
            return question()
    except Undecided as error:
        entry = Unproved(rule, kind, error.reason, error.span or rule.span)
        left += [entry] * (entry not in left)
        return None


def questions(case: Inquiry, only: bool) -> Iterator[tuple[Kind, Question]]:
    kinds: list[tuple[Kind, Iterator[Any]]] = [
        ("impossible", contradictions.impossible(case, only)),
        ("negates", contradictions.negates(case)),
        ("forbidden", contradictions.forbidden(case)),
        ("invariants", contradictions.invariants(case)),
        ("duties", contradictions.duties(case)),
        ("effects", contradictions.effects(case)),
        ("outcomes", contradictions.outcomes(case)),
        ("not-new", novelty.not_new(case)),
    ]
    if case.at_table:
        kinds.append(("not-new", novelty.renamed(case)))
    elif case.form not in NEVER_DORMANT:
        kinds.append(("dormant", iter([partial(_dormant, case)])))
    settled = ("impossible", "forbidden", "dormant") if case.rule in case.seen else ()
    return ((kind, ask) for kind, asks in kinds if kind not in settled for ask in asks)


def _dormant(case: Inquiry) -> Finding | None:
    if case.usable(case.rule, case.rules):
        return None
    # An effect also does its work on a move that it makes illegal.
    if case.form in (Form.BEFORE, Form.AFTER) and case.usable(case.rule, case.others):
        return None
    limits = case.encoded.only(case.others, *PROHIBITIONS, Form.MUST)
    rest = without(case.rules, limits)
    quoted = minimal(limits, lambda chosen: not case.usable(case.rule, joined(rest, chosen)))
    message = "Under {} it comes into play in no position."
    return case.finding("dormant", quoted, message if quoted else "No legal move sets it off.")


def _made_dormant(case: Inquiry, rule: int) -> Finding | None:
    if case.usable(rule, case.rules, hard=False):
        return None
    # `can` answers to all of a game's rules, so the time before this rule is a game of its own.
    encoded = EncodedGame(evolve(case.game, rules=case.game.rules[:-1]), case.encoded.cache)
    opened, invariants = (Replayer(encoded), case.solver), Invariants(case.invariants.start)
    before = Inquiry(opened, invariants, rule, without(case.others, [rule]), True)
    if before.usable(rule, case.others) and not case.usable(rule, case.rules):
        return before.finding("dormant", (), "It comes into play in no position.")
    return None


def review(
    session: Session, game: Game, only: bool, dormancy: bool, at: State | None, ready_made: bool
) -> Review:
    *earlier, rule = game.rules
    # The new rule's example has to obey it, so it holds from then on.
    invariants = Invariants(at, granted=(len(earlier),))
    case = Inquiry(session.open(game), invariants, len(earlier), (*range(len(earlier)),), True)
    case.ready_made = ready_made
    case.replayer.whole = at.game if at and at.game.core is game else None
    case.solver.refresh()
    evidence = at and Evidence(session.budget, at, _MOVES_IN_GUARD)

    def upheld(question: Question, only: bool = False) -> Finding | None:
        if not (finding := question()) or finding.witness or not evidence:
            return finding
        # The position at hand need not obey a new `always`, but it is about to be left for good.
        left = finding.kind == "dormant" and rule.form is Form.ALWAYS
        states = (state for state in evidence.states() if not (left and state is at))
        only = only and finding.kind == "impossible"
        return None if any(evidence.refutes(finding, n, True, only) for n in states) else finding

    unproved: list[Unproved] = []
    unsure: list[Unproved] = []
    for kind, question in questions(case, only):
        if finding := attempt(partial(upheld, question, only), rule, kind, unproved):
            return Review(finding, tuple(unproved))
    dormant = [
        other
        for n, other in enumerate(earlier if dormancy and case.may_hem() else ())
        if other.form not in NEVER_DORMANT
        if attempt(partial(upheld, partial(_made_dormant, case, n)), other, "dormant", unsure)
    ]
    return Review(None, tuple(unproved), tuple(dormant), tuple(unsure))
