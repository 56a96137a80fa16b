"""The options that choose a model and a criterion."""

from dataclasses import dataclass
from typing import Annotated, Any

from minreduct.cli.options.values import Texts, assignments, number, panel, split
from minreduct.criteria import VariablePrecision
from minreduct.errors import MinreductError
from minreduct.models import Model, with_settings
from minreduct.table import Table

_model, _criterion = map(panel, ("Model: when two rows count as different", "What to preserve"))

_FLAGS = {"scale": "--no-scale", "orders": "--order", "separator": "--set-separator"}
"""The settings whose flag is not their own name."""


@dataclass(frozen=True)
class Modelling:
    model: Annotated[
        str,
        _model(
            "NAME",
            "classical (symbols), incomplete (missing cells), dominance (ranks), interval, "
            "neighborhood (distances), set_valued or fuzzy. auto goes by the options below, or "
            "else by the table.",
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
    set_separator: Annotated[
        str | None, _model("CHAR", "Set-valued: what parts a cell's states; '' for each character.")
    ] = None
    alike: Annotated[
        str | None, _model("NAME", "Set-valued: sets are alike if they overlap, or if equal.")
    ] = None
    width: Annotated[
        float | None, _model("W", "Fuzzy: the distance (1) at which rows are wholly apart.")
    ] = None
    tnorm: Annotated[str | None, _model("NAME", "Fuzzy: min or lukasiewicz.")] = None
    preserve: Annotated[
        str | None,
        _criterion(
            "NAME",
            "positive (the rows whose class is certain; the default), generalized (each row's "
            "possible classes), pairs (every distinction between classes), granularity (between "
            "rows), majority or entropy.",
        ),
    ] = None
    classes: Annotated[
        Texts, _criterion("LABELS", "Only these classes' part of the positive region.")
    ] = None
    quality: Annotated[
        float | None, _criterion("Q", "Only this share of it, such as 0.95: an approximate reduct.")
    ] = None
    beta: Annotated[
        float | None, _criterion("B", "Instead, the class that holds this share of a row's block.")
    ] = None

    def keywords(self, table: Table) -> dict[str, Any]:
        """What `Problem` takes of these options."""
        if self.beta is not None and self.preserve is not None:
            raise MinreductError("--beta is a criterion of its own. Leave out --preserve.")
        labels = table.target.levels if table.target else ()
        return {
            "model": self.chosen_model(table),
            "preserve": self.preserve if self.beta is None else VariablePrecision(self.beta),
            "classes": split(self.classes, labels) if self.classes else None,
            "quality": self.quality,
        }

    def chosen_model(self, table: Table) -> Model | str:
        settings = {key: value for key, value in self._settings(table).items() if value is not None}
        return with_settings(self.model, settings, table.target is not None, _flag)

    def _settings(self, table: Table) -> dict[str, Any]:
        """The models' parameters, with None for those that were not given."""
        columns, radius = (*table.attributes, table.decision), self.radius
        orders = assignments(self.order, "--order price=low,mid,high", columns)
        within = self.cooccurrence_within
        return {
            "radius": radius if radius in (None, "auto") else number(str(radius), "--radius"),
            "metric": self.metric,
            "scale": False if self.no_scale else None,
            "pseudo_labels": self.pseudo_labels,
            "cooccurrence": (self.cooccurrence or None) if within is None else within,
            "alpha": self.alpha,
            "separator": self.set_separator,
            "alike": self.alike,
            "width": self.width,
            "tnorm": self.tnorm,
            "orders": {column: split([order]) for column, order in orders.items()} or None,
            "decreasing": split(self.decreasing, columns) if self.decreasing else None,
        }


def _flag(setting: str) -> str:
    return _FLAGS.get(setting, f"--{setting.replace('_', '-')}")
