"""The user's cache, from which a parser and machine code are loaded as they stand."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

_OTHERS_MAY_WRITE = 0o022


def is_private(path: Path) -> bool:
    """Whether nobody else can have written it. Windows keeps each user's cache apart by itself."""
    status = path.stat()
    return not hasattr(os, "getuid") or (
        status.st_uid == os.getuid() and not status.st_mode & _OTHERS_MAY_WRITE
    )


def cache_folder(name: str) -> Path | None:
    """A folder that only this user can write to. Going without one costs only time."""
    folder = platformdirs.user_cache_path("ruleboard") / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder if is_private(folder) else None
    except OSError:
        return None
