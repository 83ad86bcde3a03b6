from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, Keyword, Literal, Name, String, Text

from ruleboard.dsl.files import bundled_games, bundled_path


def tokens(text):
    return list(get_lexer_by_name("game").get_tokens(text))


def test_each_part_of_a_rule_has_its_colour():
    found = tokens('"Why."\nRule leap: MAY jump when to in row(a1) # note\nsetup:\n    | w . |\n')
    assert {
        (String.Doc, '"Why."'),
        (Name.Function, "leap"),
        (Keyword, "MAY"),
        (Name, "jump"),
        (Comment.Single, "# note"),
        (Literal, "| w . |"),
    } <= set(found)


def test_every_bundled_file_is_recognised_to_the_last_character():
    for name in bundled_games():
        text = bundled_path(name).read_text(encoding="utf-8")
        found = tokens(text)
        assert "".join(words for _, words in found) == text
        assert not [words for kind, words in found if kind in (Error, Text)]
