"""Finds a rule that wins by itself: one that leaves the next player nothing to answer with.

The rule is tried alone, with every ready-made action permitted, since the next player may introduce
any of them. So a trap that needs a second rule, or that a reply can step round, is never refused.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import attrs

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import BOOL
from ruleboard.interpreter import Game, Move, MoveError, RuleError, State
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.showing import has_result
from ruleboard.interpreter.lemma.standing import carried, seats_in
from ruleboard.interpreter.lemma.verdicts import refuse

_POSITIONS = 2_000
"""How many are looked at inside one turn. Beyond that, the rule has the benefit of the doubt."""
_ADVICE = "Leave the next player a way out. A trap that springs a turn later is fair."


class _Unsettled(Exception):
    """A turn has too many ways to go on."""


def with_every_action(book: Book, rules: tuple[g.Rule, ...]) -> Game:
    """A game of these rules, in which all the ready-made actions are permitted."""
    core, ready = book.core, book.equipment.actions
    clauses = tuple(
        g.Clause(index, x.Const(BOOL, True))
        for index, action in enumerate(core.actions)
        if action.name in ready and not action.follow_up
    )
    return Game(attrs.evolve(core, rules=(g.Rule("", g.Form.MAY, clauses, core.span), *rules)))


def check(book: Book, author: str, after: State, match: bool) -> None:
    """Refuses the last rule of `book`, whose example has led to `after`, if it has no answer."""
    rule = book.core.rules[-1]
    decisive = decides(book.core, rule)
    if after.outcome or after.mover == author:
        return
    if rule.form in (g.Form.MAY, g.Form.MUST) and not decisive:
        return
    start = carried(after, with_every_action(book, (rule,)))
    try:
        if next(_answers(start, match), None) is None:
            if carried(after, with_every_action(book, ())).stuck:
                return
            fate = "is forbidden by it" if start.stuck else "is forbidden, loses or never ends"
            if match and not start.stuck:
                fate = "is forbidden, loses, draws or never ends"
            why = f"after your example, every turn that the next player could try {fate}"
            raise refuse("unanswerable", 6, why, _ADVICE)
        if match and _Appointment(author, rule, decisive).is_certain(start):
            why = "whatever the others reply, it would let you win the match on your next turn"
            raise refuse("unanswerable", 6, why, "Set a trap that a careful player could avoid.")
    except (_Unsettled, RuleError):
        return


def decides(core: g.Game, rule: g.Rule) -> bool:
    """Whether a rule, or an action that it permits, can win, lose or draw."""
    actions = [c.action for c in rule.clauses if c.action is not None and rule.form is g.Form.MAY]
    blocks = [*(c.effects for c in rule.clauses), *(core.actions[at].body for at in actions)]
    return any(map(has_result, blocks))


def _turns(start: State, first: Move | None = None) -> Iterator[State]:
    """Where each whole turn leads, beginning with those that open with `first`."""
    moves = [] if start.stuck else sorted(start.moves, key=lambda move: move != first)
    stack, seen = [(start, move) for move in reversed(moves)], set()
    while stack:
        before, move = stack.pop()
        state = before.play(move)
        if state.mover != start.mover or state.turn > start.turn:
            yield state
        elif not state.stuck and (key := _arrangement(state)) not in seen:
            seen.add(key)
            if len(seen) > _POSITIONS:
                raise _Unsettled
            stack += [(state, move) for move in state.moves]


def _arrangement(state: State) -> object:
    now = state.snapshot()
    return frozenset(now.stacks.items()), frozenset(now.variables.items()), now.pending


def _answers(start: State, match: bool) -> Iterator[State]:
    return (end for end in _turns(start) if _survives(start, end, match))


def _survives(start: State, end: State, match: bool) -> bool:
    """Whether the mover's turn has left them in. A match is played to be won, so a draw is no
    answer there."""
    if end.outcome and (end.outcome.winners or match):
        return start.mover in end.outcome.winners
    return start.game.players.index(str(start.mover)) in seats_in(end)


class _Appointment:
    """Looks one turn further, for a win that no reply can put off."""

    def __init__(self, author: str, rule: g.Rule, decisive: bool) -> None:
        self._author, self._rule, self._decisive = author, rule, decisive
        self._winning: Move | None = None
        """What won against the last reply, and will most likely win against the next."""
        self._saving: Move | None = None
        """Likewise, what last let the next player live."""

    def is_certain(self, start: State) -> bool:
        # Most rules are plainly harmless: they end nothing, and leave some action alone.
        if not self._decisive and self._rule.form is not g.Form.ALWAYS:
            bound = {clause.action for clause in self._rule.clauses}
            if self._rule.form is not g.Form.NEVER or {m.index for m in start.moves} - bound:
                return False
        return all(map(self._wins_after, _answers(start, match=True)))

    def _wins_after(self, state: State | None) -> bool:
        # Of the later players' replies, one each has to stand for all.
        while state and not state.outcome and state.mover != self._author:
            state = next(_answers(state, match=True), None)
        if state is None or state.outcome:
            return False
        for end in _turns(state, self._winning):
            if self._has_won(end):
                self._winning = end.history[len(state.history)]
                return True
        return False

    def _has_won(self, end: State) -> bool:
        if end.outcome:
            return end.outcome.winners == (self._author,)
        if not self._decisive:
            return end.stuck
        if end.mover == self._author:
            return False
        with suppress(MoveError):
            if self._saving and _survives(end, end.play(self._saving), match=True):
                return False
        answer = next(_answers(end, match=True), None)
        self._saving = answer.history[len(end.history)] if answer else self._saving
        return answer is None
