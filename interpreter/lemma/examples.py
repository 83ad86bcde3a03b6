"""The first meta-rule: a turn must be legal, whole, and an example of its rule."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

import attrs
from attrs import field, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.prose import listing
from ruleboard.interpreter import Game, IllegalMoveError, Move, MoveError, RuleError, State
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.validation import LONGEST
from ruleboard.interpreter.lemma.verdicts import Refusal, refuse

STOP = "stop"
_COMMA = re.compile(r"[;\n]|(?<![0-9]),|,(?!-?[0-9])")
"""What parts two moves. A comma between two numbers is inside a point's name."""
_RESULTS = (e.Finish, e.Lose)
_AFTER = (g.Form.AFTER, g.Form.AFTER_TURN, g.Form.DECLINED)
_LOOKED_AT = 40
"""Positions to visit after each first move, and `_IN_ALL` after all of them, to find examples."""
_IN_ALL = 6_000
_ADVICE = "'examples' lists the turns that would do."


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
    return [move.strip() for move in _COMMA.split(text.partition("#")[0]) if move.strip()]


class Trial:
    """Turns from `start`, under the rules of `book`. With `rule`, its last, they must show it."""

    def __init__(self, book: Book, start: State, rule: s.Rule | None) -> None:
        self.book, self.start, self.rule = book, start, rule
        self._core = start.game.core
        program = self._core.program
        self._after_end = 1 + next(at for at, i in enumerate(program) if isinstance(i, g.End))

    def play(self, text: str) -> Example:
        """Raises the refusal `example`."""
        if len(text) > LONGEST:
            raise refuse("example", 1, f"the example passes the limit of {LONGEST:,} characters")
        if not (typed := split_moves(text)):
            raise refuse("example", 1, "it has no example", "Write a turn as RULE => MOVE.")
        state = self.start
        try:
            for move in typed:
                if self._over(state):
                    why = f"the turn is over before '{move}'"
                    raise refuse("example", 1, why, "Leave out the moves from there on.")
                state = self._make(state, move)
            state = self._finished(state)
            if why := self._fault(state):
                raise refuse("example", 1, why, _ADVICE)
        except RuleError as error:
            why = f"the example cannot be played: {error.diagnostic.message}"
            raise refuse("example", 1, why) from None
        return self._example(state)

    def examples(
        self, limit: int, rng: Random | None = None, tries: int = _IN_ALL
    ) -> list[Example]:
        """Some examples for each first move that has any, in order unless there is an `rng`."""
        found: list[Example] = []
        self._tries = tries
        try:
            firsts = [] if self.start.stuck else list(self.start.moves)
            if rng:
                rng.shuffle(firsts)
            if self.rule and self.rule.form != "always":
                firsts.sort(key=lambda move: not self._concerns(self.start, move))
            for first in firsts:
                ends = islice(self._ends(self.start.play(first), rng), _LOOKED_AT)
                good = (end for end in ends if end and not self._fault(end))
                found += map(self._example, islice(good, max(1, limit // len(firsts))))
                if len(found) >= limit or self._tries <= 0:
                    break
        except RuleError:
            pass
        return found[:limit]

    def _ends(self, state: State, rng: Random | None) -> Iterator[State | None]:
        """Each way of finishing the turn, with None for every position passed on the way."""
        stack: list[tuple[State, Move | None]] = [(state, None)]
        while stack:
            state, move = stack.pop()
            state = state.play(move) if move else state
            self._tries -= 1
            over = self._over(state)
            yield state if over else None
            moves = [] if over or state.stuck else list(reversed(state.moves))
            if rng:
                rng.shuffle(moves)
            stack += [(state, move) for move in sorted(moves, key=lambda move: move.index < 0)]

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
        why = str(error).replace(f"{state.mover} has", "the mover has")
        if not isinstance(error, IllegalMoveError):
            return refuse("example", 1, why, _ADVICE)
        numbers, objections = self.book.numbers, explain(state, move).objections
        against = [o for o in objections if o.kind != "may"]
        broken = sorted(numbers[o.name] for o in against if o.name and o.name in numbers)
        earlier = [number for number in broken if not self.rule or number != self.book.count]
        if not against:
            why = f"no rule permits '{explain(state, move).move}'"
        return refuse("example", 3 if earlier else 1, why, _ADVICE, rules=tuple(earlier[:1]))

    def _finished(self, state: State) -> State:
        """The end of the line means `stop`."""
        while not self._over(state):
            if not self._can_stop(state):
                options = [] if state.stuck else [f"'{move}'" for move in state.moves[:3]]
                advice = f"After a comma, add a move such as {listing(options, 'or')}."
                raise refuse("example", 1, "the turn is not finished", advice if options else "")
            state = state.play(STOP)
        return state

    def _steps(self, state: State) -> list[tuple[State, Move, State]]:
        steps = []
        while state is not self.start and state.previous and state.move:
            steps.append((state.previous, state.move, state))
            state = state.previous
        return steps[::-1]

    def _example(self, state: State) -> Example:
        return Example(tuple(move for _, move, _ in self._steps(state)), state)

    # Whether a legal turn shows the rule

    def _fault(self, state: State) -> str:
        steps = self._steps(state)
        if any(self._over(before) for before, _, _ in steps):
            return "the example runs on into the next player's turn"
        if self.rule is None:
            return ""
        form = self._core.rules[-1].form
        if any(self._sets_off_result(*step) for step in steps):
            return "an example may not set off its own win, lose or draw"
        if self.rule.form in ("may", "must"):
            shown = any(self._concerns(before, move) for before, move, _ in steps)
            return "" if shown else "the example has no move that the rule describes"
        if form is g.Form.NEVER and not any(self._concerns(b, move) for b, move, _ in steps):
            names = listing([f"'{name.key}'" for name in self.rule.actions], "or")
            return f"the example has to be a move of {names} that obeys the rule"
        if form in _AFTER and not self._results and not any(self._changes(*step) for step in steps):
            return "in the example the rule changes nothing"
        return ""

    def _concerns(self, state: State, move: Move) -> bool:
        """Whether the rule is about this move; for a `may` or `must`, whether it describes it."""
        assert self.rule is not None
        if move.action not in self.book.subjects(self.rule):
            return False
        if self.rule.form not in ("may", "must"):
            return True
        action = self._core.actions[move.index]
        slots = [choice.local.slot for choice in action.choices]
        bound: dict[int, Value] = dict(zip(slots, move.values, strict=True))
        for local, value in action.lets:
            bound[local.slot] = state.evaluate(value, bound)
        clauses = self._core.rules[-1].clauses
        return any(c.action == move.index and state.evaluate(c.condition, bound) for c in clauses)

    @cached_property
    def _results(self) -> bool:
        return any(_has_result(clause.effects) for clause in self._core.rules[-1].clauses)

    @cached_property
    def _without(self) -> Game:
        return Game(attrs.evolve(self._core, rules=self._core.rules[:-1]))

    def _otherwise(self, before: State, move: Move) -> State | None:
        """Where the move would have led without the rule."""
        try:
            return self._without.restore(before.snapshot()).play(str(move))
        except (MoveError, RuleError):
            return None

    def _changes(self, before: State, move: Move, after: State) -> bool:
        other = self._otherwise(before, move)
        return other is None or self._visible(other) != self._visible(after)

    def _visible(self, state: State) -> object:
        now, variables = state.snapshot(), self._core.variables
        kept = {key: v for key, v in now.variables.items() if variables[key[0]].origin != "past"}
        return now.stacks, now.piles, now.pending, kept

    def _sets_off_result(self, before: State, move: Move, after: State) -> bool:
        assert self.rule is not None
        if _standings(before) == _standings(after):
            return False
        if self.rule.form == "may":
            return self._concerns(before, move) and _has_result(self._core.actions[move.index].body)
        if not self._results:
            return False
        name, other = self._core.rules[-1].name, self._otherwise(before, move)
        ran = any(effect.name == name for effect in explain(before, move).effects)
        plain = any(isinstance(statement, s.GameEnd) for statement in self.rule.body)
        return ran and (plain or other is None or _standings(other) != _standings(after))


def _has_result(effects: Sequence[e.Effect]) -> bool:
    return any(isinstance(node, _RESULTS) for node in walk(*effects))


def _standings(state: State) -> object:
    return state.outcome, state.snapshot().variables.get((g.PLAYING, ()))
