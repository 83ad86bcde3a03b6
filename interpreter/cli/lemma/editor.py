"""The line editor at the table: it highlights rules, and completes words, points and examples."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.lemma.screen import REQUESTS
from ruleboard.interpreter.cli.prompt import Prompt
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.lemma.table import split_turn

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyPressEvent
    from prompt_toolkit.lexers import Lexer

OPENERS = ("may", "never", "must", "always", "after", "before", "win", "lose", "draw", "rule")
_KEYWORDS = ("when", "only", "and", "or", "not", "is", "in", "some", "no", "every", "then", "last")
_BEFORE_AN_ACTION = ("may", "never", "must", "after", "before", "then", "can", "last", "declining")
_REQUESTS = [found[0] for form in REQUESTS if (found := re.match("[a-z]+( [a-z]+)?", form))]
_NOT_ENGLISH = ("def", "action", "region", "any", *_REQUESTS)
_PARTIAL = re.compile(r"\w*\Z")
_HABIT_SECONDS = 2


def next_words(table: Table, typed: str, pending: str = "") -> list[str]:
    """The words that could follow some text. `pending` is a rule that waits for its example."""
    rule, example = split_turn(typed)
    words = rule.casefold().split()
    if words[:1] in (["try"], ["examples"]):
        rule, words = rule[len(words[0]) :], words[1:]
    actions = [action.name for action in table.state.game.core.actions]
    if example is not None:
        return _next_in_example(table, rule, example)
    if pending and (found := _next_in_example(table, pending, typed)):
        return found
    if words and words[0] not in (*OPENERS, *actions, *_NOT_ENGLISH):
        return [f"{phrase} " for phrase in table.next_phrases(rule)]
    if not words:
        english = [f"{phrase} " for phrase in table.next_phrases("")]
        return [*english, *OPENERS, *actions, *(() if typed.strip() else _REQUESTS)]
    if words == ["words"]:
        return list(table.vocabulary())
    if words[0] == "why":
        return table.words() if words[1:] else actions
    if words[-1] in _BEFORE_AN_ACTION:
        return [*actions, "any"]
    if words[-1] in actions or words[-1] == "only":
        return ["when", "only"] if words[-1] in actions else ["when"]
    return [*table.words(), *_KEYWORDS]


def _next_in_example(table: Table, rule: str, typed: str) -> list[str]:
    said = typed.casefold().replace(",", " ").split()
    turns = [example.text.replace(",", "").split() for example in table.examples(rule)]
    following = (turn[len(said) :][:1] for turn in turns if turn[: len(said)] == said)
    return list(dict.fromkeys(word for words in following for word in words))


class RulePrompt(Prompt):
    """Its completions are given the text so far in one piece, since brackets part words too."""

    keys = 0
    """How many offers are open. On an empty line, the number of one takes it without Enter."""
    _keyed = False

    def ask(self, question: str) -> str:
        """Many press Enter after the number anyway, and an empty line would give the rule up."""
        keyed, self._keyed, asked = self._keyed, False, time.monotonic()
        line = super().ask(question)
        if keyed and not line and time.monotonic() - asked < _HABIT_SECONDS:
            return super().ask(question)
        return line

    def _open(self) -> PromptSession[str]:
        from prompt_toolkit.filters import Condition
        from prompt_toolkit.key_binding import KeyBindings

        session, bindings = super()._open(), KeyBindings()

        def bind(number: int) -> None:
            @bindings.add(
                str(number),
                filter=Condition(lambda: number <= self.keys and not session.default_buffer.text),
            )
            def take(event: KeyPressEvent) -> None:
                self._keyed = True
                event.current_buffer.insert_text(str(number))
                event.current_buffer.validate_and_handle()

        for number in range(1, 10):
            bind(number)
        session.key_bindings = bindings
        return session

    def _matches(self, text: str) -> tuple[str, list[str]]:
        typed = _PARTIAL.sub("", text, count=1)
        return text[len(typed) :], list(self._completions([typed]))

    def _lexer(self) -> Lexer | None:
        from prompt_toolkit.lexers import PygmentsLexer

        from ruleboard.dsl.highlight import GameLexer

        return PygmentsLexer(GameLexer) if console.use_colour() else None
