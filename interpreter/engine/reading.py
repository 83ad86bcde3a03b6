"""Works out which moves a text in the exact notation means, or why it means none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.types import POINT, Enum
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    MoveError,
    RuleError,
    UnreadableMoveError,
)
from ruleboard.interpreter.engine.flow import Flow, Situation, offers
from ruleboard.interpreter.engine.frame import TURNS, Fixed
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.notation import SEPARATORS, Vocabulary, fold, shortened
from ruleboard.interpreter.engine.objections import Objection, objections
from ruleboard.interpreter.engine.parts import outcome_of

_MOST_BRANCHES = 5_000
_MOST_JUDGED = 64


class Link(NamedTuple):
    """A move of a chain, and where it leads if that had to be worked out."""

    move: Move
    node: Situation | None = None


class Attempt(NamedTuple):
    """A well-formed move that is not legal after the steps before it."""

    steps: tuple[Link, ...]
    node: Situation
    move: Move
    whole: bool
    """It takes up the rest of the text."""


class Rejection(NamedTuple):
    attempt: Attempt
    objections: list[Objection]

    def error(self, text: str) -> IllegalMoveError:
        steps, _, move, _ = self.attempt
        messages = list(dict.fromkeys(objection.message for objection in self.objections))
        if len(messages) > 2 and all(objection.kind == "choice" for objection in self.objections):
            # Each action that the text could mean has its own complaint, and one makes the point.
            messages = [f"{min(messages, key=len)}, and no other kind of move fits either"]
        subject = f"'{shortened(text)}' is illegal"
        if steps:
            subject += f" at '{move}'"
        names = dict.fromkeys(objection.name for objection in self.objections if objection.name)
        return IllegalMoveError(f"{subject}: {'; '.join(messages[:6])}", tuple(names))


class Reader:
    """Tries every way of reading one text in one position, shortest chains first."""

    def __init__(
        self, flow: Flow, vocabulary: Vocabulary, node: Situation, text: str, written: str
    ) -> None:
        """`text` is in the exact notation. Messages quote `written`, which it was made from."""
        self._written = written
        self._flow, self._vocabulary, self._start, self._text = flow, vocabulary, node, text
        self._attempts: list[Attempt] = []
        self._overlong: tuple[Link, ...] = ()
        self._words: list[str] = []

    def steps(self, *, advise: bool = True) -> tuple[Link, ...] | None:
        """The one legal reading; None if the text is well formed but has none."""
        try:
            self._words = words = self._vocabulary.words(self._text, advise=advise)
        except UnreadableMoveError:
            if (written := self._as_listed()) is None:
                raise
            return written
        level: list[tuple[tuple[Link, ...], Situation, int]] = [((), self._start, 0)]
        budget = _MOST_BRANCHES
        while level and budget > 0:
            complete: dict[tuple[Move, ...], tuple[Link, ...]] = {}
            unfinished = []
            for steps, node, start in level:
                for canonical, move, end in self._candidates(node, start, steps):
                    whole = end + 2 >= len(words) and all(w in SEPARATORS for w in words[end:])
                    if (legal := self._flow.legal(node, move)) is None:
                        self._attempts.append(Attempt(steps, node, move, whole))
                    elif canonical and end == len(words) and not steps:
                        return (Link(legal),)
                    elif whole:
                        complete[*(step.move for step in steps), legal] = (*steps, Link(legal))
                    else:
                        unfinished.append((steps, node, legal, end))
            if len(complete) > 1:
                raise ambiguity(self._written, complete)
            if complete:
                return next(iter(complete.values()))
            level, budget = [], budget - len(unfinished)
            for steps, node, legal, end in dict.fromkeys(unfinished):
                after = self._flow.after(node, legal)
                if goes_on(node, after):
                    level.append(((*steps, Link(legal, after)), after, end))
                else:
                    self._overlong = (*steps, Link(legal, after))
        return None

    def _as_listed(self) -> tuple[Link, ...] | None:
        """A move whose labels are no plain words can still be given just as it is listed."""
        wanted = fold(self._text).split()
        if not wanted or wanted[0] not in self._vocabulary.actions:
            return None
        moves = self._flow.moves(self._start)
        return next(((Link(move),) for move in moves if fold(str(move)).split() == wanted), None)

    def _candidates(
        self, node: Situation, start: int, steps: tuple[Link, ...]
    ) -> Iterator[tuple[bool, Move, int]]:
        """Each move that the words may begin with, whether it is in full, and where it ends."""
        vocabulary, words, signatures = self._vocabulary, self._words, self._flow.referee.signatures
        named = vocabulary.actions.get(words[start])
        readings = [] if named is None else [(named, start + 1)]
        readings += [(action, start) for action in range(len(signatures) - 1)]
        offered = node.decision.offers if node.decision else ()
        for action, first in readings:
            choices = signatures[action].choices
            free: Fixed = (None,) * len(choices)
            patterns = [free, *(fixed for index, fixed in offered if index == action)]
            if steps and first == start and len(choices) > 1 and choices[0][1] == POINT:
                patterns += [(point, *free[1:]) for point in _points(steps[-1].move)[-1:]]
            sole = [isinstance(type_, Enum) and len(type_.labels) == 1 for _, type_ in choices]
            if any(sole):
                patterns += [
                    tuple(0 if alone else value for alone, value in zip(sole, given, strict=True))
                    for given in patterns
                ]
            for given in dict.fromkeys(patterns):
                for values, end in vocabulary.matches(action, given, words, first):
                    if end > start:
                        yield first > start and given == free, Move(signatures[action], values), end

    def refusal(self) -> Rejection:
        """What is against the reading that comes nearest to being legal."""
        flow, node, text = self._flow, self._start, shortened(self._written)
        attempts = self._attempts
        if attempts and node.result is not None:
            outcome = outcome_of(flow.core, flow.words, node.result, node.world)
            over = Objection("over", None, f"the game is over: {outcome}", None, 0)
            return Rejection(attempts[0], [over])
        most = max((len(attempt.steps) for attempt in attempts), default=-1)
        attempts = [attempt for attempt in attempts if len(attempt.steps) == most]
        complete = [attempt for attempt in attempts if attempt.whole]
        if len(self._overlong) > most + bool(complete) and self._overlong:
            last = self._overlong[-1]
            message = f"the mover has no further move after '{last.move}'"
            ended = Objection("over", last.move.action, message, None, 0)
            return Rejection(Attempt((), node, last.move, False), [ended])
        if not attempts:
            raise self._misshapen(text)
        attempts = list(dict.fromkeys(complete or attempts))
        attempts.sort(key=lambda a: not (a.node.decision and offers(a.node.decision, a.move)))
        judged = [Rejection(a, objections(flow, a.node, a.move)) for a in attempts[:_MOST_JUDGED]]
        best = max(refusal.objections[0].progress for refusal in judged)
        named = any(word in self._vocabulary.actions for word in self._words)
        if best < 0 and not named and not most and not node.pending:
            raise self._misshapen(text)
        nearest = [refusal for refusal in judged if refusal.objections[0].progress == best]
        by_action = {refusal.attempt.move.index: refusal for refusal in reversed(nearest)}
        found = [each for refusal in reversed(by_action.values()) for each in refusal.objections]
        return Rejection(nearest[0].attempt, found)

    def _misshapen(self, text: str) -> MoveError:
        vocabulary, decision = self._vocabulary, self._start.decision
        actions = [vocabulary.actions[word] for word in self._words if word in vocabulary.actions]
        if not actions:
            offered = [action for action, _ in decision.offers] if decision else []
            actions = offered or list(range(len(self._flow.core.actions)))
        shapes = vocabulary.patterns(dict.fromkeys(actions))
        like = [move for move in self._legal_now() if move.index in actions]
        if like and any(map(is_placing, like[0].types)) and len(like[0].types) == 1:
            return UnreadableMoveError(
                f"cannot read '{text}': that makes none of the shapes. Name the points that one "
                f"covers, such as '{' '.join(like[0].points)}'"
            )
        sample = f", such as '{like[0]}'" if like else ""
        return UnreadableMoveError(f"cannot read '{text}': write it as {shapes}{sample}")

    def _legal_now(self) -> tuple[Move, ...]:
        try:
            return self._flow.moves(self._start)
        except RuleError:
            return ()


def _points(move: Move) -> list[int | None]:
    kinds = (type_ for _, type_ in move._signature.choices)
    return [value for value, type_ in zip(move.values, kinds, strict=True) if type_ == POINT]


def goes_on(before: Situation, after: Situation) -> bool:
    """Whether the same player has another decision in the same turn."""
    if before.decision is None or after.decision is None:
        return False
    same_turn = before.world[TURNS] == after.world[TURNS]
    return same_turn and before.decision.player == after.decision.player


def ambiguity(text: str, chains: Iterable[Sequence[Move]]) -> AmbiguousMoveError:
    candidates = tuple(" ".join(map(str, chain)) for chain in chains)
    shown = [f"'{candidate}'" for candidate in candidates[:12]]
    shown += [f"{len(candidates) - 12} more"] if len(candidates) > 12 else []
    message = f"'{shortened(text)}' is ambiguous: it could be {listing(shown, 'or')}"
    return AmbiguousMoveError(message, candidates)
