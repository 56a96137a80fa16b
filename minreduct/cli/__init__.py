"""The command line."""

import atexit
import gc
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0 after an answer, 2 after bad input, and 130 after Ctrl-C."""
    if arguments is None:
        arguments = sys.argv[1:]
        # Sweeping the libraries' objects, as they load and at exit, is a fifth of a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        from minreduct.cli.app import run
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(run(arguments))
