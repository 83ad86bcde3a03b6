"""The prover's front door."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from ruleboard.dsl import limits
from ruleboard.dsl.core.example import Example
from ruleboard.dsl.core.expressions import Expr
from ruleboard.dsl.core.game import Game
from ruleboard.interpreter import State
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.questions import conditions, verdicts
from ruleboard.interpreter.prover.questions.audit import Audit
from ruleboard.interpreter.prover.questions.verdicts import deep_rules_declined
from ruleboard.interpreter.prover.results import Report, Review, Undecided, Unproved
from ruleboard.interpreter.prover.session import Session
from ruleboard.interpreter.prover.solving.solver import Solver


class Prover:
    """Answers questions about core games. Keep one for a growing list of rules: it reuses its work.

    Use one prover from one thread at a time; separate provers are independent. Ctrl-C raises
    `KeyboardInterrupt` promptly, and the prover stays usable. `seconds` is the wall time allowed
    for one call, a backstop behind limits on effort that do not depend on the machine.
    """

    def __init__(self, seconds: float = 20.0) -> None:
        self.seconds = seconds
        self._session = Session()

    @contextmanager
    def _call(self) -> Iterator[Session]:
        session = self._session
        session.budget.cancelled = False
        session.budget.allow(self.seconds)
        try:
            with session.budget.noting_interrupts(), limits.deep_trees, deep_rules_declined():
                yield session
        except KeyboardInterrupt:
            # It can strike between any two steps, so nothing half made is kept.
            session.forget()
            raise

    @contextmanager
    def _asking(self, game: Game) -> Iterator[tuple[EncodedGame, Solver]]:
        with self._call() as session:
            replayer, solver = session.open(game)
            yield replayer.encoded, solver

    def review(
        self,
        game: Game,
        at: State | None = None,
        *,
        only: bool = False,
        dormancy: bool = True,
        ready_made: bool = False,
    ) -> Review:
        """Judges the last of `game.rules` against those before it, and gives the first finding of:
        impossible, the contradictions in order, not-new. With none, it lists the dormant rules.

        `at` is the position at hand, under all these rules, from which play looks for anything
        against a finding. Without it, play is taken to stand where every `always` rule holds.
        `only` says that the rule was written `A only when C`, so that it is C that must be
        possible. `dormancy=False` leaves the dormant rules out. `ready_made` says that its action
        is new if it permits any new change to the board. It never raises `Undecided`.
        """
        try:
            with self._call() as session:
                return verdicts.review(session, game, only, dormancy, at, ready_made)
        except Undecided as error:
            return Review(unproved=(Unproved(None, None, error.reason, error.span),))

    def check(
        self, game: Game, examples: Sequence[Example] = (), names: Collection[str] = ()
    ) -> Report:
        """Judges every rule, or those with these names, against all the others. It leaves out what
        `game.overlaps` excuses, and what the examples or random play refute. What does not fit in
        `seconds` is listed as unproved. It never raises `Undecided`."""
        try:
            with self._call() as session:
                return Audit(session, game, examples, names).report()
        except Undecided as error:
            return Report(unproved=(Unproved(None, None, error.reason, error.span),))

    def same_condition(self, game: Game, first: Expr, second: Expr) -> bool:
        """Whether two conditions of `game` agree in every arrangement, under some renaming of their
        free locals (choices and lets, of any actions) and of the kinds. Raises `Undecided`."""
        with self._asking(game) as (encoded, solver):
            return conditions.same_condition(encoded, solver, first, second)

    def every_move_meets(self, game: Game, action: int, condition: Expr) -> bool:
        """Whether every move of the action, permitted or not, meets a condition on that action's
        locals, tested before the move. Raises `Undecided`."""
        with self._asking(game) as (encoded, solver):
            return conditions.every_move_meets(encoded, solver, action, condition)

    def spare_a_move(self, game: Game, action: int, bans: tuple[int, ...]) -> bool:
        """Whether the prohibitions at these places in `game.rules` together leave the action a move
        in some position. Raises `Undecided`."""
        with self._asking(game) as (encoded, solver):
            return conditions.spare_a_move(encoded, solver, action, bans)

    def tests_only_kinds(self, game: Game, condition: Expr) -> bool:
        """Whether a condition depends on nothing but the kinds that its free locals hold, or that
        lie on top of the points that they hold. Raises `Undecided`."""
        with self._asking(game) as (encoded, solver):
            return conditions.tests_only_kinds(encoded, solver, condition)

    def cancel(self) -> None:
        """From any thread: makes the call in progress, if any, raise `ProofCancelled`."""
        self._session.budget.cancelled = True
