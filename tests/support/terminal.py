"""The real program on a pseudo-terminal."""

import os
import sys
import time

import pexpect
import pyte
import pytest

RULEBOARD = [sys.executable, "-m", "ruleboard.interpreter.cli"]


class Terminal:
    """What a person would see on the screen."""

    def __init__(self, *words, **environment):
        self.screen = pyte.Screen(100, 50)
        self.stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            RULEBOARD[0],
            [*RULEBOARD[1:], *map(str, words)],
            env={**os.environ, "TERM": "xterm-256color", "PYTHONUTF8": "1", **environment},
            dimensions=(50, 100),
            encoding="utf-8",
        )
        self.screen.write_process_input = self.child.send

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def wait(self, wanted, *, last=False):
        deadline = time.monotonic() + 60
        while not (self.text.endswith(wanted) if last else wanted in self.text):
            assert time.monotonic() < deadline, self.text
            try:
                self.stream.feed(self.child.read_nonblocking(65536, timeout=1))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                pytest.fail(self.text)

    def answer(self, prompt, keys):
        """Types once the line editor is asking."""
        self.wait(prompt, last=True)
        self.child.waitnoecho(60)
        self.child.send(keys)

    def finish(self):
        self.stream.feed(self.child.read())
        self.child.close()
        return self.child.exitstatus

    @property
    def coloured(self):
        rows = self.screen.buffer.values()
        return any(char.bg != "default" for row in rows for char in row.values())
