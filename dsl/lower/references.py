"""Names, calls, attributes and indexing: each comes to a constant, a definition or some data."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.static import NotStatic
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, SetOf, Type, Value, blank
from ruleboard.dsl.core.walk import substitute
from ruleboard.dsl.errors import Span, fault, suggest
from ruleboard.dsl.lower import build, convert, data, geometry, misnamed, operators, past
from ruleboard.dsl.lower.context import Bag, Context, Deferred, Keyed, Scope, Term
from ruleboard.dsl.lower.namespace import Meaning, needs_arguments
from ruleboard.dsl.lower.registry import BUILTINS, EFFECT
from ruleboard.dsl.lower.terms import form, match_arguments, term, typed

_SMALL = 500
_GIVE_WAY = ("leaps", "rides", "straight")
"""Functions that came after the first release. A file's kind or attribute keeps such a name."""


@form(s.Name)
def _name(scope: Scope, node: s.Name, hint: Type | None) -> Term:
    game = scope.game
    if node.key in scope.names:
        bound = scope.names[node.key]
        return term(bound.scope, bound.node, hint) if isinstance(bound, Deferred) else bound
    game.names.meant[node], found = _choose(scope, node, hint)
    misnamed.check_equipment(game, node, found)
    return found


def _choose(scope: Scope, node: s.Name, hint: Type | None) -> tuple[Meaning, Term]:
    """The first meaning of the type that is wanted, or else the first that can stand for it."""
    game = scope.game
    found: list[tuple[Meaning, Term]] = []
    meanings = list(game.names.meanings(node))
    for meaning in meanings:
        if found and isinstance(meaning, s.Def) and not _suits(game, found, hint, meaning):
            continue
        one = _bare(scope, meaning, node, hint)
        if one is None:
            continue
        if (
            hint is None
            or isinstance(one, Bag)
            or convert.same(one.type, hint)
            or (isinstance(hint, SetOf) and convert.same(one.type, hint.member))
            or (isinstance(meaning, s.Named) and convert.convert(game, one, hint))
        ):
            return meaning, one
        found.append((meaning, one))
    if hint is not None and found:
        return next((pair for pair in found if convert.convert(game, pair[1], hint)), found[0])
    if meanings and isinstance(meanings[0], s.Named):
        return meanings[0], _use(scope, meanings[0], s.Call(node.span, node, ()), hint)
    raise misnamed.unknown(scope, node, expected=hint)


def _suits(
    game: Context, found: list[tuple[Meaning, Term]], hint: Type | None, hidden: s.Def
) -> bool:
    """A standard definition is tried only where the game's own meaning of its name cannot be."""
    useless = hint is not None and not any(convert.convert(game, one, hint) for _, one in found)
    return useless and game.names.declared.get(hidden.name.key) is None


def _bare(scope: Scope, meaning: Meaning, node: s.Name, hint: Type | None) -> Term | None:
    """What a meaning comes to without arguments, if it needs none."""
    if isinstance(meaning, x.Expr):
        return meaning
    if isinstance(meaning, s.Phase):
        return None
    if isinstance(meaning, s.Def):
        if isinstance(meaning.body, tuple) or needs_arguments(meaning):
            return None
        return _expand(scope, meaning, s.Call(node.span, node, ()), hint)
    keyed = data.keyed(scope, meaning, node.span)
    return keyed.whole if keyed.keys else keyed.read(())


def field_named(game: Context, key: str) -> int | None:
    fields = game.pieces.fields if hasattr(game, "pieces") else ()
    return next((at for at, field in enumerate(fields) if field.name == key), None)


def _is_own(scope: Scope, key: str) -> bool:
    game, local = scope.game, scope.names.get(key)
    is_kind = hasattr(game, "kinds") and (
        key in game.kinds.labels or (isinstance(local, x.Expr) and local.type == game.kinds)
    )
    return is_kind or field_named(game, key) is not None


@form(s.Call)
def _call(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, key = scope.game, call.name.key
    own = key in _GIVE_WAY and call.span.source not in game.book.libraries and _is_own(scope, key)
    if not own and (entry := game.names.builtin(call.name)) and entry.result != EFFECT:
        result: Term = entry.lower(scope, call, hint)
        return result
    found, kind = game.names.callee(call.name), scope.names.get(key)
    if isinstance(kind, x.Expr) and kind.type == getattr(game, "kinds", None):
        return _piece(scope, kind, call.arguments)
    declared = found is game.names.declared.get(key, 0)
    if hasattr(game, "kinds") and key in game.kinds.labels and not declared:
        return _piece(scope, x.Const(game.kinds, game.kinds.labels.index(key)), call.arguments)
    if found is not None and (declared or not own):
        return _use(scope, found, call, hint)
    if field_named(game, key) is not None:
        holder = match_arguments(call, ["piece"], 1)["piece"]
        return _attribute(scope, s.Attribute(call.span, holder, call.name), hint)
    if game.names.has_builtin(key):
        raise _is_an_effect(call)
    if key in scope.names or any(game.names.meanings(call.name)):
        message = f"'{key}' takes nothing in brackets"
        raise fault(message, call.span, f"write just '{key}'", "arguments")
    raise misnamed.unknown(scope, call.name, "no function")


def _is_an_effect(call: s.Call) -> Exception:
    message = f"'{call.name.key}' does something, and has no value"
    return fault(message, call.name.span, "put it after a ':', on a line of its own", "type")


def _use(scope: Scope, found: s.Named, call: s.Call, hint: Type | None) -> Term:
    if isinstance(found, s.Def) and not isinstance(found.body, tuple):
        return _expand(scope, found, call, hint)
    if isinstance(found, (s.Def, s.Phase)):
        raise _is_an_effect(call)
    keys = [argument.value for argument in call.arguments]
    return read(scope, data.keyed(scope, found, call.span), keys, call.name.key, call.span)


def read(scope: Scope, keyed: Keyed, keys: Sequence[s.Expr], name: str, span: Span) -> x.Expr:
    if len(keys) != len(keyed.keys):
        usage = f"{name}[{', '.join(map(str, keyed.keys))}]" if keyed.keys else name
        message = f"'{name}' has one entry per {' and '.join(map(str, keyed.keys)) or 'game'}"
        raise fault(message, span, f"write {usage}", "arguments")
    return keyed.read(tuple(typed(scope, k, t) for k, t in zip(keys, keyed.keys, strict=True)))


@form(s.Index)
def _index(scope: Scope, node: s.Index, hint: Type | None) -> Term:
    target = node.value
    if isinstance(target, s.Name):
        for found in scope.game.names.meanings(target):
            if isinstance(found, (s.Var, s.DataTable, s.Pile, s.Track)):
                scope.game.names.meant[target] = found
                keyed = data.keyed(scope, found, node.span)
                return read(scope, keyed, node.keys, target.key, node.span)
    elif len(node.keys) == 1 and (remembered := past.of_player(scope, target, node.keys[0])):
        return remembered
    term(scope, target)
    hint_ = "only a var, table or pile declared with 'per' does"
    raise fault("this takes nothing in square brackets", target.span, hint_, "type")


@form(s.Attribute)
def _attribute(scope: Scope, node: s.Attribute, hint: Type | None) -> Term:
    game, key = scope.game, node.name.key
    # A placing has a shape as well as a piece, and the built-in knows them both.
    field = None if key == "shape" and game.shapes else field_named(game, key)
    found = game.names.callee(node.name)
    if field is None and key not in ("x", "y"):
        if found is None and (not game.names.has_builtin(key) or BUILTINS[key].result == EFFECT):
            known = [f.name for f in game.pieces.fields] if hasattr(game, "pieces") else []
            mend = suggest(key, [*known, *game.names.declared]) or f"pieces have {', '.join(known)}"
            raise fault(f"no attribute is called '{key}'", node.name.span, mend, "unknown")
        argument = s.Argument(node.value.span, None, node.value)
        return _call(scope, s.Call(node.span, node.name, (argument,)), hint)
    holder = term(scope, node.value)
    if field is not None:
        piece = piece_at(game, holder, node.value.span)
        return build.fold(game, x.FieldOf(game.pieces.fields[field].type, piece, field))
    if isinstance(holder, x.Expr) and holder.type == game.board.directions:
        return geometry.component(game, holder, key)
    return geometry.coordinate(game, one_point(game, holder, node.value.span), key)


def one_point(game: Context, holder: Term, span: Span) -> x.Expr:
    """A point; of a set, its first point."""
    return convert.convert(game, holder, POINT) or build.first(
        game, convert.demand(game, holder, POINTS, span)
    )


def piece_at(game: Context, holder: Term, span: Span) -> x.Expr:
    """A piece itself, or the top one of a point or pile."""
    if isinstance(holder, x.Expr) and holder.type == game.pieces.type:
        return holder
    if isinstance(holder, x.Expr) and convert.is_pile(game, holder):
        return x.Top(game.pieces.type, holder)
    return x.Top(game.pieces.type, one_point(game, holder, span))


@form(s.Owned)
def _owned(scope: Scope, node: s.Owned, hint: Type | None) -> Term:
    game = scope.game
    owner = s.Argument(node.owner.span, s.Name(node.owner.span, "owner"), node.owner)
    typed(scope, node.owner, game.players)
    return _piece(scope, typed(scope, node.kind, game.kinds), (owner,))


def _piece(scope: Scope, kind: x.Expr, arguments: Sequence[s.Argument]) -> x.Expr:
    """`card(5, red)`: attributes in order or by name, and an owner anywhere among them."""
    game = scope.game
    pieces = game.pieces
    piece = convert.new_piece(game, kind)
    assert piece is not None
    known = (
        pieces.kinds[kind.value] if isinstance(kind, x.Const) and kind.value is not None else None
    )
    fields = [at for at in (known.fields if known else range(len(pieces.fields))) if at != KIND]
    left = [at for at in fields if at != OWNER]
    for argument in arguments:
        flag = field_named(game, argument.value.key) if isinstance(argument.value, s.Name) else None
        if argument.name is not None:
            field = field_named(game, argument.name.key)
        elif flag in left and flag is not None and pieces.fields[flag].type == BOOL:
            field = flag
        else:
            expected = pieces.fields[left[0]].type if left else game.players
            given = term(scope, argument.value, expected)
            is_owner = isinstance(given, x.Expr) and given.type == game.players
            field = OWNER if (is_owner and OWNER in fields) or not left else left[0]
        if field is None or field not in fields:
            has = ", ".join(pieces.fields[at].name for at in fields) or "no owner and no attributes"
            name = known.name if known else "piece"
            raise fault(f"a {name} cannot have this", argument.span, f"it has {has}", "arguments")
        left = [at for at in left if at != field]
        name, type_ = pieces.fields[field].name, pieces.fields[field].type
        named = field == flag and argument.name is None and type_ == BOOL
        new = YES if named else typed(scope, argument.value, type_)
        piece = build.fold(game, x.WithField(pieces.type, piece, field, new))
        if isinstance(piece, x.Const) and piece.value is None:
            hint = f"it runs from {type_.low} to {type_.high}" if isinstance(type_, Int) else ""
            raise fault(f"no piece has this {name}", argument.span, hint, "type")
    return piece


@frozen
class Entered:
    """A definition's parameters, bound: by `lets`, and `lifted` where a set was given for one."""

    scope: Scope
    lets: tuple[tuple[x.Local, x.Expr], ...]
    lifted: tuple[tuple[x.Local, x.Expr], ...]

    def wrapped(self, body: x.Expr) -> x.Expr:
        for local, value in reversed(self.lets):
            body = build.let(local, value, body)
        return body


def enter(scope: Scope, found: s.Def | s.Phase, call: s.Call) -> Entered:
    """An effect sees its arguments as they were at the call; an expression cannot tell."""
    game = scope.game
    keys = [parameter.name.key for parameter in found.parameters]
    required = sum(parameter.default is None for parameter in found.parameters)
    given = match_arguments(call, keys, required)
    inner, lets, lifted = scope.fresh(), [], []
    pure = not isinstance(found.body, tuple)
    for key, parameter in zip(keys, found.parameters, strict=True):
        home, node = (scope, given[key]) if key in given else (inner, parameter.default)
        if node is None:
            raise fault(f"'{found.name.key}' is missing its '{key}'", call.span, code="arguments")
        want = data.type_named(inner, parameter.type) if parameter.type else None
        argument = term(home, node, want)
        if want is not None:
            converted = convert.convert(game, argument, want)
            many = None if converted or isinstance(want, SetOf) else convert.set_of(want)
            if many and (set_ := convert.convert(game, argument, many)):
                lifted.append((game.local(key, many.member), set_))
                inner = inner.bind(key, lifted[-1][0])
                continue
            argument = converted or convert.demand(game, argument, want, node.span)
        elif isinstance(argument, x.Const) and operators.is_flexible(home, node):
            inner = inner.bind(key, Deferred(node, home))
            continue
        if not (
            isinstance(argument, (Bag, x.Const, x.Local)) or (pure and build.is_plain(argument))
        ):
            lets.append((game.local(key, argument.type), argument))
            argument = lets[-1][0]
        inner = inner.bind(key, argument)
    return Entered(inner, tuple(lets), tuple(lifted))


def _expand(scope: Scope, found: s.Def, call: s.Call, hint: Type | None) -> Term:
    game, body = scope.game, found.body
    assert not isinstance(body, tuple)
    entered = enter(scope, found, call)

    def lowered() -> tuple[Term, int]:
        before = game.expansion.spent
        with game.expansion.inside(found, call.span), data.blaming(found, call.span):
            result = term(entered.scope, body, hint)
        cost, game.expansion.spent = game.expansion.spent - before, before
        return (_by_mover(game, found, result) if cost < _SMALL else result), cost

    arguments = tuple(entered.scope.names.values())
    if not found.parameters:
        result, cost = game.once((found, hint), lowered)
    elif all(isinstance(one, x.Const) for one in arguments):
        # Only a constant is shared: each copy of anything else needs locals of its own.
        key = (found, hint, scope.moment, arguments)
        result, cost = game.expansion.constants.get(key) or lowered()
        if isinstance(result, x.Const):
            game.expansion.constants[key] = result, cost
    else:
        result, cost = lowered()
    game.spend(cost, call.span)
    if isinstance(result, Bag):
        wrap = entered.wrapped
        result = Bag(tuple((wrap(place), among and wrap(among)) for place, among in result.parts))
        if not entered.lifted:
            return result
        result = convert.contents(game, result)
    result = entered.wrapped(result)
    for local, set_ in entered.lifted:
        if not isinstance(result.type, SetOf):
            if result.type == BOOL:
                raise convert.mismatch(set_, local.type, call.span)
            result = operators.singleton(game, result, call.span)
        result = build.fold(game, x.Fold(result.type, "union", local, set_, result))
    return result


def _by_mover(game: Context, found: s.Def, result: Term) -> Term:
    """A definition that depends on nothing but the mover, such as `forward`, becomes a table."""
    if found.parameters or not isinstance(result, (x.Filter, x.Fold, x.Let, x.Combine)):
        return result
    if not hasattr(game, "players"):
        return result
    mover = x.Mover(game.players)
    seat = game.local("mover", game.players)
    general = substitute(result, {mover: seat})
    with suppress(NotStatic):
        if game.static.value(general, {seat.slot: None}) == blank(result.type):
            seats = range(len(game.players.labels))
            entries: dict[tuple[int, ...], Value] = {
                (p,): game.static.value(general, {seat.slot: p}) for p in seats
            }
            return x.Lookup(result.type, x.LookupTable(found.name.key, entries), (mover,))
    return result
