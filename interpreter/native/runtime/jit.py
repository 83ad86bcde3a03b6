"""Turns IR into object code and loads it, keeping the object code in the user's cache."""

from __future__ import annotations

import ctypes
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from ruleboard.dsl import limits
from ruleboard.dsl.caches import is_private
from ruleboard.interpreter.native.codegen.ir import Module
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.runtime import assembling

_DIGEST = hashlib.sha256().digest_size
_ENTRIES = 500
"""The most units that the cache keeps. The least recently used go first."""
_LARGE = 300_000
"""The characters of IR beyond which optimising takes most of a second."""
_LOCK = threading.Lock()


@cache
def _llvm() -> Any:
    from llvmlite import binding

    try:
        binding.check_jit_execution()
    except OSError:
        raise Declined("this system does not let a program run machine code of its own") from None
    return assembling.llvm()


@cache
def _host() -> tuple[str, str]:
    return _llvm().get_host_cpu_name(), _llvm().get_host_cpu_features().flatten()


def sources() -> list[Path]:
    """Every file that bears on the code generated for a core form. Lowering does not: whatever it
    changes shows in the game's fingerprint."""
    dsl = Path(limits.__file__).parent
    folders = Path(__file__).parents[1], dsl / "core", dsl / "passes"
    return [dsl / "limits.py", *(path for top in folders for path in sorted(top.rglob("*.py")))]


@cache
def _compiler() -> bytes:
    """A digest of all that decides the object code, apart from the game."""
    digest = hashlib.sha256(
        repr((_llvm().llvm_version_info, _llvm().get_process_triple())).encode()
    )
    for path in sources():
        digest.update(path.read_bytes())
    return digest.digest()


def folder() -> Path:
    return platformdirs.user_cache_path("ruleboard") / "native"


class CacheEntry:
    """A file of the cache. It starts with a digest of its key and its code, so that one that is
    damaged, or was made for another game, compiler or processor, is never run."""

    def __init__(self, meaning: str, optimise: bool) -> None:
        self.key = hashlib.sha256(
            _compiler() + repr((_host(), meaning, optimise)).encode()
        ).digest()
        self.path = folder() / f"{self.key.hex()[:32]}.o"

    def _seal(self, code: bytes) -> bytes:
        return hashlib.sha256(self.key + code).digest()

    def read(self) -> bytes | None:
        try:
            if not is_private(self.path):
                return None
            data = self.path.read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            self.path.touch()
        return data[_DIGEST:] if data[:_DIGEST] == self._seal(data[_DIGEST:]) else None

    def write(self, code: bytes) -> None:
        """A cache that cannot be written costs only time."""
        with suppress(OSError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(
                dir=self.path.parent, suffix=".o", delete=False
            ) as file:
                file.write(self._seal(code) + code)
            os.replace(file.name, self.path)
            paths = sorted(self.path.parent.glob("*.o"), key=lambda path: path.stat().st_mtime)
            for path in paths[:-_ENTRIES]:
                path.unlink()


def _assemble(source: Module, optimise: bool) -> bytes:
    text = str(source)
    if optimise and len(text) > _LARGE:
        # Nothing interrupts LLVM, but Ctrl-C can end a process that it runs in.
        command = [sys.executable, "-P", assembling.__file__, *_host()]
        with suppress(OSError, subprocess.CalledProcessError):
            return subprocess.run(
                command, input=text.encode(), capture_output=True, check=True
            ).stdout
    return assembling.assemble(text, *_host(), optimise=optimise)


class MachineCode:
    """Loaded machine code, which stays in memory for as long as this object does."""

    def __init__(self, meaning: str, write: Callable[[Module], object], optimise: bool) -> None:
        with _LOCK:
            llvm, entry = _llvm(), CacheEntry(meaning, optimise)
            code = entry.read()
            self.cached = code is not None
            if code is None:
                source = Module(_host()[1])
                write(source)
                code = _assemble(source, optimise)
                entry.write(code)
            machine = assembling.target(*_host(), optimise=False)
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def address(self, name: str) -> int:
        found: int = self._engine.get_function_address(name)
        assert found, name
        return found

    def function(self, name: str, types: Sequence[str]) -> Callable[..., int]:
        """A function that takes these IR types, pointers or words, and gives a word."""
        passed = (ctypes.c_void_p if type_ == "ptr" else ctypes.c_int64 for type_ in types)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *passed)(self.address(name))
