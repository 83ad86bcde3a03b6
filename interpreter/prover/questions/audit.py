"""Judges every rule of a file against all the others, in the time allowed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial

from ruleboard.dsl.core.example import Example
from ruleboard.dsl.core.expressions import Const
from ruleboard.dsl.core.game import Form, Game, Rule
from ruleboard.interpreter import engine
from ruleboard.interpreter.prover.budget import OUT_OF_TIME, OutOfTime, time_limit
from ruleboard.interpreter.prover.questions.evidence import Evidence, states_of
from ruleboard.interpreter.prover.questions.inquiry import Inquiry, without
from ruleboard.interpreter.prover.questions.invariants import Invariants, after_setup
from ruleboard.interpreter.prover.questions.verdicts import attempt, questions
from ruleboard.interpreter.prover.replay import asking_engine
from ruleboard.interpreter.prover.results import Finding, Question, Report, Undecided, Unproved
from ruleboard.interpreter.prover.session import Session

_SHARES = (1 / 200, 1 / 40, 1 / 8, 1 / 2)
"""In each pass over a game, the part of all the time that one question may take."""
_PLAY_SHARE = 1 / 8
_MOVES, _MOVES_IN_GUARD, _MOVES_FOR_PIECES = 2_000, 400, 100
"""How much random play looks for rules at work, for a counterexample, and for the usual pieces."""
_GRACE_SECONDS = 0.2
_OVERLAPS = ("effects", "outcomes")
"""A rule with these findings may still be idle, which is the worse fault."""


def _switched_off(rule: Rule) -> bool:
    """An `always` rule is off when its condition is the constant yes."""
    idle = rule.form is Form.ALWAYS
    return all(isinstance(c.condition, Const) and c.condition.value == idle for c in rule.clauses)


class Audit:
    """Hard questions wait until the easy ones are answered."""

    def __init__(
        self, session: Session, game: Game, examples: Sequence[Example], names: Collection[str]
    ) -> None:
        self.session, self.game, self.examples = session, game, examples
        self.end, self.seconds = session.budget.deadline, session.budget.left
        self.off = [n for n, rule in enumerate(game.rules) if _switched_off(rule)]
        self.live = without(tuple(range(len(game.rules))), self.off)
        self.judged = [n for n in self.live if not names or game.rules[n].name in names]
        self.found: dict[int, list[Finding]] = {n: [] for n in self.judged}
        self.unproved = {n: [Unproved(game.rules[n], None, OUT_OF_TIME)] for n in self.judged}
        self.seen: frozenset[int] | None = None

    def report(self) -> Report:
        try:
            with time_limit(self.end + _GRACE_SECONDS):
                self._passes()
        except OutOfTime:
            self.session.forget()
        # A clash between two rules is found from both sides, and told once.
        findings: dict[object, Finding] = {}
        for finding in (finding for rule in self.judged for finding in self.found[rule]):
            involved = frozenset(finding.names)
            if not (finding.rules and any(involved <= fine for fine in self.game.overlaps)):
                findings[involved, finding.kind in _OVERLAPS] = finding
        return Report(
            tuple(findings.values()),
            tuple(entry for rule in self.judged for entry in self.unproved[rule]),
            tuple(self.game.rules[rule] for rule in self.off),
        )

    def _passes(self) -> None:
        self.session.open(self.game)
        invariants = Invariants(after_setup(self.game))
        for share in _SHARES:
            for rule in reversed(self.judged):
                if self.unproved[rule] and self._allow(share):
                    self._judge(rule, share, invariants)
                if self.unproved[rule] and self.seen is None and self._allow(_PLAY_SHARE):
                    self.seen = self._seen_at_work()

    def _allow(self, share: float) -> bool:
        budget = self.session.budget
        budget.allow(self.seconds * share)
        budget.deadline = min(budget.deadline, self.end)
        return budget.left > 0

    @cached_property
    def _evidence(self) -> Evidence:
        with asking_engine():
            start = engine.Game(self.game).start()
        return Evidence(self.session.budget, start, _MOVES, [*states_of(self.examples)])

    def _seen_at_work(self) -> frozenset[int]:
        """As many as the time allowed shows."""
        names: set[str] = set()
        with suppress(Undecided):
            names.update(self._evidence.seen_at_work())
        return frozenset(n for n, rule in enumerate(self.game.rules) if rule.name in names)

    def _familiar(self) -> int:
        states = self._evidence.states(_MOVES_FOR_PIECES)
        pieces = {
            n for state in states for stack in state.snapshot().stacks.values() for n in stack
        }
        return sum(1 << piece for piece in pieces if piece < len(self.game.pieces.values))

    def _upheld(self, question: Question) -> Finding | None:
        """A proof that a rule is idle stands only if play shows nothing against it."""
        if not (finding := question()) or finding.witness:
            return finding
        self._allow(_PLAY_SHARE)
        self.session.budget.check()
        evidence = self._evidence
        with suppress(Undecided):
            if any(evidence.refutes(finding, n, False) for n in evidence.states(_MOVES_IN_GUARD)):
                return None
        return finding

    def _judge(self, rule: int, share: float, invariants: Invariants) -> None:
        """Keeps the overlaps, and the findings of the first other kind that has any. Of rules that
        follow from each other, only the last is told."""
        implied = (n for n, found in self.found.items() if found and found[-1].kind == "not-new")
        others = without(self.live, [rule, *implied])
        self.session.budget.allow(self.seconds + 1)
        case = Inquiry(self.session.open(self.game), invariants, rule, others, at_table=False)
        case.solver.refresh()
        case.seen, case.familiar = self.seen or frozenset(), self._familiar
        found: list[Finding] = []
        unproved: list[Unproved] = []
        for kind, question in questions(case, only=False):
            last = found[-1].kind if found else None
            if last not in (None, *_OVERLAPS) and (kind != last or kind == "not-new"):
                break
            self._allow(share / (1 + len(unproved)))
            ask = partial(self._upheld, question)
            if finding := attempt(ask, self.game.rules[rule], kind, unproved):
                found.append(finding)
        self.found[rule], self.unproved[rule] = found, unproved
