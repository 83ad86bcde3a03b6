"""Runs a draft's studies, each in a process of its own that can be stopped at any moment.

No table waits for one, not even the draft's own. A study is kept in memory only: it can always be
made again from the text.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
import sys
import threading
import time
from multiprocessing.connection import Connection

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ruleboard.dsl import limits
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.web.manuscript import mark
from ruleboard.interpreter.web.messages import Json, RequestError, own_failure
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST, Store, holder, split_token
from ruleboard.interpreter.web.workers import process_context

SECONDS = {"check": 15.0, "playtest": 60.0, "rulebook": 10.0}
"""The studies, and how long each is meant to take at most."""
TIME_LIMIT = 180.0
MOST_RUNNING = 4
_MOST_KEPT = 30


class Errand:
    """One study under way. A thread listens to its process, so that `status` never waits."""

    def __init__(self, shelf: Shelf, kind: str, draft: Json, seconds: float) -> None:
        self.about = {"mark": mark(draft["text"]), "options": draft["options"]}
        self.news: Json = {"state": "running", "doing": "Starting", "share": 0}
        self._seconds, self._begun = seconds, time.monotonic()
        self._cancelled = threading.Event()
        asked = {name: draft[name] for name in ("text", "name", "options")}
        threading.Thread(target=self._watch, args=(shelf, kind, asked), daemon=True).start()

    @property
    def running(self) -> bool:
        return self.news["state"] == "running" and not self._cancelled.is_set()

    def cancel(self) -> None:
        if self.running:
            self._cancelled.set()

    def status(self) -> Json:
        if self._cancelled.is_set():
            return {"state": "cancelled"}
        by_clock = min(0.95, (time.monotonic() - self._begun) / self._seconds)
        news = self.news
        return self.about | news | {"share": max(news.get("share", 1), by_clock)}

    def _watch(self, shelf: Shelf, kind: str, draft: Json) -> None:
        context = process_context()
        ours, theirs = context.Pipe()
        arguments = theirs, shelf, kind, draft, self._seconds
        process = context.Process(target=_run, args=arguments, daemon=True)
        try:
            with theirs:
                process.start()
            while self.running:
                if time.monotonic() - self._begun > TIME_LIMIT:
                    self.news = _failure(f"it took more than the limit of {TIME_LIMIT:.0f} seconds")
                elif ours.poll(0.1):
                    self.news = ours.recv()
        except (EOFError, OSError):
            self.news = _failure("the process that was doing it has stopped")
        ours.close()
        if process.pid is not None:
            process.kill()
            process.join()


def _failure(why: str) -> Json:
    return {"state": "failed", "error": why}


@limits.deep_trees
def _study(pipe: Connection, shelf: Shelf, kind: str, draft: Json, seconds: float) -> Json:
    # The prover and the compiler are loaded only here, never in the server.
    from ruleboard.interpreter.web.studies import Inspection

    def tell(doing: str, share: float) -> None:
        pipe.send({"state": "running", "doing": doing, "share": share})

    try:
        study = Inspection(
            shelf.read(draft["text"], draft["name"]), draft["options"], seconds, tell
        )
        return {"state": "done", **getattr(study, kind)()}
    except RuleboardError as error:
        return _failure(str(error))
    except Exception as error:
        return _failure(own_failure(error))


def _run(pipe: Connection, shelf: Shelf, kind: str, draft: Json, seconds: float) -> None:
    def end_with_the_server() -> None:
        with contextlib.suppress(EOFError, OSError):
            pipe.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)
    threading.Thread(target=end_with_the_server, daemon=True).start()
    with contextlib.suppress(OSError):
        pipe.send(_study(pipe, shelf, kind, draft, seconds))


class Errands:
    """The latest study of each kind for each draft."""

    def __init__(self, shelf: Shelf, store: Store) -> None:
        self.shelf, self.store = shelf, store
        self._errands: dict[tuple[str, str], Errand] = {}

    async def route(self, request: Request) -> Response:
        """POST starts a study, GET says how it is going, and DELETE cancels it."""
        name, key = split_token(request.path_params["token"])
        kind = request.path_params["kind"]
        saved = await asyncio.to_thread(self.store.read, name)
        if holder(saved["keys"], key) != HOST or saved["kind"] != "write":
            raise RequestError("only a draft's author can ask for that", 403)
        if kind not in SECONDS:
            raise RequestError(f"a study is one of {', '.join(SECONDS)}", 404)
        if request.method == "POST":
            self._start(name, kind, saved["table"])
        errand = self._errands.get((name, kind))
        if errand and request.method == "DELETE":
            errand.cancel()
        return JSONResponse(errand.status() if errand else {"state": "none"})

    def _start(self, name: str, kind: str, draft: Json) -> None:
        if earlier := self._errands.get((name, kind)):
            same = earlier.about == {"mark": mark(draft["text"]), "options": draft["options"]}
            if earlier.running and same:
                return  # A double click, or a second tab.
            earlier.cancel()
            del self._errands[name, kind]
        finished = [key for key, errand in self._errands.items() if not errand.running]
        if len(self._errands) - len(finished) >= MOST_RUNNING:
            message = (
                f"{MOST_RUNNING} checks and playtests are running already: cancel one, or wait"
            )
            raise RequestError(message, 429)
        for key in finished[:-_MOST_KEPT]:
            del self._errands[key]
        self._errands[name, kind] = Errand(self.shelf, kind, draft, SECONDS[kind])
