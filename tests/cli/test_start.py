"""The command is in charge before anything slow is imported."""

import subprocess
import sys

import pytest

INTERRUPT = """
import signal, sys

class Interrupter:
    def find_spec(self, name, path, target=None):
        if name == sys.argv[1]:
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
from ruleboard.interpreter.cli import main
sys.exit(main(["moves", "alquerques"]))
"""


@pytest.mark.parametrize("module", ["attrs", "typer", "lark", "ruleboard.interpreter.engine"])
def test_ctrl_c_while_loading_is_quiet(module):
    done = subprocess.run([sys.executable, "-c", INTERRUPT, module], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_a_table_has_pictures_though_nothing_else_was_imported():
    script = (
        "from ruleboard.interpreter.lemma import Table;"
        "print(Table(['Ann', 'Bob']).state._repr_svg_())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "<svg" in done.stdout, done.stderr
