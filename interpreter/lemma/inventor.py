"""The computer player: it thinks of some rules, finds each an example, and plays the best turn.

Its effort is counted in ideas and positions, never in time, so a seed repeats a game anywhere.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import log
from random import Random

from attrs import define, frozen

from ruleboard.interpreter import Move, State
from ruleboard.interpreter.lemma import match, rhymes
from ruleboard.interpreter.lemma.arbiter import Arbiter
from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.outlook import Outlook, has_lost, has_won, legal, played
from ruleboard.interpreter.lemma.phrases import Phrases
from ruleboard.interpreter.lemma.seats import EASY, HARD
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.verdicts import Refusal


@frozen
class _Strength:
    ideas: int
    """How many rules it reads before giving up."""
    compared: int
    """How many turns it weighs against each other."""
    whim: float
    wary: bool
    """Whether it looks at what the next player could do, and at what a permission would open."""


_STRENGTHS = {EASY: _Strength(40, 2, 3.0, wary=False), HARD: _Strength(60, 5, 0.7, wary=True)}
_THOUGHTS_AN_IDEA = 6
"""A thought that repeats or rhymes is dropped unread, and costs almost nothing."""
_EXAMPLES, _POSITIONS = 2, 150
_PERSISTENCE = 24
"""How many ideas it spends on taking a win that it can see, or on stopping one."""
_ROOMY, _CRAMPED, _HALF_LIFE = 90, 2, 6
"""It aims to leave the next player a number of moves that halves with every few rules."""
_FIRST_RESULT = 4
"""It lets the board fill a little before it says how to win."""
_DECISIVE, _FATAL = 1000.0, 100.0
_SORTS = {
    "may": match.PERMISSION,
    "invent": match.PERMISSION,
    "after": match.EFFECT,
    "win": match.RESULT,
    "lose": match.RESULT,
}


@frozen
class Suggestion:
    """A rule and an example of it, as they would be typed."""

    rule: str
    example: str

    def __str__(self) -> str:
        return f"{self.rule} => {self.example}"


@define
class _Option:
    turn: Suggestion
    state: State
    outlook: Outlook
    worth: float
    weighed: bool = False
    """Whether the replies to it have been looked at."""


class Inventor:
    def __init__(
        self, arbiter: Arbiter, standing: Standing, rng: Random, strength: str = HARD
    ) -> None:
        self._arbiter, self._standing, self._rng = arbiter, standing, rng
        self._strength, book, state = _STRENGTHS[strength], standing.book, standing.state
        self._me, self._outlook = str(state.mover), Outlook(book)
        self._phrases = Phrases(book, state, rng)
        self._aim = _CRAMPED + _ROOMY * 0.5 ** (book.count / _HALF_LIFE)
        self._left = match.rations(standing, str(standing.mover)) if arbiter.match else {}
        self._opened = self._outlook.opened(state)
        self._legal = [move for move in legal(state) if move.index >= 0]
        permitted = set(self._legal)
        self._locked = [m for m in legal(self._opened) if m.index >= 0 and m not in permitted]
        """The moves that lack only a permission."""
        if self._left.get(match.PERMISSION) == 0:
            self._locked = []
        self._worth = {move: self._first_glance(state, move) for move in self._legal}
        for move in self._locked if self._strength.wary else ():
            self._worth[move] = self._first_glance(self._opened, move) - 0.5
        self._dangers: list[Move] = []
        """The replies that would beat a turn that it has looked at."""

    def turn(self) -> Suggestion | None:
        if self._left and not any(self._left.values()):
            return None
        options: list[_Option] = []
        strength, rules = self._strength, 0
        winning = max(self._worth.values(), default=0) > _FATAL
        for read, rule in enumerate(self._ideas()):
            found = self._illustrated(rule)
            options, rules = options + found, rules + bool(found)
            patient = read < _PERSISTENCE
            bar = -_FATAL / 2 if patient else -_DECISIVE / 2
            if rules < strength.compared or (winning and patient):
                bar = _DECISIVE / 2
            if turn := self._best(options, bar):
                return turn
        return self._best(options, -_DECISIVE / 2)

    def _best(self, options: list[_Option], bar: float) -> Suggestion | None:
        """The best turn above the bar that the table would accept. Replies are costly to look at
        and proofs more so, so each is done only for the turn that leads at the time."""
        while options:
            best = max(options, key=lambda option: option.worth)
            if best.worth < bar:
                break
            if self._strength.wary and not best.weighed and abs(best.worth) < _DECISIVE / 2:
                best.worth, best.weighed = best.worth + self._replies(best), True
                continue
            rule, example = best.turn.rule, best.turn.example
            verdict, _ = self._arbiter.judge(self._standing, rule, example, advise=False)
            if verdict.accepted:
                return best.turn
            options[:] = [option for option in options if option.turn.rule != rule]
        return None

    # Thinking of rules

    def _ideas(self) -> Iterator[str]:
        book, seen = self._standing.book, set[str]()
        blanks = rhymes.blanks(book)
        outlines = self._arbiter.outlines(self._standing).values()
        said = Counter(outline.words for outline in outlines)
        for _ in range(self._strength.ideas * _THOUGHTS_AN_IDEA):
            rule = self.idea(desperate=len(seen) > self._strength.ideas // 2)
            if rule not in seen and said[rhymes.wording(rule, blanks)] < 2:
                seen.add(rule)
                yield rule
            if len(seen) == self._strength.ideas:
                return

    def idea(self, desperate: bool = False) -> str:
        """A rule that nothing has checked, most often about a move that it would like to make."""
        book, rng = self._standing.book, self._rng
        if not book.introduced:
            return self._phrases.rule(rng.choice(["may", "never", "never", "only"]), PLACE)
        if self._dangers and rng.random() < 0.5:
            return self._phrases.against(self._dangers)
        weights = self._forms(desperate)
        moves = self._legal
        if self._outlook.decisive and self._worth and rng.random() < 0.6:
            wanted = max(self._worth, key=lambda move: self._worth[move] + rng.random())
            if wanted in self._locked:
                return self._phrases.rule("may", wanted.action)
            moves = [wanted]
            weights.pop("may", None)
        [form] = rng.choices(list(weights), list(weights.values()))
        actions = sorted({move.action for move in (self._locked if form == "may" else moves)})
        return self._phrases.rule(form, rng.choice(actions or [PLACE]))

    def _forms(self, desperate: bool) -> dict[str, float]:
        """How likely each form is: a limit while there is room, and a way out when there is not."""
        cramped = desperate or len(self._legal) < self._aim / 3
        weights = {"may": (3 if cramped else 0.8) * bool(self._locked)}
        weights["invent"] = 1.5 if desperate or not (self._legal or self._locked) else 0.3 * cramped
        if self._legal:
            weights |= {"never": 3, "only": 1.5, "always": 0.8, "after": 0.8, "must": 0.3}
        if self._legal and self._standing.book.count >= _FIRST_RESULT:
            aimless = self._outlook.distance(self._standing.state, self._me) > 3
            weights |= {"win": 3 if aimless else 0.7, "lose": 0.8 + cramped}
        allowed = {
            f: w for f, w in weights.items() if self._left.get(_SORTS.get(f, match.LIMIT)) != 0
        }
        return allowed | {"never": allowed.get("never", 0.01)}

    # Weighing turns

    def _first_glance(self, state: State, move: Move) -> float:
        whim = self._rng.random() * self._strength.whim
        return (
            whim + self._value(self._outlook, played(state, move))
            if self._outlook.decisive
            else whim
        )

    def _value(self, outlook: Outlook, state: State) -> float:
        if has_won(state, self._me):
            return _DECISIVE
        return -_DECISIVE if has_lost(state, self._me) else outlook.lead(state, self._me)

    def _illustrated(self, rule: str) -> list[_Option]:
        try:
            draft = self._arbiter.draft(self._standing, rule)
            self._arbiter.check_match(draft)
            trial = draft.trial
        except Refusal:
            return []
        outlook, worth, rng = Outlook(draft.book), self._worth, self._rng
        fresh = outlook.distance(trial.start, self._me) < self._outlook.distance(
            trial.start, self._me
        )

        def rank(move: Move) -> float:
            # A new win makes other moves good than those that looked good before it.
            if fresh and worth.get(move, 0) < _FATAL:
                return -self._value(outlook, played(trial.start, move)) - rng.random() / 4
            return -worth[move] if move in worth else -rng.random()

        # The last rules of a ration are worth keeping for when nothing else will do.
        sort = match.sort_of(draft.book.core.rules[-1])
        cost = 1 / self._left[sort] if sort in self._left and self._strength.wary else 0
        options = []
        for example in trial.examples(_EXAMPLES, rank, _POSITIONS):
            value = self._value(outlook, example.state) + rng.random() * self._strength.whim
            value -= cost + self._off_aim(len(legal(example.state)))
            options.append(_Option(Suggestion(rule, example.text), example.state, outlook, value))
        return options

    def _off_aim(self, room: int) -> float:
        return abs(log((1 + room) / (1 + self._aim)))

    def _replies(self, option: _Option) -> float:
        """What the next player's replies add to a turn's worth, or take from it."""
        outlook, state = option.outlook, option.state
        if not outlook.decisive or state.mover == self._me:
            return 0
        if dangers := outlook.wins(state):
            self._dangers = self._dangers or dangers
            return -2 * _FATAL - len(dangers) / 10
        if self._may_permit(str(state.mover)) and (dangers := outlook.wins(outlook.opened(state))):
            self._dangers = self._dangers or dangers
            return -_FATAL - len(dangers) / 10
        traps = self._off_aim(len(legal(state))) - self._off_aim(outlook.room(state))
        threatened = {move.points[-1:] for move in outlook.threats(state, self._me)}
        return max(0, traps) + min(3, len(threatened))

    def _may_permit(self, seat: str) -> bool:
        standing = self._standing
        name = standing.players[standing.state.game.players.index(seat)]
        return not self._left or match.rations(standing, name)[match.PERMISSION] > 0
