"""What `auto` did to a table, and what its answer is worth, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minreduct.auto.cutting import AN_ID, BY_CHANCE, CONSTANT, ONLY_MISSING, SCATTERING
from minreduct.formulation.of_table import TableFormulation
from minreduct.report.estimate import Estimate
from minreduct.results.reduct import Reduct
from minreduct.support.names import Name, counted, listing
from minreduct.table.bins import plain_cuts

_MOST_CUTS = 6
"""More thresholds than this would not fit a line."""
_LOPSIDED = 0.75
"""With a commonest class this large, plain accuracy says little about the others."""
_MOST_OF_THE_TABLE, _SHORT_LIST = 0.5, 5
"""An answer with over this share of the attributes, and over this many, is no short list."""
_LONG_LIST = 10


def set_aside(formulation: TableFormulation) -> Iterator[str]:
    """A sentence for each reason. Excluded columns have a line of their own."""
    choice = formulation.choice
    wordings = {
        BY_CHANCE: f"no more about {choice.table.decision} than chance would, alone or in a pair",
        CONSTANT: "only one value",
        AN_ID: "a repeated id (keep it to use it)",
        SCATTERING: "little for so many labels, and would win by scattering the rows",
        ONLY_MISSING: "something only by which cells are missing (give those a value to use it)",
    }
    for reason, wording in wordings.items():
        if names := [name for name, why in choice.set_aside.items() if why == reason]:
            shows = "shows" if len(names) == 1 else "show"
            yield f"{counted(len(names), 'column')} that {shows} {wording}: {listing(names, 12)}"


def thresholds(formulation: TableFormulation) -> dict[Name, str]:
    """For each attribute with measurements, where they are cut."""
    choice, groups = formulation.choice, formulation.terms.groups
    cuts = {
        column.name: listing((one.high for one in column.ranges[:-1]), _MOST_CUTS)
        for column in choice.table.columns
        if column.ranges and len(column.ranges) > 1
    }
    if not groups:
        return {name: f"cut at {text}" for name, text in cuts.items()}
    return {
        name: "; ".join(
            f"{f'{one} ' * (one != name)}cut at {cuts[one]}" for one in columns if one in cuts
        )
        for name, columns in groups.items()
    }


def proof(formulation: TableFormulation, best: Reduct) -> list[str]:
    """What the bound is a bound on."""
    choice = formulation.choice
    if not (choice.screened or choice.set_aside) or not formulation.terms.names:
        return []
    table = "the table" + " as cut" * choice.screened
    table += ", less what was set aside" if choice.set_aside else ""
    if not best.optimal:
        return [f"The bound is for {table}."]
    fewer = "cheaper" if formulation.terms.priced else "fewer"
    return [f"The proof is for {table}: no {fewer} attributes tell its classes apart as well."]


def nothing_found(formulation: TableFormulation) -> str:
    which = "" if formulation.asked_terms.allowed.all() else " that is not excluded"
    which = which or " but an id" * (AN_ID in formulation.choice.set_aside.values())
    return (
        f"No column{which} shows more about {formulation.table.decision} than chance would, alone "
        "or in a pair, so there is nothing to choose. More rows may bring out a weak link. For the "
        "likeliest columns all the same, see the frontier. To reduce the table as it is, chance "
        "and all, name a model, such as neighborhood."
    )


def new_rows(formulation: TableFormulation, found: Estimate) -> str:
    target = formulation.posed_table.target
    assert target is not None
    commonest = target.text(int(np.bincount(target.codes).argmax()))
    text = (
        f"On new rows, expect about {_percent(found.accuracy)} right, against "
        f"{_percent(found.majority)} for always guessing {commonest!r}."
    )
    if found.majority >= _LOPSIDED:
        text += (
            f" With each class counting alike, it is {_percent(found.balanced_accuracy)} against "
            f"{_percent(1 / found.classes)}."
        )
    if not found.beats_guessing:
        text += " That is no better than guessing."
    return f"{text} (A quick estimate, cross-validated on {found.tested:,} rows.)"


def shorter_list(formulation: TableFormulation, best: Reduct) -> list[str]:
    """A reduct keeps every distinction, however slight. The frontier lets the slight ones go."""
    if formulation.table.target is None or best.size <= _SHORT_LIST:
        return []
    most = best.size > _MOST_OF_THE_TABLE * len(formulation.asked_terms.names)
    if not (most or (formulation.choice.screened and best.size >= _LONG_LIST)):
        return []
    return [
        f"This is {'most of the table' if most else 'a long list'}, since a reduct keeps even the "
        "slightest distinction. For the best few columns, see the frontier: minreduct frontier, or "
        "problem.frontier()."
    ]


def findings(formulation: TableFormulation, found: Estimate | None) -> dict[str, Any]:
    return {
        "cuts": plain_cuts(formulation.choice.cuts),
        "set_aside": dict(formulation.choice.set_aside),
        "estimate": None if found is None else found._asdict(),
    }


def _percent(share: float) -> str:
    """Never rounded up to certainty."""
    return f"{share:.0%}" if share < 0.99 or share == 1 else f"{min(share, 0.999):.1%}"
