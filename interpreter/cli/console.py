"""Everything that the commands print. No text that passes through here can drive the terminal."""

from __future__ import annotations

import io
import json
import os
import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from ruleboard.dsl.errors import Diagnostic, GameFileError, RuleboardError, printable
from ruleboard.interpreter import Game, State
from ruleboard.interpreter.engine import Observation
from ruleboard.interpreter.engine.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    RuleError,
    UnreadableMoveError,
)

if TYPE_CHECKING:
    from rich.console import Console


_SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold"}


class UsageError(RuleboardError):
    """The command line is at fault, rather than a game or a record."""


_CODES: dict[type, str] = {
    UsageError: "usage",
    UnreadableMoveError: "unreadable",
    IllegalMoveError: "illegal",
    AmbiguousMoveError: "ambiguous",
}


def prepare_streams() -> None:
    """Lets a terminal of any encoding print, and read, any text without failing."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin is sys.__stdin__:
        sys.stdin.reconfigure(errors="replace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def for_shell(path: object) -> str:
    """A file's name as it has to be typed. cmd.exe knows only double quotes, which no name on
    Windows can hold."""
    if sys.platform == "win32":
        return str(path) if re.fullmatch(r"[\w.:\\/-]+", str(path)) else f'"{path}"'
    return shlex.quote(str(path))


def use_colour(stream: TextIO | None = None) -> bool:
    on_terminal = (stream or sys.stdout).isatty() and os.environ.get("TERM") != "dumb"
    return on_terminal and not os.environ.get("NO_COLOR")


def interactive() -> bool:
    """Whether someone is typing at a terminal, and reading it."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def say(text: str = "", style: str = "", *, stream: TextIO | None = None, end: str = "\n") -> None:
    """Prints plain text, in a rich style such as "bold green" where there is colour."""
    stream = stream or sys.stdout
    text = printable(text)
    if style and use_colour(stream):
        from rich.style import Style

        text = Style.parse(style).render(text)
    print(text, file=stream, end=end, flush=True)


def say_wrapped(text: str, indent: str = "", style: str = "") -> None:
    """Prints prose to fit the terminal. Each line of it keeps its own indent."""
    for line in text.splitlines():
        hanging = indent + " " * (len(line) - len(line.lstrip(" -")) or 2 * bool(indent))
        room = max(40, min(width(), 100))
        say(textwrap.fill(line, room, initial_indent=indent, subsequent_indent=hanging), style)


def say_file(text: str) -> None:
    """Prints the text of a file. Unless it is for a terminal, it is written exactly, as UTF-8."""
    if sys.stdout.isatty():
        say(text, end="")
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))


def say_list(items: Iterable[str], indent: str = "  ") -> None:
    """Prints short items in columns."""
    items = list(items)
    pitch = max(map(len, items), default=0) + 3
    across = max(1, (width() - len(indent)) // pitch)
    for start in range(0, len(items), across):
        row = "".join(item.ljust(pitch) for item in items[start : start + across])
        say((indent + row).rstrip())


def say_table(rows: Iterable[Sequence[str]], head: Sequence[str] = ()) -> None:
    """Prints rows of plain text in aligned columns, wrapping them to the terminal."""
    from rich.table import Table
    from rich.text import Text

    table = Table(*map(printable, head), box=None, show_header=bool(head), pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    terminal = rich_console()
    with terminal.capture() as captured:
        terminal.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def rich_console(*, stderr: bool = False) -> Console:
    """For tables and progress bars. It reads no markup, but its text must be `printable`."""
    from rich.console import Console

    return Console(
        stderr=stderr,
        width=width(),
        color_system="auto" if use_colour(sys.stderr if stderr else sys.stdout) else None,
        markup=False,
        emoji=False,
        highlight=False,
    )


def draw(position: State | Observation, **options: Any) -> int:
    """Prints a position as well as this terminal can show it, and gives the number of lines.

    The options are `to_text`'s.
    """
    from ruleboard.interpreter.drawing import to_text

    text = to_text(position, **options, **_abilities())
    print(text, flush=True)
    return text.count("\n") + 1


def draw_pieces(game: Game) -> None:
    """Prints a key to all of a game's pieces."""
    from ruleboard.interpreter.drawing.text import piece_key

    print(piece_key(game.core, **_abilities()))


def _abilities() -> dict[str, Any]:
    unicode = (sys.stdout.encoding or "utf").lower().startswith("utf")
    return {"colour": use_colour(), "unicode": unicode, "width": width()}


def emit(data: Any) -> None:
    """Prints one line of JSON, all of it ASCII."""
    print(json.dumps(data), flush=True)


def say_diagnostics(diagnostics: Iterable[Diagnostic], *, stream: TextIO | None = None) -> None:
    stream = stream or sys.stderr
    for number, diagnostic in enumerate(diagnostics):
        if number:
            say(stream=stream)
        style = _SEVERITY_STYLES[diagnostic.severity]
        head, _, rest = str(diagnostic).partition(":")
        say(f"{head}:", style, stream=stream, end="")
        for line in rest.split("\n"):
            carets = re.fullmatch(r"( +\| +)(\^.*)", line)
            say(carets[1] if carets else line, stream=stream, end="" if carets else "\n")
            if carets:
                say(carets[2], style, stream=stream)


def warn(message: str) -> None:
    say_diagnostics([Diagnostic(message, severity="warning")])


def complain(message: str) -> None:
    say_diagnostics([Diagnostic(message)])


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "file": span and span.source.name,
        "line": span and span.line,
        "column": span and span.column,
    }


def report(error: RuleboardError, *, as_json: bool = False, **about: object) -> None:
    """Tells of an error on standard error and, for a script, on standard output too."""
    diagnostics = diagnostics_of(error)
    say_diagnostics(diagnostics)
    if as_json:
        listed = [*map(diagnostic_json, diagnostics)]
        emit({**about, "error": diagnostics[0].message, "diagnostics": listed})


def own_fault(error: Exception) -> RuleboardError:
    """What to say of an error that Ruleboard did not mean. RULEBOARD_DEBUG raises it instead."""
    if os.environ.get("RULEBOARD_DEBUG"):
        raise error
    return RuleboardError(
        f"Ruleboard itself has failed ({type(error).__name__}: {error}). "
        "Run it again with RULEBOARD_DEBUG=1 for the details to report."
    )


def diagnostics_of(error: RuleboardError) -> Sequence[Diagnostic]:
    if isinstance(error, GameFileError):
        return error.diagnostics
    if isinstance(error, RuleError):
        return [error.diagnostic]
    return [Diagnostic(str(error), code=_CODES.get(type(error), "invalid"))]
