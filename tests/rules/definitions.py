"""What a rule means, worked out on the raw cells."""

import operator

import minreduct as mr

COMPARE = {"=": operator.eq, ">=": operator.ge, "<=": operator.le, ">": operator.gt}


def holds(case, condition, row):
    """True or False; None where a gap leaves it open."""
    name, value = condition.attribute, condition.value
    cell = case.decision[row] if name == "d" else case.columns[name][row]
    if cell is None and not isinstance(case.model, mr.Classical):
        return None
    if condition.operator == "!=":
        return cell is not None
    if condition.end:
        cell = cell[condition.end == "high"]
    if condition.operator != "=" and isinstance(cell, str):
        cell, value = map(case.model.orders[name].index, (cell, value))
    return COMPARE[condition.operator](cell, value)


def opponents(case, conditions, conclusion):
    return {
        row
        for row in case.rows
        if not holds(case, conclusion, row)
        and all(holds(case, one, row) is not False for one in conditions)
    }


def matching(case, conditions):
    return [row for row in case.rows if all(holds(case, one, row) for one in conditions)]


def measured(case, rule):
    """Its support and confidence."""
    rows = matching(case, rule.conditions)
    support = sum(holds(case, rule.conclusion, row) for row in rows)
    return support, support / len(rows)
