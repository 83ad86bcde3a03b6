"""The moves of several turns, as a list or a record gives them.

`State.play` keeps to one player's turn, since whoever types there must not move for anyone else.
Here the text is a whole game's, so moves may run together and forced passes may be left out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter.engine.errors import IllegalMoveError, MoveError, UnreadableMoveError
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.notation import LONGEST_TEXT, fold
from ruleboard.interpreter.engine.state import State

_LONGEST_MOVE = 8
"""Words."""
_MOST_UNWRITTEN = 8
_DEEPEST_VARIATION = 8
NUMBER = r"[0-9]+\s?(?:\.+|…)|\.\.+|…"
REMARK = r"\$[0-9]+|[!?]+|\(?e\.p\.?\)?|(?:[-+=/±∓⩲⩱∞]*[+=±∓⩲⩱∞][-+=/]*|-)(?!\S)"
# A point in brackets that touches a move is part of it, and numbers may have spaces between them.
WORD = (
    r"[0-9]+(?:\s?[-–x×:]\s*[0-9]+)+(?![\w/.])|"
    r"[^\s{}();$\[\]]+(?:\((?:[A-Za-z][0-9]{1,2}|[A-Z])\)[^\s{}();$]*)?"
)
SEMICOLON = re.compile(r"(?<=\S);")
"""In a list, one that touches a move leads on to the next. Any other begins a comment."""
_PARTS = re.compile(rf"\{{[^{{}}]*\}}|(?<!\S)(?:#|//|;\s).*|{NUMBER}|{REMARK}|({WORD}|[^\s;])")
_VARIATION = re.compile(r"(?<!\S)\([^()]*\)")


def play_line(state: State, text: str) -> State:
    """The state after all the moves in one line of text."""
    try:
        return state.play(text)
    except MoveError as error:
        if len(text) > LONGEST_TEXT:
            raise
        whole = error
    for _ in range(_DEEPEST_VARIATION):
        text = _VARIATION.sub(" ", text)
    words = [word for word in _PARTS.findall(text) if word]
    if not text.strip():
        raise whole
    at = 0
    while at < len(words):
        try:
            state, at = play_next(state, words, at)
        except UnreadableMoveError:
            # Unless some moves were told apart, the text was one move and its own error says most.
            if at and not isinstance(whole, IllegalMoveError):
                raise
            raise whole from None
        except MoveError:
            if at or len(words) == 1 or isinstance(whole, UnreadableMoveError):
                raise
            raise whole from None
    return state


def play_next(state: State, words: Sequence[str], at: int) -> tuple[State, int]:
    """Plays the move that starts at one of the words. Gives the place of the word after it."""
    try:
        return _after_unwritten(state, words, at)
    except MoveError:
        word = words[at]
        numbers = str(state.turn + 1), str(state.turn // len(state.game.players) + 1)
        if word in numbers and at + 1 < len(words) and not state.game._shorthand.algebra.drops:
            with suppress(MoveError):  # It was the number of the move, with no full stop.
                return _after_unwritten(state, words, at + 1)
        if not (parts := _run_together(state, word)):
            raise
    return _play_run(state, parts), at + 1


def _after_unwritten(state: State, words: Sequence[str], at: int) -> tuple[State, int]:
    """Plays a move, and first any that go without saying, if it needs them."""
    errors: list[MoveError] = []
    for _ in range(_MOST_UNWRITTEN):
        try:
            return _grouped(state, words, at)
        except MoveError as error:
            errors.append(error)
        if (move := unwritten(state)) is None:
            break
        if len(state.moves) == 1:
            errors.clear()  # Nobody meant that move, so the next player's is the one at fault.
        state = state.play(move)
    raise errors[0] if errors else UnreadableMoveError(f"cannot read '{words[at]}' as a move")


def unwritten(state: State) -> Move | None:
    """What a list may leave out here: a pass that is forced, or declining an offer."""
    if state.outcome is not None or state.stuck:
        return None
    last = state.moves[-1]
    return last if last.index < 0 or (len(state.moves) == 1 and not last.values) else None


def _grouped(state: State, words: Sequence[str], at: int) -> tuple[State, int]:
    """Plays a move that is written in full, or else the fewest words that make one."""
    game = state.game
    action = game._shorthand.vocabulary.actions.get(fold(words[at]))
    named = 1 if action is None or action < 0 else 1 + len(game.core.actions[action].choices)
    if named > 1 and len(full := words[at : at + named]) == named:
        # Its first words may make the same move, if the turn has fixed the other choices.
        with suppress(MoveError):
            after = state.play(text := " ".join(full))
            if after.previous is state and fold(str(after.move)) == fold(text):
                return after, at + named
    errors: list[MoveError] = []
    for end in range(at + 1, min(len(words), at + _LONGEST_MOVE) + 1):
        text = " ".join(words[at:end])
        try:
            return _to_the_end(state, state.play(text), text), end
        except MoveError as error:
            errors.append(error)
            if isinstance(error, IllegalMoveError) and end - at >= named:
                break
    errors = errors[named - 1 :] or errors[-1:]
    raise next((error for error in errors if not isinstance(error, UnreadableMoveError)), errors[0])


def _to_the_end(before: State, after: State, text: str) -> State:
    """A chain's ends may be one link apart. If play cannot stop there, the chain is meant."""
    shorthand, last, move = before.game._shorthand, after.previous, after.move
    assert last is not None and move is not None
    onward = shorthand.onward(last._node, move, after._node)
    unfinished = onward and len(onward) == len(after.moves) and " " not in text
    if unfinished and (steps := shorthand.by_ends(before._node, text)):
        return reduce(State.play, [step.move for step in steps], before)
    return after


def _run_together(state: State, word: str) -> list[str]:
    """The points or columns in a word that is too long to be one move."""
    shorthand = state.game._shorthand
    if len(word) > 1 and all(map(shorthand.algebra.column, word)) and shorthand.algebra.drops:
        return list(word)
    most, points = _most_points(state), shorthand.vocabulary.points_in(fold(word))
    # Where one move has several points, signs between them make a chain and not a run.
    return points if len(points) > most and (most == 1 or word.isalnum()) else []


def _most_points(state: State) -> int:
    actions = state.game.core.actions
    return max((sum(c.local.type == POINT for c in a.choices) for a in actions), default=0)


def _play_run(state: State, parts: list[str]) -> State:
    most, at, number = _most_points(state), 0, 0
    while at < len(parts):
        errors, number = [], number + 1
        for size in range(max(most, 1), 0, -1):
            try:
                state, _ = _after_unwritten(state, [" ".join(parts[at : at + size])], 0)
            except MoveError as error:
                errors.append(error)
            else:
                at += size
                break
        else:
            errors[0].args = (f"{errors[0]} (move {number} of those run together)",)
            raise errors[0]
    return state
