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
from trailtext.logs import configure_logs
from trailtext.runtime import Runtime
from trailtext.settings import Settings, load_settings
from trailtext.sources.registry import sources
from trailtext_workers.health import beat_forever, process_name
from trailtext_workers.tasks.app import app
from trailtext_workers.tasks.reconnect import WaitForRedis, wait_for_redis


def load(queues: Iterable[str]) -> None:
    """Import these queues' tasks and read their data, ahead of any fork."""
    gc.disable()
    try:
        sources(load_settings())
    except Misconfigured as error:
        sys.exit(str(error))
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

    load([queue])
    app.conf.update(
        imports=[f"trailtext_workers.tasks.{queue}"],
        task_default_queue=queue,
        worker_concurrency=concurrency,
    )
    app.steps["consumer"].add(WaitForRedis)
    signals.setup_logging.connect(lambda **_: configure_logs(queue), weak=False)
    signals.celeryd_after_setup.connect(on_set_up, weak=False)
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
