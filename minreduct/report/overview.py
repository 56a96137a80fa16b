"""A problem in words: its table, model and criterion, and the rows behind an answer."""

from collections.abc import Iterable, Iterator
from typing import Any

from minreduct.formulation.of_table import TableFormulation
from minreduct.report.automatic import set_aside
from minreduct.support.bits import Mask
from minreduct.support.display import share
from minreduct.support.names import counted


def opening(formulation: TableFormulation) -> list[tuple[str, str]]:
    """The titled lines that open a report."""
    return [
        ("Table", _table_line(formulation)),
        *_titled("Notes", formulation.posed_table.notes),
        *_titled("Set aside", set_aside(formulation)),
        ("Model", model_line(formulation)),
        ("Preserves", _criterion_line(formulation)),
        *([("Why", formulation.why)] if formulation.why else []),
    ]


def _titled(title: str, lines: Iterable[str]) -> list[tuple[str, str]]:
    return [("" if place else title, line) for place, line in enumerate(lines)]


def _table_line(formulation: TableFormulation) -> str:
    table, width = formulation.posed_table, len(formulation.table.attributes)
    size = f"{counted(len(table), 'row')}, {counted(width, 'attribute')}"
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


def gamma_line(formulation: TableFormulation, chosen: float) -> str:
    everything = formulation.quality(formulation.system.everything)
    if formulation.choice.screened and chosen == everything:
        return f"{share(chosen)}: the share of rows that, once cut, match no row of another class"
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
