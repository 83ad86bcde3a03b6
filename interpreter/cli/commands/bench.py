"""`ruleboard bench`."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import Annotated

from ruleboard.interpreter import Game
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.players.backend import select
from ruleboard.interpreter.playtest.profiling import Share, profile
from ruleboard.interpreter.playtest.timing import PLAYOUT_MOVES, on_the_engine

_WORTH_SAYING, _LONGEST = 0.01, 160


def command(
    game: a.GameArgument,
    seconds: Annotated[float | None, a.option("S", "How long to play for.  [default: 2]")] = None,
    playouts: Annotated[int | None, a.option("N", "Stop after this many games.", min=1)] = None,
    backend: a.BackendOption = "auto",
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    seed: a.SeedOption = None,
    as_json: a.JsonOption = False,
    profiled: Annotated[bool, a.flag("--profile", "Also say which rules take the time.")] = False,
) -> None:
    """Time uniformly random playouts on one thread."""
    a.check_seconds(seconds)
    seconds = seconds or (None if playouts else 2.0)
    loaded = a.open_game(game, settings, position)
    start = loaded.start()
    native, note = select(loaded, backend)
    if native:
        from ruleboard.interpreter.native import Declined

        try:
            done = native.playouts(
                start, playouts, seconds=seconds, seed=seed or 0, move_cap=PLAYOUT_MOVES
            )
            games, moves, unfinished, took = done.games, done.moves, done.unfinished, done.seconds
        except Declined as error:
            if backend == "native":
                raise
            native, note = None, str(error)
    if not native:
        games, moves, unfinished, took = on_the_engine(start, playouts, seconds, seed or 0)
    took = max(took, 1e-9)
    compiling = native.compile_seconds if native else 0.0
    name = "native" if native else "python"
    longer = seconds or max(took, 0.5)
    shares = profile(loaded, longer, seed or 0, compiled=bool(native)) if profiled else []
    if as_json:
        report: dict[str, object] = {
            "playouts_per_second": games / took,
            "moves_per_second": moves / took,
            "compile_seconds": compiling,
            "backend": name,
            "backend_reason": note,
            "playouts": games,
            "moves": moves,
            "unfinished": unfinished,
            "seconds": took,
        }
        if profiled:
            report["profile"] = [_entry(loaded, share) for share in shares]
        console.emit(report)
        return
    console.say(
        f"{games / took:,.1f} playouts a second, {moves / took:,.0f} moves a second", "bold"
    )
    console.say(f"{games:,} playouts of {moves / games:,.1f} moves on average, in {took:.2f} s")
    if unfinished:
        console.say(f"{unfinished:,} of them were cut off after {PLAYOUT_MOVES:,} moves")
    console.say(f"Backend: {name} ({note})")
    if native:
        if done.handed_back:
            console.say(
                f"{done.handed_back:,} spread too far from 0,0, so the engine finished them"
            )
        console.say(
            f"{'Loaded from the cache' if native.cached else 'Compiled'} in {compiling:.2f} s"
        )
    if profiled:
        _say_profile(loaded, shares)


def _entry(game: Game, share: Share) -> dict[str, object]:
    cause = share.cause
    return {
        "share": share.part,
        "kind": cause and cause.kind,
        "name": cause and cause.name,
        "file": cause and cause.span and cause.span.source.name,
        "line": cause and cause.span and cause.span.line,
        "text": _words(game, share),
    }


def _words(game: Game, share: Share) -> str:
    if share.cause is None:
        return "Drawing the moves, copying positions and passing the turn."
    said = game.sentence_of(share.cause).partition(". ")[0].rstrip(".")
    return f"Finding and making this move: {said}." if share.cause.kind == "action" else f"{said}."


def _say_profile(game: Game, shares: list[Share]) -> None:
    if not shares:
        console.say("That was too short a time to see where it goes. Give it more seconds.")
        return
    console.say("")
    console.say("Where the time goes", "bold")
    for share in (share for share in shares if share.part >= _WORTH_SAYING):
        span = share.cause and share.cause.span
        place = f" ({Path(span.source.name).name}, line {span.line})" if span else ""
        words = textwrap.shorten(_words(game, share), _LONGEST, placeholder=" ...")
        console.say(f"{share.part:4.0%}  {words}{place}")
    if (rest := sum(s.part for s in shares if s.part < _WORTH_SAYING)) >= _WORTH_SAYING:
        console.say(f"{rest:4.0%}  All the other rules together.")
