"""Files of the first release that use as names what later became words of the language.

The digests are those that the first release gives.
"""

import pytest

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.interpreter import GameFileError, load, loads

WORDS = [
    "track",
    "shapes",
    "shape",
    "placing",
    "placings",
    "ahead",
    "behind",
    "progress",
    "nth",
    "stretch",
    "sow",
    "block",
]
HEAD = "game Old\nboard: grid 3 x 3\n"
USES = {
    "player": "players {0}, other\npiece man\nmay go()\n"
    "{0} lose when turns > 3\n{0} wins when turns > 2",
    "kind": "players a, b\npiece {0} with n: 1..3\nmay go(to in empty - {0}): put({0}(2), to)",
    "attribute": "players a, b\npiece man with {0}: 1..3\n"
    "may go(to in board) when {0}(to) > 1 or to.{0} is none: to.{0} = 2",
    "action": "players a, b\npiece man\naction {0}\nmay {0}\n{0} only when turns since {0} < 2",
    "variable": "players a, b\npiece man\nvar {0} per point: 0..9\n"
    "may go(to in board): {0}[to] += {0}(a1)",
    "definition": "players a, b\npiece man\ndef {0}(p) = next(p)\nmay go(to in {0}(a1) | b2.{0})",
    "effect": "players a, b\npiece man\ndef {0}(p): put(man, p)\nrule {0}: may go: {0}(a1)",
    "local": "players a, b\npiece man with n: 1..3\nmay go({0} in kinds): put({0}(2), a1)",
}
HEXES = [
    "option swap: no | yes\nrule pie: may swap when swap and turns == 1: theirs.owner = mover",
    "use actions: swap\nmay swap\nreplace r3: may swap when turns > 1",
    "rule pie: never place when turns == 0 and to in centre",
    "def swap = turns == 1\nnever place when swap\nnever place when turns > 5\ndrop r4",
]
RELEASED = {
    "player": "f3dac42bd63f52e275223cfe",
    "kind": "04559f988b6c249d80cc628d",
    "attribute": "eb57b62735f06492fd407278",
    "action": "c8801956fc7a2568feec410b",
    "variable": "afafafafafafafafafafafaf",
    "definition": "b2b2b2b2b2b2b2b2b2b2b2b2",
    "effect": "6f6f6f6f6f6f6f6f6f6f6f6f",
    "local": "d7d7d7d7d7d7d7d7d7d7d7d7",
}
RELEASED_HEXES = ["804f903ad6c1190d", "7d12e3dcd9573a96", "43973a5c245643dc", "1a4979406129681c"]


def digest(text):
    return fingerprint(loads(text).core)


def combined(use):
    return "".join(digest(HEAD + USES[use].format(word))[:2] for word in WORDS)


@pytest.mark.parametrize("use", USES)
def test_each_word_is_still_a_name(use):
    assert combined(use) == RELEASED[use]


def test_a_variant_of_hex_keeps_its_own_swap_and_the_numbers_of_its_rules():
    assert [digest(f"game Mine extends hex\n{lines}") for lines in HEXES] == RELEASED_HEXES


def test_a_new_variant_can_switch_the_swap_on():
    variant = loads("game Mine extends hex\nset swap = yes")
    assert fingerprint(variant.core) == fingerprint(load("hex", {"swap": "yes"}).core)
    assert "swap" in map(str, variant.start().play("a1").moves)


@pytest.mark.parametrize("word", ["say", "notation", "payoff", "advantage", "invisible"])
def test_a_word_that_opens_a_line_may_still_name_a_player(word):
    text = f"{HEAD}players {word}, other\npiece man\nmay go()\n{word} lose when turns > 0"
    assert loads(text).start().play("go").outcome.winners == ("other",)


@pytest.mark.parametrize("word", ["leaps", "rides", "straight"])
def test_a_new_function_gives_way_to_a_choice_of_kind(word):
    assert digest(HEAD + USES["local"].format(word)) == digest(HEAD + USES["local"].format("sort"))


def test_a_variant_may_do_without_what_a_bundled_look_speaks_of():
    variant = (
        "game V extends alquerques\nreplace piece disk\ndrop missed, short, penalty, pardon\n"
        "replace follow-up huff(at in theirs): remove(at)"
    )
    assert digest(variant) == "d8a24d7a1cb001be"
    own = {"base.game": f"{variant}\r\nlook owing: colour = red"}
    with pytest.raises(GameFileError, match="owing"):
        loads("game W extends base", files=own)
