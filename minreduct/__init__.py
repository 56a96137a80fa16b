"""Provably minimum reducts: the fewest columns that still tell a table's rows apart."""

from importlib import import_module
from typing import Any

import lazy_loader

# Each name in __init__.pyi is imported on first use: the libraries take longer to load than most
# tables to solve.
_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("minreduct")
    return _public(name)
