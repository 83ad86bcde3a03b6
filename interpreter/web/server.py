"""Listens, and serves the page until it is interrupted."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import platformdirs
import uvicorn

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.web.app import application
from ruleboard.interpreter.web.guard import is_wildcard
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import Store


def serve(files: Sequence[Path], host: str, port: int, ready: Callable[[str, Path], None]) -> None:
    """`ready` is told the page's address and the store's folder, once requests can be made."""
    shelf = Shelf.of(files)
    folder = platformdirs.user_data_path("ruleboard") / "tables"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    config = uvicorn.Config(
        application(shelf, Store(folder), host),
        log_config=None,  # Its own would close the log handlers of a program that calls `main`.
        log_level="error" if os.environ.get("RULEBOARD_DEBUG") else "critical",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        limit_concurrency=500,
        timeout_graceful_shutdown=1,
    )
    with _listen(host, port) as listener:
        name = socket.gethostname() if is_wildcard(host) else host
        name = f"[{name}]" if ":" in name else name
        ready(f"http://{name}:{listener.getsockname()[1]}/", folder)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        known = error.errno is not None and error.errno > 0
        cause = os.strerror(error.errno or 0).lower() if known else "there is no such host"
        hint = ". Choose another with --port" if error.errno == errno.EADDRINUSE else ""
        raise RuleboardError(f"cannot listen on {host} port {port}: {cause}{hint}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
