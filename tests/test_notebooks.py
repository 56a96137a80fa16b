"""The notebooks still run, and were saved with clean outputs."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"
each_notebook = pytest.mark.parametrize("name", sorted(one.name for one in FOLDER.glob("*.ipynb")))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@each_notebook
def test_it_runs_without_warnings(name, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # k-means on small tables is slower with more
    notebook = nbformat.read(FOLDER / name, 4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": FOLDER}}).execute()
    noise = [one.text for one in outputs(notebook) if one.get("name") == "stderr"]
    assert "Warning" not in "".join(noise)


@each_notebook
def test_it_was_saved_with_clean_outputs(name):
    notebook = nbformat.read(FOLDER / name, 4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert not re.search(r'"stderr"|"ename"|site-packages', json.dumps(outputs(notebook)))
