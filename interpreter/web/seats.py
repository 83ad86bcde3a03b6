"""Who sits at a game, as the page lists them."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine import Observation
from ruleboard.interpreter.engine.naming import plain, player_name
from ruleboard.interpreter.hosting.game import GUEST, HostedGame
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.web.messages import Json
from ruleboard.interpreter.web.positions import own_face


def seat_list(hosted: HostedGame, seen: Observation, held: Sequence[str]) -> list[Json]:
    def sitter(seat: str) -> str:
        if seat in held:
            return "you" if len(held) == 1 else "here"
        return "elsewhere" if seat in hosted.people else f"computer, {hosted.seats[seat]}"

    game, playing = seen.game, seen.playing
    return [
        {
            "player": seat,
            "sitter": sitter(seat),
            "taken_by": hosted.seats[seat],
            "held": seat in held,
            "face": own_face(game.core, index),
            "moving": seat == hosted.state.mover,
            "out": seat not in playing,
        }
        for index, seat in enumerate(game.players)
    ]


def summarise(hosted: HostedGame) -> Json:
    """What tells one table from another of the same game: its turn, its seats and its options."""
    state, ending = hosted.state, hosted.ending(())
    people = {PERSON: "host", GUEST: "guest"}
    sides: dict[str, list[str]] = {}
    for seat, sitter in hosted.seats.items():
        sides.setdefault(people.get(sitter, f"computer, {sitter}"), []).append(player_name(seat))
    details = [f"{listing(names)} ({sitter})" for sitter, names in sides.items()]
    details += [
        f"{plain(option.name)}: {plain(str(option.value))}"
        for option in state.game.core.options
        if option.value != option.default
    ]
    to_move = f"Turn {state.turn + 1}: {player_name(str(state.mover))} to move"
    return {"status": ending.headline if ending else to_move, "detail": "; ".join(details)}
