"""Finding the sections, and running one so that nothing it lacks or breaks stops the others."""

import pkgutil
import traceback
from importlib import import_module

from benchmarks import sections
from benchmarks.bench import Missing


def all_sections():
    """Every section by its name, in the order of the page."""
    found = {}
    for module in pkgutil.iter_modules(sections.__path__):
        for section in _sections_of(module.name):
            if found.setdefault(section.__name__, section) is not section:
                raise ValueError(f"Two sections are named {section.__name__}.")
    return found


def _sections_of(module):
    try:
        return import_module(f"{sections.__name__}.{module}").SECTIONS
    except Exception as error:

        def stand_in(bench, error=error):
            raise error

        stand_in.__name__ = module
        return [stand_in]


def run(section, bench):
    """The rows that a section gave, a line on what it skipped, and one on how it failed."""
    rows, failure = [], ""
    try:
        for row in section(bench):
            rows.append(row)
    except Missing as missing:
        bench.skipped.append(str(missing))
    except Exception as error:
        package = error.name if isinstance(error, ModuleNotFoundError) else None
        if package and not package.startswith(("minreduct", "benchmarks")):
            bench.skipped.append(package)
        else:
            traceback.print_exc()
            failure = f"Failed: {' '.join(repr(error).split())}"
    absent = ", ".join(dict.fromkeys(bench.skipped))
    return rows, absent and f"Skipped, as not at hand: {absent}.", failure
