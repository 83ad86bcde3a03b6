"""`times position` and `times board`: how often things have stood as they do now.

The history gets a digest as each turn begins. Until a move is made, the present position is the
latest of those. After that it is a new one, and is compared as the next turn would find it.
"""

from __future__ import annotations

import re

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import SEAT, Variable
from ruleboard.dsl.core.truth import NO, YES
from ruleboard.dsl.core.types import BOOL, Int, Type, Value
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, functions
from ruleboard.dsl.lower.context import Context, Scope, Term
from ruleboard.dsl.lower.registry import EFFECT, builtin
from ruleboard.dsl.lower.terms import arguments, form

_STATED = Int(1, 100)
_DIGESTS = re.compile(r"(\s*[0-9a-f]{16})*\s*")


def _hidden(game: Context, name: str, type_: Type, initial: Value, origin: str) -> x.Read:
    variable = Variable(name, type_, (), initial, origin)
    return x.Read(type_, game.once(("repetition", name), lambda: game.storage.add(variable)))


def _moved(game: Context) -> x.Read:
    return _hidden(game, "the turn is under way", BOOL, False, "program")


def _due(game: Context) -> x.Read:
    """The player who was next when this turn began.

    A `play` block can give the turn to anyone, and who that will be is not known until the rules
    of this one have run. So there, positions are alike when the same player has just had a turn.
    """
    if not game.of(s.Play):
        return x.Read(game.players, SEAT)
    return _hidden(game, "the player who was next", game.players, None, "program")


def _next(game: Context) -> x.Expr:
    seat = x.Read(game.players, SEAT)
    if len(game.players.labels) == 2:  # Both are in, so this is the same and much quicker.
        return build.mapped(game, "other", game.players, seat, lambda player: 1 - player)
    return functions.following(Scope(game), seat)


def _whose(game: Context, extent: x.Extent, player: x.Expr) -> x.Expr:
    return player if extent == "position" else build.nothing(game, game.players)


def _extent(game: Context, node: s.Repetitions) -> x.Extent:
    if node.extent.key not in ("position", "board"):
        hint = f"write 'times position', 'times board' or 'times {node.extent.key} this turn'"
        raise fault("this does not say what to count", node.span, hint, "syntax")
    extent: x.Extent = "board" if node.extent.key == "board" else "position"
    game.storage.repeated.setdefault(extent, None)
    return extent


@form(s.Repetitions)
def _repetitions(scope: Scope, node: s.Repetitions, hint: Type | None) -> Term:
    game, extent, one = scope.game, _extent(scope.game, node), build.number(1)

    def count(player: x.Expr, op: str) -> x.Expr:
        found = x.Recall(Int(0, limits.TURNS), extent, _whose(game, extent, player))
        return build.arithmetic(game, op, found, one, node.span)

    # It is never less than 1, even if a `before turn` rule has changed what was noted.
    return build.choose(_moved(game), count(_next(game), "+"), count(_due(game), "max"))


def stated(game: Context, node: s.Repetitions) -> x.Read:
    """Where a position puts the count that it gives. `setup_ends` makes that into history."""
    extent = _extent(game, node)
    count = game.storage.repeated[extent] = _hidden(game, f"times {extent}", _STATED, 1, "past")
    return count


@builtin("earlier_positions(digests)", EFFECT, "note that play came through some earlier positions")
def _earlier_positions(scope: Scope, call: s.Call) -> e.Block:
    [text] = arguments(call)
    if scope.moment not in ("setup", "position"):
        hint = "play remembers its positions by itself"
        raise fault(
            "only a setup or a position can list earlier positions", call.span, hint, "type"
        )
    if not isinstance(text, s.Text) or not _DIGESTS.fullmatch(text.value):
        hint = "keep the line as it was saved, or write 'times position = 2' in its place"
        raise fault("these are not the digests of positions", text.span, hint, "type")
    digests = re.findall("[0-9a-f]{16}", text.value)
    scope.game.spend(len(digests), call.span)
    nobody = build.nothing(scope.game, scope.game.players)
    return tuple(e.Remember("position", nobody, int(digest, 16)) for digest in digests)


def setup_ends(game: Context) -> e.Block:
    noted: list[e.Effect] = []
    for extent, count in game.storage.repeated.items():
        if count is not None:
            one, seat = build.number(1), x.Read(game.players, SEAT)
            fewer = e.Assign(count.variable, (), build.arithmetic(game, "-", count, one, game.head))
            again = e.Remember(extent, _whose(game, extent, seat))
            noted.append(e.While(x.Compare(BOOL, "<", one, count), (again, fewer)))
    return tuple(noted)


def turn_begins(game: Context) -> e.Block:
    if not game.storage.repeated:
        return ()
    due, noted = _due(game), list[e.Effect]()
    if due.variable != SEAT:
        first = e.Assign(due.variable, (), x.Read(game.players, SEAT))
        noted.append(e.If(x.IsNone(BOOL, due), (first,)))
    noted += (e.Remember(extent, _whose(game, extent, due)) for extent in game.storage.repeated)
    return (*noted, e.Assign(_moved(game).variable, (), NO))


def move_opens(game: Context) -> e.Block:
    return (e.Assign(_moved(game).variable, (), YES),) if game.storage.repeated else ()


def turn_ends(game: Context) -> e.Block:
    """A turn in which the player was stuck also leaves a new position."""
    if game.storage.repeated and (due := _due(game)).variable != SEAT:
        return (*move_opens(game), e.Assign(due.variable, (), _next(game)))
    return move_opens(game)
