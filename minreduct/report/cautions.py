"""The ways in which a right answer can still mislead."""

from collections.abc import Iterator

import numpy as np

from minreduct.discernibility.witnesses import blockers
from minreduct.formulation import SMALL_REGION, Formulation
from minreduct.models import Classical, Dominance, Incomplete
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.results.reduct import Reduct
from minreduct.support.names import counted, listing, positions
from minreduct.table import Kind, Table

_NEARLY_UNIQUE = 0.8
_FEWEST_ROWS = 10
"""In a smaller table, any column may be unique by chance."""
_ROWS_PER_CLASS = 5
"""With fewer on average, a class of one row is no surprise."""
_FINER = {
    "incomplete": "filling the missing cells",
    "dominance": "another direction or order for some columns",
    "interval": "a larger alpha",
    "neighborhood": "a smaller radius",
}


def small_region(formulation: Formulation) -> list[str]:
    """How many rows the positive region covers, if that is few."""
    table = formulation.table
    if table.target is None or formulation.quality(formulation.everything) >= SMALL_REGION:
        return []
    rows = formulation.generalized.positive_rows
    return [
        f"The positive region covers {f'only {rows:,}' if rows else 'none'} of the "
        f"{len(table):,} rows: even all attributes leave {'the rest' if rows else 'each'} "
        "in conflict with a row of another class."
    ]


def blocking_rows(formulation: Formulation) -> list[str]:
    if not formulation.asked_model.monotone:  # there, a conflict is not a matter of two rows alone
        return []
    rows = [
        f"{formulation.table.row_label(row)} ({counted(count, 'row')})"
        for row, count in blockers(formulation, 3)
    ]
    return [f"In conflict with the most others: {', '.join(rows)}."]


def lone_classes(table: Table) -> list[str]:
    """A class of one row may be a mistyped label, or a sign of the wrong decision column."""
    target = table.target
    if target is not None and len(target.levels) == len(table) >= _FEWEST_ROWS:
        return [f"Every row has its own {target.name}. Is another column the decision?"]
    if target is None or len(table) < _ROWS_PER_CLASS * len(target.levels):
        return []
    rows = np.flatnonzero(np.bincount(target.codes)[target.codes] == 1).tolist()
    lone = [f"{target.text(target.codes[row])!r} ({table.row_label(row)})" for row in rows]
    return [f"Classes of one row, which may be slips: {listing(lone, 4)}."] if lone else []


def no_key(formulation: Formulation) -> list[str]:
    """With no decision the answer passes for a key, which it is only if all rows differ."""
    table, objects = formulation.table, formulation.objects
    if table.target is not None or not isinstance(formulation.model, Classical | Incomplete):
        return []
    alike = formulation.relation.conflicts(RequiredPairs.everything(len(objects), sift=False)) > 1
    if not alike.any():
        return []
    example = table.row_label(objects.rows[alike.argmax()])
    lines = [
        f"This is no strict key: {objects.counts @ alike:,} of the {len(table):,} rows, such as "
        f"{example}, match another row in all attributes."
    ]
    if (alike & (objects.counts == 1)).any():
        lines.append(
            "A missing cell matches anything here. The classical model takes it as a value."
        )
    return lines


def why_empty(formulation: Formulation) -> str:
    """Why no attribute is needed, and what to try."""
    target, finer = formulation.table.target, _FINER.get(formulation.model.name, "more attributes")
    if formulation.preserve == "granularity" or target is None:
        return f"No attribute is needed, because none tells any two rows apart. Try {finer}."
    if len(target.levels) == 1:
        return (
            f"No attribute is needed, because every row has the same {target.name}. "
            "Try another column as the decision, or no decision."
        )
    if formulation.preserve == "pairs":
        return f"No attribute is needed, because none tells two classes apart. Try {finer}."
    if (
        formulation.preserve == "positive"
        and not (formulation.generalized.positive & formulation.counted).any()
    ):
        whose = "" if formulation.request.classes is None else " of these classes"
        cause = f"the positive region{whose} is empty"
    else:
        cause = "the criterion holds with none at all"
    return f"No attribute is needed, because {cause}. Try preserving 'pairs', or {finer}."


def nearly_unique(formulation: Formulation, best: Reduct) -> Iterator[str]:
    """A column of symbols that hardly repeat tells rows apart, whatever their classes."""
    table, model = formulation.table, formulation.asked_model
    if table.target is None:  # a key is meant to name the rows
        return
    for place in positions(best.attributes, table.attributes):
        column = table.columns[place]
        labels = column.kind is Kind.TEXT and not isinstance(model, Dominance)
        symbols = labels or isinstance(model, Classical | Incomplete)
        if symbols and len(column.levels) >= _NEARLY_UNIQUE * len(table) >= _FEWEST_ROWS:
            fix = "Bin it or exclude it" if column.kind is Kind.NUMBER else "Exclude it"
            yield (
                f"{column.name} is nearly unique ({len(column.levels):,} values in "
                f"{len(table):,} rows), so it may only be naming the rows. {fix} to find out."
            )
