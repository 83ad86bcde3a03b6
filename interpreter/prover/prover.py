"""The prover's front door."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from ruleboard.dsl.core.expressions import Const, Expr
from ruleboard.dsl.core.game import Form, Game, Rule
from ruleboard.interpreter.prover import conditions, contradictions, novelty
from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.expressions import Memory
from ruleboard.interpreter.prover.inquiry import Inquiry, Question, joined, minimal, without
from ruleboard.interpreter.prover.laws import Laws
from ruleboard.interpreter.prover.moves import PROHIBITIONS, Rules
from ruleboard.interpreter.prover.referee import Referee
from ruleboard.interpreter.prover.results import (
    Finding,
    Kind,
    Report,
    Review,
    Undecided,
    Unproved,
)
from ruleboard.interpreter.prover.search import Search
from ruleboard.interpreter.prover.terms import MOST_TERMS
from ruleboard.interpreter.prover.unknowns import Unknowns
from ruleboard.interpreter.prover.values import Values

T = TypeVar("T")

_NEVER_DORMANT = (*PROHIBITIONS, Form.DECLINED)


class _Session:
    """What has been worked out for one set of equipment."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.values = Values(budget)
        self.memory = Memory(Unknowns(self.values, game))
        self.search = Search(self.values)
        self.referee = Referee(Laws(game, self.memory))

    def suits(self, game: Game) -> bool:
        known = self.referee.core
        return len(self.values.nodes) < MOST_TERMS // 2 and (
            game is known or _equipment(game) == _equipment(known)
        )

    def turn_to(self, game: Game) -> None:
        if game is not self.referee.core:
            self.referee = Referee(Laws(game, self.memory))


def _equipment(game: Game) -> object:
    parts = ("shape", "directions", "names", "coordinates", "spots", "layers", "steps")
    board = [getattr(game.board, part, None) for part in parts]
    return board, game.pieces, game.height, len(game.piles)


def _questions(case: Inquiry, only: bool, at_table: bool) -> Iterator[tuple[Kind, Question]]:
    kinds: list[tuple[Kind, Iterator[Question]]] = [
        ("impossible", contradictions.impossible(case, only)),
        ("negates", contradictions.negates(case)),
        ("forbidden", contradictions.forbidden(case)),
        ("invariants", contradictions.invariants(case)),
        ("duties", contradictions.duties(case)),
        ("effects", contradictions.effects(case, at_table)),
        ("outcomes", contradictions.outcomes(case, at_table)),
        ("not-new", novelty.not_new(case, at_table)),
    ]
    if at_table:
        kinds.append(("not-new", novelty.renamed(case)))
    elif case.form not in _NEVER_DORMANT:
        kinds.append(("dormant", iter([partial(_dormant, case)])))
    return ((kind, question) for kind, questions in kinds for question in questions)


def _dormant(case: Inquiry) -> Finding | None:
    if case.usable(case.rule, case.rules):
        return None
    limits = case.laws.only(case.others, *PROHIBITIONS, Form.MUST)
    rest = without(case.rules, limits)
    quoted = minimal(limits, lambda chosen: not case.usable(case.rule, joined(rest, chosen)))
    message = "Under {} it comes into play in no position."
    return case.finding("dormant", quoted, message if quoted else "No legal move sets it off.")


def _made_dormant(case: Inquiry, rule: int) -> bool:
    if case.usable(rule, case.rules, hard=False):
        return False
    return case.usable(rule, case.others) and not case.usable(rule, case.rules)


def _switched_off(rule: Rule) -> bool:
    """An `always` rule is off when its condition is the constant yes."""
    idle = rule.form is Form.ALWAYS
    return all(isinstance(c.condition, Const) and c.condition.value == idle for c in rule.clauses)


def _attempt(
    question: Callable[[], T], rule: Rule, kind: Kind, unproved: list[Unproved]
) -> T | None:
    try:
        with _deep_rules_declined():
            return question()
    except Undecided as error:
        entry = Unproved(rule, kind, error.reason, error.span or rule.span)
        unproved += [entry] * (entry not in unproved)
        return None


@contextmanager
def _deep_rules_declined() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Undecided("the effects here are too deeply chained for the prover") from None


class Prover:
    """Answers questions about core games. Keep one for a growing list of rules: it reuses its work.

    Use one prover from one thread at a time; separate provers are independent. Ctrl-C raises
    `KeyboardInterrupt` promptly, and the prover stays usable. `seconds` is the wall time allowed
    for one call, a backstop behind limits on effort that do not depend on the machine.
    """

    def __init__(self, seconds: float = 20.0) -> None:
        self.seconds = seconds
        self._budget = Budget()
        self._session: _Session | None = None

    @contextmanager
    def _call(self) -> Iterator[None]:
        self._budget.cancelled = False
        self._budget.allow(self.seconds)
        try:
            with _deep_rules_declined():
                yield
        except KeyboardInterrupt:
            self._session = None
            raise

    def _open(self, game: Game) -> _Session:
        if self._session is None or not self._session.suits(game):
            self._session = None
            self._session = _Session(game, self._budget)
        self._session.turn_to(game)
        return self._session

    def _case(self, game: Game, rule: int, others: Rules) -> Inquiry:
        session = self._open(game)
        session.search.refresh()
        return Inquiry(session.referee, session.search, rule, others)

    def review(self, game: Game, *, only: bool = False, dormancy: bool = True) -> Review:
        """Judges the last of `game.rules` against those before it, and gives the first finding of:
        impossible, the contradictions in order, not-new. With none, it lists the dormant rules.

        `only` says that the rule was written `A only when C`, so that it is C that must be
        possible. `dormancy=False` leaves the dormant rules out. It never raises `Undecided`.
        """
        *earlier, rule = game.rules
        unproved: list[Unproved] = []
        unsure: list[Unproved] = []
        try:
            with self._call():
                case = self._case(game, len(earlier), tuple(range(len(earlier))))
                for kind, question in _questions(case, only, at_table=True):
                    if finding := _attempt(question, rule, kind, unproved):
                        return Review(finding, tuple(unproved))
                dormant = [
                    other
                    for n, other in enumerate(earlier if dormancy and case.may_hem() else ())
                    if other.form not in _NEVER_DORMANT
                    and _attempt(partial(_made_dormant, case, n), other, "dormant", unsure)
                ]
        except Undecided as error:
            return Review(None, (*unproved, Unproved(None, None, error.reason, error.span)))
        return Review(None, tuple(unproved), tuple(dormant), tuple(unsure))

    def check(self, game: Game) -> Report:
        """Judges every rule against all the others, leaving out what `game.overlaps` excuses.
        What does not fit in `seconds` is listed as unproved. It never raises `Undecided`."""
        off = [n for n, rule in enumerate(game.rules) if _switched_off(rule)]
        live = without(tuple(range(len(game.rules))), off)
        findings: dict[frozenset[str], Finding] = {}
        unproved: list[Unproved] = []
        implied: list[int] = []
        try:
            with self._call():
                end = self._budget.deadline
                self._open(game)
                for n in reversed(live):
                    # A rule may take a good part of the time left, but never all of it.
                    self._budget.deadline = end
                    self._budget.allow(self._budget.left / min(3, live.index(n) + 1))
                    for finding in self._audit(game, n, without(live, [n, *implied]), unproved):
                        involved = frozenset(rule.name for rule in (finding.rule, *finding.rules))
                        if not any(finding.rules and involved <= fine for fine in game.overlaps):
                            findings[involved] = finding
                        implied += [n] * (finding.kind == "not-new")
        except Undecided as error:
            unproved.append(Unproved(None, None, error.reason, error.span))
        order = {rule.name: n for n, rule in enumerate(game.rules)}
        return Report(
            tuple(sorted(findings.values(), key=lambda finding: order[finding.rule.name])),
            tuple(sorted(unproved, key=lambda entry: order[entry.rule.name] if entry.rule else -1)),
            tuple(game.rules[n] for n in off),
        )

    def _audit(
        self, game: Game, rule: int, others: Rules, unproved: list[Unproved]
    ) -> Iterator[Finding]:
        """The findings of the first kind that has any."""
        found = None
        for kind, question in _questions(self._case(game, rule, others), False, at_table=False):
            if found and (kind != found or kind == "not-new"):
                return
            if finding := _attempt(question, game.rules[rule], kind, unproved):
                found = kind
                yield finding

    def same_condition(self, game: Game, first: Expr, second: Expr) -> bool:
        """Whether two conditions of `game` agree in every arrangement, under some renaming of their
        free locals (choices and lets, of any actions) and of the kinds. Raises `Undecided`."""
        with self._call():
            session = self._open(game)
            return conditions.same_condition(session.referee.laws, session.search, first, second)

    def every_move_meets(self, game: Game, action: int, condition: Expr) -> bool:
        """Whether every move of the action, permitted or not, meets a condition on that action's
        locals, tested before the move. Raises `Undecided`."""
        with self._call():
            session = self._open(game)
            return conditions.every_move_meets(
                session.referee.laws, session.search, action, condition
            )

    def tests_only_kinds(self, game: Game, condition: Expr) -> bool:
        """Whether a condition depends on nothing but the kinds that its free locals hold, or that
        lie on top of the points that they hold. Raises `Undecided`."""
        with self._call():
            session = self._open(game)
            return conditions.tests_only_kinds(session.referee.laws, session.search, condition)

    def cancel(self) -> None:
        """From any thread: makes the call in progress, if any, raise `ProofCancelled`."""
        self._budget.cancelled = True
