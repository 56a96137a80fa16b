"""Collections as files, graphs and frames."""

import io
import random
import re
import subprocess

import pulp
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minreduct as mr
from tests.cases import seeds

NAMES = ["007", "a b", "é\n1 2", "x\nEnd\nENDATA", '*\\ "q"', "w" * 5000, "\u2028"]


def read(text, **terms):
    return mr.Collection.read(io.BytesIO(text.encode()), **terms)


def test_reading():
    text = "c hello\r\np hs 4 3\r\n1 2\r\nc name of the game\r\n2 3\r\n1 2 3\r\n\r\n"
    assert read(text).attributes == (1, 2, 3, 4)
    assert list(read(text)) == [(1, 2), (2, 3)]
    assert read(text, keep=[4], costs={2: 5}).solve().attributes == (1, 3, 4)
    assert list(read(text, exclude=[2])) == [(1,), (3,)]


@pytest.mark.parametrize("names", [NAMES, ["1", "2", "3"], [1, 2, 3], [0, 1, 2]])
def test_round_trip(tmp_path, names):
    collection = mr.Collection([names[:2], names[1:]], names)
    collection.write(tmp_path / "sets.hgr")
    again = mr.Collection.read(tmp_path / "sets.hgr")
    assert again.attributes == tuple(names)
    assert list(again) == list(collection)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1 must be the header"),
        ("c\np ds 2 1\n1 2", "Line 2 must be the header"),
        ("p hs 2 1\n\n1 3", "Line 3 has '3'"),
        ("p hs 2 1\n0", "Line 2 has '0'"),
        ("p hs 2 2\n1", "promises 2 sets"),
        ("p hs 999999999999 1\n1", "Line 1 declares 999,999,999,999 elements"),
        ("p hs 5 999999999999\n1", "Line 1 declares 999,999,999,999 sets"),
        ("p hs 2 1\nc name 1 2\n1", "one name"),
    ],
)
def test_faults_are_located(text, message):
    with pytest.raises(mr.MinreductError, match=message):
        read(text)


@given(st.lists(st.tuples(st.integers(0, 40), st.binary(max_size=3)), max_size=4))
def test_damaged_files_are_read_or_refused(damage):
    data = bytearray(b'p hs 3 2\nc name 1 "a\\u00e9"\n1 2\n2 3\n')
    for place, junk in damage:
        data[place : place + 1] = junk
    try:
        collection = mr.Collection.read(io.BytesIO(data))
    except mr.MinreductError:
        return
    assert collection.check(collection.attributes).sufficient


@pytest.mark.parametrize("suffix", ["lp", "mps"])
@given(seed=seeds)
def test_cbc_finds_the_same_optimum(tmp_path, suffix, seed):
    rng = random.Random(seed)
    sets = [rng.sample(NAMES, rng.randint(2, 4)) for _ in range(rng.randint(1, 9))]
    kept, excluded = rng.sample(NAMES, 2)
    costs = {name: rng.choice([0.1, 1, 2.5, 7]) for name in NAMES}
    collection = mr.Collection(
        sets, NAMES, keep=[kept][: seed % 2], exclude=[excluded], costs=costs
    )
    collection.write(tmp_path / f"program.{suffix}")
    command = [pulp.PULP_CBC_CMD.pulp_cbc_path, f"program.{suffix}", "-solve", "-solution", "out"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    value = re.match(r"Optimal - objective value (\S+)", (tmp_path / "out").read_text())[1]
    assert float(value) == pytest.approx(collection.solve().cost)


def test_writing_is_refused(tmp_path):
    path = tmp_path / "table.hgr"
    path.write_text("a,d\n1,x\n2,y\n")
    sets = mr.Problem(path).sets()
    for target, message in (path, "input file"), ("a.txt", ".hgr"), (path / "a.lp", "Can't write"):
        with pytest.raises(mr.MinreductError, match=message):
            sets.write(target)
    sets.write(tmp_path / "sets.hgr")
    with pytest.raises(mr.MinreductError, match="input file"):
        mr.Collection.read(tmp_path / "sets.hgr").write(tmp_path / "sets.hgr")


def test_frame_and_graph():
    collection = mr.Collection([{"a", "b"}, {"b", "c"}], ["a", "b", "c", "d"])
    assert collection.to_frame().to_dict("list") == {
        "a": [1, 0], "b": [1, 1], "c": [0, 1], "d": [0, 0],
    }  # fmt: skip
    graph = collection.to_networkx()
    assert set(graph["b"]) == {frozenset("ab"), frozenset("bc")}
    assert (graph.degree("d"), graph.number_of_edges()) == (0, 4)
