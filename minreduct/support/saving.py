"""Writing a file so that a failure leaves the old one as it was."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from minreduct.errors import MinreductError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write to, beside `path`, which takes its place once the block has ended well."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device can't be replaced
            yield Path(path)
            return
        target = Path(os.path.realpath(path))
        if target.exists():
            target.open("a").close()  # renaming would get round a read-only file's protection
        with tempfile.TemporaryDirectory(prefix=".minreduct-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise MinreductError(f"Can't write {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise MinreductError(f"Can't write {path}: {error}.") from error
