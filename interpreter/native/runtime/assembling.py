"""Turns the text of IR into object code.

It also runs as a program, from standard input to standard output, given the processor and its
features. So that it starts quickly, it imports nothing else of Ruleboard.
"""

from __future__ import annotations

import sys
from functools import cache
from typing import Any


@cache
def llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def target(cpu: str, features: str, *, optimise: bool) -> Any:
    found = llvm().Target.from_triple(llvm().get_process_triple())
    return found.create_target_machine(cpu, features, opt=2 if optimise else 0, jit=True)


def assemble(text: str, cpu: str, features: str, *, optimise: bool) -> bytes:
    machine, module = target(cpu, features, optimise=optimise), llvm().parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    if optimise:
        options = llvm().create_pipeline_tuning_options(2)
        options.loop_vectorization = options.slp_vectorization = options.loop_interleaving = False
        options.loop_unrolling = False
        builder = llvm().create_pass_builder(machine, options)
        builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


if __name__ == "__main__":
    sys.stdout.buffer.write(assemble(sys.stdin.read(), *sys.argv[1:], optimise=True))
