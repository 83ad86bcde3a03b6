"""A game's own pictures and glyphs for its pieces."""

import pytest
from playing import small

from ruleboard.dsl.errors import GameFileError
from ruleboard.interpreter.drawing import to_svg, to_text

RULES = "setup: put(white, a1)\nsymbols D: white disk\nmay pass()\nlook disk: "


def test_a_closed_path_is_filled_and_an_open_one_is_a_line():
    drawn = to_svg(small(RULES + 'picture = "M-35 35L0-35 35 35Z;M0 5V35"'))
    assert '<path d="M-35 35L0-35 35 35Z" fill="#f8f5ee"' in drawn
    assert '<path d="M0 5V35" fill="none"' in drawn


def test_a_glyph_gives_way_to_the_symbol_where_there_is_no_unicode():
    state = small(RULES + 'glyph = "♞"')
    assert to_text(state).count("♞") == 2  # On the board and in the key.
    plain = to_text(state, unicode=False)
    assert plain.isascii() and plain.count("D") == 2


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ('picture = "M0 0<script>"', "not a picture"),
        ('picture = "M0 0V9;"', "not a picture"),
        ('picture = ""', "not a picture"),
        ('glyph = "NN"', "at most 1 character"),
    ],
)
def test_anything_else_is_refused(look, message):
    with pytest.raises(GameFileError, match=message):
        small(RULES + look)
