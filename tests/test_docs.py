"""Every example in the README and the manual runs, and every link between pages leads somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from minreduct.cli import main

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES)


@each_page
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "instances", tmp_path / "instances")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    text = (ROOT / page).read_text("utf-8")
    for language, code in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(compile(code, page, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            with pytest.raises(SystemExit) as ending:
                main(arguments)
            assert (program, ending.value.code) == ("minreduct", 0), line


@each_page
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text("utf-8")
    ):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]


def test_the_readmes_command_for_each_job(monkeypatch):
    monkeypatch.chdir(ROOT)
    lines = re.findall(r"\| `minreduct (.*)` \|", (ROOT / "README.md").read_text("utf-8"))
    assert len(lines) == 5
    for line in lines:
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(line))
