"""`ruleboard fmt`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

from ruleboard.dsl import limits
from ruleboard.dsl.errors import RuleboardError, fault
from ruleboard.dsl.files import decode, read_text
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.engine import atomic_write

_STANDARD_INPUT = "-"


def command(
    paths: Annotated[
        list[str] | None,
        a.argument(
            "[FILE]...",
            "Files, or folders of .game files. With none, or '-', it filters standard input.",
        ),
    ] = None,
    check: Annotated[
        bool, a.flag("--check", "Change nothing, and fail if anything would change.")
    ] = False,
) -> int:
    """Lay .game files out in the standard way, keeping their comments and meaning."""
    if not paths and (not sys.stdin or sys.stdin.isatty()):
        raise console.UsageError("name the files to format, or pipe one in")
    status = 0
    for path in paths or [_STANDARD_INPUT]:
        in_folder = path != _STANDARD_INPUT and Path(path).is_dir()
        for name in map(str, sorted(Path(path).rglob("*.game"))) if in_folder else [path]:
            try:
                status |= _format(name, check=check)
            except RuleboardError as error:
                console.report(error)
                status = 1
    return status


def _format(name: str, *, check: bool) -> bool:
    """Whether the file fails the check."""
    from ruleboard.dsl.format import formatted

    if piped := name == _STANDARD_INPUT:
        name, data = "<standard input>", sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        text, warnings = decode(data, name)
    else:
        text, warnings = read_text(name)
        data = Path(name).read_bytes()
    console.say_diagnostics(warnings)
    if warnings and "\ufffd" in text:
        raise fault(f"{name} is left as it is, since some of it cannot be read", code="encoding")
    result = formatted(text, name)
    differs = result.encode() != data
    if check and differs:
        console.say(f"{name} would be reformatted")
    elif piped and not check:
        console.say_file(result)
    elif differs:
        atomic_write(name, result)
        console.say(f"{name} reformatted")
    return check and differs
