"""Puts the questions in order: for one new rule, and for every rule of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from attrs import evolve

from ruleboard.dsl.core.expressions import Const
from ruleboard.dsl.core.game import Form, Game, Rule
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.rules import PROHIBITIONS
from ruleboard.interpreter.prover.questions import contradictions, novelty
from ruleboard.interpreter.prover.questions.evidence import seen_at_work
from ruleboard.interpreter.prover.questions.inquiry import Inquiry, joined, minimal, without
from ruleboard.interpreter.prover.replay import Replayer
from ruleboard.interpreter.prover.results import Finding, Kind, Report, Review, Undecided, Unproved
from ruleboard.interpreter.prover.session import Session

T = TypeVar("T")

_NEVER_DORMANT = (*PROHIBITIONS, Form.DECLINED)
_SHARES = (1 / 200, 1 / 40, 1 / 8, 1 / 2)
"""In each pass over a game, the part of all the time that one question may take."""
_PLAY_SHARE = 1 / 8


@contextmanager
def deep_rules_declined() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Undecided("the effects here are too deeply chained for the prover") from None


def _attempt(question: Callable[[], T], rule: Rule, kind: Kind, left: list[Unproved]) -> T | None:
    try:
        with deep_rules_declined():
            return question()
    except Undecided as error:
        entry = Unproved(rule, kind, error.reason, error.span or rule.span)
        left += [entry] * (entry not in left)
        return None


def _questions(case: Inquiry, only: bool) -> Iterator[tuple[Kind, Callable[[], Finding | None]]]:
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
    elif case.form not in _NEVER_DORMANT:
        kinds.append(("dormant", iter([partial(_dormant, case)])))
    settled = ("impossible", "forbidden", "dormant") if case.rule in case.seen else ()
    return ((kind, ask) for kind, questions in kinds if kind not in settled for ask in questions)


def _dormant(case: Inquiry) -> Finding | None:
    if case.usable(case.rule, case.rules):
        return None
    limits = case.encoded.only(case.others, *PROHIBITIONS, Form.MUST)
    rest = without(case.rules, limits)
    quoted = minimal(limits, lambda chosen: not case.usable(case.rule, joined(rest, chosen)))
    message = "Under {} it comes into play in no position."
    return case.finding("dormant", quoted, message if quoted else "No legal move sets it off.")


def _made_dormant(case: Inquiry, rule: int) -> bool:
    if case.usable(rule, case.rules, hard=False):
        return False
    # `can` answers to all of a game's rules, so the time before this rule is a game of its own.
    encoded = EncodedGame(evolve(case.game, rules=case.game.rules[:-1]), case.encoded.cache)
    before = Inquiry(Replayer(encoded), case.solver, rule, without(case.others, [rule]), True)
    return before.usable(rule, case.others) and not case.usable(rule, case.rules)


def _switched_off(rule: Rule) -> bool:
    """An `always` rule is off when its condition is the constant yes."""
    idle = rule.form is Form.ALWAYS
    return all(isinstance(c.condition, Const) and c.condition.value == idle for c in rule.clauses)


def review(session: Session, game: Game, only: bool, dormancy: bool) -> Review:
    *earlier, rule = game.rules
    case = Inquiry(*session.open(game), len(earlier), tuple(range(len(earlier))), at_table=True)
    case.solver.refresh()
    unproved: list[Unproved] = []
    unsure: list[Unproved] = []
    for kind, question in _questions(case, only):
        if finding := _attempt(question, rule, kind, unproved):
            return Review(finding, tuple(unproved))
    dormant = [
        other
        for n, other in enumerate(earlier if dormancy and case.may_hem() else ())
        if other.form not in _NEVER_DORMANT
        and _attempt(partial(_made_dormant, case, n), other, "dormant", unsure)
    ]
    return Review(None, tuple(unproved), tuple(dormant), tuple(unsure))


class Audit:
    """Every rule against all the others. Hard questions wait until the easy ones are answered."""

    def __init__(self, session: Session, game: Game) -> None:
        self.session, self.game = session, game
        self.end, self.seconds = session.budget.deadline, session.budget.left
        self.off = [n for n, rule in enumerate(game.rules) if _switched_off(rule)]
        self.live = without(tuple(range(len(game.rules))), self.off)
        self.found: dict[int, list[Finding]] = {n: [] for n in self.live}
        self.unproved: dict[int, list[Unproved]] = {}
        self.seen: frozenset[int] | None = None

    def report(self) -> Report:
        self.session.open(self.game)
        for share in _SHARES:
            for rule in reversed(self.live):
                if rule not in self.unproved or (self.unproved[rule] and self._allow(share)):
                    self._judge(rule, share)
                if self.unproved[rule] and self.seen is None and self._allow(_PLAY_SHARE):
                    self.seen = seen_at_work(self.session.open(self.game)[0])
        # A clash between two rules is found from both sides, and told once.
        findings: dict[frozenset[str], Finding] = {}
        for finding in (finding for rule in self.live for finding in self.found[rule]):
            involved = frozenset(rule.name for rule in (finding.rule, *finding.rules))
            if not (finding.rules and any(involved <= fine for fine in self.game.overlaps)):
                findings[involved] = finding
        return Report(
            tuple(findings.values()),
            tuple(entry for rule in self.live for entry in self.unproved[rule]),
            tuple(self.game.rules[rule] for rule in self.off),
        )

    def _allow(self, share: float) -> bool:
        budget = self.session.budget
        budget.allow(self.seconds * share)
        budget.deadline = min(budget.deadline, self.end)
        return budget.left > 0

    def _judge(self, rule: int, share: float) -> None:
        """Keeps the findings of the first kind that has any. Of rules that follow from each other,
        only the last is told."""
        implied = (n for n, found in self.found.items() if found and found[0].kind == "not-new")
        self.session.budget.allow(self.seconds + 1)
        others = without(self.live, [rule, *implied])
        case = Inquiry(*self.session.open(self.game), rule, others, at_table=False)
        case.solver.refresh()
        case.seen = self.seen or frozenset()
        found = self.found[rule] = []
        unproved = self.unproved[rule] = []
        for kind, question in _questions(case, only=False):
            if found and (kind != found[0].kind or kind == "not-new"):
                break
            self._allow(share / (1 + len(unproved)))
            if finding := _attempt(question, self.game.rules[rule], kind, unproved):
                found.append(finding)
