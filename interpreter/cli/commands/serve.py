"""`ruleboard serve`."""

from __future__ import annotations

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.extras import require_extra

LOOPBACK = "127.0.0.1"


def command(
    files: Annotated[
        list[Path] | None, a.argument("[FILE]...", "Your own .game files, to offer with the rest.")
    ] = None,
    port: Annotated[int, a.option("N", "0 takes any free port.", min=0, max=65535)] = 8642,
    host: Annotated[
        str, a.option("ADDRESS", "Where to listen. 0.0.0.0 lets your network in.")
    ] = LOOPBACK,
    show: Annotated[bool, a.flag("--open", "Open the page in your browser.")] = False,
) -> None:
    """Play and write games in a browser."""
    require_extra("web", "The table in a browser")
    from ruleboard.interpreter.web.server import serve

    if not host.strip():
        raise console.UsageError(f"--host needs an address, such as {LOOPBACK}")

    def ready(address: str, folder: Path) -> None:
        console.say(f"The table is at {address}", "bold")
        console.say(f"Games are kept in {folder}. Press Ctrl-C to stop.")
        if host not in (LOOPBACK, "localhost", "::1"):
            console.warn("whoever can reach that address can open tables and read the given files")
        if show:
            # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(files or [], host, port, ready)
