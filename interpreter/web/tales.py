"""What the table tells the page: what has happened, what is asked, and how it ended."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import asdict

from ruleboard.interpreter.hosting.game import HostedGame
from ruleboard.interpreter.narration import Telling
from ruleboard.interpreter.web.messages import Json


def tale(hosted: HostedGame, held: Sequence[str], looking: str | None) -> Json:
    news = hosted.news(held, looking)
    question, ending = hosted.question(held, looking), hosted.ending(held, looking)
    if ending or not set(held) & set(hosted.state.observe().playing):
        # With no turn of one's own to come, the marks would only pile up.
        news = [telling for telling in news if telling.turn == news[-1].turn]
    return {
        "history": [_line(telling) for telling in hosted.story(held, looking)],
        "news": news[0].start if news else 0,
        "question": question and asdict(question),
        "ending": ending and asdict(ending),
        "marks": marks(news) | dict.fromkeys(ending.points if ending else (), "deciding"),
    }


def marks(tellings: Sequence[Telling]) -> dict[str, str]:
    """How to mark each point that these changed. The latest turn to change any stands out."""
    changing = [telling for telling in tellings if telling.changed]
    found: dict[str, str] = {}
    for telling in changing:
        kind = "changed" if telling.turn == changing[-1].turn else "earlier"
        found |= dict.fromkeys(telling.changed, kind)
        found |= dict.fromkeys(telling.automatic, "automatic")
    return found


def _line(telling: Telling) -> Json:
    return {
        "end": telling.end,
        "turn": telling.turn,
        "player": telling.maker,
        "moves": telling.moves,
        "text": " ".join(telling.sentences),
    }
