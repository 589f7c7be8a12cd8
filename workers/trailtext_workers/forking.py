"""Runs several roles as children of one process, so that they share what it has loaded.

The libraries and the gazetteer are then read once and held once, and a role that dies is back
without reading them again. Only Linux forks safely, so elsewhere each child loads its own.
"""

import contextlib
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

_PAUSE_S = 0.5
"""Before a restart, so that a role that cannot start does not take a whole core."""


def keep_running(roles: Mapping[str, Callable[[], None]]) -> None:
    """Restart any role that exits, until this process is told to stop. It must have no threads."""
    is_linux = sys.platform == "linux"
    method = multiprocessing.get_context("fork") if is_linux else multiprocessing.get_context()
    children: dict[str, BaseProcess] = {}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                for name, role in roles.items():
                    if name not in children or _has_exited(children[name]):
                        child = method.Process(target=role, name=name)
                        child.start()
                        children[name] = child
                wait([child.sentinel for child in children.values()], timeout=1)
                time.sleep(_PAUSE_S)
    finally:
        for running in children.values():
            running.terminate()


def _has_exited(child: BaseProcess) -> bool:
    if child.exitcode is not None:
        print(f"{child.name} exited with code {child.exitcode}; restarting it.", file=sys.stderr)
    return child.exitcode is not None
