"""The first meta-rule: a turn must be legal, whole, and an example of its rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from operator import ne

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
from ruleboard.interpreter.engine.objections import Objection
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.validation import LONGEST
from ruleboard.interpreter.lemma.verdicts import Refusal, refuse

STOP = "stop"
_COMMA = re.compile(r"[;\n]|(?<![0-9]),|,(?!-?[0-9])")
"""What parts two moves. A comma between two numbers is inside a point's name."""
_RESULTS = (e.Finish, e.Lose)
_AFTER = (g.Form.AFTER, g.Form.AFTER_TURN, g.Form.DECLINED)
_LOOKED_AT = 40
"""Positions to visit beyond the second move of a turn, and `_IN_ALL` at most, to find examples."""
_IN_ALL = 8_000
_RULED = {
    "never": "{} forbids it",
    "always": "it would break {}",
    "must": "{} calls for another move",
    "follow-up": "{} would call for a further move, which could not be made",
    "may": "{} does not permit it",
}
_LIMITS = (g.Form.NEVER, g.Form.MUST, g.Form.ALWAYS)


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
        self.book, self.start, self.rule, self._match = book, start, rule, match
        self._proven: set[Move] = set()
        """The later moves of the examples found so far, which are tried first for the next."""
        self._core = start.game.core
        program = self._core.program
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
            if self.rule and self.rule.actions:
                firsts.sort(key=lambda move: not self._concerns(start, move))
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
            (numbers[str(o.name)], o) for o in against if o.kind in _RULED and o.name in numbers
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
        about = [(before, move) for before, move, _ in steps if self._concerns(before, move)]
        if self.rule.form in ("may", "must") and not about:
            return "the example has no move that the rule describes"
        if form is g.Form.NEVER and not about:
            names = [self._core.actions[index].name for index in self._bound]
            names = [name for name in names if name in self.book.introduced] or names
            return f"the example has to be a move that the rule binds: {listing(names, 'or')}"
        acts = form in _AFTER or (self._match and form not in (*_LIMITS, g.Form.MAY))
        if acts and not self._results and not any(self._changes(*step) for step in steps):
            return "in the example the rule changes nothing"
        if self._match and form in _LIMITS and not any(self._bites(b, m) for b, m, _ in steps):
            return (
                "in a match the example has to bite: changing one of its choices must give a move "
                "that this rule forbids and the others allow"
            )
        if self._match and form is g.Form.MAY and all(m in self._freer(b) for b, m in about):
            return (
                "in a match the example has to bite: it must be a move that needs this permission"
            )
        return ""

    def _bites(self, before: State, move: Move) -> bool:
        ruled_out = self._ruled_out if before is self.start else self._lost(before)
        return any(
            other.index == move.index and sum(map(ne, other.values, move.values)) == 1
            for other in ruled_out
        )

    def _lost(self, state: State) -> set[Move]:
        """The moves here that only the rule stands in the way of."""
        return self._freer(state) - set(state.moves)

    @cached_property
    def _ruled_out(self) -> set[Move]:
        return self._lost(self.start)

    def _freer(self, state: State) -> set[Move]:
        """The legal moves here, were it not for the rule."""
        return self._at_first if state is self.start else self._listed(state)

    @cached_property
    def _at_first(self) -> set[Move]:
        return self._listed(self.start)

    def _listed(self, state: State) -> set[Move]:
        other = self._without.restore(state.snapshot())
        return set() if other.stuck else set(other.moves)

    @cached_property
    def _bound(self) -> list[int]:
        """The actions that the rule is about. `any` leaves out those without the choices named."""
        return [c.action for c in self._core.rules[-1].clauses if c.action is not None]

    def _concerns(self, state: State, move: Move) -> bool:
        """Whether the rule is about this move; for a `may` or `must`, whether it describes it."""
        assert self.rule is not None
        if move.index not in self._bound:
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
        return any(has_result(clause.effects) for clause in self._core.rules[-1].clauses)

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
            return self._concerns(before, move) and has_result(self._core.actions[move.index].body)
        if not self._results:
            return False
        name, other = self._core.rules[-1].name, self._otherwise(before, move)
        ran = any(effect.name == name for effect in explain(before, move).effects)
        plain = any(isinstance(statement, s.GameEnd) for statement in self.rule.body)
        return ran and (plain or other is None or _standings(other) != _standings(after))


def objected(book: Book, state: State, objection: Objection, own: bool = False) -> str:
    """An objection to a move, with its rule called by number, or "your rule" if it is `own`."""
    if objection.kind in _RULED and objection.name in book.numbers:
        rule = "your rule" if own else f"rule {book.numbers[str(objection.name)]}"
        return _RULED[objection.kind].format(rule)
    return by_number(book, objection.message.replace(f"{state.mover} has", "the mover has"))


def by_number(book: Book, message: str) -> str:
    """A message of the engine's, which knows rules by name, for players who know them by number."""
    for name, number in book.numbers.items():
        message = message.replace(f"rule '{name}'", f"rule {number}")
    return message


def has_result(effects: Sequence[e.Effect]) -> bool:
    return any(isinstance(node, _RESULTS) for node in walk(*effects))


def _standings(state: State) -> object:
    return state.outcome, state.snapshot().variables.get((g.PLAYING, ()))
