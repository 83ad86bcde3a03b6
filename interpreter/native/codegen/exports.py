"""The functions of a compiled game that are called from outside: stepping, playouts and perft."""

from __future__ import annotations

from ruleboard.interpreter.native.codegen import jobs
from ruleboard.interpreter.native.codegen.finding import MoveFinder
from ruleboard.interpreter.native.codegen.ir import POINTER, WORD, Function, Module
from ruleboard.interpreter.native.codegen.playouts import PlayoutWriter
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.codegen.writer import Body
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.layout import MemoryLayout

SIGNATURES = {
    "list": (POINTER, POINTER, POINTER, WORD),
    "weight": (POINTER, POINTER, WORD),
    "play": (POINTER, POINTER, WORD, POINTER),
    "playout": (POINTER, POINTER, WORD, POINTER),
    "playouts": (POINTER, POINTER),
    "perft": (POINTER, POINTER),
}
"""Each takes the context first, and gives `FAULT` or a number that is not negative."""


def write_game(module: Module, layout: MemoryLayout) -> None:
    def export(name: str, body: Body) -> Function:
        return stepper.writer.define(name, SIGNATURES[name][1:], body, "exported")

    try:
        stepper = Stepper(MoveFinder(module, layout))
        list_ = export("list", stepper.list)
        export("weight", stepper.weight)
        play = export("play", stepper.play)
        playout = export("playout", PlayoutWriter(stepper).playout)
        export("playouts", lambda c, job: jobs.write_playouts(c, job, layout, playout))
        export("perft", lambda c, job: jobs.write_perft(c, job, layout, list_, play))
    except Declined as error:
        raise Declined(error.reason, error.span or layout.game.span) from None
