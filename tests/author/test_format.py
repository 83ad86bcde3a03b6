"""`ruleboard fmt` changes the layout and nothing else."""

import re
from pathlib import Path
from random import Random

import pytest

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.files import bundled_games, bundled_path, libraries
from ruleboard.dsl.format import formatted
from ruleboard.interpreter import loads

BUNDLED = [*map(bundled_path, bundled_games()), *libraries().values()]

UNTIDY = """

  GAME  Sprawl   # the title
  About “Curly # not a comment”


  board :
  \tGRID 3X3
  \t# closing remark
  option size:1 .. 3=2
  option pace: very_slow|fast
  set pace=very-slow
  players White,Black
  piece Disk
  symbols WW :white,b:black
  setup:
     |WW   . b|
     | . WW . |   #middle
     |b b b|
      # about the rule
  RULE Walk:MAY hop( from IN mine,to In neighbours( from )&empty )WHEN to.y-from.y≥ - 1
             AND NOT(to is A1):
        move( from,to );IF_DONE
  def if_done : remove ( { } )
  example "x" :
    PLAY a3-a2 ,c3-c2"""
TIDY = """\
game Sprawl  # the title
about "Curly # not a comment"

board:
    grid 3 x 3
    # closing remark
option size: 1..3 = 2
option pace: very_slow | fast
set pace = very-slow
players White, Black
piece Disk
symbols WW: white, b: black
setup:
    | WW .  b |
    | .  WW . |  #middle
    | b  b  b |
    # about the rule
rule Walk: may hop(from in mine, to in neighbours(from) & empty) when to.y - from.y >= -1
        and not (to is A1):
    move(from, to); IF_DONE
def if_done: remove({})
example "x":
    play a3-a2, c3-c2
"""


def test_an_untidy_file_is_tidied_and_means_the_same():
    assert formatted(UNTIDY) == TIDY
    assert formatted(TIDY) == TIDY
    assert fingerprint(loads(UNTIDY).core) == fingerprint(loads(TIDY).core)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_bundled_files_are_formatted_and_come_back_from_disorder(path):
    text, rng = path.read_text(encoding="utf-8"), Random(path.stem)
    assert formatted(text) == text

    def spoil(line):
        words = line.lstrip()
        if not re.search(r'["#|]', words):
            words = re.sub(", ", lambda _: rng.choice([" ,  ", ", "]), words)
            words = re.sub(r"\b(when|and|for each)\b", lambda word: word[0].upper(), words)
        return "\t" * ((len(line) - len(line.lstrip())) // 4) + words + " " * rng.randrange(3)

    assert formatted("\ufeff" + "\r\n".join(map(spoil, text.split("\n")))) == text


def test_any_mutation_is_refused_or_settles_at_once_with_its_comments():
    rng, settled = Random(5), 0
    for _ in range(120):
        at = rng.randrange(len(TIDY))
        text = TIDY[:at] + rng.choice(["", " ", "\n", "\n      ", "#", "(", "-"]) + TIDY[at + 1 :]
        try:
            once = formatted(text)
        except GameFileError as error:
            assert "change its meaning" not in str(error), text
            continue
        assert formatted(once) == once
        assert once.count("#") == text.count("#")
        settled += 1
    assert settled > 20


def test_rows_that_show_the_boards_shape_keep_their_spacing():
    text = "setup:\n    |   w   |\n    | w . w |\n"
    assert formatted(text) == text
    assert formatted("") == formatted("\n \n") == ""


def test_files_change_in_place_and_a_faulty_one_stops_no_other(cli):
    Path("a.game").write_text("rule x: may (\n")
    Path("b.game").write_bytes(UNTIDY.encode("utf-16"))
    checked = cli("fmt", "--check", "b.game")
    assert (checked.status, checked.out) == (1, "b.game would be reformatted\n")
    assert Path("b.game").read_bytes() == UNTIDY.encode("utf-16")
    ran = cli("fmt", ".")
    assert ran.status == 1
    assert "a.game:1:13" in ran.err
    assert Path("a.game").read_text() == "rule x: may (\n"
    assert Path("b.game").read_text(encoding="utf-8") == TIDY
    assert cli("fmt", "--check", "b.game") == (0, "", "")


def test_it_filters_standard_input(cli):
    assert cli("fmt", typed=UNTIDY) == (0, TIDY, "")
    assert cli("fmt", "-", typed="may (")[:2] == (1, "")


def test_a_missing_or_unreadable_file_is_named_and_kept(cli):
    assert "cannot read gone.game" in cli("fmt", "gone.game").err
    Path("odd.game").write_bytes(b'about  "\x81"')
    assert cli("fmt", "odd.game").status == 1
    assert Path("odd.game").read_bytes() == b'about  "\x81"'
