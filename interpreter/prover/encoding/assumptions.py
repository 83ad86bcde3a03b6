"""What the prover may take for granted about a game, from reading all of its effects.

Every proof that something cannot happen rests on these, so each errs towards "it may". The
`always` rules need a proof of their own, which is in `questions/invariants.py`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, Form, Game, Jump, Run
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.types import Int, Type
from ruleboard.dsl.core.walk import Node, walk, writes
from ruleboard.dsl.passes.origins import sources
from ruleboard.interpreter.prover.encoding.known import decline_unknown
from ruleboard.interpreter.prover.results import Undecided

Situation = Literal["turn", "pause", "handed", "imagined"]
"""Who the mover can be when a rule is consulted.

turn      The player whose turn it is, who is still in.
pause     The same player between two turns, who may have been put out.
handed    Anyone still in, or chance, deciding a follow-up in a turn that may be another's.
imagined  Anyone at all, in a position that a rule only looks ahead to, as `can` does. It may be
          half way through a move, so it need not obey any `always` rule.
"""


def _in_program(game: Game) -> Iterator[Node]:
    for step in game.program:
        yield from step.effects if isinstance(step, Run) else getattr(step, "memory", ())
        if isinstance(step, Jump) and step.unless:
            yield step.unless


def _assignments(nodes: Iterable[Node], variable: int) -> list[e.Assign]:
    return [node for node in nodes if isinstance(node, e.Assign) and node.variable == variable]


def _outlives_turn(block: e.Block) -> bool:
    """Whether it may ask the mover for a follow-up, and make it another's turn before that."""
    asked = [n for n, effect in enumerate(block) if Part.QUEUE in writes(effect)]
    movers = any(isinstance(node, x.Mover) for n in asked for node in walk(block[n]))
    # `Mover` is whose turn it was as the block began, so for it any change of turn counts.
    return bool(asked and _assignments(walk(*block[0 if movers else asked[0] :]), SEAT))


def _is_seat(player: x.Expr) -> bool:
    """Whether it is the player whose turn it is, given that the mover is."""
    if isinstance(player, x.Choose):
        return _is_seat(player.then) and _is_seat(player.otherwise)
    return isinstance(player, x.Mover) or (isinstance(player, x.Read) and player.variable == SEAT)


def _within(inner: Type, outer: Type) -> bool:
    if isinstance(inner, Int) and isinstance(outer, Int):
        return outer.low <= inner.low and inner.high <= outer.high
    return inner == outer


class Assumptions:
    def __init__(self, game: Game) -> None:
        self.game = game
        ruled = [*walk(*(root for source in sources(game) for root in source.roots))]
        self._nodes = [*ruled, *walk(*game.setup, *_in_program(game))]
        decline_unknown(game, self._nodes)
        if _assignments(ruled, SEAT) or _assignments(self._nodes, PLAYING):
            raise Undecided("the prover cannot follow a rule that sets the turn or the players")
        thens = [node for node in self._nodes if isinstance(node, e.Then)]
        self.offers = [*dict.fromkeys(tuple(o.action for o in then.offers) for then in thens)]
        """The actions of each follow-up that anything asks for."""
        self.offered = {action for offer in self.offers for action in offer}
        self.modes = {then.mode for then in thens}
        blocks = [game.setup, *(step.effects for step in game.program if isinstance(step, Run))]
        others = not all(_is_seat(then.player) for then in thens)
        self.handed_over = others or any(map(_outlives_turn, blocks))
        """Whether the mover can be someone other than the player whose turn it is."""
        self.puts_out = any(isinstance(node, e.Lose) for node in self._nodes)
        setting = _assignments(walk(*game.setup), SEAT)
        named = all(isinstance(n.value, x.Const) and n.value.value is not None for n in setting)
        self.seatless = not (game.in_order and named)
        """Whether it can be nobody's turn."""
        self.chance = self.seatless or self.handed_over
        self.imagined = {node.offer.action for node in self._nodes if isinstance(node, x.Can)}
        """The actions whose legality matters where no such move is about to be made."""
        if self.imagined or self.puts_out:
            # A `then must` looks ahead too: from inside a `can`, or for a player who is out.
            self.imagined |= {o.action for t in thens if t.mode == "must" for o in t.offers}

    def situations(self, action: int) -> list[Situation]:
        """Those in which a move of an action may be judged."""
        follow_up = self.game.actions[action].follow_up
        handed = self.handed_over and action in self.offered
        wanted: dict[Situation, bool] = {
            "turn": not (handed and follow_up),
            "handed": handed,
            "imagined": action in self.imagined,
        }
        return [situation for situation, arises in wanted.items() if arises]

    @cached_property
    def decisions(self) -> list[tuple[tuple[int, ...], Situation]]:
        """The sets of actions among which a mover can have to choose, the turn's opening first."""
        opening = tuple(n for n, action in enumerate(self.game.actions) if not action.follow_up)
        if self.handed_over:
            return [(opening, "turn"), *((offer, "handed") for offer in self.offers)]
        others = (offer for offer in self.offers if not set(offer) <= set(opening))
        return [(actions, "turn") for actions in (opening, *others)]

    @cached_property
    def turns_end_with_a_move(self) -> bool:
        """Whether the `after turn` rules always come straight after a move by the same player."""
        clauses: dict[Form, list[e.Block]] = {form: [] for form in Form}
        for rule in self.game.rules:
            clauses[rule.form] += [clause.effects for clause in rule.clauses]
        # A stuck player's turn is never counted if that ends the game or puts the player out.
        final = all(
            isinstance(block[-1], e.Finish) or block[-1] == e.Lose(x.Mover(self.game.players))
            for block in clauses[Form.STUCK]
            if block
        )
        interrupted = self.handed_over or "may" in self.modes or clauses[Form.BEFORE_TURN]
        return self.game.in_order and final and all(clauses[Form.STUCK]) and not interrupted

    @cached_property
    def nullable(self) -> set[int]:
        """The variables that may hold none: a least fixed point over all the assignments."""
        found = {n for n, variable in enumerate(self.game.variables) if variable.initial is None}
        found |= {SEAT} if self.seatless else set()
        assignments = [n for n in self._nodes if isinstance(n, e.Assign) and n.variable != SEAT]
        while fresh := {
            n.variable
            for n in assignments
            if n.variable not in found and self._may_be_none(n.value, found, n.keys)
        }:
            found |= fresh
        return found

    @cached_property
    def _locals(self) -> dict[int, x.Expr | None]:
        """The locals that are not none unless the given value is."""
        rules = (rule for rule in self.game.rules if rule.form is Form.DECLINED)
        declined = {clause.action for rule in rules for clause in rule.clauses}
        found: dict[int, x.Expr | None] = {}
        for n, action in enumerate(self.game.actions):
            found |= {choice.local.slot: None for choice in action.choices if n not in declined}
            found |= {local.slot: value for local, value in action.lets}
        for node in self._nodes:
            if isinstance(node, (e.Bind, x.Let, e.ForEach, x.Fold)):
                found[node.local.slot] = getattr(node, "value", None)
        return found

    def _may_be_none(self, node: x.Expr, nullable: set[int], known: tuple[x.Expr, ...]) -> bool:
        """`known` are values that are not none, since the assignment would fail if they were."""

        def any_of(*parts: x.Expr | None) -> bool:
            return any(part and self._may_be_none(part, nullable, known) for part in parts)

        match node:
            case _ if node in known:
                return False
            case x.Const():
                return node.value is None
            case x.Count() | x.Tally() | x.Fold(op="sum"):
                return False
            case x.Mover():
                return self.chance
            case x.Local() if node.slot in self._locals:
                # It was worked out earlier, when what is `known` now need not have held.
                value = self._locals[node.slot]
                return value is not None and self._may_be_none(value, nullable, ())
            case x.Let():
                return any_of(node.body)
            case x.Choose():
                return any_of(node.then, node.otherwise)
            case x.Arithmetic():
                by_zero = node.op in ("/", "%") and _within(Int(0, 0), node.right.type)
                return by_zero or any_of(node.left, node.right)
            case x.Read():
                keys = zip(node.keys, self.game.variables[node.variable].keys, strict=True)
                strays = not all(_within(key.type, type_) for key, type_ in keys)
                return node.variable in nullable or strays or any_of(*node.keys)
        return True
