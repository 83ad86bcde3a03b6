"""The Lemma table."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from random import Random

import attrs

from ruleboard.dsl.errors import Diagnostic, printable
from ruleboard.dsl.prose import listing
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import State
from ruleboard.interpreter.engine.records import read_saved
from ruleboard.interpreter.engine.saving import write_saved
from ruleboard.interpreter.lemma import log, queries, validation, vocabulary
from ruleboard.interpreter.lemma.arbiter import Arbiter, refused
from ruleboard.interpreter.lemma.book import STANDARD, Book
from ruleboard.interpreter.lemma.examples import Example, Trial
from ruleboard.interpreter.lemma.export import export
from ruleboard.interpreter.lemma.interpreting.builder import next_phrases
from ruleboard.interpreter.lemma.interpreting.offers import Interpretation, interpretation
from ruleboard.interpreter.lemma.inventor import Inventor, Suggestion
from ruleboard.interpreter.lemma.seats import checked_names
from ruleboard.interpreter.lemma.standing import Ending, Happening, Rule, Standing
from ruleboard.interpreter.lemma.verdicts import Refusal, TableError, Verdict

_ARROW = re.compile("=>|⇒|→")
_REQUEST = re.compile(r"(try|house(?:\s+rule)?)\b\s*:?\s*(.*)", re.IGNORECASE | re.DOTALL)


def split_turn(line: str) -> tuple[str, str | None]:
    """The rule and the example of `RULE => MOVES`; the example is None without the arrow."""
    rule, *example = _ARROW.split(line, maxsplit=1)
    return rule.strip(), example[0].strip() if example else None


def _out_of_order(message: str) -> Verdict:
    return Verdict("refused", message, "order")


class Table:
    """A game of Lemma. Whatever is said to it gets a verdict, and a refusal changes nothing.

    `equipment` is a bundled name, or a file that extends `lemma`. `computers` names the players
    for whom `computer_turn` is meant to be called.
    """

    def __init__(
        self,
        players: Sequence[str] = ("first", "second"),
        computers: Sequence[str] = (),
        equipment: str | os.PathLike[str] | Rulebook = STANDARD,
    ) -> None:
        names = checked_names(players)
        if strangers := [name for name in computers if name not in players]:
            raise TableError(printable(f"the computer '{strangers[0]}' is not among the players"))
        book = Book.open(equipment, len(names))
        machines = tuple(n for n, given in zip(names, players, strict=True) if given in computers)
        self._seat(log.Log(Standing.rebuilt(names, book, ()), machines, book.equipment.warnings))

    def _seat(self, opened: log.Log) -> None:
        self.computers = opened.computers
        self.standing = opened.standing
        """Internal: all that has been played. Each change puts a new one here."""
        self.warnings: tuple[Diagnostic, ...] = opened.warnings
        self._arbiter = Arbiter()
        self._voted_on: tuple[Standing, str, str] | None = None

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
        return log.write(self.standing, self.computers)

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
        try:
            english = self._fresh().draft(self.standing, rule).reading
        except Refusal as refusal:
            return self._offering(refused(self.standing, refusal.objection), rule)
        return Verdict("accepted", printable(english), reading=english)

    def check(self, rule: str, example: str | None = None) -> Verdict:
        """The verdict that a turn would get. Without an example, the rule alone is judged."""
        verdict = self._over() or self._fresh().judge(self.standing, rule, example)[0]
        return self._offering(verdict, rule)

    def preview(self, rule: str) -> State | None:
        """The position with a rule added, to try moves on; None if the rule cannot be read."""
        trial = self._trial(rule)
        return trial.start if trial else None

    def examples(self, rule: str, limit: int = 500) -> list[Example]:
        """Legal turns that show a rule; for no rule, any legal turns."""
        trial = self._trial(rule)
        return trial.examples(limit) if trial and not self.outcome else []

    def suggest(self, rng: Random | None = None) -> Suggestion | None:
        """A turn that would be accepted, if the computer can think of one."""
        if self.outcome:
            return None
        return Inventor(self._fresh(), self.standing, rng or Random()).turn()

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
        if not rule.strip():
            return Trial(self.standing.book, self.state, None)
        try:
            return self._fresh().draft(self.standing, rule).trial
        except Refusal:
            return None

    # Turns and votes

    def play(self, rule: str, example: str = "", allow: bool = False) -> Verdict:
        """A turn, or a definition. `allow` is a vote to overrule `compound` or `undecided`."""
        if over := self._over():
            return over
        verdict, after = self._fresh().judge(self.standing, rule, example, allow=allow)
        self._voted_on = (self.standing, rule, example) if verdict.allowable else None
        return self._adopt(after, verdict) if after else self._offering(verdict, rule)

    def computer_turn(self, rng: Random | None = None) -> Verdict:
        """Plays a turn for the mover, or gives up if the computer can think of none."""
        turn = self.suggest(rng)
        return self.play(turn.rule, turn.example) if turn else self.give_up()

    def house_rule(self, words: str, example: str = "") -> Verdict:
        """Adopts plain words that nothing checks. With a legal example, it is the mover's turn."""
        now, words = self.standing, printable(" ".join(words.split()))
        if over := self._over():
            return over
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

    def challenge(self) -> Verdict:
        """Strikes out the rule just accepted, with its example. Its author has the turn again."""
        entries, number = self.standing.entries, self.standing.book.count
        if not entries or entries[-1].kind not in ("rule", "house rule"):
            return _out_of_order("Only a rule that has just been accepted can be challenged.")
        *earlier, last = entries
        struck = attrs.evolve(last, kind="challenged", vote="", dormant=())
        message = f"Rule {number} is struck out by vote, for {last.author} to reword."
        return self._rewind([*earlier, struck], message)

    def undo(self) -> Verdict:
        """Takes back the last thing still in force, and leaves no trace of it."""
        entries = list(self.standing.entries)
        while entries and entries[-1].kind == "challenged":
            entries.pop()
        if not entries:
            return _out_of_order("There is nothing to take back.")
        *earlier, last = entries
        what = {"out": "giving up", "adjourned": "the adjournment"}.get(last.kind, last.text)
        return self._rewind(earlier, f"Taken back, from {last.author}: {what}")

    def give_up(self) -> Verdict:
        """Puts the mover out."""
        after = self._over() or self.standing.after(Happening("out", str(self.mover)))
        return after if isinstance(after, Verdict) else self._adopt(after, Verdict("accepted", ""))

    def adjourn(self) -> Verdict:
        """Ends the game. All who are still in win."""
        after = self._over() or self.standing.after(Happening("adjourned", str(self.mover)))
        return after if isinstance(after, Verdict) else self._adopt(after, Verdict("accepted", ""))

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
            return _out_of_order("Only a turn that was found compound or undecided can be allowed.")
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
