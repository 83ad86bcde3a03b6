"""Steps back and forth through a game without changing it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.playing import telling
from ruleboard.interpreter.cli.prompt import Prompt
from ruleboard.interpreter.hosting.game import HostedGame

_LONGEST_NUMBER = 9


def number_in(text: str, usage: str) -> int:
    if not (text.isdecimal() and len(text) <= _LONGEST_NUMBER):
        raise console.UsageError(f"'{text}' is not a number: write, say, '{usage}'")
    return int(text)


class Lookout:
    """`at` is how many moves are on show, or None for the game as it stands."""

    def __init__(self, hosted: HostedGame) -> None:
        self.hosted = hosted
        self.at: int | None = None

    def step(self, held: Sequence[str], looking: str | None, steps: int) -> None:
        """A deal is one step, and a move of which nothing is told is none."""
        story = self.hosted.story(held, looking)
        stops = [0, *(told.end for told in story if told.sentences or told is story[-1])]
        here = len(stops) - 1 if self.at is None else bisect_right(stops, self.at) - 1
        if steps < 0 and not here:
            raise console.UsageError("this is the start of the game")
        if steps > 0 and self.at is None:
            raise console.UsageError("this is the latest position")
        self.go(held, looking, stops[max(0, min(here + steps, len(stops) - 1))])

    def go(self, held: Sequence[str], looking: str | None, at: int) -> None:
        self.hosted.state_at(at)
        self.at = None if at == self.hosted.length else at
        if self.at is not None:
            self.draw(held, looking)

    def draw(self, held: Sequence[str], looking: str | None) -> None:
        hosted, at = self.hosted, self.at or 0
        told = [one for one in hosted.story(held, looking) if one.end == at]
        console.say()
        console.draw(hosted.observe(held, looking, at), highlight=telling.changed(told))
        console.say()
        where = f"After move {at} of {hosted.length}" if at else "At the start"
        console.say(where, "bold")
        telling.say_news(told)


def browse(hosted: HostedGame) -> None:
    """Goes through a saved game from its start, at the reader's pace."""
    lookout, words = Lookout(hosted), ("back", "forward", "quit")
    prompt = Prompt(lambda _: words)
    console.say("Press Enter for the next move, or type 'back', a move's number or 'quit'.")
    lookout.go((), None, 0)
    while True:
        if lookout.at is None:
            telling.say_news(hosted.story(())[-1:])
            telling.say_last_position(hosted, ())
        while True:
            try:
                line = prompt.ask("replay> ").strip().casefold()
                if line in ("quit", "q", "exit"):
                    return
                if line in ("", "forward", "back"):
                    lookout.step((), None, -1 if line == "back" else 1)
                else:
                    lookout.go((), None, number_in(line, "12"))
                break
            except EOFError:
                return
            except RuleboardError as error:
                console.report(error)
