"""Reads lines: with editing, history and Tab completion at a terminal, and plainly from a pipe."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ruleboard.dsl.errors import printable
from ruleboard.interpreter.cli import console

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.lexers import Lexer

Completions = Callable[[list[str]], Iterable[str]]
"""Given the words typed so far, the words that could come next."""

_LONGEST_LINE = 100_000


class Quit(EOFError):
    """Someone has asked to leave, which is as if the input had ended."""


class Prompt:
    def __init__(self, completions: Completions) -> None:
        self._completions = completions
        self._session: PromptSession[str] | None = None

    def ask(self, question: str) -> str:
        """The next line. Raises EOFError at the end of input."""
        question = printable(question)
        if console.interactive() and os.environ.get("TERM") != "dumb":
            if self._session is None:
                # The editor is slow to import, and the terminal keeps what is typed meanwhile.
                console.say(question, end="")
                self._session = self._open()
                print("\r", end="")
            return self._session.prompt(question).strip()
        console.say(question, end="")
        line = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        if not (sys.stdin and sys.stdin.isatty()):
            console.say(line.strip())
        if not line:
            raise EOFError
        return line.lstrip("\ufeff").strip()

    def forget(self) -> None:
        """Drops the lines typed so far, so that the next player cannot call them up."""
        self._session = None

    def _matches(self, text: str) -> tuple[str, list[str]]:
        """The unfinished word at the end of some text, and what could take its place."""
        *typed, partial = text.split(" ")
        words = self._completions([word.casefold() for word in typed if word])
        return partial, [f"{word} " for word in words]

    def _lexer(self) -> Lexer | None:
        return None

    def _open(self) -> PromptSession[str]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import CompleteEvent, Completer, Completion
        from prompt_toolkit.document import Document

        matches = self._matches

        class Words(Completer):
            def get_completions(
                self, document: Document, complete_event: CompleteEvent
            ) -> Iterable[Completion]:
                partial, words = matches(document.text_before_cursor)
                for word in dict.fromkeys(words):
                    if word.casefold().startswith(partial.casefold()):
                        yield Completion(printable(word), -len(partial))

        return PromptSession(
            completer=Words(),
            lexer=self._lexer(),
            complete_while_typing=False,
            reserve_space_for_menu=6,
        )


def typed_path(name: str) -> Path:
    """A file's name as typed at a prompt, where no shell sees to quotes and `~`."""
    if "\0" in name:
        raise console.UsageError("a file's name cannot hold a null character")
    return Path(os.path.expanduser(name.strip("\"'")))
