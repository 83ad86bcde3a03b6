"""What a player is being asked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from ruleboard.dsl.core.sayings import Occasion
from ruleboard.dsl.prose import capital, listing, spaced
from ruleboard.interpreter.engine import CHANCE, Observation, RuleError
from ruleboard.interpreter.engine.happenings import speaker
from ruleboard.interpreter.engine.naming import in_words, plain, player_name
from ruleboard.interpreter.narration.accounts import choices
from ruleboard.interpreter.narration.events import be


@frozen
class Asking:
    player: str
    """Whoever is asked: a player, or `chance`."""
    text: str
    options: Mapping[str, str] = field(factory=dict, hash=False)
    """The words for each action on offer, and for `stop`. Only the one asked is given them."""
    optional: bool = False


def question(seen: Observation, *, asked: bool) -> Asking | None:
    """`asked` says that the listener is the one who has to answer. None once the game is over."""
    decision, core = seen.decision, seen.game.core
    if decision is None or seen.mover is None:
        return None
    name = player_name(seen.mover)
    try:
        on_offer = {move.index for move in seen.moves} if asked else set()
    except RuleError:  # Whoever asks for the moves is told.
        on_offer = set()
    if seen.mover == CHANCE or not on_offer:
        return Asking(seen.mover, f"{name} {be(name)} to move.")
    offers: dict[int, dict[str, Any]] = {}
    for action, fixed in decision.offers:
        if action in on_offer:
            offers.setdefault(action, choices(core, action, fixed))
    voice = speaker(seen)

    def words(occasion: Occasion, action: int) -> str:
        free = {choice.local.name: None for choice in core.actions[action].choices}
        said = voice.say(
            occasion, core.actions[action].name, decision.player, free | offers[action]
        )
        return " ".join(said.sentences)

    def usual(action: int) -> str:
        known = {c.local.name: c.local.type for c in core.actions[action].choices}
        fixed = [
            (plain(choice), in_words(core, known[choice], value))
            for choice, value in offers[action].items()
        ]
        detail = ", ".join(said if said.startswith(c) else f"{c} {said}" for c, said in fixed)
        return spaced(core.actions[action].name) + f" ({detail})" * bool(detail)

    optional = decision.mode == "may"
    names = {action: core.actions[action].name for action in offers}
    options = {
        word: words(Occasion.OFFERING, action) or capital(spaced(word))
        for action, word in names.items()
    }
    if optional:
        own = next(filter(None, (words(Occasion.STOP, action) for action in offers)), "")
        options["stop"] = own or f"Do not {listing(map(spaced, names.values()), 'or')}"
    text = " ".join(dict.fromkeys(filter(None, (words(Occasion.ASKING, at) for at in offers))))
    if not text:
        wanted = listing(map(usual, offers), "or")
        text = f"{name} may now {wanted}, or stop." if optional else f"{name} to move: {wanted}."
        described = [core.actions[at] for at in offers if core.actions[at].follow_up]
        text = " ".join([text, *(action.description for action in described[:3])]).strip()
    return Asking(seen.mover, text, options, optional)
