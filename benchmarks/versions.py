"""Runs `trailtext up` from any commit, and measures it from the outside."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
from redis import Redis

from benchmarks.bench_stack import StandIns, stand_ins
from tests.standins.service import Admin
from tests.standins.waiting import wait_for
from trailtext.jobs.broker import QUEUES
from trailtext.settings import Settings, settings_from
from trailtext.settings_files import PREFIXES
from trailtext.stores import heartbeats
from trailtext_cli.stack.environment import ambient, variables
from trailtext_cli.stack.ports import free_ports

CHECKOUT = Path(__file__).parents[1]
_PACKAGES = ("core", "api", "workers", "cli")
_MARKS = {
    "trailtext_api": "api",
    "flower": "flower",
    "redis-server": "redis",
    "minio server": "minio",
}


def export(commit: str, folder: Path) -> Path:
    """A commit's files. They run on this environment's libraries."""
    archive = subprocess.run(
        ["git", "archive", commit], cwd=CHECKOUT, capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@dataclass
class Running:
    outside: StandIns
    launcher: psutil.Process
    redis: Redis
    admin: Admin
    data: Path
    settings: Settings

    def processes(self) -> Iterator[tuple[str, psutil.Process]]:
        """Each with the part of the service that it belongs to."""
        roles = {
            int(name.partition("@")[0]): role
            for role in (*QUEUES, "scheduler")
            for name in heartbeats.alive(self.redis, role)
        }
        for process in (self.launcher, *self.launcher.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                command = " ".join(process.cmdline())
                marked = (part for mark, part in _MARKS.items() if mark in command)
                other = "workers' parent" if "trailtext_workers" in command else "launcher"
                role = roles.get(process.pid) or roles.get(process.ppid())
                yield role or next(marked, other), process

    def cpu_s(self) -> Counter[str]:
        """Since the start, with that of children that have ended."""
        return self._total(lambda process: sum(process.cpu_times()[:4]))

    def memory_mb(self) -> Counter[str]:
        """Proportional set size, so that shared pages count once."""
        return self._total(lambda process: process.memory_full_info().pss / 1e6)

    def stored_kb(self) -> Counter[str]:
        stored = (self.data / "minio" / "objects").glob("[!.]*/**/*")
        files = (path for path in stored if path.is_file())
        objects = sum(path.stat().st_size for path in files)
        return Counter(Redis=self.redis.info("memory")["used_memory"] / 1e3, MinIO=objects / 1e3)

    def has_snapshots(self) -> bool:
        feeds = self.admin.get("/admin/feeds").json()["items"]
        return feeds and all(f.get("fetchedAt") or f.get("error") for f in feeds if f["scheduled"])

    def _total(self, measure) -> Counter[str]:
        total: Counter[str] = Counter()
        for part, process in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                total[part] += measure(process)
        return total


@contextlib.contextmanager
def up(source: Path) -> Iterator[Running]:
    """From the moment that it is ready, with the limits on spending out of the way."""
    paths = [str(source / name) for name in _PACKAGES if (source / name).exists()]
    # An installed copy has its bytecode.
    subprocess.run([sys.executable, "-m", "compileall", "-q", *paths], check=True)
    project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
    module = project["scripts"]["trailtext"].partition(":")[0]
    with tempfile.TemporaryDirectory() as folder, stand_ins() as outside:
        (port,), data = free_ports(1), Path(folder)
        url = f"http://127.0.0.1:{port}"
        outside.twilio.webhook_url = f"{url}/sms"
        limits = {"daily_model_usd": 1e6, "daily_sms_usd": 1e6, "backlog_limit": 100_000}
        env = ambient(without=(*PREFIXES, "OMP_", "OPENBLAS_")) | outside.env
        env |= variables(feed_refresh_s=3000, **limits) | {"PYTHONPATH": os.pathsep.join(paths)}
        command = [sys.executable, "-c", f"from {module} import app; app()", "up"]
        command += ["--port", str(port), "--data-dir", folder]
        with subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.DEVNULL) as launcher:
            try:
                wait_for(lambda: launcher.poll() is not None or _is_ready(url), 300, "the stack")
                given = json.loads((data / "running.json").read_text())["env"]
                with (
                    Redis.from_url(given["TRAILTEXT_REDIS_URL"], decode_responses=True) as redis,
                    Admin(url, given["TRAILTEXT_ADMIN_TOKEN"]) as admin,
                ):
                    process = psutil.Process(launcher.pid)
                    yield Running(outside, process, redis, admin, data, settings_from(given))
            finally:
                launcher.terminate()


def _is_ready(url: str) -> bool:
    with contextlib.suppress(requests.ConnectionError), requests.Session() as session:
        session.trust_env = False
        return session.get(f"{url}/readyz", timeout=30).ok
    return False
