"""The command is in charge before anything slow is imported."""

import os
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


def test_a_first_prompt_loads_only_what_it_needs_and_leaves_the_collector_as_it_was(tmp_path):
    script = (
        "import gc, sys; usual = gc.get_threshold();"
        "from ruleboard.interpreter.cli import main;"
        "sys.argv[1:] = ['play', 'alquerques']; main(); gc.collect();"
        "assert gc.get_threshold() == usual and not gc.callbacks;"
        "assert not [name for name in sys.modules if 'english' in name or 'exchange' in name]"
    )
    environment = {**os.environ, "XDG_STATE_HOME": str(tmp_path)}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, input="", capture_output=True, text=True, env=environment)
    assert done.returncode == 0 and "white> " in done.stdout, done.stderr
