"""The result that a file gives, beside the one that the rules give."""

from __future__ import annotations

import re
from typing import NamedTuple

from ruleboard.dsl.errors import Diagnostic
from ruleboard.interpreter.engine import Game, State
from ruleboard.interpreter.engine.concessions import is_concession
from ruleboard.interpreter.exchange.fen import letter_of, side
from ruleboard.interpreter.exchange.transcript import Transcript

SCORE = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_DRAWS = ("1/2-1/2", "1/2", "½-½", "1-1", "0", "draw", "jigo")
_OFF_THE_BOARD = re.compile("time|abandon|forfeit|infraction|adjudic|unterminated", re.IGNORECASE)


class Stated(NamedTuple):
    winner: str | None
    conceded: bool
    """If the rules have not ended the game, the players did: it was not a count or the clock."""


def _stated(game: Game, transcript: Transcript) -> Stated | None:
    text = transcript.result.text.lower() if transcript.result else ""
    agreed = not _OFF_THE_BOARD.search(transcript.tag("termination"))
    if len(game.players) != 2:
        return None
    if text in _DRAWS:
        return Stated(None, agreed and transcript.format != "sgf")
    if won := re.fullmatch(r"([bw])(?:\+(.*))?", text):
        return Stated(game.players[side(game, won[1])], (won[2] or "").strip().startswith("r"))
    if (score := SCORE.fullmatch(text)) and text != "0-0":
        # The first player's score comes first, whatever their colour.
        first, second = int(score[1]), int(score[2])
        winner = None if first == second else game.players[second > first]
        return Stated(winner, agreed and first + second <= 2)
    return None


def concluded(state: State, transcript: Transcript) -> tuple[State, list[Diagnostic]]:
    """The state after any resignation or agreed draw, and a warning if the results differ."""
    stated, outcome = _stated(state.game, transcript), state.outcome
    if stated is None or transcript.result is None:
        return state, []
    # With no moves it is a problem and its answer, or a game that was never played.
    if outcome is None and stated.conceded and transcript.moves:
        losers = [player for player in state.game.players if player != stated.winner]
        return state.resign(losers[0]) if stated.winner else state.agree_draw(), []
    if outcome is None or _winner(state) == stated.winner:
        return state, []
    message = f"the file gives the result {transcript.result.text}, but by these rules {outcome}"
    return state, [transcript.warning(message, transcript.result, "", "result")]


def _winner(state: State) -> str | None:
    winners = state.outcome.winners if state.outcome else ()
    return winners[0] if len(winners) == 1 else None


def result_text(state: State, format_: str) -> str:
    game, winner = state.game, _winner(state)
    if state.outcome is None or len(game.players) != 2:
        return "" if format_ == "sgf" else "*"
    if winner is None:
        return "0" if format_ == "sgf" else "1/2-1/2"
    seat = game.players.index(winner)
    if format_ == "sgf":
        return f"{letter_of(game, seat).upper()}+{'R' * is_concession(state.move)}"
    return ("1-0", "0-1")[seat]
