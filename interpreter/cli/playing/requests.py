"""What a person may type at the prompt of `play`: a move, or one of a few words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from ruleboard.dsl.errors import suggest
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.cli import console, positions, reasons
from ruleboard.interpreter.cli.playing import telling
from ruleboard.interpreter.cli.playing.looking import Lookout, number_in
from ruleboard.interpreter.cli.playing.seats import read_seats
from ruleboard.interpreter.cli.prompt import Prompt, Quit, typed_path
from ruleboard.interpreter.engine import Observation, explain
from ruleboard.interpreter.engine.concessions import is_concession
from ruleboard.interpreter.engine.errors import UnreadableMoveError
from ruleboard.interpreter.hosting.game import HostedGame, as_mover_knows
from ruleboard.interpreter.hosting.saving import Keeper, set_aside
from ruleboard.interpreter.narration.accounts import hint_words

HELP = {
    "moves [WORD...]": "List the legal moves, or those with these words, and light them up",
    "why [MOVE]": "Give the rules behind a move, or behind the last one",
    "hint": "Ask the computer what it would play",
    "undo": "Take back the last move that a person made",
    "redo": "Make again what undo or branch took back",
    "back [N]": "Look at the position before, or N before, without changing the game",
    "forward [N]": "Look at the next one",
    "now": "Stop looking back",
    "branch": "Play on from the position that you are looking at",
    "draw": "Offer a draw",
    "resign": "Give up",
    "seats [WHO,...]": "Show who plays, or change it, as in 'seats black=hard'",
    "board": "Draw the board again",
    "pieces": "Show what every piece looks like",
    "history": "Tell the game so far",
    "rules": "List the rules",
    "save [FILE]": "Save the game, and keep it saved there",
    "example [FILE]": "Add this position to a .game file as an example",
    "help": "Show this list",
    "quit": "Save the game and leave",
}
_WITH_TEXT = {usage.split()[0] for usage in HELP if " " in usage}
_ALIASES = {"?": "help", "exit": "quit", "q": "quit"}
_ANSWERS = {"yes": True, "y": True, "no": False, "n": False}
_WHILE_LOOKING = {"back", "forward", "now", "branch", "board", "history", "pieces", "rules"}
_WHILE_LOOKING |= {"seats", "save", "help", "quit"}
"""The other words act on the game as it stands, which is not what is then on the screen."""
_MOST_LISTED = 500
"""More moves than this would only push the board off the screen."""


def _words_of(move: Move) -> set[str]:
    """The words of a move, and the parts of any such as `card:5:red`."""
    return {*str(move).split(), *str(move).replace(":", " ").split()}


def agrees(question: str) -> bool:
    prompt = Prompt(lambda _: ("yes", "no"))
    while (answer := prompt.ask(f"{question} (yes or no) ").casefold()) not in _ANSWERS:
        if answer == "quit":
            raise Quit
    return _ANSWERS[answer]


class Requests:
    def __init__(self, hosted: HostedGame, keeper: Keeper) -> None:
        self.hosted, self.keeper = hosted, keeper
        self.lookout = Lookout(hosted)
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
        is_move = word not in self._words or normal(first) in self._actions
        if self.lookout.at is not None and (is_move or word not in _WHILE_LOOKING):
            hint = "'now' returns to the game, and 'branch' plays on from here"
            raise console.UsageError(f"you are looking at an earlier position: {hint}")
        if is_move:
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
        hosted, mover = self.hosted, self._state.mover
        if self.lookout.at is not None:
            self.lookout.draw(hosted.people, mover)
            return
        news = hosted.news(hosted.people, mover)
        # One's own last turn needs no marks, unless it is still going on or the rules added to it.
        marked = telling.changed(t for t in news if t.maker != mover or t.turn > self._state.turn)
        marked.update(*(told.automatic for told in news))
        height = console.draw(self._view, highlight=marked)
        if console.interactive():
            telling.say_again(news, height)
        positions.say_status(self._state)
        if asking := hosted.question(hosted.people, mover):
            telling.say_question(asking, self._state.moves)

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
        elif is_concession(state.move):
            raise console.UsageError("no rule is behind that: a player may resign at any time")
        elif self.hosted.has_secrets and state.previous.mover != state.mover:
            raise console.UsageError("the reasons for that move could give away a secret")
        else:
            before = as_mover_knows(state.previous) if self.hosted.has_secrets else state.previous
            explained = explain(before, state.history[-1])
        reasons.say_explanation(state.game, explained, effects=not self.hosted.has_secrets)

    def hint(self) -> None:
        found = self.hosted.hint(self.hosted.people)
        console.say_wrapped(hint_words(self._state.game.core, found[0].move))
        # Look-ahead rates only its best move exactly, and the others would seem as good.
        for advice in found[: 1 if found[0].depth else 3]:
            console.say(f"  {advice}")

    def undo(self) -> None:
        console.say(f"Took back: {', '.join(map(str, self.hosted.undo(self.hosted.people)))}")

    def history(self) -> None:
        telling.say_numbered(self.hosted.story(self.hosted.people, self._state.mover))

    def redo(self) -> None:
        self.hosted.redo(self.hosted.people)

    def back(self, steps: str = "1") -> None:
        self.lookout.step(self.hosted.people, self._state.mover, -number_in(steps, "back 3"))

    def forward(self, steps: str = "1") -> None:
        self.lookout.step(self.hosted.people, self._state.mover, number_in(steps, "forward 3"))

    def now(self) -> None:
        self.lookout.at = None

    def branch(self) -> None:
        """The line that is left is saved apart, since the game's own file follows the new one."""
        hosted, at = self.hosted, self.lookout.at
        if at is None:
            raise console.UsageError("first go 'back' to the position to play on from")
        if hosted.can_play_from(hosted.people):
            copy = next(path for path in self.keeper.places() if not self.keeper.owns(path))
            hosted.record().save(copy)
            console.say(f"The game so far is saved in {copy}")
        hosted.play_from(hosted.people, at)
        self.lookout.at = None

    def draw(self) -> None:
        self.hosted.offer_draw(self.hosted.people)

    def resign(self) -> None:
        if not console.interactive() or agrees(f"Resign as {self._state.mover}?"):
            self.hosted.resign(self.hosted.people)

    def seats(self, text: str = "") -> None:
        hosted = self.hosted
        if text:
            hosted.reseat(read_seats(hosted.record(), text))
            self.lookout.at = None
        console.say(telling.seating(hosted))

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
