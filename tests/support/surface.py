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
CLASHING = "game C extends tic_tac_toe\nmust place when to is a1\nmust place when to is b2\n"
FAILING = 'game F extends tic_tac_toe\nexample "wrong":\n    illegal a1\n'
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
    "perft": "perft alquerques 2 --divide",
    "test": "test {folder}/failing.game",
    "check": "check {folder}/clashing.game",
    "solve": "solve tic_tac_toe a1 a2 b1 b2 --values --backend python",
    "bench": "bench tic_tac_toe --backend python --seconds 0.05",
    "analyse": "analyse tic_tac_toe --games 4 --simulations 2 --seed 1 --backend python "
    "--workers 1",
    "lemma": "lemma --save {folder}/table.lemma",
}
NAMED_BY_THE_GAME = {"options", "board", "piles", "scores", "players", "divide", "probabilities"}
NAMED_BY_THE_GAME |= {"values", "wins", "endings"}


def _signature(thing):
    parameters = inspect.signature(thing).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def python():
    """Each exported name, and those members of a class that its pages of the manual name."""
    found = {}
    for module, pages in MODULES.items():
        loaded = importlib.import_module(f"ruleboard.interpreter{module}")
        text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages.split())
        code = " ".join(re.findall(r"`+([^`]+)`+", text))
        words = set(re.findall(r"\w+", code))
        for name in loaded.__all__:
            thing, key = getattr(loaded, name), f"{loaded.__name__}.{name}"
            if not inspect.isclass(thing):
                found[key] = _signature(thing) if callable(thing) else sorted(thing)
            elif issubclass(thing, Exception):
                found[key] = [base.__name__ for base in thing.__mro__[1:-3]]
            else:
                made = re.search(rf"\b{name}\(", code)
                found[key] = _signature(thing) if made else "class"
                for member in sorted({*dir(thing), *inspect.get_annotations(thing)} & words):
                    part = getattr(thing, member, None)
                    found[f"{key}.{member}"] = _signature(part) if callable(part) else "value"
    return found


def commands():
    return {
        name: [
            " ".join([*p.opts, *p.secondary_opts]) if p.opts[0][0] == "-" else p.name.upper()
            for p in command.params
        ]
        for name, command in application().commands.items()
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
        Path(folder, "clashing.game").write_text(CLASHING)
        Path(folder, "failing.game").write_text(FAILING)
        for name, line in REPORTS.items():
            words = [word.format(folder=folder, frozen=FROZEN) for word in line.split()]
            with (
                mock.patch("sys.stdin", io.StringIO("may place => place red e5\n")),
                contextlib.redirect_stdout(io.StringIO()) as output,
                contextlib.redirect_stderr(io.StringIO()),
            ):
                main([*words, "--json"])
            found[name] = sorted(key[1:] for key in _keys(json.loads(output.getvalue())))
    return found


if __name__ == "__main__":
    surface = {"python": python(), "commands": commands(), "json": reports()}
    sys.stdout.write(json.dumps(surface, indent=1) + "\n")
