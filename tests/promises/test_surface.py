"""The public surface changes only on purpose, and only by growing.

To add to it, run `python tests/support/surface.py > tests/promises/surface.json`. Never edit
`released_surface.json`, which is the first release's.
"""

import json
import re
import tomllib
from pathlib import Path

import pytest
import surface

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "surface.json").read_text("utf-8"))
RELEASED = json.loads((HERE / "released_surface.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("part", "today"),
    [("python", surface.python), ("commands", surface.commands), ("json", surface.reports)],
)
def test_the_surface_is_as_promised(part, today):
    if part == "python":
        pytest.importorskip("pyspiel")
    assert today() == PINNED[part]


@pytest.mark.parametrize("part", RELEASED)
def test_all_that_was_released_is_still_there(part):
    for name, was in RELEASED[part].items():
        now = PINNED[part][name]
        if isinstance(was, list):
            assert set(was) <= set(now), name
            assert [w for w in now if w in was] == was or part == "json", name
        elif now != was:
            added = now.removeprefix(was.removesuffix(")"))
            assert re.fullmatch(r"(, (\*|\w+=[^,]+))+\)", added), name


def test_each_fault_of_other_engines_points_at_tests_that_exist():
    faults = tomllib.loads((HERE / "faults.toml").read_text("utf-8"))
    for fault, tests in faults.items():
        assert tests, fault
        for test in tests:
            path, _, name = test.partition("::")
            text = (surface.ROOT / path).read_text("utf-8")
            assert re.search(rf'def {re.escape(name)}\(|example "{re.escape(name)}"', text), test
