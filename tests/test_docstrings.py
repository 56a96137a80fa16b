"""Every public name is documented, with an example that runs."""

import doctest
import importlib
import inspect
from pathlib import Path

import pytest

import minreduct as mr
from minreduct.cover.exact import SOLVERS
from minreduct.criteria import CRITERIA
from minreduct.methods.solving import METHODS
from minreduct.models import MODELS

ROOT = Path(mr.__file__).parents[1]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(ROOT.glob("minreduct/**/*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    module = importlib.import_module(module)
    failed, tried = doctest.testmod(module, extraglobs={"mr": mr}, optionflags=flags)
    assert tried and not failed


@pytest.mark.parametrize("name", [name for name in mr.__all__ if name != "plot"])
def test_a_public_name_has_an_example_and_explains_its_parameters(name):
    thing = getattr(mr, name)
    assert "Examples\n--------" in inspect.getdoc(thing)
    if "Parameters\n" in inspect.getdoc(thing) or inspect.isfunction(thing):
        for parameter in inspect.signature(thing).parameters:
            assert parameter in inspect.getdoc(thing)


def test_the_help_of_a_problem_lists_every_choice_and_shows_no_internals():
    for name in *MODELS, *CRITERIA, *METHODS, *SOLVERS:
        assert f'"{name}"' in mr.Problem.__doc__
    for face in mr.Problem({"a": [0], "d": [0]}), mr.Collection([{"a"}]):
        assert not {"oracle", "cover", "terms", "formulation"} & set(dir(face))


def test_the_api_reference_lists_every_public_name():
    lines = (ROOT / "docs/api.md").read_text("utf-8").splitlines()
    assert sorted(line[14:] for line in lines if line.startswith(":::")) == sorted(mr.__all__)
