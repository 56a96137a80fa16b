"""The ways in which a right answer can still mislead."""

from collections.abc import Iterator

import numpy as np

from minreduct.auto.choice import SMALL_REGION
from minreduct.auto.decision import MOST_SYMBOLS
from minreduct.auto.scattering import MANY_LABELS, has_labels
from minreduct.discernibility.conflicts import blockers
from minreduct.formulation.of_table import TableFormulation
from minreduct.relations.required_pairs import RequiredPairs
from minreduct.report.automatic import nothing_found
from minreduct.results.reduct import Reduct
from minreduct.support.names import counted, listing, positions
from minreduct.table import Kind, Table

_NEARLY_UNIQUE = 0.8
_FEWEST_ROWS = 10
"""In a smaller table, any column may be unique by chance."""
_ROWS_PER_CLASS = 5
"""With fewer on average, a class of one row is no surprise."""


def small_region(formulation: TableFormulation) -> list[str]:
    """How many rows the positive region covers, if that is few."""
    table = formulation.system.table
    # Cuts leave conflicts on purpose, and keeping all pairs makes the answer proof against them.
    if formulation.choice.screened and formulation.options.leaves_criterion_open:
        return []
    if table.target is None or not table.attributes:
        return []
    rows = formulation.system.generalized.positive_rows
    if rows / len(table) >= SMALL_REGION:
        return []
    choice = formulation.choice
    which = ", as cut," if choice.screened else " not set aside" if choice.set_aside else ""
    return [
        f"The positive region covers {f'only {rows:,}' if rows else 'none'} of the "
        f"{len(table):,} rows: even all attributes{which} leave {'the rest' if rows else 'each'} "
        "in conflict with a row of another class."
    ]


def blocking_rows(formulation: TableFormulation) -> list[str]:
    if not formulation.has_sets:  # there, a conflict is not a matter of two rows alone
        return []
    rows = [
        f"{formulation.system.table.row_label(row)} ({counted(count, 'row')})"
        for row, count in blockers(formulation.system, 3)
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


def no_key(formulation: TableFormulation) -> list[str]:
    """With no decision the answer passes for a key, which it is only if all rows differ."""
    table, objects, model = formulation.table, formulation.system.objects, formulation.system.model
    if table.target is not None or any(
        model.comparison(column).by != "equality" for column in table.columns
    ):
        return []
    alike = (
        formulation.system.relation.conflicts(RequiredPairs.everything(len(objects), sift=False))
        > 1
    )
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


def why_empty(formulation: TableFormulation) -> str:
    """Why no attribute is needed, and what to try."""
    target = formulation.system.table.target
    if target is not None and len(target.levels) == 1:
        return (
            f"No attribute is needed, because every row has the same {target.name}. "
            "Try another column as the decision, or no decision."
        )
    if not formulation.system.attributes:
        return nothing_found(formulation)
    return f"No attribute is needed, because {formulation.criterion.why_empty(formulation.system)}."


def nearly_unique(formulation: TableFormulation, best: Reduct) -> Iterator[str]:
    """A column of symbols that hardly repeat tells rows apart, whatever their classes."""
    table, model = formulation.system.table, formulation.system.model
    if table.target is None:  # a key is meant to name the rows
        return
    many = min(MANY_LABELS, max(MOST_SYMBOLS, len(table) // _FEWEST_ROWS))
    for place in positions(best.attributes, formulation.system.attributes):
        column = formulation.system.columns[place]
        symbols = model.comparison(column).by == "equality"
        if symbols and len(column.levels) >= _NEARLY_UNIQUE * len(table) >= _FEWEST_ROWS:
            fix = "Bin it or exclude it" if column.kind is Kind.NUMBER else "Exclude it"
            yield (
                f"{column.name} is nearly unique ({len(column.levels):,} values in "
                f"{len(table):,} rows), so it may only be naming the rows. {fix} to find out."
            )
        elif not formulation.options.named_model and has_labels(column, many):
            yield (
                f"{column.name} has {len(column.levels):,} labels, and tells nothing of a row with "
                "a new one. If it only names people or things, exclude it."
            )
