"""The public surface as plain data. `python tests/support/surface.py` prints it."""

import contextlib
import importlib
import inspect
import io
import json
import re
import sys
import tempfile
from pathlib import Path
from unittest import mock

from ruleboard.interpreter.cli import main
from ruleboard.interpreter.cli.app import application

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests" / "promises" / "v1"
MODULES = {
    "": "python.md",
    ".drawing": "drawing.md",
    ".players": "players.md solving.md",
    ".lemma": "lemma-programs.md",
    ".adapters.pettingzoo": "adapters.md",
    ".adapters.open_spiel": "adapters.md",
}
ROUNDABOUT = {
    "diagnostic": ("dsl.errors", "Diagnostic", "python.md"),
    "pettingzoo env": ("interpreter.adapters.pettingzoo", "_Environment", "adapters.md"),
    "open_spiel state": ("interpreter.adapters.open_spiel", "_State", "adapters.md"),
}
"""Classes that no module exports, but whose objects a program is handed."""
ONLY_ARGUMENTS = {"Game": "position", "Player": "backend seconds seed simulations strength"}
"""The manual has these words, but not as attributes."""
FILES = {
    "clashing.game": "game C extends tic_tac_toe\nmust place when to is a1\n"
    "must place when to is b2\n",
    "failing.game": 'game F extends tic_tac_toe\nexample "wrong":\n    illegal a1\n',
    "unfit.game": 'game U extends tic_tac_toe\nexample "unfit":\n    expect nonsense\n',
    "open.game": "game O\nboard: open grid\nplayers a, b\npiece man\nmay pass()\n"
    "never pass when turns > 5\ndraw when turns > 1\n",
    "games.pgn": '[Variant "Tic-tac-toe"]\n[White "Ann"]\n\n1. a1 a2 2. b1 b2 3. c1 0-1\n\n'
    '[Variant "Tic-tac-toe"]\n\n1. a1 a1 *\n',
}
QUICKLY = "--games 4 --simulations 2 --seed 1 --backend python --workers 1"
REPORTS = {
    "list": "list",
    "rules": "rules alquerques",
    "rules --diff": "rules gentle_alquerques --diff",
    "rules --flat": "rules gentle_alquerques --flat",
    "moves": "moves tic_tac_toe a1 a2 b1 b2 c1",
    "moves by chance": "moves pony_express",
    "a bad move": "moves tic_tac_toe a1 a1",
    "why": "why alquerques b2-c3 d4xb2",
    "why not": "why alquerques b2-c3 b3-b2",
    "show": "show alquerques",
    "replay": "replay {frozen}/alquerques.record",
    "replay of another program's game": "replay {folder}/games.pgn",
    "replay --all": "replay {folder}/games.pgn --all",
    "perft": "perft alquerques 2 --divide",
    "test": "test {folder}/failing.game",
    "test that cannot be run": "test {folder}/unfit.game",
    "check": "check {folder}/clashing.game",
    "check with no proof": "check {folder}/open.game",
    "solve": "solve tic_tac_toe a1 a2 b1 b2 --values --backend python",
    "bench": "bench tic_tac_toe --backend python --seconds 0.05",
    "bench --profile": "bench tic_tac_toe --backend python --seconds 0.1 --profile",
    "analyse": f"analyse tic_tac_toe {QUICKLY}",
    "analyse --vary": f"analyse hex --vary size=2,3 --no-solve {QUICKLY}",
    "analyse with payoffs": f"analyse kuhn_poker {QUICKLY}",
    "lemma": "lemma --save {folder}/table.lemma",
}
NAMED_BY_THE_GAME = {"options", "board", "piles", "scores", "players", "divide", "probabilities"}
NAMED_BY_THE_GAME |= {"values", "wins", "endings", "payoffs"}
NEWS_OF = {"analyse --vary": "ranking", "analyse with payoffs": "subjects.payoffs"}
"""The part of a long report that no other run shows."""


def _signature(thing):
    parameters = inspect.signature(thing).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _code(pages):
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages.split())
    return " ".join(re.findall(r"`+([^`]+)`+", text))


def _members(key, cls, code):
    """Those that the manual names, whether the class has them or gives them to its objects."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("ruleboard."):
            names |= inspect.get_annotations(base).keys() | vars(base).keys()
            names |= set(re.findall(r"self\.(\w+)", inspect.getsource(base)))
    names -= set(ONLY_ARGUMENTS.get(cls.__name__, "").split())
    for member in sorted(names & set(re.findall(r"\w+", code))):
        part = getattr(cls, member, None)
        yield f"{key}.{member}", _signature(part) if callable(part) else "value"


def python():
    """Each exported name, and those members of a class that its pages of the manual name."""
    found = {}
    for module, pages in MODULES.items():
        loaded, code = importlib.import_module(f"ruleboard.interpreter{module}"), _code(pages)
        for name in loaded.__all__:
            thing, key = getattr(loaded, name), f"{loaded.__name__}.{name}"
            if not inspect.isclass(thing):
                found[key] = _signature(thing) if callable(thing) else sorted(thing)
                continue
            if issubclass(thing, Exception):
                found[key] = [base.__name__ for base in thing.__mro__[1:-3]]
            else:
                found[key] = _signature(thing) if re.search(rf"\b{name}\(", code) else "class"
            found.update(_members(key, thing, code))
    for key, (module, name, pages) in ROUNDABOUT.items():
        cls = getattr(importlib.import_module(f"ruleboard.{module}"), name)
        found.update(_members(key, cls, _code(pages)))
    return found


def commands():
    root = application()
    return {
        name: [
            " ".join([*p.opts, *p.secondary_opts]) if p.opts[0][0] == "-" else p.name.upper()
            for p in command.params
        ]
        for name, command in {"": root, **root.commands}.items()
    }


def _keys(value, path=""):
    if isinstance(value, list):
        return {key for item in value for key in _keys(item, path)}
    if not isinstance(value, dict):
        return set()
    free = path.rpartition(".")[2] in NAMED_BY_THE_GAME or path == ".subjects.rules"
    named = [(f"{path}.{'*' if free else key}", item) for key, item in value.items()]
    return {key for at, item in named for key in {at, *_keys(item, at)}}


def reports():
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text, "utf-8")
        for name, line in REPORTS.items():
            words = [word.format(folder=folder, frozen=FROZEN) for word in line.split()]
            with (
                mock.patch("sys.stdin", io.StringIO("may place => place red e5\n")),
                contextlib.redirect_stdout(io.StringIO()) as output,
                contextlib.redirect_stderr(io.StringIO()),
            ):
                main([*words, "--json"])
            keys = _keys([json.loads(line) for line in output.getvalue().splitlines()])
            found[name] = sorted(k[1:] for k in keys if k[1:].startswith(NEWS_OF.get(name, "")))
    return found


if __name__ == "__main__":
    surface = {"python": python(), "commands": commands(), "json": reports()}
    sys.stdout.write(json.dumps(surface, indent=1) + "\n")
