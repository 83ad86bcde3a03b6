"""Plays and finds examples: turns that are legal and whole, and that show their rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice

from attrs import field, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import game as g
from ruleboard.dsl.prose import listing
from ruleboard.interpreter import IllegalMoveError, Move, MoveError, RuleError, State
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.citing import RULED, by_number, objected
from ruleboard.interpreter.lemma.showing import Showing, Step
from ruleboard.interpreter.lemma.validation import LONGEST
from ruleboard.interpreter.lemma.verdicts import Refusal, refuse

STOP = "stop"
_COMMA = re.compile(r"[;\n]|(?<![0-9]),|,(?!-?[0-9])")
"""What parts two moves. A comma between two numbers is inside a point's name."""
_LOOKED_AT = 40
"""Positions to visit beyond the second move of a turn, and `_IN_ALL` at most, to find examples."""
_IN_ALL = 8_000


@frozen
class Example:
    """A whole turn."""

    moves: tuple[Move, ...]
    state: State = field(repr=False)
    """Where it leads."""

    @property
    def text(self) -> str:
        return ", ".join(map(str, self.moves))

    @property
    def points(self) -> tuple[str, ...]:
        """The points that its first move chooses."""
        return self.moves[0].points

    def __str__(self) -> str:
        return self.text


def split_moves(text: str) -> list[str]:
    moves = _COMMA.split(text.partition("#")[0].replace("→", " "))
    return [move.strip() for move in moves if move.strip()]


class Trial:
    """Turns from `start`, under the rules of `book`. With `rule`, its last, they must show it,
    and in a `match` they must bite."""

    def __init__(self, book: Book, start: State, rule: s.Rule | None, match: bool = False) -> None:
        self.book, self.start, self.rule = book, start, rule
        self._showing = Showing(book, start, rule, match) if rule else None
        self._proven: set[Move] = set()
        """The later moves of the examples found so far, which are tried first for the next."""
        program = start.game.core.program
        self._after_end = 1 + next(at for at, i in enumerate(program) if isinstance(i, g.End))

    def play(self, text: str) -> Example:
        """Raises the refusal `example`."""
        if len(text) > LONGEST:
            raise refuse("example", 1, f"the example passes the limit of {LONGEST:,} characters")
        if not (typed := split_moves(text)):
            raise refuse(
                "example", 1, "it has no example", "Give a move that shows the rule at work."
            )
        state = self.start
        try:
            for move in typed:
                if self._over(state):
                    why = f"the turn is over before '{move}'"
                    raise refuse("example", 1, why, "Leave out the moves from there on.")
                state = self._make(state, move)
            state = self._finished(state)
            if why := self._fault(state):
                raise refuse("example", 1, why)
        except RuleError as error:
            why = f"the example cannot be played: {by_number(self.book, error.diagnostic.message)}"
            raise refuse("example", 1, why) from None
        return self._example(state)

    def examples(
        self,
        limit: int,
        rank: Callable[[Move], float] | None = None,
        tries: int = _IN_ALL,
        after: State | None = None,
        each: int = 0,
    ) -> list[Example]:
        """Some examples for each next move that has any, lowest `rank` first. `after` is a position
        part of the way through a turn from `start`. `each` is how many to give for one move."""
        found: list[Example] = []
        start, self._tries = after or self.start, tries
        try:
            firsts = [] if start.stuck or self._over(start) else list(start.moves)
            firsts = sorted(firsts, key=rank) if rank else firsts
            if showing := self._showing:
                firsts.sort(key=lambda move: not showing.concerns(start, move))
            for first in firsts:
                good = (end for end in self._ends(start.play(first)) if not self._fault(end))
                for end in islice(good, each or max(1, limit // len(firsts))):
                    found.append(self._example(end))
                    self._proven.update(found[-1].moves[1:])
                if len(found) >= limit or self._tries <= 0:
                    break
        except RuleError:
            pass
        return found[:limit]

    def _ends(self, state: State) -> Iterator[State]:
        """Ways of finishing the turn: all those of one more move, and a few longer ones."""
        self._tries -= 1
        if self._over(state):
            yield state
            return
        unfinished = []
        for move in self._onward(state):
            if self._tries <= 0:
                return
            self._tries -= 1
            if self._over(after := state.play(move)):
                yield after
            else:
                unfinished.append(after)
        stack = [(at, move) for at in unfinished[:1] for move in reversed(self._onward(at))]
        for _ in range(_LOOKED_AT):
            if not stack:
                return
            before, move = stack.pop()
            self._tries -= 1
            if self._over(after := before.play(move)):
                yield after
            else:
                stack += [(after, move) for move in reversed(self._onward(after))]

    def _onward(self, state: State) -> list[Move]:
        """The moves inside a turn, the likeliest to finish an example first."""
        moves = () if state.stuck else state.moves
        return sorted(moves, key=lambda move: (move.index >= 0, move not in self._proven))

    def _over(self, state: State) -> bool:
        if state.mover != self.start.mover or state.turn > self.start.turn + 1:
            return True
        return state.turn > self.start.turn and state.snapshot().pc != self._after_end

    def _can_stop(self, state: State) -> bool:
        return not state.stuck and state.moves[-1].index < 0

    def _make(self, state: State, move: str) -> State:
        try:
            return state.play(move)
        except MoveError as error:
            if not state.snapshot().moves_in_turn and self._can_stop(state):
                declined = state.play(STOP)
                if not self._over(declined):
                    return self._make(declined, move)
            raise self._illegal(state, move, error) from None

    def _illegal(self, state: State, move: str, error: MoveError) -> Refusal:
        if not isinstance(error, IllegalMoveError):
            why = str(error).replace(f"{state.mover} has", "the mover has")
            return refuse("example", 1, by_number(self.book, why))
        found, numbers = explain(state, move), self.book.numbers
        against = [o for o in found.objections if o.kind != "may"]
        if not against:
            return refuse("example", 1, f"no rule permits '{found.move}'")
        ruled = [
            (numbers[str(o.name)], o) for o in against if o.kind in RULED and o.name in numbers
        ]
        number, first = min(ruled, key=lambda pair: pair[0], default=(0, against[0]))
        own = bool(self.rule) and number == self.book.count
        why = f"'{found.move}' cannot be played: {objected(self.book, state, first, own)}"
        earlier = (number,) if number and not own else ()
        return refuse("example", 3 if earlier else 1, why, rules=earlier)

    def _finished(self, state: State) -> State:
        """The end of the line means `stop`."""
        while not self._over(state):
            if not self._can_stop(state):
                options = [] if state.stuck else [f"'{move}'" for move in state.moves[:3]]
                advice = f"Go on with a move such as {listing(options, 'or')}."
                raise refuse("example", 1, "the turn is not finished", advice if options else "")
            state = state.play(STOP)
        return state

    def _steps(self, state: State) -> list[Step]:
        steps = []
        while state is not self.start and state.previous and state.move:
            steps.append((state.previous, state.move, state))
            state = state.previous
        return steps[::-1]

    def _example(self, state: State) -> Example:
        return Example(tuple(move for _, move, _ in self._steps(state)), state)

    def _fault(self, state: State) -> str:
        steps = self._steps(state)
        if any(self._over(before) for before, _, _ in steps):
            return "the example runs on into the next player's turn"
        return self._showing.fault(steps) if self._showing else ""
