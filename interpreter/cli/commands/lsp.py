"""`ruleboard lsp`."""

from __future__ import annotations

from typing import Annotated

import typer

from ruleboard.interpreter.extras import require_extra


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", hidden=True, help="Some editors add it.")
    ] = True,
) -> int:
    """Serve an editor over standard input and output, by the Language Server Protocol."""
    require_extra("editor", "The language server")
    from ruleboard.interpreter.editor.server import serve

    return serve()
