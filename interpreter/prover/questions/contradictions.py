"""Whether a rule is impossible, or contradicts others. Each function lists its questions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core.game import Form
from ruleboard.interpreter.prover.encoding.events import Event, MoveEvent
from ruleboard.interpreter.prover.encoding.rules import EFFECTS, PROHIBITIONS, Rules
from ruleboard.interpreter.prover.questions.inquiry import Inquiry, joined, minimal, without
from ruleboard.interpreter.prover.replay import asking_engine, confirm, listed
from ruleboard.interpreter.prover.results import Finding, Question, Witness
from ruleboard.interpreter.prover.solving.sampling import Model
from ruleboard.interpreter.prover.solving.terms import FALSE

_ALTERING = (e.Transfer, e.Change, e.Carry)
_ENDING = (e.Finish, e.Lose)


def impossible(case: Inquiry, only: bool) -> Iterator[Question]:
    encoded, rule = case.encoded, case.rule

    def ways() -> Iterator[list[int]]:
        if case.form is Form.ALWAYS:
            yield encoded.obeys((rule,))
            return
        for event in encoded.events(rule):
            if isinstance(event, MoveEvent) and case.form not in EFFECTS:
                yield [event.meets(rule) * (-1 if only else 1), *case.described(event)]
                continue
            yield [event.fires(rule, (rule,)), *event.described()]
            together = joined(case.leading_to(event, rule, case.others), [rule])
            yield [event.fires(rule, together), *event.described(case.rules)]
            if case.form is Form.BEFORE and isinstance(event, MoveEvent):
                # It may be just what makes the move fail.
                yield [event.fires(rule, together), *event.described(case.others)]

    def ask() -> Finding | None:
        if any(map(case.solver.possible, ways())):
            return None
        subject = "" if None in encoded.clauses[rule] else " for no move,"
        where = "any" if subject else "no"
        message = f"Its condition holds{subject} in {where} arrangement of the pieces."
        return case.finding("impossible", (), message)

    yield ask


def negates(case: Inquiry) -> Iterator[Question]:
    encoded, possible = case.encoded, case.solver.possible

    def ask(other: int) -> Finding | None:
        moves = encoded.moves_of(other)
        plays = [(play, [play.meets(other), *play.described(case.others)]) for play in moves]
        for effects in ((), case.others):
            if any(possible([*given, play.spared(case.rule, effects)]) for play, given in plays):
                return None
        if not any(possible(given) for _, given in plays):
            return None
        return case.finding("negates", (other,), "It forbids every move that {} describes.")

    if case.form in PROHIBITIONS:
        unseen = without(encoded.only(case.others, Form.MAY, Form.MUST), case.seen)
        yield from (partial(ask, other) for other in unseen)


def forbidden(case: Inquiry) -> Iterator[Question]:
    encoded, rule = case.encoded, case.rule
    limits = encoded.only(case.others, *PROHIBITIONS)
    rest = without(case.rules, limits)

    def barred(chosen: Rules, permitted: bool = True) -> bool:
        rules = joined(rest, chosen)
        return not any(
            case.solver.possible(
                [m.meets(rule), *m.legal(rules, permitted), *case.assumed(m, rules)]
            )
            for m in encoded.moves_of(rule)
        )

    def ask() -> Finding | None:
        if not barred(limits):
            return None
        # A duty that nothing permits yet is judged as if its moves were permitted.
        permitted = not barred(())
        if not permitted and (not barred(limits, False) or barred((), False)):
            return None
        quoted = minimal(limits, lambda chosen: barred(chosen, permitted))
        return case.finding("forbidden", quoted, "Under {} it has no move in any position.")

    if case.form in (Form.MAY, Form.MUST) and limits:
        yield ask


def invariants(case: Inquiry) -> Iterator[Question]:
    others = case.encoded.only(case.others, Form.ALWAYS)

    def clash(chosen: Rules) -> bool:
        return not case.solver.possible(case.encoded.obeys((case.rule, *chosen)))

    def ask() -> Finding | None:
        if not clash(others):
            return None
        message = "No arrangement of the pieces satisfies it together with {}."
        return case.finding("invariants", minimal(others, clash), message)

    if case.form is Form.ALWAYS and others:
        yield ask


def _overruled(case: Inquiry, rules: Rules, tidy: bool = False) -> Witness | None:
    """A position where the duty has a move, but none among those that the earlier duties leave."""
    encoded, replayer, values, rule = case.encoded, case.replayer, case.values, case.rule
    earlier = encoded.only(without(rules, [rule]), Form.MUST)

    def refine(
        actions: tuple[int, ...], ours: MoveEvent, best: MoveEvent, model: Model, round_: int
    ) -> list[int]:
        with asking_engine():
            game, offers = replayer.game(rules), replayer.offering(actions, ours.situation)
            moves = listed(replayer.state(game, model, ours.position, offers))
            plays = (replayer.play_of(move, ours.situation) for move in moves)
            meeting = [
                m for m, play in zip(moves, plays, strict=True) if model.holds(play.meets(rule))
            ]
        return [
            -values.all([rival.meets(rule), -best.outranks(rival, earlier), *rival.legal(rules)])
            for rival in case.rivals(model, round_, meeting, [ours, best])
        ]

    def replayed(actions: tuple[int, ...], ours: MoveEvent, model: Model) -> Witness:
        with asking_engine():
            offers = replayer.offering(actions, ours.situation)
            games = map(replayer.game, (without(rules, earlier), rules))
            free, state = (replayer.state(game, model, ours.position, offers) for game in games)
            replayer.confirm_position(
                state, model, ours, case.invariants.at(ours, rules, case.solver)
            )
            move = replayer.find(free, model, ours)
            confirm(move is not None and replayer.find(state, model, ours) is None)
        return Witness(state, move)

    for actions, situation in encoded.assumptions.decisions:
        bound = [n for n in actions if any(n in encoded.clauses[duty] for duty in earlier)]
        for ours in (
            encoded.any_move(n, 0, situation) for n in actions if n in encoded.clauses[rule]
        ):
            for best in (encoded.any_move(n, 1, situation) for n in bound):
                wanted = [ours.meets(rule), best.outranks(ours, earlier), -best.meets(rule)]
                wanted += [*best.legal(rules), *case.real(ours, rules)]
                refiner = partial(refine, actions, ours, best)
                find = partial(case.example, ours) if tidy else case.solver.find
                model = find(wanted, refiner)
                if model is not None:
                    return replayed(actions, ours, model)
    return None


def duties(case: Inquiry) -> Iterator[Question]:
    encoded = case.encoded
    every = encoded.only(case.others, Form.MUST)
    earlier = tuple(duty for duty in every if duty < case.rule)
    limits = encoded.only(case.others, *PROHIBITIONS)
    rest = without(case.rules, (*every, *limits))

    def clash(*chosen: Rules) -> bool:
        return _overruled(case, joined(rest, *chosen)) is not None

    def ask() -> Finding | None:
        witness = _overruled(case, joined(rest, earlier, limits), tidy=True)
        if witness is None:
            return None
        needed = minimal(earlier, lambda chosen: clash(chosen, limits))
        if needed != earlier:
            witness = _overruled(case, joined(rest, needed, limits), tidy=True) or witness
        quoted = joined(needed, minimal(limits, lambda chosen: clash(needed, chosen)))
        message = "In some position it has a move, but none that can be made under {}."
        return case.finding("duties", quoted, message, witness=witness)

    if case.form is Form.MUST and earlier:
        yield ask


def _pieces_differ(case: Inquiry, other: int, event: Event) -> Iterator[list[int]]:
    for piece, (plain, ours, theirs) in event.tracks([(), (case.rule,), (other,)]):
        if FALSE not in (changed := [-ours.alike(plain), -theirs.alike(plain)]):
            yield [*changed, -ours.alike(theirs), piece.present]


def _results_differ(case: Inquiry, other: int, event: Event) -> Iterator[list[int]]:
    ours, theirs = (event.run((rule,)).results() for rule in (case.rule, other))
    differing = (
        case.values.both(literal, theirs.get(result - result % 3 + rival, FALSE))
        for result, literal in ours.items()
        for rival in range(3)
        if rival != result % 3
    )
    yield [case.values.any(differing)]


def _pair(case: Inquiry, other: int, events: list[Event], tracks: bool) -> Finding | None:
    ways = _pieces_differ if tracks else _results_differ
    real = (event for event in events if event.situation != "imagined")
    for event, differ in ((o, way) for o in real for way in ways(case, other, o)):
        wanted = [*differ, *case.real(event, case.rules)]
        model = case.example(event, wanted, case.refiner(event, case.rules))
        if model is None:
            continue
        state, move = case.witness(model, event, (case.rule, other))
        if not tracks:
            message = "In some position it and {} give one player different results."
            return case.finding("outcomes", (other,), message, witness=Witness(state, move))
        points = tuple(map(case.game.board.name, model.chosen(case.encoded.followed(False)[0])))
        message = "It and {} can each change the same piece, and differently."
        return case.finding("effects", (other,), message, witness=Witness(state, move, points))
    return None


def _pairs(case: Inquiry, sort: tuple[type[e.Effect], ...]) -> Iterator[Question]:
    for other in case.others if case.has(case.rule, *sort) else ():
        if other < case.rule and case.has(other, *sort):
            yield partial(_pair, case, other, case.shared(other), sort is _ALTERING)


def effects(case: Inquiry) -> Iterator[Question]:
    return _pairs(case, _ALTERING)


def outcomes(case: Inquiry) -> Iterator[Question]:
    return _pairs(case, _ENDING)
