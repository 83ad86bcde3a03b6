"""Plays a game at the terminal: asks people, the computer and chance for their moves in turn."""

from __future__ import annotations

from pathlib import Path

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import State
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.playing import telling
from ruleboard.interpreter.cli.playing.requests import Requests, agrees
from ruleboard.interpreter.cli.prompt import Prompt, Quit
from ruleboard.interpreter.cli.signals import kill_as_interrupt
from ruleboard.interpreter.engine import CHANCE, SaveError
from ruleboard.interpreter.hosting.game import HostedGame
from ruleboard.interpreter.hosting.saving import Keeper
from ruleboard.interpreter.hosting.watching import steps_back
from ruleboard.interpreter.players.backend import ROUTINE

_CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_RECAP = 30


class Loop:
    def __init__(self, hosted: HostedGame, keeper: Keeper) -> None:
        self.hosted, self.keeper = hosted, keeper
        self.requests = Requests(hosted, keeper)
        self.prompt = Prompt(self.requests.completions)
        self.at_keyboard: str | None = None
        self.drawn: State | None = None
        self.backend_note = ""
        self.opened = hosted.state
        self.told = hosted.state
        """The state up to which the game has been narrated."""

    def run(self, path: Path | None) -> None:
        """Plays until the game ends or someone leaves. Either way it is saved."""
        hosted = self.hosted
        if path is not None:
            self.requests.save_as(path)
        try:
            with kill_as_interrupt():
                self._welcome()
                while hosted.state.outcome is None:
                    self._step()
                    self._keep()
                    self._narrate()
                telling.say_last_position(hosted, hosted.people)
        except EOFError:
            pass
        finally:
            if hosted.people or hosted.state.outcome is None or self.keeper.path:
                self._leave()
            self.keeper.let_go()

    def _welcome(self) -> None:
        hosted = self.hosted
        console.say(f"{hosted.title}: {telling.seating(hosted)}", "bold")
        if hosted.state.outcome:
            console.say("This game is over. --at N plays on from after its move N.")
        elif hosted.people:
            console.say("Type a move, or 'help'. Tab completes.")
        self._recap()

    def _step(self) -> None:
        hosted = self.hosted
        mover, _ = str(hosted.state.mover), hosted.state.moves  # A stuck game fails here.
        if hosted.to_answer:
            self._settle_offer()
            return
        if not hosted.waiting:
            self._ask(mover)
            return
        hosted.advance()
        note = hosted.computers[hosted.seats[mover]].backend_note if mover != CHANCE else ""
        if note not in ("", self.backend_note, *ROUTINE):
            self.backend_note = note
            console.say(f"(computer players: {note})", "dim")

    def _settle_offer(self) -> None:
        """Everyone is at this keyboard, so an offer of a draw is answered at once."""
        hosted = self.hosted
        if hosted.waiting and any(one not in hosted.people for one in hosted.to_answer):
            hosted.advance()
        else:
            person = hosted.to_answer[0]
            if agrees(f"{hosted.notice} Does {person} accept?"):
                hosted.offer_draw([person])
            else:
                hosted.decline_draw([person])
        if hosted.notice and not hosted.offers:
            console.say(hosted.notice)

    def _narrate(self) -> None:
        """Tells whatever is new. A deal is told when it is over."""
        hosted = self.hosted
        if hosted.state is self.told or hosted.state.mover == CHANCE:
            return
        steps = [before for before, _ in steps_back(hosted.state)]
        fresh = next((n for n, before in enumerate(steps, 1) if before is self.told), 0)
        self.told = hosted.state
        telling.say_news(t for t in hosted.story(hosted.people) if t.end > len(steps) - fresh)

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
        if self.keeper.path is None and (state is self.opened or not state.history):
            return  # Nothing has been played here, so nothing could be lost.
        saved, failures = self.keeper.save_somewhere()
        if not saved:
            console.say(self.hosted.text)
            raise SaveError(f"{failures[0]}. The record is printed above, for you to copy")
        for failure in failures:
            console.report(failure)
        aim, verb = ("see it again", "replay") if state.outcome else ("go on", "play")
        console.say(f"Saved. To {aim}: ruleboard {verb} {console.for_shell(self.keeper.path)}")

    def _ask(self, person: str) -> None:
        hosted = self.hosted
        state = hosted.state
        if hosted.must_pass(hosted.people) and person != self.at_keyboard:
            self._pass_keyboard(person)
        if self.requests.lookout.at is not None:
            self.drawn = None
        elif state is not self.drawn:
            self.drawn = state
            console.say()
            self.requests.board()
        looking = " (looking back)" * (self.requests.lookout.at is not None)
        line = self.prompt.ask(f"{person}{looking}> ")
        try:
            self.requests.obey(line)
        except RuleboardError as error:
            console.report(error)

    def _pass_keyboard(self, person: str) -> None:
        """Clears the last person's hand away, and waits until the next one is ready."""
        self.prompt.forget()
        if self.at_keyboard is not None and console.interactive():
            print(_CLEAR_SCREEN_AND_SCROLLBACK, end="")
            self._recap()
        self.at_keyboard = self.drawn = None
        answer = Prompt(lambda _: ()).ask(f"Pass the keyboard to {person}, then press Enter. ")
        if answer.casefold() == "quit":
            raise Quit
        self.at_keyboard = person

    def _recap(self) -> None:
        """Tells again what has happened since this person last moved."""
        telling.say_news(self.hosted.news(self.hosted.people)[-_RECAP:])
