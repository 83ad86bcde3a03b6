"""Plays a game at the terminal: asks people, the computer and chance for their moves in turn."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.cli.playing.keeper import Keeper
from ruleboard.interpreter.cli.playing.requests import Quit, Requests
from ruleboard.interpreter.cli.playing.seats import Computers
from ruleboard.interpreter.cli.prompt import Prompt
from ruleboard.interpreter.engine import CHANCE
from ruleboard.interpreter.players.sitting import Sitting, steps_back

_CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_RECAP = 30
_LISTED = 8
"""With no more legal moves than this, they are shown unasked."""


class Loop:
    def __init__(self, sitting: Sitting, computers: Computers, keeper: Keeper) -> None:
        self.sitting, self.computers, self.keeper = sitting, computers, keeper
        self.requests = Requests(sitting, computers, keeper)
        self.prompt = Prompt(self.requests.completions)
        self.at_keyboard: str | None = None
        self.drawn: State | None = None
        self.backend_note = ""

    def run(self) -> None:
        """Plays until the game ends or someone leaves. Either way it is saved."""
        sitting = self.sitting
        try:
            with _hang_up_as_interrupt():
                self._welcome()
                while sitting.state.outcome is None:
                    self._step()
                    self.keeper.update()
                console.say()
                console.draw(sitting.state, secrets=not sitting.people)
                positions.say_status(sitting.state)
        except (Quit, EOFError):
            pass
        finally:
            if sitting.people or sitting.state.outcome is None or self.keeper.path:
                self.keeper.leave()

    def _welcome(self) -> None:
        sitting = self.sitting
        seats = ", ".join(f"{player} ({who})" for player, who in sitting.seats.items())
        console.say(f"{sitting.state.game.title}: {seats}", "bold")
        if sitting.people:
            console.say("Type a move, or 'help'. Tab completes.")

    def _step(self) -> None:
        sitting = self.sitting
        state, mover = sitting.state, str(sitting.state.mover)
        moves = state.moves
        if mover in sitting.people:
            self._ask(mover, moves)
            return
        sitting.state = state.play(sitting.roll() if mover == CHANCE else self._think(mover))
        console.say(f"{mover}: {sitting.told(sitting.state)}")

    def _think(self, mover: str) -> Move:
        player = self.computers[self.sitting.seats[mover]]
        move = player.choose(self.sitting.state.view(mover))
        if player.backend_note and player.backend_note != self.backend_note:
            self.backend_note = player.backend_note
            console.say(f"(computer players: {self.backend_note})", "dim")
        return move

    def _ask(self, person: str, moves: tuple[Move, ...]) -> None:
        sitting = self.sitting
        state = sitting.state
        if sitting.shares_secrets and person != self.at_keyboard:
            self._pass_keyboard(person)
        if state is not self.drawn:
            self.drawn = state
            console.say()
            self.requests.board()
            if len(moves) <= _LISTED:
                console.say(f"Moves: {', '.join(map(str, moves))}", "dim")
        line = self.prompt.ask(f"{person}> ")
        try:
            self.requests.obey(line)
        except RuleboardError as error:
            console.report(error)

    def _pass_keyboard(self, person: str) -> None:
        """Clears the last person's hand away, and waits until the next one is ready."""
        self.prompt.forget()
        if self.at_keyboard is not None and console.interactive():
            print(_CLEAR_SCREEN_AND_SCROLLBACK, end="")
            self._recap(person)
        self.at_keyboard = self.drawn = None
        answer = Prompt(lambda _: ()).ask(f"Pass the keyboard to {person}, then press Enter. ")
        if answer.casefold() == "quit":
            raise Quit
        self.at_keyboard = person

    def _recap(self, person: str) -> None:
        """Tells again what has happened since this person last moved."""
        lines: list[str] = []
        for before, after in steps_back(self.sitting.state):
            if before.mover == person or len(lines) == _RECAP:
                break
            lines.append(f"{before.mover}: {self.sitting.told(after)}")
        for line in reversed(lines):
            console.say(line)


@contextmanager
def _hang_up_as_interrupt() -> Iterator[None]:
    """Treats a closed terminal or a polite kill like Ctrl-C, so that the game gets saved."""
    main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, n) for n in ("SIGHUP", "SIGTERM") if main and hasattr(signal, n)]
    earlier = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
