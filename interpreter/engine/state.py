"""A moment in a game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import Value
from ruleboard.dsl.core.walk import free_locals
from ruleboard.dsl.errors import RuleboardError, printable
from ruleboard.dsl.prose import listing
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler
from ruleboard.interpreter.engine.concessions import (
    AGREED_DRAW,
    concession,
    is_concession,
    resigner,
)
from ruleboard.interpreter.engine.errors import StuckError
from ruleboard.interpreter.engine.flow import Situation, deep
from ruleboard.interpreter.engine.frame import PILES, SEAT, STACKS, TURNS, Cause, Meter
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.observation import Observation
from ruleboard.interpreter.engine.parts import CHANCE, Outcome, Piece, outcome_of
from ruleboard.interpreter.engine.sights import Trail, Watcher
from ruleboard.interpreter.engine.snapshot import Snapshot, node_of, snapshot_of
from ruleboard.interpreter.engine.view import Recollection, View

# Imports run one way: game, state, view, observation. Only type annotations point back.
if TYPE_CHECKING:
    from ruleboard.interpreter.engine.game import Game

_EXPRESSIONS_KEPT = 2000


class State:
    """A position, whose decision it is, and the moves that led to it. It never changes.

    States are equal when play goes on alike from them, whatever their histories.
    """

    __slots__ = ("_game", "_hash", "_move", "_node", "_past", "_previous", "_trails")

    def __init__(
        self,
        game: Game,
        node: Situation,
        previous: State | None = None,
        move: Move | None = None,
        past: Recollection | None = None,
    ) -> None:
        self._game, self._node, self._previous, self._move = game, node, previous, move
        self._past = past
        self._trails: dict[int, Trail] = {}
        self._hash: int | None = None

    @property
    def game(self) -> Game:
        return self._game

    @property
    def mover(self) -> str | None:
        """Whoever decides the next move: a player, `chance`, or None once the game is over."""
        if (decision := self._node.decision) is None:
            return None
        return CHANCE if decision.player is None else self._game.players[decision.player]

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves, in a stable order. There are none once the game is over."""
        node = self._node
        moves = node.moves or self._game._flow.moves(node)
        if not moves and node.result is None:
            raise StuckError(
                f"{self.mover} has no legal move, and no rule says what happens then",
                "stuck",
                None,
                None,
                "add a rule such as 'lose when stuck' or 'when stuck: then pass'",
            )
        return moves

    @property
    def stuck(self) -> bool:
        """Whether the mover has no legal move, and no rule says what happens then."""
        node = self._node
        return node.result is None and not self._game._flow.has_moves(node, Meter())

    @property
    def turn(self) -> int:
        """How many turns are complete."""
        turns: int = self._node.world[TURNS]
        return turns

    @property
    def board(self) -> dict[str, tuple[Piece, ...]]:
        """The pieces on each occupied point, bottom first."""
        name, pieces = self._game.core.board.name, self._game._pieces
        return {
            name(point): tuple([pieces[piece] for piece in stack])
            for point, stack in sorted(self._node.world[STACKS].items())
        }

    @property
    def piles(self) -> dict[str, tuple[Piece, ...]]:
        """The pieces in each pile, hidden or not."""
        labels, pieces = self._game.core.pile_type.labels, self._game._pieces
        return {
            name: tuple([pieces[piece] for piece in pile])
            for name, pile in zip(labels, self._node.world[PILES], strict=False)
        }

    @property
    def outcome(self) -> Outcome | None:
        if (result := self._node.result) is None:
            return None
        return outcome_of(self._game.core, self._game._flow.words, result, self._node.world)

    @property
    def previous(self) -> State | None:
        """The state before the last move. Undo is going back to it."""
        return self._previous

    @property
    def move(self) -> Move | None:
        """The move that led here from `previous`."""
        return self._move

    @property
    def history(self) -> tuple[Move, ...]:
        """Every move so far, chance included."""
        root, *later = self._path()
        moves = [state._move for state in later if state._move is not None]
        return (*(root._past.history if root._past else ()), *moves)

    def play(self, move: Move | str) -> State:
        """The state after a move, or after all the moves of a chain such as `c4xc2xe4`."""
        game, node = self._game, self._node
        flow = game._flow
        if (
            isinstance(move, Move)
            and (move._signature in flow.referee.known or is_concession(move))
            and (legal := flow.legal(node, move))
        ):
            return State(game, flow.after(node, legal), self, legal)
        state = self
        for step in game._shorthand.read(node, str(move), literal=isinstance(move, Move)):
            state = State(game, step.node or flow.after(state._node, step.move), state, step.move)
        return state

    def resign(self, player: str) -> State:
        """The state after a player gives up, in turn or not. Two or more others play on."""
        return self._conceded(self._seat(player))

    def agree_draw(self) -> State:
        """The state after those who are still in agree to a draw."""
        return self._conceded(None)

    def _conceded(self, seat: int | None) -> State:
        move = concession(self._game.core, seat)
        if self._node.result is not None:
            raise RuleboardError("the game is over")
        if not self._game._flow.legal(self._node, move):
            raise RuleboardError(f"{self._game.players[seat or 0]} is already out")
        return self.play(move)

    def view(self, player: str) -> View:
        """What a player may know."""
        return View(self, 1 << self._seat(player))

    def _seat(self, player: str) -> int:
        names = self._game.players
        if (name := player if player in names else normal(str(player))) not in names:
            known = listing(names)
            raise RuleboardError(printable(f"there is no player '{player}': there are {known}"))
        return names.index(name)

    def observe(self, *players: str, secrets: bool = False) -> Observation:
        """Internal: what these players all know, or with none named, what every player knows.

        `secrets` hides nothing at all.
        """
        names = self._game.players
        seats = sum({1 << names.index(player) for player in players or names})
        return Observation(self, 0 if secrets else seats)

    def snapshot(self) -> Snapshot:
        """Internal: the state as plain core values, secrets and all. For a seat, use `observe`."""
        return snapshot_of(self._game._flow, self._node)

    def evaluate(self, expression: x.Expr, bound: Mapping[int, Value] | None = None) -> Any:
        """Internal: the value of a core expression here, given values for its locals by slot."""
        game, node, bound = self._game, self._node, bound or {}
        key = id(expression), tuple(bound)
        with deep(Cause("expression", None, None)):
            if (known := game._expressions.get(key)) is None:
                used = {local.slot: local for local in free_locals(expression)}
                locals_ = [used.get(slot) or x.Local(expression.type, slot, "") for slot in bound]
                compiler = UnitCompiler(game._flow.referee, locals_)
                if len(game._expressions) > _EXPRESSIONS_KEPT:
                    game._expressions.clear()
                unit = compiler.unit(compiler.planned(expression))
                known = game._expressions[key] = expression, unit
            mover = node.decision.player if node.decision else node.world[SEAT]
            return known[1].value(node.world, mover, Meter(), tuple(bound.values()))

    def _path(self) -> list[State]:
        """Every state so far, from the first that is known to this one."""
        path = [self]
        while (previous := path[-1]._previous) is not None:
            path.append(previous)
        return path[::-1]

    @limits.deep_trees
    def _trail(self, watcher: Watcher) -> Trail:
        """How the last move looked. Each step is worked out once, from the one before."""
        seats, state, later = watcher.seats, self, []
        while seats not in state._trails and state._previous is not None:
            later.append(state)
            state = state._previous
        if seats not in state._trails:
            past = state._past
            own = past is not None and past.seats == seats
            first = Trail(past.sights[-1], past.waiting) if past and own else None
            state._trails[seats] = first or watcher.first(state._node, told=past is not None)
        for after in reversed(later):
            assert after._move is not None
            after._trails[seats] = watcher.step(state._trails[seats], state._node, after._move)[0]
            state = after
        return self._trails[seats]

    def _instead(self, node: Situation, past: Recollection) -> State:
        """Another state of this game, which has only been told what led to it."""
        return State(self._game, node, past=past)

    def _repr_svg_(self) -> str:
        return self.observe()._repr_svg_()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        key = self._game._flow.key
        return self._game._plays_like(other._game) and key(self._node) == key(other._node)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self._game._flow.key(self._node))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        root, *later = self._path()
        first = None if root is self._game.__dict__.get("_start") else root.snapshot()
        moves = [(s._move.index, s._move.values, s._move.probability) for s in later if s._move]
        return _replayed, (self._game, first, root._past, moves)

    def __copy__(self) -> State:
        return self

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __repr__(self) -> str:
        status = self.outcome or f"{self.mover} to move"
        return f"<State of {self._game.title!r} after {self.turn} turns: {status}>"


def _replayed(
    game: Game,
    first: Snapshot | None,
    past: Recollection | None,
    moves: list[tuple[int, tuple[Value, ...], float | None]],
) -> State:
    flow = game._flow
    state = game.start() if first is None else State(game, node_of(flow, first), past=past)
    for index, values, probability in moves:
        if index <= AGREED_DRAW:
            move = concession(game.core, resigner(index))
        else:
            move = Move(flow.referee.signatures[index], values, probability)
        state = State(game, flow.after(state._node, move), state, move)
    return state


def read_moves(state: State, text: str) -> list[Move]:
    """The moves that some typed text stands for: one, or several for a chain."""
    return [step.move for step in state._game._shorthand.read(state._node, text)]
