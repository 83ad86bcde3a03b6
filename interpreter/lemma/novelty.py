"""The fourth meta-rule: counts the elements of a rule that are new."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Clause, Game
from ruleboard.dsl.core.types import BOOL
from ruleboard.dsl.errors import GameFileError
from ruleboard.interpreter.lemma.book import PLACE, Book
from ruleboard.interpreter.lemma.elements import Condition, elements
from ruleboard.interpreter.lemma.expansion import TooLong
from ruleboard.interpreter.prover import Prover, Undecided

_MOST_COMPARED = 12
"""With more unfamiliar conditions than this, a rule is compound without a proof."""


def used(book: Book, rule: s.Rule) -> tuple[Condition, ...]:
    """The conditions that later rules may build on, thanks to this one."""
    with suppress(TooLong):
        found = elements(book, rule)
        return tuple(c for c in (*found.conditions, *found.given) if not c.tests_colour)
    return ()


@frozen
class Novelties:
    """What a rule brings in. An action comes free with the rule that introduces it."""

    actions: tuple[str, ...]
    conditions: tuple[Condition, ...]
    effects: int
    doubt: Undecided | None = None
    """What kept the count open, if there may be more conditions than were proved."""

    @property
    def surplus(self) -> int:
        sizes = len(self.actions), len(self.conditions), self.effects
        return sum(max(0, size - 1) for size in sizes)


def novelties(before: Book, after: Book, known: Sequence[Condition], prover: Prover) -> Novelties:
    """Those of the last rule of `after`. Raises `TooLong`."""
    found = elements(after, after.rules[-1])
    actions = tuple(name for name in after.introduced if name not in (PLACE, *before.introduced))
    known = [*known, *found.given]
    shapes = {condition.shape for condition in known}
    fresh = {c.shape: c for c in reversed(found.conditions) if not c.tests_colour}
    new = [c for c in found.conditions if fresh.get(c.shape) is c and c.shape not in shapes]
    doubt = None
    if len(_one_each(new)) > 1 and len(new) <= _MOST_COMPARED and found.effects <= 1:
        new, doubt = _Comparison(after, [*new, *known], prover).sift(new, known)
    return Novelties(actions, _one_each(new), found.effects, doubt)


def _one_each(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """The first condition of each idea."""
    first = {condition.idea or condition.shape: condition for condition in reversed(conditions)}
    return tuple(c for c in conditions if first[c.idea or c.shape] is c)


class _Comparison:
    """Lowers conditions side by side in one game, where the prover can compare them."""

    def __init__(self, book: Book, conditions: Sequence[Condition], prover: Prover) -> None:
        self._prover = prover
        probes = {c: _probe(c) for c in conditions if c.text}
        try:
            self._game = book.with_declarations(*probes.values()).core
        except GameFileError:
            probes = {c: probe for c, probe in probes.items() if _lowers(book, probe)}
            self._game = book.with_declarations(*probes.values()).core
        in_play = {PLACE, *book.introduced}
        self._clauses: dict[Condition, list[Clause]] = {}
        for condition, rule in zip(probes, self._game.rules[len(book.rules) :], strict=True):
            live = [c for c in rule.clauses if _action(self._game, c) in in_play]
            self._clauses[condition] = live or list(rule.clauses)

    def sift(
        self, fresh: list[Condition], known: Sequence[Condition]
    ) -> tuple[list[Condition], Undecided | None]:
        """Those proved to be new, and what kept the count open if it may be more than one."""
        new: list[Condition] = []
        doubts: list[Undecided] = []
        earlier = list({condition.shape: condition for condition in known}.values())
        for at, condition in enumerate(fresh):
            if len(_one_each([*new, *fresh[at:]])) + len(doubts) <= 1:
                break
            try:
                if not self._is_familiar(condition, [*new, *earlier]):
                    new.append(condition)
            except Undecided as doubt:
                doubts.append(doubt)
        return new, doubts[0] if doubts and len(_one_each(new)) + len(doubts) > 1 else None

    def _is_familiar(self, condition: Condition, others: list[Condition]) -> bool:
        if not self._clauses.get(condition):
            return False
        if self._is_free(condition):
            return True
        doubt = None
        for other in (other for other in others if self._clauses.get(other)):
            first, second = self._meaning(condition), self._meaning(other)
            for sense in (second, x.Not(BOOL, second)):
                try:
                    if self._prover.same_condition(self._game, first, sense):
                        return True
                except Undecided as error:
                    doubt = error
        if doubt:
            raise doubt
        return False

    def _meaning(self, condition: Condition) -> x.Expr:
        tests = [clause.condition for clause in self._clauses[condition]]
        return next((test for test in tests if not isinstance(test, x.Const)), tests[0])

    def _is_free(self, condition: Condition) -> bool:
        game, prover, clauses = self._game, self._prover, self._clauses[condition]
        meaning = self._meaning(condition)
        varies = condition.actions and not isinstance(meaning, x.Const)
        if varies and condition.mentions_colour and prover.tests_only_kinds(game, meaning):
            return True
        if condition.defining:
            # Every move of the action meets it, but only because it narrows the action.
            return False
        return any(
            all(
                prover.every_move_meets(game, c.action, test)
                if c.action is not None
                else prover.same_condition(game, test, x.Const(BOOL, True))
                for c in clauses
                for test in [x.Not(BOOL, c.condition) if negated else c.condition]
            )
            for negated in dict.fromkeys((False, condition.negated))
        )


def _action(game: Game, clause: Clause) -> str:
    return PLACE if clause.action is None else game.actions[clause.action].name


def _probe(condition: Condition) -> s.Declaration:
    assert condition.test is not None
    span = condition.test.span
    actions = tuple(s.Name(span, action) for action in condition.actions)
    form = "never" if actions else "always"
    return s.Rule(span, s.Name(span, "probe"), form, actions, condition.test)


def _lowers(book: Book, probe: s.Declaration) -> bool:
    try:
        return bool(book.with_declarations(probe).core)
    except GameFileError:
        return False
