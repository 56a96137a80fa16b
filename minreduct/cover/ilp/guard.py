"""A working folder and a child process that do not outlive this program, however it ends.

A signal such as SIGTERM ends Python without running any `finally`, and a library must not take over
its host's signal handlers. So a second small process waits on a pipe, which the system closes when
this one dies.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from minreduct.cover.ilp.program import BackendError

_GUARD = """
import os, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
try:
    for child in sys.stdin.read().split():
        os.kill(int(child), getattr(signal, "SIGKILL", signal.SIGTERM))
finally:
    import shutil, time
    for _ in range(50):  # a dying child may hold its files a moment longer
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        if not os.path.exists(sys.argv[1]):
            break
        time.sleep(0.02)
"""


@contextmanager
def guarded_folder() -> Iterator[tuple[Path, Callable[[int], None]]]:
    """A temporary folder, and a function that is told the id of the process that works in it."""
    folder = tempfile.TemporaryDirectory(prefix="minreduct-")
    try:
        guard = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD, folder.name], start_new_session=True,
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, bufsize=0,
        )  # fmt: skip
    except OSError as error:
        folder.cleanup()
        raise BackendError("cbc", error) from error

    def watch(child: int) -> None:
        assert guard.stdin is not None
        with suppress(OSError):  # someone has ended the guard, and the work can go on without it
            guard.stdin.write(b"%d\n" % child)

    with guard:
        try:
            with folder as name:
                yield Path(name), watch
        finally:
            guard.kill()
