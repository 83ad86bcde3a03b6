"""Any game, behind the interfaces of PettingZoo and OpenSpiel.

Each needs its extra, so `pettingzoo` and `open_spiel` are imported only when asked for.
"""

from importlib import import_module
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name in ("pettingzoo", "open_spiel"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
