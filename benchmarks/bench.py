"""Where a section gets its tables and peers, and what it must do without."""

import csv
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

INSTANCES = Path(__file__).parents[1] / "instances"

with Path(__file__).with_name("manifest.tsv").open(encoding="utf-8") as _lines:
    SHAPES = {
        entry["name"]: (int(entry["rows"]), int(entry["attributes"]))
        for entry in csv.DictReader(_lines, delimiter="\t")
    }


class Missing(Exception):
    """A table or a peer is not there. Its name is the message."""


@dataclass
class Bench:
    """The setting of one section's run."""

    tables: Path | None = None
    covers: Path | None = None
    shd: Path | None = None
    scikit_rough: Path | None = None
    skipped: list[str] = field(default_factory=list)
    """What was asked for and is not there."""

    @property
    def full(self):
        """Whether this is the long run, with public tables. Without them, sections stay small."""
        return self.tables is not None

    def path(self, name):
        """A public table's file, or else that of `instances/`."""
        for folder in filter(None, (self.tables, INSTANCES)):
            for suffix in ".csv", ".csv.gz":
                if (path := folder / (name + suffix)).is_file():
                    return path
        raise Missing(name)

    def frame(self, name):
        """A table, in which `?` is a value like any other. Don't change it: it is shared."""
        frame = _read(path := self.path(name))
        shape = len(frame), frame.shape[1] - 1
        if path.parent != INSTANCES and SHAPES.get(name, shape) != shape:
            raise Missing(f"{name} (not of the manifest's shape)")
        return frame

    def frames(self, *names):
        """Each name with its table, passing over those that are not there."""
        for name in names:
            try:
                frame = self.frame(name)
            except Missing as missing:
                self.skipped.append(str(missing))
            else:
                yield name, frame

    def cover_files(self, *names):
        """Each name with its `.hgr` file, passing over those that are not there."""
        for name in names:
            if self.covers and (path := self.covers / f"{name}.hgr").is_file():
                yield name, path
            else:
                self.skipped.append(name)

    def has(self, module):
        """Whether a package is installed, for a section that can go on without it."""
        if not (found := find_spec(module) is not None):
            self.skipped.append(module)
        return found


@lru_cache(32)
def _read(path):
    return pd.read_csv(path, keep_default_na=False, low_memory=False)
