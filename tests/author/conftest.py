from pathlib import Path

import pytest
from command_line import cli, home  # noqa: F401


@pytest.fixture
def check(cli):  # noqa: F811
    def run(text, *flags):
        Path("g.game").write_text(text)
        ran = cli("check", "g.game", "--json", "--seconds=60", *flags)
        assert ran.status == any(d["severity"] == "error" for d in ran.json["diagnostics"])
        return ran.json

    return run
