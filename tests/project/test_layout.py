"""The layout is the architecture: imports point one way, and no game lives in Python."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = sorted(path for top in ("dsl", "interpreter") for path in (ROOT / top).rglob("*.py"))

LAYERS = [
    ("interpreter.cli", "interpreter.web", "interpreter.editor", "interpreter.adapters"),
    ("interpreter.hosting", "interpreter.booklet"),
    ("interpreter.lemma",),
    ("interpreter.check", "interpreter.playtest", "interpreter.assist"),
    ("interpreter.players", "interpreter.narration"),
    ("interpreter.drawing",),
    ("interpreter.prover",),
    ("interpreter.native", "interpreter.exchange"),
    ("interpreter.engine", "interpreter.extras", "interpreter"),
    ("dsl",),
    ("games",),
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
NOTEBOOK_HOOK = ("interpreter/engine/observation.py", "interpreter.drawing")
"""A notebook asks a state for its own picture, so that one method reaches up to the drawing."""
RECURSIVE = {f"dsl.english.{name}" for name in ("amounts", "calls", "conditions", "terms")}
"""A condition holds terms, a term holds calls, and a call holds conditions."""


def relative(path):
    return path.relative_to(ROOT).as_posix()


def part_of(module):
    """The row of the layout that a dotted name, without `ruleboard.`, belongs to."""
    top, *rest = module.split(".")
    if top == "interpreter" and rest:
        folder = ROOT / top / rest[0]
        if rest[0] != "__init__" and (folder.is_dir() or folder.with_suffix(".py").is_file()):
            return f"{top}.{rest[0]}"
    return top


def dotted(path):
    return relative(path).removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def imports(path, lazy=True):
    package = ["ruleboard", *path.relative_to(ROOT).parent.parts]
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree) if lazy else tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            base = ".".join([*base, *filter(None, [node.module])])
            yield from (f"{base}.{alias.name}" for alias in node.names)


def test_imports_point_down_the_layout():
    upward = set()
    for path in SOURCES:
        here = part_of(relative(path).removesuffix(".py").replace("/", "."))
        for module in imports(path):
            if module.startswith("ruleboard."):
                there = part_of(module.removeprefix("ruleboard."))
                if DEPTH[there] < DEPTH[here]:
                    upward.add((relative(path), there))
    assert upward <= {NOTEBOOK_HOOK}


def test_imports_run_in_a_circle_only_where_the_grammar_does():
    modules = {dotted(path): path for path in SOURCES}
    graph = {}
    for name, path in modules.items():
        named = [module.removeprefix("ruleboard.") for module in imports(path, lazy=False)]
        graph[name] = {m if m in modules else m.rpartition(".")[0] for m in named} - {name}
    for name in RECURSIVE:
        graph[name] -= RECURSIVE
    assert len(list(TopologicalSorter(graph).static_order())) >= len(modules)


def test_a_class_name_means_one_thing():
    homes = defaultdict(list)
    for path in SOURCES:
        for name in re.findall(r"^class ([A-Z]\w*)", path.read_text(encoding="utf-8"), re.M):
            homes[name].append(dotted(path))
    for name in homes:
        # A thing keeps its name from the syntax to the core form, and on to the public class.
        stages = {home for home in homes[name] if home.startswith(("dsl.syntax", "dsl.core"))}
        homes[name] = [home for home in homes[name] if home not in stages] + [*stages][:1]
    assert {name for name in homes if len(homes[name]) > 1} <= {"Game", "Rule", "Example"}


def test_the_core_form_stands_apart_from_the_parser():
    used = {module for path in (ROOT / "dsl/core").glob("*.py") for module in imports(path)}
    assert used
    assert not [m for m in used if m.startswith(("lark", "ruleboard.dsl.parse"))]


def test_no_game_is_named_in_python():
    games = [*(ROOT / "games").glob("*.game"), *(ROOT / "games/variants").glob("*.game")]
    # Lemma's meta-rules are Python by design, "hex" is also a shape of grid, and "go" a verb.
    names = {path.stem for path in games} - {"lemma", "hex", "go"}
    assert "alquerques" in names
    spellings = (name.replace("_", "[-_ ']*") for name in sorted(names))
    pattern = re.compile(rf"(?<![a-z])({'|'.join(spellings)})(?![a-z])", re.IGNORECASE)
    files = [*SOURCES, *(ROOT / "dsl").rglob("*.lark"), *(ROOT / "interpreter").rglob("*.js")]
    found = {
        (relative(path), match[0])
        for path in files
        for match in pattern.finditer(path.read_text(encoding="utf-8"))
    }
    assert not found


def test_the_games_folder_holds_no_logic():
    (only,) = (ROOT / "games").rglob("*.py")
    module = ast.parse(only.read_text(encoding="utf-8"))
    assert len(module.body) == 1
    assert ast.get_docstring(module)


def test_no_text_is_run_as_python():
    callers = [
        relative(path)
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and node.func.id in ("eval", "exec")
    ]
    assert not callers
