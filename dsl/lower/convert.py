"""How a value of one type stands for another: a kind for its points, a point for a set of one."""

from __future__ import annotations

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import (
    BOOL,
    POINT,
    POINTS,
    Bool,
    Enum,
    Int,
    SetOf,
    Type,
    Value,
    members,
)
from ruleboard.dsl.errors import GameFileError, Span, fault
from ruleboard.dsl.lower import build
from ruleboard.dsl.lower.context import NOTHING, Bag, Context, Term
from ruleboard.dsl.prose import indefinite
from ruleboard.dsl.spelling import normal

NUMBER = Int(0, 0)
"""Where a number is expected, any range will do."""


def same(a: Type, b: Type) -> bool:
    if isinstance(a, SetOf) and isinstance(b, SetOf):
        return same(a.member, b.member)
    return a == b or (isinstance(a, Int) and isinstance(b, Int))


def set_of(type_: Type) -> SetOf | None:
    return type_ if isinstance(type_, SetOf) else None if isinstance(type_, Bool) else SetOf(type_)


def is_pile(game: Context, term: Term) -> bool:
    return isinstance(term, x.Expr) and term.type == getattr(game, "pile_type", None)


def field_of(game: Context, type_: Type) -> int | None:
    """The one field of pieces that has values of this type."""
    if not isinstance(type_, Enum) or not hasattr(game, "pieces"):
        return None
    found = [at for at, field in enumerate(game.pieces.fields) if field.type == type_]
    return found[0] if len(found) == 1 or (found and found[0] <= OWNER) else None


def describe(thing: Term | Type) -> str:
    if isinstance(thing, Bag):
        return "a heap of pieces"
    type_ = thing.type if isinstance(thing, x.Expr) else thing
    if type_ in (BOOL, NOTHING):
        return "a condition" if type_ == BOOL else "none"
    if type_ == SetOf(NOTHING):
        return "an empty set"
    return indefinite(str(type_))


def mismatch(term: Term, want: Type, span: Span) -> GameFileError:
    found = term.type if isinstance(term, x.Expr) else None
    text = span.text if len(span.text) < 30 and "\n" not in span.text else "..."
    hint = f"put {describe(want)} here"
    if want == BOOL and isinstance(found, Int):
        hint = f"compare it with something, as in '{text} > 0'"
    elif want == BOOL and found == POINT:
        hint = f"say what holds of it, as in '{text} in empty'"
    elif want == BOOL and isinstance(found, Enum) and found.name == "kind":
        hint = f"say what is {text}, as in 'piece is {text}' or 'from is {text}'; or 'some {text}'"
    elif (
        want == BOOL
        and isinstance(found, Enum)
        and text.isidentifier()
        and found.labels
        and normal(text) not in found.labels
    ):
        hint = f"compare it with a value, as in '{text} is {found.labels[0]}'"
    elif found == POINT and isinstance(want, Enum) and want.name in ("kind", "player"):
        hint = f"for the piece there, write '{text}.{'kind' if want.name == 'kind' else 'owner'}'"
    elif want == BOOL:
        hint = f"write 'some {text}', 'no {text}', or test a point with 'in'"
    elif isinstance(want, Int) and (found is None or isinstance(found, (SetOf, Enum))):
        hint = f"count it with 'count({text})'"
    elif isinstance(found, SetOf) and not isinstance(want, SetOf):
        hint = f"take one with 'only({text})', or go through them with 'for each'"
    elif found == BOOL and isinstance(want, SetOf):
        hint = "join sets with & and |, and conditions with 'and' and 'or'"
    return fault(f"expected {describe(want)}, but this is {describe(term)}", span, hint, "type")


def demand(game: Context, term: Term, want: Type, span: Span) -> x.Expr:
    converted = convert(game, term, want)
    if converted is None:
        raise mismatch(term, want, span)
    return converted


def convert(game: Context, term: Term, want: Type) -> x.Expr | None:
    if isinstance(term, Bag):
        return convert(game, contents(game, term), want) if isinstance(want, SetOf) else None
    have = term.type
    if same(have, want):
        return term
    if have == NOTHING or (have == SetOf(NOTHING) and isinstance(want, SetOf)):
        return None if want == BOOL else build.nothing(game, want)
    if isinstance(have, Bool) or isinstance(want, Bool):
        return None
    if not isinstance(want, SetOf):
        return None if isinstance(have, SetOf) else _single(game, term, want)
    if isinstance(have, SetOf):
        return _set(game, term, want)
    return _to_set(game, term, want)


def _single(game: Context, term: x.Expr, want: Type) -> x.Expr | None:
    have = term.type
    if want == POINT and isinstance(have, Int) and isinstance(term, x.Const):
        point = game.board.find(str(term.value)) if hasattr(game, "board") else None
        return None if point is None else x.Const(POINT, point)
    if not (isinstance(have, Enum) and isinstance(want, Enum) and hasattr(game, "pieces")):
        return None
    if (shapes := game.shapes) and (have, want) == (shapes.placing_type, shapes.type):
        return build.mapped(game, "shape", want, term, lambda at: shapes.placings[at].shape)
    if have == game.pieces.type:
        field = field_of(game, want)
        return None if field is None else build.fold(game, x.FieldOf(want, term, field))
    if want == game.pieces.type:
        return new_piece(game, term)
    places = game.once(("namesakes", have, want), lambda: _namesakes(have, want))
    return build.mapped(game, "name", want, term, places.get) if places else None


def _namesakes(have: Enum, want: Enum) -> dict[int, int]:
    """Two enums stand for each other when all the names of one are among the other's."""
    index = {name: at for at, name in enumerate(want.labels)}
    places = {at: index[name] for at, name in enumerate(have.labels) if name in index}
    return places if len(places) == min(len(have.labels), len(want.labels)) else {}


def new_piece(game: Context, value: x.Expr) -> x.Expr | None:
    """The piece that a kind stands for, or a player or attribute that only one kind can have."""
    pieces, field = game.pieces, field_of(game, value.type)
    if field == KIND:
        return build.mapped(game, "new", pieces.type, value, pieces.new)
    kinds = [at for at, kind in enumerate(pieces.kinds) if field in kind.fields]
    if field is None or len(kinds) != 1:
        return None
    plain = x.Const(pieces.type, pieces.new(kinds[0]))
    return build.fold(game, x.WithField(pieces.type, plain, field, value))


def pieces_with(game: Context, field: int, value: Value) -> int:
    return sum(1 << at for at, values in enumerate(game.pieces.values) if values[field] == value)


def _to_set(game: Context, term: x.Expr, want: SetOf) -> x.Expr | None:
    have = term.type
    if isinstance(have, Int) and isinstance(want.member, Int):
        fits = have.low >= 0 and have.high < limits.SET_MEMBERS
        return build.gather(game, have, [term]) if fits else None
    if have == want.member:
        return build.gather(game, want.member, [term])
    if is_pile(game, term):
        return convert(game, Bag(((term, None),)), want) if want != POINTS else None
    if have in game.areas and want == POINTS:
        return build.mapped(game, "points", want, term, game.areas[have].__getitem__)
    if (shapes := game.shapes) and (have, want.member) == (shapes.type, shapes.placing_type):
        return build.mapped(game, "placings", want, term, shapes.laid)
    field = field_of(game, have)
    if field is not None and want == POINTS:
        return x.Having(POINTS, field, term)
    if field is not None and want.member == game.pieces.type:
        return build.mapped(game, "pieces", want, term, lambda v: pieces_with(game, field, v))
    if want == POINTS and hasattr(game, "pieces") and have == game.pieces.type:
        point = game.local("each", POINT)
        test = build.compare(game, "==", x.Top(have, point), term)
        return x.Filter(POINTS, point, x.Occupied(POINTS), test)
    single = _single(game, term, want.member)
    return None if single is None else build.gather(game, want.member, [single])


def _set(game: Context, term: x.Expr, want: SetOf) -> x.Expr | None:
    have = build.member_type(term)
    if (
        isinstance(term, x.Const)
        and (isinstance(have, Int) or want == POINTS)
        and have not in game.areas
    ):
        values = members(term.value or 0)
        items = [_to_set(game, build.constant(game, have, value), want) for value in values]
        known = [item for item in items if item is not None]
        if len(known) < len(items):
            return None
        return build.combine(game, "|", known) if known else build.constant(game, want, 0)
    if not isinstance(have, Enum) or is_pile(game, x.Const(have, None)):
        return None
    if _to_set(game, x.Local(have, -1, "probe"), want) is None:
        return None
    return build.union(game, term, lambda each: _to_set(game, each, want) or each)


def contents(game: Context, bag: Bag) -> x.Expr:
    """The set of the different pieces in a bag."""
    parts = []
    for place, among in bag.parts:
        found = x.Contents(SetOf(game.pieces.type), place)
        parts.append(found if among is None else build.combine(game, "&", [found, among]))
    return build.combine(game, "|", parts)


def tally(game: Context, bag: Bag, span: Span, piece: x.Expr | None = None) -> x.Expr:
    """How many pieces a bag holds, or how many copies of one."""
    counts: list[x.Expr] = []
    for place, among in bag.parts:
        if piece is not None:
            one = build.gather(game, game.pieces.type, [piece])
            among = one if among is None else build.combine(game, "&", [one, among])
        counts.append(x.Tally(build.MANY, place, among))
    return build.balanced(game, "+", counts, span)


def as_bag(game: Context, term: Term) -> Bag | None:
    if isinstance(term, Bag):
        return term
    return Bag(((term, None),)) if is_pile(game, term) else None


def as_set(game: Context, term: Term, span: Span) -> x.Expr:
    """A term as something to count or go through. A kind or a player means its points."""
    if bag := as_bag(game, term):
        return contents(game, bag)
    assert isinstance(term, x.Expr)
    if isinstance(term.type, SetOf):
        return term
    if isinstance(term.type, (Bool, Int)):
        raise mismatch(term, POINTS, span)
    return convert(game, term, POINTS) or demand(game, term, SetOf(term.type), span)


def fixed_board(game: Context, span: Span, what: str) -> FixedBoard:
    if not isinstance(game.board, FixedBoard):
        raise fault(f"{what} needs a board with edges", span, "this board is an open grid")
    return game.board
