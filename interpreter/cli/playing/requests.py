"""What a person may type at the prompt of `play`: a move, or one of a few words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from ruleboard.dsl.errors import suggest
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.cli import console, positions, reasons
from ruleboard.interpreter.cli.prompt import Quit, typed_path
from ruleboard.interpreter.engine import Observation, explain
from ruleboard.interpreter.engine.errors import UnreadableMoveError
from ruleboard.interpreter.hosting.game import HostedGame, as_mover_knows, history
from ruleboard.interpreter.hosting.saving import Keeper, set_aside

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
_MOST_LISTED = 500
"""More moves than this would only push the board off the screen."""


def _words_of(move: Move) -> set[str]:
    """The words of a move, and the parts of any such as `card:5:red`."""
    return {*str(move).split(), *str(move).replace(":", " ").split()}


class Requests:
    def __init__(self, hosted: HostedGame, keeper: Keeper) -> None:
        self.hosted, self.keeper = hosted, keeper
        words = (usage.split()[0] for usage in HELP)
        self._words: dict[str, Callable[..., None]] = {word: getattr(self, word) for word in words}
        self._actions = {action.name for action in hosted.state.game.core.actions}

    @property
    def _state(self) -> State:
        return self.hosted.state

    @property
    def _view(self) -> Observation:
        return self.hosted.observe(self.hosted.people, self._state.mover)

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
            self.hosted.play(self.hosted.people, line)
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
        console.draw(self._view)
        positions.say_status(self._state)

    def pieces(self) -> None:
        console.draw_pieces(self._state.game)

    def moves(self, text: str = "") -> None:
        wanted = set(normal(text).split())
        found = [move for move in self._state.moves if wanted <= _words_of(move)]
        points = {point for move in found for point in move.points}
        if wanted and points:
            console.draw(self._view, highlight=points)
        if len(found) > _MOST_LISTED:
            such = " ".join(found[0].points[:2]) or found[0].action
            console.say(f"{len(found):,} legal moves: narrow them down, as in 'moves {such}'")
        else:
            positions.say_moves(found)

    def why(self, text: str = "") -> None:
        state = self._state
        if text:
            explained = explain(as_mover_knows(state), text)
        elif state.previous is None:
            raise console.UsageError("no move has been made yet: try 'why MOVE'")
        elif self.hosted.has_secrets and state.previous.mover != state.mover:
            raise console.UsageError("the reasons for that move could give away a secret")
        else:
            before = as_mover_knows(state.previous) if self.hosted.has_secrets else state.previous
            explained = explain(before, state.history[-1])
        reasons.say_explanation(state.game, explained, effects=not self.hosted.has_secrets)

    def hint(self) -> None:
        for advice in self.hosted.hint(self.hosted.people)[:3]:
            console.say(f"  {advice}")

    def undo(self) -> None:
        console.say(f"Took back: {', '.join(map(str, self.hosted.undo(self.hosted.people)))}")

    def history(self) -> None:
        for number, (_, mover, move) in enumerate(history(self._state, self._view), 1):
            console.say(f"{number:4}. {mover}: {move}")

    def rules(self) -> None:
        game = self._state.game
        for rule in game.core.rules:
            console.say_wrapped(f"- {game.sentence(rule.name)}")

    def save(self, name: str = "") -> None:
        self.save_as(typed_path(name) if name else self.keeper.path or self.keeper.unused(Path()))
        console.say(f"Saved in {self.keeper.path}")

    def save_as(self, path: Path) -> None:
        if not self.keeper.owns(path) and (backup := set_aside(path)):
            console.say(f"The game that was in {path} is now in {backup}.")
        self.keeper.save(path)

    def example(self, name: str = "") -> None:
        from ruleboard.interpreter.cli.playing.examples import save_example

        path = save_example(self._state, typed_path(name) if name else None)
        console.say(f"Added an example to {path}")

    def quit(self) -> None:
        raise Quit
