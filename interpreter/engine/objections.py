"""Goes through the definition of a legal move, to find everything that is against one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from attrs import evolve, field, frozen

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.sayings import Occasion
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.errors import Span
from ruleboard.dsl.prose import listing, spaced
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.flow import Flow, Situation, deep, offers
from ruleboard.interpreter.engine.frame import STACKS, Cause, Decision, Meter
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.naming import in_words
from ruleboard.interpreter.engine.parts import CHANCE
from ruleboard.interpreter.engine.secrecy import secrets_of
from ruleboard.interpreter.engine.speech import Speaker

Kind = Literal[
    "over", "offer", "choice", "condition", "may", "never", "effect", "always", "follow-up", "must"
]
_RULED = 1000


@frozen
class Objection:
    """One reason why a move is illegal. `name` is the rule or action that it comes from."""

    kind: Kind
    name: str | None
    message: str
    span: Span | None
    progress: int = field(repr=False, eq=False)
    """How far the move got through the tests, to choose among the readings of a typed one."""


def _against(kind: Kind, cause: Cause, message: str, progress: int) -> Objection:
    return Objection(kind, cause.name, message, cause.span, progress)


def wording(flow: Flow, decision: Decision) -> str:
    """What a decision asks for, such as `jump (from c2) or stop`."""
    options = []
    for index, fixed in decision.offers:
        signature = flow.referee.signatures[index]
        given = [
            f"{name} {label(signature.board, type_, value)}"
            for (name, type_), value in zip(signature.choices, fixed, strict=True)
            if value is not None and type_ != flow.core.pieces.type
        ]
        options.append(signature.name + (f" ({', '.join(given)})" if given else ""))
    return listing([*options, "stop"] if decision.mode == "may" else options, "or")


def decider(flow: Flow, decision: Decision) -> str:
    return CHANCE if decision.player is None else flow.core.players.labels[decision.player]


def objections(flow: Flow, node: Situation, move: Move) -> list[Objection]:
    """Everything against a move that is known to be illegal, the deciding reason first."""
    decision = node.decision
    assert decision is not None
    if move.index < 0:
        message = "there is no follow-up that may be declined"
        if node.pending:
            message = f"{decider(flow, decision)} has to play {wording(flow, decision)}"
        return [Objection("offer", "stop", message, None, 0)]
    cause = Cause.of(flow.core.actions[move.index])
    with deep(cause):
        found = [
            _in_own_words(flow, node, move, one)
            for one in _objections(flow, node, decision, move, cause)
        ]
    return found or [_against("may", cause, f"there is no such way to {spaced(move.action)}", 0)]


def _in_own_words(flow: Flow, node: Situation, move: Move, found: Objection) -> Objection:
    """A refusal may be worked out on a guess, so its words may not look at anything hidden."""
    if not flow.core.sayings or found.name is None or found.kind == "offer":
        return found
    assert node.decision is not None
    secrets = secrets_of(flow.core)
    speaker = Speaker(flow.phrasebook, node.world, None, lambda part, _: any(secrets.peeks(part)))
    names = (choice.local.name for choice in flow.core.actions[move.index].choices)
    given = dict(zip(names, move.values, strict=True))
    said = speaker.say(Occasion.REFUSING, found.name, node.decision.player, given, move.index)
    text = " ".join(said.sentences).removesuffix(".")
    if not text:
        return found
    # It follows a colon, as the engine's own reasons do. A player's name keeps its capital.
    named = text.split()[0].removesuffix("'s").casefold() in flow.core.players.labels
    return evolve(found, message=text if named else text[0].lower() + text[1:])


def _objections(
    flow: Flow, node: Situation, decision: Decision, move: Move, cause: Cause
) -> Iterator[Objection]:
    referee, action, meter = flow.referee, flow.core.actions[move.index], Meter()
    situation = node.world, decision.player, meter, move.values
    verb, words = spaced(action.name), flow.words
    *domains, condition = referee.domains[move.index]
    outside = next((i for i, test in enumerate(domains) if not test.value(*situation)), None)
    if node.pending and not offers(decision, move):
        message = f"{decider(flow, decision)} has to play {wording(flow, decision)}"
        yield _against("offer", cause, message, -1 if outside is not None else 0)
        stuck = not node.moves_in_turn and referee.tests[Form.STUCK, None]
        if stuck and not action.follow_up and outside is None and condition.value(*situation):
            # The follow-up may be there only because this move, like every other, is illegal.
            yield from _forbidden(flow, node, decision, move, cause, 0)
        return
    if action.follow_up and not node.pending:
        yield _against("offer", cause, f"nothing calls on you to {verb} now", -1)
        return
    usable = action.follow_up or bool(referee.tests[Form.MAY, move.index])
    start = 1 if usable else -_RULED * 2
    if outside is not None:
        wanted = words.wanted(action, outside)
        message = _unfit(flow, node, move, outside) + (f": to {verb}, {wanted}" if wanted else "")
        # An action that could have gone on from the earlier choices is more likely meant.
        domain = action.choices[outside].domain
        others = referee.probe(action, move.index, domain).unit.value(*situation)
        open_ = any(True for _ in referee.compiler(move.index).members(domain.type)(others))
        yield _against("choice", cause, message, start + 2 * outside + (outside > 0 and open_))
        return
    if not condition.value(*situation):
        wanted = words.wanted(action, None)
        message = f"to {verb}, {wanted}" if wanted else f"there is no such way to {verb}"
        yield _against("condition", cause, message, start + 500)
        return
    found = list(_forbidden(flow, node, decision, move, cause, start + _RULED))
    yield from found
    steps = [] if found else flow.duties.narrowings(node.world, decision, node.pending[1:], meter)
    for rule, before, moves in steps:
        if move not in before or move in moves:
            continue
        names = [f"'{other}'" for other in moves[:3]] + ["others"] * (len(moves) > 3)
        message = f"{words.cited(rule)} calls for {listing(names, 'or')}"
        yield _against("must", rule, message, start + _RULED + 1)


def _unfit(flow: Flow, node: Situation, move: Move, at: int) -> str:
    """Names a choice that is not on offer, and for a shape, what lies in its way."""
    core, type_ = flow.core, move.types[at]
    if not is_placing(type_):
        return f"{list(move.choices.values())[at]} will not do"
    said = f"{in_words(core, type_, move.values[at])} will not do"
    covered = label(core.board, type_, move.values[at]).split(":")[1:]
    taken = set(map(core.board.name, node.world[STACKS]))
    # Where pieces can be invisible, the position may be only a guess.
    if secrets_of(core).invisible or not (blocked := [one for one in covered if one in taken]):
        return said
    return f"{said}, and {listing(blocked)} {'are' if blocked[1:] else 'is'} already occupied"


def _forbidden(
    flow: Flow, node: Situation, decision: Decision, move: Move, cause: Cause, progress: int
) -> Iterator[Objection]:
    referee, meter, mover = flow.referee, Meter(), decision.player
    situation = node.world, mover, meter, move.values
    refused, verb, cited = False, spaced(move.action), flow.words.cited
    for test in referee.tests[Form.NEVER, move.index]:
        if not test.value(*situation):
            refused = True
            yield _against("never", test.cause, f"{cited(test.cause)} forbids it", progress)
    permits = referee.tests[Form.MAY, move.index]
    if referee.plans[move.index].permits is not None and not any(
        test.value(*situation) for test in permits
    ):
        for test in permits:
            yield _against("may", test.cause, f"{cited(test.cause)} does not cover it", progress)
        if not permits:
            yield _against("may", cause, f"no rule lets you {verb}", progress)
        return
    trace: list[Any] = []
    try:
        made = referee.try_out(node.world, decision, move, meter, trace)
    except RuleError:
        if refused:
            return
        raise
    if made.failure:
        yield _against("effect", cause, f"it cannot be done: {made.failure}", progress)
        return
    for test in referee.tests[Form.ALWAYS, None]:
        if not test.value(made.world, mover, meter, (), node.world):
            yield _against("always", test.cause, f"it would break {cited(test.cause)}", progress)
    running = cause
    for event in trace:
        if isinstance(event, Cause):
            running = event
        elif isinstance(event, Decision) and event.mode == "must":
            if referee.offered(made.world, event, meter, 1):
                continue
            needed = wording(flow, event) or "a follow-up"
            message = f"{cited(running)} would call for {needed}, which could not be played"
            yield _against("follow-up", running, message, progress)
