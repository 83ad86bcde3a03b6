"""A whole game in core form: equipment, actions, rules and the order of play.

**A move** of an action is a value for each choice. It is legal when

1. each value is in its choice's domain, and the action's `condition` holds;
2. the action is a follow-up and is on offer, or some `MAY` clause holds;
3. no `NEVER` clause holds;
4. making it, the body does not fail, every `ALWAYS` rule holds afterwards, and each `then must`
   that it queued has a legal move;
5. it survives the duties: each `MUST` rule in turn, if any move left meets it, drops the moves that
   do not. No duty drops `stop`.

**Making it** runs the action's `opening`, the `BEFORE` rules, the body, the `AFTER` rules and the
action's `closing`. That is one moment. Rules of a form run in file order, each testing its
condition on the position as the rules above left it. `stop` runs only the `DECLINED` rules.

**Between moves** the queued decisions are taken, front first. When there are none, the program
goes on. If the game ends in a turn in which a move was made, and that turn is not yet counted, it
is counted then.
"""

from __future__ import annotations

import enum
from collections.abc import Mapping

from attrs import field, frozen

from ruleboard.dsl.core.board import Board
from ruleboard.dsl.core.effects import Block
from ruleboard.dsl.core.expressions import Expr, Local
from ruleboard.dsl.core.look import Look
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.pieces import Pieces
from ruleboard.dsl.core.sayings import Sayings
from ruleboard.dsl.core.types import Enum, Int, Point, Type, Value
from ruleboard.dsl.errors import Span

TURNS = 0
"""The variable that counts completed turns."""
SEAT = 1
"""The variable that says whose turn it is: none for a turn of chance."""
PLAYING = 2
"""The variable that holds the set of players still in."""


@frozen
class Variable:
    """One value for each combination of keys. In a position, `name[key, ...] = value` sets it."""

    name: str
    type: Type
    keys: tuple[Int | Enum | Point, ...] = ()
    initial: Value = None
    """Every entry's value before the setup. For a set, 0 is empty on any board."""
    origin: str = "declared"
    """`declared`; `core` for the first three; `past` for the memory behind `last`, `turns since`,
    `times` and `ever`; `program` for what no position states: a local of the `play` block, or
    how far the turn has got; `shown` for another's `shown`; `sealed` for a move that is chosen and
    not yet carried out."""
    seen_by: int | None = None
    """The set of players who see it, or `BY_OWNER` for each entry's first key that is a player.
    None when the author has not said, and then everyone does."""
    shown: int | None = None
    """The variable, with the same keys, that says which entries are revealed."""


@frozen
class Payoff:
    """Each player takes from the game what `variable` holds for them at its end; none is 0."""

    variable: int
    low: int
    high: int
    total: int | None = None
    """What the payoffs always add up to, if the author says that they do."""

    def worth(self, amount: float) -> float:
        """A payoff on a scale from 0 for the least to 1 for the most."""
        return (amount - self.low) / max(1, self.high - self.low)


@frozen
class Pile:
    name: str
    keys: tuple[str, ...]
    """The labels that pick this one from its family: `("red",)` for `hand[red]`."""
    seen_by: int
    """The set of players who may see what it holds. Everyone sees how many."""


@frozen
class Choice:
    local: Local
    domain: Expr
    """A set, which may depend on earlier choices."""
    weight: Expr | None = None
    """For a piece drawn from a pile, how many copies it has. Chance takes each legal move in
    proportion to the product of its weights."""
    seen_by: Expr | None = None
    """The set of players who see it besides the mover, if the author has said. It may depend on
    any of the choices."""


@frozen
class Action:
    name: str
    choices: tuple[Choice, ...]
    lets: tuple[tuple[Local, Expr], ...]
    """Worked out in order from the choices, before any effect. Rules may use them."""
    condition: Expr
    body: Block
    follow_up: bool
    span: Span = field(eq=False)
    description: str = field(default="", eq=False)
    opening: Block = ()
    closing: Block = ()
    """With `opening`, keeps the memory of the past. Neither can fail."""
    sealed: int | None = None
    """For a move made at once with others, the variable that holds each player's action. Nobody
    else sees the move until that is empty again."""

    @property
    def roots(self) -> list[Node]:
        """All that listing or making a move of it can work out or run."""
        found: list[Node] = [self.condition, *self.opening, *self.body, *self.closing]
        found += (value for _, value in self.lets)
        return found + [part for c in self.choices for part in (c.domain, c.weight) if part]


class Form(enum.Enum):
    MAY = "may"
    NEVER = "never"
    MUST = "must"
    ALWAYS = "always"
    BEFORE = "before"
    AFTER = "after"
    DECLINED = "after declining"
    """Runs when `stop` declines an offer of the action; choices that were not fixed are none."""
    BEFORE_TURN = "before turn"
    AFTER_TURN = "after turn"
    STUCK = "when stuck"


@frozen
class Clause:
    """What a rule says of one action, in terms of that action's locals; or of no action."""

    action: int | None
    condition: Expr
    effects: Block = ()
    goal: Expr | None = None
    """In a duty, an integer to make as great as possible. Of the moves that meet the condition,
    only those meet the duty from which the mover's own follow-ups, chosen freely among the legal
    ones (duties with a goal aside), can end on the greatest value."""

    @property
    def roots(self) -> list[Node]:
        return [self.condition, *self.effects, *filter(None, [self.goal])]


@frozen
class Rule:
    name: str
    form: Form
    clauses: tuple[Clause, ...]
    """At most one for each action. `NEVER` holds the condition that forbids, even for `only`."""
    span: Span = field(eq=False)
    description: str = field(default="", eq=False)

    @property
    def roots(self) -> list[Node]:
        return [root for clause in self.clauses for root in clause.roots]


@frozen
class Run:
    """Runs effects as one moment."""

    effects: Block
    span: Span | None = field(default=None, eq=False)


@frozen
class Jump:
    """Goes to instruction `target`, unless there is a condition and it holds."""

    target: int
    unless: Expr | None = None


@frozen
class Begin:
    """Starts the turn of `SEAT`: runs `memory`, then the `BEFORE_TURN` rules."""

    memory: Block = ()


@frozen
class Open:
    """`SEAT`, unless out, makes any legal move of an action that is not a follow-up.

    With no such move the `STUCK` rules run, and the program goes on. If the condition of none of
    them holds, the game can go no further, which is an error.
    """


@frozen
class End:
    """Counts the turn, then runs `memory` and the `AFTER_TURN` rules. It does nothing when `SEAT`
    is out and no move was made since `Begin`."""

    memory: Block = ()


Instruction = Run | Jump | Begin | Open | End


@frozen
class Option:
    name: str
    allowed: tuple[str | int, ...] | range
    default: str | int
    value: str | int
    description: str = ""


@frozen(eq=False)
class Game:
    title: str
    players: Enum
    board: Board
    pieces: Pieces
    height: int
    """How many pieces one point can hold."""
    pile_type: Enum
    piles: tuple[Pile, ...]
    variables: tuple[Variable, ...]
    setup: Block
    """Runs once on the empty board, as one moment. Here an effect that fails is an error."""
    actions: tuple[Action, ...]
    rules: tuple[Rule, ...]
    program: tuple[Instruction, ...]
    """Starts at 0 after the setup. Running off its end is an error."""
    in_order: bool
    """There is no `play` block: the program is Begin, Open, End, Run (next seat), Jump."""
    slots: int
    """One more than the highest slot of any local."""
    span: Span
    """The setup, or the head of the file when there is none."""
    options: tuple[Option, ...] = ()
    regions: Mapping[str, int] = field(factory=dict)
    """The named sets of points that the board declares."""
    overlaps: tuple[frozenset[str], ...] = ()
    """Sets of rules that the author has marked as overlapping on purpose."""
    look: Look = field(factory=Look)
    about: str = ""
    credit: str = ""
    payoff: Payoff | None = None
    sayings: Sayings = field(factory=dict, eq=False)
    advantage: Expr | None = field(default=None, eq=False)
    """How well the mover stands, if the author says. It guides computer players, and is no rule."""

    @property
    def ruleless(self) -> bool:
        """Whether it is only equipment so far. A `play` block offers moves with no rule at all."""
        return self.in_order and not self.rules
