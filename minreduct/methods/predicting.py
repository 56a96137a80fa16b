"""A problem's table, as the prediction score takes it."""

from dataclasses import replace

import numpy as np

from minreduct.auto.decision import with_classes
from minreduct.formulation.of_table import TableFormulation
from minreduct.formulation.terms import Terms
from minreduct.prediction.placement import MOST_ROWS, Sample
from minreduct.prediction.score import Score
from minreduct.support.names import Name


def score_of(formulation: TableFormulation, terms: Terms, most_rows: int = MOST_ROWS) -> Score:
    """The score of the attributes of `terms`, on the values before any cuts.

    If the problem names some classes, the others are one class.
    """
    given, model = formulation.table, formulation.options.named_model
    table = given if model else with_classes(given)
    assert table.target is not None
    classes, counted = table.target.codes, formulation.asked_criterion.counted_classes(table)
    by_name = {
        one.name: replace(one, nominal=model.is_nominal(one)) if model else one
        for one in table.columns
    }
    places = {name: place for place, name in enumerate(terms.columns(terms.allowed))}
    sample = Sample(
        [by_name[name] for name in places],
        np.where(counted[classes], classes, len(counted)),
        most_rows,
        set(places if model else terms.columns(terms.kept)),
    )
    if table is not given:
        sample.notes[:0] = [note for note in table.notes if note not in given.notes]
    members = [[places[one] for one in names if one in places] for names in columns_of(terms)]
    return Score(sample, members)


def columns_of(terms: Terms) -> list[tuple[Name, ...]]:
    """For each attribute, the table's columns that it stands for."""
    return [terms.groups[name] if terms.groups else (name,) for name in terms.names]
