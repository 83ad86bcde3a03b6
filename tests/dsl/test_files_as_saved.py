import codecs
import re

import pytest

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.files import bundled_path, decode
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter import GameFileError, load, loads

TEXT = bundled_path("alquerques").read_text("utf-8").replace("ancestor", "ancêtre")


def curly(text):
    return re.sub(r'"([^"\n]*)"', r"“\1”", text)


def shouted(text):
    return "\n".join(line if "| " in line[:6] else line.upper() for line in text.split("\n"))


SAVED = {
    "bom": codecs.BOM_UTF8 + TEXT.encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "windows-1252": curly(TEXT).encode("cp1252"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "tabs": TEXT.replace("    ", "\t").encode(),
    "two spaces": TEXT.replace("    ", "  ").encode(),
    "no-break spaces": TEXT.replace(" ", "\xa0").encode(),
    "curly quotes": curly(TEXT).encode(),
    "blank lines": ("\n" + TEXT.replace("\n", "  \n \n")).encode(),
    "no last newline": TEXT.rstrip().encode(),
    "indented": ("  " + TEXT.replace("\n", "\n  ")).encode(),
    "upper case": shouted(TEXT).encode(),
    "american": TEXT.replace("disk", "disc").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_means_the_same_however_it_is_saved(tmp_path, way):
    path = tmp_path / "saved.game"
    path.write_bytes(SAVED[way])
    core = load(path).core
    assert fingerprint(core) == fingerprint(load("alquerques").core)
    assert "ancêtre" in core.about.lower()
    assert bool(open_rulebook(path).warnings) == (way == "windows-1252")


def test_utf_16_without_a_mark_is_named(tmp_path):
    (tmp_path / "odd.game").write_bytes(TEXT.encode("utf-16-le"))
    with pytest.raises(GameFileError, match="UTF-16 without a byte order mark"):
        load(tmp_path / "odd.game")


@pytest.mark.parametrize("text", ["→game ", "a½½ß × ♔♕\xad", "# coding: cp1252\n# é"])
def test_sound_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "short.game") == (text, ())


def test_a_byte_that_windows_1252_lacks_spoils_only_itself():
    text, [warning] = decode(b"game G\n# caf\xe9 \x81", "odd.game")
    assert (text, warning.span.line, warning.span.column) == ("game G\n# café \ufffd", 2, 6)


def test_names_may_be_in_any_script():
    state = loads(
        "game खेल\nboard: grid 2x2\nplayers सफ़ेद, 黒\npiece Камень\n"
        "may रखो(到 in empty): put(камень, 到)\nlose when stuck"
    ).start()
    assert state.play("रखो a1").board["a1"][0].kind == "камень"
    assert state.play("a1").mover == "黒"


def test_a_keyword_does_not_swallow_the_start_of_a_name():
    game = loads("game G extends tic_tac_toe\ndef orange = a1\nnever place when to is orange")
    assert len(game.start().moves) == 8


def test_a_file_beside_the_variant_comes_before_a_bundled_one(tmp_path):
    (tmp_path / "hex.game").write_text("game Small extends hex\nset size = 3")
    (tmp_path / "mine.game").write_text("game Mine extends hex")
    assert len(load(tmp_path / "mine.game").start().moves) == 9


def test_text_cannot_reach_the_disk(tmp_path):
    (tmp_path / "secret.game").write_text("game Secret extends hex")
    with pytest.raises(GameFileError, match="there is no game called"):
        loads(f'game Mine extends "{tmp_path / "secret.game"}"')
