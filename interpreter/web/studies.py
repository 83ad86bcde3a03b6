"""The slow things to ask about a draft: a check, a playtest and its rulebook."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from itertools import count

from attrs import evolve, frozen

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.lower import lower
from ruleboard.dsl.prose import counted
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, booklet
from ruleboard.interpreter.check.checking import check_rulebook
from ruleboard.interpreter.check.faults import Fault
from ruleboard.interpreter.drawing import to_svg
from ruleboard.interpreter.playtest.page import page
from ruleboard.interpreter.playtest.parents import with_parent
from ruleboard.interpreter.playtest.plan import plan
from ruleboard.interpreter.playtest.report import playtest
from ruleboard.interpreter.web.drafts import fault_json
from ruleboard.interpreter.web.messages import Json
from ruleboard.interpreter.web.room import download

_MOST_FAULTS, _MOVES_SHOWN = 50, 200
_MOST_SIMULATIONS = 100
"""With one core and a minute, more games tell an author more than stronger players would."""


@frozen
class Inspection:
    book: Rulebook
    options: Mapping[str, str]
    seconds: float
    tell: Callable[[str, float], object]
    """Is told what is being done, and what share of the work is known to be over."""

    def check(self) -> Json:
        """Under every option, as the command checks a file."""
        found = check_rulebook(self.book, {}, self.seconds, 0, lambda doing: self.tell(doing, 0))
        return {
            "faults": [self._fault(fault) for fault in found.faults[:_MOST_FAULTS]],
            "doubts": [{"rules": doubt.rules, "reason": doubt.reason} for doubt in found.doubts],
            "games": found.games,
        }

    def playtest(self) -> Json:
        self.tell("Getting the players ready", 0)
        game = self._game()
        try:
            columns = with_parent(game, self.options)
        except RuleboardError:
            columns = [(game.title, game)]
        planned, played = plan(columns, seed=secrets.randbelow(1_000_000)), count(1)
        planned = evolve(planned, simulations=min(planned.simulations, _MOST_SIMULATIONS))

        def progress() -> None:
            done = next(played)
            self.tell(f"Played {done} of {counted(planned.size, 'game')}", done / planned.size)

        # One core, so that the tables keep the others.
        report = playtest(planned, workers=1, seconds=self.seconds, progress=progress)
        return {"page": download(f"{game.title} playtest", ".html", page(report))}

    def rulebook(self) -> Json:
        self.tell("Writing the rulebook", 0)
        game = self._game()
        return {
            "page": download(f"{game.title} rules", ".html", booklet.page(booklet.compose(game)))
        }

    def _game(self) -> Game:
        return Game(lower(self.book, self.options), self.book)

    def _fault(self, fault: Fault) -> Json:
        found = fault_json(fault.diagnostic, self.book.name)
        found |= {"options": dict(fault.options), "rules": fault.rules[1:]}
        if fault.moves is not None:
            found |= {"moves": fault.moves[:_MOVES_SHOWN], "moves_in_all": len(fault.moves)}
        if fault.state is not None and fault.diagnostic.severity != "note":
            picture = to_svg(fault.state, highlight=fault.points, secrets=True)
            found |= {"svg": picture, "mover": fault.state.mover, "move": fault.move}
        return found
