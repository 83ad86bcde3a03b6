"""A process for each table in use, so that no rule, proof or search can hold up another table."""

from __future__ import annotations

import asyncio
import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

from ruleboard.interpreter.web import service
from ruleboard.interpreter.web.messages import Reply, RequestError
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import Store

if TYPE_CHECKING:
    # Windows has no ForkServerContext.
    from multiprocessing.context import ForkServerContext, SpawnContext

MOST_WORKERS = 32
MOST_WAITING = 16
TIME_LIMIT = 60.0
IDLE_SECONDS = 900.0


def process_context() -> ForkServerContext | SpawnContext:
    """Where it can, a worker starts as a copy of a process that has already done the imports."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["__main__", f"{__package__}.preload"])
    return context


class Worker:
    """One process, started when it is first needed, that does one job at a time."""

    def __init__(self, shelf: Shelf, store: Store) -> None:
        self._equipment = shelf, store
        self._thread = ThreadPoolExecutor(1)
        self._running: tuple[BaseProcess, Connection] | None = None
        self._stopped = False
        self.waiting = 0
        self.used = time.monotonic()

    async def ask(self, job: service.Job) -> Reply:
        if self.waiting >= MOST_WAITING:
            raise RequestError("this table is busy: try again in a moment", 429)
        self.waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(self._exchange, job))
        finally:
            self.waiting -= 1
            self.used = time.monotonic()

    def stop(self) -> asyncio.Future[None]:
        """Ends the process, even in the middle of a job. The future is done once it has gone."""
        self._stopped = True
        if running := self._running:
            running[0].kill()
        gone = asyncio.wrap_future(self._thread.submit(self._end))
        self._thread.shutdown(wait=False)
        return gone

    def _exchange(self, job: service.Job) -> Reply:
        if self._stopped:
            raise RequestError("this table has just been closed", 409)
        try:
            pipe = self._pipe()
            pipe.send(job)
            if pipe.poll(TIME_LIMIT):
                reply: Reply = pipe.recv()
                return reply
            trouble = f"that took more than the limit of {TIME_LIMIT:.0f} seconds, and was stopped"
        except (EOFError, OSError):
            trouble = "the process that was doing that has stopped"
        self._end()
        raise RequestError(f"{trouble}. The table is as it was.", 503)

    def _pipe(self) -> Connection:
        if self._running is None or not self._running[0].is_alive():
            self._end()
            context = process_context()
            ours, theirs = context.Pipe()
            arguments = theirs, *self._equipment
            process = context.Process(target=service.run, args=arguments, daemon=True)
            with theirs:
                process.start()
            self._running = process, ours
        return self._running[1]

    def _end(self) -> None:
        if running := self._running:
            self._running = None
            process, pipe = running
            pipe.close()
            process.kill()
            process.join()


class Workers:
    """The workers by name. An idle one may be stopped, since its table is on disk."""

    def __init__(self, shelf: Shelf, store: Store) -> None:
        self._equipment = shelf, store
        self._workers: dict[str, Worker] = {}

    async def ask(self, name: str, job: service.Job) -> Reply:
        if name not in self._workers:
            self._make_room()
            self._workers[name] = Worker(*self._equipment)
        return await self._workers[name].ask(job)

    async def stop(self, name: str) -> None:
        if worker := self._workers.pop(name, None):
            await worker.stop()

    async def stop_all(self) -> None:
        await asyncio.gather(*map(self.stop, list(self._workers)))

    def _make_room(self) -> None:
        idle = sorted((w.used, name) for name, w in self._workers.items() if not w.waiting)
        for used, name in idle:
            if len(self._workers) >= MOST_WORKERS or time.monotonic() - used > IDLE_SECONDS:
                self._workers.pop(name).stop()
        if len(self._workers) >= MOST_WORKERS:
            raise RequestError(f"{MOST_WORKERS} tables are busy at once: try again soon", 503)
