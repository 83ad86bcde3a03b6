"""On a board small enough to list every position, each verdict agrees with the engine's."""

import random
from functools import cache
from itertools import combinations, product

import pytest
from attrs import evolve
from proving import core_of, numbers
from random_games import Writer

from ruleboard.dsl.core.expressions import Const
from ruleboard.dsl.core.game import Clause, Form
from ruleboard.dsl.core.types import BOOL
from ruleboard.interpreter import Game
from ruleboard.interpreter.engine import Snapshot
from ruleboard.interpreter.prover import Prover

TINY = """game Tiny
use actions: place, step, lift
board:
    grid 3 x 1
    lines orthogonal
players one, two
piece red, green unowned
supply red, green: 2
"""
LIMITS = (Form.NEVER, Form.ALWAYS)


class BruteForce:
    """The definitions of the verdicts, worked out by playing every move in every arrangement."""

    def __init__(self, core):
        self.core, self.new = core, len(core.rules) - 1
        self.earlier = tuple(range(self.new))
        points = sorted(core.board.names)
        rows = product([None, 0, 1], repeat=len(points))
        self.boards = [
            {point: (piece,) for point, piece in zip(points, row, strict=True) if piece is not None}
            for row in rows
            if max(row.count(0), row.count(1)) <= 2
        ]
        yes = Const(BOOL, True)
        clauses = tuple(Clause(n, yes) for n in range(len(core.actions)))
        self.anything = evolve(core.rules[0], name="anything", form=Form.MAY, clauses=clauses)
        self.states, self.moves = cache(self.states), cache(self.moves)

    def of(self, *forms, among=None):
        among = self.earlier if among is None else among
        return tuple(n for n in among if self.core.rules[n].form in forms)

    def states(self, rules, free=False):
        chosen = (*[self.anything] * free, *(self.core.rules[n] for n in sorted(rules)))
        game = Game(evolve(self.core, rules=chosen))
        return [game.restore(Snapshot(board)) for board in self.boards]

    def moves(self, rules, free=False):
        """Every legal move, as the board's number, the action and the choices."""
        return {
            (n, move.index, move.values)
            for n, state in enumerate(self.states(rules, free))
            for move in (() if state.stuck else state.moves)
        }

    def described(self, rule):
        as_may = evolve(self.core.rules[rule], form=Form.MAY)
        return BruteForce(evolve(self.core, rules=(as_may,))).moves((0,))

    def where(self, rule):
        condition = self.core.rules[rule].clauses[0].condition
        return {n for n, state in enumerate(self.states(())) if state.evaluate(condition)}

    def positions(self, rules):
        kept = map(self.where, self.of(Form.ALWAYS, among=rules))
        return set(range(len(self.boards))).intersection(*kept)

    def legal(self, rules, free=False):
        positions = self.positions(rules)
        return {move for move in self.moves(rules, free) if move[0] in positions}

    def after(self, rules, move):
        state = self.states(rules, True)[move[0]]
        return state.play(next(m for m in state.moves if (m.index, m.values) == move[1:]))

    def usable(self, rule, rules):
        if self.core.rules[rule].form is Form.AFTER_TURN:
            return bool(self.where(rule) & self.positions(rules))
        return bool(self.described(rule) & self.legal(rules))

    @staticmethod
    def least(candidates, enough):
        """Of the minimal sets, the one whose last rule is earliest, and so on."""
        if not enough(candidates):
            return None
        sets = (c for n in range(len(candidates) + 1) for c in combinations(candidates, n))
        return next(list(c) for c in sorted(sets, key=lambda c: c[::-1]) if enough(c))

    def faults(self):
        new, rule = self.new, self.core.rules[self.new]
        mays, limits, musts = self.of(Form.MAY), self.of(*LIMITS), self.of(Form.MUST)
        on_board = rule.clauses[0].action is None
        ours = self.where(new) if on_board else self.described(new)
        yield "impossible", None if ours else []
        if rule.form in LIMITS:
            for other in self.of(Form.MAY, Form.MUST):
                spared = self.described(other) & self.moves((new,), True)
                yield "negates", None if spared else [other]
        if rule.form in (Form.MAY, Form.MUST):
            base = (*mays, new) if rule.form is Form.MAY else mays
            free = not ours & self.legal(base)
            yield "forbidden", self.least(limits, lambda c: not ours & self.legal(base + c, free))
        if rule.form is Form.ALWAYS:
            others = self.of(Form.ALWAYS)
            yield "invariants", self.least(others, lambda c: not self.positions((*c, new)))
            yield "not-new", self.least(others, lambda c: self.positions(c) <= ours)
        if rule.form is Form.MUST:

            def clash(duties, kept):
                has = {move[0] for move in ours & self.legal(mays + kept)}
                return bool(has - {move[0] for move in ours & self.legal(mays + kept + duties)})

            if (needed := self.least(musts, lambda c: clash(c, limits))) is not None:
                yield "duties", sorted(needed + self.least(limits, lambda c: clash((*needed,), c)))
            yield "not-new", self.least(musts, lambda c: self.ranked_first(ours, c))
        if rule.form is Form.AFTER_TURN:
            results = self.of(Form.AFTER_TURN)
            alike = [
                n
                for n in results
                if self.core.rules[n].clauses[0].effects == rule.clauses[0].effects
            ]
            for other in sorted({*results} - {*alike}):
                met = ours & self.where(other) & self.positions(self.earlier)
                yield "outcomes", [other] if met else None
            yield "not-new", self.least(alike, lambda c: ours <= set().union(*map(self.where, c)))
        if rule.form is Form.MAY:
            yield "not-new", self.least(mays, lambda c: ours <= self.moves(c))
        if rule.form is Form.NEVER:
            yield "not-new", self.least(limits, lambda c: not ours & self.legal(c, True))

    def ranked_first(self, ours, duties):
        met = [self.described(duty) for duty in duties]
        return all(
            [a in moves for moves in met] > [b in moves for moves in met]
            for a in ours
            for b in self.moves((), True) - ours
            if a[0] == b[0]
        )

    def verdict(self):
        for kind, rules in self.faults():
            if rules is not None:
                return kind, [n + 1 for n in rules]
        every = (*self.earlier, self.new)
        return "sound", [
            n + 1
            for n in self.of(Form.MAY, Form.MUST, Form.AFTER_TURN)
            if self.usable(n, self.earlier) and not self.usable(n, every)
        ]


def answer(prover, core):
    review = prover.review(core)
    assert not review.unproved
    assert not review.perhaps_dormant
    finding = review.finding
    return (finding.kind, numbers(finding.rules)) if finding else ("sound", numbers(review.dormant))


def writer(rng):
    return Writer(rng, rich=False, region=["{a1}", "{b1}"], kind=["red", "green"], n=[*"012"])


def test_growing_games_meet_every_verdict():
    forms = ["may", "may", "never", "never", "must", "must", "always", "always", "win", "lose"]
    seen, prover = set(), Prover()
    for seed, favoured in enumerate([["must"] * 10] * 3 + [[]] * 3 + [["always"] * 30] * 3):
        rng = random.Random(seed)
        write, rules = writer(rng), ["may place when to is not c1", "may lift"]
        for _ in range(20):
            rule = write.rule(
                rng.choice(forms + favoured),
                rng.choice(["place", "place", "lift"]),
            )
            core = core_of([*rules, rule], TINY)
            kind, quoted = expected = BruteForce(core).verdict()
            assert answer(prover, core) == expected, [*rules, rule]
            seen.add("dormant" if kind == "sound" and quoted else kind)
            rules += [rule] * (kind == "sound")
    kinds = "impossible negates forbidden invariants duties outcomes not-new dormant sound"
    assert seen == set(kinds.split())


def fates(brute, rule, move):
    """What stands instead of each piece that a rule, run alone, changes."""
    state = brute.after((), move)
    before, after = state.snapshot().stacks, brute.after((rule,), move).snapshot().stacks
    return {point: after.get(point) for point, stack in before.items() if after.get(point) != stack}


@pytest.mark.parametrize("seed", range(3))
def test_effects_that_remove_or_recolour(seed):
    """No effect here moves or adds a piece, so a piece is known by its point."""
    rng, prover, seen = random.Random(seed), Prover(), set()
    write = writer(rng)
    write.parts["effect"] = ["remove(<place>)", "for each p in <set>: p.kind = <kind>"]
    for _ in range(15):
        rules = ["may place", write.rule("never", "place")]
        rules += [write.rule("after", "place"), write.rule("after", "place")]
        core = core_of(rules, TINY)
        brute = BruteForce(core)
        kind, quoted = answer(prover, core)
        every = brute.moves((0,))
        changes = {move: (fates(brute, 2, move), fates(brute, 3, move)) for move in every}
        clash = any(
            a[point] != b[point]
            for a, b in map(changes.get, brute.legal((0, 1)))
            for point in a.keys() & b.keys()
        )
        repeats = all(b.items() <= a.items() for a, b in changes.values())
        idle = all(brute.after((2,), m).board == brute.after((2, 3), m).board for m in every)
        if clash:
            assert (kind, quoted) == ("effects", [3]), rules
        else:
            assert kind in (("not-new", "impossible") if repeats or idle else ("sound",)), rules
        seen.add(kind)
    assert len(seen) >= 3
