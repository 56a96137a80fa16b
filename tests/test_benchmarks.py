"""The benchmarks' frame and baselines. Nothing is timed here."""

import pandas as pd
import pytest

import minreduct as mr
from benchmarks import __main__ as command
from benchmarks.baselines import lazy_search, textbook
from benchmarks.running import all_sections
from instances.planted import planted_table


def test_every_section_loads_and_has_a_heading():
    assert [name for name, section in all_sections().items() if not section.__doc__] == []


def test_what_is_missing_or_fails_stops_no_other_section(tmp_path, monkeypatch, capsys):
    def broken(bench):
        yield {"table": "first"}
        raise ArithmeticError("no good")

    def peerless(bench):
        import no_such_peer

        yield no_such_peer

    def partly(bench):
        """Some tables.

        How it was done.
        """
        for name, frame in bench.frames("letter", "zoo", "wine"):
            yield {"table": name, "rows": len(frame)}

    sections = {section.__name__: section for section in (broken, peerless, partly)}
    monkeypatch.setattr(command, "all_sections", lambda: sections)
    (tmp_path / "zoo.csv").write_text("a,d\n1,2\n")
    page = tmp_path / "results.md"
    with pytest.raises(SystemExit, match="Failed: broken"):
        command.main(["--tables", str(tmp_path), "--page", str(page)])
    assert "peerless: Skipped, as not at hand: no_such_peer." in capsys.readouterr().out
    text = page.read_text()
    assert "| first |" in text and "no good" in text
    assert "## Some tables\n\nHow it was done." in text and "| wine | 178 |" in text
    assert "letter, zoo (not of the manifest's shape)" in text
    command.main(["--tables", str(tmp_path), "--page", str(page), "--only", "partly"])
    assert page.read_text() == text


def test_the_baselines_find_the_minimum():
    frame, _ = planted_table(80, 12, 3, trap=True)
    frame = pd.concat([frame, frame[:1].assign(**{"class": 7})])  # with a contradiction
    sets = textbook.minimal_sets(frame)
    problem = mr.Problem(frame, "classical")
    assert sorted(tuple(frame.columns[one]) for one in sets) == sorted(problem.sets())
    size = problem.solve().size
    assert textbook.minimum_size(sets) == lazy_search.minimum_size(frame) == size
