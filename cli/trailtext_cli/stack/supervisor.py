"""Keeps named processes running, and leaves none behind."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from trailtext.errors import Unavailable
from trailtext_cli.stack import reaper

POLL_S = 0.05
_WATCH_S = 0.2
STEADY_S = 10
MAX_PAUSE_S = 10
MAX_LOG_BYTES = 20_000_000


@dataclass(frozen=True)
class Program:
    """What to run. Secrets belong in `env`, since anyone on the machine can read `command`."""

    name: str
    command: Sequence[str]
    env: Mapping[str, str] = field(repr=False)


@dataclass
class Process:
    """A program and its current run, which leads a process group of its own."""

    program: Program
    log: Path
    popen: subprocess.Popen[bytes] | None = None
    exits: int = 0
    quick_exits: int = 0
    started_at: float = 0
    restart_at: float = 0

    @property
    def pid(self) -> int | None:
        popen = self.popen
        return popen.pid if popen else None

    def signal_group(self, number: int) -> None:
        if pid := self.pid:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, number)

    def last_words(self) -> str:
        lines = self.log.read_bytes()[-2000:].decode(errors="replace").strip().splitlines()
        return lines[-1].strip() if lines else "no output"


class Supervisor:
    """Restarts any process that exits, pausing longer each time that one exits soon after starting.

    `hold` is a file descriptor, such as a lock, that stays open until every process is gone.
    """

    def __init__(
        self, log_dir: Path, report: Callable[[str], None] | None = None, hold: int | None = None
    ) -> None:
        self.processes: dict[str, Process] = {}
        self._log_dir = log_dir
        self._report = report
        self._lock = threading.RLock()
        self._closed = threading.Event()
        log_dir.mkdir(parents=True, exist_ok=True)
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
            pass_fds=[] if hold is None else [hold],
        )
        threading.Thread(target=self._watch, name="supervisor", daemon=True).start()

    def start(self, program: Program) -> Process:
        with self._lock:
            if program.name in self.processes:
                raise ValueError(f"{program.name} is already running")
            process = Process(program, self._log_dir / f"{program.name}.log")
            self._spawn(process)
            return process

    def wait_until(self, ready: Callable[[], bool], what: str, timeout_s: float) -> None:
        """Wait for a condition, giving up early on a process that keeps exiting."""
        deadline = time.monotonic() + timeout_s
        before = {name: process.exits for name, process in self.processes.items()}
        pause_s = POLL_S
        while not ready():
            for name, process in list(self.processes.items()):
                if process.exits - before.get(name, 0) >= 3:
                    raise Unavailable(
                        f"{name} keeps exiting: {process.last_words()} (see {process.log})"
                    )
            if time.monotonic() > deadline:
                raise Unavailable(f"{what} was not ready in {timeout_s:g} s; see {self._log_dir}")
            time.sleep(pause_s)
            pause_s = min(2 * pause_s, 0.25)

    def stop(self, names: Sequence[str], grace_s: float) -> None:
        """Ask these processes to end, kill what is left after `grace_s`, and forget them."""
        with self._lock:
            running = [self.processes[name] for name in names if name in self.processes]
            for process in running:
                process.signal_group(signal.SIGCONT)
                if process.popen:
                    process.popen.terminate()
            deadline = time.monotonic() + grace_s
            for process in running:
                if process.popen:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.popen.wait(max(0, deadline - time.monotonic()))
                    process.signal_group(signal.SIGKILL)
                    process.popen.wait()
                process.popen = None
                del self.processes[process.program.name]
            self._tell_reaper()

    def close(self, grace_s: float = 5) -> None:
        self._closed.set()
        self.stop(list(self.processes), grace_s)
        self._reaper.communicate()

    def _spawn(self, process: Process) -> None:
        process.started_at = time.monotonic()
        with process.log.open("ab") as log:
            process.popen = subprocess.Popen(
                process.program.command,
                env=process.program.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes[process.program.name] = process
        self._tell_reaper()

    def _tell_reaper(self) -> None:
        groups = " ".join(str(p.pid) for p in self.processes.values() if p.pid)
        if self._reaper.stdin and not self._reaper.stdin.closed:
            with contextlib.suppress(BrokenPipeError):
                self._reaper.stdin.write(f"{groups}\n".encode())

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_S):
            with self._lock:
                for process in list(self.processes.values()):
                    try:
                        self._tend(process)
                    except OSError as error:
                        # A full disk, say. The other processes still need watching.
                        process.restart_at = time.monotonic() + MAX_PAUSE_S
                        if self._report and not process.popen:
                            self._report(f"{process.program.name} cannot start: {error.strerror}")

    def _tend(self, process: Process) -> None:
        now = time.monotonic()
        if process.popen is None:
            if now >= process.restart_at and not self._closed.is_set():
                self._spawn(process)
        elif (code := process.popen.poll()) is not None:
            process.signal_group(signal.SIGKILL)  # its orphans would keep taking jobs
            process.popen = None
            self._tell_reaper()
            process.exits += 1
            # A kill from outside is no sign that the program cannot start.
            failed = code >= 0 and now - process.started_at < STEADY_S
            process.quick_exits = min(process.quick_exits + 1, 10) if failed else 0
            process.restart_at = now + min(MAX_PAUSE_S, 0.1 * 2**process.quick_exits)
            if self._report:
                name = process.program.name
                self._report(f"{name} exited with code {code}; restarting it. See {process.log}")
        elif process.log.stat().st_size > MAX_LOG_BYTES:
            # Copied and cut rather than renamed, since the process holds the file open.
            process.log.with_suffix(".log.1").write_bytes(process.log.read_bytes())
            os.truncate(process.log, 0)
