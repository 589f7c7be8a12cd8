"""Heartbeats of workers and schedulers.

`python -m trailtext_workers.health ROLE...` checks those on this machine.
"""

import contextlib
import os
import socket
import sys
import time

from redis import RedisError

from trailtext.runtime import open_redis
from trailtext.settings import Settings, load_settings
from trailtext.stores import heartbeats


def process_name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def beat_forever(settings: Settings, role: str) -> None:
    redis = open_redis(settings)
    while True:
        with contextlib.suppress(RedisError):
            heartbeats.beat(redis, role, process_name())
        time.sleep(heartbeats.INTERVAL_S)


def is_alive_here(settings: Settings, role: str) -> bool:
    try:
        names = heartbeats.alive(open_redis(settings), role)
    except RedisError:
        return False
    return any(name.endswith(f"@{socket.gethostname()}") for name in names)


if __name__ == "__main__":
    roles = sys.argv[1:]
    sys.exit(0 if roles and all(is_alive_here(load_settings(), role) for role in roles) else 1)
