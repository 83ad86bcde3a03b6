"""Each kind of node that takes an integer means to the prover what it does to the engine.

The prover holds an integer either case by case or as a sum, and whole random games meet few of the
sums. So here each node is tried with every integer in it turned into one.
"""

import random

from attrs import evolve
from core_nodes import NODE_CLASSES
from random_games import random_game

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Clause, Form
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import Bool, Int, SetOf
from ruleboard.dsl.core.walk import children, free_locals, reads, substitute, walk
from ruleboard.interpreter import Game, RuleError, loads
from ruleboard.interpreter.prover import Undecided
from ruleboard.interpreter.prover.encoding.expressions import Evaluator
from ruleboard.interpreter.prover.session import Session
from ruleboard.interpreter.prover.solving.sampling import Model

GAMES, POSITIONS = 80, 4


def sort_of(node):
    """Its class and operator, and which of its operands are integers."""
    integers = tuple(isinstance(getattr(child, "type", None), Int) for child in children(node))
    return type(node), getattr(node, "op", None), integers


def nodes_of(core):
    clauses = [clause for rule in core.rules for clause in rule.clauses]
    roots = [n for clause in clauses for n in (clause.condition, *clause.effects)]
    roots += [n for a in core.actions for n in (a.condition, *a.opening, *a.body, *a.closing)]
    roots += [choice.domain for action in core.actions for choice in action.choices]
    # These look beyond one position, and `test_agreement.py` has them in whole games.
    alone = (n for n in walk(*roots) if not reads(n) & (Part.PAST | Part.RULES | Part.QUEUE))
    return [node for node in alone if type(node) in NODE_CLASSES and any(sort_of(node)[2])]


def closed(node, unknowns, rng):
    """The node with some constant for each of its free locals."""

    def constant(type_):
        if isinstance(type_, SetOf):
            return 1 << max(0, constant(type_.member))
        return True if isinstance(type_, Bool) else rng.choice(unknowns.universe(type_))

    free = sorted(free_locals(node), key=lambda local: local.slot)
    return substitute(node, {local: x.Const(local.type, constant(local.type)) for local in free})


def compare(session, core, node, rng):
    """An effect is run as the game's only rule."""
    node = closed(node, session.open(core)[0].encoded.unknowns, rng)
    clause = Clause(None, YES, (node,) * isinstance(node, e.Effect))
    core = evolve(core, rules=(evolve(core.rules[0], form=Form.AFTER_TURN, clauses=(clause,)),))
    replayer, solver = session.open(core)
    encoded, game, samples = replayer.encoded, Game(core), solver.samples
    [event] = encoded.events(0)
    for position in (event.position, encoded.past):
        # Reading a position makes all of its unknowns, so that each of them is then sampled.
        replayer.state(game, Model(encoded.values, []), position)
    for term in range(2, len(encoded.values.nodes)):
        samples.of(term)
    lanes = samples.satisfying([encoded.values.some(event.position.mover)])
    for _ in range(POSITIONS):
        model = samples.model(lanes & -(1 << rng.randrange(lanes.bit_length())))
        if clause.effects:
            replayer.confirm_run(model, event, (0,))
        else:
            value = encoded.evaluator.value(node, event.position, {})
            expected = replayer.state(game, model, event.position).evaluate(node)
            assert replayer.plain(model, node.type, value) == expected, node


def test_each_node_agrees_with_the_engine_when_its_integers_are_sums(monkeypatch):
    value, tried, rng = Evaluator.value, set(), random.Random(0)

    def as_sum(self, node, position, bound):
        found = value(self, node, position, bound)
        return self.values.number(found) if isinstance(node.type, Int) else found

    monkeypatch.setattr(Evaluator, "value", as_sum)
    for text in map(random_game, range(GAMES)):
        if "open grid" in text or "9 x 9" in text:
            continue
        core, session = loads(text).core, Session()
        for node in (node for node in nodes_of(core) if sort_of(node) not in tried):
            try:
                compare(session, core, node, rng)
                tried.add(sort_of(node))
            except Undecided as declined:
                assert "disagree" not in declined.reason, node
            except RuleError as error:
                assert error.kind in ("range", "steps"), node
    assert {cls for cls, *_ in tried} >= {x.Arithmetic, x.Compare, x.At, x.Fold, e.Assign, e.Change}
