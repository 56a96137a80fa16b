"""Lets commands share options: a parameter whose type is a dataclass stands for its fields."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def expanded(command: Callable[..., None]) -> Callable[..., None]:
    """The command with a parameter for each such field, which is what Typer reads."""

    @wraps(command)
    def flat(**values: Any) -> None:
        _call(command, values)
        sys.stdout.flush()  # here, where Typer still ends quietly on a closed pipe

    parameters = _parameters(command)
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {one.name: one.annotation for one in parameters}
    return flat


def _parameters(function: Any) -> list[inspect.Parameter]:
    own, shared = [], []
    for one in inspect.signature(function).parameters.values():
        if is_dataclass(one.annotation):
            shared += _parameters(one.annotation)
        else:
            own.append(one.replace(kind=one.KEYWORD_ONLY))
    return own + shared


def _call(function: Any, values: dict[str, Any]) -> Any:
    arguments = {
        name: _call(one.annotation, values) if is_dataclass(one.annotation) else values[name]
        for name, one in inspect.signature(function).parameters.items()
    }
    return function(**arguments)
