"""A game as a PettingZoo AEC environment."""

# ruff: noqa: E402

from __future__ import annotations

import os
from random import Random
from typing import Any

from ruleboard.interpreter.extras import require_extra

require_extra("pettingzoo", "The PettingZoo adapter")

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ruleboard.interpreter import Move
from ruleboard.interpreter.adapters import episode
from ruleboard.interpreter.adapters.episode import MAX_MOVES, WINDOW, Adapted, Options
from ruleboard.interpreter.adapters.numbering import AdapterError
from ruleboard.interpreter.drawing import to_text
from ruleboard.interpreter.engine import CHANCE
from ruleboard.interpreter.players import roll

__all__ = ["env"]
_RENDER_MODES = ("ansi", "human")


def env(
    game: str | os.PathLike[str],
    options: Options | None = None,
    position: str | None = None,
    *,
    max_moves: int = MAX_MOVES,
    window: int = WINDOW,
    render_mode: str | None = None,
) -> AECEnv:
    """The agents are the game's players. Chance moves inside `reset` and `step`."""
    if render_mode not in (None, *_RENDER_MODES):
        raise AdapterError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}")
    adapted = Adapted(game, options, position, max_moves, window)
    return OrderEnforcingWrapper(_Environment(adapted, render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, adapted: Adapted, render_mode: str | None) -> None:
        super().__init__()
        self._adapted, self.render_mode = adapted, render_mode
        self.metadata = {
            "name": adapted.game.title,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(adapted.game.players)
        self.observation_parts = adapted.observing.parts
        actions, high = adapted.numbering.size, adapted.observing.ceiling()
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rng, self._played = Random(), 0
        self.game_state = adapted.start
        self.legal_moves: dict[int, Move] = {}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(int(seed))
        self.game_state, self._played = self._adapted.start, 0
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._settle()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._play(episode.chosen(self.legal_moves, action))
        self._settle()
        if self.render_mode == "human":
            self.render()

    def _play(self, move: Move) -> None:
        self.game_state = self.game_state.play(move)
        self._played += 1

    def _settle(self) -> None:
        """Lets chance move, then brings everything that the agents see up to date."""
        while self.game_state.mover == CHANCE and self._played < self._adapted.max_moves:
            self._play(roll(self.game_state, self._rng))
        state = self.game_state
        over = state.mover is None
        cut_off = not over and self._played >= self._adapted.max_moves
        self.legal_moves = {} if over or cut_off else self._adapted.legal(state)
        if state.mover and self.legal_moves:
            self.agent_selection = state.mover
        self.terminations = dict.fromkeys(self.agents, over)
        self.truncations = dict.fromkeys(self.agents, cut_off)
        self.rewards = dict(zip(self.agents, episode.rewards(state), strict=True))
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        mask = np.zeros(self._adapted.numbering.size, np.int8)
        if agent == self.game_state.mover:
            mask[list(self.legal_moves)] = 1
        observation = self._adapted.observing.array(self.game_state.view(agent))
        return {"observation": observation, "action_mask": mask}

    def render(self) -> str | None:
        """The position as a spectator sees it."""
        text = to_text(self.game_state) if self.render_mode else None
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""
