"""The commands, as a user runs them."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import minreduct as mr
from minreduct.cli import main

FLATS = "flats.csv --decreasing rent,commute --order condition=poor,fair,good"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line beside the example tables. Returns its output and its notes."""
    shutil.copytree(Path(__file__).parents[2] / "instances", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("sets.hgr").write_text("p hs 3 2\n1 2\n2 3\n")

    def run(line, status=0):
        with pytest.raises(SystemExit) as ending:
            main(shlex.split(line))
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return (json.loads(out) if "--json" in line and status != 2 else out), err

    return run


def test_solve(run):
    text, _ = run("solve cars.csv --model incomplete --explain --output small.csv")
    assert "2 of 4 attributes: proved minimum" in text
    assert "compact / full" in text
    assert mr.read_table("small.csv").attributes == ("size", "max_speed")


def test_validate(run):
    text, _ = run("solve clinic.csv --validate --cost swab=12,fever=2.5")
    assert "proved minimum" in text and "Held-out accuracy" in text and "Least cost: " in text
    answer, _ = run("solve wine.csv --validate --bins 4 --keep hue --json")
    expected = mr.validate("wine.csv", prepare=lambda table: table.bin(4), keep="hue")
    assert answer["validation"] == expected.to_dict()
    assert answer["validation"]["minimum"]["size"] == answer["size"]


@pytest.mark.parametrize("file", ["cars.csv", "sets.hgr"])
def test_plot(run, file):
    answer, _ = run(f"solve {file} --plot bounds.png --json")
    assert answer["optimal"] and Path("bounds.png").read_bytes().startswith(b"\x89PNG")


def test_prefer_and_slack(run):
    problem, answers = mr.Problem("wine.csv"), []
    for slack in 0, 2:
        answer, _ = run(f"solve wine.csv --prefer separation --slack {slack} --json")
        assert answer["attributes"] == list(problem.solve(prefer="separation", slack=slack))
        answers.append(answer)
    least, roomy = answers
    assert least["optimal"] and not roomy["optimal"]
    assert least["size"] == roomy["lower_bound"] < roomy["size"] <= least["size"] + 2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cars.csv --no-decision", {"preserve": "granularity"}),
        ("cars.csv --preserve granularity", {"attributes": ["price", "size", "max_speed"]}),
        ("cars.csv --keep price,mileage --cost size=2.5,price=3", {"cost": 7.5}),
        ("cars.csv --method frequency --no-prune", {"method": "frequency"}),
        ("cars.csv --missing ''", {"model": "classical"}),
        ("cars.csv --fill mode", {"model": "classical"}),
        ("cars.csv --no-header --decision c5", {"rows": 7}),
        ("iris.csv --radius 0.1", {"settings": {"radius": 0.1, "metric": "euclidean"}}),
        ("iris.csv --model neighborhood", {"settings": {"radius": 0.15, "metric": "euclidean"}}),
        ("iris.csv --widen 0.2 --alpha 0.5", {"model": "interval", "settings": {"alpha": 0.5}}),
        ("iris.csv --cooccurrence --quality 0.95", {"optimal": True}),
        ("iris.csv --classes setosa --radius 0.1", {"size": 1}),
        (FLATS, {"model": "dominance"}),
        ("sets.hgr", {"attributes": [2], "sets": 2}),
        ("sets.hgr --cost 2=9", {"attributes": [1, 3]}),
    ],
)
def test_options(run, line, expected):
    answer, _ = run(f"solve {line} --json")
    assert {key: answer[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve", "Missing argument"),
        ("solve cars.csv --bogus", "No such option"),
        ("solve cars.csv --jobs many", "--jobs"),
        ("solve absent.csv", "Can't read absent.csv"),
        ("solve cars.csv --keep prize", "Did you mean 'price'"),
        ("solve cars.csv --cost price", "has no '='"),
        ("solve cars.csv --cost price=low", "must be a number"),
        ("solve cars.csv --time-limit 0", "positive number"),
        ("solve iris.csv --model classical --radius 0", "--radius is for the neighborhood"),
        ("solve iris.csv --alpha 0.3 --radius 0.1", "cannot go with --radius"),
        ("solve iris.csv --cooccurrence --explain", "no collection"),
        ("solve cars.csv --decision size --no-decision", "not both"),
        ("solve cars.csv --output ./cars.csv", "is the input file"),
        ("solve cars.csv --output .", "is a folder"),
        ("solve cars.csv --plot bounds.txt", "End it in .png"),
        ("solve cars.csv --no-decision --validate", "needs a decision"),
        ("solve sets.hgr --validate", "needs a table"),
        ("solve cars.csv --slack 1", "prefer"),
        ("solve cars.csv --prefer separation --method frequency", "exact method"),
        ("solve cars.csv --intervals", "--twins"),
        ("sets cars.csv --output absent/sets.lp", "Can't write"),
        ("solve sets.hgr --radius 1", "--radius is for tables"),
        ("rules sets.hgr", "needs a table"),
        ("rules cars.csv --no-decision", "need a decision"),
        ("check cars.csv", "Name the attributes"),
    ],
)
def test_bad_input_gets_one_line(run, line, message):
    out, err = run(line, status=2)
    assert message in err.splitlines()[-1]
    assert (out, err.count("Error")) == ("", 1)


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        ("damp,sand,skip\nwet,sand,skip\nwet,clay,plant\n", "--no-header"),
        ('a,d\n"1,234",x\n', "--decimal ,"),
    ],
)
def test_a_message_names_the_flag_that_helps(run, content, flag):
    Path("doubtful.csv").write_text(content)
    assert f"({flag})" in run("solve doubtful.csv", status=2)[1]
    run(f"solve doubtful.csv {flag}")


def test_reducts(run):
    problem = mr.Problem("clinic.csv")
    everything, optima = list(problem.reducts()), list(problem.reducts(minimum=True))
    assert run("reducts clinic.csv")[0].splitlines() == list(map(", ".join, everything))
    assert run("reducts clinic.csv --count")[0] == f"{len(everything)}\n"
    answer, _ = run("reducts clinic.csv --minimum --json")
    assert answer["reducts"] == list(map(list, optima))
    held = {name: sum(name in one for one in optima) for name in problem.attributes}
    assert answer["attribute_counts"] == held
    assert run("reducts clinic.csv --minimum --tally --json")[0]["attribute_counts"] == held
    out, err = run("reducts sets.hgr --limit 1")
    assert len(out.splitlines()) == 1 and "Cut short by --limit" in err
    nothing = {"reducts": [], "count": 0, "cut_short": "max_size"}
    assert run("reducts sets.hgr --max-size 0 --json")[0] == nothing


def test_sets_and_core(run):
    cars = "cars.csv --model incomplete"
    assert run(f"sets {cars}")[0] == run(f"core {cars}")[0] == "size\nmax_speed\n"
    run(f"sets {cars} --output cars.hgr")
    assert run("core cars.hgr --json")[0] == {"core": ["size", "max_speed"]}
    assert run(f"sets {cars} --matrix --json")[0]["matrix"][0][2] == ["size", "max_speed"]
    assert "size,max_speed" in run(f"sets {cars} --matrix")[0]


def test_check(run):
    answer, _ = run("check cars.csv price size,max_speed --model incomplete --json")
    assert (answer["sufficient"], answer["redundant"], answer["gap"]) == (True, ["price"], 1)
    text, _ = run("check cars.csv size --model incomplete")
    assert text.startswith("Not sufficient") and "tells line" in text


def test_rules_and_regions(run):
    assert "if size = compact then decision = poor" in run("rules cars.csv")[0]
    assert run("rules cars.csv size --json")[0]["attributes"] == ["size"]
    Path("new.csv").write_text("size,max_speed,price\ncompact,high,low\nhuge,?,?\n")
    answers, _ = run("rules cars.csv --predict new.csv --json")
    assert [(one["prediction"], one["status"]) for one in answers] == [
        ("poor", "certain"),
        (None, "no rule"),
    ]
    assert run(f"approximations {FLATS} --json")[0]["boundary"] == ["F4", "F11"]
    assert ">= 2" in run(f"approximations {FLATS}")[0]
    assert [one["other"] for one in run(f"inseparable {FLATS} --json")[0]] == ["F11", "F4"]


@pytest.mark.parametrize("command", ["solve", "reducts", "sets", "core", "rules"])
def test_names_stay_text(run, command):
    name = '[red]=1,"x"\x1b[2J'
    Path("odd.csv").write_text('"[red]=1,""x""\x1b[2J",b,d\nu,k,A\nv,k,B\n')
    line = f"{command} odd.csv --keep {shlex.quote(name)} --cost {shlex.quote(name)}=2"
    out, err = run(line)
    assert "[red]=1," in out and "\x1b" not in out + err
    assert json.dumps(name) in json.dumps(run(f"{line} --json")[0])
    assert "\x1b" not in run(f"{command} odd.csv --keep nothing", status=2)[1]


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"p hs 2 1\n2\n")))
    assert run("core - --format hgr")[0] == "2\n"


def test_ctrl_c_prints_the_best_so_far(run, monkeypatch):
    best = mr.Problem("cars.csv").solve("frequency")

    def interrupted(*_, **__):
        raise mr.Interrupted(best)

    monkeypatch.setattr(mr.Problem, "solve", interrupted)
    assert run("solve cars.csv --json", status=130)[0]["attributes"] == list(best)


def test_running_out_of_memory(run, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(mr.Problem, "core", exhausted)
    assert "Out of memory" in run("core cars.csv", status=2)[1]


def test_help_and_version(run):
    assert "solve" in run("")[0]
    assert "--radius" in run("solve --help")[0]
    assert run("--version")[0].startswith("minreduct 0")


def test_an_ascii_terminal_and_no_needless_imports(tmp_path):
    (tmp_path / "t.csv").write_text("größe,d\nä,x\nö,y\n", "utf-8")
    command = [
        sys.executable,
        "-Ximporttime",
        "-m",
        "minreduct",
        "solve",
        "t.csv",
        "--encoding=utf8",
    ]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert r"gr\xf6\xdfe" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"rich", "networkx", "sklearn", "matplotlib", "pulp", "ortools"}


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "pairs.hgr").write_text(
        "p hs 60 30\n" + "".join(f"{n} {n + 30}\n" for n in range(1, 31))
    )
    command = [sys.executable, "-m", "minreduct", "reducts", tmp_path / "pairs.hgr"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().count(b",") == 29
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_dask_scheduler(run):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        answer, _ = run(f"solve sets.hgr --scheduler {cluster.scheduler_address} --json")
    assert answer["attributes"] == [2]


def test_a_panel(run):
    markers = "markers.csv --transpose --no-decision --missing -1"
    plain, spare = (run(f"solve {markers} --redundancy {k} --json")[0] for k in (1, 2))
    assert plain["optimal"] and spare["optimal"] and plain["size"] < spare["size"]
    for failed in spare["attributes"]:
        rest = ",".join(name for name in spare["attributes"] if name != failed)
        assert run(f"check {markers} {rest} --json")[0]["sufficient"]
    run("solve cars.csv --group engine=size,max_speed --cost engine=0 --output out.csv")
    assert {"size", "max_speed"} <= set(mr.read_table("out.csv").attributes)


def test_the_help_fits_two_screens_and_names_every_option(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    short, whole = run("solve --help")[0], run("solve --help-all")[0]
    assert len(short.splitlines()) <= 60
    assert {word for word in whole.split() if word.startswith("--no-")} <= set(short.split())
    assert "--tnorm" in short and "lukasiewicz" in whole
