"""One player's move as people write it, where the exact reader finds no move in the text.

The exact reading always comes first, so text that has one never changes its meaning. Each looser
form is rewritten as plain words and given back to that reader, which keeps the rules, and the
reasons for a refusal, in one place.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter.engine.algebraic import Algebra, Meaning
from ruleboard.interpreter.engine.errors import IllegalMoveError, UnreadableMoveError
from ruleboard.interpreter.engine.flow import Flow, Situation
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.notation import (
    LONGEST_TEXT,
    SEPARATORS,
    Vocabulary,
    fold,
    plain_marks,
    shortened,
)
from ruleboard.interpreter.engine.reading import Link, Reader, Rejection, ambiguity, goes_on

Steps = tuple[Link, ...]

PASS = "pass"
_PASSES = ("--", "pa", "ps", "@@")
_FILLERS = ("to", "from", "at", "on", "onto", "then", "takes", "captures", "->", ">", "→", "/")
_COMMENT = re.compile(r"\{[^{}]*\}|\s(?:#|//|;\s*\w).*|\s\([^()]*\)|\$[0-9]+")
_NUMBER = re.compile(r"^\s*(?:[0-9]{1,5}\s?(?:\.+|…|\)))?\s*(?:\.\.+|…)?")
_ANNOTATIONS = "!?+#*†‡‼⁇⁈⁉±∓⩲⩱∞. \t"
# These may touch the move: "e.p.", and a verdict on the position such as "+-" or "=".
_SUFFIX = re.compile(r"(?<=[0-9+])\s?\(?e\.?p$|(?<=[\w!?])(?:\+/?[-=]|[-=]/?)$")
_MOST_LINKS = 5_000


def without_remarks(text: str) -> str:
    """A move without its number, annotations and comments."""
    text = _COMMENT.sub(" ", " ".join(plain_marks(text).split()))
    text = _NUMBER.sub("", text).strip().rstrip(_ANNOTATIONS + ",;")
    return _SUFFIX.sub("", text).rstrip(_ANNOTATIONS)


class Shorthand:
    """Reads the moves of one game."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.vocabulary, self.algebra = Vocabulary(flow.core), Algebra(flow)

    def read(self, node: Situation, text: str, *, literal: bool = False) -> Steps:
        """The legal move, or chain of moves, that `text` stands for."""
        found = self.judge(node, text, literal=literal)
        if isinstance(found, Rejection):
            raise found.error(text)
        return found

    def judge(self, node: Situation, text: str, *, literal: bool = False) -> Steps | Rejection:
        """The moves meant, or what is against them. Text that names no one move raises an error.

        With `literal`, an illegal move in the exact notation is not read in any other way.
        """
        reader = self._reader(node, text, text)
        try:
            if (steps := reader.steps(advise=False)) is not None:
                return steps
            if literal:
                return reader.refusal()
        except UnreadableMoveError:
            if len(text) > LONGEST_TEXT:
                raise
        bare = without_remarks(text)
        plain = self._plain(bare) or text
        reader, meaning = self._reader(node, plain, text), self.algebra.meaning(node, bare)
        try:
            if (steps := reader.steps(advise=meaning is None)) is not None:
                return steps
        except UnreadableMoveError:
            if meaning is None:
                raise
        return self.by_ends(node, text) or self._one_of(node, text, meaning or Meaning([plain]))

    def _reader(self, node: Situation, plain: str, text: str) -> Reader:
        return Reader(self._flow, self.vocabulary, node, plain, text)

    def _plain(self, text: str) -> str:
        """The text with linking words dropped, and with points that touch taken apart."""
        vocabulary, words = self.vocabulary, []
        for word in text.split():
            if vocabulary.knows(key := fold(word)):
                words.append(word)
            elif key in _PASSES and PASS in vocabulary.actions:
                words.append(PASS)
            elif key not in _FILLERS:
                words += vocabulary.points_in(key) or [word]
        return " ".join(words)

    def _one_of(self, node: Situation, text: str, meaning: Meaning) -> Steps | Rejection:
        readers = [self._reader(node, plain, text) for plain in meaning.texts]
        found = [steps for reader in readers if (steps := reader.steps())]
        if len(found) > 1:
            raise ambiguity(text, [[step.move for step in steps] for steps in found])
        if found:
            return found[0]
        self._check_complete(node, text, meaning.texts)
        if not readers:
            lack = meaning.lack if node.result is None else "the game is over"
            raise IllegalMoveError(f"'{shortened(text)}' is illegal: {lack}")
        refusals = [reader.refusal() for reader in readers]
        nearest = max(refusals, key=lambda refusal: refusal.objections[0].progress)
        firsts = [refusal.objections[0] for refusal in refusals]
        if {first.kind for first in firsts} == {"choice"} and len({f.message for f in firsts}) > 1:
            # Several pieces fit the letter and none comes close, so there is no telling which.
            reason = evolve(nearest.objections[0], message=meaning.lack)
            return nearest._replace(objections=[reason])
        return nearest

    def _check_complete(self, node: Situation, text: str, plains: Sequence[str]) -> None:
        """Lists the moves between two points that differ in a choice which the text leaves out."""
        wanted = {tuple(fold(word) for word in plain.split()) for plain in plains}
        wanted = {words for words in wanted if len(words) == 2 and all(map(self._is_point, words))}
        if wanted and node.result is None:
            moves = [[move] for move in self._flow.moves(node) if move.points in wanted]
            if len(moves) > 1:
                raise ambiguity(text, moves)

    def _is_point(self, word: str) -> bool:
        return bool(self.vocabulary.values(POINT, word))

    def by_ends(self, node: Situation, text: str) -> Steps | None:
        """The chain with these ends, and any other points named in between, if there is one."""
        vocabulary = self.vocabulary
        words = [fold(word) for word in self._plain(without_remarks(text)).split()]
        action = vocabulary.actions.get(words[0]) if words else None
        words = [word for word in words[action is not None :] if word not in SEPARATORS]
        if len(words) < 2 or not all(map(self._is_point, words)) or node.result is not None:
            return None
        start, *between, end = words
        # Ways round that leave the very same position are one move to those who write it.
        found: dict[object, Steps] = {}
        for steps in self._chains(node, start, action):
            *passed, last = (fold(step.move.points[1]) for step in steps)
            remaining = iter(passed)
            if last == end and len(steps) > 1 and all(point in remaining for point in between):
                assert steps[-1].node is not None
                found.setdefault(self._flow.key(steps[-1].node), steps)
        if len(found) > 1:
            raise ambiguity(text, [[step.move for step in steps] for steps in found.values()])
        return next(iter(found.values()), None)

    def _chains(self, node: Situation, start: str, action: int | None) -> Iterator[Steps]:
        """Each run of one action from point to point, up to where the mover may leave off."""
        flow = self._flow
        stack: list[tuple[Steps, Situation, Move]] = [
            ((), node, move) for move in reversed(self._links(node, start, action))
        ]
        for _ in range(_MOST_LINKS):
            if not stack:
                return
            steps, before, move = stack.pop()
            after = flow.after(before, move)
            steps = (*steps, Link(move, after))
            onward = self.onward(before, move, after)
            if not onward or len(onward) < len(flow.moves(after)):
                yield steps
            stack += [(steps, after, link) for link in reversed(onward)]
        raise UnreadableMoveError(
            f"too many chains start from {start} to tell one by its ends: name every point on it"
        )

    def onward(self, before: Situation, move: Move, after: Situation) -> list[Move]:
        """The moves that would carry on a chain after this one."""
        if len(move.points) != 2 or not goes_on(before, after):
            return []
        return self._links(after, fold(move.points[1]), move.index)

    def _links(self, node: Situation, start: str, action: int | None) -> list[Move]:
        return [
            move
            for move in self._flow.moves(node)
            if action in (None, move.index)
            and len(points := move.points) == 2
            and fold(points[0]) == start
        ]
