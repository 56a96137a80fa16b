"""Kernels on disk. This uses Numba's private parts, hence its bounded version.

Numba's own cache notices only a change to the kernel's own file. After an upgrade it would go on
running the old code of a helper, or the old value of a constant, from another file.
"""

import hashlib
import pickle
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (minreduct[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Keyed on every source that a kernel is compiled from."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = _stamp(Path(function.__code__.co_filename))
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only the time to compile again
            super().save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A damaged file counts as none. Damaged machine code would crash, hence the digest."""

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}

    def _load_data(self, name: str) -> Any:
        with suppress(Exception):
            digest, content = super()._load_data(name)
            if digest == self._digest(content):
                return pickle.loads(content)
        return None

    def _save_data(self, name: str, data: Any) -> None:
        content = self._dump(data)
        super()._save_data(name, (self._digest(content), content))

    def _digest(self, content: bytes) -> bytes:
        return hashlib.sha256(self._source_stamp + content).digest()


@cache
def _stamp(path: Path) -> bytes:
    """A digest of a source, of those that it imports, and so on through all that hold kernels."""
    found, waiting = {path}, [path]
    while waiting:
        for imported in set(_imports(waiting.pop())) - found:
            found.add(imported)
            waiting += [imported] if b"minreduct.compiled" in _source(imported) else []
    return hashlib.sha256(b"".join(sorted(map(_source, found)))).digest()


@cache
def _imports(path: Path) -> list[Path]:
    paths = []
    for module, names in _IMPORT.findall(_source(path)):
        home = _ROOT.joinpath(*module.decode().split("."))
        modules = [home / name for name in re.findall(r"\w+", names.decode())]
        paths += [one.with_suffix(".py") for one in (modules if home.is_dir() else [home])]
    return [path for path in paths if path.is_file()]


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()
