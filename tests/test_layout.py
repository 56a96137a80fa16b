"""The package keeps the shape that docs/architecture.md describes."""

import ast
import inspect
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import minreduct as mr
from minreduct.cli.options.shared import Options
from minreduct.cli.options.signatures import _parameters
from minreduct.formulation.options import PROBLEM_OPTIONS

PACKAGE = Path(mr.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("minreduct."):
            home = node.module.removeprefix("minreduct.")
            for alias in node.names:
                yield f"{home}.{alias.name}" if f"{home}.{alias.name}" in SOURCES else home


def test_no_two_files_share_a_name():
    names = Counter(path.name for path in SOURCES.values() if path.stem != "__init__")
    assert [name for name, count in names.items() if count > 1] == []


def test_neither_modules_nor_folders_import_in_a_circle():
    modules = {name: set(imports(path)) for name, path in SOURCES.items()}
    folders = {}
    for name, others in modules.items():
        folder = name.partition(".")[0]
        folders.setdefault(folder, set()).update(
            {one.partition(".")[0] for one in others} - {folder}
        )
    for graph in modules, folders:
        assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_solvers_know_no_tables():
    used = {
        one for name, path in SOURCES.items() if name.startswith("cover") for one in imports(path)
    }
    assert {one.partition(".")[0] for one in used} <= {"cover", "compiled", "support", "errors"}


def test_every_interface_takes_every_option_of_a_problem():
    assert tuple(inspect.signature(mr.Problem).parameters)[1:] == PROBLEM_OPTIONS
    assert set(PROBLEM_OPTIONS) <= mr.ReductSelector().get_params().keys()
    flags = {one.name for one in _parameters(Options)}
    assert all({name, name.removesuffix("s")} & flags for name in PROBLEM_OPTIONS)
