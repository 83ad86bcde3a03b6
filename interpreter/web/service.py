"""What a worker process does: it keeps one table, or describes games for the gallery."""

from __future__ import annotations

import base64
import json
import os
import signal
import traceback
from multiprocessing.connection import Connection

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import decode
from ruleboard.interpreter import Record, SaveError
from ruleboard.interpreter.hosting.game import GUEST
from ruleboard.interpreter.hosting.hosted import TurnError
from ruleboard.interpreter.lemma.log import is_log
from ruleboard.interpreter.web import booklets, drafts, gallery
from ruleboard.interpreter.web.inventing import LemmaRoom
from ruleboard.interpreter.web.messages import (
    Asked,
    Json,
    Reply,
    RequestError,
    moved_on,
    own_failure,
)
from ruleboard.interpreter.web.playing import PlayRoom
from ruleboard.interpreter.web.room import Room
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST, Mark, Store, holder, new_key
from ruleboard.interpreter.web.uploads import foreign_record
from ruleboard.interpreter.web.writing import WriteRoom

_KINDS: dict[str, type[Room]] = {t.kind: t for t in (PlayRoom, WriteRoom, LemmaRoom)}


@frozen
class Job:
    verb: str
    body: Json
    table: str = ""
    key: str | None = None
    """None where there is no table yet."""


def run(pipe: Connection, shelf: Shelf, store: Store) -> None:
    """Answers jobs until the server has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    service = Service(shelf, store)
    try:
        while True:
            pipe.send(service.answer(pipe.recv()))
    except (EOFError, OSError):
        return


class Service:
    def __init__(self, shelf: Shelf, store: Store) -> None:
        self.shelf, self.store = shelf, store
        self.room: Room | None = None
        self.keys: dict[str, str] = {}
        self.origin = ""
        self.version = 0
        self.decided = 0
        """The version that a person's last change made."""
        self.mark: Mark = ()

    @limits.deep_trees
    def answer(self, job: Job) -> Reply:
        try:
            status, content = 200, self._do(job, Asked(job.body))
        except RuleboardError as error:
            usual = 409 if isinstance(error, TurnError) else 422
            status = error.status if isinstance(error, RequestError) else usual
            content = {"error": str(error)}
        except Exception as error:
            if os.environ.get("RULEBOARD_DEBUG"):
                traceback.print_exc()
            self.room = None
            status, content = 500, {"error": f"{own_failure(error)}. The table is as it was."}
        return Reply(status, json.dumps(content).encode())

    def _do(self, job: Job, asked: Asked) -> Json:
        if job.key is None and job.verb == "describe":
            return gallery.describe(self.shelf, asked.get("game", str), asked.named("options"))
        if job.key is None and job.verb == "rulebook":
            return booklets.rulebook(asked)
        if job.key is None:
            return self._open(job.table, asked)
        if self.store.mark(job.table) != self.mark:
            self.room = None
        room = self.room or self._restore(job.table, job.key)
        who = holder(self.keys, job.key)
        if job.verb in room.questions:
            answer: Json = room.do(job.verb, asked, who)
            return answer
        stamp = self.shelf.stamp()
        changed = room.refresh()
        seen = asked.get("version", int, self.version)
        if job.verb == "advance" and seen != self.version:
            pass  # Another page has already asked for the computer's move.
        elif job.verb in room.changes:
            if not (self._is_timely(room, job.verb, seen) or room.still_holds(job.verb, asked)):
                if changed:
                    self._keep(job.table, room)
                raise moved_on()
            room.do(job.verb, asked, who)
            changed = True
            if job.verb != "advance":
                self.decided = self.version + 1
        elif job.verb != "show":
            raise RequestError(f"a table cannot '{job.verb[:40]}'", 404)
        if changed:
            self._keep(job.table, room)
        links = {seat: job.table + key for seat, key in self.keys.items() if seat != HOST}
        return {
            "kind": room.kind,
            "version": self.version,
            "files": stamp,
            "origin": self.origin,
            "host": who == HOST,
            "invitations": links if who == HOST else {},
            **room.view(asked, who),
        }

    def _is_timely(self, room: Room, verb: str, seen: int) -> bool:
        """Whether a change was asked for by someone who had seen all that bears on it."""
        if verb in room.interrupting:
            return seen >= self.decided
        return seen == self.version

    def _keep(self, name: str, room: Room) -> None:
        """Saves a change, or forgets it: the page is never shown what is not on the disk."""
        self.version += 1
        self.room = None
        try:
            self._save(name, room)
        except SaveError as error:
            raise RequestError(f"that was not done, since Ruleboard {error}", 507) from None
        self.room = room

    def _open(self, name: str, asked: Asked) -> Json:
        if asked.has("upload"):
            room = self._uploaded(asked)
        elif asked.has("draft"):
            room = drafts.table_for(self.shelf, asked)
        elif kind := _KINDS.get(asked.get("kind", str)):
            room, self.origin = kind.open(self.shelf, asked), asked.get("game", str, "")
        else:
            raise RequestError(f"a table's kind is one of {', '.join(_KINDS)}")
        self._save(name, room)
        self.room = room
        return {"token": name + self.keys[HOST]}

    def _uploaded(self, asked: Asked) -> Room:
        name = asked.get("name", str, "the upload")[-100:]
        try:
            data = base64.b64decode(asked.get("upload", str), validate=True)
        except ValueError:
            raise RequestError("'upload' must be in base 64") from None
        if record := foreign_record(self.shelf, data, name, asked):
            return PlayRoom.resume(record)
        text, _ = decode(data, name)
        if is_log(text):
            return LemmaRoom.restore(self.shelf, {"log": text})
        if drafts.is_game_file(name, text):
            self.origin = f"upload:{name}"
            return WriteRoom.begin(self.shelf, drafts.new_name(name, asked.words("taken")), text)
        return PlayRoom.resume(Record.parse(text, name))

    def _restore(self, name: str, key: str) -> Room:
        # Marked first, so that a save in between is found later and never written over.
        self.mark = self.store.mark(name)
        saved = self.store.read(name)
        holder(saved["keys"], key)
        room = _KINDS[saved["kind"]].restore(self.shelf, saved["table"])
        self.keys, self.origin, self.version = saved["keys"], saved["origin"], saved["version"]
        self.decided = saved.get("decided") or self.version
        self.room = room
        return room

    def _save(self, name: str, room: Room) -> None:
        # A seat has a link for as long as it is a guest's.
        guests = [seat for seat, sitter in room.seats.items() if sitter == GUEST]
        self.keys = {seat: self.keys.get(seat) or new_key() for seat in (HOST, *guests)}
        saved = {
            "kind": room.kind,
            "origin": self.origin,
            "version": self.version,
            "decided": self.decided,
            "keys": self.keys,
            "over": room.over,
            "summary": room.summary,
            "table": room.saved(),
        }
        self.mark = self.store.write(name, saved, self.mark)
