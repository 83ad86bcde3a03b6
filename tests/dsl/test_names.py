"""What lowering records of names and types, and the registry of built-ins."""

import gc
import weakref

import pytest

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import read_back
from ruleboard.dsl.errors import GameFileError, OptionError
from ruleboard.dsl.lower import lower, resolve
from ruleboard.dsl.lower.registry import BUILTINS, builtin
from ruleboard.dsl.rulebook import read_rulebook
from ruleboard.dsl.syntax.locals import local_names
from ruleboard.interpreter import loads

GAME = """game "Names"
players white, black
board:
  grid 3 x 3
piece disk
option fast: no | yes
may place(to in empty): put(disk, to)
"""


def book_with(*lines):
    return read_rulebook(GAME + "\n".join(lines) + "\n")


def written(book, text):
    return [node for node in s.walk(*book.declarations) if node.span.text == text]


def test_a_definition_has_a_type_for_each_use():
    book = book_with(
        "def less(a, b) = a - b",
        "never place when to in less(board, empty) and less(turns, 1) > turns - 2",
    )
    names = resolve(book)
    [general], [numeric] = written(book, "a - b"), written(book, "turns - 2")
    assert [str(type_) for type_ in names.came_to[general]] == ["set of points", "number"]
    assert (names.is_number(general), names.is_number(numeric)) == (None, True)


def test_a_branch_that_an_option_folds_away_is_recorded():
    book = book_with("def empty_ones = empty", "after place:", "  if fast: remove(empty_ones)")
    use = written(book, "empty_ones")[-1]
    assert resolve(book).meant[use].span.text.startswith("def empty_ones")


def test_names_after_an_error_take_their_likeliest_meaning():
    book = book_with("def spot = a1", "never place when nonsense and to is spot")
    names, use = resolve(book), written(book, "spot")[-1]
    assert use not in names.meant
    assert names.declaration(use).span.text.startswith("def spot")


def test_the_record_does_not_keep_its_book_alive():
    book = book_with()
    resolve(book)
    held = weakref.ref(book)
    del book
    gc.collect()
    assert held() is None


def test_a_local_name_ends_with_its_block():
    book = book_with(
        "after place:",
        "  let p = to",
        "  if fast:",
        "    let p = a1",
        "    remove(p)",
        "  else:",
        "    remove({p for p in p})",
    )
    found = local_names(book.declarations[-1])
    places = [(found[p].span.line, found[p].span.column) for p in written(book, "p") if p in found]
    outer, inner, loop = (9, 7), (11, 9), (14, 19)
    assert [*dict.fromkeys(places)] == [outer, inner, loop]
    assert places[-3:] == [loop, loop, outer]


def test_one_entry_makes_a_built_in(monkeypatch):
    monkeypatch.setitem(BUILTINS, "storeys", None)
    builtin("storeys(spot)", "number", "the storeys of {spot}")(BUILTINS["height"].lower)
    book = book_with("never place when storeys(spot: to) > 0")
    lower(book)
    assert "the storeys of the destination is more than 0" in read_back(book, book.declarations[-1])


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("never fly", "unknown", "no-action"),
        ("never place when zzzzzz", "unknown", "undeclared"),
        ("never place when some emtpy", "unknown", None),
        ("use zzzzzz", "unknown", "no-file"),
        ("grid 3 x 3", "syntax", "layout"),
    ],
)
def test_a_fault_names_its_cause(line, code, cause):
    with pytest.raises(GameFileError) as caught:
        lower(book_with(line))
    assert [(found.code, found.cause) for found in caught.value.diagnostics] == [(code, cause)]


def test_an_option_error_names_its_option():
    with pytest.raises(OptionError) as caught:
        lower(book_with(), {"Fast": "maybe"})
    assert caught.value.diagnostics[0].subject == "Fast"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("board: grid count(leaps(none, 1, 2)) x 4", "this early"),
        ("board: grid count(placings(none)) x 4\nshapes:\n    | q q |", "this early"),
        ("board: grid 4 x 4\ntrack t: a1..a3\ntrack u: ahead(a1)", "this early"),
        ("board: grid 4 x 4\noption size: 1..times position", "this early"),
        ("may go\nrule extra if can go: draw when stuck", "this early"),
        ("board: grid 4 x 4\nsetup: put(one, a1)", "this game has no pieces"),
        ("enum unit: foot, horse\nvar v: unit\nshow more: v + 1", "this is a unit"),
    ],
)
def test_what_a_line_cannot_use_is_named(lines, message):
    with pytest.raises(GameFileError, match=message):
        loads(f"game Bad\nplayers one, two\n{lines}\n")
