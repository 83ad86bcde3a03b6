"""FEN, in PGN's form and in PDN's, to and from the statements of a position."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from ruleboard.dsl.conventions import Convention, variable_name
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import POINT, POINTS, members
from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.prose import counted
from ruleboard.interpreter.engine import Game, State
from ruleboard.interpreter.engine.notation import fold
from ruleboard.interpreter.engine.positions import written


class SetupError(RuleboardError):
    """A starting position that does not fit the game."""


def side(game: Game, letter: str) -> int:
    """The seat that a letter names: by its initial, or else as Black and White do, in order."""
    initials = [player[0] for player in game.players]
    if (letter := letter.lower()) in initials:
        return initials.index(letter)
    if letter not in ("b", "w") or len(initials) < 2:
        raise SetupError(f"no player is called '{letter}'")
    other = "bw".replace(letter, "")
    return int(initials.index(other) == 0) if other in initials else "bw".index(letter)


def letter_of(game: Game, seat: int) -> str:
    return next((x for x in "bw" if side(game, x) == seat), game.players[seat][0])


def put(core: g.Game, seat: int, initial: str, point: int) -> str:
    """Puts a player's piece of the kind with this initial, or with none, of the first kind."""
    owned = [kind for kind in core.pieces.kinds if OWNER in kind.fields]
    kind = next((kind for kind in owned if kind.name.startswith(initial.lower())), None)
    if kind is None:
        raise SetupError(f"the game has no piece for '{initial}'")
    return f"put({core.players.labels[seat]} {kind.name}, {written(core, POINT, point)})"


def read(game: Game, convention: Convention, text: str) -> str:
    listed = re.match(r"\s*\S\s*:", text)
    return "\n".join(_listed(game, text) if listed else _drawn(game, convention, text))


def _listed(game: Game, text: str) -> Iterator[str]:
    """PDN's: `B:W18,K24:B1-12`."""
    core = game.core
    mover, *parts = re.sub(r"\s", "", text).rstrip(".").split(":")
    yield f"mover = {game.players[side(game, mover)]}"
    for part in parts:
        if re.fullmatch(r"([HF][0-9]+)?", part):  # Some sites add counts of moves.
            continue
        for item in filter(None, part[1:].split(",")):
            found = re.fullmatch(r"([A-Z](?=[0-9a-z]))?(?:([0-9]{1,4})(?:-([0-9]{1,4}))?|.+)", item)
            assert found is not None
            initial, first, last = found[1] or "", found[2], found[3] or found[2]
            for name in (
                map(str, range(int(first), int(last) + 1)) if first else [item[len(initial) :]]
            ):
                yield put(core, side(game, part[0]), initial, _point(core, name))


def _point(core: g.Game, name: str) -> int:
    if (point := core.board.find(fold(name))) is None:
        raise SetupError(f"the board has no point '{name}'")
    return point


def _rows(game: Game) -> list[list[int]]:
    """The squares, top row first."""
    squares = game._shorthand.algebra.squares
    ordered = sorted(squares, key=lambda point: (-squares[point][1], squares[point][0]))
    return [list(row) for _, row in groupby(ordered, lambda point: squares[point][1])]


def _symbols(core: g.Game) -> dict[int, str]:
    return {piece: look["symbol"] for piece, look in core.look.pieces.items() if "symbol" in look}


def _variables(core: g.Game, convention: Convention) -> list[list[int]]:
    known = {variable.name: index for index, variable in enumerate(core.variables)}
    names = ([*map(variable_name, nodes)] for nodes in convention.fen)
    return [[known[name] for name in field if name in known] for field in names]


def _drawn(game: Game, convention: Convention, text: str) -> Iterator[str]:
    """PGN's: the rows in the game's symbols, the mover, the game's own fields, the move number."""
    core, rows = game.core, _rows(game)
    pieces = {symbol: piece for piece, symbol in _symbols(core).items()}
    diagram, *fields = text.split()
    if len(drawn := diagram.split("/")) != len(rows):
        raise SetupError(f"it has {counted(len(drawn), 'row')}, and the board has {len(rows)}")
    for row, points in zip(drawn, rows, strict=True):
        symbols = re.sub(r"[0-9]{1,2}", lambda gap: "." * int(gap[0]), row)
        if len(symbols) != len(points):
            raise SetupError(f"the row '{row}' should have {len(points)} squares")
        for symbol, point in zip(symbols, points, strict=True):
            if symbol in pieces:
                piece = written(core, core.pieces.type, pieces[symbol])
                yield f"put({piece}, {written(core, POINT, point)})"
            elif symbol != ".":
                raise SetupError(f"no piece has the symbol '{symbol}'")
    seat = side(game, fields[0]) if fields else 0
    yield f"mover = {game.players[seat]}"
    for indices, field in zip(_variables(core, convention), fields[1:], strict=False):
        for variable in (core.variables[index] for index in indices if field != "-"):
            yield f"{variable.name} = {_value(game, variable, field)}"
    number = "".join(fields[1 + len(convention.fen) :][:1])
    if re.fullmatch("[1-9][0-9]{0,3}", number) and (turns := (int(number) - 1) * 2 + seat):
        yield f"turns = {turns}"


def _value(game: Game, variable: g.Variable, field: str) -> str:
    core = game.core
    if variable.type == POINT:
        return written(core, POINT, _point(core, field))
    if variable.type == POINTS and set(field) <= (rights := _rights(game)).keys():
        return written(core, POINTS, {rights[letter] for letter in field})
    if variable.type != POINTS and re.fullmatch("[0-9]{1,6}", field):
        return field
    raise SetupError(f"cannot read '{field}' as {variable.name.replace('_', ' ')}")


def _rights(game: Game) -> dict[str, int]:
    """The letters for squares of the outer rows: K and Q for the corners, or a column's own."""
    rows, squares = _rows(game), game._shorthand.algebra.squares
    rights = {"K": rows[-1][-1], "Q": rows[-1][0], "k": rows[0][-1], "q": rows[0][0]}
    by_column = {squares[point][0].upper(): point for point in rows[-1]}
    by_column |= {squares[point][0]: point for point in rows[0]}
    return rights | {letter: point for letter, point in by_column.items() if letter not in rights}


def write(state: State, convention: Convention) -> str:
    game, snapshot = state.game, state.snapshot()
    core, seat = game.core, game.players.index(state.mover) if state.mover in game.players else 0
    tops = {point: stack[-1] for point, stack in snapshot.stacks.items()}
    if convention.format == "pdn":
        return ":".join([letter_of(game, seat).upper(), *(_list(game, tops, x) for x in "WB")])
    symbols = _symbols(core)
    rows = ("".join(symbols.get(tops.get(p, -1), ".") for p in row) for row in _rows(game))
    fields = [re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows)), letter_of(game, seat)]
    for indices in _variables(core, convention):
        held = [snapshot.variables.get((at, ()), core.variables[at].initial) for at in indices]
        type_ = core.variables[indices[0]].type if indices else POINT
        values = [value for value in held if isinstance(value, int)]
        if type_ == POINTS:
            letters = {point: x for x, point in reversed(_rights(game).items())}
            found = [letters.get(point, "") for point in members(sum(values))]
            fields.append("".join(sorted(found)) or "-")
        else:
            fields.append(written(core, type_, min(values)) if values else "-")
    return " ".join([*fields, str(state.turn // 2 + 1)])


def _list(game: Game, tops: dict[int, int], letter: str) -> str:
    core, items = game.core, []
    for point, piece in tops.items():
        values = core.pieces.values[piece]
        if values[OWNER] == side(game, letter):
            initial = core.pieces.kinds[values[KIND] or 0].name[0].upper() if values[KIND] else ""
            items.append((core.board.name(point), initial))
    items.sort(key=lambda item: (len(item[0]), item))
    return letter + ",".join(initial + name for name, initial in items)
