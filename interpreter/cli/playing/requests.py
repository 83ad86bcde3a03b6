"""What a person may type at the prompt of `play`: a move, or one of a few words."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ruleboard.dsl.core.types import Point
from ruleboard.dsl.errors import suggest
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import State, View
from ruleboard.interpreter.cli import console, positions, reasons
from ruleboard.interpreter.cli.playing.keeper import Keeper
from ruleboard.interpreter.cli.playing.seats import USUAL_STRENGTH, Computers
from ruleboard.interpreter.cli.prompt import typed_path
from ruleboard.interpreter.engine.errors import UnreadableMoveError
from ruleboard.interpreter.players.sitting import Sitting, steps_back

HELP = {
    "moves [WORD...]": "List the legal moves, or those with these words, and light them up",
    "why [MOVE]": "Give the rules behind a move, or behind the last one",
    "hint": "Ask the computer what it would play",
    "undo": "Take back the last move that a person made",
    "board": "Draw the board again",
    "pieces": "Show what every piece looks like",
    "history": "List the moves so far",
    "rules": "List the rules",
    "save [FILE]": "Save the game, and keep it saved there",
    "example [FILE]": "Add this position to a .game file as an example",
    "help": "Show this list",
    "quit": "Save the game and leave",
}
_WITH_TEXT = {usage.split()[0] for usage in HELP if " " in usage}
_ALIASES = {"?": "help", "exit": "quit", "q": "quit"}


class Quit(Exception):
    """Someone has asked to leave."""


class Requests:
    def __init__(self, sitting: Sitting, computers: Computers, keeper: Keeper) -> None:
        self.sitting, self.computers, self.keeper = sitting, computers, keeper
        words = (usage.split()[0] for usage in HELP)
        self._words: dict[str, Callable[..., None]] = {word: getattr(self, word) for word in words}
        self._actions = {action.name for action in sitting.state.game.core.actions}

    @property
    def _state(self) -> State:
        return self.sitting.state

    @property
    def _view(self) -> View:
        return self._state.view(str(self._state.mover))

    def obey(self, line: str) -> None:
        """Where the game has an action of the same name as a word, `/word` gives the word."""
        if not line or line.startswith("#"):
            return
        first, *rest = line.split(maxsplit=1)
        word = normal(first.removeprefix("/"))
        word = _ALIASES.get(word, word)
        if word not in self._words or normal(first) in self._actions:
            self._play(line)
        elif word in _WITH_TEXT:
            self._words[word](*rest)
        elif rest:
            raise console.UsageError(f"'{word}' takes nothing after it")
        else:
            self._words[word]()

    def _play(self, line: str) -> None:
        try:
            self.sitting.state = self._state.play(line)
        except UnreadableMoveError as error:
            hint = suggest(normal(line.split()[0]), self._words) or "'moves' lists the legal moves"
            raise UnreadableMoveError(f"{error}\n  {hint}") from None

    def completions(self, typed: list[str]) -> Iterator[str]:
        """The next word of each legal move, with its action or without, and of each request."""
        asking = typed[:1] in (["why"], ["moves"])
        typed = typed[asking:]
        notations = [str(move).split() for move in self._state.moves]
        for words in (*notations, *(words[1:] for words in notations)):
            if words[: len(typed)] == typed:
                yield from words[len(typed) : len(typed) + 1]
        if not typed and not asking:
            yield from self._words

    def help(self) -> None:
        console.say(f"Type a move, such as: {self._state.moves[0]}")
        console.say("The action can be left out where that is clear. Or type one of these:")
        for usage, meaning in HELP.items():
            slash = "/" * (usage.split()[0] in self._actions)
            console.say(f"  {slash + usage:17}{meaning}")

    def board(self) -> None:
        console.draw(self._view if self.sitting.has_secrets else self._state)
        positions.say_status(self._state)

    def pieces(self) -> None:
        console.draw_pieces(self._state.game)

    def moves(self, text: str = "") -> None:
        wanted = set(normal(text).split())
        found = [move for move in self._state.moves if wanted <= set(str(move).split())]
        core = self._state.game.core
        points = {
            move.choices[choice.local.name]
            for move in found
            if move.index >= 0
            for choice in core.actions[move.index].choices
            if isinstance(choice.local.type, Point)
        }
        if wanted and points:
            console.draw(self._view, highlight=points)
        positions.say_moves(found)

    def why(self, text: str = "") -> None:
        from ruleboard.interpreter.engine import explain

        state = self._state
        if text:
            explained = explain(state, text)
        elif state.previous is None:
            raise console.UsageError("no move has been made yet: try 'why MOVE'")
        elif self.sitting.has_secrets and state.previous.mover != state.mover:
            raise console.UsageError("the reasons for that move could give away a secret")
        else:
            explained = explain(state.previous, state.history[-1])
        reasons.say_explanation(state.game.core, explained, effects=not self.sitting.has_secrets)

    def hint(self) -> None:
        for advice in self.computers[USUAL_STRENGTH].advise(self._view)[:3]:
            console.say(f"  {advice}")

    def undo(self) -> None:
        taken = [self.sitting.told(state) for state in self.sitting.undo()]
        console.say(f"Took back: {', '.join(reversed(taken))}")

    def history(self) -> None:
        movers = reversed([before.mover for before, _ in steps_back(self._state)])
        for number, (mover, move) in enumerate(zip(movers, self._view.history, strict=True), 1):
            console.say(f"{number:4}. {mover}: {move}")

    def rules(self) -> None:
        rules = {rule.name: reasons.wording(rule) for rule in self._state.game.core.rules}
        console.say_table(rules.items())

    def save(self, name: str = "") -> None:
        console.say(f"Saved in {self.keeper.save(typed_path(name) if name else None)}")

    def example(self, name: str = "") -> None:
        from ruleboard.interpreter.cli.playing.examples import save_example

        console.say(
            f"Added an example to {save_example(self._state, typed_path(name) if name else None)}"
        )

    def quit(self) -> None:
        raise Quit
