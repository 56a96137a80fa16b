"""Studies as CSV, Markdown and LaTeX."""

import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minreduct as mr
from minreduct.study.export import as_csv, as_latex, as_markdown

CARS = Path(__file__).parents[2] / "instances" / "cars.csv"
NAMES = pd.DataFrame(
    {"=x": [-1.5, None], "attributes": [("=1+1", "<b>"), ("a_b%", "a|b\n")]},
    pd.Index(["[t]", "@u"], name="table"),
)


def test_names_stay_text():
    back = pd.read_csv(io.StringIO(as_csv(NAMES)))
    assert back.columns[1] == "'=x" and back.iloc[0].tolist() == ["[t]", -1.5, "'=1+1, <b>"]
    assert back.loc[1, "table"] == "'@u"
    assert as_markdown(NAMES).splitlines()[2:] == [
        r"| \[t\] | -1.5 | =1+1, \<b\> |",
        r"| @u |  | a\_b%, a\|b |",
    ]
    assert as_latex(NAMES).splitlines()[4:6] == [
        r"{[}t] & -1.5 & =1+1, \textless{}b\textgreater{} \\",
        r"@u &  & a\_b\%, a\textbar{}b \\",
    ]


def test_export_never_replaces_a_table(tmp_path):
    table = shutil.copy(CARS, tmp_path)
    study = mr.compare(table)
    for frame in study, study[["table", "size"]], mr.summarize(study):
        with pytest.raises(mr.MinreductError, match="is the input file"):
            mr.export(frame, table)
    with pytest.raises(mr.MinreductError, match=r"\.csv, \.md or \.tex"):
        mr.export(study, tmp_path / "study.xlsx")
    mr.export(study, tmp_path / "study.csv")
    assert pd.read_csv(tmp_path / "study.csv")["size"].tolist() == study["size"].tolist()


LARGE = pd.DataFrame(np.arange(1400).reshape(70, 20) + 1000).add_prefix("a_long_title_")
LARGE = LARGE.rename(index="row{}".format).rename_axis("table")


def test_a_large_table_is_split_and_loses_no_cell():
    parts = as_latex(LARGE).split(r"\begin{tabular}")[1:]
    assert len(parts) > 2 and all(part.count("\n") < 55 for part in parts)
    cells = [
        (row, int(cell))
        for row, rest in re.findall(r"^row(\d+) (.*)", "".join(parts), re.MULTILINE)
        for cell in re.findall(r"\d+", rest)
    ]
    assert sorted(cells, key=lambda cell: cell[1]) == [
        (str(n // 20), n + 1000) for n in range(1400)
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_tex_finds_nothing_too_wide_or_too_high(tmp_path):
    odd = pd.DataFrame({"table": ["W" * 80], "attributes": [tuple(f"g_{n}" for n in range(900))]})
    body = "\n".join(map(as_latex, (NAMES, LARGE, odd)))
    text = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "page.tex").write_text(text, "utf-8")
    log = subprocess.check_output(["pdflatex", "-halt-on-error", "page"], cwd=tmp_path, text=True)
    assert "Overfull" not in log
