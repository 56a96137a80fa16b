"""The named tables of a study, from files, folders, frames and problems."""

import glob
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from minreduct.collection import Collection
from minreduct.errors import MinreductError
from minreduct.io.files import PACKED_ENDINGS
from minreduct.io.formats import ENDINGS
from minreduct.problem import Problem
from minreduct.table import Table


def named_sources(tables: Any) -> dict[Any, Any]:
    """A file is named by its stem, unless two share one; anything else by its position."""
    if isinstance(tables, Mapping):
        named = dict(tables)
    else:
        # Frames and collections are iterable too, but each is one source.
        several = isinstance(tables, list | tuple | set) or hasattr(tables, "__next__")
        given = sorted(tables, key=str) if isinstance(tables, set) else tables
        sources = [one for source in (given if several else [tables]) for one in _expanded(source)]
        stems = [_stem(source) or f"table {place}" for place, source in enumerate(sources, 1)]
        named, times = {}, Counter(stems)
        for place, (stem, source) in enumerate(zip(stems, sources, strict=True), 1):
            name = str(source) if times[stem] > 1 and is_path(source) else stem
            named[f"{name} {place}" if name in named else name] = source
    if not named:
        raise MinreductError("There are no tables to compare. Give files, a folder or frames.")
    return named


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def file_of(source: Any) -> Path | None:
    if is_path(source):
        return Path(source).expanduser()
    source = source.table if isinstance(source, Problem) else source
    return source.source if isinstance(source, Table | Collection) else None


def _expanded(source: Any) -> list[Any]:
    """A folder's tables, or a wildcard's matches: Windows' shells leave those to the program."""
    folder = file_of(source) if is_path(source) else None
    if folder is not None and not os.path.exists(folder):  # noqa: PTH110 - it never raises
        matches = sorted(glob.glob(str(folder), recursive=True))  # noqa: PTH207 - may be absolute
        return [one for one in matches if _visible(one) and Path(one).is_file()] or [source]
    if folder is None or not folder.is_dir():
        return [source]
    try:
        files = sorted(filter(_looks_like_table, folder.iterdir()))
    except OSError as error:
        raise MinreductError(f"Can't list {source}: {error.strerror}.") from error
    if not files:
        raise MinreductError(f"{source} holds no file ending in {', '.join(sorted(ENDINGS))}.")
    return list(files)


def _looks_like_table(path: Path) -> bool:
    return _visible(path) and _unpacked(path).suffix.lower() in ENDINGS and path.is_file()


def _visible(path: str | Path) -> bool:
    return not Path(path).name.startswith((".", "~$"))  # the second marks a spreadsheet's lock file


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED_ENDINGS else path


def _stem(source: Any) -> str | None:
    path = file_of(source)
    return _unpacked(path).stem if path else None
