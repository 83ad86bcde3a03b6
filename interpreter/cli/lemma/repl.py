"""The table at a terminal: asks each person for a turn, and lets the computers take theirs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ruleboard.dsl.errors import RuleboardError, suggest
from ruleboard.dsl.prose import counted
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.lemma import offers, screen
from ruleboard.interpreter.cli.lemma.editor import OPENERS, RulePrompt, next_words
from ruleboard.interpreter.cli.lemma.session import LemmaSession
from ruleboard.interpreter.cli.prompt import Quit, typed_path
from ruleboard.interpreter.hosting.hosted import TurnError
from ruleboard.interpreter.lemma import Verdict
from ruleboard.interpreter.lemma.table import split_turn

_ONLY = re.compile(r"\w+(\s+or\s+\w+)*\s+only\s+when\b", re.IGNORECASE)
_DEFINING = ("def", "action", "region")
_SAME = {"?": "help", "exit": "quit", "board": "show", "moves": "examples", "vocabulary": "words"}
_SAME |= {"resign": "give up", "giveup": "give up", "vote": "allow"}
_BY_AGREEMENT = ("allow", "challenge", "undo", "adjourn")
_FEW = 6


class Repl:
    def __init__(self, session: LemmaSession) -> None:
        self._session, self._hosted, self._table = session, session.hosted, session.table
        self._prompt = RulePrompt(lambda typed: next_words(self._table, typed[0], self._pending))
        self._pending = ""
        """A rule that has been read back, and waits for its example."""
        self._allowed = ""
        """A rule that the table has voted to allow."""
        self._doubtful: tuple[str, str | None] | None = None
        self._offered: list[Callable[[], object]] = []
        """What each number does, for the one line after a list of offers."""
        self._paused = False
        self._announced = session.keeper.path
        table = self._table
        self._plain: dict[str, Callable[[], object]] = {
            "help": lambda: screen.help_(self._hosted.meta_rules),
            "rules": lambda: screen.rules(table),
            "conditions": lambda: screen.conditions(table),
            "hint": self._hint,
            "allow": self._allow,
            "quit": self._quit,
            **{w: partial(self._submit, w) for w in ("challenge", "undo", "adjourn", "give up")},
        }
        self._worded: dict[str, Callable[[str], object]] = {
            "try": self._try,
            "words": lambda group: screen.words(table, group.casefold()),
            "show": self._show,
            "examples": self._examples,
            "why": self._why,
            "house": self._house,
            "save": self._save,
            "export": self._export,
        }

    def run(self) -> None:
        table, session = self._table, self._session
        try:
            screen.welcome(table)
            screen.position(table)
            if table.outcome:
                console.say(table.adjourn().message)
            elif self._hosted.people:
                screen.first_steps(table)
            while not (table.outcome and len(table.computers) == len(table.players)):
                self._step()
        except EOFError:
            pass
        finally:
            if exported := session.leave():
                self._say_exported(exported)
            if session.keeper.path:
                again = "see it again" if table.outcome else "go on"
                console.say(f"Saved. To {again}: {session.resume_command}")

    def _step(self) -> None:
        thinks = self._hosted.waiting and not self._paused
        line = "" if thinks else self._ask()
        try:
            if thinks:
                self._computer()
            elif late := self._session.kept(self._hosted.check_clock):
                self._changed(late)
            elif line is not None:
                self._obey(line)
        except KeyboardInterrupt:
            if thinks and not console.interactive():
                raise
            self._paused = thinks
            console.say("\nCancelled. " + ("Enter lets the computer go on." if thinks else ""))
        except TurnError:
            console.say("It is the computer's turn: Enter lets it go on.")
        except (EOFError, BrokenPipeError):
            raise
        except Exception as error:
            self._paused = thinks or self._paused
            meant = isinstance(error, RuleboardError)
            console.say(str(error if meant else console.own_fault(error)))

    def _ask(self) -> str | None:
        who = self._table.mover if not self._hosted.waiting else None
        self._prompt.keys = len(self._offered)
        left = self._hosted.seconds_left
        clock = "" if left is None else f" ({int(left) // 60}:{int(left) % 60:02})"
        try:
            return self._prompt.ask(f"{'example' if self._pending else who or 'table'}{clock}> ")
        except KeyboardInterrupt:
            if not console.interactive():
                raise
            self._pending = ""
            console.say("To leave, type 'quit' or press Ctrl-D.", "dim")
            return None

    def _obey(self, line: str) -> None:
        whole = " ".join(line.casefold().split())
        whole = _SAME.get(whole, whole)
        first, rest = [*line.split(None, 1), "", ""][:2]
        first = _SAME.get(first.casefold(), first.casefold())
        is_rule = bool(_ONLY.match(line)) or first in (*OPENERS, *_DEFINING)
        offered, self._offered, self._prompt.keys = self._offered, [], 0
        if offered and re.fullmatch(r"[0-9]\.?", line):
            self._take(offered, int(line[0]))
        elif not line or line.startswith("#"):
            self._pending, self._paused = self._pending if line else "", False
        elif whole in self._plain or first == "help":
            word = whole if whole in self._plain else first
            if word not in _BY_AGREEMENT or self._agreed():
                self._plain[word]()
        elif first in self._worded and not is_rule:
            self._worded[first](rest)
        else:
            self._hosted.check_turn()
            if self._pending and not is_rule and not self._is_a_new_turn(line):
                self._play(self._pending, line.removeprefix("=>"))
            else:
                self._turn(line)

    def _is_a_new_turn(self, line: str) -> bool:
        """Whether a line is another rule, though the table has asked for an example."""
        if split_turn(line)[0] and "=>" in line:
            return True
        named = set(self._table.points("board")) & set(re.findall(r"\w+", line.casefold()))
        return not named and len(line.split()) > 2 and bool(self._table.interpret(line))

    def _agreed(self) -> bool:
        """People who share a keyboard are asked. A script speaks for the whole table."""
        if len(self._hosted.people) < 2 or not console.interactive():
            return True
        agreed = self._prompt.ask("Does the table agree? (yes/no) ").casefold() in ("y", "yes")
        if not agreed:
            console.say("Then nothing changes.")
        return agreed

    # Turns

    def _turn(self, line: str) -> None:
        self._pending, self._doubtful = "", None
        rule, example = split_turn(line)
        if not self._read_back(rule, lambda offer: self._adopt(offer, example)):
            return
        if example or rule.split()[0].casefold() in _DEFINING:
            self._play(rule, example or "")
        elif (found := self._table.check(rule)).accepted:
            self._await_example(rule)
        else:
            self._refusal(found, rule, None)

    def _read_back(self, rule: str, use: Callable[[str], object] | None = None) -> bool:
        """`use` is what to do with an offer that is taken, if the line is read as English."""
        found = self._table.read_back(rule)
        if found.accepted:
            console.say_wrapped(f"Reads as: {found.reading}", style="italic")
            return True
        words = rule.casefold().split()
        if found.reason == "syntax" and self._is_a_move(words):
            console.say("That is a move. A turn starts with a new rule: RULE => MOVE. Try 'hint'.")
        elif len(words) == 1 and (near := suggest(words[0], [*self._plain, *self._worded])):
            console.say(f"That is not a rule: {near}")
        elif found.reason != "syntax":
            screen.verdict(found)
            self._offer(found.suggestions, use)
        else:
            offers.unread(self._hosted.phrasing(rule), found, rule)
            self._offer(found.suggestions, use, listed=True)
        return False

    def _is_a_move(self, words: list[str]) -> bool:
        """Such as `place red e5` or `move c7 to d8`, which would make nonsense as a rule."""
        actions = [action.name for action in self._table.state.game.core.actions]
        points = self._table.points("board")
        if not words or words[-1] not in points:
            return False
        rest = [word for word in words[1:] if word not in ("from", "to")]
        if len(rest) == 2 and rest[0] in points:
            return words[0] in (*actions, "move")
        return len(words) < 4 and words[0] in actions

    def _offer(
        self, rules: Sequence[str], use: Callable[[str], object] | None, listed: bool = False
    ) -> None:
        if rules and use:
            self._offered = [partial(use, rule) for rule in rules]
            offers.invite(rules, listed)

    def _take(self, offered: list[Callable[[], object]], number: int) -> None:
        if 1 <= number <= len(offered):
            offered[number - 1]()
        else:
            self._offered = offered
            console.say(f"There is no offer {number}.")

    def _adopt(self, rule: str, example: str | None) -> None:
        """Shows the line as it would have been typed, since that is how the language is learnt."""
        console.say(f"{rule} => {example}" if example else rule, "cyan")
        before = self._table.standing
        self._turn(f"{rule} => {example}" if example else rule)
        # A rule that has been chosen is not lost for the sake of a poor example.
        if example and self._table.standing is before and self._table.check(rule).accepted:
            self._await_example(rule)

    def _await_example(self, rule: str) -> None:
        found = self._table.examples(rule)
        if not found and (trial := self._table.preview(rule)):
            screen.verdict(self._hosted.unshown(trial))
            return
        screen.examples(self._table, found, _FEW)
        console.say("Type your example, or nothing to give another rule.")
        self._pending = rule

    def _play(self, rule: str, example: str) -> None:
        allow, example = rule == self._allowed, self._hosted.plain_move(example)
        found = self._session.kept(lambda: self._table.play(rule, example, allow))
        if not found.accepted:
            self._refusal(found, rule, example)
        elif rule.split()[0].casefold() in _DEFINING:
            screen.verdict(found)
        else:
            self._changed(found)

    def _refusal(self, found: Verdict, rule: str, example: str | None) -> None:
        screen.verdict(found)
        self._offer(found.suggestions, lambda offer: self._adopt(offer, example))
        self._doubtful = (rule, example) if found.allowable else None
        if found.allowable:
            console.say("If the table is happy with it, 'allow' lets it stand.", "dim")

    def _allow(self) -> None:
        if self._doubtful is None:
            self._submit("allow")
            return
        self._allowed, example = self._doubtful
        if example:
            self._play(self._allowed, example)
        else:
            self._await_example(self._allowed)

    def _submit(self, line: str) -> None:
        if line == "give up":
            self._hosted.check_turn()
        if (found := self._session.submit(line)).accepted:
            self._changed(found)
        else:
            screen.verdict(found)

    def _changed(self, found: Verdict) -> None:
        session = self._session
        self._pending, self._allowed, self._doubtful, self._paused = "", "", None, False
        screen.verdict(found)
        screen.position(self._table)
        if session.keeper.path and session.keeper.path != self._announced:
            self._announced = session.keeper.path
            console.say(f"Every turn is saved in {session.keeper.path}", "dim")
        if self._table.outcome and len(self._table.computers) < len(self._table.players):
            console.say("'export FILE' keeps these rules as a game, and 'quit' leaves.")

    def _computer(self) -> None:
        console.say(f"{self._table.mover}> ", end="")
        line = self._hosted.computer_line()
        console.say(line, "cyan")
        rule, example = split_turn(line)
        if example:
            self._read_back(rule)
        self._changed(self._session.submit(line))

    # Requests

    def _try(self, line: str) -> None:
        rule, example = split_turn(line)
        rest = f" => {example}" if example else ""
        if self._read_back(rule, lambda offer: self._try(offer + rest)):
            found = self._table.check(rule, example)
            screen.verdict(found)
            if found.state and example:
                screen.board(found.state)
            console.say("That was only a try: nothing has changed.", "dim")

    def _hint(self) -> None:
        if self._pending:
            screen.examples(self._table, self._table.examples(self._pending), _FEW)
        elif turn := self._hosted.hint():
            console.say(f"You could play: {turn}", "cyan")
            self._read_back(turn.rule)
        else:
            console.say("The computer can think of no turn.")

    def _show(self, expression: str) -> None:
        if not expression:
            screen.position(self._table)
            return
        points = self._table.points(expression)
        screen.board(self._table.state, points)
        console.say_wrapped(f"{counted(len(points), 'point')}: {' '.join(points) or 'none'}")

    def _examples(self, rule: str) -> None:
        rule = split_turn(rule)[0]
        if not rule or self._read_back(rule, self._examples):
            screen.examples(self._table, self._table.examples(rule or self._pending))

    def _why(self, move: str) -> None:
        asked = self._table.why(move, self._pending) if move else "Name a move: why place red e5"
        console.say(asked)

    def _house(self, words: str) -> None:
        self._hosted.check_turn()
        if self._agreed():
            self._submit(f"house {words}")

    def _save(self, name: str) -> None:
        self._announced = self._session.save(typed_path(name) if name else None)
        console.say(f"Saved. To go on from here: {self._session.resume_command}")

    def _export(self, name: str) -> None:
        if name:
            self._say_exported(self._session.export(typed_path(name)))
        else:
            console.say("Name the file: export our_game.game")

    def _say_exported(self, path: Path) -> None:
        console.say(f"Exported. To play it: ruleboard play {console.for_shell(path)}")

    def _quit(self) -> None:
        raise Quit
