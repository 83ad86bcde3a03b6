"""Keeps every run away from the user's own saves, and from the caches of earlier runs."""

import tempfile
from pathlib import Path

import pytest


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        return  # An xdist worker inherits the folders.
    home = tempfile.TemporaryDirectory(prefix="ruleboard-tests-", ignore_cleanup_errors=True)
    patch = pytest.MonkeyPatch()
    for kind in ("CACHE", "DATA", "STATE"):
        patch.setenv(f"XDG_{kind}_HOME", str(Path(home.name, kind.lower())))
    config.add_cleanup(home.cleanup)
    config.add_cleanup(patch.undo)
