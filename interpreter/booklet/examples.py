"""A file's examples as diagrams, with captions that say who does what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, groupby, pairwise

from attrs import define, field

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import example as ex
from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.lower import lower_example
from ruleboard.dsl.prose import listing
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, Move, State
from ruleboard.interpreter.booklet import document as d
from ruleboard.interpreter.booklet import pictures
from ruleboard.interpreter.booklet.pictures import Mark, Verdict
from ruleboard.interpreter.booklet.wording import label, sentence, title
from ruleboard.interpreter.engine import CHANCE, explained
from ruleboard.interpreter.engine.examples import run_example
from ruleboard.interpreter.engine.state import read_moves
from ruleboard.interpreter.narration.endings import headline

KEY = (
    "A blue arrow or ring is a move that is made, a green one is a move that is allowed, and a red "
    "one with a cross is a move that is not."
)
_MOST_EXAMPLES, _MOST_FRAMES, _MOST_MARKS = 40, 3, 8
_WIDTHS = {1: 50, 2: 43, 3: 58}
"""In millimetres, by the number of pictures, so that an example fills half a line or all of one."""


@define
class _Frame:
    """One position of an example, with what is said of it and done in it."""

    state: State
    marks: list[Mark] = field(factory=list)
    caption: list[str] = field(factory=list)
    played: list[tuple[str, Move]] = field(factory=list)


def examples(book: Rulebook) -> Iterator[d.Plate]:
    """Those that hold, and that a picture of the board can show."""
    for node in book.examples[:_MOST_EXAMPLES]:
        with suppress(RuleboardError):
            example = lower_example(book, node)
            if _hinges_on_a_count(node) or not run_example(example).passed:
                continue
            start = Game(example.game, book).start()
            frames = _frames(start, example.checks)
            if any(frame.marks for frame in frames) or start.board != frames[-1].state.board:
                yield _figures(node, frames)


def _look(frame: _Frame) -> tuple[object, ...]:
    shown = pictures.board_of(frame.state).scene
    return shown.stacks, shown.figures


def _hinges_on_a_count(node: s.Example) -> bool:
    """A draw after so many turns looks like any other move."""
    parts = list(s.walk(node))
    targets = [part.target for part in parts if isinstance(part, s.Assign)]
    counts = any(isinstance(t, s.Since) or getattr(t, "key", "") == "turns" for t in targets)
    return counts and any(isinstance(p, s.ExpectedEnd) and p.word == "draw" for p in parts)


def _frames(state: State, checks: Sequence[ex.Check]) -> list[_Frame]:
    frames = [_Frame(state)]
    for check in checks:
        if isinstance(check, ex.MoveList) and check.word == "play":
            for text in check.moves:
                for move in read_moves(state, text):
                    frames[-1].played.append((state.mover or CHANCE, move))
                    state = state.play(move)
            continue
        verdict, moves = _judged(state, check)
        if not moves:
            continue
        if frames[-1].played:
            frames.append(_Frame(state))
        frames[-1].marks += [Mark(move.points, verdict) for move in moves if move.points]
        only = "only " * isinstance(check, ex.Moves)
        may = f"may {only}" if verdict == "legal" else "may not "
        said = listing((_said(move) for move in moves), "or")
        frames[-1].caption.append(sentence(f"{_who(state.mover)} {may}{said}"))
    if frames[-1].played:
        frames.append(_Frame(state))
    # An example that starts at one phase ends with that phase, which is no result.
    if state.outcome and (state.outcome.rule or any(isinstance(c, ex.ExpectedEnd) for c in checks)):
        frames[-1].caption.append(headline(state.outcome))
    if len(frames) > 1 and not any(_look(frames[0])) and not frames[0].caption:
        # Rings on an empty board show nothing, so the moves are told under what they built.
        opening = frames.pop(0)
        frames[0].caption.insert(0, _told(opening.played, numbered=False))
    for frame, after in pairwise(frames):
        _add_the_moves(frame)
        if not frame.marks:
            frame.marks += _journeys(frame.state, after.state)
    return frames


def _judged(state: State, check: ex.Check) -> tuple[Verdict, Sequence[Move]]:
    if isinstance(check, ex.MoveList):
        verdict: Verdict = "legal" if check.word == "legal" else "illegal"
        return verdict, [
            explained(state, text, literal=verdict == "illegal").move for text in check.moves
        ]
    if isinstance(check, ex.Moves) and not state.stuck and len(state.moves) <= _MOST_MARKS:
        return "legal", state.moves
    return "legal", ()


def _add_the_moves(frame: _Frame) -> None:
    on_the_board = [move for _, move in frame.played if move.points]
    several = len(on_the_board) > 1
    for number, move in enumerate(on_the_board, 1):
        frame.marks.append(Mark(move.points, "played", number if several else None))
    frame.caption.append(_told(frame.played, numbered=several))


def _told(played: Sequence[tuple[str, Move]], *, numbered: bool) -> str:
    numbers, turns = count(1), []
    for mover, made in groupby(played, lambda pair: pair[0]):
        said = (
            f"({next(numbers)}) {_said(move)}" if numbered and move.points else _said(move)
            for _, move in made
        )
        turns.append(f"{_who(mover)}: {', '.join(said)}.")
    return " ".join(turns)


def _journeys(before: State, after: State) -> Iterator[Mark]:
    """Where pieces went, when the moves that took them there name no points."""
    old, new = before.board, after.board
    for start in sorted(old.keys() - new.keys()):
        ends = [end for end in new.keys() - old.keys() if new[end] == old[start]]
        if len(ends) == 1:
            yield Mark((start, ends[0]), "played")


def _who(player: str | None) -> str:
    return "By chance" if player == CHANCE else title(player or "")


def _said(move: Move) -> str:
    """`jump d4 to b2`."""
    if move.index < 0:
        return "decline"
    words = [label(move.action)]
    for name, value in move.choices.items():
        if name == "to" and value in move.points:
            words.append("to" if "from" in move.choices else "on")
        elif name == "at" and value in move.points:
            words.append("at")
        elif len(value) == 1 and value.isalpha():
            words.append(f"with {label(name)}")
        words.append(f"({label(value)})" if ":" in value else label(value))
    return " ".join(words)


def _figures(node: s.Example, frames: list[_Frame]) -> d.Plate:
    if len(frames) > 1 and not frames[-1].marks and _look(frames[-2]) == _look(frames[-1]):
        frames[-2].caption += frames.pop().caption
    frames = frames if len(frames) <= _MOST_FRAMES else [*frames[: _MOST_FRAMES - 1], frames[-1]]
    board = pictures.board_of(frames[0].state)
    wide = board.width > 1.8 * board.height and not board.plan.endless
    width = 90 if wide else _WIDTHS[len(frames)]
    figures = tuple(
        d.Figure(
            pictures.position(frame.state, width, 10, frame.marks),
            tuple(frame.caption) or ("Afterwards.",),
        )
        for frame in frames
    )
    settings = [
        f'"{label(step.name.key)}" set to {label(step.value.span.text)}'
        for step in node.steps
        if isinstance(step, s.Setting)
    ]
    note = f"With {listing(settings)}." if settings else ""
    return d.Plate(figures, sentence(node.title).removesuffix("."), note)
