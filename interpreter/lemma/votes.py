"""How the computers vote. Only in a match do they have a say."""

from __future__ import annotations

from attrs import frozen

from ruleboard.dsl.prose import listing
from ruleboard.interpreter.lemma.seats import TableTerms
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.verdicts import Verdict


@frozen
class Computers:
    """Each motion gets their refusal, or None if they leave it to the people."""

    terms: TableTerms
    standing: Standing

    @property
    def voters(self) -> list[str]:
        """A computer that has lost still has a say in whether the result stands."""
        seated = self.standing.players if self.standing.ending else self.standing.playing
        return [name for name in seated if self.terms.match and name in self.terms.computers]

    def on_overruling(self, verdict: Verdict) -> Verdict | None:
        """They agree to overrule the prover's doubt, but never a meta-rule."""
        return self._veto("allow it", verdict.allowable and verdict.verdict == "refused")

    def on_house_rule(self, as_a_turn: bool) -> Verdict | None:
        return self._veto("a house rule as a turn", as_a_turn)

    def on_challenge(self) -> Verdict | None:
        last = self.standing.entries[-1]
        return self._veto("strike out a sound rule", last.kind == "rule" and not last.vote)

    def on_undo(self) -> Verdict | None:
        return self._veto("take anything back while the clock runs", bool(self.terms.clock))

    def on_adjourning(self) -> Verdict | None:
        """All who are still in would win, so a person could never lose."""
        people = len(self.standing.playing) > len(self.voters)
        return self._veto("adjourn, since a match is played to the end", people)

    def _veto(self, motion: str, against: bool) -> Verdict | None:
        if not (against and (voters := self.voters)):
            return None
        who = f"{listing(voters)} {'does' if len(voters) == 1 else 'do'}"
        message = f"In a match a computer votes too, and {who} not agree to {motion}."
        return Verdict("refused", message, "order")
