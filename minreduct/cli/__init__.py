"""The command line."""

from minreduct.cli.app import main

__all__ = ["main"]
