"""Starting the Celery worker of one queue."""

import gc
import importlib
import sys
import threading
import time
from collections.abc import Iterable

from celery import signals
from redis import RedisError

from trailtext.errors import Misconfigured
from trailtext.logs import configure_logs, flush_logs
from trailtext.runtime import Runtime
from trailtext.settings import Settings, load_settings
from trailtext.sources.registry import sources
from trailtext_workers.health import beat_forever, process_name
from trailtext_workers.tasks.app import app
from trailtext_workers.tasks.reconnect import WaitForRedis, wait_for_redis

_CELERY_AT_START = (
    "celery.apps.worker",
    "celery.bin.celery",
    "celery.concurrency.prefork",
    "celery.worker.consumer",
    "kombu.transport.redis",
)
"""Celery imports these as a worker starts, which would be after the fork."""


def load(queues: Iterable[str]) -> None:
    """Import these queues' tasks and read their data, ahead of any fork."""
    gc.disable()
    try:
        sources(load_settings())
    except Misconfigured as error:
        sys.exit(str(error))
    for module in _CELERY_AT_START:
        importlib.import_module(module)
    for queue in queues:
        importlib.import_module(f"trailtext_workers.tasks.{queue}").load_before_forking()
    # What is loaded by now lives for ever. A collection would copy its pages into each child.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def serve(queue: str, concurrency: int) -> None:
    settings = load_settings()

    def announce() -> None:
        if queue == "refresh":
            _enrol(settings)
        beat_forever(settings, queue)

    def on_ready(**_: object) -> None:
        threading.Thread(target=announce, daemon=True).start()

    def on_set_up(**_: object) -> None:
        gc.freeze()
        wait_for_redis()

    if f"trailtext_workers.tasks.{queue}" not in sys.modules:
        load([queue])
    app.conf.update(
        imports=[f"trailtext_workers.tasks.{queue}"],
        task_default_queue=queue,
        worker_concurrency=concurrency,
        # Reading a feed takes far more memory than is kept, and only an exit gives it all back.
        worker_max_tasks_per_child=1 if queue == "refresh" else None,
    )
    app.steps["consumer"].add(WaitForRedis)
    signals.setup_logging.connect(lambda **_: configure_logs(queue), weak=False)
    signals.celeryd_after_setup.connect(on_set_up, weak=False)
    signals.worker_process_shutdown.connect(lambda **_: flush_logs(), weak=False)
    signals.worker_ready.connect(on_ready, weak=False)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}-{process_name()}",
            # A send only waits for the provider, under a deadline of its own. Other jobs compute,
            # and only a process can be stopped at its time limit.
            f"--pool={'threads' if queue == 'send' else 'prefork'}",
            "--without-gossip",
            "--without-mingle",
        ]
    )


def _enrol(settings: Settings) -> None:
    """No feed is refreshed until this has run, so it outlasts a Redis that is still starting."""
    jobs = Runtime.open(settings).jobs
    while True:
        try:
            jobs.submit("enrol")
        except RedisError:
            time.sleep(1)
        else:
            return
