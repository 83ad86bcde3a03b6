"""Questions about conditions on their own, apart from any rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from attrs import evolve

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import POINT, SetOf, members
from ruleboard.dsl.core.walk import free_locals, rebuild
from ruleboard.interpreter.prover.encoding.game import EncodedGame
from ruleboard.interpreter.prover.encoding.pieces import PieceTerm
from ruleboard.interpreter.prover.encoding.position import Position
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.solver import Solver

_MOST_RENAMINGS = 720


def _free(condition: x.Expr) -> list[x.Local]:
    return sorted(free_locals(condition), key=lambda local: local.slot)


def _any_values(encoded: EncodedGame, free: Sequence[x.Local], copy: int = 0) -> list[Any]:
    return encoded.unknowns.choices([local.type for local in free], copy)


def _truth(encoded: EncodedGame, node: x.Expr, given: Any, position: Position) -> Any:
    bound = {local.slot: value for local, value in zip(_free(node), given, strict=True)}
    return encoded.evaluator.value(node, position, bound)


def _recoloured(game: Game, node: Any, order: Sequence[int]) -> Any:
    """A node with each kind that it names replaced as `order` says."""
    if not isinstance(node, x.Const):
        return rebuild(node, lambda child: _recoloured(game, child, order))
    pieces, type_ = game.pieces, node.type.member if isinstance(node.type, SetOf) else node.type
    if node.value is None or type_ not in (pieces.type, pieces.fields[KIND].type):
        return node

    def mapped(value: int) -> int:
        if type_ != pieces.type:
            return order[value]
        return pieces.changed(value, KIND, order[pieces.values[value][KIND] or 0]) or 0

    if isinstance(node.type, SetOf):
        return evolve(node, value=sum({1 << mapped(value) for value in members(node.value)}))
    return evolve(node, value=mapped(node.value))


def _recolourings(game: Game, node: x.Expr) -> Iterator[x.Expr]:
    """Every different result of renaming the kinds, reached by swapping two at a time."""
    kinds = range(len(game.pieces.kinds))
    swaps = [[n + (n == k) - (n == k + 1) for n in kinds] for k in kinds[:-1]]
    found, seen = [node], {node}
    for known in found:
        yield known
        for swapped in (_recoloured(game, known, swap) for swap in swaps):
            if swapped not in seen:
                seen.add(swapped)
                found.append(swapped)
        if len(found) > _MOST_RENAMINGS:
            raise Undecided("there are too many kinds of piece to try every renaming", game.span)


def same_condition(encoded: EncodedGame, solver: Solver, first: x.Expr, second: x.Expr) -> bool:
    """A local that holds a kind may also stand for a kind that the other condition names."""
    game, values = encoded.game, encoded.values
    kinds, kind_type = range(len(game.pieces.kinds)), game.pieces.fields[KIND].type
    position = evolve(encoded.position, before=encoded.past)
    if len(_free(second)) < len(_free(first)):
        first, second = second, first
    ours, theirs = _free(first), _free(second)
    given = _any_values(encoded, ours)
    truth = _truth(encoded, first, given, position)

    def candidates(local: x.Local, spare: Any) -> list[Any]:
        found = [value for mine, value in zip(ours, given, strict=True) if mine.type == local.type]
        if local.type == kind_type:
            found += [encoded.unknowns.constant(kind_type, kind) for kind in kinds]
        return [*found, spare]

    choices = list(map(candidates, theirs, _any_values(encoded, theirs, 1)))
    open_question = None
    for node in _recolourings(game, second):
        for renamed in product(*choices):
            if len({*renamed}) < len(renamed):
                continue
            try:
                agreed = values.same(truth, _truth(encoded, node, renamed, position))
                if not solver.possible([-agreed]):
                    return True
            except Undecided as error:
                values.budget.check()
                open_question = error
    if open_question:
        raise open_question
    return False


def every_move_meets(encoded: EncodedGame, solver: Solver, action: int, condition: x.Expr) -> bool:
    play = encoded.any_move(action, 0)
    met = encoded.evaluator.value(condition, play.position, play.bound)
    return not solver.possible([-met, *play.described()])


def spare_a_move(encoded: EncodedGame, solver: Solver, action: int, bans: tuple[int, ...]) -> bool:
    """A move may be spared as it stands, or thanks to the effects that run with it."""
    play, every = encoded.any_move(action, 0), tuple(range(len(encoded.game.rules)))
    return any(
        solver.possible([*play.described(every), *(play.spared(ban, effects) for ban in bans)])
        for effects in ((), every)
    )


def tests_only_kinds(encoded: EncodedGame, solver: Solver, condition: x.Expr) -> bool:
    """Looks for two positions and choices that show the same kinds, yet disagree."""
    free, values = _free(condition), encoded.values
    kind_type = encoded.game.pieces.fields[KIND].type
    positions = encoded.position, encoded.past
    sides = [(at, _any_values(encoded, free, n)) for n, at in enumerate(positions)]

    def kinds(position: Position, given: list[Any]) -> Iterator[Any]:
        for local, value in zip(free, given, strict=True):
            if local.type == POINT:
                yield position.placement.at(value)[0][KIND]
            elif isinstance(value, PieceTerm) or local.type == kind_type:
                yield value[KIND] if isinstance(value, PieceTerm) else value

    here, there = (_truth(encoded, condition, given, position) for position, given in sides)
    return not solver.possible([here, -there, *map(values.alike, *(kinds(*s) for s in sides))])
