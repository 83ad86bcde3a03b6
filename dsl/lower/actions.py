"""The choices of actions, and the ways of referring to one: `can`, `then` and asking."""

from __future__ import annotations

from itertools import takewhile

from attrs import evolve

from ruleboard.dsl import files
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Choice
from ruleboard.dsl.core.truth import logic
from ruleboard.dsl.core.types import BOOL, Enum, SetOf, Type
from ruleboard.dsl.errors import Source, fault, suggest
from ruleboard.dsl.lower import build, convert, loops
from ruleboard.dsl.lower.context import ActionHead, Context, Scope, Spoilt, Term, too_early
from ruleboard.dsl.lower.terms import condition, deeper, form, match_arguments, typed, value
from ruleboard.dsl.parse import parse


def declare(game: Context) -> None:
    for declaration in game.book.declarations:
        action = declaration.defines if isinstance(declaration, s.Rule) else declaration
        if isinstance(action, s.Action):
            with game.recovering():
                key, span = action.name.key, action.name.span
                if key == "stop":
                    hint = "choose another name"
                    raise fault("'stop' is the move that declines a follow-up", span, hint)
                if key in game.action_nodes:
                    hint = f"permit it with 'may {key} when ...', or choose another name"
                    message = f"there is already an action called '{key}'"
                    raise fault(message, span, hint, "duplicate")
                game.action_nodes[key] = action
    game.actions = Enum("action", tuple(game.action_nodes))
    game.names.types.setdefault("action", game.actions)
    for at, key in enumerate(game.action_nodes):
        game.names.add_constant(key, x.Const(game.actions, at))


def index(game: Context, name: s.Name) -> int:
    if name.key in game.action_nodes:
        places = game.once("actions", lambda: {k: at for at, k in enumerate(game.action_nodes)})
        return places[name.key]
    if name.key in game.book.spoilt or "use" in game.book.spoilt:
        raise Spoilt
    if not hasattr(game, "actions"):
        raise too_early(name.span)
    importing = _where_to_find(name.key)
    hint = "" if importing else suggest(name.key, game.action_nodes)
    if not hint:
        hint = importing or f"define it with 'action {name.key}(...):'"
        own = list(game.action_nodes)[:8]
        hint = f"this game has {', '.join(own)}; or {hint}" if own else hint
    raise fault(f"no action is called '{name.span.text}'", name.span, hint, "unknown", "no-action")


def _where_to_find(key: str) -> str:
    for library, path in files.libraries().items():
        for found in parse(Source(path.name, files.read_text(path)[0])).declarations:
            if isinstance(found, s.Action) and found.name.key == key:
                return f"import it with 'use {library}: {key}'"
    return ""


def _preamble(action: s.Action) -> list[s.Statement]:
    return list(takewhile(lambda line: isinstance(line, (s.Let, s.Require)), action.body))


def names_of(action: s.Action) -> list[str]:
    """The names that a rule about this action can use."""
    lets = [line for line in _preamble(action) if isinstance(line, s.Let)]
    return [binder.name.key for binder in action.choices] + [line.name.key for line in lets]


def signature(game: Context, action: s.Action) -> ActionHead:
    def lowered() -> ActionHead:
        with game.expansion.inside(action, action.name.span):
            return _signature(game, action)

    return game.once(action, lowered)


def _signature(game: Context, action: s.Action) -> ActionHead:
    scope = Scope(game)
    choices, lets, conditions = [], [], []
    names: dict[str, x.Local] = {}

    def name(node: s.Name, local: x.Local) -> None:
        if node.key in names:
            hint = "give each its own name"
            raise fault(f"this action already has a '{node.key}'", node.span, hint, "duplicate")
        names[node.key] = local

    for binder in action.choices:
        bound = loops.bind(deeper(scope, binder), binder)
        weight = convert.tally(game, bound.bag, binder.span, bound.local) if bound.bag else None
        choices.append(Choice(bound.local, bound.set, weight))
        name(binder.name, bound.local)
        scope = bound.scope
    for place, binder in enumerate(action.choices):
        choices[place] = evolve(choices[place], seen_by=_seers(scope, binder))
    preamble = _preamble(action)
    for line in preamble:
        if isinstance(line, s.Let):
            found = value(scope, line.value)
            lets.append((game.local(line.name.key, found.type), found))
            name(line.name, lets[-1][0])
            scope = deeper(scope, line).bind(line.name.key, lets[-1][0])
        elif isinstance(line, s.Require):
            conditions.append(condition(scope, line.condition))
    at, rest = index(game, action.name), action.body[len(preamble) :]
    return ActionHead(at, tuple(choices), tuple(lets), logic("and", conditions), names, rest)


def _seers(scope: Scope, binder: s.Binder) -> x.Expr | None:
    """The players who see a choice, besides the one who makes it."""
    who, game = binder.seen_by, scope.game
    if who is None:
        return None
    players = SetOf(game.players)
    if isinstance(who, s.Name) and who.key in ("everyone", "nobody"):
        return build.everything(game.players) if who.key == "everyone" else x.Const(players, 0)
    return typed(scope, who, players)


def offer(scope: Scope, call: s.Call) -> x.Offer:
    game = scope.game
    at = index(game, call.name)
    choices = [choice.local for choice in signature(game, game.action_nodes[call.name.key]).choices]
    given = match_arguments(call, [choice.name for choice in choices], 0)
    fixed = (typed(scope, given[c.name], c.type) if c.name in given else None for c in choices)
    return x.Offer(at, tuple(fixed))


def decider(scope: Scope, node: s.Expr | None) -> x.Expr:
    players = scope.game.players
    return x.Mover(players) if node is None else typed(scope, node, players)


def follower(scope: Scope, node: s.Expr | None) -> x.Expr:
    """Who decides a follow-up: after a move of chance, the player whose turn it is."""
    game, mover = scope.game, decider(scope, node)

    def has_chance() -> bool:
        nodes = s.walk(*game.book.declarations)
        return any(isinstance(n, (s.Then, s.Ask, s.Turn)) and n.player for n in nodes)

    if node is not None or not game.once("chance", has_chance):
        return mover
    return build.choose(x.IsNone(BOOL, mover), game.names.given["active"], mover)


@form(s.Can)
def _can(scope: Scope, node: s.Can, hint: Type | None) -> Term:
    return x.Can(BOOL, offer(scope, node.offer), decider(scope, node.player))
