"""Who sits where, and the computer players among them."""

from __future__ import annotations

from collections.abc import Mapping

from ruleboard.dsl.errors import suggest
from ruleboard.interpreter import Game
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.arguments import Backend
from ruleboard.interpreter.cli.positions import player_named
from ruleboard.interpreter.players import STRENGTHS, Player
from ruleboard.interpreter.players.backend import select
from ruleboard.interpreter.players.sitting import PERSON

USUAL_STRENGTH = "medium"
_CHOICES = (PERSON, *STRENGTHS)
_ALIASES = {"human": PERSON, "computer": USUAL_STRENGTH}


def read_seats(game: Game, text: str | None, saved: Mapping[str, str]) -> dict[str, str]:
    """Every player's seat, from `--seats` over those of a saved game."""
    players = game.players
    if saved:
        seats = {p: saved[p] if saved.get(p) in _CHOICES else PERSON for p in players}
    else:
        seats = dict.fromkeys(players, USUAL_STRENGTH) | {players[0]: PERSON}
    entries = [entry.strip() for entry in text.split(",")] if text is not None else []
    in_order = [_occupant(entry) for entry in entries if "=" not in entry]
    if len(in_order) > len(players):
        raise console.UsageError(
            f"--seats fills {len(in_order)} seats, and this game has {len(players)}: "
            + ", ".join(players)
        )
    if in_order:
        seats = dict(zip(players, in_order + in_order[-1:] * len(players), strict=False))
    named = [entry.partition("=") for entry in entries if "=" in entry]
    return seats | {player_named(game, name.strip()): _occupant(who) for name, _, who in named}


def _occupant(word: str) -> str:
    word = word.strip().casefold()
    word = _ALIASES.get(word, word)
    if word not in _CHOICES:
        hint = suggest(word, _CHOICES) or f"choose from {', '.join(_CHOICES)}"
        raise console.UsageError(f"'{word}' cannot take a seat: {hint}")
    return word


class Computers:
    """One computer player for each strength, made when it is first asked for."""

    def __init__(self, game: Game, seed: int, seconds: float | None, backend: Backend) -> None:
        self._seed, self._seconds, self._backend = seed, seconds, backend
        self._players: dict[str, Player] = {}
        if backend == "native":
            select(game, backend)

    def __getitem__(self, strength: str) -> Player:
        if strength not in self._players:
            self._players[strength] = Player(
                strength, seconds=self._seconds, seed=self._seed, backend=self._backend
            )
        return self._players[strength]
