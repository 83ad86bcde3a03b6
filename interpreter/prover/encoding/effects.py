"""Runs core effects on a position that depends on unknowns.

Each effect has a *guard*, the literal that says it is reached. In an action's body a failure makes
the move illegal, so what the position then becomes does not matter and is not worked out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.types import POINTS, Int
from ruleboard.interpreter.prover.encoding.expressions import Evaluator, Locals
from ruleboard.interpreter.prover.encoding.known import UNKNOWN
from ruleboard.interpreter.prover.encoding.pieces import NO_PIECE, Lazy, PieceTerm
from ruleboard.interpreter.prover.encoding.position import Placement, Position, branch
from ruleboard.interpreter.prover.encoding.tracking import TrackedPiece
from ruleboard.interpreter.prover.encoding.values import NOTHING, Options, Single, exactly, options
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE

_MOST_ROUNDS = 8


class Queued(NamedTuple):
    guard: int
    mode: str
    player: Options
    offers: tuple[tuple[int, tuple[Any, ...]], ...]


class Execution:
    """One moment: the position so far, and all else that its effects have done."""

    def __init__(self, evaluator: Evaluator, position: Position) -> None:
        self.evaluator, self.values, self.box = evaluator, evaluator.values, evaluator.box
        self.position = position
        self.tracked: TrackedPiece | None = None
        self.followed = NO_PIECE
        """What lay where `tracked` began."""
        self.failures: list[int] = []
        self.queue: list[Queued] = []
        self.ended = FALSE
        self.winners = NOTHING
        self.losers = NOTHING
        """The players whom `lose` has put out."""
        self.scored: dict[e.Finish, int] = {}
        """Whether each ending that gives scores was reached."""
        self.overflowed = FALSE
        """That a number left its range. That is an error only if the move is really made; while
        it is being tried, the number stops at the end of its range."""
        self._strict = False

    @property
    def succeeded(self) -> int:
        return -self.values.any(self.failures)

    @property
    def placement(self) -> Placement:
        return self.position.placement

    @placement.setter
    def placement(self, placement: Placement) -> None:
        self.position = evolve(self.position, placement=placement)

    def results(self) -> Options:
        """The set of results met, each as 3 times the player plus 0 (win), 1 (lose) or 2 (draw)."""
        values = self.values
        drawn = values.both(self.ended, -values.some(self.winners))
        found = []
        for player in range(len(self.evaluator.game.players.labels)):
            won = self.winners.get(player, FALSE)
            out = self.losers.get(player, FALSE)
            lost = values.either(out, values.all((self.ended, -drawn, -won)))
            met = won, values.both(lost, -won), values.both(drawn, -out)
            found += [(3 * player + n, literal) for n, literal in enumerate(met)]
        return options(found)

    def run(self, block: e.Block, bound: Locals, guard: int = TRUE, strict: bool = False) -> None:
        self._strict = strict
        self._block(block, bound, guard)

    def _block(self, block: e.Block, bound: Locals, guard: int) -> None:
        for effect in block:
            if (reached := self.values.both(guard, -self.ended)) != FALSE:
                if type(effect) not in EXECUTORS:
                    raise Undecided(UNKNOWN)
                EXECUTORS[type(effect)](self, effect, bound, reached)

    def _provided(self, guard: int, *needs: int) -> int:
        """The guard under which to go on with an effect that fails without `needs`."""
        possible = self.values.all(needs)
        if not self._strict or possible == FALSE:
            self.failures += [guard] * self._strict
            return self.values.both(guard, possible)
        self.failures.append(self.values.both(guard, -possible))
        return guard

    def _places(self, place: x.Expr, found: Options, guard: int) -> Iterator[tuple[int, Options]]:
        if place.type == POINTS and isinstance(found, Single) and len(found) > 1:
            yield self.values.both(guard, self.values.some(found)), found
        elif place.type == POINTS:
            for point, literal in sorted(found.items()):
                yield self.values.both(guard, literal), exactly(point)
        else:
            yield guard, found

    def _of(self, node: x.Expr | None, bound: Locals) -> Any:
        return node and self.evaluator.value(node, self.position, bound)

    def _if(self, effect: e.If, bound: Locals, guard: int) -> None:
        condition = self._of(effect.condition, bound)
        self._block(effect.then, bound, self.values.both(guard, condition))
        self._block(effect.otherwise, bound, self.values.both(guard, -condition))

    def _for_each(self, effect: e.ForEach, bound: Locals, guard: int) -> None:
        for met, inner in self.evaluator.rounds(effect.local, self._of(effect.set, bound), bound):
            self._block(effect.body, inner, self.values.both(guard, met))

    def _while(self, effect: e.While, bound: Locals, guard: int) -> None:
        for _ in range(_MOST_ROUNDS):
            guard = self.values.all((guard, -self.ended, self._of(effect.condition, bound)))
            if guard == FALSE:
                return
            self._block(effect.body, bound, guard)
        raise Undecided("the prover cannot tell how often this 'while' goes round")

    def _then(self, effect: e.Then, bound: Locals, guard: int) -> None:
        offers = ((o.action, tuple(self._of(n, bound) for n in o.fixed)) for o in effect.offers)
        self.queue.append(Queued(guard, effect.mode, self._of(effect.player, bound), (*offers,)))

    def _finish(self, effect: e.Finish, bound: Locals, guard: int) -> None:
        self.winners = self.values.branch(guard, self._of(effect.winners, bound), self.winners)
        self.ended = self.values.either(self.ended, guard)
        if effect.scores:
            self.scored[effect] = self.values.either(self.scored.get(effect, FALSE), guard)

    def _lose(self, effect: e.Lose, bound: Locals, guard: int) -> None:
        values, playing = self.values, self.position.stores[PLAYING][()]
        out = values.when(guard, values.meet(self._of(effect.player, bound), playing))
        self.losers = values.select([(TRUE, self.losers), (TRUE, out)])
        self._store(PLAYING, {(): TRUE}, values.without(playing, out))

    def _assign(self, effect: e.Assign, bound: Locals, guard: int) -> None:
        entries = self.evaluator.entries(effect.variable, [self._of(n, bound) for n in effect.keys])
        guard = self._provided(guard, self.values.any(literal for _, literal in entries))
        picked = {keys: self.values.both(guard, literal) for keys, literal in entries}
        value, given = self._of(effect.value, bound), effect.value.type
        variable = self.evaluator.game.variables[effect.variable]
        # The game's own counters stop by themselves, or are limits on the whole game.
        declared = variable.origin == "declared"
        if declared and isinstance(variable.type, Int) and isinstance(given, Int):
            value, strays = self.values.clamped(value, given, variable.type)
            self.overflowed = self.values.either(self.overflowed, self.values.both(guard, strays))
        self._store(effect.variable, picked, value)

    def _store(self, variable: int, picked: dict[tuple[int, ...], int], value: Any) -> None:
        stores, box = [*self.position.stores], self.box
        old, type_ = stores[variable], self.evaluator.game.variables[variable].type

        def find(keys: tuple[int, ...]) -> Any:
            literal = picked.get(keys, FALSE)
            return value if literal == TRUE else branch(box, type_, literal, value, old[keys])

        key = (e.Assign, old, tuple(picked.items()), value)
        stores[variable] = self.evaluator.results.setdefault(key, Lazy(find))
        self.position = evolve(self.position, stores=tuple(stores))

    def _room(self, place: Options, on_board: bool) -> int:
        full = self.placement.at(place)[self.box.height - 1].present if on_board else FALSE
        return self.values.both(self.values.some(place), -full)

    def _stocked(self, pile: Options) -> int:
        """In a body, that a pile holds something. Elsewhere an empty one comes to no harm."""
        return self.values.some(self.placement.holds(pile) if self._strict else pile)

    def _spare(self, kinds: Options) -> int:
        spent = (self.values.both(lit, self.placement.spent(kind)) for kind, lit in kinds.items())
        return -self.values.any(spent)

    def _add(self, guard: int, token: PieceTerm, place: Options, on_board: bool) -> None:
        if not on_board:
            self.placement = self.placement.stowed(guard, place, token, 1)
            return
        self.placement = self.placement.pushed(guard, place, token)
        self.tracked = self.tracked and self.tracked.covered(guard, place)

    def _put(self, effect: e.Put, bound: Locals, guard: int) -> None:
        token, on_board = self._of(effect.piece, bound), e.on_board(effect.place)
        for reached, place in self._places(effect.place, self._of(effect.place, bound), guard):
            needs = token.present, self._room(place, on_board), self._spare(token[KIND])
            self._add(self._provided(reached, *needs), token, place, on_board)

    def _move(self, effect: e.Transfer, bound: Locals, guard: int) -> None:
        source, target = self._of(effect.source, bound), self._of(effect.target, bound)
        piece = self._of(effect.piece, bound)
        to_board = effect.target is not None and e.on_board(effect.target)
        for lifted, place in self._places(effect.source, source, guard):
            targets: Iterable[tuple[int, Options | None]] = [(lifted, None)]
            if effect.target is not None and target is not None:
                targets = self._places(effect.target, target, lifted)
            for reached, goal in targets:
                if e.on_board(effect.source):
                    self._lift(reached, place, goal, to_board)
                else:
                    self._draw(reached, place, goal, to_board, piece)

    def _lift(self, guard: int, place: Options, target: Options | None, to_board: bool) -> None:
        point, pile = (target or NOTHING, NOTHING) if to_board else (NOTHING, target or NOTHING)
        token = self.placement.at(place)[0]
        room = TRUE if target is None else self._room(target, to_board)
        stays = self.values.overlap(place, point)
        guard = self._provided(guard, token.present, self.values.either(stays, room))
        self.placement = self.placement.popped(guard, place)
        if point:
            self.placement = self.placement.pushed(guard, point, token)
        self.placement = self.placement.stowed(guard, pile, token, 1)
        self.tracked = self.tracked and self.tracked.moved(guard, place, point, pile)

    def _draw(
        self,
        guard: int,
        pile: Options,
        target: Options | None,
        to_board: bool,
        piece: PieceTerm | None,
    ) -> None:
        """Moves one piece, or every piece, out of a pile."""
        values, box = self.values, self.box

        def take(guard: int, token: PieceTerm) -> None:
            self.placement = self.placement.stowed(guard, pile, token, -1)
            self._add(guard, token, target or NOTHING, to_board)

        def room() -> int:
            return TRUE if target is None else self._room(target, to_board)

        if piece is not None:
            held = box.within(piece, self.placement.holds(pile))
            take(self._provided(guard, held, room()), piece)
        elif not to_board:
            guard = self._provided(guard, self._stocked(pile), room())
            self.placement = self.placement.poured(guard, pile, target or NOTHING)
        else:
            guard = self._provided(guard, self._stocked(pile))
            for _ in range(box.height):
                token = box.token(values.lowest(self.placement.holds(pile)))
                take(values.all((guard, token.present, room())), token)
            self._provided(guard, -self._stocked(pile))

    def _change(self, effect: e.Change, bound: Locals, guard: int) -> None:
        value = self.evaluator.field_value(effect.field, self._of(effect.value, bound))
        change = self._change_top if e.on_board(effect.place) else self._change_pile
        for reached, place in self._places(effect.place, self._of(effect.place, bound), guard):
            change(reached, place, effect.field, value)

    def _change_top(self, guard: int, place: Options, field: int, value: Options) -> None:
        old = self.placement.at(place)[0]
        new = self.box.changed(old, field, value)
        spare = self._spare(self.values.without(value, old[KIND])) if field == KIND else TRUE
        guard = self._provided(guard, new.present, spare)
        self.placement = self.placement.topped(guard, place, new)
        self.tracked = self.tracked and self.tracked.changed(guard, place, new)

    def _change_pile(self, guard: int, pile: Options, field: int, value: Options) -> None:
        box = self.box
        if field == KIND and any(box.pieces.kinds[kind].supply is not None for kind in value):
            raise Undecided("the prover cannot change a pile's pieces to a kind with a supply")
        unfit = self.values.any(
            self.values.both(literal, -box.changed(box.token(exactly(n)), field, value).present)
            for n, literal in (self.placement.holds(pile).items() if self._strict else ())
        )
        guard = self._provided(guard, self._stocked(pile), -unfit)
        self.placement = self.placement.recast(guard, pile, field, value)

    def _carry(self, effect: e.Carry, bound: Locals, guard: int) -> None:
        rounds = self.evaluator.rounds(effect.local, self._of(effect.points, bound), bound)
        loads = tuple(
            (self.values.when(literal, inner[effect.local.slot]), self._of(effect.target, inner))
            for literal, inner in rounds
        )
        before = self.placement
        self.placement, fit = before.carried(guard, loads)
        guard = self._provided(guard, fit)
        self.tracked = self.tracked and self.tracked.carried(guard, before, loads)


EXECUTORS: dict[type, Callable[[Execution, Any, Locals, int], object]] = {
    e.Require: lambda run, n, bound, guard: run._provided(guard, run._of(n.condition, bound)),
    e.Bind: lambda run, n, bound, guard: run._block(
        n.body, {**bound, n.local.slot: run._of(n.value, bound)}, guard
    ),
    e.Put: Execution._put, e.Transfer: Execution._move, e.Change: Execution._change,
    e.Carry: Execution._carry, e.Assign: Execution._assign, e.If: Execution._if,
    e.ForEach: Execution._for_each, e.While: Execution._while, e.Then: Execution._then,
    e.Finish: Execution._finish, e.Lose: Execution._lose,
    e.Remember: lambda *_: None,  # Nothing that the prover encodes reads the history.
}  # fmt: skip
