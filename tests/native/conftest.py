import pytest

from ruleboard.interpreter.native.runtime import jit

pytest.importorskip("llvmlite")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Tests share a cache of their own, so the compiler always runs and the user's is untouched."""
    folder = tmp_path_factory.getbasetemp() / "native-cache"
    monkeypatch.setattr(jit, "folder", lambda: folder)
    return folder
