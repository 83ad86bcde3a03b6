"""A game as a `pyspiel.Game`. Importing this registers the name `ruleboard` with OpenSpiel."""

# ruff: noqa: E402

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Any
from urllib.parse import quote, unquote

from ruleboard.interpreter.extras import require_extra

require_extra("openspiel", "The OpenSpiel adapter")

import numpy as np
import pyspiel

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.effects import Then
from ruleboard.interpreter import Move, State
from ruleboard.interpreter.adapters import episode
from ruleboard.interpreter.adapters.episode import MAX_MOVES, WINDOW, Adapted, Options
from ruleboard.interpreter.adapters.numbering import AdapterError
from ruleboard.interpreter.engine import CHANCE
from ruleboard.interpreter.engine.secrecy import has_secrets
from ruleboard.interpreter.players.estimate import effects_of

__all__ = ["game"]
_DEFAULTS: dict[str, Any] = {
    "game": "",
    "options": "",
    "position": "",
    "max_moves": MAX_MOVES,
    "window": WINDOW,
}
"""Text among the parameters is percent-encoded, since OpenSpiel splits it at punctuation."""
_Type = pyspiel.GameType


def game(
    game: str | os.PathLike[str],
    options: Options | None = None,
    position: str | None = None,
    *,
    max_moves: int = MAX_MOVES,
    window: int = WINDOW,
) -> pyspiel.Game:
    """Players are numbered by seat, and chance is explicit."""
    texts = os.fspath(game), json.dumps(dict(options)) if options else "", position or ""
    return _Game(dict(zip(_DEFAULTS, (*map(quote, texts), max_moves, window), strict=True)))


def _options(text: str) -> Options:
    """As `game` writes them, or as a person would: `size:5;swap:yes`."""
    if text.startswith("{"):
        written: Options = json.loads(text)
        return written
    pairs = [part.partition(":") for part in text.split(";") if part.strip()]
    if not all(value for _, _, value in pairs):
        raise AdapterError(f"write options as name:value;name:value, not '{text}'")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _may_have_chance(game: core.Game) -> bool:
    """Chance moves for a player that is none, which only the plainest rules are sure to avoid."""
    deciders = (node.player for node in effects_of(game) if isinstance(node, Then))
    return not game.in_order or not all(
        isinstance(who, x.Mover) or (isinstance(who, x.Const) and who.value is not None)
        for who in deciders
    )


def _utilities(game: core.Game) -> tuple[int, int, int | None]:
    """The least and most that a player can get, and what all get together if that is fixed."""
    if payoff := game.payoff:
        # A game that is cut off gives 0.
        return min(0, payoff.low), max(0, payoff.high), payoff.total
    return -1, 1, 0 if len(game.players.labels) > 1 else None


def _game_type(
    title: str, seats: range, chance: bool, secrets: bool, total: int | None = None
) -> pyspiel.GameType:
    modes, information, sums = _Type.ChanceMode, _Type.Information, _Type.Utility
    return _Type(
        short_name="ruleboard",
        long_name=title,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=modes.EXPLICIT_STOCHASTIC if chance else modes.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION
        if secrets
        else information.PERFECT_INFORMATION,
        utility={None: sums.GENERAL_SUM, 0: sums.ZERO_SUM}.get(total, sums.CONSTANT_SUM),
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=seats[-1],
        min_num_players=seats[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
        default_loadable=False,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        name, options, position = (
            unquote(str(params[key])) for key in ("game", "options", "position")
        )
        self.adapted = adapted = Adapted(
            name,
            _options(options),
            position or None,
            params["max_moves"],
            params["window"],
        )
        rules, seats = adapted.game.core, len(adapted.game.players)
        chance = _may_have_chance(rules)
        least, most, total = _utilities(rules)
        info = pyspiel.GameInfo(
            num_distinct_actions=adapted.numbering.size,
            max_chance_outcomes=adapted.numbering.size if chance else 0,
            num_players=seats,
            min_utility=least,
            max_utility=most,
            utility_sum=total,
            max_game_length=adapted.max_moves,
        )
        type_ = _game_type(rules.title, range(seats, seats + 1), chance, has_secrets(rules), total)
        super().__init__(type_, info, params)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own way of copying keeps only its half of the object."""
        return _Game, (self.get_parameters(),)

    def new_initial_state(self) -> _State:
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.adapted.max_moves

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        if params:
            raise AdapterError("observations take no parameters")
        own = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if iig_obs_type and (not iig_obs_type.public_info or iig_obs_type.private_info != own):
            raise AdapterError("an observation is one player's view, public and private together")
        return _Observer(self.adapted, bool(iig_obs_type and iig_obs_type.perfect_recall))


class _Now:
    """Where a state has got to. OpenSpiel clones by deep copy, for which this can be shared, and
    serialises by pickle, after which the moves are replayed."""

    def __init__(self, adapted: Adapted, state: State, played: int) -> None:
        self.adapted, self.state, self.played = adapted, state, played
        self.over = state.mover is None or played >= adapted.max_moves

    @cached_property
    def legal(self) -> dict[int, Move]:
        return {} if self.over else self.adapted.legal(self.state)

    def after(self, action: int) -> _Now:
        move = episode.chosen(self.legal, action)
        return _Now(self.adapted, self.state.play(move), self.played + 1)

    def __deepcopy__(self, memo: object) -> _Now:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._known = _Now(game.adapted, game.adapted.start, 0)

    @property
    def _now(self) -> _Now:
        if not self._known:
            now = _State(self.get_game())._known
            for action in self.history():
                now = now.after(action)
            self._known = now
        return self._known

    @property
    def game_state(self) -> State:
        return self._now.state

    def current_player(self) -> int:
        now = self._now
        if now.over or now.state.mover == CHANCE:
            return int(pyspiel.PlayerId.TERMINAL if now.over else pyspiel.PlayerId.CHANCE)
        return now.state.game.players.index(now.state.mover)

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._now.legal)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(number, move.probability or 0.0) for number, move in self._now.legal.items()]

    def _apply_action(self, action: int) -> None:
        self._known = self._now.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self._now.legal.get(action, f"action {action}"))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> _State:
        """A state that the player cannot tell from this one, for information-set search."""
        view = self.game_state.view(self._now.adapted.game.players[player])
        state = _State(self.get_game())
        for move in view.retraced(Random(sampler())):
            state.apply_action(next(n for n, legal in state._now.legal.items() if legal == move))
        return state

    def is_terminal(self) -> bool:
        return self._now.over

    def returns(self) -> list[float]:
        return episode.rewards(self.game_state)

    def __str__(self) -> str:
        return ", ".join(map(str, self.game_state.history))


class _Observer:
    """With perfect recall there is only text: the moves so far, as the player saw them."""

    def __init__(self, adapted: Adapted, recall: bool) -> None:
        self._adapted, self._recall = adapted, recall
        observing = adapted.observing
        self.tensor = None if recall else np.zeros(observing.size, np.float32)
        self.dict = {} if self.tensor is None else observing.split(self.tensor)

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            view = state.game_state.view(self._adapted.game.players[player])
            self.tensor[:] = self._adapted.observing.array(view)

    def string_from(self, state: _State, player: int) -> str:
        view = state.game_state.view(self._adapted.game.players[player])
        seen = self._adapted.observing.text(view)
        if not self._recall:
            return seen
        lines = [seen, *map(str, view.history)]
        if view.sights:
            # A card that was shown and taken away again is in neither the position nor the moves.
            digests = "".join(sight.digest for sight in view.sights)
            lines.append(f"seen so far: {hashlib.sha256(digests.encode()).hexdigest()[:16]}")
        return "\n".join(lines)


pyspiel.register_game(_game_type("Ruleboard", range(1, 17), True, True), _Game)
