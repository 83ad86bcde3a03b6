"""The syntax of what stands at the margin of a file."""

from __future__ import annotations

from attrs import field

from ruleboard.dsl.syntax.expressions import Argument, Binder, Expr, Name, Rank, Text
from ruleboard.dsl.syntax.nodes import Node
from ruleboard.dsl.syntax.statements import Diagram, Let, Suite


class Declaration(Node):
    description: str = field(default="", kw_only=True)
    replaces: bool = field(default=False, kw_only=True)


class Named(Declaration):
    name: Name


class Header(Declaration):
    title: str
    parent: Name | Text | None


class Note(Declaration):
    word: str
    """`about` or `by`."""
    text: str


class Language(Declaration):
    version: int


class Use(Declaration):
    library: Name | Text
    names: tuple[Name, ...]


class Option(Named):
    values: Expr
    default: Expr | None


class Setting(Declaration):
    name: Name
    value: Expr


class Seat(Node):
    name: Name
    facing: Name | None


class Players(Declaration):
    seats: tuple[Seat, ...]


class Parameter(Node):
    """Of a `def` or a `phase`; also an attribute of a piece."""

    name: Name
    type: Expr | None
    default: Expr | None
    seen_by: Name | None = None


class Kinds(Declaration):
    names: tuple[Name, ...]
    owned: bool
    attributes: tuple[Parameter, ...]
    seen_by: Name | None = None
    invisible: bool = False


class Supply(Declaration):
    names: tuple[Name, ...]
    count: Expr


class Stacks(Declaration):
    height: Expr


class EnumItem(Node):
    name: Name
    last: Name | None
    symbol: Text | None


class Enum(Named):
    items: tuple[EnumItem, ...]


class Var(Named):
    keys: tuple[Expr, ...]
    type: Expr
    initial: Expr | None
    seen_by: Name | None = None


class Payoff(Var):
    """A variable for each player, which holds what that player takes from the game."""

    total: Expr | None = field(default=None, kw_only=True)


class Pile(Named):
    keys: tuple[Expr, ...]
    seen_by: Name | None


class TableRow(Node):
    key: Expr | None
    values: tuple[Expr, ...] | Diagram


class DataTable(Named):
    keys: tuple[Expr, ...]
    type: Expr | None
    rows: tuple[TableRow, ...]


class Track(Named):
    keys: tuple[Expr, ...]
    rows: tuple[TableRow, ...]


class Shapes(Declaration):
    freedoms: tuple[Name, ...]
    """`rotations` and `reflections`."""
    diagram: Diagram


class Region(Named):
    """`region name = points`, or `region name where` a condition on `x` and `y`."""

    points: Expr | None
    condition: Expr | None


class Grid(Node):
    shape: str
    """`square`, `hex` or `open`."""
    columns: Expr | None
    rows: Expr | None
    layers: tuple[Name, ...]
    condition: Expr | None


class Lines(Node):
    directions: tuple[Name, ...]
    condition: Expr | None


class Wraps(Node):
    directions: tuple[Name, ...]


class Line(Node):
    points: tuple[Name, ...]


class Spot(Node):
    name: Name
    x: Expr
    y: Expr


class PointNumbers(Node):
    numbers: Expr
    vertical: Name
    horizontal: Name


class Board(Declaration):
    name: Name | None
    parts: tuple[Grid | Lines | Wraps | Line | Spot | PointNumbers | Region, ...]


class Setup(Declaration):
    body: Suite


class Play(Declaration):
    body: Suite


class Def(Named):
    parameters: tuple[Parameter, ...]
    body: Expr | Suite


class Phase(Named):
    parameters: tuple[Parameter, ...]
    body: Suite


class Action(Named):
    follow_up: bool
    choices: tuple[Binder, ...]
    body: Suite

    @property
    def names(self) -> list[Name]:
        """Those of its choices and its lets."""
        return [p.name for p in (*self.choices, *self.body) if isinstance(p, (Binder, Let))]


class Rule(Declaration):
    name: Name | None
    form: str
    """`may`, `never`, `only`, `must`, `always`, `before`, `after`, `after declining`,
    `before turn`, `after turn` or `when stuck`."""
    actions: tuple[Name, ...] = ()
    """The one name `any` stands for them all."""
    condition: Expr | None = None
    body: Suite = ()
    goal: Rank | None = None
    defines: Action | None = None
    """The action that a `may` defines on the spot."""
    switch: Expr | None = None
    """A condition on the options. Unless it holds, the rule is no part of the game."""


class Drop(Declaration):
    names: tuple[Name, ...]


class Overlap(Declaration):
    names: tuple[Name, ...]


class Symbols(Declaration):
    entries: tuple[tuple[Text, Expr], ...]


class Look(Declaration):
    subject: Expr
    properties: tuple[Argument, ...]


class Notation(Declaration):
    format: Name
    tags: tuple[Argument, ...]


class Advantage(Declaration):
    value: Expr


class Show(Declaration):
    name: Name
    keys: tuple[Expr, ...]
    value: Expr


class Say(Declaration):
    opening: tuple[Name, ...]
    """The words after `say`: when to say it, and then what it is about."""
    others: tuple[Name, ...]
    body: Suite


class MoveList(Node):
    word: str
    """`play`, `legal`, `illegal` or `moves`."""
    moves: tuple[Text, ...]
    by: Name | None


class Expect(Node):
    condition: Expr


class ExpectedEnd(Node):
    word: str
    """`wins`, `loses`, `draw` or `none`."""
    players: tuple[Name, ...]
    by: Name | None


class Example(Declaration):
    title: str
    steps: tuple[Setting | Setup | MoveList | Expect | ExpectedEnd, ...]
