"""The routes. They are the page's own, and may change with it."""

from __future__ import annotations

import asyncio
import contextlib
import json
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ruleboard.interpreter.booklet.html import STYLE
from ruleboard.interpreter.web import gallery
from ruleboard.interpreter.web.errands import Errands
from ruleboard.interpreter.web.guard import Guard
from ruleboard.interpreter.web.messages import Asked, Json, Reply, RequestError, no_such_table
from ruleboard.interpreter.web.service import Job
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST, Mark, Store, holder, new_name, split_token
from ruleboard.interpreter.web.workers import Workers

MOST_BYTES = 2_000_000
"""Room for a file at the limit of 1 MB, written out in base 64 or as a JSON string."""
_BOOKLETS_KEPT = 16
_STATIC = Path(__file__).parent / "static"


class Routes:
    def __init__(self, shelf: Shelf, store: Store) -> None:
        self.shelf, self.store = shelf, store
        self.workers = Workers(shelf, store)
        self.heads: dict[str, tuple[Mark, Json]] = {}
        """What a pulse needs of each table, as of the save that it was read from."""
        self.booklets: dict[tuple[bytes, bool], Reply] = {}
        self.opening = 0

    async def page(self, request: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    async def games(self, request: Request) -> Response:
        return JSONResponse(gallery.shelves(self.shelf))

    async def game(self, request: Request) -> Response:
        name = request.path_params["name"]
        job = Job("describe", {"game": name, "options": dict(request.query_params)})
        worker = f"file {name}" if name in self.shelf.given else "bundled games"
        return _response(await self.workers.ask(worker, job))

    async def open(self, request: Request) -> Response:
        body, name = await _body(request), new_name()
        self.opening += 1
        try:
            await asyncio.to_thread(self.store.make_room, self.opening)
            return _response(await self.workers.ask(name, Job("open", body, name)))
        finally:
            self.opening -= 1
            if not self.store.path(name).exists():
                await self.workers.stop(name)

    async def pulse(self, request: Request) -> Response:
        """Enough for a page to tell whether it is up to date, without waking the table."""
        name, key = self._table(request)
        mark = self.store.mark(name)
        known, head = self.heads.get(name, ((), {}))
        if known != mark:
            saved = await asyncio.to_thread(self.store.read, name)
            head = {part: saved.get(part) for part in ("version", "summary", "keys")}
            self.heads[name] = mark, head
        holder(head["keys"], key)
        summary = head["summary"] or {}
        return JSONResponse(
            {"version": head["version"], "files": self.shelf.stamp(), "summary": summary}
        )

    async def act(self, request: Request) -> Response:
        name, key = self._table(request)
        job = Job(request.path_params["verb"], await _body(request), name, key)
        return _response(await self.workers.ask(name, job))

    async def rulebook(self, request: Request) -> Response:
        """Written by a process of its own, so that no move waits for it, and then kept."""
        name, key = self._table(request)
        cutouts = Asked(await _body(request)).get("cutouts", bool, False)
        rules = await self.workers.ask(name, Job("source", {}, name, key))
        if rules.status != 200:
            return _response(rules)
        if (reply := self.booklets.get((rules.content, cutouts))) is None:
            writer, job = (
                new_name(),
                Job("rulebook", json.loads(rules.content) | {"cutouts": cutouts}),
            )
            try:
                reply = await self.workers.ask(writer, job)
            finally:
                await self.workers.stop(writer)
            if reply.status == 200:
                self.booklets[rules.content, cutouts] = reply
            if len(self.booklets) > _BOOKLETS_KEPT:
                del self.booklets[next(iter(self.booklets))]
        return _response(reply)

    async def booklet_style(self, request: Request) -> Response:
        return Response(STYLE, media_type="text/css")

    async def close(self, request: Request) -> Response:
        name, key = self._table(request)
        saved = await asyncio.to_thread(self.store.read, name)
        if holder(saved["keys"], key) != HOST:
            raise RequestError("only the one who opened a table can close it", 403)
        await self.workers.stop(name)
        self.store.remove(name)
        self.heads.pop(name, None)
        return JSONResponse({})

    def _table(self, request: Request) -> tuple[str, str]:
        name, key = split_token(request.path_params["token"])
        if not self.store.path(name).exists():
            raise no_such_table()
        return name, key


async def _body(request: Request) -> Json:
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise RequestError("the request must be sent as application/json", 415)
    try:
        body = await request.json()
    except (ValueError, RecursionError, ClientDisconnect):
        body = None
    if not isinstance(body, dict):
        raise RequestError("the request must be a JSON object")
    return body


def _response(reply: Reply) -> Response:
    return Response(reply.content, reply.status, media_type="application/json")


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestError):
        return JSONResponse({"error": str(error)}, error.status)
    cause = getattr(error, "strerror", None) or type(error).__name__
    return JSONResponse({"error": f"the server could not do that: {cause}"}, 500)


def application(shelf: Shelf, store: Store, host: str) -> ASGIApp:
    routes = Routes(shelf, store)
    # Some Windows machines call scripts plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await routes.workers.stop_all()

    app = Starlette(
        routes=[
            Route("/", routes.page),
            Route("/booklet.css", routes.booklet_style),
            Mount("/static", StaticFiles(directory=_STATIC)),
            Route("/api/games", routes.games),
            Route("/api/games/{name}", routes.game),
            Route("/api/tables", routes.open, methods=["POST"]),
            Route("/api/tables/{token}", routes.pulse),
            Route("/api/tables/{token}", routes.close, methods=["DELETE"]),
            Route("/api/tables/{token}/rulebook", routes.rulebook, methods=["POST"]),
            Route("/api/tables/{token}/{verb}", routes.act, methods=["POST"]),
            Route(
                "/api/tables/{token}/studies/{kind}",
                Errands(shelf, store).route,
                methods=["GET", "POST", "DELETE"],
            ),
        ],
        exception_handlers={RequestError: _refused, Exception: _refused},
        lifespan=lifespan,
        max_body_size=MOST_BYTES,
    )
    return Guard(app, host)
