"""`python -m trailtext_workers QUEUE` runs a Celery worker on one queue."""

import argparse
import gc
import os
import threading
import time

from celery import signals
from redis import RedisError

from trailtext.jobs.broker import QUEUES
from trailtext.logs import configure_logs
from trailtext.runtime import Runtime
from trailtext.settings import Settings, load_settings
from trailtext_workers.health import beat_forever, process_name
from trailtext_workers.tasks.app import app
from trailtext_workers.tasks.reconnect import WaitForRedis, wait_for_redis

_CORES = min(os.cpu_count() or 2, 8)
# Send jobs mostly wait. Fetch and refresh keep a quarter free: see tasks/capacity.py.
_CONCURRENCY = {"fetch": _CORES + 2, "render": _CORES, "send": 8, "refresh": 4}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m trailtext_workers", description=__doc__)
    parser.add_argument("queue", choices=QUEUES)
    parser.add_argument("--concurrency", type=int, help="how many jobs run at once")
    options = parser.parse_args()
    queue, settings = options.queue, load_settings()

    def announce() -> None:
        if queue == "refresh":
            _enrol(settings)
        beat_forever(settings, queue)

    def on_ready(**_: object) -> None:
        threading.Thread(target=announce, daemon=True).start()

    def on_set_up(**_: object) -> None:
        # What is loaded by now lives for ever, so the collector and the fork can leave it alone.
        gc.freeze()
        gc.set_threshold(20_000)
        wait_for_redis()

    app.conf.update(
        imports=[f"trailtext_workers.tasks.{queue}"],
        task_default_queue=queue,
        worker_concurrency=options.concurrency or _CONCURRENCY[queue],
    )
    app.steps["consumer"].add(WaitForRedis)
    signals.setup_logging.connect(lambda **_: configure_logs(queue), weak=False)
    signals.celeryd_after_setup.connect(on_set_up, weak=False)
    signals.worker_ready.connect(on_ready, weak=False)
    # A worker is one of many processes, so a thread pool of its own only adds contention.
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(pool, "1")
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}-{process_name()}",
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


if __name__ == "__main__":
    main()
