"""A short digest of what a game means, whatever its layout, comments, descriptions or look.

Records and Lemma logs store the digest, so `FORMAT` is a file format: it is spelt out, and nothing
is taken from the names or the order of classes and their attributes. A row's word and the order of
its parts never change. A new class gets a new row, and a new attribute of an old class goes at the
end of its row behind a `+`: it then counts only where it differs from its default, so that every
game which does not use it keeps its digest.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from functools import cache
from typing import Any

import attrs

from ruleboard.dsl.core import board as b
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core import pieces as p
from ruleboard.dsl.core import types as t

FORMAT: dict[type, str] = {
    t.Bool: "Bool",
    t.Int: "Int low high",
    t.Enum: "Enum name labels",
    t.Point: "Point",
    t.SetOf: "SetOf member",
    b.FixedBoard: "FixedBoard shape directions names coordinates layers steps +wraps",
    b.OpenBoard: "OpenBoard directions lines kept",
    p.Field: "Field name type",
    p.Kind: "Kind name fields defaults supply +secrets +invisible",
    p.Pieces: "Pieces type fields kinds values",
    x.Const: "Const value",
    x.Let: "Let local value body",
    x.LookupTable: "Table entries",
    x.Lookup: "Lookup table keys",
    x.Not: "Not operand",
    x.Logic: "Logic op operands",
    x.Choose: "Choose condition then otherwise",
    x.Compare: "Compare op left right",
    x.IsNone: "IsNone operand",
    x.Arithmetic: "Arithmetic op left right",
    x.Gather: "Gather items",
    x.Combine: "Combine op operands",
    x.Member: "Member item set",
    x.Some: "Some set",
    x.Count: "Count set",
    x.First: "First set start",
    x.Filter: "Filter local set condition",
    x.Fold: "Fold op local set body",
    x.Endless: "Endless layers",
    x.Step: "Step way point direction",
    x.Shift: "Shift way points directions",
    x.Rays: "Rays way points directions through",
    x.Gate: "Gate direction open",
    x.Spread: "Spread way start gates",
    x.Between: "Between op start end",
    x.Coordinate: "Coordinate axis point",
    x.At: "At x y",
    x.FieldOf: "FieldOf piece field",
    x.WithField: "WithField piece field value",
    x.Mover: "Mover",
    x.Read: "Read variable keys",
    x.Occupied: "Occupied",
    x.Having: "Having field value",
    x.Top: "Top place",
    x.Contents: "Contents place",
    x.Tally: "Tally place among",
    x.Was: "Was operand",
    x.Recall: "Recall extent player",
    x.Offer: "Offer action fixed",
    x.Can: "Can offer player",
    e.Put: "Put piece place",
    e.Transfer: "Move source target piece",
    e.Change: "Change place field value",
    e.Carry: "Carry local points target",
    e.Assign: "Assign variable keys value",
    e.Require: "Require condition",
    e.Bind: "Bind local value body",
    e.If: "If condition then otherwise",
    e.ForEach: "ForEach local set body",
    e.While: "While condition body",
    e.Then: "Then mode player offers",
    e.Finish: "Finish winners scores",
    e.Lose: "Lose player",
    e.Remember: "Remember extent player digest",
    g.Variable: "Variable type keys initial origin +seen_by +shown",
    g.Payoff: "Payoff variable low high total",
    g.Pile: "Pile name keys seen_by",
    g.Choice: "Choice local domain weight +seen_by",
    g.Action: "Action name choices lets condition body follow_up opening closing +sealed",
    g.Clause: "Clause action condition effects goal",
    g.Rule: "Rule form clauses",
    g.Run: "Run effects",
    g.Jump: "Jump target unless",
    g.Begin: "Begin memory",
    g.Open: "Open",
    g.End: "End memory",
    g.Game: "Game players board pieces height pile_type piles variables setup actions rules "
    "program in_order +payoff",
}
"""For each class, its word in the digest and then the attributes that bear on play."""


@cache
def _row(cls: type) -> tuple[str, list[str], dict[str, object]]:
    word, *parts = FORMAT[cls].split()
    added = {name[1:]: attrs.fields_dict(cls)[name[1:]].default for name in parts if name[0] == "+"}
    return word, [name for name in parts if name[0] != "+"], added


def _key_order(entry: tuple[object, object]) -> str:
    return entry[0].value if isinstance(entry[0], b.Way) else str(entry[0])


def fingerprint(core: g.Game | x.Expr) -> str:
    """Sixteen hex digits that differ, in practice, for games that play differently."""
    digest = hashlib.sha256()
    # Locals and tables go by their order of appearance, which a change of layout leaves alone.
    slots: dict[int, int] = {}
    tables: dict[int, int] = {}
    stack: list[Any] = [core]
    while stack:
        item = stack.pop()
        cls: type = type(item)
        if cls is x.Local:
            word = f"local {slots.setdefault(item.slot, len(slots))}"
        elif cls is x.LookupTable and id(item) in tables:
            word = f"table {tables[id(item)]}"
        elif cls in FORMAT:
            if cls is x.LookupTable:
                tables[id(item)] = len(tables)
            word, parts, added = _row(cls)
            stack += [getattr(item, name) for name in parts]
            stack += [(n, getattr(item, n)) for n in added if getattr(item, n) != added[n]]
        elif isinstance(item, Mapping):
            word = f"map {len(item)}"
            stack += sorted(item.items(), key=_key_order)
        elif isinstance(item, (tuple, frozenset)):
            word = f"list {len(item)}"
            stack += item if isinstance(item, tuple) else sorted(item)
        elif isinstance(item, (b.Way, g.Form)):
            word = item.value
        elif isinstance(item, int):
            word = hex(item)
        elif item is None or isinstance(item, str):
            word = repr(item)
        else:
            raise TypeError(f"{cls.__name__} has no row in the fingerprint's format")
        digest.update(word.encode(errors="replace") + b"\0")
    return digest.hexdigest()[:16]
