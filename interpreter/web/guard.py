"""Turns away requests that another site could have caused, and sets the page's own limits."""

from __future__ import annotations

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


class Guard:
    """`host` is the address that the server was told to listen on."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app = app
        self.names = {"localhost", "127.0.0.1", "::1", host.lower()}
        self.everywhere = is_wildcard(host)
        if self.everywhere:
            own = socket.gethostname().lower()
            self.names |= {own, f"{own}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers["cache-control"] = "no-store" if private else "no-cache"
            await send(message)

        app = self.app
        private = scope.get("path", "").startswith("/api/")
        if scope["type"] == "http" and (reason := self._refusal(Headers(scope=scope), private)):
            app = JSONResponse({"error": reason}, 403)
        await app(scope, receive, marked)

    def _refusal(self, headers: Headers, private: bool) -> str | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "this server does not answer to that host name"
        foreign = headers.get("origin", f"http://{host}") != f"http://{host}"
        fetched = private and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        return "this server answers only its own page" if foreign or fetched else None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self.names or (self.everywhere and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False


def is_wildcard(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False
