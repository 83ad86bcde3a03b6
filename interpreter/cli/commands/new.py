"""`ruleboard new`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import path_from
from ruleboard.dsl.lineage import quoted
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import open_rulebook, rulebook_at
from ruleboard.interpreter import Game
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.engine import atomic_write

_FRESH = """\
game {title}
about "Take turns to place a disk. Three in a line wins."

board:
    grid 4 x 4
    lines orthogonal, diagonal
players white, black
piece disk

"A player puts a disk on an empty point."
rule placing: may place(to in empty): put(disk, to)
"Three in a line wins."
rule three: win when has_line(mine, 3)
"A full board is a draw."
rule full: draw when stuck

example "three in a line wins":
    play a1, a2, b1, b2, c1
    result white wins by three
"""
_VARIANT = """\
game {title} extends {parent}
about {about}

# Say here only what differs:
#     drop NAME            takes a rule away
#     replace NAME: ...    rewords one
#     rule NAME: ...       adds one
# 'ruleboard rules --flat' on this file shows the rules that it has so far.
"""


def command(
    name: Annotated[str, a.argument("NAME", "The new file is NAME.game.")],
    parent: Annotated[
        str | None, a.option("GAME", "Make it a variant of this game.", "--from")
    ] = None,
) -> None:
    """Start a new game or variant, in a small file that plays at once."""
    path = Path(name if name.casefold().endswith(".game") else f"{name}.game")
    words = path.name[: -len(".game")].replace("_", " ").replace("-", " ").split()
    if not words or not name.isprintable():
        raise console.UsageError("the new game needs a name, as in 'ruleboard new my_game'")
    title = quoted(" ".join(word[0].upper() + word[1:] for word in words))
    if os.path.lexists(path):
        raise RuleboardError(f"{path} already exists, and is left as it is: choose another name")
    text = _FRESH.format(title=title) if parent is None else _variant(path, title, parent)
    path.touch(exist_ok=False)
    try:
        atomic_write(path, text)
    except BaseException:
        path.unlink()
        raise
    console.say(f"Wrote {path}. Edit it, and then:")
    for verb in ("play", "test", "check"):
        console.say(f"  ruleboard {verb} {console.for_shell(path)}")


def _variant(path: Path, title: str, parent: str) -> str:
    book = open_rulebook(parent)
    core = lower(book)
    reference = book.bundled or quoted(path_from(path.parent, book.name))
    about = quoted(f"A variant of {core.title}.")
    text = _VARIANT.format(title=title, parent=reference, about=about)
    openings = [action.name for action in core.actions if not action.follow_up]
    if core.ruleless and openings:
        text += f"\nrule opening: may {openings[0]}\nrule blocked: lose when stuck\n"
    state = Game(lower(rulebook_at(path, text))).start()
    moves = () if state.stuck else state.moves
    steps = [f"moves {len(moves)}", *(f"play {move}" for move in moves[:1])]
    return text + '\nexample "the opening":\n' + "".join(f"    {step}\n" for step in steps)
