"""Puts a turn through the checks in order, and words the verdict."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import islice

import attrs
from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Diagnostic, printable
from ruleboard.interpreter import RecordError, RuleError
from ruleboard.interpreter.lemma import novelty, rewording, validation
from ruleboard.interpreter.lemma.elements import Condition
from ruleboard.interpreter.lemma.examples import Trial
from ruleboard.interpreter.lemma.standing import Happening, Standing, reading
from ruleboard.interpreter.lemma.verdicts import (
    META_RULES,
    Grounds,
    Refusal,
    Verdict,
    numbered,
    refuse,
)
from ruleboard.interpreter.prover import ProofCancelled, Prover, Undecided

_DRAFTS_KEPT = 16
_REWORDINGS_TRIED = 2
_REASONS = {
    "syntax": "it cannot be read",
    "outside": "outside the game",
    "repeal": "a repeal",
    "unintroduced": "an action that is not in the game",
    "compound": "more than one rule",
    "impossible": "impossible",
    "contradiction": "a contradiction",
    "not-new": "nothing new",
    "example": "no good example",
}


@frozen
class _Proof:
    objection: Grounds | None = None
    doubt: str = ""
    dormant: tuple[int, ...] = ()


class Draft:
    """A rule or definition that can be read, and whatever has been worked out about it."""

    def __init__(self, standing: Standing, statement: validation.Proposal) -> None:
        self.standing, self.text, self.book = standing, statement.text, statement.book
        self.node = statement.node
        self.rule = statement.node if isinstance(statement.node, s.Rule) else None
        self.counted: _Proof | None = None
        self.reviewed: _Proof | None = None
        self.advice: str | None = None

    @cached_property
    def reading(self) -> str:
        return reading(self.book, self.node)

    @cached_property
    def trial(self) -> Trial:
        try:
            return Trial(self.book, self.standing.under(self.book), self.rule)
        except (RecordError, RuleError):
            why = "it cannot be worked out for the moves already made"
            raise refuse("example", 1, why, "Ask less about the past.") from None


class Arbiter:
    """Changes nothing at the table: it gives back how the table would stand."""

    def __init__(self) -> None:
        self.cancelled = False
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
            found = Draft(standing, validation.read(standing.book, text, standing.players))
        kept = [item for item in self._drafts.items() if item[1].standing is standing]
        self._drafts = {**dict(kept[-_DRAFTS_KEPT:]), text: found}
        return found

    def known(self, standing: Standing) -> list[Condition]:
        """The conditions that the rules so far have used."""
        book, used = standing.book, self._used
        self._used = {r: used[r] if r in used else novelty.used(book, r) for r in book.rules}
        return [condition for found in self._used.values() for condition in found]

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
            if draft.rule is None:
                return self._define(draft, example)
            return self._turn(draft, example, allow)
        except Refusal as refusal:
            objection = refusal.objection
            if draft and advise and objection.reason in ("contradiction", "not-new"):
                objection = attrs.evolve(objection, advice=self._advice(draft, objection))
            return refused(standing, objection, draft.reading if draft else ""), None

    def _define(self, draft: Draft, example: str | None) -> tuple[Verdict, Standing]:
        if example:
            why = "a definition is not a rule, so it has no example"
            raise refuse("example", 1, why, "Give it on a line of its own: it costs no turn.")
        standing = draft.standing
        entry = Happening("definition", str(standing.mover), draft.text)
        after = standing.after(entry, draft.book, draft.trial.start)
        message = "A sound definition." if example is None else "Defined. That costs no turn."
        return Verdict("accepted", message, reading=draft.reading, state=after.state), after

    def _turn(
        self, draft: Draft, example: str | None, allow: bool
    ) -> tuple[Verdict, Standing | None]:
        standing, counted = draft.standing, self._count(draft)
        if counted.objection and not allow:
            raise Refusal(counted.objection)
        reviewed = self._review(draft)
        if reviewed.objection:
            raise Refusal(reviewed.objection)
        shown = None if example is None else draft.trial.play(example)
        state, doubt = shown.state if shown else None, counted.doubt or reviewed.doubt
        if doubt and not allow:
            message = f"Undecided: {doubt}.\nReword it, or the table may vote to allow it."
            return Verdict(
                "undecided", printable(message), reading=draft.reading, state=state
            ), None
        vote = "compound" if counted.objection else "undecided" if doubt else ""
        head = f"Rule {draft.book.count} is accepted{' by vote' * bool(vote)}."
        lines = [head if shown else "The rule is sound. It needs an example."]
        if dormant := reviewed.dormant:
            lines += [f"It leaves {numbered(dormant)} dormant, of no use in any position."]
            lines += quoted(standing, dormant)
        message = printable("\n".join(lines))
        verdict = Verdict("accepted", message, dormant=dormant, reading=draft.reading, state=state)
        if shown is None:
            return verdict, None
        moves = tuple(map(str, shown.moves))
        entry = Happening("rule", str(standing.mover), draft.text, moves, vote, dormant)
        return verdict, standing.after(entry, draft.book, shown.state)

    def _count(self, draft: Draft) -> _Proof:
        if draft.counted is None:
            standing = draft.standing
            try:
                novelty.check(standing.book, draft.book, self.known(standing), self._prover)
                draft.counted = _Proof()
            except Refusal as refusal:
                draft.counted = _Proof(refusal.objection)
            except Undecided as doubt:
                draft.counted = _Proof(doubt=f"its new elements cannot be counted: {doubt.reason}")
        return draft.counted

    def _review(self, draft: Draft, dormancy: bool = True) -> _Proof:
        if draft.reviewed is not None:
            return draft.reviewed
        book, only = draft.book, bool(draft.rule and draft.rule.form == "only")
        at_hand = None
        with suppress(Refusal):  # Its example will be refused, but the proof's verdict comes first.
            at_hand = draft.trial.start
        review = self._prover.review(book.core, at_hand, only=only, dormancy=dormancy)
        if review.finding:
            proof = _Proof(rewording.objection(book, review.finding))
        else:
            dormant = {book.numbers[rule.name] for rule in review.dormant} - {book.count}
            doubt = review.unproved[0].reason if review.unproved else ""
            proof = _Proof(None, doubt, tuple(sorted(dormant)))
        draft.reviewed = proof if dormancy else None
        return proof

    def _advice(self, draft: Draft, objection: Grounds) -> str:
        """A rewording is suggested only once it has passed the checks itself."""
        if draft.advice is None:
            advice = objection.advice
            for text in islice(rewording.rewordings(draft.book, objection), _REWORDINGS_TRIED):
                with suppress(Refusal):
                    other = self.draft(draft.standing, text)
                    if self._count(other) == self._review(other, dormancy=False) == _Proof():
                        advice = f"This would be allowed: {text}"
                        break
            draft.advice = advice
        return draft.advice


def quoted(standing: Standing, numbers: tuple[int, ...]) -> list[str]:
    rules = [standing.rules[number - 1] for number in numbers]
    return [f"  Rule {rule.number}, by {rule.author}: {rule.text}" for rule in rules]


def _pointer(fault: Diagnostic) -> str:
    """The line at fault with its carets and hint, without the frame that a file's error has."""
    lines = fault.pointer(fault.span) if fault.span else (fault.hint,)
    return "\n".join(f"  {line}" for line in lines)


def refused(standing: Standing, objection: Grounds, english: str = "") -> Verdict:
    why = f"{objection.why[:1].upper()}{objection.why[1:]}.".replace("?.", "?")
    lines = [f"Refused: {_REASONS[objection.reason]}."]
    lines += [why, *(_pointer(fault) for fault in objection.diagnostics[:1])]
    lines += quoted(standing, objection.rules)
    if objection.meta_rule:
        lines.append(f"Meta-rule {objection.meta_rule}: {META_RULES[objection.meta_rule]}")
    lines += [objection.advice] if objection.advice else []
    return Verdict(
        "refused",
        printable("\n".join(lines)),
        objection.reason,
        objection.kind,
        objection.rules,
        reading=english,
        diagnostics=objection.diagnostics,
        witness=objection.witness,
    )
