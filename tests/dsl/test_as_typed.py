"""Rules as people type them, or paste them from a word processor."""

import pytest

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.format import formatted
from ruleboard.interpreter import GameFileError, loads

CLEAN = """\
board: grid 3 x 3 where x * y < 9
players a, b
piece m
follow-up again(to in empty): put(m, to)
may place(to in empty): put(m, to)
after place when 2 * turns - 1 > 6 / 2:
    then again
draw when stuck
"""
TYPED = {
    "times": CLEAN.replace(" x 3", " × 3").replace("*", "×").replace("/", "÷"),
    "tight times": CLEAN.replace("3 x 3", "3×3").replace(" * ", "×"),
    **{f"dash {ord(dash):x}": CLEAN.replace("-", dash) for dash in "‐‑‒–—−"},
    "soft hyphens": CLEAN.replace("players", "play\xaders").replace("follow", "fol\xadlow"),
    "direction marks": CLEAN.replace("\n", "\u200e\n\u200f").replace("place", "place\u2060"),
    "full width": CLEAN.translate(str.maketrans("(),:", "（），：")),
    "full stops": CLEAN.replace("\n", ".\n").replace(":.", ":"),
}


@pytest.mark.parametrize("how", TYPED)
def test_it_means_the_same_and_is_formatted_plainly(how):
    assert fingerprint(loads(TYPED[how]).core) == fingerprint(loads(CLEAN).core)
    assert fingerprint(loads(formatted(TYPED[how])).core) == fingerprint(loads(CLEAN).core)


def test_a_character_that_cannot_be_seen_is_named_first():
    with pytest.raises(GameFileError) as caught:
        loads(CLEAN.replace("players", "play\u2063ers"))
    [only] = caught.value.diagnostics
    assert "U+2063 (invisible separator)" in only.message


@pytest.mark.parametrize(
    "value", ["next(to, north) if turns > 1 else {}", "{} if turns <= 1 else next(to, north)"]
)
def test_a_point_serves_as_a_set_beside_the_empty_set(value):
    state = loads(f"game X extends tic_tac_toe\nnever place when b3 in ({value})").start()
    assert "place b2" in map(str, state.moves)
    assert "place b2" not in map(str, state.play("a1").play("c1").moves)


@pytest.mark.parametrize(("test", "action"), [("action is place", "any"), ("to is b2", "place")])
def test_always_says_that_it_cannot_see_the_move(test, action):
    with pytest.raises(GameFileError, match=f"(?s)cannot see the move.*never {action} when"):
        loads(f"game X extends tic_tac_toe\nalways not ({test})")


def test_a_run_of_names_may_be_as_long_as_an_enum():
    assert loads("game X extends tic_tac_toe\nenum e: h1..h10000\nvar v: e = h10000")
    with pytest.raises(GameFileError, match="limit of 10,000 values"):
        loads("game X extends tic_tac_toe\nenum e: h1..h99999999999")
