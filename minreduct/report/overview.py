"""A problem in words: its table, model and criterion, and the rows behind an answer."""

from collections.abc import Iterator
from typing import Any

from minreduct.formulation.of_table import TableFormulation
from minreduct.support.bits import Mask
from minreduct.support.display import share
from minreduct.support.names import counted
from minreduct.table import Table


def opening(formulation: TableFormulation) -> list[tuple[str, str]]:
    """The titled lines that open a report."""
    return [
        ("Table", _table_line(formulation.system.table)),
        *(
            ("" if place else "Notes", note)
            for place, note in enumerate(formulation.system.table.notes)
        ),
        ("Model", model_line(formulation)),
        ("Preserves", _criterion_line(formulation)),
        *([("Why", formulation.why)] if formulation.why else []),
    ]


def _table_line(table: Table) -> str:
    size = f"{counted(len(table), 'row')}, {counted(len(table.attributes), 'attribute')}"
    decision = "no decision"
    if table.target is not None:
        count = len(table.target.levels)
        decision = f"decision {table.decision} ({count:,} {'class' if count == 1 else 'classes'})"
    return f"{table.name}: {size}, {decision}" if table.name else f"{size}, {decision}"


def model_line(formulation: TableFormulation) -> str:
    settings = [
        f"{key.replace('_', ' ')} {format(value, '.4g' if isinstance(value, float) else '')}"
        for key, value in formulation.system.model.settings().items()
    ]
    return ", ".join([formulation.system.model.name, *settings])


def _criterion_line(formulation: TableFormulation) -> str:
    criterion, quality = formulation.criterion, formulation.options.quality or 1
    share = f", at least {100 * quality:g}% of them" if quality < 1 else ""
    return f"{criterion.name}: {criterion.description}{share}"


def gamma_line(everything: float, chosen: float) -> str:
    if chosen == everything:
        return f"{share(chosen)}, the same as with all attributes"
    return f"{share(chosen)}, against {share(everything)} with all attributes"


def evidence(formulation: TableFormulation, chosen: Mask) -> Iterator[dict[str, Any]]:
    """For each chosen attribute that is needed, two rows that no other of them tells apart."""
    table = formulation.system.table
    for place in chosen.nonzero()[0].tolist():
        if pair := formulation.witnesses.needing(chosen, place):
            column, target = formulation.system.columns[place], table.target
            yield {
                "attribute": column.name,
                "rows": [table.row_label(row) for row in pair],
                "values": [column.text(column.codes[row]) for row in pair],
                "classes": target and [target.text(target.codes[row]) for row in pair],
            }
