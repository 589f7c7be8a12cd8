import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.standins.waiting import wait_for
from trailtext.errors import Unavailable
from trailtext_cli.stack import supervisor as supervision
from trailtext_cli.stack.supervisor import Program, Supervisor

PARENT = "sleep 600 & echo $!; wait"


def shell(name, script):
    return Program(name, ["sh", "-c", script], {"PATH": os.defpath})


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def child_of(log):
    return int(wait_for(lambda: log.exists() and log.read_text().split())[0])


@pytest.fixture
def supervisor(tmp_path):
    supervisor = Supervisor(tmp_path)
    yield supervisor
    supervisor.close(grace_s=0)


def test_a_killed_process_is_restarted_and_its_orphans_are_not_left_running(supervisor):
    process = supervisor.start(shell("worker", PARENT))
    first, orphan = process.pid, child_of(process.log)
    os.kill(first, signal.SIGKILL)
    wait_for(lambda: process.pid not in (None, first))
    wait_for(lambda: not alive(orphan))
    assert process.exits == 1


def test_a_process_that_cannot_start_is_reported_in_its_own_words(supervisor):
    supervisor.start(shell("api", "echo no such module; exit 1"))
    with pytest.raises(Unavailable, match=r"api keeps exiting: no such module .*api\.log"):
        supervisor.wait_until(lambda: False, "the API", 60)


def test_closing_kills_a_process_that_ignores_sigterm(supervisor):
    process = supervisor.start(shell("stubborn", f"trap '' TERM; {PARENT}"))
    pids = [process.pid, child_of(process.log)]
    supervisor.close(grace_s=0.1)
    wait_for(lambda: not any(map(alive, pids)))


def test_processes_die_with_a_killed_launcher(tmp_path):
    script = f"""
import pathlib, time
from trailtext_cli.stack.supervisor import Program, Supervisor
supervisor = Supervisor(pathlib.Path({str(tmp_path)!r}))
print(supervisor.start(Program("worker", ["sh", "-c", {PARENT!r}], {{}})).pid, flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as launcher:
        try:
            pids = [int(launcher.stdout.readline()), child_of(tmp_path / "worker.log")]
            assert all(map(alive, pids))
        finally:
            launcher.kill()
    wait_for(lambda: not any(map(alive, pids)))


def test_a_long_log_is_rotated(supervisor, monkeypatch):
    monkeypatch.setattr(supervision, "MAX_LOG_BYTES", 10)
    log = supervisor.start(shell("chatty", "echo more than ten bytes; sleep 600")).log
    wait_for(lambda: log.with_suffix(".log.1").exists() and log.stat().st_size == 0)
    assert log.with_suffix(".log.1").read_text() == "more than ten bytes\n"
