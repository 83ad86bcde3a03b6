"""One turn in the shortest usual form that reads back as the same moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.passes.plan import clauses
from ruleboard.interpreter.engine import Move, MoveError, State
from ruleboard.interpreter.engine.algebraic import UNLETTERED
from ruleboard.interpreter.engine.sequences import play_next, unwritten


def spelt(turn: Sequence[State]) -> str:
    """`turn` has the state after each of its moves. A forced pass comes to nothing."""
    before, moves = turn[0].previous, [state.move for state in turn if state.move]
    assert before is not None
    if moves == [unwritten(before)]:
        return ""
    for text in (*_algebraic(before, turn[-1], moves), *_by_points(before, turn[-1], moves)):
        with suppress(MoveError):
            if play_next(before, [text], 0)[0].history[len(before.history) :] == tuple(moves):
                return text
    return " ".join(map(str, moves))


def _algebraic(before: State, after: State, moves: Sequence[Move]) -> Iterator[str]:
    algebra, core = before.game._shorthand.algebra, before.game.core
    if len(moves) > 1 or len(moves[0].points) != 2 or UNLETTERED not in algebra.letters.values():
        return
    start, end = moves[0].points
    if start not in before.board or end not in after.board:
        return
    letters = {core.pieces.kinds[kind].name: letter for kind, letter in algebra.letters.items()}
    letter, becomes = (
        letters.get(s.board[p][-1].kind, "") for s, p in ((before, start), (after, end))
    )
    takes = "x" * (len(after.board) < len(before.board))
    sign = ("#" if after.outcome and after.outcome.winners else "+") * _in_check(after)
    ending = f"{takes}{end}{f'={becomes}' * (becomes != letter)}{sign}"
    if len(before.board.keys() - after.board.keys()) == 2 and not takes:
        yield from (f"O-O{sign}", f"O-O-O{sign}")
    if letter == UNLETTERED:
        yield f"{start[0] * bool(takes)}{ending}"
    for origin in ("", start[0], start[1:], start):
        yield f"{letter}{origin}{ending}"


def _in_check(state: State) -> bool:
    """Whether the player to move could not leave things as they are: an `always` rule is broken."""
    rules = clauses(state.game.core, Form.ALWAYS, None)
    return not all(state.evaluate(clause.condition) for _, _, clause in rules)


def _by_points(before: State, after: State, moves: Sequence[Move]) -> Iterator[str]:
    if not all(move.points for move in moves):
        return
    sign = "x" if len(after.board) < len(before.board) else "-"
    text = sign.join(moves[0].points)
    if len(moves) > 1 and len({move.action for move in moves}) == 1:
        yield f"{moves[0].points[0]}{sign}{moves[-1].points[-1]}"
    for last, move in pairwise(moves):
        onward = move.points[move.points[0] == last.points[-1] :]
        text += (sign if move.action == last.action else "/") + sign.join(onward)
    yield text
