"""Whether a computer player accepts the offer of a draw."""

from __future__ import annotations

from random import Random

from ruleboard.interpreter.engine import CHANCE, State
from ruleboard.interpreter.engine.secrecy import SecretError
from ruleboard.interpreter.players import Player, roll

_MARGIN = 0.1
"""How far below an even share its prospects must be. In a level game it would rather play on."""
_MOST_ROLLS = 100


def accepts_draw(computer: Player, player: str, state: State, rng: Random) -> bool:
    """It judges a guess at the position, so that its answer tells of no secret but its own."""
    try:
        guess = state.view(player).sample(rng)
    except SecretError:
        return False
    for _ in range(_MOST_ROLLS):
        if guess.mover != CHANCE:
            break
        guess = guess.play(roll(guess, rng))
    if guess.outcome is not None:
        return player not in guess.outcome.winners
    if guess.mover in (None, CHANCE):
        return False
    best = computer.advise(guess.view(str(guess.mover)))[0]
    if best.proven == "draw":
        return True
    if not (best.visits or best.proven):
        return False
    rivals = max(1, len(guess.observe().playing) - 1)
    value = {"win": 1.0, "loss": 0.0}.get(best.proven or "", best.value)
    prospects = value if guess.mover == player else (1 - value) / rivals
    return prospects < (1 - 2 * _MARGIN) / (rivals + 1)
