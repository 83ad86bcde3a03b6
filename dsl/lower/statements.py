"""Statements to effects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import PLAYING, SEAT, TURNS
from ruleboard.dsl.core.truth import NO
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, SetOf
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import (
    actions,
    build,
    convert,
    data,
    diagrams,
    functions,
    loops,
    misnamed,
    past,
    references,
    repetition,
)
from ruleboard.dsl.lower.context import Bag, Scope
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.registry import BUILTINS, EFFECT
from ruleboard.dsl.lower.terms import condition, deeper, term, typed, value

_ARRANGING = ("setup", "position")


def block(scope: Scope, suite: Sequence[s.Statement]) -> e.Block:
    """Each statement gets its own error. A `let` holds the rest of its block."""
    game = scope.game
    effects: list[e.Effect] = []
    for at, node in enumerate(suite):
        if isinstance(node, s.Let):
            found, inner = term(scope, node.value), deeper(scope, node)
            if isinstance(found, (Bag, x.Const)):
                return (*effects, *block(inner.bind(node.name.key, found), suite[at + 1 :]))
            local = game.local(node.name.key, found.type)
            rest = block(inner.bind(node.name.key, local), suite[at + 1 :])
            return (*effects, e.Bind(local, found, rest))
        with game.recovering():
            effects += _statement(deeper(scope, node), node)
    return tuple(effects)


def when(test: x.Expr, then: e.Block, otherwise: e.Block = ()) -> e.Block:
    if isinstance(test, x.Const):
        return then if test.value else otherwise
    return (e.If(test, then, otherwise),)


def _statement(scope: Scope, node: s.Statement) -> e.Block:
    game = scope.game
    match node:
        case s.Do():
            return _do(scope, node.call)
        case s.Assign():
            return _assign(scope, node)
        case s.Require():
            if scope.moment != "body":
                hint = "in a rule, write 'never ACTION when ...' or use 'if'"
                raise fault("'require' belongs in an action", node.span, hint)
            return (e.Require(condition(scope, node.condition)),)
        case s.If():
            test = condition(scope, node.condition)
            return when(test, block(scope, node.then), block(scope, node.otherwise))
        case s.For():
            return _for(scope, node, node.binders)
        case s.While():
            return (e.While(condition(scope, node.condition), block(scope, node.body)),)
        case s.Repeat(count=s.Expr() as count):
            rounds = counted(scope, count)
            local = game.local("round", build.member_type(rounds))
            return (e.ForEach(local, rounds, block(scope, node.body)),)
        case s.Then():
            if scope.moment == "setup":
                hint = "ask for moves in a 'play:' block, or 'before turn when turns == 0'"
                raise fault("a setup cannot ask for a move", node.span, hint)
            mode: Any = node.mode
            offers = tuple(actions.offer(scope, call) for call in node.offers)
            return (e.Then(mode, actions.follower(scope, node.player), offers),)
        case s.GameEnd():
            return _result(scope, node)
        case s.ByScore():
            return _by_score(scope, node)
        case s.Diagram():
            return diagrams.lower(scope, node)
        case s.Start():
            raise fault("'start' belongs in a position", node.span, "put it last under 'given:'")
    hint = "in a rule, ask for a move with 'then ACTION by PLAYER'"
    if isinstance(node, s.Repeat):
        hint = "say how often: 'repeat 3 times:'"
    raise fault("this belongs in a 'play:' block or a phase", node.span, hint)


def counted(scope: Scope, count: s.Expr) -> x.Expr:
    """The set 1..count."""
    number = typed(scope, count, NUMBER)
    if isinstance(number, x.Const) and (number.value or 0) >= limits.SET_MEMBERS:
        message = f"this passes the limit of {limits.SET_MEMBERS - 1:,} rounds"
        raise fault(message, count.span, "use 'while'", "limit")
    return value(scope, s.Range(count.span, s.Numeral(count.span, 1), count))


def _for(scope: Scope, node: s.For, binders: Sequence[s.Binder]) -> e.Block:
    if not binders:
        return when(condition(scope, node.condition), block(scope, node.body))
    if node.start is not None:
        hint = "outside a 'play:' block, a loop always goes in order"
        raise fault("this loop cannot start 'from' anywhere", node.start.span, hint)
    bound = loops.bind(deeper(scope, binders[0]), binders[0])
    return (e.ForEach(bound.local, bound.set, _for(bound.scope, node, binders[1:])),)


def _result(scope: Scope, node: s.GameEnd) -> e.Block:
    game = scope.game
    players = SetOf(game.players)
    if node.word == "draw":
        return (e.Finish(x.Const(players, 0)),)
    who = x.Mover(game.players) if node.player is None else term(scope, node.player, game.players)
    span = (node.player or node).span
    single = convert.convert(game, who, game.players)
    if node.word == "lose" and single is not None:
        return (e.Lose(single),)
    set_ = convert.demand(game, single or who, players, span)
    if node.word == "lose":
        each = game.local("player", game.players)
        return (e.ForEach(each, set_, (e.Lose(each),)),)
    if isinstance(who, x.Mover) or isinstance(set_, x.Const):
        return () if build.is_empty(set_) else (e.Finish(set_),)
    winners = game.local("winners", players)
    return (e.Bind(winners, set_, when(x.Some(BOOL, winners), (e.Finish(winners),))),)


def _by_score(scope: Scope, node: s.ByScore) -> e.Block:
    game = scope.game
    type_ = SetOf(game.players)
    seats = [x.Const(game.players, at) for at in range(len(game.players.labels))]
    scores = tuple(typed(scope.bind("player", seat), node.rank.value, NUMBER) for seat in seats)
    winners = loops.best(scope, "player", x.Read(type_, PLAYING), node.rank)

    def unless_tied(best: x.Expr) -> x.Expr:
        alone = build.compare(game, "==", x.Count(Int(0, len(seats)), best), build.number(1))
        return build.choose(alone, best, x.Const(type_, 0))

    if node.ties == "draw":
        winners = build.share(game, winners, unless_tied)
    return (e.Finish(winners, scores),)


def _do(scope: Scope, call: s.Call) -> e.Block:
    game, key = scope.game, call.name.key
    if key == "setup" and scope.moment in _ARRANGING and not call.arguments:
        return _earlier_setup(scope, call)
    found = game.names.callee(call.name)
    if isinstance(found, s.Phase):
        raise fault(f"'{key}' is a phase", call.span, "use it in a 'play:' block or another phase")
    if isinstance(found, s.Def) and isinstance(found.body, tuple):
        entered = references.enter(scope, found, call)
        with game.expansion.inside(found, call.span), data.blaming(found, call.span):
            body = block(entered.scope, found.body)
        body = (*past.mark(scope, key), *body)
        for local, argument in reversed(entered.lets):
            body = (e.Bind(local, argument, body),)
        for local, set_ in entered.lifted:
            body = (e.ForEach(local, set_, body),)
        return body
    if game.names.has_builtin(key) and BUILTINS[key].result == EFFECT:
        effects: e.Block = BUILTINS[key].lower(scope, call)
        return effects
    if key in game.action_nodes:
        hint = f"ask for it with 'then {key}', or use move, put or remove"
        raise fault(f"'{key}' is an action, not an effect", call.name.span, hint, "type")
    if key in misnamed.vocabulary(scope):
        hint = "write an effect, such as move, put or remove, or use '='"
        raise fault(f"'{key}' is a value, and does nothing", call.name.span, hint, "type")
    raise misnamed.unknown(scope, call.name, "no effect")


def _earlier_setup(scope: Scope, call: s.Call) -> e.Block:
    """The statement `setup`: the game's own in a position, and the parent's in a variant."""
    declared = (d for book in scope.game.book.ancestry for d in book.declarations)
    setups = list(dict.fromkeys(d for d in declared if isinstance(d, s.Setup)))
    inside = [at for at, setup in enumerate(setups) if call in s.walk(setup)]
    earlier = setups[inside[0] + 1 :] if inside else setups
    return block(deeper(scope.fresh(), call), earlier[0].body) if earlier else ()


def _assign(scope: Scope, node: s.Assign) -> e.Block:
    game, target = scope.game, node.target
    if isinstance(target, s.Attribute):
        field = references.field_named(game, target.name.key)
        if field is not None:
            return _change(scope, node, target, field)
    counted = repetition.stated(game, target) if isinstance(target, s.Repetitions) else None
    remembered = counted or past.assignable(scope, target)
    stored = remembered or term(scope, target)
    if isinstance(stored, x.Mover):
        stored = x.Read(stored.type, SEAT)
    if not isinstance(stored, x.Read) or stored.variable == PLAYING:
        hint = "only a 'var' or a piece's attribute can; declare one, or name a value with 'let'"
        raise fault(f"'{target.span.text}' cannot be changed", target.span, hint, "type")
    if game.storage.variables[stored.variable].origin == "program":
        raise fault(
            f"'{target.span.text}' cannot be changed", target.span, "declare a 'var'", "type"
        )
    if (remembered or stored.variable in (SEAT, TURNS)) and scope.moment not in _ARRANGING:
        hint = "for another move write 'then ACTION'; for another order, a 'play:' block"
        message = f"only a setup or a position can set '{target.span.text}'"
        raise fault(message, target.span, hint, "type")
    new = _updated(scope, node, stored)
    if isinstance(new, x.Const):
        data.in_range(stored.type, new.value, node.value.span)
    if stored.variable == SEAT:
        game.starter = new if isinstance(new, x.Const) else None
    assign, shown = (
        e.Assign(stored.variable, stored.keys, new),
        game.storage.variables[stored.variable].shown,
    )
    if shown is None:
        return (assign,)
    # A new value is a new secret. This goes first, since the keys may turn on the old value.
    return e.Assign(shown, stored.keys, NO), assign


def _updated(scope: Scope, node: s.Assign, old: x.Expr) -> x.Expr:
    given = typed(scope, node.value, old.type)
    if node.op == "=":
        return given
    if isinstance(old.type, SetOf):
        return build.combine(scope.game, "|" if node.op == "+=" else "-", [old, given])
    number = convert.demand(scope.game, old, NUMBER, node.target.span)
    return build.arithmetic(scope.game, node.op[0], number, given, node.span)


def _change(scope: Scope, node: s.Assign, target: s.Attribute, field: int) -> e.Block:
    game = scope.game
    holder = term(scope, target.value, POINTS)
    if isinstance(holder, x.Expr) and holder.type == game.pieces.type:
        hint = "name the point or pile that it lies in"
        raise fault("a piece is changed where it lies", target.value.span, hint, "type")
    place = functions.place(scope, target.value)
    type_ = game.pieces.fields[field].type

    def change(where: x.Expr) -> e.Effect:
        new = _updated(scope, node, x.FieldOf(type_, x.Top(game.pieces.type, where), field))
        if isinstance(new, x.Const):
            data.in_range(type_, new.value, node.value.span)
        return e.Change(where, field, new)

    if node.op == "=" or place.type != POINTS:
        return (change(place),)
    each = game.local("each", POINT)
    return (e.ForEach(each, place, (change(each),)),)
