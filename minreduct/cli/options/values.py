"""Declaring options, and reading the lists and assignments that are typed into them."""

import csv
from collections.abc import Callable, Iterable
from typing import Any

import typer

from minreduct.errors import MinreductError
from minreduct.support.names import Name

Texts = list[str] | None
"""The values of an option that may be repeated."""


def panel(title: str | None) -> Callable[..., Any]:
    """Declares the options that `--help` shows under one title. A switch has no `metavar`."""

    def declare(metavar: str | None, help: str, *flags: str) -> Any:
        return typer.Option(*flags, metavar=metavar or "", help=help, rich_help_panel=title)

    return declare


option = panel(None)
"""Declares one of a command's own options."""


def split(values: Texts, known: Iterable[Name] = ()) -> list[str]:
    """The items of comma-separated lists. A known name, or one in quotes, may hold a comma."""
    whole, items = set(map(str, known)), []
    for value in values or ():
        if value in whole:
            items.append(value)
        else:
            rows = csv.reader(value.splitlines(keepends=True), skipinitialspace=True)
            items += [item for row in rows for item in row if item]
    return items


def assignments(values: Texts, example: str, known: Iterable[Name] = ()) -> dict[str, str]:
    """`NAME=VALUE` items. A known name may itself hold an equals sign."""
    names, found = list(map(str, known)), {}
    for value in values or ():
        fitting = (name for name in names if value.startswith(f"{name}="))
        name = max(fitting, key=len, default=value.partition("=")[0])
        if name == value:
            raise MinreductError(f"{value!r} has no '='. Write it as in {example}.")
        found[name] = value[len(name) + 1 :]
    return found


def number(text: str, what: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise MinreductError(f"{what} must be a number, not {text!r}.") from None
