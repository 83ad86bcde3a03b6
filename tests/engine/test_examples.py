import pytest

from ruleboard.dsl.lower import lower_example
from ruleboard.dsl.rulebook import read_rulebook
from ruleboard.interpreter.engine import run_example


def run(*steps):
    body = "".join(f"    {step}\n" for step in steps)
    book = read_rulebook(f'game V extends alquerques\nexample "it":\n{body}')
    return run_example(lower_example(book, book.examples[0]))


def test_a_passing_example_reports_the_rules_that_it_exercised():
    result = run("play b2-c3", "illegal b3-b2 by duty", "play d4xb2", "result none")
    assert result.passed and result.exercised == {"walk", "duty", "leap", "capture", "chain"}


@pytest.mark.parametrize(
    ("step", "found", "rule"),
    [
        ("play b3-b2", "Jumping is compulsory", "duty"),
        ("legal b3-b2", "Jumping is compulsory", "duty"),
        ("illegal d4xb2", "rule 'leap' permits it", "leap"),
        ("illegal b3-b2 by walk", "Jumping is compulsory", "duty"),
        ("illegal b3-z9", "cannot read", None),
        ("moves 2", "there are 1: 'jump d4 b2'", None),
        ("expect mover is white", "it does not: mover is black", None),
        ("expect some mine and count(mine) == 3", "count(mine) is 12", None),
        ("expect white & row(a3) == {}", "white & row(a3) is {c3, d3, e3}", None),
        ("result white wins", "the game goes on", None),
    ],
)
def test_a_failure_has_the_line_the_state_and_the_deciding_rule(step, found, rule):
    failure = run("play b2-c3", step).failure
    assert (failure.span.line, failure.state.mover, failure.rule) == (4, "black", rule)
    assert found in failure.found


def test_a_rule_that_has_a_decision_skipped_is_exercised():
    text = """game V extends alquerques
rule single: never jump when times jump this turn > 0
example "it":
    given: put(white disk, c4); put(black disk, {c3, d2})
    play c4xc2
    expect mover is black
"""
    book = read_rulebook(text)
    result = run_example(lower_example(book, book.examples[0]))
    assert result.passed and "single" in result.exercised


def test_a_list_of_moves_has_to_be_complete():
    assert "step d3 c3" in run("moves b2-c3, c2-c3, d2-c3").failure.found
