"""The past: `was`, and the hidden variables behind `last`, `turns since`, `times` and `ever`."""

from __future__ import annotations

from collections.abc import Iterable

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Variable
from ruleboard.dsl.core.pieces import KIND
from ruleboard.dsl.core.truth import YES, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, Type, blank
from ruleboard.dsl.core.walk import free_locals, substitute, walk
from ruleboard.dsl.errors import Span, fault, suggest
from ruleboard.dsl.lower import actions, build, convert
from ruleboard.dsl.lower.context import ActionHead, Context, Scope, Spoilt, Term
from ruleboard.dsl.lower.registry import builtin
from ruleboard.dsl.lower.terms import arguments, form, typed, value

_SINCE = Int(-1, limits.TURNS)
"""-1 during the turn in which the thing happened, so that it is 0 once that turn is counted."""
_TIMES = Int(0, limits.MOVES_IN_TURN + 1)
_EFFECTS = ("put", "move", "remove")


def _remember(game: Context, key: tuple[object, ...], variable: Variable) -> int:
    if key not in game.storage.memory:
        game.storage.memory[key] = game.storage.add(variable)
    return game.storage.memory[key]


@builtin("was(value)")
def _was(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    [node] = arguments(call)
    operand = value(scope, node, hint)
    if not isinstance(operand, x.Const):
        return x.Was(operand.type, operand)
    points = convert.convert(scope.game, operand, POINTS)
    return operand if points is None or isinstance(points, x.Const) else x.Was(POINTS, points)


@form(s.Last)
def _last(scope: Scope, node: s.Last, hint: Type | None) -> Term:
    return _last_of(scope, node, x.Mover(scope.game.players) if node.mine else None)


def _last_of(scope: Scope, node: s.Last, player: x.Expr | None) -> x.Expr:
    game, choice = scope.game, node.choice.key
    action = actions.index(game, node.action) if node.action else None
    type_ = game.actions if choice == "action" and action is None else _choice_type(scope, node)
    name = f"last {node.action.key}.{choice}" if node.action else f"last.{choice}"
    keys = () if player is None else (game.players,)
    variable = Variable(name, type_, keys, blank(type_), "past")
    at = _remember(game, ("last", action, choice, player is not None), variable)
    return x.Read(game.storage.variables[at].type, at, () if player is None else (player,))


def _choice_type(scope: Scope, node: s.Last) -> Type:
    """While an action's own choices are being lowered, they are taken to be points."""
    game, choice = scope.game, node.choice.key
    asked = [game.action_nodes[node.action.key]] if node.action else game.action_nodes.values()
    types = [
        POINT
        if action in game.expansion.open
        else actions.signature(game, action).names[choice].type
        for action in asked
        if choice in actions.names_of(action)
    ]
    if not types:
        known = [name for action in asked for name in actions.names_of(action)]
        hint = suggest(choice, known) or f"there are {', '.join(dict.fromkeys(known)) or 'none'}"
        subject = f"'{node.action.key}' has no" if node.action else "no action has a"
        raise fault(f"{subject} choice called '{choice}'", node.choice.span, hint, "unknown")
    return build.join([type_ for type_ in types if convert.same(type_, types[0])])


def of_player(scope: Scope, node: s.Expr, player: s.Expr) -> x.Expr | None:
    """`last.to[white]` or `ever(mine)[white]`; None for anything else."""
    if isinstance(node, s.Last) and not node.mine:
        return _last_of(scope, node, typed(scope, player, scope.game.players))
    if isinstance(node, s.Call) and node.name.key == "ever":
        return _ever_of(scope, node, typed(scope, player, scope.game.players))
    return None


def watch(game: Context, roots: Iterable[s.Node]) -> None:
    """Finds every `turns since` beforehand, since the effects that it counts from must know."""
    for node in s.walk(*roots):
        if isinstance(node, s.Since):
            variable = Variable(f"turns since {node.counted}", _SINCE, (), 0, "past")
            _remember(game, ("since", node.counted), variable)


@form(s.Since)
def _since(scope: Scope, node: s.Since, hint: Type | None) -> Term:
    return build.arithmetic(scope.game, "max", _since_read(scope, node), build.number(0), node.span)


def _since_read(scope: Scope, node: s.Since) -> x.Read:
    game, event = scope.game, node.event.key
    defined = [d.name.key for d in game.of(s.Def) if isinstance(d.body, tuple)]
    known = game.kinds.labels if node.moved else (*game.action_nodes, *defined, *_EFFECTS)
    if event not in known:
        if event in game.book.spoilt:
            raise Spoilt
        hint = suggest(event, known) or f"there are {', '.join(known)}"
        if not node.moved and event in game.kinds.labels:
            hint = f"write 'turns since {event} moved'"
        what = "kind of piece" if node.moved else "action or effect"
        raise fault(f"no {what} is called '{event}'", node.event.span, hint, "unknown")
    watch(game, [node])
    return x.Read(_SINCE, game.storage.memory["since", node.counted])


def mark(scope: Scope, event: str, when: x.Expr = YES) -> e.Block:
    """What notes that an action or effect has happened, if any rule asks how long ago."""
    at = scope.game.storage.memory.get(("since", event))
    if at is None or scope.moment in ("setup", "position"):
        return ()
    noted = (e.Assign(at, (), build.number(0 if scope.moment == "after turn" else -1)),)
    return noted if when == YES else (e.If(when, noted),)


def mark_moved(scope: Scope, source: x.Expr) -> e.Block:
    """What notes the kinds on top of a point or points that are about to be moved."""
    game, noted = scope.game, list[e.Effect]()
    for at, kind in enumerate(game.kinds.labels):
        if ("since", f"{kind} moved") in game.storage.memory and source.type in (POINT, POINTS):
            those = x.Having(POINTS, KIND, x.Const(game.kinds, at))
            if source.type == POINT:
                among: x.Expr = x.Member(BOOL, source, those)
            else:
                among = build.some(game, build.combine(game, "&", [source, those]))
            noted += mark(scope, f"{kind} moved", among)
    return tuple(noted)


@form(s.Times)
def _times(scope: Scope, node: s.Times, hint: Type | None) -> Term:
    key = ("times", actions.index(scope.game, node.action))
    variable = Variable(f"times {node.action.key} this turn", _TIMES, (), 0, "past")
    return x.Read(_TIMES, _remember(scope.game, key, variable))


@builtin("ever(points)", "point")
def _ever(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    return _ever_of(scope, call, x.Mover(scope.game.players))


def _ever_of(scope: Scope, call: s.Call, player: x.Expr) -> x.Expr:
    game, mover = scope.game, x.Mover(scope.game.players)
    [node] = arguments(call)
    now = typed(scope, node, POINTS)
    game.spend(sum(1 for _ in walk(now)), call.span)
    if free := free_locals(now):
        name = min(local.name for local in free)
        hint = "it can remember only a set that means the same at every move"
        raise fault(f"'ever' cannot depend on '{name}'", node.span, hint, "type")
    keys = (game.players,) if any(inner == mover for inner in walk(now)) else ()
    name = " ".join(call.span.text.casefold().split())
    # Inside a def, the same words can mean different sets.
    variable = Variable(name, POINTS, keys, 0, "past")
    at = _remember(game, ("ever", now if _bound_in(scope, node) else name), variable)
    game.storage.watched[at] = now
    earlier = x.Read(POINTS, at, (player,) if keys else ())
    return x.Combine(POINTS, "|", (earlier, substitute(now, {mover: player})))


def _bound_in(scope: Scope, node: s.Expr) -> bool:
    return any(isinstance(inner, s.Name) and inner.key in scope.names for inner in s.walk(node))


def assignable(scope: Scope, node: s.Expr) -> x.Read | None:
    """The variable behind a phrase about the past, which a position may set."""
    inner = node.value if isinstance(node, s.Index) else node
    if isinstance(node, s.Since):
        return _since_read(scope, node)
    if isinstance(inner, (s.Last, s.Times)) or (
        isinstance(inner, s.Call) and inner.name.key == "ever"
    ):
        found = value(scope, node)
        found = found.operands[0] if isinstance(found, x.Combine) else found
        return found if isinstance(found, x.Read) else None
    return None


def _count_up(game: Context, at: int, span: Span) -> e.Effect:
    type_ = game.storage.variables[at].type
    assert isinstance(type_, Int)
    more = build.arithmetic(game, "+", x.Read(type_, at), build.number(1), span)
    return e.Assign(at, (), build.arithmetic(game, "min", more, build.number(type_.high), span))


def opening(game: Context, action: s.Action, signature: ActionHead) -> e.Block:
    noted = list(mark(Scope(game), action.name.key))
    if (at := game.storage.memory.get(("times", signature.index))) is not None:
        noted.append(_count_up(game, at, action.span))
    for at, now in game.storage.watched.items():
        seats = [x.Const(game.players, p) for p in range(len(game.players.labels))]
        for keys in [(seat,) for seat in seats] if game.storage.variables[at].keys else [()]:
            seen = substitute(now, {x.Mover(game.players): keys[0]}) if keys else now
            noted.append(
                e.Assign(at, keys, x.Combine(POINTS, "|", (x.Read(POINTS, at, keys), seen)))
            )
    return tuple(noted)


def closing(game: Context, signature: ActionHead) -> e.Block:
    noted: list[e.Effect] = []
    for key, at in game.storage.memory.items():
        if key[0] == "last" and key[1] in (None, signature.index):
            type_ = game.storage.variables[at].type
            made: x.Expr | None = signature.names.get(str(key[2]))
            if key[1:3] == (None, "action"):
                made = x.Const(game.actions, signature.index)
            if made is None or not convert.same(made.type, type_):
                made = build.nothing(game, type_)
            assign = e.Assign(at, (x.Mover(game.players),) if key[3] else (), made)
            by_player = negate(x.IsNone(BOOL, x.Mover(game.players)))
            noted.append(e.If(by_player, (assign,)) if key[3] else assign)
    return tuple(noted)


def turn_begins(game: Context) -> e.Block:
    kept = game.storage.memory.items()
    return tuple(e.Assign(at, (), build.number(0)) for key, at in kept if key[0] == "times")


def turn_ends(game: Context, span: Span) -> e.Block:
    return tuple(
        _count_up(game, at, span) for key, at in game.storage.memory.items() if key[0] == "since"
    )
