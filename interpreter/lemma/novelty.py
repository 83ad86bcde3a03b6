"""The fourth meta-rule: counts the elements of a rule that are new."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Clause, Game
from ruleboard.dsl.core.types import BOOL
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.lemma.book import PLACE, Book
from ruleboard.interpreter.lemma.elements import Condition, Elements, denial, elements
from ruleboard.interpreter.lemma.expansion import TooLong, replaced
from ruleboard.interpreter.lemma.verdicts import refuse
from ruleboard.interpreter.prover import Prover, Undecided

_MOST_COMPARED = 12
"""With more unfamiliar conditions than this, a rule is compound without a proof."""


def used(book: Book, rule: s.Rule) -> tuple[Condition, ...]:
    """The conditions that later rules may build on, thanks to this one."""
    with suppress(TooLong):
        found = elements(book, rule)
        return tuple(c for c in (*found.conditions, *found.defining) if not c.tests_colour)
    return ()


def check(before: Book, after: Book, known: Sequence[Condition], prover: Prover) -> None:
    """Refuses the last rule of `after` if it is compound. Raises `Undecided` if that is open."""
    rule = after.rules[-1]
    try:
        found = elements(after, rule)
    except TooLong:
        why = "with its definitions written out, it is too long to be one rule"
        raise refuse("compound", 4, why, "Say less in one turn.") from None
    if found.effects > 1:
        advice = "Give it one effect now, and add the next with an 'after' rule on a later turn."
        raise refuse("compound", 4, f"it has {found.effects} effects", advice)
    actions = [name for name in after.introduced if name not in (PLACE, *before.introduced)]
    shapes = {condition.shape for condition in known}
    fresh = {c.shape: c for c in reversed(found.conditions) if not c.tests_colour}
    new = [c for c in found.conditions if fresh.get(c.shape) is c and c.shape not in shapes]
    doubt = None
    if len(actions) + len(new) > 1 and 0 < len(new) <= _MOST_COMPARED:
        new, doubt = _Comparison(after, [*new, *known], prover).sift(new, known, len(actions))
    if len(actions) + len(new) > 1:
        names = [f"the action '{name}'" for name in actions] + [f"'{c}'" for c in new]
        shown = listing([*names[:5], "more"] if len(names) > 6 else names)
        why = f"it brings in {len(names)} new elements: {shown}"
        advice = f"Bring in one at a time, as in: {_simpler(rule, found, new, actions)}"
        raise refuse("compound", 4, why, advice)
    if doubt:
        raise doubt


def _simpler(rule: s.Rule, found: Elements, new: list[Condition], actions: list[str]) -> str:
    """The rule with only the first of its new elements."""
    if actions and not rule.defines:
        return f"may {actions[0]}"
    surplus = {condition.shape for condition in new[not actions :]}
    kept = [c for c in found.conditions if c.tests_colour or c.shape not in surplus]
    said = (denial(c.test) if c.negated else c.text for c in kept if c.test)
    text = " and ".join(dict.fromkeys(said))
    if rule.condition is None:
        return f"a rule with just '{new[0]}'"
    return replaced(rule, rule.condition, text or "\0").replace(" when \0", "").replace("\0", "yes")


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
        self, fresh: list[Condition], known: Sequence[Condition], actions: int
    ) -> tuple[list[Condition], Undecided | None]:
        """Those proved to be new, and what kept the count open if it may be more than one."""
        new: list[Condition] = []
        doubts: list[Undecided] = []
        earlier = list({condition.shape: condition for condition in known}.values())
        for at, condition in enumerate(fresh):
            if actions + len(new) + len(doubts) + len(fresh) - at <= 1:
                break
            try:
                if not self._is_familiar(condition, [*new, *earlier]):
                    new.append(condition)
            except Undecided as doubt:
                doubts.append(doubt)
        return new, doubts[0] if doubts and actions + len(new) + len(doubts) > 1 else None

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
