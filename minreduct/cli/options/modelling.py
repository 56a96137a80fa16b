"""The options that choose a model and a criterion."""

from dataclasses import dataclass
from typing import Annotated, Any

from minreduct.cli.options.values import Texts, assignments, number, panel, split
from minreduct.errors import MinreductError
from minreduct.models import MODELS, Dominance, Interval, Model, Neighborhood
from minreduct.support.names import one_of
from minreduct.table import Table

_model, _criterion = map(panel, ("Model: when two rows count as different", "What to preserve"))

_OWNERS = {
    "radius": "neighborhood",
    "metric": "neighborhood",
    "no_scale": "neighborhood",
    "pseudo_labels": "neighborhood",
    "cooccurrence": "neighborhood",
    "cooccurrence_within": "neighborhood",
    "alpha": "interval",
    "order": "dominance",
    "decreasing": "dominance",
}


@dataclass(frozen=True)
class Modelling:
    model: Annotated[
        str,
        _model(
            "NAME",
            "classical (symbols), incomplete (missing), dominance (ranked values), interval or "
            "neighborhood (measurements). auto goes by the options below, or else by the table.",
        ),
    ] = "auto"
    radius: Annotated[
        str | None, _model("R", "Neighborhood: rows within this distance are alike; or 'auto'.")
    ] = None
    metric: Annotated[
        str | None, _model("NAME", "Neighborhood: euclidean, manhattan or chebyshev.")
    ] = None
    no_scale: Annotated[
        bool, _model(None, "Neighborhood: do not scale columns to the range 0 to 1.", "--no-scale")
    ] = False
    pseudo_labels: Annotated[
        str | None, _model("kmeans", "Neighborhood: neighbours must also share a cluster.")
    ] = None
    cooccurrence: Annotated[
        bool, _model(None, "Neighborhood: their neighborhoods must be alike too.", "--cooccurrence")
    ] = False
    cooccurrence_within: Annotated[
        float | None, _model("D", "The same, within this Jaccard distance instead of the mean.")
    ] = None
    alpha: Annotated[
        float | None, _model("A", "Interval: a similarity below this (0.3) tells rows apart.")
    ] = None
    order: Annotated[
        Texts, _model("NAME=A,B,C", "Dominance: a column's labels, worst first. May be repeated.")
    ] = None
    decreasing: Annotated[Texts, _model("NAMES", "Dominance: columns where less is better.")] = None
    preserve: Annotated[
        str | None,
        _criterion(
            "NAME",
            "positive (the rows whose class is certain; the default), generalized (each row's "
            "possible classes), pairs (every distinction between classes) or granularity "
            "(every distinction between rows).",
        ),
    ] = None
    classes: Annotated[
        Texts, _criterion("LABELS", "Only these classes' part of the positive region.")
    ] = None
    quality: Annotated[
        float | None, _criterion("Q", "Only this share of the positive region, such as 0.95.")
    ] = None

    def keywords(self, table: Table) -> dict[str, Any]:
        """What `Problem` takes of these options."""
        labels = table.target.levels if table.target else ()
        return {
            "model": self.chosen_model(table),
            "preserve": self.preserve,
            "classes": split(self.classes, labels) if self.classes else None,
            "quality": self.quality,
        }

    def chosen_model(self, table: Table) -> Model | str:
        name = self._model_name()
        if name == "neighborhood":
            return self._neighborhood(table)
        if name == "interval" and self.alpha is not None:
            return Interval(self.alpha)
        if name == "dominance":
            columns = (*table.attributes, table.decision)
            orders = assignments(self.order, "--order price=low,mid,high", columns)
            labels = {column: split([order]) for column, order in orders.items()}
            return Dominance(labels, split(self.decreasing, columns))
        return name

    def _model_name(self) -> str:
        name = one_of(self.model.lower(), ["auto", *MODELS], "model")
        cause = f"--model {name}"
        for field, owner in _OWNERS.items():
            if getattr(self, field) is not getattr(Modelling, field):
                flag = "--" + field.replace("_", "-")
                if name == "auto":
                    name, cause = owner, flag
                elif name != owner:
                    raise MinreductError(
                        f"{flag} is for the {owner} model, so it cannot go with {cause}."
                    )
        return name

    def _neighborhood(self, table: Table) -> Neighborhood:
        radius: Any = self.radius
        if radius is None:
            radius = "auto" if self.model == "auto" and table.target else Neighborhood.radius
        within = self.cooccurrence_within
        return Neighborhood(
            radius if radius == "auto" else number(radius, "--radius"),
            self.metric or Neighborhood.metric,
            scale=not self.no_scale,
            pseudo_labels=self.pseudo_labels,
            cooccurrence=self.cooccurrence if within is None else within,
        )
