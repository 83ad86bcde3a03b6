"""Plays a game at the terminal: asks people, the computer and chance for their moves in turn."""

from __future__ import annotations

from itertools import takewhile
from pathlib import Path

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.cli import console, positions
from ruleboard.interpreter.cli.playing.requests import Requests
from ruleboard.interpreter.cli.prompt import Prompt, Quit
from ruleboard.interpreter.cli.signals import kill_as_interrupt
from ruleboard.interpreter.engine import CHANCE, SaveError
from ruleboard.interpreter.hosting.game import HostedGame, history
from ruleboard.interpreter.hosting.saving import Keeper

_CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_RECAP = 30
_LISTED = 8
"""With no more legal moves than this, they are shown unasked."""


class Loop:
    def __init__(self, hosted: HostedGame, keeper: Keeper) -> None:
        self.hosted, self.keeper = hosted, keeper
        self.requests = Requests(hosted, keeper)
        self.prompt = Prompt(self.requests.completions)
        self.at_keyboard: str | None = None
        self.drawn: State | None = None
        self.backend_note = ""

    def run(self, path: Path | None) -> None:
        """Plays until the game ends or someone leaves. Either way it is saved."""
        hosted = self.hosted
        if path is not None:
            self.requests.save_as(path)
        try:
            with kill_as_interrupt():
                self._welcome()
                while hosted.state.outcome is None:
                    before = hosted.state
                    self._step()
                    if hosted.state.previous is before:
                        self._tell_opened()
                    self._keep()
                console.say()
                console.draw(hosted.observe(hosted.people))
                positions.say_status(hosted.state)
        except EOFError:
            pass
        finally:
            if hosted.people or hosted.state.outcome is None or self.keeper.path:
                self._leave()
            self.keeper.let_go()

    def _welcome(self) -> None:
        hosted = self.hosted
        seats = ", ".join(f"{player} ({who})" for player, who in hosted.seats.items())
        console.say(f"{hosted.title}: {seats}", "bold")
        if hosted.people:
            console.say("Type a move, or 'help'. Tab completes.")

    def _step(self) -> None:
        hosted = self.hosted
        mover, moves = str(hosted.state.mover), hosted.state.moves
        if not hosted.waiting:
            self._ask(mover, moves)
            return
        hosted.advance()
        note = hosted.computers[hosted.seats[mover]].backend_note if mover != CHANCE else ""
        if note and note != self.backend_note:
            self.backend_note = note
            console.say(f"(computer players: {note})", "dim")
        console.say(f"{mover}: {hosted.observe(hosted.people).last_move}")

    def _tell_opened(self) -> None:
        """Moves made at once were announced unseen, so they are told again when they are shown."""
        seen = self.hosted.observe(self.hosted.people)
        if count := sum(len(sight.opened) for sight in seen.sights[-1:]):
            made = history(self.hosted.state, seen)[-count:]
            console.say(f"At once: {', '.join(f'{maker} {move}' for _, maker, move in made)}")

    def _keep(self) -> None:
        """Saves any new moves, if the game has a file. If that fails, leaving finds another."""
        if self.keeper.path is not None and self.keeper.behind:
            try:
                self.keeper.save(self.keeper.path)
            except SaveError as error:
                console.report(error)
                self.keeper.let_go()

    def _leave(self) -> None:
        """Saves before printing anything, since the terminal may have gone."""
        state = self.hosted.state
        if not state.history and self.keeper.path is None:
            return
        saved, failures = self.keeper.save_somewhere()
        if not saved:
            console.say(self.hosted.text)
            raise SaveError(f"{failures[0]}. The record is printed above, for you to copy")
        for failure in failures:
            console.report(failure)
        aim, verb = ("see it again", "replay") if state.outcome else ("go on", "play")
        console.say(f"Saved. To {aim}: ruleboard {verb} {console.for_shell(self.keeper.path)}")

    def _ask(self, person: str, moves: tuple[Move, ...]) -> None:
        hosted = self.hosted
        state = hosted.state
        if hosted.must_pass(hosted.people) and person != self.at_keyboard:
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
        latest = history(self.hosted.state, self.hosted.observe(self.hosted.people))[::-1]
        for _, maker, move in list(takewhile(lambda m: m[1] != person, latest[:_RECAP]))[::-1]:
            console.say(f"{maker}: {move}")
