"""For profiling: lets another thread see which rule or action the engine is working on."""

from __future__ import annotations

from typing import Any

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.passes.origins import Origins
from ruleboard.interpreter.engine.frame import Code, Frame


class Marker:
    def __init__(self, core: Game) -> None:
        self.origins = Origins(core)
        self.running = 0
        """The number of the source whose code is running, or 0."""

    def marked(self, number: int, code: Code) -> Code:
        def run(f: Frame) -> Any:
            before, self.running = self.running, number
            found = code(f)
            self.running = before
            return found

        return run
