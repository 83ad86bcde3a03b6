"""Runs an `example` block, and notes which rules it exercises."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from ruleboard.dsl.core import example as ex
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.types import SetOf, members
from ruleboard.dsl.errors import Span
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine.blame import forbidding
from ruleboard.interpreter.engine.errors import MoveError, RuleError
from ruleboard.interpreter.engine.flow import Situation
from ruleboard.interpreter.engine.frame import Cause
from ruleboard.interpreter.engine.game import Game
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.reasons import Explanation, explain, explained
from ruleboard.interpreter.engine.state import State, read_moves

_MOST_CREDITED = 50


@frozen
class Failure:
    span: Span
    """The line of the example that does not hold."""
    state: State | None
    """The position there; None if it could not be laid out."""
    expected: str
    found: str
    rule: str | None = None
    """The rule or action that decided the matter, if one did."""

    def __str__(self) -> str:
        return f"{self.span}: expected {self.expected}, but {self.found}"


@frozen
class ExampleResult:
    failure: Failure | None
    exercised: frozenset[str]
    """The rules that permitted, forbade or called for one of its moves, or that ran."""

    @property
    def passed(self) -> bool:
        return self.failure is None


class _Unmet(Exception):
    def __init__(self, expected: str, found: str, rule: str | None = None) -> None:
        self.details = expected, found, rule


class _Run:
    def __init__(self, game: Game) -> None:
        self.exercised: set[str | None] = set()
        self._game = game
        self._arrive(None, None)

    def _arrive(self, before: State | None, move: Move | None) -> None:
        """Starts, or makes a move, and credits the rules that ran or had a decision skipped."""
        flow, trace = self._game._flow, list[Any]()
        node = flow.after(before._node, move, trace) if before and move else flow.start(trace)
        self.state = State(self._game, node, before, move)
        self._queuers: set[str | None] = set()
        running = None
        for event in trace:
            if isinstance(event, Cause):
                running = event.name
                self.exercised.add(running)
            elif isinstance(event, Situation) and event.decision:
                causes = forbidding(flow.referee, event.world, event.decision)
                self.exercised.update(cause.name for cause in causes)
            elif event == node.decision:
                self._queuers.add(running)

    def _judged(self, text: str, expected: str, *, literal: bool = False) -> Explanation:
        try:
            verdict = explained(self.state, text, literal=literal)
        except MoveError as error:
            raise _Unmet(expected, str(error)) from None
        self.exercised.update(objection.name for objection in verdict.objections)
        if verdict.legal:
            self.exercised.update(verdict.permitted_by, verdict.duties)
        return verdict

    def _legal(self, text: str) -> Explanation:
        expected = f"'{text}' to be legal"
        verdict = self._judged(text, expected)
        if not verdict.legal:
            raise _Unmet(expected, _reasons(verdict), verdict.objections[0].name)
        return verdict

    def check(self, check: ex.Check) -> None:
        match check:
            case ex.MoveList(word="play"):
                for text in check.moves:
                    self._legal(text)
                    for move in read_moves(self.state, text):
                        self._arrive(self.state, move)
            case ex.MoveList(word="legal"):
                for text in check.moves:
                    self._legal(text)
            case ex.MoveList(word="illegal"):
                for text in check.moves:
                    self._illegal(text, check.by)
            case ex.Moves():
                self._moves(check.expected)
            case ex.Expect():
                if not self.state.evaluate(check.condition):
                    raise _Unmet(f"'{check.span.text}' to hold", f"it does not{self._seen(check)}")
            case ex.ExpectedEnd():
                self._result(check)

    def _seen(self, check: ex.Expect) -> str:
        if check.subject is None:
            return ""
        text, expression = check.subject
        board, type_ = self.state.game.core.board, expression.type
        found = self.state.evaluate(expression)
        if not isinstance(type_, SetOf):
            return f": {text} is {label(board, type_, found)}"
        if not isinstance(found, (int, frozenset)):
            return ""
        items = members(found) if isinstance(found, int) else sorted(found)
        return f": {text} is {{{', '.join(label(board, type_.member, item) for item in items)}}}"

    def _illegal(self, text: str, by: str | None) -> None:
        expected = f"'{text}' to be illegal" + (f" by '{by}'" if by else "")
        # A file may say that one jump cannot reach a point which a chain of them can.
        verdict = self._judged(text, expected, literal=True)
        if verdict.legal:
            rule = next(iter(verdict.permitted_by), None)
            raise _Unmet(expected, f"rule '{rule}' permits it" if rule else "it is legal", rule)
        names = [objection.name for objection in verdict.objections]
        if verdict.objections[0].kind in ("may", "offer"):
            names.append(verdict.move.action)
        if by and verdict.objections[0].kind == "offer" and by in self._queuers:
            self.exercised.add(by)
        elif by and by not in names:
            raise _Unmet(expected, _reasons(verdict), names[0])

    def _moves(self, expected: int | tuple[str, ...]) -> None:
        state = self.state
        moves = () if state.stuck else state.moves
        for move in moves[:_MOST_CREDITED]:
            self._judged(str(move), f"'{move}' to be legal")
        if isinstance(expected, int):
            if len(moves) != expected:
                found = f"there are {len(moves)}" + (f": {_some(moves)}" if moves else "")
                raise _Unmet(f"{expected} legal move{'s' * (expected != 1)}", found)
            return
        for text in expected:
            self._legal(text)
        named = {read_moves(state, text)[0] for text in expected}
        if others := [move for move in moves if move not in named]:
            rule = next(iter(explain(state, others[0]).permitted_by), None)
            raise _Unmet("no other legal move", f"there is also {_some(others)}", rule)

    def _result(self, check: ex.ExpectedEnd) -> None:
        outcome, winners = self.state.outcome, check.winners
        if winners is None:
            expected, met = "the game to go on", outcome is None
        else:
            expected = f"a win for {listing(winners)}" if winners else "an end with no winner"
            expected += f" by '{check.by}'" if check.by else ""
            met = outcome is not None and set(outcome.winners) == set(winners)
            met = met and outcome is not None and check.by in (None, outcome.rule)
        if not met:
            found = f"the result is: {outcome}" if outcome else "the game goes on"
            raise _Unmet(expected, found, outcome.rule if outcome else None)


def _reasons(verdict: Explanation) -> str:
    return "; ".join(dict.fromkeys(objection.message for objection in verdict.objections))


def _some(moves: Any) -> str:
    return ", ".join(f"'{move}'" for move in moves[:10]) + (", ..." if len(moves) > 10 else "")


def run_example(example: ex.Example) -> ExampleResult:
    """Runs the checks in order, as far as the first that fails."""
    run, span, failure = None, example.span, None
    try:
        run = _Run(Game(example.game))
        for check in example.checks:
            span = check.span
            run.check(check)
    except _Unmet as unmet:
        failure = Failure(span, run.state if run else None, *unmet.details)
    except RuleError as error:
        state = run.state if run else None
        failure = Failure(span, state, "play to go on", error.diagnostic.message, error.rule)
    rules = (rule.name for rule in example.game.rules)
    return ExampleResult(failure, frozenset(r for r in rules if run and r in run.exercised))
