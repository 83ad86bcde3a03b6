"""Moves that are made at once.

Each player in turn only writes a choice down, in variables that no rule can read. When all have,
one moment carries the moves out. So nobody's legal moves can depend on what another has chosen, and
no back end needs to know of the idea.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Action, Form, Game, Instruction, Rule, Run, Variable
from ruleboard.dsl.core.pieces import BY_OWNER
from ruleboard.dsl.core.types import BOOL, Type
from ruleboard.dsl.core.walk import substitute, walk
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build
from ruleboard.dsl.lower.context import Context

_WITH_THE_MOVE = (Form.BEFORE, Form.AFTER)


@frozen
class Unsealing(Run):
    """Holds the place of that moment, until the actions and their memory are whole."""

    actions: tuple[int, ...] = ()


def check(game: Context, ask: s.Ask) -> None:
    """A sealed move does nothing by itself, so there must be no other way to make it."""
    asked = [n for n in s.walk(*game.book.declarations) if isinstance(n, s.Ask | s.Then)]
    alone = {
        call.name.key
        for node in asked
        if not (isinstance(node, s.Ask) and node.at_once)
        for call in node.offers
    }
    for call in ask.offers:
        if call.name.key in alone or not game.action_nodes[call.name.key].follow_up:
            message = f"'{call.name.key}' is made at once here, but can also be made alone"
            raise fault(message, call.span, "declare a 'follow-up' that is only ever made at once")


def sealed(game: Context, core: Game) -> Game:
    """The game with each `Unsealing` written out, and its actions left only to note a choice."""
    asked = {at for step in core.program if isinstance(step, Unsealing) for at in step.actions}
    if not asked:
        return core

    def note(name: str, type_: Type) -> int:
        variable = Variable(name, type_, (game.players,), None, "sealed", seen_by=BY_OWNER)
        return game.storage.add(variable)

    chosen, who = note("chosen", game.actions), game.local("player", game.players)
    actions, deeds = list(core.actions), {}
    for at in sorted(asked):
        action, mover = actions[at], x.Mover(game.players)
        kept = {note(f"{action.name} {c.local.name}", c.local.type): c for c in action.choices}
        deed = tuple(substitute(effect, {mover: who}) for effect in _deed(action, at, core.rules))
        deed = (*(e.Assign(v, (who,), x.Const(c.local.type, None)) for v, c in kept.items()), *deed)
        for variable, choice in kept.items():
            deed = (e.Bind(choice.local, x.Read(choice.local.type, variable, (who,)), deed),)
        picked = x.Compare(
            BOOL, "==", x.Read(game.actions, chosen, (who,)), x.Const(game.actions, at)
        )
        deeds[at] = e.If(picked, (e.Assign(chosen, (who,), x.Const(game.actions, None)), *deed))
        notes = [e.Assign(variable, (mover,), choice.local) for variable, choice in kept.items()]
        body = (e.Assign(chosen, (mover,), x.Const(game.actions, at)), *notes)
        actions[at] = evolve(action, body=body, opening=(), closing=(), sealed=chosen)

    def written(step: Instruction) -> Instruction:
        if not isinstance(step, Unsealing):
            return step
        each = tuple(deeds[at] for at in step.actions)
        return Run((e.ForEach(who, build.everything(game.players), each),), step.span)

    # What a rule does with a sealed move is now part of the moment. If `check` judged the rule by
    # what is left of it, it might call it idle, so it is marked as meant.
    rules, overlaps = [], list(core.overlaps)
    for rule in core.rules:
        left = tuple(c for c in rule.clauses if c.action not in asked)
        if rule.form not in _WITH_THE_MOVE or len(left) == len(rule.clauses):
            rules.append(rule)
        elif left:
            rules.append(evolve(rule, clauses=left))
            overlaps.append(frozenset([rule.name]))
    return evolve(
        core,
        actions=tuple(actions),
        rules=tuple(rules),
        overlaps=tuple(overlaps),
        program=tuple(map(written, core.program)),
        variables=tuple(game.storage.variables),
        slots=game.storage.slots,
    )


def _deed(action: Action, at: int, rules: Sequence[Rule]) -> e.Block:
    """All that making the move would have done, in the usual order."""
    if any(isinstance(node, e.Require) for node in walk(*action.body)):
        message = f"'{action.name}' is chosen before its effects run, so they cannot refuse it"
        raise fault(message, action.span, "put each 'require' at the head of the action")
    before, after = (
        [
            e.If(
                clause.condition,
                clause.effects,
                (),
                e.Credit(rule.name, rule.span, rule.description),
            )
            for rule in rules
            for clause in rule.clauses
            if rule.form is form and clause.action == at
        ]
        for form in _WITH_THE_MOVE
    )
    deed = (*action.opening, *before, *action.body, *after, *action.closing)
    for local, value in reversed(action.lets):
        deed = (e.Bind(local, value, deed),)
    return deed
