"""Every back end knows every core node, and the passes are sound about a node that they do not."""

import pytest
from attrs import evolve, frozen
from core_nodes import NODE_CLASSES
from playing import small
from random_games import random_game

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.nodes import Part
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, blank
from ruleboard.dsl.core.walk import rebuild, walk
from ruleboard.dsl.passes.plan import plan_action
from ruleboard.dsl.passes.preconditions import precondition
from ruleboard.interpreter import loads
from ruleboard.interpreter.engine.closures.compiler import BUILDERS, IN_PLACE
from ruleboard.interpreter.engine.planning.narrow import ClosureNarrower
from ruleboard.interpreter.native.codegen.effects import EFFECTS
from ruleboard.interpreter.native.codegen.values import EXPRESSIONS
from ruleboard.interpreter.prover.encoding.effects import EXECUTORS
from ruleboard.interpreter.prover.encoding.expressions import ENCODERS


# The compiler makes an endless set a constant when it cuts a window out of the board.
@pytest.mark.parametrize(
    "handled",
    [{*BUILDERS, *IN_PLACE}, {*EXPRESSIONS, *EFFECTS, x.Endless}, {*ENCODERS, *EXECUTORS}],
    ids=["engine", "compiler", "prover"],
)
def test_a_back_end_handles_or_declines_every_node(handled):
    assert not NODE_CLASSES - handled


def test_every_node_declares_what_it_reads_and_writes():
    assert not [cls for cls in NODE_CLASSES if Part.EVERYTHING in (cls.reads, cls.writes)]


def with_constants(node):
    if isinstance(node, x.Gate):
        return rebuild(node, with_constants)
    return x.Const(node.type, blank(node.type))


def test_the_static_evaluator_agrees_with_the_engine_on_every_pure_node():
    # A local has no value of its own, and an endless set is never a constant.
    left = {cls for cls in NODE_CLASSES if not cls.reads and not issubclass(cls, e.Effect)}
    left -= {x.Local, x.Endless}
    for text in (text for text in map(random_game, range(200)) if "open grid" not in text):
        game = loads(text)
        core = game.core
        clauses = [clause for rule in core.rules for clause in rule.clauses]
        parts = [part for clause in clauses for part in (clause.condition, *clause.effects)]
        for node in walk(*parts):
            if type(node) in left:
                left.remove(type(node))
                node = rebuild(node, with_constants)
                assert Static(core.board, core.pieces).value(node) == game.start().evaluate(node)
        if not left:
            break
    assert not left, "add a template to support/random_games.py"


@frozen
class Strange(x.Expr):
    operand: x.Expr


@frozen
class Odd(e.Effect):
    pass


@pytest.fixture(scope="module")
def core():
    return small("var n: 0..1\nmay go(to in empty): n = 1").game.core


def test_an_unknown_expression_is_neither_folded_nor_narrowed_nor_moved_into_the_past(core):
    narrower, point = ClosureNarrower(core), x.Local(POINT, 900, "p")
    loop = x.Filter(POINTS, point, x.Occupied(POINTS), Strange(BOOL, point))
    earlier = x.Was(BOOL, x.Member(BOOL, point, x.Occupied(POINTS)))
    let = x.Let(BOOL, point, Strange(POINT, YES), earlier)
    for node in (Strange(BOOL, YES), loop, let):
        assert narrower.simplify(node) == node


def test_an_unknown_node_makes_a_move_be_tried(core):
    def worked_out(**changes):
        game = evolve(core, actions=(evolve(core.actions[0], **changes),))
        return precondition(ClosureNarrower(game).facts, plan_action(game, 0))

    body, asks = core.actions[0].body, e.Require(Strange(BOOL, YES))
    assert worked_out(body=(asks, *body)) == asks.condition
    assert worked_out(body=(*body, asks)) is None
    assert worked_out(body=(Odd(),)) is None
    assert worked_out(opening=(Odd(),)) is None
