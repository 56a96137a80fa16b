"""The ways in which a right answer can still mislead."""

from collections.abc import Iterator

from minreduct.analysis.formulation import SMALL_REGION, Formulation
from minreduct.analysis.reasons import blockers
from minreduct.models import Classical, Dominance, Incomplete
from minreduct.solving.result import Reduct
from minreduct.support.names import counted, positions
from minreduct.table import Kind

_NEARLY_UNIQUE = 0.8
_FEWEST_ROWS = 10
"""In a smaller table, any column may be unique by chance."""
_FINER = {
    "incomplete": "filling the gaps",
    "dominance": "another direction or order for some columns",
    "interval": "a larger alpha",
    "neighborhood": "a smaller radius",
}


def small_region(setting: Formulation) -> list[str]:
    """How many rows the positive region covers, if that is few."""
    table = setting.table
    if table.target is None or setting.quality(setting.everything) >= SMALL_REGION:
        return []
    rows = setting.outlook.positive_rows
    return [
        f"The positive region covers {f'only {rows:,}' if rows else 'none'} of the "
        f"{len(table):,} rows: even all attributes leave {'the rest' if rows else 'each'} "
        "in conflict with a row of another class."
    ]


def blocking_rows(setting: Formulation) -> list[str]:
    if not setting.asked_model.monotone:  # there, a conflict is not a matter of two rows alone
        return []
    rows = [
        f"{setting.table.row_label(row)} ({counted(count, 'row')})"
        for row, count in blockers(setting, 3)
    ]
    return [f"In conflict with the most others: {', '.join(rows)}."]


def why_empty(setting: Formulation) -> str:
    """Why no attribute is needed, and what to try."""
    target, finer = setting.table.target, _FINER.get(setting.model.name, "more attributes")
    if setting.preserve == "granularity" or target is None:
        return f"No attribute is needed, because none tells any two rows apart. Try {finer}."
    if len(target.levels) == 1:
        return (
            f"No attribute is needed, because every row has the same {target.name}. "
            "Try another column as the decision, or no decision."
        )
    if setting.preserve == "pairs":
        return f"No attribute is needed, because none tells two classes apart. Try {finer}."
    if setting.preserve == "positive" and not (setting.outlook.positive & setting.counted).any():
        whose = "" if setting.request.classes is None else " of these classes"
        cause = f"the positive region{whose} is empty"
    else:
        cause = "the criterion holds with none at all"
    return f"No attribute is needed, because {cause}. Try preserving 'pairs', or {finer}."


def nearly_unique(setting: Formulation, best: Reduct) -> Iterator[str]:
    """A column of symbols that hardly repeat tells rows apart, whatever their classes."""
    table, model = setting.table, setting.asked_model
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
