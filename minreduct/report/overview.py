"""A problem in words: its table, model and criterion, and the rows behind an answer."""

from collections.abc import Iterator
from typing import Any

from minreduct.discernibility.witnesses import reason
from minreduct.formulation import Formulation
from minreduct.support.bits import Mask
from minreduct.support.display import share
from minreduct.support.names import counted, listing
from minreduct.table import Table

_CRITERIA = {
    "positive": "the rows whose class is certain stay so",
    "generalized": "each row keeps its possible classes",
    "pairs": "rows of different classes stay apart",
    "granularity": "all rows that differ stay apart",
}


def opening(formulation: Formulation, why: str) -> list[tuple[str, str]]:
    """The titled lines that open a report."""
    return [
        ("Table", _table_line(formulation.table)),
        *(("" if place else "Notes", note) for place, note in enumerate(formulation.table.notes)),
        ("Model", model_line(formulation)),
        ("Preserves", _criterion_line(formulation)),
        *([("Why", why)] if why else []),
    ]


def _table_line(table: Table) -> str:
    size = f"{counted(len(table), 'row')}, {counted(len(table.attributes), 'attribute')}"
    decision = "no decision"
    if table.target is not None:
        count = len(table.target.levels)
        decision = f"decision {table.decision} ({count:,} {'class' if count == 1 else 'classes'})"
    return f"{table.name}: {size}, {decision}" if table.name else f"{size}, {decision}"


def model_line(formulation: Formulation) -> str:
    settings = [
        f"{key.replace('_', ' ')} {format(value, '.4g' if isinstance(value, float) else '')}"
        for key, value in formulation.model.settings().items()
    ]
    return ", ".join([formulation.model.name, *settings])


def _criterion_line(formulation: Formulation) -> str:
    line, request = (
        f"{formulation.preserve}: {_CRITERIA[formulation.preserve]}",
        formulation.request,
    )
    if request.classes is not None:
        line += f", for {listing(request.classes)} only"
    if request.quality is not None and request.quality < 1:
        line += f", at least {100 * request.quality:g}% of them"
    return line


def gamma_line(everything: float, chosen: float) -> str:
    if chosen == everything:
        return f"{share(chosen)}, the same as with all attributes"
    return f"{share(chosen)}, against {share(everything)} with all attributes"


def evidence(formulation: Formulation, chosen: Mask) -> Iterator[dict[str, Any]]:
    """For each chosen attribute that is needed, two rows that no other of them tells apart."""
    table = formulation.table
    for place in chosen.nonzero()[0].tolist():
        if pair := reason(formulation, chosen, place):
            column, target = table.columns[place], table.target
            yield {
                "attribute": column.name,
                "rows": [table.row_label(row) for row in pair],
                "values": [column.text(column.codes[row]) for row in pair],
                "classes": target and [target.text(target.codes[row]) for row in pair],
            }
