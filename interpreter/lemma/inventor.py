"""The computer player: it thinks of some rules, and keeps the one that hems in best."""

from __future__ import annotations

from collections import Counter
from math import log
from random import Random

from attrs import frozen

from ruleboard.interpreter import RuleError, State
from ruleboard.interpreter.lemma.arbiter import Arbiter
from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.examples import Example
from ruleboard.interpreter.lemma.phrases import Phrases
from ruleboard.interpreter.lemma.standing import Standing, seats_in
from ruleboard.interpreter.lemma.verdicts import Refusal

_IDEAS = 80
"""How many rules it thinks of before giving up."""
_COMPARED = 4
_POSITIONS = 60
"""How many it looks at to find an example of each."""
_ROOMY, _CRAMPED, _HALF_LIFE = 90, 3, 8
"""It aims to leave the next player a number of moves that halves with every few rules."""


@frozen
class Suggestion:
    """A rule and an example of it, as they would be typed."""

    rule: str
    example: str

    def __str__(self) -> str:
        return f"{self.rule} => {self.example}"


def _freedom(state: State) -> int:
    try:
        return 0 if state.stuck else len(state.moves)
    except RuleError:
        return 0


class Inventor:
    def __init__(self, arbiter: Arbiter, standing: Standing, rng: Random) -> None:
        self._arbiter, self._standing, self._rng = arbiter, standing, rng
        self._phrases = Phrases(standing.book, arbiter.known(standing), rng)
        self._aim = _CRAMPED + _ROOMY * 0.5 ** (standing.book.count / _HALF_LIFE)
        moves = standing.state.moves if _freedom(standing.state) else ()
        self._open = Counter(move.action for move in moves if move.index >= 0)

    def turn(self) -> Suggestion | None:
        ideas: list[tuple[float, Suggestion]] = []
        seen: set[str] = set()
        for left in reversed(range(_IDEAS)):
            if (rule := self.idea()) not in seen:
                seen.add(rule)
                ideas += self._illustrated(rule)
            if len(ideas) >= _COMPARED or not left:
                for _, turn in sorted(ideas, key=lambda idea: idea[0]):
                    verdict, _ = self._arbiter.judge(
                        self._standing, turn.rule, turn.example, advise=False
                    )
                    if verdict.accepted:
                        return turn
                ideas = []
        return None

    def idea(self) -> str:
        """A rule that nothing has checked: a limit while there is room, a permission when not."""
        book, rng = self._standing.book, self._rng
        room = self._open.total() / self._aim
        if not book.introduced:
            return self._phrases.rule(rng.choice(["may", "never", "only"]), PLACE)
        opening = 3.0 if room < 0.6 else 1.0 if room < 1.5 else 0.3
        weights = {"introduce": opening, "may": opening, "invent": opening / 5}
        if self._open:
            late = book.count >= 12
            weights |= {"never": 3, "only": 2, "always": 0.7, "after": 1.3, "must": 0.3 + late / 4}
            weights |= {"result": 0.15 * late}
        [form] = rng.choices(list(weights), list(weights.values()))
        if form == "may":
            return self._phrases.rule(form, rng.choice([PLACE, *book.introduced]))
        return self._phrases.rule(form, rng.choice([*self._open.elements()] or [PLACE]))

    def _illustrated(self, rule: str) -> list[tuple[float, Suggestion]]:
        """The rule with its best example and how far that falls from the aim, if it has one."""
        try:
            trial = self._arbiter.draft(self._standing, rule).trial
        except Refusal:
            return []
        examples = trial.examples(2, self._rng, _POSITIONS)
        scored = [(self._regret(example), example) for example in examples]
        whim = self._rng.random()
        best = sorted(scored, key=lambda pair: pair[0])[:1]
        return [(regret + whim, Suggestion(rule, example.text)) for regret, example in best]

    def _regret(self, example: Example) -> float:
        state, seat = example.state, self._standing.state.mover
        if outcome := state.outcome:
            return -10.0 if outcome.winners == (seat,) else 10.0
        if seat not in [state.game.players[other] for other in seats_in(state)]:
            return 10.0
        return abs(log((1 + _freedom(state)) / (1 + self._aim)))
