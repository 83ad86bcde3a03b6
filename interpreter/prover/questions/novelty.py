"""Whether a rule follows from others of its own sort."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, product
from typing import Any

from attrs import evolve

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import TURNS, Clause, Form, Rule
from ruleboard.dsl.core.types import BOOL
from ruleboard.interpreter import Game
from ruleboard.interpreter.prover.encoding.effects import Execution, Queued
from ruleboard.interpreter.prover.encoding.events import Event, MoveEvent
from ruleboard.interpreter.prover.encoding.position import alike
from ruleboard.interpreter.prover.encoding.rules import EFFECTS, PROHIBITIONS, Rules
from ruleboard.interpreter.prover.questions.inquiry import Inquiry, joined, minimal, without
from ruleboard.interpreter.prover.replay import asking_engine, listed
from ruleboard.interpreter.prover.results import Finding, Question
from ruleboard.interpreter.prover.solving.sampling import Model
from ruleboard.interpreter.prover.solving.terms import FALSE, TRUE

Ways = Iterator[list[int]]
"""The ways in which a rule could add something: each a list of literals that must all hold."""


def _permission(case: Inquiry, others: Rules) -> Ways:
    for play in case.encoded.moves_of(case.rule):
        yield [play.meets(case.rule), -play.permitted(others), *play.described(case.others)]


def _prohibition(case: Inquiry, others: Rules) -> Ways:
    encoded = case.encoded
    if case.form is Form.ALWAYS:
        yield [-encoded.obeys((case.rule,))[0], *encoded.obeys(others)]
        return
    for play in encoded.moves_of(case.rule):
        spared = [play.spared(rule, case.others) for rule in others]
        yield [play.meets(case.rule), *case.described(play), *spared, *case.assumed(play, others)]


def _duty(case: Inquiry, others: Rules) -> Ways:
    """A duty follows if, whatever is legal, the others already put its moves before the rest."""
    encoded, rule = case.encoded, case.rule
    for actions, situation in encoded.assumptions.decisions:
        for ours in (
            encoded.any_move(n, 0, situation) for n in actions if n in encoded.clauses[rule]
        ):
            for rival in (encoded.any_move(action, 1, situation) for action in actions):
                apart = [ours.meets(rule), -rival.meets(rule), -ours.outranks(rival, others)]
                yield [*apart, *ours.described(case.others), *rival.described(case.others)]


def _same_entry(case: Inquiry, a: Queued, b: Queued) -> int:
    def outline(entry: Queued) -> object:
        return entry.mode, [(n, [part is None for part in fixed]) for n, fixed in entry.offers]

    def parts(entry: Queued) -> list[Any]:
        return [entry.player, *(p for _, fixed in entry.offers for p in fixed if p is not None)]

    if outline(a) != outline(b):
        return FALSE
    return case.values.all(map(partial(alike, case.encoded.unknowns.box), parts(a), parts(b)))


def _same_order(case: Inquiry, ours: list[Queued], theirs: list[Queued]) -> Iterator[int]:
    """That each entry of ours is in theirs, with nothing ahead of it there that is not here."""
    values, covered = case.values, [-entry.guard for entry in theirs]
    for entry in ours:
        twins = [values.all((entry.guard, t.guard, _same_entry(case, entry, t))) for t in theirs]
        covered = [*map(values.either, covered, twins)]
        clear = accumulate(covered, values.both)
        yield values.either(-entry.guard, values.any(map(values.both, twins, clear)))


def _same(case: Inquiry, a: Execution, b: Execution) -> int:
    """That two runs leave the same position, results and queue."""
    values, unknowns = case.values, case.encoded.unknowns
    # Where only one run goes on to the end of the turn, the memory of the past is bound to differ.
    in_step = a.position.stores[TURNS] is b.position.stores[TURNS]

    def parts() -> Iterator[int]:
        yield values.alike(a.results(), b.results())
        yield values.same(a.overflowed, b.overflowed)
        for ending in a.scored | b.scored:
            yield values.same(a.scored.get(ending, FALSE), b.scored.get(ending, FALSE))
        yield from _same_order(case, a.queue, b.queue)
        yield from _same_order(case, b.queue, a.queue)
        for n, variable in enumerate(case.game.variables):
            here, there = a.position.stores[n], b.position.stores[n]
            remembered = n == TURNS or variable.origin == "past"
            if here is not there and (not remembered or (in_step and not case.at_table)):
                for keys in product(*map(unknowns.universe, variable.keys)):
                    yield alike(unknowns.box, here[keys], there[keys])
        yield a.placement.alike(b.placement) if a.placement is not b.placement else TRUE

    return values.all(parts())


def _events(case: Inquiry, others: Rules) -> Iterator[tuple[Event, Rules]]:
    """Each of the rule's events, with the others that may run on it."""
    encoded = case.encoded
    if case.form is not Form.AFTER_TURN and (
        encoded.assumptions.offers or encoded.only(case.others, Form.ALWAYS)
    ):
        # A follow-up or an `always` rule would see what is left undone until the end of the turn.
        others = without(others, encoded.only(others, Form.AFTER_TURN))
    for event in encoded.events(case.rule):
        yield event, tuple(other for other in others if event in case.shared(other))


def _difference(case: Inquiry, event: Event, rules: Rules) -> Ways:
    """The ways in which the rule can make a difference, running among these."""
    values, both = case.values, joined(rules, [case.rule])
    a, b = event.run(rules), event.run(both)
    offered = event.offered if isinstance(event, MoveEvent) else TRUE
    yield [offered, -values.same(a.succeeded, b.succeeded)]
    yield [offered, a.succeeded, -_same(case, a, b)]
    if case.form is Form.STUCK:
        # A stuck player is an error unless some rule applies, even one that does nothing.
        yield [event.fires(case.rule, both), *(-event.fires(other, rules) for other in rules)]


def _effect_in_order(case: Inquiry, others: Rules) -> Ways:
    """Running among the others, it makes a difference."""
    for event, rules in _events(case, others):
        yield from _difference(case, event, rules)


def _effect_alone(case: Inquiry, others: Rules) -> Ways:
    """Running alone, it does something that none of the others does alone."""
    rule = case.rule
    by_piece = not case.has(rule, e.Put, e.Assign, e.Then, e.Finish, e.Lose) and not case.game.piles
    for event, rules in _events(case, others):
        selections = [(), *((other,) for other in rules)]
        if by_piece:
            for piece, (tracked, *rivals) in event.tracks([(rule,), *selections]):
                if (changed := -tracked.alike(rivals[0])) != FALSE:
                    differ = [-tracked.alike(rival) for rival in rivals[1:]]
                    yield [changed, piece.present, *differ, *event.described()]
        else:
            ours = event.run((rule,))
            differ = [-_same(case, ours, event.run(chosen)) for chosen in selections]
            yield [*event.described(), *differ]


def _effect_enabled(case: Inquiry, others: Rules) -> Ways:
    """It does nothing alone, but something in what the others leave; or it makes a move fail."""
    for event, rules in _events(case, others):
        fails, *changes = _difference(case, event, rules)
        idle = _same(case, event.run(), event.run((case.rule,)))
        yield from (fails, *([*way, idle] for way in changes))


def _repeats(case: Inquiry, effects: Rules) -> Finding | None:
    """Whether it only does again what some rules do, and the rest give it nothing more to do."""
    finding = _follows(case, effects, _effect_alone)
    # With nothing quoted the claim is that it never acts, which only running in order can show.
    if finding is None or not finding.rules:
        return None
    rest = tuple(n for n in effects if case.game.rules[n] not in finding.rules)
    return None if any(map(case.solver.possible, _effect_enabled(case, rest))) else finding


def _follows(case: Inquiry, others: Rules, ways: Callable[..., Ways]) -> Finding | None:
    def enough(chosen: Rules) -> bool:
        return not any(map(case.solver.possible, ways(case, chosen)))

    if not enough(others):
        return None
    quoted = minimal(others, enough)
    message = "It follows from {}." if quoted else "It would never make any difference."
    return case.finding("not-new", quoted, message)


def _matched(case: Inquiry, ours: MoveEvent, game: Game, rules: Rules | None) -> set[int] | None:
    """If each move that the rule permits does just what some move of `game` does, the actions that
    it took. With `rules`, moves on both sides have to be legal under those."""
    replayer, values, taken = case.replayer, case.values, set()

    def open_to(play: MoveEvent, permitted: bool = True) -> list[int]:
        return play.described() if rules is None else [*play.legal(rules, permitted)]

    def refine(model: Model, round_: int) -> list[int]:
        with asking_engine():
            moves = listed(replayer.state(game, model, ours.position))
        expected = replayer.pieces(model, ours.run().placement)
        stacks = ours.position.placement.stacks
        before = replayer.pieces(model, ours.position.placement)[0]
        changed = {p for p in (*before, *expected[0]) if before.get(p) != expected[0].get(p)}
        for move in moves:
            placement = (rival := replayer.play_of(move)).run().placement
            # Comparing the pieces in one model is far cheaper than building the terms of `_same`.
            touched = {p for p, stack in placement.stacks.items() if stack is not stacks[p]}
            likely = changed <= touched and replayer.pieces(model, placement) == expected
            if likely and model.holds(_same(case, ours.run(), rival.run())):
                rival = case.rivals(model, 1, [move], [ours])[-1]
                taken.add(move.index)
                return [-values.all([*open_to(rival), _same(case, ours.run(), rival.run())])]
        return []

    wanted = [ours.meets(case.rule), *open_to(ours, permitted=False)]
    return taken if case.solver.find(wanted, refine) is None else None


def _adds_no_change(case: Inquiry, ours: MoveEvent) -> Finding | None:
    """Whether the earlier permissions already let a player make every change that this one does."""
    encoded, core = case.encoded, case.game
    rules = encoded.only(case.others, Form.MAY, Form.NEVER)
    game = Game(evolve(core, rules=tuple(core.rules[rule] for rule in rules)))
    if not (taken := _matched(case, ours, game, rules)):
        return None
    quoted = [n for n in encoded.only(rules, Form.MAY) if taken & encoded.clauses[n].keys()]
    names = " or ".join(core.actions[action].name for action in sorted(taken))
    message = "It permits no change that {} did not."
    return case.finding("not-new", tuple(quoted), message, same_as=names)


def _renames(case: Inquiry, ours: MoveEvent, action: int, introduced: int) -> Finding | None:
    """Whether each move that the rule permits does just what some move of another action does."""
    core = case.game
    anything = Rule("anything", Form.MAY, (Clause(action, x.Const(BOOL, True)),), core.span)
    if _matched(case, ours, Game(evolve(core, rules=(anything,))), None) is None:
        return None
    name = core.actions[action].name
    message = f"Each of its moves does just what a move of '{name}' does, which {{}} introduced."
    return case.finding("not-new", (introduced,), message, same_as=name)


def _declined_in_order(case: Inquiry) -> bool:
    """Whether `stop` runs the rules about one offer with none about another in between."""
    encoded = case.encoded
    ruled = {n for rule in encoded.only(case.rules, Form.DECLINED) for n in encoded.clauses[rule]}
    return all(sum(n in ruled for n in offer) < 2 for offer in encoded.assumptions.offers)


def not_new(case: Inquiry) -> Iterator[Question]:
    encoded, others = case.encoded, case.others
    if case.form is Form.MAY:
        yield partial(_follows, case, encoded.only(others, Form.MAY), _permission)
    elif case.form in PROHIBITIONS:
        yield partial(_follows, case, encoded.only(others, *PROHIBITIONS), _prohibition)
    elif case.form is Form.MUST:
        if not any(clause.goal for clause in encoded.clauses[case.rule].values()):
            earlier = encoded.only((n for n in others if n < case.rule), Form.MUST)
            yield partial(_follows, case, earlier, _duty)
    else:
        effects = encoded.only(others, *EFFECTS)
        # In a file, a rule that does again what another has done makes a difference.
        if case.at_table:
            yield partial(_repeats, case, effects)
        if case.form is not Form.DECLINED or _declined_in_order(case):
            yield partial(_follows, case, effects, _effect_in_order)


def renamed(case: Inquiry) -> Iterator[Question]:
    encoded = case.encoded
    introduced: dict[int | None, int] = {}
    for rule in encoded.only(case.others, Form.MAY):
        introduced = dict.fromkeys(encoded.clauses[rule], rule) | introduced
    actions = encoded.clauses[case.rule] if case.form is Form.MAY else {}
    plays = [encoded.any_move(action, 0) for action in actions if action is not None]
    if len(plays) == 1 and plays[0].action not in introduced and introduced:
        if case.ready_made:
            yield partial(_adds_no_change, case, plays[0])
            return
        for action, rule in sorted(introduced.items(), key=lambda pair: pair[1]):
            if action is not None:
                yield partial(_renames, case, plays[0], action, rule)
