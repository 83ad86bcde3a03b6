"""Optional dependencies, and the error that says how to install one."""

from __future__ import annotations

from importlib.util import find_spec

from ruleboard.dsl.errors import RuleboardError

_MODULES = {
    "native": ("llvmlite",),
    "editor": ("pygls",),
    "web": ("starlette", "uvicorn"),
    "cluster": ("dask", "distributed"),
    "pettingzoo": ("pettingzoo",),
    "openspiel": ("pyspiel",),
}


class MissingExtraError(RuleboardError):
    """A feature needs an extra that is not installed."""


def has_extra(extra: str) -> bool:
    return all(find_spec(module) is not None for module in _MODULES[extra])


def require_extra(extra: str, purpose: str) -> None:
    if not has_extra(extra):
        raise MissingExtraError(
            f"{purpose} needs the extra ruleboard[{extra}]. In a clone of Ruleboard, "
            f'with its environment active, run: pip install -e ".[{extra}]"'
        )
