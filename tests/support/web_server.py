"""Runs `ruleboard serve` on a free loopback port, and talks to it as the page does."""

import os
import re
import signal
import subprocess
import sys

import httpx


class Server:
    """Its tables are kept under `home`. `limits` overrides constants, such as a time limit."""

    def __init__(self, home, *files, limits=None):
        self.home, self.files, self.limits = home, files, limits or {}
        self.port = 0
        self.start()

    def start(self):
        program = ["import sys", "from ruleboard.interpreter.cli import main"]
        for name, value in self.limits.items():
            module = f"ruleboard.interpreter.web.{name.partition('.')[0]}"
            program += [f"import {module}", f"ruleboard.interpreter.web.{name} = {value!r}"]
        program = "; ".join([*program, "sys.exit(main())"])
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, "serve", *self.files, "--port", str(self.port)],
            cwd=self.home,
            env={**os.environ, "XDG_DATA_HOME": str(self.home), "HOME": str(self.home)},
            stdout=subprocess.PIPE,
            text=True,
        )
        greeting = self.process.stdout.readline() + self.process.stdout.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/\n.* kept in (.*)\. Press", greeting)
        assert found, greeting
        self.address, self.port, self.store = found[1], int(found[2]), found[3]
        self.http = httpx.Client(base_url=self.address, timeout=90, trust_env=False)

    def stop(self, how=signal.SIGINT):
        self.http.close()
        self.process.send_signal(how)
        self.process.wait(20)
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def open(self, game=None, kind="play", **more):
        reply = self.http.post("/api/tables", json={"kind": kind, "game": game, **more})
        assert reply.status_code == 200, reply.text
        return Seat(self, reply.json()["token"])


class Seat:
    """Whoever holds one link to a table."""

    def __init__(self, server, token):
        self.server, self.token = server, token

    @property
    def page(self):
        return f"{self.server.address}/#/table/{self.token}"

    def post(self, verb, **body):
        return self.server.http.post(f"/api/tables/{self.token}/{verb}", json=body)

    def do(self, verb, **body):
        reply = self.post(verb, **body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def refused(self, verb, **body):
        reply = self.post(verb, **body)
        assert reply.is_error, reply.text
        return reply.json()["error"]
