"""Nothing in `surface.json` may go or change. To add to it on purpose, run
`python tests/support/surface.py > tests/promises/surface.json` and check that lines are only added.
"""

import json
import re
import tomllib
from pathlib import Path

import pytest
import surface

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "surface.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("part", "today"),
    [("python", surface.python), ("commands", surface.commands), ("json", surface.reports)],
)
def test_the_surface_is_as_promised(part, today):
    assert today() == PINNED[part]


def test_each_fault_of_other_engines_points_at_tests_that_exist():
    faults = tomllib.loads((HERE / "faults.toml").read_text("utf-8"))
    for fault, tests in faults.items():
        assert tests, fault
        for test in tests:
            path, _, name = test.partition("::")
            text = (surface.ROOT / path).read_text("utf-8")
            assert re.search(rf'def {re.escape(name)}\(|example "{re.escape(name)}"', text), test
