"""The syntax of what stands at the margin of a file."""

from __future__ import annotations

from attrs import field

from ruleboard.dsl.syntax.expressions import Argument, Binder, Expr, Name, Rank, Text
from ruleboard.dsl.syntax.nodes import Node, node
from ruleboard.dsl.syntax.statements import Diagram, Suite


@node
class Declaration(Node):
    description: str = field(default="", kw_only=True)
    replaces: bool = field(default=False, kw_only=True)


@node
class Named(Declaration):
    name: Name


@node
class Header(Declaration):
    title: str
    parent: Name | Text | None


@node
class Note(Declaration):
    word: str
    """`about` or `by`."""
    text: str


@node
class Language(Declaration):
    version: int


@node
class Use(Declaration):
    library: Name | Text
    names: tuple[Name, ...]


@node
class Option(Named):
    values: Expr
    default: Expr | None


@node
class Setting(Declaration):
    name: Name
    value: Expr


@node
class Seat(Node):
    name: Name
    facing: Name | None


@node
class Players(Declaration):
    seats: tuple[Seat, ...]


@node
class Parameter(Node):
    """Of a `def` or a `phase`; also an attribute of a piece."""

    name: Name
    type: Expr | None
    default: Expr | None


@node
class Piece(Declaration):
    names: tuple[Name, ...]
    owned: bool
    attributes: tuple[Parameter, ...]


@node
class Supply(Declaration):
    names: tuple[Name, ...]
    count: Expr


@node
class Stacks(Declaration):
    height: Expr


@node
class EnumItem(Node):
    name: Name
    last: Name | None
    symbol: Text | None


@node
class Enum(Named):
    items: tuple[EnumItem, ...]


@node
class Var(Named):
    keys: tuple[Expr, ...]
    type: Expr
    initial: Expr | None


@node
class Pile(Named):
    keys: tuple[Expr, ...]
    seen_by: Name | None


@node
class TableRow(Node):
    key: Expr | None
    values: tuple[Expr, ...] | Diagram


@node
class DataTable(Named):
    keys: tuple[Expr, ...]
    type: Expr | None
    rows: tuple[TableRow, ...]


@node
class Region(Named):
    """`region name = points`, or `region name where` a condition on `x` and `y`."""

    points: Expr | None
    condition: Expr | None


@node
class Grid(Node):
    shape: str
    """`square`, `hex` or `open`."""
    columns: Expr | None
    rows: Expr | None
    layers: tuple[Name, ...]
    condition: Expr | None


@node
class Lines(Node):
    directions: tuple[Name, ...]
    condition: Expr | None


@node
class Line(Node):
    points: tuple[Name, ...]


@node
class Spot(Node):
    name: Name
    x: Expr
    y: Expr


@node
class Numbering(Node):
    numbers: Expr
    vertical: Name
    horizontal: Name


@node
class Board(Declaration):
    name: Name | None
    parts: tuple[Grid | Lines | Line | Spot | Numbering | Region, ...]


@node
class Setup(Declaration):
    body: Suite


@node
class Play(Declaration):
    body: Suite


@node
class Def(Named):
    parameters: tuple[Parameter, ...]
    body: Expr | Suite


@node
class Phase(Named):
    parameters: tuple[Parameter, ...]
    body: Suite


@node
class Action(Named):
    follow_up: bool
    choices: tuple[Binder, ...]
    body: Suite


@node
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


@node
class Drop(Declaration):
    names: tuple[Name, ...]


@node
class Overlap(Declaration):
    names: tuple[Name, ...]


@node
class Symbols(Declaration):
    entries: tuple[tuple[Text, Expr], ...]


@node
class Look(Declaration):
    subject: Expr
    properties: tuple[Argument, ...]


@node
class Show(Declaration):
    name: Name
    keys: tuple[Expr, ...]
    value: Expr


@node
class MoveList(Node):
    word: str
    """`play`, `legal`, `illegal` or `moves`."""
    moves: tuple[Text, ...]
    by: Name | None


@node
class Expect(Node):
    condition: Expr


@node
class Outcome(Node):
    word: str
    """`wins`, `loses`, `draw` or `none`."""
    players: tuple[Name, ...]
    by: Name | None


@node
class Example(Declaration):
    title: str
    steps: tuple[Setting | Setup | MoveList | Expect | Outcome, ...]
