"""The Lemma table."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from random import Random

import attrs

from ruleboard.dsl.errors import Diagnostic, printable
from ruleboard.dsl.prose import listing
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Move, RecordError, State
from ruleboard.interpreter.engine.records import read_saved
from ruleboard.interpreter.engine.saving import write_saved
from ruleboard.interpreter.lemma import log, queries, validation, vocabulary
from ruleboard.interpreter.lemma.arbiter import Arbiter
from ruleboard.interpreter.lemma.book import STANDARD, Book
from ruleboard.interpreter.lemma.examples import Example, Trial
from ruleboard.interpreter.lemma.export import export
from ruleboard.interpreter.lemma.interpreting.builder import next_phrases
from ruleboard.interpreter.lemma.interpreting.offers import Interpretation, interpretation
from ruleboard.interpreter.lemma.inventor import Inventor, Suggestion
from ruleboard.interpreter.lemma.seats import EASY, HARD, TableTerms, checked_names
from ruleboard.interpreter.lemma.standing import Ending, Happening, Kind, Rule, Standing
from ruleboard.interpreter.lemma.verdicts import Refusal, TableError, Verdict
from ruleboard.interpreter.lemma.votes import Computers
from ruleboard.interpreter.lemma.wording import refused

OUT_OF_TIME = "of time"
_EVERY = 100_000
_ARROW = re.compile("=>|⇒|→")
_REQUEST = re.compile(r"(try|house(?:\s+rule)?)\b\s*:?\s*(.*)", re.IGNORECASE | re.DOTALL)


def split_turn(line: str) -> tuple[str, str | None]:
    """The rule and the example of `RULE => MOVES`; the example is None without the arrow."""
    rule, *example = _ARROW.split(line, maxsplit=1)
    return rule.strip(), example[0].strip() if example else None


def _apart(rule: str, example: str | None) -> tuple[str, str | None]:
    """A whole turn may be typed where only its rule was asked for."""
    rule, inside = split_turn(rule)
    return rule, example or inside or example


def _out_of_order(message: str) -> Verdict:
    return Verdict("refused", message, "order")


class Table:
    """A game of Lemma. Whatever is said to it gets a verdict, and a refusal changes nothing.

    `equipment` is a bundled name, or a file that extends `lemma`. `computers` names the players
    for whom `computer_turn` is meant to be called, and `strengths` says which are `easy`, as they
    are by default, or `hard`. A `match` is the stricter table, and may have a `clock` of so many
    seconds a turn, which whoever hosts the table has to watch.
    """

    def __init__(
        self,
        players: Sequence[str] = ("first", "second"),
        computers: Sequence[str] = (),
        equipment: str | os.PathLike[str] | Rulebook = STANDARD,
        *,
        match: bool = False,
        strengths: Mapping[str, str] | None = None,
        clock: int | None = None,
    ) -> None:
        names = checked_names(players)
        if strangers := [name for name in computers if name not in players]:
            raise TableError(printable(f"the computer '{strangers[0]}' is not among the players"))
        strengths = strengths or {}
        if strangers := [name for name in strengths if name not in computers]:
            raise TableError(printable(f"'{strangers[0]}' has a strength, but is no computer"))
        book = Book.open(equipment, len(names))
        seats = zip(names, players, strict=True)
        machines = {n: strengths.get(given, EASY) for n, given in seats if given in computers}
        terms = TableTerms(machines, match, clock)
        self._seat(log.Log(Standing.rebuilt(names, book, ()), terms, book.equipment.warnings))

    def _seat(self, opened: log.Log) -> None:
        self._terms = terms = opened.terms
        self.computers, self.strengths = tuple(terms.computers), dict(terms.computers)
        self.match, self.clock = terms.match, terms.clock
        self.standing = opened.standing
        """Internal: all that has been played. Each change puts a new one here."""
        self.warnings: tuple[Diagnostic, ...] = opened.warnings
        self._arbiter = Arbiter(terms.match)
        self._voted_on: tuple[Standing, str, str] | None = None
        self._allowed: tuple[Standing, str] | None = None
        """The rule that the table has voted to allow. The vote outlasts a mistyped example."""

    # Saving

    @classmethod
    def from_text(cls, text: str, name: str = "<log>") -> Table:
        """The table that a log describes, with its saved verdicts. Raises `RecordError`."""
        table = cls.__new__(cls)
        table._seat(log.read(text, name))
        return table

    @classmethod
    def resume(cls, path: str | os.PathLike[str]) -> Table:
        text, warnings = read_saved(path)
        table = cls.from_text(text, os.fspath(path))
        table.warnings += warnings
        return table

    def to_text(self) -> str:
        return log.write(self.standing, self._terms)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the log. If that fails, any earlier file is left as it was."""
        write_saved(path, self.to_text())

    def export(self) -> str:
        """The text of a `.game` file that plays on from here under the rules so far."""
        return export(self.standing)

    # How the table stands

    @property
    def players(self) -> tuple[str, ...]:
        return self.standing.players

    @property
    def playing(self) -> tuple[str, ...]:
        return self.standing.playing

    @property
    def mover(self) -> str | None:
        return self.standing.mover

    @property
    def state(self) -> State:
        """The position. Its own names for the players are `first`, `second` and so on."""
        return self.standing.state

    @property
    def outcome(self) -> Ending | None:
        return self.standing.ending

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.standing.rules

    @property
    def definitions(self) -> tuple[str, ...]:
        return tuple(entry.text for entry in self.standing.entries if entry.kind == "definition")

    @property
    def conditions(self) -> tuple[str, ...]:
        """Those that the rules have used, which are no longer new."""
        used = self._arbiter.known(self.standing)
        first = {condition.shape: condition for condition in reversed(used)}
        return tuple(str(condition) for condition in used if first[condition.shape] is condition)

    def vocabulary(self) -> dict[str, dict[str, str]]:
        """What a rule can say, by group, with each meaning."""
        return vocabulary.glossary(self.standing.book)

    def words(self) -> list[str]:
        """Every name that a rule may use."""
        return vocabulary.usable(self.standing.book)

    def points(self, expression: str) -> tuple[str, ...]:
        """The points now in a set such as `gold & empty`. Raises `GameFileError`."""
        return queries.points(self.standing, expression)

    def why(self, move: str, rule: str = "") -> str:
        """Which rules permit or forbid a move, and what it sets off, with `rule` added if given."""
        trial = self._trial(rule) or Trial(self.standing.book, self.state, None)
        return queries.why(self.standing, trial, move)

    # English

    def interpret(self, text: str) -> list[str]:
        """Up to three rules in the language that some English might mean here, best first."""
        return list(self.understand(text).offers)

    def understand(self, text: str) -> Interpretation:
        """The same offers, with the words that were not understood."""
        return interpretation(self.standing.book, split_turn(text)[0])

    def next_phrases(self, text: str) -> list[str]:
        """The phrases that can follow these words, for building a rule in English."""
        return next_phrases(self.standing.book, text)

    # Trying a rule

    def read_back(self, rule: str) -> Verdict:
        """Only the checks that need no proof. `reading` is the rule in English."""
        rule = split_turn(rule)[0]
        try:
            draft = self._fresh().draft(self.standing, rule)
        except Refusal as refusal:
            return self._offering(refused(self.standing, refusal.objection), rule)
        english = draft.reading
        return Verdict("accepted", printable(english), reading=english, defines=draft.rule is None)

    def check(self, rule: str, example: str | None = None) -> Verdict:
        """The verdict that a turn would get. Without an example, the rule alone is judged."""
        return self._checked(rule, example, allow=False)

    def check_allowed(self, rule: str, example: str | None = None) -> Verdict:
        """The verdict that it would get if the table voted to allow it."""
        return self._checked(rule, example, allow=True)

    def _checked(self, rule: str, example: str | None, allow: bool) -> Verdict:
        rule, example = _apart(rule, example)
        verdict = self._over() or self._judge(rule, example, allow)[0]
        return self._offering(verdict, rule)

    def preview(self, rule: str) -> State | None:
        """The position with a rule added, to try moves on; None if the rule cannot be read."""
        trial = self._trial(rule)
        return trial.start if trial else None

    def examples(self, rule: str, limit: int = 500) -> list[Example]:
        """Legal turns that show a rule; for no rule, any legal turns."""
        trial = self._trial(rule)
        return trial.examples(limit) if trial and not self.outcome else []

    def next_moves(self, rule: str, made: Sequence[str] = ()) -> tuple[Move, ...]:
        """The moves with which an example of a rule can go on, after those already `made`. There
        are none once it is whole. Raises `MoveError` if those made are not legal."""
        if self.outcome or not (trial := self._trial(rule)):
            return ()
        found = trial.examples(_EVERY, after=reduce(State.play, made, trial.start), each=1)
        return tuple(dict.fromkeys(example.moves[len(made)] for example in found))

    def suggest(self, rng: Random | None = None) -> Suggestion | None:
        """A turn that would be accepted, if the computer can think of one. A computer thinks at
        its own strength, and a person gets the best."""
        if self.mover is None:
            return None
        strength = self.strengths.get(self.mover, HARD)
        return Inventor(self._fresh(), self.standing, rng or Random(), strength).turn()

    def cancel(self) -> None:
        """From any thread: makes the call in progress raise `ProofCancelled`."""
        self._arbiter.cancel()

    def _offering(self, verdict: Verdict, text: str) -> Verdict:
        """The verdict, with what a line that cannot be read might mean."""
        if verdict.reason != "syntax":
            return verdict
        found = self.understand(text)
        lines = [verdict.message, *[found.note] * bool(found.note)]
        lines += [f"It might mean: {offer}" for offer in found.offers]
        return attrs.evolve(verdict, message="\n".join(lines), suggestions=found.offers)

    def _fresh(self) -> Arbiter:
        self._arbiter.cancelled = False
        return self._arbiter

    def _trial(self, rule: str) -> Trial | None:
        if not (rule := split_turn(rule)[0]):
            return Trial(self.standing.book, self.state, None)
        try:
            return self._fresh().draft(self.standing, rule).trial
        except Refusal:
            return None

    # Turns and votes

    def play(self, rule: str, example: str = "", allow: bool = False) -> Verdict:
        """A turn, or a definition. `allow` is a vote to overrule a verdict that is `allowable`."""
        if over := self._over():
            return over
        rule, given = _apart(rule, example)
        if allow:
            self._allowed = self.standing, rule
        verdict, after = self._judge(rule, given or "")
        if verdict.allowable or verdict.reason in ("compound", "outside"):
            self._voted_on = self.standing, rule, given or ""
        elif self._allowed != (self.standing, rule):
            self._voted_on = None
        return self._adopt(after, verdict) if after else self._offering(verdict, rule)

    def _judge(
        self, rule: str, example: str | None, allow: bool = False
    ) -> tuple[Verdict, Standing | None]:
        arbiter, allow = self._fresh(), allow or self._allowed == (self.standing, rule)
        if self._computers.voters:
            verdict, after = arbiter.judge(self.standing, rule, example)
            if veto := self._computers.on_overruling(verdict):
                message = verdict.message + f"\n{veto.message}" * allow
                return attrs.evolve(verdict, message=message, allowable=False), None
            if not (allow and verdict.allowable):
                return verdict, after
        return arbiter.judge(self.standing, rule, example, allow=allow)

    @property
    def _computers(self) -> Computers:
        return Computers(self._terms, self.standing)

    def computer_turn(self, rng: Random | None = None) -> Verdict:
        """Plays a turn for the mover, or gives up if the computer can think of none."""
        turn = self.suggest(rng)
        return self.play(turn.rule, turn.example) if turn else self.give_up()

    def house_rule(self, words: str, example: str = "") -> Verdict:
        """Adopts plain words that nothing checks. With a legal example, it is the mover's turn."""
        words, given = _apart(words, example)
        now, words, example = self.standing, printable(" ".join(words.split())), given or ""
        if over := self._over():
            return over
        if veto := self._computers.on_house_rule(bool(example.strip())):
            return veto
        if not 0 < len(words) <= validation.LONGEST:
            return _out_of_order(
                f"A house rule is 1 to {validation.LONGEST:,} characters of words."
            )
        try:
            shown = Trial(now.book, now.state, None).play(example) if example.strip() else None
        except Refusal as refusal:
            return refused(now, refusal.objection)
        moves = tuple(map(str, shown.moves)) if shown else ()
        entry, book = (
            Happening("house rule", str(now.mover), words, moves),
            now.book.with_house_rule(),
        )
        message = f"House rule {book.count} is adopted by vote. Nothing checks it."
        verdict = Verdict("accepted", message, reading=words)
        return self._adopt(now.after(entry, book, shown.state if shown else None), verdict)

    @property
    def can_challenge(self) -> bool:
        return self._unchallengeable() is None

    def _unchallengeable(self) -> Verdict | None:
        entries = self.standing.entries
        if not entries or entries[-1].kind not in ("rule", "house rule"):
            return _out_of_order("Only a rule that has just been accepted can be challenged.")
        return self._computers.on_challenge()

    def challenge(self) -> Verdict:
        """Strikes out the rule just accepted, with its example. Its author has the turn again."""
        if refusal := self._unchallengeable():
            return refusal
        *earlier, last = self.standing.entries
        vote = "house" if last.kind == "house rule" else last.vote
        struck = attrs.evolve(last, kind="challenged", vote=vote)
        message = (
            f"Rule {self.standing.book.count} is struck out by vote, for {last.author} to reword."
        )
        return self._rewind([*earlier, struck], message)

    def undo(self) -> Verdict:
        """Takes back the last thing that happened, and leaves no trace of it."""
        if not self.standing.entries:
            return _out_of_order("There is nothing to take back.")
        *earlier, last = self.standing.entries
        if veto := self._computers.on_undo():
            return veto
        if last.kind == "challenged":
            kind: Kind = "house rule" if last.vote == "house" else "rule"
            restored = attrs.evolve(last, kind=kind, vote=last.vote * (kind == "rule"))
            # An older log does not say that it was a house rule, and then it cannot stand again.
            with suppress(RecordError):
                message = f"The challenge is taken back, and {last.author}'s rule stands again."
                return self._rewind([*earlier, restored], message)
        what = {"out": "giving up", "adjourned": "the adjournment"}.get(last.kind, last.text)
        what = "running out of time" if last.kind == "out" and last.text else what
        return self._rewind(earlier, f"Taken back, from {last.author}: {what}")

    def give_up(self) -> Verdict:
        """Puts the mover out."""
        return self._over() or self._note(Happening("out", str(self.mover)))

    def time_up(self) -> Verdict:
        """Puts the mover out, for having let the clock run out."""
        said = f"{self.mover} has run out of time."
        return self._over() or self._note(Happening("out", str(self.mover), OUT_OF_TIME), said)

    def _note(self, entry: Happening, message: str = "") -> Verdict:
        return self._adopt(self.standing.after(entry), Verdict("accepted", message))

    def adjourn(self) -> Verdict:
        """Ends the game. All who are still in win."""
        refusal = self._over() or self._computers.on_adjourning()
        return refusal or self._note(Happening("adjourned", str(self.mover)))

    def submit(self, line: str) -> Verdict:
        """Any one line: `RULE => MOVES`, `try RULE`, a definition, `house WORDS`, `allow`,
        `challenge`, `undo`, `give up` or `adjourn`."""
        requests = {
            "allow": self._allow,
            "challenge": self.challenge,
            "undo": self.undo,
            "give up": self.give_up,
            "adjourn": self.adjourn,
        }
        if request := requests.get(" ".join(line.casefold().split())):
            return request()
        rule, example = split_turn(line)
        if not (asked := _REQUEST.fullmatch(rule)):
            return self.play(rule, example or "")
        if asked[1].casefold() == "try":
            return self.check(asked[2], example)
        return self.house_rule(asked[2], example or "")

    def _allow(self) -> Verdict:
        if self._voted_on is None or self._voted_on[0] is not self.standing:
            return _out_of_order(
                "Only a turn that was just left to the table's vote can be allowed."
            )
        return self.play(*self._voted_on[1:], allow=True)

    def _over(self) -> Verdict | None:
        return _out_of_order(f"The game is over: {self.outcome.reason}.") if self.outcome else None

    def _rewind(self, entries: Sequence[Happening], message: str) -> Verdict:
        book = Book.open(self.standing.book.equipment, len(self.players))
        self.standing = Standing.rebuilt(self.players, book, entries)
        return Verdict("accepted", printable(message), state=self.state)

    def _adopt(self, after: Standing, verdict: Verdict) -> Verdict:
        lines = [verdict.message] if verdict.message else []
        if gone := [name for name in self.playing if name not in after.playing]:
            lines.append(f"Out of the game: {listing(gone)}.")
        if ending := after.ending:
            plural, winners = "s" * (len(ending.winners) != 1), listing(ending.winners) or "none"
            lines.append(f"The game is over: {ending.reason}. Winner{plural}: {winners}.")
        verdict = attrs.evolve(verdict, message="\n".join(lines), state=after.state)
        self.standing = after
        return verdict
