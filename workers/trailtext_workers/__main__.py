"""`python -m trailtext_workers` runs a Celery worker for each queue, and the scheduler.

Given a queue, it runs only that queue's worker.
"""

import argparse
import functools
import os
from collections.abc import Callable

from trailtext.jobs.broker import QUEUES

_CORES = min(os.cpu_count() or 2, 8)
# Send jobs mostly wait. Fetch keeps a quarter free: see tasks/capacity.py.
_CONCURRENCY = {"fetch": _CORES + 2, "render": _CORES, "send": 16, "refresh": 4}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m trailtext_workers", description=__doc__)
    parser.add_argument("queue", choices=QUEUES, nargs="?")
    parser.add_argument(
        "--concurrency",
        type=_slots,
        action="append",
        default=[],
        metavar="[QUEUE=]N",
        help="how many jobs run at once; may be repeated",
    )
    options = parser.parse_args()
    slots = _CONCURRENCY | {queue: n for given in options.concurrency for queue, n in given.items()}
    # A worker is one of many processes, so a thread pool of its own only adds contention. These are
    # read when the libraries are first imported.
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(pool, "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

    from trailtext_workers import forking, scheduler
    from trailtext_workers.tasks import worker

    if options.queue:
        worker.serve(options.queue, slots[options.queue])
    else:
        worker.load(QUEUES)
        roles: dict[str, Callable[[], None]] = {
            q: functools.partial(worker.serve, q, slots[q]) for q in QUEUES
        }
        forking.keep_running({**roles, "scheduler": scheduler.main})


def _slots(text: str) -> dict[str, int]:
    queue, _, count = text.rpartition("=")
    if queue not in ("", *QUEUES) or not count.isdecimal() or int(count) < 1:
        raise argparse.ArgumentTypeError("write a number above 0, or a queue and one: render=2")
    return dict.fromkeys([queue] if queue else QUEUES, int(count))


if __name__ == "__main__":
    main()
