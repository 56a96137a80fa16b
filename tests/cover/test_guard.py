"""A back end's process and folder end with the program that started them."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import minreduct as mr

HOST = """
import sys
import pulp
import minreduct as mr
pulp.PULP_CBC_CMD.pulp_cbc_path = sys.argv[1]
mr.Collection([{n, (n + 1) % 5} for n in range(5)]).solve(solver="cbc")
"""
ENDLESS_CBC = "#!/bin/sh\nexec 3>{pipe}\nsleep 0.2\npwd >&3\nexec sleep 60\n"


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_cbc_and_its_folder_do_not_outlive_a_signal(name, tmp_path):
    pipe, cbc = tmp_path / "pipe", tmp_path / "cbc"
    os.mkfifo(pipe)
    cbc.write_text(ENDLESS_CBC.format(pipe=pipe))
    cbc.chmod(0o755)
    with subprocess.Popen([sys.executable, "-c", HOST, cbc]) as host, pipe.open() as from_cbc:
        folder = Path(from_cbc.readline().strip())
        assert (folder / "program.mps").exists()
        host.send_signal(getattr(signal, name))
        started = time.monotonic()
        assert from_cbc.read() == ""  # the pipe closes when CBC ends
    while folder.exists() and time.monotonic() < started + 30:
        time.sleep(0.02)
    assert time.monotonic() < started + 30
    assert host.returncode == -getattr(signal, name)


def test_the_host_keeps_its_signal_handlers(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: pytest.fail("a handler was replaced"))
    assert mr.Collection([{n, (n + 1) % 5} for n in range(5)]).solve(solver="cbc").size == 3
