"""Starts, watches and stops every process of the service."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Self

from trailtext.settings import Settings, settings_from
from trailtext_cli.sample.feeds import sample_feeds
from trailtext_cli.sample.server import FeedServer
from trailtext_cli.stack.aof_repair import repair
from trailtext_cli.stack.environment import configured, for_children, variables
from trailtext_cli.stack.home import FLOWER_PASSWORD, REDIS_PASSWORD, Home
from trailtext_cli.stack.ports import HOST, claim_port, free_ports
from trailtext_cli.stack.servers import MinioServer, RedisServer, answers
from trailtext_cli.stack.supervisor import Process, Program, Supervisor

FLOWER_USER = "admin"
READY_TIMEOUT_S = 180
# Work that is cut short is leased, and picked up again at the next start.
GRACE_S = 3
FLOWER_OPTIONS = (
    "--read_only=true",
    # Flower keeps tasks in memory, by default 100,000 of them.
    "--max_tasks=2000",
    "--tasks_columns=name,state,args,result,exception,received,runtime",
    "--persistent=true",
    "--state_save_interval=60000",
    # Each restart gives the workers new names.
    "--purge_offline_workers=60",
)
_STORES = ("redis", "minio")


class Stack:
    """The whole service on loopback. `with Stack(data_dir) as stack:` waits until it can answer.

    The processes are named redis, minio, api, workers and flower.
    Each logs to `logs/NAME.log` and is restarted, on the same port, whenever it exits. They get
    `inherit` (by default the environment and the settings files), then the addresses and secrets
    that the launcher chooses, then `env`. `concurrency` sets the slots of a queue's worker.
    """

    def __init__(
        self,
        data_dir: Path,
        *,
        port: int | None = None,
        sample: bool = False,
        inherit: Mapping[str, str] | None = None,
        env: Mapping[str, str] | None = None,
        concurrency: Mapping[str, int] | None = None,
        flower: bool = True,
        report: Callable[[str], None] | None = None,
    ) -> None:
        self._overrides = dict(env or {})
        self.env = for_children(configured(data_dir) if inherit is None else inherit)
        self.env |= self._overrides
        self.home = Home.within(data_dir, sample=sample or self.settings.sample)
        self._ports = free_ports(4)
        self.port = port or self._ports[0]
        self.url = f"http://{HOST}:{self.port}"
        self._ports[1] = self.home.flower_port(otherwise=self._ports[1])
        self.flower_url = f"http://{HOST}:{self._ports[1]}" if flower else None
        self._concurrency = concurrency or {}
        self._report = report
        self._checks: dict[str, Callable[[], bool]] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        try:
            self.start()
            self.wait_ready()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def settings(self) -> Settings:
        """What the processes read; complete once the stack has started."""
        return settings_from(self.env)

    @property
    def processes(self) -> Mapping[str, Process]:
        """By name. Each has its `.pid`, `.log` and count of `.exits`, and `.signal_group(n)`."""
        return self._supervisor.processes

    def start_stores(self) -> list[str]:
        """Start Redis and MinIO alone. Returns the names of the settings that were chosen."""
        lock = self.home.lock()
        self._cleanup.callback(os.close, lock)
        self._cleanup.callback(self.home.withdraw)
        claim_port(self.port)
        chosen = self._configure()
        self.env |= chosen | self._overrides
        if (cut := repair(self.redis.directory)) and self._report:
            self._report(cut)
        stores = [self.redis.program(), self.minio.program()]

        self._supervisor = Supervisor(self.home.log_dir, self._report, hold=lock)
        self._cleanup.callback(self._supervisor.close, 10)
        self._cleanup.callback(self._stop_application)
        for program in stores:
            self._supervisor.start(program)
        self._checks = {"redis": self.redis.ready, "minio": self.minio.ready}
        self.wait_ready()
        return list(chosen)

    def start(self) -> None:
        is_new = not (self.home.path / "redis").exists()
        chosen = self.start_stores()
        self.add_api("api", self.port)
        if self.home.sample and is_new:
            self._replay_sample_history()
        self.add_workers("workers")
        if self.flower_url:
            self._start_flower()
        self.home.announce(self.url, {name: self.env[name] for name in chosen})

    def wait_ready(self, timeout_s: float = READY_TIMEOUT_S) -> None:
        """Until the stores, Flower and every API answer, and each queue has a worker."""
        for name, check in self._checks.items():
            self._supervisor.wait_until(check, name, timeout_s)

    def stop(self) -> None:
        self._cleanup.close()

    def add_api(self, name: str, port: int | None = None) -> str:
        """Start an API process and return its URL."""
        port = port or free_ports(1)[0]
        self._run(name, ["trailtext_api", "--host", HOST, "--port", str(port)])
        self._checks[name] = partial(answers, port, "/readyz")
        return f"http://{HOST}:{port}"

    def add_workers(self, name: str, *queue: str) -> None:
        """Start the scheduler and a worker for each queue, or only the worker of a given queue."""
        slots = [f"--concurrency={each}={count}" for each, count in self._concurrency.items()]
        self._run(name, ["trailtext_workers", *queue, *slots])

    def remove(self, name: str, grace_s: float = GRACE_S) -> Program:
        """Stop one process and keep it stopped. `restore` takes what this returns."""
        program = self.processes[name].program
        self._checks.pop(name, None)
        self._supervisor.stop([name], grace_s)
        return program

    def restore(self, program: Program) -> None:
        self._supervisor.start(program)

    def _configure(self) -> dict[str, str]:
        secrets = self.home.credentials(self.env)
        keys = secrets["TRAILTEXT_S3_ACCESS_KEY"], secrets["TRAILTEXT_S3_SECRET_KEY"]
        self.redis = RedisServer(self.home.path / "redis", self._ports[2], secrets[REDIS_PASSWORD])
        self.minio = MinioServer(self.home.path / "minio", self._ports[3], *keys)
        chosen = secrets | variables(
            redis_url=self.redis.url,
            s3_url=self.minio.url,
            public_url=self.env.get("TRAILTEXT_PUBLIC_URL") or self.url,
            flower_url=self.env.get("TRAILTEXT_FLOWER_URL") or self.flower_url or "",
            data_dir=self.home.path,
            sample=self.home.sample,
        )
        if self.home.sample:
            feeds = self._cleanup.enter_context(FeedServer(sample_feeds()))
            chosen |= variables(feed_mirror=feeds.url)
        return chosen

    def _run(self, name: str, module: list[str], **env: str) -> None:
        self._supervisor.start(Program(name, [sys.executable, "-m", *module], self.env | env))

    def _replay_sample_history(self) -> None:
        """Before the scheduler reads today's fires. If it fails, they just have no earlier days."""
        command = [sys.executable, "-m", "trailtext_cli.sample.history"]
        with (self.home.log_dir / "sample-history.log").open("wb") as log:
            subprocess.run(command, env=self.env, stdout=log, stderr=log, check=False)

    def _start_flower(self) -> None:
        port = self._ports[1]
        self.home.keep_flower_port(port)
        self._run(
            "flower",
            ["celery", "flower", f"--address={HOST}", f"--port={port}", *FLOWER_OPTIONS],
            FLOWER_DB=str(self.home.path / "flower-tasks"),
            CELERY_BROKER_URL=self.redis.url,
            FLOWER_BASIC_AUTH=f"{FLOWER_USER}:{self.env[FLOWER_PASSWORD]}",
        )
        self._checks["flower"] = partial(answers, port, "/healthcheck")

    def _stop_application(self) -> None:
        """Before the stores, so that each process can still hand back its work."""
        self._supervisor.stop([name for name in self.processes if name not in _STORES], GRACE_S)
