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
from trailtext_workers.tasks.declared import role

_CORES = min(os.cpu_count() or 2, 8)
# Fetch jobs sometimes wait on the network, and send jobs do little else.
_CONCURRENCY = {"fetch": _CORES + 1, "render": _CORES, "send": 8, "refresh": 3}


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

    app.conf.worker_consumer = "trailtext_workers.tasks.consumer:PromptConsumer"
    signals.setup_logging.connect(lambda **_: configure_logs(queue), weak=False)
    signals.worker_ready.connect(on_ready, weak=False)
    # A worker is one of many processes, so a thread pool of its own only adds contention.
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(pool, "1")
    role(queue).prepare()
    # What is loaded so far lives for ever: spare the collector the walk, and the fork the copies.
    gc.freeze()
    gc.set_threshold(20_000)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}-{process_name()}",
            f"--concurrency={options.concurrency or _CONCURRENCY[queue]}",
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
