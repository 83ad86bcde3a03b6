"""Prints what hosting tells of a game."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence

from ruleboard.dsl.prose import counted
from ruleboard.interpreter import Move
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.hosting.game import HostedGame
from ruleboard.interpreter.narration import Asking, Telling

_LISTED = 8
"""With no more legal moves than this, they are shown unasked."""
_REPEATED = 4
_ASKING = 8
"""About how many lines a question and its prompt take."""
_STYLES = {"win": "bold green", "loss": "bold red"}


def _notation(told: Telling) -> str:
    move = told.moves[0]
    if len(told.moves) > 1:
        move = f"{move.split()[0]}, {counted(len(told.moves), 'time')}"
    return f"{told.maker}: {move}" if told.maker else move


def seating(hosted: HostedGame) -> str:
    return ", ".join(f"{player} ({who})" for player, who in hosted.seats.items())


def say_news(tellings: Iterable[Telling]) -> None:
    """The notation comes with the words, since it is how a newcomer learns what to type."""
    for told in tellings:
        if told.sentences:
            console.say(_notation(told), "dim")
            console.say_wrapped(" ".join(told.sentences), "  ")


def say_again(news: Sequence[Telling], board_height: int) -> None:
    """Repeats the latest news under a board that has pushed it off the screen."""
    latest = [" ".join(told.sentences) for told in news if told.sentences][-_REPEATED:]
    if latest and board_height + 2 * len(latest) + _ASKING > shutil.get_terminal_size().lines:
        console.say()
        console.say_wrapped("\n".join(latest))


def say_numbered(tellings: Iterable[Telling]) -> None:
    for told in tellings:
        console.say(f"{told.end:4}. {_notation(told)}")
        console.say_wrapped(" ".join(told.sentences), " " * 6)


def changed(tellings: Iterable[Telling]) -> set[str]:
    return {point for told in tellings for point in told.changed}


def say_question(asking: Asking, moves: Sequence[Move]) -> None:
    console.say_wrapped(asking.text, style="bold")
    if len(moves) > _LISTED:
        firsts = {move.action: move for move in reversed(moves)}
        such = ", ".join(str(firsts[action]) for action in asking.options if action in firsts)
        console.say_wrapped(f"{counted(len(moves), 'move')}, such as: {such}", style="dim")
    else:
        console.say(f"Moves: {', '.join(map(str, moves))}", "dim")
    if asking.optional:
        meanings = (f"{action}: {words}." for action, words in asking.options.items())
        console.say_wrapped("  ".join(meanings), style="dim")


def say_last_position(hosted: HostedGame, held: Sequence[str]) -> None:
    """Draws the game as it stands and, if it is over, marks and tells what decided it."""
    ending = hosted.ending(held)
    console.say()
    console.draw(hosted.observe(held), highlight=ending.points if ending else ())
    if ending is None:
        positions.say_status(hosted.state)
        return
    console.say()
    console.say(f"Game over: {ending.headline.lower()}", _STYLES.get(ending.verdict or "", "bold"))
    for sentence in ending.sentences:
        console.say_wrapped(sentence, "  ")
