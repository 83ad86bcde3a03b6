"""How a game ended, and why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from ruleboard.dsl.core.sayings import Occasion
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine import Observation, Outcome
from ruleboard.interpreter.engine.concessions import BY_AGREEMENT, BY_RESIGNATION
from ruleboard.interpreter.engine.deciding import deciding_points
from ruleboard.interpreter.engine.happenings import Occurrence, speaker
from ruleboard.interpreter.engine.naming import player_name
from ruleboard.interpreter.narration.accounts import account, choices
from ruleboard.interpreter.narration.events import be, is_plural

Fortune = Literal["win", "loss", "draw"]


@frozen
class Finale:
    headline: str
    sentences: tuple[str, ...]
    winners: tuple[str, ...]
    verdict: Fortune | None
    """For the listener's seats. None where there are none, or they fared differently."""
    points: tuple[str, ...]
    """What decided the game."""


def ending(seen: Observation, held: Sequence[str] = ()) -> Finale | None:
    outcome, cause, core = seen.outcome, seen.ended_by, seen.game.core
    if outcome is None or cause is None:
        return None
    last = Occurrence(seen) if seen.beforehand else None
    points: set[int] = set()
    if cause == BY_AGREEMENT:
        sentences: Sequence[str] = ["The players agreed to a draw."]
    elif cause == BY_RESIGNATION and last:
        sentences = [f"{player_name(core.players.labels[last.play.player or 0])} resigned."]
    else:
        move, mover = last.play if last else (None, None)
        action = move.index if move and move.index >= 0 else None
        subject = cause.name or "play"
        rule = next((one for one in core.rules if one.name == cause.name), None)
        if cause.kind != "action" and not (
            rule and any(c.action is not None for c in rule.clauses)
        ):
            # A rule about turns speaks of the player whose turn it is, who may not have moved.
            mover = seen.active
        given = choices(core, move.index, move.values) if move and action is not None else {}
        voice = speaker(seen)
        said = voice.say(Occasion.ENDING, subject, mover, given, action)
        if not said.spoke and last and not any(d.cause == cause and d.events for d in last.deeds):
            said = voice.say(Occasion.APPLIED, subject, mover, given, action)
        sentences = said.sentences or _reasons(seen, outcome, last)
        points = set(said.points) or deciding_points(seen)
        if not points and last and not outcome.scores:
            points = set(account(seen).changed)
    fortunes = {_fortune(outcome, player) for player in held}
    return Finale(
        headline(outcome),
        tuple(sentences),
        outcome.winners,
        fortunes.pop() if len(fortunes) == 1 else None,
        tuple(map(core.board.name, sorted(points))),
    )


def _fortune(outcome: Outcome, player: str) -> Fortune:
    return "win" if player in outcome.winners else "loss" if player in outcome.losers else "draw"


def headline(outcome: Outcome) -> str:
    names = [player_name(name) for name in outcome.winners]
    if len(names) > 1:
        return f"{listing(names)} share the win."
    if names:
        return f"{names[0]} {'win' if is_plural(names[0]) else 'wins'}."
    if len(outcome.losers) == len(outcome.payoffs):
        return "The game is lost."
    return "The game is drawn."


def _reasons(seen: Observation, outcome: Outcome, last: Occurrence | None) -> list[str]:
    """Names whoever went out, so that a win by another's mistake is not told as the winner's."""
    assert seen.ended_by is not None
    rule = seen.game.cited(seen.ended_by, whole=True) if seen.ended_by.kind != "play block" else ""
    before = last.earlier.playing if last else seen.game.players
    if out := [player_name(name) for name in before if name not in seen.playing]:
        told = [f"{listing(out)} {be(*out)} out{f', by {rule}' * bool(rule)}."]
    else:
        told = [f"That is by {rule}." if rule else "The game has run its course."]
    scores = {name: score for name, score in outcome.scores.items() if score is not None}
    lead = "The score is"
    if not scores and seen.game.core.payoff:
        lead = "The payoff is"
        scores = {name: int(payoff) for name, payoff in outcome.payoffs.items()}
    if scores:
        each = (f"{score} for {player_name(name)}" for name, score in scores.items())
        told.append(f"{lead} {listing(each)}.")
    return told
