"""A game written out as PGN, PDN or SGF, for other programs to read."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from ruleboard.dsl.conventions import Convention, conventions
from ruleboard.dsl.core.pieces import OWNER
from ruleboard.dsl.errors import RuleboardError, printable
from ruleboard.interpreter.engine import Game, Move, Record, SaveError, State
from ruleboard.interpreter.engine.concessions import is_concession
from ruleboard.interpreter.exchange import fen
from ruleboard.interpreter.exchange.choosing import OPTIONS, VARIANT
from ruleboard.interpreter.exchange.replaying import Importer, player_tags
from ruleboard.interpreter.exchange.results import result_text
from ruleboard.interpreter.exchange.sources import transcripts
from ruleboard.interpreter.exchange.spelling import spelt
from ruleboard.interpreter.exchange.stones import Coordinates
from ruleboard.interpreter.exchange.transcript import Transcript

_WIDTH = 79
_OCCASION = {"Event": "EV", "Site": "PC", "Date": "DT", "Round": "RO"}


def usual_format(game: Game) -> str:
    return next((one.format for one in _lines(game)), "pgn")


def _lines(game: Game) -> list[Convention]:
    return conventions(game.rulebook) if game.rulebook else []


def export(record: Record, format_: str, source: Transcript | None = None) -> str:
    """The text is read back before it is given, so that no format loses a part of the game.

    Where and when it was played is taken from the `source` that the record was read from.
    """
    game, occasion = record.state.game, {}
    for ours, theirs in _OCCASION.items():
        if source and (value := source.tag(theirs if source.format == "sgf" else ours)):
            occasion[theirs if format_ == "sgf" else ours] = printable(value)
    own = (one for one in _lines(game) if one.format == format_)
    convention = next(own, Convention(format_))
    with suppress(RuleboardError):
        text = (_sgf if format_ == "sgf" else _pgn)(record, convention, occasion)
        again = Importer(game.rulebook).replay(
            next(transcripts(io.BytesIO(text.encode()), "", format_))
        )
        if _essence(again.state) == _essence(record.state):
            return text
    raise SaveError(f"{format_.upper()} cannot hold all of this game: keep it as a .record file")


def _essence(state: State) -> tuple[object, ...]:
    moves = [str(move) for turn in _turns(state) for move in _moves(turn)]
    while moves and moves[-1] in ("pass", "stop"):
        moves.pop()
    return moves, state.board, state.game.options


def _turns(state: State) -> list[list[State]]:
    """The state after each move, grouped by the turn and the player that made it."""
    made = [after for after in state._path()[1:] if not is_concession(after.move)]
    turns = groupby(made, lambda s: s.previous and (s.previous.turn, s.previous.mover))
    return [list(turn) for _, turn in turns]


def _moves(turn: Sequence[State]) -> list[Move]:
    return [state.move for state in turn if state.move]


def _tags(record: Record, convention: Convention) -> dict[str, str]:
    """The tags that say which game it is."""
    game = record.state.game
    tags = {tag: values[0] for tag, values in convention.marks.items() if values[0]}
    if convention.title != game.title:
        tags[VARIANT] = game.title
    options = {o.name: o.value for o in game.core.options if o.value != o.default}
    for tag, (option, half, _) in convention.options.items():
        if option.key in game.options:
            has_half = half is not None and game.options.get(half.key) in (True, "yes")
            tags[tag] = f"{game.options[option.key]}{'.5' * has_half}"
            options = {k: v for k, v in options.items() if k not in (option.key, half and half.key)}
    if options:
        words = {k: ("no", "yes")[v] if isinstance(v, bool) else v for k, v in options.items()}
        tags[OPTIONS] = " ".join(f"{name}={value}" for name, value in words.items())
    return tags


def _names(record: Record, format_: str) -> dict[str, str]:
    game = record.state.game
    names = (" ".join(record.players.get(player, "?").split()) for player in game.players)
    return dict(zip(player_tags(game, format_), map(printable, names), strict=True))


def _is_set_up(root: State) -> bool:
    return root.game.position is not None or root != root.game.start()


def _pgn(record: Record, convention: Convention, occasion: dict[str, str]) -> str:
    state, root = record.state, record.state._path()[0]
    result = result_text(state, convention.format)
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"} | occasion
    tags |= _names(record, convention.format) | {"Result": result} | _tags(record, convention)
    if _is_set_up(root):
        tags |= {"SetUp": "1", "FEN": fen.write(root, convention)}
    escaped = {tag: v.replace("\\", "\\\\").replace('"', '\\"') for tag, v in tags.items()}
    head = "".join(f'[{tag} "{value}"]\n' for tag, value in escaped.items())
    # The number is held to its move by a mark that no wrapping breaks.
    body = " ".join([*_numbered(state, root, convention.format), result])
    lines = textwrap.fill(body, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return f"{head}\n{lines.replace('~', ' ')}\n"


def _numbered(state: State, root: State, format_: str) -> Iterator[str]:
    players = state.game.players
    seat = players.index(root.mover) if root.mover in players else 0
    if format_ == "pdn" and _is_set_up(root) and len(players) == 2:
        seat = int(
            fen.letter_of(state.game, seat) == "b"
        )  # After a FEN, White's moves are numbered.
    count = root.turn // len(players) * len(players) + seat
    for index, text in enumerate(filter(None, map(spelt, _turns(state)))):
        number, place = divmod(count + index, len(players))
        yield text if place and index else f"{number + 1}{'...' if place else '.'}~{text}"


def _sgf(record: Record, convention: Convention, occasion: dict[str, str]) -> str:
    from sgfmill import sgf_grammar

    state, root = record.state, record.state._path()[0]
    game, points = state.game, Coordinates(state.game, convention)

    def letter(player: str | None) -> str:
        seat = game.players.index(player) if player in game.players else 0
        return fen.letter_of(game, seat).upper()

    tags = {"FF": "4", "CA": "UTF-8", **_tags(record, convention), **_names(record, "sgf")}
    tags |= occasion | {"RE": result_text(state, "sgf")}
    nodes = [{tag.upper(): [value] for tag, value in tags.items() if value.strip("?")}]
    if _is_set_up(root):
        nodes[0]["PL"] = [letter(root.mover)]
        for point, stack in sorted(root.snapshot().stacks.items()):
            owner = game.players[game.core.pieces.values[stack[-1]][OWNER] or 0]
            stones = nodes[0].setdefault(f"A{letter(owner)}", [])
            stones.append(points.point(game.core.board.name(point)))
    for turn in _turns(state):
        mover = turn[0].previous.mover if turn[0].previous else None
        nodes.append({letter(mover): [points.value(_moves(turn))]})
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = [
        {key: [sgf_grammar.escape_text(v.encode()) for v in values] for key, values in node.items()}
        for node in nodes
    ]
    text: str = sgf_grammar.serialise_game_tree(tree, _WIDTH).decode()
    return text
