"""A problem's table, as the prediction score takes it."""

import numpy as np

from minreduct.auto.decision import with_classes
from minreduct.formulation.of_table import TableFormulation
from minreduct.formulation.terms import Terms
from minreduct.prediction.placement import MOST_ROWS, Sample
from minreduct.prediction.score import Score


def score_of(formulation: TableFormulation, terms: Terms, most_rows: int = MOST_ROWS) -> Score:
    """The score of the attributes of `terms`, on the values before any cuts.

    If the problem names some classes, the others are one class.
    """
    given = formulation.table
    table = given if formulation.options.named_model else with_classes(given)
    assert table.target is not None
    classes, counted = table.target.codes, formulation.asked_criterion.counted_classes(table)
    sample = Sample(table, np.where(counted[classes], classes, len(counted)), most_rows)
    if table is not given:
        sample.notes[:0] = [note for note in table.notes if note not in given.notes]
    places = {name: place for place, name in enumerate(table.attributes)}
    groups = terms.groups or {name: (name,) for name in terms.names}
    return Score(sample, [[places[column] for column in groups[name]] for name in terms.names])
