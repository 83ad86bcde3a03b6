"""Random play in search of secrets that show.

Beside each real move it makes the same move in a game that a player cannot tell from the real one.
If the player can then tell the two apart, and by nothing that a rule revealed, a secret has leaked.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Diagnostic, RuleboardError, Span
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.check.faults import Fault, Version
from ruleboard.interpreter.engine import State, View
from ruleboard.interpreter.engine.sampling import agrees
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.prover import OutOfTime, time_limit

_GAMES, _LONGEST = 30, 200
_TWINS = 12
"""About how many moves of one game are looked into, since each means playing the game again."""


def leaks(book: Rulebook, version: Version, seed: int, deadline: float) -> list[Fault]:
    game, rng = version.game, Random(seed)
    found: dict[Span | None, Fault] = {}
    with suppress(OutOfTime), time_limit(deadline):
        for _ in range(_GAMES if has_secrets(game.core) else 0):
            # A rule that goes wrong is for the other random games to report.
            with suppress(RuleboardError):
                for state, warning in _one_game(book, game.start(), rng):
                    moves = tuple(map(str, state.history))
                    fault = Fault(warning, version.options, (), game.core, state, moves=moves)
                    found.setdefault(warning.span, fault)
    return list(found.values())


def _one_game(book: Rulebook, state: State, rng: Random) -> Iterator[tuple[State, Diagnostic]]:
    states: list[State] = []
    while len(states) < _LONGEST and (state := state.play(rng.choice(state.moves))).mover:
        states.append(state)
    for at in sorted(rng.sample(range(len(states)), min(_TWINS, len(states)))):
        state, before = states[at], states[at].previous
        assert before is not None
        for player in (name for name in state.game.players if state.view(name).limited):
            real, twin = state.view(player), before.view(player).sample(rng)
            seen = real.last_move
            if alike := [move for move in twin.moves if seen and agrees(move, seen)]:
                other = twin.play(rng.choice(alike)).view(player)
                yield from ((state, warning) for warning in _differences(book, real, other))


def _differences(book: Rulebook, real: View, twin: View) -> Iterator[Diagnostic]:
    core, one, other = real.game.core, real.sights[-1], twin.sights[-1]
    if twin.outcome or (one.move, one.events, one.opened) != (
        other.move,
        other.events,
        other.opened,
    ):
        return
    if one.key == other.key:
        for move in sorted(set(one.options or ()) ^ set(other.options or ()), key=str)[:1]:
            if move.index >= 0 and real.mover == real.player:
                message = (
                    f"whether '{move}' is legal for {real.player} depends on something "
                    f"that {real.player} may not see"
                )
                hint = "allow the move whatever the secret is, and let its effects find out"
                yield _warning(message, core.actions[move.index].span, hint)
        return
    differing = {
        index for (index, _), _ in real.known.variables.items() ^ twin.known.variables.items()
    }
    names = {core.variables[at].name for at in differing if core.variables[at].origin == "declared"}
    for node in book.declarations:
        if isinstance(node, s.Var) and node.name.key in names and node.seen_by is None:
            message = (
                f"everyone sees '{node.name.key}', and it gives a secret away to {real.player}"
            )
            hint = "add 'seen by owner' or 'seen by nobody'; or 'seen by everyone', if it is meant"
            yield _warning(message, node.name.span, hint)


def _warning(message: str, span: Span, hint: str) -> Diagnostic:
    return Diagnostic(message, span, hint, "leak", severity="warning")
