"""From the names and settings that users give to a model."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import signature
from typing import Any

from minreduct.errors import MinreductError
from minreduct.models.classical import Classical
from minreduct.models.dominance import Dominance
from minreduct.models.fuzzy import Fuzzy
from minreduct.models.incomplete import Incomplete
from minreduct.models.interval import Interval
from minreduct.models.model import Model
from minreduct.models.neighborhood import Neighborhood
from minreduct.models.set_valued import SetValued
from minreduct.support.names import one_of

MODELS: dict[str, type[Model]] = {
    model().name: model
    for model in (Classical, Incomplete, Dominance, Interval, Neighborhood, SetValued, Fuzzy)
}


def named_model(model: Model | str) -> Model | None:
    """The model that a user gave, or None for "auto"."""
    if isinstance(model, Model):
        return model
    if isinstance(model, type) and issubclass(model, Model):
        return model()
    spellings = {name.replace("_", ""): name for name in MODELS}
    name = spellings.get(re.sub("[-_ ]", "", str(model).lower()), str(model).lower())
    name = one_of(name, ["auto", *MODELS], "model")
    return None if name == "auto" else MODELS[name]()


def with_settings(
    model: Model | str,
    settings: Mapping[str, Any],
    has_decision: bool = True,
    spelled: Callable[[str], str] = str,
) -> Model | str:
    """The model with other settings. For "auto", the model that has them.

    `spelled` gives a setting's name as the user wrote it.
    """
    given: Any = named_model(model)
    cause = given and f"the {given.name} model"
    for setting in settings:
        if given is None or setting not in signature(type(given)).parameters:
            name = next(name for name in MODELS if setting in signature(MODELS[name]).parameters)
            if given is not None:
                raise MinreductError(
                    f"{spelled(setting)} is for the {name} model, so it cannot go with {cause}."
                )
            given, cause = MODELS[name].implied(has_decision), spelled(setting)
    return replace(given, **settings) if settings else given or "auto"
