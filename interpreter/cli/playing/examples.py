"""Saves the position of a game in progress as an `example` in a `.game` file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import path_from, read_text
from ruleboard.dsl.lower import lower_example
from ruleboard.dsl.rulebook import Rulebook, rulebook_at
from ruleboard.interpreter import State
from ruleboard.interpreter.engine import atomic_write, position_text, run_example
from ruleboard.interpreter.engine.concessions import is_concession
from ruleboard.interpreter.hosting.kinds import FileKind, check_kind
from ruleboard.interpreter.hosting.watching import steps_back

_LISTED = 6
"""Up to this many legal moves are written out; more are counted."""


def save_example(state: State, path: Path | None) -> Path:
    """Adds the example to a file, by default the game's own, once it is seen to pass there."""
    book = state.game.rulebook
    assert book is not None
    if any(map(is_concession, state.history)) and not state.game.core.in_order:
        raise RuleboardError("an example cannot hold a resignation")
    if path is None:
        path = Path(f"{book.bundled}_examples.game" if book.bundled else book.name)
    check_kind(path, FileKind.GAME)
    text = read_text(path)[0].rstrip() if path.exists() else _heading(book, path)
    failure = None
    for block in _blocks(state):
        grown = f"{text}\n\n{block}"
        try:
            saved = rulebook_at(path, grown)
            if not saved.faults and run_example(lower_example(saved, saved.examples[-1])).passed:
                atomic_write(path, grown)
                return path
        except RuleboardError as error:
            failure = error
    raise RuleboardError(
        f"{path} is unchanged, since this position would not pass as an example there"
    ) from failure


def _heading(book: Rulebook, path: Path) -> str:
    parent = book.bundled or f'"{path_from(path.parent, book.name)}"'
    return f"game Examples extends {parent}"


def _blocks(state: State) -> Iterator[str]:
    """The example from the start of this turn, and failing that from the start of the game."""
    earlier = [before for before, _ in steps_back(state)]
    if state.game.core.in_order and earlier:
        turn = state.turn if state.outcome is None else earlier[0].turn
        start = [state, *(before for before in earlier if before.turn == turn)][-1]
        yield _block(state, position_text(start), len(start.history))
    yield _block(state, state.game.position, 0)


def _block(state: State, given: str | None, skipped: int) -> str:
    options = state.game.core.options
    lines = [f"set {o.name} = {o.value}" for o in options if o.value != o.default]
    if given:
        lines += ["given:", indent(given.rstrip(), "    ")]
    lines += [f"play {move}" for move in state.history[skipped:]]
    if (outcome := state.outcome) is not None:
        winners = outcome.winners
        verb = "wins" if len(winners) == 1 else "win"
        lines.append(f"result {', '.join(winners)} {verb}" if winners else "result draw")
    elif len(state.moves) <= _LISTED:
        lines.append(f"moves {', '.join(map(str, state.moves))}")
    else:
        lines.append(f"moves {len(state.moves)}")
    body = indent("\n".join(lines), "    ")
    return f'example "after move {len(state.history)} of a game":\n{body}\n'
