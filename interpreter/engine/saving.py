"""Writes a file so that it is either wholly replaced or left as it was."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil

from ruleboard.dsl import limits
from ruleboard.dsl.errors import printable
from ruleboard.interpreter.engine.errors import SaveError
from ruleboard.interpreter.engine.locks import Claim


def write_saved(path: str | os.PathLike[str], text: str) -> None:
    """`atomic_write` for a record or a log, which another process must not be playing in, and
    which must not grow too large to be read again."""
    if len(text.encode(errors="replace")) > limits.FILE_BYTES:
        raise SaveError(printable(f"cannot save {path}: it would pass the limit of 1 MB a file"))
    with Claim(path):
        atomic_write(path, text)


def atomic_write(path: str | os.PathLike[str], text: str) -> None:
    """Writes UTF-8 text beside `path`, and renames it into place once it is safely on the disk."""
    scratch = None
    try:
        target = os.path.realpath(path)
        if existed := os.path.exists(target):
            if not os.path.isfile(target):
                raise OSError(errno.EINVAL, "it is a folder or a device, not a file")
            if not os.access(target, os.W_OK):
                raise OSError(errno.EACCES, "the file is read-only")
        name = os.path.join(os.path.dirname(target), f".ruleboard-{os.urandom(6).hex()}.tmp")
        with open(name, "x", encoding="utf-8", errors="replace", newline="\n") as file:
            scratch = name
            if existed:
                with contextlib.suppress(OSError):
                    shutil.copymode(target, name)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(name, target)
        scratch = None
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        kept = "; the earlier file is unchanged" if os.path.isfile(path) else ""
        raise SaveError(printable(f"cannot save {os.fspath(path)}: {cause}{kept}")) from None
    finally:
        if scratch is not None:
            with contextlib.suppress(OSError):
                os.unlink(scratch)
