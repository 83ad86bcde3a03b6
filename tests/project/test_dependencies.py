"""Whatever is imported is declared, and the plain install works or names the extra it lacks."""

import ast
import socket
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LISTS = {"plain": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}
NEEDS = {extra: [Requirement(line) for line in lines] for extra, lines in LISTS.items()}
SERVED_BY = {
    "native": ("interpreter/native/", "interpreter/players/looking/"),
    "editor": "interpreter/editor/",
    "web": "interpreter/web/",
    "cluster": "interpreter/playtest/workers.py",
    "pettingzoo": ("interpreter/adapters/pettingzoo.py", "interpreter/adapters/observing.py"),
    "openspiel": ("interpreter/adapters/open_spiel.py", "interpreter/adapters/observing.py"),
}
MAKERS = {
    module: set(map(canonicalize_name, names)) for module, names in packages_distributions().items()
}
# OpenSpiel has no wheel for the newest Python.
MAKERS = {"pyspiel": {"open-spiel"}, "open_spiel": {"open-spiel"}} | MAKERS
QUICK = "tic_tac_toe --games 2 --simulations 2 --workers 1"
COMMAND = "from ruleboard.interpreter.cli import main; sys.exit(main())"


def declared(*extras):
    return {canonicalize_name(need.name) for extra in extras for need in NEEDS[extra]}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_declared_in_the_right_extra():
    own = {"ruleboard", *sys.stdlib_module_names}
    own |= {path.stem for path in (ROOT / "tests/support").glob("*.py")} | {"rivals"}
    undeclared = set()
    for path in (p for top in ("dsl", "interpreter", "tests") for p in (ROOT / top).rglob("*.py")):
        name = path.relative_to(ROOT).as_posix()
        extras = [extra for extra, places in SERVED_BY.items() if name.startswith(places)]
        allowed = declared(*NEEDS) if name.startswith("tests/") else declared("plain", *extras)
        undeclared |= {
            (name, module)
            for module in set(imported(path)) - own
            if not MAKERS.get(module, {module}) & allowed
        }
    assert not undeclared


@pytest.mark.parametrize("extra", ["plain", *SERVED_BY])
def test_each_range_has_a_floor_and_holds_the_version_under_test(extra):
    if extra == "openspiel":
        pytest.importorskip("pyspiel")
    for need in (need for need in NEEDS[extra] if not need.marker):
        assert ">=" in {part.operator for part in need.specifier}, need
        assert version(need.name) in need.specifier, need


def plainly(code, *words, typed=""):
    """Runs Python as if no extra were installed."""
    hidden = [module for module, names in MAKERS.items() if names & declared(*SERVED_BY)]
    script = f"import sys; sys.modules.update(dict.fromkeys({hidden!r})); {code}"
    command = [sys.executable, "-c", script, *words]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("line", "typed", "said"),
    [
        ("play tic_tac_toe --seats person,easy", "a1\nhint\nquit\n", "would choose to place"),
        ("perft tic_tac_toe 2", "", "depth 2: 72"),
        ("bench tic_tac_toe --playouts 2", "", "Backend: python"),
        (f"analyse {QUICK}", "", "Findings"),
        ("check tic_tac_toe", "", "no faults found"),
        ("lemma --json", "may place => place red e5\n", '"accepted"'),
    ],
)
def test_a_command_works_without_extras(line, typed, said):
    done = plainly(COMMAND, *line.split(), typed=typed)
    assert done.returncode == 0, done.stderr
    assert said in done.stdout


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("perft tic_tac_toe 2 --backend native", "native"),
        ("bench tic_tac_toe --backend native", "native"),
        (f"analyse {QUICK} --backend native", "native"),
        ("analyse tic_tac_toe --games 2 --cluster tcp://127.0.0.1:{port}", "cluster"),
        ("lsp", "editor"),
        ("serve", "web"),
    ],
)
def test_a_command_names_the_extra_that_it_needs(line, extra):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = plainly(COMMAND, *line.format(port=unheard.getsockname()[1]).split())
    assert done.returncode == 1
    assert f'pip install -e ".[{extra}]"' in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("adapter", "extra"), [("pettingzoo", "pettingzoo"), ("open_spiel", "openspiel")]
)
def test_an_adapter_names_the_extra_that_it_needs(adapter, extra):
    done = plainly(f"import ruleboard.interpreter.adapters.{adapter}")
    assert f'pip install -e ".[{extra}]"' in done.stderr.splitlines()[-1]
