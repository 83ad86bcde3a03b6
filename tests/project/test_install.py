"""Ruleboard works once installed, away from the checkout, from a wheel or from a git URL."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import lark
import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = ("dsl", "games", "interpreter")
VARIANT = """\
game "Gentle Alquerques" extends alquerques
drop duty
rule brief: draw when turns >= 6
"""


def run(*command, cwd, typed=""):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment["XDG_STATE_HOME"] = environment["XDG_DATA_HOME"] = str(cwd)
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment,
        input=typed,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, so that building leaves nothing in the checkout."""
    copy = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel_of(source, home):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", home, source, cwd=home)
    (wheel,) = home.glob("*.whl")
    wanted = {
        f"ruleboard/{path.relative_to(source).as_posix()}"
        for folder in FOLDERS
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == wanted
    return wheel


def git_url_of(source, home):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", *FOLDERS, "pyproject.toml", "README.md", cwd=source)
    run("git", *author, "-c", "commit.gpgsign=false", "commit", "-qm", "Copy", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel_of, git_url_of])
def test_an_installed_copy_plays(package, source, tmp_path):
    # The new environment borrows the dependencies. A .pth line does not pass on the editable
    # install, so the only Ruleboard that it can import is the one installed here.
    site, home = tmp_path / "site", tmp_path / "home"
    home.mkdir()
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    target = ["--target", site, package(source, tmp_path)]
    run(sys.executable, "-m", "pip", "install", *options, *target, cwd=home)
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "venv", "platbase": tmp_path / "venv"})
    borrowed = f"{site}\n{Path(lark.__file__).parents[1]}\n"
    Path(paths["purelib"], "borrowed.pth").write_text(borrowed, encoding="utf-8")
    python = Path(paths["scripts"], "python")
    ruleboard = [python, site / "bin" / "ruleboard"]

    where = run(python, "-c", "import ruleboard.dsl as d; print(d.__file__)", cwd=home)
    assert Path(where.strip()).is_relative_to(site)

    seats = ["--seats", "random", "--seed", "1"]
    assert "Game over" in run(*ruleboard, "play", "alquerques", *seats, cwd=home)

    (home / "gentle.game").write_text(VARIANT, encoding="utf-8")
    assert "by the rule" in run(*ruleboard, "play", "gentle.game", *seats, cwd=home)

    turn = "may place => place red e5\n"
    verdict = json.loads(run(*ruleboard, "lemma", "--json", cwd=home, typed=turn))
    assert verdict["verdict"] == "accepted"
