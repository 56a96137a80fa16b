"""Compiled code on disk, beside other programs, and without the compiler."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
from numba.experimental import jitclass

import minreduct as mr

KERNEL = """
from minreduct.compiled.kernels import kernel
from minreduct.helper import value

@kernel
def answer():
    return value()
"""
HELPER = """
from minreduct.compiled.kernels import inline
from minreduct.constant import VALUE

@inline
def value():
    return VALUE
"""


def run(code, folder, **environment):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | environment
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()


def test_a_kernel_is_compiled_again_after_an_upgrade_or_damage(tmp_path):
    package = tmp_path / "minreduct"
    shutil.copytree(Path(mr.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for name, text in ("example", KERNEL), ("helper", HELPER), ("constant", "VALUE = 1"):
        (package / f"{name}.py").write_text(text)

    def answer_and_hits():
        code = "from minreduct.example import answer as f; print(f(), len(f.stats.cache_hits))"
        return run(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))

    assert [answer_and_hits(), answer_and_hits()] == [["1", "0"], ["1", "1"]]
    (package / "constant.py").write_text("VALUE = 2")
    assert answer_and_hits() == ["2", "0"]
    for pattern in "*.nbc", "*.nbi":
        (file,) = (tmp_path / "cache").rglob(pattern)
        content = file.read_bytes()
        file.write_bytes(
            content[:-90] + bytes(60) + content[-30:] if "c" in pattern else content[:9]
        )
        assert answer_and_hits() == ["2", "0"]


def test_a_users_jitclass_still_compiles():
    assert mr.Collection([{"a"}]).solve().size == 1

    @jitclass([("size", numba.int64)])
    class Box:
        def __init__(self, size):
            self.size = size

    assert Box(3).size == 3


def test_small_problems_run_without_the_compiler():
    code = """
import numpy as np, minreduct as mr
cells = np.random.default_rng(0).integers(3, size=(40, 9))
problems = [mr.Problem(cells, model) for model in ("classical", "dominance", mr.Neighborhood(0.6))]
problems.append(mr.Problem(cells, "classical", redundancy=2))
print(*(problem.solve().size for problem in problems), problems[0].count_reducts())
"""
    root = Path(mr.__file__).parents[1]
    assert run(code, root, NUMBA_DISABLE_JIT="1", PYTHONWARNINGS="ignore") == run(code, root)
