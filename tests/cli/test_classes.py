"""The `rules` command."""

import json
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from minreduct.cli import main
from minreduct.rules import certain
from minreduct.support.runtime import OutOfTime


@pytest.fixture
def rules(tmp_path, monkeypatch, capsys):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((300, 3)), columns=["dose", "age", "weight"])
    ill = (frame["dose"] > 0.5) ^ (rng.random(300) < 0.03)
    monkeypatch.chdir(tmp_path)
    frame.assign(ill=np.where(ill, "yes", "no")).to_csv("table.csv", index=False)
    pd.DataFrame({"dose": [0.1, 0.9]}).to_csv("new.csv", index=False)

    def run(line, status=0):
        with pytest.raises(SystemExit) as ending:
            main(["rules", "table.csv", *line.split()])
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return json.loads(out) if "--json" in line else out + err

    return run


def test_demands_and_validation(rules):
    found = rules("--model neighborhood --min-confidence 0.9 --min-support 20 --validate --json")
    assert found["complete"] and found["validation"]
    assert sorted(rule["conditions"][0]["operator"] for rule in found["rules"]) == ["<=", ">"]
    assert "--min-confidence" in rules("--min-confidence 90", status=2)


def test_raw_rows_are_predicted_and_any_column_may_be_named(rules):
    answers = rules("dose age --predict new.csv --json")
    assert [answer["prediction"] for answer in answers] == ["no", "yes"]


@pytest.mark.parametrize(("stop", "status"), [(OutOfTime(), 0), (KeyboardInterrupt(), 130)])
def test_the_rules_so_far_are_printed(rules, monkeypatch, stop, status):
    monkeypatch.setattr(certain, "checkpoint", Mock(side_effect=[None, stop] * 2))
    text = rules("--model neighborhood", status)
    assert "Cut short" in text and "then ill = yes" in text
    found = rules("--model neighborhood --json", status)
    assert found["rules"] and not found["complete"]
