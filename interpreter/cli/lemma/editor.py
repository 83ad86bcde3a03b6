"""The line editor at the table: it highlights rules, and completes words, points and examples."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ruleboard.dsl.errors import printable
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.lemma.screen import REQUESTS
from ruleboard.interpreter.cli.prompt import Prompt
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.lemma.table import split_turn

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

OPENERS = ("may", "never", "must", "always", "after", "before", "win", "lose", "draw", "rule")
_KEYWORDS = ("when", "only", "and", "or", "not", "is", "in", "some", "no", "every", "then", "last")
_BEFORE_AN_ACTION = ("may", "never", "must", "after", "before", "then", "can", "last", "declining")
_PARTIAL = re.compile(r"\w*\Z")


def next_words(table: Table, typed: str, pending: str = "") -> list[str]:
    """The words that could follow some text. `pending` is a rule that waits for its example."""
    rule, example = split_turn(typed)
    words = rule.casefold().split()
    if words[:1] in (["try"], ["examples"]):
        rule, words = rule[len(words[0]) :], words[1:]
    requests = [form.split(" [")[0].rstrip(" =.ABCDEFGHIJKLMNOPQRSTUVWXYZ>") for form in REQUESTS]
    actions = [action.name for action in table.state.game.core.actions]
    if example is not None:
        return _next_in_example(table, rule, example)
    if pending and (found := _next_in_example(table, pending, typed)):
        return found
    if not words:
        return [*OPENERS, *actions, *(filter(None, requests) if not typed.strip() else ())]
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
    def __init__(self, following: Callable[[str], Iterable[str]]) -> None:
        super().__init__(lambda words: following(" ".join(words)))
        self._following = following

    def _open(self) -> PromptSession[str]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import CompleteEvent, Completer, Completion
        from prompt_toolkit.document import Document
        from prompt_toolkit.lexers import PygmentsLexer

        from ruleboard.dsl.highlight import GameLexer

        following = self._following

        class Words(Completer):
            def get_completions(
                self, document: Document, complete_event: CompleteEvent
            ) -> Iterable[Completion]:
                text = document.text_before_cursor
                typed = _PARTIAL.sub("", text, count=1)
                partial = text[len(typed) :].casefold()
                for word in dict.fromkeys(following(typed)):
                    if word.startswith(partial):
                        yield Completion(printable(word), -len(text[len(typed) :]))

        return PromptSession(
            completer=Words(),
            lexer=PygmentsLexer(GameLexer) if console.use_colour() else None,
            complete_while_typing=False,
            reserve_space_for_menu=6,
        )
