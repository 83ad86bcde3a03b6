"""Puts a turn through the checks in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

import attrs
from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import printable
from ruleboard.interpreter import RecordError, RuleError
from ruleboard.interpreter.lemma import (
    answers,
    match,
    novelty,
    rewording,
    rhymes,
    validation,
    wording,
)
from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.citing import by_number
from ruleboard.interpreter.lemma.elements import Condition
from ruleboard.interpreter.lemma.examples import Trial
from ruleboard.interpreter.lemma.expansion import TooLong
from ruleboard.interpreter.lemma.standing import Happening, Standing, reading
from ruleboard.interpreter.lemma.verdicts import Grounds, Refusal, Verdict, numbered, refuse
from ruleboard.interpreter.prover import ProofCancelled, Prover, Undecided

_DRAFTS_KEPT = 16
_REWORDINGS_TRIED, _SHORTENINGS_TRIED = 3, 12
_RULES_GIVEN_WAY_TO = 3
_BANS = ("never", "only", "always")


@frozen
class _Proof:
    objection: Grounds | None = None
    doubt: str = ""
    dormant: tuple[int, ...] = ()
    surplus: int = 0
    """How many new elements too many it has."""


class Draft:
    """A rule or definition that can be read, and whatever has been worked out about it."""

    def __init__(self, standing: Standing, statement: validation.Proposal, match: bool) -> None:
        self.standing, self.text, self.book = standing, statement.text, statement.book
        self.node, self.objection, self._match = statement.node, statement.objection, match
        self.rule = statement.node if isinstance(statement.node, s.Rule) else None
        self.counted: _Proof | None = None
        self.reviewed: _Proof | None = None
        self.advised: Grounds | None = None
        self.answerable: set[str] = set()
        """The examples after which the next player is known to have an answer."""

    @cached_property
    def reading(self) -> str:
        return reading(self.book, self.node)

    @cached_property
    def trial(self) -> Trial:
        try:
            return Trial(self.book, self.standing.under(self.book), self.rule, self._match)
        except (RecordError, RuleError):
            why = "it cannot be worked out for the moves already made"
            raise refuse("example", 1, why, "Ask less about the past.") from None


class Arbiter:
    """Changes nothing at the table: it gives back how the table would stand."""

    def __init__(self, match: bool = False) -> None:
        self.match, self.cancelled = match, False
        self._outlines: dict[s.Rule, rhymes.RuleOutline] = {}
        self._prover = Prover()
        self._drafts: dict[str, Draft] = {}
        self._used: dict[s.Rule, tuple[Condition, ...]] = {}

    def cancel(self) -> None:
        self.cancelled = True
        self._prover.cancel()

    def draft(self, standing: Standing, text: str) -> Draft:
        """Raises the refusals that need no proof."""
        if self.cancelled:
            raise ProofCancelled("the proof was cancelled")
        found = self._drafts.pop(text, None)
        if found is None or found.standing is not standing:
            found = Draft(
                standing, validation.read(standing.book, text, standing.players), self.match
            )
        kept = [item for item in self._drafts.items() if item[1].standing is standing]
        self._drafts = {**dict(kept[-_DRAFTS_KEPT:]), text: found}
        return found

    def known(self, standing: Standing) -> list[Condition]:
        """The conditions that the rules so far have used."""
        book, used = standing.book, self._used
        self._used = {r: used[r] if r in used else novelty.used(book, r) for r in book.rules}
        return [condition for found in self._used.values() for condition in found]

    def outlines(self, standing: Standing) -> dict[int, rhymes.RuleOutline]:
        """That of each rule so far, by number. An implied permission gives way to its rule."""
        book, known = standing.book, self._outlines
        self._outlines = {
            rule: known.get(rule) or rhymes.outline(book, at) for at, rule in enumerate(book.rules)
        }
        return {book.numbers[r.name.key]: o for r, o in self._outlines.items() if r.name}

    def judge(
        self,
        standing: Standing,
        text: str,
        example: str | None,
        *,
        allow: bool = False,
        advise: bool = True,
    ) -> tuple[Verdict, Standing | None]:
        """The verdict and, for a whole turn or a definition that is accepted, the table after it.

        No example is checked when `example` is None. `allow` is the table's vote.
        """
        draft = None
        try:
            draft = self.draft(standing, text)
            if draft.objection and not allow:
                raise Refusal(draft.objection)
            if draft.rule is None:
                return self._define(draft, example)
            return self._turn(draft, example, allow)
        except Refusal as refusal:
            objection = refusal.objection
            if draft and advise and objection.reason in ("compound", "contradiction", "not-new"):
                objection = self._advised(draft, objection)
            return wording.refused(standing, objection, draft.reading if draft else ""), None

    def _define(self, draft: Draft, example: str | None) -> tuple[Verdict, Standing]:
        if example:
            why = "a definition is not a rule, so it has no example"
            raise refuse("example", 1, why, "Give it by itself: it costs no turn.")
        standing = draft.standing
        entry = Happening("definition", str(standing.mover), draft.text)
        after = standing.after(entry, draft.book, draft.trial.start)
        message = "A sound definition." if example is None else "Defined. That costs no turn."
        verdict = Verdict(
            "accepted", message, reading=draft.reading, state=after.state, defines=True
        )
        return verdict, after

    def _turn(
        self, draft: Draft, example: str | None, allow: bool
    ) -> tuple[Verdict, Standing | None]:
        standing, counted = draft.standing, self._count(draft)
        if counted.objection and not allow:
            raise Refusal(counted.objection)
        reviewed = self._review(draft)
        if reviewed.objection:
            raise Refusal(reviewed.objection)
        self.check_match(draft)
        shown = None if example is None else draft.trial.play(example)
        if shown and shown.text not in draft.answerable:
            answers.check(draft.book, str(standing.state.mover), shown.state, self.match)
            draft.answerable.add(shown.text)
        state, doubt = shown.state if shown else None, counted.doubt or reviewed.doubt
        if doubt and not allow:
            message = f"Undecided: {by_number(draft.book, doubt)}.\n"
            message = printable(f"{message}Reword it, or the table may vote to allow it.")
            open_ = Verdict("undecided", message, reading=draft.reading, state=state)
            return attrs.evolve(open_, allowable=True), None
        overruled = draft.objection or counted.objection
        vote = overruled.reason if overruled else "undecided" if doubt else ""
        head = f"Rule {draft.book.count} is accepted{' by vote' * bool(vote)}."
        lines = [head if shown else "The rule is sound. It needs an example."]
        if dormant := reviewed.dormant:
            lines += [f"It leaves {numbered(dormant)} dormant, of no use in any position."]
            lines += wording.quoted(standing, dormant)
        message = printable("\n".join(lines))
        verdict = Verdict("accepted", message, dormant=dormant, reading=draft.reading, state=state)
        if shown is None:
            return verdict, None
        moves = tuple(map(str, shown.moves))
        entry = Happening("rule", str(standing.mover), draft.text, moves, vote, dormant)
        return verdict, standing.after(entry, draft.book, shown.state)

    def check_match(self, draft: Draft) -> None:
        """Raises the refusals that only a match has for a rule, which need no proof."""
        if self.match:
            new = rhymes.outline(draft.book, -1)
            match.check(draft.standing, draft.book, new, self.outlines(draft.standing))

    def _count(self, draft: Draft) -> _Proof:
        if draft.counted is None:
            standing, book = draft.standing, draft.book
            try:
                found = novelty.novelties(standing.book, book, self.known(standing), self._prover)
            except TooLong:
                why = "with its definitions written out, it is too long to be one rule"
                return _Proof(Grounds("compound", 4, why, "Say less in one turn.", allowable=True))
            if found.surplus:
                draft.counted = _Proof(wording.compound(book, found), surplus=found.surplus)
            else:
                doubt = found.doubt and f"its new elements cannot be counted: {found.doubt.reason}"
                draft.counted = _Proof(doubt=doubt or "")
        return draft.counted

    def _review(self, draft: Draft, dormancy: bool = True) -> _Proof:
        if draft.reviewed is not None:
            return draft.reviewed
        book, only = draft.book, bool(draft.rule and draft.rule.form == "only")
        at_hand = None
        with suppress(Refusal):  # Its example will be refused, but the proof's verdict comes first.
            at_hand = draft.trial.start
        subjects = book.subjects(draft.rule) if draft.rule else []
        ready_made = all(name in book.equipment.actions for name in subjects)
        review = self._prover.review(
            book.core, at_hand, only=only, dormancy=dormancy, ready_made=ready_made
        )
        against = review.finding and wording.found_against(book, review.finding)
        doubt = review.unproved[0].reason if review.unproved else ""
        if not (against and (against.reason == "impossible" or against.kind == "negates")):
            try:
                against = self._negates_opening(draft) or against
            except Undecided as error:
                doubt = doubt or error.reason
        dormant = {book.numbers[rule.name] for rule in review.dormant} - {book.count}
        proof = _Proof(against) if against else _Proof(None, doubt, tuple(sorted(dormant)))
        # A refused rule leaves none dormant, so its proof is whole either way.
        draft.reviewed = proof if dormancy or against else None
        return proof

    def _negates_opening(self, draft: Draft) -> Grounds | None:
        """A ban that also permitted placing describes the placings that it spares."""
        book, opening = draft.book, draft.standing.book.opening
        if not (opening and draft.rule and draft.rule.form in _BANS):
            return None
        at = [rule.name for rule in book.core.rules].index(opening)
        place, both = list(book.actions).index(PLACE), (at, len(book.rules) - 1)
        if book.rules[at].form not in _BANS or self._prover.spare_a_move(book.core, place, both):
            return None
        return wording.negating(book.numbers[opening])

    # Rewordings, each suggested only once it has passed the checks itself

    def _advised(self, draft: Draft, objection: Grounds) -> Grounds:
        if draft.advised is None or draft.advised.why != objection.why:
            draft.advised = objection
            yielded: tuple[int, ...] = ()
            if objection.reason == "compound":
                other = self._shortened(draft)
            else:
                other, yielded = self._reworded(draft, objection, _RULES_GIVEN_WAY_TO)
            if other:
                advice = f"It can give way to {numbered(yielded)}." if yielded else ""
                offer = f"This would be allowed: {other.text}\n"
                offer += f"That would read: {wording.one_line(other.reading)}"
                draft.advised = attrs.evolve(
                    objection, advice=advice, rewording=offer, suggestions=(other.text,)
                )
        return draft.advised

    def _drafted(self, standing: Standing, texts: Iterable[str], most: int) -> Iterator[Draft]:
        for text in islice(texts, most):
            with suppress(Refusal):
                yield self.draft(standing, text)

    def _passes(self, draft: Draft) -> bool:
        try:
            self.check_match(draft)
        except Refusal:
            return False
        if draft.objection or self._count(draft) != _Proof():
            return False
        reviewed = self._review(draft, dormancy=False)
        return not (reviewed.objection or reviewed.doubt)

    def _reworded(
        self, draft: Draft, objection: Grounds, depth: int
    ) -> tuple[Draft | None, tuple[int, ...]]:
        """A rewording, and the rules that it gives way to. Giving way to one may show another."""
        overlaps = objection.kind in rewording.OVERLAPS
        rules = (draft.book.rule(number) for number in objection.rules)
        pairs = zip(objection.rules, rules, strict=True)
        yielded = tuple(n for n, rule in pairs if overlaps and rule and rule.form not in _BANS)
        texts = rewording.rewordings(draft.book, objection)
        for other in self._drafted(draft.standing, texts, _REWORDINGS_TRIED):
            if self._passes(other):
                return other, yielded
            if overlaps and depth > 1 and self._count(other) == _Proof():
                left = self._review(other, dormancy=False).objection
                if left and left.kind in rewording.OVERLAPS and left.rules != objection.rules:
                    further, more = self._reworded(other, left, depth - 1)
                    if further:
                        return further, tuple(sorted({*yielded, *more}))
        return None, ()

    def _shortened(self, draft: Draft) -> Draft | None:
        """Leaves out one part after another, for as long as each leaves less that is new."""
        left = _SHORTENINGS_TRIED
        while draft.rule and (surplus := self._count(draft).surplus):
            for other in self._drafted(draft.standing, rewording.shortenings(draft.rule), left):
                left -= 1
                if self._count(other).surplus < surplus:
                    draft = other
                    break
            else:
                return None
        return draft if self._passes(draft) else None
